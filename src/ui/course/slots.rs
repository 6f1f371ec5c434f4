//! One table of an exercise. The arrow keys move from slot to slot.

use web_sys::{HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::{code, listing};
use crate::course::{Input, Layout, PICKED, Table};
use crate::ui::widgets::focus_on;
use crate::ui::with;

/// How many colours the palette has for levels.
const TONES: usize = 6;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub table: Table,
    /// The part of the answer that belongs to these slots.
    pub answer: Vec<String>,
    /// The slot to light.
    pub wrong: Option<usize>,
    pub on_change: Callback<(usize, String)>,
}

#[component]
pub fn Slots(props: &Props) -> Html {
    // Of the slots to pick, only the one that last had the focus is a stop for the Tab key.
    let (root, stop, table) = (use_node_ref(), use_state_eq(|| 0), &props.table);
    let slot = |at: usize| {
        let (is_wrong, name) = (props.wrong == Some(at), table.name(at));
        let (class, text) = (classes!("slot", is_wrong.then_some("wrong")), &table.slots[at]);
        let (onkeydown, data_at) = (arrows(&root, table.layout, at), at.to_string());
        let invalid = is_wrong.then_some("true");
        match (table.input, table.layout) {
            (Input::Read, _) => html!(<span {class}>{text}</span>),
            (Input::Type, Layout::Lines) => {
                let oninput = props.on_change.reform(move |event: InputEvent| {
                    (at, event.target_unchecked_into::<HtmlTextAreaElement>().value())
                });
                html!(<textarea {class} rows="8" spellcheck="false" autocapitalize="off" aria-label={table.title.clone()} aria-invalid={invalid} value={props.answer[at].clone()} {oninput} />)
            }
            (Input::Type, _) => {
                let oninput = props.on_change.reform(move |event: InputEvent| {
                    (at, event.target_unchecked_into::<HtmlInputElement>().value())
                });
                let onfocus =
                    |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
                html!(<input {class} type="text" inputmode="numeric" autocomplete="off" data-at={data_at} aria-label={name} aria-invalid={invalid} value={props.answer[at].clone()} {oninput} {onfocus} {onkeydown} />)
            }
            (Input::PickOne | Input::PickMany, layout) => {
                let is_picked = !props.answer[at].is_empty();
                let toggled = if is_picked { "" } else { PICKED };
                html! {
                    <button {class} type="button" data-at={data_at} tabindex={if *stop == at { "0" } else { "-1" }}
                        aria-label={if text.is_empty() { name } else { format!("{name}: {text}") }}
                        aria-pressed={is_picked.to_string()}
                        onclick={props.on_change.reform(move |_| (at, toggled.to_owned()))}
                        onfocus={with!(stop => move |_| stop.set(at))} {onkeydown}>
                        if layout == Layout::Lines { {code(text)} } else { {text} }
                    </button>
                }
            }
        }
    };
    let all = 0..table.slots.len();
    let (tone, body) = match (table.layout, table.input) {
        (Layout::Array(array), _) => (
            array.level().map_or("value".to_owned(), |level| (level % TONES).to_string()),
            html!(<ol class="array">for at in all { <li><small aria-hidden="true">{at}</small>{slot(at)}</li> }</ol>),
        ),
        (Layout::Grid(columns), _) => {
            ("value".to_owned(), grid(all.len() / columns, columns, slot))
        }
        (Layout::Lines, input) => (
            "muted".to_owned(),
            match input {
                Input::Read => listing(table.slots.iter().map(String::as_str)),
                Input::Type => all.map(slot).collect(),
                _ => html!(<ol class="listing">for at in all { <li>{slot(at)}</li> }</ol>),
            },
        ),
    };
    html! {
        <div class={classes!("slots", format!("tone-{tone}"))} role="group" aria-label={table.title.clone()} ref={root}>
            <code class="toned" aria-hidden="true">{&table.title}</code>
            {body}
        </div>
    }
}

fn grid(rows: usize, columns: usize, slot: impl Fn(usize) -> Html) -> Html {
    html! {
        <table>
            <tr><td />for column in 0..columns { <th scope="col">{column}</th> }</tr>
            for row in 0..rows {
                <tr>
                    <th scope="row">{row}</th>
                    for column in 0..columns { <td>{slot(row * columns + column)}</td> }
                </tr>
            }
        </table>
    }
}

fn arrows(root: &NodeRef, layout: Layout, at: usize) -> Callback<KeyboardEvent> {
    let row = if let Layout::Grid(columns) = layout { columns } else { 1 };
    Callback::from(with!(root => move |event: KeyboardEvent| {
        let to = match event.key().as_str() {
            _ if event.alt_key() || event.meta_key() => return,
            "ArrowLeft" => at.wrapping_sub(1),
            "ArrowRight" => at + 1,
            "ArrowUp" => at.wrapping_sub(row),
            "ArrowDown" => at + row,
            _ => return,
        };
        event.prevent_default();
        focus_on(&root, &format!("[data-at='{to}']"));
    }))
}
