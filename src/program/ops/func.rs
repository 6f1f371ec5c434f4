//! Calls and returns, and functions on buffers.

use crate::error::{Remedy, Result};
use crate::program::ir::{Arg, Effect, Meaning, Role};
use crate::program::lower::{Lowering, Place};
use crate::program::machine::{Halt, Machine, Remark};
use crate::program::read::Reader;
use crate::program::types::Type;
use crate::words::{join, tuple};

pub fn call(r: &mut Reader) -> Result<Meaning> {
    let (name, args) =
        (r.name("@", "a function's name")?.0.to_owned(), r.list(["(", ")"], Reader::operand)?);
    let (types, results) = r.signature()?;
    r.all_typed(&args, &types, |_| Effect::READ)?;
    r.results(&results);
    r.op().role = Role::Call(name.clone());
    let (lowered, callee) = (args.clone(), name.clone());
    let run = move |m: &mut Machine| {
        let body = m.program.function(&name).map(|callee| m.program.functions[callee].body);
        let body =
            body.filter(|body| !m.program.blocks[*body].ops.is_empty()).ok_or(Halt::Unknown)?;
        m.tell(|m| {
            let given = if args.is_empty() {
                String::new()
            } else {
                format!(" with {}", join(args.iter().map(|arg| m.name(*arg)), ", "))
            };
            Remark { awaits_results: true, ..Remark::new(format!("`{name}` is called{given}.")) }
        })?;
        let returned = m.call(body, m.data(&args))?;
        if returned.len() != m.op().results.len() {
            return Err(Halt::Unknown);
        }
        returned.into_iter().enumerate().for_each(|(nth, datum)| m.give(nth, datum));
        m.say(|_| format!("`{name}` has returned."))
    };
    Ok(Meaning::runs(run).lowers(move |l| {
        if !l.analysis.boundaries {
            return l.keep();
        }
        let given: Vec<Place> = lowered.iter().map(|arg| widened(l, *arg)).collect();
        let results = tuple(l.op().results.iter().map(|value| l.place(*value).ty));
        l.emit(format!(
            "{}func.call {callee}{} : {} -> {results}",
            l.result_names(),
            tuple(&given),
            tuple(given.iter().map(|place| &place.ty))
        ));
    }))
}

pub fn return_(r: &mut Reader) -> Result<Meaning> {
    r.dictionary()?;
    let (args, types) = r.typed_operands(|_| Effect::READ)?;
    if let Some(promised) = r.promised_results().filter(|promised| *promised != types) {
        let error = r.error(
            r.head(),
            format!(
                "the function's type promises {}, but this returns {}",
                tuple(&promised),
                tuple(&types)
            ),
        );
        let differing = promised.iter().zip(&types).find(|(promised, ty)| promised != ty);
        return Err(match differing {
            Some((promised, ty)) => {
                error.offering(Remedy::Rewrite(promised.span.clone(), ty.to_string()))
            }
            None => error,
        });
    }
    r.op().role = Role::Return;
    let lowered = args.clone();
    let run = move |m: &mut Machine| {
        m.pass(&args);
        m.say(|m| match join(args.iter().map(|arg| m.name(*arg)), ", ") {
            none if none.is_empty() => "The function ends.".to_owned(),
            names => format!("The function returns {names}."),
        })
    };
    Ok(Meaning::runs(run).lowers(move |l| {
        if !l.analysis.boundaries {
            return l.keep();
        }
        // A function that nothing here calls can promise the exact layouts.
        let own = Role::Call(l.program.functions[l.op().function].name.clone());
        let is_called = l.program.ops.iter().any(|op| op.role == own);
        let places: Vec<Place> = lowered
            .iter()
            .map(|arg| if is_called { widened(l, *arg) } else { l.at(*arg) })
            .collect();
        l.returned = places.iter().map(|place| place.ty.clone()).collect();
        let list = if places.is_empty() {
            String::new()
        } else {
            format!(" {} : {}", join(&places, ", "), join(&l.returned, ", "))
        };
        l.emit(format!("return{list}"));
    }))
}

/// A tensor's buffer with any layout, as MLIR passes it between functions.
fn widened(l: &mut Lowering, arg: Arg) -> Place {
    let (place, ty) = (l.at(arg), &l.program.values[l.op().value(arg)].ty);
    if ty.is_dense_tensor() { l.cast(place, &ty.buffer(true)) } else { place }
}

pub fn lower_function(l: &mut Lowering, function: usize) {
    let (program, function) = (l.program, &l.program.functions[function]);
    let (body, crosses) = (&program.blocks[function.body], l.analysis.boundaries);
    l.id = body.ops.first().copied().unwrap_or(usize::MAX);
    if function.name.is_empty() {
        for &value in
            body.arguments.iter().filter(|value| program.values[**value].ty.is_dense_tensor())
        {
            l.bind(value, Place { ty: program.values[value].ty.buffer(false), ..l.place(value) });
        }
        return l.ops(function.body);
    }
    if let Some(last) = program.last_op(function.body).filter(|op| op.shroud.is_some()) {
        let text = &program.text[function.span.start..last.span.end];
        return text.lines().chain(["}"]).for_each(|line| l.emit(line.to_owned()));
    }
    let outside =
        |ty: &Type| if crosses && ty.is_dense_tensor() { ty.buffer(true) } else { ty.clone() };
    let arguments = body.arguments.iter().map(|value| &program.values[*value]);
    let header = |returned: &[Type]| {
        let arguments =
            tuple(arguments.clone().map(|value| format!("{}: {}", value.name, outside(&value.ty))));
        let results =
            if returned.is_empty() { String::new() } else { format!(" -> {}", tuple(returned)) };
        format!(
            "func.func {}{}{arguments}{results}",
            if body.ops.is_empty() { "private " } else { "" },
            function.name
        )
    };
    l.returned = function.results.iter().map(outside).collect();
    if body.ops.is_empty() {
        return l.emit(header(&l.returned));
    }
    let inside = |l: &mut Lowering| {
        body.arguments.iter().filter(|_| !crosses).for_each(|value| l.borrow_buffer(*value));
        l.ops(function.body);
    };
    l.headed(inside, |l| {
        l.id = usize::MAX;
        header(&l.returned) + " {"
    });
    l.emit("}".to_owned());
}
