//! What the ops of `arith` and `math` compute on single numbers.

use crate::program::machine::{Cell, Content};
use crate::program::types::Element;
use crate::tensor::Scalar;

/// A function of one or two numbers. `None` is poison, as from dividing by zero.
#[derive(Clone, Copy)]
pub enum Function {
    /// The number, which the result's type then wraps or rounds.
    Cast,
    Signed(fn(i64, i64) -> Option<i64>),
    Unsigned(fn(u64, u64) -> Option<u64>),
    /// The bits of an integer, read without a sign.
    UnsignedCast,
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
    /// For both integers and floats.
    Any(fn(Scalar, Scalar) -> Scalar),
}

use Function::*;

/// The function of an op such as `arith.addf`.
pub fn function(name: &str) -> Option<Function> {
    Some(match name.strip_prefix("arith.").or(name.strip_prefix("math."))? {
        "addi" | "addf" => Any(add),
        "subi" | "subf" => Any(subtract),
        "muli" | "mulf" => Any(multiply),
        "divsi" => Signed(i64::checked_div),
        "remsi" => Signed(i64::checked_rem),
        "floordivsi" => {
            Signed(|a, b| Some(a.checked_div(b)? - i64::from(a % b != 0 && (a < 0) != (b < 0))))
        }
        "ceildivsi" => {
            Signed(|a, b| Some(a.checked_div(b)? + i64::from(a % b != 0 && (a < 0) == (b < 0))))
        }
        "maxsi" => Signed(|a, b| Some(a.max(b))),
        "minsi" => Signed(|a, b| Some(a.min(b))),
        "shrsi" => Signed(|a, b| a.checked_shr(b.try_into().ok()?)),
        "divui" => Unsigned(u64::checked_div),
        "remui" => Unsigned(u64::checked_rem),
        "ceildivui" => Unsigned(|a, b| (b > 0).then(|| a.div_ceil(b))),
        "maxui" => Unsigned(|a, b| Some(a.max(b))),
        "minui" => Unsigned(|a, b| Some(a.min(b))),
        "andi" => Unsigned(|a, b| Some(a & b)),
        "ori" => Unsigned(|a, b| Some(a | b)),
        "xori" => Unsigned(|a, b| Some(a ^ b)),
        "shli" => Unsigned(|a, b| a.checked_shl(b.try_into().ok()?)),
        "shrui" => Unsigned(|a, b| a.checked_shr(b.try_into().ok()?)),
        "divf" => Binary(|a, b| a / b),
        "remf" => Binary(|a, b| a % b),
        "powf" => Binary(f64::powf),
        "maxnumf" => Binary(f64::max),
        "minnumf" => Binary(f64::min),
        "maximumf" | "maxf" => {
            Binary(|a, b| if a.is_nan() || b.is_nan() { f64::NAN } else { a.max(b) })
        }
        "minimumf" | "minf" => {
            Binary(|a, b| if a.is_nan() || b.is_nan() { f64::NAN } else { a.min(b) })
        }
        "negf" => Unary(|a| -a),
        "absf" | "abs" => Unary(f64::abs),
        "sqrt" => Unary(f64::sqrt),
        "rsqrt" => Unary(|a| 1.0 / a.sqrt()),
        "exp" => Unary(f64::exp),
        "log" => Unary(f64::ln),
        "tanh" => Unary(f64::tanh),
        "floor" => Unary(f64::floor),
        "ceil" => Unary(f64::ceil),
        "index_cast" | "extsi" | "trunci" | "sitofp" | "fptosi" | "fptoui" | "extf" | "truncf" => {
            Cast
        }
        "index_castui" | "extui" | "uitofp" => UnsignedCast,
        _ => return None,
    })
}

impl Function {
    pub fn arity(self) -> usize {
        if matches!(self, Cast | UnsignedCast | Unary(_)) { 1 } else { 2 }
    }

    /// Applies the function to cells of type `from`. What is blank or unknown stays so.
    pub fn apply(self, [a, b]: [Cell; 2], from: &Element, to: &Element, origin: u8) -> Cell {
        let Some((x, y)) = a.number().zip(b.number()) else {
            return if a.number().is_none() { a } else { b };
        };
        let real = |number: Scalar| number.to_complex().re;
        let signed = |number: Scalar| number.to_whole().map(|whole| signed(whole, from));
        let unsigned = |number: Scalar| number.to_whole().map(|whole| unsigned(whole, from));
        let result = || match self {
            Cast => Some(from.bits.and(signed(x)).map_or(x, Scalar::Int)),
            UnsignedCast if to.bits.is_none() => Some(Scalar::Real(unsigned(x)? as f64)),
            UnsignedCast => Some(Scalar::Int(unsigned(x)? as i64)),
            Signed(function) => function(signed(x)?, signed(y)?).map(Scalar::Int),
            Unsigned(function) => {
                function(unsigned(x)?, unsigned(y)?).map(|bits| Scalar::Int(bits as i64))
            }
            Unary(function) => Some(function(real(x)).into()),
            Binary(function) => Some(function(real(x), real(y)).into()),
            Any(function) => Some(function(x, y)),
        };
        Cell {
            content: result().map_or(Content::Unknown, |number| Content::Known(to.wrap(number))),
            origin,
        }
    }
}

pub fn signed(whole: i64, element: &Element) -> i64 {
    if element.bits == Some(1) { -whole } else { whole }
}

pub fn unsigned(whole: i64, element: &Element) -> u64 {
    let spare = 64 - element.bits.unwrap_or(64).clamp(1, 64);
    (whole as u64) << spare >> spare
}

fn wrapping(a: Scalar, b: Scalar, whole: fn(i64, i64) -> i64, inexact: Scalar) -> Scalar {
    if let (Scalar::Int(a), Scalar::Int(b)) = (a, b) { Scalar::Int(whole(a, b)) } else { inexact }
}

pub fn add(a: Scalar, b: Scalar) -> Scalar {
    wrapping(a, b, i64::wrapping_add, a + b)
}

fn subtract(a: Scalar, b: Scalar) -> Scalar {
    wrapping(a, b, i64::wrapping_sub, a + -b)
}

pub fn multiply(a: Scalar, b: Scalar) -> Scalar {
    match (a, b) {
        (Scalar::Real(a), Scalar::Real(b)) => Scalar::Real(a * b),
        _ => wrapping(a, b, i64::wrapping_mul, a * b),
    }
}
