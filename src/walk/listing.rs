//! The steps that make the coordinate list: map, sort and merge.

use super::code::{Author, Line};
use super::model::{Numbering, coordinate_token};
use super::script::Script;
use super::{EntryId, Item, Row, Subject, Token};
use crate::encoding::{LevelExpr, LevelMap};
use crate::storage::Event;
use crate::tensor::Scalar;
use crate::words::{count, join, tuple};

/// Shows an empty list of cells and values.
pub(super) fn show_cells(script: &mut Script, rank: usize, len: usize) {
    (0..rank).map(Row::ListDim).chain([Row::ListValues]).for_each(|row| script.show(row, len));
}

/// Writes one entry of the list of cells.
pub(super) fn put_cell(
    script: &mut Script,
    row: usize,
    entry: EntryId,
    cell: &[u64],
    value: Scalar,
) {
    for (dim, at) in cell.iter().enumerate() {
        script.put(Row::ListDim(dim), row, Item::new(*at as i64, Token::Coordinate(entry, dim)));
    }
    script.put(Row::ListValues, row, Item::new(value, Token::Value(entry)));
}

/// Shows a list of paths and values in place of the list of cells.
pub(super) fn show_paths(script: &mut Script, map: &LevelMap, rows: &[(Vec<u64>, Scalar)]) {
    script.hide(|row| matches!(row, Row::ListDim(_)));
    let mut numbering = Numbering::default();
    let entry = |(path, _): &(Vec<u64>, Scalar)| {
        numbering.next(map.shape(), &map.cell(path).unwrap_or_default())
    };
    let entries: Vec<EntryId> = rows.iter().map(entry).collect();
    for level in 0..map.depth() {
        let item = |((path, _), entry): (&(Vec<u64>, Scalar), &EntryId)| {
            Item::new(
                map.signed(level, path[level]),
                coordinate_token(map.encoding(), level, *entry),
            )
        };
        script.fill(Row::ListLevel(level), rows.iter().zip(&entries).map(item));
        script.show(Row::ListLevel(level), rows.len());
    }
    let values =
        rows.iter().zip(entries).map(|((_, value), entry)| Item::new(*value, Token::Value(entry)));
    script.fill(Row::ListValues, values);
    script.show(Row::ListValues, rows.len());
}

/// Describes an event of the coordinate list, and returns whether it was one.
pub(super) fn narrate(script: &mut Script, map: &LevelMap, event: &Event) -> bool {
    let author = Author { map, naming: script.naming };
    let list = (0..map.depth()).map(Row::ListLevel).chain([Row::ListValues]);
    match event {
        Event::Mapped(rows) => {
            let merged = script.board.row(Row::ListValues).len().saturating_sub(rows.len());
            show_paths(script, map, rows);
            let sentence = mapping(author, rows, merged);
            script.say(Line::Map, sentence);
        }
        Event::Sorted(order) => {
            script.phase("sort");
            for row in list {
                let items = script.items(row);
                script.fill(row, order.iter().map(|from| items[*from]));
            }
            let keys = join(
                (0..map.depth()).map(|level| format!("`{}`", author.variable(level))),
                ", then ",
            );
            let sentence = match order.iter().enumerate().filter(|(to, from)| to != *from).count() {
                0 => format!("The list must be sorted by {keys}, and it already is."),
                moved => format!(
                    "Sorting the list by {keys} moves **{}**.",
                    count(moved as u64, "entry")
                ),
            };
            script.say(Line::Sort, sentence);
        }
        Event::Merged { rows, sum } => {
            let terms = script.items(Row::ListValues)[rows.clone()].to_vec();
            for row in list.clone() {
                let mut items = script.items(row);
                items.drain(rows.start + 1..rows.end);
                if row == Row::ListValues {
                    items[rows.start].number = *sum;
                }
                script.fill(row, items);
            }
            let flat = terms[0].token.entry().map_or(0, |entry| entry.cell);
            let cell = script.naming.cell(&map.shape().unflatten(flat.into()));
            let shown = join(terms.iter().take(6).map(|term| term.number.brief(12)), " + ");
            let sentence = format!(
                "Cell **{cell}** is listed {} times and the levels are unique, so we add: {shown}{} = **{}** \
                 (MLIR would not).",
                terms.len(),
                if terms.len() > 6 { " + …" } else { "" },
                sum.brief(12),
            );
            let column = list.map(|row| Subject::Slot(row, rows.start));
            script.say(Line::Merge, sentence).about(column).about([Subject::Cell(flat)]);
        }
        _ => return false,
    }
    true
}

/// The sentence for the map to level coordinates, with an entry that it changes if there is one.
fn mapping(author: Author, rows: &[(Vec<u64>, Scalar)], merged: usize) -> String {
    let Author { map, naming } = author;
    let levels = author.variables(0..map.depth());
    if (0..map.depth()).all(|level| *map.expr(level) == LevelExpr::Dim(level)) {
        return format!(
            "The levels take the dimensions in their own order, `{levels}`, so no coordinate changes."
        );
    }
    let coordinate = |(level, at): (usize, &u64)| {
        naming.coordinate(map.encoding(), level, map.signed(level, *at))
    };
    let shown = |path: &[u64]| tuple(path.iter().enumerate().map(coordinate));
    let examples = rows
        .iter()
        .map(|(path, _)| (naming.cell(&map.cell(path).unwrap_or_default()), shown(path)));
    let example = examples.max_by_key(|(cell, path)| cell != path);
    let example =
        example.map_or(String::new(), |(cell, path)| format!(": **{cell}** becomes **{path}**"));
    let first = if merged > 0 { "Duplicates are added up, and each" } else { "Each" };
    format!("{first} cell `{}` maps to the level coordinates `{levels}`{example}.", author.dims())
}
