//! Arrays of binary numbers, as NumPy and safetensors store them.

use std::cell::Cell;
use std::io::Read;

use half::{bf16, f16};

use super::unreadable;
use crate::error::{Error, Result};
use crate::limits::MemoryLimit;
use crate::parallel;
use crate::tensor::{Chunk, Column, ElementType, Shape, Tensor, Values};

/// The type of an array's numbers.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Dtype {
    pub class: Class,
    pub bytes: usize,
    pub big_endian: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    Signed,
    Unsigned,
    Float,
    Bfloat,
    Complex,
}

impl Dtype {
    /// The type that holds such numbers, if we have one. Unsigned ones may turn out to need `f64`.
    pub fn element(self) -> Option<ElementType> {
        use ElementType::*;
        Some(match (self.class, self.bytes) {
            (Class::Unsigned, 1 | 2 | 4 | 8) | (Class::Signed, 8) => I64,
            (Class::Signed, 4) => I32,
            (Class::Signed, 2) => I16,
            (Class::Signed, 1) => I8,
            (Class::Float, 8) => F64,
            (Class::Float, 4) => F32,
            (Class::Float, 2) => F16,
            (Class::Bfloat, 2) => Bf16,
            (Class::Complex, 16) => ComplexF64,
            (Class::Complex, 8) => ComplexF32,
            _ => return None,
        })
    }

    /// Reads `len` numbers, and hands `take` what `make` makes of each [`Chunk::FULL`] of them and
    /// the place of their first. Blocks are decoded in parallel while the next are read.
    pub fn read<T: Send>(
        self,
        source: &mut dyn Read,
        len: u64,
        make: impl Fn(u64, Values) -> T + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let element = self
            .element()
            .ok_or_else(|| Error::new("the numbers have a size that we do not know"))?;
        let spare = Cell::new(Vec::new());
        let blocks = (0..len).step_by(Chunk::FULL).map(|start| {
            let mut block = spare.take();
            block.resize((len - start).min(Chunk::FULL as u64) as usize * self.bytes, 0);
            source.read_exact(&mut block).map(|()| (start, block)).map_err(unreadable)
        });
        let decode = |read: Result<(u64, Vec<u8>)>| {
            read.map(|(start, mut block)| (make(start, self.decode(element, &mut block)), block))
        };
        parallel::stream(blocks, decode, |decoded| {
            let (made, block) = decoded?;
            spare.set(block);
            take(made)
        })
    }

    /// The nonzeros of a dense array. With `fortran`, the first coordinate changes fastest.
    pub fn dense(
        self,
        source: &mut dyn Read,
        shape: Shape,
        fortran: bool,
        limit: MemoryLimit,
    ) -> Result<Tensor> {
        let len = shape
            .cells()
            .try_into()
            .map_err(|_| Error::new(format!("no file holds all cells of a {shape} array")))?;
        let mut order: Vec<usize> = (0..shape.rank()).collect();
        if fortran {
            order.reverse();
        }
        let nonzeros = |start: u64, all: Values| {
            let (slots, values) = all.nonzeros();
            let places = Column::collect(
                slots.iter().map(|slot| start + u64::from(*slot)),
                start + all.len() as u64,
            );
            let mut columns = vec![Column::default(); shape.rank()];
            places.unflatten_into(&mut columns, &order, &shape);
            Chunk { columns, values }
        };
        let (mut chunks, mut bytes) = (Vec::new(), 0);
        self.read(source, len, nonzeros, |chunk| {
            bytes += chunk.bytes();
            chunks.extend((chunk.len() > 0).then_some(chunk));
            limit.admit("the entries read so far", bytes.into())
        })?;
        let element = self.element().unwrap_or(ElementType::F64);
        Ok(Tensor::from_chunks(shape, element, chunks).retyped(element))
    }

    fn decode(self, element: ElementType, block: &mut [u8]) -> Values {
        let part = if self.class == Class::Complex { self.bytes / 2 } else { self.bytes };
        if self.big_endian {
            block.chunks_mut(part).for_each(<[u8]>::reverse);
        }
        macro_rules! words {
            ($type:ty, $word:expr) => {
                block
                    .as_chunks()
                    .0
                    .iter()
                    .map(|bytes| $word(<$type>::from_le_bytes(*bytes)))
                    .collect()
            };
        }
        let words: Vec<u64> = match (self.class, part) {
            (Class::Signed, 1) => words!(i8, |whole| whole as u64),
            (Class::Signed, 2) => words!(i16, |whole| whole as u64),
            (Class::Signed, 4) => words!(i32, |whole| whole as u64),
            (Class::Unsigned, 1) => words!(u8, u64::from),
            (Class::Unsigned, 2) => words!(u16, u64::from),
            (Class::Unsigned, 4) => words!(u32, u64::from),
            (Class::Bfloat, _) => words!(bf16, |real: bf16| real.to_f64().to_bits()),
            (_, 2) => words!(f16, |real: f16| real.to_f64().to_bits()),
            (_, 4) => words!(f32, |real| f64::from(real).to_bits()),
            _ => words!(u64, |word| word),
        };
        match self.class {
            Class::Complex => Values::from_parts(
                element,
                [0, 1].map(|part| words.iter().skip(part).step_by(2).copied().collect()),
            ),
            Class::Unsigned if words.iter().any(|word| i64::try_from(*word).is_err()) => {
                Values::from_words(
                    ElementType::F64,
                    words.iter().map(|word| (*word as f64).to_bits()).collect(),
                )
            }
            _ => Values::from_words(element, words),
        }
    }
}
