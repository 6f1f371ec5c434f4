//! Undo and redo.

use std::rc::Rc;

use super::{Document, Edit, Source, View};
use crate::error::Result;

/// A document, with those before and after it.
///
/// ```
/// use sparsescope::session::{Edit, History};
/// let mut history = History::default();
/// history.edit(Edit::Cell(vec![2, 2], Some(9.into())))?;
/// assert_eq!(history.document().source.entries, 9);
/// history.undo();
/// assert_eq!(history.document().source.entries, 8);
/// # Ok::<(), sparsescope::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct History {
    past: Vec<Rc<Document>>,
    present: Rc<Document>,
    future: Vec<Rc<Document>>,
    /// Whether the last edit was a keystroke or a drag that the next may join.
    is_open: bool,
}

impl From<Document> for History {
    fn from(document: Document) -> Self {
        Self { past: Vec::new(), present: Rc::new(document), future: Vec::new(), is_open: false }
    }
}

impl History {
    /// The current document.
    pub fn document(&self) -> &Rc<Document> {
        &self.present
    }

    /// Makes an edit. One that is refused or changes nothing leaves no trace.
    pub fn edit(&mut self, edit: Edit) -> Result<()> {
        let (joins, brings_view) =
            (matches!(edit, Edit::Program(_, true)), matches!(edit, Edit::Document(_)));
        let next = self.present.edited(edit)?;
        if (Document { view: self.present.view.clone(), ..next.clone() }) != *self.present {
            let before = std::mem::replace(&mut self.present, Rc::new(next));
            self.past.extend((!(joins && self.is_open)).then_some(before));
            (self.future, self.is_open) = (Vec::new(), joins);
        } else if brings_view {
            self.look(next.view);
        }
        Ok(())
    }

    /// Changes how the document is looked at.
    pub fn look(&mut self, view: View) {
        Rc::make_mut(&mut self.present).view = view;
    }

    /// Replaces what is known of the current tensor, once a worker has followed its recipe.
    pub fn learn(&mut self, source: Source) {
        Rc::make_mut(&mut self.present).source = Rc::new(source);
    }

    /// Whether there is something to undo, and something to redo.
    pub fn can_go(&self) -> (bool, bool) {
        (!self.past.is_empty(), !self.future.is_empty())
    }

    /// Takes back the last edit.
    pub fn undo(&mut self) {
        self.is_open = false;
        travel(&mut self.past, &mut self.present, &mut self.future);
    }

    /// Makes the last edit that was taken back again.
    pub fn redo(&mut self) {
        self.is_open = false;
        travel(&mut self.future, &mut self.present, &mut self.past);
    }
}

fn travel(from: &mut Vec<Rc<Document>>, present: &mut Rc<Document>, to: &mut Vec<Rc<Document>>) {
    if let Some(mut next) = from.pop() {
        Rc::make_mut(&mut next).view = present.view.after_edit(&next.source.shape);
        to.push(std::mem::replace(present, next));
    }
}
