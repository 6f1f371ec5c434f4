//! The walk through building: MLIR's `fromCOO`.

use super::code::{Author, Line};
use super::model::Numbering;
use super::script::{Models, Script};
use super::writer::Writer;
use super::{Model, Side, listing};
use crate::storage::Event;
use crate::tensor::Tensor;
use crate::words::count;

pub(super) fn narrate(
    script: &mut Script,
    tensor: &Tensor,
    model: Model,
    events: &[Event],
) -> Models {
    let author = Author { map: model.storage.map(), naming: script.naming };
    script.code.add(Line::List, format!("list each entry {}, v", author.dims()));
    author.build(&mut script.code);

    script.phase("permute");
    listing::show_cells(script, tensor.shape().rank(), tensor.len());
    script.show_empty_storage(Side::Source, &model);
    let mut numbering = Numbering::default();
    for (row, entry) in tensor.entries().enumerate() {
        let value = model.storage.element().hold(entry.value).unwrap_or(entry.value);
        listing::put_cell(
            script,
            row,
            numbering.next(tensor.shape(), &entry.cell),
            &entry.cell,
            value,
        );
    }
    let entries = count(tensor.len() as u64, "entry");
    let sentence = format!(
        "The tensor starts as a list of **{entries}**, each a cell and a value, in the order given."
    );
    script.say(Line::List, sentence);
    assemble(script, Side::Source, &model, events);
    vec![(Side::Source, 0, model)]
}

/// Describes everything from mapping a list of cells to the finished arrays.
pub(super) fn assemble(script: &mut Script, side: Side, model: &Model, events: &[Event]) {
    let listed = events
        .iter()
        .take_while(|event| listing::narrate(script, model.storage.map(), event))
        .count();
    script.phase("assemble");
    let mut writer = Writer::new(side, model);
    events[listed..].iter().for_each(|event| writer.narrate(script, event));
    writer.conclude(script);
}
