//! Storage that is small enough to draw, with an identity for each of its numbers.

use super::{EntryId, Item, Naming, Row, Side, Subject, Token};
use crate::encoding::{Encoding, LevelExpr};
use crate::storage::{Array, Storage, Tree};
use crate::tensor::{Scalar, Shape};
use crate::words::join;

/// Small storage, its tree, and which entry each value is.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// The arrays.
    pub storage: Storage,
    /// The same as a tree.
    pub tree: Tree,
    /// For each slot of `values`, its entry. Padding has one too, unless it is outside the shape.
    entries: Vec<Option<EntryId>>,
}

impl Model {
    /// The storage must be of a tensor and arrays that [fit](super::fits_tensor).
    pub fn new(storage: Storage) -> Self {
        let tree = Tree::of(&storage);
        let (mut numbering, mut entries) = (Numbering::default(), vec![None; tree.leaves.len()]);
        // Entries are numbered before padding, so that an encoding's padding does not renumber them.
        for given in [true, false] {
            for (entry, leaf) in
                entries.iter_mut().zip(&tree.leaves).filter(|(_, leaf)| leaf.given == given)
            {
                *entry = leaf.cell.as_ref().map(|cell| numbering.next(storage.shape(), cell));
            }
        }
        Self { storage, tree, entries }
    }

    /// The encoding.
    pub fn encoding(&self) -> &Encoding {
        self.storage.encoding()
    }

    /// The number of levels.
    pub fn depth(&self) -> usize {
        self.tree.levels.len()
    }

    /// The entry in a slot of `values`.
    pub fn entry(&self, slot: usize) -> Option<EntryId> {
        self.entries[slot]
    }

    /// How many slots of `values` are not padding.
    pub(super) fn entry_count(&self) -> usize {
        self.tree.leaves.iter().filter(|leaf| leaf.given).count()
    }

    /// The cell of a slot of `values`, as shown.
    pub(super) fn cell_name(&self, naming: Naming, slot: usize) -> String {
        naming.cell(self.tree.leaves[slot].cell.as_deref().unwrap_or_default())
    }

    /// What a slot holds.
    pub fn item(&self, side: Side, array: Array, slot: usize) -> Item {
        let token = match array {
            Array::Positions(_) => None,
            Array::Coordinates(level) => {
                let mut leaves = self.tree.levels[level][slot].leaves.clone();
                let first = leaves
                    .find(|leaf| self.tree.leaves[*leaf].given)
                    .and_then(|leaf| self.entries[leaf]);
                first.map(|entry| coordinate_token(self.encoding(), level, entry))
            }
            Array::Values => self.entries[slot].map(Token::Value),
        };
        let token = token.unwrap_or(Token::Born(Row::Stored(side, array), slot));
        let padding = self.storage.is_padding(array, slot as u64);
        Item { padding, ..Item::new(self.storage.get(array, slot as u64), token) }
    }

    /// A value as the element type would print it.
    pub fn spell(&self, value: Scalar) -> Scalar {
        self.storage.element().shortest(value)
    }

    /// A node's own coordinate in words, such as `column 4`.
    pub fn name(&self, naming: Naming, level: usize, position: usize) -> String {
        naming.node(self.encoding(), level, self.tree.levels[level][position].coordinate)
    }

    /// The parent of a segment of `level` in words, such as `row 3` or `i = 0, k = 2`.
    pub fn parent_name(&self, naming: Naming, level: usize, parent: usize) -> String {
        let Some(above) = level.checked_sub(1) else { return "the root".to_owned() };
        let lineage: Vec<_> = self.tree.lineage(above, parent).collect();
        join(
            lineage.into_iter().rev().map(|(level, position)| self.name(naming, level, position)),
            ", ",
        )
    }

    /// A node and all above it.
    pub fn lineage(
        &self,
        side: Side,
        level: usize,
        position: usize,
    ) -> impl Iterator<Item = Subject> {
        self.tree
            .lineage(level, position)
            .map(move |(level, position)| Subject::Node(side, level, position))
    }

    /// A slot of `values`, the nodes above it and its cell.
    pub(super) fn leaf_subjects(&self, side: Side, slot: usize) -> impl Iterator<Item = Subject> {
        let cell = self.entries[slot].map(|entry| Subject::Cell(entry.cell));
        let value = Subject::Slot(Row::Stored(side, Array::Values), slot);
        self.lineage(side, self.depth() - 1, slot).chain(cell).chain([value])
    }

    /// The name and value of each level's variable, from the top down to a node.
    pub(super) fn variables(
        &self,
        naming: Naming,
        level: usize,
        position: usize,
    ) -> Vec<(String, String)> {
        let variable = |(level, position): (usize, usize)| {
            let coordinate = self.tree.levels[level][position].coordinate;
            let shown = naming.coordinate(self.encoding(), level, coordinate);
            (super::variable(self.encoding(), level), shown.to_string())
        };
        let mut variables: Vec<_> = self.tree.lineage(level, position).map(variable).collect();
        variables.reverse();
        variables
    }
}

/// Numbers the values of each cell in the order that they come.
#[derive(Default)]
pub(super) struct Numbering(Vec<u32>);

impl Numbering {
    pub fn next(&mut self, shape: &Shape, cell: &[u64]) -> EntryId {
        let cell = shape.flatten(cell) as u32;
        self.0.resize(shape.cells() as usize, 0);
        let seen = &mut self.0[cell as usize];
        *seen += 1;
        EntryId { cell, nth: *seen - 1 }
    }
}

/// The identity of an entry's coordinate at a level. A whole dimension and its block share that of
/// the dimension, so the number moves with its dimension when levels are reordered.
pub(super) fn coordinate_token(encoding: &Encoding, level: usize, entry: EntryId) -> Token {
    let part = match encoding.levels()[level].expr {
        LevelExpr::Dim(dim) | LevelExpr::Block(dim, _) => dim,
        LevelExpr::Offset(dim, _) => encoding.rank() + dim,
        _ => 2 * encoding.rank(),
    };
    Token::Coordinate(entry, part)
}
