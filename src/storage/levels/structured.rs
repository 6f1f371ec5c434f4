//! A structured level stores exactly `n` offsets for each group of `m` cells, so it needs no
//! positions. A group with fewer entries is padded with zeros at its lowest free offsets. MLIR does
//! not pad, and then its arrays no longer line up with their groups.
//!
//! ```
//! let tensor = "[0, 0, 5, 0, 0, 6, 0, 7]".parse()?;
//! let encoding = "(i) -> (i floordiv 4 : dense, i mod 4 : structured[2, 4])".parse()?;
//! assert_eq!(
//!     sparsescope::Storage::build(&tensor, &encoding)?.to_string().lines().collect::<Vec<_>>(),
//!     [
//!         "coordinates[1]  0 2 1 3",
//!         "values          0 5 6 7",
//!     ],
//! );
//! # Ok::<(), sparsescope::Error>(())
//! ```

use std::ops::Range;

use super::{Fit, Format, LevelArrays, Misfit, Run};
use crate::storage::{Array, Event, Observer};

pub struct Structured {
    pub n: u64,
}

impl Structured {
    /// The `n` offsets of a group with entries at the sorted `offsets`, each with its entry's index.
    pub fn pad(&self, offsets: &[u64]) -> impl Iterator<Item = (u64, Option<usize>)> {
        let (mut spare, mut free, mut next) = (self.n as usize - offsets.len(), 0, 0);
        (0..self.n).map(move |_| {
            let is_entry = offsets.get(next).is_some_and(|offset| spare == 0 || *offset == free);
            let slot = if is_entry { (offsets[next], Some(next)) } else { (free, None) };
            (free, next, spare) =
                (free + 1, next + usize::from(is_entry), spare - usize::from(!is_entry));
            slot
        })
    }
}

impl Format for Structured {
    fn count(&self, parents: u128, _occupied: u128) -> u128 {
        parents.saturating_mul(self.n.into())
    }

    fn children(&self, _: &LevelArrays, parent: u64) -> Range<u64> {
        parent * self.n..(parent + 1) * self.n
    }

    fn parent(&self, _: &LevelArrays, position: u64) -> u64 {
        position / self.n
    }

    /// Where an entry goes depends on those after it, so a batch must hold whole groups.
    fn append(&self, arrays: &mut LevelArrays, run: Run, observer: &mut impl Observer) -> Fit {
        let (level, mut start) = (arrays.level, 0);
        while let Some(&parent) = run.positions.get(start) {
            let len = run.positions[start..].iter().take_while(|other| **other == parent).count();
            if len as u64 > self.n {
                return Err(Misfit::Crowded(parent));
            }
            self.close(arrays, parent, observer)?;
            for (coordinate, entry) in self.pad(&run.coordinates[start..start + len]) {
                let position = arrays.coordinates.len();
                arrays.coordinates.push(coordinate);
                observer.see(|| Event::Appended { level, position, coordinate });
                entry.into_iter().for_each(|entry| run.positions[start + entry] = position);
            }
            start += len;
        }
        Ok(())
    }

    fn close(&self, arrays: &mut LevelArrays, parents: u64, observer: &mut impl Observer) -> Fit {
        let slots = arrays.coordinates.len()..parents * self.n;
        if !slots.is_empty() {
            let offsets = (0..self.n).cycle().take((slots.end - slots.start) as usize);
            arrays.coordinates.extend(offsets, self.n);
            observer.see(|| Event::Padded { array: Array::Coordinates(arrays.level), slots });
        }
        Ok(())
    }

    fn adopt(
        &self,
        _: &mut LevelArrays,
        _: Range<u64>,
        _: u64,
        _: &mut impl Observer,
    ) -> Result<Range<u64>, Misfit> {
        unreachable!("only dense levels are above a structured one, and they never gain positions")
    }
}
