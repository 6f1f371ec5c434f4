//! Setting one cell of finished storage. MLIR has no such operation, and the reason shows here:
//! a new entry moves everything after it.

use std::ops::Range;

use super::fit::hold;
use super::levels::singleton::FILLER;
use super::levels::structured::Structured;
use super::levels::{Format, Misfit, with_format};
use super::{Array, Cost, Event, Observer, Storage};
use crate::encoding::LevelKind;
use crate::error::Result;
use crate::limits::MemoryLimit;
use crate::tensor::Scalar;

impl Storage {
    /// The storage with `cell` set to `value`, which is stored even if it is zero. Where a
    /// nonunique level holds the cell several times, the first gets the value and the others zero.
    ///
    /// ```
    /// use sparsescope::{MemoryLimit, Storage};
    /// let csr = Storage::build(&"[[0, 1], [2, 0]]".parse()?, &"csr".parse()?)?;
    /// let csr = csr.with_cell(&[0, 0], 9.into(), MemoryLimit::default(), &mut ())?;
    /// assert_eq!(csr.positions(1), Some(vec![0, 2, 3]));
    /// # Ok::<(), sparsescope::Error>(())
    /// ```
    pub fn with_cell(
        mut self,
        cell: &[u64],
        value: Scalar,
        limit: MemoryLimit,
        observer: &mut impl Observer,
    ) -> Result<Self> {
        let (value, zero) = (hold(self.element(), cell, value)?, self.element().zero());
        let mut slots = self.locate(cell, observer)?;
        // Under a nonunique level, padding belongs to some other entry's position.
        slots.retain(|slot| self.given[*slot] || self.encoding().first_nonunique().is_none());
        if slots.is_empty() {
            let path = self.map.path(cell, 0);
            let slot = match self.map.kind(path.len() - 1) {
                LevelKind::Structured { n, .. } => {
                    self.regroup(Structured { n }, &path, zero, observer)?
                }
                _ if self.encoding().is_counted() => {
                    self.lengthen_row(&path, zero, limit, observer)?
                }
                _ => self.grow(&path, zero, limit, observer)?,
            };
            slots.push(slot as usize);
        }
        for (nth, slot) in slots.into_iter().enumerate() {
            let number = if nth == 0 { value } else { zero };
            self.replace_value(slot as u64, number, true, None, observer);
        }
        self.check_widths()
    }

    /// Adds the positions that a path lacks, and returns its slot in `values`.
    fn grow(
        &mut self,
        path: &[u64],
        zero: Scalar,
        limit: MemoryLimit,
        observer: &mut impl Observer,
    ) -> Result<u64> {
        // `fresh` is the positions that the level above has just gained.
        let (mut parent, mut fresh) = (0, 0..0);
        for (level, &coordinate) in path.iter().enumerate() {
            if !fresh.is_empty() {
                fresh = self.adopt(level, fresh, coordinate, observer)?;
            }
            let segment = self.children(level, parent);
            if !self.map.kind(level).has_coordinates() {
                parent = segment.start + coordinate;
                continue;
            }
            let position = match self.search(level, segment.clone(), coordinate, &mut ()) {
                Ok(first) if fresh.is_empty() && self.may_repeat(level) => {
                    // The entry gets a position of its own, in order among those of its coordinate.
                    let mut run = first..segment.end;
                    run.find(|other| *self.only_path(level, *other) > *path).unwrap_or(segment.end)
                }
                Ok(position) => {
                    parent = position;
                    continue;
                }
                Err(position) => position,
            };
            self.admit_branch(level, limit)?;
            let arrays = &mut self.levels[level];
            with_format!(self.map, level, |format| format
                .insert(arrays, parent, position, coordinate, observer))
            .map_err(|misfit| self.misfit(level, misfit))?;
            (parent, fresh) = (position, position..position + 1);
        }
        self.insert_padding(fresh, zero, observer);
        Ok(parent)
    }

    /// Rewrites a structured group around one more entry, and returns the entry's slot.
    fn regroup(
        &mut self,
        format: Structured,
        path: &[u64],
        zero: Scalar,
        observer: &mut impl Observer,
    ) -> Result<u64> {
        let last = path.len() - 1;
        let parent = path[..last]
            .iter()
            .zip(self.map.sizes())
            .fold(0, |parent, (at, size)| parent * size + at);
        let group = self.children(last, parent);
        // Each entry's offset and, unless it is the new one, its slot and its value.
        let kept = group.clone().filter(|slot| self.given[*slot as usize]);
        let mut entries: Vec<_> = kept
            .map(|slot| (self.coordinate(last, slot), Some((slot, self.values.get(slot as usize)))))
            .collect();
        if entries.len() as u64 == format.n {
            return Err(self.misfit(last, Misfit::Crowded(parent)));
        }
        entries.insert(
            entries.partition_point(|(offset, _)| *offset < path[last]),
            (path[last], None),
        );
        let offsets: Vec<u64> = entries.iter().map(|(offset, _)| *offset).collect();
        let mut new_slot = group.start;
        for (slot, (offset, entry)) in group.zip(format.pad(&offsets)) {
            if offset != self.coordinate(last, slot) {
                let old = entry.and_then(|entry| entries[entry].1);
                let (from, value) =
                    (old.map(|(from, _)| from), old.map_or(zero, |(_, value)| value));
                self.replace_coordinate(slot, offset, from, observer);
                self.replace_value(slot, value, old.is_some(), from, observer);
            }
            new_slot = if offset == path[last] { slot } else { new_slot };
        }
        Ok(new_slot)
    }

    /// Moves the rest of an ELL row one place on, and returns the slot that this frees.
    fn lengthen_row(
        &mut self,
        path: &[u64],
        zero: Scalar,
        limit: MemoryLimit,
        observer: &mut impl Observer,
    ) -> Result<u64> {
        let (places, rows) = (self.map.sizes()[0], self.map.sizes()[1]);
        let slot = |place: u64| place * rows + path[1];
        let mut place =
            (0..places).find(|place| self.coordinate(2, slot(*place)) == FILLER).unwrap_or(places);
        if place == places {
            self.map.count_up_to(places + 1);
            Cost::new(&self.map, self.element(), &[0; 3], 0).admit(limit, 0)?;
            let fresh = self.adopt(2, places * rows..(places + 1) * rows, FILLER, observer)?;
            self.insert_padding(fresh, zero, observer);
        }
        while place > 0 && self.coordinate(2, slot(place - 1)) > path[2] {
            let (from, to) = (slot(place - 1), slot(place));
            self.replace_coordinate(to, self.coordinate(2, from), Some(from), observer);
            self.replace_value(to, self.values.get(from as usize), true, Some(from), observer);
            place -= 1;
        }
        self.replace_coordinate(slot(place), path[2], None, observer);
        Ok(slot(place))
    }

    fn adopt(
        &mut self,
        level: usize,
        parents: Range<u64>,
        coordinate: u64,
        observer: &mut impl Observer,
    ) -> Result<Range<u64>> {
        let arrays = &mut self.levels[level];
        with_format!(self.map, level, |format| format.adopt(arrays, parents, coordinate, observer))
            .map_err(|misfit| self.misfit(level, misfit))
    }

    /// Refuses a new position at `level` if the dense levels right below it are too big.
    fn admit_branch(&self, level: usize, limit: MemoryLimit) -> Result<()> {
        let dense = (level + 1..self.map.depth())
            .take_while(|below| !self.map.kind(*below).has_coordinates());
        let slots = dense
            .fold(1, |slots: u128, below| slots.saturating_mul(self.map.sizes()[below].into()));
        limit.admit("the arrays", slots.saturating_add(self.values.len() as u128).saturating_mul(8))
    }

    /// The path of the one entry under a position of the first nonunique level.
    fn only_path(&self, level: usize, position: u64) -> Vec<u64> {
        let last = self.map.depth() - 1;
        let mut slots = (level + 1..=last).fold(position..position + 1, |above, below| {
            self.children(below, above.start).start..self.children(below, above.end - 1).end
        });
        self.path(last, slots.find(|slot| self.given[*slot as usize]).unwrap_or_default())
    }

    fn insert_padding(&mut self, slots: Range<u64>, zero: Scalar, observer: &mut impl Observer) {
        let range = slots.start as usize..slots.end as usize;
        self.given.splice(range.start..range.start, range.clone().map(|_| false));
        self.values.insert_zeros(range);
        observer.see(|| Event::Inserted { array: Array::Values, slots, number: zero });
    }

    fn replace_coordinate(
        &mut self,
        slot: u64,
        coordinate: u64,
        from: Option<u64>,
        observer: &mut impl Observer,
    ) {
        let last = self.map.depth() - 1;
        self.levels[last].coordinates.set(slot, coordinate);
        let array = Array::Coordinates(last);
        observer.see(|| Event::Replaced { array, slot, number: self.get(array, slot), from });
    }

    fn replace_value(
        &mut self,
        slot: u64,
        number: Scalar,
        given: bool,
        from: Option<u64>,
        observer: &mut impl Observer,
    ) {
        self.values.set(slot as usize, number);
        self.given[slot as usize] = given;
        observer.see(|| Event::Replaced { array: Array::Values, slot, number, from });
    }
}
