//! Values that the program does not compute: its arguments, and the results of unknown ops.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{
    Cell, Content, Datum, Flow, Grid, Halt, Machine, Remark, Source, Sparse, View, cells, points,
    spell,
};
use crate::program::ir::{Arg, BlockId, Role, ValueId};
use crate::program::types::{Kind, Type};
use crate::tensor::{Entry, Tensor};
use crate::words::{capitalised, join};

/// How a function is run.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// Numbers for the [inputs](Input) with these names.
    pub inputs: BTreeMap<String, i64>,
    /// What `sparse_tensor.new` reads, and the name of an argument that gets it too.
    pub tensor: Option<Rc<Tensor>>,
    /// The argument that gets `tensor`.
    pub bound: Option<String>,
    /// Whether every write goes to a copy, as if tensors were nothing but values.
    pub on_values: bool,
    /// Where the run is cut off.
    pub budget: Budget,
}

/// How long a run may go on.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// The most steps.
    pub steps: usize,
    /// The most reads, writes and computations of single elements.
    pub work: u64,
}

impl Budget {
    /// Little enough for a page to run the program again at every keystroke.
    pub const PAGE: Self = Self { steps: 5000, work: 3_000_000 };
}

impl Default for Budget {
    fn default() -> Self {
        Self { steps: 2_000_000, work: 200_000_000 }
    }
}

/// A number that had to be made up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    /// Such as `%i`, or `%t:1` for a `?` size.
    pub name: String,
    /// Its number in this run.
    pub value: i64,
    /// Whether it is an index or a size, which has to be in bounds.
    pub is_index: bool,
}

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
        let known = |number: i64, origin| Cell {
            content: Content::Known(ty.element.wrap(number.into())),
            origin,
        };
        if ty.kind == Kind::Scalar {
            let is_index = &*ty.element.name == "index";
            let usual = value.suggestion.unwrap_or(if is_index || ty.element.bits == Some(1) {
                1
            } else {
                99 - id as i64 % 9 * 11
            });
            if ty.element.name.starts_with('!') {
                return Ok(Datum::Scalar(Cell::UNKNOWN));
            }
            let origin = if is_index { 0 } else { self.origin(id) };
            return Ok(Datum::Scalar(known(
                self.input(value.name.clone(), usual, is_index),
                origin,
            )));
        }
        let origin = self.origin(id);
        if self.setup.bound.as_ref() == Some(&value.name) && self.setup.tensor.is_some() {
            return self.bind_tensor(ty, origin, Source::Argument);
        }
        let (sizes, first) = (self.made_up_sizes(id)?, *next);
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
            return self.store(
                Sparse::build(ty, &sizes, entries)?.into(),
                ty,
                origin,
                Source::Argument,
            );
        }
        self.filled(ty, &sizes, (first..).map(|number| known(number, origin)), Source::Argument)
    }

    /// The tensor from outside the program, as a value of some type.
    pub fn bind_tensor(&mut self, ty: &Type, origin: u8, source: Source) -> Flow<Datum> {
        let tensor = self.setup.tensor.clone().ok_or(Halt::Unknown)?;
        let sizes = tensor.shape();
        if !ty.may_match(&Type::shaped(
            ty.kind,
            sizes.iter().map(|size| Some(*size as i64)).collect(),
            ty.element.clone(),
        )) {
            return Err(Halt::Trouble(format!(
                "the tensor is {}, which does not suit `{ty}`; write `?` for any size",
                spell(sizes)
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
            return self.store(Sparse::build(ty, sizes, entries)?.into(), ty, origin, source);
        }
        let dense = self.scatter(sizes, &entries, &ty.element, origin, Source::Scratch)?;
        let cells = self.memory.read(&dense)?;
        self.filled(ty, sizes, cells.into_iter(), source)
    }

    /// A new buffer with room for a type's layout, whose `?` numbers are those of row-major order.
    pub fn lay_out(&mut self, ty: &Type, sizes: &[u64], source: Source) -> Flow<View> {
        let mut view = View::row_major(self.memory.buffers.len(), 0, sizes);
        if let Some(layout) = &ty.layout {
            let mut reach = 1i64;
            for dim in (0..sizes.len()).rev() {
                view.strides[dim] = layout.strides[dim].unwrap_or(reach);
                reach = reach.max(view.strides[dim].saturating_mul(sizes[dim] as i64));
            }
            view.offset = layout.offset.unwrap_or(0);
        }
        let spans = view
            .strides
            .iter()
            .zip(sizes)
            .map(|(stride, size)| stride.saturating_mul(size.saturating_sub(1) as i64));
        let ends = spans.fold([view.offset; 2], |[low, high], span| {
            [low.saturating_add(span.min(0)), high.saturating_add(span.max(0))]
        });
        if ends[0] < 0 && view.len() > 0 {
            return Err(Halt::Trouble(format!(
                "the layout of `{ty}` reaches before the start of its buffer"
            )));
        }
        self.memory.allocate(
            &[if view.len() == 0 { 0 } else { ends[1] as u64 + 1 }],
            &ty.element,
            source,
        )?;
        self.memory.buffers[view.buffer].space =
            ty.attribute.clone().filter(|_| ty.kind == Kind::MemRef);
        Ok(view)
    }

    /// A vector, a dense tensor or a memref with these cells.
    pub fn filled(
        &mut self,
        ty: &Type,
        sizes: &[u64],
        new: impl Iterator<Item = Cell>,
        source: Source,
    ) -> Flow<Datum> {
        if ty.kind == Kind::Vector {
            self.memory.reserve(cells(sizes) / 64)?;
            self.memory.work += cells(sizes);
            return Ok(Datum::Vector(Rc::new(Grid::whole(
                sizes,
                new.take(cells(sizes) as usize).collect(),
            ))));
        }
        let view = self.lay_out(
            ty,
            sizes,
            if source == Source::Constant { Source::Argument } else { source },
        )?;
        self.memory.write(&view, new)?;
        self.memory.buffers[view.buffer].source = source;
        Ok(view.into())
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
                if let Some(
                    crate::program::ir::Alias::Whole(nth) | crate::program::ir::Alias::Part(nth),
                ) = operand.effect.alias.filter(|_| !is_memref)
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
        if !is_unknown
            && op
                .operands
                .iter()
                .all(|operand| self.program.values[operand.value].ty.kind == Kind::Scalar)
            && op.regions.is_empty()
        {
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
            value
                .ty
                .sizes
                .get(dim)
                .copied()
                .flatten()
                .unwrap_or_else(|| self.input(format!("{}:{dim}", value.name), usual, true))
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
