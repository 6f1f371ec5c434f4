//! Sparse tensors at run time: the storage engine's arrays, each as a buffer.

use std::ops::Range;
use std::rc::Rc;

use super::memory::Contents;
use super::{Cell, Datum, Flow, Halt, Machine, Source, View, points};
use crate::error::Error;
use crate::limits::{MAX_ELEMENTS, MemoryLimit};
use crate::program::ir::Arg;
use crate::program::types::{Element, Type};
use crate::storage::{Array, CoordinateList, Storage};
use crate::tensor::{Entry, Shape, Tensor};

pub struct Sparse {
    pub storage: Rc<Storage>,
    /// The buffers of the arrays, in their order.
    buffers: Range<usize>,
    /// Whether it is a slice, whose buffers are those of the tensor that it was taken from.
    pub is_view: bool,
    pub origin: u8,
}

impl Sparse {
    pub const LIMIT: MemoryLimit = MemoryLimit(MAX_ELEMENTS * 32);

    pub fn buffers(&self) -> Range<usize> {
        self.buffers.clone()
    }

    /// The buffer of an array, if the encoding has that one.
    pub fn buffer(&self, array: Array) -> Option<usize> {
        let nth = Array::all(self.storage.encoding()).iter().position(|other| *other == array)?;
        self.buffers().nth(nth)
    }

    /// A slice with these entries, which shares our buffers.
    pub fn viewed_as(&self, storage: Storage) -> Datum {
        Datum::Sparse(Rc::new(Self {
            storage: Rc::new(storage),
            buffers: self.buffers(),
            is_view: true,
            origin: self.origin,
        }))
    }

    /// Stores entries as a sparse type asks.
    pub fn build(
        ty: &Type,
        sizes: &[u64],
        entries: impl IntoIterator<Item = Entry>,
    ) -> Flow<Storage> {
        let encoding = ty.encoding.as_ref().ok_or(Halt::Unknown)?.with_slices(Vec::new());
        let tensor = Tensor::typed(Shape::new(sizes)?, ty.element.stored, entries)?;
        Ok(CoordinateList::new(&tensor, &encoding, ty.element.stored, Self::LIMIT, &mut ())?
            .build(&mut ())?)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Trouble(error.message)
    }
}

impl Machine<'_> {
    /// The operand, if it is sparse.
    pub fn sparse(&self, arg: Arg) -> Flow<Option<Rc<Sparse>>> {
        let Datum::Sparse(sparse) = self.datum(arg) else { return Ok(None) };
        self.memory.live(sparse.buffers.start).map(|_| Some(Rc::clone(sparse)))
    }

    /// The stored entries of a sparse operand, padding included, or the nonzeros of a dense one.
    pub fn entries(&mut self, arg: Arg) -> Flow<Vec<Entry>> {
        if let Some(sparse) = self.sparse(arg)? {
            self.memory.work += sparse.storage.len(Array::Values);
            return Ok(sparse.storage.to_tensor(&mut ()).entries().collect());
        }
        let cells = self.read(arg)?;
        nonzeros(&self.sizes(arg), cells)
    }

    /// Gives the op's result these entries, in new arrays or, if its type is dense, a new buffer.
    pub fn give_entries(&mut self, sizes: &[u64], entries: Vec<Entry>, origin: u8) -> Flow {
        let ty = self.result_type(0);
        let datum = match ty.encoding {
            Some(_) => self.store_sparse(
                Sparse::build(ty, sizes, entries)?.into(),
                ty,
                origin,
                Source::Allocated,
            )?,
            None => self.scatter(sizes, &entries, &ty.element, origin, Source::Allocated)?.into(),
        };
        self.give(0, datum);
        Ok(())
    }

    /// Puts each array of some storage in a new buffer.
    pub fn store_sparse(
        &mut self,
        storage: Rc<Storage>,
        ty: &Type,
        origin: u8,
        source: Source,
    ) -> Flow<Datum> {
        let (start, encoding) = (self.memory.buffers.len(), storage.encoding());
        for array in Array::all(encoding) {
            self.memory.reserve(storage.len(array))?;
            let element = ty.element.of_array(encoding, array);
            self.memory.add(Contents::Array(Rc::clone(&storage), array), &element, source);
        }
        Ok(Datum::Sparse(Rc::new(Sparse {
            storage,
            buffers: start..self.memory.buffers.len(),
            is_view: false,
            origin,
        })))
    }

    /// Puts other arrays of the same encoding in the buffers of a sparse tensor.
    pub fn update_sparse(&mut self, old: &Sparse, storage: Storage) -> Flow<Datum> {
        if old.is_view {
            return Err(Halt::Trouble(
                "a slice of a sparse tensor cannot be written; convert it first".to_owned(),
            ));
        }
        let storage = Rc::new(storage);
        for (buffer, array) in old.buffers().zip(Array::all(storage.encoding())) {
            self.memory.work += storage.len(array) / 8;
            self.memory.buffers[buffer].contents = Contents::Array(Rc::clone(&storage), array);
        }
        Ok(Datum::Sparse(Rc::new(Sparse {
            storage,
            buffers: old.buffers(),
            is_view: false,
            origin: old.origin,
        })))
    }

    pub(super) fn copy_sparse(&mut self, old: &Sparse, ty: &Type) -> Flow<(Datum, u64)> {
        let start = self.memory.buffers.len();
        let new = self.store_sparse(Rc::clone(&old.storage), ty, old.origin, Source::Allocated)?;
        let mut bytes = 0;
        for (from, to) in old.buffers().zip(start..self.memory.buffers.len()) {
            let whole =
                |buffer| View::row_major(buffer, 0, &[self.memory.buffers[to].len() as u64]);
            bytes += self.memory.count_copy(&whole(from), &whole(to));
        }
        Ok((new, bytes))
    }

    pub(super) fn densify(&mut self, sparse: &Sparse, ty: &Type, source: Source) -> Flow<View> {
        self.memory.live(sparse.buffers.start)?;
        let entries: Vec<Entry> = sparse.storage.to_tensor(&mut ()).entries().collect();
        self.scatter(sparse.storage.shape(), &entries, &ty.element, sparse.origin, source)
    }

    /// A new buffer of zeros with these entries added in.
    pub fn scatter(
        &mut self,
        sizes: &[u64],
        entries: &[Entry],
        element: &Element,
        origin: u8,
        source: Source,
    ) -> Flow<View> {
        let view = self.memory.allocate(sizes, element, Source::Scratch)?;
        let known = |number| Cell::known(element.wrap(number), origin);
        self.memory.write(&view, std::iter::repeat(known(0.into())))?;
        for Entry { cell, value } in entries {
            let sum = self
                .memory
                .load(&view, cell)?
                .number()
                .map_or(*value, |old| if old.is_zero() { *value } else { old + *value });
            self.memory.store(&view, cell, known(sum))?;
        }
        self.memory.buffers[view.buffer].source = source;
        self.memory.tally.allocations += u64::from(source == Source::Allocated);
        Ok(view)
    }
}

/// The cells that are not zero. All of them have to be known.
pub fn nonzeros(sizes: &[u64], cells: Vec<Cell>) -> Flow<Vec<Entry>> {
    let entry = |(cell, found): (Vec<u64>, Cell)| {
        found.number().map(|value| Entry { cell, value }).ok_or(Halt::Unknown)
    };
    let entries = points(sizes)
        .zip(cells)
        .filter(|(_, cell)| !cell.number().is_some_and(|number| number.is_zero()));
    entries.map(entry).collect()
}
