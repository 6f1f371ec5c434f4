//! The module that reads and writes files. Big tensors are held by it in a worker, and for a small
//! one a page calls it directly.

use sparsescope::io::Export;
use sparsescope::session::Document;
use sparsescope::words::choose;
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

/// What a saved document exports as: text if it is code, or else bytes.
#[wasm_bindgen]
pub fn write(document: &str, kind: &str) -> Result<JsValue, JsError> {
    let (export, mut bytes) = (choose(&Export::ALL, Export::key, kind, "an export")?, Vec::new());
    Document::from_json(document)?.export(export, None, &mut bytes)?;
    Ok(if export.needs_entries() {
        js_sys::Uint8Array::from(&bytes[..]).into()
    } else {
        String::from_utf8(bytes)?.into()
    })
}

fn main() {}
