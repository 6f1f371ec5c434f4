//! Which walk to take, and sensible defaults for its cell, row or target.

use std::str::FromStr;

use super::Model;
use crate::encoding::{Encoding, Preset};
use crate::error::{Error, Result, refuse};
use crate::limits::MemoryLimit;
use crate::storage::Storage;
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

    /// The cell and the value of a [completed](Self::completed) plan whose walk takes a cell.
    pub(super) fn entry(&self) -> (&[u64], Scalar) {
        (self.cell.as_deref().unwrap_or_default(), self.value.unwrap_or(DEFAULT_VALUE))
    }

    /// The plan with a default for each choice that its walk needs.
    pub(super) fn completed(&self, model: &Model) -> Result<Self> {
        let (mut plan, shape) = (self.clone(), model.storage.shape());
        if shape.cells() == 0 && (self.kind.takes_cell() || self.kind == WalkKind::Scan) {
            refuse!("a {shape} tensor has no cell to walk to");
        }
        let given = model.tree.leaves.iter().filter(|leaf| leaf.given);
        let entries: Vec<&Vec<u64>> = given.filter_map(|leaf| leaf.cell.as_ref()).collect();
        let value = *plan.value.get_or_insert(DEFAULT_VALUE);
        match self.kind {
            kind if kind.takes_cell() => {
                let default = || default_cell(kind, &model.storage, &entries, value);
                shape.check(plan.cell.get_or_insert_with(default))?;
            }
            WalkKind::Scan => {
                let entries_in = |row: &u64| entries.iter().filter(|cell| cell[0] == *row).count();
                let fullest = (0..shape[0]).rev().max_by_key(entries_in).unwrap_or(0);
                let (dim, _) = *plan.slice.get_or_insert((0, fullest));
                if dim >= shape.rank() {
                    refuse!("a {shape} tensor has no dimension {dim}; they count from 0");
                }
            }
            WalkKind::Convert if plan.target.is_none() => {
                plan.target = Some(default_target(model.encoding())?);
            }
            _ => {}
        }
        Ok(plan)
    }
}

const DEFAULT_VALUE: Scalar = Scalar::Int(9);

/// A cell that shows the walk well: to set, an empty one with entries after it to move; to insert,
/// an early empty one, which is likely to be refused; and to look up, the middle entry.
fn default_cell(
    kind: WalkKind,
    storage: &Storage,
    entries: &[&Vec<u64>],
    value: Scalar,
) -> Vec<u64> {
    let shape = storage.shape();
    let cells = shape.cells() as u64;
    let absent_from = |from: u64| {
        let all = (from..cells).chain(0..from).map(|flat| shape.unflatten(flat));
        all.filter(|cell| !entries.contains(&cell))
    };
    let cell = match kind {
        WalkKind::Set => {
            let fits = |cell: &Vec<u64>| {
                storage.clone().with_cell(cell, value, MemoryLimit::PAGE, &mut ()).is_ok()
            };
            absent_from(cells / 3).take(64).find(fits).or(entries.first().copied().cloned())
        }
        WalkKind::Insert => absent_from(0).next(),
        _ => entries.get(entries.len() / 2).copied().cloned(),
    };
    cell.unwrap_or_else(|| shape.unflatten(0))
}

/// A well-known encoding other than `source`.
fn default_target(source: &Encoding) -> Result<Encoding> {
    let [first, second] = match source.rank() {
        1 => [Preset::Dense, Preset::Csf],
        2 => [Preset::Csc, Preset::Csr],
        _ => [Preset::Csf, Preset::Coo],
    };
    let preset = if Preset::of(source) == Some(first) { second } else { first };
    preset.encoding(source.rank())
}
