//! A strided window on a tensor.

/// Along each dimension, element `k` of the slice is at `offset + k × stride`.
///
/// ```
/// let slice = sparsescope::tensor::Slice { offsets: vec![1], sizes: vec![3], strides: vec![2] };
/// assert_eq!((slice.place(&[2]), slice.find(&[3]), slice.find(&[4])), (vec![5], Some(vec![1]), None));
/// assert_eq!((slice.overhang(&[6]), slice.overhang(&[4])), (None, Some((0, 5))));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Slice {
    pub offsets: Vec<i64>,
    pub sizes: Vec<u64>,
    pub strides: Vec<i64>,
}

impl Slice {
    /// Adjacent elements from `offsets` on.
    pub fn solid(offsets: Vec<i64>, sizes: Vec<u64>) -> Self {
        Self { strides: vec![1; sizes.len()], offsets, sizes }
    }

    /// Where an element of the slice is, which may be outside the tensor.
    pub fn place(&self, element: &[u64]) -> Vec<i64> {
        element.iter().enumerate().map(|(dim, k)| self.along(dim, *k)).collect()
    }

    /// The element of the slice that is in a cell, if any.
    pub fn find(&self, cell: &[u64]) -> Option<Vec<u64>> {
        cell.iter().enumerate().map(|(dim, at)| self.find_along(dim, *at)).collect()
    }

    /// Whether some element of the slice is in a cell.
    pub fn covers(&self, cell: &[u64]) -> bool {
        cell.iter().enumerate().all(|(dim, at)| self.find_along(dim, *at).is_some())
    }

    /// The first dimension in which the slice leaves a shape, and the coordinate that it reaches.
    pub fn overhang(&self, shape: &[u64]) -> Option<(usize, i64)> {
        shape.iter().enumerate().find_map(|(dim, size)| {
            let ends = [0, self.sizes[dim].checked_sub(1)?].map(|k| self.along(dim, k));
            let outside = |at: &i64| u64::try_from(*at).map_or(true, |at| at >= *size);
            Some((dim, ends.into_iter().rfind(outside)?))
        })
    }

    /// Where element `k` is along one dimension.
    pub fn along(&self, dim: usize, k: u64) -> i64 {
        self.offsets[dim].saturating_add(self.strides[dim].saturating_mul(k as i64))
    }

    fn find_along(&self, dim: usize, at: u64) -> Option<u64> {
        let (distance, stride) = ((at as i64).checked_sub(self.offsets[dim])?, self.strides[dim]);
        let k = if stride == 0 { 0 } else { distance.checked_div(stride)? };
        u64::try_from(k).ok().filter(|_| k * stride == distance).filter(|k| *k < self.sizes[dim])
    }
}
