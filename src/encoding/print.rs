//! Writes an encoding in today's syntax.

use std::fmt;

use super::{Encoding, LevelExpr, Property};
use crate::syntax::Scope;
use crate::words::{join, tuple};

impl Encoding {
    /// The attribute exactly as `mlir-opt` prints it, with dimensions named `d0`, `d1`, ...
    pub fn canonical(&self) -> String {
        let numbered =
            |prefix: char, count: usize| (0..count).map(|n| format!("{prefix}{n}")).collect();
        let (dims, symbols) = (numbered('d', self.rank()), numbered('s', self.symbols.len()));
        Self { dims, symbols, ..self.clone() }.to_string()
    }

    /// The attribute with a line for each level.
    pub fn multiline(&self) -> String {
        let fields = self.fields("\n    ", ",\n     ").join(",\n  ");
        format!("#sparse_tensor.encoding<{{\n  {fields}\n}}>")
    }

    /// A level's expression, such as `j floordiv 2`.
    pub fn spell_expr(&self, level: usize) -> String {
        match &self.levels[level].expr {
            LevelExpr::Count(dim) => format!("count({})", self.dims[*dim]),
            expr => {
                let scope = Scope { dims: &self.dims, symbols: &self.symbols };
                expr.affine().map(|affine| affine.spell(scope)).unwrap_or_default()
            }
        }
    }

    /// A level's kind and properties, such as `compressed(nonunique)`.
    pub fn spell_kind(&self, level: usize) -> String {
        let level = &self.levels[level];
        match level.properties().count() {
            0 => level.kind.to_string(),
            _ => format!("{}{}", level.kind, tuple(level.properties().map(Property::name))),
        }
    }

    /// A whole level, such as `j : compressed`.
    pub fn spell_level(&self, level: usize) -> String {
        format!("{} : {}", self.spell_expr(level), self.spell_kind(level))
    }

    /// The map alone, such as `(i, j) -> (i : dense, j : compressed)`.
    pub fn spell_map(&self) -> String {
        self.map_with(" ", ", ")
    }

    pub(super) fn spell_symbols(&self) -> String {
        if self.symbols.is_empty() {
            String::new()
        } else {
            format!("[{}]", self.symbols.join(", "))
        }
    }

    fn map_with(&self, after_arrow: &str, between_levels: &str) -> String {
        let dims = self.dims.iter().enumerate().map(|(dim, name)| match self.slices.get(dim) {
            Some(slice) => {
                let numbers = slice.map(|number| number.map_or("?".to_owned(), |n| n.to_string()));
                format!("{name} : #sparse_tensor<slice{}>", tuple(numbers))
            }
            None => name.clone(),
        });
        let levels =
            join((0..self.levels.len()).map(|level| self.spell_level(level)), between_levels);
        format!("{}{} ->{after_arrow}({levels})", self.spell_symbols(), tuple(dims))
    }

    fn fields(&self, after_arrow: &str, between_levels: &str) -> Vec<String> {
        let map = format!("map = {}", self.map_with(after_arrow, between_levels));
        let others = [
            self.pos_width.stated().map(|bits| format!("posWidth = {bits}")),
            self.crd_width.stated().map(|bits| format!("crdWidth = {bits}")),
            self.explicit_value.as_ref().map(|value| format!("explicitVal = {value}")),
            self.implicit_value.as_ref().map(|value| format!("implicitVal = {value}")),
        ];
        [map].into_iter().chain(others.into_iter().flatten()).collect()
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#sparse_tensor.encoding<{{ {} }}>", self.fields(" ", ", ").join(", "))
    }
}
