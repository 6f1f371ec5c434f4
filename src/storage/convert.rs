//! From one encoding to another.
//!
//! If the target is dense levels above at most one compressed level, every entry's segment follows
//! from its cell. Then counting the entries per segment (MLIR's `SparseTensorNNZ`) gives the
//! positions, and a second pass puts each entry straight into its slot, with no sort.

use super::fit::sum_duplicates;
use super::{Array, CoordinateList, Cost, Event, Observer, Storage};
use crate::encoding::{Encoding, LevelExpr, LevelKind, LevelMap};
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

/// Some slots of the source's values, and the place of each in the target's last level.
#[derive(Default)]
struct Moves {
    from: Vec<usize>,
    segments: Vec<u64>,
    coordinates: Vec<u64>,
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
            None => match self.place_dense(map, limit, observer)? {
                Some(target) => return Ok(target),
                None => Detour::Order,
            },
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
        self.for_each_headed_to(map, observer, |moves, observer| {
            for (&segment, &coordinate) in moves.segments.iter().zip(&moves.coordinates) {
                let (count, next) = &mut tallies[segment as usize];
                in_order &= coordinate >= *next;
                (*count, *next) = (*count + 1, coordinate + 1);
                observer.see(|| Event::Counted { segment, count: *count });
            }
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
        let mut slots = Vec::new();
        self.for_each_headed_to(map, observer, |moves, observer| {
            slots.clear();
            slots.extend(moves.segments.iter().map(|segment| {
                let free = &mut counts[*segment as usize];
                std::mem::replace(free, *free + 1)
            }));
            for (&position, &coordinate) in slots.iter().zip(&moves.coordinates) {
                arrays.coordinates.set(position, coordinate);
                observer.see(|| Event::Appended { level, position, coordinate });
            }
            for (&slot, &from) in slots.iter().zip(&moves.from) {
                target.values.copy(slot as usize, &self.values, from);
                observer.see(|| Event::Stored { slot, value: self.values.get(from) });
            }
        });
        target.check_widths()
    }

    /// Tells `visit` where each stored value belongs under `map`. Visits touch memory at random,
    /// so they are made in batches: in a tight loop their cache misses overlap.
    fn for_each_headed_to<O: Observer>(
        &self,
        map: &LevelMap,
        observer: &mut O,
        mut visit: impl FnMut(&Moves, &mut O),
    ) {
        let (last, rank) = (map.depth() - 1, self.shape().rank());
        let mut flush = |cells: &mut Vec<u64>, moves: &mut Moves, observer: &mut O| {
            let Moves { from, segments, coordinates } = moves;
            segments.clear();
            segments.resize(from.len(), 0);
            for (level, size) in map.sizes().iter().enumerate() {
                let all = cells.chunks_exact(rank);
                coordinates.clear();
                match (map.expr(level), map.bias(level)) {
                    (&LevelExpr::Dim(dim), 0) => coordinates.extend(all.map(|cell| cell[dim])),
                    _ => coordinates.extend(all.map(|cell| map.coordinate(level, cell, 0))),
                }
                if level < last {
                    let pairs = segments.iter_mut().zip(&*coordinates);
                    pairs.for_each(|(segment, at)| *segment = *segment * size + at);
                }
            }
            visit(moves, observer);
            cells.clear();
            moves.from.clear();
        };
        let (mut cells, mut moves) = (Vec::new(), Moves::default());
        self.for_each(observer, |cell, from, observer| {
            cell.iter().for_each(|at| cells.push(*at));
            moves.from.push(from);
            if O::WATCHING || moves.from.len() == 1024 {
                flush(&mut cells, &mut moves, observer);
            }
        });
        flush(&mut cells, &mut moves, observer);
    }

    /// Adds each value into its slot, unless a running sum does not fit. The total still may, which
    /// the coordinate list finds out.
    fn place_dense(
        &self,
        map: LevelMap,
        limit: MemoryLimit,
        observer: &mut impl Observer,
    ) -> Result<Option<Self>> {
        let cost = Cost::new(&map, self.element(), &vec![0; map.depth()], 0);
        cost.admit(limit, 0)?;
        let mut target = Self::empty(map, self.element());
        target.pad_values(cost.stored() as u64, observer);
        let mut fits = true;
        self.for_each(observer, |cell, from, observer| {
            let slot = dense_position(&target.map, cell) as usize;
            let mut value = self.values.get(from);
            if std::mem::replace(&mut target.given[slot], true) {
                let terms = [target.values.get(slot), value].into_iter();
                match sum_duplicates(self.element(), || cell.to_vec(), terms) {
                    Ok(sum) => value = sum,
                    Err(_) => fits = false,
                }
            }
            target.values.set(slot, value);
            observer.see(|| Event::Stored { slot: slot as u64, value });
        });
        Ok(fits.then_some(target))
    }
}

/// A cell's position at the last level, if all are dense.
#[inline]
fn dense_position(map: &LevelMap, cell: &[u64]) -> u64 {
    (0..map.depth())
        .fold(0, |parent, level| parent * map.sizes()[level] + map.coordinate(level, cell, 0))
}
