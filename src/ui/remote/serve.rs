//! The worker's main loop.

use std::cell::RefCell;
use std::io::{self, BufWriter, Write};
use std::rc::Rc;

use gloo_events::EventListener;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, DedicatedWorkerGlobalScope, MessageEvent};

use super::blob::{BlobReader, BlobStream, release};
use crate::io::{File, Share, ShareReader};
use crate::limits::MemoryLimit;
use crate::session::{Desk, Enclosed, Request, Response};

/// Answers the page's requests.
pub fn serve() {
    let (mut desk, kept) = (Desk::default(), Rc::<RefCell<Vec<Share>>>::default());
    let answer = move |event: &web_sys::Event| {
        let message: Array = event.unchecked_ref::<MessageEvent>().data().unchecked_into();
        let request =
            postcard::from_bytes(&Uint8Array::new(&message.get(0)).to_vec()).unwrap_throw();
        let (blob, pieces) = (message.get(1).dyn_into::<Blob>().ok(), Array::new());
        if let (Request::Share(name, part), Some(blob)) = (&request, &blob) {
            let (name, part, blob, kept) = (name.clone(), *part, blob.clone(), Rc::clone(&kept));
            return wasm_bindgen_futures::spawn_local(async move {
                let keep = |share: Share| match part {
                    [0, _] => kept.borrow_mut().push(share),
                    _ => Pieces(&pieces).push(&share.into_bytes()),
                };
                let is_read = read_stretch(blob, &name, part, keep).await.is_some();
                tell(&Response::Shared(is_read), &pieces);
            });
        }
        let shares = joined(kept.take(), message.get(2).unchecked_into()).unwrap_or_default();
        let mut file = blob.map(|blob| BlobReader::new(blob, report));
        let mut out = BufWriter::with_capacity(1 << 20, Pieces(&pieces));
        let file = file.as_mut().map(|file| file as &mut dyn File);
        let response = desk.answer(request, &mut Enclosed { file, shares, out: &mut out });
        drop(out);
        tell(&response, &pieces);
    };
    EventListener::new(&scope(), "message", answer).forget();
}

async fn read_stretch(
    blob: Blob,
    name: &str,
    part: [u64; 2],
    mut keep: impl FnMut(Share),
) -> Option<()> {
    /// The bytes between two reports of progress.
    const STAGE: u64 = 16 << 20;
    let mut file = BlobReader::new(blob.clone(), drop);
    let mut reader = ShareReader::new(&mut file, name, part, MemoryLimit::PAGE)?;
    let (mut stream, mut done) = (BlobStream::new(&blob, reader.wanted())?, 0);
    while !reader.wanted().is_empty() {
        let bytes = stream.next().await?;
        let share = reader.push(bytes.length() as usize, |into| bytes.copy_to(into)).ok()?;
        share.into_iter().for_each(&mut keep);
        done += u64::from(bytes.length());
        if done % STAGE < bytes.length().into() {
            report((done as f64 / blob.size()) as f32);
        }
    }
    Some(())
}

/// The worker's own shares and then the others', unless none came because one could not be read.
fn joined(mut shares: Vec<Share>, others: Array) -> Option<Vec<Share>> {
    for buffer in Some(others).filter(|others| others.length() > 0)? {
        shares.push(Share::from_bytes(&Uint8Array::new(&buffer).to_vec())?);
        release(&buffer);
    }
    Some(shares)
}

fn report(part: f32) {
    tell(&Response::Progress(part), &Array::new());
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn tell(response: &Response, pieces: &Array) {
    let bytes = Uint8Array::from(&postcard::to_stdvec(response).unwrap_throw()[..]);
    scope().post_message_with_transfer(&Array::of2(&bytes, pieces), pieces).unwrap_throw();
}

/// Bytes that leave the module's memory as they are written.
struct Pieces<'a>(&'a Array);

impl Pieces<'_> {
    fn push(&self, bytes: &[u8]) {
        self.0.push(&Uint8Array::from(bytes).buffer());
    }
}

impl Write for Pieces<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
