//! The pieces of MLIR's syntax that encodings are written in, with places for every error.

mod affine;
mod cursor;
mod number;
mod types;

pub(crate) use affine::Scope;
pub use affine::{AffineExpr, AffineOp};
pub(crate) use cursor::{Cursor, Spanned};
pub use number::TypedNumber;
pub use types::TensorType;
