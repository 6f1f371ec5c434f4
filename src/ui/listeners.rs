//! The listeners that belong to the whole page.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DataTransfer, Element};
use yew::prelude::*;

use super::present::presenting_key;
use super::source::{open_file, open_text};
use super::state::Action;

/// Drop and paste anywhere, and the keys that work outside text boxes.
pub fn listen(send: &Callback<Action>) -> Vec<EventListener> {
    let on = |name: &'static str, action: fn(&Event) -> Option<Action>| {
        let (send, options) = (send.clone(), EventListenerOptions::enable_prevent_default());
        EventListener::new_with_options(&gloo_utils::window(), name, options, move |event| {
            if let Some(action) = action(event) {
                event.prevent_default();
                send.emit(action);
            }
        })
    };
    vec![
        on("dragover", |event| {
            let types = event.dyn_ref::<DragEvent>()?.data_transfer()?.types();
            types.includes(&"Files".into(), 0).then_some(Action::Prepare)
        }),
        on("drop", |event| first_file(&event.dyn_ref::<DragEvent>()?.data_transfer()?)),
        on("paste", |event| {
            let data = event
                .dyn_ref::<ClipboardEvent>()
                .filter(|_| !is_typing(event))?
                .clipboard_data()?;
            let text = data.get_data("text").ok().filter(|text| !text.trim().is_empty());
            text.and_then(|text| open_text(&text, "Pasted text")).or_else(|| first_file(&data))
        }),
        on("keydown", |event| {
            let key = event.dyn_ref::<KeyboardEvent>().filter(|_| !is_typing(event))?;
            match (key.ctrl_key() || key.meta_key(), key.key().to_ascii_lowercase().as_str()) {
                (true, "z") if !key.shift_key() => Some(Action::Undo),
                (true, "z" | "y") => Some(Action::Redo),
                (false, "?") => Some(Action::Keys(true)),
                (false, _) if !key.alt_key() => presenting_key(key),
                _ => None,
            }
        }),
    ]
}

fn first_file(data: &DataTransfer) -> Option<Action> {
    data.files()?.get(0).map(open_file)
}

fn is_typing(event: &Event) -> bool {
    // The path, unlike the target, leads into a figure.
    let target = event.composed_path().get(0).dyn_into::<Element>().ok();
    target.is_some_and(|target| target.matches("textarea, input[type=text]").unwrap_or(false))
}
