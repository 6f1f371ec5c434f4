//! Looks for made-up numbers with which a run gets further, one change at a time.

use super::Study;
use super::machine::{Fault, Machine, Setup};
use super::run::start;

/// The largest number that is taken from the text, and the longest jump by a miss.
const LARGEST: i64 = 4096;
/// The work that a trial is charged besides its own.
const TRIAL_WORK: u64 = 2000;

pub struct Search<'p> {
    pub study: &'p Study,
    /// The work that may still be spent on trials.
    pub effort: u64,
}

impl Search<'_> {
    /// The setup with one number changed, if that gets further than the run that `failed`.
    pub fn improve(&mut self, setup: &Setup, failed: &Machine) -> Option<Setup> {
        let fault = failed.fault.as_ref().filter(|fault| fault.miss > 0)?;
        let miss = fault.miss.min(LARGEST as u64) as i64;
        let candidates = self.candidates();
        let (mut record, mut best) = (progress(failed), None);
        let chosen = &self.study.snippet.inputs;
        for input in failed.inputs.iter().filter(|it| it.is_index && !chosen.contains_key(&it.name))
        {
            let mut numbers = [&candidates[..], &[input.value - miss, input.value + miss]].concat();
            numbers.retain(|number| *number >= 0 && *number != input.value);
            numbers.sort_by_key(|number| (*number == 0, number.abs_diff(input.value)));
            for number in numbers {
                let mut trial = setup.clone();
                trial.inputs.insert(input.name.clone(), number);
                let (machine, _) = start(self.study, &trial, None);
                if progress(&machine) > record {
                    (record, best) = (progress(&machine), Some(trial));
                }
                self.effort = self.effort.saturating_sub(machine.memory.work + TRIAL_WORK);
                if self.effort == 0 || machine.fault.is_none() {
                    return best;
                }
            }
        }
        best
    }

    /// The sizes and constants in the text, and some common numbers, in order.
    fn candidates(&self) -> Vec<i64> {
        let values = self.study.program.values.iter();
        let mut numbers: Vec<i64> = values
            .flat_map(|value| value.ty.sizes.iter().flatten().copied().chain(value.constant))
            .filter(|number| (0..=LARGEST).contains(number))
            .chain([0, 1, 2, 3, 4, 6, 8, 12, 16, 32, 64])
            .collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }
}

/// Greater for a run that reaches more ops or, with as many, misses by less.
fn progress(machine: &Machine) -> (usize, u64) {
    match &machine.fault {
        Some(Fault { miss, .. }) => (machine.furthest, u64::MAX - miss),
        None => (usize::MAX, 0),
    }
}
