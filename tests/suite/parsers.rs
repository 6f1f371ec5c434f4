//! Damaged input gives an error whose place can be shown, and never a panic.

use proptest::prelude::*;
use sparsescope::{CoordinateList, Encoding, Error, MemoryLimit, io};

use crate::random::seeded;

const LIMIT: MemoryLimit = MemoryLimit(1 << 24);
const PIECES: [&str; 20] = [
    "",
    "\n",
    " ",
    "0",
    "-1",
    "9223372036854775807",
    "18446744073709551616",
    "1e400",
    "?",
    "x",
    "(",
    ")",
    "[",
    "]",
    "<",
    ">",
    ",",
    "é",
    "\"",
    "%",
];

/// One of the samples, with a few stretches replaced, repeated or dropped.
pub fn mutated(samples: Vec<Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    let place = any::<prop::sample::Index>;
    let edits = prop::collection::vec((place(), 0..4usize, 0..PIECES.len() + 4, place()), 1..4);
    (prop::sample::select(samples), edits).prop_map(|(mut bytes, edits)| {
        for (at, len, piece, from) in edits {
            let stretch = |at: prop::sample::Index, len: usize| {
                let start = at.index(bytes.len() + 1);
                start..bytes.len().min(start + len)
            };
            let piece = PIECES
                .get(piece)
                .map_or(bytes[stretch(from, 9)].to_vec(), |it| it.as_bytes().to_vec());
            bytes.splice(stretch(at, len), piece);
        }
        bytes
    })
}

/// One text field of every recorded case.
pub fn recorded(files: &[&str], key: &str) -> Vec<Vec<u8>> {
    let text: String = files
        .iter()
        .map(|file| std::fs::read_to_string(format!("tests/oracle/{file}")).unwrap())
        .collect();
    let cases = text.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    cases.map(|case| case[key].as_str().unwrap().into()).collect()
}

pub fn is_showable(error: &Error) -> bool {
    !error.message.is_empty()
        && error.place.as_ref().is_none_or(|place| place.quote.get(place.mark.clone()).is_some())
}

fn sample_files() -> Vec<Vec<u8>> {
    let mut paths: Vec<_> =
        std::fs::read_dir("tests/files").unwrap().map(|file| file.unwrap().path()).collect();
    paths.sort();
    paths.iter().flat_map(std::fs::read).filter(|bytes| bytes.len() < 4000).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: seeded().cases * 12, ..seeded() })]

    #[test]
    fn damaged_encodings(bytes in mutated(recorded(&["encodings.jsonl", "storage.jsonl"], "encoding"))) {
        match String::from_utf8_lossy(&bytes).parse::<Encoding>() {
            Ok(encoding) => prop_assert_eq!(encoding.to_string().parse::<Encoding>().unwrap().canonical(), encoding.canonical()),
            Err(error) => prop_assert!(is_showable(&error)),
        }
    }

    #[test]
    fn damaged_files(bytes in mutated(sample_files()), name in prop::sample::select(&["a", "a.tns"])) {
        let stored = io::read(&bytes[..], name, LIMIT).and_then(|io::Loaded { tensor, .. }| {
            let encoding = sparsescope::encoding::Preset::Coo.encoding(tensor.shape().rank())?;
            CoordinateList::new(&tensor, &encoding, tensor.element(), LIMIT, &mut ())?.build(&mut ())
        });
        prop_assert!(stored.err().is_none_or(|error| is_showable(&error)));
    }
}
