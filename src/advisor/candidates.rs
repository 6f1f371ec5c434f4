//! The encodings that are tried, and how each is presented.

use super::census::{Census, MAX_EXHAUSTIVE_RANK, permutations, prefixes};
use super::cost::Costed;
use super::{Candidate, reads};
use crate::encoding::LevelExpr::{Block, Count, Diagonal, Dim, Offset};
use crate::encoding::LevelKind::{Compressed, Dense, Singleton};
use crate::encoding::{Encoding, Level, Preset, Width};
use crate::words::join;

/// Above rank 3 there are thousands of encodings, and only the smallest are worth describing.
const MAX_DESCRIBED: usize = 400;

impl Census {
    pub fn candidates(&self) -> Vec<Candidate> {
        let rank = self.shape().rank();
        let orders =
            if rank > MAX_EXHAUSTIVE_RANK { self.orders.clone() } else { permutations(rank) };
        let plain = orders
            .iter()
            .filter(|order| prefixes(order).all(|set| self.distinct.contains_key(&set)))
            .flat_map(|order| whole_dimensions(order));
        let special = [Preset::Ell, Preset::Dia, Preset::NOutOfM(2, 4)]
            .into_iter()
            .flat_map(|preset| preset.encoding(rank));
        let by_columns = [
            vec![(Count(1), Dense), (Dim(1), Dense), (Dim(0), Singleton)],
            vec![(Diagonal(1, 0), Compressed), (Dim(0), Dense)],
        ];
        let by_columns = by_columns
            .map(|levels| levels.into_iter().map(|(expr, kind)| Level::new(expr, kind)).collect());
        let all = plain
            .chain(self.blocked())
            .chain(by_columns)
            .flat_map(|levels| Encoding::new(rank, levels))
            .chain(special);
        let mut costed: Vec<Costed> = all.filter_map(|encoding| self.cost(&encoding)).collect();
        costed.sort_by_cached_key(|it| it.cost.bytes_at(it.cost.narrowest));
        let kept = costed
            .into_iter()
            .enumerate()
            .filter(|(nth, it)| *nth < MAX_DESCRIBED || Preset::of(it.map.encoding()).is_some());
        kept.map(|(_, costed)| self.describe(&costed)).collect()
    }

    /// Dense blocks under two levels, of which the second is compressed.
    fn blocked(&self) -> impl Iterator<Item = Vec<Level>> {
        let fitting = self.blocks.keys().filter(|sides| {
            **sides != [1, 1]
                && sides.iter().zip(self.shape().iter()).all(|(side, size)| side <= size)
        });
        fitting.flat_map(|&sides| {
            let outer = move |dim: usize, kind| {
                Level::new(if sides[dim] > 1 { Block(dim, sides[dim]) } else { Dim(dim) }, kind)
            };
            let inner = (0..2)
                .filter(move |dim| sides[*dim] > 1)
                .map(move |dim| Level::new(Offset(dim, sides[dim]), Dense));
            [(0, Dense), (0, Compressed), (1, Dense), (1, Compressed)].map(|(major, kind)| {
                [outer(major, kind), outer(1 - major, Compressed)]
                    .into_iter()
                    .chain(inner.clone())
                    .collect()
            })
        })
    }

    fn describe(&self, costed: &Costed) -> Candidate {
        let Costed { map, cost, .. } = costed;
        let has = |sort: usize| cost.arrays.iter().any(|array| array.array.sort() == sort);
        let [pos_width, crd_width] = [0, 1].map(|sort| {
            if has(sort) { cost.narrowest[sort].unstated_if_native() } else { Width::NATIVE }
        });
        let (encoding, padding) =
            (map.encoding().with_widths(pos_width, crd_width), cost.padding());
        let preset = Preset::of(&encoding);
        let [positions, coordinates, values] = cost.bytes_by_sort();
        // The cost is at 8 bytes a number, unless it overflowed.
        let narrowed = |bytes: u128, width: Width| {
            if bytes == u128::MAX { bytes } else { bytes / 8 * u128::from(width.bits() / 8) }
        };
        // MLIR does not pad a short group.
        let pads_groups = preset == Some(Preset::NOutOfM(2, 4)) && padding > 0;
        Candidate {
            name: name(&encoding, preset),
            bytes: cost.bytes_at(cost.narrowest),
            parts: [narrowed(positions, pos_width), narrowed(coordinates, crd_width), values],
            mlir: encoding.mlir_objection().is_none()
                && encoding.ragged_block(self.shape()).is_none()
                && !pads_groups,
            is_classic: preset.is_some_and(|preset| Preset::ALL.contains(&preset)),
            scan_reads: (0..encoding.rank())
                .map(|dim| reads::expected(costed, Some(dim)))
                .collect(),
            lookup_reads: Some(reads::expected(costed, None)),
            why: self.why(costed, narrowed(positions, pos_width)),
            encoding: Some(encoding),
            padding,
        }
    }
}

/// Each choice of kinds for an order: any mix of dense and compressed, perhaps ending in COO.
/// Above rank 4 the dense levels are only tried at the two ends.
fn whole_dimensions(order: &[usize]) -> Vec<Vec<Level>> {
    let rank = order.len();
    // A mix has a bit for each level above COO, which is set if the level is compressed.
    let is_one_run = |bits: &u32| {
        rank <= 4
            || (bits >> bits.trailing_zeros().min(31))
                .checked_add(1)
                .is_some_and(u32::is_power_of_two)
    };
    let mixes = |len: usize| {
        (0..1u32 << len)
            .filter(is_one_run)
            .filter(move |bits| len == rank || rank <= 4 || *bits == 0 || bits + 1 == 1 << len)
    };
    let level = |at: usize, bits: u32, coo: usize| match at.cmp(&coo) {
        std::cmp::Ordering::Less => {
            Level::new(Dim(order[at]), if bits >> at & 1 == 1 { Compressed } else { Dense })
        }
        place => Level {
            nonunique: at + 1 < rank,
            ..Level::new(Dim(order[at]), if place.is_eq() { Compressed } else { Singleton })
        },
    };
    // The level at which COO starts, or `rank` for none.
    let starts = (0..rank.saturating_sub(1)).chain([rank]);
    let all = starts.flat_map(|coo| {
        mixes(coo).map(move |bits| (0..rank).map(|at| level(at, bits, coo)).collect::<Vec<_>>())
    });
    // Every order of dense levels takes the same bytes.
    all.filter(|levels| order.is_sorted() || levels.iter().any(|level| level.kind != Dense))
        .collect()
}

/// The usual name of an encoding, or else its levels in short, such as `i:d k:c j:c`.
fn name(encoding: &Encoding, preset: Option<Preset>) -> String {
    let levels = encoding.levels();
    let side = |dim: usize| {
        let block = levels.iter().find_map(|level| match level.expr {
            Block(own, side) if own == dim => Some(side),
            _ => None,
        });
        block.unwrap_or(1)
    };
    let in_short = |(at, level): (usize, &Level)| {
        let is_coo = level.nonunique || level.kind == Singleton;
        let kind = if is_coo { "coo" } else { &level.kind.name()[..1] };
        format!("{}:{kind}", encoding.spell_expr(at))
    };
    let is_blocked = levels.iter().any(|level| matches!(level.expr, Offset(..)));
    match (preset, &levels[0].expr) {
        (Some(Preset::Bsr(..)) | None, major) if is_blocked => {
            let doubly = if levels[0].kind == Compressed { "D" } else { "" };
            let by = if major.dim() == Some(0) { "R" } else { "C" };
            format!("{doubly}BS{by} {}×{}", side(0), side(1))
        }
        (Some(preset), _) => preset.to_string(),
        (None, Count(_)) => "ELL by columns".to_owned(),
        (None, Diagonal(..)) => "DIA by rows".to_owned(),
        (None, _) if levels.len() == 2 && levels[0].nonunique => "COO by columns".to_owned(),
        (None, _) => join(levels.iter().enumerate().map(in_short), " "),
    }
}
