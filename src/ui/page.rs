//! The playground's state: a figure's, with the workers and the address bar beside it.

use std::rc::Rc;

use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;
use yew::Callback;

use super::address::Address;
use super::remote::{News, Remote};
use super::share::download;
use super::state::{Action, State};
use crate::io::Reading;
use crate::program::Snippet;
use crate::session::{Appraisal, Document, Edit, Input, Request, Source, Tab, View};
use crate::walk::Walk;
use crate::words::tuple;
use crate::{Error, Result};

/// Documents and programs are far smaller than this.
const MAX_TEXT: f64 = (4 << 20) as f64;

pub struct Page {
    pub state: State,
    pub remote: Remote,
    /// The tensor that was last asked for, which a refusal may offer to read another way.
    pub tried: Option<(String, Input)>,
    address: Address,
    send: Callback<Action>,
}

impl Page {
    pub fn new(send: Callback<Action>) -> Self {
        let linked = Address::document().transpose();
        let mut state = State::new(linked.clone().ok().flatten().unwrap_or_default(), Walk::record);
        state.refusal = linked.err();
        let address = Address::new(Rc::clone(state.document()), send.reform(show));
        let mut page = Self {
            state,
            remote: Remote::new(send.reform(Action::Heard)),
            tried: None,
            address,
            send,
        };
        page.follow();
        page
    }

    pub fn appraisal(&self) -> Option<&Appraisal> {
        let of_worker = || self.remote.large()?.appraisal.as_ref();
        self.state.picture.as_ref().map(|picture| &picture.appraisal).or_else(of_worker)
    }

    /// The value of `data-state`, leaving aside what another module draws.
    pub fn status(&self) -> &'static str {
        let typed = self.state.draft.as_ref().and_then(|draft| draft.error.as_ref());
        let built = self.appraisal().and_then(|appraisal| appraisal.error.as_ref());
        let of_tab = typed.or(built).filter(|_| self.state.document().view.tab == Tab::Storage);
        match self.state.refusal.as_ref().or(of_tab) {
            _ if self.remote.task().is_some() => "busy",
            Some(_) => "error",
            None => "ready",
        }
    }

    pub fn act(&mut self, action: Action) {
        let before = Rc::clone(self.state.document());
        let mut is_new = false;
        match action {
            Action::Prepare => self.remote.prepare(),
            Action::Open(name, blob) => self.open(name, blob),
            Action::Read(name, input) => self.read(name, input),
            Action::Ask(request) => self.ask(request),
            Action::Export(export) => self.ask(Request::Export(export, before.to_json())),
            Action::Cancel => self.remote.cancel(),
            Action::Resume => {
                self.remote.resume();
                is_new = true;
            }
            Action::Heard(heard) => {
                let news = self.remote.hear(heard);
                is_new = matches!(news, Some(News::Opened(_)));
                news.into_iter().for_each(|news| self.learn(news));
            }
            action => {
                if matches!(action, Action::Edit(Edit::Example(_) | Edit::Document(_))) {
                    self.remote.cancel_opening();
                }
                self.state.act(action);
            }
        }
        if is_new || !Rc::ptr_eq(&before, self.state.document()) {
            self.follow();
        }
    }

    fn ask(&mut self, request: Request) {
        self.remote.ask(request).unwrap_or_else(|error| self.state.refusal = Some(error));
    }

    fn read(&mut self, name: String, input: Input) {
        self.tried = Some((name.clone(), input.clone()));
        self.remote.open(name, input);
    }

    /// A `.json` file may be a saved document and an `.mlir` file a program. The rest are tensors.
    fn open(&mut self, name: String, blob: Blob) {
        let (document, send) = (Rc::clone(self.state.document()), self.send.clone());
        let input = Input::File {
            name: name.clone(),
            number: self.remote.keep(blob.clone()),
            reading: Reading::default(),
        };
        let [is_json, is_mlir] =
            [".json", ".mlir"].map(|extension| name.to_ascii_lowercase().ends_with(extension));
        if !(is_json || is_mlir) || blob.size() > MAX_TEXT {
            return self.read(name, input);
        }
        yew::platform::spawn_local(async move {
            let text = JsFuture::from(blob.text())
                .await
                .ok()
                .and_then(|text| text.as_string())
                .unwrap_or_default();
            send.emit(if is_json && text.contains("\"sparsescope\"") {
                show(Document::from_json(&text).map_err(|error| error.within(&name)))
            } else if is_mlir && (document.view.tab == Tab::Slices || text.contains("func.func")) {
                let view = View { tab: Tab::Slices, program_step: None, ..document.view.clone() };
                show(Ok(Document {
                    snippet: Rc::new(Snippet::new(&text)),
                    view,
                    ..Document::clone(&document)
                }))
            } else {
                Action::Read(name, input)
            });
        });
    }

    fn learn(&mut self, news: News) {
        let document = Rc::clone(self.state.document());
        let source = match news {
            News::Opened(source) => source,
            News::Corner(tensor, origin) => {
                let note =
                    format!("Cut out from cell {} on; Undo brings the whole back.", tuple(origin));
                Source::held(format!("Corner of {}", document.source.name), vec![note], tensor)
            }
            News::Reopened(source) => {
                self.state.history.learn(source);
                return self.state.follow();
            }
            News::Exported(export, file) => {
                return download(&document.file_name(export.extension()), &file);
            }
            News::Failed(error) => return self.state.refusal = Some(error),
        };
        if matches!(document.view.tab, Tab::Slices | Tab::Lessons) {
            self.state.act(Action::Look(View { tab: Tab::Storage, ..document.view.clone() }));
        }
        self.state.act(Action::Edit(Edit::Source(source)));
    }

    /// Brings the worker and the address up to date with the document.
    fn follow(&mut self) {
        let document = self.state.document();
        let is_drawn = match document.view.tab {
            Tab::Storage => self.state.picture.is_some(),
            _ => document.source.drawable().is_some(),
        };
        self.remote
            .follow((!is_drawn && !document.source.is_missing()).then(|| Rc::clone(document)));
        self.address.follow(document);
    }
}

fn show(document: Result<Document>) -> Action {
    document.map_or_else(
        |error: Error| Action::Refuse(error),
        |document| Action::Edit(Edit::Document(Rc::new(document))),
    )
}
