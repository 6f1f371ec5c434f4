//! In place or copy: the decisions that MLIR's One-Shot Bufferize makes.
//!
//! Uses are decided from the last op to the first. A use is in place unless that would let some
//! write reach a buffer that is read later, or one that may not be written.

mod conflict;
mod graph;
mod sets;
mod why;

use std::collections::BTreeMap;

use self::graph::{Access, Graph, UseId, World};
use self::sets::Sets;
use super::ir::{BlockId, OpId, Program, Role, ValueId};
use crate::error::Error;

/// What the answers depend on besides the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// MLIR's `bufferize-function-boundaries`.
    pub boundaries: bool,
    /// Whether decisions that MLIR wrote into the text replace ours.
    pub annotations: bool,
    /// Whether the reads that MLIR overlooks count too.
    pub corrects: bool,
}

/// The decision for one tensor operand.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    /// `None` if it depends on an op that we do not know.
    pub in_place: Option<bool>,
    /// Whether a new buffer would need the old contents too.
    pub copies: bool,
    /// Whether the op writes to the buffer.
    pub writes: bool,
    /// Whether the op writes to the buffer or passes it on, so that there was something to decide.
    pub matters: bool,
    /// The reason, with `` `code` `` marked.
    pub why: String,
    pub(super) write: Option<OpId>,
    pub(super) read: Option<OpId>,
}

/// The decisions for a program.
#[derive(Default)]
pub struct Analysis {
    /// For each op and operand, a verdict if that is a tensor.
    pub(super) verdicts: Vec<Vec<Option<Verdict>>>,
    /// For each value, the earliest one that certainly has the very same buffer.
    roots: Vec<ValueId>,
    /// Why MLIR would not bufferize the program as it is.
    pub objections: Vec<Error>,
    pub(super) boundaries: bool,
}

/// The accesses of the functions analysed so far, in each world.
type Callees = [BTreeMap<usize, Vec<Access>>; 2];

impl Analysis {
    /// Decides every use in every function, callees first.
    pub fn of(program: &Program, options: Options) -> Self {
        let mut analysis = Self {
            verdicts: program.ops.iter().map(|op| vec![None; op.operands.len()]).collect(),
            roots: (0..program.values.len()).collect(),
            objections: Vec::new(),
            boundaries: options.boundaries,
        };
        let mut ops = vec![Vec::new(); program.functions.len()];
        program.ops.iter().enumerate().for_each(|(id, op)| ops[op.function].push(id));
        let (mut callees, mut waiting) = (Callees::default(), Vec::from_iter(0..ops.len()));
        loop {
            let waits = |op: &OpId| match &program.ops[*op].role {
                Role::Call(name) => program.function(name).is_some_and(|it| waiting.contains(&it)),
                _ => false,
            };
            let Some(ready) = waiting.iter().position(|function| !ops[*function].iter().any(waits))
            else {
                break;
            };
            let function = waiting.remove(ready);
            let accesses = analysis.decide(program, function, &ops[function], options, &callees);
            for (known, accesses) in callees.iter_mut().zip(accesses) {
                known.insert(function, accesses);
            }
        }
        // A function that leads to recursion is assumed to do anything with its arguments.
        for function in waiting {
            analysis.decide(program, function, &ops[function], options, &callees);
        }
        analysis
    }

    /// Whether two values certainly have the very same buffer.
    pub(super) fn are_equivalent(&self, a: ValueId, b: ValueId) -> bool {
        self.roots[a] == self.roots[b]
    }

    /// The tensors that a loop's region passes on in another buffer than it got for them, each
    /// with its place among those carried.
    pub(super) fn strays(&self, program: &Program, block: BlockId) -> Vec<(usize, ValueId)> {
        let parent = program.blocks[block].parent.map(|op| &program.ops[op]);
        let last = program.last_op(block).filter(|last| last.role == Role::Yield);
        let Some((parent, last)) = parent.filter(|parent| parent.role == Role::Loop).zip(last)
        else {
            return Vec::new();
        };
        // A condition and an induction variable come first, and are not carried.
        let passed = &last.operands[usize::from(last.name == "scf.condition")..];
        let given = &program.blocks[block].arguments[usize::from(parent.name == "scf.for")..];
        let is_stray = |(nth, value): &(usize, ValueId)| {
            program.values[*value].ty.is_tensor()
                && !given.get(*nth).is_some_and(|given| self.are_equivalent(*given, *value))
        };
        passed.iter().map(|operand| operand.value).enumerate().filter(is_stray).collect()
    }

    /// Whether every iteration of a loop passes on the very buffers that it got.
    pub(super) fn are_kept(&self, program: &Program, op: OpId) -> bool {
        program.ops[op].regions.iter().all(|block| self.strays(program, *block).is_empty())
    }

    fn decide(
        &mut self,
        program: &Program,
        function: usize,
        all: &[OpId],
        options: Options,
        callees: &Callees,
    ) -> [Vec<Access>; 2] {
        let (ops, shrouded): (Vec<OpId>, Vec<OpId>) =
            all.iter().partition(|op| program.ops[**op].shroud.is_none());
        let body = program.functions[function].body;
        let is_frozen = |graph: &Graph, id: ValueId| {
            let value = &program.values[id];
            let is_argument = value.op.is_none() && value.block == body;
            value.frozen.is_some()
                || graph.foreign.contains(&id)
                || (is_argument && !options.boundaries)
        };
        let mut worlds = [World::Hopeful, World::Wary].map(|world| {
            let callees = options.boundaries.then_some(&callees[world as usize]);
            Sets::new(Graph::new(program, &ops, world, callees, options.corrects), is_frozen)
        });
        let is_certain = callees[0] == callees[1] && !ops.iter().any(|op| program.is_unknown(*op));
        let key = |id: &UseId| {
            let used = &worlds[0].graph.uses[*id];
            let is_forced = used.forced;
            // An op is decided before those inside it, and its operands from left to right.
            (
                !is_forced,
                is_forced && used.writes,
                std::cmp::Reverse(program.ops[used.op].end),
                used.op,
                used.arg.0,
            )
        };
        let mut order = Vec::from_iter(0..worlds[0].graph.uses.len());
        order.sort_by_cached_key(key);
        order.into_iter().for_each(|id| self.decide_use(&mut worlds, id, is_certain, options));
        shrouded.iter().for_each(|op| self.decide_shrouded(program, *op, options));
        self.find_equivalents(&worlds[0], &ops);
        [0, 1]
            .map(|world| self.accesses(&worlds[world], function, all, world == 1 && ops.is_empty()))
    }

    fn decide_use(
        &mut self,
        worlds: &mut [Sets; 2],
        id: UseId,
        is_certain: bool,
        options: Options,
    ) {
        let [sure, wary] = &*worlds;
        let (program, used) = (sure.graph.program, &wary.graph.uses[id]);
        let (op, arg) = (used.op, used.arg.0);
        let mut verdict = Verdict {
            in_place: Some(true),
            copies: used.reads && wary.graph.definitions(used.value).next().is_some(),
            writes: used.writes,
            matters: used.writes || !used.aliases.is_empty(),
            ..Verdict::default()
        };
        // Values that may share a buffer already hide the pairs that this use would bring together.
        let is_masked = |(alias, _): &(ValueId, bool)| {
            wary.share(used.value, *alias)
                && !sure.share(used.value, *alias)
                && wary.is_written(*alias)
        };
        let is_forced = used.forced;
        if let Some(obstacle) = sure.obstacle(id).filter(|_| !program.is_unknown(op)) {
            verdict.in_place = Some(false);
            verdict.explain(&sure.graph, id, obstacle);
            if is_forced {
                let message = format!(
                    "MLIR refuses this op, which has to work in place. {}",
                    verdict.why.trim_end_matches('.')
                );
                self.objections.push(program.error_at(op, message));
            }
        } else if !is_certain
            && !is_forced
            && (program.is_unknown(op)
                || wary.obstacle(id).is_some()
                || used.aliases.iter().any(is_masked))
        {
            verdict.in_place = None;
            verdict.depend_on(program, culprit(wary, id));
        } else {
            verdict.why = why::in_place(program, &sure.graph.uses[id]);
        }
        self.settle(program, op, arg, verdict, options);
        let in_place = self.verdicts[op][arg].as_ref().and_then(|verdict| verdict.in_place);
        for (world, joins) in
            worlds.iter_mut().zip([in_place == Some(true), in_place != Some(false)])
        {
            if joins {
                world.join(id);
            }
        }
    }

    /// Inside an op that we do not know, only a plain read is certain to be in place.
    fn decide_shrouded(&mut self, program: &Program, id: OpId, options: Options) {
        let op = &program.ops[id];
        let is_plain = op.role == Role::Plain || (op.role == Role::Return && options.boundaries);
        for (arg, operand) in
            op.operands.iter().enumerate().filter(|(_, it)| program.values[it.value].ty.is_tensor())
        {
            let only_reads = is_plain && !operand.effect.writes && operand.effect.alias.is_none();
            let why = format!("{} is only read.", program.name(operand.value));
            let mut verdict = Verdict {
                in_place: only_reads.then_some(true),
                copies: true,
                writes: operand.effect.writes,
                matters: !only_reads,
                why,
                ..Verdict::default()
            };
            if let Some(shroud) = op.shroud.filter(|_| !only_reads) {
                verdict.depend_on(program, shroud);
            }
            self.settle(program, id, arg, verdict, options);
        }
    }

    fn settle(
        &mut self,
        program: &Program,
        op: OpId,
        arg: usize,
        mut verdict: Verdict,
        options: Options,
    ) {
        if let Some(Some(in_place)) =
            program.ops[op].annotations.in_place.get(arg).filter(|_| options.annotations)
        {
            verdict.annotate(program, op, arg, *in_place);
        }
        self.verdicts[op][arg] = Some(verdict);
    }

    fn find_equivalents(&mut self, sets: &Sets, ops: &[OpId]) {
        let (graph, program) = (&sets.graph, sets.graph.program);
        for op in program.by_ending(ops) {
            let strays: Vec<_> = program.ops[op]
                .regions
                .iter()
                .flat_map(|block| self.strays(program, *block))
                .collect();
            for (nth, &value) in program.ops[op].results.iter().enumerate() {
                let root = |&(id, whole): &(UseId, bool)| {
                    let is_whole = whole
                        || (program.ops[op].role == Role::Loop
                            && strays.iter().all(|(stray, _)| *stray != nth));
                    (is_whole && sets.in_place[id]).then(|| self.roots[graph.uses[id].value])
                };
                let roots: Vec<_> = graph.sources(value).iter().map(root).collect();
                if let Some(&Some(root)) =
                    roots.first().filter(|first| roots.iter().all(|root| root == *first))
                {
                    self.roots[value] = root;
                }
            }
            if !strays.is_empty() {
                let message = "this loop passes on another buffer than it was given, so each iteration copies; \
                               MLIR refuses that without `allow-return-allocs-from-loops`";
                self.objections.push(program.error_at(op, message));
            }
        }
    }

    /// What the function does to each argument. With `anything`, or with no body, that is the worst.
    fn accesses(&self, sets: &Sets, function: usize, ops: &[OpId], anything: bool) -> Vec<Access> {
        let (program, function) = (sets.graph.program, &sets.graph.program.functions[function]);
        let last = ops
            .last()
            .map(|op| &program.ops[*op])
            .filter(|op| op.role == Role::Return && op.shroud.is_none());
        let is_hidden = anything || ops.is_empty();
        let access = |(&argument, stated): (&ValueId, &Option<(bool, bool)>)| {
            let found =
                (is_hidden || sets.graph.is_read(argument), is_hidden || sets.is_written(argument));
            let (reads, writes) = stated.unwrap_or(found);
            let returned =
                |nth: usize| last.and_then(|op| op.operands.get(nth)).map(|operand| operand.value);
            let shares = |nth: &usize| {
                function.results[*nth].is_tensor()
                    && (is_hidden || returned(*nth).is_some_and(|it| sets.share(it, argument)))
            };
            let shared: Vec<usize> = (0..function.results.len()).filter(shares).collect();
            let is_whole = |nth| {
                shared.len() == 1
                    && returned(nth).is_some_and(|it| self.are_equivalent(it, argument))
            };
            Access {
                reads,
                writes,
                results: shared.iter().map(|nth| (*nth, is_whole(*nth))).collect(),
            }
        };
        program.blocks[function.body].arguments.iter().zip(&function.access).map(access).collect()
    }
}

/// The unknown op that a doubtful use most likely hangs on: one that touches its buffer, or else
/// the nearest.
fn culprit(wary: &Sets, id: UseId) -> OpId {
    let (program, used) = (wary.graph.program, &wary.graph.uses[id]);
    let values = used.aliases.iter().map(|(alias, _)| *alias).chain([used.value]);
    let sharers: Vec<ValueId> = values.flat_map(|value| wary.sharers(value)).copied().collect();
    let distance = |op: &OpId| {
        let unknown = &program.ops[*op];
        let mut values =
            unknown.operands.iter().map(|operand| &operand.value).chain(&unknown.results);
        (
            !values.any(|value| sharers.contains(value)),
            unknown.function != program.ops[used.op].function,
            op.abs_diff(used.op),
        )
    };
    (0..program.ops.len())
        .filter(|op| program.is_unknown(*op))
        .min_by_key(distance)
        .unwrap_or(used.op)
}
