//! One step of a run, as data for the two lanes: the tensors, and the memory beneath them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use super::memory::Contents;
use super::{Cell, Content, Datum, Grid, Machine, Source, Tally, View, cells, points};
use crate::program::ir::{Arg, OpId, Role, ValueId};
use crate::program::types::Kind;
use crate::storage::{Array, Storage};
use crate::tensor::Slice;
use crate::words::{count, join};

/// Where a step is: its op, and how many loops and calls it is inside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stop {
    pub(in crate::program) op: OpId,
    /// 0 outside every loop and call.
    pub depth: usize,
}

/// What an op has to say about a step. The rest of the picture follows from its operands.
#[derive(Default)]
pub struct Remark {
    pub sentence: String,
    /// The values that have a slice drawn on them. The first can be dragged.
    pub windows: Vec<(ValueId, Slice)>,
    /// The elements to light. With two, a curve leads from the first to the second.
    pub touched: Vec<(ValueId, Vec<u64>)>,
    /// An insertion's source, and where each element that has landed so far is in the result.
    pub landed: Option<(ValueId, Vec<Vec<u64>>)>,
    /// The arithmetic of the step, and a hint beside it.
    pub sums: Vec<String>,
    pub aside: String,
    /// Slots of buffers to light.
    pub slots: BTreeSet<(usize, usize)>,
    /// More values to show, with a caption each, and whether as they are in memory now.
    pub extra: Vec<(ValueId, &'static str, bool)>,
    pub awaits_results: bool,
    pub is_opaque: bool,
    pub is_fault: bool,
}

/// One step of a run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    /// One sentence, with `**bold**` and `` `code` `` marked.
    pub sentence: String,
    /// The op's operands and then its results.
    pub cards: Vec<Card>,
    /// The name of the op, if it is drawn as a closed box.
    pub opaque: Option<String>,
    /// The arithmetic.
    pub sums: Vec<String>,
    /// A hint.
    pub aside: String,
    /// The buffers that matter, and how many more there are.
    pub strips: Vec<Strip>,
    /// How many buffers are left out.
    pub hidden: usize,
    /// The allocations and copies so far.
    pub tally: Tally,
    /// Whether the run ends here with an error.
    pub is_fault: bool,
}

/// A tensor, a memref or a vector in the upper lane.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Card {
    /// The same from step to step for the same value.
    pub key: usize,
    /// Its name and shape.
    pub title: String,
    /// A few words under the title.
    pub caption: String,
    /// Whether the op gives it.
    pub is_result: bool,
    /// Its elements.
    pub grid: Rc<Grid>,
    /// A slice to outline.
    pub window: Option<Slice>,
    /// Whether the slice can be dragged here.
    pub is_draggable: bool,
    /// The place in the grid of the element that the step is about, and its turn among such.
    pub lit: Option<(usize, usize)>,
    /// The places in the grid of the elements of an insertion's source that are here now.
    pub travellers: Vec<(usize, usize)>,
}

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
    /// The addresses that are shown, and the length of the whole.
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

impl Remark {
    pub fn new(sentence: String) -> Self {
        Self { sentence, ..Self::default() }
    }

    pub fn touching(mut self, value: ValueId, cell: &[u64]) -> Self {
        self.touched.push((value, cell.to_vec()));
        self
    }

    pub fn showing(mut self, value: ValueId, caption: &'static str) -> Self {
        self.extra.push((value, caption, false));
        self
    }
}

/// The most buffers that are shown, and the most slots of each.
const STRIPS: usize = 6;
const SLOTS: usize = 96;

impl Machine<'_> {
    /// Keeps a tensor as it is now, since its buffer may be reused.
    pub(super) fn keep_snapshot(&mut self, value: ValueId) {
        if self.wanted.is_some() && self.program.values[value].ty.is_dense_tensor() {
            self.snapshots.insert(value, Rc::new(self.corner(&self.data[value])));
        }
    }

    pub(super) fn picture(&self, mut remark: Remark) -> Step {
        let op = self.op();
        let results = op.results.iter().filter(|_| !remark.awaits_results && !remark.is_fault);
        let followed = self
            .window
            .clone()
            .filter(|_| self.depth > 0 && op.slice.is_none() && op.role == Role::Plain);
        let mut values: Vec<(ValueId, &str, bool)> = followed
            .iter()
            .map(|(big, _)| (*big, "the loop works in this window", false))
            .collect();
        remark.windows.extend(followed);
        let operands = op.operands.iter().map(|operand| {
            let is_tensor = self.program.values[operand.value].ty.is_tensor();
            (
                operand.value,
                if is_tensor && operand.effect.writes && !op.results.is_empty() {
                    "never changes"
                } else {
                    ""
                },
                false,
            )
        });
        for shown in operands
            .chain(results.map(|value| (*value, "", false)))
            .chain(remark.extra.iter().copied())
        {
            match values.iter_mut().find(|(value, _, live)| (*value, *live) == (shown.0, shown.2)) {
                Some(known) if !shown.1.is_empty() => known.1 = shown.1,
                Some(_) => {}
                None => values.push(shown),
            }
        }
        values.retain(|(value, ..)| !matches!(self.data[*value], Datum::Scalar(_)));
        let (strips, hidden) = self.strips(&values, &remark);
        Step {
            cards: values.iter().take(8).map(|shown| self.card(*shown, &remark)).collect(),
            opaque: remark.is_opaque.then(|| op.name.clone()),
            sentence: crate::words::capitalised(&remark.sentence),
            sums: remark.sums,
            aside: remark.aside,
            is_fault: remark.is_fault,
            tally: self.memory.tally,
            strips,
            hidden,
        }
    }

    fn card(&self, (id, caption, live): (ValueId, &str, bool), remark: &Remark) -> Card {
        let (value, datum) = (&self.program.values[id], &self.data[id]);
        let is_result = value.op == Some(self.id) || self.op().regions.contains(&value.block);
        let grid = self
            .snapshots
            .get(&id)
            .filter(|_| !live)
            .cloned()
            .unwrap_or_else(|| Rc::new(self.corner(datum)));
        let kind = match datum {
            Datum::Sparse(sparse) => crate::encoding::Preset::of(sparse.storage.encoding())
                .map_or(" sparse".to_owned(), |it| format!(" {it}")),
            _ => ["", "", " memref", " vector"][value.ty.kind as usize].to_owned(),
        };
        let shape =
            if grid.sizes.is_empty() { "rank 0".to_owned() } else { join(&grid.sizes, "x") };
        let touched = remark.touched.iter().enumerate().rfind(|(_, (touched, _))| *touched == id);
        let window = remark.windows.iter().position(|(big, _)| *big == id);
        let travellers = match &remark.landed {
            Some((_, places)) if is_result => places
                .iter()
                .enumerate()
                .filter_map(|(nth, cell)| Some((nth, grid.place(cell)?)))
                .collect(),
            Some((source, places)) if *source == id && grid.sizes == grid.shown => {
                (places.len()..grid.cells.len()).map(|nth| (nth, nth)).collect()
            }
            _ => Vec::new(),
        };
        Card {
            key: 2 * id + usize::from(live),
            title: format!("{} : {shape}{kind}", value.name),
            caption: if caption.is_empty() && grid.sizes != grid.shown {
                "its first cells"
            } else {
                caption
            }
            .to_owned(),
            is_draggable: window == Some(0) && self.op().slice.is_some(),
            window: window.map(|nth| remark.windows[nth].1.clone()),
            lit: touched.and_then(|(turn, (_, cell))| Some((grid.place(cell)?, turn))),
            is_result,
            travellers,
            grid,
        }
    }

    /// As much of a value as a picture can show.
    fn corner(&self, datum: &Datum) -> Grid {
        let (sizes, mut room) = (datum.sizes().to_vec(), 1024);
        let mut shown = sizes.clone();
        for (size, most) in shown.iter_mut().rev().zip([32, 16].into_iter().chain([4; 14])) {
            *size = (*size).min(most).min(room);
            room = (room / (*size).max(1)).min(if most == 32 { 1024 } else { 8 });
        }
        let mut grid = Grid { cells: Vec::new(), sizes, shown };
        grid.cells =
            match datum {
                Datum::Scalar(cell) => vec![*cell],
                Datum::Vector(all) => points(&grid.shown)
                    .filter_map(|cell| Some(all.cells[all.place(&cell)?]))
                    .collect(),
                Datum::Dense(view) => {
                    let (buffer, corner) = (
                        &self.memory.buffers[view.buffer],
                        View { sizes: grid.shown.clone(), ..View::clone(view) },
                    );
                    corner
                        .addresses()
                        .map(|address| {
                            if address < buffer.len() { buffer.get(address) } else { Cell::UNKNOWN }
                        })
                        .collect()
                }
                Datum::Sparse(sparse) => {
                    let mut all = vec![
                        Cell { content: Content::Absent, origin: sparse.origin };
                        cells(&grid.shown) as usize
                    ];
                    sparse.storage.for_each_entry(|cell, _, value| {
                        grid.place(cell).into_iter().for_each(|at| {
                            all[at].content =
                                Content::Known(all[at].number().map_or(value, |sum| sum + value))
                        });
                    });
                    all
                }
            };
        grid
    }

    /// The buffers of the values shown, then the latest others, in the order of their numbers.
    fn strips(&self, values: &[(ValueId, &str, bool)], remark: &Remark) -> (Vec<Strip>, usize) {
        let buffers = &self.memory.buffers;
        let data = values
            .iter()
            .rev()
            .map(|(value, ..)| &self.data[*value])
            .chain(self.replaced.iter().map(|(_, datum)| datum));
        let own = data.flat_map(|datum| match datum {
            Datum::Dense(view) => view.buffer..view.buffer + 1,
            Datum::Sparse(sparse) => sparse.buffers(),
            _ => 0..0,
        });
        let is_real = |buffer: &usize| buffers[*buffer].source != Source::Scratch;
        let mut shown: BTreeSet<usize> = own.filter(is_real).take(3 * STRIPS).collect();
        let is_dense = |buffer: &usize| matches!(buffers[*buffer].contents, Contents::Cells(_));
        for buffer in (0..buffers.len()).rev().filter(is_real).filter(is_dense) {
            shown.extend((shown.len() < STRIPS.min(4)).then_some(buffer));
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

    fn strip(&self, id: usize, values: &[(ValueId, &str, bool)], remark: &Remark) -> Strip {
        let (buffer, program) = (&self.memory.buffers[id], self.program);
        let view_of = |value: ValueId| match &self.data[value] {
            Datum::Dense(view) if view.buffer == id => Some(view),
            _ => None,
        };
        let is_telling = |value: ValueId, view: &View| {
            program.values[value].ty.kind == Kind::MemRef || view.len() < buffer.len() as u64
        };
        let viewed = values.iter().rev().find_map(|(value, ..)| {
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
            let is_new = |(_, datum): &&(usize, Datum)| matches!(datum, Datum::Dense(view) if view.buffer == id);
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
        let kind = ["holds", "constant, holds", "holds", ""][buffer.source as usize];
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

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let copies =
            if self.copies == 1 { "1 copy".to_owned() } else { format!("{} copies", self.copies) };
        write!(f, "{} · {copies}", count(self.allocations, "allocation"))?;
        if self.copies > 0 {
            write!(f, " ({})", crate::words::bytes(self.bytes_copied.into()))
        } else {
            Ok(())
        }
    }
}
