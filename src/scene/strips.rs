//! The lower lane of a program's step: each buffer as a flat strip of slots.

use std::collections::BTreeSet;

use super::cards::{appearance, tone};
use super::{Form, Id, LABEL_CHARACTER, LINE, Look, Part, Scene, Text, Tone};
use crate::program::{Mark, Step, Strip};
use crate::walk::Naming;
use crate::words::{bytes, count};

const HEIGHT: f32 = 30.0;
/// The room under a row of slots for their addresses.
const ADDRESSES: f32 = 17.0;

/// Lays out the lane in `width` pixels.
pub fn strips(step: &Step, naming: Naming, width: f32) -> Scene {
    let longest = step.strips.iter().map(|strip| strip.slots.len()).max().unwrap_or(1);
    let pitch = ((width - 4.0) / longest as f32).clamp(27.0, 44.0);
    let mut lane = Lane {
        scene: Scene::default(),
        width,
        pitch,
        across: (((width - 3.0) / pitch) as usize).max(1),
        y: 9.0,
    };
    for (nth, strip) in step.strips.iter().enumerate() {
        lane.strip(strip, nth.checked_sub(1).map(|above| &step.strips[above]), naming);
    }
    if step.hidden > 0 {
        lane.line(
            usize::MAX,
            0.0,
            &format!("and {}", count(step.hidden as u64, "other buffer")),
            Tone::Muted,
        );
    }
    Scene { height: (lane.y - 8.0).max(0.0), ..lane.scene }.sorted()
}

struct Lane {
    scene: Scene,
    width: f32,
    pitch: f32,
    across: usize,
    /// The middle of the next line of text.
    y: f32,
}

impl Lane {
    fn line(&mut self, key: usize, left: f32, text: &str, tone: Tone) {
        self.y +=
            LINE * self.scene.write(key, (left, self.y), self.width - left, text, tone) as f32;
    }

    fn strip(&mut self, strip: &Strip, above: Option<&Strip>, naming: Naming) {
        let key = |part: usize| 8 * strip.buffer + part;
        let mut caption = strip.caption.clone();
        match strip.copied.map(|(from, size)| (from, bytes(size.into()))) {
            Some((from, size)) if above.is_some_and(|above| above.buffer == from) => {
                self.scene.add(
                    Id::Part(Part::Edge, None, strip.buffer, 0),
                    (40.0, self.y - 14.0),
                    Form::Arrow { length: 26.0 },
                    Tone::Ink,
                );
                self.line(key(0), 54.0, &format!("copied ({size})"), Tone::Ink);
                self.y += 9.0;
            }
            Some((from, size)) => caption += &format!("; copied from buffer {from} ({size})"),
            None => {}
        }
        let own = strip.array.map(|array| array.level().map_or(Tone::Value, Tone::Level));
        let name =
            strip.array.map_or(format!("buffer {}", strip.buffer), |array| naming.array(array));
        let title = format!("{name} · {}", strip.title);
        let beside = (title.chars().count() + 3) as f32 * LABEL_CHARACTER;
        self.line(key(1), 0.0, &title, own.unwrap_or(Tone::Ink));
        let has_room = beside + caption.chars().count() as f32 * LABEL_CHARACTER < self.width
            && !caption.is_empty();
        self.y -= if has_room { LINE } else { 0.0 };
        self.line(key(2), if has_room { beside } else { 0.0 }, &caption, Tone::Muted);
        self.slots(strip, own);

        let rest = strip.len - strip.addresses.end;
        let notes = [
            (rest > 0).then(|| format!("{} more", crate::words::grouped(rest as u64))),
            strip.view.clone(),
            strip.sum.clone(),
        ];
        self.line(key(3), 0.0, &crate::words::join(notes.into_iter().flatten(), " · "), Tone::Ink);
        self.y += 10.0;
    }

    fn slots(&mut self, strip: &Strip, own: Option<Tone>) {
        let (form, top, mut keys) =
            (Form::Box { width: self.pitch - 3.0, height: HEIGHT }, self.y - 5.0, BTreeSet::new());
        for (nth, ((cell, mark), address)) in
            strip.slots.iter().zip(strip.addresses.clone()).enumerate()
        {
            let (x, y) = (
                1.0 + ((nth % self.across) as f32 + 0.5) * self.pitch,
                top + (nth / self.across) as f32 * (HEIGHT + ADDRESSES),
            );
            let (text, look) = appearance(cell);
            let look = match mark {
                Mark::Plain => look,
                Mark::Viewed if look != Look::Solid => Look::Window,
                Mark::Viewed => Look::Viewed,
                Mark::Padding => Look::Padding,
                Mark::Freed => Look::Spent,
                Mark::Lit => Look::Lit,
            };
            let wanted = strip.keys.get(nth).copied().unwrap_or(address);
            let key = (0..)
                .map(|more| wanted.wrapping_add(more))
                .find(|key| keys.insert(*key))
                .unwrap_or(wanted);
            self.scene
                .add(
                    Id::Part(Part::Slot, None, strip.buffer, key),
                    (x, y + HEIGHT / 2.0),
                    form,
                    own.unwrap_or(tone(cell)),
                )
                .saying(text)
                .looking(look);
            if address < 1000 || nth % self.across % 4 == 1 {
                self.scene
                    .add(
                        Id::Part(Part::Index, None, strip.buffer, address),
                        (x, y + HEIGHT + 8.0),
                        Form::Note,
                        Tone::Muted,
                    )
                    .saying(Text::Whole(address as i64));
            }
            (self.scene.width, self.y) =
                (self.scene.width.max(x + self.pitch / 2.0), y + HEIGHT + ADDRESSES + 9.0);
        }
    }
}
