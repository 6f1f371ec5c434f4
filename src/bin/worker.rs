//! The module that reads and writes files. Big tensors are held by it in a worker, and for a small
//! one a page calls it directly.

use sparsescope::session::Document;
use wasm_bindgen::prelude::*;

/// Answers the page's requests from now on.
#[wasm_bindgen]
pub fn serve() {
    sparsescope::ui::serve();
}

/// A file as a saved document, for a figure.
#[wasm_bindgen]
pub fn read(bytes: &[u8], name: &str) -> Result<String, JsError> {
    let document = Document::of_file(bytes, name)
        .map_err(|error| JsError::new(&format!("{name}: {error}")))?;
    Ok(document.to_json())
}

fn main() {}
