//! What the algorithms report as they run.

use std::ops::Range;

use super::{Array, Detour};
use crate::tensor::Scalar;

/// Something that is told each move of an algorithm.
pub trait Observer {
    /// Whether anything is kept. Watched algorithms take entries one at a time, not in batches.
    const WATCHING: bool;

    /// Reports a move. The event is only made if it is wanted.
    fn see(&mut self, event: impl FnOnce() -> Event);
}

/// Watches nothing, and compiles to nothing.
impl Observer for () {
    const WATCHING: bool = false;

    #[inline(always)]
    fn see(&mut self, _: impl FnOnce() -> Event) {}
}

/// Records every event.
impl Observer for Vec<Event> {
    const WATCHING: bool = true;

    fn see(&mut self, event: impl FnOnce() -> Event) {
        self.push(event());
    }
}

/// One move. Coordinates are level coordinates, with their [bias](crate::encoding::LevelMap::bias).
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Event {
    /// The coordinate list was made: each entry's path and value, in the order given.
    Mapped(Vec<(Vec<u64>, Scalar)>),
    /// The list was sorted: for each row, where it was before.
    Sorted(Vec<usize>),
    /// These rows of the sorted list were one cell, and became one row.
    Merged { rows: Range<usize>, sum: Scalar },

    /// A level's positions got their leading 0.
    Started { level: usize },
    /// An entry was accepted. It leaves the path of the one before at level `split`.
    Accepted { split: usize },
    /// A dense level moved on to a position, which stores nothing.
    Entered { level: usize, position: u64 },
    /// A coordinate was written.
    Appended { level: usize, position: u64, coordinate: u64 },
    /// The segments of these parents were closed by pushing `end` into these slots of positions.
    Closed { level: usize, parents: Range<u64>, slots: Range<u64>, end: u64 },
    /// Slots were filled with padding.
    Padded { array: Array, slots: Range<u64> },
    /// A value was written.
    Stored { slot: u64, value: Scalar },
    /// No more entries come, so whatever is open will be closed.
    Finishing,

    /// A value was added into the workspace, making `sum`. A new coordinate also joined `added`.
    Scattered { path: Vec<u64>, value: Scalar, sum: Scalar, is_new: bool },
    /// The workspace's `added` was sorted, and is about to be inserted.
    Gathering(Vec<u64>),
    /// The workspace was emptied.
    Cleared,

    /// Two positions, from `slot` on, were read to find a parent's segment.
    Opened { level: usize, parent: u64, slot: u64, segment: Range<u64> },
    /// A coordinate was read in a search for `wanted`.
    Probed { level: usize, position: u64, wanted: u64 },
    /// The traversal went down to a position, reading its coordinate or not.
    Reached { level: usize, position: u64, read: bool },
    /// The parent has no child `wanted`.
    Missed { level: usize, parent: u64, wanted: u64 },
    /// A value was read. Padding outside the shape has no cell.
    Found { slot: u64, cell: Option<Vec<u64>> },

    /// Slots holding `number` were inserted, which moved all that followed.
    Inserted { array: Array, slots: Range<u64>, number: Scalar },
    /// Each position from this slot on grew by one.
    Raised { level: usize, from: u64 },
    /// A slot was overwritten, with a number from another slot of the array or with a new one.
    Replaced { array: Array, slot: u64, number: Scalar, from: Option<u64> },

    /// The conversion goes through the coordinate list.
    Detoured(Detour),
    /// The entry just found was counted towards a segment of the target.
    Counted { segment: u64, count: u64 },
    /// A segment's count was added to the running total, which is its end.
    Summed { segment: u64, start: u64, end: u64 },

    /// The value just found, times `x[column]`, was added into `y[row]`, making `sum`.
    Multiplied { row: u64, column: u64, sum: Scalar },
}
