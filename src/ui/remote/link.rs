//! One worker, and the messages to and from it.
//!
//! A request travels as `[bytes, file, shares]` and a response as `[bytes, pieces]`. Pieces are
//! array buffers, which are moved and not copied.

use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::Blob;
use yew::Callback;

use crate::session::{Request, Response};
use crate::ui::with;

#[wasm_bindgen(raw_module = "./modules.js")]
extern "C" {
    type Helper;
    #[wasm_bindgen(constructor)]
    fn new(hear: &Closure<dyn Fn(Array)>, die: &Closure<dyn Fn()>) -> Helper;
    #[wasm_bindgen(method)]
    fn post(this: &Helper, message: &Array, moved: &Array);
    #[wasm_bindgen(method)]
    fn end(this: &Helper);
}

/// What came from the worker with this id.
#[derive(Clone)]
pub struct Heard(pub(super) u32, pub(super) Word);

#[derive(Clone)]
pub(super) enum Word {
    /// A response, and the pieces of a share or of an exported file.
    Answer(Rc<Response>, Array),
    Died,
}

/// A running worker, which ends when this is dropped.
pub(super) struct Link {
    pub id: u32,
    helper: Helper,
    _on_message: Closure<dyn Fn(Array)>,
    _on_error: Closure<dyn Fn()>,
}

impl Link {
    pub fn start(hear: Callback<Heard>) -> Self {
        static STARTED: AtomicU32 = AtomicU32::new(0);
        let id = STARTED.fetch_add(1, Ordering::Relaxed);
        let _on_message = Closure::new(with!(hear => move |message: Array| {
            let response = postcard::from_bytes(&Uint8Array::new(&message.get(0)).to_vec());
            let answer = |response| Word::Answer(response, message.get(1).unchecked_into());
            hear.emit(Heard(id, response.map_or(Word::Died, answer)));
        }));
        let _on_error = Closure::new(move || hear.emit(Heard(id, Word::Died)));
        Self { id, helper: Helper::new(&_on_message, &_on_error), _on_message, _on_error }
    }

    pub fn send(&self, request: &Request, file: Option<&Blob>, shares: &Array) {
        let bytes = Uint8Array::from(&postcard::to_stdvec(request).unwrap_throw()[..]);
        self.helper.post(&Array::of3(&bytes, &file.cloned().into(), shares), shares);
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.helper.end();
    }
}
