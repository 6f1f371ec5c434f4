//! The arrays as rows of boxes, with a curve from each position to the slot where its range opens.

use super::rows::{self, Line};
use super::{CHARACTER, Form, Frame, Id, Look, Part, Scene, Text, Tone, value_characters};
use crate::encoding::LevelKind;
use crate::order::sorted_by_key;
use crate::storage::Array::{Coordinates, Positions, Values};
use crate::walk::{Item, Model, Row, Side, Subject, Token};

/// The heights of a stored box, of any other box, of a row of slot numbers and of the curves.
const TALL: f32 = 34.0;
const SHORT: f32 = 22.0;
const NUMBERS: f32 = 17.0;
const CURVES: f32 = 38.0;
const SPACE: f32 = 4.0;

/// Lays out every row on screen in `width` pixels, or wider if they must scroll.
pub fn arrays(frame: Frame, interleaved: bool, width: f32) -> Scene {
    let lines = rows::lines(frame, interleaved);
    let longest_label = lines
        .iter()
        .flat_map(|line| [Some(&line.label), line.aside.as_ref(), line.heading.as_ref()])
        .flatten();
    let gutter = longest_label.map(|label| label.chars().count()).max().unwrap_or(0).clamp(11, 18)
        as f32
        * 7.0
        + 8.0;
    // Every row of the walk counts, so that boxes keep their size from step to step.
    let slots = frame
        .walk
        .rows
        .iter()
        .map(|span| span.len)
        .chain(lines.iter().map(|line| line.len * line.rows.len()))
        .max()
        .unwrap_or(0);
    let characters = value_characters(frame.main().1).max(slots.max(1).ilog10() as usize + 1);
    let narrowest = (characters as f32 * CHARACTER * 0.85 + 14.0).max(30.0);
    let pitch =
        ((width - gutter - 8.0) / slots.max(1) as f32).clamp(narrowest, narrowest.max(62.0));

    let scene = Scene { gutter, width: slots as f32 * pitch + 8.0, ..Scene::default() };
    let mut layout = Layout { frame, scene, pitch, y: 1.0, places: places(frame, &lines) };
    for (index, line) in lines.iter().enumerate() {
        layout.line(line, index.checked_sub(1).map(|above| &lines[above]), lines.get(index + 1));
    }
    Scene { height: layout.y, ..layout.scene }.sorted()
}

/// Each number with the slots that hold it, in the order of writing. It is drawn in the last of
/// them, and a copy in the others.
fn places(frame: Frame, lines: &[Line]) -> Vec<(Token, usize, Row, usize)> {
    let mut places = Vec::new();
    for &row in lines.iter().flat_map(|line| &line.rows) {
        for (slot, item) in frame.board.row(row).iter().enumerate() {
            places.extend(item.map(|item| (item.token, item.written, row, slot)));
        }
    }
    sorted_by_key(places, |place| *place)
}

struct Layout<'a> {
    frame: Frame<'a>,
    scene: Scene,
    pitch: f32,
    /// The top of what comes next.
    y: f32,
    places: Vec<(Token, usize, Row, usize)>,
}

impl Layout<'_> {
    fn line(&mut self, line: &Line, above: Option<&Line>, below: Option<&Line>) {
        let row = line.rows[0];
        let is_stored = |line: &Line| matches!(line.rows[0], Row::Stored(..));
        if above.is_some_and(|above| line.heading.is_some() || is_stored(above) != is_stored(line))
        {
            self.y += 12.0;
        }
        let numbered = matches!(
            row,
            Row::Stored(_, Positions(_)) | Row::Expanded | Row::Counts | Row::X | Row::Y
        );
        if let Some(heading) = &line.heading {
            self.scene.label(self.y + 7.0, heading, Tone::Ink);
            self.y += if numbered { 0.0 } else { NUMBERS };
        }
        if numbered {
            self.numbers(line);
        }

        let height = if is_stored(line) { TALL } else { SHORT };
        let middle = self.y + height / 2.0;
        self.scene.label(
            middle - if line.aside.is_some() { 7.0 } else { 0.0 },
            &line.label,
            rows::tone(self.frame, row),
        );
        if let Some(aside) = &line.aside {
            self.scene.label(middle + 8.0, aside, Tone::Muted);
        }
        for (lane, &row) in line.rows.iter().enumerate() {
            (0..line.len).for_each(|slot| {
                self.slot(
                    row,
                    slot,
                    (self.left(slot * line.rows.len() + lane) + self.pitch / 2.0, middle),
                    height,
                )
            });
        }
        self.y += height;

        let Row::Stored(side, array) = row else { return self.y += 3.0 };
        let Some(model) = self.frame.walk.model(side, self.frame.step) else { return };
        match array {
            Positions(level) => self.curves(row, level, below.map_or(1, |below| below.rows.len())),
            Coordinates(level) => {
                self.brackets(line, side, model, level, segments_of(model, level))
            }
            Values => {
                self.numbers(line);
                let dense = |level: &usize| !model.storage.map().kind(*level).has_coordinates();
                let trailing = (0..model.depth()).rev().take_while(dense).last();
                let owner = trailing
                    .and_then(|first| first.checked_sub(1).or(model.depth().checked_sub(2)));
                self.y -= SPACE;
                self.brackets(line, side, model, model.depth(), owner);
            }
        }
    }

    fn left(&self, slot: usize) -> f32 {
        3.0 + slot as f32 * self.pitch
    }

    fn slot(&mut self, row: Row, slot: usize, centre: (f32, f32), height: f32) {
        let (form, tone) =
            (Form::Box { width: self.pitch - SPACE, height }, rows::tone(self.frame, row));
        let (fixed, subject) = (Id::Part(Part::Slot, Some(row), 0, slot), Subject::Slot(row, slot));
        let Some(item) = self.frame.board.get(row, slot) else {
            self.scene.add(fixed, centre, form, tone).looking(Look::Pending).about(subject);
            return;
        };
        let latest = self.places.partition_point(|(token, ..)| *token <= item.token) - 1;
        let is_latest = self.places[latest] == (item.token, item.written, row, slot);
        let look = match row {
            Row::Stored(_, Values) => Look::of_value(item.number, item.padding),
            Row::Stored(..) if item.padding => Look::Padding,
            Row::Stored(..) => Look::Solid,
            _ if !is_latest => Look::Spent,
            _ if item.padding => Look::Padding,
            _ => Look::Solid,
        };
        let text = self.text(row, item);
        self.scene
            .add(if is_latest { Id::Token(item.token) } else { fixed }, centre, form, tone)
            .saying(text)
            .looking(look)
            .about(subject);
    }

    fn text(&self, row: Row, item: Item) -> Text {
        let (frame, naming) = (self.frame, self.frame.walk.naming);
        let (side, model) = frame.main();
        let whole = item.number.to_whole().unwrap_or_default();
        let coordinate = |side, level| {
            let model = frame.walk.model(side, frame.step).unwrap_or(model);
            Text::Whole(naming.coordinate(model.encoding(), level, whole))
        };
        match row {
            Row::Stored(side, Coordinates(level)) => coordinate(side, level),
            Row::ListLevel(level) => coordinate(side, level),
            Row::Added => coordinate(side, model.depth() - 1),
            Row::ListDim(_) => Text::Whole(naming.index(whole as u64) as i64),
            Row::Stored(_, Positions(_)) | Row::Filled | Row::Counts | Row::X => Text::Whole(whole),
            Row::Y => Text::Value(item.number, crate::ElementType::of(item.number)),
            Row::Stored(_, Values) | Row::ListValues | Row::Expanded => {
                Text::Value(item.number, model.storage.element())
            }
        }
    }

    /// A row of slot numbers. Rows that are indexed by a coordinate count as coordinates do.
    fn numbers(&mut self, line: &Line) {
        let row = line.rows[0];
        let first = if matches!(row, Row::Expanded | Row::X | Row::Y) {
            self.frame.walk.naming.index(0) as i64
        } else {
            0
        };
        for slot in 0..line.len {
            let place = (self.left(slot) + self.pitch / 2.0, self.y + NUMBERS / 2.0);
            self.scene
                .add(Id::Part(Part::Index, Some(row), 0, slot), place, Form::Note, Tone::Muted)
                .saying(Text::Whole(first + slot as i64));
        }
        self.y += NUMBERS;
    }

    /// `stride` is how many boxes one position spans in the line below.
    fn curves(&mut self, row: Row, level: usize, stride: usize) {
        for (slot, item) in self.frame.board.row(row).iter().enumerate() {
            let Some(target) = item.and_then(|item| item.number.to_whole()) else { continue };
            let from = self.left(slot) + self.pitch / 2.0;
            let curve =
                Form::Curve { dx: self.left(target as usize * stride) - from, dy: CURVES - 1.0 };
            self.scene
                .add(
                    Id::Part(Part::Edge, Some(row), 0, slot),
                    (from, self.y),
                    curve,
                    Tone::Level(level),
                )
                .about(Subject::Slot(row, slot));
        }
        self.y += CURVES;
    }

    /// Brackets under the slots of `level` (or of the values) that each node of `owner` leads to.
    fn brackets(
        &mut self,
        line: &Line,
        side: Side,
        model: &Model,
        level: usize,
        owner: Option<usize>,
    ) {
        let Some(owner) = owner else { return self.y += SPACE + 2.0 };
        let (row, stride, naming) = (line.rows[0], line.rows.len(), self.frame.walk.naming);
        let written = self.frame.board.row(row).len();
        let is_growing = self.frame.walk.growing == Some(side);
        // Half-way through a shift, the row and the tree disagree.
        let agrees = is_growing
            || written == model.tree.levels.get(level).map_or(model.tree.leaves.len(), Vec::len);
        for (position, node) in model.tree.levels[owner].iter().enumerate().filter(|_| agrees) {
            let slots = if level == owner + 1 && level < model.depth() {
                &node.children
            } else {
                &node.leaves
            };
            let end = slots.end.min(written);
            if slots.start >= end {
                continue;
            }
            let (left, right) = (self.left(slots.start * stride), self.left(end * stride));
            let shown = naming.coordinate(model.encoding(), owner, node.coordinate);
            let brief = format!("{}={shown}", crate::walk::variable(model.encoding(), owner));
            let mut names =
                [model.name(naming, owner, position), brief, shown.to_string()].into_iter();
            let name = names
                .find(|name| name.len() as f32 * 6.8 <= right - left + 2.0)
                .unwrap_or_default();
            let bracket = Form::Bracket { width: right - left - SPACE - 2.0 };
            self.scene
                .add(
                    Id::Part(Part::Bracket, Some(row), 0, position),
                    (left.midpoint(right), self.y + 3.0),
                    bracket,
                    Tone::Level(owner),
                )
                .saying(Text::Words(name))
                .about(Subject::Node(side, owner, position));
        }
        self.y += 30.0;
    }
}

/// The level whose nodes divide this level's coordinates into runs that are worth marking.
fn segments_of(model: &Model, level: usize) -> Option<usize> {
    match model.storage.map().kind(level) {
        LevelKind::Singleton => model.encoding().is_counted().then_some(0),
        _ => level.checked_sub(1),
    }
}
