//! The walk through setting one cell, which counts all that has to move.

use std::ops::Range;

use super::code::{Author, Line};
use super::script::{Models, Script};
use super::{Item, Model, Plan, Row, Side, Subject, Token, limits, read};
use crate::error::Result;
use crate::limits::MemoryLimit;
use crate::storage::Array::{self, Coordinates, Positions, Values};
use crate::storage::Event;
use crate::tensor::Scalar;
use crate::words::count;

const SIDE: Side = Side::Source;

pub(super) fn narrate(script: &mut Script, before: Model, plan: &Plan) -> Result<Models> {
    let (cell, value) = plan.entry();
    let mut events = Vec::new();
    let after = before.storage.clone().with_cell(cell, value, MemoryLimit::PAGE, &mut events)?;
    let after = Model::new(limits::admitted(after)?);
    write_code(script, &before);

    let (name, subject) = (script.naming.cell(cell), Subject::cell(before.storage.shape(), cell));
    script.phase("search");
    script.show_storage(SIDE, &before);
    script.say(
        Line::None,
        format!("To set **{name}** to **{value}**, first look for it in the finished arrays."),
    );
    let is_change = |event: &Event| {
        matches!(event, Event::Inserted { .. } | Event::Raised { .. } | Event::Replaced { .. })
    };
    let (search, changes) =
        events.split_at(events.iter().position(is_change).unwrap_or(events.len()));
    let reads = read::find(script, &before, search);

    let changed_from = script.steps.len();
    script.phase("write");
    let mut editor = Editor { after: &after, shifted: 0, raised: 0, displaced: Vec::new() };
    for event in changes {
        match *event {
            Event::Inserted { array, ref slots, number } => {
                editor.insert(script, array, slots, number)
            }
            Event::Raised { level, from } => editor.raise(script, level, from as usize),
            Event::Replaced { array, slot, number, from } => {
                editor.replace(script, array, slot as usize, number, from)
            }
            _ => {}
        }
    }
    script.steps.iter_mut().for_each(|step| step.focus.push(subject));

    script.phase("result");
    let Editor { shifted, raised, .. } = editor;
    let pointers = script.naming.names.words()[0];
    let cost = match (shifted, raised) {
        (0, 0) => "**nothing** had to move".to_owned(),
        (_, 0) => format!("**{}** had to move", count(shifted, "number")),
        _ => format!(
            "**{}** had to move and **{raised}** in `{pointers}` had to grow",
            count(shifted, "number")
        ),
    };
    let slots = after.storage.locate(cell, &mut ())?;
    let sentence = format!("**{name}** is set: after {}, {cost}.", count(reads, "array read"));
    let found = slots.into_iter().flat_map(|slot| after.leaf_subjects(SIDE, slot));
    script.say(Line::None, sentence).about(found).with("moved", shifted).with("raised", raised);
    Ok(vec![(SIDE, 0, before), (SIDE, changed_from, after)])
}

fn write_code(script: &mut Script, model: &Model) {
    let (map, code) = (model.storage.map(), &mut script.code);
    let author = Author { map, naming: script.naming };
    let value = author.traverse(code, &vec![true; map.shape().rank()]);
    code.add(Line::Value, "it is there").back_to(0);
    let levels = || (0..map.depth()).map(|level| map.kind(level));
    if levels().any(|kind| kind.has_coordinates()) {
        code.add(Line::None, "if it is not there:");
        code.add(Line::Shift, "make room, moving what follows");
    }
    if levels().any(|kind| kind.has_positions()) {
        code.add(Line::Sum, format!("add 1 to the later {}", script.naming.names.words()[0]));
    }
    code.back_to(0).add(Line::Replace, format!("{value} = v"));
}

/// Describes the changes to the arrays, and counts the numbers that move or grow.
struct Editor<'a> {
    after: &'a Model,
    shifted: u64,
    raised: u64,
    /// Items that were overwritten, and may yet move to another slot.
    displaced: Vec<(Array, usize, Item)>,
}

impl Editor<'_> {
    fn insert(&mut self, script: &mut Script, array: Array, slots: &Range<u64>, number: Scalar) {
        let (row, start, len) =
            (Row::Stored(SIDE, array), slots.start as usize, slots.end - slots.start);
        let mut items = script.items(row);
        let moved = (items.len() - start) as u64;
        let padding =
            array == Values || (number == Scalar::Int(-1) && self.after.encoding().is_counted());
        let fresh: Vec<_> = slots
            .clone()
            .map(|_| Item { padding, ..Item::new(number, script.fresh_token()) })
            .collect();
        items.splice(start..start, fresh);
        script.show(row, items.len());
        script.fill(row, items);
        self.shifted += moved;

        let (naming, room) = (script.naming, count(len, "slot"));
        let what = match array {
            Positions(_) => format!("{room} for the new, empty segments"),
            Coordinates(_) if padding => format!("one more place for every row ({room} of filler)"),
            Coordinates(level) => format!(
                "**{}**",
                naming.node(self.after.encoding(), level, number.to_whole().unwrap_or(0))
            ),
            Values => format!("room for {}", count(len, "value")),
        };
        let effect = match moved {
            0 => "at its end, so nothing moves".to_owned(),
            _ => format!("at slot {start}, so **{}** must move right", count(moved, "number")),
        };
        let sentence = format!("`{}` gets {what} {effect}.", naming.array(array));
        self.say(script, Line::Shift, sentence, row, start..slots.end as usize);
    }

    fn raise(&mut self, script: &mut Script, level: usize, from: usize) {
        let row = Row::Stored(SIDE, Positions(level));
        let items = script.items(row);
        for (slot, item) in items.iter().enumerate().skip(from) {
            script.put(row, slot, Item { number: item.number + Scalar::Int(1), ..*item });
        }
        let raised = (items.len() - from) as u64;
        self.raised += raised;
        let first = script.naming.slot(Positions(level), from);
        let sentence = format!(
            "Every segment from here on ends one slot later, so **{}** from `{first}` on must grow by 1.",
            count(raised, "number")
        );
        self.say(script, Line::Sum, sentence, row, from..items.len());
    }

    fn replace(
        &mut self,
        script: &mut Script,
        array: Array,
        slot: usize,
        number: Scalar,
        from: Option<u64>,
    ) {
        let (row, naming) = (Row::Stored(SIDE, array), script.naming);
        let finished = self.after.item(SIDE, array, slot);
        let source = from.and_then(|from| {
            let displaced =
                self.displaced.iter().find(|(of, at, _)| (*of, *at) == (array, from as usize));
            displaced.map(|(.., item)| *item).or(script.board.get(row, from as usize))
        });
        self.displaced.extend(script.board.get(row, slot).map(|old| (array, slot, old)));
        let token = match (source, finished.token) {
            (Some(moved), _) => moved.token,
            (None, token @ (Token::Value(_) | Token::Coordinate(..))) => token,
            _ => script.fresh_token(),
        };
        script.put(row, slot, Item { number, token, ..finished });

        let shown = match array {
            Coordinates(level) => {
                naming.node(self.after.encoding(), level, number.to_whole().unwrap_or(0))
            }
            _ => self.after.spell(number).to_string(),
        };
        let target = naming.slot(array, slot);
        let (line, sentence) = match from {
            Some(from) => (
                Line::Shift,
                format!(
                    "To keep the order, **{shown}** moves from `{}` to `{target}`.",
                    naming.slot(array, from)
                ),
            ),
            None if array == Values => {
                (Line::Replace, format!("`{target}` gets the value **{shown}**."))
            }
            None => (Line::Shift, format!("`{target}` gets **{shown}**.")),
        };
        self.shifted += u64::from(from.is_some());
        self.say(script, line, sentence, row, slot..slot + 1);
    }

    fn say(
        &self,
        script: &mut Script,
        line: Line,
        sentence: String,
        row: Row,
        slots: Range<usize>,
    ) {
        let step = script.say(line, sentence).about(slots.map(|slot| Subject::Slot(row, slot)));
        step.with("moved", self.shifted).with("raised", self.raised);
    }
}
