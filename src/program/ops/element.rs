//! One element or one size of a tensor or a memref.

use super::sparse;
use crate::error::Result;
use crate::program::ir::{Arg, Effect, Meaning};
use crate::program::machine::{Cell, Content, Datum, Flow, Halt, Machine, Remark};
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
        known(m, shaped)?;
        let cell = m.cell_of(shaped, &indices)?;
        let found = match m.sparse(shaped)? {
            Some(sparse) => {
                let values = sparse
                    .storage
                    .locate(&cell, &mut ())?
                    .into_iter()
                    .map(|slot| sparse.storage.values().get(slot));
                Cell {
                    content: Content::Known(
                        values.fold(ty.element.wrap(0.into()), |sum, value| sum + value),
                    ),
                    origin: sparse.origin,
                }
            }
            None => m.view(shaped).and_then(|view| m.memory.load(&view, &cell))?,
        };
        m.notice(shaped, found);
        m.give(0, Datum::Scalar(found));
        let value = m.op().value(shaped);
        m.tell(|m| {
            Remark::new(format!(
                "{} reads {}, which is **{found}**.",
                m.result_name(),
                m.element_name(value, &cell)
            ))
            .touching(value, &cell)
        })
    };
    Ok(Meaning::runs(run).lowers(move |l| {
        l.emit(format!(
            "{}memref.load {}[{}] : {}",
            l.head(),
            l.at(shaped),
            l.names(&lowered),
            l.at(shaped).ty
        ))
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
        known(m, dest)?;
        let (cell, new) =
            (m.cell_of(dest, &indices)?, Cell { origin: m.own_origin(), ..m.datum(number).cell() });
        if m.sparse(dest)?.is_some() {
            return sparse::insert(m, dest, &cell, new);
        }
        let (view, written) =
            (m.view(dest)?, m.op().results.first().copied().unwrap_or(m.op().value(dest)));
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
            super::bufferization::with_leaks(
                m,
                &view,
                Remark::new(sentence).touching(written, &cell),
            )
        })
    };
    Ok(Meaning::runs(run).lowers(move |l| {
        l.emit(format!(
            "memref.store {}, {}[{}] : {}",
            l.at(number),
            l.at(dest),
            l.names(&lowered),
            l.at(dest).ty
        ));
        l.reuse(0, dest);
    }))
}

/// `dim` and `rank`, of a tensor or a memref.
pub fn dim(r: &mut Reader) -> Result<Meaning> {
    r.dictionary()?;
    let (kind, shaped) = (kind_of(r), r.operand()?);
    let dim = r
        .op()
        .name
        .ends_with("dim")
        .then(|| r.expect(",").and_then(|()| r.index(Usually::Start)))
        .transpose()?;
    let ty = r.colon(kind)?;
    r.typed(shaped, &ty, Effect::NONE)?;
    r.pure_result(&Type::scalar("index"), "");
    let run = move |m: &mut Machine| {
        known(m, shaped)?;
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
        l.emit(format!("{}memref.{name} {} : {}", l.head(), l.names(&args), l.at(shaped).ty));
    }))
}

/// A tensor that an unknown op gave may be too big to have even unknown cells.
pub fn known(m: &Machine, shaped: Arg) -> Flow {
    if matches!(m.datum(shaped), Datum::Scalar(_)) { Err(Halt::Unknown) } else { Ok(()) }
}
