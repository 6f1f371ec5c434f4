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
        let (level, mut len) = (arrays.level, arrays.coordinates.len());
        for ((position, &coordinate), split) in
            run.positions.iter_mut().zip(run.coordinates).zip(run.splits)
        {
            if usize::from(*split) <= level {
                self.close(arrays, *position, observer)?;
                arrays.coordinates.push(coordinate);
                observer.see(|| Event::Appended { level, position: len, coordinate });
                len += 1;
            }
            *position = len - 1;
        }
        Ok(())
    }

    #[inline]
    fn close(&self, arrays: &mut LevelArrays, parents: u64, observer: &mut impl Observer) -> Fit {
        let slots = arrays.positions.len()..SLOTS * parents + 1;
        if !slots.is_empty() {
            let end = arrays.coordinates.len();
            arrays.positions.fill_to(slots.end, end);
            let parents = (slots.start - 1) / SLOTS..parents;
            observer.see(|| Event::Closed { level: arrays.level, parents, slots, end });
        }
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
