//! Affine maps, and the names that they declare.

use super::{AffineExpr, Cursor, Scope};
use crate::error::{Result, quoted};
use crate::limits::MAX_LEVELS;

/// An `affine_map<(dims)[symbols] -> (results)>`.
#[derive(Clone, Debug)]
pub(crate) struct AffineMap {
    pub dims: Vec<String>,
    pub symbols: Vec<String>,
    pub results: Vec<AffineExpr>,
}

impl AffineMap {
    pub fn parse(cursor: &mut Cursor) -> Result<Self> {
        cursor.expect("affine_map")?;
        cursor.expect("<")?;
        let mut names = Declared::default();
        let dims = names.declare_list(cursor, ["(", ")"])?;
        let symbols = names.declare_list(cursor, ["[", "]"])?;
        cursor.expect("->")?;
        let scope = Scope { dims: &dims, symbols: &symbols };
        let results = cursor.list(["(", ")"], |cursor| AffineExpr::parse(cursor, scope))?;
        cursor.expect(">")?;
        Ok(Self { dims, symbols, results })
    }
}

/// The names declared so far in one map.
#[derive(Default)]
pub(crate) struct Declared(Vec<String>);

impl Declared {
    /// The names inside a pair of brackets, if the brackets are there.
    pub fn declare_list(
        &mut self,
        cursor: &mut Cursor,
        brackets: [&str; 2],
    ) -> Result<Vec<String>> {
        if cursor.sees(brackets[0]) {
            cursor.list(brackets, |cursor| self.declare(cursor))
        } else {
            Ok(vec![])
        }
    }

    pub fn declare(&mut self, cursor: &mut Cursor) -> Result<String> {
        let (name, span) = cursor.word("a name such as `i`")?;
        if self.0.iter().any(|known| known == name) {
            return Err(cursor.error(span, format!("{} is declared twice", quoted(name))));
        }
        if self.0.len() == 3 * MAX_LEVELS {
            return Err(
                cursor.error(span, format!("too many names for the limit of {MAX_LEVELS} levels"))
            );
        }
        self.0.push(name.to_owned());
        Ok(name.to_owned())
    }
}
