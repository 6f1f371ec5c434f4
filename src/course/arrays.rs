//! Fill in the arrays for this tensor.

use fastrand::Rng;

use super::exercise::Question;
use super::matrix::{Matrix, says};
use super::{Input, Marked, Mistake, Table};
use crate::error::Result;
use crate::storage::Array;

pub struct FillIn(Matrix);

impl FillIn {
    pub fn new(rng: &mut Rng, turn: usize) -> Result<Self> {
        Matrix::scattered(rng, turn).map(Self)
    }
}

impl Question for FillIn {
    fn task(&self) -> String {
        format!("Fill in the arrays of this {}.", self.0.describe())
    }

    fn tables(&self) -> Vec<Table> {
        [vec![self.0.grid(Input::Read)], self.0.arrays(&self.0.raw(), Input::Type)].concat()
    }

    fn solution(&self) -> Vec<String> {
        let number = |(array, slot)| self.0.storage.get(array, slot).to_string();
        self.0.slots().into_iter().map(number).collect()
    }

    fn mark(&self, answer: &[String]) -> Marked {
        let storage = &self.0.storage;
        let mut slots = self.0.slots().into_iter().enumerate();
        let Some((at, (array, slot))) =
            slots.find(|(at, (array, slot))| !says(&answer[*at], storage.get(*array, *slot)))
        else {
            return Ok("These are the arrays that MLIR stores.".to_owned());
        };
        let rule = match array {
            Array::Positions(_) => {
                "A position counts the level's coordinates in all the segments before it.".into()
            }
            Array::Coordinates(level) => format!(
                "This level lists `{}`, in the order of storage.",
                storage.encoding().spell_expr(level)
            ),
            Array::Values => "Values follow the order of the levels, and padding is 0.".into(),
        };
        let fault = if answer[at].is_empty() { "is empty" } else { "is the first wrong slot" };
        let hint = format!("`{array}[{slot}]` {fault}. {rule}");
        Err(Mistake::at(at, hint, self.0.writing(array, slot)))
    }
}
