//! An op's operands. Each is read where its name is, and looked up once its type is known.

use std::ops::Range;

use super::{Reader, require};
use crate::error::{Remedy, Result, quoted};
use crate::program::ir::{Arg, Effect, Index, Operand, Value, ValueId};
use crate::program::types::Type;
use crate::words::count;

/// The number that an index gets if it has to be made up.
#[derive(Clone, Copy)]
pub enum Usually {
    Start = 0,
    Small = 1,
    Size = 3,
}

impl Reader<'_> {
    /// Reads a name such as `%x` or `%r#1`.
    pub fn operand(&mut self) -> Result<Arg> {
        let start = self.name("%", "a value such as `%x`")?.1.start;
        if self.sees("#") && self.since(start).end == self.offset() {
            self.skip_token();
        }
        let span = self.since(start);
        let operands = &mut self.op().operands;
        operands.push(Operand {
            value: usize::MAX,
            span,
            type_span: 0..0,
            effect: Effect::NONE,
            captured: false,
        });
        Ok(Arg(operands.len() - 1))
    }

    /// Reads as many names as there are, with commas between them.
    pub fn operands(&mut self) -> Result<Vec<Arg>> {
        let mut args = Vec::new();
        while (args.is_empty()
            && self.sees("%")
            && !(self.on_new_line() && self.starts_statement()))
            || (!args.is_empty() && self.eat(","))
        {
            args.push(self.operand()?);
        }
        Ok(args)
    }

    /// The value that an operand names, if there is one.
    pub fn named(&self, arg: Arg) -> Option<ValueId> {
        self.lookup(self.text(self.span(arg)))
    }

    pub fn span(&self, arg: Arg) -> Range<usize> {
        self.program.ops[self.id].operands[arg.0].span.clone()
    }

    /// The value of an operand that has been [typed](Self::typed).
    pub fn value(&mut self, arg: Arg) -> &mut Value {
        let value = self.op().value(arg);
        &mut self.program.values[value]
    }

    /// Looks an operand up, checks that it has the type written for it, and notes the op's effect.
    pub fn typed(&mut self, arg: Arg, ty: &Type, effect: Effect) -> Result<()> {
        let (span, lenient) = (self.span(arg), self.is_bare() || self.shroud.is_some());
        let name = self.text(span.clone());
        // In bare lines, one name may stand for arguments of several types.
        let suits =
            |value: &Value| value.op.is_some() || value.guessed || value.ty == *ty || !lenient;
        let id = match self.named(arg).filter(|value| suits(&self.program.values[*value])) {
            Some(value) => value,
            None if lenient => self.invent(name, ty),
            None => {
                return Err(
                    self.error(span, format!("{} is not defined before this use", quoted(name)))
                );
            }
        };
        let value = &mut self.program.values[id];
        if std::mem::take(&mut value.guessed) {
            value.ty = ty.clone();
        }
        value.mentions.push(ty.span.clone());
        if value.ty != *ty {
            let (has, remedy) =
                (value.ty.clone(), Remedy::Rewrite(ty.span.clone(), value.ty.to_string()));
            let error = self.error(span, format!("`{name}` is a `{has}`, but is used as a `{ty}`"));
            return Err(if ty.span.is_empty() { error } else { error.offering(remedy) });
        }
        // MLIR cannot copy a tensor without a rank.
        let effect = Effect { forced: effect.forced || !ty.ranked, ..effect };
        let operand = &mut self.op().operands[arg.0];
        (operand.value, operand.type_span, operand.effect) = (id, ty.span.clone(), effect);
        Ok(())
    }

    /// Gives each operand its type and the effect for its place among them.
    pub fn all_typed(
        &mut self,
        args: &[Arg],
        types: &[Type],
        effect: impl Fn(usize) -> Effect,
    ) -> Result<()> {
        let (found, listed) =
            (count(args.len() as u64, "operand"), count(types.len() as u64, "type"));
        require!(self, args.len() == types.len(), self.head(), "there are {found}, but {listed}");
        args.iter()
            .zip(types)
            .enumerate()
            .try_for_each(|(nth, (arg, ty))| self.typed(*arg, ty, effect(nth)))
    }

    /// `%a, %b : type, type`, or nothing.
    pub fn typed_operands(
        &mut self,
        effect: impl Fn(usize) -> Effect,
    ) -> Result<(Vec<Arg>, Vec<Type>)> {
        let args = self.operands()?;
        self.dictionary()?;
        let types = if args.is_empty() {
            Vec::new()
        } else {
            self.expect(":").and_then(|()| self.types())?
        };
        self.all_typed(&args, &types, effect).map(|()| (args, types))
    }

    /// An operand of type `index`.
    pub fn index(&mut self, usually: Usually) -> Result<Arg> {
        let arg = self.operand()?;
        self.typed(arg, &Type::scalar("index"), Effect::NONE)?;
        self.value(arg).suggestion.get_or_insert(usually as i64);
        Ok(arg)
    }

    /// Operands of type `index` inside brackets, if the brackets are there.
    pub fn indices(&mut self, brackets: [&str; 2], usually: Usually) -> Result<Vec<Arg>> {
        if self.sees(brackets[0]) {
            self.list(brackets, |r| r.index(usually))
        } else {
            Ok(Vec::new())
        }
    }

    /// Literals and operands inside brackets, each with its place.
    pub fn mixed(
        &mut self,
        brackets: [&str; 2],
        usually: Usually,
    ) -> Result<Vec<(Index, Range<usize>)>> {
        self.list(brackets, |r| {
            let start = r.offset();
            let index = match r.sees("%") {
                true => Index::Operand(r.index(usually)?),
                false => Index::Literal(r.integer("a number or an index such as `%i`")?),
            };
            Ok((index, r.since(start)))
        })
    }

    /// Every tensor that has a name here.
    pub fn tensors_in_scope(&self) -> Vec<ValueId> {
        let all = self.scopes.iter().flat_map(|scope| scope.values().copied());
        all.filter(|value| self.program.values[*value].ty.is_tensor()).collect()
    }

    /// An argument for a name that nothing defines: of the bare lines, or of an unknown op's region.
    pub fn invent(&mut self, name: &str, ty: &Type) -> ValueId {
        let (block, scope) = match self.shroud {
            Some(_) => (self.block, self.scopes.len() - 1),
            None => (self.program.functions[self.function].body, 0),
        };
        let value = self.new_value(name.to_owned(), ty, block, None);
        self.program.blocks[block].arguments.push(value);
        self.scopes[scope].insert(name.to_owned(), value);
        value
    }
}
