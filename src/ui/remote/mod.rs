//! The page's side of the workers, which read files and hold what is too big to draw.
//!
//! A new tensor is opened in a worker of its own, so the last good one survives a bad file, and
//! ending the old worker gives its memory back.

mod blob;
mod holder;
mod link;
mod opening;
mod serve;

use std::rc::Rc;

use web_sys::Blob;
use yew::Callback;

use self::holder::Holder;
pub use self::holder::Large;
pub use self::link::Heard;
use self::link::{Link, Word};
use self::opening::{Opening, readers};
pub use self::serve::serve;
use super::Same;
use crate::io::Export;
use crate::session::{Document, Input, Opened, Recipe, Request, Response, Source};
use crate::{Error, Result, Tensor};

/// What a worker's answer means for the document.
pub enum News {
    /// A tensor that the user asked for.
    Opened(Source),
    /// The document's own tensor, after its recipe was followed again.
    Reopened(Source),
    Corner(Tensor, Vec<u64>),
    Exported(Export, Blob),
    Failed(Error),
}

pub struct Remote {
    hear: Callback<Heard>,
    /// Every file that was opened, so that undo can open it again.
    files: Vec<Blob>,
    /// The document that needs a worker.
    wanted: Option<Rc<Document>>,
    holder: Option<Holder>,
    opening: Option<Opening>,
    spares: Vec<Link>,
}

impl Remote {
    pub fn new(hear: Callback<Heard>) -> Self {
        Self {
            hear,
            files: Vec::new(),
            wanted: None,
            holder: None,
            opening: None,
            spares: Vec::new(),
        }
    }

    pub fn large(&self) -> Option<&Same<Large>> {
        let recipe = &self.wanted.as_ref()?.source.recipe;
        self.holder.as_ref().filter(|holder| holder.recipe == *recipe).map(|holder| &holder.large)
    }

    /// What is being waited for.
    pub fn task(&self) -> Option<String> {
        let of_holder = || self.holder.as_ref().filter(|_| self.wanted.is_some())?.task();
        self.opening.as_ref().map(Opening::task).or_else(|| of_holder().map(str::to_owned))
    }

    /// Starts workers ahead of need.
    pub fn prepare(&mut self) {
        self.spares.resize_with(readers() as usize, || Link::start(self.hear.clone()));
    }

    /// Returns the file's number.
    pub fn keep(&mut self, file: Blob) -> usize {
        self.files.push(file);
        self.files.len() - 1
    }

    pub fn open(&mut self, name: String, input: Input) {
        self.start_opening(name, input.into(), true);
    }

    /// Forgets a tensor that the user asked for, and returns whether there was one.
    pub fn cancel_opening(&mut self) -> bool {
        let was_opening = self.opening.take_if(|opening| opening.is_new).is_some();
        self.proceed();
        was_opening
    }

    /// Stops the [task](Self::task). The next change of the document takes a build up again.
    pub fn cancel(&mut self) {
        let is_stopped = self.cancel_opening()
            || self.opening.is_none() && self.holder.as_mut().is_some_and(Holder::cancel);
        if !is_stopped {
            (self.opening, self.holder, self.wanted) = (None, None, None);
        }
    }

    /// Lets a search for formats that was cancelled go on.
    pub fn resume(&mut self) {
        self.holder.iter_mut().for_each(|holder| holder.pause(false));
    }

    /// Gets the arrays of `document`, or of none.
    pub fn follow(&mut self, document: Option<Rc<Document>>) {
        let recipe = document.as_ref().map(|document| &document.source.recipe);
        self.opening.take_if(|opening| !opening.is_new && Some(&opening.recipe) != recipe);
        self.wanted = document;
        self.proceed();
    }

    /// Asks something of the worker that holds the document's tensor.
    pub fn ask(&mut self, request: Request) -> Result<()> {
        let is_held = self.large().is_some();
        let holder = self.holder.as_mut().filter(|_| is_held);
        holder.ok_or_else(|| Error::new("the tensor has not been read yet"))?.want(request);
        self.proceed();
        Ok(())
    }

    pub fn hear(&mut self, Heard(from, word): Heard) -> Option<News> {
        let Word::Answer(response, pieces) = word else { return self.bury(from) };
        let news = match Rc::unwrap_or_clone(response) {
            Response::Progress(part) => {
                self.opening.as_mut().map(|it| it.note_progress(from, part)).and(None)
            }
            Response::Shared(is_read) => self
                .opening
                .as_mut()
                .map(|it| it.take_shares(from, is_read.then_some(pieces)))
                .and(None),
            Response::Opened(outcome) => self
                .opening
                .take_if(|it| it.link.id == from)
                .and_then(|opening| self.finish(opening, outcome)),
            response => self
                .holder
                .as_mut()
                .filter(|holder| holder.link.id == from)?
                .take(response, &pieces),
        };
        // A new tensor changes the document, and that is what goes on from here.
        if !matches!(news, Some(News::Opened(_))) {
            self.proceed();
        }
        news
    }

    fn finish(&mut self, opening: Opening, outcome: Result<Opened>) -> Option<News> {
        let Opening { link, name, recipe, is_new, .. } = opening;
        let opened = match outcome {
            Ok(opened) => opened,
            Err(error) => {
                self.wanted.take_if(|_| !is_new);
                return Some(News::Failed(error.within(&name)));
            }
        };
        let was_held = matches!(recipe.input, Input::Tensor(_)) && recipe.prunings.is_empty();
        let source = Source::opened(name, recipe, &opened);
        self.holder = Some(Holder::new(link, source.recipe.clone(), opened.density));
        if is_new {
            return Some(News::Opened(source));
        }
        self.wanted.take_if(|wanted| wanted.source.recipe != source.recipe);
        (!was_held).then_some(News::Reopened(source))
    }

    /// A worker that ran out of memory would do so again, so the next try waits for an edit.
    fn bury(&mut self, id: u32) -> Option<News> {
        self.spares.retain(|link| link.id != id);
        self.opening.iter_mut().for_each(|opening| opening.take_shares(id, None));
        let opening = self.opening.take_if(|opening| opening.link.id == id);
        let holder = self.holder.take_if(|holder| holder.link.id == id);
        let is_new = opening.map(|opening| opening.is_new).or(holder.map(|_| false))?;
        self.wanted.take_if(|_| !is_new);
        let message = "the worker stopped, probably for lack of memory. Your document is kept, \
                       and the next change starts another worker";
        Some(News::Failed(Error::new(message)))
    }

    fn start_opening(&mut self, name: String, recipe: Recipe, is_new: bool) {
        let file = match recipe.input {
            Input::File { number, .. } => self.files.get(number).cloned(),
            _ => None,
        };
        let hire = || self.spares.pop().unwrap_or_else(|| Link::start(self.hear.clone()));
        self.opening = Some(Opening::start(name, recipe, file, is_new, hire));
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
