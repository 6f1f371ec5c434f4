//! ELL's first level is an entry's place in its row, which takes a sort of its own to find.

use super::CoordinateList;
use crate::encoding::{Encoding, Level, LevelExpr, LevelKind, LevelMap};
use crate::error::Result;
use crate::limits::MemoryLimit;
use crate::tensor::{Chunk, Column, ElementType, Tensor};

/// The merged entries with each one's place in its row as a third column, and the number
/// of duplicates. The map's `count` level grows to the longest row.
pub(super) fn number_rows(
    tensor: &Tensor,
    map: &mut LevelMap,
    element: ElementType,
    limit: MemoryLimit,
) -> Result<(Chunk, u64)> {
    let by_rows = [1, 2].map(|level| Level::new(map.expr(level).clone(), LevelKind::Compressed));
    let list =
        CoordinateList::new(tensor, &Encoding::new(2, by_rows.into())?, element, limit, &mut ())?;
    let mut place = 0;
    let places = list.splits.iter().map(|split| {
        place = if *split == 0 { 0 } else { place + 1 };
        map.count_up_to(place + 1);
        place
    });
    let places = Column::collect(places, list.len() as u64);
    let column = |dim: usize| {
        let level = usize::from(*list.map.expr(1) == LevelExpr::Dim(dim));
        Column::collect(list.coordinates(level, 0..list.len()), tensor.shape()[dim])
    };
    let columns = vec![column(0), column(1), places];
    Ok((Chunk { columns, values: list.values }, list.duplicates))
}
