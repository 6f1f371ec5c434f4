//! A run of a snippet's function. Only its outline is kept: a step is reached by running again.

use std::ops::Range;
use std::rc::Rc;

use super::ir::ValueId;
use super::machine::{Budget, Datum, Grid, Input, Machine, Setup, Step, Stop, Tally};
use super::search::Search;
use super::{Decision, Study};
use crate::error::Error;
use crate::tensor::Tensor;

/// What a run depends on besides the snippet.
#[derive(Clone, Debug, Default)]
pub struct Surroundings {
    /// The open tensor, for a bound argument and for `sparse_tensor.new`.
    pub tensor: Option<Rc<Tensor>>,
    /// Where the run is cut off.
    pub budget: Budget,
    /// Whether to ignore the decisions, and let every write go to a copy.
    pub on_values: bool,
}

/// A function that has been run.
pub struct Run {
    /// What was run.
    pub study: Rc<Study>,
    /// Every step.
    pub outline: Vec<Stop>,
    /// The numbers that had to be made up.
    pub inputs: Vec<Input>,
    /// What is suspect, though the run went on.
    pub warnings: Vec<Error>,
    /// Why the run ended early.
    pub fault: Option<Error>,
    /// The allocations and copies in all.
    pub tally: Tally,
    /// What the program printed.
    pub printed: String,
    setup: Setup,
}

impl Run {
    /// Runs the function, with indices and sizes in bounds wherever they are left to us.
    pub fn new(study: Rc<Study>, surroundings: Surroundings) -> Self {
        Self::with_results(study, surroundings, false).0
    }

    /// Like [`new`](Self::new), and if `wanted` also the returned values, dense. Bare lines
    /// without a `return` give the values that nothing uses.
    pub fn with_results(
        study: Rc<Study>,
        Surroundings { tensor, budget, on_values }: Surroundings,
        wanted: bool,
    ) -> (Self, Vec<Grid>) {
        let (inputs, bound) = (study.snippet.inputs.clone(), study.snippet.bound.clone());
        let mut setup = Setup { inputs, tensor, bound, on_values, budget };
        let mut search = Search { study: &study, effort: budget.work };
        let (machine, results) = loop {
            let (mut machine, returned) = start(&study, &setup, None);
            let results = returned
                .filter(|_| wanted)
                .and_then(|returned| machine.lay_flat(returned).ok())
                .unwrap_or_default();
            match search.improve(&setup, &machine) {
                Some(better) => setup = better,
                None => break (machine, results),
            }
        };
        let Machine { outline, inputs, warnings, fault, memory, printed, .. } = machine;
        let (fault, tally, printed) =
            (fault.map(|fault| fault.error), memory.tally, printed.concat());
        let run = Self {
            study: Rc::clone(&study),
            outline,
            inputs,
            warnings,
            fault,
            tally,
            printed,
            setup,
        };
        (run, results)
    }

    /// The index of the last step.
    pub fn last(&self) -> usize {
        self.outline.len().saturating_sub(1)
    }

    /// The picture of a step.
    pub fn step(&self, step: usize) -> Step {
        let nothing = || Step {
            sentence: "There is no tensor or memref here to draw.".to_owned(),
            ..Step::default()
        };
        start(&self.study, &self.setup, Some(step.min(self.last()))).0.step.unwrap_or_else(nothing)
    }

    /// The bytes of a step's op, and what was decided for it.
    pub fn op(&self, step: usize) -> Option<(Range<usize>, Option<Decision>)> {
        self.outline.get(step).map(|stop| (self.study.span(stop.op), self.study.decision(stop.op)))
    }

    /// The line that a step's op starts on.
    pub fn line(&self, step: usize) -> Option<u64> {
        self.outline.get(step).map(|stop| self.study.program.ops[stop.op].line)
    }

    /// The name and the first step of each outermost op.
    pub fn phases(&self) -> Vec<(String, usize)> {
        let mut outermost: Vec<_> = self
            .outline
            .iter()
            .enumerate()
            .filter(|(step, stop)| stop.depth == 0 || *step == 0)
            .collect();
        outermost.dedup_by_key(|(_, stop)| stop.op);
        let name = |stop: &Stop| {
            self.study.program.ops[stop.op]
                .name
                .rsplit('.')
                .find(|part| !part.is_empty())
                .unwrap_or("…")
                .to_owned()
        };
        outermost.into_iter().map(|(step, stop)| (name(stop), step)).collect()
    }

    /// The next step that is not inside this one's loop or call.
    pub fn step_over(&self, step: usize) -> usize {
        let depth = self.outline.get(step).map_or(0, |stop| stop.depth);
        (step + 1..self.outline.len())
            .find(|later| self.outline[*later].depth <= depth)
            .unwrap_or(self.last())
    }

    /// The last step of the first run of the op at a byte of the text.
    pub fn step_at(&self, byte: usize) -> Option<usize> {
        let first =
            self.outline.iter().position(|stop| self.study.span(stop.op).contains(&byte))?;
        let alike = self.outline[first..].iter().take_while(|stop| **stop == self.outline[first]);
        Some(first + alike.count() - 1)
    }

    /// The step that is most worth seeing first: a fault, or else the first slice that is
    /// inserted, the first copy, or the end.
    pub fn highlight(&self) -> usize {
        let (program, analysis) = (&self.study.program, self.study.sound_analysis());
        let inserts = |stop: &&Stop| program.ops[stop.op].inserts_slice();
        let copies = |stop: &&Stop| {
            analysis.verdicts[stop.op]
                .iter()
                .flatten()
                .any(|verdict| verdict.in_place == Some(false))
        };
        let stop = self
            .outline
            .iter()
            .find(inserts)
            .or_else(|| self.outline.iter().find(copies))
            .filter(|_| self.fault.is_none());
        stop.and_then(|stop| self.step_at(program.ops[stop.op].start)).unwrap_or(self.last())
    }
}

/// Runs the study's function to its end, or to the `wanted` step.
pub(super) fn start<'p>(
    study: &'p Study,
    setup: &Setup,
    wanted: Option<usize>,
) -> (Machine<'p>, Option<Vec<(Datum, ValueId)>>) {
    let mut machine = Machine::new(&study.program, study.sound_analysis(), setup.clone(), wanted);
    let function = study.function().and_then(|name| study.program.function(name));
    let returned = function.and_then(|function| machine.start(function).ok());
    (machine, returned)
}
