//! A shape as SVG. This is the only place where text becomes markup, so it is escaped here.

use std::fmt::{self, Write};

use super::{CHARACTER, Form, Look, Shape, Text, Tone};
use crate::walk::{Row, Side, Subject};
use crate::words::join;

/// One SVG element.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Markup {
    /// The element's name.
    pub tag: &'static str,
    /// Names and values. No value holds a user's text.
    pub attributes: Vec<(&'static str, String)>,
    /// The elements inside it.
    pub children: Vec<Self>,
    /// The text inside it, which is not escaped yet.
    pub text: String,
}

/// A length, to a tenth of a pixel. It is spelt much faster than a float.
pub(super) struct Px(pub f32);

/// How many level colours the style sheet has.
const LEVEL_TONES: usize = 6;

impl Tone {
    /// The style sheet's class for the colour.
    pub fn class(self) -> String {
        match self {
            Self::Ink => "tone-ink".to_owned(),
            Self::Muted => "tone-muted".to_owned(),
            Self::Level(level) => format!("tone-{}", level % LEVEL_TONES),
            Self::Value => "tone-value".to_owned(),
        }
    }
}

impl Look {
    /// The style sheet's class for the look.
    pub fn class(self) -> &'static str {
        [
            "solid", "zero", "padding", "absent", "pending", "spent", "lit", "viewed", "window",
            "overhang", "current",
        ][self as usize]
    }
}

impl Shape {
    /// The shape's element, highlighted or not.
    ///
    /// A translation lets the style sheet move an element, but costs the browser much on every frame.
    /// So only shapes that travel have one, and the others are drawn where they are.
    pub fn markup(&self, lit: bool) -> Markup {
        let is_placed =
            matches!(self.form, Form::Curve { .. } | Form::Sling { .. }) || !self.id.travels();
        let (name, mut markup) =
            if is_placed { self.outline(self.x, self.y) } else { self.outline(0.0, 0.0) };
        let (tone, look) = (self.tone.class(), self.look.class());
        let (lit, travels) =
            (if lit { " lit" } else { "" }, if is_placed { "" } else { " travels" });
        markup.attributes.push(("class", format!("{name} {tone} {look}{lit}{travels}")));
        markup.attributes.push(("data-of", self.subject.map(key).unwrap_or_default()));
        if !is_placed {
            markup
                .attributes
                .push(("style", format!("translate:{}px {}px", Px(self.x), Px(self.y))));
        }
        markup
    }

    /// The form's class, and its element at a place.
    fn outline(&self, x: f32, y: f32) -> (&'static str, Markup) {
        let words = || Markup::text(x, y, self.text.spell(usize::MAX));
        let curve = |bends: [f32; 2], dx: f32, dy: f32| {
            let [x, y, leaves, end_x, arrives, end_y] =
                [x, y, y + bends[0], x + dx, y + bends[1], y + dy].map(Px);
            (
                "curve",
                Markup::path(format!("M{x} {y}C{x} {leaves} {end_x} {arrives} {end_x} {end_y}")),
            )
        };
        match self.form {
            Form::Box { width, height } => {
                let (left, top, corner) =
                    (x - width / 2.0, y - height / 2.0, (height / 7.0).min(5.0));
                let sizes =
                    [("x", left), ("y", top), ("width", width), ("height", height), ("rx", corner)];
                (
                    "box",
                    Markup::new("rect", &sizes).with(self.inscription(x, y, width - 3.0, height)),
                )
            }
            Form::Disc { radius } => {
                let circle = Markup::new("circle", &[("cx", x), ("cy", y), ("r", radius)]);
                ("disc", circle.with(self.inscription(x, y, 2.0 * radius - 4.0, 30.0)))
            }
            Form::Label => ("label", words()),
            Form::Note => ("note", words()),
            Form::Sentence => ("sentence", words()),
            Form::Arrow { length } => (
                "arrow",
                Markup::path(format!("M{} {}v{}m-4 -6l4 6l4 -6", Px(x), Px(y), Px(length))),
            ),
            Form::Sling { dx, dy, sag } => curve([sag; 2], dx, dy),
            Form::Curve { dx, dy } => curve([dy / 2.0; 2], dx, dy),
            Form::Bracket { width } => {
                let line =
                    Markup::path(format!("M{} {}v5h{}v-5", Px(x - width / 2.0), Px(y), Px(width)));
                ("bracket", line.with(Some(Markup::text(x, y + 16.0, self.text.spell(usize::MAX)))))
            }
        }
    }

    /// The text inside an outline: smaller if need be, then with fewer digits, or else left out.
    fn inscription(&self, x: f32, y: f32, width: f32, height: f32) -> Option<Markup> {
        const SMALL: f32 = 10.0 / 13.0;
        let room = (width / (CHARACTER * SMALL)) as usize;
        let text = (height >= 13.0).then(|| self.text.spell(room))?;
        let len = Some(text.chars().count()).filter(|len| (1..=room).contains(len))?;
        let is_rounded =
            matches!(self.text, Text::Value(..)) && text != self.text.spell(usize::MAX);
        let mut markup = Markup::text(x, y, text);
        let is_small = len as f32 * CHARACTER > width || height < 22.0;
        let classes = [is_small.then_some("small"), is_rounded.then_some("rounded")];
        markup.attributes.push(("class", join(classes.into_iter().flatten(), " ")));
        Some(markup)
    }
}

impl Markup {
    /// Lengths are 0 unless they are stated.
    fn new(tag: &'static str, lengths: &[(&'static str, f32)]) -> Self {
        let spell =
            |length: f32| if length == 0.0 { String::new() } else { Px(length).to_string() };
        let attributes = lengths.iter().map(|(name, length)| (*name, spell(*length))).collect();
        Self { tag, attributes, children: Vec::new(), text: String::new() }
    }

    fn text(x: f32, y: f32, text: String) -> Self {
        Self { text, ..Self::new("text", &[("x", x), ("y", y)]) }
    }

    fn path(d: String) -> Self {
        Self { attributes: vec![("d", d)], ..Self::new("path", &[]) }
    }

    /// The element grouped with its text, if it has one.
    fn with(self, text: Option<Self>) -> Self {
        match text {
            Some(text) => Self { children: vec![self, text], ..Self::new("g", &[]) },
            None => self,
        }
    }
}

impl fmt::Display for Px {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tenths = (self.0.abs() * 10.0 + 0.5) as u32;
        let sign = if self.0 < 0.0 && tenths > 0 { "-" } else { "" };
        match tenths % 10 {
            0 => write!(f, "{sign}{}", tenths / 10),
            rest => write!(f, "{sign}{}.{rest}", tenths / 10),
        }
    }
}

impl Text {
    fn spell(&self, room: usize) -> String {
        match self {
            Self::None => String::new(),
            Self::Words(words) => words.clone(),
            Self::Whole(whole) => whole.to_string(),
            Self::Value(value, element) => element.shortest(*value).brief(room),
        }
    }
}

impl fmt::Display for Markup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}", self.tag)?;
        for (name, value) in self.attributes.iter().filter(|(_, value)| !value.is_empty()) {
            write!(f, r#" {name}="{value}""#)?;
        }
        f.write_char('>')?;
        self.children.iter().try_for_each(|child| child.fmt(f))?;
        write!(f, "{}</{}>", escape(&self.text), self.tag)
    }
}

/// Text as HTML or XML, which has no place for control codes.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\0'..' ' | '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => escaped.push(' '),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// A subject's name for scripts and tests, such as `positions[1]/3`.
fn key(subject: Subject) -> String {
    match subject {
        Subject::Cell(flat) => format!("cell/{flat}"),
        Subject::Handle(list) => format!("handle/{list}"),
        Subject::Node(_, level, position) => format!("level[{level}]/{position}"),
        Subject::Slot(Row::Stored(Side::Source, array), slot) => format!("{array}/{slot}"),
        Subject::Slot(Row::Stored(Side::Target, array), slot) => format!("target {array}/{slot}"),
        Subject::Slot(row, slot) => format!("{row:?}/{slot}"),
    }
}
