//! Everything that a page shows, as one value, and the edits that change it.

use std::rc::Rc;

use super::{Example, Input, Opened, Recipe, View};
use crate::encoding::{Encoding, Preset, Spelling, Width};
use crate::error::{Remedy, Result, refuse};
use crate::io::{self, Alternative, Export, Exported, Loaded};
use crate::limits::MemoryLimit;
use crate::program::Snippet;
use crate::storage::keep_largest;
use crate::tensor::{ElementType, Scalar, Shape, Tensor};
use crate::walk::fits_tensor;
use crate::words::{count, file_stem};

/// A tensor, how it is stored, and how it is being looked at.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    /// The tensor.
    pub source: Rc<Source>,
    /// The encoding, which always has the tensor's rank.
    pub encoding: Encoding,
    /// The element type, if one was chosen over the tensor's own.
    pub element: Option<ElementType>,
    /// The encodings that the Compare tab shows side by side.
    pub compared: Vec<Encoding>,
    /// The program of the Slices & buffers tab.
    pub snippet: Rc<Snippet>,
    /// What undo leaves alone.
    pub view: View,
}

/// A tensor as the page knows it: whole if it has few entries, or else by how to get it.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// The name of its file or example.
    pub name: String,
    /// The load report.
    pub notes: Vec<String>,
    /// Its shape.
    pub shape: Shape,
    /// Its own element type.
    pub element: ElementType,
    /// Its number of entries.
    pub entries: u64,
    /// How a worker gets it.
    pub recipe: Recipe,
    /// The other ways to read its file, each with the words for it.
    pub alternatives: Vec<(String, Input)>,
}

/// A change that undo takes back.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Another tensor. The encoding stays if its rank fits.
    Source(Source),
    /// An example, with the format that it was made to show.
    Example(&'static Example),
    /// Sets or empties a cell.
    Cell(Vec<u64>, Option<Scalar>),
    /// Another shape.
    Resize(Shape),
    /// Another encoding.
    Encoding(Encoding),
    /// A preset, at the widths in use.
    Preset(Preset),
    /// An encoding as typed, perhaps inside a tensor type.
    Text(String),
    /// Another element type, or the tensor's own.
    Element(Option<ElementType>),
    /// Other encodings to compare.
    Compared(Vec<Encoding>),
    /// The fix that an error offered.
    Remedy(Remedy),
    /// Another program, and whether it is only one more keystroke or drag, which undo takes back
    /// together with those before it.
    Program(Snippet, bool),
    /// Another document altogether, with its view.
    Document(Rc<Document>),
}

impl Source {
    /// A tensor that the page holds itself.
    pub fn held(name: String, notes: Vec<String>, tensor: Tensor) -> Self {
        let (shape, element, entries) =
            (tensor.shape().clone(), tensor.element(), tensor.len() as u64);
        Self {
            name,
            notes,
            shape,
            element,
            entries,
            recipe: Input::Tensor(Rc::new(tensor)).into(),
            alternatives: Vec::new(),
        }
    }

    /// What a worker opened from `recipe`.
    pub fn opened(name: String, recipe: Recipe, opened: &Opened) -> Self {
        let Opened { shape, element, entries, notes, tensor, alternatives, .. } = opened.clone();
        let alternatives = alternatives
            .into_iter()
            .map(|Alternative { label, reading }| (label, recipe.input.read_as(reading)))
            .collect();
        match tensor {
            Some(tensor) => Self { alternatives, ..Self::held(name, notes, tensor) },
            None => Self { name, notes, shape, element, entries, recipe, alternatives },
        }
    }

    /// The tensor, if the page holds it.
    pub fn tensor(&self) -> Option<&Rc<Tensor>> {
        match &self.recipe {
            Recipe { input: Input::Tensor(tensor), prunings } if prunings.is_empty() => {
                Some(tensor)
            }
            _ => None,
        }
    }

    /// Whether the tensor was left out of a link, so that its file has to be opened again.
    pub fn is_missing(&self) -> bool {
        self.recipe.input == Input::Missing
    }

    /// The tensor, if it is small enough to draw whole.
    pub fn drawable(&self) -> Option<&Rc<Tensor>> {
        self.tensor().filter(|tensor| fits_tensor(tensor))
    }
}

impl Default for Document {
    fn default() -> Self {
        let example = &super::EXAMPLES[0];
        let (source, encoding) = (Rc::new(example.source()), example.encoding());
        Self {
            compared: usual_comparison(encoding.rank()),
            source,
            encoding,
            element: None,
            snippet: Rc::new(Snippet::new(crate::program::FIRST_EXAMPLE)),
            view: View::default(),
        }
    }
}

impl Document {
    /// The type that values are stored as.
    pub fn stored_element(&self) -> ElementType {
        self.element.unwrap_or(self.source.element)
    }

    /// Whether both documents give the same arrays and the same walk.
    pub fn pictures_alike(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.source, &other.source)
            && (&self.encoding, self.element) == (&other.encoding, other.element)
            && (&self.view.plan, self.view.naming) == (&other.view.plan, other.view.naming)
    }

    /// The document after an edit.
    pub fn edited(&self, edit: Edit) -> Result<Self> {
        let (mut next, rank) = (self.clone(), self.source.shape.rank());
        let widths = [self.encoding.pos_width(), self.encoding.crd_width()];
        let stated = |bits: u8| Width::holding(bits.into());
        match edit {
            Edit::Document(document) => return Ok(Rc::unwrap_or_clone(document)),
            Edit::Program(snippet, _) => return Ok(Self { snippet: Rc::new(snippet), ..next }),
            Edit::Source(source) => {
                next.element = self.element.filter(|_| self.source.is_missing());
                next.source = Rc::new(source);
            }
            Edit::Example(example) => {
                (next.source, next.encoding, next.element) =
                    (Rc::new(example.source()), example.encoding(), None);
            }
            Edit::Cell(cell, value) => {
                next.replace_tensor(self.tensor()?.with_cell(&cell, value)?, None)
            }
            Edit::Resize(shape) => {
                next.replace_tensor(self.tensor()?.resized(shape), Some("outside the new shape"))
            }
            Edit::Encoding(encoding) => next.encoding = encoding,
            Edit::Preset(preset) => {
                next.encoding = preset.encoding(rank)?.with_widths(widths[0], widths[1])
            }
            Edit::Text(text) => {
                let spelling = self.read_encoding(&text)?;
                next.element = spelling.element_for(&self.source.shape)?.or(self.element);
                next.encoding = spelling.encoding;
            }
            Edit::Element(element) => next.element = element,
            Edit::Compared(compared) => next.compared = compared,
            Edit::Remedy(Remedy::WidenPositions(bits)) => {
                next.encoding = self.encoding.with_widths(stated(bits), widths[1])
            }
            Edit::Remedy(Remedy::WidenCoordinates(bits)) => {
                next.encoding = self.encoding.with_widths(widths[0], stated(bits))
            }
            Edit::Remedy(Remedy::Rewrite(..) | Remedy::Choose(_)) => {}
            Edit::Remedy(Remedy::StoreAsF64) => next.element = Some(ElementType::F64),
            Edit::Remedy(Remedy::KeepLargest(_)) => match self.source.tensor() {
                Some(tensor) => {
                    next.replace_tensor(
                        keep_largest(tensor, &self.encoding, MemoryLimit::PAGE)?,
                        Some("to fit the groups"),
                    );
                }
                None => Rc::make_mut(&mut next.source).recipe.prunings.push(self.encoding.clone()),
            },
        }
        let rank = next.source.shape.rank();
        if next.encoding.rank() != rank {
            next.encoding = Preset::default_for(rank).encoding(rank)?;
        }
        if rank != self.source.shape.rank() {
            next.compared = usual_comparison(rank);
        }
        next.view = self.view.after_edit(&next.source.shape);
        Ok(next)
    }

    /// A document of a small file. Of a bigger one it has a corner.
    pub fn of_file(bytes: &[u8], name: &str) -> Result<Self> {
        let Loaded { mut tensor, notes, .. } = io::read(bytes, name, MemoryLimit(1 << 28))?;
        if !fits_tensor(&tensor) {
            tensor = super::explore::corner(&tensor).0;
        }
        Self::default().edited(Edit::Source(Source::held(name.to_owned(), notes, tensor)))
    }

    /// A name for a file that is made from the document.
    pub fn file_name(&self, extension: &str) -> String {
        let name =
            if self.view.tab == super::Tab::Slices && matches!(extension, "svg" | "png" | "json") {
                "program"
            } else {
                &self.source.name
            };
        format!("{}.{extension}", file_stem(name))
    }

    /// Writes the tensor or code for it. `tensor` is needed if the document does not hold it.
    pub fn export(
        &self,
        export: Export,
        tensor: Option<&Tensor>,
        out: &mut dyn std::io::Write,
    ) -> Result<()> {
        let (source, element) = (&self.source, self.stored_element());
        let (stem, tensor) = (&file_stem(&source.name), tensor.or(source.tensor().map(Rc::as_ref)));
        export.write(
            &Exported {
                stem,
                shape: &source.shape,
                tensor,
                encoding: Some(&self.encoding),
                element,
                limit: MemoryLimit::PAGE,
            },
            out,
        )
    }

    /// Reads an encoding for this document's tensor.
    pub fn read_encoding(&self, text: &str) -> Result<Spelling> {
        let rank = self.source.shape.rank();
        let spelling = Spelling::parse(text, Some(rank))?;
        spelling.encoding.check_rank(rank).map(|()| spelling)
    }

    fn tensor(&self) -> Result<&Tensor> {
        let Some(tensor) = self.source.tensor() else {
            refuse!("this tensor has too many entries to edit")
        };
        Ok(tensor)
    }

    /// The load report no longer describes an edited tensor, so it says only what the edit dropped.
    fn replace_tensor(&mut self, tensor: Tensor, dropped_why: Option<&str>) {
        let dropped = self.source.entries.saturating_sub(tensor.len() as u64);
        let note = dropped_why.filter(|_| dropped > 0).map(|why| {
            format!("Dropped {} {why}; Undo brings them back.", count(dropped, "entry"))
        });
        self.source =
            Rc::new(Source::held(self.source.name.clone(), note.into_iter().collect(), tensor));
    }
}

pub(super) fn usual_comparison(rank: usize) -> Vec<Encoding> {
    let presets: &[Preset] = match rank {
        2 => &[Preset::Coo, Preset::Csr, Preset::Csc, Preset::Bsr(2, 2)],
        _ => &[Preset::Coo, Preset::Csf, Preset::Dense],
    };
    presets.iter().filter_map(|preset| preset.encoding(rank).ok()).collect()
}
