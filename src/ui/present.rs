//! The bar that replaces the header while presenting.

use yew::prelude::*;

use super::format::preset_choices;
use super::state::{Action, Session};
use super::widgets::{checkbox, select};
use crate::session::{Edit, Panel, Tab, View};

pub fn presenting_bar(session: &Session) -> Html {
    let (document, view) = (&session.document, &session.document.view);
    let toggle = |&panel: &Panel| {
        let on_switch = session.looks(move |view, on| {
            *view = view.with_panel(panel, on);
            Ok(())
        });
        checkbox(panel.key(), view.shows(panel), on_switch)
    };
    let leave = Action::Look(View { presenting: false, panels: Vec::new(), ..view.clone() });
    html! {
        <header class="choices">
            <h1>{"sparsescope"}</h1>
            {for view.tab.panels().iter().map(toggle)}
            if view.tab == Tab::Storage {
                {select("Format", preset_choices(document.encoding.rank()), &document.encoding, session.edits(Edit::Encoding))}
            }
            <button class="push" onclick={session.on(leave)}>{"Stop presenting"}</button>
        </header>
    }
}
