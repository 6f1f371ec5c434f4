//! The one error type: a sentence for the person holding the input, its place, and a way forward.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// The result of anything that can be refused.
pub type Result<T> = std::result::Result<T, Error>;

/// Why some input was refused.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Error {
    /// What was found, what was expected and what to do about it.
    pub message: String,
    /// Where in a text the fault lies.
    pub place: Option<Box<Place>>,
    /// A fix that an interface can apply for the user.
    pub remedy: Option<Remedy>,
    /// The name of the file or the text that was being read.
    pub origin: Option<String>,
}

/// A stretch of one line of text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The line's number, counted from 1.
    pub line: u64,
    /// The bytes at fault, within the text that was being parsed.
    pub span: Range<usize>,
    /// The line, or the part of a long line around the fault.
    pub quote: String,
    /// The bytes at fault, within `quote`.
    pub mark: Range<usize>,
}

/// A change that lets what was refused succeed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Remedy {
    /// Store positions in this many bits.
    WidenPositions(u8),
    /// Store coordinates in this many bits.
    WidenCoordinates(u8),
    /// Keep only this many entries, the largest, in each group of a structured level.
    KeepLargest(u64),
    /// Store the values as `f64`.
    StoreAsF64,
    /// Read one of the file's tensors, which have these names.
    Choose(Vec<String>),
    /// Replace these bytes of the text.
    Rewrite(Range<usize>, String),
}

/// Returns an [`Error`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::Error::new(format!($($message)*))) };
}
pub(crate) use refuse;

impl Error {
    /// An error with no place and no remedy.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), place: None, remedy: None, origin: None }
    }

    /// Places the error at the bytes `span` of `text`, which need not be valid UTF-8.
    pub fn at(mut self, text: &[u8], span: Range<usize>) -> Self {
        const CONTEXT: usize = 60;
        let is_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let start = span.start.min(text.len());
        let line_start = text[..start].iter().rposition(is_break).map_or(0, |at| at + 1);
        let line_end = text[start..].iter().position(is_break).map_or(text.len(), |n| start + n);
        let end = span.end.clamp(start, line_end.min(start + CONTEXT));
        let piece = |bytes: Range<usize>| printable(&text[bytes]);

        let mut quote = piece(line_start.max(start.saturating_sub(CONTEXT))..start);
        let mark_start = quote.len();
        quote += &piece(start..end);
        let mark = mark_start..quote.len();
        quote += &piece(end..line_end.min(end + CONTEXT));
        let line = 1 + count_lines(&text[..line_start]);
        self.place = Some(Box::new(Place { line, span: start..span.end.max(start), quote, mark }));
        self
    }

    /// Moves the place down, for a text that has `lines` lines before the part that was parsed.
    pub(crate) fn after_lines(mut self, lines: u64) -> Self {
        if let Some(place) = &mut self.place {
            place.line += lines;
        }
        self
    }

    /// Names the file or the text that was being read.
    pub fn within(self, origin: &str) -> Self {
        Self { origin: Some(origin.to_owned()), ..self }
    }

    pub(crate) fn offering(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.place.as_ref().map(|place| place.line)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line() {
            Some(line) => write!(f, "line {line}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {}

/// A piece of input as it appears inside a message: quoted, short and free of control codes.
pub(crate) fn quoted(found: impl AsRef<[u8]>) -> String {
    const LONGEST: usize = 40;
    let found = found.as_ref();
    let more = if found.len() > LONGEST { "…" } else { "" };
    format!("`{}{more}`", printable(&found[..found.len().min(LONGEST)]))
}

/// The number of line ends (LF, CRLF or CR) in `text`.
pub(crate) fn count_lines(text: &[u8]) -> u64 {
    let lone_returns =
        memchr::memchr_iter(b'\r', text).filter(|at| text.get(at + 1) != Some(&b'\n'));
    (memchr::memchr_iter(b'\n', text).count() + lone_returns.count()) as u64
}

fn printable(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).replace('\t', " ").replace(char::is_control, "\u{fffd}")
}
