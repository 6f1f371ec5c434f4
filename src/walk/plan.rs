//! Which walk to take, and sensible defaults for its cell, row or target.

use std::str::FromStr;

use super::Model;
use crate::encoding::{Encoding, Preset};
use crate::error::{Error, Result, refuse};
use crate::limits::MemoryLimit;
use crate::tensor::{Scalar, Shape};
use crate::words::choose;

/// The algorithms that can be walked through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum WalkKind {
    #[default]
    Build,
    Enumerate,
    Locate,
    Scan,
    Insert,
    Workspace,
    Set,
    Convert,
    Spmv,
}

impl WalkKind {
    /// Every walk.
    pub const ALL: [Self; 9] = {
        use WalkKind::*;
        [Build, Enumerate, Locate, Scan, Insert, Workspace, Set, Convert, Spmv]
    };

    /// The walk's name on the command line.
    pub fn key(self) -> &'static str {
        ["build", "enumerate", "locate", "scan", "insert", "workspace", "set", "convert", "spmv"]
            [self as usize]
    }

    /// The walk's name in a menu.
    pub fn title(self) -> &'static str {
        match self {
            Self::Build => "Build (fromCOO)",
            Self::Enumerate => "Read back (toCOO)",
            Self::Locate => "Look up a cell",
            Self::Scan => "Scan a row or column",
            Self::Insert => "Insert in order (lexInsert)",
            Self::Workspace => "Insert via a workspace (expInsert)",
            Self::Set => "Set one cell",
            Self::Convert => "Convert",
            Self::Spmv => "Multiply by a vector",
        }
    }

    /// Whether the walk is about one cell.
    pub fn takes_cell(self) -> bool {
        matches!(self, Self::Locate | Self::Insert | Self::Set)
    }
}

impl FromStr for WalkKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        choose(&Self::ALL, Self::key, text, "a walk")
    }
}

/// A walk and its choices. What is `None` gets a default.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// The algorithm.
    pub kind: WalkKind,
    /// The cell to look up, to set, or to try inserting after all others.
    pub cell: Option<Vec<u64>>,
    /// The value to set or insert.
    pub value: Option<Scalar>,
    /// The dimension and the coordinate in it to scan.
    pub slice: Option<(usize, u64)>,
    /// The encoding to convert to.
    pub target: Option<Encoding>,
}

impl Plan {
    /// The plan without the choices that do not suit a tensor of this shape.
    pub fn suited_to(&self, shape: &Shape) -> Self {
        let is_possible = self.kind != WalkKind::Spmv || shape.rank() == 2;
        Self {
            kind: if is_possible { self.kind } else { WalkKind::Build },
            cell: self.cell.clone().filter(|cell| shape.contains(cell)),
            value: self.value,
            slice: self.slice.filter(|(dim, at)| shape.get(*dim).is_some_and(|size| at < size)),
            target: self.target.clone().filter(|target| target.rank() == shape.rank()),
        }
    }

    /// The plan with a default for each choice that its walk needs.
    pub(super) fn completed(&self, model: &Model) -> Result<Self> {
        let (mut plan, storage) = (self.clone(), &model.storage);
        let shape = storage.shape();
        let given = model.tree.leaves.iter().filter(|leaf| leaf.given);
        let entries: Vec<&Vec<u64>> = given.filter_map(|leaf| leaf.cell.as_ref()).collect();
        let cells = shape.cells() as u64;
        if cells == 0 && (self.kind.takes_cell() || self.kind == WalkKind::Scan) {
            refuse!("a {shape} tensor has no cell to walk to");
        }
        let value = *plan.value.get_or_insert(Scalar::Int(9));
        let absent = |from: u64| {
            let turned = (from..cells).chain(0..from).map(|flat| shape.unflatten(flat));
            turned.filter(|cell| !entries.contains(&cell))
        };
        let default_cell = || {
            let cell = match self.kind {
                WalkKind::Set => {
                    let fits = |cell: &Vec<u64>| {
                        storage.clone().with_cell(cell, value, MemoryLimit::PAGE, &mut ()).is_ok()
                    };
                    absent(cells / 3).take(64).find(fits).or(entries.first().copied().cloned())
                }
                WalkKind::Insert => absent(0).next(),
                _ => entries.get(entries.len() / 2).copied().cloned(),
            };
            cell.unwrap_or_else(|| shape.unflatten(0))
        };
        match self.kind {
            kind if kind.takes_cell() => shape.check(plan.cell.get_or_insert_with(default_cell))?,
            WalkKind::Scan => {
                let entries_in = |row: &u64| entries.iter().filter(|cell| cell[0] == *row).count();
                let (dim, _) = *plan
                    .slice
                    .get_or_insert((0, (0..shape[0]).rev().max_by_key(entries_in).unwrap_or(0)));
                if dim >= shape.rank() {
                    refuse!("a {shape} tensor has no dimension {dim}; they count from 0");
                }
            }
            WalkKind::Convert if plan.target.is_none() => {
                let [first, second] = match shape.rank() {
                    1 => [Preset::Dense, Preset::Csf],
                    2 => [Preset::Csc, Preset::Csr],
                    _ => [Preset::Csf, Preset::Coo],
                };
                let preset =
                    if Preset::of(storage.encoding()) == Some(first) { second } else { first };
                plan.target = Some(preset.encoding(shape.rank())?);
            }
            _ => {}
        }
        Ok(plan)
    }
}
