//! Tensors joined along one dimension, dense or sparse.

use super::slice::landing;
use crate::error::Result;
use crate::program::ir::{Arg, Effect, Meaning};
use crate::program::lower::Place;
use crate::program::machine::{Flow, Halt, Machine, spell_shape};
use crate::program::read::{Reader, require};
use crate::program::types::{Kind, plus};
use crate::tensor::{Entry, Slice};
use crate::words::join;

/// `tensor.concat` and `sparse_tensor.concatenate`.
pub fn concat(r: &mut Reader) -> Result<Meaning> {
    let stated =
        r.eat_word("dim").then(|| r.list(["(", ")"], |r| r.unsigned("a dimension"))).transpose()?;
    let args = r.operands()?;
    let (types, results) = match stated {
        Some(_) => r.signature()?,
        None => (
            r.dictionary().and_then(|()| r.expect(":")).and_then(|()| r.types())?,
            vec![r.then("to", Kind::Tensor)?],
        ),
    };
    r.all_typed(&args, &types, |_| Effect::READ)?;
    let dim = stated
        .and_then(|mut all| all.pop())
        .or(r.attribute("dimension", |r| r.unsigned("a dimension"))?);
    let ([to], Some(dim), false) = (&results[..], dim.map(|dim| dim as usize), args.is_empty())
    else {
        return Err(r.error(r.head(), "this op needs a dimension, operands and one result"));
    };
    require!(r, dim < to.rank(), r.head(), "`{to}` has no dimension {dim}");
    let mut total = Some(0);
    for ty in &types {
        let mut free = to.clone();
        free.sizes[dim] = None;
        require!(
            r,
            ty.is_tensor() && ty.ranked && ty.may_match(&free) && ty.element == to.element,
            ty.span,
            "apart from dimension {dim}, this must match `{to}`"
        );
        total = plus(total, ty.sizes[dim]);
    }
    require!(
        r,
        total.zip(to.sizes[dim]).is_none_or(|(a, b)| a == b),
        to.span,
        "the sizes in dimension {dim} add up to {}",
        total.unwrap_or_default()
    );
    r.result(to);
    let (lowered, is_dense) =
        (args.clone(), types.iter().chain([to]).all(|ty| ty.encoding.is_none()));
    Ok(Meaning::runs(move |m| run_concat(m, &args, dim, is_dense)).lowers(move |l| {
        let places: Vec<Place> = lowered.iter().map(|arg| l.at(*arg)).collect();
        let (mut sizes, mut starts) = (Vec::new(), vec!["0".to_owned()]);
        for (nth, place) in places.iter().enumerate() {
            sizes = l.sizes(place);
            starts.push(l.sum(starts[nth].clone(), sizes[dim].clone()));
        }
        sizes[dim] = starts[places.len()].clone();
        let new = l.allocate(l.result_type().buffer(false), sizes);
        for (place, start) in places.iter().zip(starts) {
            l.copy_into(
                place,
                &new,
                (0..new.ty.rank())
                    .map(|at| if at == dim { start.clone() } else { "0".to_owned() })
                    .collect(),
            );
        }
    }))
}

fn run_concat(m: &mut Machine, args: &[Arg], dim: usize, is_dense: bool) -> Flow {
    let (mut sizes, mut slices) = (m.sizes(args[0]), Vec::new());
    *sizes.get_mut(dim).ok_or(Halt::Unknown)? = 0;
    for &arg in args {
        let own = Some(m.sizes(arg)).filter(|own| own.len() == sizes.len()).ok_or(Halt::Unknown)?;
        let start = sizes[dim];
        sizes[dim] = own[dim];
        m.require_sizes(&own, &sizes, |m| [m.name(arg), "its place in the result".to_owned()])?;
        sizes[dim] = start.saturating_add(own[dim]);
        slices.push(Slice::solid(
            (0..own.len()).map(|at| if at == dim { start as i64 } else { 0 }).collect(),
            own,
        ));
    }
    if is_dense {
        let view = m.give_new(&sizes)?;
        for (arg, slice) in args.iter().zip(&slices) {
            m.view(*arg).and_then(|part| {
                m.memory.copy(&part, &view.sliced(slice, &Vec::from_iter(0..sizes.len())))
            })?;
        }
    } else {
        let (origin, mut entries) = (m.own_origin(), Vec::new());
        for (arg, slice) in args.iter().zip(&slices) {
            let moved = |Entry { cell, value }| Entry { cell: landing(slice, &cell), value };
            entries.extend(m.entries(*arg)?.into_iter().map(moved));
        }
        m.give_entries(&sizes, entries, origin)?;
    }
    m.say(|m| {
        format!(
            "{} are **copied** one after another along dimension {dim}, which makes {} {}.",
            join(args.iter().map(|arg| m.name(*arg)), " and "),
            m.result_name(),
            spell_shape(&sizes)
        )
    })
}
