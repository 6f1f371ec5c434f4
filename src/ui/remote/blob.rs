//! The two ways in which a worker reads a file.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, FileReaderSync, ReadableStreamByobReader, ReadableStreamReadResult};

#[wasm_bindgen]
extern "C" {
    type Buffer;
    #[wasm_bindgen(method, catch)]
    fn transfer(this: &Buffer, len: u32) -> Result<(), JsValue>;
}

/// Frees an array buffer now, and not when the garbage collector finds it.
pub fn release(buffer: &JsValue) {
    let _ = buffer.unchecked_ref::<Buffer>().transfer(0);
}

/// A stretch of a file, which the browser reads ahead into one buffer. That takes half the time of
/// a [`BlobReader`], but it cannot be waited for.
pub struct BlobStream {
    reader: ReadableStreamByobReader,
    last: Uint8Array,
}

impl BlobStream {
    pub fn new(blob: &Blob, bytes: Range<u64>) -> Option<Self> {
        let part = blob.slice_with_f64_and_f64(bytes.start as f64, bytes.end as f64).ok()?;
        let reader = ReadableStreamByobReader::new(&part.stream()).ok()?;
        Some(Self { reader, last: Uint8Array::new_with_length(1 << 20) })
    }

    /// The next bytes, unless there are none or they cannot be read.
    pub async fn next(&mut self) -> Option<&Uint8Array> {
        let read = self.reader.read_with_array_buffer_view(&Uint8Array::new(&self.last.buffer()));
        let read: ReadableStreamReadResult = JsFuture::from(read).await.ok()?.unchecked_into();
        self.last = read.get_value().dyn_into().ok()?;
        Some(&self.last).filter(|bytes| bytes.length() > 0)
    }
}

/// A file. Each fetch is a round trip to the browser's main process, so pieces grow for as long
/// as reading goes straight on.
pub struct BlobReader {
    blob: Blob,
    size: u64,
    at: u64,
    /// The last piece, and where in the file it starts.
    piece: Uint8Array,
    start: u64,
    fetched: u64,
    /// Hears what part of the file has been read.
    report: fn(f32),
}

impl BlobReader {
    const LEAST: u64 = 1 << 19;
    const MOST: u64 = 8 << 20;

    pub fn new(blob: Blob, report: fn(f32)) -> Self {
        Self {
            size: blob.size() as u64,
            blob,
            at: 0,
            piece: Uint8Array::new_with_length(0),
            start: 0,
            fetched: 0,
            report,
        }
    }

    fn end(&self) -> u64 {
        self.start + u64::from(self.piece.length())
    }

    fn fetch(&mut self) -> Result<(), JsValue> {
        let run = if self.at == self.end() { 4 * u64::from(self.piece.length()) } else { 0 };
        let end = self.at + run.clamp(Self::LEAST, Self::MOST);
        let part = self.blob.slice_with_f64_and_f64(self.at as f64, end as f64)?;
        release(&self.piece.buffer());
        self.piece = Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&part)?.into());
        self.start = self.at;
        if run > 0 {
            (self.report)(self.fetched as f32 / self.size as f32);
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
