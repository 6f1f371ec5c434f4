//! NumPy's `.npy`: a header with the type, the order and the shape, and then every cell.

use std::io::Read;

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use super::binary::{Class, Dtype};
use super::{Loaded, unreadable};
use crate::error::{Error, Result, refuse};
use crate::limits::MemoryLimit;
use crate::tensor::Shape;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

pub(super) struct Header {
    /// `None` for text.
    dtype: Option<Dtype>,
    pub shape: Vec<u64>,
    pub fortran: bool,
}

pub(super) fn read(source: &mut dyn Read, limit: MemoryLimit) -> Result<Loaded> {
    let header = Header::read(source)?;
    let tensor =
        header.numbers()?.dense(source, Shape::new(header.shape)?, header.fortran, limit)?;
    Ok(Loaded::plain(tensor).noting("A dense NumPy array; its zeros are left out."))
}

impl Header {
    pub fn read(source: &mut dyn Read) -> Result<Self> {
        let mut bytes = vec![0; 12];
        source.read_exact(&mut bytes).map_err(unreadable)?;
        let (len, start) = match bytes[6..] {
            [1, _, a, b, ..] => (u32::from_le_bytes([a, b, 0, 0]), 10),
            [_, _, a, b, c, d] => (u32::from_le_bytes([a, b, c, d]), 12),
            _ => (0, 0),
        };
        if !bytes.starts_with(MAGIC) || !(2..=10_000).contains(&len) {
            refuse!("this NumPy header is damaged");
        }
        bytes.resize(start + len as usize, 0);
        source.read_exact(&mut bytes[12..]).map_err(unreadable)?;
        // A plain array's header has a dictionary and a tuple. Parsing more brackets can take ages.
        if bytes[start..].iter().filter(|byte| b"([{".contains(byte)).count() > 2 {
            refuse!("this NumPy array has records for elements; save one field of them");
        }
        let is_short = |digits: &[u8]| digits.len() < 19;
        let sizes =
            bytes[start..].split(|byte| !byte.is_ascii_digit()).filter(|digits| !digits.is_empty());
        if !sizes.clone().all(is_short)
            || sizes
                .flat_map(str::from_utf8)
                .flat_map(str::parse)
                .try_fold(1u64, |all, size: u64| all.checked_mul(size.max(1)))
                .is_none()
        {
            refuse!("this NumPy header promises more cells than any file holds");
        }
        let header = NpyHeader::from_reader(&bytes[..]).map_err(|error| {
            Error::new(format!(
                "this NumPy header is damaged: {}",
                crate::error::quoted(error.to_string())
            ))
        })?;
        let DType::Plain(plain) = header.dtype() else {
            refuse!("this NumPy array has records for elements; save one field of them")
        };
        let class = match plain.type_char() {
            TypeChar::Object => refuse!(
                "this array has the object dtype: pickled Python objects, which are not safe to open; save numbers, with rows of equal length"
            ),
            TypeChar::Bool | TypeChar::Uint => Some(Class::Unsigned),
            TypeChar::Int => Some(Class::Signed),
            TypeChar::Float => Some(Class::Float),
            TypeChar::Complex => Some(Class::Complex),
            _ => None,
        };
        let dtype = class.map(|class| Dtype {
            class,
            bytes: plain.size_field() as usize,
            big_endian: plain.endianness() == Endianness::Big,
        });
        Ok(Self {
            dtype,
            shape: header.shape().to_vec(),
            fortran: header.order() == Order::Fortran,
        })
    }

    pub fn numbers(&self) -> Result<Dtype> {
        let dtype = self.dtype.filter(|dtype| dtype.element().is_some());
        dtype.ok_or_else(|| Error::new("this array's dtype is not one that we read: bool, an integer, float16 to float64, or complex"))
    }
}
