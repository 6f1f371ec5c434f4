//! Reads an encoding, with whatever surrounds it. The value of `map` is read in `stated_map`, and
//! the older keys in `legacy`.

use super::inverse::check_inverse;
use super::legacy::LegacyFields;
use super::stated_map::StatedMap;
use super::{Encoding, Preset, Width, rules};
use crate::error::{Result, quoted, refuse};
use crate::syntax::{Cursor, TensorType, TypedNumber};
use crate::tensor::{ElementType, Scalar, Shape};

/// An encoding, and what else its text said.
#[derive(Clone, Debug, PartialEq)]
pub struct Spelling {
    /// The encoding.
    pub encoding: Encoding,
    /// The `tensor<...>` type around it, if there was one.
    pub tensor: Option<TensorType>,
    /// Why MLIR 22 would refuse the text. A preset or a bare map stands for its whole attribute.
    pub objection: Option<String>,
}

impl Spelling {
    /// Reads an attribute, alias, tensor type, bare map or preset. `rank` is the rank that
    /// presets such as `coo` should have.
    pub fn parse(text: &str, rank: Option<usize>) -> Result<Self> {
        if let Some(preset) = Preset::named(text.trim()) {
            let encoding = preset.encoding(rank.unwrap_or(preset.usual_rank()))?;
            return Ok(Self { objection: encoding.mlir_objection(), encoding, tensor: None });
        }
        let cursor = &mut Cursor::new(text);
        let alias = alias(cursor)?;
        let mut spelling = if cursor.peek_word() == Some("tensor") {
            tensor_type(cursor, None)?
        } else {
            attribute_or_part(cursor)?
        };
        if let Some(alias) = alias.filter(|_| cursor.peek_word() == Some("tensor")) {
            spelling = tensor_type(cursor, Some((alias, spelling)))?;
        }
        if cursor.at_end() { Ok(spelling) } else { Err(cursor.expected("the end of the encoding")) }
    }

    /// Reads the attribute that is next in a longer text.
    pub(crate) fn read(cursor: &mut Cursor) -> Result<Self> {
        attribute_or_part(cursor)
    }

    /// The element type that the text states, after checking that its sizes suit `shape`.
    pub fn element_for(&self, shape: &Shape) -> Result<Option<ElementType>> {
        let Some(tensor) = &self.tensor else { return Ok(None) };
        if !tensor.admits(shape) {
            refuse!("the type says {tensor}, but the tensor is {shape}; write `?` for any size");
        }
        tensor.element.parse().map(Some)
    }
}

const ATTRIBUTE: &str = "#sparse_tensor.encoding";
/// The keys that MLIR 22 has.
const KEYS: [&str; 5] = ["map", "posWidth", "crdWidth", "explicitVal", "implicitVal"];

/// A leading `#name =`.
fn alias<'a>(cursor: &mut Cursor<'a>) -> Result<Option<&'a str>> {
    let mut ahead = cursor.clone();
    if cursor.sees(ATTRIBUTE) || !ahead.eat("#") {
        return Ok(None);
    }
    let (name, span) = ahead.word("a name")?;
    if !ahead.eat("=") {
        return Err(
            cursor.error(span, format!("expected `{ATTRIBUTE}<{{ … }}>` or `#name =` before it"))
        );
    }
    *cursor = ahead;
    Ok(Some(name))
}

/// A `tensor<…>` whose encoding is written out, or is the alias that was defined before it.
fn tensor_type(cursor: &mut Cursor, alias: Option<(&str, Spelling)>) -> Result<Spelling> {
    cursor.expect("tensor")?;
    cursor.expect("<")?;
    let (tensor, span) = cursor.spanned(TensorType::parse)?;
    if !cursor.eat(",") {
        return Err(cursor.expected("`,` and an encoding"));
    }
    let spelling = if cursor.sees(ATTRIBUTE) {
        attribute_or_part(cursor)?
    } else {
        cursor.expect("#")?;
        let (name, span) = cursor.word("an encoding")?;
        let undefined = format!("`#{name}` is not defined; paste its `#{name} = …` line first");
        alias.filter(|(known, _)| *known == name).ok_or_else(|| cursor.error(span, undefined))?.1
    };
    cursor.expect(">")?;
    spelling.encoding.check_type(&tensor).map_err(|error| cursor.error(span, error.message))?;
    Ok(Spelling { tensor: Some(tensor), ..spelling })
}

/// The whole attribute, its fields with or without braces, or the map alone.
fn attribute_or_part(cursor: &mut Cursor) -> Result<Spelling> {
    let start = cursor.offset();
    let mut fields = Fields::default();
    let is_field = |mut ahead: Cursor| ahead.word("").is_ok() && ahead.sees("=");
    let mut inside = cursor.clone();
    if cursor.eat(ATTRIBUTE) {
        cursor.expect("<")?;
        fields.read_braced(cursor)?;
        cursor.expect(">")?;
    } else if inside.eat("{") && is_field(inside) {
        fields.read_braced(cursor)?;
    } else if is_field(cursor.clone()) {
        fields.read(cursor)?;
    } else if ["(", "[", "{"].iter().any(|open| cursor.sees(open)) {
        fields.map = Some(StatedMap::parse(cursor)?);
        if cursor.eat(",") {
            fields.read(cursor)?;
        }
    } else {
        return Err(cursor.expected(&format!(
            "a preset ({}), a map such as `(i, j) -> (i : dense, j : compressed)`, or `{ATTRIBUTE}<{{ … }}>`",
            Preset::NAMES
        )));
    }
    fields.finish(cursor, start)
}

/// The `key = value` pairs read so far.
#[derive(Default)]
struct Fields {
    map: Option<StatedMap>,
    legacy: LegacyFields,
    pos_width: Option<Width>,
    crd_width: Option<Width>,
    explicit_value: Option<TypedNumber>,
    implicit_value: Option<TypedNumber>,
    /// The first key that MLIR 22 no longer has.
    retired_key: Option<String>,
}

impl Fields {
    fn read_braced(&mut self, cursor: &mut Cursor) -> Result<()> {
        cursor.expect("{")?;
        self.read(cursor)?;
        if cursor.eat("}") { Ok(()) } else { Err(cursor.expected("`,` or `}`")) }
    }

    fn read(&mut self, cursor: &mut Cursor) -> Result<()> {
        while !cursor.sees("}") && !cursor.at_end() {
            let (key, span) = cursor.word("a key such as `map`")?;
            cursor.expect("=")?;
            match key {
                "map" => self.map = Some(StatedMap::parse(cursor)?),
                "posWidth" | "pointerBitWidth" => self.pos_width = Some(width(cursor)?),
                "crdWidth" | "indexBitWidth" => self.crd_width = Some(width(cursor)?),
                "explicitVal" => self.explicit_value = Some(TypedNumber::parse(cursor)?),
                "implicitVal" => self.implicit_value = Some(TypedNumber::parse(cursor)?),
                _ if self.legacy.read(key, cursor)? => {}
                _ => {
                    let message =
                        format!("{} is not a key; use one of {}", quoted(key), KEYS.join(", "));
                    return Err(cursor.error(span, message));
                }
            }
            if !KEYS.contains(&key) {
                self.retired_key.get_or_insert(key.to_owned());
            }
            if !cursor.eat(",") {
                break;
            }
        }
        Ok(())
    }

    fn finish(self, cursor: &Cursor, start: usize) -> Result<Spelling> {
        let whole = cursor.since(start);
        let map = match self.map {
            Some(_) if !self.legacy.is_empty() => {
                return Err(cursor
                    .error(whole, "`map` replaces the older level keys; keep one or the other"));
            }
            Some(map) => map,
            None => self.legacy.into_map(cursor, whole)?,
        };
        let encoding = Encoding {
            pos_width: self.pos_width.unwrap_or(Width::NATIVE),
            crd_width: self.crd_width.unwrap_or(Width::NATIVE),
            explicit_value: self.explicit_value,
            implicit_value: self.implicit_value,
            ..map.encoding
        };
        rules::check(&encoding).map_err(|fault| {
            let span = fault.level.map_or(&map.span, |level| &map.level_spans[level]);
            cursor.error(span.clone(), fault.to_string())
        })?;
        let inverse =
            map.inverse.map(|stated| check_inverse(cursor, &encoding, stated)).transpose()?;
        let retired = self.retired_key.map(|key| format!("MLIR 22 no longer has the key `{key}`"));
        let objection = retired.or(encoding.mlir_objection()).or(inverse.flatten());
        Ok(Spelling { encoding, tensor: None, objection })
    }
}

fn width(cursor: &mut Cursor) -> Result<Width> {
    let (number, span) = cursor.spanned(TypedNumber::parse)?;
    let width = if let Scalar::Int(bits) = number.value { Width::new(bits) } else { None };
    width.ok_or_else(|| cursor.error(span, "a width is 8, 16, 32 or 64, or 0 for the native width"))
}
