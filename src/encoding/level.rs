//! One level: which coordinate it holds, how, and with what properties.

use std::fmt;

use crate::syntax::{AffineExpr, AffineOp};

/// One `expression : kind(properties)` of an encoding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Level {
    /// How this level's coordinate follows from a cell.
    pub expr: LevelExpr,
    /// How the coordinates are stored.
    pub kind: LevelKind,
    /// Every entry gets a position of its own, so coordinates may repeat.
    pub nonunique: bool,
    /// Coordinates need not be sorted. Like MLIR, we sort them anyway.
    pub nonordered: bool,
    /// This singleton level has an array of its own in MLIR's generated code.
    pub soa: bool,
}

/// How a level's coordinate follows from a cell's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LevelExpr {
    /// A dimension, whole.
    Dim(usize),
    /// `dim floordiv size`: which block.
    Block(usize, u64),
    /// `dim mod size`: where in the block.
    Offset(usize, u64),
    /// The first dimension minus the second: which diagonal. Not in MLIR.
    Diagonal(usize, usize),
    /// `count(dim)`: the entry's place among those with its coordinate in `dim`. Not in MLIR.
    Count(usize),
    /// Anything else. MLIR accepts it in a map with symbols, but cannot build it.
    Other(AffineExpr),
}

/// How a level stores its coordinates: what MLIR calls a level format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LevelKind {
    /// Every coordinate is there, so none is stored.
    Dense,
    /// A leading dense level that numbers separate tensors.
    Batch,
    /// The coordinates that occur, in one segment per parent.
    Compressed,
    /// Compressed, with both ends of each segment stored.
    LooseCompressed,
    /// One coordinate per parent.
    Singleton,
    /// Exactly `n` of every `m` coordinates.
    #[allow(missing_docs)]
    Structured { n: u64, m: u64 },
}

/// The properties that a level may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Property {
    Nonunique,
    Nonordered,
    Soa,
}

impl Level {
    /// A unique, ordered level.
    pub fn new(expr: LevelExpr, kind: LevelKind) -> Self {
        Self { expr, kind, nonunique: false, nonordered: false, soa: false }
    }

    /// Whether the level has a property.
    pub fn has(&self, property: Property) -> bool {
        [self.nonunique, self.nonordered, self.soa][property as usize]
    }

    /// The level with a property switched on or off.
    pub fn with(mut self, property: Property, on: bool) -> Self {
        *[&mut self.nonunique, &mut self.nonordered, &mut self.soa][property as usize] = on;
        self
    }

    /// The properties that the level has, in the order that MLIR prints them.
    pub fn properties(&self) -> impl Iterator<Item = Property> {
        Property::ALL.into_iter().filter(|property| self.has(*property))
    }
}

impl LevelExpr {
    /// The one dimension that this level holds, whole or in part.
    pub fn dim(&self) -> Option<usize> {
        match *self {
            Self::Dim(dim) | Self::Block(dim, _) | Self::Offset(dim, _) => Some(dim),
            _ => None,
        }
    }

    /// The expression as an affine one; `count` is not affine.
    pub(super) fn affine(&self) -> Option<AffineExpr> {
        use AffineExpr::{Constant, Dim};
        Some(match *self {
            Self::Dim(dim) => Dim(dim),
            Self::Block(dim, size) => Dim(dim).apply(AffineOp::FloorDiv, Constant(size as i64)),
            Self::Offset(dim, size) => Dim(dim).apply(AffineOp::Mod, Constant(size as i64)),
            Self::Diagonal(a, b) => {
                Dim(a).apply(AffineOp::Add, Dim(b).apply(AffineOp::Mul, Constant(-1)))
            }
            Self::Count(_) => return None,
            Self::Other(ref expr) => expr.clone(),
        })
    }
}

impl From<AffineExpr> for LevelExpr {
    fn from(expr: AffineExpr) -> Self {
        use AffineExpr::{Binary, Constant, Dim};
        let Binary(op, left, right) = &expr else {
            return if let Dim(dim) = expr { Self::Dim(dim) } else { Self::Other(expr) };
        };
        match (op, &**left, &**right, right.with_constant(AffineOp::Mul)) {
            (AffineOp::FloorDiv, Dim(dim), Constant(size @ 1..), _) => {
                Self::Block(*dim, *size as u64)
            }
            (AffineOp::Mod, Dim(dim), Constant(size @ 1..), _) => Self::Offset(*dim, *size as u64),
            (AffineOp::Add, Dim(a), _, Some((Dim(b), -1))) => Self::Diagonal(*a, *b),
            _ => Self::Other(expr),
        }
    }
}

impl LevelKind {
    /// The kinds that take no numbers.
    pub const PLAIN: [Self; 5] =
        [Self::Dense, Self::Compressed, Self::LooseCompressed, Self::Singleton, Self::Batch];

    /// MLIR's keyword.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dense => "dense",
            Self::Batch => "batch",
            Self::Compressed => "compressed",
            Self::LooseCompressed => "loose_compressed",
            Self::Singleton => "singleton",
            Self::Structured { .. } => "structured",
        }
    }

    /// Whether the level has a positions array.
    pub fn has_positions(self) -> bool {
        matches!(self, Self::Compressed | Self::LooseCompressed)
    }

    /// Whether the level has a coordinates array.
    pub fn has_coordinates(self) -> bool {
        !matches!(self, Self::Dense | Self::Batch)
    }

    /// Whether a level of this kind may have the property.
    pub fn takes(self, property: Property) -> bool {
        self == Self::Singleton || (self.has_positions() && property != Property::Soa)
    }
}

impl fmt::Display for LevelKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Structured { n, m } => write!(f, "structured[{n}, {m}]"),
            _ => f.write_str(self.name()),
        }
    }
}

impl Property {
    /// Every property.
    pub const ALL: [Self; 3] = [Self::Nonunique, Self::Nonordered, Self::Soa];

    /// MLIR's keyword.
    pub fn name(self) -> &'static str {
        ["nonunique", "nonordered", "soa"][self as usize]
    }

    /// What the keyword stands for.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Nonunique => "A coordinate may repeat, so every entry has a position of its own",
            Self::Nonordered => "Coordinates need not be sorted",
            Self::Soa => "Structure of arrays: the level has a buffer of its own",
        }
    }
}
