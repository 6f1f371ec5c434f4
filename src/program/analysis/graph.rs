//! Every use of a tensor in one function, and which results would share which operand's buffer.

use std::collections::{BTreeMap, BTreeSet};

use crate::program::ir::{Alias, Arg, OpId, Program, Reads, Role, ValueId};
use crate::program::types::Kind;

pub type UseId = usize;

/// What is assumed of the ops that we do not know. What holds in both worlds is certain.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum World {
    /// They touch nothing.
    Hopeful,
    /// They read and write every operand, and may return any of them.
    Wary,
}

/// One tensor operand of one op.
pub struct Use {
    pub op: OpId,
    pub arg: Arg,
    pub value: ValueId,
    /// Whether the contents are needed, by the op or by what reads its result.
    pub reads: bool,
    /// The op at which the read ends, which is a later one for a lasting view.
    pub until: OpId,
    pub writes: bool,
    pub forced: bool,
    /// The results that share the buffer if the op works in place, and whether each is all of it.
    pub aliases: Vec<(ValueId, bool)>,
}

/// What a function does to one of its arguments.
#[derive(Clone, Default, PartialEq)]
pub struct Access {
    pub reads: bool,
    pub writes: bool,
    /// The results that share its buffer, and whether each is all of it.
    pub results: Vec<(usize, bool)>,
}

pub struct Graph<'p> {
    pub program: &'p Program,
    pub uses: Vec<Use>,
    corrects: bool,
    /// For each value, the uses that it would share a buffer with.
    sources: BTreeMap<ValueId, Vec<(UseId, bool)>>,
    read: BTreeSet<ValueId>,
    /// The results of ops that the analysis cannot see into.
    pub foreign: BTreeSet<ValueId>,
    definitions: BTreeMap<ValueId, Vec<ValueId>>,
    /// The values that are written anew, not only seen through another type.
    defining: BTreeSet<ValueId>,
}

impl<'p> Graph<'p> {
    /// `callees` has the accesses of each function analysed so far, or is `None` if function
    /// boundaries are not bufferized: then calls and returns are ops that MLIR cannot see into.
    pub fn new(
        program: &'p Program,
        ops: &[OpId],
        world: World,
        callees: Option<&BTreeMap<usize, Vec<Access>>>,
        corrects: bool,
    ) -> Self {
        let (sources, read, foreign, definitions, defining) = Default::default();
        let mut graph = Self {
            program,
            corrects,
            uses: Vec::new(),
            sources,
            read,
            foreign,
            definitions,
            defining,
        };
        // A use needs to know whether its results are read, so the last op comes first.
        ops.iter().rev().for_each(|op| graph.add(*op, world, callees));
        for (id, used) in graph.uses.iter().enumerate().rev() {
            used.aliases.iter().for_each(|(value, whole)| {
                graph.sources.entry(*value).or_default().push((id, *whole))
            });
        }
        for op in program.by_ending(ops) {
            program.ops[op].results.iter().for_each(|value| graph.define(op, *value));
        }
        graph
    }

    fn add(&mut self, id: OpId, world: World, callees: Option<&BTreeMap<usize, Vec<Access>>>) {
        let (program, op) = (self.program, &self.program.ops[id]);
        let tensors =
            || op.results.iter().copied().filter(|value| program.values[*value].ty.is_tensor());
        let (is_unknown, is_boundary) =
            (program.is_unknown(id), matches!(op.role, Role::Call(_) | Role::Return));
        let is_foreign = (is_unknown && world == World::Wary) || (is_boundary && callees.is_none());
        self.foreign.extend(tensors().filter(|_| is_foreign));
        for (arg, operand) in op.operands.iter().enumerate().rev() {
            if !program.values[operand.value].ty.is_tensor() {
                continue;
            }
            let mut used = Use {
                op: id,
                arg: Arg(arg),
                value: operand.value,
                reads: false,
                until: id,
                writes: false,
                forced: operand.effect.forced && !is_foreign,
                aliases: Vec::new(),
            };
            let access = match &op.role {
                Role::Call(name) => {
                    Some(program.function(name).and_then(|callee| callees?.get(&callee)?.get(arg)))
                }
                _ => None,
            };
            match access {
                _ if is_unknown && !is_foreign => {}
                Some(Some(access)) => {
                    (used.reads, used.writes) = (access.reads, access.writes);
                    used.aliases.extend(
                        access.results.iter().map(|(nth, whole)| (op.results[*nth], *whole)),
                    );
                }
                _ if is_foreign || access.is_some() => {
                    (used.reads, used.writes) = (true, true);
                    used.aliases.extend(tensors().map(|value| (value, false)));
                }
                _ => self.follow_effect(&mut used),
            }
            used.reads |=
                !used.writes && used.aliases.iter().any(|(value, _)| self.is_read(*value));
            self.read.extend(used.reads.then_some(used.value));
            self.uses.push(used);
        }
    }

    fn follow_effect(&self, used: &mut Use) {
        let (program, op) = (self.program, &self.program.ops[used.op]);
        let effect = op.operands[used.arg.0].effect;
        used.writes = effect.writes;
        used.reads = match effect.reads {
            Reads::Through(argument) => self.is_read(argument),
            Reads::Unnoticed => self.corrects,
            reads => reads != Reads::No,
        };
        if effect.reads == Reads::Lastingly {
            used.until = program.last_use_of_views(used.op);
        }
        used.aliases.extend(effect.alias.and_then(|alias| match alias {
            Alias::Whole(nth) => Some((*op.results.get(nth)?, true)),
            Alias::Part(nth) => Some((*op.results.get(nth)?, false)),
            Alias::Yielded(nth) => {
                Some((*program.ops[program.parent(used.op)?].results.get(nth)?, true))
            }
        }));
    }

    fn define(&mut self, op: OpId, value: ValueId) {
        let (program, sources) = (self.program, self.sources(value));
        let written_inside = |inner: ValueId| {
            let owner =
                program.values[inner].op.or(program.blocks[program.values[inner].block].parent);
            owner.is_some_and(|owner| program.holds(op, owner)) && self.defines(inner)
        };
        let is_written = |(id, _): &(UseId, bool)| {
            let used = &self.uses[*id];
            used.writes
                || (used.op != op
                    && self
                        .trace(used.value, written_inside, |_, _, _| true)
                        .into_iter()
                        .any(written_inside))
        };
        if !program.values[value].blank && (sources.is_empty() || sources.iter().any(is_written)) {
            self.defining.insert(value);
        } else {
            let found: BTreeSet<_> =
                sources.iter().flat_map(|(id, _)| self.definitions(self.uses[*id].value)).collect();
            self.definitions.insert(value, found.into_iter().collect());
        }
    }

    pub fn is_read(&self, value: ValueId) -> bool {
        self.read.contains(&value)
    }

    pub fn sources(&self, value: ValueId) -> &[(UseId, bool)] {
        self.sources.get(&value).map_or(&[], Vec::as_slice)
    }

    /// Whether a value's contents were written for it. An argument's were.
    pub fn defines(&self, value: ValueId) -> bool {
        self.program.values[value].op.is_none() || self.defining.contains(&value)
    }

    /// The values whose contents this one has. A blank tensor has none.
    pub fn definitions(&self, value: ValueId) -> impl Iterator<Item = ValueId> + Clone {
        let seen_through = self.definitions.get(&value);
        seen_through.into_iter().flatten().copied().chain(seen_through.is_none().then_some(value))
    }

    /// Goes back from a value through the operands that `follows` accepts, and returns where each
    /// way ends: at a value that is `wanted`, that has no source, or that was reached before.
    pub fn trace(
        &self,
        from: ValueId,
        wanted: impl Fn(ValueId) -> bool,
        follows: impl Fn(ValueId, &Use, bool) -> bool,
    ) -> Vec<ValueId> {
        let (mut pending, mut seen, mut ends) = (vec![from], BTreeSet::new(), Vec::new());
        while let Some(value) = pending.pop() {
            if !seen.insert(value) || wanted(value) || self.sources(value).is_empty() {
                ends.push(value);
                continue;
            }
            for (used, whole) in
                self.sources(value).iter().map(|(id, whole)| (&self.uses[*id], *whole))
            {
                if follows(value, used, whole) && !pending.contains(&used.value) {
                    pending.push(used.value);
                }
            }
        }
        ends
    }
}

impl Program {
    /// Whether we cannot tell what an op does.
    pub(in crate::program) fn is_unknown(&self, op: OpId) -> bool {
        match &self.ops[op].role {
            Role::Call(name) => self.function(name).is_none(),
            role => *role == Role::Opaque,
        }
    }

    /// The last op that uses the memref that `op` gives, or a view of it.
    fn last_use_of_views(&self, op: OpId) -> OpId {
        let (mut views, mut last) = (BTreeSet::from_iter(self.ops[op].results.iter().copied()), op);
        for (id, user) in self.ops.iter().enumerate().skip(op) {
            if user.operands.iter().any(|operand| views.contains(&operand.value)) {
                last = id;
                views.extend(
                    user.results
                        .iter()
                        .filter(|value| self.values[**value].ty.kind != Kind::Scalar),
                );
            }
        }
        // A use inside a region counts as lasting until the op around it has ended.
        let around = std::iter::successors(Some(last), |inner| self.parent(*inner));
        around.take_while(|outer| !self.holds(*outer, op)).last().unwrap_or(op)
    }
}
