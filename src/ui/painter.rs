//! Keeps the children of an SVG element equal to a list of shapes, touching only what changed.
//!
//! A shape that stays keeps its element, and the style sheet's transitions move it.

use std::fmt::Write;
use std::mem::discriminant;

use wasm_bindgen::UnwrapThrowExt;
use web_sys::Element;

use crate::scene::{Markup, Shape};

#[derive(Default)]
pub struct Painter {
    /// In the order of their ids, like the elements.
    painted: Vec<Painted>,
}

struct Painted {
    shape: Shape,
    lit: bool,
    markup: Markup,
    element: Element,
}

impl Painter {
    /// `shapes` come in the order of their ids, each with whether it is highlighted.
    pub fn paint<'a>(&mut self, parent: &Element, shapes: impl Iterator<Item = (&'a Shape, bool)>) {
        let mut old = std::mem::take(&mut self.painted).into_iter().peekable();
        let mut fresh = Vec::new();
        for (shape, lit) in shapes {
            while let Some(gone) = old.next_if(|old| old.shape.id < shape.id) {
                gone.element.remove();
            }
            match old
                .next_if(|old| old.shape.id == shape.id)
                .and_then(|old| old.updated(shape, lit))
            {
                Some(kept) => {
                    self.insert(parent, &mut fresh);
                    self.painted.push(kept);
                }
                None => fresh.push((shape, lit, shape.markup(lit))),
            }
        }
        old.for_each(|gone| gone.element.remove());
        self.insert(parent, &mut fresh);
    }

    /// Adds a run of new shapes after the last painted one, in one call to the browser's parser.
    fn insert(&mut self, parent: &Element, fresh: &mut Vec<(&Shape, bool, Markup)>) {
        if fresh.is_empty() {
            return;
        }
        let mut text = String::new();
        fresh.iter().for_each(|(.., markup)| _ = write!(text, "{markup}"));
        match self.painted.last() {
            Some(last) => last.element.insert_adjacent_html("afterend", &text),
            None => parent.insert_adjacent_html("afterbegin", &text),
        }
        .unwrap_throw();
        for (shape, lit, markup) in fresh.drain(..) {
            let element = match self.painted.last() {
                Some(last) => last.element.next_element_sibling(),
                None => parent.first_element_child(),
            };
            self.painted.push(Painted {
                shape: shape.clone(),
                lit,
                markup,
                element: element.unwrap_throw(),
            });
        }
    }
}

impl Painted {
    /// An element that cannot become the shape is removed.
    fn updated(self, shape: &Shape, lit: bool) -> Option<Self> {
        if (&self.shape, self.lit) == (shape, lit) {
            return Some(self);
        }
        let markup = shape.markup(lit);
        if markup.tag != self.markup.tag
            || discriminant(&shape.form) != discriminant(&self.shape.form)
        {
            self.element.remove();
            return None;
        }
        change(&self.element, &self.markup, &markup);
        Some(Self { shape: shape.clone(), lit, markup, element: self.element })
    }
}

/// Elements of one form and tag have the same attributes and children, in the same order.
fn change(element: &Element, old: &Markup, new: &Markup) {
    for (old, new) in old.attributes.iter().zip(&new.attributes) {
        match new {
            _ if new == old => Ok(()),
            (name, value) if value.is_empty() => element.remove_attribute(name),
            (name, value) => element.set_attribute(name, value),
        }
        .unwrap_throw();
    }
    if new.text != old.text {
        element.set_text_content(Some(&new.text));
    }
    if new.children != old.children {
        let children =
            std::iter::successors(element.first_element_child(), Element::next_element_sibling);
        for ((old, new), child) in old.children.iter().zip(&new.children).zip(children) {
            change(&child, old, new);
        }
    }
}
