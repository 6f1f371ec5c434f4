//! One step of a run, as data for the two lanes: the tensors, and the memory beneath them.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::{Cell, Content, Datum, Grid, Machine, Strip, Tally, View, cells, points};
use crate::encoding::Preset;
use crate::program::ir::{OpId, Role, ValueId};
use crate::tensor::Slice;
use crate::words::{capitalised, join};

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
    /// Values to show besides the op's own.
    pub extra: Vec<Shown>,
    /// Whether the step comes before the op has given its results.
    pub awaits_results: bool,
    pub is_opaque: bool,
    pub is_fault: bool,
}

/// A value that gets a card.
#[derive(Clone, Copy)]
pub struct Shown {
    pub value: ValueId,
    caption: &'static str,
    /// Whether a tensor is shown as it is in memory now, not as it was made.
    is_live: bool,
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
    /// The buffers that matter.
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

impl Shown {
    pub fn new(value: ValueId, caption: &'static str) -> Self {
        Self { value, caption, is_live: false }
    }

    pub fn live(value: ValueId, caption: &'static str) -> Self {
        Self { value, caption, is_live: true }
    }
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
        self.extra.push(Shown::new(value, caption));
        self
    }
}

impl Machine<'_> {
    /// Keeps a tensor as it is now, since its buffer may be reused.
    pub(super) fn keep_snapshot(&mut self, value: ValueId) {
        if self.wanted.is_some() && self.program.values[value].ty.is_dense_tensor() {
            self.snapshots.insert(value, Rc::new(self.corner(&self.data[value])));
        }
    }

    /// An element as a tensor's card shows it, which is as the tensor was made.
    pub fn as_made(&self, value: ValueId, cell: &[u64]) -> Option<Cell> {
        let grid = self.snapshots.get(&value)?;
        grid.cells.get(grid.place(cell)?).copied()
    }

    pub(super) fn picture(&self, mut remark: Remark) -> Step {
        let op = self.op();
        let followed = self
            .window
            .clone()
            .filter(|_| self.depth > 0 && op.slice.is_none() && op.role == Role::Plain);
        let values = self.shown(followed.as_ref().map(|(big, _)| *big), &remark);
        remark.windows.extend(followed);
        let (strips, hidden) = self.strips(&values, &remark);
        Step {
            cards: values.iter().take(8).map(|shown| self.card(*shown, &remark)).collect(),
            opaque: remark.is_opaque.then(|| op.name.clone()),
            sentence: capitalised(&remark.sentence),
            sums: remark.sums,
            aside: remark.aside,
            is_fault: remark.is_fault,
            tally: self.memory.tally,
            strips,
            hidden,
        }
    }

    /// The tensor that a loop works in, the operands, the results and the remark's own, once each.
    fn shown(&self, followed: Option<ValueId>, remark: &Remark) -> Vec<Shown> {
        let op = self.op();
        let followed = followed.map(|big| Shown::new(big, "the loop works in this window"));
        let operands = op.operands.iter().map(|operand| {
            let is_tensor = self.program.values[operand.value].ty.is_tensor();
            let is_updated = is_tensor && operand.effect.writes && !op.results.is_empty();
            Shown::new(operand.value, if is_updated { "never changes" } else { "" })
        });
        let results = op.results.iter().filter(|_| !remark.awaits_results && !remark.is_fault);
        let results = results.map(|value| Shown::new(*value, ""));
        let mut all = Vec::from_iter(followed);
        for shown in operands.chain(results).chain(remark.extra.iter().copied()) {
            match all.iter_mut().find(|it| (it.value, it.is_live) == (shown.value, shown.is_live)) {
                Some(known) if !shown.caption.is_empty() => known.caption = shown.caption,
                Some(_) => {}
                None => all.push(shown),
            }
        }
        all.retain(|shown| !matches!(self.data[shown.value], Datum::Scalar(_)));
        all
    }

    fn card(&self, Shown { value: id, caption, is_live }: Shown, remark: &Remark) -> Card {
        let (value, datum) = (&self.program.values[id], &self.data[id]);
        let is_result = value.op == Some(self.id) || self.op().regions.contains(&value.block);
        let grid = self
            .snapshots
            .get(&id)
            .filter(|_| !is_live)
            .cloned()
            .unwrap_or_else(|| Rc::new(self.corner(datum)));
        let kind = match datum {
            Datum::Sparse(sparse) => Preset::of(sparse.storage.encoding())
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
        let cut_off = (grid.sizes != grid.shown).then_some("its first cells");
        Card {
            key: 2 * id + usize::from(is_live),
            title: format!("{} : {shape}{kind}", value.name),
            caption: join(
                Some(caption).filter(|it| !it.is_empty()).into_iter().chain(cut_off),
                "; ",
            ),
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
        grid.cells = self.cells_in(&grid, datum);
        grid
    }

    /// The cells of a value that are in the part that a grid shows.
    fn cells_in(&self, grid: &Grid, datum: &Datum) -> Vec<Cell> {
        match datum {
            Datum::Scalar(cell) => vec![*cell],
            Datum::Vector(all) => {
                points(&grid.shown).filter_map(|cell| Some(all.cells[all.place(&cell)?])).collect()
            }
            Datum::Dense(view) => {
                let buffer = &self.memory.buffers[view.buffer];
                let get = |at| if at < buffer.len() { buffer.get(at) } else { Cell::UNKNOWN };
                let corner = View { sizes: grid.shown.clone(), ..View::clone(view) };
                corner.addresses().map(get).collect()
            }
            Datum::Sparse(sparse) => {
                let absent = Cell { content: Content::Absent, origin: sparse.origin };
                let mut all = vec![absent; cells(&grid.shown) as usize];
                sparse.storage.for_each_entry(|cell, _, value| {
                    if let Some(at) = grid.place(cell) {
                        let sum = all[at].number().map_or(value, |sum| sum + value);
                        all[at].content = Content::Known(sum);
                    }
                });
                all
            }
        }
    }
}
