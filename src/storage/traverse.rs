//! Reading storage from the top down. Enumerating (MLIR's `toCOO`), scanning a row and looking up
//! a cell are one traversal, with no, one or every dimension fixed.

use std::ops::Range;

use super::levels::{Format, with_format};
use super::{Event, Observer, Storage};
use crate::encoding::{LevelExpr, LevelKind};
use crate::error::{Result, refuse};
use crate::tensor::{Scalar, Shape, Tensor, TensorWriter};
use crate::words::tuple;

impl Storage {
    /// Calls `visit` with the cell and the slot of every stored value whose cell has the
    /// coordinates that `pattern` fixes, in storage order. Padding inside the shape is visited too.
    pub fn select<O: Observer>(
        &self,
        pattern: &[Option<u64>],
        observer: &mut O,
        visit: impl FnMut(&[u64], usize, &mut O),
    ) -> Result<()> {
        check_pattern(self.shape(), pattern)?;
        let (path, cell) = (vec![0; self.map.depth()], vec![0; pattern.len()]);
        // With no values there is nothing to find, however many empty dense positions there are.
        if O::WATCHING || !self.values.is_empty() {
            let running = match (self.map.expr(0), self.map.expr(path.len() - 1)) {
                (LevelExpr::Diagonal(..) | LevelExpr::Count(_), _) => None,
                (_, &LevelExpr::Dim(dim)) if !O::WATCHING => Some(dim),
                _ => None,
            };
            Traversal { storage: self, pattern, path, cell, running, observer, visit }
                .descend(0, 0);
        }
        Ok(())
    }

    /// Like [`select`](Self::select), for every stored value.
    pub fn for_each<O: Observer>(
        &self,
        observer: &mut O,
        visit: impl FnMut(&[u64], usize, &mut O),
    ) {
        let everything = vec![None; self.shape().rank()];
        self.select(&everything, observer, visit).expect("an open pattern fits any shape");
    }

    /// Calls `visit` with the cell, the slot and the value of every entry, leaving out padding.
    pub fn for_each_entry(&self, mut visit: impl FnMut(&[u64], usize, Scalar)) {
        self.for_each(&mut (), |cell, slot, _| {
            if self.given[slot] {
                visit(cell, slot, self.values.get(slot));
            }
        });
    }

    /// The slots of `values` that belong to a cell: none if it is absent, and several only under
    /// a nonunique level.
    pub fn locate(&self, cell: &[u64], observer: &mut impl Observer) -> Result<Vec<usize>> {
        let pattern: Vec<_> = cell.iter().copied().map(Some).collect();
        let mut slots = Vec::new();
        self.select(&pattern, observer, |_, slot, _| slots.push(slot))?;
        Ok(slots)
    }

    /// The stored entries, in storage order. Padding inside the shape comes back as explicit zeros.
    pub fn to_tensor(&self, observer: &mut impl Observer) -> Tensor {
        let order: Vec<usize> = (0..self.shape().rank()).collect();
        self.to_permuted(&order, observer).expect("the identity is a permutation")
    }

    /// Like [`to_tensor`](Self::to_tensor), where dimension `d` of the result is our `order[d]`.
    ///
    /// ```
    /// use sparsescope::{Entry, Storage};
    /// let csr = Storage::build(&"[[0, 0, 4], [5, 0, 0]]".parse()?, &"csr".parse()?)?;
    /// let transposed: Vec<Entry> = csr.to_permuted(&[1, 0], &mut ())?.entries().collect();
    /// assert_eq!(transposed, [Entry::new([2, 0], 4), Entry::new([0, 1], 5)]);
    /// # Ok::<(), sparsescope::Error>(())
    /// ```
    pub fn to_permuted(&self, order: &[usize], observer: &mut impl Observer) -> Result<Tensor> {
        let rank = self.shape().rank();
        if order.len() != rank || !(0..rank).all(|dim| order.contains(&dim)) {
            refuse!(
                "{} is not an order of {rank} dimensions; name each once, from 0",
                tuple(order)
            );
        }
        let (mut writer, mut permuted) = (TensorWriter::new(rank), vec![0; rank]);
        self.for_each(observer, |cell, slot, _| {
            permuted.iter_mut().zip(order).for_each(|(at, dim)| *at = cell[*dim]);
            writer.push(&permuted, self.values.get(slot));
        });
        let sizes: Vec<u64> = order.iter().map(|dim| self.shape()[*dim]).collect();
        Ok(writer.finish(Shape::new(sizes)?, self.element()))
    }

    /// A parent's children, reporting the positions that were read for them.
    #[inline]
    fn open(&self, level: usize, parent: u64, observer: &mut impl Observer) -> Range<u64> {
        let segment = self.children(level, parent);
        if let Some(slot) = with_format!(self.map, level, |format| format.bounds_slot(parent)) {
            observer.see(|| Event::Opened { level, parent, slot, segment: segment.clone() });
        }
        segment
    }

    /// The first position of a segment with the coordinate `wanted`, or else where it would go.
    ///
    /// An ordered level is halved. A nonordered one makes no promise and a structured group is
    /// short, so those are read from their start.
    pub(super) fn search(
        &self,
        level: usize,
        segment: Range<u64>,
        wanted: u64,
        observer: &mut impl Observer,
    ) -> std::result::Result<u64, u64> {
        let spec = &self.encoding().levels()[level];
        let mut probe = |position| {
            observer.see(|| Event::Probed { level, position, wanted });
            self.coordinate(level, position)
        };
        if spec.nonordered || matches!(spec.kind, LevelKind::Structured { .. }) {
            let before =
                || segment.clone().take_while(|at| self.coordinate(level, *at) < wanted).count();
            return segment
                .clone()
                .find(|at| probe(*at) == wanted)
                .ok_or_else(|| segment.start + before() as u64);
        }
        let (Range { mut start, mut end }, mut found) = (segment, false);
        while start < end {
            let middle = start.midpoint(end);
            let coordinate = probe(middle);
            if coordinate == wanted && !self.may_repeat(level) {
                return Ok(middle);
            }
            if coordinate < wanted {
                start = middle + 1;
            } else {
                (end, found) = (middle, coordinate == wanted);
            }
        }
        if found { Ok(start) } else { Err(start) }
    }

    /// Whether one segment of a level may hold a coordinate twice.
    pub(super) fn may_repeat(&self, level: usize) -> bool {
        self.encoding().first_nonunique() == Some(level)
    }
}

struct Traversal<'a, O, V> {
    storage: &'a Storage,
    pattern: &'a [Option<u64>],
    path: Vec<u64>,
    cell: Vec<u64>,
    /// The dimension that the last level holds as it is, unless every move has to be reported.
    running: Option<usize>,
    observer: &'a mut O,
    visit: V,
}

impl<O: Observer, V: FnMut(&[u64], usize, &mut O)> Traversal<'_, O, V> {
    fn descend(&mut self, level: usize, parent: u64) {
        let storage = self.storage;
        let segment = storage.open(level, parent, self.observer);
        let stored = storage.map.kind(level).has_coordinates();
        let Some(wanted) = self.wanted(level) else {
            if let Some(dim) = self.running.filter(|_| level + 1 == self.path.len()) {
                return self.run_along(dim, segment, stored);
            }
            for position in segment.clone() {
                let coordinate = if stored {
                    storage.coordinate(level, position)
                } else {
                    position - segment.start
                };
                self.reach(level, position, coordinate, stored);
            }
            return;
        };
        let first = if stored {
            storage.search(level, segment.clone(), wanted, self.observer).ok()
        } else {
            (wanted < segment.end - segment.start).then(|| segment.start + wanted)
        };
        let Some(first) = first else {
            return self.observer.see(|| Event::Missed { level, parent, wanted });
        };
        self.reach(level, first, wanted, false);
        for position in (first + 1..segment.end).take_while(|_| storage.may_repeat(level)) {
            self.observer.see(|| Event::Probed { level, position, wanted });
            if storage.coordinate(level, position) != wanted {
                break;
            }
            self.reach(level, position, wanted, false);
        }
    }

    /// Visits a segment of the last level, whose cells differ only in `dim`.
    fn run_along(&mut self, dim: usize, segment: Range<u64>, stored: bool) {
        let (storage, level) = (self.storage, self.path.len() - 1);
        self.path[level] = 0;
        if segment.is_empty() || !storage.map.write_cell(&self.path, &mut self.cell) {
            return;
        }
        let coordinates = &storage.levels[level].coordinates;
        for slot in segment.clone() {
            self.cell[dim] = if stored { coordinates.get(slot) } else { slot - segment.start };
            (self.visit)(&self.cell, slot as usize, self.observer);
        }
    }

    #[inline]
    fn reach(&mut self, level: usize, position: u64, coordinate: u64, read: bool) {
        self.path[level] = coordinate;
        self.observer.see(|| Event::Reached { level, position, read });
        if level + 1 < self.path.len() {
            return self.descend(level + 1, position);
        }
        let inside = self.storage.map.write_cell(&self.path, &mut self.cell);
        self.observer
            .see(|| Event::Found { slot: position, cell: inside.then(|| self.cell.clone()) });
        if inside {
            (self.visit)(&self.cell, position as usize, self.observer);
        }
    }

    /// The one coordinate of a level that can match the pattern, if the pattern settles it.
    fn wanted(&mut self, level: usize) -> Option<u64> {
        let map = &self.storage.map;
        let needs = match (map.expr(level), map.expr(0)) {
            (&LevelExpr::Diagonal(a, b), _) => [a, b],
            (&LevelExpr::Dim(dim), &LevelExpr::Diagonal(a, _)) if self.pattern[dim].is_none() => {
                // On one diagonal, the other dimension settles this one.
                let diagonal = map.signed(0, self.path[0]);
                let step = if dim == a { diagonal } else { -diagonal };
                return self.pattern[1 - dim].map(|other| other.wrapping_add_signed(step));
            }
            (expr, _) => [expr.dim()?; 2],
        };
        for dim in needs {
            self.cell[dim] = self.pattern[dim]?;
        }
        Some(map.coordinate(level, &self.cell, 0))
    }
}

/// Refuses a pattern of another rank, or one that fixes a coordinate outside the shape.
fn check_pattern(shape: &Shape, pattern: &[Option<u64>]) -> Result<()> {
    let inside = |(at, size): (&Option<u64>, &u64)| at.is_none_or(|at| at < *size);
    if pattern.len() != shape.rank() || !pattern.iter().zip(shape.iter()).all(inside) {
        let pattern =
            tuple(pattern.iter().map(|at| at.map_or("*".to_owned(), |at| at.to_string())));
        refuse!("{pattern} is not inside a {shape} tensor; coordinates count from 0");
    }
    Ok(())
}
