//! Slices of sparse tensors. Inserting one is done on the storage, which goes beyond MLIR.

use std::collections::BTreeSet;

use super::slice::{landing, remark};
use crate::program::ir::Sliced;
use crate::program::machine::{Flow, Halt, Machine, Remark, Sparse};
use crate::storage::{Array, Storage};
use crate::tensor::{Entry, Slice};
use crate::words::count;

pub fn extract(m: &mut Machine, sliced: &Sliced, slice: &Slice) -> Flow {
    let (old, ty) = (m.sparse(sliced.big)?.ok_or(Halt::Unknown)?, m.result_type(0));
    let kept = |all: &[u64]| sliced.kept.iter().map(|dim| all[*dim]).collect::<Vec<u64>>();
    let taken = m
        .entries(sliced.big)?
        .into_iter()
        .filter_map(|Entry { cell, value }| Some(Entry::new(kept(&slice.find(&cell)?), value)));
    let (entries, sizes): (Vec<Entry>, _) = (taken.collect(), kept(&slice.sizes));
    let (len, slots) = (count(entries.len() as u64, "entry"), slots(&old, &old.storage, slice));
    match ty.encoding {
        Some(_) => m.give(0, old.viewed_as(Sparse::build(ty, &sizes, entries)?)),
        None => m.give_entries(&sizes, entries, old.origin)?,
    }
    m.tell(|m| {
        let how = if ty.encoding.is_some() {
            "is a **view** with no arrays of its own. It sees"
        } else {
            "gets a dense copy of"
        };
        let sentence = format!("{} {how} {len} of {}.", m.result_name(), m.name(sliced.big));
        Remark { slots, ..remark(m, sliced, slice, None, sentence) }
    })
}

/// Three steps: the entries that go, those that come, and the positions that shift.
pub fn insert(m: &mut Machine, sliced: &Sliced, slice: &Slice, old: &Sparse) -> Flow {
    let source = sliced.small.ok_or(Halt::Unknown)?;
    let widened = |Entry { cell, value }| {
        let mut element = vec![0; slice.sizes.len()];
        sliced.kept.iter().zip(cell).for_each(|(dim, at)| element[*dim] = at);
        Entry { cell: element, value }
    };
    let added: Vec<Entry> = m.entries(source)?.into_iter().map(widened).collect();
    let (before, last) = (&*old.storage, added.last().map(|entry| entry.cell.clone()));
    let mut removed = 0u64;
    before.for_each_entry(|cell, _, _| removed += u64::from(slice.covers(cell)));
    m.tell(|m| {
        let sentence = format!("The window holds {} of {}, to be **removed**. MLIR cannot lower this op; we do it on the arrays.", count(removed, "entry"), m.name(sliced.big));
        Remark { slots: slots(old, before, slice), awaits_results: true, ..remark(m, sliced, slice, None, sentence) }
    })?;

    let (len, after) =
        (count(added.len() as u64, "entry"), before.with_slice(slice, added, Sparse::LIMIT)?);
    let (fresh, mut shifted) = (slots(old, &after, slice), BTreeSet::new());
    for (buffer, array) in old
        .buffers()
        .zip(Array::all(after.encoding()))
        .filter(|(_, array)| matches!(array, Array::Positions(_)))
    {
        let differs = |slot: &u64| {
            *slot >= before.len(array) || before.get(array, *slot) != after.get(array, *slot)
        };
        shifted.extend((0..after.len(array)).filter(differs).map(|slot| (buffer, slot as usize)));
    }
    m.update_sparse(old, after).map(|new| m.give(0, new))?;
    m.tell(|m| {
        let sentence = format!(
            "The {len} of {} are **added** in storage order, and later entries move to make room.",
            m.name(source)
        );
        let last = last.filter(|element| slice.find(&landing(slice, element)).is_some());
        Remark { slots: fresh, ..remark(m, sliced, slice, last.as_deref(), sentence) }
    })?;
    m.tell(|m| {
        let sentence = match shifted.len() as u64 {
            0 => "Every segment is as long as before, so no pointer shifts.".to_owned(),
            len => format!(
                "Segments have changed their length, which **shifts** {}.",
                count(len, "pointer")
            ),
        };
        Remark { slots: shifted, ..remark(m, sliced, slice, None, sentence) }
    })
}

/// The slots of the values in a slice, and of their coordinates at the last level.
fn slots(sparse: &Sparse, storage: &Storage, slice: &Slice) -> BTreeSet<(usize, usize)> {
    let arrays = [Array::Values, Array::Coordinates(storage.map().depth() - 1)];
    let (buffers, mut slots) = (arrays.map(|array| sparse.buffer(array)), BTreeSet::new());
    storage.for_each_entry(|cell, slot, _| {
        slots.extend(
            buffers.iter().flatten().filter(|_| slice.covers(cell)).map(|buffer| (*buffer, slot)),
        )
    });
    slots
}
