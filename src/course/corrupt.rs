//! Find the corrupt slot.

use fastrand::Rng;

use super::exercise::Question;
use super::matrix::Matrix;
use super::sheet::{picked, picking};
use super::{Input, Marked, Mistake, Table};
use crate::error::Result;
use crate::storage::{Array, Breach, RawArrays};

/// No position or coordinate of a scattered matrix is larger.
const LARGEST: i64 = 8;

pub struct Corrupt {
    matrix: Matrix,
    raw: RawArrays,
    /// The slot that was changed, among all of them, and the rule that it breaks.
    at: usize,
    breach: Breach,
}

impl Corrupt {
    /// Changes a number. That is fair if it breaks a rule, and no other slot could mend the arrays.
    pub fn new(rng: &mut Rng, turn: usize) -> Result<Option<Self>> {
        let matrix = Matrix::scattered(rng, turn)?;
        let (mut slots, map) = (matrix.slots(), matrix.storage.map());
        slots.retain(|(array, _)| *array != Array::Values);
        let at = rng.u32(..slots.len() as u32) as usize;
        let raw = changed(&matrix.raw(), slots[at], rng.i64(0..LARGEST));
        let Err(breach) = raw.decode(map, false) else { return Ok(None) };
        let mends =
            |slot| (0..=LARGEST).any(|to| changed(&raw, slot, to).decode(map, false).is_ok());
        let is_fair = (breach.array, breach.slot) == slots[at]
            && slots.iter().all(|slot| *slot == slots[at] || !mends(*slot));
        Ok(is_fair.then_some(Self { matrix, raw, at, breach }))
    }
}

impl Question for Corrupt {
    fn task(&self) -> String {
        let matrix = self.matrix.describe();
        format!("These arrays should hold a {matrix}, but one number was overwritten. Pick it.")
    }

    fn tables(&self) -> Vec<Table> {
        self.matrix.arrays(&self.raw, Input::PickOne)
    }

    fn solution(&self) -> Vec<String> {
        picking(self.matrix.slots().len(), |slot| slot == self.at)
    }

    fn mark(&self, answer: &[String]) -> Marked {
        let at = picked(answer).ok_or_else(|| Mistake::nothing_picked("slot"))?;
        let (array, slot) = self.matrix.slots()[at];
        if at == self.at {
            return Ok(format!("`{array}[{slot}]` {}.", self.breach.reason));
        }
        let rule = match self.breach.array {
            Array::Positions(_) => {
                "Positions start at 0, never fall, and end at the number of coordinates."
            }
            _ => "Coordinates stay within their level's size, and are sorted within a segment.",
        };
        let hint = format!("No other number in `{array}[{slot}]` would mend the arrays. {rule}");
        Err(Mistake::at(at, hint, self.matrix.writing(self.breach.array, self.breach.slot)))
    }
}

fn changed(raw: &RawArrays, (array, slot): (Array, u64), number: i64) -> RawArrays {
    let mut raw = raw.clone();
    raw.0.entry(array).and_modify(|numbers| numbers[slot as usize] = number.into());
    raw
}
