//! The one fact about a tensor that makes a format good or bad for it.

use super::census::Census;
use super::cost::Costed;
use crate::encoding::{LevelExpr, LevelKind};
use crate::words::{capitalised, count, grouped, tuple};

/// A share that is never rounded to all or nothing.
pub fn percent(part: f64, whole: f64) -> String {
    match 100.0 * part / whole.max(1.0) {
        share if share > 99.0 && part < whole => "over 99%".to_owned(),
        share if share < 1.0 && part > 0.0 => "under 1%".to_owned(),
        share => format!("{share:.0}%"),
    }
}

impl Census {
    /// `positions` is the bytes of all pointers.
    pub fn why(&self, Costed { map, occupied, cost }: &Costed, positions: u128) -> String {
        let (encoding, last) = (map.encoding(), map.depth() - 1);
        let (stored, entries) = (cost.stored() as f64, cost.entries as f64);
        let (full, padded) = (percent(entries, stored), percent(stored - entries, stored));
        let ends_in_blocks = matches!(map.expr(last), LevelExpr::Offset(..));
        // Dense levels at the top act as one.
        let top = (0..last).take_while(|level| map.kind(*level) == LevelKind::Dense).count().max(1);
        let noun = match (map.expr(0).dim(), encoding.rank()) {
            (Some(dim), 2) => ["row", "column"][dim].to_owned(),
            _ if top == 1 => format!("`{}`-slice", encoding.spell_expr(0)),
            _ => format!("`{}`-slice", tuple((0..top).map(|level| encoding.spell_expr(level)))),
        };
        let slices: f64 = map.sizes()[..top].iter().map(|size| *size as f64).product();
        let used = occupied[top - 1] as f64;
        let empty = slices - used;
        let is_often_empty = empty >= 0.4 * slices;
        let sentence = match (map.expr(0), map.kind(0), map.kind(last)) {
            _ if cost.entries == 0 => "there are no entries, so any bytes are overhead".to_owned(),
            (&LevelExpr::Count(dim), ..) => {
                let noun = ["row", "column"][dim];
                format!(
                    "every {noun} is padded to the longest, which has {}, so {padded} of the slots are padding",
                    count(map.sizes()[0], "entry")
                )
            }
            (LevelExpr::Diagonal(..), ..) => format!(
                "the entries lie on {}, and fill {full} of the slots there",
                count(occupied[0], "diagonal")
            ),
            (_, _, LevelKind::Structured { .. }) => format!(
                "no group of 4 has more than 2 entries, so there are no pointers; {padded} of the slots are padding"
            ),
            _ if cost.arrays.len() == 1 => {
                format!("{full} of the cells are filled, and no indices are stored")
            }
            _ if ends_in_blocks && entries >= 0.8 * stored => {
                format!(
                    "its blocks are {full} full, so one index serves {:.1} entries",
                    entries / (occupied[1] as f64).max(1.0)
                )
            }
            _ if ends_in_blocks => {
                format!("its blocks are only {full} full, so {padded} of the values are padding")
            }
            (_, _, LevelKind::Dense) => {
                format!("it ends in a dense level, whose slots are {full} full")
            }
            _ if self.listed > self.entries && encoding.first_nonunique().is_some() => {
                format!(
                    "it keeps the {} apart, and stores all coordinates of each",
                    count(self.listed - self.entries, "duplicate")
                )
            }
            (_, _, LevelKind::Singleton) => format!(
                "it needs almost no pointers, but stores {} for each entry",
                count(cost.arrays.iter().filter(|it| it.array.sort() == 1).count() as u64, "index")
            ),
            _ if last == 0 => {
                format!("it stores one index for each of {}", count(cost.entries, "entry"))
            }
            (_, LevelKind::Dense, _) if is_often_empty => {
                let share = percent(positions as f64, cost.bytes_at(cost.narrowest) as f64);
                format!(
                    "{} of {noun}s are empty but have a pointer each, so pointers are {share} of the bytes",
                    percent(empty, slices)
                )
            }
            (_, LevelKind::Dense, _) => format!(
                "{} of {noun}s have entries, {:.1} on average, so a pointer for each pays",
                percent(used, slices),
                entries / used.max(1.0)
            ),
            _ if is_often_empty => format!(
                "{} of {noun}s are empty, and it lists only the other {}",
                percent(empty, slices),
                grouped(occupied[0])
            ),
            _ => format!(
                "{} of {noun}s have entries, so listing them costs more than it saves",
                percent(used, slices)
            ),
        };
        capitalised(&sentence) + "."
    }
}
