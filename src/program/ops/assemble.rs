//! A sparse tensor made from its arrays, and taken apart into them.

use super::sparse::{encoding, sparse, sparse_type};
use crate::encoding::{Encoding, LevelMap};
use crate::error::Result;
use crate::program::ir::{Effect, Meaning};
use crate::program::machine::{Cell, Datum, Halt, Remark, Source, Sparse};
use crate::program::read::{Reader, require};
use crate::program::types::{Kind, Type};
use crate::storage::{Array, RawArrays};
use crate::tensor::{Scalar, Shape};
use crate::words::count;

/// The arrays behind each operand of `assemble`, where COO's coordinates are the columns of one.
fn packed(encoding: &Encoding) -> Vec<Vec<Array>> {
    let (shared, mut groups) =
        (encoding.interleaved_levels().unwrap_or_default(), Vec::<Vec<Array>>::new());
    for array in Array::all(encoding) {
        match (array, groups.last_mut()) {
            (Array::Coordinates(level), Some(group))
                if shared.contains(&level) && level > shared.start =>
            {
                group.push(array)
            }
            _ => groups.push(vec![array]),
        }
    }
    groups
}

fn check_packed(r: &Reader, encoding: &Encoding, types: &[Type]) -> Result<()> {
    let groups = packed(encoding);
    require!(
        r,
        groups.len() == types.len(),
        r.head(),
        "this encoding has {}, but there are {}",
        count(groups.len() as u64, "array"),
        types.len()
    );
    for (group, ty) in groups.iter().zip(types) {
        let fits = if group.len() > 1 {
            ty.rank() == 2 && ty.sizes[1].is_none_or(|size| size == group.len() as i64)
        } else {
            ty.rank() == 1
        };
        require!(
            r,
            ty.is_dense_tensor() && fits,
            ty.span,
            "this is for {}, so it must be a tensor of {}",
            group[0],
            if group.len() > 1 { format!("? × {}", group.len()) } else { "rank 1".to_owned() }
        );
    }
    Ok(())
}

pub fn assemble(r: &mut Reader) -> Result<Meaning> {
    let mut args = r.list(["(", ")"], Reader::operand)?;
    r.expect(",")?;
    args.push(r.operand()?);
    r.dictionary()?;
    r.expect(":")?;
    let mut types = r.list(["(", ")"], Reader::ty)?;
    r.expect(",")?;
    types.push(r.ty()?);
    let to = r.then("to", Kind::Tensor)?;
    r.all_typed(&args, &types, |_| Effect { alias: Effect::VIEW.alias, ..Effect::READ })?;
    let encoding = encoding(r, &to)?;
    check_packed(r, &encoding, &types)?;
    let sizes = to.static_sizes().ok_or_else(|| {
        r.error(to.span.clone(), "an assembled tensor has every size written out")
    })?;
    r.result(&to);
    Ok(Meaning::runs(move |m| {
        let (groups, mut raw) = (packed(&encoding), RawArrays::default());
        for (arg, group) in args.iter().zip(&groups) {
            for (cell, array) in m.read(*arg)?.iter().zip(group.iter().cycle()) {
                raw.0.entry(*array).or_default().push(cell.number().ok_or(Halt::Unknown)?);
            }
        }
        let tensor = raw
            .decode(&LevelMap::new(&encoding, &Shape::new(&sizes[..])?)?, true)
            .map_err(|breach| {
                let mut remark =
                    Remark::new(format!("`{}[{}]` {}", breach.array, breach.slot, breach.reason));
                for (arg, group) in args.iter().zip(&groups) {
                    let column = group.iter().position(|array| *array == breach.array);
                    let cell = column
                        .map(|column| [breach.slot, column as u64][..group.len().min(2)].to_vec());
                    remark.touched.extend(
                        cell.filter(|cell| cell[0] < m.sizes(*arg)[0])
                            .map(|cell| (m.op().value(*arg), cell)),
                    );
                }
                m.fail(remark, 1)
            })?;
        let origin = m.own_origin();
        let storage = Sparse::build(&to, &sizes, tensor.entries())?;
        let datum = m.store_sparse(storage.into(), &to, origin, Source::Argument)?;
        m.give(0, datum);
        m.say(|m| {
            format!(
                "{} takes these arrays as its storage. MLIR trusts them without a check.",
                m.result_name()
            )
        })
    }))
}

pub fn disassemble(r: &mut Reader) -> Result<Meaning> {
    let source = r.operand()?;
    let (_, encoding) = sparse_type(r, source, Effect::READ)?;
    let (mut outs, mut types) = (Vec::new(), Vec::new());
    for word in ["out_lvls", "out_vals"] {
        r.expect_word(word).and_then(|()| r.expect("("))?;
        let (args, own) = r.typed_operands(|nth| Effect::update(outs.len() + nth, false))?;
        (outs, types) = ([outs, args].concat(), [types, own].concat());
        r.expect(")")?;
    }
    check_packed(r, &encoding, &types)?;
    r.expect("->")?;
    // `(level arrays), values, (their lengths), its length`
    let mut results = Vec::new();
    for after in [Some(","), None] {
        results.extend(r.list(["(", ")"], Reader::ty)?);
        r.expect(",")?;
        results.push(r.ty()?);
        if let Some(comma) = after {
            r.expect(comma)?;
        }
    }
    r.results(&results);
    require!(
        r,
        results.len() == 2 * outs.len() && results[..outs.len()] == types[..],
        r.head(),
        "the results are the destinations, and then a length for each"
    );
    Ok(Meaning::runs(move |m| {
        let (sparse, origin) = (sparse(m, source)?, m.own_origin());
        for (nth, (out, group)) in outs.iter().zip(packed(&encoding)).enumerate() {
            let slots = (0..sparse.storage.len(group[0]))
                .flat_map(|slot| group.iter().map(move |array| (*array, slot)));
            let numbers: Vec<Scalar> =
                slots.map(|(array, slot)| sparse.storage.get(array, slot)).collect();
            let (view, len) = (m.view(*out)?, numbers.len() as u64);
            if view.len() < len {
                return Err(m.fail(
                    Remark::new(format!(
                        "{} has room for {} numbers, but needs {len}",
                        m.name(*out),
                        view.len()
                    )),
                    len - view.len(),
                ));
            }
            let known = |number| Cell::known(number, origin);
            m.memory.write(
                &view,
                numbers.into_iter().map(known).chain(std::iter::repeat(Cell::BLANK)),
            )?;
            m.give(nth, Datum::Dense(view));
            let (ty, len) = (m.result_type(outs.len() + nth), Datum::from(len as i64));
            let len = if ty.kind == Kind::Scalar {
                len
            } else {
                m.filled(ty, &vec![1; ty.rank()], [len.cell()].into_iter(), Source::Allocated)?
            };
            m.give(outs.len() + nth, len);
        }
        m.say(|m| format!("The arrays of {} are **copied** into the destinations, each with the length that it uses.", m.name(source)))
    }))
}
