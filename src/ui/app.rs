//! The playground: a header and the open tab.

use std::rc::Rc;

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use yew::prelude::*;

use super::Same;
use super::compare::Compare;
use super::format::FormatPanel;
use super::guest::{Hosted, prefetch};
use super::header::Header;
use super::large::LargeStage;
use super::listeners::listen;
use super::page::Page;
use super::present::presenting_bar;
use super::shortcuts::shortcuts;
use super::source::SourcePanel;
use super::stage::Stage;
use super::state::{Action, Role, Session};
use super::widgets::alert;
use crate::session::Tab;

/// How long the page has to rest before the other tabs are fetched, which would slow a load.
const IDLE_MS: u32 = 3000;

/// The whole page.
pub struct App {
    page: Page,
    send: Callback<Action>,
    /// What the module that draws a tab last said of its state.
    hosted: &'static str,
    on_hosted: Callback<&'static str>,
    shows_keys: bool,
    idle: Option<Timeout>,
    _listeners: Vec<EventListener>,
}

/// An [`Action`], as the app's message.
pub struct Message(Action);

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let send = context.link().callback(Message);
        Self {
            page: Page::new(send.clone()),
            hosted: "busy",
            on_hosted: send.reform(Action::Hosted),
            shows_keys: false,
            idle: None,
            _listeners: listen(&send),
            send,
        }
    }

    fn update(&mut self, _: &Context<Self>, Message(action): Message) -> bool {
        let (shows, tab) =
            (!matches!(action, Action::Prepare), self.page.state.document().view.tab);
        match action {
            Action::Hosted(state) => return std::mem::replace(&mut self.hosted, state) != state,
            Action::Keys(shown) => self.shows_keys = shown,
            action => self.page.act(action),
        }
        if self.page.state.document().view.tab != tab {
            self.hosted = "busy";
        }
        shows
    }

    fn view(&self, _: &Context<Self>) -> Html {
        let (page, state) = (&self.page, &self.page.state);
        let session = Session {
            document: Same(Rc::clone(state.document())),
            send: self.send.clone(),
            can_go: state.history.can_go(),
            role: Role::Page,
        };
        let (tab, presenting) = (session.document.view.tab, session.document.view.presenting);
        let source = html!(<SourcePanel session={session.clone()} task={page.remote.task()} refusal={state.refusal.clone()} tried={page.tried.clone()} />);
        let advice = page.remote.large().and_then(|large| large.advice.clone());
        let hosted = html!(<Hosted key={tab.key()} session={session.clone()} on_state={&self.on_hosted} {advice} />);
        let body = match tab {
            Tab::Storage => self.storage(&session, source),
            Tab::Compare => {
                let is_stopped = page.remote.task().is_none()
                    && page.remote.large().map_or(
                        session.document.source.tensor().is_none()
                            && !session.document.source.is_missing(),
                        |large| large.is_paused,
                    );
                let ranking = html! {
                    <>
                        if is_stopped {
                            <p class="choices resume">{"The search was stopped."}<button onclick={session.on(Action::Resume)}>{"Go on"}</button></p>
                        }
                        <>{hosted}</>
                    </>
                };
                html!(<Compare session={session.clone()} {source} {ranking} />)
            }
            Tab::Slices | Tab::Lessons => hosted,
        };
        let status = if page.status() == "ready" && tab != Tab::Storage {
            self.hosted
        } else {
            page.status()
        };
        // The source panel shows refusals where there is one.
        let refusal = state
            .refusal
            .as_ref()
            .filter(|_| presenting || matches!(tab, Tab::Slices | Tab::Lessons));
        let dismiss =
            html!(<button class="link" onclick={session.on(Action::Dismiss)}>{"Dismiss"}</button>);
        html! {
            <div class={classes!("app", "playground", presenting.then_some("presenting"))} data-state={status}>
                if presenting {
                    {presenting_bar(&session)}
                } else {
                    <Header session={session.clone()} on_keys={session.on(Action::Keys(true))} />
                }
                {refusal.map(|error| alert(error, true, dismiss)).unwrap_or_default()}
                <main id="tab" aria-label={tab.title()}>{body}</main>
                if self.shows_keys {
                    {shortcuts(session.on(Action::Keys(false)))}
                }
            </div>
        }
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        self.idle = Some(Timeout::new(IDLE_MS, || prefetch(false)));
        if self.page.state.document().view.presenting {
            prefetch(true);
        }
    }
}

impl App {
    fn storage(&self, session: &Session, source: Html) -> Html {
        let (state, document) = (&self.page.state, &session.document);
        html! {
            <>
                <div class="side">
                    {source}
                    <FormatPanel
                        encoding={document.encoding.clone()}
                        element={document.stored_element()}
                        names={document.view.naming.names}
                        draft={state.draft.clone()}
                        appraisal={self.page.appraisal().cloned()}
                        send={&self.send}
                    />
                </div>
                if let Some(picture) = &state.picture {
                    <Stage<true> session={session.clone()} walk={state.walk.clone()} stale={picture.walk.is_none()} refusal={picture.refusal.clone()} />
                } else {
                    <LargeStage session={session.clone()} large={self.page.remote.large().cloned()} is_busy={self.page.remote.task().is_some()} />
                }
            </>
        }
    }
}
