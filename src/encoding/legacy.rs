//! Reads the syntaxes of 2022 (`dimLevelType`) and 2023 (`lvlTypes`), and writes that of 2022.

use std::ops::Range;

use super::stated_map::{StatedMap, slice};
use super::{Encoding, Level, LevelExpr, LevelKind, Width, default_names};
use crate::error::{Result, quoted, refuse};
use crate::syntax::{AffineExpr, AffineMap, Cursor, Spanned};
use crate::words::{count, join};

/// The keys that `map` replaced.
#[derive(Default)]
pub(super) struct LegacyFields {
    kinds: Option<Vec<Spanned<Level>>>,
    /// `higherOrdering`, which is applied before `ordering`.
    higher: Option<Spanned<AffineMap>>,
    ordering: Option<Spanned<AffineMap>>,
    slices: Vec<[Option<u64>; 3]>,
}

impl LegacyFields {
    /// Reads the value of `key`, or returns false if it is not one of these keys.
    pub fn read(&mut self, key: &str, cursor: &mut Cursor) -> Result<bool> {
        match key {
            "dimLevelType" | "lvlTypes" => self.kinds = Some(cursor.list(["[", "]"], level_type)?),
            "dimOrdering" | "dimToLvl" => self.ordering = Some(cursor.spanned(AffineMap::parse)?),
            "higherOrdering" => self.higher = Some(cursor.spanned(AffineMap::parse)?),
            "slice" | "dimSlices" => self.slices = cursor.list(["[", "]"], slice)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn is_empty(&self) -> bool {
        self.kinds.is_none()
            && self.higher.is_none()
            && self.ordering.is_none()
            && self.slices.is_empty()
    }

    pub fn into_map(self, cursor: &Cursor, whole: Range<usize>) -> Result<StatedMap> {
        let Some(kinds) = self.kinds else {
            let message =
                "the levels are missing; add `map = (i, j) -> (i : dense, j : compressed)`";
            return Err(cursor.error(whole, message));
        };
        let (map, span) = match (self.higher, self.ordering) {
            (Some((first, _)), Some((second, span))) => {
                if second.dims.len() != first.results.len() || !second.symbols.is_empty() {
                    return Err(cursor
                        .error(span, "dimOrdering must permute the results of higherOrdering"));
                }
                let results =
                    second.results.iter().map(|expr| expr.substitute(&first.results)).collect();
                (AffineMap { results, ..first }, span)
            }
            (Some(map), None) | (None, Some(map)) => map,
            (None, None) => {
                let results = (0..kinds.len()).map(AffineExpr::Dim).collect();
                (AffineMap { dims: default_names(kinds.len()), symbols: vec![], results }, whole)
            }
        };
        if map.results.len() != kinds.len() {
            let results = count(map.results.len() as u64, "result");
            let levels = count(kinds.len() as u64, "level");
            return Err(cursor.error(span, format!("this map has {results} for {levels}")));
        }
        if !self.slices.is_empty() && self.slices.len() != map.dims.len() {
            return Err(cursor.error(span, "give one slice per dimension"));
        }
        let levels = kinds.into_iter().zip(map.results);
        let (levels, level_spans) = levels
            .map(|((level, span), expr)| (Level { expr: expr.into(), ..level }, span))
            .unzip();
        let encoding = Encoding {
            symbols: map.symbols,
            slices: self.slices,
            ..Encoding::unchecked(map.dims, levels)
        };
        Ok(StatedMap { encoding, span, level_spans, inverse: None })
    }
}

/// A name such as `"compressed-nu"`. The level's expression is filled in later.
fn level_type(cursor: &mut Cursor) -> Result<Spanned<Level>> {
    let (name, span) = cursor.string("a quoted level type such as \"compressed\"")?;
    let dashed = name.replace('_', "-");
    let (rest, nonordered) =
        dashed.strip_suffix("-no").map_or((&*dashed, false), |rest| (rest, true));
    let (rest, nonunique) = rest.strip_suffix("-nu").map_or((rest, false), |rest| (rest, true));
    let kind = match rest {
        "dense" => LevelKind::Dense,
        "compressed" => LevelKind::Compressed,
        "singleton" => LevelKind::Singleton,
        "compressed-hi" => LevelKind::LooseCompressed,
        "compressed24" => LevelKind::Structured { n: 2, m: 4 },
        _ => {
            let known =
                "dense, compressed or singleton, the last two perhaps with -nu and then -no";
            return Err(
                cursor.error(span, format!("{} is not a level type; use {known}", quoted(name)))
            );
        }
    };
    Ok((Level { nonunique, nonordered, ..Level::new(LevelExpr::Dim(0), kind) }, span))
}

impl Encoding {
    /// The attribute as MLIR 16 wrote it in 2022, or why it could not.
    ///
    /// ```
    /// assert_eq!(
    ///     "csc".parse::<sparsescope::Encoding>()?.in_2022_syntax()?,
    ///     "#sparse_tensor.encoding<{ dimLevelType = [ \"dense\", \"compressed\" ], \
    ///      dimOrdering = affine_map<(i, j) -> (j, i)> }>",
    /// );
    /// # Ok::<(), sparsescope::Error>(())
    /// ```
    pub fn in_2022_syntax(&self) -> Result<String> {
        if self.is_counted() || !self.slices.is_empty() {
            refuse!("2022's syntax has neither `count` nor slices");
        }
        let kinds = self.levels.iter().map(|level| {
            if !matches!(
                level.kind,
                LevelKind::Dense | LevelKind::Compressed | LevelKind::Singleton
            ) {
                refuse!("2022's syntax has no {} level", level.kind.name());
            }
            let [nu, no] = [(level.nonunique, "-nu"), (level.nonordered, "-no")]
                .map(|(present, suffix)| if present { suffix } else { "" });
            Ok(format!("\"{}{nu}{no}\"", level.kind))
        });
        let mut fields =
            vec![format!("dimLevelType = [ {} ]", kinds.collect::<Result<Vec<_>>>()?.join(", "))];

        let dims = self.dims.join(", ");
        let results = join((0..self.levels.len()).map(|level| self.spell_expr(level)), ", ");
        if results != dims {
            let permutes = self.levels.iter().all(|level| matches!(level.expr, LevelExpr::Dim(_)));
            let key = if permutes { "dimOrdering" } else { "higherOrdering" };
            fields.push(format!(
                "{key} = affine_map<({dims}){} -> ({results})>",
                self.spell_symbols()
            ));
        }
        let width = |key: &str, width: Width| width.stated().map(|bits| format!("{key} = {bits}"));
        fields.extend(width("pointerBitWidth", self.pos_width));
        fields.extend(width("indexBitWidth", self.crd_width));
        Ok(format!("#sparse_tensor.encoding<{{ {} }}>", fields.join(", ")))
    }
}
