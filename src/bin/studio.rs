//! The module for all that the first screen can do without: programs, lessons and pictures.

use sparsescope::scene::{self, Rendering};
use sparsescope::session::Document;
use wasm_bindgen::prelude::*;

sparsescope::export_guest!(sparsescope::ui::Studio);

/// A saved document as SVG.
#[wasm_bindgen]
pub fn render(document: &str, animate: bool, theme: &str) -> Result<String, JsError> {
    let rendering = Rendering { animate, width: 900, theme: theme.parse()? };
    Ok(scene::render(&Document::from_json(document)?, rendering)?)
}

fn main() {}
