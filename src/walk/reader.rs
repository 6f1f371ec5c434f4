//! The steps of a traversal, for every walk that reads storage. It counts the array reads.

use std::cmp::Ordering;
use std::ops::Range;

use super::code::Line;
use super::script::Script;
use super::{Model, Row, Side, Step, Subject};
use crate::encoding::LevelKind;
use crate::storage::Array::{self, Coordinates, Positions, Values};
use crate::storage::Event;
use crate::words::{capitalised, count};

/// The array reads that an event stands for.
pub(super) fn reads(event: &Event) -> u64 {
    match event {
        Event::Opened { .. } => 2,
        Event::Probed { .. }
        | Event::Reached { read: true, .. }
        | Event::Found { cell: Some(_), .. } => 1,
        _ => 0,
    }
}

/// Describes how a traversal gets to each value. What it does with the value is up to the walk.
pub(super) struct Reader<'a> {
    model: &'a Model,
    pub reads: u64,
    /// The coordinate that was read on the way to the next value.
    read_coordinate: Option<Subject>,
}

impl<'a> Reader<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self { model, reads: 0, read_coordinate: None }
    }

    /// Describes an event. If it finds a value inside the shape, returns its slot and cell instead.
    pub fn narrate<'e>(
        &mut self,
        script: &mut Script,
        event: &'e Event,
    ) -> Option<(usize, &'e [u64])> {
        let (model, naming) = (self.model, script.naming);
        let (map, last) = (model.storage.map(), model.depth() - 1);
        self.reads += reads(event);
        match *event {
            Event::Opened { level, parent, slot, ref segment } => {
                self.open(script, level, parent, slot, segment)
            }
            Event::Probed { level, position, wanted } => {
                self.probe(script, level, position, wanted)
            }
            Event::Reached { level, position, read } if level == last => {
                self.read_coordinate = read.then(|| stored(Coordinates(level), position));
            }
            Event::Reached { level, position, read } => self.reach(script, level, position, read),
            // A singleton's one probe and an empty segment have said it already.
            Event::Missed { level, parent, wanted }
                if map.kind(level) != LevelKind::Singleton
                    && !model.storage.children(level, parent).is_empty() =>
            {
                let owner = capitalised(&model.parent_name(naming, level, parent as usize));
                let wanted = naming.node(model.encoding(), level, map.signed(level, wanted));
                let sentence = match map.kind(level).has_coordinates() {
                    true => format!("**{owner}** has no **{wanted}**."),
                    false => format!("**{owner}** does not pass through the cells wanted."),
                };
                self.say_under(script, Line::Coordinate(level), sentence, level, parent);
            }
            Event::Found { slot, cell: Some(ref cell) } => return Some((slot as usize, cell)),
            Event::Found { slot, cell: None } => {
                let sentence = format!(
                    "`{}` is padding that belongs to no cell, so it is skipped.",
                    naming.slot(Values, slot)
                );
                self.say_found(script, sentence, slot as usize);
            }
            _ => {}
        }
        None
    }

    /// The start of a sentence about a value that was found, such as "`values[6]` holds 7".
    pub fn holds(&self, script: &Script, slot: usize) -> String {
        let value = self.model.spell(self.model.storage.values().get(slot));
        let padding = if self.model.tree.leaves[slot].given { "" } else { "the padding " };
        format!("`{}` holds {padding}**{value}**", script.naming.slot(Values, slot))
    }

    /// Ends the step about a value that was found.
    pub fn say_found<'s>(
        &mut self,
        script: &'s mut Script,
        sentence: String,
        slot: usize,
    ) -> &'s mut Step {
        let coordinate = self.read_coordinate.take();
        self.say_at(script, Line::Value, sentence, self.model.depth() - 1, slot)
            .about_writes()
            .about(self.model.leaf_subjects(Side::Source, slot))
            .about(coordinate)
    }

    fn open(
        &self,
        script: &mut Script,
        level: usize,
        parent: u64,
        slot: u64,
        segment: &Range<u64>,
    ) {
        let naming = script.naming;
        let [start, end] = [slot, slot + 1].map(|slot| naming.slot(Positions(level), slot));
        let owner = self.model.parent_name(naming, level, parent as usize);
        let sentence = match segment.end - segment.start {
            0 => {
                format!("`{start}` and `{end}` are both {}, so **{owner}** is empty.", segment.end)
            }
            len => format!(
                "`{start}` is {} and `{end}` is {}, so **{owner}** has **{}** of `{}`.",
                segment.start,
                segment.end,
                count(len, "slot"),
                naming.array(Coordinates(level)),
            ),
        };
        let bounds = [slot, slot + 1].map(|slot| stored(Positions(level), slot));
        self.say_under(script, Line::Loop(level), sentence, level, parent).about(bounds);
    }

    fn probe(&self, script: &mut Script, level: usize, position: u64, wanted: u64) {
        let (encoding, map, naming) =
            (self.model.encoding(), self.model.storage.map(), script.naming);
        let found = self.model.tree.levels[level][position as usize].coordinate;
        let wanted = map.signed(level, wanted);
        let is_bisected = map.kind(level).has_positions() && !encoding.levels()[level].nonordered;
        let verdict = match found.cmp(&wanted) {
            Ordering::Equal => "a match",
            _ if !is_bisected => "no match",
            Ordering::Less => "too small, so only later slots can match",
            Ordering::Greater => "too big, so no later slot can match",
        };
        let sentence = format!(
            "In the search for **{}**, `{}` holds **{}**: {verdict}.",
            naming.node(encoding, level, wanted),
            naming.slot(Coordinates(level), position),
            naming.coordinate(encoding, level, found),
        );
        self.say_at(script, Line::Coordinate(level), sentence, level, position as usize)
            .about([stored(Coordinates(level), position)]);
    }

    /// Describes the way down through a level above the last.
    fn reach(&self, script: &mut Script, level: usize, position: u64, read: bool) {
        let (map, naming) = (self.model.storage.map(), script.naming);
        let name = self.model.name(naming, level, position as usize);
        let sentence = if read {
            format!("`{}` says that this is **{name}**.", naming.slot(Coordinates(level), position))
        } else if !map.kind(level).has_coordinates() && map.kind(level + 1) != LevelKind::Singleton
        {
            format!(
                "Level {level} is dense, so **{name}** is at position {position}, with nothing to read."
            )
        } else {
            return;
        };
        self.say_at(script, Line::Coordinate(level), sentence, level, position as usize)
            .about(read.then(|| stored(Coordinates(level), position)));
    }

    /// Ends a step about a node, with the reads so far.
    fn say_at<'s>(
        &self,
        script: &'s mut Script,
        line: Line,
        sentence: String,
        level: usize,
        position: usize,
    ) -> &'s mut Step {
        let naming = script.naming;
        let step = script.say(line, sentence);
        step.about_node(self.model, Side::Source, naming, level, position).with("reads", self.reads)
    }

    /// Ends a step about the parent of a segment of `level`.
    fn say_under<'s>(
        &self,
        script: &'s mut Script,
        line: Line,
        sentence: String,
        level: usize,
        parent: u64,
    ) -> &'s mut Step {
        match level.checked_sub(1) {
            Some(above) => self.say_at(script, line, sentence, above, parent as usize),
            None => script.say(line, sentence).with("reads", self.reads),
        }
    }
}

fn stored(array: Array, slot: u64) -> Subject {
    Subject::Slot(Row::Stored(Side::Source, array), slot as usize)
}
