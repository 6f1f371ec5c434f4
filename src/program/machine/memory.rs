//! Flat buffers, and the strided views through which tensors and memrefs see them.

use std::rc::Rc;

use super::{Flow, Halt};
use crate::limits::MAX_ELEMENTS;
use crate::program::ir::ValueId;
use crate::program::types::Element;
use crate::storage::{Array, Storage};
use crate::tensor::{Scalar, Slice};
use crate::words::{bytes, count, grouped};

/// What is in a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Content {
    /// A number.
    Known(Scalar),
    /// Nothing was written there.
    Blank,
    /// It comes from an op that we do not know.
    Unknown,
    /// A sparse tensor stores nothing for it.
    Absent,
}

/// One element.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    /// Its number.
    pub content: Content,
    /// Which op or argument the number came from, counted in order. It gives the cell its colour.
    pub origin: u8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Argument,
    Constant,
    Allocated,
    /// Not part of the program's memory: room for us to compute in.
    Scratch,
}

pub struct Buffer {
    pub contents: Contents,
    pub element: Element,
    pub source: Source,
    pub space: Option<Rc<str>>,
    /// The line that freed it.
    pub freed: Option<u64>,
    /// The latest value that is all of it.
    pub holder: Option<ValueId>,
    /// The buffer that it was last filled from, and the bytes.
    pub copied: Option<(usize, u64)>,
}

pub enum Contents {
    Cells(Vec<Cell>),
    /// An array of sparse storage, which is never written.
    Array(Rc<Storage>, Array),
}

/// Element `[i, j]` is at `offset + i × strides[0] + j × strides[1]` in the buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    pub buffer: usize,
    pub offset: i64,
    pub sizes: Vec<u64>,
    pub strides: Vec<i64>,
    /// The tensor that a write through this view would corrupt.
    pub guard: Option<ValueId>,
}

/// What a run has cost so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Tally {
    pub allocations: u64,
    pub copies: u64,
    pub bytes_copied: u64,
    /// Whether a new buffer was made only because a decision is unknown.
    pub is_at_most: bool,
}

#[derive(Default)]
pub struct Memory {
    pub buffers: Vec<Buffer>,
    pub tally: Tally,
    elements: u64,
    /// The elements read and written so far.
    pub work: u64,
}

impl Cell {
    pub(in crate::program) const BLANK: Self = Self { content: Content::Blank, origin: 0 };
    pub(in crate::program) const UNKNOWN: Self = Self { content: Content::Unknown, origin: 0 };

    pub(in crate::program) fn known(number: Scalar, origin: u8) -> Self {
        Self { content: Content::Known(number), origin }
    }

    /// The number, if there is one.
    pub fn number(self) -> Option<Scalar> {
        if let Content::Known(number) = self.content { Some(number) } else { None }
    }
}

impl std::fmt::Display for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.content {
            Content::Known(number) => f.write_str(&number.brief(9)),
            Content::Blank => f.write_str("uninitialised"),
            Content::Unknown => f.write_str("unknown"),
            Content::Absent => f.write_str("0"),
        }
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let copies =
            if self.copies == 1 { "1 copy".to_owned() } else { format!("{} copies", self.copies) };
        let bound = if self.is_at_most { "at most " } else { "" };
        write!(f, "{bound}{} · {copies}", count(self.allocations, "allocation"))?;
        if self.copies > 0 { write!(f, " ({})", bytes(self.bytes_copied.into())) } else { Ok(()) }
    }
}

/// The number of cells in a shape, or `u64::MAX` if there are more.
pub fn cells(sizes: &[u64]) -> u64 {
    sizes.iter().fold(1, |all, size| all.saturating_mul(*size))
}

/// Every cell of a shape, in row-major order.
pub fn points(sizes: &[u64]) -> impl Iterator<Item = Vec<u64>> + use<> {
    let sizes = sizes.to_vec();
    (0..cells(&sizes)).map(move |flat| point(&sizes, flat))
}

/// The cell at a place in row-major order.
pub fn point(sizes: &[u64], mut flat: u64) -> Vec<u64> {
    let mut point = vec![0; sizes.len()];
    for (at, size) in point.iter_mut().zip(sizes).rev() {
        *at = flat % size;
        flat /= size;
    }
    point
}

impl View {
    pub fn row_major(buffer: usize, offset: i64, sizes: &[u64]) -> Self {
        let strides = (0..sizes.len()).map(|dim| cells(&sizes[dim + 1..]) as i64).collect();
        Self { buffer, offset, sizes: sizes.to_vec(), strides, guard: None }
    }

    pub fn len(&self) -> u64 {
        cells(&self.sizes)
    }

    /// Strides of dimensions with one element are never used, so they may be anything.
    pub fn address(&self, point: &[u64]) -> usize {
        let terms =
            point.iter().zip(&self.strides).map(|(at, stride)| stride.wrapping_mul(*at as i64));
        terms.fold(self.offset, i64::wrapping_add) as usize
    }

    /// The address of every element, in row-major order.
    pub fn addresses(&self) -> impl Iterator<Item = usize> {
        let mut point = vec![0; self.sizes.len()];
        (0..self.len()).map(move |_| {
            let address = self.address(&point);
            for (at, size) in point.iter_mut().zip(&self.sizes).rev() {
                *at = if *at + 1 < *size { *at + 1 } else { 0 };
                if *at > 0 {
                    break;
                }
            }
            address
        })
    }

    /// Whether two views see the very same addresses in the same order.
    pub fn coincides(&self, other: &Self) -> bool {
        self.buffer == other.buffer && self.addresses().eq(other.addresses())
    }

    /// The view of a slice that lies inside this one, with only the dimensions `kept`.
    pub fn sliced(&self, slice: &Slice, kept: &[usize]) -> Self {
        let start: Vec<u64> = slice.offsets.iter().map(|offset| *offset as u64).collect();
        Self {
            offset: self.address(&start) as i64,
            sizes: kept.iter().map(|dim| slice.sizes[*dim]).collect(),
            strides: kept
                .iter()
                .map(|dim| self.strides[*dim].wrapping_mul(slice.strides[*dim]))
                .collect(),
            ..self.clone()
        }
    }

    /// The same elements in another shape with as many cells, if strides can express that.
    pub fn reshaped(&self, sizes: &[u64]) -> Option<Self> {
        let mut view =
            Self { guard: self.guard, ..Self::row_major(self.buffer, self.offset, sizes) };
        let address = |flat: u64| self.address(&point(&self.sizes, flat)) as i64;
        for (stride, _) in
            view.strides.iter_mut().zip(sizes).filter(|(_, size)| **size > 1 && self.len() > 0)
        {
            *stride = address(*stride as u64) - self.offset;
        }
        view.addresses().eq(self.addresses()).then_some(view)
    }
}

impl Buffer {
    pub fn len(&self) -> usize {
        match &self.contents {
            Contents::Cells(cells) => cells.len(),
            Contents::Array(storage, array) => storage.len(*array) as usize,
        }
    }

    pub fn get(&self, address: usize) -> Cell {
        match &self.contents {
            Contents::Cells(cells) => cells[address],
            Contents::Array(storage, array) => Cell::known(storage.get(*array, address as u64), 0),
        }
    }
}

impl Memory {
    /// A new buffer of blank cells, seen row-major.
    pub fn allocate(&mut self, sizes: &[u64], element: &Element, source: Source) -> Flow<View> {
        self.reserve(cells(sizes))?;
        let buffer =
            self.add(Contents::Cells(vec![Cell::BLANK; cells(sizes) as usize]), element, source);
        Ok(View::row_major(buffer, 0, sizes))
    }

    /// Counts elements towards the limit.
    pub fn reserve(&mut self, elements: u64) -> Flow {
        self.elements = self.elements.saturating_add(elements);
        if self.elements > MAX_ELEMENTS {
            return Err(Halt::Trouble(format!(
                "a program's buffers are limited to {} elements in all",
                grouped(MAX_ELEMENTS)
            )));
        }
        self.work += elements / 4;
        Ok(())
    }

    pub fn add(&mut self, contents: Contents, element: &Element, source: Source) -> usize {
        self.tally.allocations += u64::from(source == Source::Allocated);
        self.buffers.push(Buffer {
            contents,
            element: element.clone(),
            source,
            space: None,
            freed: None,
            holder: None,
            copied: None,
        });
        self.buffers.len() - 1
    }

    /// A buffer, unless it was freed.
    pub fn live(&self, buffer: usize) -> Flow<&Buffer> {
        match self.buffers[buffer].freed {
            Some(line) => Err(Halt::Trouble(format!(
                "this memory was freed at line {line}, so using it is undefined behaviour"
            ))),
            None => Ok(&self.buffers[buffer]),
        }
    }

    pub fn load(&mut self, view: &View, point: &[u64]) -> Flow<Cell> {
        self.work += 1;
        Ok(self.live(view.buffer)?.get(view.address(point)))
    }

    pub fn store(&mut self, view: &View, point: &[u64], cell: Cell) -> Flow {
        self.work += 1;
        self.writable(view).map(|cells| cells[view.address(point)] = cell)
    }

    /// Every element, in row-major order. A stride of 0 lets a view have more than its buffer.
    pub fn read(&mut self, view: &View) -> Flow<Vec<Cell>> {
        self.reserve(view.len().saturating_sub(self.buffers[view.buffer].len() as u64))?;
        self.work += view.len();
        let buffer = self.live(view.buffer)?;
        Ok(view.addresses().map(|address| buffer.get(address)).collect())
    }

    /// Overwrites the elements in row-major order.
    pub fn write(&mut self, view: &View, new: impl IntoIterator<Item = Cell>) -> Flow {
        self.reserve(view.len().saturating_sub(self.buffers[view.buffer].len() as u64))?;
        self.work += view.len();
        let cells = self.writable(view)?;
        view.addresses().zip(new).for_each(|(address, cell)| cells[address] = cell);
        Ok(())
    }

    /// Copies between views with equally many elements, and returns the bytes.
    pub fn copy(&mut self, from: &View, to: &View) -> Flow<u64> {
        let cells = self.read(from)?;
        self.write(to, cells).map(|()| self.count_copy(from, to))
    }

    /// A copy onto itself is free, since MLIR's clean-up passes remove it.
    pub fn count_copy(&mut self, from: &View, to: &View) -> u64 {
        if from.coincides(to) {
            return 0;
        }
        let bytes = to.len() * self.buffers[to.buffer].element.bytes();
        self.tally.copies += 1;
        self.tally.bytes_copied += bytes;
        if self.buffers[to.buffer].len() as u64 == to.len() {
            self.buffers[to.buffer].copied = Some((from.buffer, bytes));
        }
        bytes
    }

    fn writable(&mut self, view: &View) -> Flow<&mut [Cell]> {
        self.live(view.buffer)?;
        match (&mut self.buffers[view.buffer], view.guard) {
            (_, Some(tensor)) => Err(Halt::Corrupts(tensor)),
            (Buffer { contents: Contents::Cells(cells), source, .. }, _)
                if *source != Source::Constant =>
            {
                Ok(cells)
            }
            _ => Err(Halt::Trouble(
                "this memory is constant, so writing to it is undefined behaviour".to_owned(),
            )),
        }
    }
}
