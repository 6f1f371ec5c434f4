//! The walk through a conversion: by counting where the target allows it, or else by sorting.

use super::code::{Author, Line};
use super::model::Numbering;
use super::script::{Models, Script};
use super::writer::Writer;
use super::{Item, Model, Plan, Row, Side, Token, build, limits, listing};
use crate::error::Result;
use crate::limits::MemoryLimit;
use crate::storage::Array::{Coordinates, Positions, Values};
use crate::storage::{CoordinateList, Detour, Event};
use crate::words::{capitalised, count};

pub(super) fn narrate(script: &mut Script, source: Model, plan: &Plan) -> Result<Models> {
    let (storage, limit) = (&source.storage, MemoryLimit::PAGE);
    let encoding = plan.target.as_ref().unwrap_or(source.encoding());
    let entries = storage.to_tensor(&mut ());
    let cost = CoordinateList::new(&entries, encoding, storage.element(), limit, &mut ())?.cost();
    limits::admit(cost.slots())?;
    let mut events = Vec::new();
    let target = Model::new(storage.convert(encoding, limit, &mut events)?);

    script.show_storage(Side::Source, &source);
    let detour = events.iter().enumerate().find_map(|(index, event)| match event {
        Event::Detoured(detour) => Some((*detour, &events[index..])),
        _ => None,
    });
    match detour {
        Some((detour, events)) => {
            through_list(script, &source, &target, detour, events, entries.len())
        }
        None => directly(script, &source, &target, &events),
    }
    Ok(vec![(Side::Source, 0, source), (Side::Target, 0, target)])
}

fn through_list(
    script: &mut Script,
    source: &Model,
    target: &Model,
    detour: Detour,
    events: &[Event],
    len: usize,
) {
    let naming = script.naming;
    let author = Author { map: target.storage.map(), naming };
    script.code.add(Line::List, format!("list each source entry {}, v", author.dims()));
    author.build(&mut script.code);
    script.phase("list");
    listing::show_cells(script, source.storage.shape().rank(), len);
    script.show_empty_storage(Side::Target, target);
    let reason = match detour {
        Detour::Level(level) => format!(
            "the target's level {level} (`{}`) must know which coordinates occur before any entry has a slot",
            target.encoding().spell_level(level)
        ),
        Detour::Order => {
            "the source repeats a cell, or gives a segment's entries out of order".to_owned()
        }
    };
    script.say(Line::None, format!("This conversion sorts a coordinate list, because {reason}."));

    let listed = events.iter().position(|event| matches!(event, Event::Mapped(_))).unwrap_or(0);
    let mut numbering = Numbering::default();
    for (row, (slot, cell)) in events[..listed].iter().filter_map(found).enumerate() {
        let value = source.storage.values().get(slot);
        listing::put_cell(script, row, numbering.next(source.storage.shape(), cell), cell, value);
        let kind = if source.tree.leaves[slot].given {
            ""
        } else {
            ", padding that becomes a stored zero"
        };
        let sentence = format!(
            "The source's `{}` is listed as **{}** with **{}**{kind}.",
            naming.slot(Values, slot),
            naming.cell(cell),
            source.spell(value)
        );
        script
            .say(Line::List, sentence)
            .about_writes()
            .about(source.leaf_subjects(Side::Source, slot));
    }
    script.phase("permute");
    build::assemble(script, Side::Target, target, &events[listed..]);
}

/// Describes a conversion without a list: to dense levels, perhaps above a last compressed one.
fn directly(script: &mut Script, source: &Model, target: &Model, events: &[Event]) {
    let (naming, last) = (script.naming, target.depth() - 1);
    let counted = target.storage.map().kind(last).has_positions();
    write_code(script, target, counted);
    script.phase(if counted { "count" } else { "fill" });
    let sentence = if counted {
        let segments = target.storage.len(Positions(last)) as usize - 1;
        script.show(Row::Counts, segments);
        (0..segments).for_each(|segment| script.put_number(Row::Counts, segment, 0));
        "An entry's cell says which segment of the target it joins, so counting can take the place of sorting."
    } else {
        "The target is dense, so an entry's cell gives its slot, and nothing needs counting or sorting."
    };
    script.show_empty_storage(Side::Target, target);
    script.say(Line::None, sentence.to_owned());

    let mut writer = Writer::new(Side::Target, target);
    let segment_name = |segment: u64| target.parent_name(naming, last, segment as usize);
    let row = |array| Row::Stored(Side::Target, array);
    let (mut from, mut cell) = (0, String::new());
    for event in events {
        if let Some((slot, at)) = found(event) {
            (from, cell) = (slot, naming.cell(at));
        }
        match *event {
            Event::Counted { segment, count } => {
                script.put_number(Row::Counts, segment as usize, count as i64);
                let sentence = format!(
                    "Entry **{cell}** belongs to **{}**, whose count becomes **{count}**.",
                    segment_name(segment)
                );
                script
                    .say(Line::Count, sentence)
                    .about_writes()
                    .about(source.leaf_subjects(Side::Source, from))
                    .with("s", segment);
            }
            Event::Started { .. } => {
                script.phase("sum");
                writer.narrate(script, event);
            }
            Event::Summed { segment, start, end } => {
                script.put_number(row(Positions(last)), segment as usize + 1, end as i64);
                script.put_number(Row::Counts, segment as usize, start as i64);
                let sentence = format!(
                    "**{}** has {}, so it ends at {start} + {} = **{end}**, and its count turns into its next free slot, {start}.",
                    capitalised(&segment_name(segment)),
                    count(end - start, "entry"),
                    end - start,
                );
                script
                    .say(Line::Sum, sentence)
                    .about_writes()
                    .with("s", segment)
                    .with("total", end);
            }
            Event::Padded { .. } => {
                let len = target.storage.values().len();
                let zero = target.storage.element().zero();
                let padding = |slot| Item {
                    padding: true,
                    ..Item::new(zero, Token::Born(row(Values), slot))
                };
                script.fill(row(Values), (0..len).map(padding));
                let zeros = count(len as u64, "zero");
                let sentence =
                    format!("The target's `{}` starts as **{zeros}**.", naming.array(Values));
                script.say(Line::Fill, sentence);
            }
            Event::Appended { level, position, coordinate } => {
                let slot = position as usize;
                writer.put(script, Coordinates(level), slot, (coordinate as i64).into());
                let segment = target.tree.levels[level][slot].parent;
                script.put_number(Row::Counts, segment, position as i64 + 1);
            }
            Event::Stored { slot, value } => {
                script.phase("place");
                writer.put(script, Values, slot as usize, value);
                let segment = target.tree.levels[last][slot as usize].parent as u64;
                let why = if counted {
                    format!(", the next free one of {}", segment_name(segment))
                } else {
                    String::new()
                };
                let sentence = format!(
                    "Entry **{cell}** puts **{}** in the target's slot **{slot}**{why}.",
                    target.spell(value)
                );
                script
                    .say(Line::Value, sentence)
                    .about_writes()
                    .about(source.leaf_subjects(Side::Source, from))
                    .about(target.leaf_subjects(Side::Target, slot as usize))
                    .with("p", slot);
            }
            _ => {}
        }
    }
    script.phase("finish");
    writer.conclude(script);
}

fn write_code(script: &mut Script, target: &Model, counted: bool) {
    let author = Author { map: target.storage.map(), naming: script.naming };
    let (code, last) = (&mut script.code, target.depth() - 1);
    let each_entry = format!("for each source entry {}, v:", author.dims());
    let values = author.array(Values);
    if !counted {
        code.add(Line::Fill, format!("fill {values} with zeros")).add(Line::None, each_entry);
        code.add(Line::None, format!("p = position of {}", author.variables(0..last + 1)));
        code.add(Line::Value, format!("{values}[p] += v"));
        return;
    }
    let segment = if last == 0 {
        "s = 0".to_owned()
    } else {
        format!("s = position of {}", author.variables(0..last))
    };
    code.add(Line::None, &each_entry)
        .add(Line::None, &segment)
        .add(Line::Count, "counts[s] += 1")
        .back_to(0);
    author.start(code);
    code.add(Line::None, "for each segment s:");
    code.add(Line::None, "counts[s], total = total, total + counts[s]");
    code.add(Line::Sum, format!("{}.push(total)", author.array(Positions(last)))).back_to(0);
    code.add(Line::None, each_entry)
        .add(Line::None, segment)
        .add(Line::None, "p = counts[s]; counts[s] += 1");
    let (coordinates, name) = (author.array(Coordinates(last)), author.variable(last));
    code.add(Line::Value, format!("{coordinates}[p], {values}[p] = {name}, v"));
}

/// The slot and the cell of a value that was read inside the shape.
fn found(event: &Event) -> Option<(usize, &[u64])> {
    match event {
        Event::Found { slot, cell: Some(cell) } => Some((*slot as usize, cell)),
        _ => None,
    }
}
