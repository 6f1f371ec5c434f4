//! A dense level stores nothing: every parent has every coordinate, so a position is
//! `parent * size + coordinate`. Cells without an entry become zeros in `values`.
//!
//! ```
//! let tensor = "[[1, 0], [0, 2]]".parse()?;
//! let encoding = "(i, j) -> (i : dense, j : dense)".parse()?;
//! assert_eq!(
//!     sparsescope::Storage::build(&tensor, &encoding)?.to_string().lines().collect::<Vec<_>>(),
//!     [
//!         "values  1 0 0 2",
//!     ],
//! );
//! # Ok::<(), sparsescope::Error>(())
//! ```

use std::ops::Range;

use super::{Fit, Format, LevelArrays, Misfit, Run};
use crate::storage::{Event, Observer};

pub struct Dense {
    pub size: u64,
}

impl Format for Dense {
    fn count(&self, parents: u128, _occupied: u128) -> u128 {
        parents.saturating_mul(self.size.into())
    }

    fn children(&self, _: &LevelArrays, parent: u64) -> Range<u64> {
        parent * self.size..(parent + 1) * self.size
    }

    fn parent(&self, _: &LevelArrays, position: u64) -> u64 {
        position / self.size
    }

    fn append(&self, arrays: &mut LevelArrays, run: Run, observer: &mut impl Observer) -> Fit {
        let level = arrays.level;
        for ((position, coordinate), split) in
            run.positions.iter_mut().zip(run.coordinates).zip(run.splits)
        {
            *position = *position * self.size + coordinate;
            if usize::from(*split) <= level {
                observer.see(|| Event::Entered { level, position: *position });
            }
        }
        Ok(())
    }

    fn adopt(
        &self,
        _: &mut LevelArrays,
        parents: Range<u64>,
        _coordinate: u64,
        _: &mut impl Observer,
    ) -> Result<Range<u64>, Misfit> {
        Ok(parents.start * self.size..parents.end * self.size)
    }
}
