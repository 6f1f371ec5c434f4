//! The coordinate list: entries mapped to level coordinates, sorted, and merged where they repeat.

mod ell;
mod sort;

use std::ops::Range;

use super::build::Batch;
use super::fit::bits_for;
use super::keys::KeyLayout;
use super::{Cost, Observer};
use crate::encoding::{Encoding, LevelMap};
use crate::error::Result;
use crate::limits::MemoryLimit;
use crate::tensor::{ElementType, Scalar, Tensor, Values};

/// A tensor's entries in the order of an encoding: MLIR's `SparseTensorCOO`, sorted.
///
/// It knows the exact [cost](Self::cost) of the arrays before any of them is allocated.
///
/// ```
/// use sparsescope::{CoordinateList, ElementType, Entry, MemoryLimit, Shape, Tensor};
/// let tensor = Tensor::new(Shape::new([1_000_000, 1_000_000])?, [Entry::new([7, 3], 1)])?;
/// let list = CoordinateList::new(&tensor, &"dense".parse()?, ElementType::F64, MemoryLimit::default(), &mut ())?;
/// assert_eq!(list.cost().bytes(), 8_000_000_000_000);
/// assert!(list.build(&mut ()).unwrap_err().message.contains("8 TB"));
/// # Ok::<(), sparsescope::Error>(())
/// ```
pub struct CoordinateList {
    pub(super) map: LevelMap,
    layout: KeyLayout,
    /// Each word of the keys.
    keys: Vec<Vec<u64>>,
    /// For each word, the bits that are set in any key.
    used_bits: Vec<u64>,
    pub(super) values: Values,
    /// The first level at which each entry needs a position that the one before does not share.
    pub(super) splits: Vec<u8>,
    duplicates: u64,
    pub(super) limit: MemoryLimit,
    /// The memory taken by the tensor and by this list.
    pub(super) bytes_held: u64,
}

impl CoordinateList {
    /// Maps, sorts and merges the entries, with their values converted to `element`.
    pub fn new(
        tensor: &Tensor,
        encoding: &Encoding,
        element: ElementType,
        limit: MemoryLimit,
        observer: &mut impl Observer,
    ) -> Result<Self> {
        let mut map = LevelMap::new(encoding, tensor.shape())?;
        let numbered = encoding
            .is_counted()
            .then(|| ell::number_rows(tensor, &mut map, element, limit))
            .transpose()?;
        let (chunks, merged) = match &numbered {
            Some((chunk, merged)) => (std::slice::from_ref(chunk), *merged),
            None => (tensor.chunks(), 0),
        };
        let layout = KeyLayout::new(&map);
        // A key, a value and a split.
        let per_entry =
            8 * layout.word_bits.len() as u64 + u64::from(Values::bytes_held(element)) + 1;
        let bytes_held = tensor.bytes_held() + tensor.len() as u64 * per_entry;
        limit.admit("the entries and their sorted copy", bytes_held.into())?;

        let mut list = Self {
            map,
            layout,
            keys: Vec::new(),
            used_bits: Vec::new(),
            values: Values::new(element),
            splits: Vec::new(),
            duplicates: merged,
            limit,
            bytes_held,
        };
        list.sort(chunks, observer)?;
        list.find_splits();
        list.settle_duplicates(observer)?;
        Ok(list)
    }

    /// The number of entries, after merging.
    pub fn len(&self) -> usize {
        self.keys[0].len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many entries repeated an earlier one's cell. They are summed unless a level is nonunique.
    pub fn duplicates(&self) -> u64 {
        self.duplicates
    }

    /// The encoding, the shape and the size of each level.
    pub fn map(&self) -> &LevelMap {
        &self.map
    }

    /// The type of the values.
    pub fn element(&self) -> ElementType {
        self.values.element()
    }

    /// The exact size of every array.
    pub fn cost(&self) -> Cost {
        let levels = 0..self.map.depth();
        let stored = levels.filter(|level| self.map.kind(*level).has_coordinates());
        let coordinate_bits = stored.map(|level| self.coordinate_bits(level)).max();
        Cost::new(&self.map, self.values.element(), &self.occupied(), coordinate_bits.unwrap_or(0))
    }

    /// For each level, how many of its positions lead to an entry.
    pub(crate) fn occupied(&self) -> Vec<u64> {
        (0..self.map.depth() as u8)
            .map(|level| count_where(&self.splits, |split| split <= level))
            .collect()
    }

    /// The runs of entries that differ only at the last level.
    pub(crate) fn fibres(&self) -> impl Iterator<Item = Range<usize>> {
        let last = self.map.depth() as u8 - 1;
        let runs = self.splits.chunk_by(move |_, split| *split == last);
        runs.scan(0, |start, run| Some(std::mem::replace(start, *start + run.len())..*start))
    }

    pub(crate) fn values(&self) -> &Values {
        &self.values
    }

    /// The entries in order, as paths and values.
    pub(crate) fn rows(&self) -> impl Iterator<Item = (Vec<u64>, Scalar)> {
        (0..self.len()).map(|row| (self.path(row), self.values.get(row)))
    }

    pub(super) fn path(&self, row: usize) -> Vec<u64> {
        (0..self.map.depth()).flat_map(|level| self.coordinates(level, row..row + 1)).collect()
    }

    /// Unpacks some rows for the builder.
    #[inline(never)]
    pub(super) fn fill(&self, batch: &mut Batch, rows: Range<usize>) {
        batch.clear();
        batch.splits.extend_from_slice(&self.splits[rows.clone()]);
        for (level, coordinates) in batch.coordinates.iter_mut().enumerate() {
            coordinates.extend(self.coordinates(level, rows.clone()));
        }
        if !self.values.is_empty() {
            batch.values.extend_from(&self.values, rows);
        }
    }

    pub(crate) fn coordinates(
        &self,
        level: usize,
        rows: Range<usize>,
    ) -> impl ExactSizeIterator<Item = u64> + Clone {
        let field = self.layout.field(level);
        self.keys[field.word][rows].iter().map(move |key| field.read(*key))
    }

    /// The bits that a level's coordinates need.
    fn coordinate_bits(&self, level: usize) -> u32 {
        let (all, bias) = (self.coordinates(level, 0..self.len()), self.map.bias(level));
        if bias == 0 {
            let field = self.layout.field(level);
            return bits_for(field.read(self.used_bits[field.word]), 0);
        }
        all.map(|at| bits_for(at, bias)).max().unwrap_or(0)
    }
}

/// Counts in bytes, a block at a time, which the compiler turns into vector code.
fn count_where(splits: &[u8], wanted: impl Fn(u8) -> bool) -> u64 {
    let block =
        |block: &[u8]| block.iter().map(|split| u8::from(wanted(*split))).fold(0, u8::wrapping_add);
    splits.chunks(128).map(block).map(u64::from).sum()
}
