//! `sparsescope trace`: the steps of a walk.

use std::io::Write;

use serde_json::{Map, Value, json};
use sparsescope::encoding::Spelling;
use sparsescope::walk::{Naming, Plan, Step, Walk, corner_of, fits_tensor};
use sparsescope::words::join;
use sparsescope::{Error, Result, Shape, Tensor};

use crate::args::{Trace, WalkChoices};
use crate::output::{Outcome, Output};

pub fn run(args: &Trace, output: &mut Output) -> Outcome {
    let (loaded, encoding, element) = args.stored.load()?;
    let tensor = args.walk.corner_of(loaded.tensor)?;
    let (mut plan, mut naming) = (Plan::default(), Naming::default());
    args.walk.apply(encoding.rank(), &mut plan, &mut naming)?;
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
            json!({
                "sentence": step.plain(),
                "phase": phase(index),
                "line": step.line,
                "variables": variables,
            })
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

impl WalkChoices {
    /// The tensor, or the corner of it that was asked for.
    pub fn corner_of(&self, tensor: Tensor) -> Result<Tensor> {
        let Some(corner) = &self.corner else { return Ok(tensor) };
        if corner.rank() != tensor.shape().rank() {
            return Err(Error::new(format!(
                "--corner needs a size for each dimension of {}",
                tensor.shape()
            )));
        }
        let sizes: Vec<u64> = corner
            .iter()
            .zip(tensor.shape().iter())
            .map(|(corner, size)| *corner.min(size))
            .collect();
        Ok(tensor.window(&vec![0; sizes.len()], Shape::new(sizes)?))
    }

    /// Changes what the flags name, and leaves the rest.
    pub fn apply(&self, rank: usize, plan: &mut Plan, naming: &mut Naming) -> Result<()> {
        if let Some(text) = &self.to {
            let target = Spelling::parse(text, Some(rank)).map_err(|error| error.within("--to"))?;
            plan.target = Some(target.encoding);
        }
        let slice =
            self.slice.or(self.row.map(|row| (0, row))).or(self.column.map(|column| (1, column)));
        plan.slice = slice.or(plan.slice);
        plan.kind = self.walk.unwrap_or(plan.kind);
        plan.cell = self.cell.clone().or(plan.cell.take());
        plan.value = self.value.or(plan.value);
        naming.names = self.names.unwrap_or(naming.names);
        naming.from_one |= self.from_one;
        Ok(())
    }
}
