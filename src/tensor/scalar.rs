//! One number: how it is read, written and added.

use std::fmt;
use std::ops::{Add, Mul, Neg};
use std::str::FromStr;

use num_complex::Complex64;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, quoted};
use crate::words::round_to_digits;

/// A value of any element type, held at the full width of its family.
///
/// ```
/// use sparsescope::Scalar;
/// assert_eq!("9007199254740993".parse::<Scalar>()?, Scalar::Int(9007199254740993));
/// assert_eq!("1D+03".parse::<Scalar>()?, Scalar::Real(1000.0));
/// assert_eq!("1.5-2j".parse::<Scalar>()?.to_string(), "1.5-2i");
/// # Ok::<(), sparsescope::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scalar {
    /// A whole number, exact.
    Int(i64),
    /// A floating-point number.
    Real(f64),
    /// A complex number.
    Complex(Complex64),
}

impl Scalar {
    /// Whether this is 0, of either sign.
    pub fn is_zero(self) -> bool {
        self.to_complex() == Complex64::ZERO
    }

    /// The nearest complex number.
    pub fn to_complex(self) -> Complex64 {
        match self {
            Self::Int(whole) => (whole as f64).into(),
            Self::Real(real) => real.into(),
            Self::Complex(complex) => complex,
        }
    }

    /// The same number as an `i64`, if it is one exactly.
    pub fn to_whole(self) -> Option<i64> {
        if let Self::Int(whole) = self {
            return Some(whole);
        }
        // -2^63 is left out: whole numbers just below the range round to it when they are read.
        let Complex64 { re, im } = self.to_complex();
        (im == 0.0 && re.abs() < -(i64::MIN as f64) && re as i64 as f64 == re).then_some(re as i64)
    }

    /// The complex conjugate.
    pub fn conjugate(self) -> Self {
        match self {
            Self::Complex(complex) => Self::Complex(complex.conj()),
            real => real,
        }
    }

    /// The number in about `width` characters: exact if that fits, or else with fewer digits.
    pub fn brief(self, width: usize) -> String {
        let exact = self.to_string();
        if exact.len() <= width {
            return exact;
        }
        let spellings = (1..width.min(16)).rev().flat_map(|digits| {
            let rounded = self.map_parts(|part| round_to_digits(part, digits));
            let scientific = format!("{:e}", rounded.to_complex().re);
            [Some(rounded.to_string()), (!matches!(self, Self::Complex(_))).then_some(scientific)]
        });
        let mut shortest = exact;
        for text in spellings.flatten() {
            if text.len() <= width {
                return text;
            }
            shortest = std::cmp::min_by_key(shortest, text, String::len);
        }
        shortest
    }

    /// Applies `change` to the real part and to the imaginary part, if there is one.
    pub(super) fn map_parts(self, change: impl Fn(f64) -> f64) -> Self {
        match self {
            Self::Complex(z) => Self::Complex(Complex64::new(change(z.re), change(z.im))),
            real => Self::Real(change(real.to_complex().re)),
        }
    }

    /// Whole numbers stay exact unless they overflow, and reals stay real.
    fn combine(
        self,
        other: Self,
        whole: fn(i64, i64) -> Option<i64>,
        inexact: fn(Complex64, Complex64) -> Complex64,
    ) -> Self {
        let result = inexact(self.to_complex(), other.to_complex());
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => whole(a, b).map_or(Self::Real(result.re), Self::Int),
            (Self::Complex(_), _) | (_, Self::Complex(_)) => Self::Complex(result),
            _ => Self::Real(result.re),
        }
    }
}

impl Add for Scalar {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combine(other, i64::checked_add, Add::add)
    }
}

impl Mul for Scalar {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.combine(other, i64::checked_mul, Mul::mul)
    }
}

impl Neg for Scalar {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Int(whole) if whole != i64::MIN => Self::Int(-whole),
            _ => self.map_parts(|part| 0.0 - part),
        }
    }
}

impl From<i64> for Scalar {
    fn from(whole: i64) -> Self {
        Self::Int(whole)
    }
}

impl From<f64> for Scalar {
    fn from(real: f64) -> Self {
        Self::Real(real)
    }
}

impl FromStr for Scalar {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let token = text.replace('−', "-");
        let token = token.trim();
        parse_real(token.as_bytes()).or_else(|| parse_complex(&token.replace(' ', ""))).ok_or_else(
            || {
                Error::new(format!(
                    "{} is not a number; write one like 3, -0.5, 1e-3 or 1+2i",
                    quoted(text)
                ))
            },
        )
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Int(whole) => write!(f, "{whole}"),
            Self::Real(real) if real.is_nan() => f.write_str("nan"),
            Self::Real(real) if real == 0.0 || (1e-4..1e16).contains(&real.abs()) => {
                write!(f, "{real}")
            }
            Self::Real(real) => write!(f, "{real:e}"),
            Self::Complex(z) if z.re == 0.0 && z.im == 0.0 => f.write_str("0"),
            Self::Complex(z) => {
                let sign = if z.im < 0.0 { '-' } else { '+' };
                write!(f, "{}{sign}{}i", Self::Real(z.re), Self::Real(z.im.abs()))
            }
        }
    }
}

/// Reads a whole token as a whole or a real number.
pub(crate) fn parse_real(token: &[u8]) -> Option<Scalar> {
    if token.iter().skip(1).all(u8::is_ascii_digit)
        && let Ok(whole) = str::from_utf8(token).ok()?.parse()
    {
        return Some(Scalar::Int(whole));
    }
    let fortran = || {
        let exponent = memchr::memchr2(b'D', b'd', token)?;
        fast_float2::parse([&token[..exponent], b"e", &token[exponent + 1..]].concat()).ok()
    };
    fast_float2::parse(token).ok().or_else(fortran).map(Scalar::Real)
}

fn parse_complex(token: &str) -> Option<Scalar> {
    let token = token.strip_suffix(['i', 'j', 'I', 'J'])?;
    let part = |text: &str| parse_real(text.as_bytes()).map(|part| part.to_complex().re);
    let two_parts = || {
        let mut signs = token.rmatch_indices(['+', '-']).take(2);
        signs.find_map(|(at, _)| Some((part(&token[..at])?, part(&token[at..])?)))
    };
    let (re, im) = part(token).map(|im| (0.0, im)).or_else(two_parts)?;
    Some(Scalar::Complex(Complex64::new(re, im)))
}
