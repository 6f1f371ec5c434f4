//! Reads a slice's three lists, and verifies them against the types on both sides.

use std::ops::Range;
use std::rc::Rc;

use super::slice::overrun;
use crate::error::{Remedy, Result};
use crate::program::ir::{Index, OFFSETS, SIZES, STRIDES, Sliced};
use crate::program::read::{Reader, Usually, require};
use crate::program::types::{Kind, Size, Type, spell_size};
use crate::words::{count, join};

type Lists = [Vec<(Index, Range<usize>)>; 3];

pub fn lists(r: &mut Reader) -> Result<(Lists, Vec<Range<usize>>)> {
    let mut spans = Vec::new();
    let mut list = |usually| {
        let start = r.offset();
        r.mixed(["[", "]"], usually).inspect(|_| spans.push(r.since(start)))
    };
    Ok(([list(Usually::Small)?, list(Usually::Size)?, list(Usually::Small)?], spans))
}

/// Verifies a slice against the types of both its sides, and finds the dimensions that are kept.
pub fn check(
    r: &mut Reader,
    mut sliced: Sliced,
    spans: &[Range<usize>],
    big: &Type,
    small: &Type,
) -> Result<Rc<Sliced>> {
    let (name, rank) = (format!("`{}`", r.text(r.span(sliced.big))), big.rank());
    require!(r, big.ranked && small.ranked, big.span, "a slice needs types with a rank");
    for (list, noun) in ["offset", "size", "stride"].into_iter().enumerate() {
        let found = count(sliced.lists[list].len() as u64, noun);
        require!(
            r,
            sliced.lists[list].len() == rank,
            spans[list],
            "this list has {found}, but {name} has rank {rank} and needs one for each dimension"
        );
        for (index, span) in sliced.lists[list].iter().filter(|_| list != STRIDES) {
            require!(
                r,
                index.size().is_none_or(|number| number >= 0),
                span,
                "{noun}s may not be negative"
            );
        }
    }
    require!(
        r,
        big.element == small.element,
        small.span,
        "this has elements of {}, but {name} has {}",
        small.element.name,
        big.element.name
    );
    let [offsets, sizes, strides] = [OFFSETS, SIZES, STRIDES].map(|list| sliced.written(list));
    let Some(kept) = kept_dims(&sizes, small, |_, _| true) else {
        return Err(misfit(r, &sliced, &spans[SIZES], big, small));
    };
    sliced.kept = kept;
    if big.kind == Kind::MemRef {
        let (all, stated) =
            (big.strided().sliced(&offsets, &strides, &Vec::from_iter(0..rank)), small.strided());
        let kept = kept_dims(&sizes, small, |dim, nth| all.strides[dim] == stated.strides[nth])
            .filter(|_| all.offset == stated.offset);
        let layout = Some(big.strided().sliced(&offsets, &strides, &sliced.kept));
        let right = Type { layout, attribute: big.attribute.clone(), ..small.clone() };
        let message = format!(
            "the view's type is `{right}`: each stride is the source's times the slice's, and the offset is that of its first element"
        );
        let error = || {
            r.error(small.span.clone(), message)
                .offering(Remedy::Rewrite(small.span.clone(), right.to_string()))
        };
        sliced.kept = kept.filter(|_| big.attribute == small.attribute).ok_or_else(error)?;
    }
    for dim in 0..rank {
        let (Some(size), Some(offset)) = (big.sizes[dim], offsets[dim]) else { continue };
        let last = sizes[dim]
            .zip(strides[dim])
            .filter(|(len, _)| *len > 0)
            .map(|(len, stride)| offset.saturating_add((len - 1).saturating_mul(stride)));
        if let Some(at) = last.filter(|last| *last >= size).or((offset >= size).then_some(offset)) {
            let error = r.error(
                spans[OFFSETS].start..spans[STRIDES].end,
                overrun(&name, rank, dim, at, size),
            );
            r.program.overrun.get_or_insert(error);
        }
    }
    Ok(Rc::clone(r.op().slice.insert(Rc::new(sliced))))
}

/// The dimensions that give the small side its sizes, if all others are the literal 1.
fn kept_dims(
    sizes: &[Size],
    small: &Type,
    suits: impl Fn(usize, usize) -> bool,
) -> Option<Vec<usize>> {
    let mut kept = Vec::new();
    for (dim, size) in sizes.iter().enumerate() {
        if small.sizes.get(kept.len()) == Some(size) && suits(dim, kept.len()) {
            kept.push(dim);
        } else if *size != Some(1) {
            return None;
        }
    }
    (kept.len() == small.rank()).then_some(kept)
}

/// The error for sizes that are not the small side's shape, with the likely fix.
fn misfit(
    r: &Reader,
    sliced: &Sliced,
    span: &Range<usize>,
    big: &Type,
    small: &Type,
) -> crate::Error {
    let sizes = sliced.written(SIZES);
    let (written, shape) = (join(sizes.iter().map(|size| spell_size(*size)), ", "), small.shape());
    let rule = match sizes.iter().chain(&small.sizes).any(Option::is_none) {
        true => "; a literal size needs that number in the type, and an operand needs `?`",
        false if small.rank() < big.rank() => "; only dimensions of size 1 may be left out",
        false => "",
    };
    let Some(source) = sliced.small else {
        let right = Type { sizes, ..small.clone() };
        let error = r.error(
            small.span.clone(),
            format!("the sizes [{written}] give a `{right}`, not a `{small}`{rule}"),
        );
        return error.offering(Remedy::Rewrite(small.span.clone(), right.to_string()));
    };
    let name = r.text(r.span(source));
    let message = match sizes == big.sizes {
        true => format!(
            "the sizes [{written}] are those of the result, but must be those of the source: `{name}` is {shape}"
        ),
        false => format!(
            "the sizes [{written}] must be the shape of the source, and `{name}` is {shape}{rule}"
        ),
    };
    let error = r.error(span.clone(), message);
    match small.static_sizes().zip(big.rank().checked_sub(small.rank())) {
        Some((own, missing)) => error.offering(Remedy::Rewrite(
            span.clone(),
            format!("[{}]", join([vec![1; missing], own].concat(), ", ")),
        )),
        None => error,
    }
}
