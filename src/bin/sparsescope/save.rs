//! Writes a file whole or not at all.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use sparsescope::{Error, Result};

use crate::output::Output;

/// `-` is standard output. Any other file is written beside its place, and moved there when done.
pub fn save(
    path: &Path,
    output: &mut Output,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    if path == "-" {
        return write(&mut output.stdout);
    }
    let cannot =
        |error: std::io::Error| Error::new(format!("cannot write {}: {error}", path.display()));
    let buffered = |file: &mut File| {
        let mut file = BufWriter::with_capacity(1 << 16, file);
        write(&mut file).and_then(|()| file.flush().map_err(cannot))
    };
    // A link is followed, and a device such as /dev/null is written to as it is.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let old = target.metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return buffered(&mut File::create(&target).map_err(cannot)?);
    }
    let folder = target.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    let mut draft =
        tempfile::Builder::new().make_in(folder, |path| File::create_new(path)).map_err(cannot)?;
    let unfinished = draft.path().to_owned();
    let _ = ctrlc::set_handler(move || {
        let _ = std::fs::remove_file(&unfinished);
        std::process::exit(130);
    });
    old.iter()
        .try_for_each(|old| draft.as_file().set_permissions(old.permissions()))
        .map_err(cannot)?;
    buffered(draft.as_file_mut())?;
    draft.persist(&target).map(drop).map_err(|error| cannot(error.error))
}
