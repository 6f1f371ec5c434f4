//! The types that values are stored as.

use std::fmt;
use std::str::FromStr;

use half::{bf16, f16};
use serde::{Deserialize, Serialize};

use super::Scalar;
use crate::error::{Error, Result, quoted};
use crate::words::{join, round_to_digits};

/// An element type, named as in MLIR.
///
/// ```
/// use sparsescope::{ElementType, Scalar};
/// assert_eq!(ElementType::F16.hold(Scalar::Int(2049)), Some(Scalar::Real(2048.0)));
/// assert_eq!(ElementType::I8.hold(Scalar::Int(128)), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum ElementType {
    F64,
    F32,
    F16,
    Bf16,
    I64,
    I32,
    I16,
    I8,
    ComplexF64,
    ComplexF32,
}

use ElementType::*;

impl ElementType {
    /// Every type, in the order that menus list them.
    pub const ALL: [Self; 10] = [F64, F32, F16, Bf16, I64, I32, I16, I8, ComplexF64, ComplexF32];

    /// MLIR's name for the type.
    pub fn name(self) -> &'static str {
        ["f64", "f32", "f16", "bf16", "i64", "i32", "i16", "i8", "complex<f64>", "complex<f32>"]
            [self as usize]
    }

    /// The size of one value.
    pub fn bytes(self) -> u8 {
        match self {
            ComplexF64 => 16,
            F64 | I64 | ComplexF32 => 8,
            F32 | I32 => 4,
            F16 | Bf16 | I16 => 2,
            I8 => 1,
        }
    }

    /// Whether values are whole numbers.
    pub fn is_integer(self) -> bool {
        matches!(self, I64 | I32 | I16 | I8)
    }

    /// Whether values have an imaginary part.
    pub fn is_complex(self) -> bool {
        matches!(self, ComplexF64 | ComplexF32)
    }

    /// The widest type of a value's own family.
    pub fn of(value: Scalar) -> Self {
        match value {
            Scalar::Int(_) => I64,
            Scalar::Real(_) => F64,
            Scalar::Complex(_) => ComplexF64,
        }
    }

    /// A type that holds the values of both.
    pub fn join(self, other: Self) -> Self {
        match () {
            () if self == other => self,
            () if self.is_complex() || other.is_complex() => ComplexF64,
            () if self.is_integer() && other.is_integer() => I64,
            () => F64,
        }
    }

    /// The value as this type stores it. Floats round; `None` if more than rounding would be lost.
    pub fn hold(self, value: Scalar) -> Option<Scalar> {
        if self.is_integer() {
            let spare = 64 - 8 * self.bytes();
            return value.to_whole().filter(|n| n << spare >> spare == *n).map(Scalar::Int);
        }
        let complex = value.to_complex();
        let wide =
            if self.is_complex() { Scalar::Complex(complex) } else { Scalar::Real(complex.re) };
        (self.is_complex() || complex.im == 0.0).then(|| wide.map_parts(|part| self.round(part)))
    }

    /// Zero, as this type stores it.
    pub fn zero(self) -> Scalar {
        self.hold(Scalar::Int(0)).expect("every type holds zero")
    }

    /// The shortest number that this type stores as `value`: 0.1 for an `f32`'s 0.10000000149.
    pub fn shortest(self, value: Scalar) -> Scalar {
        if self.is_integer() || matches!(self, F64 | ComplexF64) {
            return value;
        }
        value.map_parts(|part| {
            // Whole numbers are left alone: 65500 would misreport an f16's 65504.
            let fewest = (part.abs().log10() as usize).clamp(0, 9) + 1;
            let mut roundings = (fewest..=10).map(|digits| round_to_digits(part, digits));
            roundings.find(|short| self.round(*short) == part).unwrap_or(part)
        })
    }

    fn round(self, real: f64) -> f64 {
        match self {
            F32 | ComplexF32 => f64::from(real as f32),
            F16 => f16::from_f32(round_to_odd(real)).to_f64(),
            Bf16 => bf16::from_f32(round_to_odd(real)).to_f64(),
            _ => real,
        }
    }
}

impl FromStr for ElementType {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim().to_ascii_lowercase();
        let name = if name == "complex" { ComplexF64.name() } else { &name };
        Self::ALL.into_iter().find(|element| element.name() == name).ok_or_else(|| {
            Error::new(format!(
                "{} is not an element type; use {}",
                quoted(text),
                join(Self::ALL, ", ")
            ))
        })
    }
}

impl fmt::Display for ElementType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Narrows to `f32` with an odd last bit if anything was lost, so that rounding the result again
/// equals rounding once. `half` alone takes a value just above a tie for the tie itself.
fn round_to_odd(real: f64) -> f32 {
    let near = real as f32;
    if !near.is_finite() || f64::from(near) == real || near.to_bits() & 1 == 1 {
        return near;
    }
    if f64::from(near) < real { near.next_up() } else { near.next_down() }
}
