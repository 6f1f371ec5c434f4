//! The three sets of names for the arrays, and the words for cells and levels.

use std::str::FromStr;

use crate::encoding::{Encoding, LevelExpr, LevelKind};
use crate::error::{Error, Result, quoted};
use crate::storage::Array;
use crate::tensor::Shape;
use crate::words::tuple;

/// Whose names the arrays go by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Names {
    /// Pointers, indices and values: MLIR in 2022, and most papers.
    #[default]
    Classic,
    /// Positions, coordinates and values: MLIR today.
    Mlir,
    /// Indptr, indices and data.
    Scipy,
}

impl Names {
    /// Every set.
    pub const ALL: [Self; 3] = [Self::Classic, Self::Mlir, Self::Scipy];

    /// The names of the positions, the coordinates and the values.
    pub fn words(self) -> [&'static str; 3] {
        match self {
            Self::Classic => ["pointers", "indices", "values"],
            Self::Mlir => ["positions", "coordinates", "values"],
            Self::Scipy => ["indptr", "indices", "data"],
        }
    }

    /// The set's name on the command line.
    pub fn key(self) -> &'static str {
        ["classic", "mlir", "scipy"][self as usize]
    }

    /// The set's name in a menu.
    pub fn title(self) -> &'static str {
        ["MLIR 2022", "MLIR today", "SciPy"][self as usize]
    }
}

impl FromStr for Names {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        crate::words::choose(&Self::ALL, Self::key, text, "a set of names")
    }
}

/// How arrays are named and coordinates are counted, for display only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Naming {
    /// The names of the arrays.
    pub names: Names,
    /// Whether coordinates are shown from 1. Slots and positions always count from 0.
    pub from_one: bool,
}

impl Naming {
    /// An array's name, such as `pointers[1]`.
    pub fn array(self, array: Array) -> String {
        let word = self.names.words()[array.sort()];
        array.level().map_or(word.to_owned(), |level| format!("{word}[{level}]"))
    }

    /// A slot's name, such as `pointers[1][3]`.
    pub fn slot(self, array: Array, slot: impl std::fmt::Display) -> String {
        format!("{}[{slot}]", self.array(array))
    }

    /// A coordinate in a dimension, as shown.
    pub fn index(self, at: u64) -> u64 {
        at + u64::from(self.from_one)
    }

    /// A cell, as shown.
    pub fn cell(self, cell: &[u64]) -> String {
        tuple(cell.iter().map(|at| self.index(*at)))
    }

    /// Reads a cell of `shape` as it would be shown.
    pub fn read_cell(self, text: &str, shape: &Shape) -> Result<Vec<u64>> {
        let numbers = text.split([',', ' ', '(', ')']).filter(|number| !number.is_empty());
        let index = |number: &str| number.parse::<u64>().ok()?.checked_sub(self.index(0));
        let cell: Option<Vec<u64>> = numbers.map(index).collect();
        cell.filter(|cell| shape.contains(cell)).ok_or_else(|| {
            let first = self.cell(&vec![0; shape.rank()]);
            Error::new(format!(
                "{} is not a cell of a {shape} tensor, whose first is {first}",
                quoted(text)
            ))
        })
    }

    /// A level coordinate, as shown. A diagonal is a distance and ELL's -1 is a mark, so they stay.
    pub fn coordinate(self, encoding: &Encoding, level: usize, coordinate: i64) -> i64 {
        let counts =
            coordinate >= 0 && !matches!(encoding.levels()[level].expr, LevelExpr::Diagonal(..));
        coordinate + i64::from(self.from_one && counts)
    }

    /// One coordinate of one dimension in words, such as `row 3` or `k = 2`.
    pub fn slice(self, encoding: &Encoding, dim: usize, at: u64) -> String {
        match encoding.rank() {
            2 => format!("{} {}", ["row", "column"][dim], self.index(at)),
            _ => format!("{} = {}", encoding.dims()[dim], self.index(at)),
        }
    }

    /// A level coordinate in words, such as `row 3`, `block column 1` or `k = 2`.
    pub fn node(self, encoding: &Encoding, level: usize, coordinate: i64) -> String {
        let shown = self.coordinate(encoding, level, coordinate);
        let in_groups = matches!(
            encoding.levels()[encoding.levels().len() - 1].kind,
            LevelKind::Structured { .. }
        );
        let axis = |dim: usize| ["row", "column"][dim];
        let noun = match (&encoding.levels()[level].expr, encoding.rank()) {
            (LevelExpr::Diagonal(..), _) => "diagonal".to_owned(),
            (LevelExpr::Count(_), _) => "place".to_owned(),
            (LevelExpr::Block(..), _) if in_groups => "group".to_owned(),
            (LevelExpr::Offset(..), _) if in_groups => "offset".to_owned(),
            (LevelExpr::Dim(dim), 2) => axis(*dim).to_owned(),
            (LevelExpr::Block(dim, _), 2) => format!("block {}", axis(*dim)),
            (LevelExpr::Offset(dim, _), 2) => format!("inner {}", axis(*dim)),
            _ => format!("{} =", variable(encoding, level)),
        };
        format!("{noun} {shown}")
    }
}

/// The pseudo-code's name for a level's coordinate: `i`, or `ib` and `io` for its block and offset.
pub fn variable(encoding: &Encoding, level: usize) -> String {
    match encoding.levels()[level].expr {
        LevelExpr::Dim(dim) => encoding.dims()[dim].clone(),
        LevelExpr::Block(dim, _) => format!("{}b", encoding.dims()[dim]),
        LevelExpr::Offset(dim, _) => format!("{}o", encoding.dims()[dim]),
        LevelExpr::Diagonal(..) => "diag".to_owned(),
        LevelExpr::Count(_) | LevelExpr::Other(_) => "place".to_owned(),
    }
}
