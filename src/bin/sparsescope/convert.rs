//! `sparsescope convert`: a tensor as another kind of file.

use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;
use sparsescope::Error;
use sparsescope::io::{Export, Exported};
use sparsescope::words::file_stem;

use crate::args::Convert;
use crate::input::parse_format;
use crate::output::{Outcome, Output};
use crate::save::save;

pub fn run(args: &Convert, output: &mut Output) -> Outcome {
    let name = args.out.file_name().unwrap_or_default().to_string_lossy();
    let lower = name.to_lowercase();
    let export = args.kind.or(export_named(&lower)).ok_or_else(|| {
        Error::new(format!(
            "cannot tell what to write to `{name}`; end it in .mtx, .tns, .npz, .json, .mlir or .py, \
             or pass --as"
        ))
    })?;
    let parse = |rank| args.format.as_deref().map(|text| parse_format(text, rank)).transpose();
    parse(None)?;
    let loaded = args.input.load()?;
    let (tensor, spelling) = (&loaded.tensor, parse(Some(loaded.tensor.shape().rank()))?);
    let stated = match &spelling {
        Some(spelling) => spelling.element_for(tensor.shape())?,
        None => None,
    };
    // Code names its own file. A control code in the name could end a comment there.
    let stem = match name.trim_end_matches(".gz").rsplit_once('.') {
        Some((stem, _)) if !stem.contains(char::is_control) => stem.to_owned(),
        _ => file_stem(&name),
    };
    let exported = Exported {
        stem: &stem,
        encoding: spelling.as_ref().map(|spelling| &spelling.encoding),
        element: args.element.or(stated).unwrap_or(tensor.element()),
        limit: args.input.max_memory,
        ..Exported::of(tensor)
    };
    save(&args.out, output, |file| {
        if !lower.ends_with(".gz") {
            return export.write(&exported, file);
        }
        let mut file = GzEncoder::new(file, Compression::fast());
        export.write(&exported, &mut file)?;
        file.try_finish()
            .map_err(|error| Error::new(format!("the file could not be written: {error}")))
    })?;
    let mut notes = loaded.notes.clone();
    notes.extend(export.data(tensor.len() as u64, exported.element).map(|data| {
        format!("The code loads its entries from {stem}.{0}. Convert to that file too, with the same --format and --type.", data.extension())
    }));
    output.notes(&notes);
    if !output.json || args.out == Path::new("-") {
        return Ok(());
    }
    output.object(&json!({
        "kind": export.key(),
        "shape": tensor.shape(),
        "entries": tensor.len(),
        "notes": notes,
    }))
}

/// The kind of file that a name in lower case asks for. `.txt` could be anything.
fn export_named(name: &str) -> Option<Export> {
    let extension = name.trim_end_matches(".gz").rsplit('.').next().filter(|it| *it != "txt")?;
    Export::ALL.into_iter().find(|export| export.extension() == extension)
}
