//! The coordinate list: entries mapped to level coordinates, sorted, and merged where they repeat.

use std::borrow::Cow;
use std::ops::Range;

use super::build::Batch;
use super::fit::{bits_for, hold, sum_duplicates};
use super::keys::KeyLayout;
use super::radix::{self, Sorted};
use super::{Cost, Event, Observer};
use crate::encoding::{Encoding, Level, LevelExpr, LevelKind, LevelMap};
use crate::error::Result;
use crate::limits::MemoryLimit;
use crate::parallel;
use crate::tensor::{Chunk, Column, ElementType, Tensor, Values};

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
            .then(|| number_rows(tensor, &mut map, element, limit))
            .transpose()?;
        let (chunks, merged) = match &numbered {
            Some((chunk, merged)) => (std::slice::from_ref(chunk), *merged),
            None => (tensor.chunks(), 0),
        };
        let layout = KeyLayout::new(&map);
        let per_entry =
            8 * layout.word_bits.len() as u64 + u64::from(Values::bytes_held(element)) + 1;
        let bytes_held = tensor.bytes_held() + tensor.len() as u64 * per_entry;
        limit.admit("the entries and their sorted copy", bytes_held.into())?;

        let ((keys, used_bits, splits), values) = (Default::default(), Values::new(element));
        let mut list = Self {
            map,
            layout,
            keys,
            used_bits,
            values,
            splits,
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
    pub(crate) fn rows(&self) -> impl Iterator<Item = (Vec<u64>, crate::Scalar)> {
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

    fn coordinate_bits(&self, level: usize) -> u32 {
        let (all, bias) = (self.coordinates(level, 0..self.len()), self.map.bias(level));
        if bias == 0 {
            let field = self.layout.field(level);
            return bits_for(field.read(self.used_bits[field.word]), 0);
        }
        all.map(|at| bits_for(at, bias)).max().unwrap_or(0)
    }

    fn sort<O: Observer>(&mut self, chunks: &[Chunk], observer: &mut O) -> Result<()> {
        let (element, rank) = (self.values.element(), self.map.shape().rank());
        let len = chunks.iter().map(Chunk::len).sum();
        let (map, layout) = (&self.map, &self.layout);

        // Usually a key and a value are a word each, and they are sorted as they are.
        if let [bits] = layout.word_bits[..]
            && !element.is_complex()
            && !O::WATCHING
        {
            let pack = |chunk: &Chunk, keys: &mut Vec<u64>| layout.pack(map, chunk, 0, keys);
            let Sorted { keys, payload } = radix::sort(chunks, len, bits, pack, |chunk| {
                Ok(match cast(chunk, rank, element)? {
                    Cow::Borrowed(values) => Cow::Borrowed(values.words()),
                    Cow::Owned(values) => Cow::Owned(values.words().to_vec()),
                })
            })?;
            (self.keys, self.values) = (vec![keys], Values::from_words(element, payload));
            return Ok(());
        }

        // Otherwise row numbers are sorted by each word in turn, least significant first.
        let mut keys = Vec::new();
        self.keys = vec![Vec::new(); layout.word_bits.len()];
        for chunk in chunks {
            for (word, all) in self.keys.iter_mut().enumerate() {
                layout.pack(map, chunk, word, &mut keys);
                all.extend_from_slice(&keys);
            }
            self.values.extend_from(&*cast(chunk, rank, element)?, 0..chunk.len());
        }
        observer.see(|| Event::Mapped(self.rows().collect()));
        let mut order: Vec<u64> = (0..len as u64).collect();
        for (word, bits) in self.keys.iter().zip(&self.layout.word_bits).rev() {
            let parts: Vec<&[u64]> = order.chunks(Chunk::FULL).collect();
            let gather = |rows: &&[u64], keys: &mut Vec<u64>| {
                keys.clear();
                keys.extend(rows.iter().map(|row| word[*row as usize]));
            };
            order =
                radix::sort(&parts, len, *bits, gather, |rows| Ok(Cow::Borrowed(*rows)))?.payload;
        }
        let order = order.iter().map(|row| *row as usize);
        observer.see(|| Event::Sorted(order.clone().collect()));
        self.keys.iter_mut().for_each(|word| *word = order.clone().map(|row| word[row]).collect());
        let mut values = Values::with_capacity(element, len);
        order.for_each(|row| values.push(self.values.get(row)));
        self.values = values;
        Ok(())
    }

    /// Marks an entry whose path is the one before's with [`REPEAT`].
    fn find_splits(&mut self) {
        const PART: usize = 1 << 18;
        (self.splits, self.used_bits) = (vec![REPEAT; self.len()], vec![0; self.keys.len()]);
        let Some((first, rest)) = self.splits.split_first_mut() else { return };
        *first = 0;
        for (word, keys) in self.keys.iter().enumerate() {
            let levels = self.layout.levels_by_leading_zeros(word);
            let parts = rest.chunks_mut(PART).enumerate().collect();
            let used = parallel::map(parts, |(part, splits)| {
                let mut used = 0;
                for (split, [a, b]) in splits.iter_mut().zip(keys[part * PART..].array_windows()) {
                    *split = (*split).min(levels[(a ^ b).leading_zeros() as usize]);
                    used |= b;
                }
                used
            });
            self.used_bits[word] = used.into_iter().fold(keys[0], |all, used| all | used);
        }
    }

    fn settle_duplicates(&mut self, observer: &mut impl Observer) -> Result<()> {
        let repeats = count_where(&self.splits, |split| split == REPEAT);
        self.duplicates += repeats;
        if let Some(level) = self.map.encoding().first_nonunique() {
            self.splits.iter_mut().for_each(|split| *split = (*split).min(level as u8));
        } else if repeats > 0 {
            self.merge(observer)?;
        }
        Ok(())
    }

    fn merge(&mut self, observer: &mut impl Observer) -> Result<()> {
        let (mut kept, mut row) = (0, 0);
        while row < self.len() {
            let end = row
                + 1
                + self.splits[row + 1..].iter().take_while(|split| **split == REPEAT).count();
            let mut value = self.values.get(row);
            if end - row > 1 {
                let cell = || self.map.cell(&self.path(row)).unwrap_or_default();
                value = sum_duplicates(
                    self.values.element(),
                    cell,
                    (row..end).map(|row| self.values.get(row)),
                )?;
                observer.see(|| Event::Merged { rows: kept..kept + end - row, sum: value });
            }
            self.keys.iter_mut().for_each(|word| word[kept] = word[row]);
            self.splits[kept] = self.splits[row];
            self.values.set(kept, value);
            (kept, row) = (kept + 1, end);
        }
        self.keys.iter_mut().for_each(|word| word.truncate(kept));
        self.splits.truncate(kept);
        self.values.resize(kept);
        Ok(())
    }
}

const REPEAT: u8 = u8::MAX;

/// Counts in bytes, a block at a time, which the compiler turns into vector code.
fn count_where(splits: &[u8], wanted: impl Fn(u8) -> bool) -> u64 {
    let block =
        |block: &[u8]| block.iter().map(|split| u8::from(wanted(*split))).fold(0, u8::wrapping_add);
    splits.chunks(128).map(block).map(u64::from).sum()
}

/// A chunk's values in another type, or an error that names the first that it cannot hold.
pub(crate) fn cast(chunk: &Chunk, rank: usize, element: ElementType) -> Result<Cow<'_, Values>> {
    if chunk.values.element() == element {
        return Ok(Cow::Borrowed(&chunk.values));
    }
    chunk.values.cast(element).map(Cow::Owned).map_err(|index| {
        let entry = chunk.entry(index);
        hold(element, &entry.cell[..rank], entry.value).expect_err("the cast stopped at this value")
    })
}

/// For ELL: the merged entries with each one's place in its row as a third column, and the number
/// of duplicates. The map's `count` level grows to the longest row.
fn number_rows(
    tensor: &Tensor,
    map: &mut LevelMap,
    element: ElementType,
    limit: MemoryLimit,
) -> Result<(Chunk, u64)> {
    let by_rows = [1, 2].map(|level| Level::new(map.expr(level).clone(), LevelKind::Compressed));
    let list =
        CoordinateList::new(tensor, &Encoding::new(2, by_rows.into())?, element, limit, &mut ())?;
    let mut place = 0;
    let places = list.splits.iter().map(|split| {
        place = if *split == 0 { 0 } else { place + 1 };
        map.count_up_to(place + 1);
        place
    });
    let places = Column::collect(places, list.len() as u64);
    let column = |dim: usize| {
        let level = usize::from(*list.map.expr(1) == LevelExpr::Dim(dim));
        Column::collect(list.coordinates(level, 0..list.len()), tensor.shape()[dim])
    };
    let columns = vec![column(0), column(1), places];
    Ok((Chunk { columns, values: list.values }, list.duplicates))
}
