//! linalg, by one rule: loops run over the operands, each `outs` is written and becomes a result,
//! and an operand is read if the payload uses its element.

use std::rc::Rc;

use super::nest::{Body, Nest};
use super::payload::{self, Payload};
use super::scalars;
use crate::error::Result;
use crate::program::ir::{Arg, BlockId, Effect, Insertion, Meaning, Reads};
use crate::program::machine::Halt;
use crate::program::read::{Reader, require};
use crate::program::types::{Kind, Type};
use crate::syntax::AffineExpr;
use crate::words::count;

pub fn structured(r: &mut Reader) -> Result<Meaning> {
    let name = r.op().name["linalg.".len()..].to_owned();
    let short = (matches!(&*name, "map" | "reduce") && r.eat("{"))
        .then(|| short_body(r, &name))
        .transpose()?;
    clauses(r)?;
    let (mut args, mut types) = group(r, "ins")?;
    let (inputs, (outs, out_types)) = (args.len(), group(r, "outs")?);
    require!(r, !outs.is_empty(), r.head(), "this op needs `outs(…)`");
    (args, types) = ([args, outs].concat(), [types, out_types.clone()].concat());
    clauses(r)?;
    let header = r.since(r.program.ops[r.id].start);
    let region = (short.is_none() && matches!(&*name, "generic" | "map" | "reduce"))
        .then(|| region(r))
        .transpose()?;
    let (stated, tensors) = (r.arrow_types()?, out_types.iter().filter(|ty| ty.is_tensor()));
    let is_implied = matches!(&*name, "map" | "reduce" | "transpose" | "broadcast");
    require!(
        r,
        is_implied || stated.iter().eq(tensors.clone()),
        r.head(),
        "the results must have the types of the tensors in `outs`"
    );
    if is_implied {
        r.results(tensors)
    } else {
        r.results(&stated)
    }

    let (maps, loops, all_parallel) = loops(r, &name, &types)?;
    let body = match region.map(Body::Region).or(short) {
        Some(body) => body,
        None => Body::Named(named(r, &name)?),
    };
    let reads: Vec<bool> = match body {
        Body::Named(payload) => {
            require!(
                r,
                (inputs, out_types.len()) == (payload.inputs(), 1)
                    || payload::is_convolution(&name),
                r.head(),
                "this op takes {} and one output",
                count(payload.inputs() as u64, "input")
            );
            (0..args.len()).map(|nth| nth < inputs || payload.reads_output()).collect()
        }
        Body::Region(block) => {
            let (arguments, inside) = (
                &r.program.blocks[block].arguments,
                &r.program.ops[r.program.blocks[block].inside.clone()],
            );
            require!(
                r,
                arguments.len() == args.len() || (name == "map" && arguments.len() == inputs),
                r.head(),
                "the body takes one number for each operand"
            );
            let is_used = |nth: usize| {
                inside
                    .iter()
                    .flat_map(|op| &op.operands)
                    .any(|operand| arguments.get(nth) == Some(&operand.value))
            };
            (0..args.len()).map(|nth| is_used(nth) && (name != "map" || nth < inputs)).collect()
        }
    };
    let is_dense = types.iter().all(|ty| ty.encoding.is_none());
    r.all_typed(&args, &types, |nth| {
        let effect = if nth < inputs { Effect::NONE } else { Effect::update(nth - inputs, false) };
        let is_identity = maps
            .get(nth)
            .is_some_and(|map| map.iter().cloned().eq((0..loops).map(AffineExpr::Dim)));
        Effect {
            reads: if reads[nth] { Reads::Yes } else { Reads::No },
            elementwise: is_dense && all_parallel && is_identity,
            ..effect
        }
    })?;
    r.op().insertion = (name == "copy" && out_types[0].is_tensor())
        .then(|| Insertion { source: args[0], dest: args[1] });
    let nest = Rc::new(Nest {
        args,
        inputs,
        maps,
        loops,
        body,
        reads,
        elements: types.iter().map(|ty| ty.element.clone()).collect(),
    });
    let lowered = Rc::clone(&nest);
    Ok(Meaning::runs(move |m| nest.run(m)).lowers(move |l| lowered.lower(l, header.clone())))
}

pub fn index(r: &mut Reader) -> Result<Meaning> {
    let dim = r.unsigned("a loop's number")? as usize;
    r.colon(Kind::Scalar).map(|ty| r.results([&ty]))?;
    Ok(Meaning::runs(move |m| {
        m.point.get(dim).copied().map(|at| m.give(0, at)).ok_or(Halt::Unknown)
    }))
}

/// Dictionaries, and attributes written as `key = value`.
fn clauses(r: &mut Reader) -> Result<()> {
    loop {
        match r.peek_word() {
            Some("attrs") => r.expect("attrs").and_then(|()| r.expect("="))?,
            Some(key @ ("permutation" | "dimensions" | "indexing_maps" | "kind")) => {
                r.clause(key)?
            }
            _ if r.sees_dictionary() => r.dictionary()?,
            // The attributes may be an alias, as in `linalg.generic #trait`.
            _ if r.undefined_alias().is_some() && r.is_bare() => return r.give_up(),
            _ if r.sees("#") && !r.on_new_line() => r.unaliased(|r| {
                if r.sees_dictionary() { r.dictionary() } else { Err(r.expected("attributes")) }
            })?,
            _ => return Ok(()),
        }
    }
}

fn group(r: &mut Reader, word: &str) -> Result<(Vec<Arg>, Vec<Type>)> {
    if !r.eat_word(word) {
        return Ok(Default::default());
    }
    r.expect("(")?;
    let group = r.typed_operands(|_| Effect::NONE)?;
    r.expect(")").map(|()| group)
}

/// `arith.addf }`, the body of a `map` or a `reduce` in its short form.
fn short_body(r: &mut Reader, name: &str) -> Result<Body> {
    let Some(function) = scalars::function(r.word("an op")?.0) else { return r.give_up() };
    while !r.eat("}") {
        r.skip_group()?;
    }
    Ok(Body::Named(if name == "map" {
        Payload::Map(function, function)
    } else {
        Payload::Reduce(function)
    }))
}

fn region(r: &mut Reader) -> Result<BlockId> {
    let argument = |r: &mut Reader<'_>| {
        Ok((
            r.name("%", "an argument")?.1,
            r.expect(":").and_then(|()| r.ty()).and_then(|ty| r.skip_location().map(|()| ty))?,
        ))
    };
    let arguments = if r.sees("(") { r.list(["(", ")"], argument)? } else { Vec::new() };
    r.region(&arguments)
}

fn named(r: &mut Reader, name: &str) -> Result<Payload> {
    let key = if name == "elementwise" { "kind" } else { "fun" };
    let kind = r.attribute(key, |r| {
        r.skip_token();
        r.expect("<").and_then(|()| r.word("a kind such as `add`"))
    })?;
    let payload = match name {
        "fill" | "copy" | "transpose" | "broadcast" => Some(Payload::Copy),
        _ if payload::contraction(name).is_some() => Some(Payload::Accumulate),
        _ if payload::is_convolution(name) => Some(Payload::Unknown),
        _ => payload::elementwise(kind.map_or(name, |(kind, _)| kind)),
    };
    payload.filter(|_| !r.attributes.has("cast")).map_or_else(|| r.give_up(), Ok)
}

/// Each operand's map, the number of loops, and whether all of them are parallel.
fn loops(
    r: &mut Reader,
    name: &str,
    types: &[Type],
) -> Result<(Vec<Vec<AffineExpr>>, usize, bool)> {
    let numbers = |r: &mut Reader, key| {
        r.attribute(key, |r| {
            r.list(["[", "]"], |r| r.unsigned("a dimension").map(|dim| dim as usize))
        })
    };
    let listed = numbers(r, "permutation")?.or(numbers(r, "dimensions")?).unwrap_or_default();
    let stated = r.attribute("indexing_maps", |r| r.list(["[", "]"], Reader::affine_map))?;
    let mut loops = if name == "reduce" { types[0].rank() } else { types[types.len() - 1].rank() };
    let (all, others) =
        (Vec::from_iter(0..loops), Vec::from_iter((0..loops).filter(|dim| !listed.contains(dim))));
    let dims: Vec<Vec<usize>> = match (name, payload::contraction(name)) {
        _ if payload::is_convolution(name) => return Ok((Vec::new(), 0, false)),
        ("transpose", _) => vec![
            (0..loops).filter_map(|dim| listed.iter().position(|from| *from == dim)).collect(),
            all,
        ],
        ("broadcast", _) => vec![others, all],
        ("reduce", _) => (0..types.len())
            .map(|nth| if 2 * nth < types.len() { all.clone() } else { others.clone() })
            .collect(),
        (_, Some(letters)) => {
            let order: std::collections::BTreeSet<char> = letters.concat().chars().collect();
            loops = order.len();
            letters
                .iter()
                .map(|own| own.chars().map(|letter| order.range(..letter).count()).collect())
                .collect()
        }
        _ => types.iter().map(|ty| if ty.rank() == 0 { Vec::new() } else { all.clone() }).collect(),
    };
    require!(r, stated.is_some() || name != "generic", r.head(), "this op needs `indexing_maps`");
    loops = stated.as_ref().and_then(|maps| maps.first()).map_or(loops, |map| map.dims.len());
    let own =
        || dims.into_iter().map(|dims| dims.into_iter().map(AffineExpr::Dim).collect()).collect();
    let maps: Vec<Vec<AffineExpr>> =
        stated.map_or_else(own, |maps| maps.into_iter().map(|map| map.results).collect());
    let fits = maps.len() == types.len()
        && maps.iter().zip(types).all(|(map, ty)| map.len() == ty.rank() && ty.ranked);
    require!(
        r,
        fits,
        r.head(),
        "the number or the ranks of the operands do not suit this op's loops"
    );
    let reduces = r.attribute("iterator_types", |r| {
        r.clone()
            .spanned(|cursor| cursor.skip_group())
            .map(|(_, span)| r.text(span).contains("reduction"))
    })?;
    let all_parallel = !reduces.unwrap_or(maps[maps.len() - 1].len() < loops);
    Ok((maps, loops, all_parallel))
}
