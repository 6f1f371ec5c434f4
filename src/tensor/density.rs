//! A picture of where the entries of a big tensor are.

use serde::{Deserialize, Serialize};

use super::{Tensor, with_slice};

/// Entries counted on a coarse grid over the first two dimensions. A vector is one row.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Density {
    /// The grid's number of rows and columns.
    pub size: [usize; 2],
    /// The entries in each bin, row by row.
    pub counts: Vec<u32>,
}

impl Density {
    /// Counts the entries in at most `most` bins each way.
    pub fn of(tensor: &Tensor, most: usize) -> Self {
        let shape = tensor.shape();
        let dims = if shape.rank() == 1 { [None, Some(0)] } else { [Some(0), Some(1)] };
        let extents = dims.map(|dim| dim.map_or(1, |dim| shape[dim].max(1)));
        let size = extents.map(|extent| extent.min(most as u64) as usize);
        let mut counts = vec![0u32; size[0] * size[1]];
        let mut bins: Vec<u32> = Vec::new();
        for chunk in tensor.chunks() {
            bins.clear();
            bins.resize(chunk.len(), 0);
            for ((dim, extent), size) in dims.into_iter().zip(extents).zip(size) {
                let Some(dim) = dim else { continue };
                // bin = at × size / extent in 32.32 fixed point, on the top 24 bits of each.
                let shift = (u64::BITS - extent.leading_zeros()).saturating_sub(24);
                let scale = ((size as u64) << 32) / (((extent - 1) >> shift) + 1);
                with_slice!(&chunk.columns[dim], |column| for (bin, at) in
                    bins.iter_mut().zip(column)
                {
                    *bin = *bin * size as u32 + (((u64::from(*at) >> shift) * scale) >> 32) as u32;
                });
            }
            bins.iter().for_each(|bin| counts[*bin as usize] += 1);
        }
        Self { size, counts }
    }
}
