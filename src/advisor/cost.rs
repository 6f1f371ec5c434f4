//! The exact cost of an encoding, from the census alone.

use super::census::{Census, Dims};
use crate::encoding::LevelExpr::{Block, Count, Diagonal, Offset};
use crate::encoding::{Encoding, LevelExpr, LevelKind, LevelMap};
use crate::storage::{Cost, bits_for};

/// An encoding with what is known of it.
pub struct Costed {
    pub map: LevelMap,
    /// For each level, the positions that lead to an entry.
    pub occupied: Vec<u64>,
    pub cost: Cost,
}

impl Census {
    /// The cost at the native widths, if the census can tell it and the entries fit the encoding.
    pub fn cost(&self, encoding: &Encoding) -> Option<Costed> {
        if self.orders.is_empty() || (is_structured(encoding) && !self.is_two_of_four) {
            return None;
        }
        let mut map = LevelMap::new(encoding, self.shape()).ok()?;
        let levels = 0..map.depth();
        let occupied: Vec<u64> =
            levels.clone().map(|at| self.occupied(encoding, at)).collect::<Option<_>>()?;
        if let Count(dim) = *map.expr(0) {
            let longest = self.fibres.get(&(1 - dim))?.keys().last();
            map.count_up_to(longest.copied().unwrap_or(0));
        }
        let stored = levels.filter(|at| map.kind(*at).has_coordinates());
        let bits = stored.map(|at| self.coordinate_bits(&map, at)).max().unwrap_or(0);
        Some(Costed { cost: Cost::new(&map, self.element, &occupied, bits), occupied, map })
    }

    /// How many positions of a level lead to an entry, if that has been counted yet. Where the
    /// number changes no size, as in a dense block, the number of entries stands in for it.
    fn occupied(&self, encoding: &Encoding, at: usize) -> Option<u64> {
        let levels = encoding.levels();
        let is_blocked = levels.iter().any(|level| matches!(level.expr, Offset(..)));
        let (is_last, is_in_block) = (at + 1 == levels.len(), is_blocked && at > 1);
        if encoding.first_nonunique().is_some_and(|first| first <= at) {
            return Some(self.listed);
        }
        if is_last || is_in_block || encoding.is_counted() || is_structured(encoding) {
            return Some(self.entries);
        }
        match (&levels[0].expr, &levels[at].expr) {
            (Diagonal(..), _) => self.diagonals.map(|(count, _)| count),
            (major, _) if is_blocked && at == 0 => {
                self.bands.get(&(major.dim()?, side(major))).copied()
            }
            (major, minor) if is_blocked => {
                let by_rows = major.dim() == Some(0);
                let sides = if by_rows { [major, minor] } else { [minor, major] }.map(side);
                self.blocks.get(&sides).map(|blocks| blocks.all)
            }
            _ => {
                let dims = levels[..=at].iter().filter_map(|level| level.expr.dim());
                self.distinct.get(&dims.map(|dim| 1 << dim).sum::<Dims>()).copied()
            }
        }
    }

    /// The bits that a level's coordinates need. An offset fits the narrowest width anyway.
    fn coordinate_bits(&self, map: &LevelMap, at: usize) -> u32 {
        let ends = match map.expr(at) {
            Diagonal(..) => self.diagonals.map_or([0; 2], |(_, ends)| ends),
            Offset(..) => [0; 2],
            expr => [expr.dim().map_or(0, |dim| self.largest[dim] / side(expr)) as i64; 2],
        };
        let bias = map.bias(at);
        let [low, high] = ends.map(|end| bits_for((end as u64).wrapping_add(bias), bias));
        low.max(high)
    }
}

/// The only structured encoding that is tried is 2:4.
fn is_structured(encoding: &Encoding) -> bool {
    encoding.levels().iter().any(|level| matches!(level.kind, LevelKind::Structured { .. }))
}

/// How many coordinates of its dimension share one of a level's.
fn side(expr: &LevelExpr) -> u64 {
    if let Block(_, side) = expr { *side } else { 1 }
}
