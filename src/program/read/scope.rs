//! The values that have been read so far, by name, and going back to an earlier state.

use super::{Reader, require};
use crate::error::{Result, quoted};
use crate::program::ir::{BlockId, OpId, Program, Value, ValueId};
use crate::program::types::Type;
use crate::syntax::{Cursor, Spanned};

/// How much there was of everything, so that an attempt at reading can be taken back.
pub(super) struct Checkpoint<'a> {
    cursor: Cursor<'a>,
    lens: [usize; 5],
    block: BlockId,
    pub shroud: Option<OpId>,
    counted: (usize, u64),
}

impl<'a> Reader<'a> {
    pub(super) fn new_value(
        &mut self,
        name: String,
        ty: &Type,
        block: BlockId,
        op: Option<OpId>,
    ) -> ValueId {
        let twin = self.program.values.len();
        let (ty, mentions) = (ty.clone(), vec![ty.span.clone()]);
        let value = Value {
            name,
            ty,
            block,
            op,
            twin,
            mentions,
            blank: false,
            frozen: None,
            constant: None,
            suggestion: None,
            guessed: false,
            unreachable: false,
        };
        self.program.values.push(value);
        twin
    }

    /// Documentation reuses names from example to example, so bare lines may too.
    pub(super) fn declare(&mut self, (name, span): Spanned<&str>, value: ValueId) -> Result<()> {
        require!(
            self,
            self.is_bare() || self.lookup(name).is_none(),
            span,
            "{} is defined twice",
            quoted(name)
        );
        self.program.values[value].name = name.to_owned();
        if let Some(scope) = self.scopes.last_mut() {
            scope.insert(name.to_owned(), value);
        }
        Ok(())
    }

    pub fn lookup(&self, name: &str) -> Option<ValueId> {
        let find = |name: &str| self.scopes.iter().rev().find_map(|scope| scope.get(name).copied());
        find(name).or_else(|| find(name.strip_suffix("#0")?)).or_else(|| find(&format!("{name}#0")))
    }

    pub(super) fn checkpoint(&self) -> Checkpoint<'a> {
        let Program { ops, values, blocks, notes, .. } = &self.program;
        let lens = [ops.len(), values.len(), blocks.len(), notes.len(), self.scopes.len()];
        Checkpoint {
            cursor: self.cursor.clone(),
            lens,
            block: self.block,
            shroud: self.shroud,
            counted: self.counted,
        }
    }

    pub(super) fn rewind(&mut self, checkpoint: &Checkpoint<'a>) {
        let ([ops, values, blocks, notes, scopes], program) = (checkpoint.lens, &mut self.program);
        program.ops.truncate(ops);
        program.blocks.truncate(blocks);
        program.notes.truncate(notes);
        self.scopes.truncate(scopes);
        if program.values.len() > values {
            program.values.truncate(values);
            program
                .blocks
                .iter_mut()
                .for_each(|block| block.arguments.retain(|value| *value < values));
            self.scopes.iter_mut().for_each(|scope| scope.retain(|_, value| *value < values));
            self.twins.retain(|_, value| *value < values);
        }
        (self.cursor, self.block, self.shroud, self.counted) =
            (checkpoint.cursor.clone(), checkpoint.block, checkpoint.shroud, checkpoint.counted);
    }
}
