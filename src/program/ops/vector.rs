//! Moving a vector's worth of elements out of a tensor or a memref, and back.

use std::rc::Rc;

use crate::error::Result;
use crate::program::ir::{Arg, Effect, Meaning, Reads};
use crate::program::machine::{
    Cell, Datum, Flow, Grid, Halt, Machine, Remark, cells, points, spell_shape,
};
use crate::program::read::{Reader, Usually, require};
use crate::program::types::{Kind, Type};
use crate::syntax::AffineExpr;
use crate::tensor::Slice;
use crate::words::{join, tuple};

struct Transfer {
    shaped: Arg,
    indices: Vec<Arg>,
    /// The vector to write, or what is read outside the shape.
    other: Arg,
    sizes: Vec<u64>,
    /// The dimension that each of the vector's runs along. One that has none repeats its element.
    along: Vec<Option<usize>>,
}

/// `transfer_read` and `transfer_write`.
pub fn transfer(r: &mut Reader) -> Result<Meaning> {
    let written = r
        .op()
        .name
        .ends_with("write")
        .then(|| r.operand().and_then(|arg| r.expect(",").map(|()| arg)))
        .transpose()?;
    let (shaped, indices) = (r.operand()?, r.list(["[", "]"], |r| r.index(Usually::Start))?);
    let other = written.map_or_else(|| r.expect(",").and_then(|()| r.operand()), Ok)?;
    if r.sees(",") {
        return r.give_up();
    }
    r.dictionary()?;
    let header = r.expect(":").and_then(|()| r.types())?;
    let (ty, vector) = match &header[..] {
        [vector, ty] if written.is_some() => (ty.clone(), vector.clone()),
        [ty, vector] => (ty.clone(), vector.clone()),
        _ => return Err(r.error(r.head(), "this op has two types")),
    };
    let sizes = vector.static_sizes().filter(|_| {
        vector.kind == Kind::Vector && vector.element == ty.element && ty.encoding.is_none()
    });
    let Some(sizes) = sizes else { return r.give_up() };
    let along: Vec<Option<usize>> = match r.attribute("permutation_map", Reader::affine_map)? {
        Some(map) => map
            .results
            .iter()
            .map(|expr| if let AffineExpr::Dim(dim) = expr { Some(*dim) } else { None })
            .collect(),
        None => (ty.rank().saturating_sub(sizes.len())..ty.rank()).map(Some).collect(),
    };
    let fits = matches!(ty.kind, Kind::Tensor | Kind::MemRef)
        && indices.len() == ty.rank()
        && along.len() == sizes.len()
        && along.iter().flatten().all(|dim| *dim < ty.rank());
    require!(
        r,
        fits,
        r.head(),
        "`{ty}` needs one index for each dimension, and the vector one dimension of it for each of its own"
    );

    let from_start = indices.iter().all(|index| r.value(*index).constant == Some(0));
    let covers = from_start
        && ty
            .static_sizes()
            .is_some_and(|own| own.iter().zip(&sizes).all(|(own, size)| own <= size));
    let mut effect = if written.is_some() { Effect::update(0, !covers) } else { Effect::READ };
    // MLIR compares the two shapes from the front, even if the vector has fewer dimensions.
    let reach = |dim: usize| {
        along.iter().position(|own| *own == Some(dim)).map_or(1, |own| sizes[own] as i64)
    };
    if effect.reads == Reads::No
        && ty.is_tensor()
        && (0..ty.rank()).any(|dim| ty.sizes[dim] > Some(reach(dim)))
    {
        effect.reads = Reads::Unnoticed;
        r.note(r.head(), "MLIR 22 takes this write to cover the whole tensor, and may lose the rest of it; our run keeps the rest".to_owned());
    }
    r.typed(shaped, &ty, effect)?;
    r.typed(
        other,
        &if written.is_some() { vector.clone() } else { ty.of_element() },
        Effect::NONE,
    )?;
    if written.is_none() || ty.is_tensor() {
        r.result(if written.is_some() { &ty } else { &vector });
    }
    let transfer = Transfer { shaped, indices, other, sizes, along };
    Ok(Meaning::runs(move |m| transfer.run(m, written.is_some())).lowers(move |l| {
        let op = l.op();
        l.emit(l.echo(if written.is_some() { op.start } else { op.span.start }..op.span.end));
        if written.is_some() {
            l.reuse(0, shaped);
        }
    }))
}

impl Transfer {
    fn run(&self, m: &mut Machine, writes: bool) -> Flow {
        let (view, other) = (m.view(self.shaped)?, m.datum(self.other).clone());
        let start = self.indices.iter().map(|index| m.whole(*index)).collect::<Flow<Vec<i64>>>()?;
        let mut slice = Slice::solid(start.clone(), vec![1; start.len()]);
        for (dim, size) in self.along.iter().zip(&self.sizes) {
            if let Some(dim) = *dim {
                slice.sizes[dim] = *size;
            }
        }
        m.memory.reserve(cells(&self.sizes) / 64)?;
        let (origin, mut read) = (m.own_origin(), Vec::new());
        for (nth, lane) in points(&self.sizes).enumerate() {
            let mut cell = start.clone();
            for (dim, at) in self.along.iter().zip(lane) {
                if let Some(dim) = *dim {
                    cell[dim] = cell[dim].saturating_add(at as i64);
                }
            }
            let inside: Option<Vec<u64>> = cell
                .iter()
                .zip(&view.sizes)
                .map(|(at, size)| u64::try_from(*at).ok().filter(|at| at < size))
                .collect();
            match (inside, &other) {
                (Some(cell), Datum::Vector(vector)) if writes => {
                    m.memory.store(&view, &cell, Cell { origin, ..vector.cells[nth] })?
                }
                (Some(_), _) if writes => return Err(Halt::Unknown),
                (Some(cell), _) => read.push(m.memory.load(&view, &cell)?),
                (None, padding) => read.push(padding.cell()),
            }
        }
        read.iter().filter(|_| !writes).for_each(|cell| m.warn_if_blank(self.shaped, *cell));
        m.give(
            0,
            if writes {
                Datum::Dense(view)
            } else {
                Datum::Vector(Rc::new(Grid::whole(&self.sizes, read)))
            },
        );
        m.tell(|m| {
            let (shape, place) = (
                spell_shape(&self.sizes),
                format!("{} from {} on", m.name(self.shaped), tuple(&start)),
            );
            let sentence = match writes {
                true => format!(
                    "The vector {} is written over {shape} cells of {place}.",
                    m.name(self.other)
                ),
                false => format!("{} reads {shape} cells of {place}.", m.result_name()),
            };
            Remark { windows: vec![(m.op().value(self.shaped), slice)], ..Remark::new(sentence) }
        })
    }
}

pub fn print(r: &mut Reader) -> Result<Meaning> {
    let (args, types): (_, Vec<Type>) = r.typed_operands(|_| Effect::NONE)?;
    let (&[arg], false) =
        (&args[..], r.peek_word() == Some("punctuation") || types.iter().any(Type::is_tensor))
    else {
        return r.give_up();
    };
    Ok(Meaning::runs(move |m| {
        let text = match m.datum(arg) {
            Datum::Vector(vector) => format!("( {} )", join(&vector.cells, ", ")),
            datum => datum.cell().to_string(),
        };
        m.printed.push(text.clone() + "\n");
        m.say(|m| {
            format!(
                "This prints {}: **{}**.",
                m.name(arg),
                text.chars().take(80).collect::<String>()
            )
        })
    }))
}
