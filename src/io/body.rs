//! Lines of coordinates and a value: the body of both Matrix Market and FROSTT.
//!
//! Blocks of lines are parsed in parallel while the next are read. A quick path takes the plain
//! lines that make up nearly every file; any other line goes to the careful one, which alone
//! decides what is an error.

use std::cell::Cell;
use std::ops::Range;

use num_complex::Complex64;

use super::lines::{Sharing, Text, check_line, fields, line_len, next_line, whole_number};
use super::numbers::{digits, real};
use crate::error::{Error, Result, quoted, refuse};
use crate::limits::{MAX_RANK, MAX_SIZE, MemoryLimit};
use crate::parallel;
use crate::tensor::{Chunk, ChunkWriter, ElementType, Scalar, parse_real};
use crate::words::{count, grouped};

/// What each line of a body must look like.
#[derive(Clone)]
pub(super) struct Body {
    /// The format's name, for messages.
    pub format: &'static str,
    pub comment: u8,
    /// The size of each dimension that a line gives a coordinate for, where it is known.
    pub sizes: Vec<Option<u64>>,
    /// The numbers after the coordinates: none for a pattern, two for a complex value.
    pub value_fields: usize,
    /// The least type of the values.
    pub element: ElementType,
    /// Whether a value written like `1.0` makes the tensor `f64`, although it is whole.
    pub spelling_counts: bool,
    /// For a symmetric matrix, the value of an entry's mirror image.
    pub mirror: Option<fn(Scalar) -> Scalar>,
    /// The number of lines that the header promises.
    pub promised: Option<u64>,
}

/// The entries of a body.
pub(super) struct Entries {
    pub chunks: Vec<Chunk>,
    pub element: ElementType,
    /// The number of entry lines, which leaves out mirror images.
    pub listed: u64,
}

/// The entries of one block of lines.
pub(super) struct Parsed {
    pub chunk: Chunk,
    pub element: ElementType,
    pub listed: u64,
    pub lines: u64,
}

impl Entries {
    pub fn new() -> Self {
        Self { chunks: Vec::new(), element: ElementType::I64, listed: 0 }
    }

    pub fn push(&mut self, Parsed { chunk, element, listed, .. }: Parsed) {
        (self.element, self.listed) = (self.element.join(element), self.listed + listed);
        self.chunks.push(chunk);
    }
}

impl Body {
    pub fn read(&self, mut text: Text, limit: MemoryLimit) -> Result<Entries> {
        match std::mem::take(&mut text.sharing) {
            Sharing::Joined(all) if self.promised.is_none_or(|promised| promised == all.listed) => {
                Ok(all)
            }
            Sharing::Header(found) => {
                *found = Some((self.clone(), text.lines_taken));
                refuse!("a header is no tensor")
            }
            _ => self.read_lines(text, limit),
        }
    }

    fn read_lines(&self, mut text: Text, limit: MemoryLimit) -> Result<Entries> {
        let mut entries = Entries { element: self.element, ..Entries::new() };
        let (mut lines, mut bytes) = (text.lines_taken, 0);
        let spare = Cell::new(Vec::new());
        let blocks = std::iter::from_fn(|| {
            let mut block = spare.take();
            text.block(&mut block).map(|()| (!block.is_empty()).then_some(block)).transpose()
        });
        let parse = |block: Result<Vec<u8>>| block.map(|it| (self.parse(&it, u64::MAX), it));
        parallel::stream(blocks.fuse(), parse, |outcome| {
            let (parsed, block) = outcome?;
            let room = self.promised.map_or(u64::MAX, |promised| promised - entries.listed);
            // Only now is it known how many entries the block may hold.
            let parsed = match parsed {
                Ok(parsed) if parsed.listed <= room => Ok(parsed),
                _ => self.parse(&block, room),
            };
            let parsed = parsed.map_err(|error| error.after_lines(lines))?;
            (lines, bytes) = (lines + parsed.lines, bytes + parsed.chunk.bytes());
            entries.push(parsed);
            spare.set(block);
            limit.admit("the entries read so far", bytes.into())
        })?;
        if let Some(promised) = self.promised.filter(|promised| *promised > entries.listed) {
            let (promised, listed) = (count(promised, "entry"), grouped(entries.listed));
            refuse!(
                "the header promises {promised}, but the file ends after {listed}; was it cut short?"
            );
        }
        Ok(entries)
    }

    /// Parses a block that may hold at most `room` entries.
    pub fn parse(&self, block: &[u8], room: u64) -> Result<Parsed> {
        // The usual lines get loops of their own, in which the rank and the fields are constants.
        match (self.sizes.len(), self.value_fields) {
            (2, 0) => self.parse_usual::<2, 0>(block, room),
            (2, 1) => self.parse_usual::<2, 1>(block, room),
            (3, 1) => self.parse_usual::<3, 1>(block, room),
            (rank, fields) => self.parse_as(block, room, rank, fields),
        }
    }

    #[inline(never)]
    fn parse_usual<const RANK: usize, const FIELDS: usize>(
        &self,
        block: &[u8],
        room: u64,
    ) -> Result<Parsed> {
        self.parse_as(block, room, RANK, FIELDS)
    }

    #[inline(always)]
    fn parse_as(&self, block: &[u8], room: u64, rank: usize, fields: usize) -> Result<Parsed> {
        let mut bounds = [0; MAX_RANK];
        bounds
            .iter_mut()
            .zip(&self.sizes)
            .for_each(|(bound, size)| *bound = size.unwrap_or(MAX_SIZE));
        let (mut cell, bounds) = ([0; MAX_RANK], &bounds[..rank]);
        let cell = &mut cell[..rank];
        let mut writer =
            ChunkWriter::with_capacity(rank, memchr::memchr_iter(b'\n', block).count());
        let (mut at, mut lines, mut listed, mut saw_real) = (0, 0, 0, false);
        while at < block.len() {
            let start = at;
            let value;
            (value, at) =
                match Self::quick_line(block, at, bounds, cell, fields, writer.is_inexact()) {
                    Some((value, next)) => (Some(value), next),
                    None => {
                        let end = at + line_len(&block[at..]);
                        (self.careful_line(block, at..end, cell)?, next_line(block, end))
                    }
                };
            lines += 1;
            let Some(value) = value else { continue };
            if listed == room {
                let promised = count(self.promised.unwrap_or_default(), "entry");
                return Err(Error::new(format!(
                    "the header promises {promised}, and this is one more"
                ))
                .at(block, start..at));
            }
            listed += 1;
            saw_real |= matches!(value, Scalar::Real(_));
            writer.push(cell, value);
            if let (Some(mirror), &mut [row, column]) = (self.mirror, &mut *cell)
                && row != column
            {
                writer.push(&[column, row], mirror(value));
            }
        }
        let chunk = writer.finish();
        let spelled =
            if saw_real && self.spelling_counts { ElementType::F64 } else { ElementType::I64 };
        Ok(Parsed {
            element: self.element.join(chunk.values.element()).join(spelled),
            chunk,
            listed,
            lines,
        })
    }

    /// The value of a plain line, and where the next line starts.
    #[inline(always)]
    fn quick_line(
        text: &[u8],
        mut at: usize,
        bounds: &[u64],
        cell: &mut [u64],
        value_fields: usize,
        inexact: bool,
    ) -> Option<(Scalar, usize)> {
        for (coordinate, bound) in cell.iter_mut().zip(bounds) {
            let index;
            (index, at) = digits(text, skip_spaces(text, at))?;
            *coordinate = index.wrapping_sub(1);
            if *coordinate >= *bound {
                return None;
            }
        }
        let start = skip_spaces(text, at);
        let (value, end) = match value_fields {
            0 => (Scalar::Int(1), start),
            1 => {
                let negative = text.get(start) == Some(&b'-');
                match (!inexact).then(|| digits(text, start + usize::from(negative))).flatten() {
                    Some((size, end)) => {
                        (Scalar::Int(if negative { -(size as i64) } else { size as i64 }), end)
                    }
                    // Only digits make a whole number, which has to be read exactly.
                    None => real(text, start)
                        .filter(|(_, end)| {
                            inexact || !text[start + 1..*end].iter().all(u8::is_ascii_digit)
                        })
                        .map(|(real, end)| (real.into(), end))?,
                }
            }
            _ => {
                let (re, middle) = real(text, start)?;
                let (im, end) = real(text, skip_spaces(text, middle))?;
                (Scalar::Complex(Complex64::new(re, im)), end)
            }
        };
        let end = skip_spaces(text, end);
        match text[end..] {
            [b'\n', ..] => Some((value, end + 1)),
            [b'\r', b'\n', ..] => Some((value, end + 2)),
            _ => None,
        }
    }

    /// The value of any line, or `None` for a comment or a blank line.
    #[cold]
    fn careful_line(
        &self,
        text: &[u8],
        line: Range<usize>,
        cell: &mut [u64],
    ) -> Result<Option<Scalar>> {
        check_line(text, line.clone())?;
        let mut spans = fields(text, line.clone());
        if spans.clone().next().is_none_or(|first| text[first.start] == self.comment) {
            return Ok(None);
        }
        let found = spans.clone().count();
        if found != cell.len() + self.value_fields {
            let value = ["no value", "a value", "a real and an imaginary part"][self.value_fields];
            let wanted = match cell.len() {
                0 => value.to_owned(),
                rank => format!("{} and {value}", count(rank as u64, "coordinate")),
            };
            return Err(Error::new(format!(
                "expected {wanted}, found {}",
                count(found as u64, "field")
            ))
            .at(text, line));
        }
        for ((dim, coordinate), span) in cell.iter_mut().enumerate().zip(&mut spans) {
            *coordinate =
                self.coordinate(dim, &text[span.clone()]).map_err(|error| error.at(text, span))?;
        }
        let mut parts = spans.map(|span| {
            let token = &text[span.clone()];
            let hint = if token.contains(&b',') { "; write it with a decimal point" } else { "" };
            parse_real(token).ok_or_else(|| {
                Error::new(format!("{} is not a number{hint}", quoted(token))).at(text, span)
            })
        });
        Ok(Some(match (parts.next().transpose()?, parts.next().transpose()?) {
            (Some(re), Some(im)) => {
                Scalar::Complex(Complex64::new(re.to_complex().re, im.to_complex().re))
            }
            (value, _) => value.unwrap_or(Scalar::Int(1)),
        }))
    }

    fn coordinate(&self, dim: usize, token: &[u8]) -> Result<u64> {
        let name = if self.sizes.len() == 2 { ["row", "column"][dim] } else { "coordinate" };
        match (whole_number(token), self.sizes[dim]) {
            (None, _) => refuse!(
                "expected a {name}, which is a whole number from 1, found {}",
                quoted(token)
            ),
            (Some(0), _) => refuse!("{name} 0, but {} counts from 1", self.format),
            (Some(index), Some(size)) if index > size => {
                refuse!("{name} {index}, but the header gives a size of {size}")
            }
            (Some(index), _) if index > MAX_SIZE => {
                refuse!("{name} {index} is beyond the limit of 2^62")
            }
            (Some(index), _) => Ok(index - 1),
        }
    }
}

#[inline(always)]
fn skip_spaces(text: &[u8], mut at: usize) -> usize {
    while let Some(b' ' | b'\t') = text.get(at) {
        at += 1;
    }
    at
}
