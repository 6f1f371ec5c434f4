//! `sparsescope advise`: formats, ranked by their exact bytes.

use std::io::Write;
use std::rc::Rc;

use serde::Serialize;
use sparsescope::advisor::{Advisor, Candidate};
use sparsescope::words::{brief, bytes, join, plain};
use sparsescope::{Encoding, Shape};

use crate::args::Advise;
use crate::input::progress;
use crate::output::{Outcome, Output};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report<'a> {
    shape: &'a Shape,
    r#type: &'a str,
    entries: u64,
    candidates: &'a [Candidate],
    cost_only: &'a [Candidate],
    notes: &'a [String],
}

pub fn run(args: &Advise, output: &mut Output) -> Outcome {
    let loaded = args.input.load()?;
    let (element, is_big) =
        (args.element.unwrap_or(loaded.tensor.element()), loaded.tensor.len() > 1 << 20);
    let mut advisor = Advisor::new(Rc::new(loaded.tensor), element, args.input.max_memory);
    let bar = is_big.then(|| progress("comparing", advisor.progress()[1] as u64));
    while advisor.advance()? {
        bar.iter().for_each(|bar| bar.inc(1));
    }
    drop(bar);
    let mut advice = advisor.advice();
    let notes: Vec<String> = loaded.notes.into_iter().chain(advice.cut).collect();
    advice.candidates.retain(|candidate| candidate.mlir || !args.mlir);
    advice.candidates.truncate(args.top);
    advice.others.retain(|_| !args.mlir);
    if output.json {
        let (shape, entries, candidates, cost_only) =
            (&advice.shape, advice.entries, &advice.candidates, &advice.others);
        return output.object(&Report {
            shape,
            r#type: element.name(),
            entries,
            candidates,
            cost_only,
            notes: &notes,
        });
    }

    output.notes(&notes);
    let row = |it: &Candidate| {
        let built = if it.encoding.is_none() {
            "cost only"
        } else if it.mlir {
            "yes"
        } else {
            "no"
        };
        let [positions, coordinates, values] = it.parts.map(bytes);
        let reads = [
            join(it.scan_reads.iter().map(|reads| brief(*reads)), " / "),
            join(it.lookup_reads.map(brief), ""),
        ];
        [
            [
                it.name.clone(),
                bytes(it.bytes),
                positions,
                coordinates,
                values,
                brief(it.padding as f64),
                built.to_owned(),
            ]
            .as_slice(),
            &reads,
            &[plain(&it.why)],
        ]
        .concat()
    };
    let heading = [
        "format", "bytes", "pointers", "indices", "values", "padding", "MLIR", "scan", "look up",
        "why",
    ]
    .map(String::from)
    .to_vec();
    let rows: Vec<Vec<String>> = [heading]
        .into_iter()
        .chain(advice.candidates.iter().chain(&advice.others).map(row))
        .collect();
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    for row in &rows {
        let cell = |(column, text): (usize, &String)| {
            if (1..9).contains(&column) {
                format!("{text:>0$}", width(column))
            } else {
                format!("{text:0$}", width(column))
            }
        };
        writeln!(output.stdout, "{}", join(row.iter().enumerate().map(cell), "  ").trim_end())?;
    }
    let best = advice
        .candidates
        .iter()
        .find(|candidate| candidate.mlir)
        .and_then(|best| best.encoding.as_ref());
    Ok(best
        .map(Encoding::to_string)
        .into_iter()
        .try_for_each(|best| writeln!(output.stdout, "\nThe smallest that MLIR builds:\n{best}"))?)
}
