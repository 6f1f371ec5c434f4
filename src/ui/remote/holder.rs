//! A worker that holds a tensor. It gets one request at a time, so those that were overtaken
//! meanwhile are never sent.

use std::mem::discriminant;

use js_sys::Array;
use web_sys::Blob;
use yew::AttrValue;

use super::News;
use super::link::Link;
use crate::session::{Appraisal, Document, Picked, Recipe, Request, Response, Tab, Window};
use crate::tensor::Density;
use crate::ui::Same;
use crate::{ElementType, Encoding};

/// What the page knows of the tensor and the arrays that a worker holds.
#[derive(Clone)]
pub struct Large {
    /// The entries of the region that was last asked for.
    pub density: Same<Density>,
    /// The outcome of the latest build.
    pub appraisal: Option<Appraisal>,
    /// A stretch of each of the last good arrays.
    pub windows: Vec<Same<Window>>,
    pub picked: Option<Same<Picked>>,
    /// The ranking of formats so far, as JSON.
    pub advice: Option<AttrValue>,
    /// Whether the search for formats was cancelled.
    pub is_paused: bool,
}

pub struct Holder {
    pub link: Link,
    pub recipe: Recipe,
    pub large: Same<Large>,
    asked: Option<Request>,
    /// Whether the user no longer waits for the answer.
    is_cancelled: bool,
    waiting: Vec<Request>,
    built: Option<(Encoding, ElementType)>,
    /// The element type for which the ranking is complete.
    advised: Option<ElementType>,
}

impl Holder {
    pub fn new(link: Link, recipe: Recipe, density: Density) -> Self {
        let large = Large {
            density: Same::new(density),
            appraisal: None,
            windows: Vec::new(),
            picked: None,
            advice: None,
            is_paused: false,
        };
        Self {
            link,
            recipe,
            large: Same::new(large),
            asked: None,
            is_cancelled: false,
            waiting: Vec::new(),
            built: None,
            advised: None,
        }
    }

    /// What is being waited for.
    pub fn task(&self) -> Option<&'static str> {
        match self.asked.as_ref().filter(|_| !self.is_cancelled).or(self.waiting.first())? {
            Request::Build(..) | Request::Corner | Request::Cut(..) => Some("Building the arrays…"),
            Request::Advise(_) => Some("Comparing formats…"),
            Request::Export(..) => Some("Writing the file…"),
            _ => None,
        }
    }

    /// Lets a stage of the search or an export run out unseen, so that the tensor is kept. Returns
    /// whether that was the task; a build can only be stopped with its worker.
    pub fn cancel(&mut self) -> bool {
        self.is_cancelled = matches!(self.asked, Some(Request::Advise(_) | Request::Export(..)));
        self.waiting.retain(|request| !matches!(request, Request::Export(..)));
        self.pause(self.large.is_paused || matches!(self.asked, Some(Request::Advise(_))));
        self.is_cancelled
    }

    pub fn pause(&mut self, is_paused: bool) {
        self.large = Same::new(Large { is_paused, ..Large::clone(&self.large) });
    }

    pub fn want(&mut self, request: Request) {
        self.waiting.retain(|old| match (old, &request) {
            (Request::Window(old, _), Request::Window(new, _)) => old != new,
            _ => discriminant(old) != discriminant(&request),
        });
        self.waiting.push(request);
    }

    pub fn ask_next(&mut self, document: &Document) {
        if self.asked.is_some() {
            return;
        }
        let (tab, element) = (document.view.tab, document.stored_element());
        let format = Some((document.encoding.clone(), element));
        self.asked = if tab == Tab::Storage && self.built != format {
            self.built = format;
            self.waiting.retain(|request| !matches!(request, Request::Window(..)));
            Some(Request::Build(document.encoding.clone(), element))
        } else if !self.waiting.is_empty() {
            Some(self.waiting.remove(0))
        } else {
            let is_due = tab == Tab::Compare
                && !self.large.is_paused
                && self.advised != Some(element)
                && document.source.tensor().is_none();
            is_due.then_some(Request::Advise(element))
        };
        self.asked.iter().for_each(|request| self.link.send(request, None, &Array::new()));
    }

    pub fn take(&mut self, response: Response, pieces: &Array) -> Option<News> {
        let mut large = Large::clone(&self.large);
        let is_cancelled = std::mem::take(&mut self.is_cancelled);
        match (self.asked.take()?, response) {
            (_, Response::Built(built)) => {
                (large.appraisal, large.picked) = (Some(built.appraisal), None);
                large.windows = built.windows.into_iter().map(Same::new).collect();
            }
            (_, Response::Window(window)) => {
                let old = large.windows.iter_mut().find(|old| old.array == window.array)?;
                *old = Same::new(window);
            }
            (_, Response::Tile(density)) => large.density = Same::new(density),
            (_, Response::Picked(picked)) => large.picked = picked.map(Same::new),
            (_, Response::Corner(tensor, origin)) => return Some(News::Corner(tensor, origin)),
            (Request::Advise(element), Response::Advised(advice)) => {
                self.advised = (!matches!(advice, Ok((_, true)))).then_some(element);
                match advice {
                    Ok((json, _)) => large.advice = Some(json.into()),
                    Err(error) => return Some(News::Failed(error)),
                }
            }
            (Request::Export(export, _), Response::Exported(written)) if !is_cancelled => {
                let file = Blob::new_with_buffer_source_sequence(pieces).ok()?;
                return Some(written.map_or_else(News::Failed, |()| News::Exported(export, file)));
            }
            _ => return None,
        }
        self.large = Same::new(large);
        None
    }
}
