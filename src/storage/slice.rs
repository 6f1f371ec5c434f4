//! `insert_slice` on sparse storage, which MLIR accepts but cannot lower.

use super::{CoordinateList, Storage, hold};
use crate::error::{Result, refuse};
use crate::limits::MemoryLimit;
use crate::tensor::{Entry, Shape, Slice, TensorWriter};

impl Storage {
    /// The storage with the entries in `slice` replaced by `entries`, whose cells count within
    /// the slice. Time and memory go with the number of entries, whatever the shape.
    ///
    /// ```
    /// use sparsescope::{Entry, MemoryLimit, Storage, tensor::Slice};
    /// let csr = Storage::build(&"[[1, 2, 0], [0, 3, 4]]".parse()?, &"csr".parse()?)?;
    /// let column = Slice::solid(vec![0, 1], vec![2, 1]);
    /// let csr = csr.with_slice(&column, [Entry::new([1, 0], 9)], MemoryLimit::default())?;
    /// assert_eq!(csr.values().iter().collect::<Vec<_>>(), [1.into(), 9.into(), 4.into()]);
    /// # Ok::<(), sparsescope::Error>(())
    /// ```
    pub fn with_slice(
        &self,
        slice: &Slice,
        entries: impl IntoIterator<Item = Entry>,
        limit: MemoryLimit,
    ) -> Result<Self> {
        let shape = self.shape();
        let ranks = [slice.offsets.len(), slice.sizes.len(), slice.strides.len()];
        if ranks != [shape.rank(); 3] || slice.overhang(shape).is_some() {
            refuse!("the slice does not lie inside a {shape} tensor");
        }
        let mut writer = TensorWriter::new(shape.rank());
        self.for_each_entry(|cell, _, value| {
            if !slice.covers(cell) {
                writer.push(cell, value);
            }
        });
        let inside = Shape::new(&slice.sizes[..])?;
        for Entry { cell, value } in entries {
            inside.check(&cell)?;
            let cell: Vec<u64> = slice.place(&cell).into_iter().map(i64::unsigned_abs).collect();
            writer.push(&cell, hold(self.element(), &cell, value)?);
        }
        let tensor = writer.finish(shape.clone(), self.element());
        CoordinateList::new(&tensor, self.encoding(), self.element(), limit, &mut ())?
            .build(&mut ())
    }
}
