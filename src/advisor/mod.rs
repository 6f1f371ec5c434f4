//! Which encoding suits a tensor: the exact bytes of many, without building any.
//!
//! The size of a level's arrays follows from how many different coordinates its prefix of levels
//! has. That count depends only on which levels are in the prefix, so one sorted order answers for
//! every kind of every level, and for every other order that starts with the same ones.

mod blocks;
mod candidates;
mod census;
mod cost;
mod others;
mod reads;
mod why;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use self::census::{Census, Task};
use crate::encoding::Encoding;
use crate::error::Result;
use crate::limits::MemoryLimit;
use crate::tensor::{ElementType, Shape, Tensor};

/// The sizes that each side of a block may have.
pub const BLOCK_SIDES: [u64; 9] = [1, 2, 3, 4, 5, 6, 7, 8, 16];

/// A search that can be paused after each of its stages.
///
/// ```
/// use sparsescope::{MemoryLimit, Tensor, advisor::Advisor};
/// let tensor: Tensor = "[[1, 2, 0, 0], [3, 4, 0, 0], [0, 0, 5, 6], [0, 0, 7, 8]]".parse()?;
/// let mut advisor = Advisor::new(tensor.clone().into(), tensor.element(), MemoryLimit::default());
/// while advisor.advance()? {}
/// let best = &advisor.advice().candidates[0];
/// assert_eq!((&*best.name, best.bytes), ("BSR 2×2", 69));
/// # Ok::<(), sparsescope::Error>(())
/// ```
pub struct Advisor {
    census: Census,
    /// The stages still to do, from the last to the next.
    tasks: Vec<Task>,
    stages: usize,
}

/// What has been found so far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    /// The tensor's shape.
    pub shape: Shape,
    /// The type of its values.
    pub element: ElementType,
    /// Its entries, once duplicates are summed.
    pub entries: u64,
    /// Encodings at their narrowest widths, the smallest first.
    pub candidates: Vec<Candidate>,
    /// Formats that levels cannot express. Only their costs are known.
    pub others: Vec<Candidate>,
    /// How many rows or fibres have no entry, 1, 2 to 3, 4 to 7, and so on.
    pub lengths: Vec<u64>,
    /// For each shape of block, the share of its stored values that are entries.
    pub fills: Vec<([u64; 2], f64)>,
    /// How the search was cut, if not everything could be tried.
    pub cut: Option<String>,
    /// The stages that are done, and how many there are.
    pub progress: [usize; 2],
}

/// One format, and what it costs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Candidate {
    /// Its usual name, or else its levels in short.
    pub name: String,
    /// The encoding, unless it is one of the [others](Advice::others).
    pub encoding: Option<Encoding>,
    /// The bytes of all arrays.
    pub bytes: u128,
    /// The bytes of the positions, of the coordinates and of the values.
    pub parts: [u128; 3],
    /// The stored values that are not entries.
    pub padding: u128,
    /// Whether MLIR builds these very arrays.
    pub mlir: bool,
    /// Whether it is well known, so that it is worth showing however it ranks.
    pub is_classic: bool,
    /// For each dimension, about how many array reads it takes to scan one slice along it.
    pub scan_reads: Vec<f64>,
    /// About how many it takes to find an entry.
    pub lookup_reads: Option<f64>,
    /// Why it is good or bad, in a sentence.
    pub why: String,
}

impl Advisor {
    /// A search that has not started.
    pub fn new(tensor: Rc<Tensor>, element: ElementType, limit: MemoryLimit) -> Self {
        let census = Census::new(tensor, element, limit);
        let mut tasks = census.tasks();
        tasks.reverse();
        Self { census, stages: tasks.len(), tasks }
    }

    /// Does the next stage, and returns whether there is another.
    pub fn advance(&mut self) -> Result<bool> {
        self.tasks.pop().map_or(Ok(()), |task| self.census.run(task))?;
        Ok(!self.tasks.is_empty())
    }

    /// The stages that are done, and how many there are.
    pub fn progress(&self) -> [usize; 2] {
        [self.stages - self.tasks.len(), self.stages]
    }

    /// Every format whose size is known by now.
    pub fn advice(&self) -> Advice {
        let census = &self.census;
        let (mut candidates, mut others) = (census.candidates(), census.others());
        // Of equals, what MLIR builds and what has a name come first.
        candidates.sort_by_key(|it| (it.bytes, !it.mlir, !it.is_classic));
        others.sort_by_key(|it| it.bytes);
        Advice {
            shape: census.shape().clone(),
            element: census.element,
            entries: census.entries,
            lengths: census.lengths(),
            fills: census.fills(),
            cut: census.cut(),
            progress: self.progress(),
            candidates,
            others,
        }
    }
}
