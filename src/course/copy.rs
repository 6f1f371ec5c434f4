//! Say which op copies.

use std::rc::Rc;

use fastrand::Rng;

use super::exercise::{Question, program_figure};
use super::sheet::{picked, picking};
use super::{Input, Layout, Marked, Mistake, Table};
use crate::error::Result;
use crate::program::{Decision, Run, Snippet, Study, Surroundings};

const LINES: usize = 6;

pub struct WhichCopies {
    run: Run,
    /// A decision for each line.
    decisions: Vec<Decision>,
    at: usize,
}

impl WhichCopies {
    /// Draws writes and reads of earlier tensors. That is fair if just one of several writes copies.
    pub fn new(rng: &mut Rng) -> Result<Option<Self>> {
        let (mut tensors, mut lines) = (vec!["%t".to_owned()], Vec::new());
        for (line, letter) in ('a'..).take(LINES).enumerate() {
            let back = rng.u32(..tensors.len().min(2) as u32) as usize;
            let (name, of) = (format!("%{letter}"), &tensors[tensors.len() - 1 - back]);
            if line + 1 < LINES && rng.u32(..3) > 0 {
                lines.push(format!("{name} = tensor.insert %x into {of}[%i] : tensor<4xi32>"));
                tensors.push(name);
            } else {
                lines.push(format!("{name} = tensor.extract {of}[%i] : tensor<4xi32>"));
            }
        }
        let study = Study::new(&Snippet::new(lines.join("\n")))?;
        let decisions = study.decisions();
        let copying: Vec<_> =
            (0..LINES).filter(|at| decisions[*at].flags().contains(&"false")).collect();
        // A result that nothing uses would make the question one about dead code.
        let is_used = |name: &String| lines.iter().any(|line| line.contains(&format!("{name}[")));
        Ok(match copying[..] {
            [at] if tensors.len() > 3 && tensors.iter().all(is_used) => {
                Some(Self { run: Run::new(Rc::new(study), Surroundings::default()), decisions, at })
            }
            _ => None,
        })
    }

    fn text(&self) -> &str {
        &self.run.study.snippet().text
    }
}

impl Question for WhichCopies {
    fn task(&self) -> String {
        "The buffer of `%t` may be written. Pick the one op that has to copy its tensor.".to_owned()
    }

    fn tables(&self) -> Vec<Table> {
        vec![Table::new("Program", Layout::Lines, Input::PickOne, self.text().lines())]
    }

    fn solution(&self) -> Vec<String> {
        picking(LINES, |line| line == self.at)
    }

    fn mark(&self, answer: &[String]) -> Marked {
        let at = picked(answer).ok_or_else(|| Mistake::nothing_picked("line"))?;
        let why = self.decisions[at].why();
        if at == self.at {
            return Ok(why);
        }
        let copy = (0..=self.run.last()).find(|step| self.run.step(*step).tally.copies > 0);
        let hint = format!("Line {} copies nothing. {why}", at + 1);
        Err(Mistake::at(at, hint, copy.map(|step| program_figure(self.text(), step))))
    }
}
