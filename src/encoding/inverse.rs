//! Checks a map that states its own inverse, as in `{ib, io} (i = ib * 2 + io) -> (…)`.

use super::{Encoding, LevelExpr};
use crate::error::Result;
use crate::order::sorted_by_key;
use crate::syntax::{AffineExpr, AffineOp, Cursor, Spanned};

/// Refuses a wrong inverse, and returns MLIR's objection to a right one.
///
/// MLIR compares with an inverse of its own that lists unblocked dimensions first, which is not
/// always the true one. We accept both.
pub(super) fn check_inverse(
    cursor: &Cursor,
    encoding: &Encoding,
    (stated, span): Spanned<Vec<AffineExpr>>,
) -> Result<Option<String>> {
    let level_of =
        |wanted: &LevelExpr| encoding.levels.iter().position(|level| level.expr == *wanted);
    // Each dimension, the same again if it is blocked, and its expression over the levels.
    let mut parts = Vec::new();
    for (at, level) in encoding.levels.iter().enumerate() {
        match level.expr {
            LevelExpr::Dim(dim) => parts.push((dim, None, AffineExpr::Dim(at))),
            LevelExpr::Block(dim, size) => {
                let block =
                    AffineExpr::Dim(at).apply(AffineOp::Mul, AffineExpr::Constant(size as i64));
                let offset = level_of(&LevelExpr::Offset(dim, size)).map(AffineExpr::Dim);
                parts.extend(
                    offset.map(|offset| (dim, Some(dim), block.apply(AffineOp::Add, offset))),
                );
            }
            _ => {}
        }
    }
    let matches = |parts: &[(usize, Option<usize>, AffineExpr)]| {
        encoding.symbols.is_empty() && parts.iter().map(|(_, _, expr)| expr).eq(&stated)
    };
    let any_blocked = parts.iter().any(|(_, blocked, _)| blocked.is_some());
    let parts =
        sorted_by_key(parts, |(dim, blocked, _)| if any_blocked { *blocked } else { Some(*dim) });
    if matches(&parts) {
        return Ok(None);
    }
    if matches(&sorted_by_key(parts, |(dim, ..)| *dim)) {
        let objection = "MLIR 22 infers an inverse with its dimensions in another order";
        return Ok(Some(objection.to_owned()));
    }
    let message = "this is not the inverse of the levels; leave it out and it is inferred";
    Err(cursor.error(span, message))
}
