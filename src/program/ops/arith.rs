//! Arithmetic on numbers and vectors, and `affine.apply`, `min` and `max`. None makes a step.

use std::cmp::Ordering;
use std::rc::Rc;

use super::scalars::{self, signed, unsigned};
use crate::error::{Result, quoted};
use crate::program::ir::{Arg, Effect, Meaning};
use crate::program::machine::{Cell, Datum, Flow, Grid, Halt, Machine, cells};
use crate::program::read::{Reader, Usually, require};
use crate::program::types::{Element, Kind, Type};
use crate::words::count;

pub fn elementwise(r: &mut Reader) -> Result<Meaning> {
    let Some(function) = scalars::function(&r.op().name) else { return r.give_up() };
    let (args, from) = operands(r, function.arity())?;
    let to = if r.eat_word("to") { r.ty()? } else { from.clone() };
    r.pure_result(&to, &to.to_string());
    Ok(Meaning::runs(move |m| {
        let origin = m.datum(args[0]).cell().origin;
        map(m, &args, |cells| {
            function.apply([cells[0], cells[cells.len() - 1]], &from.element, &to.element, origin)
        })
    }))
}

pub fn compare(r: &mut Reader) -> Result<Meaning> {
    let (name, span) =
        if r.sees("\"") { r.string("a predicate")? } else { r.word("a predicate such as `slt`")? };
    r.expect(",")?;
    let (args, ty) = operands(r, 2)?;
    let (letter, relation) = name.split_at(name.floor_char_boundary(name.len().saturating_sub(2)));
    let accepts: fn(Ordering) -> bool = match relation {
        "eq" => Ordering::is_eq,
        "ne" => Ordering::is_ne,
        "lt" => Ordering::is_lt,
        "le" => Ordering::is_le,
        "gt" => Ordering::is_gt,
        "ge" => Ordering::is_ge,
        _ if name == "ord" || name == "true" => |_| true,
        _ if name == "uno" || name == "false" => |_| false,
        _ => return Err(r.error(span, format!("{} is not a predicate", quoted(name)))),
    };
    // For integers `u` means unsigned, and for floats that a NaN makes it true.
    let is_u = letter == "u" || name == "true";
    r.result(&Type { element: Element::named("i1"), span: 0..0, ..ty.clone() });
    Ok(Meaning::runs(move |m| {
        map(m, &args, |cells| {
            let Some((a, b)) = cells[0].number().zip(cells[1].number()) else {
                return Cell::UNKNOWN;
            };
            let order = match ty.element.bits.and(a.to_whole().zip(b.to_whole())) {
                Some((a, b)) if is_u => {
                    Some(unsigned(a, &ty.element).cmp(&unsigned(b, &ty.element)))
                }
                Some((a, b)) => Some(signed(a, &ty.element).cmp(&signed(b, &ty.element))),
                None => a.to_complex().re.partial_cmp(&b.to_complex().re),
            };
            Cell::known(i64::from(order.map_or(is_u, accepts)).into(), 0)
        })
    }))
}

pub fn select(r: &mut Reader) -> Result<Meaning> {
    let args = r.operands()?;
    r.dictionary()?;
    r.expect(":")?;
    let mut types = r.types()?;
    if types.len() == 1 {
        types.insert(0, Type::scalar("i1"));
    } else if types[0].is_tensor() {
        return r.give_up();
    }
    require!(
        r,
        types[0].kind == Kind::Scalar
            || (types[0].kind, &types[0].sizes) == (types[1].kind, &types[1].sizes),
        types[0].span.clone(),
        "the condition must be an `i1`, or a vector of the result's shape"
    );
    types.push(types[1].clone());
    r.all_typed(&args, &types, |nth| if nth > 0 { Effect::VIEW } else { Effect::NONE })?;
    r.result(&types[1]);
    let (lowered, is_lanewise) = (args.clone(), types[0].kind == Kind::Vector);
    let meaning = Meaning::runs(move |m| {
        let pick =
            |condition: Cell| condition.number().map(|number| if number.is_zero() { 2 } else { 1 });
        if is_lanewise {
            return map(m, &args, |cells| pick(cells[0]).map_or(Cell::UNKNOWN, |nth| cells[nth]));
        }
        let chosen = args[pick(m.datum(args[0]).cell()).ok_or(Halt::Unknown)?];
        m.give(0, m.datum(chosen).clone());
        if m.result_type(0).kind == Kind::Scalar {
            Ok(())
        } else {
            m.say(|m| format!("{} is {}.", m.result_name(), m.name(chosen)))
        }
    });
    Ok(meaning.lowers_if(types[1].is_dense_tensor(), move |l| {
        let ty = l.at(lowered[1]).ty.buffer(true);
        let [a, b] = [1, 2].map(|nth| l.cast(l.at(lowered[nth]), &ty));
        l.define(ty.clone(), format!("arith.select {}, {a}, {b} : {ty}", l.at(lowered[0])));
    }))
}

pub fn affine(r: &mut Reader) -> Result<Meaning> {
    let start = r.offset();
    let (map, span) = (r.affine_map()?, r.since(start));
    let (dims, symbols) =
        (r.indices(["(", ")"], Usually::Small)?, r.indices(["[", "]"], Usually::Small)?);
    r.dictionary()?;
    let (name, takes) =
        (r.op().name.clone(), [map.dims.len(), map.symbols.len()].map(|len| len as u64));
    require!(
        r,
        [dims.len() as u64, symbols.len() as u64] == takes,
        span,
        "this map takes {} and {}",
        count(takes[0], "dimension"),
        count(takes[1], "symbol")
    );
    require!(
        r,
        map.results.len() == 1 || (name != "affine.apply" && !map.results.is_empty()),
        span,
        "this map must have one result"
    );
    // MLIR can prove two results of `apply` equal, but not two of `min` or `max`.
    let detail =
        if name == "affine.apply" { format!("{:?}", map.results) } else { r.id.to_string() };
    r.pure_result(&Type::scalar("index"), &detail);
    Ok(Meaning::runs(move |m| {
        let [dims, symbols] = [&dims, &symbols]
            .map(|args| args.iter().map(|arg| m.whole(*arg)).collect::<Flow<Vec<_>>>());
        let (dims, symbols) = (dims?, symbols?);
        let results: Option<Vec<i64>> =
            map.results.iter().map(|result| result.evaluate(&dims, &symbols)).collect();
        let pick = if name == "affine.max" { i64::max } else { i64::min };
        m.give(0, results.and_then(|all| all.into_iter().reduce(pick)).ok_or(Halt::Unknown)?);
        Ok(())
    }))
}

/// `%a, %b flags : type`. On tensors MLIR cannot bufferize these ops, so they are left opaque.
fn operands(r: &mut Reader, arity: usize) -> Result<(Vec<Arg>, Type)> {
    let args = r.operands()?;
    while r.peek_word().is_some() || r.sees("<") {
        r.skip_group()?;
    }
    r.dictionary()?;
    r.expect(":")?;
    let ty = r.ty()?;
    if ty.is_tensor() {
        return r.give_up();
    }
    r.all_typed(&args, &vec![ty.clone(); arity], |_| Effect::NONE).map(|()| (args, ty))
}

/// Gives the result of a function of numbers, lane by lane if they are vectors.
fn map(m: &mut Machine, args: &[Arg], function: impl Fn(&[Cell]) -> Cell) -> Flow {
    let lane = |lane: usize| {
        let mut cells = [Cell::UNKNOWN; 3];
        for (cell, arg) in cells.iter_mut().zip(args) {
            *cell = if let Datum::Vector(grid) = m.datum(*arg) {
                grid.cells[lane]
            } else {
                m.datum(*arg).cell()
            };
        }
        function(&cells[..args.len()])
    };
    let result = match m.datum(args[0]) {
        Datum::Vector(grid) => Datum::Vector(Rc::new(Grid::whole(
            &grid.sizes,
            (0..grid.cells.len()).map(lane).collect(),
        ))),
        _ => Datum::Scalar(lane(0)),
    };
    m.memory.work += cells(result.sizes());
    m.give(0, result);
    Ok(())
}
