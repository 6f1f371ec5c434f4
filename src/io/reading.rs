//! The choices that a file can leave open, and the report of how it was read.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Remedy, Result, quoted};
use crate::tensor::Tensor;
use crate::words::{count, join};

/// How to read a file that can be read in several ways. `None` is the usual way.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    /// Which of several tensors.
    pub tensor: Option<String>,
    /// What the rows of a table are.
    pub table: Option<TableKind>,
    /// Whether a table's first row is a header.
    pub header: Option<bool>,
    /// Whether a table's coordinates count from 0 or from 1.
    pub base: Option<u8>,
}

/// What the rows of a table are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TableKind {
    /// The rows of a matrix.
    Grid,
    /// One entry each: its coordinates, and perhaps a value.
    Coordinates,
}

/// A tensor, and the report of how it was read.
#[derive(Clone, Debug, PartialEq)]
pub struct Loaded {
    /// The tensor.
    pub tensor: Tensor,
    /// What kind of file it was and what was done to it, a sentence each.
    pub notes: Vec<String>,
    /// The other ways in which it could be read.
    pub alternatives: Vec<Alternative>,
}

/// Another way to read a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Alternative {
    /// The words for a button.
    pub label: String,
    /// The choices.
    pub reading: Reading,
}

impl Loaded {
    /// A tensor that there is nothing to say about.
    pub fn plain(tensor: Tensor) -> Self {
        Self { tensor, notes: Vec::new(), alternatives: Vec::new() }
    }

    /// Adds a sentence to the report.
    pub fn noting(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Says which of a file's tensors this is, and offers the others.
    pub(super) fn among(mut self, own: &str, all: &[String], container: &str) -> Self {
        let others = all.iter().filter(|name| *name != own);
        for Alternative { reading, .. } in &mut self.alternatives {
            let inner = reading.tensor.take();
            reading.tensor = Some(inner.map_or(own.to_owned(), |inner| format!("{own}/{inner}")));
        }
        self.alternatives.extend(others.map(|name| Alternative::of_tensor(name)));
        let rest = if all.len() > 1 {
            format!(", one of {}", count(all.len() as u64, "tensor"))
        } else {
            String::new()
        };
        self.notes.insert(0, format!("Read {} from {container}{rest}.", quoted(own)));
        self
    }
}

impl Alternative {
    /// The choice of one of a file's tensors.
    pub fn of_tensor(name: &str) -> Self {
        Self {
            label: format!("Open {name}"),
            reading: Reading { tensor: Some(name.to_owned()), ..Reading::default() },
        }
    }
}

impl Reading {
    /// Whether a name in a file is the chosen tensor's. Its folders and `.npy` may be left out.
    pub(super) fn wants(&self, name: &str) -> bool {
        let file = name.rsplit('/').next().unwrap_or(name);
        self.tensor
            .as_deref()
            .is_some_and(|wanted| [name, file, file.trim_end_matches(".npy")].contains(&wanted))
            || self.inside(name).tensor.is_some()
    }

    /// The choices for a member of an archive. Its own tensors are named `member/tensor`.
    pub(super) fn inside(&self, member: &str) -> Self {
        let inner = self
            .tensor
            .as_deref()
            .and_then(|wanted| wanted.strip_prefix(member)?.strip_prefix('/'));
        Self { tensor: inner.map(str::to_owned), ..self.clone() }
    }

    /// The chosen one of a file's tensors, or else the `usual` or the only one.
    pub(super) fn choose<'a>(
        &self,
        names: &'a [String],
        usual: Option<&'a String>,
    ) -> Result<&'a String> {
        let exact = names.iter().find(|name| self.tensor.as_ref() == Some(name));
        let found = match &self.tensor {
            Some(_) => exact.or_else(|| names.iter().find(|name| self.wants(name))),
            None => usual.or(names.first().filter(|_| names.len() == 1)),
        };
        found.ok_or_else(|| {
            let listed = join(names.iter().take(4).map(quoted), ", ")
                + if names.len() > 4 { ", …" } else { "" };
            let message = match &self.tensor {
                _ if names.is_empty() => {
                    return Error::new(
                        "this archive holds no file of a kind that we read, such as .mtx or .tns",
                    );
                }
                Some(wanted) => {
                    format!("the file has no tensor {}; it has {listed}", quoted(wanted))
                }
                None => format!(
                    "the file holds {} ({listed}); choose one",
                    count(names.len() as u64, "tensor")
                ),
            };
            Error::new(message).offering(Remedy::Choose(names.to_vec()))
        })
    }
}
