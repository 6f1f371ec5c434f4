//! The inside of a `<sparse-scope>`: a document of its own, made from the element's attributes.

use std::rc::Rc;

use yew::prelude::*;

use super::Props;
use crate::encoding::Preset;
use crate::scene::Theme;
use crate::session::{Document, Edit, Panel, Tab, View};
use crate::ui::Same;
use crate::ui::format::preset_choices;
use crate::ui::slices::Slices;
use crate::ui::stage::Stage;
use crate::ui::state::{Action, Role, Session, State};
use crate::ui::widgets::{alert, select};
use crate::walk::{LIMITS, Walk};
use crate::{Error, Result};

/// A figure of a tensor being built, which can only be looked at.
pub type BasicFigure = Figure<false, false>;
/// Any figure of storage.
pub type StorageFigure = Figure<false, true>;
/// A figure of a program.
pub type ProgramFigure = Figure<true, true>;

/// Each sort of figure is in a module of its own, so that a page downloads only what it shows.
pub struct Figure<const PROGRAM: bool, const FULL: bool> {
    state: Result<State>,
    send: Callback<Action>,
}

/// An [`Action`], as a figure's message.
pub struct Message(Action);

impl<const PROGRAM: bool, const FULL: bool> Figure<PROGRAM, FULL> {
    fn start(document: Document) -> State {
        State::new(document, if FULL { Walk::record } else { Walk::record_build })
    }

    fn document(props: &Props) -> Result<Document> {
        props
            .get("theme")
            .map(|theme| theme.parse::<Theme>())
            .transpose()
            .map_err(|error| error.within("theme"))?;
        let get = |name: &str| props.get(name);
        let mut document = if FULL {
            Document::from_attributes(get)
        } else {
            Document::default().with_attributes(get)
        }?;
        let view = &mut document.view;
        view.tab = if view.tab == Tab::Slices { Tab::Slices } else { Tab::Storage };
        if !view.tab.panels().iter().any(|panel| view.panels.contains(panel)) {
            view.panels = Panel::OF_A_FIGURE.into();
        }
        Ok(document)
    }

    fn failure(&self) -> Option<Error> {
        let state = match &self.state {
            Ok(state) => state,
            Err(error) => return Some(error.clone()),
        };
        let too_big =
            || Error::new(format!("this tensor is too big for a figure: the limits are {LIMITS}"));
        let built = state.picture.as_ref().map_or_else(
            || Some(too_big()),
            |picture| picture.appraisal.error.clone().or(picture.refusal.clone()),
        );
        state.refusal.clone().or(built.filter(|_| !PROGRAM))
    }

    /// Whether the document is of the kind that this module shows.
    fn is_ours(&self) -> bool {
        self.state
            .as_ref()
            .map_or(true, |state| (state.document().view.tab == Tab::Slices) == PROGRAM)
    }
}

impl<const PROGRAM: bool, const FULL: bool> Component for Figure<PROGRAM, FULL> {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        Self {
            state: Self::document(context.props()).map(Self::start),
            send: context.link().callback(Message),
        }
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let props = context.props();
        let differs = |name: &&str| *name != "step" && props.get(name) != old.get(name);
        match (Self::document(props), &mut self.state) {
            // Another step leaves the reader's edits alone.
            (Ok(mut document), Ok(state)) if !Document::ATTRIBUTES.iter().any(differs) => {
                if props.get("step") != old.get("step") {
                    let mut view = state.document().view.clone();
                    *view.step_mut() = *document.view.step_mut();
                    state.act(Action::Look(view));
                }
            }
            (document, state) => *state = document.map(Self::start),
        }
        true
    }

    fn update(&mut self, _: &Context<Self>, Message(action): Message) -> bool {
        self.state.as_mut().map(|state| state.act(action)).is_ok()
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let props = context.props();
        let failure = self
            .failure()
            .filter(|_| self.is_ours())
            .map(|error| alert(&error, true, Html::default()));
        let body = self.state.as_ref().ok().filter(|_| self.is_ours()).map(|state| {
            let (document, editable) = (state.document(), FULL && props.has("editable"));
            let role = Role::Figure { editable, autoplay: props.has("autoplay") };
            let session = Session { document: Same(Rc::clone(document)), send: self.send.clone(), can_go: state.history.can_go(), role };
            let opened = Document { view: View { panels: Vec::new(), presenting: false, ..document.view.clone() }, ..Document::clone(document) };
            let format = Preset::of(&document.encoding).map_or_else(|| document.encoding.spell_map(), |preset| preset.to_string());
            html! {
                <>
                    if PROGRAM {
                        <Slices session={session.clone()} on_state={props.report.reform(|state: &str| ("state", state.to_owned()))} turn={props.turn} />
                    } else if let Some(picture) = &state.picture {
                        <Stage<FULL> session={session.clone()} walk={state.walk.clone()} stale={picture.walk.is_none()} refusal={None} />
                    }
                    <div class="foot">
                        if !PROGRAM && editable {
                            {select("Format", preset_choices(document.encoding.rank()), &document.encoding, session.edits(Edit::Encoding))}
                            <button class="link" disabled={!session.can_go.0} onclick={session.on(Action::Undo)}>{"Undo"}</button>
                        } else if !PROGRAM {
                            <code>{format}</code>
                        }
                        <a class="push" target="_blank" rel="noopener" href={format!("{}{}", props.get("playground").unwrap_or_default(), opened.to_fragment())}>
                            {"Open in playground"}
                        </a>
                    </div>
                </>
            }
        });
        html!(<div class="app figure"><div>{failure}</div>{body.unwrap_or_default()}</div>)
    }

    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        let report = match self.failure() {
            _ if !self.is_ours() => ("module", if PROGRAM { "figure" } else { "studio" }),
            Some(_) => ("state", "error"),
            // Only the program's own component knows whether its text can be read.
            None if PROGRAM => return,
            None => ("state", "ready"),
        };
        context.props().report.emit((report.0, report.1.to_owned()));
    }
}
