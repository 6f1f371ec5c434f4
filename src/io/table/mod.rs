//! CSV, TSV and cells pasted from a spreadsheet: a grid of every cell, or a row for each entry.
//!
//! ```
//! let read = |text: &str| sparsescope::io::read(text.as_bytes(), "", Default::default());
//! assert_eq!(read("Sales\n;a;b\nx;;1,5\ny;2;\n")?.tensor, read("row,col,value\n1,2,1.5\n2,1,2\n")?.tensor);
//! # Ok::<(), sparsescope::Error>(())
//! ```

mod layout;
mod numbers;
mod rows;

use self::layout::Layout;
use self::numbers::Numbers;
use self::rows::{Row, Rows};
use super::lines::Text;
use super::{Alternative, Job, Loaded, Reading, TableKind};
use crate::error::{Result, quoted, refuse};
use crate::limits::MAX_SIZE;
use crate::tensor::{ElementType, Scalar, Shape, TensorWriter};
use crate::words::count;

pub(super) fn read(text: Text, job: Job) -> Result<Loaded> {
    let (mut rows, mut row) = (Rows::new(text), Row::default());
    let mut numbers = Numbers {
        decimal_commas: matches!(rows.separator, b'\t' | b';'),
        saw: [false; 2],
        could_be_thousands: true,
        element: ElementType::I64,
    };
    let (mut titles, mut empty) = (0u64, 0u64);
    loop {
        if !rows.next(&mut row)? {
            refuse!(
                "this table has no numbers; expected Matrix Market, FROSTT (named .tns), a literal, or a table with tabs, `;`, `,` or spaces between its cells"
            );
        }
        let is_title = !row.is_empty()
            && numbers.is_words(row.cell(0))
            && row.cells().skip(1).all(<[u8]>::is_empty);
        if !is_title && !row.is_empty() {
            break;
        }
        (titles, empty) = if is_title { (titles + 1, 0) } else { (titles, empty + 1) };
    }
    let (first, mut has_row, mut gap) = (row.clone(), rows.next(&mut row)?, 0);
    while has_row && row.is_empty() {
        (has_row, gap) = (rows.next(&mut row)?, gap + 1);
    }
    let layout = Layout::of(&first, has_row.then_some(&row), &numbers, job.reading)?;
    let mut table = Table {
        writer: TensorWriter::new(layout.columns.len()),
        sizes: vec![0; layout.columns.len()],
        cell: Vec::new(),
        blank: 0,
        zero_rows: 0,
        first_label: None,
        has_zero: false,
        layout,
    };
    if !table.layout.has_header {
        table.add(&first, &mut numbers)?;
    }
    table.blank = gap;
    while has_row {
        table.add(&row, &mut numbers).and_then(|()| table.writer.admit(job.limit))?;
        has_row = rows.next(&mut row)?;
    }
    if table.layout.width.is_none() {
        return Err(first.error(None, "this looks like a header, and no numbers follow it; expected Matrix Market, FROSTT (named .tns), a table or a literal"));
    }
    table.finish(rows.separator, [titles, empty], &numbers, job.reading)
}

struct Table {
    layout: Layout,
    writer: TensorWriter,
    /// A grid's rows and columns so far, or one more than the largest coordinates.
    sizes: Vec<u64>,
    cell: Vec<u64>,
    /// The empty rows since the last that was not. At the end of a grid they do not count.
    blank: u64,
    /// The empty rows that did count.
    zero_rows: u64,
    /// The first row with a label, where only their being words shows that they are labels.
    first_label: Option<Row>,
    has_zero: bool,
}

impl Table {
    fn add(&mut self, row: &Row, numbers: &mut Numbers) -> Result<()> {
        if row.is_empty() {
            self.blank += 1;
            return Ok(());
        }
        let (width, skipped) =
            (*self.layout.width.get_or_insert(row.len()), usize::from(self.layout.has_labels));
        if row.len() != width {
            return Err(row.error(
                None,
                format!(
                    "this row has {}, but those before it have {width}",
                    count(row.len() as u64, "cell")
                ),
            ));
        }
        if self.layout.has_labels && !self.layout.has_corner {
            let first = self.first_label.get_or_insert_with(|| row.clone());
            if numbers.parse(row.cell(0)).is_some() {
                let message = format!(
                    "{} is not a number, though its column has numbers; for a column of labels, leave its header cell empty",
                    quoted(first.cell(0))
                );
                return Err(first.error(Some(0), message));
            }
        }
        if self.layout.kind == TableKind::Coordinates {
            return self.add_entry(row, skipped, numbers);
        }
        self.zero_rows += self.blank;
        let at = self.sizes[0] + std::mem::take(&mut self.blank);
        self.sizes.copy_from_slice(&[at + 1, (width - skipped) as u64]);
        for nth in skipped..width {
            let value = numbers.read(row, nth)?;
            self.layout.could_differ &= nth + 1 == width && width - skipped > 2
                || value.to_whole().is_some_and(|whole| whole >= 0);
            if !value.is_zero() {
                self.writer.push(&[at, (nth - skipped) as u64], value);
            }
        }
        Ok(())
    }

    fn add_entry(&mut self, row: &Row, skipped: usize, numbers: &mut Numbers) -> Result<()> {
        self.cell.clear();
        for (column, size) in self.layout.columns.iter().zip(&mut self.sizes) {
            let nth = skipped + column;
            let at = numbers
                .parse(row.cell(nth))
                .and_then(Scalar::to_whole)
                .and_then(|at| u64::try_from(at).ok())
                .filter(|at| *at < MAX_SIZE);
            let at = at.ok_or_else(|| {
                row.error(
                    Some(nth),
                    format!(
                        "expected a coordinate, which is a whole number from 0 or 1, found {}",
                        quoted(row.cell(nth))
                    ),
                )
            })?;
            (*size, self.has_zero) = ((*size).max(at + 1), self.has_zero || at == 0);
            self.cell.push(at);
        }
        let value = skipped + self.cell.len();
        self.writer.push(
            &self.cell,
            if value < row.len() { numbers.read(row, value)? } else { Scalar::Int(1) },
        );
        Ok(())
    }

    fn finish(
        self,
        separator: u8,
        [titles, empty]: [u64; 2],
        numbers: &Numbers,
        reading: &Reading,
    ) -> Result<Loaded> {
        let Layout { has_header, has_labels, kind, could_differ, is_header_unsure, .. } =
            self.layout;
        let (is_grid, base) =
            (kind == TableKind::Grid, reading.base.unwrap_or((!self.has_zero).into()));
        if !is_grid && base == 1 && self.has_zero {
            refuse!("a coordinate is 0, so they cannot count from 1");
        }
        let shape = Shape::new(
            self.sizes
                .iter()
                .map(|size| size.saturating_sub(if is_grid { 0 } else { base.into() }))
                .collect::<Vec<_>>(),
        )?;
        let tensor = self.writer.finish(shape, numbers.element);
        let mut loaded =
            Loaded::plain(if is_grid || base == 0 { tensor } else { tensor.counted_from_one() });
        let between = match separator {
            b'\t' => "tabs",
            b';' => "semicolons",
            b',' => "commas",
            _ => "spaces",
        };
        let what = if is_grid {
            "as a grid whose zeros are left out".to_owned()
        } else {
            format!("as one entry per row, with coordinates from {base}")
        };
        loaded.notes.push(format!(
            "A table with {between}{}, read {what}.",
            if numbers.saw[0] { " and decimal commas" } else { "" }
        ));
        let dropped = [
            (titles > 0, count(titles, "title row")),
            (empty > 0, count(empty, "empty row") + " at the start"),
            (has_header, "the header".to_owned()),
            (has_labels, "the column of labels".to_owned()),
        ];
        let dropped = dropped.into_iter().filter(|(is, _)| *is);
        loaded.notes.extend(dropped.map(|(_, what)| format!("Dropped {what}.")));
        if !self.layout.columns.is_sorted() {
            loaded.notes.push("Took the columns in the order of their names.".to_owned());
        }
        if numbers.saw[0] && numbers.could_be_thousands {
            loaded.notes.push("Every comma has three digits after it; if they separate thousands, save the table without them.".to_owned());
        }
        if self.zero_rows > 0 {
            loaded.notes.push(format!("Took {} as zeros.", count(self.zero_rows, "empty row")));
        }

        let other = if is_grid {
            (TableKind::Coordinates, "Read as one entry per row")
        } else {
            (TableKind::Grid, "Read as a grid")
        };
        let offers = [
            (could_differ, other.1.to_owned(), Reading { table: Some(other.0), ..reading.clone() }),
            (
                !is_grid && !self.has_zero,
                format!("Count from {}", 1 - base.min(1)),
                Reading { base: Some(1 - base.min(1)), ..reading.clone() },
            ),
            (
                is_header_unsure,
                format!("Take the first row as {}", if has_header { "data" } else { "a header" }),
                Reading { header: Some(!has_header), ..reading.clone() },
            ),
        ];
        loaded.alternatives.extend(
            offers
                .into_iter()
                .filter(|(is, ..)| *is)
                .map(|(_, label, reading)| Alternative { label, reading }),
        );
        Ok(loaded)
    }
}
