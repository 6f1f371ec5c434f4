//! `sparsescope advise`: formats, ranked by their exact bytes.

use std::io::Write;
use std::rc::Rc;

use serde::Serialize;
use sparsescope::Shape;
use sparsescope::advisor::{Advisor, Candidate};
use sparsescope::words::{brief, bytes, join, plain};

use crate::args::Advise;
use crate::input::progress;
use crate::output::{Outcome, Output};

const HEADING: [&str; 10] = [
    "format", "bytes", "pointers", "indices", "values", "padding", "MLIR", "scan", "look up", "why",
];
const READS: &str =
    "Scan is the array reads for one slice along each dimension, and look up those for one entry.";
const KINDS: &str = "In a name, d is a dense level, c a compressed one and coo a part of COO.";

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
    let element = args.element.unwrap_or(loaded.tensor.element());
    let is_big = loaded.tensor.len() > 1 << 20;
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
        return output.object(&Report {
            shape: &advice.shape,
            r#type: element.name(),
            entries: advice.entries,
            candidates: &advice.candidates,
            cost_only: &advice.others,
            notes: &notes,
        });
    }

    output.notes(&notes);
    let rows = advice.candidates.iter().chain(&advice.others).map(row);
    let rows: Vec<_> = [HEADING.map(String::from)].into_iter().chain(rows).collect();
    let widths: [usize; HEADING.len()] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
    });
    for [name, figures @ .., why] in &rows {
        let figures = figures.iter().zip(&widths[1..]).map(|(it, width)| format!("{it:>width$}"));
        writeln!(output.stdout, "{name:0$}  {1}  {why}", widths[0], join(figures, "  "))?;
    }
    writeln!(output.stdout, "\n{READS}")?;
    if advice.candidates.iter().any(|it| it.name.contains(":d") || it.name.contains(":c")) {
        writeln!(output.stdout, "{KINDS}")?;
    }
    if let Some(best) =
        advice.candidates.iter().find(|it| it.mlir).and_then(|it| it.encoding.as_ref())
    {
        writeln!(output.stdout, "\nThe smallest that MLIR builds:\n{best}")?;
    }
    Ok(())
}

fn row(it: &Candidate) -> [String; HEADING.len()] {
    let [positions, coordinates, values] = it.parts.map(bytes);
    let built = match (&it.encoding, it.mlir) {
        (None, _) => "cost only",
        (_, true) => "yes",
        (_, false) => "no",
    };
    [
        it.name.clone(),
        bytes(it.bytes),
        positions,
        coordinates,
        values,
        brief(it.padding as f64),
        built.to_owned(),
        join(it.scan_reads.iter().copied().map(brief), " / "),
        it.lookup_reads.map(brief).unwrap_or_default(),
        plain(&it.why),
    ]
}
