//! Changing a slice with buttons, or by dragging it on its tensor.

use yew::prelude::*;

use crate::program::{Knob, Step, point};
use crate::ui::widgets::panel;
use crate::walk::Subject;

/// New numbers for some dimensions of the offsets (0), the sizes (1) or the strides (2).
pub type Turn = (usize, Vec<(usize, i64)>);

pub fn knobs(lists: &[Vec<Knob>; 3], step: &Step, on_turn: &Callback<Turn>) -> Html {
    let row = |(list, noun): (usize, &str)| {
        let knob = |(dim, knob): (usize, &Knob)| {
            let button = |verb: &str, sign: &str, to: Option<i64>| {
                let to = to.filter(|to| *to >= i64::from(list > 0));
                let onclick =
                    on_turn.reform(move |_| (list, to.map(|to| (dim, to)).into_iter().collect()));
                html!(<button aria-label={format!("{verb} {noun} {dim}")} disabled={to.is_none()} {onclick}>{sign}</button>)
            };
            html! {
                <span class="stepper">
                    {button("Lower", "−", knob.value.map(|value| value - 1))}
                    <code>{knob.value.map_or(knob.text.clone(), |value| value.to_string())}</code>
                    {button("Raise", "+", knob.value.and_then(|value| value.checked_add(1)))}
                </span>
            }
        };
        html!(<div class="knobs"><span>{format!("{noun}s")}</span>{for lists[list].iter().enumerate().map(knob)}</div>)
    };
    let name = step
        .cards
        .iter()
        .find(|card| card.is_draggable)
        .and_then(|card| card.title.split(' ').next());
    let hint = name.map(|name| format!("or drag it and its two handles on {name}"));
    panel(
        "slice",
        "This slice",
        html!({ hint.unwrap_or_default() }),
        ["offset", "size", "stride"].into_iter().enumerate().map(row).collect(),
    )
}

/// What a drag from a cell of the slice, or from one of its handles, to another cell asks for.
pub fn dragged(step: &Step, from: Subject, to: u32) -> Option<Turn> {
    let card = step.cards.iter().find(|card| card.is_draggable)?;
    let (slice, to) = (card.window.as_ref()?, point(&card.grid.shown, to.into()));
    let (list, from) = match from {
        Subject::Handle(list) => (list, Vec::new()),
        Subject::Cell(from) => (0, point(&card.grid.shown, from.into())),
        _ => return None,
    };
    let number = |dim: usize| {
        let (offset, reach) =
            (slice.offsets[dim], (to[dim] as i64).saturating_sub(slice.offsets[dim]));
        match list {
            0 => Some(offset.saturating_add(to[dim] as i64 - from[dim] as i64)),
            1 => Some(reach.checked_div(slice.strides[dim])? + 1),
            _ => reach.checked_div(slice.sizes[dim] as i64 - 1),
        }
    };
    Some((list, (0..to.len()).filter_map(|dim| Some((dim, number(dim)?))).collect()))
}
