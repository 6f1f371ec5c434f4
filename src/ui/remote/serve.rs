//! The worker's main loop.

use std::io::{self, Read};

use gloo_events::EventListener;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, DedicatedWorkerGlobalScope, FileReaderSync, MessageEvent};

use crate::session::Desk;

/// Answers the page's requests, after telling it that the worker listens.
pub fn serve() {
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let (mut desk, page) = (Desk::default(), scope.clone());
    let answer = move |event: &web_sys::Event| {
        let message: Array = event.unchecked_ref::<MessageEvent>().data().unchecked_into();
        let request =
            postcard::from_bytes(&Uint8Array::new(&message.get(0)).to_vec()).unwrap_throw();
        let response = desk.answer(request, message.get(1).dyn_into().ok().map(BlobReader::new));
        let bytes = Uint8Array::from(&postcard::to_stdvec(&response).unwrap_throw()[..]);
        page.post_message(&bytes).unwrap_throw();
    };
    EventListener::new(&scope, "message", answer).forget();
    scope.post_message(&JsValue::NULL).unwrap_throw();
}

/// A file, fetched in big pieces because each one is a round trip to the browser's main process.
struct BlobReader {
    blob: Blob,
    fetched: f64,
    piece: Uint8Array,
}

impl BlobReader {
    const PIECE: f64 = (8 << 20) as f64;

    fn new(blob: Blob) -> Self {
        Self { blob, fetched: 0.0, piece: Uint8Array::new_with_length(0) }
    }

    fn fetch(&mut self) -> Result<(), JsValue> {
        let part = self.blob.slice_with_f64_and_f64(self.fetched, self.fetched + Self::PIECE)?;
        self.piece = Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&part)?.into());
        self.fetched += Self::PIECE;
        Ok(())
    }
}

impl Read for BlobReader {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.piece.length() == 0 && self.fetched < self.blob.size() {
            self.fetch().map_err(|_| io::Error::other("it is a folder, or it changed or moved"))?;
        }
        let len = self.piece.length().min(into.len() as u32);
        self.piece.subarray(0, len).copy_to(&mut into[..len as usize]);
        self.piece = self.piece.subarray(len, self.piece.length());
        Ok(len as usize)
    }
}
