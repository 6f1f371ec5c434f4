//! `sparsescope pack`: the arrays of a file in a format.

use std::io::Write;

use serde::{Serialize, Serializer};
use sparsescope::storage::Array;
use sparsescope::words::{bytes, grouped, join};
use sparsescope::{CoordinateList, Shape, Storage};

use crate::args::Pack;
use crate::output::{Number, Outcome, Output};

/// How many slots of each array a person is shown.
const SHOWN: usize = 40;

pub fn run(args: &Pack, output: &mut Output) -> Outcome {
    let (mut loaded, encoding, element) = args.stored.load()?;
    let list = CoordinateList::new(
        &loaded.tensor,
        &encoding,
        element,
        args.stored.input.max_memory,
        &mut (),
    )?;
    let (cost, storage) = (list.cost(), list.build(&mut ())?);
    loaded.notes.extend(list.notes());

    if output.json {
        let levels = |sort: fn(usize) -> Array| {
            let arrays = Array::all(&encoding);
            let slots =
                |level| arrays.contains(&sort(level)).then_some(Slots(&storage, sort(level)));
            (0..encoding.levels().len()).map(slots).collect()
        };
        let arrays = (!args.summary).then(|| Arrays {
            positions: levels(Array::Positions),
            coordinates: levels(Array::Coordinates),
            values: Slots(&storage, Array::Values),
        });
        return output.object(&Packed {
            shape: storage.shape(),
            r#type: element.name(),
            encoding: encoding.canonical(),
            level_sizes: storage.map().sizes(),
            bytes: cost.bytes(),
            stored: cost.stored(),
            padding: cost.stored() - u128::from(cost.entries),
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
        (
            "stored",
            format!(
                "{} ({} padding)",
                grouped(cost.stored()),
                grouped(cost.stored() - u128::from(cost.entries))
            ),
        ),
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
    arrays: Option<Arrays<'a>>,
}

#[derive(Serialize)]
struct Arrays<'a> {
    positions: Vec<Option<Slots<'a>>>,
    coordinates: Vec<Option<Slots<'a>>>,
    values: Slots<'a>,
}

/// An array, written straight from the storage.
struct Slots<'a>(&'a Storage, Array);

impl Serialize for Slots<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(storage, array) = *self;
        serializer.collect_seq((0..storage.len(array)).map(|slot| Number(storage.get(array, slot))))
    }
}
