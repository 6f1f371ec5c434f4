//! A tensor on its way into a worker. Other workers read shares of a big text file meanwhile.

use js_sys::Array;
use web_sys::Blob;

use super::link::Link;
use crate::io::Share;
use crate::session::{Recipe, Request};

pub struct Opening {
    pub link: Link,
    pub name: String,
    pub recipe: Recipe,
    /// Whether the user asked for it, and not the document for its own tensor.
    pub is_new: bool,
    file: Option<Blob>,
    /// The other workers, each with its shares once those have come.
    sharers: Vec<(Link, Option<Array>)>,
    /// Whether the worker is still reading its own stretch, which it keeps.
    is_reading: bool,
    /// The part of the file that each worker has read.
    progress: Vec<(u32, f32)>,
}

/// How many workers read one file.
pub fn readers() -> u64 {
    (gloo_utils::window().navigator().hardware_concurrency() as u64).clamp(1, 6)
}

impl Opening {
    pub fn start(
        name: String,
        recipe: Recipe,
        file: Option<Blob>,
        is_new: bool,
        mut hire: impl FnMut() -> Link,
    ) -> Self {
        let is_shared = file.as_ref().is_some_and(|file| Share::suits(&name, file.size() as u64));
        let (link, all) = (hire(), if is_shared { readers() } else { 1 });
        let sharers: Vec<_> = (1..all).map(|_| (hire(), None)).collect();
        let links = [&link].into_iter().chain(sharers.iter().map(|(link, _)| link));
        for (link, nth) in links.zip(0..).filter(|_| all > 1) {
            link.send(&Request::Share(name.clone(), [nth, all]), file.as_ref(), &Array::new());
        }
        let mut opening = Self {
            link,
            name,
            recipe,
            is_new,
            file,
            sharers,
            is_reading: all > 1,
            progress: Vec::new(),
        };
        opening.open_when_ready();
        opening
    }

    pub fn task(&self) -> String {
        match 100.0 * self.progress.iter().map(|(_, part)| part).sum::<f32>() {
            0.0 => format!("Reading {}…", self.name),
            percent => format!("Reading {}… {}%", self.name, (percent as u32).min(99)),
        }
    }

    pub fn note_progress(&mut self, from: u32, part: f32) {
        if from == self.link.id || self.sharers.iter().any(|(link, _)| link.id == from) {
            self.progress.retain(|(id, _)| *id != from);
            self.progress.push((from, part));
        }
    }

    /// Takes a worker's shares. If it has none to give, one worker reads the whole file.
    pub fn take_shares(&mut self, from: u32, shares: Option<Array>) {
        let has_failed = shares.is_none();
        match self.sharers.iter_mut().find(|(link, _)| link.id == from) {
            Some((_, held)) => *held = shares,
            None if from == self.link.id && self.is_reading => self.is_reading = false,
            None => return,
        }
        if has_failed {
            (self.sharers, self.progress) = Default::default();
        }
        self.open_when_ready();
    }

    fn open_when_ready(&mut self) {
        let all = self.sharers.iter().map(|(_, shares)| shares.as_ref()).collect::<Option<Array>>();
        if let Some(all) = all.filter(|_| !self.is_reading) {
            self.link.send(&Request::Open(self.recipe.clone()), self.file.as_ref(), &all.flat(1));
            self.sharers.clear();
        }
    }
}
