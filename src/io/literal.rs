//! Dense literals as Python, NumPy and MATLAB write and print them. Their zeros are absent cells.
//!
//! ```
//! use sparsescope::Tensor;
//! let matlab: Tensor = "A = [1 0 -2; 0 2 0];".parse()?;
//! assert_eq!(matlab, "np.array([[1, 0, -2], [0, 2, 0]], dtype=int)".parse()?);
//! # Ok::<(), sparsescope::Error>(())
//! ```

use std::ops::Range;

use super::Loaded;
use crate::error::{Error, Result, quoted};
use crate::limits::{MAX_RANK, MemoryLimit};
use crate::tensor::{ElementType, Scalar, Shape, TensorWriter, parse_real};
use crate::words::count;

/// Whether the text starts with `[`, perhaps after comments, `name =` and a call.
pub(super) fn starts(text: &[u8]) -> bool {
    Reader::new(text).preamble().is_some()
}

pub(super) fn parse(text: &[u8], limit: MemoryLimit) -> Result<Loaded> {
    let mut reader = Reader::new(text);
    let calls =
        reader.preamble().ok_or_else(|| reader.expected("a literal such as `[[1, 0], [0, 2]]`"))?;
    let mut grid = Grid::new(&reader, limit)?;
    grid.list(&mut reader, 0)?;
    reader.epilogue(calls)?;
    let shape =
        Shape::new(grid.sizes.into_iter().map(Option::unwrap_or_default).collect::<Vec<_>>())?;
    let tensor = grid.writer.finish(shape, grid.element);
    Ok(Loaded::plain(tensor).noting("A dense literal; its zeros are left out."))
}

#[derive(Clone)]
struct Reader<'a> {
    text: &'a [u8],
    at: usize,
}

impl<'a> Reader<'a> {
    fn new(text: &'a [u8]) -> Self {
        Self { text, at: 0 }
    }

    /// Skips spaces and comments, and returns whether a line ended on the way.
    fn skip(&mut self) -> bool {
        let mut new_line = false;
        loop {
            self.at += match self.text[self.at..] {
                [b'\n' | b'\r', ..] => {
                    new_line = true;
                    1
                }
                [b' ' | b'\t', ..] => 1,
                [0xc2, 0xa0, ..] => 2,
                [b'#' | b'%', ..] => super::lines::line_len(&self.text[self.at..]),
                _ => return new_line,
            };
        }
    }

    fn peek(&mut self) -> Option<u8> {
        self.skip();
        self.text.get(self.at).copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    /// The bytes up to the next space or punctuation.
    fn token(&mut self) -> Range<usize> {
        self.skip();
        let rest = self.text[self.at..].iter();
        let len = rest
            .take_while(|byte| !byte.is_ascii_whitespace() && !b",;[]()=#%\xc2".contains(byte))
            .count();
        self.at += len;
        self.at - len..self.at
    }

    fn expected(&self, what: &str) -> Error {
        let mut ahead = self.clone();
        let token = ahead.token();
        let span = token.start..token.end.max(token.start + 1);
        match self.text.get(span.clone()) {
            Some(found) => {
                Error::new(format!("expected {what}, found {}", quoted(found))).at(self.text, span)
            }
            None => {
                let end = self.text.trim_ascii_end().len();
                Error::new(format!("expected {what}, but the text ends"))
                    .at(self.text, end.saturating_sub(1)..end)
            }
        }
    }

    /// Moves to the first `[`, and returns how many calls are open there.
    fn preamble(&mut self) -> Option<usize> {
        let mut calls = 0;
        while self.peek()? != b'[' {
            let name = self.token();
            self.text[name]
                .first()
                .filter(|first| first.is_ascii_alphabetic() || **first == b'_')?;
            if self.eat(b'(') {
                calls += 1;
            } else if !self.eat(b'=') {
                return None;
            }
        }
        Some(calls)
    }

    /// Skips the other arguments of the calls, and a final `;`.
    fn epilogue(&mut self, mut open: usize) -> Result<()> {
        if open > 0 && !matches!(self.peek(), Some(b',' | b')')) {
            return Err(self.expected("`,` or `)`"));
        }
        let mut previous = b']';
        while open > 0 {
            match self.peek().ok_or_else(|| self.expected("`)`"))? {
                b'(' => open += 1,
                b')' => open -= 1,
                // As in sparse([1 2], [2 1], [5 6]), where the first list is not the tensor.
                b'[' if previous == b',' => {
                    return Err(self.expected("one list of values in the call"));
                }
                _ => {}
            }
            previous = self.text[self.at];
            self.at += 1;
        }
        self.eat(b';');
        if self.peek().is_some() { Err(self.expected("the end of the literal")) } else { Ok(()) }
    }

    fn number(&mut self) -> Result<Scalar> {
        let bracketed = self.eat(b'(');
        let start = self.clone();
        let mut span = self.token();
        if let [b'.', b'.', b'.', ..] = self.text[span.clone()] {
            let message = "this was printed with `...` in place of most values; print it whole, or save it to a file";
            return Err(Error::new(message).at(self.text, span));
        }
        // NumPy prints `1.5 -2.j` and MATLAB `1.5 - 2i`, each for one number.
        let mut ahead = self.clone();
        if !ahead.skip() && matches!(ahead.peek(), Some(b'+' | b'-')) {
            let mut part = ahead.token();
            if part.len() == 1 {
                part = ahead.token();
            }
            let is_imaginary =
                |span: &Range<usize>| matches!(self.text[span.clone()], [.., b'i' | b'j']);
            if is_imaginary(&part) && !is_imaginary(&span) {
                (span.end, *self) = (part.end, ahead);
            }
        }
        let value = match &self.text[span] {
            b"True" | b"true" => Some(Scalar::Int(1)),
            b"False" | b"false" => Some(Scalar::Int(0)),
            token => parse_real(token)
                .or_else(|| str::from_utf8(token).ok()?.trim_start_matches("np.").parse().ok()),
        };
        let value = value.ok_or_else(|| start.expected("a number"))?;
        if bracketed && !self.eat(b')') { Err(self.expected("`)`")) } else { Ok(value) }
    }
}

/// The tensor so far.
struct Grid {
    /// Whether one pair of brackets holds several rows, as in MATLAB.
    flat_rows: bool,
    /// Each size, once the first list of its depth has ended.
    sizes: Vec<Option<u64>>,
    cell: Vec<u64>,
    element: ElementType,
    writer: TensorWriter,
    limit: MemoryLimit,
}

impl Grid {
    /// Looks ahead for the rank.
    fn new(reader: &Reader, limit: MemoryLimit) -> Result<Self> {
        let (mut ahead, mut depth) = (reader.clone(), 0);
        while ahead.eat(b'[') {
            depth += 1;
            if depth > MAX_RANK {
                let message =
                    format!("the brackets nest deeper than the limit of {MAX_RANK} dimensions");
                return Err(Error::new(message).at(reader.text, ahead.at - 1..ahead.at));
            }
        }
        let mut flat_rows = false;
        while depth == 1 && !flat_rows && ahead.number().is_ok() {
            flat_rows = Self::separator(&mut ahead);
        }
        let rank = depth + usize::from(flat_rows);
        let (sizes, cell, writer) = (vec![None; rank], vec![0; rank], TensorWriter::new(rank));
        Ok(Self { flat_rows, sizes, cell, element: ElementType::I64, writer, limit })
    }

    /// Skips what follows a number, and returns whether MATLAB would end a row there.
    fn separator(reader: &mut Reader) -> bool {
        let new_line = reader.skip();
        let comma = reader.eat(b',');
        reader.eat(b';') || (new_line && !comma && reader.peek() != Some(b']'))
    }

    fn list(&mut self, reader: &mut Reader, dim: usize) -> Result<()> {
        let bare = self.flat_rows && dim == 1;
        reader.skip();
        let start = reader.at;
        if !bare && !reader.eat(b'[') {
            return Err(reader.expected("`[` or `]`"));
        }
        let (mut len, mut end) = (0, start);
        while reader.peek().ok_or_else(|| reader.expected("`]`"))? != b']' {
            self.cell[dim] = len;
            len += 1;
            if dim + 1 < self.cell.len() {
                self.list(reader, dim + 1)?;
                let _ = reader.eat(b',') || reader.eat(b';');
                continue;
            }
            self.store(reader.number()?)?;
            end = reader.at;
            if bare && Self::separator(reader) {
                break;
            }
            reader.eat(b',');
        }
        reader.at += usize::from(!bare);
        let size = *self.sizes[dim].get_or_insert(len);
        if size != len {
            let message =
                format!("this row has {}, but the first has {size}", count(len, "element"));
            return Err(
                Error::new(message).at(reader.text, start..if bare { end } else { reader.at })
            );
        }
        Ok(())
    }

    fn store(&mut self, value: Scalar) -> Result<()> {
        self.element = self.element.join(ElementType::of(value));
        if !value.is_zero() {
            self.writer.push(&self.cell, value);
            self.writer.admit(self.limit)?;
        }
        Ok(())
    }
}
