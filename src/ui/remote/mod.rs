//! The page's side of the workers, which read files and hold what is too big to draw.
//!
//! A new tensor is opened in a worker of its own, so the last good one survives a bad file, and
//! ending the old worker gives its memory back.

mod link;
mod serve;

use std::collections::BTreeMap;
use std::rc::Rc;

use web_sys::Blob;
use yew::Callback;

pub use self::link::Heard;
use self::link::{Link, Word};
pub use self::serve::serve;
use super::Same;
use crate::session::{Appraisal, Document, Input, Recipe, Request, Response, Source, Window};
use crate::storage::Array;
use crate::tensor::Density;
use crate::{ElementType, Encoding, Error, Tensor};

/// What the page knows of the tensor and the arrays that a worker holds.
#[derive(Clone)]
pub struct Large {
    pub density: Same<Density>,
    /// The outcome of the latest build.
    pub appraisal: Option<Appraisal>,
    /// A stretch of each of the last good arrays.
    pub windows: Vec<Same<Window>>,
}

/// What a worker's answer means for the document.
pub enum News {
    /// A tensor that the user asked for.
    Opened(Source),
    /// The document's own tensor, after its recipe was followed again.
    Reopened(Source),
    Corner(Tensor, Vec<u64>),
    Failed(Error),
}

pub struct Remote {
    hear: Callback<Heard>,
    /// Every file that was opened, so that undo can open it again.
    files: Vec<Blob>,
    /// The document that needs a worker's arrays.
    wanted: Option<Rc<Document>>,
    holder: Option<Holder>,
    opening: Option<Opening>,
    spare: Option<Link>,
}

struct Opening {
    link: Link,
    name: String,
    recipe: Recipe,
    is_new: bool,
}

/// A worker that holds a tensor. It gets one request at a time, so those that were overtaken
/// meanwhile are never sent.
struct Holder {
    link: Link,
    recipe: Recipe,
    large: Same<Large>,
    built: Option<(Encoding, ElementType)>,
    windows_wanted: BTreeMap<Array, u64>,
    corner_wanted: bool,
    asked: Option<Request>,
}

impl Remote {
    pub fn new(hear: Callback<Heard>) -> Self {
        Self { hear, files: Vec::new(), wanted: None, holder: None, opening: None, spare: None }
    }

    pub fn large(&self) -> Option<&Same<Large>> {
        let recipe = &self.wanted.as_ref()?.source.recipe;
        self.holder.as_ref().filter(|holder| holder.recipe == *recipe).map(|holder| &holder.large)
    }

    /// What is being waited for, and whether it can be cancelled.
    pub fn task(&self) -> Option<(String, bool)> {
        if let Some(opening) = &self.opening {
            return Some((format!("Reading {}…", opening.name), opening.is_new));
        }
        let asked = self.holder.as_ref().filter(|_| self.wanted.is_some())?.asked.as_ref()?;
        matches!(asked, Request::Build(..) | Request::Corner)
            .then(|| ("Building the arrays…".to_owned(), false))
    }

    /// Starts a worker ahead of need.
    pub fn prepare(&mut self) {
        self.spare.get_or_insert_with(|| Link::start(self.hear.clone()));
    }

    /// Returns the file's number.
    pub fn keep(&mut self, file: Blob) -> usize {
        self.files.push(file);
        self.files.len() - 1
    }

    pub fn open(&mut self, name: String, input: Input) {
        self.start_opening(name, input.into(), true);
    }

    pub fn cancel_opening(&mut self) {
        self.opening.take_if(|opening| opening.is_new);
        self.proceed();
    }

    /// Gets the arrays of `document`, or of none.
    pub fn follow(&mut self, document: Option<Rc<Document>>) {
        let recipe = document.as_ref().map(|document| &document.source.recipe);
        self.opening.take_if(|opening| !opening.is_new && Some(&opening.recipe) != recipe);
        self.wanted = document;
        self.proceed();
    }

    pub fn ask_for_window(&mut self, array: Array, start: u64) {
        if let Some(holder) = &mut self.holder {
            holder.windows_wanted.insert(array, start);
        }
        self.proceed();
    }

    pub fn ask_for_corner(&mut self) {
        if let Some(holder) = &mut self.holder {
            holder.corner_wanted = true;
        }
        self.proceed();
    }

    pub fn hear(&mut self, Heard(from, word): Heard) -> Option<News> {
        let response = match word {
            Word::Answer(response) => Rc::unwrap_or_clone(response),
            Word::Died => return self.bury(from),
        };
        if let Response::Opened(outcome) = response {
            let Opening { link, name, recipe, is_new } =
                self.opening.take_if(|it| it.link.id == from)?;
            let opened = match outcome {
                Ok(opened) => opened,
                Err(error) => {
                    self.wanted.take_if(|_| !is_new);
                    self.proceed();
                    return Some(News::Failed(error.within(&name)));
                }
            };
            let was_held = matches!(recipe.input, Input::Tensor(_)) && recipe.prunings.is_empty();
            let source = Source::opened(name, recipe, &opened);
            self.holder = Some(Holder::new(link, source.recipe.clone(), opened.density));
            if was_held {
                self.proceed();
                return None;
            }
            if !is_new {
                // The document may come out the same, and then nothing else would go on.
                self.wanted =
                    self.wanted.take().filter(|wanted| wanted.source.recipe == source.recipe);
                self.proceed();
            }
            return Some(if is_new { News::Opened(source) } else { News::Reopened(source) });
        }
        let news = self.holder.as_mut().filter(|holder| holder.link.id == from)?.take(response);
        self.proceed();
        news
    }

    /// A worker that ran out of memory would do so again, so the next try waits for an edit.
    fn bury(&mut self, id: u32) -> Option<News> {
        self.spare.take_if(|link| link.id == id);
        let opening = self.opening.take_if(|opening| opening.link.id == id);
        let holder = self.holder.take_if(|holder| holder.link.id == id);
        if !opening.as_ref().is_some_and(|opening| opening.is_new)
            && (opening.is_some() || holder.is_some())
        {
            self.wanted = None;
        }
        let message = "the worker stopped, probably for lack of memory. Your document is kept, \
                       and the next change starts another worker";
        (opening.is_some() || holder.is_some()).then(|| News::Failed(Error::new(message)))
    }

    fn start_opening(&mut self, name: String, recipe: Recipe, is_new: bool) {
        let link = self.spare.take().unwrap_or_else(|| Link::start(self.hear.clone()));
        let file = match recipe.input {
            Input::File { number, .. } => self.files.get(number),
            _ => None,
        };
        link.send(&Request::Open(recipe.clone()), file);
        self.opening = Some(Opening { link, name, recipe, is_new });
    }

    /// Sends the next request, if one is due.
    fn proceed(&mut self) {
        let Some(document) = self.wanted.clone() else { return };
        let source = &document.source;
        match self.holder.as_mut().filter(|holder| holder.recipe == source.recipe) {
            Some(holder) => holder.ask_next(&document),
            None if self.opening.is_none() => {
                self.start_opening(source.name.clone(), source.recipe.clone(), false)
            }
            None => {}
        }
    }
}

impl Holder {
    fn new(link: Link, recipe: Recipe, density: Density) -> Self {
        let large =
            Same::new(Large { density: Same::new(density), appraisal: None, windows: Vec::new() });
        Self {
            link,
            recipe,
            large,
            built: None,
            windows_wanted: BTreeMap::new(),
            corner_wanted: false,
            asked: None,
        }
    }

    fn ask_next(&mut self, document: &Document) {
        if self.asked.is_some() {
            return;
        }
        let format = (document.encoding.clone(), document.stored_element());
        self.asked = if self.built.as_ref() != Some(&format) {
            self.built = Some(format.clone());
            self.windows_wanted.clear();
            Some(Request::Build(format.0, format.1))
        } else if std::mem::take(&mut self.corner_wanted) {
            Some(Request::Corner)
        } else {
            self.windows_wanted.pop_first().map(|(array, start)| Request::Window(array, start))
        };
        self.asked.iter().for_each(|request| self.link.send(request, None));
    }

    fn take(&mut self, response: Response) -> Option<News> {
        self.asked = None;
        let mut large = Large::clone(&self.large);
        match response {
            Response::Built(built) => {
                large.appraisal = Some(built.appraisal);
                large.windows = built.windows.into_iter().map(Same::new).collect();
            }
            Response::Window(window) => {
                let old = large.windows.iter_mut().find(|old| old.array == window.array)?;
                *old = Same::new(window);
            }
            Response::Corner(tensor, origin) => return Some(News::Corner(tensor, origin)),
            Response::Opened(_) | Response::Nothing => {}
        }
        self.large = Same::new(large);
        None
    }
}
