//! A stored matrix times a dense vector.

use super::{Event, Observer, Storage};
use crate::error::{Result, refuse};
use crate::limits::MemoryLimit;
use crate::tensor::Scalar;

impl Storage {
    /// `y = A x`, visiting the values in storage order. Sums are kept at full width.
    ///
    /// ```
    /// let matrix = sparsescope::Storage::build(&"[[1, 0, 2], [0, 3, 0]]".parse()?, &"csc".parse()?)?;
    /// assert_eq!(matrix.multiply(&[1.into(), 10.into(), 100.into()], &mut ())?, [201.into(), 30.into()]);
    /// # Ok::<(), sparsescope::Error>(())
    /// ```
    pub fn multiply(&self, x: &[Scalar], observer: &mut impl Observer) -> Result<Vec<Scalar>> {
        let &[rows, columns] = &self.shape()[..] else {
            refuse!(
                "only a matrix multiplies a vector, and this tensor has rank {}",
                self.shape().rank()
            );
        };
        if x.len() as u64 != columns {
            refuse!("the vector has length {}, but the matrix has {columns} columns", x.len());
        }
        MemoryLimit::default()
            .admit("the product", u128::from(rows) * size_of::<Scalar>() as u128)?;
        let mut y = vec![Scalar::Int(0); rows as usize];
        self.for_each(observer, |cell, slot, observer| {
            let (row, column) = (cell[0], cell[1]);
            let sum = y[row as usize] + self.values.get(slot) * x[column as usize];
            y[row as usize] = sum;
            observer.see(|| Event::Multiplied { row, column, sum });
        });
        Ok(y)
    }
}
