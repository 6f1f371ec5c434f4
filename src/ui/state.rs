//! The document, what follows from it, and the actions that change it.

use std::rc::Rc;

use web_sys::Blob;
use yew::Callback;

use super::Same;
use super::remote::Heard;
use crate::io::Export;
use crate::session::{Document, Edit, History, Input, Picture, Request, Tab, View};
use crate::walk::{Recorder, Walk};
use crate::{Error, Tensor};

/// Everything that a component can ask for.
#[derive(Clone)]
pub enum Action {
    Edit(Edit),
    /// The encoding's text box lost the focus.
    LeaveText,
    Look(View),
    Step(usize),
    StopPresenting,
    Undo,
    Redo,
    /// A file is probably about to be opened.
    Prepare,
    Open(String, Blob),
    /// Have a worker get a tensor, which will have this name.
    Read(String, Input),
    /// Ask the worker that holds a big tensor.
    Ask(Request),
    /// Stop what a worker is doing.
    Cancel,
    /// Take it up again.
    Resume,
    /// Show or hide the list of keys.
    Keys(bool),
    /// The state of a tab that another module draws.
    Hosted(&'static str),
    /// Write a big tensor to a file.
    Export(Export),
    Refuse(Error),
    Dismiss,
    Heard(Heard),
}

/// The document and the way to change it, as every panel gets them.
#[derive(Clone, PartialEq)]
pub struct Session {
    pub document: Same<Document>,
    pub send: Callback<Action>,
    /// Whether there is something to undo, and something to redo.
    pub can_go: (bool, bool),
    pub role: Role,
}

/// Where the panels are.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Page,
    Figure { editable: bool, autoplay: bool },
}

impl Role {
    pub fn can_edit(self) -> bool {
        matches!(self, Self::Page | Self::Figure { editable: true, .. })
    }

    pub fn autoplays(self) -> bool {
        matches!(self, Self::Figure { autoplay: true, .. })
    }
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

/// What a page or a figure works out by itself. Files and big tensors are the app's concern.
pub struct State {
    record: Recorder,
    pub history: History,
    pub draft: Option<Draft>,
    /// Why the last action was refused.
    pub refusal: Option<Error>,
    /// The arrays and their walk, unless they are too big to draw.
    pub picture: Option<Picture>,
    /// The last walk of this tensor that could be made. It stays while the encoding fails.
    pub walk: Option<Same<Walk>>,
    /// The document that the picture was made from.
    pictured: Option<Rc<Document>>,
}

impl State {
    pub fn new(document: Document, record: Recorder) -> Self {
        let mut state = Self {
            record,
            history: document.into(),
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

    pub fn act(&mut self, action: Action) {
        match action {
            Action::Edit(Edit::Text(text)) => {
                let error = self.history.edit(Edit::Text(text.clone())).err();
                (self.draft, self.refusal) = (Some(Draft { text, error }), None);
            }
            Action::Edit(edit) => {
                (self.draft, self.refusal) = (None, self.history.edit(edit).err())
            }
            Action::LeaveText => drop(self.draft.take_if(|draft| draft.error.is_none())),
            Action::Look(view) => {
                self.history.look(view);
                self.refusal = None;
            }
            Action::Step(step) => {
                let mut view = self.document().view.clone();
                *view.step_mut() = Some(step);
                self.history.look(view);
            }
            Action::StopPresenting => {
                let view = self.document().view.clone();
                self.history.look(View { presenting: false, panels: Vec::new(), ..view });
            }
            Action::Undo => self.travel(History::undo),
            Action::Redo => self.travel(History::redo),
            Action::Refuse(error) => self.refusal = Some(error),
            Action::Dismiss => self.refusal = None,
            _ => {}
        }
        self.follow();
    }

    fn travel(&mut self, way: fn(&mut History)) {
        way(&mut self.history);
        (self.draft, self.refusal) = (None, None);
    }

    /// Brings the picture up to date with the document.
    pub fn follow(&mut self) {
        let document = Rc::clone(self.document());
        let is_current =
            self.pictured.as_ref().is_some_and(|before| before.pictures_alike(&document));
        if is_current || document.view.tab == Tab::Slices {
            return;
        }
        let (before, source, view) =
            (self.pictured.replace(Rc::clone(&document)), &document.source, &document.view);
        let picture = |tensor: &Rc<Tensor>| {
            Picture::new(
                tensor,
                &document.encoding,
                document.stored_element(),
                Some((&view.plan, self.record)),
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
    }
}
