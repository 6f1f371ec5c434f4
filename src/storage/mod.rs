//! The stored arrays, and the algorithms that make, read and change them.
//!
//! A *position* numbers the nodes of one level; the positions of the last level are the slots of
//! `values`. A *segment* is the run of positions that share a parent, and a *path* is an entry's
//! coordinate at every level. An entry's *split* is the first level at which it needs a position
//! that the entry before does not share. Each algorithm takes an [`Observer`]: `()` for speed, or
//! a `Vec<Event>` to record what it does.

mod build;
mod convert;
mod cost;
mod fit;
mod insert;
mod keys;
mod levels;
mod list;
mod multiply;
mod notes;
mod observer;
mod prune;
mod radix;
mod raw;
mod set;
mod slice;
mod text;
mod traverse;
mod tree;
mod workspace;

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use convert::Detour;
pub use cost::{ArrayCost, Cost};
pub(crate) use fit::{bits_for, cast, hold};
pub use insert::Inserter;
pub use list::CoordinateList;
pub use observer::{Event, Observer};
pub use prune::keep_largest;
pub use raw::{Breach, RawArrays};
pub use tree::{Leaf, Node, Tree};

use self::levels::{Format, LevelArrays, with_format};
use crate::encoding::{Encoding, LevelMap};
use crate::error::Result;
use crate::limits::MemoryLimit;
use crate::tensor::{ElementType, Scalar, Shape, Tensor, Values};

/// A tensor as MLIR's runtime stores it.
///
/// ```
/// use sparsescope::{Scalar, Storage, Tensor};
/// let tensor: Tensor = "[[5, 0, 6], [0, 0, 0], [0, 7, 0]]".parse()?;
/// let csr = Storage::build(&tensor, &"csr".parse()?)?;
/// assert_eq!(csr.positions(1), Some(vec![0, 2, 2, 3]));
/// assert_eq!(csr.coordinates(1), Some(vec![0, 2, 1]));
/// assert_eq!(csr.values().get(2), Scalar::Int(7));
/// assert_eq!(csr.locate(&[0, 2], &mut ())?, [1]);
/// # Ok::<(), sparsescope::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Storage {
    map: LevelMap,
    levels: Vec<LevelArrays>,
    values: Values,
    /// For each value, whether it is an entry. The others are padding.
    given: Vec<bool>,
}

/// One of the arrays of a [`Storage`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Array {
    /// The positions of a level.
    Positions(usize),
    /// The coordinates of a level.
    Coordinates(usize),
    /// The values.
    Values,
}

impl Array {
    /// The arrays that an encoding has, outermost first.
    pub fn all(encoding: &Encoding) -> Vec<Self> {
        let of_levels = encoding.levels().iter().enumerate().flat_map(|(at, level)| {
            let positions = level.kind.has_positions().then_some(Self::Positions(at));
            [positions, level.kind.has_coordinates().then_some(Self::Coordinates(at))]
        });
        of_levels.flatten().chain([Self::Values]).collect()
    }

    /// 0 for positions, 1 for coordinates and 2 for values.
    pub fn sort(self) -> usize {
        match self {
            Self::Positions(_) => 0,
            Self::Coordinates(_) => 1,
            Self::Values => 2,
        }
    }

    /// The level that the array belongs to.
    pub fn level(self) -> Option<usize> {
        match self {
            Self::Positions(level) | Self::Coordinates(level) => Some(level),
            Self::Values => None,
        }
    }
}

impl std::fmt::Display for Array {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Positions(level) => write!(f, "positions[{level}]"),
            Self::Coordinates(level) => write!(f, "coordinates[{level}]"),
            Self::Values => f.write_str("values"),
        }
    }
}

impl Storage {
    /// Stores a tensor in its own element type, within the default memory limit.
    /// [`CoordinateList`] offers the same in two steps, with every choice.
    pub fn build(tensor: &Tensor, encoding: &Encoding) -> Result<Self> {
        let limit = MemoryLimit::default();
        CoordinateList::new(tensor, encoding, tensor.element(), limit, &mut ())?.into_storage()
    }

    /// The encoding, the shape and the size of each level.
    pub fn map(&self) -> &LevelMap {
        &self.map
    }

    /// The encoding.
    pub fn encoding(&self) -> &Encoding {
        self.map.encoding()
    }

    /// The tensor's shape.
    pub fn shape(&self) -> &Shape {
        self.map.shape()
    }

    /// The type of the values.
    pub fn element(&self) -> ElementType {
        self.values.element()
    }

    /// A copy of a level's positions, if it has any.
    pub fn positions(&self, level: usize) -> Option<Vec<u64>> {
        self.map.kind(level).has_positions().then(|| self.levels[level].positions.iter().collect())
    }

    /// A copy of a level's coordinates, if it has any. Only DIA and ELL have negative ones.
    pub fn coordinates(&self, level: usize) -> Option<Vec<i64>> {
        let signed = self.levels[level].coordinates.iter().map(|at| self.map.signed(level, at));
        self.map.kind(level).has_coordinates().then(|| signed.collect())
    }

    /// The values, with their padding.
    pub fn values(&self) -> &Values {
        &self.values
    }

    /// The number of slots in an array.
    pub fn len(&self, array: Array) -> u64 {
        match array {
            Array::Positions(level) => self.levels[level].positions.len(),
            Array::Coordinates(level) => self.levels[level].coordinates.len(),
            Array::Values => self.values.len() as u64,
        }
    }

    /// The number in one slot of an array.
    pub fn get(&self, array: Array, slot: u64) -> Scalar {
        match array {
            Array::Positions(level) => Scalar::Int(self.levels[level].positions.get(slot) as i64),
            Array::Coordinates(level) => {
                self.map.signed(level, self.coordinate(level, slot)).into()
            }
            Array::Values => self.values.get(slot as usize),
        }
    }

    /// Whether a slot is there only because the format needs it, and holds no entry.
    pub fn is_padding(&self, array: Array, slot: u64) -> bool {
        let beside_values =
            array == Array::Values || array == Array::Coordinates(self.map.depth() - 1);
        beside_values && !self.given[slot as usize]
    }

    /// The positions of `level` under one position of the level above, or under 0 at the top.
    #[inline]
    pub fn children(&self, level: usize, parent: u64) -> Range<u64> {
        with_format!(self.map, level, |format| format.children(&self.levels[level], parent))
    }

    /// The position that leads to this one at each level from the top, ending with itself.
    pub fn ancestors(&self, level: usize, mut position: u64) -> Vec<u64> {
        let mut positions = vec![0; level + 1];
        for at in (0..=level).rev() {
            positions[at] = position;
            position =
                with_format!(self.map, at, |format| format.parent(&self.levels[at], position));
        }
        positions
    }

    /// The level coordinates that lead to a position.
    pub fn path(&self, level: usize, position: u64) -> Vec<u64> {
        let ancestors = self.ancestors(level, position).into_iter().enumerate();
        ancestors.map(|(level, position)| self.coordinate(level, position)).collect()
    }

    /// The level coordinate of a position, stored or implied.
    #[inline]
    fn coordinate(&self, level: usize, position: u64) -> u64 {
        if self.map.kind(level).has_coordinates() {
            self.levels[level].coordinates.get(position)
        } else {
            position % self.map.sizes()[level]
        }
    }

    fn empty(map: LevelMap, element: ElementType) -> Self {
        let levels = (0..map.depth()).map(LevelArrays::new).collect();
        Self { map, levels, values: Values::new(element), given: Vec::new() }
    }
}
