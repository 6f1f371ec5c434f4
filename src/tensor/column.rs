//! An array of positions or coordinates.

use std::ops::Range;

/// Unsigned numbers, held in 32 bits each until one needs more.
#[derive(Clone, Debug)]
pub(crate) enum Column {
    Narrow(Vec<u32>),
    Wide(Vec<u64>),
}

/// Runs `$body` with `$numbers` bound to the column's vector, whichever its width.
macro_rules! with_slice {
    ($column:expr, |$numbers:ident| $body:expr) => {
        match $column {
            $crate::tensor::Column::Narrow($numbers) => $body,
            #[allow(clippy::useless_conversion, clippy::unnecessary_cast)]
            $crate::tensor::Column::Wide($numbers) => $body,
        }
    };
}
pub(crate) use with_slice;

impl Column {
    /// An empty column with room for `len` numbers up to `largest`.
    pub fn with_capacity(len: usize, largest: u64) -> Self {
        match Self::bytes_per_number(largest) {
            4 => Self::Narrow(Vec::with_capacity(len)),
            _ => Self::Wide(Vec::with_capacity(len)),
        }
    }

    pub fn bytes_per_number(largest: u64) -> u8 {
        if largest > u32::MAX.into() { 8 } else { 4 }
    }

    /// A column of `numbers`, none of which is above `largest`.
    pub fn collect(numbers: impl ExactSizeIterator<Item = u64>, largest: u64) -> Self {
        let mut column = Self::with_capacity(numbers.len(), largest);
        column.extend(numbers, largest);
        column
    }

    #[inline]
    pub fn len(&self) -> u64 {
        with_slice!(self, |numbers| numbers.len() as u64)
    }

    pub fn bytes(&self) -> u64 {
        with_slice!(self, |numbers| size_of_val(&numbers[..]) as u64)
    }

    #[inline]
    pub fn get(&self, slot: u64) -> u64 {
        with_slice!(self, |numbers| u64::from(numbers[slot as usize]))
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = u64> {
        (0..self.len() as usize).map(|slot| self.get(slot as u64))
    }

    #[inline]
    pub fn set(&mut self, slot: u64, number: u64) {
        with_slice!(self.widened_for(number), |numbers| numbers[slot as usize] = number as _);
    }

    #[inline]
    pub fn push(&mut self, number: u64) {
        with_slice!(self.widened_for(number), |numbers| numbers.push(number as _));
    }

    /// Appends `more`, none of which is above `largest`.
    #[inline]
    pub fn extend(&mut self, more: impl Iterator<Item = u64>, largest: u64) {
        match self.widened_for(largest) {
            Self::Narrow(numbers) => numbers.extend(more.map(|number| number as u32)),
            Self::Wide(numbers) => numbers.extend(more),
        }
    }

    /// Appends copies of `number` until there are `len`.
    #[inline]
    pub fn fill_to(&mut self, len: u64, number: u64) {
        with_slice!(self.widened_for(number), |numbers| numbers.resize(len as usize, number as _));
    }

    /// Puts `number` in each of `slots`, moving what was there and after it to the right.
    pub fn insert(&mut self, slots: Range<u64>, number: u64) {
        let (at, count) = (slots.start as usize, (slots.end - slots.start) as usize);
        with_slice!(self.widened_for(number), |numbers| {
            numbers.splice(at..at, std::iter::repeat_n(number as _, count));
        });
    }

    /// The first slot with a number of `bound` or more.
    pub fn first_beyond(&self, bound: u64) -> Option<usize> {
        with_slice!(self, |numbers| {
            // A loop that does not stop early gets vector instructions.
            let last = bound.checked_sub(1).map(|last| last.try_into().unwrap_or(!0));
            let Some(last) = last else { return (!numbers.is_empty()).then_some(0) };
            let is_any = numbers.iter().fold(false, |any, number| any | (*number > last));
            is_any.then(|| numbers.iter().position(|number| *number > last))?
        })
    }

    /// Splits places in the row-major order of `dims` into those dimensions' `columns`.
    pub fn unflatten_into(mut self, columns: &mut [Self], dims: &[usize], sizes: &[u64]) {
        let Some((&first, inner)) = dims.split_first() else { return };
        for &dim in inner.iter().rev() {
            let size = sizes[dim].max(1);
            columns[dim] = Self::collect(self.iter().map(|place| place % size), size - 1);
            with_slice!(&mut self, |places| places
                .iter_mut()
                .for_each(|place| *place = (u64::from(*place) / size) as _));
        }
        columns[first] = self;
    }

    #[inline]
    fn widened_for(&mut self, number: u64) -> &mut Self {
        if number > u32::MAX.into() {
            self.widen();
        }
        self
    }

    #[cold]
    fn widen(&mut self) {
        if let Self::Narrow(numbers) = self {
            *self = Self::Wide(numbers.iter().copied().map(u64::from).collect());
        }
    }
}

impl Default for Column {
    fn default() -> Self {
        Self::Narrow(Vec::new())
    }
}

impl FromIterator<u64> for Column {
    fn from_iter<I: IntoIterator<Item = u64>>(numbers: I) -> Self {
        let numbers = numbers.into_iter();
        let mut column = Self::with_capacity(numbers.size_hint().0, 0);
        numbers.for_each(|number| column.push(number));
        column
    }
}

impl PartialEq for Column {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}
