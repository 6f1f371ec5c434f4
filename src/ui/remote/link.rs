//! One worker, and the messages to and from it.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

use gloo_events::EventListener;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, MessageEvent, Worker, WorkerOptions, WorkerType};
use yew::Callback;

use crate::session::{Request, Response};

/// What came from the worker with this id.
#[derive(Clone)]
pub struct Heard(pub(super) u32, pub(super) Word);

#[derive(Clone)]
pub(super) enum Word {
    Answer(Rc<Response>),
    Died,
}

/// A running worker, which ends when this is dropped.
pub(super) struct Link {
    pub id: u32,
    worker: Worker,
    /// Messages that wait for the worker to say that it listens, or `None` once it has.
    waiting: Rc<RefCell<Option<Vec<JsValue>>>>,
    _listeners: [EventListener; 2],
}

impl Link {
    pub fn start(hear: Callback<Heard>) -> Self {
        static STARTED: AtomicU32 = AtomicU32::new(0);
        let id = STARTED.fetch_add(1, Ordering::Relaxed);
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Worker::new_with_options("./worker_loader.js", &options).unwrap_throw();
        let waiting = Rc::new(RefCell::new(Some(Vec::new())));
        let on_message = super::super::with!(worker, waiting, hear => move |event: &web_sys::Event| {
            let held = waiting.borrow_mut().take();
            if let Some(held) = held {
                return held.iter().for_each(|message| worker.post_message(message).unwrap_throw());
            }
            let bytes = Uint8Array::new(&event.unchecked_ref::<MessageEvent>().data()).to_vec();
            hear.emit(Heard(id, postcard::from_bytes(&bytes).map_or(Word::Died, Word::Answer)));
        });
        let _listeners = [
            EventListener::new(&worker, "message", on_message),
            EventListener::new(&worker, "error", move |_| hear.emit(Heard(id, Word::Died))),
        ];
        Self { id, worker, waiting, _listeners }
    }

    /// A message is the request's bytes and, for opening one, a file.
    pub fn send(&self, request: &Request, file: Option<&Blob>) {
        let bytes = Uint8Array::from(&postcard::to_stdvec(request).unwrap_throw()[..]);
        let message = Array::of2(&bytes, &file.cloned().into());
        match &mut *self.waiting.borrow_mut() {
            Some(waiting) => waiting.push(message.into()),
            None => self.worker.post_message(&message).unwrap_throw(),
        }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
