//! One big text file, read by several workers at once, where there are no threads to do that.
//!
//! Each reads the header and then only its own stretch of lines. Anything unusual, errors included,
//! is left to one reader that starts over, so only that one decides what a file means.

use std::io::SeekFrom;
use std::ops::Range;

use super::body::{Body, Entries, Parsed};
use super::lines::{BLOCK, Sharing, Text, line_len, next_line};
use super::{File, Job, Loaded, Reading, read_text};
use crate::error::{Error, Result};
use crate::limits::MemoryLimit;
use crate::tensor::{Chunk, ElementType};

/// The entries on some lines of a Matrix Market or FROSTT file.
pub struct Share(Parsed);

/// Turns one stretch of a file into shares. It is handed the bytes, since a browser reads a file
/// fastest when nobody waits for it.
pub struct ShareReader {
    body: Body,
    /// The bytes of the file that are still to come.
    wanted: Range<u64>,
    /// Those that have come but are not parsed yet.
    pending: Vec<u8>,
    /// The memory that more entries may take.
    room: u64,
}

impl ShareReader {
    /// Reads the header, and finds the `nth` of `all` stretches of the lines after it.
    pub fn new(
        file: &mut dyn File,
        name: &str,
        [nth, all]: [u64; 2],
        limit: MemoryLimit,
    ) -> Option<Self> {
        let size = file.seek(SeekFrom::End(0)).ok()?;
        let head = stretch(file, 0, BLOCK).filter(|head| head.first().is_some_and(u8::is_ascii))?;
        let (mut source, mut found) = (&head[..], None);
        let mut text = Text::new(&mut source).ok()?;
        text.sharing = Sharing::Header(&mut found);
        let _ = read_text(text, Job { name, reading: &Reading::default(), limit, depth: 0 });
        let (body, lines) = found?;
        let first = (0..lines).fold(0, |at, _| next_line(&head, at + line_len(&head[at..]))) as u64;
        let mut edge = |nth: u64| match size / all * nth {
            _ if nth == all => Some(size),
            // The header may go on beyond what was looked at.
            0 => Some(first).filter(|first| *first < BLOCK as u64 / 2),
            near => Some(near + 1 + memchr::memchr(b'\n', &stretch(file, near, 1 << 16)?)? as u64),
        };
        let wanted =
            Some(edge(nth)?..edge(nth + 1)?).filter(|it| first <= it.start && !it.is_empty())?;
        Some(Self { body, wanted, pending: Vec::new(), room: limit.0 })
    }

    /// The bytes of the file that are still to come.
    pub fn wanted(&self) -> Range<u64> {
        self.wanted.clone()
    }

    /// Takes the next `len` bytes, which `fill` writes, and gives a share if they complete one.
    pub fn push(&mut self, len: usize, fill: impl FnOnce(&mut [u8])) -> Result<Option<Share>> {
        let before = self.pending.len();
        self.pending.resize(before + len, 0);
        fill(&mut self.pending[before..]);
        self.wanted.start += len as u64;
        let end = match self.pending.len() {
            all if self.wanted.is_empty() => all,
            ..BLOCK => return Ok(None),
            _ => {
                1 + memchr::memrchr(b'\n', &self.pending)
                    .ok_or_else(|| Error::new("a line is very long"))?
            }
        };
        let parsed = self.body.parse(&self.pending[..end], u64::MAX)?;
        self.pending.drain(..end);
        self.room = self
            .room
            .checked_sub(parsed.chunk.bytes())
            .ok_or_else(|| Error::new("there are too many entries"))?;
        Ok(Some(Share(parsed)))
    }
}

impl Share {
    /// Whether a file of this name and size is worth sharing out.
    pub fn suits(name: &str, size: u64) -> bool {
        size >= 8 << 20
            && [".mtx", ".tns"]
                .iter()
                .any(|extension| name.to_ascii_lowercase().ends_with(extension))
    }

    /// The tensor of all of a file's shares, in their order.
    pub fn join(
        file: &mut dyn File,
        name: &str,
        shares: Vec<Self>,
        limit: MemoryLimit,
    ) -> Result<Loaded> {
        let mut all = Entries::new();
        shares.into_iter().for_each(|share| all.push(share.0));
        limit
            .admit("the entries", all.chunks.iter().map(|chunk| u128::from(chunk.bytes())).sum())?;
        file.rewind().map_err(|error| Error::new(error.to_string()))?;
        let mut text = Text::new(file)?;
        text.sharing = Sharing::Joined(all);
        read_text(text, Job { name, reading: &Reading::default(), limit, depth: 0 })
            .map(Loaded::with_zeros_noted)
    }

    /// The share as bytes for another worker.
    pub fn into_bytes(self) -> Vec<u8> {
        let Parsed { chunk, element, listed, .. } = self.0;
        chunk.append_to([&[element as u8][..], &listed.to_le_bytes()].concat())
    }

    /// What [`into_bytes`](Self::into_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (&[element, listed @ ..], rest) = bytes.split_first_chunk::<9>()?;
        let (element, listed) =
            (*ElementType::ALL.get(usize::from(element))?, u64::from_le_bytes(listed));
        Some(Self(Parsed { chunk: Chunk::from_bytes(rest)?, element, listed, lines: 0 }))
    }
}

fn stretch(file: &mut dyn File, start: u64, len: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; len];
    file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut bytes)).ok().map(|()| bytes)
}
