//! The steps that write the arrays, for every walk that ends in the builder.

use std::ops::Range;

use super::code::Line;
use super::script::Script;
use super::{Item, Model, Row, Side, Step, Subject};
use crate::encoding::LevelKind;
use crate::storage::Array::{self, Coordinates, Positions, Values};
use crate::storage::Event;
use crate::tensor::Scalar;
use crate::words::{capitalised, count, join};

/// Describes the builder's events. `model` is the storage that they end in.
pub(super) struct Writer<'a> {
    model: &'a Model,
    side: Side,
    /// Padding that is not described yet, so that a long run is one step.
    gap: Range<usize>,
    /// In ELL and structured levels, coordinates wait to be written with their values.
    waiting: Option<Vec<(usize, i64)>>,
    /// Dense positions that were entered. They are told once the empty ones before them are.
    entered: Vec<(usize, usize)>,
    finishing: bool,
}

impl<'a> Writer<'a> {
    pub fn new(side: Side, model: &'a Model) -> Self {
        let last = model.depth() - 1;
        let map = model.storage.map();
        let paired =
            map.pads_with_filler(last) || matches!(map.kind(last), LevelKind::Structured { .. });
        Self {
            model,
            side,
            gap: 0..0,
            waiting: paired.then(Vec::new),
            entered: Vec::new(),
            finishing: false,
        }
    }

    pub fn narrate(&mut self, script: &mut Script, event: &Event) {
        let map = self.model.storage.map();
        let opens_segments =
            |level: usize| (level + 1..map.depth()).any(|below| map.kind(below).has_positions());
        match *event {
            Event::Started { level } => self.start(script, level),
            Event::Entered { level, position } if opens_segments(level) => {
                self.entered.push((level, position as usize))
            }
            Event::Appended { level, position, coordinate } => match &mut self.waiting {
                Some(waiting) => waiting.push((position as usize, map.signed(level, coordinate))),
                None => {
                    self.append(script, level, position as usize, map.signed(level, coordinate))
                }
            },
            Event::Closed { level, ref parents, ref slots, end } => {
                self.close(script, level, parents, slots, end)
            }
            Event::Padded { array: Values, ref slots } => {
                let start = if self.gap.is_empty() { slots.start as usize } else { self.gap.start };
                self.gap = start..slots.end as usize;
            }
            Event::Stored { slot, value } => self.store(script, slot as usize, value),
            Event::Finishing => {
                script.phase("finish");
                self.finishing = true;
            }
            _ => {}
        }
    }

    /// Describes the padding that has built up.
    pub fn flush(&mut self, script: &mut Script) {
        let gap = std::mem::take(&mut self.gap);
        if gap.is_empty() {
            return;
        }
        gap.clone().for_each(|slot| {
            self.put_value(script, slot, self.model.storage.get(Values, slot as u64))
        });
        let (map, naming) = (self.model.storage.map(), script.naming);
        let last = map.depth() - 1;
        let slots = if gap.len() == 1 {
            gap.start.to_string()
        } else {
            format!("{} .. {}", gap.start, gap.end)
        };
        let zeros = format!(
            "`{}` gets **{}** as padding",
            naming.slot(Values, slots),
            count(gap.len() as u64, "zero")
        );
        let sentence = match map.kind(last) {
            LevelKind::Structured { n, .. } => {
                format!("Each group stores exactly {n} values, so {zeros}, at free offsets.")
            }
            LevelKind::Singleton => {
                format!("Short rows are filled up to the longest, so {zeros}, marked with -1.")
            }
            _ => {
                format!("Level {last} is dense, so cells without an entry have slots too: {zeros}.")
            }
        };
        let cells =
            gap.filter_map(|slot| self.model.entry(slot)).map(|entry| Subject::Cell(entry.cell));
        self.say(script, Line::Fill, sentence).about(cells);
    }

    /// The last step: what was stored, and what it takes.
    pub fn conclude(&mut self, script: &mut Script) {
        self.flush(script);
        script.hide(|row| !matches!(row, Row::Stored(..)));
        let (storage, names) = (&self.model.storage, script.naming.names.words());
        let entries = self.model.entry_count();
        let mut lens = [0; 3];
        for array in Array::all(storage.encoding()) {
            lens[array.sort()] += storage.len(array);
        }
        let parts = (0..3)
            .filter(|sort| lens[*sort] > 0 || *sort == Values.sort())
            .map(|sort| format!("{} in `{}`", lens[sort], names[sort]));
        let padding = match storage.values().len() - entries {
            0 => String::new(),
            padding => format!(", {padding} of them padding"),
        };
        let entries = count(entries as u64, "entry");
        let slots = count(lens.iter().sum::<u64>(), "slot");
        let sentence =
            format!("Done: **{entries}** in **{slots}** ({}{padding}).", join(parts, ", "));
        script.say(Line::None, sentence);
    }

    fn start(&mut self, script: &mut Script, level: usize) {
        script.put_number(self.row(Positions(level)), 0, 0);
        let map = self.model.storage.map();
        let levels: Vec<_> =
            (0..map.depth()).filter(|level| map.kind(*level).has_positions()).collect();
        if levels.last() == Some(&level) {
            let verb = if levels.len() == 1 { "starts" } else { "start" };
            let arrays = join(
                levels.iter().map(|level| format!("`{}`", script.naming.array(Positions(*level)))),
                " and ",
            );
            let sentence =
                format!("{arrays} {verb} with **0**, because the first segment begins at slot 0.");
            script.say(Line::Start, sentence).about_writes();
        }
    }

    fn append(&mut self, script: &mut Script, level: usize, position: usize, coordinate: i64) {
        self.flush(script);
        let (model, naming) = (self.model, script.naming);
        for (level, position) in std::mem::take(&mut self.entered) {
            // Inserting has no loop over a dense level, and nothing happens at it.
            if script.code.number_of(Line::Loop(level)).is_some() {
                let name = model.name(naming, level, position);
                let sentence = format!(
                    "Next is **{name}**: level {level} is dense, so nothing is written for it."
                );
                self.say(script, Line::Loop(level), sentence)
                    .about_node(model, self.side, naming, level, position);
            }
        }
        self.put(script, Coordinates(level), position, coordinate.into());
        let name = model.name(naming, level, position);
        let slot = naming.slot(Coordinates(level), position);
        let mut leaves = model.tree.levels[level][position]
            .leaves
            .clone()
            .filter(|leaf| model.tree.leaves[*leaf].given);
        let entry = leaves.next().and_then(|leaf| model.entry(leaf));
        let cell = entry
            .map(|entry| naming.cell(&model.storage.shape().unflatten(entry.cell.into())))
            .unwrap_or_default();
        let sentence = match leaves.count() {
            0 => format!("Entry **{cell}** writes **{name}** to `{slot}`."),
            more => format!(
                "Entry **{cell}** writes **{name}** to `{slot}`, once for all {} entries under it.",
                more + 1
            ),
        };
        self.say(script, Line::Coordinate(level), sentence)
            .about_node(model, self.side, naming, level, position)
            .about(entry.map(|entry| Subject::Cell(entry.cell)));
    }

    fn store(&mut self, script: &mut Script, slot: usize, value: Scalar) {
        self.flush(script);
        self.put_value(script, slot, value);
        let (model, naming, last) = (self.model, script.naming, self.model.depth() - 1);
        let cell = model.cell_name(naming, slot);
        let (node, value) = (&model.tree.levels[last][slot], model.spell(value));
        let size = model.storage.map().sizes()[last];
        let place = match model.storage.map().kind(last) {
            _ if self.waiting.is_some() => {
                format!(
                    ", and **{}** in `{}`",
                    model.name(naming, last, slot),
                    naming.slot(Coordinates(last), slot)
                )
            }
            kind if kind.has_coordinates() => {
                format!(", in the same slot as {}", model.name(naming, last, slot))
            }
            _ if last == 0 => ": a dense level's position is its coordinate".to_owned(),
            _ => format!(
                ": parent position {} × size {size} + offset {}",
                node.parent, node.coordinate
            ),
        };
        let sentence = format!(
            "Entry **{cell}** stores its value **{value}** in `{}`{place}.",
            naming.slot(Values, slot)
        );
        self.say(script, Line::Value, sentence)
            .about_node(model, self.side, naming, last, slot)
            .about(model.leaf_subjects(self.side, slot))
            .with("v", value);
    }

    fn close(
        &mut self,
        script: &mut Script,
        level: usize,
        parents: &Range<u64>,
        slots: &Range<u64>,
        end: u64,
    ) {
        self.flush(script);
        slots.clone().for_each(|slot| {
            script.put_number(self.row(Positions(level)), slot as usize, end as i64)
        });
        let (model, naming) = (self.model, script.naming);
        let (first, last) = (parents.start as usize, parents.end as usize - 1);
        let name = |parent| model.parent_name(naming, level, parent);
        let (array, segment) =
            (naming.array(Positions(level)), model.storage.children(level, parents.start));
        let times = match slots.end - slots.start {
            1 => String::new(),
            2 => " twice".to_owned(),
            times => format!(" {times} times"),
        };
        let sentence = match (segment.is_empty(), last - first) {
            (true, 0) => format!(
                "**{}** is empty, so `{array}` repeats **{end}**{times}.",
                capitalised(&name(first))
            ),
            (true, _) => format!(
                "**{}** {} **{}** are empty, so `{array}` repeats **{end}**{times}.",
                capitalised(&name(first)),
                if last == first + 1 { "and" } else { "to" },
                name(last)
            ),
            (false, more) => format!(
                "**{}** is complete{}, so `{array}` gets **{end}**{times}, the length of `{}` so far.",
                capitalised(&name(first)),
                match more {
                    0 => String::new(),
                    1 => format!(" and **{}** is empty", name(last)),
                    _ => format!(" and **{}** to **{}** are empty", name(first + 1), name(last)),
                },
                naming.array(Coordinates(level)),
            ),
        };
        let step = self.say(script, Line::Close(level), sentence);
        if let Some(above) = level.checked_sub(1) {
            step.about((first..=last).flat_map(|parent| model.lineage(self.side, above, parent)));
            step.with_all(model.variables(naming, above, last));
        }
        step.with(&format!("len({})", naming.array(Coordinates(level))), end);
    }

    fn put_value(&mut self, script: &mut Script, slot: usize, value: Scalar) {
        if let Some(waiting) = &mut self.waiting {
            let array = Coordinates(self.model.depth() - 1);
            let at = waiting.iter().rposition(|(own, _)| *own == slot);
            let coordinate = at.map_or(self.model.storage.get(array, slot as u64), |at| {
                waiting.remove(at).1.into()
            });
            self.put(script, array, slot, coordinate);
        }
        self.put(script, Values, slot, value);
    }

    /// Writes a number with the identity that its slot has in the finished storage.
    pub fn put(&self, script: &mut Script, array: Array, slot: usize, number: Scalar) {
        let item = Item { number, ..self.model.item(self.side, array, slot) };
        script.put(self.row(array), slot, item);
    }

    /// Ends a step about the slots just written. Code that has a line for finishing stays on it.
    fn say<'s>(&self, script: &'s mut Script, line: Line, sentence: String) -> &'s mut Step {
        let in_finish = self.finishing && script.code.number_of(Line::Finish).is_some();
        script.say(if in_finish { Line::Finish } else { line }, sentence).about_writes()
    }

    fn row(&self, array: Array) -> Row {
        Row::Stored(self.side, array)
    }
}
