//! A stable most-significant-digit radix sort of keys with a word of payload each.
//!
//! The first pass reads the keys from where they are made and deals them into buckets that fit
//! the cache, so there is no unsorted copy and no scratch array of full size. Each bucket is then
//! finished on its own; one that is in order already costs a single scan.

use std::borrow::Cow;

use crate::error::Result;
use crate::parallel;

/// Keys, and the payload that moves with each.
pub(super) struct Sorted {
    pub keys: Vec<u64>,
    pub payload: Vec<u64>,
}

/// Below this, insertion sort is quicker than another pass.
const SHORT: usize = 24;
/// The first pass aims for buckets of 2^12 keys, and deals into at most 2^10 of them.
const BUCKET_BITS: u32 = 12;
const FIRST_DIGIT_BITS: u32 = 10;

/// Sorts the `len` keys of `bits` bits that `keys_of` makes for the parts, taken in order.
pub(super) fn sort<'p, P: Sync>(
    parts: &'p [P],
    len: usize,
    bits: u32,
    keys_of: impl Fn(&P, &mut Vec<u64>) + Sync,
    payload_of: impl Fn(&'p P) -> Result<Cow<'p, [u64]>> + Sync,
) -> Result<Sorted> {
    let digit = len.max(1).ilog2().saturating_sub(BUCKET_BITS).min(FIRST_DIGIT_BITS).min(bits);
    let bucket_of = move |key: u64| if digit == 0 { 0 } else { (key >> (bits - digit)) as usize };
    let jobs = if parts.len() > 1 { parallel::threads() } else { 1 };
    let shares: Vec<&[P]> = parts.chunks(parts.len().div_ceil(jobs).max(1)).collect();

    let counts = parallel::map(shares.clone(), |share| {
        let (mut counts, mut keys) = (vec![0usize; 1 << digit], Vec::new());
        for part in share {
            keys_of(part, &mut keys);
            count(&keys, &mut counts, bucket_of);
        }
        counts
    });

    let mut sorted = Sorted { keys: vec![0; len], payload: vec![0; len] };
    let mut rest = Pairs { keys: &mut sorted.keys, payload: &mut sorted.payload };
    let mut rooms: Vec<Vec<Pairs>> = shares.iter().map(|_| Vec::new()).collect();
    for bucket in 0..1 << digit {
        rooms
            .iter_mut()
            .zip(&counts)
            .for_each(|(rooms, counts)| rooms.push(rest.take(counts[bucket])));
    }
    let dealt = parallel::map(shares.into_iter().zip(rooms).collect(), |(share, mut rooms)| {
        let (mut keys, mut filled) = (Vec::new(), vec![0usize; rooms.len()]);
        for part in share {
            keys_of(part, &mut keys);
            deal(&keys, &payload_of(part)?, (&mut rooms, &mut filled), bucket_of);
        }
        Ok(())
    });
    dealt.into_iter().collect::<Result<()>>()?;

    let mut rest = Pairs { keys: &mut sorted.keys, payload: &mut sorted.payload };
    let sizes = (0..1 << digit).map(|bucket| counts.iter().map(|counts| counts[bucket]).sum());
    let mut buckets: Vec<Pairs> = sizes.map(|size| rest.take(size)).collect();
    parallel::map(buckets.chunks_mut(32).collect(), |buckets| {
        let mut scratch = Vec::new();
        buckets.iter_mut().for_each(|bucket| bucket.sort(&mut scratch));
    });
    Ok(sorted)
}

#[inline(never)]
fn count(keys: &[u64], counts: &mut [usize], bucket_of: impl Fn(u64) -> usize) {
    keys.iter().for_each(|key| counts[bucket_of(*key)] += 1);
}

#[inline(never)]
fn deal(
    keys: &[u64],
    payload: &[u64],
    (rooms, filled): (&mut [Pairs], &mut [usize]),
    bucket_of: impl Fn(u64) -> usize,
) {
    for (key, payload) in keys.iter().zip(payload) {
        let bucket = bucket_of(*key);
        rooms[bucket].put(filled[bucket], *key, *payload);
        filled[bucket] += 1;
    }
}

struct Pairs<'a> {
    keys: &'a mut [u64],
    payload: &'a mut [u64],
}

impl<'a> Pairs<'a> {
    /// Splits off the first `len` pairs.
    fn take(&mut self, len: usize) -> Pairs<'a> {
        let keys = self.keys.split_off_mut(..len).unwrap_or_default();
        Pairs { keys, payload: self.payload.split_off_mut(..len).unwrap_or_default() }
    }

    #[inline]
    fn put(&mut self, at: usize, key: u64, payload: u64) {
        (self.keys[at], self.payload[at]) = (key, payload);
    }

    fn sort(&mut self, scratch: &mut Vec<(u64, u64)>) {
        let len = self.keys.len();
        if len <= SHORT {
            return self.insertion_sort();
        }
        if self.keys.is_sorted() {
            return;
        }
        let first = self.keys[0];
        let varying =
            u64::BITS - self.keys.iter().fold(0, |all, key| all | (key ^ first)).leading_zeros();
        let digit = (len.ilog2() + 1).min(BUCKET_BITS + 1).min(varying);
        let (shift, mask) = (varying - digit, (1 << digit) - 1);
        let bucket_of = |key: u64| (key >> shift) as usize & mask;

        let mut ends = vec![0usize; mask + 1];
        self.keys.iter().for_each(|key| ends[bucket_of(*key)] += 1);
        let (mut total, mut longest) = (0, 0);
        for count in &mut ends {
            (*count, total, longest) = (total, total + *count, longest.max(*count));
        }
        scratch.clear();
        scratch.extend(self.keys.iter().copied().zip(self.payload.iter().copied()));
        for &(key, payload) in scratch.iter() {
            let end = &mut ends[bucket_of(key)];
            self.put(*end, key, payload);
            *end += 1;
        }
        if longest > SHORT {
            let mut start = 0;
            for end in ends {
                if end - start > SHORT {
                    Pairs {
                        keys: &mut self.keys[start..end],
                        payload: &mut self.payload[start..end],
                    }
                    .sort(scratch);
                }
                start = end;
            }
        }
        // No key is now further than a short bucket from its place.
        self.insertion_sort();
    }

    fn insertion_sort(&mut self) {
        for next in 1..self.keys.len() {
            let key = self.keys[next];
            if self.keys[next - 1] <= key {
                continue;
            }
            let (payload, mut at) = (self.payload[next], next);
            while at > 0 && self.keys[at - 1] > key {
                self.put(at, self.keys[at - 1], self.payload[at - 1]);
                at -= 1;
            }
            self.put(at, key, payload);
        }
    }
}
