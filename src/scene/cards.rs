//! The upper lane of a program's step: the op's operands, then its results, as grids.

use super::{Form, Id, LABEL_CHARACTER, LINE, Look, Part, Scene, Text, Tone};
use crate::program::{Card, Cell, Content, Step, point, points};
use crate::tensor::ElementType;
use crate::walk::{Subject, Token};

/// The space between cards, between a card's slices, and above a grid for its titles.
const GAP: f32 = 34.0;
const SLICE_GAP: f32 = 10.0;
const TITLES: f32 = 2.0 * LINE + 4.0;
/// How many cells of a slice are drawn beyond the edge of its tensor.
const OVERHANG: u64 = 4;

/// Lays out the lane in `width` pixels, with or without `handles` to drag a slice by.
pub fn cards(step: &Step, handles: bool, width: f32) -> Scene {
    let place = |pitch: u8| arrange(step, pitch.into(), width);
    let fits = |rows: usize| {
        move |(frames, _): &(Vec<Frame>, f32)| {
            frames.iter().all(|frame| frame.row < rows && frame.left + frame.width() <= width)
        }
    };
    let is_low = |(_, height): &(Vec<Frame>, f32)| *height <= 300.0;
    let in_one_row = (26..=42).rev().map(place).find(|plan| fits(1)(plan) && is_low(plan));
    let wrapped = || {
        (11..=30).rev().map(place).find(|plan| {
            fits(usize::MAX)(plan)
                && (plan.1 <= 460.0 || plan.0.iter().all(|it| it.pitch <= 22.0) && plan.1 <= 700.0)
        })
    };
    let (frames, height) = in_one_row.or_else(wrapped).unwrap_or_else(|| place(11));

    let mut scene = Scene { height, ..Scene::default() };
    let mut ends = Vec::new();
    for (nth, frame) in frames.iter().enumerate() {
        frame.draw(&mut scene, handles && frame.card.is_draggable);
        ends.extend(frame.card.lit.map(|(at, turn)| {
            (turn, frame.centre(&point(&frame.card.grid.shown, at as u64)), frame)
        }));
        if frame.card.is_result && nth > 0 && !frames[nth - 1].card.is_result && frame.left > GAP {
            let place = (frame.left - GAP / 2.0, frame.top + TITLES + frame.pitch / 2.0);
            scene
                .add(Id::Part(Part::Index, None, 0, 0), place, Form::Note, Tone::Ink)
                .saying(Text::Words("→".to_owned()));
        }
    }
    ends.sort_by_key(|(turn, ..)| *turn);
    if let [(_, from, first), (_, to, second)] = ends[..] {
        let (start, end) = (from.1 + first.pitch / 2.0 - 1.0, to.1 + second.pitch / 2.0 - 1.0);
        let low = start.max(end) + 26.0 + (height - start.max(end)).min(90.0) * 1.3;
        let form = if first.row == second.row {
            Form::Sling { dx: to.0 - from.0, dy: end - start, sag: low - start }
        } else {
            Form::Curve { dx: to.0 - from.0, dy: to.1 - second.pitch / 2.0 - start }
        };
        scene
            .add(Id::Part(Part::Edge, None, 0, 0), (from.0, start), form, Tone::Muted)
            .looking(Look::Lit);
        scene.height += 22.0;
    }
    if let Some(name) = &step.opaque {
        let (text, top) = (format!("{name} ?"), scene.height + 10.0);
        let own = text.chars().count() as f32 * super::CHARACTER + 24.0;
        let form = Form::Box { width: own, height: 32.0 };
        scene
            .add(Id::Part(Part::Node, None, 0, 0), (own / 2.0 + 1.0, top + 16.0), form, Tone::Muted)
            .saying(Text::Words(text))
            .looking(Look::Padding);
        (scene.width, scene.height) = (scene.width.max(own + 2.0), top + 34.0);
    }
    write_sums(&mut scene, step, width);
    scene.sorted()
}

/// The arithmetic, with the hint beside it if there is room.
fn write_sums(scene: &mut Scene, step: &Step, width: f32) {
    let (top, mut lines) = (scene.height + 18.0, 0);
    for (nth, sum) in step.sums.iter().enumerate() {
        lines += scene.write(
            usize::MAX - 1 - nth,
            (0.0, top + lines as f32 * LINE),
            width,
            sum,
            Tone::Ink,
        );
    }
    let left = step
        .sums
        .iter()
        .map(|sum| sum.chars().count() as f32 * LABEL_CHARACTER + GAP)
        .fold(0.0, f32::max);
    let (left, skipped) = if width - left >= 240.0 { (left, 0) } else { (0.0, lines) };
    let aside = scene.write(
        usize::MAX,
        (left, top + skipped as f32 * LINE),
        width - left,
        &step.aside,
        Tone::Muted,
    );
    scene.height += match lines.max(skipped + aside) {
        0 => 0.0,
        lines => 10.0 + lines as f32 * LINE,
    };
}

/// A card's place, and how its slices are arranged.
#[derive(Clone, Copy)]
struct Frame<'a> {
    card: &'a Card,
    pitch: f32,
    /// The rows and columns of one slice, with any overhang.
    size: [u64; 2],
    slices: u64,
    across: u64,
    row: usize,
    left: f32,
    top: f32,
}

/// Fills rows with cards from left to right, and returns their height in all.
fn arrange(step: &Step, pitch: f32, width: f32) -> (Vec<Frame<'_>>, f32) {
    let (mut row, mut left, mut top, mut bottom) = (0, 1.0, 0.0, 0.0f32);
    let frames = step.cards.iter().map(|card| {
        let mut frame = Frame::new(card, pitch, width);
        if left > 1.0 && left + frame.width() > width {
            (row, left, top) = (row + 1, 1.0, bottom + 14.0);
        }
        (frame.row, frame.left, frame.top) = (row, left, top);
        (left, bottom) = (left + frame.width() + GAP, bottom.max(top + frame.height()));
        frame
    });
    (frames.collect(), bottom)
}

impl<'a> Frame<'a> {
    fn new(card: &'a Card, pitch: f32, width: f32) -> Self {
        let (shown, sizes) = (&card.grid.shown, &card.grid.sizes);
        let extent = |back: usize| {
            let Some(dim) = shown.len().checked_sub(back) else { return 1 };
            let reach = card
                .window
                .as_ref()
                .filter(|_| shown[dim] == sizes[dim])
                .map(|slice| slice.along(dim, slice.sizes[dim].saturating_sub(1)));
            reach.map_or(0, |last| last.max(0) as u64 + 1).clamp(shown[dim], shown[dim] + OVERHANG)
        };
        let (size, slices) = ([extent(2), extent(1)], shown.iter().rev().skip(2).product::<u64>());
        let across = (((width + SLICE_GAP) / (size[1] as f32 * pitch + SLICE_GAP)) as u64)
            .clamp(1, slices.max(1));
        Self { card, pitch, size, slices, across, row: 0, left: 0.0, top: 0.0 }
    }

    fn width(&self) -> f32 {
        let titles = self.card.title.chars().count().max(self.card.caption.chars().count()) as f32
            * LABEL_CHARACTER;
        titles.max(self.across as f32 * (self.size[1] as f32 * self.pitch + SLICE_GAP) - SLICE_GAP)
            + 1.0
    }

    fn height(&self) -> f32 {
        TITLES
            + self.slices.div_ceil(self.across) as f32
                * (self.size[0] as f32 * self.pitch + SLICE_GAP)
            - SLICE_GAP
            + 2.0
    }

    fn centre(&self, cell: &[u64]) -> (f32, f32) {
        let back = |nth: usize| cell.iter().nth_back(nth).map_or(0.0, |at| *at as f32) + 0.5;
        let slice = cell
            .iter()
            .zip(&self.card.grid.shown)
            .take(cell.len().saturating_sub(2))
            .fold(0, |flat, (at, size)| flat * size + at);
        let [down, right] = [(slice / self.across, 0), (slice % self.across, 1)]
            .map(|(nth, axis)| nth as f32 * (self.size[axis] as f32 * self.pitch + SLICE_GAP));
        (self.left + right + back(0) * self.pitch, self.top + TITLES + down + back(1) * self.pitch)
    }

    fn form(&self) -> Form {
        let side = self.pitch - (self.pitch / 11.0).clamp(1.5, 3.5);
        Form::Box { width: side, height: side }
    }

    fn draw(&self, scene: &mut Scene, is_draggable: bool) {
        let Card { key, grid, .. } = self.card;
        let own = if self.card.is_result {
            Tone::Value
        } else {
            grid.cells.first().map_or(Tone::Muted, tone)
        };
        scene.write(2 * key, (self.left, self.top + 9.0), f32::MAX, &self.card.title, own);
        scene.write(
            2 * key + 1,
            (self.left, self.top + 9.0 + LINE),
            f32::MAX,
            &self.card.caption,
            Tone::Muted,
        );
        scene.width = scene.width.max(self.left + self.width());
        for (at, (place, cell)) in points(&grid.shown).zip(&grid.cells).enumerate() {
            let (text, look) = appearance(cell);
            let look =
                if self.card.lit.is_some_and(|(lit, _)| lit == at) { Look::Lit } else { look };
            // A travelling element lies over a copy of itself, which stays when it moves on.
            let traveller = self
                .card
                .travellers
                .iter()
                .find(|(_, here)| *here == at)
                .map(|(nth, _)| Id::Token(Token::Made(*nth)));
            for id in [Id::Part(Part::Slot, None, *key, at)].into_iter().chain(traveller) {
                let shape = scene
                    .add(id, self.centre(&place), self.form(), tone(cell))
                    .saying(text.clone())
                    .looking(look);
                shape.subject = is_draggable.then_some(Subject::Cell(at as u32));
            }
        }
        self.draw_window(scene, is_draggable);
    }

    fn draw_window(&self, scene: &mut Scene, is_draggable: bool) {
        let (Some(slice), grid) = (&self.card.window, &self.card.grid) else { return };
        let rank = slice.sizes.len();
        let room =
            |dim: usize| if dim + 2 < rank { grid.shown[dim] } else { self.size[dim + 2 - rank] };
        let counts: Vec<u64> = (0..rank).map(|dim| slice.sizes[dim].min(room(dim))).collect();
        let mut last = None;
        for (nth, element) in points(&counts).enumerate() {
            let cell = slice
                .place(&element)
                .into_iter()
                .enumerate()
                .map(|(dim, at)| u64::try_from(at).ok().filter(|at| *at < room(dim)));
            let Some(cell) = cell.collect::<Option<Vec<u64>>>() else { continue };
            let look = if grid.place(&cell).is_some() { Look::Window } else { Look::Overhang };
            let id = Id::Part(Part::Window, None, usize::from(self.card.is_result), nth);
            if self.card.lit.is_none_or(|(lit, _)| grid.place(&cell) != Some(lit)) {
                scene.add(id, self.centre(&cell), self.form(), Tone::Ink).looking(look);
            }
            last = Some(self.centre(&cell));
        }
        let Some((x, y)) = last.filter(|_| is_draggable && rank > 0) else { return };
        let half = self.pitch / 2.0 - 1.0;
        for (list, (y, tone)) in
            [(y + half, Tone::Ink), (y - half, Tone::Muted)].into_iter().enumerate()
        {
            let id = Id::Part(Part::Handle, None, 0, list);
            scene
                .add(id, (x + half, y), Form::Disc { radius: 5.0 }, tone)
                .about(Subject::Handle(list + 1));
        }
        (scene.width, scene.height) =
            (scene.width.max(x + half + 7.0), scene.height.max(y + half + 7.0));
    }
}

/// A number keeps the colour of the op or the argument that it came from.
pub(super) fn tone(cell: &Cell) -> Tone {
    Tone::Level(usize::from(cell.origin) ^ usize::from(cell.origin < 2))
}

pub(super) fn appearance(cell: &Cell) -> (Text, Look) {
    match cell.content {
        Content::Known(number) => (Text::Value(number, ElementType::of(number)), Look::Solid),
        Content::Blank => (Text::None, Look::Pending),
        Content::Unknown => (Text::Words("?".to_owned()), Look::Padding),
        Content::Absent => (Text::None, Look::Absent),
    }
}
