//! The tensor and its arrays as tables, for screen readers.

use yew::prelude::*;

use super::Same;
use crate::scene::{Frame, escape};
use crate::session::Source;
use crate::storage::Array;
use crate::walk::{Naming, Row};
use crate::words::join;

/// The most slots of an array that are read out.
const LONGEST: usize = 64;

/// Rows of a heading and cells. As markup it costs one call to the browser, however long it is.
fn table(
    caption: &str,
    columns: impl Iterator<Item = u64>,
    rows: impl Iterator<Item = (String, Vec<String>)>,
) -> Html {
    let row = |(heading, cells): (String, Vec<String>)| {
        format!("<tr><th scope=row>{}<td>{}", escape(&heading), cells.join("<td>"))
    };
    let markup = format!(
        "<div class=unseen><table><caption>{}</caption><tr><td><th scope=col>{}{}</table></div>",
        escape(caption),
        join(columns, "<th scope=col>"),
        join(rows.map(row), ""),
    );
    Html::from_html_unchecked(markup.into())
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub source: Same<Source>,
    pub naming: Naming,
}

/// A row for each combination of all coordinates but the last.
#[component]
pub fn TensorTable(Props { source, naming }: &Props) -> Html {
    let Some(tensor) = source.drawable().filter(|tensor| tensor.shape().cells() > 0) else {
        return Html::default();
    };
    let (shape, last) = (tensor.shape(), tensor.shape().rank() - 1);
    let mut cells = vec![None; shape.cells() as usize];
    for entry in tensor.entries() {
        let cell = &mut cells[shape.flatten(&entry.cell) as usize];
        *cell = Some(cell.map_or(entry.value, |sum| sum + entry.value));
    }
    let rows = cells.chunks(shape[last] as usize).zip(0..).map(|(row, nth)| {
        let heading = join(
            shape.unflatten(nth * shape[last])[..last].iter().map(|at| naming.index(*at)),
            ", ",
        );
        (
            if last == 0 { "value".to_owned() } else { heading },
            row.iter().map(|cell| join(*cell, "")).collect(),
        )
    });
    table(&format!("The {shape} tensor"), (0..shape[last]).map(|at| naming.index(at)), rows)
}

/// A row for each array, as far as it is written at this step.
pub fn arrays_table(frame: Frame) -> Html {
    let (side, model) = frame.walk.main(frame.step);
    let row = |array: Array| {
        let slots = frame.board.row(Row::Stored(side, array)).iter().take(LONGEST);
        (
            frame.walk.naming.array(array),
            slots.map(|slot| join(slot.map(|item| item.number), "")).collect::<Vec<_>>(),
        )
    };
    let rows: Vec<_> = Array::all(model.encoding()).into_iter().map(row).collect();
    let len = rows.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0);
    table(
        if len == LONGEST { "The first slots of each array" } else { "The arrays, by slot" },
        0..len.max(1) as u64,
        rows.into_iter(),
    )
}
