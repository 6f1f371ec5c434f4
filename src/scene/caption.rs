//! A sentence about whatever is being pointed at.

use super::links::slots_per_parent;
use super::{Frame, rows};
use crate::storage::Array::{Coordinates, Positions, Values};
use crate::walk::{Model, Naming, Row, Subject};
use crate::words::capitalised;
use crate::words::{count, join};

/// Says what a subject is, with its exact number, in the marks of a step's sentence.
pub fn caption(frame: Frame, subject: Subject) -> Option<String> {
    let naming = frame.walk.naming;
    let (row, slot) = match subject {
        Subject::Cell(flat) => return Some(cell(frame.main().1, naming, flat)),
        Subject::Node(side, level, position) => {
            return node(frame.walk.model(side, frame.step)?, naming, level, position);
        }
        Subject::Handle(_) => return None,
        Subject::Slot(row, slot) => (row, slot),
    };
    let name = format!("`{}[{slot}]`", rows::name(frame, row));
    let Some(item) = frame.board.get(row, slot) else {
        return Some(format!("{name} is not written yet."));
    };
    let Row::Stored(side, array) = row else {
        let shape = frame.main().1.storage.shape();
        return Some(match item.token.entry() {
            Some(entry) => format!(
                "{name} belongs to the entry at **{}**.",
                naming.cell(&shape.unflatten(entry.cell.into()))
            ),
            None => format!("{name} is **{}**.", item.number),
        });
    };
    let model = frame.walk.model(side, frame.step)?;
    Some(match array {
        Positions(level) => {
            let parents = level.checked_sub(1).map_or(1, |above| model.tree.levels[above].len());
            let (parent, part) =
                (slot / slots_per_parent(model, level), slot % slots_per_parent(model, level));
            let role = match (parent < parents, part, parents) {
                (true, 0, _) => {
                    format!("where **{}** starts", model.parent_name(naming, level, parent))
                }
                (true, ..) => {
                    format!("where **{}** ends", model.parent_name(naming, level, parent))
                }
                (false, _, 0) => "the start of no segment".to_owned(),
                (false, ..) => format!(
                    "one past the end of **{}**, the last segment",
                    model.parent_name(naming, level, parents - 1)
                ),
            };
            format!(
                "{name} is **{}**: {role} in `{}`.",
                item.number,
                naming.array(Coordinates(level))
            )
        }
        Coordinates(_) if item.padding => format!("{name} is padding: no entry is there."),
        Coordinates(level) => {
            let parent = model.tree.levels[level].get(slot)?.parent;
            format!(
                "{name} is **{}**, under {}.",
                model.name(naming, level, slot),
                model.parent_name(naming, level, parent)
            )
        }
        Values => match (&model.tree.leaves.get(slot)?.cell, item.padding) {
            (Some(cell), false) => format!(
                "{name} is **{}**, the value of **{}**.",
                model.spell(item.number),
                naming.cell(cell)
            ),
            (Some(cell), true) => format!(
                "{name} is padding: a zero for **{}**, which has no entry.",
                naming.cell(cell)
            ),
            (None, _) => format!("{name} is padding that belongs to no cell."),
        },
    })
}

fn cell(model: &Model, naming: Naming, flat: u32) -> String {
    let name = naming.cell(&model.storage.shape().unflatten(flat.into()));
    let slots = (0..model.tree.leaves.len())
        .filter(|slot| model.entry(*slot).is_some_and(|entry| entry.cell == flat));
    let (entries, padding): (Vec<_>, Vec<_>) =
        slots.partition(|slot| model.tree.leaves[*slot].given);
    let held = |slot: &usize| {
        format!(
            "**{}** in `{}`",
            model.spell(model.storage.values().get(*slot)),
            naming.slot(Values, slot)
        )
    };
    match (&entries[..], padding.first()) {
        ([], None) => format!("Cell **{name}** is absent: it reads as 0 and takes no space."),
        ([], Some(slot)) => {
            format!("Cell **{name}** has no entry, but is padded with {}.", held(slot))
        }
        _ => format!("Cell **{name}** stores {}.", join(entries.iter().take(4).map(held), " and ")),
    }
}

fn node(model: &Model, naming: Naming, level: usize, position: usize) -> Option<String> {
    let below = count(model.tree.levels[level].get(position)?.leaves.len() as u64, "stored value");
    let name = capitalised(&model.parent_name(naming, level + 1, position));
    Some(format!("**{name}** is position {position} of level {level}, and leads to {below}."))
}
