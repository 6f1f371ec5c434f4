//! Storage made by inserting entries in order: MLIR's `lexInsert`, `expInsert` and `endLexInsert`.

use std::borrow::Cow;

use super::build::{Batch, Builder};
use super::fit::{hold, spell_path};
use super::workspace::Workspace;
use super::{Cost, Event, Observer, Storage};
use crate::encoding::{Encoding, LevelMap};
use crate::error::{Error, Result, refuse};
use crate::limits::MemoryLimit;
use crate::tensor::{ElementType, Scalar, Shape};
use crate::words::tuple;

/// Storage that grows at its end, so entries must come in the order of its levels.
///
/// A refused entry changes nothing, and insertion can go on. But if a [`gather`](Self::gather)
/// fails, or the entries turn out not to suit a singleton or structured level, then nothing more
/// is stored and [`finish`](Self::finish) fails too.
///
/// ```
/// use sparsescope::{ElementType, Inserter, MemoryLimit, Shape};
/// let shape = Shape::new([2, 3])?;
/// let mut csr = Inserter::new(&shape, &"csr".parse()?, ElementType::F64, MemoryLimit::default(), &mut ())?;
/// csr.insert(&[0, 2], 1.5.into(), &mut ())?;
/// assert!(csr.insert(&[0, 1], 9.0.into(), &mut ()).is_err());
/// // Through the workspace, one row's entries may come in any order.
/// csr.scatter(&[1, 2], 3.0.into(), &mut ())?;
/// csr.scatter(&[1, 0], 2.0.into(), &mut ())?;
/// csr.gather(&mut ())?;
/// assert_eq!(csr.finish(&mut ())?.coordinates(1), Some(vec![2, 0, 2]));
/// # Ok::<(), sparsescope::Error>(())
/// ```
pub struct Inserter {
    builder: Builder,
    /// Accepted entries that wait for the rest of their group.
    batch: Batch,
    /// The path of the last entry; empty before the first.
    last: Vec<u64>,
    /// The path of the entry being inserted.
    next: Vec<u64>,
    /// How many positions of each level lead to an entry.
    occupied: Vec<u64>,
    /// For ELL, each row's number of entries and its last coordinate.
    rows: Vec<(u64, u64)>,
    /// Whether one entry can add more than a few slots to the arrays.
    grows_in_blocks: bool,
    workspace: Option<Workspace>,
    limit: MemoryLimit,
    failure: Option<Error>,
}

impl Inserter {
    /// Empty storage.
    pub fn new(
        shape: &Shape,
        encoding: &Encoding,
        element: ElementType,
        limit: MemoryLimit,
        observer: &mut impl Observer,
    ) -> Result<Self> {
        let map = LevelMap::new(encoding, shape)?;
        let occupied = vec![0; map.depth()];
        let cost = Cost::new(&map, element, &occupied, 0);
        let rows = if encoding.is_counted() { map.sizes()[1] } else { 0 };
        cost.admit(limit, rows.saturating_mul(16))?;
        let mut stored = encoding.levels().iter().map(|level| level.kind.has_coordinates());
        // The second search goes on from where the first stopped.
        let has_dense_below_sparse = stored.any(|stored| stored) && stored.any(|stored| !stored);
        Ok(Self {
            grows_in_blocks: encoding.is_counted() || has_dense_below_sparse,
            batch: Batch::new(&map, element),
            builder: Builder::new(map, element, &cost, observer),
            last: Vec::new(),
            next: Vec::new(),
            occupied,
            rows: vec![(0, 0); rows as usize],
            workspace: None,
            limit,
            failure: None,
        })
    }

    /// Appends an entry: `lexInsert`.
    pub fn insert(
        &mut self,
        cell: &[u64],
        value: Scalar,
        observer: &mut impl Observer,
    ) -> Result<()> {
        let value = self.prepare(cell, value)?;
        if self.workspace.as_ref().is_some_and(|workspace| !workspace.is_empty()) {
            refuse!("the workspace holds entries; gather them before inserting another");
        }
        self.append(value, observer)
    }

    /// Adds a value into the workspace, which is dense over the last level. Until the next
    /// [`gather`](Self::gather), all cells must share their coordinates at the other levels.
    pub fn scatter(
        &mut self,
        cell: &[u64],
        value: Scalar,
        observer: &mut impl Observer,
    ) -> Result<()> {
        let value = self.prepare(cell, value)?;
        self.split()?;
        let storage = &self.builder.storage;
        let workspace = match &mut self.workspace {
            Some(workspace) => workspace,
            empty => empty.insert(Workspace::new(&storage.map, storage.element(), self.limit)?),
        };
        workspace.add(&storage.map, &self.next, value, observer)
    }

    /// Inserts what the workspace holds and empties it: `expInsert`.
    pub fn gather(&mut self, observer: &mut impl Observer) -> Result<()> {
        let Some(mut workspace) = self.workspace.take() else { return Ok(()) };
        let inserted = workspace.drain(observer, |path, value, observer| {
            self.next.clear();
            self.next.extend_from_slice(path);
            self.append(value, observer)
        });
        self.workspace = Some(workspace);
        inserted.inspect_err(|error| self.failure = Some(error.clone()))
    }

    /// Gathers what is left and closes the last path: `endLexInsert`.
    pub fn finish(mut self, observer: &mut impl Observer) -> Result<Storage> {
        self.gather(observer)?;
        self.flush(observer)?;
        self.builder.finish(observer)
    }

    /// Checks an entry, puts its path in `next` and returns its value as stored.
    fn prepare(&mut self, cell: &[u64], value: Scalar) -> Result<Scalar> {
        let storage = &self.builder.storage;
        let map = &storage.map;
        map.shape().check(cell)?;
        let row = (!self.rows.is_empty()).then(|| self.rows[map.coordinate(1, cell, 0) as usize]);
        let (place, previous) = row.unwrap_or_default();
        self.next.clear();
        self.next.extend((0..map.depth()).map(|level| map.coordinate(level, cell, place)));
        if place > 0 && self.next[2] <= previous {
            let (name, previous) = (map.encoding().spell_expr(2), map.signed(2, previous));
            refuse!("{} is out of order: its row has reached {name} = {previous}", tuple(cell));
        }
        hold(storage.element(), cell, value)
    }

    /// The level at which `next` leaves the last path: MLIR's `lexDiff`.
    fn split(&self) -> Result<usize> {
        let map = &self.builder.storage.map;
        let nonunique = map.encoding().first_nonunique();
        let cell = |path| tuple(map.cell(path).unwrap_or_default());
        match (self.last.iter().zip(&self.next).position(|(last, next)| last != next), nonunique) {
            _ if self.last.is_empty() => Ok(0),
            (Some(level), _) if self.next[level] < self.last[level] => refuse!(
                "{} is out of order: it has {}, but the arrays have reached {} and only grow at their end",
                cell(&self.next),
                spell_path(map, &self.next[..=level]),
                spell_path(map, &self.last[..=level]),
            ),
            (Some(level), _) => Ok(level.min(nonunique.unwrap_or(level))),
            (None, Some(level)) => Ok(level),
            (None, None) => {
                refuse!("{} was inserted already, and every level is unique", cell(&self.next))
            }
        }
    }

    fn append(&mut self, value: Scalar, observer: &mut impl Observer) -> Result<()> {
        let split = self.split()?;
        self.admit(split)?;
        if !self.builder.continues_group(split) {
            self.flush(observer)?;
        }
        observer.see(|| Event::Accepted { split });
        if !self.rows.is_empty() {
            self.rows[self.next[1] as usize] = (self.next[0] + 1, self.next[2]);
            self.builder.storage.map.count_up_to(self.next[0] + 1);
        }
        self.occupied[split..].iter_mut().for_each(|occupied| *occupied += 1);
        self.batch.splits.push(split as u8);
        self.batch.coordinates.iter_mut().zip(&self.next).for_each(|(all, at)| all.push(*at));
        self.batch.values.push(value);
        std::mem::swap(&mut self.last, &mut self.next);
        if self.builder.continues_group(self.last.len() - 1) {
            Ok(())
        } else {
            self.flush(observer)
        }
    }

    /// Refuses the next entry if the arrays would outgrow the memory limit with it.
    fn admit(&self, split: usize) -> Result<()> {
        let (storage, depth) = (&self.builder.storage, self.occupied.len());
        let may_add_block = self.grows_in_blocks
            && (0..depth).skip(split).any(|level| {
                if self.rows.is_empty() {
                    storage.map.kind(level).has_coordinates()
                } else {
                    level == 0
                }
            });
        // Other entries add so little that it is enough to check now and then.
        if !may_add_block && !self.occupied[depth - 1].is_multiple_of(1 << 16) {
            return Ok(());
        }
        let (mut map, mut occupied) = (Cow::Borrowed(&storage.map), self.occupied.clone());
        occupied[split..].iter_mut().for_each(|occupied| *occupied += 1);
        if !self.rows.is_empty() {
            map.to_mut().count_up_to(self.next[0] + 1);
        }
        Cost::new(&map, storage.element(), &occupied, 0).admit(self.limit, 0)
    }

    fn flush(&mut self, observer: &mut impl Observer) -> Result<()> {
        if self.failure.is_none() && !self.batch.splits.is_empty() {
            self.failure = self.builder.push(&self.batch, observer).err();
        }
        self.batch.clear();
        self.failure.clone().map_or(Ok(()), Err)
    }
}
