//! One element or one size of a tensor or a memref.

use super::bufferization::with_leaks;
use super::sparse;
use crate::error::Result;
use crate::program::ir::{Arg, Effect, Meaning};
use crate::program::machine::{Cell, Datum, Halt, Machine, Remark};
use crate::program::read::{Reader, Usually, require};
use crate::program::types::{Kind, Type};
use crate::words::count;

/// Whether the op is on tensors or on memrefs.
pub fn kind_of(r: &mut Reader) -> Kind {
    if r.op().name.starts_with("memref") { Kind::MemRef } else { Kind::Tensor }
}

/// `%t[%i, %j] : type`
fn place(r: &mut Reader, effect: Effect) -> Result<(Arg, Vec<Arg>, Type)> {
    let (kind, shaped, start) = (kind_of(r), r.operand()?, r.offset());
    let (indices, span) = (r.list(["[", "]"], |r| r.index(Usually::Small))?, r.since(start));
    let ty = r.colon(kind)?;
    r.typed(shaped, &ty, effect)?;
    require!(
        r,
        ty.ranked && indices.len() == ty.rank(),
        span,
        "`{ty}` needs {}, one for each dimension",
        count(ty.rank() as u64, "index")
    );
    Ok((shaped, indices, ty))
}

/// `tensor.extract` and `memref.load`.
pub fn load(r: &mut Reader) -> Result<Meaning> {
    let (shaped, indices, ty) = place(r, Effect::READ)?;
    r.result(&ty.of_element());
    let lowered = indices.clone();
    let run = move |m: &mut Machine| {
        m.require_cells(shaped)?;
        let cell = m.cell_of(shaped, &indices)?;
        let found = match m.sparse(shaped)? {
            Some(sparse) => {
                let slots = sparse.storage.locate(&cell, &mut ())?;
                let values = slots.into_iter().map(|slot| sparse.storage.values().get(slot));
                let sum = values.fold(ty.element.wrap(0.into()), |sum, value| sum + value);
                Cell::known(sum, sparse.origin)
            }
            None => m.view(shaped).and_then(|view| m.memory.load(&view, &cell))?,
        };
        m.warn_if_blank(shaped, found);
        m.give(0, Datum::Scalar(found));
        let value = m.op().value(shaped);
        m.tell(|m| {
            let (result, element) = (m.result_name(), m.element_name(value, &cell));
// Texts are compared, since a NaN differs from itself.
let made = m.as_made(value, &cell).filter(|made| made.to_string() != found.to_string());
let why = made.map_or(String::new(), |made| {
let tensor = m.name(shaped);
format!(" in memory, though it was {made} when {tensor} was made: a later write to the same buffer **shows through**")
});
Remark::new(format!("{result} reads {element}, which is **{found}**{why}.")).touching(value, &cell)
        })
    };
    Ok(Meaning::runs(run).lowers(move |l| {
        let (buffer, indices) = (l.at(shaped), l.names(&lowered));
        l.emit(format!("{}memref.load {buffer}[{indices}] : {}", l.result_names(), buffer.ty))
    }))
}

/// `tensor.insert`, `sparse_tensor.insert` and `memref.store`.
pub fn store(r: &mut Reader) -> Result<Meaning> {
    let (kind, number) = (kind_of(r), r.operand()?);
    if kind == Kind::MemRef { r.expect(",") } else { r.expect_word("into") }?;
    let (dest, indices, ty) = place(r, Effect::update(0, true))?;
    r.typed(number, &ty.of_element(), Effect::NONE)?;
    if kind == Kind::Tensor {
        r.result(&ty);
    }
    let lowered = indices.clone();
    let run = move |m: &mut Machine| {
        m.require_cells(dest)?;
        let (cell, new) =
            (m.cell_of(dest, &indices)?, Cell { origin: m.own_origin(), ..m.datum(number).cell() });
        if m.sparse(dest)?.is_some() {
            return sparse::insert(m, dest, &cell, new);
        }
        let (view, written) = (m.view(dest)?, m.op().result_or(dest));
        if let Some(tensor) = view.guard {
            let same = m.datum_of(tensor).sizes() == view.sizes;
            let remark = Remark::default().touching(written, &cell);
            return Err(
                m.corrupt(tensor, if same { remark.touching(tensor, &cell) } else { remark })
            );
        }
        m.memory.store(&view, &cell, new)?;
        m.give(0, Datum::Dense(view.clone()));
        m.tell(|m| {
            let (name, place) = (m.name(dest), m.element_name(written, &cell));
            let sentence = match kind {
                Kind::MemRef => format!("**{new}** is stored in {place}."),
                _ => format!(
                    "{} is {name} with **{new}** at {place}; {name} itself stays as it was.",
                    m.result_name()
                ),
            };
            with_leaks(m, &view, Remark::new(sentence).touching(written, &cell))
        })
    };
    Ok(Meaning::runs(run).lowers(move |l| {
        let (buffer, indices) = (l.at(dest), l.names(&lowered));
        l.emit(format!("memref.store {}, {buffer}[{indices}] : {}", l.at(number), buffer.ty));
        l.reuse(0, dest);
    }))
}

/// `dim` and `rank`, of a tensor or a memref.
pub fn dim(r: &mut Reader) -> Result<Meaning> {
    r.dictionary()?;
    let (kind, shaped) = (kind_of(r), r.operand()?);
    let mut dim = None;
    if r.op().name.ends_with("dim") {
        r.expect(",")?;
        dim = Some(r.index(Usually::Start)?);
    }
    let ty = r.colon(kind)?;
    r.typed(shaped, &ty, Effect::NONE)?;
    r.pure_result(&Type::scalar("index"), "");
    let run = move |m: &mut Machine| {
        m.require_cells(shaped)?;
        let sizes = m.sizes(shaped);
        let dim = dim.map(|dim| m.whole(dim)).transpose()?;
        let size = match dim {
            Some(dim) => sizes.get(dim as usize).copied().ok_or_else(|| {
                Halt::Trouble(format!("{} has no dimension {dim}", m.name(shaped)))
            })?,
            None => sizes.len() as u64,
        };
        m.give(0, size as i64);
        let what = dim.map_or("rank".to_owned(), |dim| format!("size of dimension {dim}"));
        m.say(|m| {
            format!(
                "{} is **{size}**, the {what} of {}. No element is read.",
                m.result_name(),
                m.name(shaped)
            )
        })
    };
    Ok(Meaning::runs(run).lowers(move |l| {
        let (name, args) = dim.map_or(("rank", vec![shaped]), |dim| ("dim", vec![shaped, dim]));
        l.emit(format!(
            "{}memref.{name} {} : {}",
            l.result_names(),
            l.names(&args),
            l.at(shaped).ty
        ));
    }))
}
