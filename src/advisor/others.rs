//! Formats from GPU libraries and textbooks that levels cannot express, at their narrowest widths.

use super::Candidate;
use super::blocks::SLICE;
use super::census::Census;
use super::why::percent;
use crate::encoding::Width;
use crate::words::{capitalised, count, grouped};

/// The bytes of a number up to `largest`.
fn bytes_for(largest: u128) -> u128 {
    (Width::holding(u128::BITS - largest.leading_zeros()).bits() / 8).into()
}

impl Census {
    pub fn others(&self) -> Vec<Candidate> {
        let all = [
            self.packed(),
            self.hybrid(),
            self.jagged(),
            self.sliced(),
            self.blocked_ell(),
            self.one_triangle(),
        ];
        all.into_iter().flatten().filter(|_| self.entries > 0).collect()
    }

    /// A format with these bytes of positions and coordinates, unless its size overflows.
    fn other(
        &self,
        name: String,
        [positions, coordinates]: [u128; 2],
        stored: u128,
        why: String,
    ) -> Option<Candidate> {
        let parts = [positions, coordinates, stored.checked_mul(self.element.bytes().into())?];
        let (padding, why) = (stored.saturating_sub(self.entries.into()), capitalised(&why) + ".");
        Some(Candidate {
            name,
            encoding: None,
            bytes: parts.into_iter().try_fold(0, u128::checked_add)?,
            parts,
            padding,
            mlir: false,
            is_classic: false,
            scan_reads: Vec::new(),
            lookup_reads: None,
            why,
        })
    }

    /// A matrix's rows, and the bytes of a row's number and of a column's. ELL also needs -1.
    fn matrix(&self) -> Option<(u128, u128, u128)> {
        let [row, column] = self.largest[..] else { return None };
        Some((self.shape()[0].into(), bytes_for(row.into()), bytes_for(u128::from(column) + 1)))
    }

    fn packed(&self) -> Option<Candidate> {
        let (last, others) = self.shape().split_last().filter(|_| self.is_two_of_four)?;
        let stored = others.iter().try_fold(2 * u128::from(last.div_ceil(4)), |all, size| {
            all.checked_mul((*size).into())
        })?;
        self.other(
            "2:4, packed".to_owned(),
            [0, stored.div_ceil(4)],
            stored,
            "each offset takes 2 bits, as on tensor cores".to_owned(),
        )
    }

    fn hybrid(&self) -> Option<Candidate> {
        let (rows, row, column) = self.matrix()?;
        let lengths = self.fibres.get(&1)?;
        let spilled = |kept: u64| {
            lengths.range(kept..).map(|(len, rows)| u128::from((len - kept) * rows)).sum::<u128>()
        };
        let value = u128::from(self.element.bytes());
        // One more column pays for as long as enough rows reach it, so the best width is a row's length.
        let bytes = |kept: &u64| {
            rows * u128::from(*kept) * (column + value) + spilled(*kept) * (row + column + value)
        };
        let kept = [1].into_iter().chain(lengths.keys().copied().take(512)).min_by_key(bytes)?;
        let (slots, spilled) = (rows * u128::from(kept), spilled(kept));
        let why = format!(
            "ELL holds {} of each row, and COO the other {} of all",
            count(kept, "entry"),
            percent(spilled as f64, self.entries as f64)
        );
        self.other(
            "HYB".to_owned(),
            [0, slots * column + spilled * (row + column)],
            slots + spilled,
            why,
        )
    }

    fn jagged(&self) -> Option<Candidate> {
        let (rows, entries) = (self.matrix()?.0, u128::from(self.entries));
        let longest = *self.fibres.get(&1)?.keys().last()?;
        let coordinates = entries * bytes_for(self.largest[1].into()) + rows * bytes_for(rows - 1);
        let why = format!(
            "rows are sorted by length into {}, with no padding but a permutation",
            count(longest, "jagged diagonal")
        );
        self.other(
            "JDS".to_owned(),
            [(u128::from(longest) + 1) * bytes_for(entries), coordinates],
            entries,
            why,
        )
    }

    fn sliced(&self) -> Option<Candidate> {
        let ((rows, _, column), slots) = (self.matrix()?, u128::from(self.sliced_slots));
        let why = format!(
            "each {SLICE} rows are padded to their own longest, so {} of the slots are padding",
            percent((self.sliced_slots - self.entries) as f64, slots as f64)
        );
        self.other(
            format!("Sliced ELL {SLICE}"),
            [(rows.div_ceil(SLICE.into()) + 1) * bytes_for(slots), slots * column],
            slots,
            why,
        )
    }

    fn blocked_ell(&self) -> Option<Candidate> {
        let rows = self.matrix()?.0;
        let squares =
            self.blocks.iter().filter(|([height, width], _)| height == width && *height > 1);
        let all = squares.filter_map(|(&[side, _], blocks)| {
            let slots = rows.div_ceil(side.into()) * u128::from(blocks.most);
            let why = format!(
                "every band of rows is padded to {}, and {} of the slots hold an entry",
                count(blocks.most, "block"),
                percent(self.entries as f64, (slots * u128::from(side * side)) as f64)
            );
            self.other(
                format!("Blocked ELL {side}×{side}"),
                [0, slots * bytes_for(u128::from(self.largest[1] / side) + 1)],
                slots * u128::from(side * side),
                why,
            )
        });
        all.min_by_key(|it| it.bytes)
    }

    fn one_triangle(&self) -> Option<Candidate> {
        let (rows, kept) = (self.matrix()?.0, u128::from(self.triangle?));
        let why = format!(
            "the matrix is symmetric, so {} of its {} are enough",
            grouped(kept),
            count(self.entries, "entry")
        );
        self.other(
            "CSR of one triangle".to_owned(),
            [(rows + 1) * bytes_for(kept), kept * bytes_for(self.largest[1].into())],
            kept,
            why,
        )
    }
}
