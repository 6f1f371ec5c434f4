//! `sparsescope pack`: the arrays of a file in a format.

use std::io::Write;

use serde::Serialize;
use sparsescope::io::Slots;
use sparsescope::words::{bytes, grouped, join};
use sparsescope::{CoordinateList, Shape};

use crate::args::Pack;
use crate::output::{Outcome, Output};

/// How many slots of each array a person is shown.
const SHOWN: usize = 40;

pub fn run(args: &Pack, output: &mut Output) -> Outcome {
    let (mut loaded, encoding, element) = args.stored.load()?;
    let limit = args.stored.input.max_memory;
    let list = CoordinateList::new(&loaded.tensor, &encoding, element, limit, &mut ())?;
    // The arrays can have the memory of the entries.
    drop(loaded.tensor);
    loaded.notes.extend(list.notes());
    let (cost, storage) = (list.cost(), list.into_storage()?);

    if output.json {
        let arrays = (!args.summary).then(|| Slots::of(&storage));
        return output.object(&Packed {
            shape: storage.shape(),
            r#type: element.name(),
            encoding: encoding.canonical(),
            level_sizes: storage.map().sizes(),
            bytes: cost.bytes(),
            stored: cost.stored(),
            padding: cost.padding(),
            notes: &loaded.notes,
            arrays,
        });
    }

    output.notes(&loaded.notes);
    let parts = join(
        cost.arrays.iter().map(|array| format!("{} {}", array.array, bytes(array.bytes()))),
        ", ",
    );
    output.table(&[
        ("tensor", format!("{}, {element}", storage.shape())),
        ("encoding", encoding.to_string()),
        ("level sizes", join(storage.map().sizes(), ", ")),
        ("stored", format!("{} ({} padding)", grouped(cost.stored()), grouped(cost.padding()))),
        (
            "bytes",
            format!("{} ({parts}; dense is {})", grouped(cost.bytes()), bytes(cost.dense_bytes)),
        ),
    ])?;
    match (args.summary, args.all) {
        (true, _) => {}
        (_, true) => write!(output.stdout, "\n{storage}")?,
        _ => write!(output.stdout, "\n{storage:.SHOWN$}")?,
    }
    Ok(())
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Packed<'a> {
    shape: &'a Shape,
    r#type: &'a str,
    encoding: String,
    level_sizes: &'a [u64],
    bytes: u128,
    stored: u128,
    padding: u128,
    notes: &'a [String],
    #[serde(flatten)]
    arrays: Option<Slots<'a>>,
}
