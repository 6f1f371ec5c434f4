//! The bar that replaces the header while presenting, and the keys of a clicker.

use web_sys::{Element, KeyboardEventInit};
use yew::prelude::*;

use super::format::preset_choices;
use super::state::{Action, Session};
use super::widgets::{checkbox, select};
use crate::session::{Edit, Panel, Tab};

pub fn presenting_bar(session: &Session) -> Html {
    let (document, view) = (&session.document, &session.document.view);
    let toggle = |&panel: &Panel| {
        let on_switch = session.looks(move |view, on| {
            *view = view.with_panel(panel, on);
            Ok(())
        });
        checkbox(panel.key(), view.shows(panel), on_switch)
    };
    html! {
        <header class="choices">
            <h1>{"sparsescope"}</h1>
            {for view.tab.panels().iter().map(toggle)}
            if view.tab == Tab::Storage {
                {select("Format", preset_choices(document.encoding.rank()), &document.encoding, session.edits(Edit::Encoding))}
            }
            <button class="push" onclick={session.on(Action::StopPresenting)}>{"Stop presenting"}</button>
        </header>
    }
}

/// While presenting, Escape stops and the timeline's keys work from anywhere.
pub fn presenting_key(event: &KeyboardEvent) -> Option<Action> {
    let page = gloo_utils::document().query_selector(".presenting").ok()??;
    let (key, target) = (event.key(), event.target_dyn_into::<Element>()?);
    let is_outside = |parts: &str| matches!(target.closest(parts), Ok(None));
    match &*key {
        "Escape" if is_outside(".drawing, dialog") => return Some(Action::StopPresenting),
        "PageUp" | "PageDown" if is_outside(".timeline") => {}
        "ArrowLeft" | "ArrowRight" | "Home" | "End"
            if is_outside(".timeline, .drawing, dialog") => {}
        _ => return None,
    }
    let (slider, init) = (page.query_selector("[role=slider]").ok()??, KeyboardEventInit::new());
    init.set_key(&key);
    init.set_bubbles(true);
    event.prevent_default();
    slider
        .dispatch_event(
            &KeyboardEvent::new_with_keyboard_event_init_dict("keydown", &init).ok()?.into(),
        )
        .ok();
    None
}
