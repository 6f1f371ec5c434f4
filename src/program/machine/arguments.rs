//! Values that the program does not compute: its arguments, and the results of unknown ops.

use super::{
    Cell, Datum, Flow, Halt, Input, Machine, Remark, Source, Sparse, cells, points, spell_shape,
};
use crate::program::ir::{Alias, Arg, BlockId, Role, ValueId};
use crate::program::types::{Kind, Type};
use crate::tensor::Entry;
use crate::words::{capitalised, join};

impl Machine<'_> {
    pub(super) fn make_arguments(&mut self, body: BlockId) -> Flow<Vec<Datum>> {
        let mut next = 1;
        self.program.blocks[body]
            .arguments
            .iter()
            .map(|value| self.make_up(*value, &mut next))
            .collect()
    }

    /// A value filled with counting numbers from `next` on.
    pub fn make_up(&mut self, id: ValueId, next: &mut i64) -> Flow<Datum> {
        let (value, ty) = (&self.program.values[id], &self.program.values[id].ty);
        let known = |number: i64, origin| Cell::known(ty.element.wrap(number.into()), origin);
        if ty.kind == Kind::Scalar {
            if ty.element.name.starts_with('!') {
                return Ok(Datum::Scalar(Cell::UNKNOWN));
            }
            let is_index = &*ty.element.name == "index";
            // Other numbers are 99, 88, 77 and so on, which stand out among counting numbers.
            let usual =
                if is_index || ty.element.bits == Some(1) { 1 } else { 99 - id as i64 % 9 * 11 };
            let origin = if is_index { 0 } else { self.origin(id) };
            let number =
                self.input(value.name.clone(), value.suggestion.unwrap_or(usual), is_index);
            return Ok(Datum::Scalar(known(number, origin)));
        }
        let origin = self.origin(id);
        if self.setup.bound.as_ref() == Some(&value.name) && self.setup.tensor.is_some() {
            return self.bind_tensor(ty, origin, Source::Argument);
        }
        let (sizes, first) = (self.made_up_sizes(id)?, *next);
        // The next value counts on from 11, 21 and so on.
        *next = (first + cells(&sizes).min(1000) as i64 + 8) / 10 * 10 + 1;
        if ty.encoding.is_some() {
            // Every third cell of a corner, which suits a 2:4 level too.
            let mut corner = sizes.clone();
            corner
                .iter_mut()
                .rev()
                .zip([8, 8, 2].into_iter().chain([1; 16]))
                .for_each(|(size, most)| *size = most.min(*size));
            let filled: Vec<_> = points(&corner)
                .filter(|cell| cell.iter().fold(0, |sum, at| sum * 2 + at) % 3 == 0)
                .collect();
            let len = self.input(format!("{}:entries", value.name), filled.len() as i64, true);
            let entries = filled.into_iter().zip(first..first.saturating_add(len));
            let entries =
                entries.map(|(cell, number)| Entry { cell, value: ty.element.wrap(number.into()) });
            let storage = Sparse::build(ty, &sizes, entries)?;
            return self.store_sparse(storage.into(), ty, origin, Source::Argument);
        }
        self.filled(ty, &sizes, (first..).map(|number| known(number, origin)), Source::Argument)
    }

    /// The tensor from outside the program, as a value of some type.
    pub fn bind_tensor(&mut self, ty: &Type, origin: u8, source: Source) -> Flow<Datum> {
        let tensor = self.setup.tensor.clone().ok_or(Halt::Unknown)?;
        let sizes = tensor.shape();
        let stated = sizes.iter().map(|size| Some(*size as i64)).collect();
        if !ty.may_match(&Type::shaped(ty.kind, stated, ty.element.clone())) {
            return Err(Halt::Trouble(format!(
                "the tensor is {}, which does not suit `{ty}`; write `?` for any size",
                spell_shape(sizes)
            )));
        }
        let held = |entry: Entry| {
            Ok(Entry {
                value: crate::storage::hold(ty.element.stored, &entry.cell, entry.value)?,
                ..entry
            })
        };
        let entries = tensor.entries().map(held).collect::<Flow<Vec<_>>>()?;
        if ty.encoding.is_some() {
            return self.store_sparse(
                Sparse::build(ty, sizes, entries)?.into(),
                ty,
                origin,
                source,
            );
        }
        let dense = self.scatter(sizes, &entries, &ty.element, origin, Source::Scratch)?;
        let cells = self.memory.read(&dense)?;
        self.filled(ty, sizes, cells.into_iter(), source)
    }

    /// Runs an op whose results cannot be known. Whatever it may write becomes unknown too.
    pub(super) fn give_unknowns(&mut self) -> Flow {
        let (op, is_unknown) = (self.op(), self.program.is_unknown(self.id));
        let mut given = vec![false; op.results.len()];
        for (arg, operand) in op.operands.iter().enumerate() {
            let Datum::Dense(view) = self.datum(Arg(arg)).clone() else { continue };
            let is_memref = self.program.values[operand.value].ty.kind == Kind::MemRef;
            let is_own = op.insertion.is_some() || operand.effect.alias.is_some() || is_memref;
            if (operand.effect.writes && is_own) || (is_memref && op.role != Role::Plain) {
                // Memory that may not be written is assumed not to be.
                let _ = self.memory.write(&view, std::iter::repeat(Cell::UNKNOWN));
                if let Some(Alias::Whole(nth) | Alias::Part(nth)) =
                    operand.effect.alias.filter(|_| !is_memref)
                {
                    given[nth] = true;
                    self.give(nth, Datum::Dense(view));
                }
            }
        }
        for (nth, &value) in op.results.iter().enumerate().filter(|(nth, _)| !given[*nth]) {
            let ty = &self.program.values[value].ty;
            let datum = match ty.kind {
                Kind::Scalar => Datum::Scalar(Cell::UNKNOWN),
                _ => match self.made_up_sizes(value)? {
                    sizes if cells(&sizes) > 1 << 20 => Datum::Scalar(Cell::UNKNOWN),
                    sizes => {
                        self.filled(ty, &sizes, std::iter::repeat(Cell::UNKNOWN), Source::Argument)?
                    }
                },
            };
            self.give(nth, datum);
        }
        let is_scalar = |value: ValueId| self.program.values[value].ty.kind == Kind::Scalar;
        let is_arithmetic =
            op.regions.is_empty() && op.operands.iter().all(|it| is_scalar(it.value));
        if !is_unknown && is_arithmetic {
            return Ok(());
        }
        self.tell(|m| {
            let reason = match &op.role {
                Role::Call(name) => format!("The body of `{name}` is not here"),
                _ if op.name == "..." => "Something is left out here".to_owned(),
                _ if is_unknown => format!("We do not know `{}`", op.name),
                _ => format!("`{}` cannot be computed here", op.name),
            };
            let names = join(op.results.iter().map(|value| m.program.name(*value)), " and ");
            let sentence = match op.results.len() {
                0 => format!("{reason}, so we cannot tell what it does."),
                1 => format!("{reason}, so {names} is unknown."),
                _ => format!("{reason}, so {names} are unknown."),
            };
            Remark { is_opaque: true, ..Remark::new(capitalised(&sentence)) }
        })
    }

    fn made_up_sizes(&mut self, value: ValueId) -> Flow<Vec<u64>> {
        let value = &self.program.values[value];
        let rank = if value.ty.ranked {
            value.ty.rank()
        } else {
            self.input(format!("{}:rank", value.name), 2, true).clamp(0, 8) as usize
        };
        let usual = [6, 4, 2][rank.clamp(1, 3) - 1];
        let size = |dim: usize| {
            let stated = value.ty.sizes.get(dim).copied().flatten();
            stated.unwrap_or_else(|| self.input(format!("{}:{dim}", value.name), usual, true))
        };
        let sizes: Option<Vec<u64>> =
            (0..rank).map(size).map(|size| size.try_into().ok()).collect();
        sizes.ok_or_else(|| Halt::Trouble(format!("a size of `{}` is negative", value.name)))
    }

    fn input(&mut self, name: String, usual: i64, is_index: bool) -> i64 {
        let value = self.setup.inputs.get(&name).copied().unwrap_or(usual);
        if !self.inputs.iter().any(|input| input.name == name) {
            self.inputs.push(Input { name, value, is_index });
        }
        value
    }
}
