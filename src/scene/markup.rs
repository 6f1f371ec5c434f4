//! A shape as SVG. This is the only place where text becomes markup, so it is escaped here.

use std::fmt::{self, Write};

use super::{CHARACTER, Form, Look, Shape, Text, Tone};
use crate::walk::{Row, Side, Subject};

/// One SVG element. A shape keeps its tag for as long as it keeps its identity.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Markup {
    tag: &'static str,
    /// Names and values. No value holds a user's text.
    pub attributes: [(&'static str, String); 3],
    /// The element's content.
    pub inner: String,
}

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
    pub fn markup(&self, lit: bool) -> Markup {
        let (x, y) = (self.x, self.y);
        let mut place = ("transform", format!("translate({x:.1} {y:.1})"));
        let (tag, name, inner) = match self.form {
            Form::Box { width, height } => {
                let (left, top, corner) = (-width / 2.0, -height / 2.0, (height / 7.0).min(5.0));
                let outline = format!(
                    r#"<rect x="{left:.1}" y="{top:.1}" width="{width:.1}" height="{height:.1}" rx="{corner:.1}"/>"#
                );
                ("g", "box", outline + &self.inscription(width - 3.0, height))
            }
            Form::Disc { radius } => (
                "g",
                "disc",
                format!(r#"<circle r="{radius:.1}"/>"#)
                    + &self.inscription(2.0 * radius - 4.0, 30.0),
            ),
            Form::Label => ("text", "label", self.text.spell(usize::MAX)),
            Form::Note => ("text", "note", self.text.spell(usize::MAX)),
            Form::Sentence => ("text", "sentence", self.text.spell(usize::MAX)),
            Form::Arrow { length } => {
                ("g", "arrow", format!(r#"<path d="M0 0v{length:.1}m-4 -6l4 6l4 -6"/>"#))
            }
            Form::Sling { dx, dy, sag } => {
                let (end_x, low, end_y) = (x + dx, y + sag, y + dy);
                place = (
                    "d",
                    format!(
                        "M{x:.1} {y:.1}C{x:.1} {low:.1} {end_x:.1} {low:.1} {end_x:.1} {end_y:.1}"
                    ),
                );
                ("path", "curve", String::new())
            }
            Form::Curve { dx, dy } => {
                let (end_x, middle_y, end_y) = (x + dx, y + dy / 2.0, y + dy);
                place = (
                    "d",
                    format!(
                        "M{x:.1} {y:.1}C{x:.1} {middle_y:.1} {end_x:.1} {middle_y:.1} {end_x:.1} {end_y:.1}"
                    ),
                );
                ("path", "curve", String::new())
            }
            Form::Bracket { width } => {
                let text = self.text.spell(usize::MAX);
                (
                    "g",
                    "bracket",
                    format!(
                        r#"<path d="M{:.1} 0v5h{width:.1}v-5"/><text y="16">{text}</text>"#,
                        -width / 2.0
                    ),
                )
            }
        };
        let class = format!(
            "{name} {} {}{}",
            self.tone.class(),
            self.look.class(),
            if lit { " lit" } else { "" }
        );
        let subject = self.subject.map(key).unwrap_or_default();
        Markup { tag, attributes: [("class", class), place, ("data-of", subject)], inner }
    }

    /// The text inside an outline: smaller if need be, then with fewer digits, or else left out.
    fn inscription(&self, width: f32, height: f32) -> String {
        const SMALL: f32 = 10.0 / 13.0;
        let room = (width / (CHARACTER * SMALL)) as usize;
        let text = self.text.spell(room);
        match text.chars().count() {
            0 => String::new(),
            len if len > room || height < 13.0 => String::new(),
            len if len as f32 * CHARACTER > width || height < 22.0 => {
                format!(r#"<text class="small">{text}</text>"#)
            }
            _ => format!("<text>{text}</text>"),
        }
    }
}

impl Text {
    fn spell(&self, room: usize) -> String {
        match self {
            Self::None => String::new(),
            Self::Words(words) => escape(words),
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
        write!(f, "{}</{}>", self.inner, self.tag)
    }
}

/// Text as HTML or XML, which has no place for control codes.
pub fn escape(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() || c == '\u{fffe}' || c == '\u{ffff}', " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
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
