//! Reads an encoding in today's syntax, with whatever surrounds it. Older keys are in `legacy`.

use std::ops::Range;

use super::legacy::LegacyFields;
use super::{Encoding, Level, LevelExpr, LevelKind, Preset, Property, Width, rules};
use crate::error::{Result, quoted, refuse};
use crate::order::sorted_by_key;
use crate::syntax::{AffineExpr, AffineOp, Cursor, Names, Scope, Spanned, TensorType, TypedNumber};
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
        fields.map = Some(Map::parse(cursor)?);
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

#[derive(Default)]
struct Fields {
    map: Option<Map>,
    legacy: LegacyFields,
    widths: [Option<Width>; 2],
    values: [Option<TypedNumber>; 2],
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
                "map" => self.map = Some(Map::parse(cursor)?),
                "posWidth" | "pointerBitWidth" => self.widths[0] = Some(width(cursor)?),
                "crdWidth" | "indexBitWidth" => self.widths[1] = Some(width(cursor)?),
                "explicitVal" => self.values[0] = Some(TypedNumber::parse(cursor)?),
                "implicitVal" => self.values[1] = Some(TypedNumber::parse(cursor)?),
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
        let [pos_width, crd_width] = self.widths.map(|width| width.unwrap_or(Width::NATIVE));
        let [explicit_value, implicit_value] = self.values;
        let encoding =
            Encoding { pos_width, crd_width, explicit_value, implicit_value, ..map.encoding };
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

const KEYS: [&str; 5] = ["map", "posWidth", "crdWidth", "explicitVal", "implicitVal"];

fn width(cursor: &mut Cursor) -> Result<Width> {
    let (number, span) = cursor.spanned(TypedNumber::parse)?;
    let width = if let Scalar::Int(bits) = number.value { Width::new(bits) } else { None };
    width.ok_or_else(|| cursor.error(span, "a width is 8, 16, 32 or 64, or 0 for the native width"))
}

/// The dimensions and levels of an encoding, not yet checked.
pub(super) struct Map {
    pub encoding: Encoding,
    pub span: Range<usize>,
    pub level_spans: Vec<Range<usize>>,
    /// Each dimension in terms of the levels, where the text states that.
    pub inverse: Option<Spanned<Vec<AffineExpr>>>,
}

impl Map {
    /// `[symbols] {level variables} (dimensions) -> (levels)`
    fn parse(cursor: &mut Cursor) -> Result<Self> {
        let start = cursor.offset();
        let mut names = Names::default();
        let symbols = names.declare_list(cursor, ["[", "]"])?;
        let variables = names.declare_list(cursor, ["{", "}"])?;
        let (mut inverse, mut slices) = (Vec::new(), Vec::new());
        let (dims, dims_span) = cursor.spanned(|cursor| {
            cursor.list(["(", ")"], |cursor| {
                let name = names.declare(cursor)?;
                if cursor.eat("=") {
                    inverse.push(AffineExpr::parse(
                        cursor,
                        Scope { dims: &variables, symbols: &symbols },
                    )?);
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
        let whole = [Some(0), None, Some(1)];
        let sliced = slices.iter().any(Option::is_some);
        let slices =
            slices.into_iter().filter(|_| sliced).map(|slice| slice.unwrap_or(whole)).collect();
        let encoding = Encoding { symbols, slices, ..Encoding::unchecked(dims, levels) };
        Ok(Self {
            encoding,
            span,
            level_spans,
            inverse: (!inverse.is_empty()).then_some((inverse, dims_span)),
        })
    }
}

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

/// Refuses a wrong inverse, and returns MLIR's objection to a right one.
///
/// MLIR compares with an inverse of its own that lists unblocked dimensions first, which is not
/// always the true one. We accept both.
fn check_inverse(
    cursor: &Cursor,
    encoding: &Encoding,
    (stated, span): Spanned<Vec<AffineExpr>>,
) -> Result<Option<String>> {
    let level_of =
        |wanted: &LevelExpr| encoding.levels.iter().position(|level| level.expr == *wanted);
    let mut parts = Vec::new();
    for (at, level) in encoding.levels.iter().enumerate() {
        match level.expr {
            LevelExpr::Dim(dim) => parts.push((dim, None, AffineExpr::Dim(at))),
            LevelExpr::Block(dim, size) => {
                let block =
                    AffineExpr::Dim(at).apply(AffineOp::Mul, AffineExpr::Constant(size as i64));
                let offset = level_of(&LevelExpr::Offset(dim, size)).map(AffineExpr::Dim);
                parts.extend(
                    offset.map(|offset| (dim, Some(dim), block.apply(AffineOp::Add, offset))),
                );
            }
            _ => {}
        }
    }
    let matches = |parts: &[(usize, Option<usize>, AffineExpr)]| {
        encoding.symbols.is_empty() && parts.iter().map(|(_, _, expr)| expr).eq(&stated)
    };
    let any_blocked = parts.iter().any(|(_, blocked, _)| blocked.is_some());
    let parts =
        sorted_by_key(parts, |(dim, blocked, _)| if any_blocked { *blocked } else { Some(*dim) });
    if matches(&parts) {
        return Ok(None);
    }
    if matches(&sorted_by_key(parts, |(dim, ..)| *dim)) {
        return Ok(Some(
            "MLIR 22 infers an inverse with its dimensions in another order".to_owned(),
        ));
    }
    Err(cursor
        .error(span, "this is not the inverse of the levels; leave it out and it is inferred"))
}
