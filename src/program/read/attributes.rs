//! Attributes. A dictionary only notes where each value is; an op reads those that it knows.

use super::Reader;
use crate::error::Result;
use crate::program::ir::Annotations;
use crate::syntax::{AffineMap, Cursor};

/// Each key, and the place of its value.
#[derive(Default)]
pub struct Attributes<'a>(Vec<(&'a str, Cursor<'a>)>);

impl<'a> Attributes<'a> {
    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// Whether the key's value is this word.
    pub fn says(&self, key: &str, word: &str) -> bool {
        self.get(key).is_some_and(|value| value.peek_word() == Some(word))
    }

    pub(super) fn annotations(&self) -> Annotations {
        let flag = |cursor: &mut Cursor| Ok(cursor.string("a flag")?.0.parse().ok());
        let in_place = self
            .get("__inplace_operands_attr__")
            .and_then(|mut value| value.list(["[", "]"], flag).ok());
        let marks = self.0.iter().filter(|(key, _)| key.ends_with(']'));
        Annotations {
            in_place: in_place.unwrap_or_default(),
            conflicts: marks.map(|(key, _)| (*key).to_owned()).collect(),
        }
    }

    fn get(&self, key: &str) -> Option<Cursor<'a>> {
        self.0.iter().find(|(known, _)| *known == key).map(|(_, value)| value.clone())
    }
}

impl<'a> Reader<'a> {
    /// Whether a `{` is next that opens a dictionary, not a region.
    pub fn sees_dictionary(&self) -> bool {
        let mut ahead = self.cursor.clone();
        let key = ahead.eat("{").then(|| ahead.skip_token().0);
        let is_key = |key: &str| {
            !key.starts_with(['%', '^', '.'])
                && ![".yield", "return"].iter().any(|end| key.ends_with(end))
        };
        key.is_some_and(|key| {
            key != "}" && is_key(key) && ["=", ",", "}"].iter().any(|next| ahead.sees(next))
        })
    }

    /// Reads `{key = value, ...}`, if it is there.
    pub fn dictionary(&mut self) -> Result<()> {
        if self.sees_dictionary() { self.list(["{", "}"], Self::entry).map(drop) } else { Ok(()) }
    }

    /// Reads `key = value`, or a key alone.
    fn entry(&mut self) -> Result<()> {
        let key = if self.sees("\"") { self.string("a key")? } else { self.word("a key")? }.0;
        let has_value = self.eat("=");
        self.attributes.0.push((key, self.cursor.clone()));
        while has_value && !self.sees(",") && !self.sees("}") {
            self.skip_group()?;
        }
        Ok(())
    }

    /// Reads `key = value` outside any dictionary, where the value is a list or a name.
    pub fn clause(&mut self, key: &'a str) -> Result<()> {
        self.expect(key).and_then(|()| self.expect("="))?;
        self.attributes.0.push((key, self.cursor.clone()));
        self.skip_group()?;
        if self.sees("<") { self.skip_group() } else { Ok(()) }
    }

    /// Reads the value of one of the op's attributes, if it has that one.
    pub fn attribute<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.attributes
            .get(key)
            .map(|value| self.elsewhere(&value, |r| r.unaliased(read)))
            .transpose()
    }

    /// Runs `read` here or, if an alias is next, where that is defined.
    pub fn unaliased<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut definition = None;
        for _ in 0..=self.aliases.len() {
            let name = definition.unwrap_or(&self.cursor).peek_name();
            let Some(next) = name.and_then(|name| self.aliases.get(name)) else { break };
            definition = Some(next);
        }
        let Some(definition) = definition.cloned() else { return read(self) };
        self.skip_token();
        self.elsewhere(&definition, read)
    }

    /// The alias that is next, if nothing defines it.
    pub fn undefined_alias(&self) -> Option<&'a str> {
        let mut ahead = self.cursor.clone();
        let name = ahead.skip_token().0;
        (name.starts_with('#')
            && !name.contains('.')
            && !ahead.sees("<")
            && !self.aliases.contains_key(name))
        .then_some(name)
    }

    pub fn affine_map(&mut self) -> Result<AffineMap> {
        if self.undefined_alias().is_some() && self.is_bare() {
            return self.give_up();
        }
        self.unaliased(|r| AffineMap::parse(r))
    }

    /// Runs `read` at another place, and comes back.
    pub fn elsewhere<T>(
        &mut self,
        place: &Cursor<'a>,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let here = self.cursor.clone();
        self.descend()?;
        self.jump(place);
        let read = read(self);
        self.cursor = here;
        read
    }
}
