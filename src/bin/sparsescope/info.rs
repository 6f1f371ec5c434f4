//! `sparsescope info`: what a file holds.

use serde_json::json;
use sparsescope::CoordinateList;
use sparsescope::encoding::Preset;
use sparsescope::io::Loaded;
use sparsescope::words::{count, grouped};

use crate::args::Input;
use crate::output::{Outcome, Output};

pub fn run(input: &Input, output: &mut Output) -> Outcome {
    let Loaded { tensor, mut notes, alternatives } = input.load()?;
    let (shape, element) = (tensor.shape(), tensor.element());
    let coo = Preset::Coo.encoding(shape.rank())?;
    let duplicates = match tensor.is_in_order() {
        true => 0,
        false => {
            CoordinateList::new(&tensor, &coo, element, input.max_memory, &mut ())?.duplicates()
        }
    };
    if duplicates > 0 {
        notes.push(format!(
            "Found {}: unique levels sum them and nonunique ones keep them.",
            count(duplicates, "duplicate")
        ));
    }
    let others: Vec<String> = alternatives
        .into_iter()
        .filter(|other| other.label.starts_with("Open "))
        .filter_map(|other| other.reading.tensor)
        .collect();
    if !others.is_empty() {
        notes.push(format!("For another, pass --tensor with one of: {}.", others.join(", ")));
    }
    if output.json {
        return output.object(&json!({
            "shape": shape,
            "type": element.name(),
            "entries": tensor.len(),
            "duplicates": duplicates,
            "explicitZeros": tensor.explicit_zeros(),
            "notes": notes,
            "otherTensors": others,
        }));
    }
    let mut rows = vec![
        ("shape", shape.to_string()),
        ("type", element.to_string()),
        ("entries", grouped(tensor.len() as u64)),
    ];
    for (nth, note) in notes.into_iter().enumerate() {
        rows.push((if nth == 0 { "notes" } else { "" }, note));
    }
    output.table(&rows)
}
