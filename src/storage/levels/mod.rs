//! What each kind of level stores. Building, costing and reading go through [`Format`]; `raw`,
//! which cannot trust its arrays, has its own account of each kind.

pub(super) mod compressed;
pub(super) mod dense;
pub(super) mod loose_compressed;
pub(super) mod singleton;
pub(super) mod structured;

use std::ops::Range;

use super::Observer;
use crate::tensor::Column;

/// The arrays of one level. Those that its kind does not have stay empty.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct LevelArrays {
    pub level: usize,
    pub positions: Column,
    pub coordinates: Column,
}

impl LevelArrays {
    pub fn new(level: usize) -> Self {
        Self { level, positions: Column::default(), coordinates: Column::default() }
    }
}

/// A batch of sorted entries, as one level sees it.
pub(super) struct Run<'a> {
    /// The first level at which each entry leaves the path of the one before.
    pub splits: &'a [u8],
    /// Each entry's coordinate at this level.
    pub coordinates: &'a [u64],
    /// Each entry's position in the level above, which the level replaces by its own.
    pub positions: &'a mut [u64],
}

/// A position of the level above that has too many children, or too few.
#[derive(Clone, Copy, Debug)]
pub(super) enum Misfit {
    Crowded(u64),
    Childless(u64),
}

pub(super) type Fit = Result<(), Misfit>;

/// The operations of a level kind.
pub(super) trait Format {
    /// The number of positions under `parents`, if `occupied` of them lead to entries.
    fn count(&self, parents: u128, occupied: u128) -> u128;

    /// The length of the positions array.
    fn positions_len(&self, _parents: u128) -> u128 {
        0
    }

    /// The positions under one parent.
    fn children(&self, arrays: &LevelArrays, parent: u64) -> Range<u64>;

    /// The first of the two slots of positions that bound a parent's children.
    fn bounds_slot(&self, _parent: u64) -> Option<u64> {
        None
    }

    /// The position above.
    fn parent(&self, arrays: &LevelArrays, position: u64) -> u64;

    /// Prepares empty arrays.
    fn start(&self, _arrays: &mut LevelArrays, _observer: &mut impl Observer) {}

    /// Adds a batch after all that is stored.
    fn append(&self, arrays: &mut LevelArrays, run: Run, observer: &mut impl Observer) -> Fit;

    /// Completes the segments of the first `parents` parents.
    fn close(
        &self,
        _arrays: &mut LevelArrays,
        _parents: u64,
        _observer: &mut impl Observer,
    ) -> Fit {
        Ok(())
    }

    /// Makes room for parents that were inserted above, and returns the positions that this adds.
    /// `coordinate` belongs to the one entry that is going to be under them.
    fn adopt(
        &self,
        arrays: &mut LevelArrays,
        parents: Range<u64>,
        coordinate: u64,
        observer: &mut impl Observer,
    ) -> Result<Range<u64>, Misfit>;

    /// Inserts a child of `parent` at `position`, in finished arrays.
    fn insert(
        &self,
        _arrays: &mut LevelArrays,
        parent: u64,
        _position: u64,
        _coordinate: u64,
        _observer: &mut impl Observer,
    ) -> Fit {
        Err(Misfit::Crowded(parent))
    }
}

/// Runs `$body` with `$format` bound to the [`Format`] of a level.
macro_rules! with_format {
    ($map:expr, $level:expr, |$format:ident| $body:expr) => {{
        use $crate::encoding::LevelKind;
        use $crate::storage::levels::{compressed, dense, loose_compressed, singleton, structured};
        match $map.kind($level) {
            LevelKind::Dense | LevelKind::Batch => {
                let $format = dense::Dense { size: $map.sizes()[$level] };
                $body
            }
            LevelKind::Compressed => {
                let $format = compressed::Compressed::<1> { bias: $map.bias($level) };
                $body
            }
            LevelKind::LooseCompressed => {
                let $format = loose_compressed::LooseCompressed { bias: 0 };
                $body
            }
            LevelKind::Singleton => {
                let $format = singleton::Singleton { pads: $map.pads_with_filler($level) };
                $body
            }
            LevelKind::Structured { n, .. } => {
                let $format = structured::Structured { n };
                $body
            }
        }
    }};
}
pub(super) use with_format;
