//! Runs a function. Every tensor is a view of a buffer, and the analysis says which operands get
//! a new one first, so an op's own code knows nothing of copies.

mod arguments;
mod copies;
mod data;
mod dense;
mod memory;
mod setup;
mod sparse;
mod step;
mod strip;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub use self::data::{Datum, Grid, spell_shape};
pub use self::memory::{Cell, Content, Memory, Source, Tally, View, cells, point, points};
pub use self::setup::{Budget, Input, Setup};
pub use self::sparse::{Sparse, nonzeros};
pub use self::step::{Card, Remark, Shown, Step, Stop};
pub use self::strip::{Mark, Strip};
use super::analysis::Analysis;
use super::ir::{Arg, BlockId, Op, OpId, Program, Role, ValueId};
use crate::error::Error;
use crate::tensor::Slice;
use crate::words::{capitalised, grouped};

pub type Flow<T = ()> = Result<T, Halt>;

/// Why an op did not finish.
pub enum Halt {
    /// It needs a number that is unknown, so its results are unknown too.
    Unknown,
    /// It would write through a view of this tensor.
    Corrupts(ValueId),
    Trouble(String),
    /// The run is over, by a fault that has been told or because the wanted step is reached.
    Over,
}

/// Why a run ended early.
#[derive(Clone, Debug)]
pub struct Fault {
    pub error: Error,
    /// How far a number was from what it had to be, which guides the search for better inputs.
    pub miss: u64,
}

pub struct Machine<'p> {
    pub program: &'p Program,
    pub analysis: &'p Analysis,
    pub setup: Setup,
    pub memory: Memory,
    data: Vec<Datum>,
    /// The op that is running, and the operands that it got new buffers for.
    pub id: OpId,
    replaced: Vec<(usize, Datum)>,
    /// For an op that has yet to run, an operand that was copied for it in advance.
    pub spared: BTreeMap<OpId, (usize, Datum)>,
    /// What the last terminator passed on.
    passed: Vec<Datum>,
    /// The place in the iteration space of the linalg op that is running.
    pub point: Vec<i64>,
    /// The globals in use, and the memory that each `to_tensor` has exposed.
    pub globals: BTreeMap<String, Datum>,
    pub exposed: Vec<(OpId, View)>,
    pub printed: Vec<String>,
    /// How many regions and calls are open, and whether one computes single elements.
    depth: usize,
    pub quiet: bool,
    /// The colour of the numbers that each op or argument makes.
    origins: BTreeMap<ValueId, u8>,
    /// The made-up numbers that were asked for.
    pub inputs: Vec<Input>,
    /// How many different ops have been reached.
    pub furthest: usize,
    reached: Vec<bool>,
    pub outline: Vec<Stop>,
    pub warnings: Vec<Error>,
    pub fault: Option<Fault>,
    /// The step to stop at, and its picture once it is reached.
    wanted: Option<usize>,
    pub step: Option<Step>,
    /// When a step is wanted: each tensor as it was made, and the latest slice inside a loop.
    snapshots: BTreeMap<ValueId, Rc<Grid>>,
    window: Option<(ValueId, Slice)>,
}

impl<'p> Machine<'p> {
    pub fn new(
        program: &'p Program,
        analysis: &'p Analysis,
        setup: Setup,
        wanted: Option<usize>,
    ) -> Self {
        Self {
            program,
            analysis,
            setup,
            wanted,
            memory: Memory::default(),
            data: vec![Datum::Scalar(Cell::UNKNOWN); program.values.len()],
            id: 0,
            replaced: Vec::new(),
            spared: BTreeMap::new(),
            passed: Vec::new(),
            point: Vec::new(),
            globals: BTreeMap::new(),
            exposed: Vec::new(),
            printed: Vec::new(),
            depth: 0,
            quiet: false,
            origins: BTreeMap::new(),
            inputs: Vec::new(),
            furthest: 0,
            reached: vec![false; program.ops.len()],
            outline: Vec::new(),
            warnings: Vec::new(),
            fault: None,
            step: None,
            snapshots: BTreeMap::new(),
            window: None,
        }
    }

    /// Runs a function on made-up arguments, and returns what it returns and under which names.
    pub fn start(&mut self, function: usize) -> Flow<Vec<(Datum, ValueId)>> {
        let (program, body) = (self.program, self.program.functions[function].body);
        let ops = program.blocks[body].ops.iter().map(|op| &program.ops[*op]);
        self.id = program.blocks[body].inside.start;
        let arguments = self.make_arguments(body).map_err(|halt| self.settle(halt))?;
        self.bind(body, arguments);
        let returned = self.ops(body)?;
        if let Some(last) = program.last_op(body).filter(|op| op.role == Role::Return) {
            return Ok(returned
                .into_iter()
                .zip(last.operands.iter().map(|operand| operand.value))
                .collect());
        }
        let used: BTreeSet<ValueId> =
            program.ops.iter().flat_map(|op| &op.operands).map(|operand| operand.value).collect();
        let unused = ops.flat_map(|op| &op.results).filter(|value| !used.contains(value));
        Ok(unused.map(|value| (self.data[*value].clone(), *value)).collect())
    }

    /// Every cell of each value.
    pub fn lay_flat(&mut self, values: Vec<(Datum, ValueId)>) -> Flow<Vec<Grid>> {
        let mut flat = |(datum, value)| match datum {
            Datum::Scalar(cell) => Ok(Grid::whole(&[], vec![cell])),
            Datum::Vector(grid) => Ok(Grid::clone(&grid)),
            _ => self
                .view_of(&datum, value)
                .and_then(|view| Ok(Grid::whole(&view.sizes, self.memory.read(&view)?))),
        };
        let grids: Flow<Vec<Grid>> = values.into_iter().map(&mut flat).collect();
        grids.map_err(|halt| self.settle(halt))
    }

    pub fn op(&self) -> &'p Op {
        &self.program.ops[self.id]
    }

    /// Runs a region of the op, or a function that it calls, and returns what that passes on.
    pub fn enter(&mut self, block: BlockId, arguments: Vec<Datum>) -> Flow<Vec<Datum>> {
        self.bind(block, arguments);
        self.resume(block)
    }

    /// Like [`enter`](Self::enter), where the arguments have been [bound](Self::bind).
    pub fn resume(&mut self, block: BlockId) -> Flow<Vec<Datum>> {
        if self.depth == crate::limits::MAX_NESTING {
            return Err(Halt::Trouble(format!(
                "calls and regions are limited to {} deep",
                self.depth
            )));
        }
        let (id, replaced) = (self.id, std::mem::take(&mut self.replaced));
        self.depth += 1;
        self.memory.work += 1;
        let passed = self.check_budget().and_then(|()| self.ops(block));
        (self.id, self.replaced, self.depth) = (id, replaced, self.depth - 1);
        passed
    }

    /// Runs a called function. Its values are put back afterwards, in case it was running already.
    pub fn call(&mut self, body: BlockId, arguments: Vec<Datum>) -> Flow<Vec<Datum>> {
        let saved = (self.data.clone(), self.snapshots.clone());
        self.memory.work += self.data.len() as u64 / 4;
        let returned = self.enter(body, arguments);
        (self.data, self.snapshots) = saved;
        returned
    }

    /// Runs a region that computes one element, without steps.
    pub fn compute(
        &mut self,
        block: BlockId,
        arguments: impl Iterator<Item = Cell>,
    ) -> Flow<Vec<Cell>> {
        let quiet = std::mem::replace(&mut self.quiet, true);
        let passed = self.enter(block, arguments.map(Datum::Scalar).collect());
        self.quiet = quiet;
        Ok(passed?.iter().map(Datum::cell).collect())
    }

    /// Ends a region with these operands.
    pub fn pass(&mut self, args: &[Arg]) {
        self.passed = args.iter().map(|arg| self.datum(*arg).clone()).collect();
    }

    pub fn bind(&mut self, block: BlockId, arguments: Vec<Datum>) {
        for (value, datum) in self.program.blocks[block].arguments.iter().zip(arguments) {
            self.assign(*value, datum);
            self.keep_snapshot(*value);
        }
    }

    fn ops(&mut self, block: BlockId) -> Flow<Vec<Datum>> {
        self.passed.clear();
        for &id in &self.program.blocks[block].ops {
            self.id = id;
            self.replaced = self.spared.remove(&id).into_iter().collect();
            self.execute().map_err(|halt| self.settle(halt))?;
        }
        Ok(std::mem::take(&mut self.passed))
    }

    fn execute(&mut self) -> Flow {
        let op = self.op();
        self.furthest += usize::from(!std::mem::replace(&mut self.reached[self.id], true));
        self.memory.work += 1;
        self.check_budget()?;
        if op.shroud.is_some() {
            return Err(Halt::Trouble(
                "a function of several blocks cannot be run here; use `scf.if` and `scf.for`"
                    .to_owned(),
            ));
        }
        self.copy_operands()?;
        match op.meaning.run.as_ref().map_or(Err(Halt::Unknown), |run| run(self)) {
            Err(Halt::Unknown) => self.give_unknowns()?,
            outcome => outcome?,
        }
        op.results.iter().for_each(|value| self.keep_snapshot(*value));
        self.copy_slice()
    }

    fn check_budget(&self) -> Flow {
        let (limit, unit) = match self.setup.budget {
            budget if self.outline.len() >= budget.steps => (budget.steps as u64, "steps"),
            budget if self.memory.work > budget.work => (budget.work, "operations on elements"),
            _ => return Ok(()),
        };
        Err(Halt::Trouble(format!(
            "the run stops here, since its budget of {} {unit} is spent; use smaller sizes or bounds",
            grouped(limit)
        )))
    }

    /// Turns what stopped an op into the last step.
    fn settle(&mut self, halt: Halt) -> Halt {
        match halt {
            Halt::Trouble(message) => self.fail(Remark::new(message), 0),
            Halt::Corrupts(tensor) => self.corrupt(tensor, Remark::default()),
            Halt::Unknown | Halt::Over => Halt::Over,
        }
    }

    /// Ends the run at a write through a view of a tensor.
    pub fn corrupt(&mut self, tensor: ValueId, remark: Remark) -> Halt {
        let sentence = format!(
            "this write is undefined behaviour: the memref is a read-only view of {0}, so it would change {0}, a value that must never change",
            self.program.name(tensor),
        );
        self.fail(Remark { sentence, ..remark }.showing(tensor, "would be corrupted"), 0)
    }

    /// Ends the run with a step whose sentence is an error's message.
    pub fn fail(&mut self, remark: Remark, miss: u64) -> Halt {
        self.fault = Some(Fault { error: self.program.error_at(self.id, &remark.sentence), miss });
        self.quiet = false;
        let sentence = format!("{}.", capitalised(&remark.sentence));
        let _ = self.tell(|_| Remark { sentence, is_fault: true, ..remark });
        Halt::Over
    }

    /// Points something out, once for each op, and goes on.
    pub fn warn(&mut self, message: String) {
        let line = Some(self.op().line);
        if self.warnings.len() < 50 && !self.warnings.iter().any(|warning| warning.line() == line) {
            self.warnings.push(self.program.error_at(self.id, message));
        }
    }

    /// Makes a step. The remark is only put together for the step that is wanted.
    pub fn tell(&mut self, remark: impl FnOnce(&Self) -> Remark) -> Flow {
        if self.quiet {
            return Ok(());
        }
        self.outline.push(Stop { op: self.id, depth: self.depth });
        if self.wanted != Some(self.outline.len() - 1) {
            return Ok(());
        }
        self.step = Some(self.picture(remark(self)));
        Err(Halt::Over)
    }

    /// Makes a step that is only a sentence.
    pub fn say(&mut self, sentence: impl FnOnce(&Self) -> String) -> Flow {
        self.tell(|m| Remark::new(sentence(m)))
    }

    /// Whether the op is outside every loop and call, where it is worth telling element by element.
    pub fn is_outermost(&self) -> bool {
        self.depth == 0
    }

    /// Keeps a slice on screen while the ops after it in a loop work on it.
    pub fn follow(&mut self, big: Arg, slice: &Slice) {
        self.window = (self.depth > 0).then(|| (self.op().value(big), slice.clone()));
    }
}
