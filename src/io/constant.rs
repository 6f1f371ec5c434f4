//! MLIR's constants `dense<...>` and `sparse<...>`, with or without `%x = arith.constant`.
//!
//! ```
//! let read = |text: &str| sparsescope::io::read(text.as_bytes(), "", Default::default());
//! let sparse = read("%t = arith.constant sparse<[[1, 0]], [7]> : tensor<2x2xi64>")?;
//! assert_eq!(sparse.tensor, read("dense<[[0, 0], [7, 0]]>")?.tensor);
//! # Ok::<(), sparsescope::Error>(())
//! ```

use super::{Loaded, literal};
use crate::error::Result;
use crate::limits::MemoryLimit;
use crate::syntax::{Cursor, Elements, TensorType};
use crate::tensor::{ElementType, Scalar, Shape, TensorWriter};

pub(super) fn starts(text: &[u8]) -> bool {
    seek(&mut Cursor::new(&String::from_utf8_lossy(&text[..text.len().min(4096)])))
}

/// Moves past any aliases and the name of the op, and returns whether a constant is there.
fn seek(cursor: &mut Cursor) -> bool {
    while cursor.sees("#")
        || cursor.sees("%")
        || cursor.sees("=")
        || cursor.sees("<")
        || cursor.peek_word() == Some("arith.constant")
    {
        if cursor.skip_group().is_err() {
            return false;
        }
    }
    let mut ahead = cursor.clone();
    (ahead.eat_word("dense") || ahead.eat_word("sparse")) && ahead.sees("<")
}

pub(super) fn parse(bytes: &[u8], limit: MemoryLimit) -> Result<Loaded> {
    // A digit and a comma become a number of 24 bytes.
    limit.admit("the constant", bytes.len() as u128 * 12)?;
    let text = String::from_utf8_lossy(bytes);
    let mut cursor = Cursor::new(&text);
    seek(&mut cursor);
    let (mut literal, (kind, span)) = (cursor.clone(), cursor.skip_token());
    let ((), inside) = cursor.spanned(Cursor::skip_group)?;
    if cursor.at_end() && kind == "dense" {
        let lines = crate::error::count_lines(&text.as_bytes()[..inside.start]);
        return literal::parse(&text.as_bytes()[inside.start + 1..inside.end - 1], limit)
            .map_err(|error| error.after_lines(lines));
    }
    if !cursor.eat(":")
        || !(cursor.eat_word("tensor") || cursor.eat_word("vector"))
        || !cursor.eat("<")
    {
        return Err(cursor.expected("the constant's type, such as `: tensor<2x3xf32>`"));
    }
    let (TensorType { sizes, element }, place) = cursor.spanned(TensorType::parse)?;
    let sizes = sizes.into_iter().collect::<Option<Vec<u64>>>().ok_or_else(|| {
        cursor.error(place.clone(), "a constant's type has every size written out")
    })?;
    let shape = Shape::new(sizes).map_err(|error| cursor.error(place, error.message))?;
    let mut writer = TensorWriter::new(shape.rank());
    let mut add = |flat: u64, value: Scalar| {
        (!value.is_zero()).then(|| writer.push(&shape.unflatten(flat), value))
    };
    match Elements::parse(&mut literal, &shape, &element, true)? {
        Elements::Splat(value) if value.is_zero() => {}
        Elements::Splat(value) => {
            limit
                .admit("the entries", shape.cells().saturating_mul(8 + 8 * shape.rank() as u128))?;
            (0..shape.cells() as u64).for_each(|flat| add(flat, value).unwrap_or_default());
        }
        Elements::Dense(values) => {
            (0..).zip(values).for_each(|(flat, value)| add(flat, value).unwrap_or_default())
        }
        Elements::Sparse(entries) => {
            entries.iter().for_each(|entry| writer.push(&entry.cell, entry.value))
        }
        Elements::Elided => {
            return Err(cursor.error(span, "the elements of this constant are not in the text"));
        }
    }
    let zeros = if kind == "dense" { "; its zeros are left out" } else { "" };
    Ok(Loaded::plain(writer.finish_as(shape, element.parse().unwrap_or(ElementType::I64)))
        .noting(format!("An MLIR `{kind}` constant{zeros}.")))
}
