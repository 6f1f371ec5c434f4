//! The exact size of the arrays, worked out without building them.

use serde::{Deserialize, Serialize};

use super::Array;
use super::levels::{Format, with_format};
use crate::encoding::{LevelMap, Width};
use crate::error::{Error, Result};
use crate::limits::MemoryLimit;
use crate::tensor::{Column, ElementType, Values};

/// What an encoding costs for one tensor. A size that overflows is `u128::MAX`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cost {
    /// Every array, outermost first.
    pub arrays: Vec<ArrayCost>,
    /// How many of the values are entries. The rest are padding.
    pub entries: u64,
    /// The bytes of the same tensor stored dense.
    pub dense_bytes: u128,
    /// The narrowest widths that hold every position and every coordinate.
    pub narrowest: [Width; 2],
}

/// The size of one array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArrayCost {
    /// Which array.
    pub array: Array,
    /// Its number of slots.
    pub len: u128,
    /// The bytes of one slot.
    pub slot_bytes: u8,
    /// The bytes of one slot in our own memory, which has fewer widths.
    held_bytes: u8,
}

impl ArrayCost {
    /// The bytes of the whole array.
    pub fn bytes(&self) -> u128 {
        self.len.saturating_mul(self.slot_bytes.into())
    }
}

impl Cost {
    /// `occupied` is the number of positions at each level that lead to an entry.
    pub(crate) fn new(
        map: &LevelMap,
        element: ElementType,
        occupied: &[u64],
        coordinate_bits: u32,
    ) -> Self {
        let encoding = map.encoding();
        let (mut arrays, mut parents, mut last_position) = (Vec::new(), 1, 0);
        for (level, &occupied) in occupied.iter().enumerate() {
            let (positions, count) = with_format!(map, level, |format| {
                (format.positions_len(parents), format.count(parents, occupied.into()))
            });
            let mut add = |array, len, width: Width, largest| {
                let held_bytes = Column::bytes_per_number(largest);
                arrays.push(ArrayCost { array, len, slot_bytes: width.bits() / 8, held_bytes });
            };
            if map.kind(level).has_positions() {
                add(Array::Positions(level), positions, encoding.pos_width(), occupied);
                last_position = last_position.max(occupied);
            }
            if map.kind(level).has_coordinates() {
                add(Array::Coordinates(level), count, encoding.crd_width(), map.sizes()[level]);
            }
            parents = count;
        }
        let held_bytes = Values::bytes_held(element);
        arrays.push(ArrayCost {
            array: Array::Values,
            len: parents,
            slot_bytes: element.bytes(),
            held_bytes,
        });
        Self {
            arrays,
            entries: occupied[occupied.len() - 1],
            dense_bytes: map.shape().cells().saturating_mul(element.bytes().into()),
            narrowest: [u64::BITS - last_position.leading_zeros(), coordinate_bits]
                .map(Width::holding),
        }
    }

    /// The bytes of all arrays at their widths.
    pub fn bytes(&self) -> u128 {
        self.total(|array| array.slot_bytes)
    }

    /// The bytes of all arrays at other widths for positions and coordinates.
    pub fn bytes_at(&self, [pos_width, crd_width]: [Width; 2]) -> u128 {
        self.total(|cost| match cost.array {
            Array::Positions(_) => pos_width.bits() / 8,
            Array::Coordinates(_) => crd_width.bits() / 8,
            Array::Values => cost.slot_bytes,
        })
    }

    /// The bytes of all positions, of all coordinates and of the values.
    pub fn bytes_by_sort(&self) -> [u128; 3] {
        [0, 1, 2].map(|sort| {
            self.total(|cost| if cost.array.sort() == sort { cost.slot_bytes } else { 0 })
        })
    }

    /// The length of `values`.
    pub fn stored(&self) -> u128 {
        self.arrays[self.arrays.len() - 1].len
    }

    /// How many of the values are not entries.
    pub fn padding(&self) -> u128 {
        self.stored() - u128::from(self.entries)
    }

    /// The number of slots in all arrays.
    pub fn slots(&self) -> u128 {
        self.total(|_| 1)
    }

    /// Refuses arrays that would not fit beside the `held` bytes that are in use.
    pub(super) fn admit(&self, limit: MemoryLimit, held: u64) -> Result<()> {
        // Each value also has a byte that says whether it is padding.
        let ours = self.total(|array| array.held_bytes).saturating_add(self.stored());
        let fits = limit.admit("the arrays", self.bytes());
        let fits = fits
            .and_then(|()| limit.admit("building the arrays", ours.saturating_add(held.into())));
        fits.map_err(|error| {
            Error::new(format!("{error}, so nothing was built; compress more levels"))
        })
    }

    fn total(&self, slot_bytes: impl Fn(&ArrayCost) -> u8) -> u128 {
        let bytes =
            self.arrays.iter().map(|array| array.len.saturating_mul(slot_bytes(array).into()));
        bytes.fold(0, u128::saturating_add)
    }
}
