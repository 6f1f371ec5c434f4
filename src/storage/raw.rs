//! Arrays that someone else made: the tensor that they mean, or the first rule that they break.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Array;
use crate::encoding::{LevelKind, LevelMap};
use crate::tensor::{ElementType, Scalar, Tensor, TensorWriter};
use crate::words::count;

/// The numbers of each array, not yet checked.
///
/// ```
/// use sparsescope::{Shape, encoding::LevelMap, storage::{Array::*, RawArrays}};
/// let map = LevelMap::new(&"csr".parse()?, &Shape::new([2, 3])?)?;
/// let arrays = [(Positions(1), vec![0, 2, 1]), (Coordinates(1), vec![0, 2]), (Values, vec![5, 6])];
/// let raw = RawArrays(arrays.map(|(array, all)| (array, all.into_iter().map(Into::into).collect())).into());
/// let breach = raw.decode(&map, false).unwrap_err();
/// assert_eq!((breach.array, breach.slot), (Positions(1), 2));
/// # Ok::<(), sparsescope::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RawArrays(pub BTreeMap<Array, Vec<Scalar>>);

/// A slot that breaks a rule. One past an array's end stands for a slot that is missing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Breach {
    pub array: Array,
    pub slot: u64,
    /// What is wrong, to follow the slot's name in a sentence.
    pub reason: String,
}

type Checked<T> = Result<T, Breach>;

fn breach<T>(array: Array, slot: u64, reason: impl Into<String>) -> Checked<T> {
    Err(Breach { array, slot, reason: reason.into() })
}

impl RawArrays {
    /// The stored entries, zeros included. With `spare`, an array may have unused slots at its end.
    pub fn decode(&self, map: &LevelMap, spare: bool) -> Checked<Tensor> {
        let mut map = map.clone();
        if map.encoding().is_counted() {
            map.count_up_to(self.len(Array::Values).div_ceil(map.sizes()[1].max(1)));
        }
        let mut parents = 1u64;
        for level in 0..map.depth() {
            parents = self.check_level(&map, level, parents, spare)?;
        }
        self.check_len(Array::Values, parents, spare)?;
        let values = self.0.get(&Array::Values).map_or(&[][..], Vec::as_slice);
        let mut writer = TensorWriter::new(map.shape().rank());
        if parents > 0 {
            self.descend(&map, 0, &mut Vec::new(), &mut Vec::new(), &mut writer)?;
        }
        let element = values.iter().map(|value| ElementType::of(*value)).reduce(ElementType::join);
        Ok(writer.finish(map.shape().clone(), element.unwrap_or(ElementType::F64)))
    }

    fn len(&self, array: Array) -> u64 {
        self.0.get(&array).map_or(0, |numbers| numbers.len() as u64)
    }

    fn whole(&self, array: Array, slot: u64) -> Checked<i64> {
        let number = self.0[&array][slot as usize];
        number
            .to_whole()
            .map_or_else(|| breach(array, slot, format!("is {number}, not a whole number")), Ok)
    }

    fn check_len(&self, array: Array, needed: u64, spare: bool) -> Checked<()> {
        let len = self.len(array);
        if len == needed || (spare && len > needed) {
            return Ok(());
        }
        let fault = if len < needed { "is missing" } else { "is one too many" };
        breach(
            array,
            len.min(needed),
            format!("{fault}: the array needs {} and has {len}", count(needed, "slot")),
        )
    }

    /// Checks a level's positions and lengths, and returns its number of positions.
    fn check_level(&self, map: &LevelMap, level: usize, parents: u64, spare: bool) -> Checked<u64> {
        let array = Array::Positions(level);
        let own = match map.kind(level) {
            LevelKind::Dense | LevelKind::Batch => {
                return Ok(parents.saturating_mul(map.sizes()[level]));
            }
            LevelKind::Singleton => parents,
            LevelKind::Structured { n, .. } => parents.saturating_mul(n),
            LevelKind::Compressed => {
                let slots = parents.saturating_add(1);
                self.check_len(array, slots, spare)?;
                self.check_positions(level, slots, true)?
            }
            LevelKind::LooseCompressed => {
                let slots = parents.saturating_mul(2);
                // The runtime leaves one more slot after a loose level's.
                self.check_len(array, slots, spare || self.len(array) == slots.saturating_add(1))?;
                self.check_positions(level, slots, false)?
            }
        };
        self.check_len(Array::Coordinates(level), own, spare).map(|()| own)
    }

    /// Checks that the first `slots` positions rise within the coordinates, and returns the last.
    fn check_positions(&self, level: usize, slots: u64, starts_at_zero: bool) -> Checked<u64> {
        let (array, stored) = (Array::Positions(level), self.len(Array::Coordinates(level)));
        let mut last = 0;
        for slot in 0..slots {
            let position = self.whole(array, slot)?;
            let fault = if slot == 0 && position != 0 && starts_at_zero {
                "the first segment starts at 0".to_owned()
            } else if position < last {
                format!("it may not fall below {last}, or a segment would end before it starts")
            } else if position as u64 > stored {
                format!("the level has only {}", count(stored, "coordinate"))
            } else {
                last = position;
                continue;
            };
            return breach(array, slot, format!("is {position}, but {fault}"));
        }
        Ok(last as u64)
    }

    fn segment(&self, map: &LevelMap, level: usize, parent: u64) -> Checked<Range<u64>> {
        let position = |slot| self.whole(Array::Positions(level), slot).map(|at| at as u64);
        let bounds = |slot| Ok(position(slot)?..position(slot + 1)?);
        let run = |len: u64| Ok(parent * len..(parent + 1) * len);
        match map.kind(level) {
            LevelKind::Compressed => bounds(parent),
            LevelKind::LooseCompressed => bounds(2 * parent),
            LevelKind::Singleton => run(1),
            LevelKind::Structured { n, .. } => run(n),
            LevelKind::Dense | LevelKind::Batch => run(map.sizes()[level]),
        }
    }

    /// `last` is the path of the entry before, by which the order under a nonunique level is checked.
    fn descend(
        &self,
        map: &LevelMap,
        parent: u64,
        path: &mut Vec<u64>,
        last: &mut Vec<u64>,
        writer: &mut TensorWriter,
    ) -> Checked<()> {
        let level = path.len();
        if level == map.depth() {
            let value = self.0[&Array::Values][parent as usize];
            match map.cell(path) {
                Some(cell) => writer.push(&cell, value),
                // SciPy leaves any number in the corners of DIA.
                None if value.is_zero() || map.bias(0) > 0 => {}
                None => {
                    return breach(
                        Array::Values,
                        parent,
                        format!("is {value}, but its slot is padding outside the shape"),
                    );
                }
            }
            last.clone_from(path);
            return Ok(());
        }
        let (spec, array) = (&map.encoding().levels()[level], Array::Coordinates(level));
        let (segment, mut seen) = (self.segment(map, level, parent)?, BTreeSet::new());
        for position in segment.clone() {
            let mut at = position - segment.start;
            if spec.kind.has_coordinates() {
                let signed = self.whole(array, position)?;
                at = (signed as u64).wrapping_add(map.bias(level));
                let end = map.sizes()[level] + u64::from(map.pads_with_filler(level));
                let is_coo = spec.kind == LevelKind::Singleton && last.starts_with(path);
                let before = if is_coo { last.get(level) } else { seen.last() }.copied();
                let fault = match before {
                    _ if at >= end => Some(format!(
                        "`{}` runs from {} to {}",
                        map.encoding().spell_expr(level),
                        map.signed(level, 0),
                        map.signed(level, end.wrapping_sub(1)),
                    )),
                    _ if !spec.nonunique && seen.contains(&at) => {
                        Some("its segment has that coordinate already".to_owned())
                    }
                    Some(before) if at < before && !spec.nonordered => Some(format!(
                        "it follows {}, and an ordered level is sorted",
                        map.signed(level, before)
                    )),
                    _ => None,
                };
                if let Some(fault) = fault {
                    return breach(array, position, format!("is {signed}, but {fault}"));
                }
                seen.insert(at);
            }
            path.push(at);
            self.descend(map, position, path, last, writer)?;
            path.pop();
        }
        Ok(())
    }
}
