//! Keeps the document in the address bar, so that a reload, Back or a bookmark loses nothing.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use gloo_utils::window;
use wasm_bindgen::JsValue;
use yew::Callback;

use crate::Result;
use crate::session::Document;

/// Browsers limit how often the address may change.
const PAUSE_MS: u32 = 350;

pub struct Address {
    pending: Rc<RefCell<Pending>>,
    /// The last document that was given.
    shown: Rc<Document>,
    _listener: EventListener,
}

#[derive(Default)]
struct Pending {
    document: Option<Rc<Document>>,
    is_waiting: bool,
}

impl Address {
    /// `hear` gets each link that the user goes to within this page.
    pub fn new(shown: Rc<Document>, hear: Callback<Result<Document>>) -> Self {
        let pending = Rc::<RefCell<Pending>>::default();
        let dropped = Rc::clone(&pending);
        let _listener = EventListener::new(&window(), "hashchange", move |_| {
            dropped.borrow_mut().document = None;
            let is_bare = window().location().hash().is_ok_and(|hash| hash.is_empty());
            Self::document()
                .or_else(|| is_bare.then(|| Ok(Document::default())))
                .into_iter()
                .for_each(|document| hear.emit(document));
        });
        Self { pending, shown, _listener }
    }

    /// The document that the address holds, if any.
    pub fn document() -> Option<Result<Document>> {
        Document::from_link(&window().location().hash().ok()?)
    }

    /// The address of a file of the site.
    pub fn of(file: &str) -> String {
        let here = window().location().href().unwrap_or_default();
        let path = here.split(['#', '?']).next().unwrap_or_default();
        format!("{}/{file}", path.rsplit_once('/').map_or(path, |(folder, _)| folder))
    }

    /// Writes the document once it is painted, or after a pause if one was just written.
    pub fn follow(&mut self, document: &Rc<Document>) {
        if Rc::ptr_eq(&std::mem::replace(&mut self.shown, Rc::clone(document)), document) {
            return;
        }
        let mut pending = self.pending.borrow_mut();
        pending.document = Some(Rc::clone(document));
        if !std::mem::replace(&mut pending.is_waiting, true) {
            write_after(20, Rc::clone(&self.pending));
        }
    }
}

fn write_after(pause: u32, pending: Rc<RefCell<Pending>>) {
    let write = move || {
        let document = pending.borrow_mut().document.take();
        let Some(document) = document else { return pending.borrow_mut().is_waiting = false };
        let _ = window().history().and_then(|history| {
            history.replace_state_with_url(&JsValue::NULL, "", Some(&document.to_fragment()))
        });
        write_after(PAUSE_MS, pending);
    };
    Timeout::new(pause, write).forget();
}
