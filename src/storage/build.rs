//! Building the arrays from sorted entries: MLIR's `fromCOO`, and the heart of `lexInsert`.
//!
//! The builder takes entries in batches and runs each level over the whole batch. Big batches make
//! it fast, and batches of one are the entry-by-entry walk.

use super::levels::{Format, Misfit, Run, with_format};
use super::{Array, CoordinateList, Cost, Event, Observer, Storage};
use crate::encoding::{LevelKind, LevelMap};
use crate::error::Result;
use crate::tensor::{Column, ElementType, Values};

impl CoordinateList {
    /// Builds the arrays, unless they would pass the memory limit.
    pub fn build<O: Observer>(&self, observer: &mut O) -> Result<Storage> {
        self.build_with(None, observer)
    }

    /// Like [`build`](Self::build), unwatched. If there is no padding, the sorted values become
    /// the array of values as they are, which saves their memory and their copying.
    pub fn into_storage(mut self) -> Result<Storage> {
        let element = self.element();
        let is_unpadded = self.cost().stored() == self.len() as u128;
        let values = is_unpadded.then(|| std::mem::replace(&mut self.values, Values::new(element)));
        self.build_with(values, &mut ())
    }

    /// `values` is the finished array of values, if the list has given it up.
    fn build_with<O: Observer>(&self, values: Option<Values>, observer: &mut O) -> Result<Storage> {
        let (element, mut cost) = (self.element(), self.cost());
        cost.admit(self.limit, self.bytes_held)?;
        cost.arrays.retain(|array| array.array != Array::Values || values.is_none());
        let mut builder = Builder::new(self.map.clone(), element, &cost, observer);
        if let Some(values) = values {
            (builder.storage.given, builder.storage.values) = (vec![true; values.len()], values);
        }
        let mut batch = Batch::new(&self.map, element);
        let mut start = 0;
        while start < self.len() {
            let mut end = self.len().min(start + if O::WATCHING { 1 } else { Batch::FULL });
            while self.splits.get(end).is_some_and(|split| builder.continues_group((*split).into()))
            {
                end += 1;
            }
            self.fill(&mut batch, start..end);
            builder.push(&batch, observer)?;
            start = end;
        }
        builder.finish(observer)
    }
}

/// Some entries in storage order.
pub(super) struct Batch {
    /// The first level at which each entry needs a position of its own.
    pub splits: Vec<u8>,
    /// For each level, each entry's coordinate.
    pub coordinates: Vec<Vec<u64>>,
    /// Empty if the values are in place already.
    pub values: Values,
}

impl Batch {
    /// Few enough entries to stay in the cache from one level to the next.
    const FULL: usize = 2048;

    pub fn new(map: &LevelMap, element: ElementType) -> Self {
        Self {
            splits: Vec::new(),
            coordinates: vec![Vec::new(); map.depth()],
            values: Values::new(element),
        }
    }

    pub fn clear(&mut self) {
        self.splits.clear();
        self.coordinates.iter_mut().for_each(Vec::clear);
        self.values.resize(0);
    }
}

/// Arrays that are complete up to the last entry, whose path is still open.
pub(super) struct Builder {
    pub storage: Storage,
    /// The last entry's position at each level.
    open: Vec<u64>,
    /// Each entry's position at the level being built.
    positions: Vec<u64>,
}

impl Builder {
    /// Starts empty arrays, with room for those of `cost`.
    pub fn new(
        map: LevelMap,
        element: ElementType,
        cost: &Cost,
        observer: &mut impl Observer,
    ) -> Self {
        let mut storage = Storage::empty(map, element);
        for array in &cost.arrays {
            let len = array.len as usize;
            match array.array {
                Array::Positions(level) => {
                    storage.levels[level].positions = Column::with_capacity(len, cost.entries)
                }
                Array::Coordinates(level) => {
                    storage.levels[level].coordinates =
                        Column::with_capacity(len, storage.map.sizes()[level]);
                }
                Array::Values => {
                    (storage.values, storage.given) =
                        (Values::with_capacity(element, len), Vec::with_capacity(len));
                }
            }
        }
        for (level, arrays) in storage.levels.iter_mut().enumerate() {
            with_format!(storage.map, level, |format| format.start(arrays, observer));
        }
        Self { storage, open: Vec::new(), positions: Vec::new() }
    }

    /// Whether an entry with this split must be in the same batch as the one before.
    pub fn continues_group(&self, split: usize) -> bool {
        matches!(self.storage.map.kind(split), LevelKind::Structured { .. })
    }

    /// Appends a batch that is not empty.
    #[inline(never)]
    pub fn push(&mut self, batch: &Batch, observer: &mut impl Observer) -> Result<()> {
        let split = usize::from(batch.splits[0]);
        if let Some(last) = self.open.get(split) {
            self.close(split + 1, last + 1, observer)?;
        }
        self.open.clear();
        self.positions.clear();
        self.positions.resize(batch.splits.len(), 0);
        for (level, coordinates) in batch.coordinates.iter().enumerate() {
            let run = Run { splits: &batch.splits, coordinates, positions: &mut self.positions };
            let arrays = &mut self.storage.levels[level];
            with_format!(self.storage.map, level, |format| format.append(arrays, run, observer))
                .map_err(|misfit| self.storage.misfit(level, misfit))?;
            self.open.extend(self.positions.last());
        }
        if !batch.values.is_empty() {
            self.store(&batch.values, observer);
        }
        Ok(())
    }

    /// Closes all that is open: MLIR's `endLexInsert`.
    pub fn finish(mut self, observer: &mut impl Observer) -> Result<Storage> {
        observer.see(|| Event::Finishing);
        self.close(0, 1, observer)?;
        self.storage.check_widths()
    }

    /// Completes everything under the first `parents` parents of `level`, from the bottom up:
    /// MLIR's `endPath`.
    fn close(&mut self, level: usize, parents: u64, observer: &mut impl Observer) -> Result<()> {
        if level == self.storage.map.depth() {
            self.storage.pad_values(parents, observer);
            return Ok(());
        }
        let (map, occupied) = (&self.storage.map, self.storage.levels[level].coordinates.len());
        // A missing position is reported here, before a level below could blame it as a parent.
        if map.kind(level) == LevelKind::Singleton
            && !map.pads_with_filler(level)
            && occupied < parents
        {
            return Err(self.storage.misfit(level, Misfit::Childless(occupied)));
        }
        let count = with_format!(self.storage.map, level, |format| format
            .count(parents.into(), occupied.into()));
        self.close(level + 1, count as u64, observer)?;
        let arrays = &mut self.storage.levels[level];
        with_format!(self.storage.map, level, |format| format.close(arrays, parents, observer))
            .map_err(|misfit| self.storage.misfit(level, misfit))
    }

    fn store<O: Observer>(&mut self, values: &Values, observer: &mut O) {
        let (storage, slots) = (&mut self.storage, &self.positions);
        let end = slots[slots.len() - 1] as usize + 1;
        if O::WATCHING {
            for (&slot, value) in slots.iter().zip(values.iter()) {
                storage.pad_values(slot, observer);
                storage.values.push(value);
                storage.given.push(true);
                observer.see(|| Event::Stored { slot, value });
            }
        } else if storage.values.len() + slots.len() == end {
            storage.values.extend_from(values, 0..values.len());
            storage.given.resize(end, true);
        } else {
            storage.pad_values(end as u64, observer);
            storage.values.scatter(slots, values);
            slots.iter().for_each(|slot| storage.given[*slot as usize] = true);
        }
    }
}

impl Storage {
    /// Fills `values` up to `len` with zeros.
    pub(super) fn pad_values(&mut self, len: u64, observer: &mut impl Observer) {
        let slots = self.values.len() as u64..len;
        if !slots.is_empty() {
            self.values.resize(len as usize);
            self.given.resize(len as usize, false);
            observer.see(|| Event::Padded { array: Array::Values, slots });
        }
    }
}
