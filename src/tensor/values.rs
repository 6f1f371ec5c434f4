//! An array of values whose element type is data.

use std::ops::Range;

use num_complex::Complex64;

use super::{ElementType, Scalar};

/// Values of one element type.
///
/// Each is held as the bits of the `i64` or `f64` that equals it, so sorting and building move
/// plain words whatever the type, and all zero bits are a zero.
#[derive(Clone, Debug, PartialEq)]
pub struct Values {
    element: ElementType,
    words: Vec<u64>,
    /// The imaginary parts; empty unless the type is complex.
    imaginary: Vec<u64>,
}

impl Values {
    pub(crate) fn with_capacity(element: ElementType, len: usize) -> Self {
        let imaginary = Vec::with_capacity(if element.is_complex() { len } else { 0 });
        let mut words = Vec::with_capacity(len);
        crate::parallel::map_pages(&mut words);
        Self { element, words, imaginary }
    }

    pub(crate) fn new(element: ElementType) -> Self {
        Self::with_capacity(element, 0)
    }

    /// Values of a type that is not complex, from the bits of each.
    pub(crate) fn from_words(element: ElementType, words: Vec<u64>) -> Self {
        Self { element, words, imaginary: Vec::new() }
    }

    /// How much of our own memory one value takes.
    pub(crate) fn bytes_held(element: ElementType) -> u8 {
        if element.is_complex() { 16 } else { 8 }
    }

    /// The type of every value.
    #[inline]
    pub fn element(&self) -> ElementType {
        self.element
    }

    /// The number of values.
    #[inline]
    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// Whether there are no values.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// The value in `slot`, which must exist.
    #[inline]
    pub fn get(&self, slot: usize) -> Scalar {
        let word = self.words[slot];
        match self.imaginary.get(slot) {
            Some(im) => Scalar::Complex(Complex64::new(f64::from_bits(word), f64::from_bits(*im))),
            None if self.element.is_integer() => Scalar::Int(word as i64),
            None => Scalar::Real(f64::from_bits(word)),
        }
    }

    /// Every value, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Scalar> {
        (0..self.len()).map(|slot| self.get(slot))
    }

    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }

    /// The words and, if the type is complex, those of the imaginary parts.
    pub(super) fn into_parts(self) -> [Vec<u64>; 2] {
        [self.words, self.imaginary]
    }

    pub(crate) fn from_parts(element: ElementType, [words, imaginary]: [Vec<u64>; 2]) -> Self {
        Self { element, words, imaginary }
    }

    #[inline(never)]
    pub(crate) fn zeros(&self) -> usize {
        if self.element.is_complex() {
            return self.iter().filter(|value| value.is_zero()).count();
        }
        let without_sign = u32::from(!self.element.is_integer());
        // The halves are joined, since not every processor compares vectors of 64 bits.
        let is_zero = |word: u64| (word >> 32) as u32 | word as u32 == 0;
        self.words.iter().map(|word| u32::from(is_zero(word << without_sign))).sum::<u32>() as usize
    }

    /// The slots and the values that are not zero, of an array that is no longer than a chunk.
    pub(crate) fn nonzeros(&self) -> (Vec<u32>, Self) {
        let (mut slots, mut found) = (vec![0; self.len()], 0);
        let without_sign = u32::from(!self.element.is_integer());
        // Whether a value is zero is as good as random, so the loop does not branch on it.
        for (slot, word) in (0..).zip(&self.words) {
            let bits = word | self.imaginary.get(slot as usize).unwrap_or(&0);
            slots[found] = slot;
            found += usize::from(bits << without_sign != 0);
        }
        slots.truncate(found);
        let pick = |part: &Vec<u64>| match part.is_empty() {
            true => Vec::new(),
            false => slots.iter().map(|slot| part[*slot as usize]).collect(),
        };
        let values = Self::from_parts(self.element, [&self.words, &self.imaginary].map(pick));
        (slots, values)
    }

    /// Appends a value that the type [holds](ElementType::hold) as it is.
    #[inline]
    pub(crate) fn push(&mut self, value: Scalar) {
        let (word, imaginary) = bits(value);
        self.words.push(word);
        if let Some(imaginary) = imaginary {
            self.imaginary.push(imaginary);
        }
    }

    /// Appends any value, widening the type if it is of another family.
    #[inline]
    pub(crate) fn push_widening(&mut self, value: Scalar) {
        if ElementType::of(value) == self.element {
            return self.push(value);
        }
        let element = self.element.join(ElementType::of(value));
        if element != self.element {
            let room = self.words.capacity() - self.len();
            *self = self.cast(element).expect("a wider type holds every value");
            self.parts().for_each(|part| part.reserve_exact(room));
        }
        self.push(element.hold(value).expect("a wider type holds every value"));
    }

    /// Overwrites `slot` with a value that the type holds as it is.
    #[inline]
    pub(crate) fn set(&mut self, slot: usize, value: Scalar) {
        let (word, imaginary) = bits(value);
        self.words[slot] = word;
        if let Some(imaginary) = imaginary {
            self.imaginary[slot] = imaginary;
        }
    }

    /// Cuts the array to `len`, or fills it up with zeros.
    #[inline]
    pub(crate) fn resize(&mut self, len: usize) {
        self.parts().for_each(|part| part.resize(len, 0));
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.parts().for_each(Vec::shrink_to_fit);
    }

    /// Puts zeros in `slots`, moving what was there and after it to the right.
    pub(crate) fn insert_zeros(&mut self, slots: Range<usize>) {
        for part in self.parts() {
            part.splice(slots.start..slots.start, std::iter::repeat_n(0, slots.len()));
        }
    }

    /// Appends some values of another array of the same type.
    pub(crate) fn extend_from(&mut self, other: &Self, slots: Range<usize>) {
        for (part, more) in self.parts().zip([&other.words, &other.imaginary]) {
            part.extend_from_slice(&more[slots.clone()]);
        }
    }

    /// Copies one value from another array of the same type.
    #[inline]
    pub(crate) fn copy(&mut self, slot: usize, other: &Self, from: usize) {
        self.words[slot] = other.words[from];
        if let Some(imaginary) = other.imaginary.get(from) {
            self.imaginary[slot] = *imaginary;
        }
    }

    /// Writes each value of another array of the same type to its slot.
    pub(crate) fn scatter(&mut self, slots: &[u64], other: &Self) {
        for (part, words) in self.parts().zip([&other.words, &other.imaginary]) {
            slots.iter().zip(words).for_each(|(slot, word)| part[*slot as usize] = *word);
        }
    }

    /// The same values in another type, or the slot of the first that it cannot hold.
    pub(crate) fn cast(&self, element: ElementType) -> Result<Self, usize> {
        let mut cast = Self::with_capacity(element, self.len());
        for (slot, value) in self.iter().enumerate() {
            cast.push(element.hold(value).ok_or(slot)?);
        }
        Ok(cast)
    }

    fn parts(&mut self) -> impl Iterator<Item = &mut Vec<u64>> {
        let count = 1 + usize::from(self.element.is_complex());
        [&mut self.words, &mut self.imaginary].into_iter().take(count)
    }
}

#[inline]
fn bits(value: Scalar) -> (u64, Option<u64>) {
    match value {
        Scalar::Int(whole) => (whole as u64, None),
        Scalar::Real(real) => (real.to_bits(), None),
        Scalar::Complex(z) => (z.re.to_bits(), Some(z.im.to_bits())),
    }
}
