//! A table's header and labels, and whether its rows are a grid or entries.

use super::numbers::Numbers;
use super::rows::Row;
use crate::error::Result;
use crate::io::{Reading, TableKind};
use crate::limits::MAX_RANK;
use crate::tensor::Shape;

/// Families of names for coordinates, each in the order of its dimensions.
const INDEX_NAMES: [&[&str]; 3] =
    [&["i", "j", "k", "l"], &["row", "col", "column"], &["source", "target"]];
const VALUE_NAMES: [&str; 6] = ["value", "val", "v", "data", "weight", "count"];

/// What the first two rows say about all of them.
pub struct Layout {
    pub has_header: bool,
    pub has_labels: bool,
    /// Whether the header leaves the first column without a name.
    pub has_corner: bool,
    pub kind: TableKind,
    /// For each dimension, its column among those of the coordinates.
    pub columns: Vec<usize>,
    /// The cells of a row, once one has been read.
    pub width: Option<usize>,
    /// Whether the other kind is possible too.
    pub could_differ: bool,
    /// Whether the first row could be taken the other way.
    pub is_header_unsure: bool,
}

impl Layout {
    pub fn of(
        first: &Row,
        second: Option<&Row>,
        numbers: &Numbers,
        reading: &Reading,
    ) -> Result<Self> {
        let counts_from = |skipped: usize| {
            first
                .cells()
                .skip(skipped)
                .zip(0..)
                .all(|(cell, nth)| cell == nth.to_string().as_bytes())
        };
        // With spaces between the cells, an empty first one leaves no trace.
        let lacks_corner = second.is_some_and(|second| {
            second.len() == first.len() + 1
                && (counts_from(0) || second.starts_quoted() || numbers.is_words(second.cell(0)))
        });
        let is_numbered = (first.len() > 1 && first.cell(0).is_empty() && counts_from(1))
            || (lacks_corner && counts_from(0));
        let worded = first.cells().filter(|cell| numbers.is_words(cell)).count();
        let has_header = reading.header.unwrap_or(is_numbered || worded > 0);
        let data = if has_header { second } else { Some(first) };
        let has_corner = has_header && (lacks_corner || first.cell(0).is_empty());
        let has_labels =
            has_corner || data.is_some_and(|row| row.len() > 1 && numbers.is_words(row.cell(0)));

        let names: Vec<String> = first
            .cells()
            .skip((has_labels && !lacks_corner).into())
            .map(|name| String::from_utf8_lossy(name).to_lowercase())
            .collect();
        let columns = data.map_or(names.len(), |row| row.len().saturating_sub(has_labels.into()));
        let indices: Vec<_> = names.iter().map_while(|name| index_name(name)).collect();
        let named = indices.len();
        let is_named = has_header
            && named > 0
            && (named == names.len()
                || (named + 1 == names.len() && VALUE_NAMES.contains(&&*names[named])));
        let kind = reading.table.unwrap_or(if is_named {
            TableKind::Coordinates
        } else {
            TableKind::Grid
        });
        let listed =
            if is_named { named } else { columns.saturating_sub(usize::from(columns > 2)) };
        let rank = if kind == TableKind::Grid { 2 } else { listed };
        Shape::check_rank(rank as u64).map_err(|error| first.error(None, error.message))?;
        let width = (is_named && kind == TableKind::Coordinates)
            .then(|| names.len() + usize::from(has_labels));
        let mut order: Vec<usize> = (0..rank).collect();
        if width.is_some() && indices.iter().all(|(family, _)| *family == indices[0].0) {
            order.sort_by_key(|column| indices[*column]);
        }
        let has_numbers = first.cells().any(|cell| numbers.parse(cell).is_some());
        let is_header_unsure = is_numbered
            || (first.len() > 2 && counts_from(0))
            || (worded > 0 && has_numbers)
            || (worded == 1 && numbers.is_words(first.cell(0)))
            || (worded == 0 && reading.header.is_some());
        Ok(Self {
            has_header,
            has_labels,
            has_corner,
            kind,
            columns: order,
            width,
            could_differ: (2..=MAX_RANK).contains(&columns) || is_named,
            is_header_unsure,
        })
    }
}

/// The family of a coordinate's name, and its place there.
fn index_name(name: &str) -> Option<(usize, usize)> {
    let numbered = || {
        let number = name.strip_prefix("dim").or(name.strip_prefix("mode"))?;
        Some((INDEX_NAMES.len(), number.trim_start_matches(['_', ' ']).parse::<u8>().ok()?.into()))
    };
    let listed = |(family, names): (usize, &&[&str])| {
        Some((family, names.iter().position(|own| *own == name)?))
    };
    INDEX_NAMES.iter().enumerate().find_map(listed).or_else(numbered)
}
