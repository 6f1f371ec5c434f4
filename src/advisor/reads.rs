//! How many array reads a traversal takes, if the entries are spread evenly.

use super::cost::Costed;
use crate::encoding::{LevelExpr, LevelKind};

/// The reads to scan one slice of dimension `scanned` or, with `None`, to find one entry.
pub fn expected(Costed { map, occupied, .. }: &Costed, scanned: Option<usize>) -> f64 {
    let (mut reads, mut visited, mut parents) = (0.0, 1.0, 1.0f64);
    for (at, level) in map.encoding().levels().iter().enumerate() {
        let size = (map.sizes()[at] as f64).max(1.0);
        let is_fixed = match (&level.expr, map.expr(0)) {
            (LevelExpr::Count(_), _) => false,
            // On one diagonal, either coordinate settles the other.
            (LevelExpr::Dim(_), LevelExpr::Diagonal(..)) => true,
            (expr, _) => scanned.is_none() || expr.dim() == scanned,
        };
        let len = match level.kind {
            LevelKind::Dense | LevelKind::Batch => size,
            LevelKind::Singleton => 1.0,
            LevelKind::Structured { n, .. } => n as f64,
            _ => occupied[at] as f64 / parents.max(1.0),
        };
        let bounds = if level.kind.has_positions() { 2.0 } else { 0.0 };
        let probes = if is_fixed && level.kind.has_positions() { (len + 1.0).log2() } else { len };
        reads += if level.kind.has_coordinates() { visited * (bounds + probes) } else { 0.0 };
        // What is looked up is there, while a slice may miss any one segment.
        visited = match (is_fixed, scanned) {
            (false, _) => visited * len,
            (true, None) => (visited * len / size).max(1.0),
            (true, Some(_)) => visited * len / size,
        };
        parents *= len;
    }
    ((reads + visited) * 10.0).round() / 10.0
}
