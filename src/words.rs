//! Numbers and lists as they are written in sentences.

use std::fmt::Display;

/// The items with `separator` between them.
pub fn join<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// The items as `(1, 2, 3)`.
pub fn tuple<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    format!("({})", join(items, ", "))
}

/// A whole number with commas between its thousands, if it has more than four digits.
pub fn grouped(number: impl Into<u128>) -> String {
    let mut text = number.into().to_string();
    if text.len() > 4 {
        (1..text.len()).rev().skip(2).step_by(3).for_each(|at| text.insert(at, ','));
    }
    text
}

/// A number and its noun.
///
/// ```
/// use sparsescope::words::count;
/// assert_eq!(count(1u64, "entry"), "1 entry");
/// assert_eq!(count(120_000u64, "entry"), "120,000 entries");
/// ```
pub fn count(number: impl Into<u128>, noun: &str) -> String {
    let number = number.into();
    let noun = match noun.strip_suffix("ry") {
        _ if number == 1 => noun.to_owned(),
        Some(stem) => format!("{stem}ries"),
        None if noun == "index" => "indices".to_owned(),
        None => format!("{noun}s"),
    };
    format!("{} {noun}", grouped(number))
}

/// A size in decimal units, to three digits. `u128::MAX` stands for a size that overflowed.
///
/// ```
/// use sparsescope::words::bytes;
/// assert_eq!([bytes(176), bytes(12_345), bytes(8_000_000_000_000)], ["176 B", "12.3 kB", "8 TB"]);
/// ```
pub fn bytes(size: u128) -> String {
    if size < 10_000 {
        return format!("{size} B");
    }
    if size == u128::MAX {
        return "over 10^38 B".to_owned();
    }
    let rounded = round_to_digits(size as f64, 3);
    let thousands = rounded.log10() as usize / 3;
    match ["B", "kB", "MB", "GB", "TB", "PB", "EB"].get(thousands) {
        Some(unit) => {
            format!("{} {unit}", round_to_digits(rounded / 1e3f64.powi(thousands as i32), 3))
        }
        None => format!("{rounded:e} B"),
    }
}

/// The text with a capital first letter, unless it starts with a variable, as in `k = 2`.
pub fn capitalised(text: &str) -> String {
    match text.split_at_checked(1) {
        Some((first, rest)) if text.split(' ').nth(1) != Some("=") => {
            first.to_ascii_uppercase() + rest
        }
        _ => text.to_owned(),
    }
}

/// How a part of a sentence is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Emphasis {
    Plain,
    Bold,
    Code,
}

/// The parts of a sentence in which `**bold**` and `` `code` `` are marked as in Markdown.
///
/// ```
/// use sparsescope::words::{Emphasis::*, emphasised};
/// let parts: Vec<_> = emphasised("`2**3` is **8**").collect();
/// assert_eq!(parts, [(Code, "2**3"), (Plain, " is "), (Bold, "8")]);
/// ```
pub fn emphasised(sentence: &str) -> impl Iterator<Item = (Emphasis, &str)> {
    let parts = sentence.split('`').enumerate().flat_map(|(at, part)| {
        let (marks, most) = match at % 2 {
            0 => ([Emphasis::Plain, Emphasis::Bold], usize::MAX),
            _ => ([Emphasis::Code; 2], 1),
        };
        marks.into_iter().cycle().zip(part.splitn(most, "**"))
    });
    parts.filter(|(_, text)| !text.is_empty())
}

/// The sentence without its marks.
pub fn plain(sentence: &str) -> String {
    emphasised(sentence).map(|(_, text)| text).collect()
}

/// The text in lines of at most `width` characters, except where one word is longer.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ').filter(|word| !word.is_empty()) {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < width => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// The one of `all` whose key is `text`, or an error that lists the keys. `what` names one of them.
pub fn choose<T: Copy>(
    all: &[T],
    key: fn(T) -> &'static str,
    text: &str,
    what: &str,
) -> crate::Result<T> {
    all.iter().copied().find(|it| key(*it).eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
        let keys = join(all.iter().copied().map(key), ", ");
        crate::Error::new(format!("{} is not {what}; use {keys}", crate::error::quoted(text)))
    })
}

/// A file's name without its extensions, in characters that are safe in any code and shell.
pub fn file_stem(name: &str) -> String {
    let words = name
        .split('.')
        .next()
        .unwrap_or_default()
        .split(|c: char| !c.is_alphanumeric() && c != '_');
    Some(join(words.filter(|word| !word.is_empty()), "-"))
        .filter(|stem| !stem.is_empty())
        .unwrap_or("tensor".to_owned())
}

/// A count to about three digits.
///
/// ```
/// assert_eq!([4.25, 1234.0, 5.6e7].map(sparsescope::words::brief), ["4.2", "1234", "56M"]);
/// ```
pub fn brief(count: f64) -> String {
    match count {
        ..10.0 if count.fract() != 0.0 => format!("{count:.1}"),
        ..1e4 => format!("{count:.0}"),
        _ => bytes(count as u128).replace([' ', 'B'], ""),
    }
}

/// The number with this many significant digits.
pub(crate) fn round_to_digits(real: f64, digits: usize) -> f64 {
    fast_float2::parse(format!("{real:.*e}", digits - 1)).unwrap_or(real)
}
