//! A singleton level stores exactly one coordinate per parent, at the parent's own position, so
//! it needs no positions. Under a nonunique level that makes COO. In ELL, a parent without an entry
//! gets the filler -1.
//!
//! ```
//! let tensor = "[[5, 0, 6], [0, 7, 0]]".parse()?;
//! let encoding = "(i, j) -> (i : compressed(nonunique), j : singleton)".parse()?;
//! assert_eq!(
//!     sparsescope::Storage::build(&tensor, &encoding)?.to_string().lines().collect::<Vec<_>>(),
//!     [
//!         "positions[0]    0 3",
//!         "coordinates[0]  0 0 1",
//!         "coordinates[1]  0 2 1",
//!         "values          5 6 7",
//!     ],
//! );
//! # Ok::<(), sparsescope::Error>(())
//! ```

use std::cmp::Ordering;
use std::ops::Range;

use super::{Fit, Format, LevelArrays, Misfit, Run};
use crate::storage::{Array, Event, Observer};
use crate::tensor::Scalar;

pub struct Singleton {
    /// Whether a parent without an entry gets the [`FILLER`], as in ELL.
    pub pads: bool,
}

/// -1, with the level's bias.
pub const FILLER: u64 = 0;

impl Format for Singleton {
    fn count(&self, parents: u128, _occupied: u128) -> u128 {
        parents
    }

    fn children(&self, _: &LevelArrays, parent: u64) -> Range<u64> {
        parent..parent + 1
    }

    fn parent(&self, _: &LevelArrays, position: u64) -> u64 {
        position
    }

    fn append(&self, arrays: &mut LevelArrays, run: Run, observer: &mut impl Observer) -> Fit {
        let level = arrays.level;
        for ((&position, &coordinate), split) in
            run.positions.iter().zip(run.coordinates).zip(run.splits)
        {
            if usize::from(*split) > level {
                continue;
            }
            match arrays.coordinates.len().cmp(&position) {
                Ordering::Greater => return Err(Misfit::Crowded(position)),
                Ordering::Less => self.close(arrays, position, observer)?,
                Ordering::Equal => {}
            }
            arrays.coordinates.push(coordinate);
            observer.see(|| Event::Appended { level, position, coordinate });
        }
        Ok(())
    }

    fn close(&self, arrays: &mut LevelArrays, parents: u64, observer: &mut impl Observer) -> Fit {
        let slots = arrays.coordinates.len()..parents;
        if slots.is_empty() {
            return Ok(());
        }
        if !self.pads {
            return Err(Misfit::Childless(slots.start));
        }
        arrays.coordinates.fill_to(parents, FILLER);
        observer.see(|| Event::Padded { array: Array::Coordinates(arrays.level), slots });
        Ok(())
    }

    fn adopt(
        &self,
        arrays: &mut LevelArrays,
        parents: Range<u64>,
        coordinate: u64,
        observer: &mut impl Observer,
    ) -> Result<Range<u64>, Misfit> {
        if !self.pads && parents.end - parents.start > 1 {
            return Err(Misfit::Childless(parents.start));
        }
        let (coordinate, number) =
            if self.pads { (FILLER, -1) } else { (coordinate, coordinate as i64) };
        arrays.coordinates.insert(parents.clone(), coordinate);
        let (array, number) = (Array::Coordinates(arrays.level), Scalar::Int(number));
        observer.see(|| Event::Inserted { array, slots: parents.clone(), number });
        Ok(parents)
    }
}
