//! The sizes of a tensor's dimensions.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, quoted, refuse};
use crate::limits::{MAX_RANK, MAX_SIZE};
use crate::words::{grouped, join, tuple};

/// One size per dimension, within the [limits](crate::limits).
///
/// ```
/// let shape: sparsescope::Shape = "2x3x4".parse()?;
/// assert_eq!((shape.rank(), shape.cells()), (3, 24));
/// assert_eq!(shape.to_string(), "2 × 3 × 4");
/// # Ok::<(), sparsescope::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<u64>")]
pub struct Shape(Vec<u64>);

impl Shape {
    /// Checks the rank and the sizes.
    pub fn new(sizes: impl Into<Vec<u64>>) -> Result<Self> {
        let sizes = sizes.into();
        Self::check_rank(sizes.len() as u64)?;
        if let Some(size) = sizes.iter().find(|size| **size > MAX_SIZE) {
            refuse!("a size of {size} is beyond the limit of 2^62");
        }
        Ok(Self(sizes))
    }

    pub(crate) fn check_rank(rank: u64) -> Result<()> {
        if !(1..=MAX_RANK as u64).contains(&rank) {
            refuse!("rank {rank} is outside the limits: a tensor has 1 to {MAX_RANK} dimensions");
        }
        Ok(())
    }

    /// The number of dimensions.
    pub fn rank(&self) -> usize {
        self.0.len()
    }

    /// The number of cells, or `u128::MAX` if there are more.
    pub fn cells(&self) -> u128 {
        self.iter().fold(1, |cells, size| cells.saturating_mul((*size).into()))
    }

    /// Whether `cell` lies inside the shape.
    pub fn contains(&self, cell: &[u64]) -> bool {
        cell.len() == self.rank() && cell.iter().zip(self.iter()).all(|(at, size)| at < size)
    }

    /// Refuses a cell outside the shape.
    pub fn check(&self, cell: &[u64]) -> Result<()> {
        if !self.contains(cell) {
            refuse!("{} is not a cell of a {self} tensor; coordinates count from 0", tuple(cell));
        }
        Ok(())
    }

    /// A cell's place in row-major order. The shape must have fewer than 2^64 cells.
    pub fn flatten(&self, cell: &[u64]) -> u64 {
        cell.iter().zip(self.iter()).fold(0, |flat, (at, size)| flat * size + at)
    }

    /// The cell at a place in row-major order.
    pub fn unflatten(&self, mut flat: u64) -> Vec<u64> {
        let mut cell = vec![0; self.rank()];
        for (at, size) in cell.iter_mut().zip(self.iter()).rev() {
            (flat, *at) = (flat / size, flat % size);
        }
        cell
    }
}

impl Deref for Shape {
    type Target = [u64];

    fn deref(&self) -> &[u64] {
        &self.0
    }
}

impl TryFrom<Vec<u64>> for Shape {
    type Error = Error;

    fn try_from(sizes: Vec<u64>) -> Result<Self> {
        Self::new(sizes)
    }
}

impl FromStr for Shape {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let sizes = text.split(['x', 'X', '×', '*']).map(|size| {
            let refusal =
                |_| Error::new(format!("{} is not a shape; write sizes like 5 x 6", quoted(text)));
            size.trim().replace('_', "").parse().map_err(refusal)
        });
        Self::new(sizes.collect::<Result<Vec<u64>>>()?)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&join(self.iter().copied().map(grouped), " × "))
    }
}
