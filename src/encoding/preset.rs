//! Encodings that have a name. Storage never looks at the name, only at the levels.

use std::fmt;

use super::LevelExpr::{Block, Count, Diagonal, Dim, Offset};
use super::LevelKind::{Compressed, Dense, Singleton, Structured};
use super::{Encoding, Level, LevelExpr};
use crate::error::{Result, refuse};

/// A well-known format.
///
/// ```
/// use sparsescope::encoding::Preset;
/// assert_eq!(
///     Preset::named("DCSC").unwrap().encoding(2)?.to_string(),
///     "#sparse_tensor.encoding<{ map = (i, j) -> (j : compressed, i : compressed) }>",
/// );
/// # Ok::<(), sparsescope::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Preset {
    Dense,
    Coo,
    Csr,
    Csc,
    Dcsr,
    Dcsc,
    Csf,
    /// Blocks of this many rows and columns.
    Bsr(u32, u32),
    Ell,
    Dia,
    /// At most n entries in every m cells along the last dimension.
    NOutOfM(u8, u8),
}

impl Preset {
    /// One preset of each kind, in the order of the page's buttons.
    pub const ALL: [Self; 11] = {
        use Preset::*;
        [Dense, Coo, Csr, Csc, Dcsr, Dcsc, Csf, Bsr(2, 2), Ell, Dia, NOutOfM(2, 4)]
    };

    /// The names, for help texts.
    pub const NAMES: &str = "dense, coo, csr, csc, dcsr, dcsc, csf, bsr, bsr:RxC, ell, dia, 2:4";

    /// The preset with this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        match name.split_once(':') {
            None => {
                Self::ALL.into_iter().find(|preset| preset.to_string().eq_ignore_ascii_case(&name))
            }
            Some(("bsr", block)) => {
                let (rows, columns) = block.split_once(['x', '×'])?;
                Some(Self::Bsr(rows.parse().ok()?, columns.parse().ok()?))
            }
            Some((n, m)) => Some(Self::NOutOfM(n.parse().ok()?, m.parse().ok()?)),
        }
    }

    /// What a new tensor gets when the encoding in use does not fit its rank.
    pub fn default_for(rank: usize) -> Self {
        if rank == 2 { Self::Csr } else { Self::Csf }
    }

    /// The preset with the same levels as `encoding`, if there is one.
    pub fn of(encoding: &Encoding) -> Option<Self> {
        let block = |dim: usize| {
            let size = encoding.levels.iter().find_map(|level| match level.expr {
                Block(blocked, size) if blocked == dim => size.try_into().ok(),
                _ => None,
            });
            size.unwrap_or(1)
        };
        let structured = match encoding.levels.last()?.kind {
            Structured { n, m } => Some(Self::NOutOfM(n as u8, m as u8)),
            _ => None,
        };
        let mut candidates =
            Self::ALL.into_iter().chain([Self::Bsr(block(0), block(1))]).chain(structured);
        candidates.find(|preset| preset.levels(encoding.rank()) == encoding.levels)
    }

    /// What the name stands for.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Dense => "Every cell, zeros included",
            Self::Coo => "Coordinate list: all coordinates of each entry",
            Self::Csr => "Compressed sparse rows",
            Self::Csc => "Compressed sparse columns",
            Self::Dcsr => "Doubly compressed rows: empty rows cost nothing",
            Self::Dcsc => "Doubly compressed columns: empty columns cost nothing",
            Self::Csf => "Compressed sparse fibres: every level compressed",
            Self::Bsr(..) => "Block sparse rows: CSR of small dense blocks",
            Self::Ell => "ELLPACK: every row padded to the longest",
            Self::Dia => "Diagonals, each stored whole",
            Self::NOutOfM(..) => "Structured sparsity: a fixed number of values in each group",
        }
    }

    /// The encoding for tensors of the given rank.
    pub fn encoding(self, rank: usize) -> Result<Encoding> {
        crate::Shape::check_rank(rank as u64)?;
        if rank != 2 && !matches!(self, Self::Dense | Self::Coo | Self::Csf | Self::NOutOfM(..)) {
            refuse!(
                "{self} is for matrices, and this tensor has rank {rank}; use dense, COO or CSF"
            );
        }
        if matches!(self, Self::Bsr(0, _) | Self::Bsr(_, 0) | Self::NOutOfM(_, ..2)) {
            refuse!("the blocks of {self} are too small");
        }
        Encoding::new(rank, self.levels(rank))
    }

    pub(super) fn usual_rank(self) -> usize {
        if self == Self::Csf { 3 } else { 2 }
    }

    fn levels(self, rank: usize) -> Vec<Level> {
        let all = |kind| (0..rank).map(move |dim| (Dim(dim), kind));
        let levels: Vec<(LevelExpr, _)> = match self {
            Self::Dense => all(Dense).collect(),
            Self::Coo => all(Compressed).take(1).chain(all(Singleton).skip(1)).collect(),
            Self::Csr => vec![(Dim(0), Dense), (Dim(1), Compressed)],
            Self::Csc => vec![(Dim(1), Dense), (Dim(0), Compressed)],
            Self::Dcsr => vec![(Dim(0), Compressed), (Dim(1), Compressed)],
            Self::Dcsc => vec![(Dim(1), Compressed), (Dim(0), Compressed)],
            Self::Csf => all(Compressed).collect(),
            Self::Bsr(rows, columns) => {
                // MLIR has no blocks of size 1, so such a dimension stays whole.
                let sizes = [rows, columns].map(u64::from);
                let outer = [0, 1]
                    .map(|dim| if sizes[dim] > 1 { Block(dim, sizes[dim]) } else { Dim(dim) });
                let inner = (0..2)
                    .filter(|dim| sizes[*dim] > 1)
                    .map(|dim| (Offset(dim, sizes[dim]), Dense));
                outer.into_iter().zip([Dense, Compressed]).chain(inner).collect()
            }
            Self::Ell => vec![(Count(0), Dense), (Dim(0), Dense), (Dim(1), Singleton)],
            Self::Dia => vec![(Diagonal(1, 0), Compressed), (Dim(1), Dense)],
            Self::NOutOfM(n, m) => {
                let (last, n, m) = (rank - 1, n.into(), m.into());
                let group = [(Block(last, m), Dense), (Offset(last, m), Structured { n, m })];
                all(Dense).take(last).chain(group).collect()
            }
        };
        let level = |(at, (expr, kind))| {
            let nonunique = self == Self::Coo && (at == 0 || at + 1 < rank);
            Level { nonunique, ..Level::new(expr, kind) }
        };
        levels.into_iter().enumerate().map(level).collect()
    }
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::Dense => "Dense",
            Self::Coo => "COO",
            Self::Csr => "CSR",
            Self::Csc => "CSC",
            Self::Dcsr => "DCSR",
            Self::Dcsc => "DCSC",
            Self::Csf => "CSF",
            Self::Bsr(2, 2) => "BSR",
            Self::Bsr(rows, columns) => return write!(f, "BSR:{rows}x{columns}"),
            Self::Ell => "ELL",
            Self::Dia => "DIA",
            Self::NOutOfM(n, m) => return write!(f, "{n}:{m}"),
        })
    }
}
