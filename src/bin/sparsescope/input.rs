//! The tensor and the format that the arguments name.

use std::fs::File;
use std::path::Path;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sparsescope::encoding::Spelling;
use sparsescope::io::{self, Alternative, Bytes, Loaded, Reading, TableKind};
use sparsescope::storage::keep_largest;
use sparsescope::{ElementType, Encoding, Error, MemoryLimit, Result};

use crate::args::{Input, ReadingChoices, Stored};

/// A file of this size takes long enough to deserve a progress bar.
const SLOW_BYTES: u64 = 1 << 26;

/// What errors call a file.
pub fn name_of(path: &Path) -> String {
    if path == "-" { "<stdin>".to_owned() } else { path.display().to_string() }
}

/// Opens a file, or standard input for `-`, and names it in any error of `read`. A terminal is
/// shown how far the reading has come.
pub fn with_file<T>(path: &Path, read: impl FnOnce(Bytes) -> Result<T>) -> Result<T> {
    let name = name_of(path);
    if path == "-" {
        return read(Bytes::Stream(&mut std::io::stdin().lock()))
            .map_err(|error| error.within(&name));
    }
    let cannot_open = |error| Error::new(format!("cannot open {name}: {error}"));
    let file = File::open(path).map_err(cannot_open)?;
    let metadata = file.metadata().map_err(cannot_open)?;
    let bar = if metadata.len() < SLOW_BYTES {
        ProgressBar::hidden()
    } else {
        progress("reading", metadata.len())
    };
    let mut file = bar.wrap_read(file);
    read(if metadata.is_file() { Bytes::File(&mut file) } else { Bytes::Stream(&mut file) })
        .map_err(|error| error.within(&name))
}

/// A bar on standard error, if that is a terminal, which is gone again when it is dropped.
pub fn progress(what: &'static str, len: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(len).with_style(style).with_message(what).with_finish(ProgressFinish::AndClear)
}

/// Reads `--format`. Call it without a rank first, to report a typo before a big file is read.
pub fn parse_format(text: &str, rank: Option<usize>) -> Result<Spelling> {
    Spelling::parse(text, rank).map_err(|error| error.within("--format"))
}

pub fn load(
    path: &Path,
    name: Option<&str>,
    reading: &Reading,
    limit: MemoryLimit,
) -> Result<Loaded> {
    with_file(path, |bytes| {
        io::open(bytes, name.unwrap_or(&path.to_string_lossy()), reading, limit)
    })
}

impl ReadingChoices {
    pub fn reading(&self) -> Reading {
        let table = self
            .table
            .as_deref()
            .map(|kind| if kind == "grid" { TableKind::Grid } else { TableKind::Coordinates });
        Reading { tensor: self.tensor.clone(), table, header: self.header, base: self.base }
    }
}

impl Input {
    /// The tensor, with a note for each other way to read its table.
    pub fn load(&self) -> Result<Loaded> {
        let own = self.choices.reading();
        let mut loaded = load(&self.file, self.name.as_deref(), &own, self.max_memory)?;
        let hint = |Alternative { label, reading }: &Alternative| {
            let flag = match reading {
                Reading { table: Some(kind), .. } if reading.table != own.table => {
                    format!("--table {}", format!("{kind:?}").to_lowercase())
                }
                Reading { header: Some(header), .. } if reading.header != own.header => {
                    format!("--header {header}")
                }
                Reading { base: Some(base), .. } if reading.base != own.base => {
                    format!("--base {base}")
                }
                _ => return None,
            };
            Some(format!("To {} instead, pass {flag}.", label.to_lowercase()))
        };
        loaded.notes.extend(loaded.alternatives.iter().filter_map(hint));
        Ok(loaded)
    }
}

impl Stored {
    pub fn load(&self) -> Result<(Loaded, Encoding, ElementType)> {
        parse_format(&self.format, None)?;
        let mut loaded = self.input.load()?;
        let spelling = parse_format(&self.format, Some(loaded.tensor.shape().rank()))?;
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
