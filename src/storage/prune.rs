//! Magnitude pruning, which makes a tensor fit a structured level.

use super::CoordinateList;
use crate::encoding::{Encoding, LevelKind};
use crate::error::{Result, refuse};
use crate::limits::MemoryLimit;
use crate::tensor::{Tensor, TensorWriter};

/// The tensor with only the `n` entries of largest magnitude in each group of the encoding's
/// `structured[n, m]` level. Duplicates are summed first, and a tie keeps the lower offset.
///
/// ```
/// use sparsescope::{MemoryLimit, Tensor, storage::keep_largest};
/// let pruned = keep_largest(&"[[3, -4, 1, 3]]".parse()?, &"2:4".parse()?, MemoryLimit::default())?;
/// assert_eq!(pruned, "[[3, -4, 0, 0]]".parse::<Tensor>()?);
/// # Ok::<(), sparsescope::Error>(())
/// ```
pub fn keep_largest(tensor: &Tensor, encoding: &Encoding, limit: MemoryLimit) -> Result<Tensor> {
    let last = encoding.levels().len() - 1;
    let LevelKind::Structured { n, .. } = encoding.levels()[last].kind else {
        refuse!("only an encoding with a structured level, such as 2:4, has groups to prune");
    };
    let list = CoordinateList::new(tensor, encoding, tensor.element(), limit, &mut ())?;
    let magnitude = |row: &usize| list.values.get(*row).to_complex().norm();
    let mut writer = TensorWriter::new(tensor.shape().rank());
    for group in list.fibres() {
        let mut rows: Vec<usize> = group.collect();
        rows.sort_by(|a, b| magnitude(b).total_cmp(&magnitude(a)));
        rows.truncate(n as usize);
        rows.sort_unstable();
        for row in rows {
            writer.push(&list.map.cell(&list.path(row)).unwrap_or_default(), list.values.get(row));
        }
    }
    Ok(writer.finish(tensor.shape().clone(), tensor.element()))
}
