//! One big text file, read by several workers at once, where there are no threads to do that.
//!
//! Each reads the header and then only its own stretch of lines. Anything unusual, errors included,
//! is left to one reader that starts over, so only that one decides what a file means.

use std::io::{Read, SeekFrom};

use super::body::Entries;
use super::lines::{Sharing, Text};
use super::{File, Job, Loaded, Reading, read_text};
use crate::error::{Error, Result};
use crate::limits::MemoryLimit;
use crate::tensor::{Chunk, ElementType};

/// The entries on some lines of a Matrix Market or FROSTT file.
pub struct Share(Entries);

/// The bytes that a header has to fit in, and that are searched for the end of a line.
const HEAD: u64 = 1 << 20;

impl Share {
    /// Whether a file of this name and size is worth sharing out.
    pub fn suits(name: &str, size: u64) -> bool {
        size >= 8 * HEAD
            && [".mtx", ".tns"]
                .iter()
                .any(|extension| name.to_ascii_lowercase().ends_with(extension))
    }

    /// Reads the `nth` of `all` shares.
    pub fn read(
        file: &mut dyn File,
        name: &str,
        [nth, all]: [u64; 2],
        limit: MemoryLimit,
    ) -> Option<Self> {
        let size = file.seek(SeekFrom::End(0)).ok()?;
        let mut edge = |nth: u64| match size / all * nth {
            _ if nth == all => Some(size),
            0 => Some(0),
            near => Some(near + 1 + memchr::memchr(b'\n', &stretch(file, near, 1 << 16)?)? as u64),
        };
        let (start, end) = (edge(nth)?, edge(nth + 1)?);
        let head = stretch(file, 0, HEAD).filter(|head| head.first().is_some_and(u8::is_ascii))?;
        file.seek(SeekFrom::Start(start)).ok()?;
        let (mut own, mut head, mut found) = (file.take(end.checked_sub(start)?), &head[..], None);
        let mut text = if nth == 0 {
            Text::new(&mut own).ok()?
        } else {
            Text::new(&mut head).ok()?.continued_by(&mut own)
        };
        text.sharing = Sharing::Part(&mut found);
        let _ = read_text(text, Job { name, reading: &Reading::default(), limit, depth: 0 });
        found.map(Self)
    }

    /// The tensor of all of a file's shares, in their order.
    pub fn join(
        file: &mut dyn File,
        name: &str,
        shares: Vec<Self>,
        limit: MemoryLimit,
    ) -> Result<Loaded> {
        let joined = shares.into_iter().map(|share| share.0).reduce(|mut all, more| {
            all.chunks.extend(more.chunks);
            Entries {
                element: all.element.join(more.element),
                listed: all.listed + more.listed,
                chunks: all.chunks,
            }
        });
        limit.admit(
            "the entries",
            joined.iter().flat_map(|all| &all.chunks).map(|chunk| u128::from(chunk.bytes())).sum(),
        )?;
        file.rewind().map_err(|error| Error::new(error.to_string()))?;
        let mut text = Text::new(file)?;
        text.sharing = joined.map_or(Sharing::Alone, Sharing::Joined);
        read_text(text, Job { name, reading: &Reading::default(), limit, depth: 0 })
            .map(Loaded::with_zeros_noted)
    }

    /// The share as pieces of bytes for another worker. Each chunk is freed once it is copied.
    pub fn into_pieces(self) -> impl Iterator<Item = Vec<u8>> {
        let Entries { chunks, element, listed } = self.0;
        [[&[element as u8][..], &listed.to_le_bytes()].concat()]
            .into_iter()
            .chain(chunks.into_iter().map(Chunk::into_bytes))
    }

    /// What [`into_pieces`](Self::into_pieces) gave.
    pub fn from_pieces(mut pieces: impl Iterator<Item = Vec<u8>>) -> Option<Self> {
        let first = pieces.next()?;
        let (element, listed) = (
            *ElementType::ALL.get(usize::from(*first.first()?))?,
            u64::from_le_bytes(*first.last_chunk()?),
        );
        Some(Self(Entries {
            chunks: pieces.map(|piece| Chunk::from_bytes(&piece)).collect::<Option<_>>()?,
            element,
            listed,
        }))
    }
}

fn stretch(file: &mut dyn File, start: u64, len: u64) -> Option<Vec<u8>> {
    let mut bytes = vec![0; len as usize];
    file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut bytes)).ok().map(|()| bytes)
}
