//! The parts of a big tensor and of its arrays that fit a screen.

use serde::{Deserialize, Serialize};

use crate::storage::{Array, Storage};
use crate::tensor::{Scalar, Tensor};
use crate::walk::corner_of;

/// A stretch of one array.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    /// Which array.
    pub array: Array,
    /// The length of the whole array.
    pub len: u64,
    /// The first slot of the stretch.
    pub start: u64,
    /// Each slot's number, and whether it is padding.
    pub slots: Vec<(Scalar, bool)>,
    /// Whether the numbers are coordinates that may be shown from 1.
    pub counts_cells: bool,
}

impl Window {
    /// More slots than any screen shows at once.
    pub const SLOTS: u64 = 192;

    pub(super) fn of(storage: &Storage, array: Array, start: u64) -> Self {
        let len = storage.len(array);
        let slot = |slot| {
            let number = storage.get(array, slot);
            (
                if array == Array::Values { storage.element().shortest(number) } else { number },
                storage.is_padding(array, slot),
            )
        };
        Self {
            array,
            len,
            start,
            slots: (start..len.min(start.saturating_add(Self::SLOTS))).map(slot).collect(),
            counts_cells: matches!(array, Array::Coordinates(level) if storage.encoding().levels()[level].expr.dim().is_some()),
        }
    }
}

/// One stored value, and the way to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picked {
    /// Its cell, unless it is padding outside the shape.
    pub cell: Option<Vec<u64>>,
    /// The value.
    pub value: Scalar,
    /// Its coordinate and its position at each level.
    pub path: Vec<(i64, u64)>,
    /// The slots that lead to it.
    pub slots: Vec<(Array, u64)>,
}

impl Picked {
    /// The first value under a slot of any array, if there is one.
    pub(super) fn under(storage: &Storage, array: Array, slot: u64) -> Option<Self> {
        let (map, last) = (storage.map(), storage.map().depth() - 1);
        let per_parent = |level: usize| {
            1 + u64::from(map.kind(level) == crate::encoding::LevelKind::LooseCompressed)
        };
        (Array::all(storage.encoding()).contains(&array) && slot < storage.len(array))
            .then_some(())?;
        let first_child = |parent: u64, level: usize| storage.children(level, parent).next();
        let slot = match array {
            Array::Values => slot,
            Array::Coordinates(level) => (level + 1..=last).try_fold(slot, first_child)?,
            Array::Positions(level) => (level..=last).try_fold(
                Some(slot / per_parent(level)).filter(|_| slot + 1 < storage.len(array))?,
                first_child,
            )?,
        };
        let (positions, path) = (storage.ancestors(last, slot), storage.path(last, slot));
        let slots = Array::all(storage.encoding()).into_iter().flat_map(|array| {
            let (first, len) = match array {
                Array::Positions(level) => (
                    level.checked_sub(1).map_or(0, |above| positions[above]) * per_parent(level),
                    2,
                ),
                _ => (positions[array.level().unwrap_or(last)], 1),
            };
            (first..first + len).map(move |slot| (array, slot))
        });
        Some(Self {
            cell: map.cell(&path),
            value: storage.element().shortest(storage.get(Array::Values, slot)),
            slots: slots.collect(),
            path: (0..=last)
                .map(|level| (map.signed(level, path[level]), positions[level]))
                .collect(),
        })
    }
}

/// The very first cells of a sparse tensor are often empty, so this takes those around an entry
/// that is near them.
pub(super) fn corner(tensor: &Tensor) -> (Tensor, Vec<u64>) {
    let (shape, sizes) = (tensor.shape(), corner_of(tensor.shape()));
    let nearest =
        tensor.entries().take(1 << 16).min_by_key(|entry| entry.cell.iter().copied().max());
    let cell = nearest.map_or(vec![0; shape.rank()], |entry| entry.cell);
    let start =
        |dim: usize| (cell[dim] - cell[dim] % sizes[dim].max(1)).min(shape[dim] - sizes[dim]);
    let origin: Vec<u64> = (0..shape.rank()).map(start).collect();
    (tensor.window(&origin, sizes), origin)
}
