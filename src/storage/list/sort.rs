//! Puts the list in the order of storage, finds where its paths part, and merges what repeats.

use std::borrow::Cow;

use super::{CoordinateList, count_where};
use crate::error::Result;
use crate::parallel;
use crate::storage::fit::{cast, sum_duplicates};
use crate::storage::radix::{self, Sorted};
use crate::storage::{Event, Observer};
use crate::tensor::{Chunk, Values};

/// The split of an entry that has the same path as the one before, until duplicates are settled.
const REPEAT: u8 = u8::MAX;

impl CoordinateList {
    /// Fills `keys` and `values`, in order.
    pub(super) fn sort<O: Observer>(&mut self, chunks: &[Chunk], observer: &mut O) -> Result<()> {
        let (element, rank) = (self.values.element(), self.map.shape().rank());
        let len = chunks.iter().map(Chunk::len).sum();
        let (map, layout) = (&self.map, &self.layout);

        // Usually a key and a value are a word each, and they are sorted as they are.
        if let [bits] = layout.word_bits[..]
            && !element.is_complex()
            && !O::WATCHING
        {
            let pack = |chunk: &Chunk, keys: &mut Vec<u64>| layout.pack(map, chunk, 0, keys);
            let Sorted { keys, payload } = radix::sort(chunks, len, bits, pack, |chunk| {
                Ok(match cast(chunk, rank, element)? {
                    Cow::Borrowed(values) => Cow::Borrowed(values.words()),
                    Cow::Owned(values) => Cow::Owned(values.words().to_vec()),
                })
            })?;
            (self.keys, self.values) = (vec![keys], Values::from_words(element, payload));
            return Ok(());
        }

        // Otherwise row numbers are sorted by each word in turn, least significant first.
        let mut keys = Vec::new();
        self.keys = vec![Vec::new(); layout.word_bits.len()];
        for chunk in chunks {
            for (word, all) in self.keys.iter_mut().enumerate() {
                layout.pack(map, chunk, word, &mut keys);
                all.extend_from_slice(&keys);
            }
            self.values.extend_from(&*cast(chunk, rank, element)?, 0..chunk.len());
        }
        observer.see(|| Event::Mapped(self.rows().collect()));
        let mut order: Vec<u64> = (0..len as u64).collect();
        for (word, bits) in self.keys.iter().zip(&self.layout.word_bits).rev() {
            let parts: Vec<&[u64]> = order.chunks(Chunk::FULL).collect();
            let gather = |rows: &&[u64], keys: &mut Vec<u64>| {
                keys.clear();
                keys.extend(rows.iter().map(|row| word[*row as usize]));
            };
            order =
                radix::sort(&parts, len, *bits, gather, |rows| Ok(Cow::Borrowed(*rows)))?.payload;
        }
        let order = order.iter().map(|row| *row as usize);
        observer.see(|| Event::Sorted(order.clone().collect()));
        self.keys.iter_mut().for_each(|word| *word = order.clone().map(|row| word[row]).collect());
        let mut values = Values::with_capacity(element, len);
        order.for_each(|row| values.push(self.values.get(row)));
        self.values = values;
        Ok(())
    }

    /// Fills `splits` and `used_bits`.
    pub(super) fn find_splits(&mut self) {
        const PART: usize = 1 << 18;
        (self.splits, self.used_bits) = (vec![REPEAT; self.len()], vec![0; self.keys.len()]);
        let Some((first, rest)) = self.splits.split_first_mut() else { return };
        *first = 0;
        for (word, keys) in self.keys.iter().enumerate() {
            let levels = self.layout.levels_by_leading_zeros(word);
            let parts = rest.chunks_mut(PART).enumerate().collect();
            let used = parallel::map(parts, |(part, splits)| {
                let mut used = 0;
                for (split, [a, b]) in splits.iter_mut().zip(keys[part * PART..].array_windows()) {
                    *split = (*split).min(levels[(a ^ b).leading_zeros() as usize]);
                    used |= b;
                }
                used
            });
            self.used_bits[word] = used.into_iter().fold(keys[0], |all, used| all | used);
        }
    }

    /// Keeps entries of one cell apart if a level is nonunique, and otherwise adds them up.
    pub(super) fn settle_duplicates(&mut self, observer: &mut impl Observer) -> Result<()> {
        let repeats = count_where(&self.splits, |split| split == REPEAT);
        self.duplicates += repeats;
        if let Some(level) = self.map.encoding().first_nonunique() {
            self.splits.iter_mut().for_each(|split| *split = (*split).min(level as u8));
        } else if repeats > 0 {
            self.merge(observer)?;
        }
        Ok(())
    }

    fn merge(&mut self, observer: &mut impl Observer) -> Result<()> {
        let (mut kept, mut row) = (0, 0);
        while row < self.len() {
            let end = row
                + 1
                + self.splits[row + 1..].iter().take_while(|split| **split == REPEAT).count();
            let mut value = self.values.get(row);
            if end - row > 1 {
                let cell = || self.map.cell(&self.path(row)).unwrap_or_default();
                value = sum_duplicates(
                    self.values.element(),
                    cell,
                    (row..end).map(|row| self.values.get(row)),
                )?;
                observer.see(|| Event::Merged { rows: kept..kept + end - row, sum: value });
            }
            self.keys.iter_mut().for_each(|word| word[kept] = word[row]);
            self.splits[kept] = self.splits[row];
            self.values.set(kept, value);
            (kept, row) = (kept + 1, end);
        }
        self.keys.iter_mut().for_each(|word| word.truncate(kept));
        self.splits.truncate(kept);
        self.values.resize(kept);
        Ok(())
    }
}
