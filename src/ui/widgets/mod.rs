//! Small controls that know nothing of tensors.

mod dialog;
mod editor;
mod field;
mod select;

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlInputElement};
use yew::prelude::*;

pub use self::dialog::{Copyable, Dialog};
pub use self::editor::{Band, Editor, Mark, coloured};
pub use self::field::Field;
pub use self::select::{Choice, choice, select};
use crate::Error;
use crate::words::{Emphasis, capitalised, emphasised};

/// A card with a title, and a few words or controls beside it.
pub fn panel(class: &'static str, title: &'static str, aside: Html, body: Html) -> Html {
    html! {
        <section class={classes!("panel", class)}>
            <div class="heading"><h2>{title}</h2>{aside}</div>
            {body}
        </section>
    }
}

/// A sentence with its `**bold**` and `` `code` `` marks applied.
pub fn prose(sentence: &str) -> Html {
    let part = |(emphasis, text): (Emphasis, &str)| match emphasis {
        Emphasis::Plain => html!({ text }),
        Emphasis::Bold => html!(<b>{text}</b>),
        Emphasis::Code => html!(<code>{text}</code>),
    };
    emphasised(sentence).map(part).collect()
}

/// An error, and buttons for the way forward. `quote` shows the line at fault.
pub fn alert(error: &Error, quote: bool, buttons: Html) -> Html {
    let sentence = match (&error.origin, error.line()) {
        (Some(_), Some(_)) => format!(", {error}."),
        (Some(_), None) => format!(": {error}."),
        (None, Some(_)) => format!("At {error}."),
        (None, None) => capitalised(&format!("{error}.")),
    };
    let place = error.place.as_ref().filter(|place| quote && !place.quote.is_empty());
    html! {
        <div class="alert" role="alert">
            <p><b>{error.origin.clone()}</b>{prose(&sentence)}</p>
            if let Some(place) = place {
                <pre>
                    {&place.quote[..place.mark.start]}
                    <span class="fault">{&place.quote[place.mark.clone()]}</span>
                    {&place.quote[place.mark.end..]}
                </pre>
            }
            {buttons}
        </div>
    }
}

pub fn checkbox(label: &str, checked: bool, on_switch: Callback<bool>) -> Html {
    let onchange = on_switch
        .reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().checked());
    html!(<label class="check"><input type="checkbox" {checked} {onchange} />{label}</label>)
}

/// A listener that sets a state to what it is given.
pub fn sets<T: 'static>(state: &UseStateHandle<T>) -> Callback<T> {
    let state = state.setter();
    Callback::from(move |value| state.set(value))
}

pub fn undo_and_redo(
    can_go: (bool, bool),
    undo: Callback<MouseEvent>,
    redo: Callback<MouseEvent>,
) -> Html {
    html! {
        <span>
            <button class="icon" aria-label="Undo" title="Undo" disabled={!can_go.0} onclick={undo}>{"↶"}</button>
            <button class="icon" aria-label="Redo" title="Redo" disabled={!can_go.1} onclick={redo}>{"↷"}</button>
        </span>
    }
}

/// Moves the focus to the first match inside `within`.
pub fn focus_on(within: &NodeRef, selector: &str) {
    let found = within.cast::<Element>().and_then(|within| within.query_selector(selector).ok()?);
    found.and_then(|found| found.unchecked_into::<HtmlElement>().focus().ok());
}

/// Sends all of a pointer's events to `element` until it is released.
pub fn capture(element: &NodeRef, event: &PointerEvent) {
    element
        .cast::<Element>()
        .and_then(|element| element.set_pointer_capture(event.pointer_id()).ok());
}

/// The boxes of an element's children on screen.
pub fn child_boxes(parent: &NodeRef) -> Vec<web_sys::DomRect> {
    let first = parent.cast::<Element>().and_then(|parent| parent.first_element_child());
    std::iter::successors(first, Element::next_element_sibling)
        .map(|child| child.get_bounding_client_rect())
        .collect()
}
