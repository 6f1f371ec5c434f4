//! The constants `dense<...>` and `sparse<...>`.

use num_complex::Complex64;

use super::Cursor;
use super::number::{misfit, part_of, real_number};
use super::types::integer_bits;
use crate::error::Result;
use crate::tensor::{ElementType, Entry, Scalar};
use crate::words::{count, join, tuple};

/// The elements of a constant.
#[derive(Clone, Debug)]
pub(crate) enum Elements {
    /// One value for every cell.
    Splat(Scalar),
    /// Every cell's value, in row-major order.
    Dense(Vec<Scalar>),
    /// Some cells' values. The others are zero.
    Sparse(Vec<Entry>),
    /// The text leaves them out, as `dense_resource` does.
    Elided,
}

impl Elements {
    /// Reads a constant whose type, which follows it in the text, has been read already.
    /// MLIR wants `1.0` for a float; `lenient` takes `1` too.
    pub fn parse(cursor: &mut Cursor, sizes: &[u64], element: &str, lenient: bool) -> Result<Self> {
        let reader = Numbers { element, lenient };
        let (kind, span) = cursor.word("`dense<…>` or `sparse<…>`")?;
        if !matches!(kind, "dense" | "sparse") {
            return cursor.skip_group().map(|()| Self::Elided);
        }
        cursor.expect("<")?;
        let elements = if cursor.sees(">") && (kind == "sparse" || sizes.contains(&0)) {
            Self::Sparse(Vec::new())
        } else if kind == "dense" {
            reader.dense(cursor, sizes)?
        } else {
            let cells = cells(cursor, sizes)?;
            cursor.expect(",")?;
            let values = match reader.dense(cursor, &[cells.len() as u64])? {
                Self::Splat(value) => vec![value; cells.len()],
                Self::Dense(values) => values,
                _ => return Err(cursor.error(span, "the values are missing")),
            };
            Self::Sparse(
                cells.into_iter().zip(values).map(|(cell, value)| Entry { cell, value }).collect(),
            )
        };
        cursor.expect(">").map(|()| elements)
    }
}

/// The coordinates of a sparse constant. A lone number stands for one cell with it in every place.
fn cells(cursor: &mut Cursor, sizes: &[u64]) -> Result<Vec<Vec<u64>>> {
    let coordinate = |cursor: &mut Cursor| cursor.unsigned("a coordinate").map(i64::unsigned_abs);
    let cell = |cursor: &mut Cursor| {
        let (cell, span) = cursor.spanned(|cursor| match cursor.sees("[") {
            true => cursor.list(["[", "]"], coordinate),
            false => Ok(vec![coordinate(cursor)?; sizes.len()]),
        })?;
        if cell.len() != sizes.len() || cell.iter().zip(sizes).any(|(at, size)| at >= size) {
            let message =
                format!("{} is not a cell of a {} tensor", tuple(cell), join(sizes, " × "));
            return Err(cursor.error(span, message));
        }
        Ok(cell)
    };
    if cursor.sees("[") { cursor.list(["[", "]"], cell) } else { Ok(vec![cell(cursor)?]) }
}

struct Numbers<'a> {
    element: &'a str,
    lenient: bool,
}

impl Numbers<'_> {
    fn dense(&self, cursor: &mut Cursor, sizes: &[u64]) -> Result<Elements> {
        if cursor.sees("\"") {
            return self.packed(cursor, sizes);
        }
        if !cursor.sees("[") {
            return self.number(cursor).map(Elements::Splat);
        }
        let mut values = Vec::new();
        self.nest(cursor, sizes, &mut values).map(|()| Elements::Dense(values))
    }

    fn nest(&self, cursor: &mut Cursor, sizes: &[u64], values: &mut Vec<Scalar>) -> Result<()> {
        let Some((size, inner)) = sizes.split_first() else {
            return self.number(cursor).map(|value| values.push(value));
        };
        let (items, span) = cursor
            .spanned(|cursor| cursor.list(["[", "]"], |cursor| self.nest(cursor, inner, values)))?;
        if items.len() as u64 != *size {
            let found = count(items.len() as u64, "element");
            return Err(
                cursor.error(span, format!("this list has {found}, but the type says {size}"))
            );
        }
        Ok(())
    }

    fn number(&self, cursor: &mut Cursor) -> Result<Scalar> {
        if part_of(self.element) == self.element {
            return self.real(cursor);
        }
        let mut part = |before: &str| cursor.expect(before).and_then(|()| self.real(cursor));
        let [re, im] = [part("(")?, part(",")?].map(|part| part.to_complex().re);
        cursor.expect(")").map(|()| Scalar::Complex(Complex64::new(re, im)))
    }

    fn real(&self, cursor: &mut Cursor) -> Result<Scalar> {
        if let Some(truth) = ["false", "true"].iter().position(|word| cursor.eat_word(word)) {
            return Ok(Scalar::Int(truth as i64));
        }
        let (start, part) = (cursor.offset(), part_of(self.element));
        let (negative, text) = (cursor.eat("-"), cursor.number("a number")?.0);
        let pointed = || real_number(negative, &format!("{text}."), part).filter(|_| self.lenient);
        let value = real_number(negative, text, part).or_else(pointed);
        value.ok_or_else(|| cursor.error(cursor.since(start), misfit(part)))
    }

    /// MLIR prints a big constant as a string of its little-endian bytes in hexadecimal.
    fn packed(&self, cursor: &mut Cursor, sizes: &[u64]) -> Result<Elements> {
        let (text, span) = cursor.string("a string of bytes")?;
        let part = part_of(self.element);
        let bytes = match integer_bits(part) {
            Some(bits) => (bits >= 8).then(|| bits.div_ceil(8) as usize),
            None => part.parse().ok().map(|it: ElementType| it.bytes().into()),
        };
        let (Some(bytes), Some(digits)) = (bytes, text.strip_prefix("0x")) else {
            return Ok(Elements::Elided);
        };
        let number = |digits: &[u8]| {
            let hex: Vec<u8> = digits.chunks(2).rev().flatten().copied().collect();
            let signless = if part == "index" { "i64" } else { part.trim_start_matches('s') };
            real_number(false, &format!("0x{}", str::from_utf8(&hex).ok()?), signless)
        };
        let parts: Option<Vec<Scalar>> = digits.as_bytes().chunks(2 * bytes).map(number).collect();
        let mut values = parts.unwrap_or_default();
        if part != self.element {
            let complex =
                |[re, im]: &[Scalar; 2]| Complex64::new(re.to_complex().re, im.to_complex().re);
            values = values.as_chunks().0.iter().map(complex).map(Scalar::Complex).collect();
        }
        let cells = sizes.iter().try_fold(1u64, |all, size| all.checked_mul(*size));
        match values[..] {
            [value] => Ok(Elements::Splat(value)),
            _ if cells == Some(values.len() as u64) => Ok(Elements::Dense(values)),
            _ => Err(cursor.error(span, "these bytes are not the elements that the type asks for")),
        }
    }
}
