//! Draw the tensor from these arrays.

use fastrand::Rng;

use super::exercise::Question;
use super::matrix::{Matrix, says};
use super::{Input, Marked, Mistake, Table};
use crate::error::Result;
use crate::words::join;

pub struct Draw(Matrix);

impl Draw {
    pub fn new(rng: &mut Rng, turn: usize) -> Result<Self> {
        Matrix::scattered(rng, turn).map(Self)
    }
}

impl Question for Draw {
    fn task(&self) -> String {
        let matrix = self.0.describe();
        format!("These are the arrays of a {matrix}. Type each nonzero into its cell.")
    }

    fn tables(&self) -> Vec<Table> {
        [self.0.arrays(&self.0.raw(), Input::Read), vec![self.0.grid(Input::Type)]].concat()
    }

    fn solution(&self) -> Vec<String> {
        self.0.grid(Input::Read).slots
    }

    fn mark(&self, answer: &[String]) -> Marked {
        let is_right =
            |(text, cell): (&String, _)| says(if text.is_empty() { "0" } else { text }, cell);
        let Some(at) = answer.iter().zip(self.0.cells()).position(|pair| !is_right(pair)) else {
            return Ok("That is the matrix that these arrays store.".to_owned());
        };
        let hint = format!(
            "The first wrong cell is in {}. Look it up in the arrays, one level at a time.",
            self.0.grid(Input::Read).name(at)
        );
        let cell = join(self.0.tensor.shape().unflatten(at as u64), ", ");
        let lookup = [("walk", "locate".to_owned()), ("cell", cell), ("step", "last".to_owned())];
        Err(Mistake::at(at, hint, Some(self.0.figure(lookup))))
    }
}
