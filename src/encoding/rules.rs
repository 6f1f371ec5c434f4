//! Which encodings are valid, which of those MLIR 22 accepts, and which can be built.

use std::fmt;

use super::LevelExpr::{Block, Count, Diagonal, Dim, Offset, Other};
use super::LevelKind::{Batch, Compressed, Dense, Singleton, Structured};
use super::{Encoding, Level};
use crate::error::{Result, refuse};
use crate::limits::{MAX_LEVELS, MAX_RANK};
use crate::syntax::TensorType;

/// A broken rule, and the level that breaks it.
pub(super) struct Fault {
    pub level: Option<usize>,
    pub message: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.level {
            Some(level) => write!(f, "level {level}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

type Verdict = std::result::Result<(), Fault>;

macro_rules! require {
    ($rule:expr, $level:expr, $($message:tt)*) => {
        if !$rule {
            return Err(Fault { level: $level.into(), message: format!($($message)*) });
        }
    };
}

/// MLIR's verifier, except that DIA, ELL and a singleton under any level pass.
pub(super) fn check(encoding: &Encoding) -> Verdict {
    let (rank, levels) = (encoding.rank(), encoding.levels.len());
    require!(
        levels > 0,
        None,
        "an encoding needs at least one level, as in `(i) -> (i : compressed)`"
    );
    require!(levels <= MAX_LEVELS, None, "{levels} levels are more than the limit of {MAX_LEVELS}");
    require!(
        (1..=MAX_RANK).contains(&rank),
        None,
        "an encoding has 1 to {MAX_RANK} dimensions, not {rank}"
    );
    (0..levels).try_for_each(|level| check_kind(encoding, level))?;
    let special = |level: &Level| matches!(level.expr, Diagonal(..) | Count(_));
    match encoding.levels.iter().position(special) {
        // MLIR does not ask a map with symbols to have an inverse.
        _ if !encoding.symbols.is_empty() && !encoding.is_counted() => {}
        Some(level) => check_diagonals_and_counts(encoding, level)?,
        None => check_dimensions(encoding)?,
    }
    require!(rank <= levels, None, "{rank} dimensions need at least {rank} levels");
    require!(
        encoding.slices.is_empty() || rank == levels,
        None,
        "a slice needs one level per dimension"
    );
    Ok(())
}

fn check_kind(encoding: &Encoding, at: usize) -> Verdict {
    let (above, level) = (&encoding.levels[..at], &encoding.levels[at]);
    for property in level.properties() {
        let (kind, name) = (level.kind.name(), property.name());
        require!(level.kind.takes(property), at, "a {kind} level cannot be {name}");
    }
    match level.kind {
        Batch => {
            require!(
                above.iter().all(|level| level.kind == Batch),
                at,
                "batch levels must come first"
            );
        }
        Singleton => {
            require!(
                at > 0,
                at,
                "singleton cannot come first: it has one coordinate per position above"
            );
            let parent = &above[at - 1];
            let same_layout = parent.kind != Singleton || parent.soa == level.soa;
            require!(same_layout, at, "singleton levels in a row must all be soa, or none");
        }
        Structured { n, m } => {
            require!(n <= m, at, "structured[{n}, {m}] cannot keep {n} out of {m}");
            require!(at + 1 == encoding.levels.len(), at, "structured must be the last level");
            require!(
                above.iter().all(|level| level.kind == Dense),
                at,
                "structured needs dense levels above"
            );
            for level in &encoding.levels {
                let fits = !matches!(level.expr, Offset(_, size) if size != m);
                require!(fits, at, "structured[{n}, {m}] needs every block to have size {m}");
            }
        }
        _ => {}
    }
    Ok(())
}

/// Each dimension is stored once: whole, or as a block and then the offset within it.
fn check_dimensions(encoding: &Encoding) -> Verdict {
    if let Some(at) = encoding.levels.iter().position(|level| matches!(level.expr, Other(_))) {
        let message = format!(
            "a cell cannot be recovered from `{}`; a level holds `i`, or `i floordiv n` with a later \
             `i mod n`, where n is at least 2",
            encoding.spell_expr(at)
        );
        return Err(Fault { level: Some(at), message });
    }
    for (dim, name) in encoding.dims.iter().enumerate() {
        let exprs = encoding.levels.iter().map(|level| &level.expr).enumerate();
        let uses: Vec<_> = exprs.filter(|(_, expr)| expr.dim() == Some(dim)).collect();
        let (level, message) = match uses[..] {
            [(_, Dim(_))] => continue,
            [(_, Block(_, a)), (_, Offset(_, b))] if a == b => continue,
            [] => {
                (None, format!("no level stores `{name}`; add one such as `{name} : compressed`"))
            }
            [(at, Block(_, n))] => {
                (Some(at), format!("`{name} floordiv {n}` needs a later `{name} mod {n}`"))
            }
            [(at, Offset(_, n)), ..] => {
                (Some(at), format!("`{name} mod {n}` must come after `{name} floordiv {n}`"))
            }
            [(_, Block(_, a)), (at, Offset(_, b))] => (
                Some(at),
                format!("`{name}` is split into blocks of {a}, so this must be mod {a}, not {b}"),
            ),
            [.., (at, _)] => (Some(at), format!("`{name}` is already stored by an earlier level")),
        };
        return Err(Fault { level, message });
    }
    Ok(())
}

/// A diagonal or a count, here at level `at`, is allowed only as in DIA and ELL.
fn check_diagonals_and_counts(encoding: &Encoding, at: usize) -> Verdict {
    let plain =
        encoding.rank() == 2 && encoding.levels.iter().all(|level| level.properties().count() == 0);
    let levels: Vec<_> = encoding.levels.iter().map(|level| (&level.expr, level.kind)).collect();
    let known = match levels[..] {
        [(Diagonal(..), Compressed), (Dim(_), Dense)] => true,
        [(Count(counted), Dense), (Dim(row), Dense), (Dim(column), Singleton)] => {
            counted == row && row != column
        }
        _ => false,
    };
    let form = match levels[at].0 {
        Count(_) => "ELL has one form, `(i, j) -> (count(i) : dense, i : dense, j : singleton)`",
        _ => "DIA has one form, `(i, j) -> (j - i : compressed, j : dense)`",
    };
    require!(plain && known, at, "{form}, or the same by columns");
    Ok(())
}

impl Encoding {
    /// Why MLIR 22 would not accept this encoding, if it would not.
    pub fn mlir_objection(&self) -> Option<String> {
        let mut levels = self.levels.iter().enumerate();
        levels.find_map(|(at, level)| {
            let parent = at.checked_sub(1).map(|parent| self.levels[parent].kind);
            let objection = match (&level.expr, level.kind, parent) {
                (Count(_), ..) => "MLIR has no `count`, so ELL is not built by MLIR",
                (Diagonal(..), ..) if self.symbols.is_empty() => {
                    "MLIR cannot invert a difference of dimensions, so DIA is not built by MLIR"
                }
                (_, Singleton, Some(Dense | Batch)) => {
                    "MLIR wants a compressed level above a singleton, so this is not built by MLIR"
                }
                _ => return None,
            };
            Some(objection.to_owned())
        })
    }

    /// Refuses a tensor type that this encoding cannot be part of.
    pub fn check_type(&self, tensor: &TensorType) -> Result<()> {
        self.check_rank(tensor.sizes.len())?;
        for (key, number) in
            [("explicitVal", &self.explicit_value), ("implicitVal", &self.implicit_value)]
        {
            if let Some(number) = number.as_ref().filter(|number| number.element != tensor.element)
            {
                refuse!(
                    "{key} has type {}, but the tensor's elements are {}",
                    number.element,
                    tensor.element
                );
            }
        }
        self.check_implicit_value()
    }

    /// Refuses what MLIR parses but cannot store, and a tensor of another rank.
    pub(crate) fn check_buildable(&self, rank: usize) -> Result<()> {
        self.check_rank(rank)?;
        self.check_implicit_value()?;
        if !self.slices.is_empty() {
            refuse!(
                "a slice is a view of another tensor's arrays and has none of its own; remove it"
            );
        }
        if let Err(fault) = check(&Self { symbols: Vec::new(), ..self.clone() }) {
            refuse!(
                "MLIR parses a map with symbols but cannot build it ({fault}); for ELL use the preset"
            );
        }
        let last = self.levels.len() - 1;
        match self.levels[last] {
            Level { kind: Structured { n: 0, .. }, .. } => {
                refuse!("level {last}: structured[0, m] has no room for any entry")
            }
            Level { kind: Structured { m, .. }, expr: Dim(dim), .. } => {
                let name = &self.dims[dim];
                refuse!(
                    "level {last}: MLIR parses this but cannot build it, as structured needs groups; \
                     write `{name} floordiv {m} : dense, {name} mod {m} : structured[…]`"
                )
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn check_rank(&self, rank: usize) -> Result<()> {
        if rank != self.rank() {
            refuse!(
                "the encoding is for rank {}, but the tensor has rank {rank}; \
                 dense, COO and CSF suit any rank",
                self.rank()
            );
        }
        Ok(())
    }

    fn check_implicit_value(&self) -> Result<()> {
        match &self.implicit_value {
            Some(number) if !number.value.is_zero() => {
                refuse!("implicitVal must be zero, not {}", number.value)
            }
            _ => Ok(()),
        }
    }
}
