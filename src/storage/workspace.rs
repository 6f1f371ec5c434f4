//! MLIR's "expanded access pattern": one segment of the last level, held dense while it is filled.

use super::fit::{spell_path, sum_duplicates};
use super::{Event, Observer};
use crate::encoding::LevelMap;
use crate::error::{Result, refuse};
use crate::limits::MemoryLimit;
use crate::tensor::{ElementType, Scalar, Values};

pub(super) struct Workspace {
    /// The path of the segment being filled. Its last coordinate is scratch.
    path: Vec<u64>,
    values: Values,
    filled: Vec<bool>,
    /// The filled coordinates in the order that they came, so that emptying never scans the rest.
    added: Vec<u64>,
}

impl Workspace {
    pub fn new(map: &LevelMap, element: ElementType, limit: MemoryLimit) -> Result<Self> {
        let last = map.depth() - 1;
        let size = map.sizes()[last] + map.bias(last);
        limit.admit(
            "the workspace",
            u128::from(size) * u128::from(Values::bytes_held(element) + 1),
        )?;
        let mut values = Values::new(element);
        values.resize(size as usize);
        Ok(Self {
            path: vec![0; last + 1],
            values,
            filled: vec![false; size as usize],
            added: Vec::new(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.added.is_empty()
    }

    pub fn add(
        &mut self,
        map: &LevelMap,
        path: &[u64],
        value: Scalar,
        observer: &mut impl Observer,
    ) -> Result<()> {
        let last = path.len() - 1;
        if !self.is_empty() && self.path[..last] != path[..last] {
            let [open, other] =
                [&self.path[..last], &path[..last]].map(|path| spell_path(map, path));
            refuse!("the workspace holds {open}; gather it before adding to {other}");
        }
        let slot = path[last] as usize;
        let is_new = !self.filled[slot];
        let terms = (!is_new).then(|| self.values.get(slot)).into_iter().chain([value]);
        let sum =
            sum_duplicates(self.values.element(), || map.cell(path).unwrap_or_default(), terms)?;
        self.path.copy_from_slice(path);
        self.values.set(slot, sum);
        self.filled[slot] = true;
        self.added.extend(is_new.then_some(path[last]));
        observer.see(|| Event::Scattered { path: path.to_vec(), value, sum, is_new });
        Ok(())
    }

    /// Hands each entry to `insert`, in order, and leaves the workspace empty.
    pub fn drain<O: Observer>(
        &mut self,
        observer: &mut O,
        mut insert: impl FnMut(&[u64], Scalar, &mut O) -> Result<()>,
    ) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        self.added.sort_unstable();
        observer.see(|| Event::Gathering(self.added.clone()));
        let last = self.path.len() - 1;
        for coordinate in self.added.drain(..) {
            self.path[last] = coordinate;
            self.filled[coordinate as usize] = false;
            insert(&self.path, self.values.get(coordinate as usize), observer)?;
        }
        observer.see(|| Event::Cleared);
        Ok(())
    }
}
