//! Small storage spelled out as a tree, for pictures and sentences.

use std::ops::Range;

use super::Storage;

/// Every position of every level.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    /// The nodes of each level, by position.
    pub levels: Vec<Vec<Node>>,
    /// One leaf for each slot of `values`.
    pub leaves: Vec<Leaf>,
}

/// One position of a level.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// The position above; 0 at the top.
    pub parent: usize,
    /// The level coordinate, as the array would hold it.
    pub coordinate: i64,
    /// The slots of `values` under this node.
    pub leaves: Range<usize>,
    /// The positions below; for the last level, its own slot.
    pub children: Range<usize>,
}

/// One slot of `values`.
#[derive(Clone, Debug, PartialEq)]
pub struct Leaf {
    /// The slot's cell, unless it is padding outside the shape.
    pub cell: Option<Vec<u64>>,
    /// Whether the slot holds an entry, not padding.
    pub given: bool,
}

impl Tree {
    /// Spells out the storage. It takes memory for every position, dense ones included.
    pub fn of(storage: &Storage) -> Self {
        let mut tree = Self { levels: vec![Vec::new(); storage.map.depth()], leaves: Vec::new() };
        tree.grow(storage, 0, &mut Vec::new());
        tree
    }

    /// The position that leads to a node at each level from the node's own up to the top.
    pub fn lineage(&self, level: usize, position: usize) -> impl Iterator<Item = (usize, usize)> {
        std::iter::successors(Some((level, position)), |&(level, position)| {
            Some((level.checked_sub(1)?, self.levels[level][position].parent))
        })
    }

    fn grow(&mut self, storage: &Storage, parent: usize, path: &mut Vec<u64>) -> Range<usize> {
        let level = path.len();
        if level == self.levels.len() {
            self.leaves.push(Leaf { cell: storage.map.cell(path), given: storage.given[parent] });
            return parent..parent + 1;
        }
        let segment = storage.children(level, parent as u64);
        for position in segment.clone() {
            path.push(storage.coordinate(level, position));
            let (coordinate, first_leaf) =
                (storage.map.signed(level, path[level]), self.leaves.len());
            let children = self.grow(storage, position as usize, path);
            self.levels[level].push(Node {
                parent,
                coordinate,
                leaves: first_leaf..self.leaves.len(),
                children,
            });
            path.pop();
        }
        segment.start as usize..segment.end as usize
    }
}
