//! Where our arrays differ from what MLIR would store, in sentences.

use super::CoordinateList;
use crate::encoding::{LevelExpr, LevelKind};
use crate::words::count;

impl CoordinateList {
    /// What building does that a user might not expect, and what MLIR would have done.
    pub fn notes(&self) -> Vec<String> {
        let (encoding, shape) = (self.map.encoding(), self.map.shape());
        let mut notes = Vec::new();
        if self.duplicates() > 0 {
            let duplicates = count(self.duplicates(), "duplicate");
            notes.push(match encoding.first_nonunique() {
                Some(level) => format!("Kept {duplicates}, because level {level} is nonunique."),
                None => format!("Summed {duplicates}. MLIR would keep one value, or store both under one coordinate."),
            });
        }
        for level in encoding.levels() {
            if let LevelExpr::Block(dim, size) = level.expr
                && !shape[dim].is_multiple_of(size)
            {
                let (name, padded) =
                    (&encoding.dims()[dim], u128::from(shape[dim]).next_multiple_of(size.into()));
                notes.push(format!(
                    "Blocks of {size} do not divide {}, so `{name}` is padded to {padded}. MLIR would get the sizes wrong.",
                    shape[dim]
                ));
            }
        }
        if let LevelKind::Structured { n, .. } = self.map.kind(self.map.depth() - 1)
            && self.cost().stored() > self.len() as u128
        {
            notes.push(format!(
                "Groups with fewer than {n} entries are padded with zeros. MLIR would not pad them."
            ));
        }
        notes.extend(encoding.mlir_objection().map(|objection| objection + "."));
        notes
    }
}
