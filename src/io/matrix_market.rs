//! Matrix Market: a banner, a line of sizes, and then either one entry per line (`coordinate`) or
//! every value, column by column (`array`). A symmetric file lists one triangle.
//!
//! ```
//! let file = "%%MatrixMarket matrix array integer skew-symmetric\n2 2\n7\n";
//! let tensor = sparsescope::io::read(file.as_bytes(), "", Default::default())?.tensor;
//! let values: Vec<_> = tensor.entries().map(|entry| (entry.cell, entry.value)).collect();
//! assert_eq!(values, [(vec![1, 0], 7.into()), (vec![0, 1], (-7).into())]);
//! # Ok::<(), sparsescope::Error>(())
//! ```

use super::Loaded;
use super::body::{Body, Entries};
use super::lines::{Line, Text};
use crate::error::{Error, Result, quoted};
use crate::limits::MemoryLimit;
use crate::tensor::{ElementType, Scalar, Shape, Tensor, TensorWriter};
use crate::words::{count, join};

/// Whether a line, in lower case, is a banner.
pub(super) fn is_banner(line: &str) -> bool {
    let rest = line.strip_prefix("%%").or(line.strip_prefix('%'));
    rest.is_some_and(|rest| rest.trim_start().starts_with("matrixmarket"))
}

pub(super) fn read(mut text: Text, limit: MemoryLimit) -> Result<Loaded> {
    let cut_short = || Error::new("the file ends before its line of sizes; was it cut short?");
    let banner = Banner::parse(&text.line(None)?.ok_or_else(cut_short)?)?;
    let line = text.line(Some(b'%'))?.ok_or_else(cut_short)?;
    let (shape, promised) = banner.sizes(&line)?;

    let sizes: Vec<_> = shape.iter().copied().map(Some).filter(|_| !banner.is_array).collect();
    let body = Body {
        format: "Matrix Market",
        comment: b'%',
        sizes,
        value_fields: banner.value_fields,
        element: banner.element,
        spelling_counts: false,
        mirror: banner.symmetry.mirror(),
        promised: Some(promised),
    };
    let entries = body.read(text, limit)?;
    let mut notes = vec![format!("Matrix Market: {}.", banner.words.join(", "))];
    if banner.value_fields == 0 {
        notes.push("A pattern has no values, so each entry is 1.".to_owned());
    }
    if banner.element != entries.element {
        notes.push("Not every value is a 64-bit integer, so all are f64.".to_owned());
    }
    let (tensor, listed) = if banner.is_array {
        notes.push("The zeros of a dense array are left out.".to_owned());
        place_array(shape, banner.symmetry, entries, limit)?
    } else {
        (Tensor::from_chunks(shape, entries.element, entries.chunks), entries.listed)
    };
    if banner.symmetry != Symmetry::General {
        let mirrored = count(tensor.len() as u64 - listed, "entry");
        notes.push(format!(
            "Mirrored {mirrored} across the diagonal, which MLIR 22's reader does not do."
        ));
    }
    Ok(Loaded { notes, ..Loaded::plain(tensor) })
}

struct Banner {
    rank: usize,
    is_array: bool,
    value_fields: usize,
    element: ElementType,
    symmetry: Symmetry,
    words: Vec<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
enum Symmetry {
    General,
    Symmetric,
    Skew,
    Hermitian,
}

impl Symmetry {
    fn mirror(self) -> Option<fn(Scalar) -> Scalar> {
        match self {
            Self::General => None,
            Self::Symmetric => Some(|value| value),
            Self::Skew => Some(|value| -value),
            Self::Hermitian => Some(Scalar::conjugate),
        }
    }

    /// The first row that an array lists in a column.
    fn first_row(self, column: u64) -> u64 {
        match self {
            Self::General => 0,
            Self::Skew => column + 1,
            _ => column,
        }
    }
}

impl Banner {
    fn parse(line: &Line) -> Result<Self> {
        use ElementType::{ComplexF64, F64, I64};
        use Symmetry::{General, Hermitian, Skew, Symmetric};
        let mut words = Words { line, fields: line.fields(), read: Vec::new() };
        let name = words
            .fields
            .iter()
            .position(|span| line.bytes[span.clone()].iter().any(|byte| *byte != b'%'));
        words.fields.drain(..=name.unwrap_or(0));

        let rank = words.choose(&[("matrix", 2), ("vector", 1)])?;
        let is_array = words.choose(&[("coordinate", false), ("array", true)])?;
        let fields = [
            ("real", (1, F64)),
            ("double", (1, F64)),
            ("float", (1, F64)),
            ("integer", (1, I64)),
            ("unsigned-integer", (1, I64)),
            ("complex", (2, ComplexF64)),
            ("pattern", (0, I64)),
        ];
        let (value_fields, element) =
            words.choose(&fields[..fields.len() - usize::from(is_array)])?;
        let symmetries = [
            ("general", General),
            ("symmetric", Symmetric),
            ("skew-symmetric", Skew),
            ("hermitian", Hermitian),
        ];
        let symmetry = words.choose(&symmetries[..if rank == 2 { 4 } else { 1 }])?;
        Ok(Self { rank, is_array, value_fields, element, symmetry, words: words.read })
    }

    /// The shape, and the number of lines that follow.
    fn sizes(&self, line: &Line) -> Result<(Shape, u64)> {
        let numbers = line.whole_numbers()?;
        if numbers.len() != self.rank + usize::from(!self.is_array) {
            let sizes = if self.rank == 2 { "rows and columns" } else { "the length" };
            let entries = if self.is_array { "" } else { ", then the number of entries" };
            let found = count(numbers.len() as u64, "number");
            return Err(line.error_all(format!("expected {sizes}{entries}, found {found}")));
        }
        let shape =
            Shape::new(&numbers[..self.rank]).map_err(|error| line.error_all(error.message))?;
        if self.symmetry != Symmetry::General && shape[0] != shape[1] {
            return Err(line
                .error_all(format!("a {} matrix is square, but this is {shape}", self.words[3])));
        }
        let lines = match self.symmetry {
            _ if !self.is_array => numbers[self.rank].into(),
            Symmetry::General => shape.cells(),
            Symmetry::Skew => (shape.cells() - u128::from(shape[0])) / 2,
            _ => (shape.cells() + u128::from(shape[0])) / 2,
        };
        let lines =
            lines.try_into().map_err(|_| line.error_all("no file holds this many values"))?;
        Ok((shape, lines))
    }
}

/// The words of a banner, taken one at a time.
struct Words<'a> {
    line: &'a Line,
    fields: Vec<std::ops::Range<usize>>,
    read: Vec<&'static str>,
}

impl Words<'_> {
    fn choose<T: Copy>(&mut self, choices: &[(&'static str, T)]) -> Result<T> {
        let expected = format!(
            "expected {} in the banner",
            join(choices.iter().map(|(word, _)| word), " or ")
        );
        let span =
            self.fields.get(self.read.len()).ok_or_else(|| self.line.error_all(&expected))?;
        let found = &self.line.bytes[span.clone()];
        let choice = choices.iter().find(|(word, _)| word.as_bytes().eq_ignore_ascii_case(found));
        let (word, meaning) = choice.ok_or_else(|| {
            self.line.error(span.clone(), format!("{expected}, found {}", quoted(found)))
        })?;
        self.read.push(word);
        Ok(*meaning)
    }
}

/// Gives each value of an array its cell. Also returns how many entries are not mirror images.
fn place_array(
    shape: Shape,
    symmetry: Symmetry,
    entries: Entries,
    limit: MemoryLimit,
) -> Result<(Tensor, u64)> {
    let nonzeros: usize =
        entries.chunks.iter().map(|chunk| chunk.len() - chunk.values.zeros()).sum();
    let copies = 1 + u128::from(symmetry != Symmetry::General);
    limit.admit("the entries", nonzeros as u128 * copies * 16)?;
    let (rank, rows) = (shape.rank(), shape[0]);
    let mut cells =
        (0..).flat_map(|column| (symmetry.first_row(column)..rows).map(move |row| [row, column]));
    let mut writer = TensorWriter::new(rank);
    for chunk in entries.chunks {
        for (value, [row, column]) in
            chunk.values.iter().zip(&mut cells).filter(|(value, _)| !value.is_zero())
        {
            writer.push(&[row, column][..rank], value);
            if let Some(mirror) = symmetry.mirror().filter(|_| row != column) {
                writer.push(&[column, row], mirror(value));
            }
        }
    }
    Ok((writer.finish(shape, entries.element), nonzeros as u64))
}
