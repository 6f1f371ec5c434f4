//! Layout: a step of a walk goes in, and shapes with stable identities come out.
//!
//! A shape that keeps its [`Id`] from one scene to the next is the same element on screen, so the
//! browser moves it. Scenes know nothing of the DOM; [`Markup`] is all that a painter needs.

mod arrays;
mod caption;
mod cards;
mod grid;
mod links;
mod markup;
mod render;
mod rows;
mod shape;
mod strips;
mod svg;
mod tree;

pub use arrays::arrays;
pub use caption::caption;
pub use cards::cards;
pub use grid::grid;
pub use links::{Lit, light, light_cells};
pub use markup::{Markup, escape};
pub use render::{Rendering, Theme, render};
pub use shape::{Form, Id, Look, Part, Scene, Shape, Text, Tone};
pub use strips::strips;
pub use tree::tree;

use crate::storage::Array;
use crate::walk::{Board, Model, Row, Side, Walk};

/// One step of a walk.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    /// The walk.
    pub walk: &'a Walk,
    /// The step.
    pub step: usize,
    /// The slots as of that step.
    pub board: &'a Board,
}

/// The advance of one character of a number, in pixels.
const CHARACTER: f32 = 7.9;
/// The same for a label, and the distance between its lines.
const LABEL_CHARACTER: f32 = 7.0;
const LINE: f32 = 17.0;

impl<'a> Frame<'a> {
    fn main(self) -> (Side, &'a Model) {
        self.walk.main(self.step)
    }

    /// Whether a slot is still to be written.
    fn awaits(self, side: Side, array: Array, slot: usize) -> bool {
        self.walk.growing == Some(side) && self.board.get(Row::Stored(side, array), slot).is_none()
    }

    /// Whether a node is still to be made. A dense one is there as soon as its parent is.
    fn awaits_node(self, side: Side, model: &Model, level: usize, position: usize) -> bool {
        let stored = model
            .tree
            .lineage(level, position)
            .find(|(level, _)| model.storage.map().kind(*level).has_coordinates());
        stored
            .is_some_and(|(level, position)| self.awaits(side, Array::Coordinates(level), position))
    }
}

/// How many characters the boxes of some storage need for its values, within reason.
fn value_characters(model: &Model) -> usize {
    let most = if model.storage.element().is_complex() { 11 } else { 8 };
    let mut lengths = model
        .storage
        .values()
        .iter()
        .filter(|value| !value.is_zero())
        .map(|value| model.spell(value).to_string().len());
    lengths.try_fold(1, |longest, len| (len < most).then_some(len.max(longest))).unwrap_or(most)
}
