//! A picture of where the entries of a big tensor are.

use serde::{Deserialize, Serialize};

use super::{Chunk, ElementType, Entry, Scalar, Shape, Tensor, with_slice};

/// A rectangle of cells over two dimensions, through all the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Region {
    /// The dimensions that run down and across. A vector has none that runs down.
    pub axes: [Option<usize>; 2],
    /// The first coordinate along each.
    pub origin: [u64; 2],
    /// The number of cells along each, at least 1.
    pub extent: [u64; 2],
}

/// The entries of a region, counted on a grid of bins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Density {
    /// The region.
    pub region: Region,
    /// The grid's number of rows and columns.
    pub size: [usize; 2],
    /// The entries in each bin, row by row.
    pub counts: Vec<u32>,
    /// If the region has few cells, the bin and the value of each entry that is alone in its bin.
    pub values: Vec<(u32, Scalar)>,
}

/// The bin of an entry outside the region.
const OUTSIDE: u32 = 1 << 31;

impl Region {
    /// All of a shape, over these dimensions or else the first two.
    pub fn whole(shape: &Shape, axes: Option<[usize; 2]>) -> Self {
        let axes =
            if shape.rank() == 1 { [None, Some(0)] } else { axes.unwrap_or([0, 1]).map(Some) };
        Self {
            axes,
            origin: [0; 2],
            extent: axes.map(|dim| dim.map_or(1, |dim| shape[dim].max(1))),
        }
    }

    /// The entry that is nearest the middle, if the region has any.
    pub fn central_entry(&self, tensor: &Tensor) -> Option<Entry> {
        let mut bins = Vec::new();
        let nearest = tensor.chunks().iter().filter_map(|chunk| {
            self.bins(chunk, [1, 1], &mut bins);
            let distance = |at: usize, axis: usize| {
                self.axes[axis].map_or(0.0, |dim| {
                    ((chunk.columns[dim].get(at as u64) - self.origin[axis]) as f64 + 0.5)
                        / self.extent[axis] as f64
                        - 0.5
                })
            };
            let inside = (0..chunk.len()).filter(|at| bins[*at] < OUTSIDE);
            inside
                .map(|at| (distance(at, 0).hypot(distance(at, 1)), chunk, at))
                .min_by(|a, b| a.0.total_cmp(&b.0))
        });
        nearest.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, chunk, at)| chunk.entry(at))
    }

    /// Each entry's bin, or at least [`OUTSIDE`].
    fn bins(&self, chunk: &Chunk, size: [usize; 2], bins: &mut Vec<u32>) {
        bins.clear();
        bins.resize(chunk.len(), 0);
        for (axis, dim) in
            self.axes.into_iter().enumerate().filter_map(|(axis, dim)| Some((axis, dim?)))
        {
            let (origin, extent, weight) =
                (self.origin[axis], self.extent[axis], if axis == 0 { size[1] as u32 } else { 1 });
            // bin = at × size / extent in 32.32 fixed point, on the top 24 bits of each.
            let shift = (u64::BITS - extent.leading_zeros()).saturating_sub(24);
            let scale = ((size[axis] as u64) << 32) / (((extent - 1) >> shift) + 1);
            with_slice!(
                &chunk.columns[dim],
                |column| for (bin, at) in bins.iter_mut().zip(column) {
                    let at = u64::from(*at).wrapping_sub(origin);
                    *bin = if at < extent {
                        *bin + weight * (((at >> shift) * scale) >> 32) as u32
                    } else {
                        OUTSIDE
                    };
                }
            );
        }
    }
}

impl Density {
    /// The most bins each way.
    const BINS: u64 = 384;
    /// The most cells each way for which values are given.
    const READABLE: u64 = 24;

    /// Counts the entries in a region.
    pub fn of(tensor: &Tensor, region: Region) -> Self {
        let size = region.extent.map(|extent| extent.min(Self::BINS) as usize);
        let mut density =
            Self { region, size, counts: vec![0; size[0] * size[1]], values: Vec::new() };
        let mut bins = Vec::new();
        tensor.chunks().iter().for_each(|chunk| density.count(chunk, tensor.element(), &mut bins));
        density.values.retain(|(bin, _)| density.counts[*bin as usize] == 1);
        density
    }

    #[inline(never)]
    fn count(&mut self, chunk: &Chunk, element: ElementType, bins: &mut Vec<u32>) {
        self.region.bins(chunk, self.size, bins);
        let is_readable = self.region.extent.iter().all(|extent| *extent <= Self::READABLE);
        let counts = &mut self.counts[..];
        for (at, &bin) in bins.iter().enumerate().filter(|(_, bin)| **bin < OUTSIDE) {
            counts[bin as usize] += 1;
            if is_readable && counts[bin as usize] == 1 {
                self.values.push((bin, element.shortest(chunk.values.get(at))));
            }
        }
    }
}
