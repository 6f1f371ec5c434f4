//! `sparsescope trace`: the steps of a walk.

use std::io::Write;

use serde_json::{Map, Value, json};
use sparsescope::encoding::Spelling;
use sparsescope::walk::{Naming, Plan, Step, Walk, corner_of, fits_tensor};
use sparsescope::words::join;
use sparsescope::{Error, Shape};

use crate::args::Trace;
use crate::output::{Outcome, Output};

pub fn run(args: &Trace, output: &mut Output) -> Outcome {
    let (loaded, encoding, element) = args.stored.load()?;
    let (mut tensor, rank) = (loaded.tensor, encoding.rank());
    if let Some(corner) = &args.corner {
        if corner.rank() != tensor.shape().rank() {
            return Err(Error::new(format!(
                "--corner needs a size for each dimension of {}",
                tensor.shape()
            ))
            .into());
        }
        let sizes: Vec<u64> = corner
            .iter()
            .zip(tensor.shape().iter())
            .map(|(corner, size)| *corner.min(size))
            .collect();
        tensor = tensor.window(&vec![0; sizes.len()], Shape::new(sizes)?);
    }
    let target = args
        .to
        .as_deref()
        .map(|text| Spelling::parse(text, Some(rank)))
        .transpose()
        .map_err(|error| error.within("--to"))?;
    let plan = Plan {
        kind: args.walk,
        cell: args.cell.clone(),
        value: args.value,
        slice: args
            .slice
            .or(args.row.map(|row| (0, row)))
            .or(args.column.map(|column| (1, column))),
        target: target.map(|spelling| spelling.encoding),
    };
    let naming = Naming { names: args.names, from_one: args.from_one };
    let walk = Walk::record(&tensor, &encoding, element, &plan, naming).map_err(|mut error| {
        if !fits_tensor(&tensor) {
            error.message +=
                &format!("; try --corner {}", join(corner_of(tensor.shape()).iter(), "x"));
        }
        error
    })?;

    let phase = |index: usize| {
        walk.phases.iter().rfind(|(_, start)| *start <= index).map_or("", |(name, _)| name)
    };
    if output.json {
        let step = |(index, step): (usize, &Step)| {
            let variables: Map<_, _> = step
                .variables
                .iter()
                .map(|(name, value)| (name.clone(), Value::from(&**value)))
                .collect();
            json!({ "sentence": step.plain(), "phase": phase(index), "line": step.line, "variables": variables })
        };
        let steps: Vec<_> = walk.steps.iter().enumerate().map(step).collect();
        return output
            .object(&json!({ "walk": plan.kind.key(), "code": walk.code, "steps": steps }));
    }
    output.notes(&loaded.notes);
    writeln!(output.stdout, "{}\n", walk.code.join("\n"))?;
    let width = walk.steps.len().to_string().len();
    for (index, step) in walk.steps.iter().enumerate() {
        let starts = index == 0 || phase(index) != phase(index - 1);
        writeln!(
            output.stdout,
            "{:8} {:width$}  {}",
            if starts { phase(index) } else { "" },
            index + 1,
            step.plain()
        )?;
    }
    Ok(())
}
