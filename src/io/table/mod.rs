//! CSV, TSV and cells pasted from a spreadsheet: a grid of every cell, or a row for each entry.
//!
//! ```
//! let read = |text: &str| sparsescope::io::read(text.as_bytes(), "", Default::default());
//! assert_eq!(read("Sales\n;a;b\nx;;1,5\ny;2;\n")?.tensor, read("row,col,value\n1,2,1.5\n2,1,2\n")?.tensor);
//! # Ok::<(), sparsescope::Error>(())
//! ```

mod rows;

use self::rows::{Row, Rows};
use super::lines::Text;
use super::{Alternative, Job, Loaded, Reading, TableKind};
use crate::error::{Result, quoted, refuse};
use crate::limits::{MAX_RANK, MAX_SIZE};
use crate::tensor::{ElementType, Scalar, Shape, TensorWriter, parse_real};
use crate::words::count;

const INDEX_NAMES: [&str; 9] = ["i", "j", "k", "l", "row", "col", "column", "source", "target"];
const VALUE_NAMES: [&str; 6] = ["value", "val", "v", "data", "weight", "count"];

pub(super) fn read(text: Text, job: Job) -> Result<Loaded> {
    let (mut rows, mut row) = (Rows::new(text), Row::default());
    let mut numbers = Numbers {
        decimal_commas: matches!(rows.separator, b'\t' | b';'),
        saw: [false; 2],
        element: ElementType::I64,
    };
    let mut titles = 0u64;
    loop {
        if !rows.next(&mut row)? {
            refuse!(
                "this table has no numbers; expected Matrix Market, FROSTT (named .tns), a table or a literal"
            );
        }
        let is_title = !row.is_empty()
            && numbers.is_words(row.cell(0))
            && row.cells().skip(1).all(<[u8]>::is_empty);
        if !is_title && !row.is_empty() {
            break;
        }
        titles += u64::from(is_title);
    }
    let (first, mut has_row) = (row.clone(), rows.next(&mut row)?);
    let layout = Layout::of(&first, has_row.then_some(&row), &numbers, job.reading)?;
    let mut table = Table {
        writer: TensorWriter::new(layout.rank),
        sizes: vec![0; layout.rank],
        cell: Vec::new(),
        blank: 0,
        has_zero: false,
        layout,
    };
    if !table.layout.has_header {
        table.add(&first, &mut numbers)?;
    }
    while has_row {
        table.add(&row, &mut numbers).and_then(|()| table.writer.admit(job.limit))?;
        has_row = rows.next(&mut row)?;
    }
    if table.layout.width.is_none() {
        return Err(first.error(None, "this looks like a header, and no numbers follow it; expected Matrix Market, FROSTT (named .tns), a table or a literal"));
    }
    table.finish(rows.separator, titles, &numbers, job.reading)
}

/// Reads cells, and watches for a comma and a point that cannot both be decimal.
struct Numbers {
    decimal_commas: bool,
    /// Whether some number had a decimal comma, and whether some had a decimal point.
    saw: [bool; 2],
    element: ElementType,
}

impl Numbers {
    fn parse(&self, cell: &[u8]) -> Option<Scalar> {
        let odd = || match &*String::from_utf8_lossy(cell).to_ascii_lowercase() {
            "true" => Some(Scalar::Int(1)),
            "false" => Some(Scalar::Int(0)),
            text if text.contains(',') && (!self.decimal_commas || text.contains('.')) => None,
            text => text
                .trim_matches(['(', ')'])
                .replace(',', ".")
                .parse()
                .ok()
                .filter(|value| !text.starts_with('(') || matches!(value, Scalar::Complex(_))),
        };
        parse_real(cell).or_else(odd)
    }

    /// Whether a cell is a name. One that is like a number, such as `1,234.5` or `5%`, is an error.
    fn is_words(&self, cell: &[u8]) -> bool {
        let is_sheet_error = cell.starts_with(b"#") && cell.len() > 1;
        self.parse(cell).is_none()
            && !is_sheet_error
            && cell.iter().any(|byte| !b"0123456789.,' %$+()".contains(byte))
    }

    #[inline]
    fn read(&mut self, row: &Row, nth: usize) -> Result<Scalar> {
        let cell = row.cell(nth);
        if cell == b"0" || cell.is_empty() {
            return Ok(Scalar::Int(0));
        }
        let Some(value) = self.parse(cell) else {
            let hint = if cell.contains(&b',') {
                "; save it without thousands separators, and with decimal points or `;` between cells"
            } else {
                ""
            };
            return Err(row.error(Some(nth), format!("{} is not a number{hint}", quoted(cell))));
        };
        if self.decimal_commas && !matches!(value, Scalar::Int(_)) {
            self.saw = [self.saw[0] || cell.contains(&b','), self.saw[1] || cell.contains(&b'.')];
            if self.saw == [true; 2] {
                return Err(row.error(Some(nth), "some numbers have a comma and others a point, so one of the two may separate thousands; save them without that"));
            }
        }
        self.element = self.element.join(ElementType::of(value));
        Ok(value)
    }
}

/// What the first two rows say about all of them.
struct Layout {
    has_header: bool,
    has_labels: bool,
    kind: TableKind,
    rank: usize,
    /// The cells of a row, once one has been read.
    width: Option<usize>,
    /// Whether the other kind is possible too.
    could_differ: bool,
    /// Whether the first row could be taken the other way.
    is_header_unsure: bool,
}

impl Layout {
    fn of(first: &Row, second: Option<&Row>, numbers: &Numbers, reading: &Reading) -> Result<Self> {
        let counts_from = |skipped: usize| {
            first
                .cells()
                .skip(skipped)
                .zip(0..)
                .all(|(cell, nth)| cell == nth.to_string().as_bytes())
        };
        // With spaces between the cells, an empty first one leaves no trace.
        let lacks_corner = second.is_some_and(|second| {
            second.len() == first.len() + 1
                && (counts_from(0) || second.starts_quoted() || numbers.is_words(second.cell(0)))
        });
        let is_numbered = (first.len() > 1 && first.cell(0).is_empty() && counts_from(1))
            || (lacks_corner && counts_from(0));
        let worded = first.cells().filter(|cell| numbers.is_words(cell)).count();
        let has_header = reading.header.unwrap_or(is_numbered || worded > 0);
        let data = if has_header { second } else { Some(first) };
        let has_labels = (has_header && (lacks_corner || first.cell(0).is_empty()))
            || data.is_some_and(|row| row.len() > 1 && numbers.is_words(row.cell(0)));

        let names: Vec<String> = first
            .cells()
            .skip((has_labels && !lacks_corner).into())
            .map(|name| String::from_utf8_lossy(name).to_lowercase())
            .collect();
        let is_index = |name: &String| {
            let number = name
                .strip_prefix("dim")
                .or(name.strip_prefix("mode"))
                .map(|rest| rest.trim_start_matches(['_', ' ']));
            INDEX_NAMES.contains(&&**name)
                || number.is_some_and(|number| number.parse::<u8>().is_ok())
        };
        let columns = data.map_or(names.len(), |row| row.len().saturating_sub(has_labels.into()));
        let named = names.iter().take_while(|name| is_index(name)).count();
        let is_named = has_header
            && named > 0
            && (named == names.len()
                || (named + 1 == names.len() && VALUE_NAMES.contains(&&*names[named])));
        let kind = reading.table.unwrap_or(if is_named {
            TableKind::Coordinates
        } else {
            TableKind::Grid
        });
        let listed =
            if is_named { named } else { columns.saturating_sub(usize::from(columns > 2)) };
        let rank = if kind == TableKind::Grid { 2 } else { listed };
        Shape::check_rank(rank as u64).map_err(|error| first.error(None, error.message))?;
        let width = (is_named && kind == TableKind::Coordinates)
            .then(|| names.len() + usize::from(has_labels));
        let is_header_unsure = is_numbered
            || (worded == 1 && numbers.is_words(first.cell(0)))
            || (worded == 0 && reading.header.is_some());
        Ok(Self {
            has_header,
            has_labels,
            kind,
            rank,
            width,
            could_differ: (2..=MAX_RANK).contains(&columns) || is_named,
            is_header_unsure,
        })
    }
}

struct Table {
    layout: Layout,
    writer: TensorWriter,
    /// A grid's rows and columns so far, or one more than the largest coordinates.
    sizes: Vec<u64>,
    cell: Vec<u64>,
    /// The empty rows since the last that was not. At the end of a grid they do not count.
    blank: u64,
    has_zero: bool,
}

impl Table {
    fn add(&mut self, row: &Row, numbers: &mut Numbers) -> Result<()> {
        if row.is_empty() {
            self.blank += u64::from(self.sizes[0] > 0);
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
        if self.layout.kind == TableKind::Coordinates {
            return self.add_entry(row, skipped, numbers);
        }
        let at = self.sizes[0] + std::mem::take(&mut self.blank);
        self.sizes = vec![at + 1, (width - skipped) as u64];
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
        for (nth, size) in (skipped..).zip(&mut self.sizes) {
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
        titles: u64,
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
            (has_header, "the header".to_owned()),
            (has_labels, "the column of labels".to_owned()),
        ];
        let dropped = crate::words::join(
            dropped.into_iter().filter(|(is, _)| *is).map(|(_, what)| what),
            " and ",
        );
        loaded.notes.extend((!dropped.is_empty()).then(|| format!("Dropped {dropped}.")));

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
