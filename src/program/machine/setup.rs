//! What a run is given: its inputs and its budget.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::tensor::Tensor;

/// How a function is run.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// Numbers for the [inputs](Input) with these names.
    pub inputs: BTreeMap<String, i64>,
    /// What `sparse_tensor.new` reads, and the `bound` argument gets.
    pub tensor: Option<Rc<Tensor>>,
    /// The argument that gets `tensor`.
    pub bound: Option<String>,
    /// Whether every write goes to a copy, as if tensors were nothing but values.
    pub on_values: bool,
    /// Where the run is cut off.
    pub budget: Budget,
}

/// How long a run may go on.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// The most steps.
    pub steps: usize,
    /// The most reads, writes and computations of single elements.
    pub work: u64,
}

impl Budget {
    /// Little enough for a page to run the program again at every keystroke.
    pub const PAGE: Self = Self { steps: 5000, work: 3_000_000 };
}

impl Default for Budget {
    fn default() -> Self {
        Self { steps: 2_000_000, work: 200_000_000 }
    }
}

/// A number that had to be made up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    /// Such as `%i`, or `%t:1` for a `?` size.
    pub name: String,
    /// Its number in this run.
    pub value: i64,
    /// Whether it is an index or a size, which has to be in bounds.
    pub is_index: bool,
}
