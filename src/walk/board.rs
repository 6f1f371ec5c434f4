//! The numbers on screen at one step, and the changes that lead from step to step.

use super::Walk;
use crate::storage::Array;
use crate::tensor::{Scalar, Shape};

/// Which storage a thing belongs to. Only a conversion has a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Side {
    Source,
    Target,
}

/// A row of slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Row {
    /// An array of storage.
    Stored(Side, Array),
    /// The coordinate list's coordinates in one dimension.
    ListDim(usize),
    /// The coordinate list's coordinates at one level.
    ListLevel(usize),
    /// The coordinate list's values.
    ListValues,
    /// The workspace's values.
    Expanded,
    /// Which slots of the workspace are in use.
    Filled,
    /// The coordinates that are in the workspace.
    Added,
    /// A conversion's number of entries per segment, and later each one's next free slot.
    Counts,
    /// The vector that is multiplied.
    X,
    /// The product.
    Y,
}

/// Anything that can be pointed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    /// A cell, by its place in row-major order.
    Cell(u32),
    /// A level and a position in it.
    Node(Side, usize, usize),
    /// A slot of a row.
    Slot(Row, usize),
    /// What is dragged to change a slice's sizes (1) or strides (2).
    Handle(usize),
}

/// The `nth` value listed for a cell. It is the same under every encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub struct EntryId {
    pub cell: u32,
    pub nth: u32,
}

/// The identity of a number. When it turns up in another slot, the picture moves it there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Token {
    /// An entry's value.
    Value(EntryId),
    /// One of an entry's level coordinates, numbered by what the level holds.
    Coordinate(EntryId, usize),
    /// A number that belongs to no entry, named after the slot that it first had.
    Born(Row, usize),
    /// A number that a step made, numbered in order.
    Made(usize),
}

/// What a slot holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Item {
    /// The number as stored.
    pub number: Scalar,
    /// Its identity.
    pub token: Token,
    /// Whether it only fills a slot that has no entry.
    pub padding: bool,
    /// The step that put it here.
    pub written: usize,
}

/// A change to one slot, which can be made in either direction.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Delta {
    pub row: Row,
    pub slot: usize,
    pub before: Option<Item>,
    pub after: Option<Item>,
}

/// Every slot's item at some step of a walk.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Board {
    /// In the order of the rows.
    rows: Vec<(Row, Vec<Option<Item>>)>,
    /// How many steps have been applied.
    applied: usize,
}

impl Subject {
    pub(super) fn cell(shape: &Shape, cell: &[u64]) -> Self {
        Self::Cell(shape.flatten(cell) as u32)
    }
}

impl Item {
    pub(super) fn new(number: impl Into<Scalar>, token: Token) -> Self {
        Self { number: number.into(), token, padding: false, written: 0 }
    }
}

impl Token {
    /// The entry that the number belongs to.
    pub fn entry(self) -> Option<EntryId> {
        match self {
            Self::Value(entry) | Self::Coordinate(entry, _) => Some(entry),
            _ => None,
        }
    }
}

impl Board {
    /// Plays `walk` forwards or backwards to the end of `step`.
    pub fn seek(&mut self, walk: &Walk, step: usize) {
        while self.applied <= step {
            for delta in &walk.steps[self.applied].deltas {
                self.put(delta.row, delta.slot, delta.after);
            }
            self.applied += 1;
        }
        while self.applied > step + 1 {
            self.applied -= 1;
            for delta in walk.steps[self.applied].deltas.iter().rev() {
                self.put(delta.row, delta.slot, delta.before);
            }
        }
    }

    /// A row's slots, up to the last that holds an item.
    pub fn row(&self, row: Row) -> &[Option<Item>] {
        self.find(row).map_or(&[], |at| &self.rows[at].1)
    }

    /// The item in a slot.
    pub fn get(&self, row: Row, slot: usize) -> Option<Item> {
        self.row(row).get(slot).copied().flatten()
    }

    /// Returns what the slot held.
    pub(super) fn put(&mut self, row: Row, slot: usize, item: Option<Item>) -> Option<Item> {
        let at = self.find(row).unwrap_or_else(|at| {
            self.rows.insert(at, (row, Vec::new()));
            at
        });
        let slots = &mut self.rows[at].1;
        slots.resize(slots.len().max(slot + 1), None);
        let before = std::mem::replace(&mut slots[slot], item);
        // Empty slots and rows are dropped, so that equal states are equal values.
        while slots.pop_if(|last| last.is_none()).is_some() {}
        if slots.is_empty() {
            self.rows.remove(at);
        }
        before
    }

    fn find(&self, row: Row) -> Result<usize, usize> {
        self.rows.binary_search_by_key(&row, |(own, _)| *own)
    }
}
