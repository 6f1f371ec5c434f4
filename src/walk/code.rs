//! Pseudo-code, written for one encoding: a loop or a statement for each of its levels.

use super::{Naming, variable};
use crate::encoding::{LevelExpr, LevelKind, LevelMap};
use crate::storage::Array::{self, Coordinates, Positions, Values};
use crate::words::{join, tuple};

/// What a line does, so that a step can point at it whatever the encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Line {
    None,
    List,
    Map,
    Sort,
    Merge,
    Start,
    /// The loop over a level, or the read of a segment's bounds.
    Loop(usize),
    /// Writing, reading or searching a level's coordinates.
    Coordinate(usize),
    /// Writing a level's positions.
    Close(usize),
    Fill,
    Value,
    Finish,
    Compare,
    Refuse,
    Scatter,
    Gather,
    Clear,
    Count,
    Sum,
    Shift,
    Replace,
}

#[derive(Default)]
pub(super) struct Code {
    lines: Vec<(Line, String)>,
    depth: usize,
}

impl Code {
    /// Adds a line. One that ends in a colon opens a block.
    pub fn add(&mut self, line: Line, text: impl AsRef<str>) -> &mut Self {
        let text = text.as_ref();
        self.lines.push((line, format!("{}{text}", "  ".repeat(self.depth))));
        self.depth += usize::from(text.ends_with(':'));
        self
    }

    /// Closes blocks until `depth` are open.
    pub fn back_to(&mut self, depth: usize) -> &mut Self {
        self.depth = depth;
        self
    }

    pub fn number_of(&self, line: Line) -> Option<usize> {
        self.lines.iter().position(|(other, _)| *other == line).filter(|_| line != Line::None)
    }

    pub fn into_text(self) -> Vec<String> {
        self.lines.into_iter().map(|(_, text)| text).collect()
    }
}

/// Writes the code of one encoding.
#[derive(Clone, Copy)]
pub(super) struct Author<'a> {
    pub map: &'a LevelMap,
    pub naming: Naming,
}

impl Author<'_> {
    pub fn array(self, array: Array) -> String {
        self.naming.array(array)
    }

    pub fn variable(self, level: usize) -> String {
        variable(self.map.encoding(), level)
    }

    /// The variables of some levels, as `(i, j)`.
    pub fn variables(self, levels: std::ops::Range<usize>) -> String {
        tuple(levels.map(|level| self.variable(level)))
    }

    pub fn dims(self) -> String {
        tuple(self.map.encoding().dims())
    }

    /// `fromCOO`, from the list of entries on.
    pub fn build(self, code: &mut Code) {
        let (depth, encoding) = (self.map.depth(), self.map.encoding());
        let exprs = tuple((0..depth).map(|level| encoding.spell_expr(level)));
        code.add(Line::Map, format!("map {} to {exprs}", self.dims()));
        code.add(Line::Sort, format!("sort entries by {}", self.variables(0..depth)));
        if encoding.first_nonunique().is_none() {
            code.add(Line::Merge, "add up duplicates");
        }
        self.start(code);
        self.build_level(code, 0);
    }

    fn build_level(self, code: &mut Code, level: usize) {
        if level == self.map.depth() {
            code.add(Line::Value, format!("{}.push(v)", self.array(Values)));
            if self.pads() {
                code.add(Line::Fill, format!("or, with no entry, {}.push(0)", self.array(Values)));
            }
            return;
        }
        let (depth, name, kind) = (code.depth, self.variable(level), self.map.kind(level));
        match kind {
            LevelKind::Dense | LevelKind::Batch => {
                code.add(Line::Loop(level), format!("for {name} in {}:", self.range(level)))
            }
            LevelKind::Singleton => code,
            LevelKind::Structured { n, .. } => {
                code.add(Line::Loop(level), format!("for {n} offsets {name}, used or free:"))
            }
            _ if self.map.encoding().levels()[level].nonunique => {
                code.add(Line::Loop(level), "for each entry:")
            }
            _ => code.add(Line::Loop(level), format!("for each {name} that has entries:")),
        };
        if kind.has_coordinates() {
            code.add(Line::Coordinate(level), self.push_coordinate(level));
        }
        self.build_level(code, level + 1);
        code.back_to(depth);
        if kind.has_positions() {
            code.add(Line::Close(level), self.push_end(level));
        }
    }

    /// `lexInsert` of one entry.
    pub fn insert(self, code: &mut Code) {
        let levels = 0..self.map.depth();
        code.add(Line::Compare, "d = first level that is new");
        code.add(Line::Refuse, "if it goes backwards, refuse");
        for level in
            levels.clone().rev().filter(|level| *level > 0 && self.map.kind(*level).has_positions())
        {
            code.add(Line::Close(level), format!("if d < {level}, {}", self.push_end(level)));
        }
        for level in levels.filter(|level| self.map.kind(*level).has_coordinates()) {
            let condition = if level + 1 < self.map.depth() {
                format!("if d ≤ {level}, ")
            } else {
                String::new()
            };
            code.add(Line::Coordinate(level), condition + &self.push_coordinate(level));
        }
        if self.pads() {
            code.add(Line::Fill, "pad the slots skipped over");
        }
        code.add(Line::Value, format!("{}.push(v)", self.array(Values)));
    }

    /// The line that gives each array of positions its leading 0, if there are any.
    pub fn start(self, code: &mut Code) {
        let levels = (0..self.map.depth()).filter(|level| self.map.kind(*level).has_positions());
        let arrays = join(levels.map(|level| self.array(Positions(level))), " = ");
        if !arrays.is_empty() {
            code.add(Line::Start, format!("{arrays} = [0]"));
        }
    }

    /// The loop nest that reads storage, where `fixed` says which dimensions are given.
    /// Returns the expression for the value that it reaches.
    pub fn traverse(self, code: &mut Code, fixed: &[bool]) -> String {
        let mut parent = "0".to_owned();
        for level in 0..self.map.depth() {
            let (name, kind) = (self.variable(level), self.map.kind(level));
            let known = self.settle(code, level, fixed);
            let own =
                if level + 1 == self.map.depth() { "p".to_owned() } else { format!("p{level}") };
            let coordinates = self.array(Coordinates(level));
            let segment = self.segment(level, &parent);
            match (kind, known) {
                (LevelKind::Dense | LevelKind::Batch, _) => {
                    if !known {
                        code.add(
                            Line::Loop(level),
                            format!("for {name} in {}:", self.range(level)),
                        );
                    }
                    let offset = if self.naming.from_one { format!("{name} - 1") } else { name };
                    let row = if level == 0 {
                        String::new()
                    } else {
                        format!("{parent}×{} + ", self.map.sizes()[level])
                    };
                    code.add(Line::Coordinate(level), format!("{own} = {row}{offset}"));
                }
                (LevelKind::Singleton, true) => {
                    code.add(
                        Line::Coordinate(level),
                        format!("if {coordinates}[{parent}] = {name}:"),
                    );
                    continue;
                }
                (LevelKind::Singleton, false) => {
                    code.add(Line::Coordinate(level), format!("{name} = {coordinates}[{parent}]"));
                    continue;
                }
                (_, true) => {
                    code.add(Line::Loop(level), format!("segment = {segment}"));
                    code.add(
                        Line::Coordinate(level),
                        format!("for {own} in search({coordinates}, {name}):"),
                    );
                }
                (_, false) => {
                    code.add(Line::Loop(level), format!("for {own} in {segment}:"));
                    code.add(Line::Coordinate(level), format!("{name} = {coordinates}[{own}]"));
                }
            }
            parent = own;
        }
        self.recover(code, fixed);
        format!("{}[{parent}]", self.array(Values))
    }

    /// The range of positions under `parent`, for a level that has to be searched or looped over.
    fn segment(self, level: usize, parent: &str) -> String {
        let (first, next) = match self.map.kind(level) {
            LevelKind::Structured { n, .. } => {
                return format!("{parent}×{n} .. {parent}×{n} + {n}");
            }
            LevelKind::LooseCompressed => (format!("2×{parent}"), format!("2×{parent}+1")),
            _ if level == 0 => ("0".to_owned(), "1".to_owned()),
            _ => (parent.to_owned(), format!("{parent}+1")),
        };
        format!("{0}[{first}] .. {0}[{next}]", self.array(Positions(level)))
    }

    /// Whether the given dimensions settle a level's coordinate. If so, adds the line that says how.
    fn settle(self, code: &mut Code, level: usize, fixed: &[bool]) -> bool {
        let encoding = self.map.encoding();
        let known = match (self.map.expr(level), self.map.expr(0)) {
            (LevelExpr::Diagonal(..), _) => fixed.iter().all(|fixed| *fixed),
            (&LevelExpr::Dim(dim), LevelExpr::Diagonal(..)) if !fixed[dim] && fixed[1 - dim] => {
                code.add(Line::None, self.along_diagonal(dim));
                return true;
            }
            (expr, _) => expr.dim().is_some_and(|dim| fixed[dim]),
        };
        if known && !matches!(self.map.expr(level), LevelExpr::Dim(_)) {
            let text = format!("{} = {}", self.variable(level), encoding.spell_expr(level));
            code.add(Line::None, self.counted_from_zero(text));
        }
        known
    }

    /// Adds the lines that give the free dimensions from the level coordinates.
    fn recover(self, code: &mut Code, fixed: &[bool]) {
        for level in 0..self.map.depth() {
            match *self.map.expr(level) {
                LevelExpr::Block(dim, size) if !fixed[dim] => {
                    let name = &self.map.encoding().dims()[dim];
                    let block = if self.naming.from_one {
                        format!("({name}b - 1)")
                    } else {
                        format!("{name}b")
                    };
                    code.add(Line::None, format!("{name} = {block}×{size} + {name}o"));
                }
                LevelExpr::Diagonal(..) => {
                    let other = 1 - self.map.expr(1).dim().unwrap_or_default();
                    if !fixed[other] {
                        code.add(Line::None, self.along_diagonal(other));
                    }
                }
                _ => {}
            }
        }
    }

    fn along_diagonal(self, dim: usize) -> String {
        let sign = if *self.map.expr(0) == LevelExpr::Diagonal(dim, 1 - dim) { '+' } else { '-' };
        let dims = self.map.encoding().dims();
        format!("{} = {} {sign} diag", dims[dim], dims[1 - dim])
    }

    fn counted_from_zero(self, text: String) -> String {
        if self.naming.from_one { text + " (counting from 0)" } else { text }
    }

    /// Whether `values` can hold padding.
    fn pads(self) -> bool {
        let last = self.map.depth() - 1;
        !self.map.kind(last).has_positions()
            && (self.map.kind(last) != LevelKind::Singleton || self.map.pads_with_filler(last))
    }

    fn range(self, level: usize) -> String {
        let size = self.map.sizes()[level];
        if self.naming.from_one { format!("1 to {size}") } else { format!("0 .. {size}") }
    }

    fn push_coordinate(self, level: usize) -> String {
        let filler = if self.map.pads_with_filler(level) { " or -1" } else { "" };
        format!("{}.push({}{filler})", self.array(Coordinates(level)), self.variable(level))
    }

    fn push_end(self, level: usize) -> String {
        let twice = if self.map.kind(level) == LevelKind::LooseCompressed { " twice" } else { "" };
        format!(
            "{}.push(len({})){twice}",
            self.array(Positions(level)),
            self.array(Coordinates(level))
        )
    }
}
