//! `sparsescope check` and `sparsescope run`: the decisions and the results of a file of MLIR.

use std::io::Write;
use std::rc::Rc;

use serde_json::json;
use sparsescope::io::Number;
use sparsescope::program::{self, Decision, Grid, RunLine, Snippet, Study, Surroundings};
use sparsescope::words::{count, join, plain};
use sparsescope::{Error, MemoryLimit, Result, io};

use crate::args::{Check, ProgramFile, Run};
use crate::input::{load, name_of, with_file};
use crate::output::{Outcome, Output};

pub fn check(args: &Check, output: &mut Output) -> Outcome {
    let (studies, mut notes) = args.source.studies(Snippet::default(), true)?;
    let decisions: Vec<Decision> = studies.iter().flat_map(Study::decisions).collect();
    let text = |study: &Study| join(study.bufferized().into_iter().map(|line| line.text), "\n");
    let lines = args.bufferized.then(|| join(studies.iter().map(text), "\n// -----\n"));
    notes.extend(studies.iter().flat_map(Study::notes).map(Error::to_string));
    if output.json {
        let decision = |it: &Decision| {
            let why = plain(&it.why());
            json!({ "line": it.line, "op": it.op, "inplace": it.flags(), "why": why })
        };
        let decisions: Vec<_> = decisions.iter().map(decision).collect();
        return output
            .object(&json!({ "decisions": decisions, "notes": notes, "bufferized": lines }));
    }
    output.notes(&notes);
    if let Some(lines) = lines {
        return Ok(writeln!(output.stdout, "{lines}")?);
    }
    let row = |it: &Decision| {
        let what = it.badge().map_or("reads".to_owned(), |(words, _)| words);
        [it.line.to_string(), it.op.clone(), what, plain(&it.why())]
    };
    let rows: Vec<[String; 4]> = decisions.iter().map(row).collect();
    let [a, b, c] =
        [0, 1, 2].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    Ok(rows.iter().try_for_each(|[line, op, what, why]| {
        writeln!(output.stdout, "line {line:>a$}  {op:b$}  {what:c$}  {why}")
    })?)
}

pub fn run(args: &Run, output: &mut Output) -> Outcome {
    let (study, mut notes) = chosen_study(args)?;
    let (run, results) = execute(args, study)?;
    notes.extend(run.study.notes().chain(&run.warnings).map(Error::to_string));
    if !run.inputs.is_empty() {
        notes.push(format!(
            "ran with {}",
            join(run.inputs.iter().map(|input| format!("{} = {}", input.name, input.value)), ", ")
        ));
    }
    let steps: Vec<String> = (0..run.outline.len().min(program::Budget::PAGE.steps))
        .filter(|_| args.steps)
        .map(|step| plain(&run.step(step).sentence))
        .collect();
    if output.json {
        let result = |grid: &Grid| {
            let data: Vec<_> = grid.cells.iter().map(|cell| cell.number().map(Number)).collect();
            json!({ "shape": grid.sizes, "data": data })
        };
        return output.object(&json!({
            "results": results.iter().map(result).collect::<Vec<_>>(),
            "allocations": run.tally.allocations,
            "copies": run.tally.copies,
            "bytesCopied": run.tally.bytes_copied,
            "printed": run.printed,
            "steps": steps,
            "notes": notes,
        }));
    }
    output.notes(&notes);
    steps.iter().try_for_each(|sentence| writeln!(output.stdout, "{sentence}"))?;
    write!(output.stdout, "{}", run.printed)?;
    results.iter().try_for_each(|grid| writeln!(output.stdout, "{}", nested(grid)))?;
    Ok(writeln!(output.stdout, "{}", run.tally)?)
}

/// The part of the file that has the function to run, and notes on the file as a whole.
fn chosen_study(args: &Run) -> Result<(Study, Vec<String>)> {
    let function = args.function.as_ref().map(|name| format!("@{}", name.trim_start_matches('@')));
    let bound = args.bind.as_ref().map(|name| format!("%{}", name.trim_start_matches('%')));
    let choices = Snippet {
        function: function.clone(),
        inputs: args.inputs.iter().cloned().collect(),
        bound: bound.clone(),
        ..Snippet::default()
    };
    let (studies, notes) = args.source.studies(choices, false)?;
    let wanted = function.as_deref().unwrap_or("@main");
    let named = studies.iter().position(|study| study.function() == Some(wanted));
    let at = named.or(function.is_none().then_some(0));
    let Some(study) = at.and_then(|at| studies.into_iter().nth(at)) else {
        return Err(Error::new(format!("there is no function `{wanted}` with a body")));
    };
    if let Some(name) = bound.filter(|name| !study.shaped_arguments().contains(&name.as_str())) {
        return Err(Error::new(format!("the function has no tensor or memref argument `{name}`")));
    }
    Ok((study, notes))
}

/// A run that did not fault and used every `--set`, and what it returned.
fn execute(args: &Run, study: Study) -> Result<(program::Run, Vec<Grid>)> {
    let mut surroundings = Surroundings::default();
    if let Some(file) = &args.tensor {
        let loaded = load(file, None, &io::Reading::default(), MemoryLimit::default())?;
        surroundings.tensor = Some(Rc::new(loaded.tensor));
    }
    let (run, results) = program::Run::with_results(Rc::new(study), surroundings, true);
    if let Some(fault) = &run.fault {
        return Err(fault.clone().within(&name_of(&args.source.file)));
    }
    let is_used = |name: &String| run.inputs.iter().any(|input| input.name == *name);
    if let Some((name, _)) = args.inputs.iter().find(|(name, _)| !is_used(name)) {
        let message = format!("the function has no scalar argument or `?` size `{name}`");
        return Err(Error::new(message));
    }
    Ok((run, results))
}

impl ProgramFile {
    /// Each part that was asked for, verified, and notes on the file as a whole.
    fn studies(&self, choices: Snippet, annotations: bool) -> Result<(Vec<Study>, Vec<String>)> {
        with_file(&self.file, |mut file| {
            let mut snippet = Snippet {
                text: io::read_to_string(file.reader())?,
                boundaries: self.function_boundaries,
                ..choices
            };
            snippet.boundaries = Some(snippet.crosses_boundaries());
            let all = program::parts(&snippet.text);
            let parts =
                self.part.map_or(Some(&all[..]), |part| all.get(part as usize - 1..part as usize));
            let parts = parts.ok_or_else(|| {
                Error::new(format!("the file has only {}", count(all.len() as u64, "part")))
            })?;
            let study = |part| {
                Study::of_part(&snippet, part, annotations)
                    .and_then(|study| study.overrun().cloned().map_or(Ok(study), Err))
            };
            let ignored = RunLine::find(&snippet.text)
                .map(|run| run.ignored)
                .filter(|ignored| !ignored.is_empty());
            let notes = ignored.map(|ignored| {
                format!("the RUN line also has {}, which we ignore", ignored.join(", "))
            });
            Ok((parts.iter().map(study).collect::<Result<_>>()?, notes.into_iter().collect()))
        })
    }
}

/// A result as nested lists with a line for each row. `?` is uninitialised or unknown.
fn nested(grid: &Grid) -> String {
    let mut items: Vec<String> = grid
        .cells
        .iter()
        .map(|cell| cell.number().map_or("?".to_owned(), |number| number.to_string()))
        .collect();
    let width = items.iter().map(String::len).max().unwrap_or(0);
    items.iter_mut().for_each(|item| *item = format!("{item:>width$}"));
    for (dim, size) in grid.sizes.iter().enumerate().rev() {
        let between = if dim + 1 == grid.sizes.len() {
            ", ".to_owned()
        } else {
            format!(",\n{:1$}", "", dim + 1)
        };
        items = items
            .chunks((*size as usize).max(1))
            .map(|row| format!("[{}]", row.join(&between)))
            .collect();
    }
    items.pop().unwrap_or("[]".to_owned())
}
