//! The lines of a table, split into cells.

use std::ops::Range;

use csv_core::{ReadRecordResult, ReaderBuilder, Terminator};

use crate::error::{Error, Result, count_lines};
use crate::io::lines::{Text, check_line, line_len, next_line};

/// One row, with the quotes taken off its cells.
#[derive(Clone, Default)]
pub struct Row {
    /// The line as written, and how many lines come before it.
    line: Vec<u8>,
    before: u64,
    bytes: Vec<u8>,
    cells: Vec<Range<usize>>,
}

impl Row {
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn cell(&self, nth: usize) -> &[u8] {
        let cell = self.bytes[self.cells[nth].clone()].trim_ascii();
        // Quotes that follow a space, as in `"a", "b"`, are still on.
        let cell = if let [b'"', inside @ .., b'"'] = cell { inside } else { cell };
        // Spreadsheets pad with no-break spaces.
        cell.strip_suffix("\u{a0}".as_bytes()).unwrap_or(cell)
    }

    pub fn cells(&self) -> impl Iterator<Item = &[u8]> + Clone {
        (0..self.len()).map(|nth| self.cell(nth))
    }

    pub fn is_empty(&self) -> bool {
        self.cells().all(<[u8]>::is_empty)
    }

    pub fn starts_quoted(&self) -> bool {
        self.line.trim_ascii_start().starts_with(b"\"")
    }

    /// An error at a cell, or at the whole row.
    pub fn error(&self, cell: Option<usize>, message: impl Into<String>) -> Error {
        let found = cell.and_then(|nth| {
            let (text, from) = (self.cell(nth), self.cells[nth].start.min(self.line.len()));
            memchr::memmem::find(&self.line[from..], text)
                .map(|at| from + at..from + at + text.len())
        });
        Error::new(message)
            .at(&self.line, found.unwrap_or(0..self.line.len()))
            .after_lines(self.before)
    }
}

pub struct Rows<'a> {
    text: Text<'a>,
    block: Vec<u8>,
    at: usize,
    lines: u64,
    pub separator: u8,
    splitter: csv_core::Reader,
    ends: Vec<usize>,
}

impl<'a> Rows<'a> {
    pub fn new(text: Text<'a>) -> Self {
        let separator = separator(text.ahead());
        // Lines are split already, so none has a CR in it.
        let splitter =
            ReaderBuilder::new().delimiter(separator).terminator(Terminator::Any(b'\r')).build();
        Self {
            lines: text.lines_taken,
            text,
            block: Vec::new(),
            at: 0,
            separator,
            splitter,
            ends: Vec::new(),
        }
    }

    /// Reads the next row that is neither blank nor a comment, and returns whether there is one.
    pub fn next(&mut self, row: &mut Row) -> Result<bool> {
        loop {
            row.line.clear();
            row.before = self.lines;
            if !self.append_line(&mut row.line)? {
                return Ok(false);
            }
            let first = row
                .line
                .iter()
                .find(|byte| **byte != b' ' && (**byte != b'\t' || self.separator == b'\t'));
            if first.is_some_and(|first| *first != b'#') || is_sheet_error(&row.line) {
                break;
            }
        }
        // A quoted cell may have line breaks in it.
        let mut quotes = memchr::memchr_iter(b'"', &row.line).count();
        while quotes % 2 == 1 && opens_quote(&row.line, self.separator) {
            row.line.push(b'\n');
            let from = row.line.len();
            if count_lines(&row.line) > 16 || !self.append_line(&mut row.line)? {
                return Err(row.error(None, "a quote in this line is never closed"));
            }
            quotes += memchr::memchr_iter(b'"', &row.line[from..]).count();
        }
        self.split(row, quotes > 0);
        Ok(true)
    }

    fn append_line(&mut self, line: &mut Vec<u8>) -> Result<bool> {
        if self.at == self.block.len() {
            self.at = 0;
            self.text.block(&mut self.block)?;
        }
        let bytes = self.at..self.at + line_len(&self.block[self.at..]);
        check_line(&self.block[bytes.clone()], 0..bytes.len())
            .map_err(|error| error.after_lines(self.lines))?;
        line.extend_from_slice(&self.block[bytes.clone()]);
        (self.at, self.lines) = (next_line(&self.block, bytes.end), self.lines + 1);
        Ok(!self.block.is_empty())
    }

    fn split(&mut self, row: &mut Row, has_quotes: bool) {
        if self.separator == b' ' {
            row.line.iter_mut().filter(|byte| **byte == b'\t').for_each(|byte| *byte = b' ');
        }
        row.cells.clear();
        if has_quotes {
            self.unquote(row);
        } else {
            row.bytes.clone_from(&row.line);
            let ends = memchr::memchr_iter(self.separator, &row.line).chain([row.line.len()]);
            row.cells
                .extend(ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end)));
        }
        // Any run of spaces is one separator.
        if self.separator == b' ' {
            row.cells.retain(|cell| !cell.is_empty());
        }
    }

    fn unquote(&mut self, row: &mut Row) {
        row.bytes.resize(row.line.len() + 1, 0);
        self.ends.resize(row.line.len() + 2, 0);
        self.splitter.reset();
        let (outcome, _, written, mut cells) =
            self.splitter.read_record(&row.line, &mut row.bytes, &mut self.ends);
        if outcome == ReadRecordResult::InputEmpty {
            cells += self
                .splitter
                .read_record(&[], &mut row.bytes[written..], &mut self.ends[cells..])
                .3;
        }
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        row.cells.extend(starts.zip(&self.ends[..cells]).map(|(start, end)| start..*end));
    }
}

/// Whether a line starts with a spreadsheet's error text, which is no comment.
fn is_sheet_error(line: &[u8]) -> bool {
    ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"]
        .iter()
        .any(|error| line.starts_with(error.as_bytes()))
}

/// A quote in the middle of a cell, as in `5" disk`, is only a character.
fn opens_quote(line: &[u8], separator: u8) -> bool {
    line.split(|byte| *byte == separator).any(|cell| cell.starts_with(b"\""))
}

/// The first of tab, `;` and `,` outside quotes, or else a space. A title may have any of them, so
/// only the lines from the first without words on count.
fn separator(start: &[u8]) -> u8 {
    let lines = start
        .split(|byte| matches!(byte, b'\n' | b'\r'))
        .filter(|line| line.trim_ascii_start().first().is_some_and(|first| *first != b'#'));
    let lines: Vec<&[u8]> = lines.take(200).collect();
    let has_words = |line: &&&[u8]| {
        line.iter().any(|byte| byte.is_ascii_alphabetic() && !b"eEdDij".contains(byte))
    };
    let skipped =
        lines.iter().take_while(has_words).count().min(lines.len().saturating_sub(1)).min(4);
    let bare =
        || lines[skipped..].iter().flat_map(|line| line.split(|byte| *byte == b'"').step_by(2));
    // Numbers that are lined up with both tabs and spaces, or only followed by a tab, are not cells.
    let is_layout = bare()
        .any(|part| part.split(|byte| *byte == b'\t').any(|cell| is_several(cell.trim_ascii())));
    [b'\t', b';', b',']
        .into_iter()
        .find(|wanted| (*wanted != b'\t' || !is_layout) && bare().any(|part| part.contains(wanted)))
        .unwrap_or(b' ')
}

/// Whether a cell is several numbers with spaces between them, and not one with its thousands apart.
fn is_several(cell: &[u8]) -> bool {
    let mut words = cell.split(|byte| *byte == b' ').filter(|word| !word.is_empty());
    words.clone().all(|word| crate::tensor::parse_real(word).is_some())
        && words
            .nth(1)
            .is_some_and(|second| second.iter().take_while(|it| it.is_ascii_digit()).count() != 3)
}
