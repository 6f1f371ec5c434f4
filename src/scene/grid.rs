//! The tensor as a grid of cells. Above rank 2 it is a set of slices over the leading dimensions.

use super::{Form, Frame, Id, Look, Part, Scene, Text, Tone};
use crate::encoding::{Encoding, LevelExpr};
use crate::storage::Array;
use crate::tensor::{ElementType, Scalar, Tensor};
use crate::walk::{Naming, Subject};
use crate::words::join;

/// The room for the numbers along each axis, for a slice's title, and between slices.
const AXIS: f32 = 22.0;
const TITLE: f32 = 18.0;
const GAP: f32 = 12.0;

/// Lays out the tensor in `width` pixels. A `frame` adds padding and what is not stored yet.
pub fn grid(
    tensor: &Tensor,
    encoding: &Encoding,
    naming: Naming,
    frame: Option<Frame>,
    width: f32,
) -> Scene {
    let (shape, rank) = (tensor.shape(), tensor.shape().rank());
    let (rows, columns) =
        (if rank > 1 { shape[rank - 2] as usize } else { 1 }, shape[rank - 1] as usize);
    let mut scene = Scene::default();
    let cells = cells(tensor, frame);
    if cells.is_empty() {
        return scene;
    }
    let element = frame.map_or(tensor.element(), |frame| frame.main().1.storage.element());
    let plan = Plan::fitting(rank, cells.len() / (rows * columns), rows, columns, width);
    let tone = |dim: usize| {
        let holds = |expr: &LevelExpr| expr.dim() == Some(dim);
        encoding
            .levels()
            .iter()
            .position(|level| holds(&level.expr))
            .map_or(Tone::Muted, Tone::Level)
    };

    for (slice, cells) in cells.chunks(rows * columns).enumerate() {
        let (left, top) = plan.corner(slice);
        let centre = |row: usize, column: usize| {
            (left + (column as f32 + 0.5) * plan.pitch, top + (row as f32 + 0.5) * plan.pitch)
        };
        let first = slice * rows * columns;
        if rank > 2 {
            let leading = shape.unflatten(first as u64).into_iter().take(rank - 2).enumerate();
            let title = join(leading.map(|(dim, at)| naming.slice(encoding, dim, at)), ", ");
            let tone = if rank == 3 { tone(0) } else { Tone::Muted };
            scene
                .add(
                    Id::Part(Part::Title, None, slice, 0),
                    (left, top - AXIS - 5.0),
                    Form::Label,
                    tone,
                )
                .saying(Text::Words(title));
        }
        let every =
            [1, 2, 4].into_iter().find(|every| *every as f32 * plan.pitch >= 17.0).unwrap_or(8);
        let mut number = |axis: usize, at: usize, place: (f32, f32), dim: usize| {
            let id = Id::Part(Part::Index, None, 2 * slice + axis, at);
            scene
                .add(id, place, Form::Note, tone(dim))
                .saying(Text::Whole(naming.index(at as u64) as i64));
        };
        (0..columns)
            .step_by(every)
            .for_each(|column| number(0, column, (centre(0, column).0, top - 10.0), rank - 1));
        (0..rows)
            .step_by(every)
            .filter(|_| rank > 1)
            .for_each(|row| number(1, row, (left - 11.0, centre(row, 0).1), rank - 2));

        let side = plan.pitch - (plan.pitch / 10.0).clamp(1.5, 3.5);
        for (at, (value, look)) in cells.iter().enumerate() {
            let id = Id::Part(Part::Slot, None, 0, first + at);
            scene
                .add(
                    id,
                    centre(at / columns, at % columns),
                    Form::Box { width: side, height: side },
                    Tone::Value,
                )
                .saying(text(*value, element))
                .looking(*look)
                .about(Subject::Cell((first + at) as u32));
        }
        let (right, bottom) = centre(rows - 1, columns - 1);
        scene.width = scene.width.max(right + plan.pitch / 2.0).max(left + plan.title_width);
        scene.height = bottom + plan.pitch / 2.0 + 1.0;
    }
    scene.sorted()
}

/// Each cell's value and look. Duplicates show their sum.
fn cells(tensor: &Tensor, frame: Option<Frame>) -> Vec<(Option<Scalar>, Look)> {
    let mut cells = vec![(None, Look::Absent); tensor.shape().cells() as usize];
    let mut add = |flat: usize, value: Scalar, padding: bool, pending: bool| {
        let (sum, look): &mut (Option<Scalar>, Look) = &mut cells[flat];
        if padding && (pending || sum.is_some()) {
            return;
        }
        let total = *sum.insert(sum.map_or(value, |sum| sum + value));
        *look = if pending || *look == Look::Pending {
            Look::Pending
        } else {
            Look::of_value(total, padding)
        };
    };
    match frame {
        Some(frame) => {
            let (side, model) = frame.main();
            for (slot, leaf) in model.tree.leaves.iter().enumerate() {
                let Some(entry) = model.entry(slot) else { continue };
                add(
                    entry.cell as usize,
                    model.storage.values().get(slot),
                    !leaf.given,
                    frame.awaits(side, Array::Values, slot),
                );
            }
        }
        None => tensor.entries().for_each(|entry| {
            add(tensor.shape().flatten(&entry.cell) as usize, entry.value, false, false)
        }),
    }
    cells
}

fn text(value: Option<Scalar>, element: ElementType) -> Text {
    value.map_or(Text::None, |value| Text::Value(value, element))
}

/// The size of the cells, and how the slices are arranged.
struct Plan {
    pitch: f32,
    across: usize,
    /// The size of a slice with its labels, and the room that they take left of and above it.
    slice: (f32, f32),
    inset: (f32, f32),
    title_width: f32,
}

impl Plan {
    /// The largest cells that fit the width and keep the picture about as tall as its neighbours.
    fn fitting(rank: usize, slices: usize, rows: usize, columns: usize, width: f32) -> Self {
        let inset = (if rank > 1 { AXIS } else { 1.0 }, if rank > 2 { AXIS + TITLE } else { AXIS });
        let title_width = rank.saturating_sub(2) as f32 * 50.0;
        let plan = |pitch: f32| {
            let slice = (
                inset.0 + (columns as f32 * pitch).max(title_width) + GAP,
                inset.1 + rows as f32 * pitch + GAP,
            );
            Self {
                pitch,
                across: (((width + GAP) / slice.0) as usize).max(1),
                slice,
                inset,
                title_width,
            }
        };
        let fits = |plan: &Self| {
            // Cells give up height for as long as their numbers can be read.
            let tallest = if plan.pitch > 24.0 { 300.0 } else { 640.0 };
            plan.slice.0 - GAP <= width
                && slices.div_ceil(plan.across) as f32 * plan.slice.1 <= tallest
        };
        (9..=48u8).rev().map(|pitch| plan(pitch.into())).find(fits).unwrap_or_else(|| plan(9.0))
    }

    /// The top left corner of a slice's cells.
    fn corner(&self, slice: usize) -> (f32, f32) {
        let (across, down) = ((slice % self.across) as f32, (slice / self.across) as f32);
        (across * self.slice.0 + self.inset.0, down * self.slice.1 + self.inset.1)
    }
}
