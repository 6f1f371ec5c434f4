//! The arrays as JSON, as `pack --json` and the export write them.
//!
//! ```
//! let json = r#"{"shape": [1, 3], "encoding": "csr", "positions": [null, [0, 1]], "coordinates": [null, [2]], "values": [7]}"#;
//! assert_eq!(sparsescope::io::read(json.as_bytes(), "", Default::default())?.tensor, "[[0, 0, 7]]".parse()?);
//! # Ok::<(), sparsescope::Error>(())
//! ```

use std::io::BufReader;

use num_complex::Complex64;
use serde::de::{self, Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::capped::Capped;
use super::lines::Text;
use super::{Loaded, Number, unreadable};
use crate::encoding::{LevelMap, Spelling};
use crate::error::{Error, Result, quoted};
use crate::limits::MemoryLimit;
use crate::storage::{Array, RawArrays};
use crate::tensor::{Scalar, Shape, parse_real};

#[derive(serde::Deserialize)]
struct Listed {
    shape: Shape,
    encoding: String,
    r#type: Option<String>,
    #[serde(default)]
    positions: Vec<Option<Vec<Number>>>,
    #[serde(default)]
    coordinates: Vec<Option<Vec<Number>>>,
    values: Vec<Number>,
}

pub(super) fn read(text: Text, limit: MemoryLimit) -> Result<Loaded> {
    // A digit and a comma become a number of 24 bytes.
    let (before, source) =
        (text.lines_taken, BufReader::new(Capped::new(text, MemoryLimit(limit.0 / 8))));
    let listed: Listed =
        serde_json::from_reader(source).map_err(|error| match error.line() as u64 {
            _ if error.is_io() => unreadable(error.into()),
            line => Error::new(format!(
                "this JSON is not the arrays that `pack --json` prints: {error}"
            ))
            .at(b"", 0..0)
            .after_lines(before + line.max(1) - 1),
        })?;
    let encoding = Spelling::parse(&listed.encoding, Some(listed.shape.rank()))
        .map_err(|error| Error::new(error.message))?
        .encoding;
    let levels = |all: Vec<Option<Vec<Number>>>, array: fn(usize) -> Array| {
        all.into_iter()
            .enumerate()
            .filter_map(move |(level, numbers)| Some((array(level), numbers?)))
    };
    let all = levels(listed.positions, Array::Positions)
        .chain(levels(listed.coordinates, Array::Coordinates))
        .chain([(Array::Values, listed.values)]);
    let raw = RawArrays(
        all.map(|(array, numbers)| (array, numbers.into_iter().map(|number| number.0).collect()))
            .collect(),
    );
    let tensor =
        raw.decode(&LevelMap::new(&encoding, &listed.shape)?, false).map_err(|breach| {
            Error::new(format!("`{}[{}]` {}", breach.array, breach.slot, breach.reason))
        })?;
    let element = listed.r#type.map_or(Ok(tensor.element()), |name| name.parse())?;
    Ok(Loaded::plain(tensor.retyped(element))
        .noting(format!("The arrays of `{}`.", encoding.spell_map())))
}

/// Our own parser reads the digits. It rounds correctly, and serde_json's exact one would be a
/// second in the page's download.
impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let raw = Box::<RawValue>::deserialize(deserializer)?;
        let real = |text: &str| parse_real(text.trim().trim_matches('"').as_bytes());
        let number = match raw.get().strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            Some(parts) => parts.split_once(',').and_then(|(re, im)| {
                Some(Scalar::Complex(Complex64::new(
                    real(re)?.to_complex().re,
                    real(im)?.to_complex().re,
                )))
            }),
            None => real(raw.get()).or_else(|| raw.get().trim_matches('"').parse().ok()),
        };
        number.map(Self).ok_or_else(|| {
            de::Error::custom(format!("expected a number or [re, im], found {}", quoted(raw.get())))
        })
    }
}
