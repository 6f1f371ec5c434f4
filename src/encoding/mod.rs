//! Encodings: how a tensor's dimensions map to levels, and what kind each level is.

mod edit;
mod inverse;
mod legacy;
mod level;
mod map;
mod parse;
mod preset;
mod print;
mod rules;
mod stated_map;
mod width;

use serde::{Deserialize, Serialize};

pub use level::{Level, LevelExpr, LevelKind, Property};
pub use map::LevelMap;
pub use parse::Spelling;
pub use preset::Preset;
pub use width::Width;

use crate::error::{Error, Result};
use crate::syntax::TypedNumber;

/// MLIR's `#sparse_tensor.encoding`, extended with DIA and ELL. Every value of this type is valid.
///
/// It parses from any of MLIR's syntaxes, a bare map or a preset's name, and displays as MLIR
/// writes it today.
///
/// ```
/// use sparsescope::Encoding;
/// let old = r#"#sparse_tensor.encoding<{ dimLevelType = ["dense", "compressed"] }>"#;
/// assert_eq!(old.parse::<Encoding>()?, "csr".parse()?);
/// assert_eq!(
///     "(row, col) -> (col : dense, row : compressed)".parse::<Encoding>()?.canonical(),
///     "#sparse_tensor.encoding<{ map = (d0, d1) -> (d1 : dense, d0 : compressed) }>",
/// );
/// # Ok::<(), sparsescope::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Encoding {
    dims: Vec<String>,
    symbols: Vec<String>,
    levels: Vec<Level>,
    pos_width: Width,
    crd_width: Width,
    explicit_value: Option<TypedNumber>,
    implicit_value: Option<TypedNumber>,
    /// Empty, or an offset, size and stride per dimension, with `None` for `?`.
    slices: Vec<[Option<u64>; 3]>,
}

impl Encoding {
    /// An encoding of these levels for tensors of the given rank, with native widths.
    pub fn new(rank: usize, levels: Vec<Level>) -> Result<Self> {
        Self::unchecked(default_names(rank), levels).checked()
    }

    /// The number of dimensions.
    pub fn rank(&self) -> usize {
        self.dims.len()
    }

    /// The name of each dimension.
    pub fn dims(&self) -> &[String] {
        &self.dims
    }

    /// The levels, outermost first.
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    /// The width of positions.
    pub fn pos_width(&self) -> Width {
        self.pos_width
    }

    /// The width of coordinates.
    pub fn crd_width(&self) -> Width {
        self.crd_width
    }

    /// The first level that gives every entry a position of its own, if any.
    pub fn first_nonunique(&self) -> Option<usize> {
        self.levels.iter().position(|level| level.nonunique)
    }

    /// The trailing levels whose coordinates MLIR's generated code keeps in one buffer.
    pub fn interleaved_levels(&self) -> Option<std::ops::Range<usize>> {
        let shares = |level: &&Level| level.kind == LevelKind::Singleton && !level.soa;
        let singletons = self.levels.iter().rev().take_while(shares).count();
        let start = self.levels.len().checked_sub(singletons + 1)?;
        (singletons > 0 && self.levels[start].kind.has_positions())
            .then_some(start..self.levels.len())
    }

    /// The first dimension whose blocks do not divide its size, and the size of those blocks.
    pub fn ragged_block(&self, shape: &[u64]) -> Option<(usize, u64)> {
        self.levels.iter().find_map(|level| match level.expr {
            LevelExpr::Block(dim, size) if !shape[dim].is_multiple_of(size) => Some((dim, size)),
            _ => None,
        })
    }

    /// Whether the first level counts each entry's place in its row, as in ELL.
    pub fn is_counted(&self) -> bool {
        matches!(self.levels[0].expr, LevelExpr::Count(_))
    }

    /// Empty, or the offset, size and stride of each dimension of a view, with `None` for `?`.
    pub fn slices(&self) -> &[[Option<u64>; 3]] {
        &self.slices
    }

    /// The encoding of a view with these slices or, given none, of the tensor that it views.
    /// They are not checked: give one for each dimension.
    pub fn with_slices(&self, slices: Vec<[Option<u64>; 3]>) -> Self {
        Self { slices, ..self.clone() }
    }

    fn unchecked(dims: Vec<String>, levels: Vec<Level>) -> Self {
        Self {
            dims,
            symbols: Vec::new(),
            levels,
            pos_width: Width::NATIVE,
            crd_width: Width::NATIVE,
            explicit_value: None,
            implicit_value: None,
            slices: Vec::new(),
        }
    }

    fn checked(self) -> Result<Self> {
        rules::check(&self).map_err(|fault| Error::new(fault.to_string()))?;
        Ok(self)
    }
}

impl std::str::FromStr for Encoding {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Spelling::parse(text, None).map(|spelling| spelling.encoding)
    }
}

impl TryFrom<String> for Encoding {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Encoding> for String {
    fn from(encoding: Encoding) -> Self {
        encoding.to_string()
    }
}

/// `i`, `j`, `k` and so on.
fn default_names(rank: usize) -> Vec<String> {
    ('i'..='z').cycle().take(rank).map(String::from).collect()
}
