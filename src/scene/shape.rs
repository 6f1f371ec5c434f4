//! The few shapes that every picture is made of.

use super::{LABEL_CHARACTER, LINE};
use crate::order::sorted_by_key;
use crate::tensor::{ElementType, Scalar};
use crate::walk::{Row, Subject, Token};

/// A picture, in pixels. Its shapes are sorted by [`Id`], which is also the order of painting.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Scene {
    pub width: f32,
    pub height: f32,
    pub shapes: Vec<Shape>,
    /// The width of the labels to the left, which stay put while the rest scrolls.
    pub gutter: f32,
    pub labels: Vec<Shape>,
}

/// One thing in a picture. `x` and `y` are its centre, or the start of a label or a curve.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Shape {
    pub id: Id,
    pub x: f32,
    pub y: f32,
    pub form: Form,
    pub text: Text,
    pub tone: Tone,
    pub look: Look,
    /// What the shape stands for, and lights up with.
    pub subject: Option<Subject>,
}

/// What stays the same about a shape from scene to scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Id {
    /// A part that belongs to a place: its row, if any, and two numbers.
    Part(Part, Option<Row>, usize, usize),
    /// A number that travels. These are painted last, so they fly over the rest.
    Token(Token),
}

/// The sorts of fixed parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Part {
    Edge,
    Bracket,
    Title,
    Index,
    Slot,
    Node,
    Window,
    Handle,
}

/// A shape's outline.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Form {
    Box {
        width: f32,
        height: f32,
    },
    Disc {
        radius: f32,
    },
    /// Text that starts at the shape's place.
    Label,
    /// Small text that is centred on it.
    Note,
    /// A curve that leaves and arrives vertically.
    Curve {
        dx: f32,
        dy: f32,
    },
    /// A curve that hangs below both its ends.
    Sling {
        dx: f32,
        dy: f32,
        sag: f32,
    },
    /// An arrow that points down.
    Arrow {
        length: f32,
    },
    /// Running text that starts at the shape's place.
    Sentence,
    /// A bracket under a range, with its text below.
    Bracket {
        width: f32,
    },
}

/// What is written on a shape. A number is only formatted if its shape is painted.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Text {
    None,
    Words(String),
    Whole(i64),
    Value(Scalar, ElementType),
}

/// A shape's colour. A level keeps its own through every panel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Tone {
    Ink,
    Muted,
    Level(usize),
    Value,
}

/// How a shape is filled and outlined, so that colour is never the only cue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// Filled.
    Solid,
    /// Hollow: a zero that is stored as an entry.
    Zero,
    /// Dotted and faint: a slot that the format needs but no entry fills.
    Padding,
    /// A cell with nothing stored.
    Absent,
    /// Dashed: not written yet.
    Pending,
    /// Faded: the number has moved on from here.
    Spent,
    /// Highlighted: what the step is about.
    Lit,
    /// With a heavy outline: an element of the view that is being shown.
    Viewed,
    /// Only a dashed outline, which lies over a cell of a slice.
    Window,
    /// The same for an element of a slice that is outside its tensor.
    Overhang,
    /// The ground of a line of code that is running.
    Current,
}

impl Id {
    /// Whether the shape glides to a new place. Slots and labels are simply there.
    pub fn travels(self) -> bool {
        matches!(self, Self::Token(_) | Self::Part(Part::Node | Part::Window | Part::Handle, ..))
    }
}

impl Look {
    /// Stored zeros and padding each have a look of their own.
    pub fn of_value(value: Scalar, padding: bool) -> Self {
        match () {
            () if padding => Self::Padding,
            () if value.is_zero() => Self::Zero,
            () => Self::Solid,
        }
    }
}

impl Scene {
    pub(super) fn add(&mut self, id: Id, (x, y): (f32, f32), form: Form, tone: Tone) -> &mut Shape {
        self.shapes.push_mut(Shape {
            id,
            x,
            y,
            form,
            text: Text::None,
            tone,
            look: Look::Solid,
            subject: None,
        })
    }

    /// Writes a label in the gutter.
    pub(super) fn label(&mut self, y: f32, text: impl Into<String>, tone: Tone) {
        let id = Id::Part(Part::Title, None, 0, self.labels.len());
        let text = Text::Words(text.into());
        self.labels.push(Shape {
            id,
            x: 0.0,
            y,
            form: Form::Label,
            text,
            tone,
            look: Look::Solid,
            subject: None,
        });
    }

    /// Writes text from a place on, in as many lines as `width` calls for, and returns how many.
    /// `key` tells it from the scene's other texts.
    pub(super) fn write(
        &mut self,
        key: usize,
        (x, y): (f32, f32),
        width: f32,
        text: &str,
        tone: Tone,
    ) -> usize {
        let lines = crate::words::wrap(text, (width / LABEL_CHARACTER) as usize);
        for (nth, line) in lines.iter().enumerate() {
            self.width = self.width.max(x + line.chars().count() as f32 * LABEL_CHARACTER);
            self.add(
                Id::Part(Part::Title, None, key, nth),
                (x, y + nth as f32 * LINE),
                Form::Label,
                tone,
            )
            .saying(Text::Words(line.clone()));
        }
        lines.len()
    }

    pub(super) fn sorted(self) -> Self {
        Self { shapes: sorted_by_key(self.shapes, |shape| shape.id), ..self }
    }

    /// The shapes that can be pointed at.
    pub fn targets(&self) -> impl DoubleEndedIterator<Item = (&Shape, Subject)> {
        let solid = self
            .shapes
            .iter()
            .filter(|shape| matches!(shape.form, Form::Box { .. } | Form::Disc { .. }));
        solid.filter_map(|shape| Some((shape, shape.subject?)))
    }

    /// The topmost target at a point.
    pub fn target_at(&self, x: f32, y: f32) -> Option<Subject> {
        let hit = |shape: &Shape| {
            let [left, top, right, bottom] = shape.bounds();
            (left - 2.0..=right + 2.0).contains(&x) && (top - 2.0..=bottom + 2.0).contains(&y)
        };
        self.targets().rfind(|(shape, _)| hit(shape)).map(|(_, subject)| subject)
    }

    /// The shape of a target.
    pub fn shape_of(&self, subject: Subject) -> Option<&Shape> {
        self.targets().find(|(_, other)| *other == subject).map(|(shape, _)| shape)
    }

    /// The target that an arrow key leads to, or the first one if there is no `from`.
    pub fn neighbour(&self, from: Option<Subject>, (dx, dy): (f32, f32)) -> Option<Subject> {
        let distance = |shape: &Shape, from: Option<&Shape>| {
            let Some(from) = from else { return Some(shape.y * 1e4 + shape.x) };
            let (x, y) = (shape.x - from.x, shape.y - from.y);
            let (along, across) = (x * dx + y * dy, (x * dy + y * dx).abs());
            // Sideways, stay in the row; up and down, take the next row whatever the offset.
            (along > 1.0 && (dx == 0.0 || across < 1.0)).then_some(along * 1e3 + across)
        };
        let origin = from.and_then(|subject| self.shape_of(subject));
        let reachable =
            self.targets().filter_map(|(shape, subject)| Some((distance(shape, origin)?, subject)));
        reachable.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, subject)| subject).or(from)
    }
}

impl Shape {
    /// The left, top, right and bottom edges. Those of a label are generous.
    pub fn bounds(&self) -> [f32; 4] {
        let around = |dx: f32, dy: f32| [self.x - dx, self.y - dy, self.x + dx, self.y + dy];
        match self.form {
            Form::Box { width, height } => around(width / 2.0, height / 2.0),
            Form::Disc { radius } => around(radius, radius),
            Form::Label | Form::Note | Form::Sentence => around(600.0, 8.0),
            Form::Arrow { length } => around(4.0, length),
            Form::Sling { dx, sag, .. } => around(dx.abs(), sag),
            Form::Curve { dx, dy } => {
                [self.x + dx.min(0.0), self.y, self.x + dx.max(0.0), self.y + dy]
            }
            Form::Bracket { width } => around(width / 2.0, 20.0),
        }
    }

    /// Whether the shape is worth painting for a view of this stretch. A curve that only passes
    /// through is not: hundreds may, and they would show nothing but a smear.
    pub fn is_seen_between(&self, from: f32, to: f32) -> bool {
        let [left, _, right, _] = self.bounds();
        match self.form {
            Form::Curve { .. } => (from..=to).contains(&left) || (from..=to).contains(&right),
            _ => left <= to && from <= right,
        }
    }

    pub(super) fn saying(&mut self, text: Text) -> &mut Self {
        self.text = text;
        self
    }

    pub(super) fn looking(&mut self, look: Look) -> &mut Self {
        self.look = look;
        self
    }

    pub(super) fn about(&mut self, subject: Subject) -> &mut Self {
        self.subject = Some(subject);
        self
    }
}
