//! Whether a write would destroy what a read still needs: the rules of One-Shot Bufferize.
//!
//! They go by the order of ops and by where values come from. Whether the elements that are read
//! and written overlap is never examined, except for a slice that is put back where it was taken.

use super::graph::{Graph, Use};
use crate::program::ir::{BlockId, Index, Insertion, OpId, Program, Role, ValueId};

impl Graph<'_> {
    /// Whether `write` and `read`, if they shared a buffer, would conflict.
    pub fn conflicts(&self, read: &Use, write: &Use) -> bool {
        let program = self.program;
        let mut definitions = self.definitions(read.value);
        if !self.repeats_between(read, write) {
            let is_over = program.happens_before(read.until, write.op);
            if is_over
                || std::ptr::eq(read, write)
                || program.are_exclusive(read.op, write.op)
                || self.is_elementwise(read, write)
            {
                return false;
            }
        }
        let comes_between = |definition: ValueId| {
            let value = &program.values[definition];
            let is_later = match value.op {
                Some(op) => {
                    !program.happens_before(write.op, op)
                        && (op == write.op || !program.holds(op, write.op))
                }
                None => program.blocks[value.block].inside.contains(&write.op),
            };
            is_later && !matches!(write.aliases[..], [(alias, _)] if alias == definition)
        };
        definitions.any(comes_between) && !self.are_separate_parts(read, write)
    }

    /// Whether a loop runs both again without making the value that is read anew, so that their
    /// order in the text says nothing.
    pub fn repeats_between(&self, read: &Use, write: &Use) -> bool {
        let program = self.program;
        let loops = |block: BlockId| {
            program.enclosing(block).filter(|block| program.blocks[*block].repeats)
        };
        self.definitions(read.value).any(|definition| {
            let own = loops(program.values[definition].block).next();
            let outermost =
                loops(program.ops[read.op].block).take_while(|block| Some(*block) != own).last();
            outermost
                .and_then(|block| program.blocks[block].parent)
                .is_some_and(|op| program.holds(op, write.op))
        })
    }

    /// Whether a write is in a parallel loop while its buffer comes from outside that loop.
    pub fn races(&self, write: &Use) -> bool {
        let program = self.program;
        let team =
            |block: BlockId| program.enclosing(block).find(|block| program.blocks[*block].parallel);
        let Some(own) = team(program.ops[write.op].block) else { return false };
        let origins = self.trace(write.value, |value| self.defines(value), |_, _, _| true);
        origins.into_iter().any(|origin| team(program.values[origin].block) != Some(own))
    }

    /// Whether one op reads each element only to write the same element of the same buffer.
    fn is_elementwise(&self, read: &Use, write: &Use) -> bool {
        let (program, operands) = (self.program, &self.program.ops[read.op].operands);
        let keeps_layout = |value: ValueId, used: &Use, whole: bool| {
            whole
                && (program.values[value].ty == program.values[used.value].ty
                    || program.ops[used.op].name == "tensor.cast")
        };
        let leads = |from: &Use, to: &Use| {
            self.trace(from.value, |value| value == to.value, keeps_layout).contains(&to.value)
        };
        read.op == write.op
            && [read, write].iter().all(|used| operands[used.arg.0].effect.elementwise)
            && (leads(read, write) || leads(write, read))
    }

    /// An insertion reads its destination only outside its slice, and writes it only inside.
    fn are_separate_parts(&self, read: &Use, write: &Use) -> bool {
        let ops = &self.program.ops;
        let keeps_the_rest = |Insertion { dest, .. }| {
            read.arg == dest && self.comes_from_slice(write.value, read.op)
        };
        let puts_back = |Insertion { source, dest }| {
            write.arg == dest
                && read.value == ops[write.op].value(source)
                && self.comes_from_slice(read.value, write.op)
        };
        ops[read.op].insertion.is_some_and(keeps_the_rest)
            || ops[write.op].insertion.is_some_and(puts_back)
    }

    /// Whether a value was computed in the very part of the destination that an op inserts into.
    fn comes_from_slice(&self, value: ValueId, inserter: OpId) -> bool {
        let (program, op) = (self.program, &self.program.ops[inserter]);
        let Some(dest) = op.insertion.map(|insertion| op.value(insertion.dest)) else {
            return false;
        };
        let is_slice = |value: ValueId| {
            let Some(maker) = program.values[value].op else { return false };
            let Some(put) = &op.slice else { return value == dest };
            program.ops[maker].slice.as_ref().is_some_and(|taken| {
                let mut pairs = put.lists.iter().flatten().zip(taken.lists.iter().flatten());
                taken.small.is_none()
                    && program.ops[maker].value(taken.big) == dest
                    && pairs.all(|(a, b)| {
                        program
                            .identity(inserter, a.0)
                            .is_some_and(|it| Some(it) == program.identity(maker, b.0))
                    })
            })
        };
        self.trace(value, is_slice, |_, _, _| true).into_iter().all(is_slice)
    }
}

impl Program {
    /// Whether `a` has ended before `b` starts, in any one run of the block that holds both.
    pub(super) fn happens_before(&self, a: OpId, b: OpId) -> bool {
        let block = self.ops[a].block;
        if self.blocks[block].simultaneous && self.ops[b].block == block {
            return true;
        }
        let mut around = std::iter::successors(Some(a), |op| self.parent(*op))
            .take_while(|op| !self.holds(*op, b));
        a < b && around.any(|op| self.blocks[self.ops[op].block].inside.contains(&b))
    }

    /// Whether two ops are in different branches.
    fn are_exclusive(&self, a: OpId, b: OpId) -> bool {
        self.enclosing(self.ops[a].block).map(|block| &self.blocks[block]).any(|block| {
            let chooses =
                |op: OpId| self.ops[op].role == Role::Choice && op != b && self.holds(op, b);
            block.parent.is_some_and(chooses) && !block.inside.contains(&b)
        })
    }

    /// An index's number or else the first value that is computed like it.
    fn identity(&self, op: OpId, index: Index) -> Option<Result<i64, ValueId>> {
        let value = match index {
            Index::Literal(number) => return Some(Ok(number)),
            Index::Operand(arg) => &self.values[self.ops[op].value(arg)],
        };
        (!value.unreachable).then_some(value.constant.ok_or(value.twin))
    }
}
