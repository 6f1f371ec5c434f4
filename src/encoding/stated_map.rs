//! Reads the value of `map`, such as `(i, j) -> (i : dense, j : compressed)`.

use std::ops::Range;

use super::{Encoding, Level, LevelExpr, LevelKind, Property};
use crate::error::Result;
use crate::syntax::{AffineExpr, Cursor, Declared, Scope, Spanned};

/// The dimensions and levels as a text states them, not yet checked, with their places in it.
pub(super) struct StatedMap {
    pub encoding: Encoding,
    pub span: Range<usize>,
    pub level_spans: Vec<Range<usize>>,
    /// Each dimension in terms of the levels, where the text states that.
    pub inverse: Option<Spanned<Vec<AffineExpr>>>,
}

impl StatedMap {
    /// `[symbols] {level variables} (dimensions) -> (levels)`
    pub fn parse(cursor: &mut Cursor) -> Result<Self> {
        let start = cursor.offset();
        let mut names = Declared::default();
        let symbols = names.declare_list(cursor, ["[", "]"])?;
        let variables = names.declare_list(cursor, ["{", "}"])?;
        let (mut inverse, mut slices) = (Vec::new(), Vec::new());
        let (dims, dims_span) = cursor.spanned(|cursor| {
            cursor.list(["(", ")"], |cursor| {
                let name = names.declare(cursor)?;
                if cursor.eat("=") {
                    let scope = Scope { dims: &variables, symbols: &symbols };
                    inverse.push(AffineExpr::parse(cursor, scope)?);
                }
                slices.push(if cursor.eat(":") { Some(slice_attribute(cursor)?) } else { None });
                Ok(name)
            })
        })?;
        cursor.expect("->")?;
        let mut unbound = variables.iter();
        let levels = cursor.list(["(", ")"], |cursor| {
            if !variables.is_empty() {
                let name = unbound
                    .next()
                    .ok_or_else(|| cursor.expected("`)` after the last level variable"))?;
                if !cursor.eat_word(name) {
                    return Err(cursor.expected(&format!("the next level variable, `{name} =`")));
                }
                cursor.expect("=")?;
            }
            cursor.spanned(|cursor| level(cursor, Scope { dims: &dims, symbols: &symbols }))
        })?;
        let span = cursor.since(start);
        if let Some(name) = unbound.next() {
            return Err(cursor.error(span, format!("the level variable `{name}` has no level")));
        }
        let (levels, level_spans) = levels.into_iter().unzip();
        // Once one dimension is sliced, the others are slices of their whole size.
        let whole = [Some(0), None, Some(1)];
        let sliced = slices.iter().any(Option::is_some);
        let slices =
            slices.into_iter().filter(|_| sliced).map(|slice| slice.unwrap_or(whole)).collect();
        let encoding = Encoding { symbols, slices, ..Encoding::unchecked(dims, levels) };
        let inverse = (!inverse.is_empty()).then_some((inverse, dims_span));
        Ok(Self { encoding, span, level_spans, inverse })
    }
}

/// `expression : kind(properties)`
fn level(cursor: &mut Cursor, scope: Scope) -> Result<Level> {
    let mut ahead = cursor.clone();
    let expr = if ahead.eat_word("count") && ahead.eat("(") {
        *cursor = ahead;
        let name = cursor.word("a dimension")?;
        let dim = Scope { symbols: &[], ..scope }.resolve(cursor, name)?;
        cursor.expect(")")?;
        LevelExpr::Count(LevelExpr::from(dim).dim().unwrap_or_default())
    } else {
        AffineExpr::parse(cursor, scope)?.into()
    };
    if !cursor.eat(":") {
        return Err(cursor.expected("`:` and a level kind"));
    }
    let mut level = Level::new(expr, kind(cursor)?);
    if cursor.sees("(") {
        let (properties, span) = cursor.spanned(|cursor| cursor.list(["(", ")"], property))?;
        if properties.is_empty() {
            return Err(cursor.error(span, "name a property here, or remove the brackets"));
        }
        level = properties.into_iter().fold(level, |level, property| level.with(property, true));
    }
    Ok(level)
}

fn kind(cursor: &mut Cursor) -> Result<LevelKind> {
    if let Some(kind) = LevelKind::PLAIN.into_iter().find(|kind| cursor.eat_word(kind.name())) {
        return Ok(kind);
    }
    if !cursor.eat_word("structured") {
        return Err(cursor.expected(
            "dense, compressed, loose_compressed, singleton, structured[n, m] or batch",
        ));
    }
    let mut size = |before: &str| {
        cursor.expect(before)?;
        let (size, span) =
            cursor.spanned(|cursor| cursor.unsigned("a size, as in structured[2, 4]"))?;
        u8::try_from(size)
            .map(u64::from)
            .map_err(|_| cursor.error(span, "MLIR keeps n and m below 256"))
    };
    let (n, m) = (size("[")?, size(",")?);
    cursor.expect("]").map(|()| LevelKind::Structured { n, m })
}

fn property(cursor: &mut Cursor) -> Result<Property> {
    let found = Property::ALL.into_iter().find(|property| cursor.eat_word(property.name()));
    found.ok_or_else(|| cursor.expected("nonunique, nonordered or soa"))
}

fn slice_attribute(cursor: &mut Cursor) -> Result<[Option<u64>; 3]> {
    ["#sparse_tensor", "<", "slice"].into_iter().try_for_each(|token| cursor.expect(token))?;
    let slice = slice(cursor)?;
    cursor.expect(">").map(|()| slice)
}

/// `(offset, size, stride)`
pub(super) fn slice(cursor: &mut Cursor) -> Result<[Option<u64>; 3]> {
    let mut number = |before: &str, what: &str, least: i64| {
        cursor.expect(before)?;
        if cursor.eat("?") {
            return Ok(None);
        }
        match cursor.spanned(|cursor| cursor.integer(&format!("the slice's {what}")))? {
            (number, _) if number >= least => Ok(Some(number as u64)),
            (_, span) => {
                Err(cursor.error(span, format!("a slice's {what} is at least {least}, or `?`")))
            }
        }
    };
    let slice = [number("(", "offset", 0)?, number(",", "size", 1)?, number(",", "stride", 1)?];
    cursor.expect(")").map(|()| slice)
}
