//! Random tensors, the same on every machine for a given seed.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::{ElementType, Scalar, Shape, Tensor, TensorWriter};
use crate::error::{Result, refuse};
use crate::words::grouped;

/// The recipe for a tensor with values from 1 to 9 in cells chosen at random.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Random {
    /// The tensor's shape.
    pub shape: Shape,
    /// The share of cells that hold an entry, from 0 to 1.
    pub density: f64,
    /// Chooses the cells and their values.
    pub seed: u64,
}

impl Random {
    const MAX_ENTRIES: u64 = 10_000_000;

    /// Draws the tensor. Its entries are listed in the order drawn.
    pub fn draw(&self) -> Result<Tensor> {
        if !(0.0..=1.0).contains(&self.density) {
            refuse!("the density must be between 0% and 100%");
        }
        let Ok(cells) = u64::try_from(self.shape.cells()) else {
            refuse!("a random tensor may have at most 2^64 cells; choose a smaller shape");
        };
        let wanted = ((cells as f64 * self.density).round() as u64).min(cells);
        if wanted > Self::MAX_ENTRIES {
            let (wanted, most) = (grouped(wanted), grouped(Self::MAX_ENTRIES));
            refuse!(
                "that is {wanted} entries, and a random tensor may have {most}; lower the density"
            );
        }
        // Floyd's sampling: one draw per entry, however dense.
        let mut rng = fastrand::Rng::with_seed(self.seed);
        let mut taken = HashSet::with_capacity(wanted as usize);
        let mut writer = TensorWriter::new(self.shape.rank());
        for last in cells - wanted..cells {
            let drawn = rng.u64(0..=last);
            let flat = if taken.contains(&drawn) { last } else { drawn };
            taken.insert(flat);
            writer.push(&self.shape.unflatten(flat), Scalar::Int(rng.i64(1..=9)));
        }
        Ok(writer.finish(self.shape.clone(), ElementType::F64))
    }
}
