//! Sparse tensors stored exactly as MLIR's SparseTensor runtime stores them.
//!
//! Read a [`Tensor`], choose an [`Encoding`], and build its [`Storage`]:
//!
//! ```
//! use sparsescope::{Encoding, Storage, Tensor};
//!
//! let tensor: Tensor = "[[0, 1, 2], [3, 0, 0]]".parse()?;
//! let encoding: Encoding = "(i, j) -> (j : dense, i : compressed)".parse()?;
//! let storage = Storage::build(&tensor, &encoding)?;
//!
//! assert_eq!(storage.positions(1), Some(vec![0, 1, 2, 3]));
//! assert_eq!(storage.coordinates(1), Some(vec![1, 0, 0]));
//! assert_eq!(storage.values().iter().collect::<Vec<_>>(), [3.into(), 1.into(), 2.into()]);
//! # Ok::<(), sparsescope::Error>(())
//! ```
//!
//! [`io::read`] reads files, [`CoordinateList`] gives the exact cost before anything is built,
//! and [`Inserter`] builds entry by entry. Bad input gives an [`Error`], never a panic.

mod error;
pub mod limits;
mod order;
mod parallel;
pub mod words;

pub mod tensor;

pub mod syntax;

pub mod encoding;

pub mod storage;

pub mod io;

pub mod advisor;

pub mod program;

pub mod walk;

pub mod course;

pub mod session;

pub mod scene;

#[cfg(target_arch = "wasm32")]
pub mod ui;

pub use encoding::Encoding;
pub use error::{Error, Place, Remedy, Result};
pub use limits::MemoryLimit;
pub use storage::{CoordinateList, Inserter, Storage};
pub use tensor::{ElementType, Entry, Scalar, Shape, Tensor};
