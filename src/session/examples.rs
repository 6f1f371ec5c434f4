//! Small tensors, each made to show one format.

use super::Source;
use crate::encoding::{Encoding, Spelling};
use crate::tensor::{ElementType, Entry, Shape, Tensor};

/// A named tensor and the format that suits it.
#[derive(Debug, PartialEq, Eq)]
pub struct Example {
    /// Its name in the menu.
    pub name: &'static str,
    format: &'static str,
    shape: &'static [u64],
    /// Each entry's coordinates and then its value.
    entries: &'static str,
}

impl Example {
    /// The tensor.
    pub fn source(&self) -> Source {
        let entry = |text: &str| {
            let mut numbers: Vec<i64> = text.split_whitespace().flat_map(str::parse).collect();
            let value = numbers.pop().unwrap_or_default();
            Entry::new(numbers.iter().map(|at| at.unsigned_abs()).collect::<Vec<_>>(), value)
        };
        let tensor = Shape::new(self.shape).and_then(|shape| {
            Tensor::typed(shape, ElementType::F64, self.entries.split(',').map(entry))
        });
        Source::held(self.name.to_owned(), Vec::new(), tensor.expect("examples are valid"))
    }

    /// The format.
    pub fn encoding(&self) -> Encoding {
        Spelling::parse(self.format, Some(self.shape.len())).expect("examples are valid").encoding
    }
}

/// The examples. The first is what the page opens with.
pub static EXAMPLES: [Example; 10] = [
    Example {
        name: "A first matrix",
        format: "csr",
        shape: &[5, 6],
        entries: "3 4 7, 0 0 1, 1 2 4, 4 3 8, 0 3 2, 1 5 5, 3 0 6, 1 1 3",
    },
    Example { name: "Sparse vector", format: "csf", shape: &[10], entries: "1 4, 4 7, 5 1, 8 3" },
    Example {
        name: "Mostly empty rows",
        format: "dcsr",
        shape: &[9, 8],
        entries: "1 2 1, 1 6 2, 6 0 3, 6 3 4, 6 7 5",
    },
    Example {
        name: "Duplicates and a stored zero",
        format: "coo",
        shape: &[3, 4],
        entries: "0 1 5, 2 3 4, 1 0 2, 0 1 7, 1 2 0",
    },
    Example {
        name: "Blocks",
        format: "bsr",
        shape: &[4, 6],
        entries: "0 0 1, 0 1 2, 1 1 3, 0 4 4, 1 5 5, 2 2 6, 2 3 7, 3 2 8",
    },
    Example {
        name: "Tridiagonal",
        format: "dia",
        shape: &[5, 5],
        entries: "0 0 2, 1 1 2, 2 2 2, 3 3 2, 4 4 2, 0 1 -1, 1 2 -1, 2 3 -1, 3 4 -1, 1 0 -3, 2 1 -3, 3 2 -3, 4 3 -3",
    },
    Example {
        name: "Rows of similar length",
        format: "ell",
        shape: &[4, 6],
        entries: "0 0 1, 0 4 2, 1 1 3, 1 2 4, 1 5 5, 2 3 6, 3 0 7, 3 5 8",
    },
    Example {
        name: "Pruned weights (2:4)",
        format: "2:4",
        shape: &[3, 8],
        entries: "0 0 3, 0 2 -1, 0 5 4, 0 7 2, 1 1 -5, 1 2 9, 1 4 6, 2 0 1, 2 3 -2, 2 6 7, 2 7 8",
    },
    Example {
        name: "Rank 3, permuted",
        format: "(i, j, k) -> (k : compressed, i : compressed, j : compressed)",
        shape: &[2, 3, 4],
        entries: "0 0 0 1, 0 0 3 2, 0 2 0 3, 1 0 1 4, 1 1 3 5, 1 2 3 6, 1 2 0 7",
    },
    Example {
        name: "Rank 4",
        format: "csf",
        shape: &[2, 2, 3, 3],
        entries: "0 0 0 1 1, 0 0 2 2 2, 0 1 1 0 3, 0 1 1 2 4, 1 1 0 0 5, 1 1 2 1 6",
    },
];
