//! The arrays as JSON, as `pack --json` and the export write them.
//!
//! ```
//! let json = r#"{"shape": [1, 3], "encoding": "csr", "positions": [null, [0, 1]], "coordinates": [null, [2]], "values": [7]}"#;
//! assert_eq!(sparsescope::io::read(json.as_bytes(), "", Default::default())?.tensor, "[[0, 0, 7]]".parse()?);
//! # Ok::<(), sparsescope::Error>(())
//! ```

use std::fmt;
use std::io::BufReader;

use num_complex::Complex64;
use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};

use super::capped::Capped;
use super::lines::Text;
use super::{Loaded, Number, unreadable};
use crate::encoding::{LevelMap, Spelling};
use crate::error::{Error, Result};
use crate::limits::MemoryLimit;
use crate::storage::{Array, RawArrays};
use crate::tensor::{Scalar, Shape};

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

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(NumberVisitor).map(Self)
    }
}

struct NumberVisitor;

impl<'de> Visitor<'de> for NumberVisitor {
    type Value = Scalar;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number")
    }

    fn visit_i64<E>(self, whole: i64) -> std::result::Result<Scalar, E> {
        Ok(whole.into())
    }

    fn visit_u64<E>(self, whole: u64) -> std::result::Result<Scalar, E> {
        Ok(i64::try_from(whole).map_or(Scalar::Real(whole as f64), Scalar::Int))
    }

    fn visit_f64<E>(self, real: f64) -> std::result::Result<Scalar, E> {
        Ok(real.into())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> std::result::Result<Scalar, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> std::result::Result<Scalar, A::Error> {
        let mut part = || {
            parts
                .next_element()?
                .map(|Number(part)| part.to_complex().re)
                .ok_or_else(|| de::Error::custom("a complex number is [re, im]"))
        };
        Ok(Scalar::Complex(Complex64::new(part()?, part()?)))
    }
}
