//! The walks that only read: read back, look up, scan and multiply.

use super::code::{Author, Line};
use super::reader::{Reader, reads};
use super::script::{Models, Script};
use super::{EntryId, Model, Plan, Row, Side, Subject, listing};
use crate::error::Result;
use crate::storage::{Event, Storage};
use crate::tensor::Scalar;
use crate::words::{capitalised, count, join};

/// MLIR's `toCOO`.
pub(super) fn enumerate(script: &mut Script, model: Model) -> Models {
    let mut events = Vec::new();
    let entries = model.storage.to_tensor(&mut events).len();
    let free = vec![None; model.storage.shape().rank()];
    begin(script, &model, &free, |dims, value| format!("list {dims}, {value}"));
    listing::show_cells(script, free.len(), entries);
    script.say(
        Line::None,
        "To read the tensor back, follow the levels from the top down to each value.".to_owned(),
    );

    let reads = list_found(script, &model, &events);
    let padding = entries - model.entry_count();
    let padding = if padding > 0 {
        format!(", {padding} of them padding that is now stored zeros")
    } else {
        String::new()
    };
    let sentence =
        format!("The list has **{}** in storage order{padding}", count(entries as u64, "entry"));
    end(script, model, format!("{sentence}, after **{}**.", count(reads, "array read")), reads, [])
}

pub(super) fn locate(script: &mut Script, model: Model, plan: &Plan) -> Result<Models> {
    let (cell, _) = plan.entry();
    let mut events = Vec::new();
    let slots = model.storage.locate(cell, &mut events)?;
    let pattern: Vec<_> = cell.iter().copied().map(Some).collect();
    begin(script, &model, &pattern, |_, value| format!("return {value}"));
    script.code.back_to(0).add(Line::Finish, "otherwise return 0");

    let (name, subject) = (script.naming.cell(cell), Subject::cell(model.storage.shape(), cell));
    script.say(
        Line::None,
        format!("To look up **{name}**, find its coordinate at each level in turn."),
    );
    let reads = find(script, &model, &events);
    script.steps.iter_mut().for_each(|step| step.focus.push(subject));

    let values =
        join(slots.iter().map(|slot| model.spell(model.storage.values().get(*slot))), " + ");
    let outcome = if slots.is_empty() {
        "is not stored, so it is **0**".to_owned()
    } else {
        format!("is **{values}**")
    };
    let sentence = format!(
        "Cell **{name}** {outcome}; finding that out took **{}**.",
        count(reads, "array read")
    );
    let found: Vec<_> =
        slots.iter().flat_map(|slot| model.leaf_subjects(Side::Source, *slot)).collect();
    let models = end(script, model, sentence, reads, found.into_iter().chain([subject]));
    let line = script.code.number_of(if slots.is_empty() { Line::Finish } else { Line::Value });
    script.steps.last_mut().into_iter().for_each(|step| step.line = line);
    Ok(models)
}

pub(super) fn scan(script: &mut Script, model: Model, plan: &Plan) -> Result<Models> {
    let (storage, naming) = (&model.storage, script.naming);
    let ((dim, at), shape) = (plan.slice.unwrap_or_default(), storage.shape());
    let (pattern, events) = select_slice(storage, dim, at)?;
    let found =
        events.iter().filter(|event| matches!(event, Event::Found { cell: Some(_), .. })).count();
    begin(script, &model, &pattern, |dims, value| format!("list {dims}, {value}"));
    listing::show_cells(script, shape.rank(), found);

    let name = naming.slice(model.encoding(), dim, at);
    let in_slice = |flat: &u64| shape.unflatten(*flat)[dim] == at;
    let cells: Vec<_> =
        (0..shape.cells() as u64).filter(in_slice).map(|flat| Subject::Cell(flat as u32)).collect();
    let sentence = format!(
        "To scan **{name}**, go down the levels, searching wherever it settles a coordinate."
    );
    script.say(Line::None, sentence).about(cells.clone());
    let total = list_found(script, &model, &events);

    let across = (dim + 1) % shape.rank();
    let comparison = if across == dim {
        String::new()
    } else {
        let at = at.min(shape[across] - 1);
        let (_, events) = select_slice(storage, across, at)?;
        format!(
            "; {} would take {}",
            naming.slice(model.encoding(), across, at),
            events.iter().map(reads).sum::<u64>()
        )
    };
    let (found, taken) = (count(found as u64, "stored value"), count(total, "array read"));
    let sentence = format!(
        "**{}** has {found}, and the scan took **{taken}**{comparison}.",
        capitalised(&name)
    );
    Ok(end(script, model, sentence, total, cells))
}

pub(super) fn multiply(script: &mut Script, model: Model) -> Result<Models> {
    let (shape, naming) = (model.storage.shape(), script.naming);
    let x: Vec<Scalar> = (1..=shape[shape.rank() - 1] as i64).map(Scalar::Int).collect();
    let mut events = Vec::new();
    let y = model.storage.multiply(&x, &mut events)?;
    let dims = model.encoding().dims();
    script.code.add(Line::Start, "y = 0");
    begin(script, &model, &[None, None], |_, value| {
        format!("y[{}] += {value} × x[{}]", dims[0], dims[1])
    });
    for (row, numbers) in [(Row::X, x.clone()), (Row::Y, vec![Scalar::Int(0); y.len()])] {
        script.show(row, numbers.len());
        for (slot, number) in numbers.into_iter().enumerate() {
            script.put_number(row, slot, number);
        }
    }
    let sentence = "To get `y = A × x`, start `y` at zero and visit the values in the order that they are stored.";
    script.say(Line::Start, sentence.to_owned());

    script.phase("multiply");
    let (mut reader, mut slot, mut products) = (Reader::new(&model), 0, 0u64);
    for event in &events {
        slot = reader.narrate(script, event).map_or(slot, |(slot, _)| slot);
        if let Event::Multiplied { row, column, sum } = *event {
            script.put_number(Row::Y, row as usize, sum);
            let sentence = format!(
                "{}, and times `x[{}]`, which is {}, it brings `y[{}]` to **{}**.",
                reader.holds(script, slot),
                naming.index(column),
                x[column as usize],
                naming.index(row),
                sum.brief(12),
            );
            reader
                .say_found(script, sentence, slot)
                .about([Subject::Slot(Row::X, column as usize)]);
            products += 1;
        }
    }
    let sentence = format!(
        "`y` is complete after **{}**; the dense matrix would take {}.",
        count(products, "multiplication"),
        shape.cells()
    );
    let reads = reader.reads;
    Ok(end(script, model, sentence, reads, (0..y.len()).map(|slot| Subject::Slot(Row::Y, slot))))
}

/// Describes a search for one cell, and returns the array reads.
pub(super) fn find(script: &mut Script, model: &Model, events: &[Event]) -> u64 {
    script.phase("search");
    let mut reader = Reader::new(model);
    for event in events {
        if let Some((slot, _)) = reader.narrate(script, event) {
            let sentence =
                format!("The path ends at position {slot}, and {}.", reader.holds(script, slot));
            reader.say_found(script, sentence, slot);
        }
    }
    reader.reads
}

/// Describes a traversal that copies each value into the list, and returns the array reads.
fn list_found(script: &mut Script, model: &Model, events: &[Event]) -> u64 {
    script.phase("read");
    let (mut reader, mut row) = (Reader::new(model), 0);
    for event in events {
        let Some((slot, cell)) = reader.narrate(script, event) else { continue };
        let entry = model.entry(slot).unwrap_or(EntryId { cell: 0, nth: 0 });
        listing::put_cell(script, row, entry, cell, model.storage.values().get(slot));
        let path = model.parent_name(script.naming, model.depth(), slot);
        let sentence = format!(
            "{}, and its path ({path}) is the cell **{}**.",
            reader.holds(script, slot),
            script.naming.cell(cell)
        );
        reader.say_found(script, sentence, slot);
        row += 1;
    }
    reader.reads
}

/// The pattern that fixes one coordinate, and the events of scanning it.
fn select_slice(storage: &Storage, dim: usize, at: u64) -> Result<(Vec<Option<u64>>, Vec<Event>)> {
    let pattern: Vec<_> =
        (0..storage.shape().rank()).map(|other| (other == dim).then_some(at)).collect();
    let mut events = Vec::new();
    storage.select(&pattern, &mut events, |_, _, _| {})?;
    Ok((pattern, events))
}

/// Shows the storage and writes its loop nest. `innermost` gets the cell's and the value's text.
fn begin(
    script: &mut Script,
    model: &Model,
    pattern: &[Option<u64>],
    innermost: impl Fn(String, String) -> String,
) {
    let author = Author { map: model.storage.map(), naming: script.naming };
    let assignment = |(at, name): (&Option<u64>, &String)| {
        at.map(|at| format!("{name} = {}", author.naming.index(at)))
    };
    let given = join(pattern.iter().zip(model.encoding().dims()).filter_map(assignment), ", ");
    if !given.is_empty() {
        script.code.add(Line::None, given);
    }
    let fixed: Vec<bool> = pattern.iter().map(Option::is_some).collect();
    let value = author.traverse(&mut script.code, &fixed);
    script.code.add(Line::Value, innermost(author.dims(), value));
    script.phase("start");
    script.show_storage(Side::Source, model);
}

/// Says the result, and hands over the storage that was shown.
fn end(
    script: &mut Script,
    model: Model,
    sentence: String,
    reads: u64,
    focus: impl IntoIterator<Item = Subject>,
) -> Models {
    script.phase("result");
    script.say(Line::None, sentence).about(focus).with("reads", reads);
    vec![(Side::Source, 0, model)]
}
