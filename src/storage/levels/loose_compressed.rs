//! A loose compressed level stores both ends of each segment: parent `p` has
//! `positions[2p] .. positions[2p + 1]`. That would allow gaps, but MLIR's runtime leaves none: it
//! pushes each end twice, so the last slot is spare.
//!
//! ```
//! let tensor = "[[5, 0, 6], [0, 0, 0], [0, 7, 0]]".parse()?;
//! let encoding = "(i, j) -> (i : dense, j : loose_compressed)".parse()?;
//! assert_eq!(
//!     sparsescope::Storage::build(&tensor, &encoding)?.to_string().lines().collect::<Vec<_>>(),
//!     [
//!         "positions[1]    0 2 2 2 2 3 3",
//!         "coordinates[1]  0 2 1",
//!         "values          5 6 7",
//!     ],
//! );
//! # Ok::<(), sparsescope::Error>(())
//! ```

pub type LooseCompressed = super::compressed::Compressed<2>;
