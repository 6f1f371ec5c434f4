//! New dense values, laid out as their types ask.

use std::rc::Rc;

use super::{Cell, Datum, Flow, Grid, Halt, Machine, Source, View, cells};
use crate::program::types::{Kind, Type};

impl Machine<'_> {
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
        let [first, last] = spans.fold([view.offset; 2], |[low, high], span| {
            [low.saturating_add(span.min(0)), high.saturating_add(span.max(0))]
        });
        if first < 0 && view.len() > 0 {
            return Err(Halt::Trouble(format!(
                "the layout of `{ty}` reaches before the start of its buffer"
            )));
        }
        let len = if view.len() == 0 { 0 } else { last as u64 + 1 };
        self.memory.allocate(&[len], &ty.element, source)?;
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
            let lanes = new.take(cells(sizes) as usize).collect();
            return Ok(Datum::Vector(Rc::new(Grid::whole(sizes, lanes))));
        }
        // A buffer can only be marked constant once it has been written.
        let at_first = if source == Source::Constant { Source::Argument } else { source };
        let view = self.lay_out(ty, sizes, at_first)?;
        self.memory.write(&view, new)?;
        self.memory.buffers[view.buffer].source = source;
        Ok(view.into())
    }
}
