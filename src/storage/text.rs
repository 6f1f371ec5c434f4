//! Storage as aligned text.

use std::fmt;

use super::{Array, Storage};
use crate::words::grouped;

/// One line per array. A precision, as in `{:.20}`, shows only that many slots of each.
impl fmt::Display for Storage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = f.precision().map_or(u64::MAX, |slots| slots as u64);
        let arrays = Array::all(self.encoding());
        let text = |array, slot| match array {
            Array::Values => self.element().shortest(self.get(array, slot)).to_string(),
            _ => self.get(array, slot).to_string(),
        };
        let rows: Vec<Vec<String>> = (arrays.iter())
            .map(|array| (0..self.len(*array).min(shown)).map(|slot| text(*array, slot)).collect())
            .collect();
        let label_width = arrays.iter().map(|array| array.to_string().len()).max().unwrap_or(0);
        for (array, row) in arrays.iter().zip(&rows) {
            write!(f, "{:label_width$} ", array.to_string())?;
            for (slot, number) in row.iter().enumerate() {
                let width =
                    rows.iter().filter_map(|row| row.get(slot)).map(String::len).max().unwrap_or(0);
                write!(f, " {number:>width$}")?;
            }
            match self.len(*array) {
                0 => writeln!(f, " (empty)")?,
                len if len > shown => writeln!(f, " … {} in all", grouped(len))?,
                _ => writeln!(f)?,
            }
        }
        Ok(())
    }
}
