//! What a cell of a table holds: a number or words.

use super::rows::Row;
use crate::error::{Result, quoted};
use crate::tensor::{ElementType, Scalar, parse_real};

/// Reads cells, and watches for a comma and a point that cannot both be decimal.
pub struct Numbers {
    pub decimal_commas: bool,
    /// Whether some number had a decimal comma, and whether some had a decimal point.
    pub saw: [bool; 2],
    /// Whether each such comma had exactly three digits after it.
    pub could_be_thousands: bool,
    pub element: ElementType,
}

impl Numbers {
    pub fn parse(&self, cell: &[u8]) -> Option<Scalar> {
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
    pub fn is_words(&self, cell: &[u8]) -> bool {
        let is_sheet_error = cell.starts_with(b"#") && cell.len() > 1;
        self.parse(cell).is_none()
            && !is_sheet_error
            && cell.iter().any(|byte| !b"0123456789.,' %$+()".contains(byte))
    }

    #[inline]
    pub fn read(&mut self, row: &Row, nth: usize) -> Result<Scalar> {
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
            self.could_be_thousands &= matches!(cell, [b'1'..=b'9' | b'-', .., b',', _, _, _]);
            if self.saw == [true; 2] {
                return Err(row.error(Some(nth), "some numbers have a comma and others a point, so one of the two may separate thousands; save them without that"));
            }
        }
        self.element = self.element.join(ElementType::of(value));
        Ok(value)
    }
}
