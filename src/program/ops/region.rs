//! What loops and branches share: the values that go into a region, and those that it passes on.

use std::ops::Range;

use crate::error::Result;
use crate::program::ir::{Alias, Arg, BlockId, Effect, Meaning, Role, ValueId};
use crate::program::lower::{Lowering, Place};
use crate::program::machine::{Datum, Flow, Halt, Machine, Remark};
use crate::program::read::{Reader, require};
use crate::program::types::{Kind, Type};
use crate::words::{join, tuple};

/// A region's argument as the op names it, and its type.
type Named = (Range<usize>, Type);

/// `scf.yield`, `scf.condition`, `linalg.yield` and `tensor.yield`.
pub fn terminator(r: &mut Reader) -> Result<Meaning> {
    let parent = r.program.parent(r.id).map(|parent| &r.program.ops[parent]);
    let Some(is_choice) = parent
        .filter(|parent| parent.role != Role::Opaque)
        .map(|parent| parent.role == Role::Choice)
    else {
        return r.give_up();
    };
    let mut args = if r.op().name == "scf.condition" {
        r.list(["(", ")"], Reader::operand)?
    } else {
        Vec::new()
    };
    r.all_typed(&args, &vec![Type::scalar("i1"); args.len()], |_| Effect::NONE)?;
    r.dictionary()?;
    args.extend(
        r.typed_operands(|nth| Effect {
            forced: true,
            alias: is_choice.then_some(Alias::Yielded(nth)),
            ..Effect::READ
        })?
        .0,
    );
    r.op().role = Role::Yield;
    let lowered = args.clone();
    let run = move |m: &mut Machine| {
        m.pass(&args);
        Ok(())
    };
    Ok(Meaning::runs(run).lowers(move |l| {
        if let Some(ending) = l.ending.clone() {
            ending(l, &lowered);
        }
    }))
}

/// Checks that a region ends by passing on values of these types, after `skipped` others.
pub fn check_passed(r: &Reader, block: BlockId, skipped: usize, types: &[Type]) -> Result<()> {
    let last = r.program.last_op(block);
    let passed = last.filter(|op| op.role == Role::Yield).map_or(&[][..], |op| &op.operands);
    let is_right = passed.len() == skipped + types.len()
        && passed[skipped..].iter().map(|it| &r.program.values[it.value].ty).eq(types);
    let is_hidden =
        last.is_some_and(|op| op.role == Role::Opaque || op.shroud != r.program.ops[r.id].shroud);
    require!(
        r,
        is_right || is_hidden,
        last.map_or(r.head(), |op| op.span.clone()),
        "this region must end by passing on {}",
        tuple(types)
    );
    Ok(())
}

/// Whether a region passes a value on untouched, at a place counted from the end.
pub fn is_passed_on(r: &Reader, block: BlockId, value: ValueId, from_end: usize) -> bool {
    let last = r.program.last_op(block);
    last.and_then(|op| op.operands.iter().nth_back(from_end - 1))
        .is_some_and(|it| it.value == value)
}

/// `(%arg = %init, ...)`
pub fn assignments(r: &mut Reader) -> Result<(Vec<Range<usize>>, Vec<Arg>)> {
    let pairs = r.list(["(", ")"], |r| {
        Ok((r.name("%", "a name")?.1, r.expect("=").and_then(|()| r.operand())?))
    })?;
    Ok(pairs.into_iter().unzip())
}

/// `keyword(%arg = %init, ...) -> (types)`, if it is there.
pub fn carried(r: &mut Reader, keyword: &str) -> Result<(Vec<Named>, Vec<Arg>, Vec<Type>)> {
    let (names, inits) = if r.eat_word(keyword) { assignments(r)? } else { Default::default() };
    let types = r.arrow_types()?;
    r.all_typed(&inits, &types, |nth| Effect::update(nth, true))?;
    Ok((names.into_iter().zip(types.clone()).collect(), inits, types))
}

/// Reads the body of a loop, and gives the loop its results.
pub fn body(r: &mut Reader, arguments: &[Named], results: &[Type]) -> Result<BlockId> {
    r.op().role = Role::Loop;
    let block = r.region(arguments)?;
    r.program.blocks[block].repeats = true;
    r.results(results);
    r.dictionary().map(|()| block)
}

pub fn tell_iteration(m: &mut Machine, block: BlockId, at: &[i64], nth: u64, all: u64) -> Flow {
    let arguments = &m.program.blocks[block].arguments;
    m.tell(|m| {
        let variables = join(
            arguments
                .iter()
                .zip(at)
                .map(|(value, at)| format!("{} = **{at}**", m.program.name(*value))),
            ", ",
        );
        let remark = Remark {
            awaits_results: true,
            ..Remark::new(format!("Iteration {} of {all}: {variables}.", nth + 1))
        };
        arguments[at.len()..].iter().fold(remark, |remark, value| remark.showing(*value, "so far"))
    })
}

/// What a region passes on. If an unknown op ends it, that is unknown.
pub fn passed(m: &mut Machine, block: BlockId) -> Flow<Vec<Datum>> {
    let data = m.resume(block)?;
    let last = m.program.last_op(block).map(|op| &op.role);
    if last == Some(&Role::Opaque) && !m.op().results.is_empty() {
        Err(Halt::Unknown)
    } else {
        Ok(data)
    }
}

/// Runs a loop's region. A tensor that it passes on in another buffer than it got is copied, since
/// that buffer may belong to some other value.
pub fn run_region(m: &mut Machine, block: BlockId, skipped: usize) -> Flow<Vec<Datum>> {
    let mut data = passed(m, block)?;
    let strays = if m.setup.on_values { Vec::new() } else { m.analysis.strays(m.program, block) };
    for (nth, value) in strays {
        data[skipped + nth] = m.duplicate(&data[skipped + nth], value, true)?.0;
    }
    Ok(data)
}

pub fn finish(m: &mut Machine, data: Vec<Datum>) -> Flow {
    let is_shaped = data.iter().any(|datum| !matches!(datum, Datum::Scalar(_)));
    data.into_iter().enumerate().for_each(|(nth, datum)| m.give(nth, datum));
    if is_shaped {
        m.say(|m| {
            format!("`{}` is done, and {} is what it ended with.", m.op().name, m.result_name())
        })
    } else {
        Ok(())
    }
}

/// Binds a loop's arguments, and returns `%arg = %init, ...` and their types. Unless each
/// iteration `keeps` its buffers, they have to allow any layout.
pub fn lower_carried(
    l: &mut Lowering,
    inits: &[Arg],
    arguments: &[ValueId],
    keeps: bool,
) -> (String, Vec<Type>) {
    let carry = |(init, argument): (&Arg, &ValueId)| {
        let (init, own) = (l.at(*init), l.place(*argument));
        let ty = if keeps { init.ty.clone() } else { own.ty };
        l.bind(*argument, Place { name: own.name.clone(), ty: ty.clone() });
        (format!("{} = {}", own.name, l.cast(init, &ty)), ty)
    };
    let (list, types): (Vec<String>, Vec<Type>) = inits.iter().zip(arguments).map(carry).unzip();
    (list.join(", "), types)
}

pub fn lower_region(
    l: &mut Lowering,
    block: BlockId,
    name: &'static str,
    skipped: usize,
    types: &[Type],
) {
    let (types, strays) = (types.to_vec(), l.analysis.strays(l.program, block));
    l.block(block, move |l, args| {
        let (condition, args) = args.split_at(skipped);
        let own = &l.program.blocks[block].arguments;
        let pass = |(nth, (arg, ty)): (usize, (&Arg, &Type))| {
            let mut place = l.at(*arg);
            if strays.iter().any(|(stray, _)| *stray == nth) && place.ty.kind == Kind::MemRef {
                place = l.duplicate(&place, true);
            } else if place.ty != *ty && *ty != ty.buffer(true) && ty.kind == Kind::MemRef {
                // The same buffer has come back with a less exact layout.
                let argument = l.place(own[own.len() - args.len() + nth]);
                l.copy(&place, &argument);
                place = argument;
            }
            l.cast(place, ty).name
        };
        let passed: Vec<String> = args.iter().zip(&types).enumerate().map(pass).collect();
        let condition =
            if skipped > 0 { format!("({})", l.names(condition)) } else { String::new() };
        let list = if passed.is_empty() {
            String::new()
        } else {
            format!(" {} : {}", passed.join(", "), join(&types, ", "))
        };
        l.emit(format!("{name}{condition}{list}"));
    });
}

pub fn bind_results(l: &mut Lowering, types: &[Type]) {
    l.op()
        .results
        .iter()
        .zip(types)
        .for_each(|(value, ty)| l.bind(*value, Place { ty: ty.clone(), ..l.place(*value) }));
}
