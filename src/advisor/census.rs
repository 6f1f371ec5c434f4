//! The counts that every size follows from, gathered one sorted order at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::BLOCK_SIDES;
use super::blocks::{Blocks, Rows};
use crate::encoding::{Encoding, Level, LevelExpr, LevelKind};
use crate::error::Result;
use crate::limits::MemoryLimit;
use crate::parallel;
use crate::storage::CoordinateList;
use crate::tensor::{ElementType, Shape, Tensor};

/// A set of dimensions, as a bit for each.
pub type Dims = u32;

/// Up to this rank, every order of the dimensions is tried.
pub const MAX_EXHAUSTIVE_RANK: usize = 5;
/// Above it, the most orders that the entries are sorted in.
const MAX_SORTS: usize = 10;

pub enum Task {
    /// Sort the entries in this order of the dimensions.
    Sort(Vec<usize>),
    /// Count a matrix's blocks of these heights.
    Blocks(Vec<u64>),
}

pub struct Census {
    tensor: Rc<Tensor>,
    pub element: ElementType,
    limit: MemoryLimit,
    /// The entries once duplicates are summed.
    pub entries: u64,
    /// The entries as they are listed.
    pub listed: u64,
    /// How many different coordinates the entries have in a set of dimensions.
    pub distinct: BTreeMap<Dims, u64>,
    /// The orders that were sorted.
    pub orders: Vec<Vec<usize>>,
    /// Each dimension's largest coordinate.
    pub largest: Vec<u64>,
    /// For a dimension, how many fibres along it have each number of entries above 0.
    pub fibres: BTreeMap<usize, BTreeMap<u64, u64>>,
    /// Whether no group of 4 along the last dimension has more than 2 entries.
    pub is_two_of_four: bool,
    /// For a matrix: its rows, from which the blocks are counted.
    rows: Option<Rows>,
    /// For a dimension and a side, how many bands of that many rows or columns have an entry.
    pub bands: BTreeMap<(usize, u64), u64>,
    pub blocks: BTreeMap<[u64; 2], Blocks>,
    /// The number of diagonals with an entry, and the lowest and the highest.
    pub diagonals: Option<(u64, [i64; 2])>,
    /// The slots of sliced ELL.
    pub sliced_slots: u64,
    /// The entries on and below the diagonal, if the matrix is symmetric.
    pub triangle: Option<u64>,
    /// A square matrix's entries by rows, until they have been compared with those by columns.
    by_rows: Option<CoordinateList>,
}

impl Census {
    pub fn new(tensor: Rc<Tensor>, element: ElementType, limit: MemoryLimit) -> Self {
        Self {
            listed: tensor.len() as u64,
            tensor,
            element,
            limit,
            entries: 0,
            distinct: BTreeMap::new(),
            orders: Vec::new(),
            largest: Vec::new(),
            fibres: BTreeMap::new(),
            is_two_of_four: false,
            rows: None,
            bands: BTreeMap::new(),
            blocks: BTreeMap::new(),
            diagonals: None,
            sliced_slots: 0,
            triangle: None,
            by_rows: None,
        }
    }

    pub fn shape(&self) -> &Shape {
        self.tensor.shape()
    }

    pub fn tasks(&self) -> Vec<Task> {
        let sorts = orders(self.shape()).into_iter().map(Task::Sort);
        let heights = BLOCK_SIDES.chunks(parallel::threads()).filter(|_| self.shape().rank() == 2);
        sorts.chain(heights.map(|heights| Task::Blocks(heights.to_vec()))).collect()
    }

    /// What the search leaves out, in words.
    pub fn cut(&self) -> Option<String> {
        match self.shape().rank() {
            2 => None,
            MAX_EXHAUSTIVE_RANK => Some("Dense levels were tried only at the two ends. Blocks, ELL and DIA are searched for matrices only.".to_owned()),
            ..MAX_EXHAUSTIVE_RANK => {
                Some("Blocks, ELL and DIA are searched for matrices only.".to_owned())
            }
            rank => Some(format!(
                "At rank {rank} not every order can be tried: the search took the dimensions as given, from the smallest up and from the largest down, \
                 and with each of the smallest first. Blocks, ELL and DIA are searched for matrices only."
            )),
        }
    }

    pub fn run(&mut self, task: Task) -> Result<()> {
        match (task, &self.rows) {
            (Task::Sort(order), _) => return self.sort(order),
            (Task::Blocks(heights), Some(rows)) => {
                let counted = parallel::map(heights, |height| rows.blocks(height));
                self.blocks.extend(counted.into_iter().flatten());
            }
            (Task::Blocks(_), None) => {}
        }
        Ok(())
    }

    fn sort(&mut self, order: Vec<usize>) -> Result<()> {
        let (rank, is_first) = (order.len(), self.orders.is_empty());
        let levels =
            order.iter().map(|dim| Level::new(LevelExpr::Dim(*dim), LevelKind::Compressed));
        let encoding = Encoding::new(rank, levels.collect())?;
        let list = CoordinateList::new(&self.tensor, &encoding, self.element, self.limit, &mut ())?;
        self.distinct.extend(prefixes(&order).zip(list.occupied()));
        let lengths = self.fibres.entry(order[rank - 1]).or_default();
        if lengths.is_empty() {
            // Most fibres are short, and counting those in an array is quicker.
            let mut short = [0; 256];
            for fibre in list.fibres() {
                match short.get_mut(fibre.len()) {
                    Some(fibres) => *fibres += 1,
                    None => *lengths.entry(fibre.len() as u64).or_default() += 1,
                }
            }
            lengths.extend((0..).zip(short).filter(|(_, fibres)| *fibres > 0));
        }
        if is_first {
            self.entries = list.len() as u64;
            self.largest = (0..rank)
                .map(|level| list.coordinates(level, 0..list.len()).max().unwrap_or(0))
                .collect();
            let is_two_of_four = |fibre: std::ops::Range<usize>| {
                let groups = list.coordinates(rank - 1, fibre).map(|at| at / 4);
                groups.clone().zip(groups.skip(2)).all(|(a, b)| a != b)
            };
            self.is_two_of_four = list.fibres().all(is_two_of_four);
        }
        if rank == 2 {
            self.count_matrix(order[0], list);
        }
        self.orders.push(order);
        Ok(())
    }

    fn count_matrix(&mut self, major: usize, list: CoordinateList) {
        let lines: Vec<u64> = list
            .fibres()
            .flat_map(|fibre| list.coordinates(0, fibre.start..fibre.start + 1))
            .collect();
        self.bands.extend(BLOCK_SIDES.map(|side| {
            ((major, side), lines.chunk_by(|a, b| a / side == b / side).count() as u64)
        }));
        let all = |level: usize| list.coordinates(level, 0..list.len());
        if let Some(by_rows) = self.by_rows.take() {
            let is_symmetric = (0..2)
                .all(|level| all(level).eq(by_rows.coordinates(level, 0..list.len())))
                && list.values() == by_rows.values();
            self.triangle =
                is_symmetric.then(|| all(0).zip(all(1)).filter(|(i, j)| j <= i).count() as u64);
        }
        if major == 0 {
            let rows = Rows::new(lines, &list);
            self.diagonals = Some(rows.diagonals(self.shape()));
            self.sliced_slots = rows.sliced_slots();
            self.rows = Some(rows);
            self.by_rows = (self.shape()[0] == self.shape()[1]).then_some(list);
        }
    }

    /// For each shape of block, the share of its stored values that are entries.
    pub fn fills(&self) -> Vec<([u64; 2], f64)> {
        let fill = |(&[height, width], blocks): (&[u64; 2], &Blocks)| {
            let stored = blocks.all * height * width;
            ([height, width], self.entries as f64 / stored.max(1) as f64)
        };
        self.blocks.iter().map(fill).collect()
    }

    /// The fibres along the last dimension by their entries: none, 1, 2 to 3, 4 to 7, and so on.
    pub fn lengths(&self) -> Vec<u64> {
        let (last, mut bins) = (self.shape().rank() - 1, vec![0]);
        for (len, fibres) in self.fibres.get(&last).into_iter().flatten() {
            bins.resize(len.ilog2() as usize + 2, 0);
            bins[len.ilog2() as usize + 1] += fibres;
        }
        bins[0] = self.shape()[..last].iter().fold(1u64, |all, size| all.saturating_mul(*size))
            - bins.iter().sum::<u64>();
        bins
    }
}

/// The set of the first dimension, of the first two, and so on.
pub fn prefixes(order: &[usize]) -> impl Iterator<Item = Dims> {
    order.iter().scan(0, |set, dim| {
        *set |= 1 << dim;
        Some(*set)
    })
}

/// Every order of some dimensions.
pub fn permutations(rank: usize) -> Vec<Vec<usize>> {
    (0..rank).fold(vec![Vec::new()], |orders, dim| {
        orders
            .iter()
            .flat_map(|order| {
                (0..=dim).rev().map(|at| [&order[..at], &[dim], &order[at..]].concat())
            })
            .collect()
    })
}

/// The orders to sort in, starting with the tensor's own.
fn orders(shape: &Shape) -> Vec<Vec<usize>> {
    let (rank, mut rising) = (shape.rank(), Vec::from_iter(0..shape.rank()));
    let mut chosen = vec![rising.clone()];
    if rank > MAX_EXHAUSTIVE_RANK {
        rising.sort_by_key(|dim| shape[*dim]);
        let led_by = |nth: usize| [&rising[nth..=nth], &rising[..nth], &rising[nth + 1..]].concat();
        let falling = rising.iter().rev().copied().collect();
        for order in [falling].into_iter().chain((0..rank).map(led_by)) {
            if chosen.len() < MAX_SORTS && !chosen.contains(&order) {
                chosen.push(order);
            }
        }
        return chosen;
    }
    // Each further order is the one that has the most sets of dimensions that none had before.
    let (all, mut known) = (permutations(rank), BTreeSet::from_iter(prefixes(&chosen[0])));
    while known.len() < (1 << rank) - 1 {
        let best = all
            .iter()
            .rev()
            .max_by_key(|order| prefixes(order).filter(|set| !known.contains(set)).count());
        known.extend(best.into_iter().flat_map(|order| prefixes(order)));
        chosen.extend(best.cloned());
    }
    chosen
}
