//! What an exercise puts on the page. An answer is a text for each slot of the tables that take one.

use crate::storage::Array;

/// The answer in a slot that was picked. The others are empty.
pub const PICKED: &str = "picked";

/// Some slots under a title.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    /// What the slots are.
    pub title: String,
    /// How they are arranged.
    pub layout: Layout,
    /// What the reader does with them.
    pub input: Input,
    /// What each shows at first.
    pub slots: Vec<String>,
}

/// How slots are arranged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// In a row, as an array of storage.
    Array(Array),
    /// In a matrix with this many columns.
    Grid(usize),
    /// As lines of MLIR.
    Lines,
}

/// What the reader does with a table's slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Input {
    Read,
    Type,
    PickOne,
    PickMany,
}

impl Table {
    /// A table whose slots are empty if they are to be typed.
    pub(super) fn new(
        title: impl ToString,
        layout: Layout,
        input: Input,
        slots: impl IntoIterator<Item = impl ToString>,
    ) -> Self {
        let slots = slots.into_iter().map(|slot| match input {
            Input::Type => String::new(),
            _ => slot.to_string(),
        });
        Self { title: title.to_string(), layout, input, slots: slots.collect() }
    }

    /// A slot's name, such as `values[3]` or `row 1, column 2`.
    pub fn name(&self, slot: usize) -> String {
        match self.layout {
            Layout::Array(array) => format!("{array}[{slot}]"),
            Layout::Grid(columns) => format!("row {}, column {}", slot / columns, slot % columns),
            Layout::Lines => format!("line {}", slot + 1),
        }
    }
}

/// An answer of `len` slots, of which some are picked.
pub(super) fn picking(len: usize, is_picked: impl Fn(usize) -> bool) -> Vec<String> {
    (0..len).map(|slot| if is_picked(slot) { PICKED } else { "" }.to_owned()).collect()
}

/// The first slot that is picked.
pub(super) fn picked(answer: &[String]) -> Option<usize> {
    answer.iter().position(|text| !text.is_empty())
}
