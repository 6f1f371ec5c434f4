//! A run of entries. Tensors grow a chunk at a time, so nothing is ever copied to make room.

use super::{Column, ElementType, Entry, Scalar, Values};

/// Some entries, as one column of coordinates per dimension and their values.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Chunk {
    pub columns: Vec<Column>,
    pub values: Values,
}

impl Chunk {
    /// The most entries that are gathered before a chunk is finished.
    pub const FULL: usize = 1 << 16;

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn bytes(&self) -> u64 {
        let values = self.len() as u64 * u64::from(Values::bytes_held(self.values.element()));
        values + self.columns.iter().map(Column::bytes).sum::<u64>()
    }

    pub fn entry(&self, index: usize) -> Entry {
        let cell = self.columns.iter().map(|column| column.get(index as u64)).collect();
        Entry { cell, value: self.values.get(index) }
    }
}

/// Gathers entries into chunks.
///
/// Values stay exact integers for as long as all are whole, even if written like `1e3`, so that
/// storing them as `i64` later loses nothing.
pub(crate) struct ChunkWriter {
    rank: usize,
    /// The coordinates of each entry in turn.
    cells: Vec<u64>,
    values: Values,
}

impl ChunkWriter {
    pub fn with_capacity(rank: usize, entries: usize) -> Self {
        let values = Values::with_capacity(ElementType::I64, entries);
        Self { rank, cells: Vec::with_capacity(rank * entries), values }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether some value so far was not a whole number.
    pub fn is_inexact(&self) -> bool {
        self.values.element() != ElementType::I64
    }

    #[inline]
    pub fn push(&mut self, cell: &[u64], value: Scalar) {
        // A loop of known small length beats a call to memcpy.
        cell.iter().for_each(|at| self.cells.push(*at));
        if ElementType::of(value) == self.values.element() {
            self.values.push(value);
        } else {
            self.push_of_other_type(value);
        }
    }

    fn push_of_other_type(&mut self, value: Scalar) {
        let value = match (value, value.to_whole()) {
            (Scalar::Real(real), Some(whole)) if real.to_bits() != (-0f64).to_bits() => {
                whole.into()
            }
            _ => value,
        };
        let element = self.values.element().join(ElementType::of(value));
        if element != self.values.element() {
            self.values = self.values.cast(element).expect("a wider type holds every value");
        }
        self.values.push(element.hold(value).expect("a wider type holds every value"));
    }

    /// Takes what was gathered and starts afresh.
    pub fn finish(&mut self) -> Chunk {
        let column = |dim: usize| {
            let numbers = self.cells.chunks_exact(self.rank).map(|cell| cell[dim]);
            Column::collect(numbers.clone(), numbers.fold(0, |all, at| all | at))
        };
        let columns = (0..self.rank).map(column).collect();
        let chunk = Chunk { columns, values: self.values.clone() };
        self.cells.clear();
        self.values = Values::new(ElementType::I64);
        chunk
    }
}
