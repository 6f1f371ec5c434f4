//! Sequential loops, and branches.

use super::region::{
    assignments, bind_results, body, carried, check_passed, finish, is_passed_on, lower_carried,
    lower_region, passed, run_region, tell_iteration,
};
use crate::error::Result;
use crate::program::ir::{Alias, BlockId, Effect, Meaning, Reads, Role};
use crate::program::lower::Place;
use crate::program::machine::{Halt, Machine, Remark};
use crate::program::read::{Reader, Usually, require};
use crate::program::types::{Kind, Type};
use crate::words::{join, tuple};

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
            l.result_names(),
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
        let header = format!(
            "{}scf.while ({list}) : {} -> {} {{",
            l.result_names(),
            tuple(&types),
            tuple(&results)
        );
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
        let mut before = format!(
            "{}{} {}{results}",
            l.result_names(),
            l.op().name,
            l.names(selector.as_slice())
        );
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
