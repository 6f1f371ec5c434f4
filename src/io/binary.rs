//! Arrays of binary numbers, as NumPy and safetensors store them.

use std::io::{self, Read};

use half::{bf16, f16};
use num_complex::Complex64;

use super::unreadable;
use crate::error::{Error, Result};
use crate::limits::MemoryLimit;
use crate::tensor::{ElementType, Scalar, Shape, Tensor, TensorWriter};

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

/// The bytes that are read at a time. It is a multiple of every type's size.
const BLOCK: usize = 1 << 18;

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

    #[inline(always)]
    fn decode<const N: usize>(self, bytes: &[u8; N]) -> Scalar {
        let word = |bytes: &[u8]| {
            let mut word = [0; 8];
            word[..bytes.len()].copy_from_slice(bytes);
            if self.big_endian {
                u64::from_be_bytes(word) >> (64 - 8 * bytes.len())
            } else {
                u64::from_le_bytes(word)
            }
        };
        let float = |bytes: &[u8]| match (bytes.len(), word(bytes)) {
            (2, bits) => f16::from_bits(bits as u16).to_f64(),
            (4, bits) => f32::from_bits(bits as u32).into(),
            (_, bits) => f64::from_bits(bits),
        };
        let (own, spare) = (&bytes[..N.min(8)], 64 - 8 * N.min(8));
        match self.class {
            Class::Signed => Scalar::Int((word(own) << spare) as i64 >> spare),
            Class::Unsigned => {
                i64::try_from(word(own)).map_or(Scalar::Real(word(own) as f64), Scalar::Int)
            }
            Class::Float => Scalar::Real(float(own)),
            Class::Bfloat => Scalar::Real(bf16::from_bits(word(own) as u16).to_f64()),
            Class::Complex => {
                Scalar::Complex(Complex64::new(float(&bytes[..N / 2]), float(&bytes[N / 2..])))
            }
        }
    }

    /// Calls `visit` with each of `len` numbers and its place, leaving out zeros if `sparse`.
    /// `admit` is asked after each block whether to go on.
    pub fn for_each<S>(
        self,
        source: &mut dyn Read,
        (len, sparse): (u64, bool),
        state: &mut S,
        visit: impl Fn(&mut S, u64, Scalar),
        admit: impl Fn(&S) -> Result<()>,
    ) -> Result<()> {
        let (mut block, mut done) =
            (vec![0; BLOCK.min((len.min(BLOCK as u64) as usize) * self.bytes)], 0);
        while done < len {
            let count = (len - done).min((BLOCK / self.bytes) as u64);
            let block = &mut block[..count as usize * self.bytes];
            source.read_exact(block).map_err(unreadable)?;
            macro_rules! scan {
                ($($size:literal)*) => {
                    match self.bytes {
                        $($size => for (at, bytes) in (done..).zip(block.as_chunks::<$size>().0) {
                            if !sparse || *bytes != [0; $size] {
                                visit(state, at, self.decode(bytes));
                            }
                        },)*
                        _ => return Err(Error::new("the numbers have a size that we do not know")),
                    }
                };
            }
            scan!(1 2 4 8 16);
            admit(state)?;
            done += count;
        }
        Ok(())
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
        let order: Vec<usize> =
            if fortran { (0..shape.rank()).collect() } else { (0..shape.rank()).rev().collect() };
        // The cell of the last nonzero and its place, from which the next is counted on.
        let mut state = (TensorWriter::new(shape.rank()), vec![0; shape.rank()], 0);
        let visit =
            |(writer, cell, last): &mut (TensorWriter, Vec<u64>, u64), at: u64, value: Scalar| {
                let mut carry = at - std::mem::replace(last, at);
                for &dim in &order {
                    cell[dim] += carry;
                    if cell[dim] < shape[dim] {
                        break;
                    }
                    (carry, cell[dim]) = (cell[dim] / shape[dim], cell[dim] % shape[dim]);
                }
                if !value.is_zero() {
                    writer.push(cell, value);
                }
            };
        self.for_each(source, (len, true), &mut state, visit, |(writer, ..)| writer.admit(limit))?;
        Ok(state.0.finish_as(shape.clone(), self.element().unwrap_or(ElementType::F64)))
    }
}

/// Decompressed bytes, which may not be more than the memory limit.
pub(super) struct Capped<R> {
    source: R,
    read: u64,
    limit: MemoryLimit,
}

impl<R> Capped<R> {
    pub fn new(source: R, limit: MemoryLimit) -> Self {
        Self { source, read: 0, limit }
    }
}

impl<R: Read> Read for Capped<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let len = self.source.read(into)?;
        self.read += len as u64;
        if self.read > self.limit.0 {
            return Err(io::Error::other(Error::new(format!(
                "the file unpacks to more than the memory limit of {}",
                self.limit
            ))));
        }
        Ok(len)
    }
}
