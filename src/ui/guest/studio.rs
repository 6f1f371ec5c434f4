//! The studio module's root: a figure of a program, or one of the playground's own tabs.

use yew::prelude::*;

use super::Props;
use super::figure::ProgramFigure;
use crate::session::{Document, Edit, Tab};
use crate::ui::course::Course;
use crate::ui::ranking::Ranking;
use crate::ui::slices::Slices;
use crate::ui::state::{Action, Role, Session};
use crate::ui::{Same, with};

/// As a tab it keeps no document: it reports each change, and the playground sends the result.
#[component]
pub fn Studio(props: &Props) -> Html {
    let Some(Ok(document)) = props.get("tab").as_deref().map(Document::from_json) else {
        return html!(<ProgramFigure ..props.clone() />);
    };
    let (document, report) = (Same::new(document), props.report.clone());
    let send = Callback::from(with!(document, report => move |action| {
        let mut next = Document::clone(&document);
        let kind = match action {
            Action::Edit(Edit::Program(snippet, joins)) => {
                next.snippet = snippet.into();
                if joins { "typed" } else { "program" }
            }
            Action::Edit(Edit::Encoding(encoding)) => {
                next.encoding = encoding;
                "encoding"
            }
            Action::Edit(Edit::Compared(compared)) => {
                next.compared = compared;
                "compared"
            }
            Action::Look(view) => {
                next.view = view;
                "view"
            }
            Action::Step(step) => {
                *next.view.step_mut() = Some(step);
                "view"
            }
            Action::Undo => "undo",
            Action::Redo => "redo",
            _ => return,
        };
        report.emit((kind, next.to_json()));
    }));
    let (tab, can_go) = (document.view.tab, (props.has("undo"), props.has("redo")));
    let (session, on_state) = (
        Session { document, send, can_go, role: Role::Page },
        report.reform(|state: &str| ("state", state.to_owned())),
    );
    match tab {
        Tab::Compare => {
            html!(<Ranking {session} {on_state} advice={props.get("advice").unwrap_or_default()} />)
        }
        Tab::Lessons => html!(<Course {session} {on_state} />),
        _ => html!(<Slices {session} {on_state} turn={props.turn} />),
    }
}
