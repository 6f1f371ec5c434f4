//! Loops and branches, and the ops that end a region.

use std::ops::Range;

use crate::error::Result;
use crate::program::ir::{Alias, Arg, BlockId, Effect, Index, Meaning, Reads, Role, ValueId};
use crate::program::lower::{Lowering, Place};
use crate::program::machine::{Datum, Flow, Halt, Machine, Remark, points};
use crate::program::read::{Reader, Usually, require};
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
    Ok(Meaning::runs(run)
        .lowers(move |l| l.ending.clone().into_iter().for_each(|ending| ending(l, &lowered))))
}

/// Checks that a region ends by passing on values of these types, after `skipped` others.
fn check_passed(r: &Reader, block: BlockId, skipped: usize, types: &[Type]) -> Result<()> {
    let last = r.program.blocks[block].ops.last().map(|op| &r.program.ops[*op]);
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
fn is_passed_on(r: &Reader, block: BlockId, value: ValueId, from_end: usize) -> bool {
    let last = r.program.blocks[block].ops.last().map(|op| &r.program.ops[*op]);
    last.and_then(|op| op.operands.iter().nth_back(from_end - 1))
        .is_some_and(|it| it.value == value)
}

/// `(%arg = %init, ...)`
fn assignments(r: &mut Reader) -> Result<(Vec<Range<usize>>, Vec<Arg>)> {
    let pairs = r.list(["(", ")"], |r| {
        Ok((r.name("%", "a name")?.1, r.expect("=").and_then(|()| r.operand())?))
    })?;
    Ok(pairs.into_iter().unzip())
}

/// `keyword(%arg = %init, ...) -> (types)`, if it is there.
fn carried(r: &mut Reader, keyword: &str) -> Result<(Vec<Named>, Vec<Arg>, Vec<Type>)> {
    let (names, inits) = if r.eat_word(keyword) { assignments(r)? } else { Default::default() };
    let types = r.arrow_types()?;
    r.all_typed(&inits, &types, |nth| Effect::update(nth, true))?;
    Ok((names.into_iter().zip(types.clone()).collect(), inits, types))
}

/// Reads the body of a loop, and gives the loop its results.
fn body(r: &mut Reader, arguments: &[Named], results: &[Type]) -> Result<BlockId> {
    r.op().role = Role::Loop;
    let block = r.region(arguments)?;
    r.program.blocks[block].repeats = true;
    r.results(results);
    r.dictionary().map(|()| block)
}

pub fn for_loop(r: &mut Reader) -> Result<Meaning> {
    r.eat_word("unsigned");
    let variable = r.name("%", "the loop's variable")?.1;
    let mut bound = |before: &str| r.expect(before).and_then(|()| r.operand());
    let bounds = [bound("=")?, bound("to")?, bound("step")?];
    let (named, inits, types) = carried(r, "iter_args")?;
    let counter = if r.eat(":") { r.ty_of(Kind::Scalar)? } else { Type::scalar("index") };
    for (bound, usually) in bounds.into_iter().zip([Usually::Start, Usually::Size, Usually::Small])
    {
        r.typed(bound, &counter, Effect::NONE)?;
        r.value(bound).suggestion.get_or_insert(usually as i64);
    }
    let block = body(r, &[vec![(variable, counter.clone())], named].concat(), &types)?;
    check_passed(r, block, 0, &types)?;
    // A loop that may not run at all passes its operand on, which counts as reading it.
    let runs =
        r.value(bounds[0]).constant.zip(r.value(bounds[1]).constant).map(|(from, to)| from < to);
    let arguments = r.program.blocks[block].arguments.clone();
    if runs == Some(false) {
        r.program.mark_unreachable(arguments[0], block);
    }
    for (nth, init) in inits.iter().enumerate() {
        let reads =
            if runs == Some(true) { Reads::Through(arguments[nth + 1]) } else { Reads::Yes };
        let alias = if is_passed_on(r, block, arguments[nth + 1], inits.len() - nth) {
            Alias::Whole
        } else {
            Alias::Part
        };
        r.op().operands[init.0].effect =
            Effect { reads, writes: true, alias: Some(alias(nth)), ..Effect::NONE };
    }
    let lowered = inits.clone();
    let run = move |m: &mut Machine| {
        let ([from, to, step], mut data) =
            ([m.whole(bounds[0])?, m.whole(bounds[1])?, m.whole(bounds[2])?], m.data(&inits));
        if step < 1 {
            return Err(m.fail(
                Remark::new(format!("a loop's step must be positive, and this one is {step}")),
                step.unsigned_abs() + 1,
            ));
        }
        for (nth, at) in (from..to).step_by(step.try_into().unwrap_or(usize::MAX)).enumerate() {
            m.bind(block, [vec![at.into()], data].concat());
            tell_iteration(m, block, &[at], nth as u64, to.abs_diff(from).div_ceil(step as u64))?;
            data = run_region(m, block, 0)?;
        }
        finish(m, data)
    };
    Ok(Meaning::runs(run).lowers(move |l| {
        let (list, types) =
            lower_carried(l, &lowered, &arguments[1..], l.analysis.are_kept(l.program, l.id));
        let carried = if lowered.is_empty() {
            String::new()
        } else {
            format!(" iter_args({list}) -> {}", tuple(&types))
        };
        let [from, to, step] = bounds.map(|bound| l.at(bound));
        let counter =
            if *counter.element.name == *"index" { String::new() } else { format!(" : {counter}") };
        let header = format!(
            "{}scf.for {} = {from} to {to} step {step}{carried}{counter}",
            l.head(),
            l.place(arguments[0])
        );
        l.braced(header, |l| lower_region(l, block, "scf.yield", 0, &types));
        bind_results(l, &types);
    }))
}

pub fn while_loop(r: &mut Reader) -> Result<Meaning> {
    let (names, inits) = if r.sees("(") { assignments(r)? } else { Default::default() };
    let (types, results) = r.signature()?;
    let alias = |nth: usize| (results.get(nth) == Some(&types[nth])).then_some(Alias::Part(nth));
    r.all_typed(&inits, &types, |nth| Effect { writes: true, alias: alias(nth), ..Effect::READ })?;
    let before = body(r, &names.into_iter().zip(types.clone()).collect::<Vec<_>>(), &[])?;
    let after = r.expect_word("do").and_then(|()| body(r, &[], &results))?;
    check_passed(r, before, 1, &results).and_then(|()| check_passed(r, after, 0, &types))?;
    for (nth, init) in inits.iter().enumerate().filter(|(nth, _)| alias(*nth).is_some()) {
        let keeps = |(block, len): (BlockId, usize)| {
            r.program.blocks[block]
                .arguments
                .get(nth)
                .is_some_and(|it| is_passed_on(r, block, *it, len - nth))
        };
        if [(before, results.len()), (after, types.len())].into_iter().all(keeps) {
            r.op().operands[init.0].effect.alias = Some(Alias::Whole(nth));
        }
    }
    let taken = r.program.blocks[after].arguments.iter().map(|value| &r.program.values[*value].ty);
    require!(r, taken.eq(&results), r.head(), "the second region must take {}", tuple(&results));
    if r.eat_word("attributes") {
        r.dictionary()?;
    }
    let lowered = inits.clone();
    let run = move |m: &mut Machine| {
        let mut data = m.data(&inits);
        for nth in 1u64.. {
            m.bind(before, data);
            data = run_region(m, before, 1)?;
            if data.remove(0).cell().number().ok_or(Halt::Unknown)?.is_zero() {
                break;
            }
            m.bind(after, data);
            m.say(|_| format!("The condition holds, so iteration {nth} starts."))?;
            data = run_region(m, after, 0)?;
        }
        finish(m, data)
    };
    Ok(Meaning::runs(run).lowers(move |l| {
        let (list, types) = lower_carried(l, &lowered, &l.program.blocks[before].arguments, false);
        let later: Vec<Place> =
            l.program.blocks[after].arguments.iter().map(|value| l.place(*value)).collect();
        let results: Vec<Type> = later.iter().map(|place| place.ty.clone()).collect();
        let header =
            format!("{}scf.while ({list}) : {} -> {} {{", l.head(), tuple(&types), tuple(&results));
        l.headed(|l| lower_region(l, before, "scf.condition", 1, &results), |_| header);
        l.braced("} do".to_owned(), |l| {
            l.emit(format!(
                "^bb0({}):",
                join(later.iter().map(|place| format!("{place}: {}", place.ty)), ", ")
            ));
            lower_region(l, after, "scf.yield", 0, &types);
        });
    }))
}

pub fn forall(r: &mut Reader) -> Result<Meaning> {
    let variables =
        r.list(["(", ")"], |r| Ok((r.name("%", "a variable")?.1, Type::scalar("index"))))?;
    let (is_plain, rank) = (r.peek_word() == Some("in"), variables.len());
    let mut list = |before: &str, usually: Usually| match is_plain && before != "to" {
        true => Ok(vec![Index::Literal(usually as i64); rank]),
        false => r
            .expect(if is_plain { "in" } else { before })
            .and_then(|()| r.mixed(["(", ")"], usually))
            .map(|all| all.into_iter().map(|(index, _)| index).collect()),
    };
    let bounds: [Vec<Index>; 3] =
        [list("=", Usually::Start)?, list("to", Usually::Size)?, list("step", Usually::Small)?];
    require!(
        r,
        bounds.iter().all(|list| list.len() == rank),
        r.head(),
        "each list of bounds needs one number for each variable"
    );
    let header = r.since(r.program.ops[r.id].start);
    let (named, inits, types) = carried(r, "shared_outs")?;
    let block = body(r, &[variables, named].concat(), &types)?;
    let runs_once = |dim: usize| {
        let [from, to, step] = bounds.each_ref().map(|list| r.program.constant(r.id, list[dim]));
        crate::program::types::plus(from, step).zip(to).is_some_and(|(next, to)| next >= to)
    };
    let repeats = !(0..rank).all(runs_once);
    (r.program.blocks[block].repeats, r.program.blocks[block].parallel) = (repeats, repeats);
    let lowered = inits.clone();
    let run = move |m: &mut Machine| {
        let [from, to, step] = bounds
            .each_ref()
            .map(|list| list.iter().map(|index| m.index(*index)).collect::<Flow<Vec<i64>>>());
        let (from, to, step) = (from?, to?, step?);
        if step.iter().any(|step| *step < 1) {
            return Err(Halt::Trouble("a loop's step must be positive".to_owned()));
        }
        let counts: Vec<u64> = (0..rank)
            .map(|dim| to[dim].max(from[dim]).abs_diff(from[dim]).div_ceil(step[dim] as u64))
            .collect();
        for (nth, turn) in (0..).zip(points(&counts)) {
            let at: Vec<i64> =
                (0..rank).map(|dim| from[dim] + turn[dim] as i64 * step[dim]).collect();
            m.bind(block, at.iter().map(|at| Datum::from(*at)).chain(m.data(&inits)).collect());
            tell_iteration(m, block, &at, nth, crate::program::machine::cells(&counts))?;
            m.resume(block)?;
        }
        finish(m, m.data(&inits))
    };
    Ok(Meaning::runs(run).lowers(move |l| {
        for (nth, init) in lowered.iter().enumerate() {
            l.bind(l.program.blocks[block].arguments[rank + nth], l.at(*init));
            l.reuse(nth, *init);
        }
        l.braced(l.echo(header.clone()), |l| l.ops(block));
    }))
}

pub fn in_parallel(r: &mut Reader) -> Result<Meaning> {
    let block = r.region(&[])?;
    r.dictionary()?;
    r.program.blocks[block].simultaneous = true;
    Ok(Meaning::runs(move |m| spare_sources(m, block).and_then(|()| m.resume(block)).map(drop))
        .lowers(move |l| l.ops(block)))
}

/// Sets aside each source that an earlier insertion into another tensor could overwrite. MLIR's
/// analysis sees no conflict there, and its code would read the new contents.
fn spare_sources(m: &mut Machine, block: BlockId) -> Flow {
    let ops = m.program.blocks[block].ops.iter().map(|op| &m.program.ops[*op]);
    let pairs: Vec<[ValueId; 2]> = ops
        .filter_map(|op| op.insertion.map(|it| [op.value(it.source), op.value(it.dest)]))
        .collect();
    for (nth, &[source, dest]) in pairs.iter().enumerate() {
        let buffer = |value| {
            if let Datum::Dense(view) = m.datum_of(value) { Some(view.buffer) } else { None }
        };
        if pairs[..nth]
            .iter()
            .any(|[_, earlier]| *earlier != dest && buffer(*earlier) == buffer(source))
        {
            m.warn(format!(
                "MLIR's decisions let an earlier insertion overwrite {}, so we copy it first",
                m.program.name(source)
            ));
            let (copy, _) = m.duplicate(&m.datum_of(source).clone(), source, true)?;
            m.assign(source, copy);
        }
    }
    Ok(())
}

/// `scf.if`, `scf.index_switch` and `scf.execute_region`, which each run one of their regions.
pub fn choice(r: &mut Reader) -> Result<Meaning> {
    let (is_if, is_switch) = (r.op().name == "scf.if", r.op().name == "scf.index_switch");
    let selector = (is_if || is_switch).then(|| r.operand()).transpose()?;
    selector.iter().try_for_each(|arg| {
        r.typed(*arg, &Type::scalar(if is_if { "i1" } else { "index" }), Effect::NONE)
    })?;
    r.dictionary()?;
    let types = r.arrow_types()?;
    r.eat_word("no_inline");
    r.op().role = Role::Choice;
    // Each region with the words before it and the number that selects it. The last takes the rest.
    let mut arms: Vec<(String, Option<i64>, BlockId)> = Vec::new();
    while is_switch && r.eat_word("case") {
        let case = r.integer("a number")?;
        arms.push((format!("case {case}"), Some(case), r.region(&[])?));
    }
    let word = if is_switch { r.expect_word("default").map(|()| "default")? } else { "" };
    arms.push((word.to_owned(), is_if.then_some(1), r.region(&[])?));
    if is_if && (r.eat_word("else") || (!types.is_empty() && r.expect_word("else").is_ok())) {
        arms.push(("else".to_owned(), None, r.region(&[])?));
    }
    require!(
        r,
        !is_if || types.is_empty() || arms.len() == 2,
        r.head(),
        "an `scf.if` with results needs an `else`"
    );
    if r.program.ops[r.id..]
        .iter()
        .any(|op| op.shroud != r.program.ops[r.id].shroud && op.name.starts_with("cf."))
    {
        return r.give_up();
    }
    arms.iter().try_for_each(|(.., block)| check_passed(r, *block, 0, &types))?;
    r.results(&types);
    r.dictionary()?;
    let lowered = arms.clone();
    let run = move |m: &mut Machine| {
        let number = selector.map(|arg| m.whole(arg)).transpose()?;
        let arm = arms.iter().find(|(_, case, _)| case.is_none() || *case == number);
        if let Some((arg, number)) = selector.zip(number) {
            let found = if is_if { (number != 0).to_string() } else { number.to_string() };
            let which = arm.map_or("no".to_owned(), |(word, ..)| {
                if word.is_empty() { "the first".to_owned() } else { format!("the `{word}`") }
            });
            m.tell(|m| Remark {
                awaits_results: true,
                ..Remark::new(format!("{} is **{found}**, so {which} branch runs.", m.name(arg)))
            })?;
        }
        let data = arm.map_or(Ok(Vec::new()), |(.., block)| passed(m, *block))?;
        finish(m, data)
    };
    Ok(Meaning::runs(run).lowers(move |l| {
        let types: Vec<Type> = l.op().results.iter().map(|value| l.place(*value).ty).collect();
        let results = if types.is_empty() {
            String::new()
        } else {
            format!(" -> {}", if is_switch { join(&types, ", ") } else { tuple(&types) })
        };
        let mut before =
            format!("{}{} {}{results}", l.head(), l.op().name, l.names(selector.as_slice()));
        for (word, _, block) in &lowered {
            l.headed(
                |l| lower_region(l, *block, "scf.yield", 0, &types),
                |_| format!("{before} {word} {{").replace("  ", " "),
            );
            before = "}".to_owned();
        }
        l.emit(before);
    }))
}

fn tell_iteration(m: &mut Machine, block: BlockId, at: &[i64], nth: u64, all: u64) -> Flow {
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
fn passed(m: &mut Machine, block: BlockId) -> Flow<Vec<Datum>> {
    let data = m.resume(block)?;
    let last = m.program.blocks[block].ops.last().map(|op| &m.program.ops[*op].role);
    if last == Some(&Role::Opaque) && !m.op().results.is_empty() {
        Err(Halt::Unknown)
    } else {
        Ok(data)
    }
}

/// Runs a loop's region. A tensor that it passes on in another buffer than it got is copied, since
/// that buffer may belong to some other value.
fn run_region(m: &mut Machine, block: BlockId, skipped: usize) -> Flow<Vec<Datum>> {
    let mut data = passed(m, block)?;
    let strays = if m.setup.on_values { Vec::new() } else { m.analysis.strays(m.program, block) };
    for (nth, value) in strays {
        data[skipped + nth] = m.duplicate(&data[skipped + nth], value, true)?.0;
    }
    Ok(data)
}

fn finish(m: &mut Machine, data: Vec<Datum>) -> Flow {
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
fn lower_carried(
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

fn lower_region(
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

fn bind_results(l: &mut Lowering, types: &[Type]) {
    l.op()
        .results
        .iter()
        .zip(types)
        .for_each(|(value, ty)| l.bind(*value, Place { ty: ty.clone(), ..l.place(*value) }));
}
