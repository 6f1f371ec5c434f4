//! What does not fit a width, an element type or a level, and how to say so.
//!
//! MLIR checks none of this: it drops a number's top bits, or stores arrays that disagree.

use std::borrow::Cow;

use super::levels::Misfit;
use super::{Array, Storage};
use crate::encoding::{LevelKind, LevelMap, Width};
use crate::error::{Error, Remedy, Result};
use crate::tensor::{Chunk, ElementType, Scalar, Values, with_slice};
use crate::words::{join, tuple};

impl Storage {
    /// Refuses the first position or coordinate that is too big for its width.
    pub(super) fn check_widths(self) -> Result<Self> {
        let encoding = self.encoding();
        self.check_width(Array::Positions, encoding.pos_width(), Remedy::WidenPositions)?;
        self.check_width(Array::Coordinates, encoding.crd_width(), Remedy::WidenCoordinates)?;
        Ok(self)
    }

    fn check_width(
        &self,
        array_of: fn(usize) -> Array,
        width: Width,
        remedy: fn(u8) -> Remedy,
    ) -> Result<()> {
        let bits = width.bits();
        if bits == 64 {
            return Ok(());
        }
        let (mut first, mut most) = (None, 0);
        for (level, arrays) in self.levels.iter().enumerate() {
            let (column, bias) = match array_of(level) {
                Array::Positions(_) => (&arrays.positions, 0),
                _ => (&arrays.coordinates, self.map.bias(level)),
            };
            let extremes = with_slice!(column, |numbers| {
                [numbers.iter().min(), numbers.iter().max()]
                    .map(|number| number.map(|n| u64::from(*n)))
            });
            let needed = extremes.into_iter().flatten().map(|number| bits_for(number, bias)).max();
            most = most.max(needed.unwrap_or(0));
            if first.is_none() && most > bits.into() {
                let slot = column.iter().position(|number| bits_for(number, bias) > bits.into());
                first = slot.map(|slot| (array_of(level), slot as u64));
            }
        }
        let Some((array, slot)) = first else { return Ok(()) };
        let (number, fits) = (self.get(array, slot), Width::holding(most).bits());
        let message = format!(
            "{array}[{slot}] is {number}, which does not fit in {bits} bits (MLIR would silently \
             drop the rest); the narrowest width that fits is {fits}"
        );
        Err(Error::new(message).offering(remedy(fits)))
    }

    /// The error for a parent whose children do not suit `level`.
    pub(super) fn misfit(&self, level: usize, misfit: Misfit) -> Error {
        let (Misfit::Crowded(parent) | Misfit::Childless(parent)) = misfit;
        let above = level - 1;
        let parent = spell_path(&self.map, &self.path(above, parent));
        match (self.map.kind(level), misfit) {
            (LevelKind::Structured { n, m }, _) => Error::new(format!(
                "level {level}: the group {parent} has more than {n} of its {m} cells filled (MLIR \
                 would store them all); keep the {n} largest of each group, or choose another format"
            ))
            .offering(Remedy::KeepLargest(n)),
            (_, Misfit::Crowded(_)) => Error::new(format!(
                "level {level}: {parent} has several entries, but singleton holds exactly one; \
                 make level {above} compressed(nonunique), or level {level} compressed"
            )),
            (_, Misfit::Childless(_)) => Error::new(format!(
                "level {level}: {parent} has no entry, but singleton holds exactly one; \
                 make level {above} compressed, or use ELL, which pads"
            )),
        }
    }
}

/// The bits that a stored number needs. A level with a bias holds signed numbers.
pub(crate) fn bits_for(biased: u64, bias: u64) -> u32 {
    let number = biased.wrapping_sub(bias) as i64;
    let magnitude = if number < 0 { !number } else { number };
    i64::BITS - magnitude.leading_zeros() + u32::from(bias > 0)
}

/// A value as `element` stores it, or an error that names its entry.
pub(crate) fn hold(element: ElementType, cell: &[u64], value: Scalar) -> Result<Scalar> {
    element.hold(value).ok_or_else(|| unfit(element, &format!("entry {} is", tuple(cell)), value))
}

/// A chunk's values in another type, or an error that names the first that it cannot hold.
pub(crate) fn cast(chunk: &Chunk, rank: usize, element: ElementType) -> Result<Cow<'_, Values>> {
    if chunk.values.element() == element {
        return Ok(Cow::Borrowed(&chunk.values));
    }
    chunk.values.cast(element).map(Cow::Owned).map_err(|index| {
        let entry = chunk.entry(index);
        hold(element, &entry.cell[..rank], entry.value).expect_err("the cast stopped at this value")
    })
}

fn unfit(element: ElementType, subject: &str, value: Scalar) -> Error {
    let is_complex = value.to_complex().im != 0.0;
    let way = if is_complex { "choose a complex type" } else { "choose a wider type, or f64" };
    let error = Error::new(format!("{subject} {value}, which {element} cannot hold; {way}"));
    if is_complex { error } else { error.offering(Remedy::StoreAsF64) }
}

/// The sum of the values listed for one cell, as `element` stores it.
pub(super) fn sum_duplicates(
    element: ElementType,
    cell: impl Fn() -> Vec<u64>,
    values: impl Iterator<Item = Scalar>,
) -> Result<Scalar> {
    let sum = if element.is_integer() {
        // Only the total has to fit, whatever the order of the terms.
        let sum: i128 = values.filter_map(Scalar::to_whole).map(i128::from).sum();
        i64::try_from(sum).map_or(Scalar::Real(sum as f64), Scalar::Int)
    } else {
        values.reduce(|sum, value| sum + value).unwrap_or(Scalar::Int(0))
    };
    element
        .hold(sum)
        .ok_or_else(|| unfit(element, &format!("the entries at {} add up to", tuple(cell())), sum))
}

/// The start of a path in words, such as `i = 3, j floordiv 4 = 1`.
pub(super) fn spell_path(map: &LevelMap, path: &[u64]) -> String {
    let step = |(level, at): (usize, &u64)| {
        format!("{} = {}", map.encoding().spell_expr(level), map.signed(level, *at))
    };
    join(path.iter().enumerate().map(step), ", ")
}
