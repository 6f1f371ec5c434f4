//! A compressed level stores only the coordinates that occur. Those of parent `p` are at
//! `positions[p] .. positions[p + 1]`, so an empty parent repeats a position.
//!
//! ```
//! let tensor = "[[5, 0, 6], [0, 0, 0], [0, 7, 0]]".parse()?;
//! let encoding = "(i, j) -> (i : dense, j : compressed)".parse()?;
//! assert_eq!(
//!     sparsescope::Storage::build(&tensor, &encoding)?.to_string().lines().collect::<Vec<_>>(),
//!     [
//!         "positions[1]    0 2 2 3",
//!         "coordinates[1]  0 2 1",
//!         "values          5 6 7",
//!     ],
//! );
//! # Ok::<(), sparsescope::Error>(())
//! ```

use std::ops::Range;

use super::{Fit, Format, LevelArrays, Misfit, Run};
use crate::storage::{Array, Event, Observer};
use crate::tensor::{Scalar, with_slice};

/// `SLOTS` is how many slots of positions each parent adds.
pub struct Compressed<const SLOTS: u64> {
    pub bias: u64,
}

impl<const SLOTS: u64> Compressed<SLOTS> {
    /// Gives `end` to each of the first `parents` parents whose segment has no end yet.
    #[inline]
    fn end_segments(
        &self,
        arrays: &mut LevelArrays,
        parents: u64,
        end: u64,
        observer: &mut impl Observer,
    ) {
        let slots = arrays.positions.len()..SLOTS * parents + 1;
        if !slots.is_empty() {
            arrays.positions.fill_to(slots.end, end);
            let parents = (slots.start - 1) / SLOTS..parents;
            observer.see(|| Event::Closed { level: arrays.level, parents, slots, end });
        }
    }
}

impl<const SLOTS: u64> Format for Compressed<SLOTS> {
    fn count(&self, _parents: u128, occupied: u128) -> u128 {
        occupied
    }

    fn positions_len(&self, parents: u128) -> u128 {
        parents.saturating_mul(SLOTS.into()).saturating_add(1)
    }

    #[inline]
    fn children(&self, arrays: &LevelArrays, parent: u64) -> Range<u64> {
        arrays.positions.get(SLOTS * parent)..arrays.positions.get(SLOTS * parent + 1)
    }

    fn bounds_slot(&self, parent: u64) -> Option<u64> {
        Some(SLOTS * parent)
    }

    fn parent(&self, arrays: &LevelArrays, position: u64) -> u64 {
        let after = with_slice!(&arrays.positions, |all| all
            .partition_point(|at| u64::from(*at) <= position));
        (after as u64 - 1) / SLOTS
    }

    fn start(&self, arrays: &mut LevelArrays, observer: &mut impl Observer) {
        arrays.positions.push(0);
        observer.see(|| Event::Started { level: arrays.level });
    }

    fn append(&self, arrays: &mut LevelArrays, run: Run, observer: &mut impl Observer) -> Fit {
        let (level, start) = (arrays.level, arrays.coordinates.len());
        let is_new = |split: &u8| usize::from(*split) <= level;
        let (mut len, mut closed) = (start, (arrays.positions.len() - 1) / SLOTS);
        for (position, split) in run.positions.iter_mut().zip(run.splits) {
            if *position > closed {
                closed = *position;
                self.end_segments(arrays, closed, len, observer);
            }
            len += u64::from(is_new(split));
            *position = len - 1;
        }
        let (all, largest) =
            (run.coordinates.iter().copied(), run.coordinates.iter().fold(0, |any, at| any | at));
        if len - start == all.len() as u64 {
            arrays.coordinates.extend(all, largest);
        } else {
            let new = all.zip(run.splits).filter(|(_, split)| is_new(split));
            arrays.coordinates.extend(new.map(|(coordinate, _)| coordinate), largest);
        }
        for position in start..len {
            let coordinate = || arrays.coordinates.get(position);
            observer.see(|| Event::Appended { level, position, coordinate: coordinate() });
        }
        Ok(())
    }

    fn close(&self, arrays: &mut LevelArrays, parents: u64, observer: &mut impl Observer) -> Fit {
        self.end_segments(arrays, parents, arrays.coordinates.len(), observer);
        Ok(())
    }

    fn adopt(
        &self,
        arrays: &mut LevelArrays,
        parents: Range<u64>,
        _coordinate: u64,
        observer: &mut impl Observer,
    ) -> Result<Range<u64>, Misfit> {
        let start = arrays.positions.get(SLOTS * parents.start);
        let slots = SLOTS * parents.start + 1..SLOTS * parents.end + 1;
        arrays.positions.insert(slots.clone(), start);
        let (array, number) = (Array::Positions(arrays.level), Scalar::Int(start as i64));
        observer.see(|| Event::Inserted { array, slots, number });
        Ok(start..start)
    }

    fn insert(
        &self,
        arrays: &mut LevelArrays,
        parent: u64,
        position: u64,
        coordinate: u64,
        observer: &mut impl Observer,
    ) -> Fit {
        let (level, slots) = (arrays.level, position..position + 1);
        arrays.coordinates.insert(slots.clone(), coordinate);
        let number = Scalar::Int(coordinate.wrapping_sub(self.bias) as i64);
        observer.see(|| Event::Inserted { array: Array::Coordinates(level), slots, number });
        let from = SLOTS * parent + 1;
        (from..arrays.positions.len())
            .for_each(|slot| arrays.positions.set(slot, arrays.positions.get(slot) + 1));
        observer.see(|| Event::Raised { level, from });
        Ok(())
    }
}
