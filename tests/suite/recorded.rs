//! Answers recorded from MLIR and SciPy, and those worked out for where we differ from MLIR.

use serde_json::Value;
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
