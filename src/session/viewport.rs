//! Moving about a big tensor.

use crate::tensor::{Region, Shape};
use crate::walk::corner_of;

/// The fewest cells that zooming in leaves along an axis.
const CLOSEST: u64 = 8;

impl Region {
    /// The region scaled about a point, given as fractions of its sides, and kept inside `shape`.
    ///
    /// ```
    /// use sparsescope::{Shape, tensor::Region};
    /// let shape = Shape::new([1000, 100])?;
    /// let closer = Region::whole(&shape, None).zoomed(0.5, [1.0, 0.0], &shape);
    /// assert_eq!((closer.origin, closer.extent), ([500, 0], [500, 50]));
    /// assert_eq!(closer.panned([1.0, 0.2], &shape).origin, [500, 10]);
    /// # Ok::<(), sparsescope::Error>(())
    /// ```
    pub fn zoomed(self, factor: f64, about: [f64; 2], shape: &Shape) -> Self {
        let sizes = self.sizes(shape);
        let scaled = |axis: usize| {
            let extent = self.extent[axis] as f64 * factor;
            (if factor < 1.0 { extent } else { extent.ceil() } as u64).max(CLOSEST).min(sizes[axis])
        };
        let extent = [0, 1].map(scaled);
        Self { extent, ..self }.moved(
            [0, 1].map(|axis| about[axis] * (self.extent[axis] as f64 - extent[axis] as f64)),
            shape,
        )
    }

    /// The region moved by fractions of its sides.
    pub fn panned(self, by: [f64; 2], shape: &Shape) -> Self {
        self.moved([0, 1].map(|axis| by[axis] * self.extent[axis] as f64), shape)
    }

    /// The middle of a cell, as fractions of the sides.
    pub fn place_of(self, cell: &[u64]) -> [f64; 2] {
        [0, 1].map(|axis| {
            self.fraction(axis, self.axes[axis].map_or(0, |dim| cell[dim]))
                + 0.5 / self.extent[axis] as f64
        })
    }

    /// Whether a [place](Self::place_of) is inside the region.
    pub fn shows(place: &[f64; 2]) -> bool {
        place.iter().all(|part| (0.0..1.0).contains(part))
    }

    /// How far along an axis a coordinate starts.
    pub fn fraction(self, axis: usize, at: u64) -> f64 {
        (i128::from(at) - i128::from(self.origin[axis])) as f64 / self.extent[axis] as f64
    }

    /// The cells under a point, or near it if they are too small to aim at.
    pub fn around(self, point: [f64; 2], shape: &Shape) -> Self {
        let extent = self.extent.map(|extent| (extent / 48) | 1);
        let by = [0, 1].map(|axis| {
            (point[axis] * self.extent[axis] as f64).floor() - (extent[axis] / 2) as f64
        });
        Self { extent, ..self }.moved(by, shape)
    }

    /// The first cell and the shape of a window that can be walked through: the region itself if
    /// it is small, or else a part of it around `cell` or its middle.
    pub fn window(self, cell: Option<&[u64]>, shape: &Shape) -> (Vec<u64>, Shape) {
        let is_small = shape.rank() == 2
            && self.axes[0] == Some(0)
            && self.extent.iter().all(|extent| *extent <= 32);
        if let Some(own) = Shape::new(self.extent).ok().filter(|_| is_small) {
            return (self.origin.into(), own);
        }
        let sizes = corner_of(shape);
        let start = |dim: usize| {
            let axis = self.axes.iter().position(|axis| *axis == Some(dim));
            let middle = axis.map_or(0, |axis| self.origin[axis] + self.extent[axis] / 2);
            cell.map_or(middle, |cell| cell[dim])
                .saturating_sub(sizes[dim] / 2)
                .min(shape[dim] - sizes[dim])
        };
        ((0..shape.rank()).map(start).collect(), sizes)
    }

    fn sizes(self, shape: &Shape) -> [u64; 2] {
        self.axes.map(|dim| dim.map_or(1, |dim| shape[dim].max(1)))
    }

    fn moved(self, cells: [f64; 2], shape: &Shape) -> Self {
        let last = |axis: usize| self.sizes(shape)[axis] - self.extent[axis];
        let origin = [0, 1].map(|axis| {
            self.origin[axis].saturating_add_signed(cells[axis].round() as i64).min(last(axis))
        });
        Self { origin, ..self }
    }
}
