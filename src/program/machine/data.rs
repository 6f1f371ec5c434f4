//! What a value is at run time, and how an op gets its operands and gives its results.

use std::ops::Range;
use std::rc::Rc;

use super::memory::{Cell, Content, Source, View};
use super::{Flow, Halt, Machine, Remark, Sparse};
use crate::program::ir::{Arg, Index, ValueId};
use crate::program::types::Type;
use crate::tensor::Scalar;
use crate::words::{join, tuple};

#[derive(Clone)]
pub enum Datum {
    Scalar(Cell),
    Vector(Rc<Grid>),
    /// A dense tensor or a memref.
    Dense(Rc<View>),
    Sparse(Rc<Sparse>),
}

/// Cells in row-major order: all those of a vector or a result, or the corner that a picture shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grid {
    /// The sizes of the whole.
    pub sizes: Vec<u64>,
    /// The sizes of the part that is in `cells`.
    pub shown: Vec<u64>,
    /// The cells.
    pub cells: Vec<Cell>,
}

impl Grid {
    pub(in crate::program) fn whole(sizes: &[u64], cells: Vec<Cell>) -> Self {
        Self { sizes: sizes.to_vec(), shown: sizes.to_vec(), cells }
    }

    /// Where in `cells` a cell is, if it is shown.
    pub fn place(&self, cell: &[u64]) -> Option<usize> {
        let flat = cell
            .iter()
            .zip(&self.shown)
            .try_fold(0, |flat, (at, size)| (at < size).then(|| flat * size + at));
        flat.map(|flat| flat as usize)
    }
}

impl Datum {
    pub fn cell(&self) -> Cell {
        if let Self::Scalar(cell) = self { *cell } else { Cell::UNKNOWN }
    }

    /// The buffers that hold it. A number or a vector has none.
    pub fn buffers(&self) -> Option<Range<usize>> {
        match self {
            Self::Dense(view) => Some(view.buffer..view.buffer + 1),
            Self::Sparse(sparse) => Some(sparse.buffers()),
            Self::Scalar(_) | Self::Vector(_) => None,
        }
    }

    pub fn sizes(&self) -> &[u64] {
        match self {
            Self::Scalar(_) => &[],
            Self::Vector(grid) => &grid.sizes,
            Self::Dense(view) => &view.sizes,
            Self::Sparse(sparse) => sparse.storage.shape(),
        }
    }
}

impl From<View> for Datum {
    fn from(view: View) -> Self {
        Self::Dense(Rc::new(view))
    }
}

impl From<i64> for Datum {
    fn from(whole: i64) -> Self {
        Self::Scalar(Cell::known(whole.into(), 0))
    }
}

impl<'p> Machine<'p> {
    pub fn datum(&self, arg: Arg) -> &Datum {
        let replaced = self.replaced.iter().find(|(replaced, _)| *replaced == arg.0);
        replaced.map_or_else(|| &self.data[self.op().value(arg)], |(_, datum)| datum)
    }

    pub fn datum_of(&self, value: ValueId) -> &Datum {
        &self.data[value]
    }

    /// Whether the op works on a new buffer in place of an operand's own.
    pub fn has_new_buffer(&self, arg: Arg) -> bool {
        self.replaced.iter().any(|(replaced, _)| *replaced == arg.0)
    }

    pub fn data(&self, args: &[Arg]) -> Vec<Datum> {
        args.iter().map(|arg| self.datum(*arg).clone()).collect()
    }

    pub fn sizes(&self, arg: Arg) -> Vec<u64> {
        self.datum(arg).sizes().to_vec()
    }

    /// An operand's name, marked as code.
    pub fn name(&self, arg: Arg) -> String {
        self.program.name(self.op().value(arg))
    }

    /// The first result's name, marked as code.
    pub fn result_name(&self) -> String {
        let named = self
            .op()
            .results
            .first()
            .filter(|value| self.program.values[**value].name.starts_with('%'));
        named.map_or("the result".to_owned(), |value| self.program.name(*value))
    }

    /// An element's name, such as `%t[1, 2]`, marked as code.
    pub fn element_name(&self, value: ValueId, cell: &[u64]) -> String {
        format!("`{}[{}]`", self.program.values[value].name, join(cell, ", "))
    }

    pub fn result_type(&self, nth: usize) -> &'p Type {
        &self.program.values[self.op().results[nth]].ty
    }

    pub fn whole(&self, arg: Arg) -> Flow<i64> {
        self.datum(arg).cell().number().and_then(Scalar::to_whole).ok_or(Halt::Unknown)
    }

    pub fn index(&self, index: Index) -> Flow<i64> {
        match index {
            Index::Literal(number) => Ok(number),
            Index::Operand(arg) => self.whole(arg),
        }
    }

    pub fn size(&mut self, index: Index) -> Flow<u64> {
        let size = self.index(index)?;
        size.try_into().map_err(|_| {
            self.fail(Remark::new(format!("a size of {size} is negative")), size.unsigned_abs())
        })
    }

    /// The sizes of a type, with an operand for each `?`.
    pub fn sizes_of(&mut self, ty: &Type, dynamic: &[Arg]) -> Flow<Vec<u64>> {
        let mut dynamic = dynamic.iter().copied().map(Index::Operand);
        let indices =
            ty.sizes.iter().filter_map(|size| size.map(Index::Literal).or_else(|| dynamic.next()));
        indices.map(|index| self.size(index)).collect()
    }

    /// The cell of `of` that some index operands name.
    pub fn cell_of(&mut self, of: Arg, indices: &[Arg]) -> Flow<Vec<u64>> {
        let cell = indices.iter().map(|arg| self.whole(*arg)).collect::<Flow<Vec<i64>>>()?;
        self.inside(of, &cell)
    }

    pub fn inside(&mut self, of: Arg, cell: &[i64]) -> Flow<Vec<u64>> {
        let sizes = self.datum(of).sizes();
        let beyond = |(at, size): (&i64, &u64)| {
            if *at < 0 { at.unsigned_abs() } else { (*at as u64 + 1).saturating_sub(*size) }
        };
        match cell.iter().zip(sizes).map(beyond).fold(0, u64::saturating_add) {
            0 => Ok(cell.iter().map(|at| *at as u64).collect()),
            miss => {
                let (name, shape) = (self.name(of), spell_shape(sizes));
                let message = format!("{} is outside {name}, which is {shape}", tuple(cell));
                Err(self.fail(Remark::new(message), miss))
            }
        }
    }

    /// A tensor that an unknown op gave may be too big to have even unknown cells.
    pub fn require_cells(&self, shaped: Arg) -> Flow {
        if matches!(self.datum(shaped), Datum::Scalar(_)) { Err(Halt::Unknown) } else { Ok(()) }
    }

    /// Ends the run unless two shapes are equal. `names` says whose each is.
    pub fn require_sizes(
        &mut self,
        found: &[u64],
        wanted: &[u64],
        names: impl FnOnce(&Self) -> [String; 2],
    ) -> Flow {
        if found == wanted {
            return Ok(());
        }
        let miss = found
            .iter()
            .zip(wanted)
            .fold(found.len().abs_diff(wanted.len()) as u64 * 100, |miss, (a, b)| {
                miss.saturating_add(a.abs_diff(*b))
            });
        let [what, other] = names(self);
        Err(self.fail(
            Remark::new(format!(
                "{what} is {}, but {other} is {}",
                spell_shape(found),
                spell_shape(wanted)
            )),
            miss,
        ))
    }

    /// Ends the run unless an operand has the sizes that a type states.
    pub fn require_type(&mut self, arg: Arg, ty: &Type) -> Flow {
        let found = self.sizes(arg);
        let size = |(dim, size): (usize, &Option<i64>)| {
            size.map_or(found.get(dim).copied().unwrap_or(1), i64::unsigned_abs)
        };
        let wanted: Vec<u64> =
            if ty.ranked { ty.sizes.iter().enumerate().map(size).collect() } else { found.clone() };
        self.require_sizes(&found, &wanted, |m| [m.name(arg), format!("`{ty}`")])
    }

    /// An operand's elements in memory. Those of a sparse tensor are laid out in scratch memory.
    pub fn view(&mut self, arg: Arg) -> Flow<Rc<View>> {
        let datum = self.datum(arg).clone();
        self.view_of(&datum, self.op().value(arg))
    }

    pub fn view_of(&mut self, datum: &Datum, value: ValueId) -> Flow<Rc<View>> {
        match datum {
            Datum::Dense(view) => Ok(Rc::clone(view)),
            Datum::Sparse(sparse) => {
                self.densify(sparse, &self.program.values[value].ty, Source::Scratch).map(Rc::new)
            }
            _ => Err(Halt::Unknown),
        }
    }

    /// All of an operand's elements, with a warning if some were never written.
    pub fn read(&mut self, arg: Arg) -> Flow<Vec<Cell>> {
        let view = self.view(arg)?;
        let cells = self.memory.read(&view)?;
        if let Some(blank) = cells.iter().find(|cell| cell.content == Content::Blank) {
            self.warn_if_blank(arg, *blank);
        }
        Ok(cells)
    }

    /// Points out an element of an operand that is read although it was never written.
    pub fn warn_if_blank(&mut self, arg: Arg, cell: Cell) {
        if cell.content == Content::Blank {
            self.warn(format!(
                "this reads an element of {} that was never written, so it may hold anything",
                self.name(arg)
            ));
        }
    }

    /// The colour of the numbers that a value brings into the program.
    pub fn origin(&mut self, value: ValueId) -> u8 {
        let next = self.origins.len() as u8;
        *self.origins.entry(value).or_insert(next)
    }

    /// The colour of the numbers that the op makes.
    pub fn own_origin(&mut self) -> u8 {
        self.origin(self.op().results.first().map_or(usize::MAX - self.id, |result| *result))
    }

    /// Gives the op's result a new buffer of blank cells.
    pub fn give_new(&mut self, sizes: &[u64]) -> Flow<View> {
        let view = self.memory.allocate(sizes, &self.result_type(0).element, Source::Allocated)?;
        self.give(0, view.clone());
        Ok(view)
    }

    /// Does nothing if the op has no such result, as when it works on memrefs.
    pub fn give(&mut self, nth: usize, datum: impl Into<Datum>) {
        if let Some(value) = self.op().results.get(nth) {
            self.assign(*value, datum.into());
        }
    }

    pub fn assign(&mut self, value: ValueId, datum: Datum) {
        match &datum {
            Datum::Dense(view) => {
                let buffer = &mut self.memory.buffers[view.buffer];
                let is_tensor = self.program.values[value].ty.is_tensor();
                if buffer.holder.is_none() || (is_tensor && view.len() == buffer.len() as u64) {
                    buffer.holder = Some(value);
                }
            }
            Datum::Sparse(sparse) if !sparse.is_view => {
                sparse.buffers().for_each(|at| self.memory.buffers[at].holder = Some(value))
            }
            _ => {}
        }
        self.snapshots.remove(&value);
        self.data[value] = datum;
    }
}

/// A shape in a sentence.
pub fn spell_shape(sizes: &[u64]) -> String {
    if sizes.is_empty() { "of rank 0".to_owned() } else { join(sizes, " × ") }
}
