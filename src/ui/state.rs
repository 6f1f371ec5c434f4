//! The document, what follows from it, and the actions that change it.

use std::rc::Rc;

use web_sys::Blob;
use yew::Callback;

use super::Same;
use super::remote::{Heard, Large, News, Remote};
use crate::session::{Appraisal, Document, Edit, History, Input, Picture, Source, View};
use crate::storage::Array;
use crate::tensor::Random;
use crate::walk::Walk;
use crate::words::tuple;
use crate::{Error, Tensor};

/// Everything that a component can ask for.
#[derive(Clone)]
pub enum Action {
    Edit(Edit),
    /// The encoding's text box lost the focus.
    LeaveText,
    Look(View),
    Step(usize),
    Undo,
    Redo,
    /// A file is probably about to be opened.
    Prepare,
    Open(String, Blob),
    Random(Random),
    /// Go on with a corner of a big tensor.
    Corner,
    /// Fetch the slots of an array from this one on.
    Window(Array, u64),
    Refuse(Error),
    Dismiss,
    Heard(Heard),
}

/// The document and the way to change it, as every panel gets them.
#[derive(Clone, PartialEq)]
pub struct Session {
    pub document: Same<Document>,
    pub send: Callback<Action>,
}

impl Session {
    /// A listener that sends one action.
    pub fn on<E>(&self, action: Action) -> Callback<E> {
        self.send.reform(move |_| action.clone())
    }

    /// A listener that makes an edit from what it is given.
    pub fn edits<T>(&self, edit: impl Fn(T) -> Edit + 'static) -> Callback<T> {
        self.send.reform(move |given| Action::Edit(edit(given)))
    }

    /// A listener that changes the view, or shows why it cannot.
    pub fn looks<T>(
        &self,
        change: impl Fn(&mut View, T) -> crate::Result<()> + 'static,
    ) -> Callback<T> {
        let document = self.document.clone();
        self.send.reform(move |given| {
            let mut view = document.view.clone();
            change(&mut view, given).map_or_else(Action::Refuse, |()| Action::Look(view))
        })
    }
}

/// The encoding as it is being typed, and its fault.
#[derive(Clone, PartialEq)]
pub struct Draft {
    pub text: String,
    pub error: Option<Error>,
}

pub struct State {
    pub history: History,
    pub draft: Option<Draft>,
    /// Why the last action was refused.
    pub refusal: Option<Error>,
    /// What the page worked out by itself, unless a worker holds the arrays.
    pub picture: Option<Picture>,
    /// The last walk of this tensor that could be made. It stays while the encoding fails.
    pub walk: Option<Same<Walk>>,
    pub remote: Remote,
    /// The document that the picture was made from.
    pictured: Option<Rc<Document>>,
}

impl State {
    pub fn new(history: History, hear: Callback<Heard>) -> Self {
        let remote = Remote::new(hear);
        let mut state = Self {
            history,
            remote,
            draft: None,
            refusal: None,
            picture: None,
            walk: None,
            pictured: None,
        };
        state.follow();
        state
    }

    pub fn document(&self) -> &Rc<Document> {
        self.history.document()
    }

    /// What the worker knows, if it is the worker that holds the arrays.
    pub fn large(&self) -> Option<&Same<Large>> {
        self.remote.large().filter(|_| self.picture.is_none())
    }

    pub fn appraisal(&self) -> Option<&Appraisal> {
        let of_worker = || self.large()?.appraisal.as_ref();
        self.picture.as_ref().map(|picture| &picture.appraisal).or_else(of_worker)
    }

    /// The value of `data-state`.
    pub fn status(&self) -> &'static str {
        let typed = self.draft.as_ref().and_then(|draft| draft.error.as_ref());
        let built = self.appraisal().and_then(|appraisal| appraisal.error.as_ref());
        match typed.or(self.refusal.as_ref()).or(built) {
            _ if self.remote.task().is_some() => "busy",
            Some(_) => "error",
            None => "ready",
        }
    }

    pub fn act(&mut self, action: Action) {
        match action {
            Action::Edit(Edit::Text(text)) => {
                let error = self.history.edit(Edit::Text(text.clone())).err();
                (self.draft, self.refusal) = (Some(Draft { text, error }), None);
            }
            Action::Edit(edit) => {
                if matches!(edit, Edit::Example(_)) {
                    self.remote.cancel_opening();
                }
                self.edit(edit);
            }
            Action::LeaveText => drop(self.draft.take_if(|draft| draft.error.is_none())),
            Action::Look(view) => {
                self.history.look(view);
                self.refusal = None;
            }
            Action::Step(step) => {
                self.history.look(View { step: Some(step), ..self.document().view.clone() });
            }
            Action::Undo => self.travel(History::undo),
            Action::Redo => self.travel(History::redo),
            Action::Prepare => self.remote.prepare(),
            Action::Open(name, blob) => {
                let number = self.remote.keep(blob);
                self.remote.open(name.clone(), Input::File { name, number });
            }
            Action::Random(random) => {
                self.remote.open(format!("Random, seed {}", random.seed), Input::Random(random));
            }
            Action::Corner => self.remote.ask_for_corner(),
            Action::Window(array, start) => self.remote.ask_for_window(array, start),
            Action::Refuse(error) => self.refusal = Some(error),
            Action::Dismiss => {
                self.remote.cancel_opening();
                self.refusal = None;
            }
            Action::Heard(heard) => match self.remote.hear(heard) {
                Some(News::Opened(source)) => self.edit(Edit::Source(source)),
                Some(News::Reopened(source)) => self.history.learn(source),
                Some(News::Corner(tensor, origin)) => self.take_corner(tensor, &origin),
                Some(News::Failed(error)) => self.refusal = Some(error),
                None => {}
            },
        }
        self.follow();
    }

    fn edit(&mut self, edit: Edit) {
        (self.draft, self.refusal) = (None, self.history.edit(edit).err());
    }

    fn travel(&mut self, way: fn(&mut History)) {
        way(&mut self.history);
        (self.draft, self.refusal) = (None, None);
    }

    fn take_corner(&mut self, tensor: Tensor, origin: &[u64]) {
        let name = format!("Corner of {}", self.document().source.name);
        let note = format!("Cut out from cell {} on; Undo brings the whole back.", tuple(origin));
        self.edit(Edit::Source(Source::held(name, vec![note], tensor)));
    }

    /// Brings the picture or the worker up to date with the document.
    fn follow(&mut self) {
        let document = Rc::clone(self.document());
        let before = self.pictured.replace(Rc::clone(&document));
        if before.as_ref().is_some_and(|before| before.pictures_alike(&document)) {
            return;
        }
        let (source, view) = (&document.source, &document.view);
        let picture = |tensor: &Rc<Tensor>| {
            Picture::new(
                tensor,
                &document.encoding,
                document.stored_element(),
                Some(&view.plan),
                view.naming,
            )
        };
        self.picture = source.drawable().map(picture).filter(|picture| !picture.is_too_long());
        let is_akin = before.is_some_and(|before| {
            (&before.source.name, &before.source.shape) == (&source.name, &source.shape)
        });
        let last = self.walk.take().filter(|_| is_akin);
        self.walk =
            self.picture.as_ref().and_then(|picture| picture.walk.clone().map(Same).or(last));
        self.remote.follow(self.picture.is_none().then_some(document));
    }
}
