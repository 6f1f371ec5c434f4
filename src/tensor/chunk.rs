//! A run of entries. Tensors grow a chunk at a time, so nothing is ever copied to make room.

use super::{Column, ElementType, Entry, Scalar, Values, with_slice};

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

    /// The chunk as bytes for another worker on the same machine: the type, the rank, the length
    /// and each column's width, and then the arrays as they are in memory.
    pub fn append_to(self, mut bytes: Vec<u8>) -> Vec<u8> {
        bytes.extend([self.values.element() as u8, self.columns.len() as u8]);
        bytes.reserve(32 + self.bytes() as usize);
        bytes.extend((self.len() as u64).to_le_bytes());
        bytes.extend(self.columns.iter().map(|column| u8::from(matches!(column, Column::Wide(_)))));
        self.columns.iter().for_each(|column| {
            with_slice!(column, |all| bytes.extend_from_slice(bytemuck::cast_slice(all)))
        });
        self.values
            .into_parts()
            .iter()
            .for_each(|words| bytes.extend_from_slice(bytemuck::cast_slice(words)));
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (&[element, rank], rest) = bytes.split_first_chunk()?;
        let (len, rest) = rest
            .split_first_chunk()
            .map(|(len, rest)| (u64::from_le_bytes(*len) as usize, rest))?;
        let (widths, mut rest) = rest.split_at_checked(rank.into())?;
        let column = |is_wide: &u8| match is_wide {
            0 => Some(Column::Narrow(bytemuck::pod_collect_to_vec(rest.split_off(..4 * len)?))),
            _ => Some(Column::Wide(bytemuck::pod_collect_to_vec(rest.split_off(..8 * len)?))),
        };
        let columns = widths.iter().map(column).collect::<Option<_>>()?;
        let parts: [&[u8]; 2] = rest.split_at_checked(8 * len)?.into();
        Some(Self {
            columns,
            values: Values::from_parts(
                *ElementType::ALL.get(usize::from(element))?,
                parts.map(bytemuck::pod_collect_to_vec),
            ),
        })
    }

    /// Whether each cell comes after the one before, where the last of `dims` changes fastest.
    pub fn ascends(&self, dims: &[usize]) -> bool {
        let mut rises = vec![false; self.len().saturating_sub(1)];
        for dim in dims.iter().rev() {
            with_slice!(&self.columns[*dim], |all| for ((rises, a), b) in
                rises.iter_mut().zip(all).zip(all.iter().skip(1))
            {
                *rises = (a < b) | ((a == b) & *rises);
            });
        }
        rises.iter().fold(true, |all, rises| all & rises)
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
    columns: Vec<Column>,
    values: Values,
}

impl ChunkWriter {
    pub fn with_capacity(rank: usize, entries: usize) -> Self {
        let columns = (0..rank).map(|_| Column::with_capacity(entries, 0)).collect();
        Self { columns, values: Values::with_capacity(ElementType::I64, entries) }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether some value so far was not a whole number.
    #[inline]
    pub fn is_inexact(&self) -> bool {
        self.values.element() != ElementType::I64
    }

    #[inline(always)]
    pub fn push(&mut self, cell: &[u64], value: Scalar) {
        for (column, at) in self.columns[..cell.len()].iter_mut().zip(cell) {
            column.push(*at);
        }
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
        self.values.push_widening(value);
    }

    /// What was gathered, with no room to spare.
    pub fn finish(mut self) -> Chunk {
        self.columns.iter_mut().for_each(|column| with_slice!(column, |all| all.shrink_to_fit()));
        self.values.shrink_to_fit();
        Chunk { columns: self.columns, values: self.values }
    }
}
