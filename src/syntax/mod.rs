//! The pieces of MLIR's syntax that encodings and programs share, with places for every error.

mod affine;
mod cursor;
mod elements;
mod map;
mod number;
mod types;

pub(crate) use affine::Scope;
pub use affine::{AffineExpr, AffineOp};
pub(crate) use cursor::{Cursor, Spanned};
pub(crate) use elements::Elements;
pub(crate) use map::{AffineMap, Declared};
pub use number::TypedNumber;
pub(crate) use number::spell_number;
pub use types::TensorType;
pub(crate) use types::{element_type, integer_bits, sizes};
