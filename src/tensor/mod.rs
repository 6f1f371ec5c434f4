//! Tensors as people give them: a shape and a list of entries, in no particular order.
//!
//! A *dimension* belongs to the tensor and a *level* to its storage. Nothing here knows of levels.

mod chunk;
mod column;
mod density;
mod element;
mod entries;
mod random;
mod scalar;
mod shape;
mod slice;
mod values;

pub(crate) use chunk::{Chunk, ChunkWriter};
pub(crate) use column::{Column, with_slice};
pub use density::{Density, Region};
pub use element::ElementType;
pub(crate) use entries::TensorWriter;
pub use entries::{Entry, Tensor};
pub use random::Random;
pub use scalar::Scalar;
pub(crate) use scalar::parse_real;
pub use shape::Shape;
pub use slice::Slice;
pub use values::Values;
