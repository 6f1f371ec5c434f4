//! The tensor itself, and the edits that the page offers.

use serde::{Deserialize, Serialize};

use super::{Chunk, ChunkWriter, ElementType, Scalar, Shape};
use crate::error::{Error, Result};
use crate::limits::MemoryLimit;
use crate::parallel;

/// One listed value and the cell that it is in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// One coordinate per dimension, counted from 0.
    pub cell: Vec<u64>,
    /// The value, which may be an explicit zero.
    pub value: Scalar,
}

impl Entry {
    /// An entry of `value` in `cell`.
    pub fn new(cell: impl Into<Vec<u64>>, value: impl Into<Scalar>) -> Self {
        Self { cell: cell.into(), value: value.into() }
    }
}

/// A shape and its entries, in the order given. A cell may be listed more than once.
///
/// ```
/// use sparsescope::{Entry, Shape, Tensor};
/// let tensor = Tensor::new(Shape::new([2, 3])?, [Entry::new([1, 2], 7), Entry::new([0, 0], 0.5)])?;
/// assert_eq!((tensor.len(), tensor.element().name()), (2, "f64"));
/// # Ok::<(), sparsescope::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Listed", into = "Listed")]
pub struct Tensor {
    shape: Shape,
    element: ElementType,
    chunks: Vec<Chunk>,
}

impl Tensor {
    /// A tensor of these entries, which must lie inside `shape`.
    pub fn new(shape: Shape, entries: impl IntoIterator<Item = Entry>) -> Result<Self> {
        Self::typed(shape, ElementType::I64, entries)
    }

    /// Like [`new`](Self::new), with an element type that is widened only if an entry needs it.
    pub fn typed(
        shape: Shape,
        mut element: ElementType,
        entries: impl IntoIterator<Item = Entry>,
    ) -> Result<Self> {
        let mut writer = TensorWriter::new(shape.rank());
        for Entry { cell, value } in entries {
            shape.check(&cell)?;
            if element.hold(value).is_none() {
                element = element.join(ElementType::of(value));
            }
            writer.push(&cell, value);
        }
        Ok(writer.finish(shape, element))
    }

    /// The caller has checked that every entry lies inside `shape` and that `element` holds it.
    pub(crate) fn from_chunks(shape: Shape, element: ElementType, mut chunks: Vec<Chunk>) -> Self {
        chunks.retain(|chunk| chunk.len() > 0);
        Self { shape, element, chunks }
    }

    /// The size of each dimension.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The tensor's own element type, used when no other is chosen.
    pub fn element(&self) -> ElementType {
        self.element
    }

    /// The number of entries, counting duplicates and explicit zeros.
    pub fn len(&self) -> usize {
        self.chunks.iter().map(Chunk::len).sum()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    /// The number of entries whose value is zero.
    pub fn explicit_zeros(&self) -> usize {
        parallel::map(self.chunks.iter().collect(), |chunk| chunk.values.zeros()).iter().sum()
    }

    /// Whether the cells are listed once each, by rows or by columns. It takes only a scan.
    ///
    /// ```
    /// use sparsescope::{Entry, Shape, Tensor};
    /// let listed = |cells: [[u64; 2]; 3]| Tensor::new(Shape::new([2, 2])?, cells.map(|it| Entry::new(it, 1)));
    /// assert!(listed([[0, 0], [0, 1], [1, 0]])?.is_in_order());
    /// assert!(listed([[0, 0], [1, 0], [0, 1]])?.is_in_order());
    /// assert!(!listed([[0, 0], [0, 1], [0, 1]])?.is_in_order());
    /// # Ok::<(), sparsescope::Error>(())
    /// ```
    pub fn is_in_order(&self) -> bool {
        let by_rows: Vec<usize> = (0..self.shape.rank()).collect();
        let by_columns: Vec<usize> = by_rows.iter().rev().copied().collect();
        [by_rows, by_columns].iter().any(|dims| {
            let key = |chunk: &Chunk, at: usize| -> Vec<u64> {
                dims.iter().map(|dim| chunk.columns[*dim].get(at as u64)).collect()
            };
            self.chunks.array_windows().all(|[a, b]| key(a, a.len() - 1) < key(b, 0))
                && !parallel::map(self.chunks.iter().collect(), |chunk| chunk.ascends(dims))
                    .contains(&false)
        })
    }

    /// The entries in the order given.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.chunks.iter().flat_map(|chunk| (0..chunk.len()).map(|index| chunk.entry(index)))
    }

    /// The tensor with `cell` set to `value`, or emptied. An edited entry keeps its place.
    pub fn with_cell(&self, cell: &[u64], value: Option<Scalar>) -> Result<Self> {
        let mut edited = value.map(|value| Entry::new(cell, value));
        let mut entries: Vec<_> = (self.entries())
            .filter_map(|entry| if entry.cell == cell { edited.take() } else { Some(entry) })
            .collect();
        entries.extend(edited);
        Self::typed(self.shape.clone(), self.element, entries)
    }

    /// The tensor in another shape. Entries outside it are dropped; if the rank changes, the
    /// last dimensions stay and leading ones are added or removed at coordinate 0.
    pub fn resized(&self, shape: Shape) -> Self {
        let (old, new) = (self.shape.rank(), shape.rank());
        let entries = self.entries().filter_map(|Entry { cell, value }| {
            let (dropped, kept) = cell.split_at(old.saturating_sub(new));
            let cell = [&vec![0; new.saturating_sub(old)], kept].concat();
            (dropped.iter().all(|at| *at == 0) && shape.contains(&cell))
                .then_some(Entry { cell, value })
        });
        Self::typed(shape.clone(), self.element, entries)
            .expect("entries were kept inside the shape")
    }

    /// The part of the tensor that starts at `origin` and has the given shape.
    pub fn window(&self, origin: &[u64], shape: Shape) -> Self {
        let mut writer = TensorWriter::new(shape.rank());
        let mut cell = vec![0; shape.rank()];
        for chunk in &self.chunks {
            for index in 0..chunk.len() {
                let mut axes =
                    cell.iter_mut().zip(&chunk.columns).zip(origin.iter().zip(shape.iter()));
                let inside = axes.all(|((at, column), (start, size))| {
                    *at = column.get(index as u64).wrapping_sub(*start);
                    *at < *size
                });
                if inside {
                    writer.push(&cell, chunk.values.get(index));
                }
            }
        }
        writer.finish(shape, self.element)
    }

    /// The tensor with this element type, or a wider one if its values are of another family.
    pub(crate) fn retyped(self, element: ElementType) -> Self {
        let found = self.chunks.iter().map(|chunk| chunk.values.element());
        let misfit = |found: &ElementType| {
            (element.is_integer() && !found.is_integer())
                || (found.is_complex() && !element.is_complex())
        };
        Self { element: found.filter(misfit).fold(element, ElementType::join), ..self }
    }

    /// The tensor with 1 taken from every coordinate.
    pub(crate) fn counted_from_one(mut self) -> Self {
        let columns = self.chunks.iter_mut().flat_map(|chunk| &mut chunk.columns);
        columns.for_each(|column| {
            super::with_slice!(column, |all| all.iter_mut().for_each(|at| *at -= 1))
        });
        self
    }

    /// How much of our own memory the entries take.
    pub(crate) fn bytes_held(&self) -> u64 {
        self.chunks.iter().map(Chunk::bytes).sum()
    }

    pub(crate) fn chunks(&self) -> &[Chunk] {
        &self.chunks
    }
}

/// Gathers entries that are known to be valid into a tensor.
pub(crate) struct TensorWriter {
    open: ChunkWriter,
    chunks: Vec<Chunk>,
    /// The memory that the finished chunks take.
    bytes: u64,
}

impl TensorWriter {
    pub fn new(rank: usize) -> Self {
        Self { open: ChunkWriter::with_capacity(rank, 0), chunks: Vec::new(), bytes: 0 }
    }

    #[inline]
    pub fn push(&mut self, cell: &[u64], value: Scalar) {
        self.open.push(cell, value);
        if self.open.len() == Chunk::FULL {
            let next = ChunkWriter::with_capacity(cell.len(), Chunk::FULL);
            let full = std::mem::replace(&mut self.open, next).finish();
            self.bytes += self.chunks.push_mut(full).bytes();
        }
    }

    /// Refuses to go on once the entries have passed the limit.
    #[inline]
    pub fn admit(&self, limit: MemoryLimit) -> Result<()> {
        limit.admit("the entries read so far", self.bytes.into())
    }

    /// Like [`finish`](Self::finish), where `element` is widened if it does not hold every value.
    pub fn finish_as(self, shape: Shape, element: ElementType) -> Tensor {
        self.finish(shape, element).retyped(element)
    }

    pub fn finish(mut self, shape: Shape, element: ElementType) -> Tensor {
        self.chunks.push(self.open.finish());
        Tensor::from_chunks(shape, element, self.chunks)
    }
}

/// The serialised form, which is checked like any other input on its way back.
#[derive(Serialize, Deserialize)]
struct Listed {
    shape: Shape,
    element: ElementType,
    entries: Vec<Entry>,
}

impl From<Tensor> for Listed {
    fn from(tensor: Tensor) -> Self {
        Self { entries: tensor.entries().collect(), shape: tensor.shape, element: tensor.element }
    }
}

impl TryFrom<Listed> for Tensor {
    type Error = Error;

    fn try_from(listed: Listed) -> Result<Self> {
        Self::typed(listed.shape, listed.element, listed.entries)
    }
}
