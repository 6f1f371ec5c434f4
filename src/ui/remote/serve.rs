//! The worker's main loop.

use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};

use gloo_events::EventListener;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, DedicatedWorkerGlobalScope, FileReaderSync, MessageEvent};

use crate::io::{File, Share};
use crate::session::{Desk, Enclosed, Response};

/// Answers the page's requests.
pub fn serve() {
    let mut desk = Desk::default();
    let answer = move |event: &web_sys::Event| {
        let message: Array = event.unchecked_ref::<MessageEvent>().data().unchecked_into();
        let bytes = |buffer: JsValue| Uint8Array::new(&buffer).to_vec();
        let request = postcard::from_bytes(&bytes(message.get(0))).unwrap_throw();
        let mut file = message.get(1).dyn_into().ok().map(BlobReader::new);
        let share = |pieces: JsValue| {
            Share::from_pieces(pieces.unchecked_into::<Array>().into_iter().map(bytes))
        };
        let shares =
            message.get(2).unchecked_into::<Array>().into_iter().map(share).collect::<Option<_>>();
        let pieces = Array::new();
        let mut out = BufWriter::with_capacity(1 << 20, Pieces(&pieces));
        let file = file.as_mut().map(|file| file as &mut dyn File);
        let mut enclosed = Enclosed { file, shares: shares.unwrap_or_default(), out: &mut out };
        let response = desk.answer(request, &mut enclosed);
        enclosed
            .shares
            .into_iter()
            .flat_map(Share::into_pieces)
            .for_each(|piece| Pieces(&pieces).push(&piece));
        drop(out);
        tell(&response, &pieces);
    };
    EventListener::new(&scope(), "message", answer).forget();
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

/// A file. Each fetch is a round trip to the browser's main process, so pieces grow for as long
/// as reading goes straight on.
struct BlobReader {
    blob: Blob,
    size: u64,
    at: u64,
    /// The last piece, and where in the file it starts.
    piece: Uint8Array,
    start: u64,
    fetched: u64,
}

impl BlobReader {
    const LEAST: u64 = 1 << 20;
    const MOST: u64 = 8 << 20;

    fn new(blob: Blob) -> Self {
        Self {
            size: blob.size() as u64,
            blob,
            at: 0,
            piece: Uint8Array::new_with_length(0),
            start: 0,
            fetched: 0,
        }
    }

    fn end(&self) -> u64 {
        self.start + u64::from(self.piece.length())
    }

    fn fetch(&mut self) -> Result<(), JsValue> {
        let run = if self.at == self.end() { 4 * u64::from(self.piece.length()) } else { 0 };
        let end = self.at + run.clamp(Self::LEAST, Self::MOST);
        let part = self.blob.slice_with_f64_and_f64(self.at as f64, end as f64)?;
        self.piece = Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&part)?.into());
        self.start = self.at;
        if run > 0 {
            tell(&Response::Progress(self.fetched as f32 / self.size as f32), &Array::new());
        }
        self.fetched += u64::from(self.piece.length());
        Ok(())
    }
}

impl Read for BlobReader {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        // Even an empty file is fetched once, which fails if it is a folder.
        if self.at >= self.size && self.at > 0 {
            return Ok(0);
        }
        if !(self.start..self.end()).contains(&self.at) {
            self.fetch().map_err(|_| io::Error::other("it is a folder, or it changed or moved"))?;
        }
        let (skipped, len) =
            ((self.at - self.start) as u32, into.len().min((self.end() - self.at) as usize));
        self.piece.subarray(skipped, skipped + len as u32).copy_to(&mut into[..len]);
        self.at += len as u64;
        Ok(len)
    }
}

impl Seek for BlobReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let at = match to {
            SeekFrom::Start(at) => Some(at),
            SeekFrom::End(by) => self.size.checked_add_signed(by),
            SeekFrom::Current(by) => self.at.checked_add_signed(by),
        };
        self.at = at.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.at)
    }
}
