//! The door to the engine: the document that a page shows, its edits, and the worker's requests.

mod attributes;
mod desk;
mod document;
mod examples;
mod explore;
mod history;
mod link;
mod picture;
mod protocol;
mod saved;
mod view;
mod viewport;

pub use desk::{Desk, Enclosed};
pub use document::{Document, Edit, Source};
pub use examples::{EXAMPLES, Example};
pub use explore::{Picked, Window};
pub use history::History;
pub use picture::{Appraisal, Picture};
pub use protocol::{Built, Input, Opened, Recipe, Request, Response};
pub use view::{Panel, Tab, View};
