//! Answers recorded from MLIR and SciPy, and those worked out for where we differ from MLIR.

use serde_json::{Value, json};
use sparsescope::words::join;

use crate::tool::{Verdict, accepted, ask, check_cases, list, refused_at, same, text};

#[test]
fn arrays_equal_mlirs() {
    check_cases("oracle/storage.jsonl", storage);
}

#[test]
fn departures_from_mlir_hold() {
    check_cases("oracle/departures.jsonl", storage);
}

#[test]
fn dia_and_bsr_equal_scipys() {
    check_cases("oracle/scipy.jsonl", storage);
}

#[test]
fn encodings_are_judged_and_printed_as_by_mlir() {
    check_cases("oracle/encodings.jsonl", |case| {
        let tensor = case
            .get("shape")
            .map(|shape| join(list(shape).iter().chain([&case["type"]]), "x").replace('"', ""));
        let mut args = vec!["encoding", text(&case["encoding"])];
        args.extend(tensor.iter().flat_map(|tensor| ["--tensor", tensor]));
        let answer = ask(&args, "");
        same(&(answer["mlir22"] == true).into(), &case["valid"])?;
        case.get("canonical").map_or(Ok(()), |canonical| same(&answer["canonical"], canonical))
    });
}

#[test]
fn results_of_programs_equal_mlirs() {
    check_cases("oracle/programs.jsonl", |case| {
        let answer = accepted(ask(&["run", "-"], text(&case["program"])))?;
        let keys = ["shape", "data"];
        same(&columns(&answer["results"], &keys), &columns(&case["expect"], &keys))
    });
}

#[test]
fn programs_are_verified_as_by_mlir() {
    check_cases("oracle/verify.jsonl", |case| {
        let answer = ask(&["check", "-"], text(&case["program"]));
        match case["valid"] == true {
            true => accepted(answer).map(drop),
            false => refused_at(&answer, &case["line"]),
        }
    });
}

#[test]
fn decisions_equal_mlirs() {
    check_cases("oracle/inplace.jsonl", |case| {
        let answer = accepted(ask(&["check", "-"], text(&case["program"])))?;
        let keys = ["line", "op", "inplace"];
        same(&columns(&answer["decisions"], &keys), &columns(&case["expect"], &keys))
    });
}

#[test]
fn decisions_in_loops_and_calls_equal_mlirs() {
    check_cases("oracle/control.jsonl", |case| {
        [("on", "true"), ("off", "false")].into_iter().try_for_each(|(key, switch)| {
            let args = ["check", "-", "--function-boundaries", switch];
            let answer = accepted(ask(&args, text(&case["program"])))?;
            same(&columns(&answer["decisions"], &["line", "inplace"]), &case[key])
        })
    });
}

#[test]
fn loops_and_calls_print_what_mlirs_do_before_and_after_bufferization() {
    check_cases("oracle/control.jsonl", |case| {
        let program = text(&case["program"]);
        let checked = accepted(ask(&["check", "-", "--bufferized"], program))?;
        [program, text(&checked["bufferized"])].into_iter().try_for_each(|program| {
            let answer = accepted(ask(&["run", "-"], program))?;
            let printed = join(text(&answer["printed"]).split_whitespace(), " ");
            same(&printed.into(), &join(list(&case["prints"]), " ").into())
        })
    });
}

/// A list of objects as a table of some of their keys.
fn columns(objects: &Value, keys: &[&str]) -> Value {
    let row = |object: &Value| json!(keys.iter().map(|key| &object[key]).collect::<Vec<_>>());
    list(objects).iter().map(row).collect()
}

fn storage(case: &Value) -> Verdict {
    let (shape, entries) = (list(&case["shape"]), list(&case["entries"]));
    let (sizes, count) = (join(shape, " "), entries.len());
    let header = match text(&case["type"]).starts_with("complex") {
        true => format!("%%MatrixMarket matrix coordinate complex general\n{sizes} {count}"),
        false => format!("# FROSTT\n{} {count}\n{sizes}", shape.len()),
    };
    let line = |entry: &Value| {
        let (value, cell) = list(entry).split_last().unwrap();
        let cell = cell.iter().map(|at| at.as_u64().unwrap() + 1);
        format!("{} {}", join(cell, " "), join(list(value), " ").replace('"', ""))
    };
    let file = format!("{header}\n{}\n", join(entries.iter().map(line), "\n"));
    let answer =
        ask(&["pack", "-", "-f", text(&case["encoding"]), "-t", text(&case["type"])], file);
    let Some(expected) = case["expect"].as_object() else {
        return refused_at(&answer, &Value::Null);
    };
    let answer = accepted(answer)?;
    same(&answer["stored"], &list(&expected["values"]).len().into())?;
    expected.iter().try_for_each(|(key, want)| same(&answer[key], want))
}
