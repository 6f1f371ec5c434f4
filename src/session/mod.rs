//! The door to the engine: the document that a page shows, its edits, and the worker's requests.

mod attributes;
mod desk;
mod document;
mod examples;
mod history;
mod link;
mod picture;
mod saved;
mod view;

pub use desk::{Built, Desk, Input, Opened, Recipe, Request, Response, Window};
pub use document::{Document, Edit, Source};
pub use examples::{EXAMPLES, Example};
pub use history::History;
pub use picture::{Appraisal, Picture};
pub use view::{Panel, Tab, View};
