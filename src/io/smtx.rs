//! DLMC's `.smtx`: `rows, columns, entries`, then a line of CSR's pointers and one of its indices.
//! It has no values, so each entry is 1.
//!
//! ```
//! let tensor = sparsescope::io::read("2, 3, 2\n0 1 2\n2 0\n".as_bytes(), "w.smtx", Default::default())?.tensor;
//! assert_eq!(tensor, "[[0, 0, 1], [1, 0, 0]]".parse()?);
//! # Ok::<(), sparsescope::Error>(())
//! ```

use std::io::{BufRead, BufReader};

use super::lines::Text;
use super::numbers::digits;
use super::{Loaded, unreadable};
use crate::error::{Error, Result, quoted};
use crate::limits::MemoryLimit;
use crate::tensor::{Column, ElementType, Scalar, Shape, TensorWriter};

pub(super) fn read(text: Text, limit: MemoryLimit) -> Result<Loaded> {
    // One line holds every index, so it may be longer than any limit on lines.
    let mut numbers = Numbers {
        line: text.lines_taken + 1,
        source: BufReader::with_capacity(1 << 16, text),
        token: Vec::new(),
    };
    let mut size = |what: &str| numbers.next(what, 0..=crate::limits::MAX_SIZE);
    let [rows, columns, len] = [
        size("the number of rows")?,
        size("the number of columns")?,
        size("the number of entries")?,
    ];
    if columns == 0 && len > 0 {
        return Err(numbers.error("a matrix with no columns has no entries".to_owned()));
    }
    let (mut positions, mut writer) = (Column::default(), TensorWriter::new(2));
    for row in 0..=rows {
        let least = if row == rows {
            len
        } else {
            row.checked_sub(1).map_or(0, |before| positions.get(before))
        };
        positions.push(numbers.next("a pointer", least..=if row == 0 { 0 } else { len })?);
        limit.admit("the pointers read so far", positions.bytes().into())?;
    }
    for row in 0..rows {
        for _ in positions.get(row)..positions.get(row + 1) {
            let column = numbers.next("a column", 0..=columns - 1)?;
            writer.push(&[row, column], Scalar::Int(1));
            writer.admit(limit)?;
        }
    }
    if numbers.advance()? {
        return Err(
            numbers.error(format!("the first line promises {len} entries, and this is one more"))
        );
    }
    Ok(Loaded::plain(writer.finish(Shape::new([rows, columns])?, ElementType::I64))
        .noting("A DLMC matrix has no values, so each entry is 1."))
}

struct Numbers<'a> {
    source: BufReader<Text<'a>>,
    token: Vec<u8>,
    line: u64,
}

impl Numbers<'_> {
    /// Reads the next token, and returns whether there is one.
    fn advance(&mut self) -> Result<bool> {
        self.token.clear();
        loop {
            let block = self.source.fill_buf().map_err(unreadable)?;
            for (at, &byte) in block.iter().enumerate() {
                let is_gap = byte.is_ascii_whitespace() || byte == b',';
                if (is_gap && !self.token.is_empty()) || self.token.len() > 40 {
                    self.source.consume(at);
                    return Ok(true);
                }
                self.line += u64::from(byte == b'\n');
                self.token.extend((!is_gap).then_some(byte));
            }
            match block.len() {
                0 => return Ok(!self.token.is_empty()),
                len => self.source.consume(len),
            }
        }
    }

    fn next(&mut self, what: &str, range: std::ops::RangeInclusive<u64>) -> Result<u64> {
        // Nearly every number is a few digits after one space.
        if let ahead @ [b' ', ..] = self.source.buffer()
            && let Some((number, end)) = digits(ahead, 1).filter(|(it, _)| range.contains(it))
        {
            self.source.consume(end);
            return Ok(number);
        }
        if !self.advance()? {
            return Err(Error::new(format!(
                "the file ends where {what} should be; was it cut short?"
            )));
        }
        let digit = |number: u64, byte: &u8| {
            number.checked_mul(10)?.checked_add(char::from(*byte).to_digit(10)?.into())
        };
        let number = self.token.iter().try_fold(0, digit).filter(|number| range.contains(number));
        number.ok_or_else(|| {
            self.error(format!(
                "expected {what}, from {} to {}, found {}",
                range.start(),
                range.end(),
                quoted(&self.token)
            ))
        })
    }

    fn error(&self, message: String) -> Error {
        Error::new(message).at(&self.token, 0..self.token.len()).after_lines(self.line - 1)
    }
}
