//! Numeric attributes such as `1.0 : f32`.

use std::fmt;

use half::{bf16, f16};
use num_complex::Complex64;

use super::Cursor;
use super::types::{element_type, integer_bits};
use crate::error::Result;
use crate::tensor::{ElementType, Scalar};

/// A number with its type. It displays as `mlir-opt` prints it.
#[derive(Clone, Debug, PartialEq)]
pub struct TypedNumber {
    /// The number, rounded to its type.
    pub value: Scalar,
    /// The type's name.
    pub element: String,
}

impl TypedNumber {
    pub(crate) fn parse(cursor: &mut Cursor) -> Result<Self> {
        for (word, truth) in [("false", 0), ("true", 1)] {
            if cursor.eat_word(word) {
                return Ok(Self { value: Scalar::Int(truth), element: "i1".to_owned() });
            }
        }
        if cursor.eat("#complex.number") {
            return Self::parse_complex(cursor);
        }
        let start = cursor.offset();
        let (negative, text) = (cursor.eat("-"), cursor.number("a number")?.0);
        let untyped = if text.contains('.') { "f64" } else { "i64" };
        let element = if cursor.eat(":") { element_type(cursor)? } else { untyped.to_owned() };
        let value = real_number(negative, text, &element);
        let value = value.ok_or_else(|| cursor.error(cursor.since(start), misfit(&element)))?;
        Ok(Self { value, element })
    }

    fn parse_complex(cursor: &mut Cursor) -> Result<Self> {
        cursor.expect("<")?;
        cursor.expect(":")?;
        let part_type = element_type(cursor)?;
        let mut part = |end: &str| {
            let (negative, (text, span)) = (cursor.eat("-"), cursor.number("a number")?);
            let part = float(negative, text, &part_type);
            let part = part.ok_or_else(|| cursor.error(span, "write each part like `1.0`"))?;
            cursor.expect(end).map(|()| part)
        };
        let value = Scalar::Complex(Complex64::new(part(",")?, part(">")?));
        if cursor.eat(":") {
            element_type(cursor)?;
        }
        Ok(Self { value, element: format!("complex<{part_type}>") })
    }
}

impl fmt::Display for TypedNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let element = self.element.as_str();
        match self.value {
            Scalar::Int(truth) if element == "i1" => write!(f, "{}", truth != 0),
            Scalar::Int(whole) => write!(f, "{whole} : {element}"),
            Scalar::Real(real) => write!(f, "{} : {element}", spell_float(real, element)),
            Scalar::Complex(z) => {
                let part = part_of(element);
                let [re, im] = [z.re, z.im].map(|real| spell_float(real, part));
                write!(f, "#complex.number<:{part} {re}, {im}> : {element}")
            }
        }
    }
}

/// A value as a constant of type `element` spells it, so that MLIR reads the same value back.
pub(crate) fn spell_number(value: Scalar, element: &str) -> String {
    match value {
        Scalar::Int(whole) => whole.to_string(),
        Scalar::Real(real) if real.abs() < 1e9 && real.fract() == 0.0 => format!("{real:.1}"),
        Scalar::Real(real) => spell_float(real, element),
        Scalar::Complex(z) => {
            let [re, im] = [z.re, z.im].map(|real| spell_number(real.into(), part_of(element)));
            format!("({re}, {im})")
        }
    }
}

/// The type of each part of a complex type, or else the type itself.
pub(super) fn part_of(element: &str) -> &str {
    element.trim_start_matches("complex<").trim_end_matches('>')
}

/// A literal as a value of an integer or a float type.
pub(super) fn real_number(negative: bool, text: &str, element: &str) -> Option<Scalar> {
    match integer_bits(element) {
        Some(bits) => integer(negative, text, bits, element).map(Scalar::Int),
        None => float(negative, text, element).map(Scalar::Real),
    }
}

/// The message for a literal that is no value of a type.
pub(super) fn misfit(element: &str) -> String {
    let example = if integer_bits(element).is_some() { "1" } else { "1.0" };
    format!("this is not a value of type {element}; write one like `{example} : {element}`")
}

/// A signless integer takes both the signed and the unsigned range, and reads as signed.
fn integer(negative: bool, text: &str, bits: u32, element: &str) -> Option<i64> {
    let magnitude = match text.strip_prefix("0x") {
        Some(hex) => u64::from_str_radix(hex, 16),
        None => text.parse(),
    };
    let whole = i128::from(magnitude.ok()?) * if negative { -1 } else { 1 };
    let half = 1i128 << (bits.clamp(1, 64) - 1);
    // The names start with `ui`, `si`, `index`, or `i` and a digit.
    let (range, wraps) = match &element[..2] {
        "ui" => (0..2 * half, false),
        "si" | "in" => (-half..half, false),
        _ => (-half..2 * half, whole >= half),
    };
    i64::try_from(if wraps { whole - 2 * half } else { whole })
        .ok()
        .filter(|_| range.contains(&whole))
}

/// MLIR wants a decimal point, or else the bits in hexadecimal.
fn float(negative: bool, text: &str, element: &str) -> Option<f64> {
    let Some(hex) = text.strip_prefix("0x") else {
        let real: f64 = fast_float2::parse(text)
            .ok()
            .filter(|_| text.contains('.') && !element.contains('<'))?;
        return Some(round(if negative { -real } else { real }, element));
    };
    let bits = u64::from_str_radix(hex, 16).ok().filter(|_| !negative)?;
    Some(match element {
        "f32" => f32::from_bits(bits.try_into().ok()?).into(),
        "f16" => f16::from_bits(bits.try_into().ok()?).into(),
        "bf16" => bf16::from_bits(bits.try_into().ok()?).into(),
        _ => f64::from_bits(bits),
    })
}

fn round(real: f64, element: &str) -> f64 {
    let held = element.parse().ok().and_then(|element: ElementType| element.hold(real.into()));
    held.map_or(real, |held| held.to_complex().re)
}

/// Six digits if they read back exactly, then all the type's digits, then the bits.
fn spell_float(real: f64, element: &str) -> String {
    let (all_digits, bits) = match element {
        "f32" => (9, format!("0x{:08X}", (real as f32).to_bits())),
        "f16" => (5, format!("0x{:04X}", f16::from_f64(real).to_bits())),
        "bf16" => (4, format!("0x{:04X}", bf16::from_f64(real).to_bits())),
        _ => (17, format!("0x{:016X}", real.to_bits())),
    };
    let split = |digits: usize| {
        let text = format!("{real:.*e}", digits - 1);
        let (mantissa, exponent) = text.split_once('e')?;
        Some((mantissa.to_owned(), exponent.parse::<i32>().ok()?))
    };
    let Some(((short, power), (long, exponent))) = split(6).zip(split(all_digits)) else {
        return bits;
    };
    let short = format!("{short}0e{power:+03}");
    if fast_float2::parse(&short).is_ok_and(|read| round(read, element) == real) {
        return short;
    }
    let long = long.trim_end_matches('0');
    let decimals = long.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32) - exponent;
    match decimals {
        1.. if exponent >= -3 => format!("{real:.*}", decimals as usize),
        -3..=0 if exponent < all_digits as i32 => bits,
        _ => format!("{long}E{exponent:+}"),
    }
}
