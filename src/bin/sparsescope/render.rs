//! `sparsescope render`: a picture, without a browser.

use std::path::Path;

use serde_json::json;
use sparsescope::program::Snippet;
use sparsescope::scene::{Rendering, render};
use sparsescope::session::{Document, Edit, Panel, Source, Tab};
use sparsescope::{Error, MemoryLimit, Result, io};

use crate::args::Render;
use crate::input::with_file;
use crate::output::{Outcome, Output};
use crate::save::save;

pub fn run(args: &Render, output: &mut Output) -> Outcome {
    let mut document = Document::from_link(&args.source).unwrap_or_else(|| open(args))?;
    if let Some(format) = &args.format {
        document = document
            .edited(Edit::Text(format.clone()))
            .map_err(|error| error.within("--format"))?;
    }
    let view = &mut document.view;
    args.walk.apply(document.encoding.rank(), &mut view.plan, &mut view.naming)?;
    if let Some(step) = args.step {
        *view.step_mut() = Some(step as usize - 1);
    }
    if let Some(panels) = &args.panels {
        view.panels = Panel::list(panels)?;
    }
    let rendering = Rendering { animate: args.animate, width: args.width, theme: args.theme };
    let svg = render(&document, rendering)?;
    save(&args.output, output, |file| {
        file.write_all(svg.as_bytes()).map_err(|error| Error::new(error.to_string()))
    })?;
    if output.json && args.output != Path::new("-") {
        output.object(&json!({ "bytes": svg.len() }))
    } else {
        Ok(())
    }
}

fn open(args: &Render) -> Result<Document> {
    let (path, document) = (Path::new(&args.source), Document::default());
    with_file(path, |mut file| match path.extension().and_then(|extension| extension.to_str()) {
        Some("json") => Document::from_json(&io::read_to_string(file.reader())?),
        Some("mlir") => {
            let mut document = document
                .edited(Edit::Program(Snippet::new(io::read_to_string(file.reader())?), false))?;
            document.view.tab = Tab::Slices;
            sparsescope::program::Study::new(&document.snippet).map(|_| document)
        }
        _ => {
            let reading = args.choices.reading();
            let loaded = io::open(file, &args.source, &reading, MemoryLimit::default())?;
            let tensor = args.walk.corner_of(loaded.tensor)?;
            document.edited(Edit::Source(Source::held(args.source.clone(), Vec::new(), tensor)))
        }
    })
}
