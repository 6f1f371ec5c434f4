//! Text as a stream of blocks of whole lines, and the fields of one line.

use std::io::Read;
use std::ops::Range;

use super::body::{Body, Entries};
use super::unreadable;
use crate::error::{Error, Result, count_lines, quoted};
use crate::limits::{MAX_LINE, MemoryLimit};
use crate::tensor::{Scalar, parse_real};

/// A text that is being read. A header is taken from it line by line, and the rest in blocks.
pub(super) struct Text<'a> {
    source: &'a mut dyn Read,
    /// What has been read but not yet handed out, from `start` on.
    buffer: Vec<u8>,
    start: usize,
    ended: bool,
    /// How many lines [`line`](Self::line) has handed out or skipped.
    pub lines_taken: u64,
    pub sharing: Sharing<'a>,
}

/// Whether the body is read here alone, or by [several readers](super::Share).
#[derive(Default)]
pub(super) enum Sharing<'a> {
    #[default]
    Alone,
    /// Only the header is wanted. What it says of the body, and its number of lines, are put here.
    Header(&'a mut Option<(Body, u64)>),
    /// These are the entries of all parts.
    Joined(Entries),
}

/// A line of a header.
pub(super) struct Line {
    pub bytes: Vec<u8>,
    lines_before: u64,
}

/// Small enough to be parsed while it is still in the cache.
pub(super) const BLOCK: usize = 1 << 19;

impl<'a> Text<'a> {
    pub fn new(source: &'a mut dyn Read) -> Result<Self> {
        let mut text = Self {
            source,
            buffer: Vec::new(),
            start: 0,
            ended: false,
            lines_taken: 0,
            sharing: Sharing::Alone,
        };
        text.read_more()?;
        Ok(text)
    }

    /// The next bytes, as far as they have been read.
    pub fn ahead(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// An error about the next line.
    pub fn error_ahead(&self, message: &str) -> Error {
        Error::new(message).at(self.ahead(), 0..self.ahead().len()).after_lines(self.lines_taken)
    }

    pub fn skip_blank_lines(&mut self) -> Result<()> {
        loop {
            let blank = self.ahead().len() - self.ahead().trim_ascii_start().len();
            let (end, more) = (
                self.ahead()[..blank].iter().rposition(|byte| *byte == b'\n'),
                blank == self.ahead().len(),
            );
            self.take_lines(end.map_or(0, |end| end + 1));
            if self.ended || (!more && self.ahead().len() > 512) {
                return Ok(());
            }
            self.check_line(self.ahead())?;
            self.read_more()?;
        }
    }

    /// The next line that is neither blank nor starts with `comment`.
    pub fn line(&mut self, comment: Option<u8>) -> Result<Option<Line>> {
        loop {
            let len = line_len(self.ahead());
            self.check_line(&self.ahead()[..len])?;
            // One byte past the line shows whether its CR is followed by an LF.
            if len + 1 >= self.ahead().len() && !self.ended {
                self.read_more()?;
                continue;
            }
            if self.ahead().is_empty() {
                return Ok(None);
            }
            let wanted = self.ahead()[..len]
                .trim_ascii_start()
                .first()
                .is_some_and(|first| Some(*first) != comment);
            let line = wanted.then(|| Line {
                bytes: self.ahead()[..len].to_vec(),
                lines_before: self.lines_taken,
            });
            self.take_lines(next_line(self.ahead(), len));
            if line.is_some() {
                return Ok(line);
            }
        }
    }

    /// Puts back lines that turned out not to be a header. Each keeps its number.
    pub fn put_back(&mut self, lines: &[Line]) {
        let Some(first) = lines.first() else { return };
        let mut bytes = Vec::new();
        let next_starts =
            lines.iter().skip(1).map(|line| line.lines_before).chain([self.lines_taken]);
        for (line, next) in lines.iter().zip(next_starts) {
            bytes.extend(&line.bytes);
            bytes.extend((line.lines_before..next).map(|_| b'\n'));
        }
        self.buffer.splice(..self.start, bytes);
        (self.start, self.lines_taken) = (0, first.lines_before);
    }

    /// Fills `block` with the next whole lines. It stays empty at the end of the text, and may
    /// end in a line that is too long, which [`check_line`](Self::check_line) would refuse.
    pub fn block(&mut self, block: &mut Vec<u8>) -> Result<()> {
        block.clear();
        block.extend_from_slice(self.ahead());
        (self.start, self.buffer) = (0, Vec::new());
        while !self.ended && block.len() <= MAX_LINE + BLOCK {
            let searched = block.len().saturating_sub(1);
            self.ended = append(self.source, block)?;
            let fresh = &block[searched..block.len().saturating_sub(1).max(searched)];
            let end = memchr::memrchr(b'\n', fresh).or_else(|| memchr::memrchr(b'\r', fresh));
            if let Some(end) = end.filter(|_| !self.ended) {
                self.buffer = block.split_off(next_line(block, searched + end));
                break;
            }
        }
        Ok(())
    }

    /// Parses all the rest at once, for a format that has no lines to stream.
    pub fn whole<T>(
        mut self,
        limit: MemoryLimit,
        parse: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<T> {
        while !self.ended {
            limit.admit("the text", self.buffer.len() as u128)?;
            self.read_more()?;
        }
        parse(self.ahead()).map_err(|error| error.after_lines(self.lines_taken))
    }

    fn check_line(&self, line: &[u8]) -> Result<()> {
        check_line(line, 0..line.len()).map_err(|error| error.after_lines(self.lines_taken))
    }

    fn take_lines(&mut self, bytes: usize) {
        self.lines_taken += count_lines(&self.ahead()[..bytes]);
        self.start += bytes;
    }

    fn read_more(&mut self) -> Result<()> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        self.ended = append(self.source, &mut self.buffer)?;
        Ok(())
    }
}

impl Read for Text<'_> {
    fn read(&mut self, into: &mut [u8]) -> std::io::Result<usize> {
        if self.ahead().is_empty() {
            return self.source.read(into);
        }
        self.ahead().read(into).inspect(|len| self.start += len)
    }
}

impl Line {
    pub fn fields(&self) -> Vec<Range<usize>> {
        fields(&self.bytes, 0..self.bytes.len()).collect()
    }

    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> Error {
        Error::new(message).at(&self.bytes, span).after_lines(self.lines_before)
    }

    pub fn error_all(&self, message: impl Into<String>) -> Error {
        self.error(0..self.bytes.len(), message)
    }

    /// The line as whole numbers.
    pub fn whole_numbers(&self) -> Result<Vec<u64>> {
        let number = |span: Range<usize>| {
            let token = &self.bytes[span.clone()];
            whole_number(token).ok_or_else(|| {
                self.error(span, format!("expected a size, found {}", quoted(token)))
            })
        };
        self.fields().into_iter().map(number).collect()
    }
}

/// Appends up to a block, and returns whether the source has ended.
fn append(source: &mut dyn Read, bytes: &mut Vec<u8>) -> Result<bool> {
    let (mut filled, end) = (bytes.len(), bytes.len() + BLOCK);
    bytes.resize(end, 0);
    // Not `read_to_end`, whose first reads are tiny: each is a round trip to a browser's file.
    while filled < end {
        match source.read(&mut bytes[filled..]) {
            Ok(0) => break,
            Ok(read) => filled += read,
            Err(error) if error.kind() == std::io::ErrorKind::Interrupted => {}
            Err(error) => return Err(unreadable(error)),
        }
    }
    bytes.truncate(filled);
    Ok(filled < end)
}

pub(super) fn check_line(text: &[u8], line: Range<usize>) -> Result<()> {
    if line.len() > MAX_LINE {
        return Err(Error::new("this line is longer than the limit of 16 MiB").at(text, line));
    }
    Ok(())
}

/// The length of the first line, without its end.
pub(super) fn line_len(text: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())
}

/// Where the line after the one that ends at `end` starts.
pub(super) fn next_line(text: &[u8], end: usize) -> usize {
    text.len().min(end + 1 + usize::from(text[end..].starts_with(b"\r\n")))
}

/// The stretches of a line between spaces and tabs.
pub(super) fn fields(
    text: &[u8],
    line: Range<usize>,
) -> impl Iterator<Item = Range<usize>> + Clone {
    let mut start = line.start;
    text[line].split(u8::is_ascii_whitespace).filter_map(move |field| {
        let span = start..start + field.len();
        start = span.end + 1;
        (!field.is_empty()).then_some(span)
    })
}

/// A size or an index, which may be written like `1e+05`.
pub(super) fn whole_number(token: &[u8]) -> Option<u64> {
    parse_real(token).and_then(Scalar::to_whole)?.try_into().ok()
}
