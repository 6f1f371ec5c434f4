//! The same elements under another type or shape.

use super::element::kind_of;
use crate::error::Result;
use crate::limits::MAX_RANK;
use crate::program::ir::{Arg, Effect, Index, Meaning, Reads};
use crate::program::lower::{Lowering, Place};
use crate::program::machine::{Cell, Flow, Halt, Machine, Remark, View, cells, point, spell_shape};
use crate::program::read::{Reader, Usually, require};
use crate::program::types::{Kind, Layout, Size, Type, times};
use crate::tensor::Entry;
use crate::words::{bytes, join};

pub fn cast(r: &mut Reader) -> Result<Meaning> {
    let (kind, source) = (kind_of(r), r.operand()?);
    let (from, to) = (r.colon(kind)?, r.then("to", kind)?);
    r.typed(source, &from, Effect::VIEW)?;
    require!(
        r,
        from.element == to.element && from.may_match(&to),
        to.span,
        "a cast may state or forget a size, but cannot turn `{from}` into `{to}`"
    );
    r.result(&to);
    let run = move |m: &mut Machine| {
        m.require_cells(source)?;
        m.require_type(source, &to)?;
        m.give(0, m.datum(source).clone());
        m.say(|m| {
            format!(
                "{} is {} with another type. Nothing happens in memory.",
                m.result_name(),
                m.name(source)
            )
        })
    };
    Ok(Meaning::runs(run).lowers_if(kind == Kind::Tensor, move |l| {
        let (source, to) = (l.at(source), l.result_type());
        let layout = if source.ty.ranked {
            source.ty.layout.clone().filter(|_| to.ranked)
        } else {
            to.buffer(true).layout
        };
        let ty = Type { sizes: to.sizes.clone(), ranked: to.ranked, layout, ..source.ty.clone() };
        l.define(ty.clone(), format!("memref.cast {source} : {} to {ty}", source.ty));
    }))
}

/// `expand_shape` and `collapse_shape`, where each dimension of one side is a group of the other's.
pub fn regroup(r: &mut Reader) -> Result<Meaning> {
    let (kind, expands, source, start) =
        (kind_of(r), r.op().name.contains("expand"), r.operand()?, r.offset());
    let groups = r.list(["[", "]"], |r| {
        r.list(["[", "]"], |r| r.unsigned("a dimension").map(|dim| dim as usize))
    })?;
    let span = r.since(start);
    let stated =
        r.eat_word("output_shape").then(|| r.mixed(["[", "]"], Usually::Size)).transpose()?;
    let (from, to) = (r.colon(kind)?, r.then("into", kind)?);
    // A collapse may have to copy, so MLIR counts it as a read.
    r.typed(
        source,
        &from,
        Effect { reads: if expands { Reads::No } else { Reads::Yes }, ..Effect::VIEW },
    )?;
    let (few, many) = if expands { (&from, &to) } else { (&to, &from) };
    let in_order = groups.iter().flatten().copied().eq(0..many.rank())
        || (groups.is_empty() && many.sizes.iter().all(|size| *size == Some(1)));
    require!(
        r,
        groups.len() == few.rank() && in_order && !groups.iter().any(Vec::is_empty),
        span,
        "the groups must list the dimensions of `{many}` in order, one group for each of `{few}`"
    );
    let product =
        |group: &Vec<usize>| group.iter().map(|dim| many.sizes[*dim]).fold(Some(1), times);
    let joined = Type { sizes: groups.iter().map(product).collect(), ..few.clone() };
    require!(
        r,
        joined.may_match(few) && from.element == to.element,
        few.span,
        "these groups of `{many}` make a `{joined}`"
    );
    require!(
        r,
        stated.as_ref().is_none_or(|sizes| sizes.len() == to.rank()),
        r.head(),
        "`output_shape` needs one size for each dimension of the result"
    );
    r.result(&to);
    let stated: Option<Vec<Index>> =
        stated.map(|sizes| sizes.into_iter().map(|(index, _)| index).collect());
    let lowered = groups.clone();
    let output = stated.clone();
    let run = move |m: &mut Machine| {
        m.require_cells(source)?;
        let old = m.sizes(source);
        let joined = |all: &[u64]| {
            groups
                .iter()
                .map(|group| cells(&all[group[0]..=group[group.len() - 1]]))
                .collect::<Vec<u64>>()
        };
        let sizes = match &stated {
            _ if !expands => joined(&old),
            Some(stated) => stated.iter().map(|index| m.size(*index)).collect::<Flow<_>>()?,
            // Before `output_shape`, a group had at most one `?`, which took what was left.
            None => {
                let literal: Vec<u64> =
                    to.sizes.iter().map(|size| size.map_or(1, i64::unsigned_abs)).collect();
                let left = |dim: usize| {
                    groups
                        .iter()
                        .position(|group| group.contains(&dim))
                        .map(|at| old[at] / joined(&literal)[at].max(1))
                };
                (0..to.rank())
                    .map(|dim| {
                        if to.sizes[dim].is_some() { literal[dim] } else { left(dim).unwrap_or(1) }
                    })
                    .collect()
            }
        };
        if expands {
            m.require_sizes(&old, &joined(&sizes), |m| {
                [m.name(source), format!("{} with its groups joined", spell_shape(&sizes))]
            })?;
        }
        give_reshaped(m, source, &sizes)
    };
    Ok(Meaning::runs(run).lowers_if(kind == Kind::Tensor, move |l| {
        lower_regroup(l, source, &lowered, expands, output.as_deref())
    }))
}

fn lower_regroup(
    l: &mut Lowering,
    source: Arg,
    groups: &[Vec<usize>],
    expands: bool,
    output: Option<&[Index]>,
) {
    let (mut source, to) = (l.at(source), l.result_type());
    let (old, inner) = (source.ty.strided(), |group: &Vec<usize>| group[group.len() - 1]);
    let strides: Vec<Size> = if expands {
        let stride = |(at, group): (usize, &Vec<usize>)| {
            let within = Layout::row_major(&to.sizes[group[0]..=inner(group)]).strides;
            within.into_iter().map(move |stride| (at, stride))
        };
        let strides = groups
            .iter()
            .enumerate()
            .flat_map(stride)
            .map(|(at, stride)| times(old.strides[at], stride));
        strides.chain(std::iter::repeat(Some(1))).take(to.rank()).collect()
    } else {
        let sizes = &source.ty.sizes;
        let last_wide = |group: &Vec<usize>| {
            *group.iter().rfind(|dim| sizes[**dim] != Some(1)).unwrap_or(&group[0])
        };
        let follows = |dim: usize| {
            old.strides[dim].is_some()
                && old.strides[dim] == times(old.strides[dim + 1], sizes[dim + 1])
        };
        let strides = groups.iter().map(|group| old.strides[last_wide(group)]).collect();
        if !groups.iter().all(|group| (group[0]..inner(group)).all(follows)) {
            source = contiguous(l, source);
        }
        strides
    };
    // MLIR treats the layout that equals the identity as if there were none.
    let is_plain = source.ty.rank() <= 1 && old == Layout::row_major(&source.ty.sizes);
    let has_layout = source.ty.layout.is_some() && !is_plain;
    let layout = has_layout.then_some(Layout { strides, offset: old.offset });
    let ty = Type { sizes: to.sizes.clone(), layout, ..source.ty.clone() };
    let groups = join(groups.iter().map(|group| format!("[{}]", join(group, ", "))), ", ");
    let output = output.map_or(String::new(), |sizes| {
        format!(" output_shape [{}]", join(sizes.iter().map(|size| l.index(*size)), ", "))
    });
    let name = if expands { "expand" } else { "collapse" };
    l.define(
        ty.clone(),
        format!("memref.{name}_shape {source} [{groups}]{output} : {} into {ty}", source.ty),
    );
}

/// The buffer itself if it is row-major, or else a copy.
fn contiguous(l: &mut Lowering, place: Place) -> Place {
    if place.ty.layout.is_none() { place } else { l.duplicate(&place, true) }
}

pub fn reshape(r: &mut Reader) -> Result<Meaning> {
    let (kind, source) = (kind_of(r), r.operand()?);
    let args = [vec![source], r.list(["(", ")"], Reader::operand)?].concat();
    let (types, results) = r.signature()?;
    r.all_typed(&args, &types, |nth| if nth == 0 { Effect::VIEW } else { Effect::READ })?;
    let (&[_, shape], [to]) = (&args[..], &results[..]) else {
        return Err(r.error(r.head(), "a reshape takes a source and a shape, and has one result"));
    };
    require!(
        r,
        types.iter().chain([to]).all(|ty| ty.kind == kind) && types[0].element == to.element,
        to.span,
        "the source and the result must be alike but for their shape"
    );
    require!(
        r,
        types[1].rank() == 1 && (!to.ranked || types[1].sizes[0] == Some(to.rank() as i64)),
        types[1].span,
        "the shape is a vector with one size for each dimension of the result"
    );
    r.result(to);
    let to = to.clone();
    let run = move |m: &mut Machine| {
        m.require_cells(source)?;
        let size = |cell: Cell| u64::try_from(cell.number()?.to_whole()?).ok();
        let listed: Option<Vec<u64>> = m.read(shape)?.into_iter().map(size).collect();
        let sizes = to
            .static_sizes()
            .or(listed)
            .filter(|sizes| sizes.len() <= MAX_RANK)
            .ok_or(Halt::Unknown)?;
        m.require_sizes(&[cells(&m.sizes(source))], &[cells(&sizes)], |m| {
            [
                format!("the number of elements in {}", m.name(source)),
                format!("that of {}", spell_shape(&sizes)),
            ]
        })?;
        give_reshaped(m, source, &sizes)
    };
    Ok(Meaning::runs(run).lowers_if(kind == Kind::Tensor, move |l| {
        let (source, shape) = (contiguous(l, l.at(source)), contiguous(l, l.at(shape)));
        let ty = Type { attribute: source.ty.attribute.clone(), ..l.result_type().buffer(false) };
        l.define(
            ty.clone(),
            format!("memref.reshape {source}({shape}) : ({}, {}) -> {ty}", source.ty, shape.ty),
        );
    }))
}

fn give_reshaped(m: &mut Machine, source: Arg, sizes: &[u64]) -> Flow {
    let (old, shape) = (m.sizes(source), spell_shape(sizes));
    if m.sparse(source)?.is_some() || m.result_type(0).encoding.is_some() {
        let (flat, origin) = (View::row_major(0, 0, &old), m.own_origin());
        let entries = m.entries(source)?.into_iter().map(|Entry { cell, value }| {
            Entry::new(point(sizes, flat.address(&cell) as u64), value)
        });
        m.give_entries(sizes, entries.collect(), origin)?;
        return m.say(|m| {
            format!("The entries of {} are stored anew in the shape {shape}.", m.name(source))
        });
    }
    let view = m.view(source)?;
    m.memory.work += view.len();
    let sentence = match view.reshaped(sizes) {
        Some(view) => {
            m.give(0, view);
            format!(
                "is a **view** of {} as {shape}: the same elements in the same order",
                m.name(source)
            )
        }
        None if m.result_type(0).kind == Kind::MemRef => {
            return Err(Halt::Trouble(format!(
                "no strides can show {} as {shape}",
                m.name(source)
            )));
        }
        None => {
            let size = m.give_new(sizes).and_then(|new| m.memory.copy(&view, &new))?;
            format!(
                "is a **copy** ({}), since no strides can show the scattered elements of {} as {shape}",
                bytes(size.into()),
                m.name(source)
            )
        }
    };
    m.tell(|m| {
        let remark = Remark::new(format!("{} {sentence}.", m.result_name()));
        let Some(flat) = (view.len() > 0).then_some(view.len() / 2) else { return remark };
        remark
            .touching(m.op().value(source), &point(&old, flat))
            .touching(m.op().results[0], &point(sizes, flat))
    })
}
