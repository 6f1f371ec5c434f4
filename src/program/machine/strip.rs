//! The lower lane of a step: the buffers that matter, slot by slot.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::memory::Contents;
use super::{Cell, Datum, Machine, Remark, Shown, Source, View};
use crate::program::ir::{Arg, ValueId};
use crate::program::types::Kind;
use crate::storage::{Array, Storage};
use crate::words::join;

/// A buffer in the lower lane.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Strip {
    /// The buffer's number.
    pub buffer: usize,
    /// For an array of a sparse tensor, which.
    pub array: Option<Array>,
    /// Its length, type and memory space.
    pub title: String,
    /// What it holds.
    pub caption: String,
    /// The buffer that it was copied from, and the bytes.
    pub copied: Option<(usize, u64)>,
    /// The addresses that are shown.
    pub addresses: Range<usize>,
    /// The buffer's length.
    pub len: usize,
    /// What is at those addresses.
    pub slots: Vec<(Cell, Mark)>,
    /// For sparse arrays, a number per slot that stays with its entry when slots shift.
    pub keys: Vec<usize>,
    /// The layout of the view that is outlined.
    pub view: Option<String>,
    /// How the address of the lit slot is worked out.
    pub sum: Option<String>,
}

/// How a slot takes part in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Mark {
    Plain,
    Padding,
    Freed,
    Viewed,
    Lit,
}

/// The most buffers that are shown for a step's own values.
const OWN_STRIPS: usize = 18;
/// Other buffers are added until this many are shown.
const USUAL_STRIPS: usize = 4;
/// The most slots that are shown of each.
const SLOTS: usize = 96;

impl Machine<'_> {
    /// The buffers of the values shown, then the latest others, in the order of their numbers.
    pub(super) fn strips(&self, values: &[Shown], remark: &Remark) -> (Vec<Strip>, usize) {
        let buffers = &self.memory.buffers;
        let data = values.iter().rev().map(|shown| &self.data[shown.value]);
        let data = data.chain(self.replaced.iter().map(|(_, datum)| datum));
        let own = data.filter_map(Datum::buffers).flatten();
        let is_real = |buffer: &usize| buffers[*buffer].source != Source::Scratch;
        let mut shown: BTreeSet<usize> = own.filter(is_real).take(OWN_STRIPS).collect();
        let is_dense = |buffer: &usize| matches!(buffers[*buffer].contents, Contents::Cells(_));
        for buffer in (0..buffers.len()).rev().filter(is_real).filter(is_dense) {
            shown.extend((shown.len() < USUAL_STRIPS).then_some(buffer));
        }
        let numbers: BTreeMap<usize, usize> = (0..buffers.len()).filter(is_real).zip(0..).collect();
        let strip = |buffer: &usize| {
            let copied = buffers[*buffer]
                .copied
                .and_then(|(from, bytes)| Some((*numbers.get(&from)?, bytes)));
            Strip { buffer: numbers[buffer], copied, ..self.strip(*buffer, values, remark) }
        };
        (shown.iter().map(strip).collect(), numbers.len() - shown.len())
    }

    fn strip(&self, id: usize, values: &[Shown], remark: &Remark) -> Strip {
        let (buffer, program) = (&self.memory.buffers[id], self.program);
        let view_of = |value: ValueId| match &self.data[value] {
            Datum::Dense(view) if view.buffer == id => Some(view),
            _ => None,
        };
        let is_telling = |value: ValueId, view: &View| {
            program.values[value].ty.kind == Kind::MemRef || view.len() < buffer.len() as u64
        };
        let viewed = values.iter().rev().find_map(|Shown { value, .. }| {
            Some((*value, view_of(*value).filter(|view| is_telling(*value, view))?))
        });
        let touched =
            remark.touched.iter().rev().find_map(|(value, cell)| Some((view_of(*value)?, cell)));
        let mut lit: BTreeSet<usize> =
            remark.slots.iter().filter(|(of, _)| *of == id).map(|(_, slot)| *slot).collect();
        lit.extend(touched.map(|(view, cell)| view.address(cell)));
        let inside: BTreeSet<usize> =
            viewed.iter().flat_map(|(_, view)| view.addresses().take(4096)).collect();

        let focus =
            lit.first().or(inside.first()).map_or(0, |at| if *at < SLOTS { 0 } else { at - 8 });
        let start = focus.min(buffer.len().saturating_sub(SLOTS));
        let addresses = start..buffer.len().min(start + SLOTS);
        let sparse = if let Contents::Array(storage, array) = &buffer.contents {
            Some((&**storage, *array))
        } else {
            None
        };
        let mark = |at: usize| match () {
            () if buffer.freed.is_some() => Mark::Freed,
            () if lit.contains(&at) => Mark::Lit,
            () if inside.contains(&at) => Mark::Viewed,
            () if sparse.is_some_and(|(storage, array)| storage.is_padding(array, at as u64)) => {
                Mark::Padding
            }
            () => Mark::Plain,
        };
        let space =
            buffer.space.as_ref().map_or(String::new(), |space| format!(" · memory space {space}"));
        Strip {
            array: sparse.map(|(_, array)| array),
            title: format!("{} × {}{space}", buffer.len(), buffer.element.name),
            caption: self.caption(id),
            slots: addresses.clone().map(|at| (buffer.get(at), mark(at))).collect(),
            keys: sparse.map_or(Vec::new(), |(storage, array)| {
                addresses.clone().map(|slot| key(storage, array, slot)).collect()
            }),
            view: viewed.map(|(value, view)| {
                format!(
                    "{}: offset {}, strides [{}]",
                    program.values[value].name,
                    view.offset,
                    join(&view.strides, ", ")
                )
            }),
            sum: touched.map(|(view, cell)| address_sum(view, cell)),
            len: buffer.len(),
            addresses,
            ..Strip::default()
        }
    }

    fn caption(&self, id: usize) -> String {
        let (buffer, program) = (&self.memory.buffers[id], self.program);
        if let Some(line) = buffer.freed {
            return format!("freed at line {line}");
        }
        let Some(holder) = buffer.holder else {
            let is_new = |(_, datum): &&(usize, Datum)| match datum {
                Datum::Dense(view) => view.buffer == id,
                _ => false,
            };
            let of = self
                .replaced
                .iter()
                .find(is_new)
                .map(|(arg, _)| &program.values[self.op().value(Arg(*arg))].name);
            return of.map_or(String::new(), |name| format!("stands in for {name}"));
        };
        let later = program
            .ops
            .iter()
            .skip(self.id + 1)
            .find(|op| op.operands.iter().any(|operand| operand.value == holder));
        let need = later.map_or(String::new(), |op| format!(", still needed by line {}", op.line));
        let kind = match buffer.source {
            Source::Constant => "constant, holds",
            _ => "holds",
        };
        format!("{kind} {}{need}", program.values[holder].name)
    }
}

/// A number that a slot keeps when others are inserted before it: a hash of its path.
fn key(storage: &Storage, array: Array, slot: usize) -> usize {
    let level = match array {
        Array::Positions(_) => return slot,
        _ if storage.encoding().first_nonunique().is_some() => storage.map().depth() - 1,
        _ => array.level().unwrap_or(storage.map().depth() - 1),
    };
    let own = array.level().unwrap_or(level);
    let level = if storage.len(Array::Coordinates(own)) == storage.len(Array::Values) {
        level
    } else {
        own
    };
    storage
        .path(level, slot as u64)
        .into_iter()
        .fold(0usize, |key, at| key.wrapping_mul(1021).wrapping_add(at as usize))
}

fn address_sum(view: &View, cell: &[u64]) -> String {
    let term = |(at, stride): (&u64, &i64)| {
        if *stride == 1 { at.to_string() } else { format!("{at} × {stride}") }
    };
    let terms: Vec<String> = (view.offset != 0)
        .then(|| view.offset.to_string())
        .into_iter()
        .chain(cell.iter().zip(&view.strides).map(term))
        .collect();
    match &terms[..] {
        [] | [_] if view.strides.iter().all(|stride| *stride == 1) => {
            format!("address {}", view.address(cell))
        }
        _ => format!("{} = {}", terms.join(" + "), view.address(cell)),
    }
}
