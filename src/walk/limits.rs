//! How big a tensor and its arrays may be, to be drawn whole and walked through.

use crate::error::{Result, refuse};
use crate::storage::{Array, Cost, Storage};
use crate::tensor::{Shape, Tensor};
use crate::words::{count, grouped};

/// The most entries that are drawn one by one.
pub const MAX_ENTRIES: usize = 1024;
const MAX_SIDE: u64 = 64;
const MAX_CELLS: u128 = 4096;
const MAX_SLOTS: u128 = 20_000;
/// Those limits in words.
pub const LIMITS: &str = "64 per dimension, 4096 cells, 1024 entries and 20,000 slots";

/// Whether a tensor is small enough to draw whole and to walk through.
pub fn fits_tensor(tensor: &Tensor) -> bool {
    let shape = tensor.shape();
    // A size of 0 leaves no cells however many slices there are, so those are bounded too.
    let slices: u128 =
        shape.iter().rev().skip(2).map(|size| u128::from(*size.clamp(&1, &MAX_SIDE))).product();
    shape.iter().all(|size| *size <= MAX_SIDE)
        && shape.cells().max(slices) <= MAX_CELLS
        && tensor.len() <= MAX_ENTRIES
}

/// A corner of a shape that is pleasant to walk through.
pub fn corner_of(shape: &Shape) -> Shape {
    let side = |dim: usize| match (shape.rank(), shape.rank() - dim) {
        (1, _) => 16,
        (2, _) => 8,
        (3, _) | (_, 1..=2) => 4,
        (_, 3..=4) => 2,
        _ => 1,
    };
    let sizes: Vec<u64> =
        shape.iter().enumerate().map(|(dim, size)| side(dim).min(*size)).collect();
    Shape::new(sizes).expect("a part of a shape is within the limits")
}

/// Whether arrays are short enough to draw whole.
pub fn fits_arrays(cost: &Cost) -> bool {
    cost.slots() <= MAX_SLOTS
}

/// Why a tensor that does not [fit](fits_tensor) is refused.
pub(super) fn too_big(tensor: &Tensor) -> String {
    format!(
        "a {} tensor of {} is too big to walk through: the limits are {LIMITS}",
        tensor.shape(),
        count(tensor.len() as u64, "entry"),
    )
}

/// Refuses arrays with too many slots to draw.
pub(super) fn admit(slots: u128) -> Result<()> {
    if slots > MAX_SLOTS {
        refuse!(
            "{} are too many to walk through: the limit is {}",
            count(slots, "slot"),
            grouped(MAX_SLOTS)
        );
    }
    Ok(())
}

/// The storage, unless it has too many slots to draw.
pub(super) fn admitted(storage: Storage) -> Result<Storage> {
    let slots =
        Array::all(storage.encoding()).into_iter().map(|array| u128::from(storage.len(array)));
    admit(slots.sum()).map(|()| storage)
}
