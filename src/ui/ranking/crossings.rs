//! What the usual formats would take if a shape's entries lay at random.

use crate::encoding::{LevelMap, Preset};
use crate::storage::{Cost, bits_for};
use crate::{ElementType, Shape};

/// The formats that are worth a curve.
pub fn presets(shape: &Shape) -> &'static [Preset] {
    match shape.rank() {
        2 => &[Preset::Dense, Preset::Coo, Preset::Csr, Preset::Dcsr, Preset::Bsr(2, 2)],
        _ => &[Preset::Dense, Preset::Coo, Preset::Csf],
    }
}

/// The expected bytes at the narrowest widths.
pub fn expected_bytes(
    preset: Preset,
    shape: &Shape,
    element: ElementType,
    density: f64,
) -> Option<f64> {
    let encoding = preset.encoding(shape.rank()).ok()?;
    let map = LevelMap::new(&encoding, shape).ok()?;
    let product = |sizes: &[u64]| sizes.iter().map(|size| *size as f64).product::<f64>();
    let occupied = |level: usize| {
        let is_listed = encoding.first_nonunique().is_some_and(|first| first <= level);
        let (above, below) = map.sizes().split_at(if is_listed { map.depth() } else { level + 1 });
        // A position is occupied unless every cell under it is empty.
        (-product(above) * (product(below) * (-density).ln_1p()).exp_m1()).round() as u64
    };
    let occupied: Vec<u64> = (0..map.depth()).map(occupied).collect();
    let cost = Cost::new(
        &map,
        element,
        &occupied,
        bits_for(map.sizes().iter().max()?.saturating_sub(1), 0),
    );
    Some(cost.bytes_at(cost.narrowest) as f64)
}
