//! Paths packed into integers whose order is the order of storage.

use crate::encoding::{LevelExpr, LevelMap};
use crate::tensor::{Chunk, with_slice};

/// Where each level's coordinate lies in a key. A key is one 64-bit word unless it needs more.
pub(super) struct KeyLayout {
    fields: Vec<Field>,
    /// The bits used in each word, most significant word first.
    pub word_bits: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Field {
    pub word: usize,
    shift: u32,
    bits: u32,
}

impl Field {
    #[inline]
    pub fn read(self, key: u64) -> u64 {
        (key >> self.shift) & ((1 << self.bits) - 1)
    }
}

impl KeyLayout {
    pub fn new(map: &LevelMap) -> Self {
        let (mut fields, mut word_bits) = (Vec::<Field>::new(), vec![0]);
        for (level, size) in map.sizes().iter().enumerate() {
            let largest = (size + u64::from(map.pads_with_filler(level))).saturating_sub(1);
            let bits = u64::BITS - largest.leading_zeros();
            if word_bits[word_bits.len() - 1] + bits > u64::BITS {
                word_bits.push(0);
            }
            let word = word_bits.len() - 1;
            word_bits[word] += bits;
            let earlier = fields.iter_mut().filter(|field| field.word == word && field.bits > 0);
            earlier.for_each(|field| field.shift += bits);
            fields.push(Field { word, shift: 0, bits });
        }
        Self { fields, word_bits }
    }

    pub fn field(&self, level: usize) -> Field {
        self.fields[level]
    }

    /// For each count of leading zeros in a word, the level that the next bit belongs to.
    /// With no bit set, it is `u8::MAX`.
    pub fn levels_by_leading_zeros(&self, word: usize) -> [u8; 65] {
        let mut levels = [u8::MAX; 65];
        for (level, field) in self.fields.iter().enumerate().filter(|(_, field)| field.word == word)
        {
            levels[(64 - field.shift - field.bits) as usize..(64 - field.shift) as usize]
                .fill(level as u8);
        }
        levels
    }

    /// One word of the key of each entry: [`LevelMap::coordinate`], a column at a time.
    /// For a `count` level the chunk has the places as one more column.
    #[inline(never)]
    pub fn pack(&self, map: &LevelMap, chunk: &Chunk, word: usize, keys: &mut Vec<u64>) {
        keys.clear();
        keys.resize(chunk.len(), 0);
        for (level, field) in self.fields.iter().enumerate().filter(|(_, field)| field.word == word)
        {
            let bias = map.bias(level);
            macro_rules! add {
                ($dim:expr, $coordinate:expr) => {
                    with_slice!(&chunk.columns[$dim], |column| for (key, at) in
                        keys.iter_mut().zip(column)
                    {
                        *key = key.wrapping_add($coordinate(u64::from(*at)) << field.shift);
                    })
                };
            }
            match *map.expr(level) {
                LevelExpr::Dim(dim) => add!(dim, |at: u64| at + bias),
                LevelExpr::Block(dim, size) if size.is_power_of_two() => {
                    add!(dim, |at: u64| at >> size.ilog2())
                }
                LevelExpr::Offset(dim, size) if size.is_power_of_two() => {
                    add!(dim, |at: u64| at & (size - 1))
                }
                LevelExpr::Block(dim, size) => add!(dim, |at: u64| at / size),
                LevelExpr::Offset(dim, size) => add!(dim, |at: u64| at % size),
                LevelExpr::Diagonal(a, b) => {
                    add!(a, |at: u64| at);
                    add!(b, |at: u64| bias - at);
                }
                LevelExpr::Count(_) | LevelExpr::Other(_) => add!(map.shape().rank(), |at: u64| at),
            }
        }
    }
}
