//! The tensor and the format that the arguments name.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use sparsescope::encoding::Spelling;
use sparsescope::io::{self, Loaded};
use sparsescope::storage::keep_largest;
use sparsescope::{ElementType, Encoding, Error, Result};

use crate::args::{Input, Stored};

/// Opens a file, or standard input for `-`, and names it in any error of `read`.
pub fn with_file<T>(path: &Path, read: impl FnOnce(&mut dyn Read) -> Result<T>) -> Result<T> {
    let name = path.to_string_lossy();
    if name == "-" {
        return read(&mut std::io::stdin().lock()).map_err(|error| error.within("<stdin>"));
    }
    let mut file =
        File::open(path).map_err(|error| Error::new(format!("cannot open {name}: {error}")))?;
    read(&mut file).map_err(|error| error.within(&name))
}

impl Input {
    pub fn load(&self) -> Result<Loaded> {
        let name = self.name.clone().unwrap_or_else(|| self.file.to_string_lossy().into_owned());
        with_file(&self.file, |file| io::read(file, &name, self.max_memory))
    }
}

impl Stored {
    pub fn load(&self) -> Result<(Loaded, Encoding, ElementType)> {
        // A mistyped format is reported before a big file is read.
        let parse =
            |rank| Spelling::parse(&self.format, rank).map_err(|error| error.within("--format"));
        parse(None)?;
        let mut loaded = self.input.load()?;
        let spelling = parse(Some(loaded.tensor.shape().rank()))?;
        let element = self.element.or(spelling.element_for(loaded.tensor.shape())?);
        if self.keep_largest {
            let pruned = keep_largest(&loaded.tensor, &spelling.encoding, self.input.max_memory)?;
            loaded.notes.push(format!(
                "Kept the largest {} of {} entries.",
                pruned.len(),
                loaded.tensor.len()
            ));
            loaded.tensor = pruned;
        }
        let element = element.unwrap_or(loaded.tensor.element());
        Ok((loaded, spelling.encoding, element))
    }
}
