//! `extract_slice`, `insert_slice` and `subview`: element k of the slice is at offset + k × stride.

use std::rc::Rc;

use super::element::kind_of;
use super::slice_rules::{check, lists};
use super::sparse_slice;
use crate::error::Result;
use crate::program::ir::{
    Alias, Arg, Effect, Insertion, Meaning, OFFSETS, SIZES, STRIDES, Sliced, ValueId,
};
use crate::program::lower::Lowering;
use crate::program::machine::{Datum, Flow, Machine, Remark, Shown, View, point, points};
use crate::program::read::Reader;
use crate::program::types::{Kind, Size, Type};
use crate::tensor::Slice;
use crate::words::{bytes, join};

/// The most elements that land one step at a time.
const TOLD_SINGLY: u64 = 12;

/// `tensor.extract_slice` and `memref.subview`.
pub fn extract(r: &mut Reader) -> Result<Meaning> {
    let (kind, big, (lists, spans)) = (kind_of(r), r.operand()?, lists(r)?);
    let (from, to) = (r.colon(kind)?, r.then("to", kind)?);
    r.typed(big, &from, Effect { alias: Some(Alias::Part(0)), ..Effect::NONE })?;
    let sliced =
        check(r, Sliced { big, small: None, lists, kept: Vec::new() }, &spans, &from, &to)?;
    r.result(&to);
    let lowered = Rc::clone(&sliced);
    let run = move |m: &mut Machine| {
        let slice = evaluate(m, &sliced)?;
        if m.sparse(big)?.is_some() {
            return sparse_slice::extract(m, &sliced, &slice);
        }
        let view = m.view(big)?.sliced(&slice, &sliced.kept);
        m.give(0, view.clone());
        m.tell(|m| {
            let layout =
                format!("offset {} with strides [{}]", view.offset, join(&view.strides, ", "));
            let sentence = format!(
                "{} is a **view** of {}: the same memory, from {layout}.",
                m.result_name(),
                m.name(big)
            );
            let last = view.len().checked_sub(1).map(|last| point(&slice.sizes, last));
            remark(m, &sliced, &slice, last.as_deref(), sentence)
        })
    };
    Ok(Meaning::runs(run).lowers(move |l| {
        let (ty, text) = subview(l, &lowered);
        l.define(ty, text);
    }))
}

/// `tensor.insert_slice` and `tensor.parallel_insert_slice`.
pub fn insert(r: &mut Reader) -> Result<Meaning> {
    let (source, dest) = (r.operand()?, r.expect_word("into").and_then(|()| r.operand())?);
    let (lists, spans) = lists(r)?;
    let (small, big) = (r.colon(Kind::Tensor)?, r.then("into", Kind::Tensor)?);
    let is_whole = |list: usize, wanted: &dyn Fn(usize) -> Size| {
        lists[list].iter().enumerate().all(|(dim, (index, _))| {
            wanted(dim).is_some() && r.program.constant(r.id, *index) == wanted(dim)
        })
    };
    let covers = is_whole(OFFSETS, &|_| Some(0))
        && is_whole(SIZES, &|dim| *big.sizes.get(dim)?)
        && is_whole(STRIDES, &|_| Some(1));
    let is_parallel = r.op().name.contains("parallel");
    r.typed(source, &small, Effect::READ)?;
    let effect = if is_parallel {
        Effect { writes: true, ..Effect::NONE }
    } else {
        Effect::update(0, !covers)
    };
    r.typed(dest, &big, effect)?;
    let sliced = Sliced { big: dest, small: Some(source), lists, kept: Vec::new() };
    let sliced = check(r, sliced, &spans, &big, &small)?;
    r.op().insertion = Some(Insertion { source, dest });
    if !is_parallel {
        r.result(&big);
    }
    if big.encoding.is_some() {
        r.note(r.head(), "MLIR accepts `insert_slice` into a sparse tensor but cannot lower it; doing it on the storage goes beyond MLIR".to_owned());
    }
    let lowered = Rc::clone(&sliced);
    let run = move |m: &mut Machine| {
        let slice = evaluate(m, &sliced)?;
        m.require_cells(source)?;
        let sizes: Vec<u64> = sliced.kept.iter().map(|dim| slice.sizes[*dim]).collect();
        m.require_sizes(&m.sizes(source), &sizes, |m| [m.name(source), "the slice".to_owned()])?;
        match m.sparse(dest)? {
            Some(old) => sparse_slice::insert(m, &sliced, &slice, &old),
            None => insert_dense(m, &sliced, &slice, source),
        }
    };
    Ok(Meaning::runs(run).lowers(move |l| {
        let (ty, text) = subview(l, &lowered);
        let window = l.make("subview", ty, text);
        l.copy(&l.at(source), &window);
        l.reuse(0, dest);
    }))
}

fn insert_dense(m: &mut Machine, sliced: &Sliced, slice: &Slice, source: Arg) -> Flow {
    let (from, dest) = (m.view(source)?, m.view(sliced.big)?);
    let (window, cells): (View, _) = (dest.sliced(slice, &sliced.kept), m.memory.read(&from)?);
    m.give(0, Datum::Dense(Rc::clone(&dest)));
    let (small, written) = (m.op().value(source), m.op().result_or(sliced.big));
    let landed = |len: u64| {
        let elements = points(&slice.sizes).take(len.min(1024) as usize);
        Some((small, elements.map(|element| landing(slice, &element)).collect()))
    };
    let is_there = from.coincides(&window);
    if m.is_outermost() && !is_there && (1..=TOLD_SINGLY).contains(&from.len()) {
        m.tell(|m| {
            let sentence = format!(
                "{} starts out as {}. The outlined cells will get the elements of {}.",
                m.result_name(),
                m.name(sliced.big),
                m.name(source)
            );
            Remark { landed: landed(0), ..remark(m, sliced, slice, None, sentence) }
        })?;
        m.memory.count_copy(&from, &window);
        for (nth, (cell, own)) in (0..).zip(cells.into_iter().zip(points(&from.sizes))) {
            m.memory.store(&window, &own, cell)?;
            let element = point(&slice.sizes, nth);
            m.tell(|m| {
                let sentence = format!(
                    "{} = **{cell}** lands at {}.",
                    m.element_name(small, &own),
                    m.element_name(written, &landing(slice, &element))
                );
                Remark {
                    landed: landed(nth + 1),
                    ..remark(m, sliced, slice, Some(&element), sentence)
                }
            })?;
        }
        return Ok(());
    }
    m.memory.write(&window, cells)?;
    let size = m.memory.count_copy(&from, &window);
    m.tell(|m| {
        let sentence = match is_there {
            true => format!(
                "{} was computed in this very window, so there is **nothing to copy**.",
                m.name(source)
            ),
            false => format!(
                "{} is **copied** into the window ({}).",
                m.name(source),
                bytes(size.into())
            ),
        };
        let last = from.len().checked_sub(1).map(|last| point(&slice.sizes, last));
        let mut remark = Remark {
            landed: landed(from.len()),
            ..remark(m, sliced, slice, last.as_deref(), sentence)
        };
        if m.op().results.is_empty() {
            remark.extra.push(Shown::live(written, "shared by all iterations"));
        }
        remark
    })
}

/// The cell of the big side that an element of an in-bounds slice is at.
pub fn landing(slice: &Slice, element: &[u64]) -> Vec<u64> {
    slice.place(element).into_iter().map(i64::unsigned_abs).collect()
}

/// A step that shows the slice and, for one of its elements, the way there and the arithmetic.
pub fn remark(
    m: &Machine,
    sliced: &Sliced,
    slice: &Slice,
    element: Option<&[u64]>,
    sentence: String,
) -> Remark {
    let (op, rank) = (m.op(), slice.sizes.len());
    let (big, result) = (op.value(sliced.big), op.results.first().copied());
    let small: ValueId = sliced.small.map_or(result.unwrap_or(big), |small| op.value(small));
    let mut remark = Remark { windows: vec![(big, slice.clone())], ..Remark::new(sentence) };
    remark
        .windows
        .extend(result.filter(|_| sliced.small.is_some()).map(|result| (result, slice.clone())));
    let (name, dropped) =
        (&m.program.values[small].name, (0..rank).filter(|dim| !sliced.kept.contains(dim)));
    remark.aside = match join(dropped.map(|dim| axis(rank, dim)), " and ") {
        none if none.is_empty() && sliced.small.is_none() => String::new(),
        none if none.is_empty() => format!(
            "sizes [{}] are those of {name}, the source, not of the result",
            join(&slice.sizes, ", ")
        ),
        dropped => format!("rank reduction: the size of {dropped} is 1, and {name} leaves it out"),
    };
    let Some(element) = element else { return remark };
    let sum = |dim: usize| {
        format!(
            "{} = offset {} + {} × stride {} = {}",
            axis(rank, dim),
            slice.offsets[dim],
            element[dim],
            slice.strides[dim],
            slice.along(dim, element[dim])
        )
    };
    remark.sums = (0..rank).map(sum).collect();
    let own = (small, sliced.kept.iter().map(|dim| element[*dim]).collect());
    remark.touched = match sliced.small {
        Some(_) => vec![own, (result.unwrap_or(big), landing(slice, element))],
        None => vec![(big, landing(slice, element)), own],
    };
    remark
}

fn axis(rank: usize, dim: usize) -> String {
    match rank {
        1 => "index".to_owned(),
        2 => ["row", "column"][dim].to_owned(),
        _ => format!("dimension {dim}"),
    }
}

/// The slice's numbers. If it leaves the tensor, the run ends with a picture of that.
fn evaluate(m: &mut Machine, sliced: &Sliced) -> Flow<Slice> {
    m.require_cells(sliced.big)?;
    let [offsets, strides] = [OFFSETS, STRIDES].map(|list| {
        sliced.lists[list].iter().map(|(index, _)| m.index(*index)).collect::<Flow<Vec<_>>>()
    });
    let sizes = sliced.lists[SIZES].iter().map(|(index, _)| m.size(*index)).collect::<Flow<_>>()?;
    let (slice, shape) =
        (Slice { offsets: offsets?, sizes, strides: strides? }, m.sizes(sliced.big));
    m.follow(sliced.big, &slice);
    let Some((dim, at)) = slice.overhang(&shape) else { return Ok(slice) };
    let sentence = overrun(&m.name(sliced.big), shape.len(), dim, at, shape[dim] as i64);
    let mut remark = remark(m, sliced, &slice, None, sentence);
    let last = slice.sizes[dim] - 1;
    remark.sums = vec![format!(
        "offset {} + {last} × stride {} = {}",
        slice.offsets[dim],
        slice.strides[dim],
        slice.along(dim, last)
    )];
    let beyond = |dim: usize| {
        (slice.along(dim, slice.sizes[dim].saturating_sub(1)).unsigned_abs() + 1)
            .saturating_sub(shape[dim])
    };
    Err(m.fail(remark, (0..shape.len()).map(beyond).fold(1, u64::saturating_add)))
}

pub fn overrun(name: &str, rank: usize, dim: usize, at: i64, size: i64) -> String {
    let place = if rank > 2 {
        format!("{at} in dimension {dim}")
    } else {
        format!("{} {at}", axis(rank, dim))
    };
    format!("the slice is out of bounds: it reaches {place}, but {name} ends at {}", size - 1)
}

fn subview(l: &Lowering, sliced: &Sliced) -> (Type, String) {
    let lists =
        sliced.lists.each_ref().map(|list| list.iter().map(|(index, _)| l.index(*index)).collect());
    l.subview(&l.at(sliced.big), &lists, &sliced.kept)
}
