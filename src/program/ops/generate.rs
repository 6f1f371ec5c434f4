//! `generate` and `pad`, whose region gives each new element.

use super::create::{check_dynamic, names};
use crate::error::Result;
use crate::program::ir::{Arg, BlockId, Effect, Index, Meaning};
use crate::program::lower::{Lowering, Place};
use crate::program::machine::{Cell, Datum, Flow, Machine, Remark, View, points};
use crate::program::read::{Reader, Usually, require};
use crate::program::types::{Kind, Type, plus};
use crate::tensor::Slice;
use crate::words::{bytes, count, join};

pub fn generate(r: &mut Reader) -> Result<Meaning> {
    let dynamic = r.operands()?;
    r.all_typed(&dynamic, &vec![Type::scalar("index"); dynamic.len()], |_| Effect::NONE)?;
    dynamic.iter().for_each(|arg| r.value(*arg).suggestion = Some(Usually::Size as i64));
    let (body, ty) = (r.region(&[])?, r.colon(Kind::Tensor)?);
    check_dynamic(r, &ty, dynamic.len())?;
    check_body(r, body, &ty)?;
    let lowered = dynamic.clone();
    let run = move |m: &mut Machine| {
        m.sizes_of(&ty, &dynamic).and_then(|sizes| run_body(m, body, &sizes, None))?;
        m.say(|m| {
            format!(
                "The body computes each element of {} from its coordinates, in a new buffer.",
                m.result_name()
            )
        })
    };
    Ok(Meaning::runs(run).lowers(move |l| drop(lower_body(l, body, names(l, &lowered)))))
}

pub fn pad(r: &mut Reader) -> Result<Meaning> {
    let source = r.operand()?;
    r.eat_word("nofold");
    let mut side =
        |word: &str| r.expect_word(word).and_then(|()| r.mixed(["[", "]"], Usually::Small));
    let [low, high] = [side("low")?, side("high")?]
        .map(|list| list.into_iter().map(|(index, _)| index).collect::<Vec<Index>>());
    r.dictionary()?;
    let (body, from, to) = (r.region(&[])?, r.colon(Kind::Tensor)?, r.then("to", Kind::Tensor)?);
    r.typed(source, &from, Effect::READ)?;
    require!(
        r,
        [low.len(), high.len(), to.rank()] == [from.rank(); 3],
        r.head(),
        "`low`, `high` and the result need one number for each of {}",
        count(from.rank() as u64, "dimension")
    );
    let padded = Type {
        sizes: (0..from.rank())
            .map(|dim| plus(from.sizes[dim], plus(low[dim].size(), high[dim].size())))
            .collect(),
        ..from.clone()
    };
    require!(
        r,
        padded.may_match(&to) && from.element == to.element,
        to.span,
        "padding gives `{padded}`"
    );
    check_body(r, body, &to)?;
    let lowered = [low.clone(), high.clone()];
    let run = move |m: &mut Machine| {
        let (inner, mut sizes) = (m.view(source)?, m.sizes(source));
        let offsets = low
            .iter()
            .map(|index| m.size(*index).map(|size| size as i64))
            .collect::<Flow<Vec<_>>>()?;
        for ((size, before), after) in sizes.iter_mut().zip(&offsets).zip(&high) {
            *size = size.saturating_add(*before as u64).saturating_add(m.size(*after)?);
        }
        let slice = Slice::solid(offsets, inner.sizes.clone());
        let view = run_body(m, body, &sizes, Some(&slice))?;
        let size = m.memory.copy(&inner, &view.sliced(&slice, &Vec::from_iter(0..sizes.len())))?;
        m.tell(|m| Remark {
            windows: vec![(m.op().results[0], slice)],
            ..Remark::new(format!(
                "{} is a new buffer of padding, and {} is **copied** into it ({}).",
                m.result_name(),
                m.name(source),
                bytes(size.into())
            ))
        })
    };
    Ok(Meaning::runs(run).lowers(move |l| {
        let (source, [low, high]) = (
            l.at(source),
            lowered
                .each_ref()
                .map(|list| list.iter().map(|index| l.index(*index)).collect::<Vec<_>>()),
        );
        let sizes =
            l.sizes(&source).into_iter().zip(low.clone()).zip(high).map(|((size, low), high)| {
                [size, low, high].into_iter().reduce(|a, b| l.sum(a, b))
            });
        let sizes = sizes.flatten().collect();
        let new = lower_body(l, body, sizes);
        l.copy_into(&source, &new, low);
    }))
}

/// Checks that a body takes a cell's coordinates, and gives the op its result.
fn check_body(r: &mut Reader, body: BlockId, ty: &Type) -> Result<()> {
    if ty.encoding.is_some() {
        return r.give_up();
    }
    require!(
        r,
        r.program.blocks[body].arguments.len() == ty.rank(),
        r.head(),
        "the body takes one index for each of {}",
        count(ty.rank() as u64, "dimension")
    );
    r.result(ty);
    Ok(())
}

/// Gives the op a new buffer with what the body computes for each cell outside `skipped`.
fn run_body(m: &mut Machine, body: BlockId, sizes: &[u64], skipped: Option<&Slice>) -> Flow<View> {
    let (view, origin) = (m.give_new(sizes)?, m.own_origin());
    for cell in points(sizes).filter(|cell| !skipped.is_some_and(|slice| slice.covers(cell))) {
        let computed = m.compute(body, cell.iter().map(|at| Datum::from(*at as i64).cell()))?;
        m.memory.store(
            &view,
            &cell,
            Cell { origin, ..*computed.first().unwrap_or(&Cell::UNKNOWN) },
        )?;
    }
    Ok(view)
}

fn lower_body(l: &mut Lowering, body: BlockId, sizes: Vec<String>) -> Place {
    let new = l.allocate(l.result_type().buffer(false), sizes);
    let indices = join(l.program.blocks[body].arguments.iter().map(|value| l.place(*value)), ", ");
    let (bounds, target) = (l.sizes(&new).join(", "), format!("{new}[{indices}] : {}", new.ty));
    let store = move |l: &mut Lowering, args: &[Arg]| {
        l.emit(format!("memref.store {}, {target}", l.names(args)))
    };
    if new.ty.rank() == 0 {
        l.block(body, store);
    } else {
        l.braced(format!("scf.forall ({indices}) in ({bounds})"), |l| l.block(body, store));
    }
    new
}
