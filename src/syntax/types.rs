//! Tensor types and element types, as MLIR writes them.

use std::fmt;
use std::str::FromStr;

use super::Cursor;
use crate::error::{Error, Result, quoted};
use crate::tensor::Shape;

/// The shape and element type of a `tensor<...>`.
///
/// ```
/// let parsed: sparsescope::syntax::TensorType = "4x?xf32".parse()?;
/// assert_eq!((parsed.sizes, parsed.element.as_str()), (vec![Some(4), None], "f32"));
/// # Ok::<(), sparsescope::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TensorType {
    /// The size of each dimension, or `None` for `?`.
    pub sizes: Vec<Option<u64>>,
    /// The element type's name. MLIR has more of these than we store.
    pub element: String,
}

impl TensorType {
    /// Reads what follows `tensor<`, up to the encoding.
    pub(crate) fn parse(cursor: &mut Cursor) -> Result<Self> {
        Ok(Self { sizes: sizes(cursor)?, element: element_type(cursor)? })
    }

    /// Whether a tensor of `shape` has this type's sizes.
    pub fn admits(&self, shape: &Shape) -> bool {
        let agree = |(stated, size): (&Option<u64>, &u64)| stated.is_none_or(|n| n == *size);
        self.sizes.len() == shape.rank() && self.sizes.iter().zip(shape.iter()).all(agree)
    }
}

impl FromStr for TensorType {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut cursor = Cursor::new(text);
        let wrapped = cursor.eat("tensor<");
        let parsed = Self::parse(&mut cursor)?;
        if wrapped {
            cursor.expect(">")?;
        }
        if cursor.at_end() { Ok(parsed) } else { Err(cursor.expected("the end of the type")) }
    }
}

impl fmt::Display for TensorType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for size in &self.sizes {
            match size {
                Some(size) => write!(f, "{size}x")?,
                None => f.write_str("?x")?,
            }
        }
        f.write_str(&self.element)
    }
}

/// The `4x?x` that a shaped type starts with.
pub(crate) fn sizes(cursor: &mut Cursor) -> Result<Vec<Option<u64>>> {
    let mut sizes = Vec::new();
    while cursor.sees_digit() || cursor.sees("?") {
        if cursor.eat("?") {
            sizes.push(None);
        } else {
            let (digits, span) = cursor.digits("a size")?;
            let size: i64 =
                digits.parse().map_err(|_| cursor.error(span, "this size is too large"))?;
            sizes.push(Some(size.unsigned_abs()));
        }
        cursor.expect("x")?;
    }
    Ok(sizes)
}

/// The name of an integer, float or complex type.
pub(crate) fn element_type(cursor: &mut Cursor) -> Result<String> {
    if !cursor.eat_word("complex") {
        return real_type(cursor).map(str::to_owned);
    }
    cursor.expect("<")?;
    let part = real_type(cursor)?;
    cursor.expect(">")?;
    Ok(format!("complex<{part}>"))
}

/// The number of bits in an integer type such as `i32`, `ui8` or `index`.
pub(crate) fn integer_bits(name: &str) -> Option<u32> {
    let bits = ["i", "si", "ui"].into_iter().find_map(|prefix| name.strip_prefix(prefix))?;
    if name == "index" { Some(64) } else { bits.parse().ok() }
}

fn real_type<'a>(cursor: &mut Cursor<'a>) -> Result<&'a str> {
    let (name, span) = cursor.word("an element type such as `f64`")?;
    let is_float = matches!(name, "f16" | "bf16" | "tf32" | "f32" | "f64" | "f80" | "f128")
        || ["f4E", "f6E", "f8E"].iter().any(|family| name.starts_with(family));
    if is_float || integer_bits(name).is_some() {
        return Ok(name);
    }
    Err(cursor
        .error(span, format!("{} is not an element type; use one like f64 or i32", quoted(name))))
}
