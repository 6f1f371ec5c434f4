//! The new buffers that the analysis asks for.

use super::{Datum, Flow, Machine, Remark, Source};
use crate::program::analysis::Verdict;
use crate::program::ir::{Arg, Role, ValueId};
use crate::words::bytes;

impl<'p> Machine<'p> {
    /// The verdict on an operand, if the op is to work on a new buffer for it. Where the decision
    /// is unknown, a copy is always right.
    fn displaced(&self, arg: usize) -> Option<&'p Verdict> {
        let (op, verdict) = (self.op(), self.analysis.verdicts[self.id][arg].as_ref()?);
        let can_move = op.can_work_on_copy() && op.role != Role::Return;
        let moves =
            if self.setup.on_values { verdict.writes } else { verdict.in_place != Some(true) };
        (can_move && moves).then_some(verdict)
    }

    /// Runs before the op. One that takes a slice has just that copied, afterwards.
    pub(super) fn copy_operands(&mut self) -> Flow {
        for arg in 0..self.op().operands.len() {
            let Some(verdict) = self.displaced(arg).filter(|_| !self.op().takes_slice()) else {
                continue;
            };
            let (value, old) = (self.op().value(Arg(arg)), self.datum(Arg(arg)).clone());
            let (new, copied) =
                self.duplicate(&old, value, verdict.copies || self.setup.on_values)?;
            self.memory.tally.is_at_most |= verdict.in_place.is_none();
            self.replaced.push((arg, new));
            self.tell(|m| Remark {
                awaits_results: true,
                ..Remark::new(m.spell_copy(value, verdict, copied))
            })?;
        }
        Ok(())
    }

    pub(super) fn copy_slice(&mut self) -> Flow {
        let Some(verdict) = self.op().takes_slice().then(|| self.displaced(0)).flatten() else {
            return Ok(());
        };
        let value = self.op().results[0];
        let (new, copied) = self.duplicate(&self.data[value].clone(), value, verdict.copies)?;
        self.memory.tally.is_at_most |= verdict.in_place.is_none();
        self.assign(value, new);
        self.keep_snapshot(value);
        self.say(|m| m.spell_copy(value, verdict, copied))
    }

    /// A new buffer like that of a value, and the bytes that were copied into it.
    pub fn duplicate(
        &mut self,
        datum: &Datum,
        value: ValueId,
        copies: bool,
    ) -> Flow<(Datum, Option<u64>)> {
        let ty = &self.program.values[value].ty;
        match datum {
            Datum::Dense(old) => {
                let new = self.memory.allocate(&old.sizes, &ty.element, Source::Allocated)?;
                self.memory.buffers[new.buffer].space =
                    self.memory.buffers[old.buffer].space.clone();
                let copied = copies.then(|| self.memory.copy(old, &new)).transpose()?;
                Ok((new.into(), copied))
            }
            Datum::Sparse(old) => self.copy_sparse(old, ty).map(|(new, bytes)| (new, Some(bytes))),
            other => Ok((other.clone(), None)),
        }
    }

    fn spell_copy(&self, value: ValueId, verdict: &Verdict, copied: Option<u64>) -> String {
        let name = self.program.name(value);
        let what = match copied {
            Some(size) => format!("is **copied** into a new buffer ({})", bytes(size.into())),
            None => {
                "gets a **new buffer**, with no copy, since its contents are not needed".to_owned()
            }
        };
        let reason = verdict.why.split_inclusive(". ").next().unwrap_or_default().trim_end();
        match verdict.in_place {
            None => format!("To be safe, {name} {what}. Would MLIR do so? {reason}"),
            _ => format!("{name} {what}. {reason}"),
        }
    }
}
