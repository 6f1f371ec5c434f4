//! An encoding applied to a shape: the size of each level, and cells to level coordinates and back.

use super::{Encoding, LevelExpr, LevelKind};
use crate::error::Result;
use crate::tensor::Shape;

/// The map between the cells of a shape and the level coordinates of an encoding.
///
/// Level coordinates are never negative inside the engine. The two kinds that may be, a diagonal
/// and ELL's filler -1, are held with a [bias](Self::bias) added.
///
/// ```
/// use sparsescope::{Shape, encoding::LevelMap};
/// let map = LevelMap::new(&"bsr:2x3".parse()?, &Shape::new([4, 7])?)?;
/// assert_eq!(map.sizes(), [2, 3, 2, 3]);
/// assert_eq!(map.path(&[3, 4], 0), [1, 1, 1, 1]);
/// assert_eq!(map.cell(&[1, 2, 0, 1]), None); // column 7 is outside the shape
/// # Ok::<(), sparsescope::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct LevelMap {
    encoding: Encoding,
    shape: Shape,
    sizes: Vec<u64>,
}

impl LevelMap {
    /// Refuses an encoding that cannot store a tensor of this shape. A `count` level starts empty.
    pub fn new(encoding: &Encoding, shape: &Shape) -> Result<Self> {
        encoding.check_buildable(shape.rank())?;
        let sizes = encoding.levels.iter().map(|level| match level.expr {
            LevelExpr::Dim(dim) => shape[dim],
            LevelExpr::Block(dim, size) => shape[dim].div_ceil(size),
            LevelExpr::Offset(_, size) => size,
            LevelExpr::Diagonal(a, b) => (shape[a] + shape[b]).saturating_sub(1),
            LevelExpr::Count(_) | LevelExpr::Other(_) => 0,
        });
        Ok(Self { encoding: encoding.clone(), shape: shape.clone(), sizes: sizes.collect() })
    }

    /// The encoding.
    pub fn encoding(&self) -> &Encoding {
        &self.encoding
    }

    /// The tensor's shape.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The size of each level.
    pub fn sizes(&self) -> &[u64] {
        &self.sizes
    }

    /// The number of levels.
    pub fn depth(&self) -> usize {
        self.sizes.len()
    }

    /// The kind of a level.
    pub fn kind(&self, level: usize) -> LevelKind {
        self.encoding.levels[level].kind
    }

    /// What a level holds.
    pub fn expr(&self, level: usize) -> &LevelExpr {
        &self.encoding.levels[level].expr
    }

    /// What is added to a level's coordinates to keep them from being negative.
    pub fn bias(&self, level: usize) -> u64 {
        match *self.expr(level) {
            LevelExpr::Diagonal(_, minus) => self.shape[minus].saturating_sub(1),
            _ => u64::from(self.pads_with_filler(level)),
        }
    }

    /// Whether this is ELL's last level, where a row that has run out of entries holds -1.
    pub fn pads_with_filler(&self, level: usize) -> bool {
        self.kind(level) == LevelKind::Singleton && self.encoding.is_counted()
    }

    /// A level coordinate without its bias: the number that the array holds.
    pub fn signed(&self, level: usize, coordinate: u64) -> i64 {
        coordinate.wrapping_sub(self.bias(level)) as i64
    }

    /// A cell's coordinate at one level. `place` is the entry's place in its row, for `count`.
    #[inline]
    pub fn coordinate(&self, level: usize, cell: &[u64], place: u64) -> u64 {
        match *self.expr(level) {
            LevelExpr::Dim(dim) => cell[dim] + self.bias(level),
            LevelExpr::Block(dim, size) => cell[dim] / size,
            LevelExpr::Offset(dim, size) => cell[dim] % size,
            LevelExpr::Diagonal(a, b) => cell[a] + self.bias(level) - cell[b],
            LevelExpr::Count(_) | LevelExpr::Other(_) => place,
        }
    }

    /// A cell's coordinate at every level.
    pub fn path(&self, cell: &[u64], place: u64) -> Vec<u64> {
        (0..self.depth()).map(|level| self.coordinate(level, cell, place)).collect()
    }

    /// The cell with these level coordinates, or `None` if that is outside the shape.
    pub fn cell(&self, path: &[u64]) -> Option<Vec<u64>> {
        let mut cell = vec![0; self.shape.rank()];
        self.write_cell(path, &mut cell).then_some(cell)
    }

    /// [`cell`](Self::cell) without the allocation. Returns whether the cell is inside the shape.
    #[inline]
    pub(crate) fn write_cell(&self, path: &[u64], cell: &mut [u64]) -> bool {
        // Negative coordinates wrap around to huge ones, which are outside any shape.
        for (level, &at) in path.iter().enumerate() {
            match *self.expr(level) {
                LevelExpr::Dim(dim) => cell[dim] = at.wrapping_sub(self.bias(level)),
                LevelExpr::Block(dim, size) => cell[dim] = at * size,
                LevelExpr::Offset(dim, _) => cell[dim] += at,
                _ => {}
            }
        }
        if let LevelExpr::Diagonal(a, b) = *self.expr(0) {
            let diagonal = self.signed(0, path[0]);
            if self.expr(1).dim() == Some(a) {
                cell[b] = cell[a].wrapping_add_signed(-diagonal);
            } else {
                cell[a] = cell[b].wrapping_add_signed(diagonal);
            }
        }
        self.shape.contains(cell)
    }

    /// Grows the `count` level so that it has this many places.
    pub(crate) fn count_up_to(&mut self, places: u64) {
        self.sizes[0] = self.sizes[0].max(places);
    }
}
