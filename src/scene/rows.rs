//! Which rows the arrays panel shows at a step, in what order, and what each is called.

use std::ops::Range;

use super::{Frame, Tone};
use crate::encoding::Preset;
use crate::order::sorted_by_key;
use crate::storage::Array;
use crate::walk::{Names, Row, Side, variable};

/// One line of boxes. It shows several rows only where COO's coordinates are interleaved.
pub(super) struct Line {
    pub rows: Vec<Row>,
    /// The number of slots in each of the rows.
    pub len: usize,
    pub label: String,
    /// Today's name for the array, where another is in use.
    pub aside: Option<String>,
    /// A heading that goes above the line.
    pub heading: Option<String>,
}

pub(super) fn lines(frame: Frame, interleaved: bool) -> Vec<Line> {
    let spans: Vec<_> =
        frame.walk.rows.iter().filter(|span| span.steps.contains(&frame.step)).collect();
    let mut lines: Vec<Line> = Vec::new();
    for span in sorted_by_key(spans, |span| order(frame, span.row)) {
        let shared = shared_levels(frame, span.row).filter(|_| interleaved);
        let previous = lines.last_mut();
        match (span.row, &shared, previous) {
            (Row::Stored(_, Array::Coordinates(level)), Some(levels), Some(line))
                if level > levels.start =>
            {
                line.rows.push(span.row)
            }
            (row, _, previous) => {
                let starts_group =
                    previous.is_none_or(|line| order(frame, line.rows[0]).0 != order(frame, row).0);
                let (label, aside) = names(frame, row, shared);
                lines.push(Line {
                    rows: vec![row],
                    len: span.len,
                    label,
                    aside,
                    heading: heading(frame, row).filter(|_| starts_group),
                });
            }
        }
    }
    lines
}

pub(super) fn tone(frame: Frame, row: Row) -> Tone {
    let model = frame.main().1;
    match row {
        Row::Stored(_, array) => array.level().map_or(Tone::Value, Tone::Level),
        Row::ListLevel(level) => Tone::Level(level),
        Row::ListDim(dim) => {
            let level =
                model.encoding().levels().iter().position(|level| level.expr.dim() == Some(dim));
            level.map_or(Tone::Muted, Tone::Level)
        }
        Row::Added | Row::Counts => Tone::Level(model.depth() - 1),
        Row::Filled | Row::X => Tone::Muted,
        Row::ListValues | Row::Expanded | Row::Y => Tone::Value,
    }
}

/// A row's name in a sentence or a label.
pub(super) fn name(frame: Frame, row: Row) -> String {
    let encoding = frame.main().1.encoding();
    match row {
        Row::Stored(_, array) => frame.walk.naming.array(array),
        Row::ListDim(dim) => encoding.dims()[dim].clone(),
        Row::ListLevel(level) => variable(encoding, level),
        Row::ListValues => "v".to_owned(),
        Row::Expanded => "work".to_owned(),
        Row::Filled => "filled".to_owned(),
        Row::Added => "added".to_owned(),
        Row::Counts => "counts".to_owned(),
        Row::X => "x".to_owned(),
        Row::Y => "y".to_owned(),
    }
}

/// The group of a row and its place in it. Numbers flow down the panel: from what is read to
/// what is written.
fn order(frame: Frame, row: Row) -> (u8, usize, usize) {
    match row {
        Row::Stored(side, array) => {
            let group = if frame.walk.growing == Some(side) { 2 } else { 0 };
            (group, array.level().unwrap_or(usize::MAX), array.sort())
        }
        Row::ListDim(at) | Row::ListLevel(at) => (1, 0, at),
        Row::ListValues | Row::Expanded | Row::Counts | Row::X => (1, 1, 0),
        Row::Filled | Row::Y => (1, 2, 0),
        Row::Added => (1, 3, 0),
    }
}

fn heading(frame: Frame, row: Row) -> Option<String> {
    match row {
        Row::Stored(side, _) => {
            frame.walk.model(Side::Target, frame.step)?;
            let preset = Preset::of(frame.walk.model(side, frame.step)?.encoding());
            let side = if side == Side::Source { "source" } else { "target" };
            Some(preset.map_or(side.to_owned(), |preset| format!("{side}: {preset}")))
        }
        Row::ListDim(_) | Row::ListLevel(_) | Row::ListValues => Some("entry list".to_owned()),
        Row::Expanded => Some("workspace".to_owned()),
        _ => None,
    }
}

fn names(frame: Frame, row: Row, shared: Option<Range<usize>>) -> (String, Option<String>) {
    let Row::Stored(_, array) = row else { return (name(frame, row), None) };
    let names = frame.walk.naming.names;
    let label = match shared {
        Some(levels) => format!("{}[{}–{}]", names.words()[1], levels.start, levels.end - 1),
        None => name(frame, row),
    };
    let today = Names::Mlir.words()[array.sort()];
    (label, (today != names.words()[array.sort()]).then(|| today.to_owned()))
}

/// The levels whose coordinates can share a buffer with this row.
fn shared_levels(frame: Frame, row: Row) -> Option<Range<usize>> {
    let Row::Stored(side, Array::Coordinates(level)) = row else { return None };
    frame
        .walk
        .model(side, frame.step)?
        .encoding()
        .interleaved_levels()
        .filter(|levels| levels.contains(&level))
}
