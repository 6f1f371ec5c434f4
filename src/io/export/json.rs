//! The arrays as JSON, written straight from the storage.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use crate::storage::{Array, Storage};
use crate::tensor::{Scalar, Shape};

/// A value in JSON: complex is `[re, im]`, and what is not finite is a string.
pub struct Number(pub Scalar);

/// Every array of some storage, with `null` for a level that has none.
#[derive(Serialize)]
pub struct Slots<'a> {
    positions: Vec<Option<Numbers<'a>>>,
    coordinates: Vec<Option<Numbers<'a>>>,
    values: Numbers<'a>,
}

struct Numbers<'a>(&'a Storage, Array);

pub fn write(storage: &Storage, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Listed<'a> {
        shape: &'a Shape,
        r#type: &'a str,
        encoding: String,
        #[serde(flatten)]
        slots: Slots<'a>,
    }
    let listed = Listed {
        shape: storage.shape(),
        r#type: storage.element().name(),
        encoding: storage.encoding().canonical(),
        slots: Slots::of(storage),
    };
    let mut out = io::BufWriter::with_capacity(1 << 16, out);
    serde_json::to_writer(&mut out, &listed)?;
    out.write_all(b"\n").and_then(|()| out.flush())
}

impl<'a> Slots<'a> {
    /// The arrays of some storage.
    pub fn of(storage: &'a Storage) -> Self {
        let arrays = Array::all(storage.encoding());
        let levels = |sort: fn(usize) -> Array| {
            (0..storage.map().depth())
                .map(|level| arrays.contains(&sort(level)).then_some(Numbers(storage, sort(level))))
                .collect()
        };
        Self {
            positions: levels(Array::Positions),
            coordinates: levels(Array::Coordinates),
            values: Numbers(storage, Array::Values),
        }
    }
}

impl Serialize for Numbers<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(storage, array) = *self;
        serializer.collect_seq((0..storage.len(array)).map(|slot| Number(storage.get(array, slot))))
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Scalar::Int(whole) => serializer.serialize_i64(whole),
            Scalar::Real(real) if real.is_finite() => serializer.serialize_f64(real),
            Scalar::Real(_) => serializer.collect_str(&self.0),
            Scalar::Complex(z) => {
                [z.re, z.im].map(|part| Number(part.into())).serialize(serializer)
            }
        }
    }
}
