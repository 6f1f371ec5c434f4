//! The tensor and its arrays as tables, for screen readers.

use gloo_timers::callback::Timeout;
use web_sys::Element;
use yew::prelude::*;

use super::stage::Moment;
use super::{REST, Same, with};
use crate::scene::{Frame, escape};
use crate::session::Source;
use crate::storage::Array;
use crate::walk::{Naming, Row};
use crate::words::join;

/// The most slots of an array that are read out.
const LONGEST: usize = 64;

#[derive(Clone, PartialEq)]
pub enum Table {
    Tensor(Same<Source>, Naming),
    Arrays(Moment),
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub table: Table,
}

/// Laying a table out takes as long as the picture, and nobody hears one that is about to change.
#[component]
pub fn Unseen(Props { table }: &Props) -> Html {
    let root = use_node_ref();
    use_effect_with(
        table.clone(),
        with!(root, table => move |_: &Table| {
            let markup = move || match &table {
                Table::Tensor(source, naming) => tensor_table(source, *naming),
                Table::Arrays(moment) => arrays_table(moment.frame()),
            };
            let write = move || root.cast::<Element>().iter().for_each(|root| root.set_inner_html(&markup()));
            let timer = Timeout::new(REST, write);
            move || drop(timer)
        }),
    );
    html!(<div class="unseen" ref={root} />)
}

/// Rows of a heading and cells. As markup it costs one call to the browser, however long it is.
fn table(
    caption: &str,
    columns: impl Iterator<Item = u64>,
    rows: impl Iterator<Item = (String, Vec<String>)>,
) -> String {
    let row = |(heading, cells): (String, Vec<String>)| {
        format!("<tr><th scope=row>{}<td>{}", escape(&heading), cells.join("<td>"))
    };
    format!(
        "<table><caption>{}</caption><tr><td><th scope=col>{}{}</table>",
        escape(caption),
        join(columns, "<th scope=col>"),
        join(rows.map(row), ""),
    )
}

/// A row for each combination of all coordinates but the last.
fn tensor_table(source: &Source, naming: Naming) -> String {
    let Some(tensor) = source.drawable().filter(|tensor| tensor.shape().cells() > 0) else {
        return String::new();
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
fn arrays_table(frame: Frame) -> String {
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
