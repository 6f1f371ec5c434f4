//! From one encoding to another.
//!
//! If the target is dense levels above at most one compressed level, every entry's segment follows
//! from its cell. Then counting the entries per segment (MLIR's `SparseTensorNNZ`) gives the
//! positions, and a second pass puts each entry straight into its slot, with no sort.

use super::fit::sum_duplicates;
use super::{Array, CoordinateList, Cost, Event, Observer, Storage};
use crate::encoding::{Encoding, LevelKind, LevelMap};
use crate::error::Result;
use crate::limits::MemoryLimit;
use crate::tensor::Column;

/// Why a conversion has to sort its entries in a coordinate list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detour {
    /// This level of the target is neither dense nor a last, compressed level.
    Level(usize),
    /// The source gives the entries of some segment out of order, or gives a cell twice.
    Order,
}

/// A slot of the source's values, and its place in the target's last level.
struct Move {
    from: usize,
    segment: u64,
    coordinate: u64,
}

impl Storage {
    /// The same stored values in another encoding. Padding inside the shape becomes stored zeros,
    /// as in MLIR.
    ///
    /// ```
    /// use sparsescope::{MemoryLimit, Storage};
    /// let csr = Storage::build(&"[[0, 1, 2], [3, 0, 0]]".parse()?, &"csr".parse()?)?;
    /// let csc = csr.convert(&"csc".parse()?, MemoryLimit::default(), &mut ())?;
    /// assert_eq!(csc.values().iter().collect::<Vec<_>>(), [3.into(), 1.into(), 2.into()]);
    /// # Ok::<(), sparsescope::Error>(())
    /// ```
    pub fn convert(
        &self,
        target: &Encoding,
        limit: MemoryLimit,
        observer: &mut impl Observer,
    ) -> Result<Self> {
        let map = LevelMap::new(target, self.shape())?;
        let last = map.depth() - 1;
        let detour = match (0..=last).find(|level| map.kind(*level).has_coordinates()) {
            None => return self.place_dense(map, limit, observer),
            Some(level) if level < last || map.kind(last) != LevelKind::Compressed => {
                Detour::Level(level)
            }
            Some(_) => match self.count_segments(&map, limit, observer)? {
                Some(counts) => return self.place_counted(map, counts, observer),
                None => Detour::Order,
            },
        };
        observer.see(|| Event::Detoured(detour));
        let entries = self.to_tensor(observer);
        CoordinateList::new(&entries, target, self.element(), limit, observer)?.build(observer)
    }

    /// The entries of each segment, unless some would arrive out of order.
    fn count_segments(
        &self,
        map: &LevelMap,
        limit: MemoryLimit,
        observer: &mut impl Observer,
    ) -> Result<Option<Vec<u64>>> {
        let at_most = vec![self.len(Array::Values); map.depth()];
        let cost = Cost::new(map, self.element(), &at_most, 0);
        let segments = cost.arrays[0].len - 1;
        cost.admit(limit, segments.saturating_mul(16).try_into().unwrap_or(u64::MAX))?;

        // For each segment, its count and the least coordinate that may come next.
        let (mut tallies, mut in_order) = (vec![(0, 0); segments as usize], true);
        self.for_each_headed_to(map, observer, |Move { segment, coordinate, .. }, observer| {
            let (count, next) = &mut tallies[segment as usize];
            in_order &= coordinate >= *next;
            (*count, *next) = (*count + 1, coordinate + 1);
            observer.see(|| Event::Counted { segment, count: *count });
        });
        Ok(in_order.then(|| tallies.into_iter().map(|(count, _)| count).collect()))
    }

    fn place_counted(
        &self,
        map: LevelMap,
        mut counts: Vec<u64>,
        observer: &mut impl Observer,
    ) -> Result<Self> {
        let level = map.depth() - 1;
        let mut target = Self::empty(map, self.element());
        let (map, arrays) = (&target.map, &mut target.levels[level]);
        arrays.positions.push(0);
        observer.see(|| Event::Started { level });
        // Each count becomes its segment's next free slot.
        let mut end = 0;
        for (segment, count) in counts.iter_mut().enumerate() {
            (*count, end) = (end, end + *count);
            arrays.positions.push(end);
            observer.see(|| Event::Summed { segment: segment as u64, start: *count, end });
        }
        arrays.coordinates =
            Column::collect(std::iter::repeat_n(0, end as usize), map.sizes()[level]);
        target.values.resize(end as usize);
        target.given = vec![true; end as usize];
        self.for_each_headed_to(map, observer, |Move { from, segment, coordinate }, observer| {
            let free = &mut counts[segment as usize];
            let (slot, value) = (std::mem::replace(free, *free + 1), self.values.get(from));
            arrays.coordinates.set(slot, coordinate);
            observer.see(|| Event::Appended { level, position: slot, coordinate });
            target.values.set(slot as usize, value);
            observer.see(|| Event::Stored { slot, value });
        });
        target.check_widths()
    }

    /// Tells `visit` where each stored value belongs under `map`. Visits touch memory at random,
    /// so they are made in batches: in a tight loop their cache misses overlap.
    fn for_each_headed_to<O: Observer>(
        &self,
        map: &LevelMap,
        observer: &mut O,
        mut visit: impl FnMut(Move, &mut O),
    ) {
        let (last, mut moves) = (map.depth() - 1, Vec::new());
        self.for_each(observer, |cell, from, observer| {
            let (segment, coordinate) =
                (dense_position(map, last, cell), map.coordinate(last, cell, 0));
            moves.push(Move { from, segment, coordinate });
            if O::WATCHING || moves.len() == 1024 {
                moves.drain(..).for_each(|next| visit(next, observer));
            }
        });
        moves.into_iter().for_each(|next| visit(next, observer));
    }

    fn place_dense(
        &self,
        map: LevelMap,
        limit: MemoryLimit,
        observer: &mut impl Observer,
    ) -> Result<Self> {
        let cost = Cost::new(&map, self.element(), &vec![0; map.depth()], 0);
        cost.admit(limit, 0)?;
        let mut target = Self::empty(map, self.element());
        target.pad_values(cost.stored() as u64, observer);
        let mut outcome = Ok(());
        self.for_each(observer, |cell, from, observer| {
            let slot = dense_position(&target.map, target.map.depth(), cell) as usize;
            let mut value = self.values.get(from);
            if std::mem::replace(&mut target.given[slot], true) {
                match sum_duplicates(
                    self.element(),
                    || cell.to_vec(),
                    [target.values.get(slot), value].into_iter(),
                ) {
                    Ok(sum) => value = sum,
                    Err(error) => outcome = Err(error),
                }
            }
            target.values.set(slot, value);
            observer.see(|| Event::Stored { slot: slot as u64, value });
        });
        outcome.map(|()| target)
    }
}

/// A cell's position after the first `levels` levels, which are all dense.
#[inline]
fn dense_position(map: &LevelMap, levels: usize, cell: &[u64]) -> u64 {
    (0..levels)
        .fold(0, |parent, level| parent * map.sizes()[level] + map.coordinate(level, cell, 0))
}
