//! A matrix's blocks of every shape, and its diagonals, counted from its rows.

use super::BLOCK_SIDES;
use crate::storage::CoordinateList;
use crate::tensor::{Column, with_slice};

/// Every side divides this, so a column's remainder tells where it is in a block of any width.
const PERIOD: usize = 1680;
const WIDEST: usize = 16;
/// The rows of one slice of sliced ELL.
pub const SLICE: u64 = 32;

/// The blocks of one shape that hold an entry.
#[derive(Clone, Copy)]
pub struct Blocks {
    pub all: u64,
    /// For square blocks, the most that one band of rows has.
    pub most: u64,
}

/// The rows that have entries.
pub struct Rows {
    numbers: Vec<u64>,
    /// Where each one's columns start, and where the last one's end.
    starts: Vec<usize>,
    columns: Column,
}

impl Rows {
    pub fn new(numbers: Vec<u64>, list: &CoordinateList) -> Self {
        let starts = list.fibres().map(|fibre| fibre.start).chain([list.len()]).collect();
        Self {
            numbers,
            starts,
            columns: Column::collect(list.coordinates(1, 0..list.len()), list.map().sizes()[1]),
        }
    }

    /// The rows of each band of `height` that has any, by their places in `numbers`.
    fn bands(&self, height: u64) -> impl Iterator<Item = std::ops::Range<usize>> {
        let bands = self.numbers.chunk_by(move |a, b| a / height == b / height);
        bands.scan(0, |start, band| Some(std::mem::replace(start, *start + band.len())..*start))
    }

    /// The blocks of one height, for every width at once. In a band's sorted columns, each entry
    /// starts a block unless it is in that of its neighbour, which depends only on the gap between
    /// them and on its remainder.
    pub fn blocks(&self, height: u64) -> [([u64; 2], Blocks); BLOCK_SIDES.len()] {
        // How many entries have each remainder, and each gap to the entry before.
        let (mut close, mut most) = (vec![[0u64; WIDEST]; PERIOD], 0);
        with_slice!(&self.columns, |columns| {
            let mut sorted = Vec::new();
            for band in self.bands(height) {
                sorted.clear();
                sorted.extend_from_slice(&columns[self.starts[band.start]..self.starts[band.end]]);
                // Long rows are runs that a stable sort only has to merge.
                if sorted.len() > 64 * band.len() {
                    sorted.sort()
                } else {
                    sorted.sort_unstable()
                }
                let mut shared = 0;
                for [a, b] in sorted.array_windows().filter(|[a, b]| b - a < WIDEST as _) {
                    let (at, gap) = ((u64::from(*b) % PERIOD as u64) as usize, (b - a) as usize);
                    close[at][gap] += 1;
                    shared += u64::from(gap as u32 <= at as u32 % height as u32);
                }
                most = most.max(sorted.len() as u64 - shared);
            }
        });
        BLOCK_SIDES.map(|width| {
            let shared: u64 =
                close.iter().enumerate().flat_map(|(at, gaps)| &gaps[..=at % width as usize]).sum();
            ([height, width], Blocks { all: self.columns.len() - shared, most })
        })
    }

    /// How many diagonals have an entry, and the lowest and the highest of them.
    pub fn diagonals(&self, shape: &[u64]) -> (u64, [i64; 2]) {
        let rows = self.numbers.iter().zip(self.starts.array_windows());
        let all = rows.flat_map(|(row, [start, end])| {
            (*start..*end).map(move |at| self.columns.get(at as u64) + shape[0] - row)
        });
        let possible = shape[0] + shape[1];
        let found: Vec<u64> = if possible / 64 <= self.columns.len() {
            let mut marks = vec![0u64; possible as usize / 64 + 1];
            all.for_each(|at| marks[(at / 64) as usize] |= 1 << (at % 64));
            let words = (0..).zip(marks).filter(|(_, word)| *word != 0);
            words
                .flat_map(|(nth, word): (u64, u64)| {
                    (0..64).filter(move |bit| word >> bit & 1 == 1).map(move |bit| 64 * nth + bit)
                })
                .collect()
        } else {
            let mut sorted: Vec<u64> = all.collect();
            sorted.sort_unstable();
            sorted.dedup();
            sorted
        };
        let unbiased = |at: Option<&u64>| at.map_or(0, |at| at.wrapping_sub(shape[0]) as i64);
        (found.len() as u64, [found.first(), found.last()].map(unbiased))
    }

    /// The slots of ELL in which each slice of rows is only as wide as its own longest.
    pub fn sliced_slots(&self) -> u64 {
        let longest = |band: std::ops::Range<usize>| {
            band.map(|row| self.starts[row + 1] - self.starts[row]).max()
        };
        self.bands(SLICE).filter_map(longest).map(|len| len as u64 * SLICE).sum()
    }
}
