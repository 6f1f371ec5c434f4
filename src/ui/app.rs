//! The playground: a header, the open tab, and the listeners that belong to the whole page.

use std::rc::Rc;

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DataTransfer, Element};
use yew::prelude::*;

use super::Same;
use super::compare::Compare;
use super::format::FormatPanel;
use super::header::Header;
use super::large::LargeStage;
use super::source::{SourcePanel, open_file, open_text};
use super::stage::Stage;
use super::state::{Action, Session, State};
use crate::session::{History, Tab};

/// The whole page.
pub struct App {
    state: State,
    send: Callback<Action>,
    _listeners: Vec<EventListener>,
}

/// An [`Action`], as the app's message.
pub struct Message(Action);

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let send = context.link().callback(Message);
        let state = State::new(History::default(), send.reform(Action::Heard));
        Self { state, _listeners: listen(&send), send }
    }

    fn update(&mut self, _: &Context<Self>, Message(action): Message) -> bool {
        let shows = !matches!(action, Action::Prepare | Action::Window(..));
        self.state.act(action);
        shows
    }

    fn view(&self, _: &Context<Self>) -> Html {
        let state = &self.state;
        let session =
            Session { document: Same(Rc::clone(state.document())), send: self.send.clone() };
        let tab = session.document.view.tab;
        let source = html! {
            <SourcePanel
                source={Same(Rc::clone(&session.document.source))}
                element={session.document.stored_element()}
                can_go={state.history.can_go()}
                task={state.remote.task()}
                refusal={state.refusal.clone()}
                send={&self.send}
            />
        };
        let body = match tab {
            Tab::Storage => html! {
                <>
                    <div class="side">
                        {source}
                        <FormatPanel
                            encoding={session.document.encoding.clone()}
                            element={session.document.stored_element()}
                            names={session.document.view.naming.names}
                            draft={state.draft.clone()}
                            appraisal={state.appraisal().cloned()}
                            send={&self.send}
                        />
                    </div>
                    if let Some(picture) = &state.picture {
                        <Stage
                            session={session.clone()}
                            walk={state.walk.clone()}
                            stale={picture.walk.is_none()}
                            refusal={picture.refusal.clone()}
                        />
                    } else {
                        <LargeStage session={session.clone()} large={state.large().cloned()} />
                    }
                </>
            },
            Tab::Compare => html!(<Compare session={session.clone()} {source} />),
        };
        html! {
            <div class="app playground" data-state={state.status()}>
                <Header session={session.clone()} />
                <main id="tab" role="tabpanel" aria-label={tab.title()}>{body}</main>
            </div>
        }
    }
}

/// Drop and paste anywhere, and the keys for undo and redo outside text boxes.
fn listen(send: &Callback<Action>) -> Vec<EventListener> {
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
            match (key.ctrl_key() || key.meta_key(), key.key().to_lowercase().as_str()) {
                (true, "z") if !key.shift_key() => Some(Action::Undo),
                (true, "z" | "y") => Some(Action::Redo),
                _ => None,
            }
        }),
    ]
}

fn first_file(data: &DataTransfer) -> Option<Action> {
    data.files()?.get(0).map(open_file)
}

fn is_typing(event: &Event) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|target| target.matches("textarea, input[type=text]").unwrap_or(false))
}
