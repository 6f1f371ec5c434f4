//! The tensor and the format that the arguments name.

use std::fs::File;

use sparsescope::encoding::Spelling;
use sparsescope::io::{self, Loaded};
use sparsescope::storage::keep_largest;
use sparsescope::{ElementType, Encoding, Error, Result};

use crate::args::{Input, Stored};

impl Input {
    pub fn load(&self) -> Result<Loaded> {
        let path = self.file.to_string_lossy();
        let name = self.name.as_deref().unwrap_or(&path);
        if path == "-" {
            return io::read(std::io::stdin().lock(), name, self.max_memory)
                .map_err(|error| error.within("<stdin>"));
        }
        let file = File::open(&self.file)
            .map_err(|error| Error::new(format!("cannot open {path}: {error}")))?;
        io::read(file, name, self.max_memory).map_err(|error| error.within(&path))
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
