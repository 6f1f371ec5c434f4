//! What the page and its workers say to each other.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Appraisal, Picked, Window};
use crate::encoding::Encoding;
use crate::error::Result;
use crate::io::{Alternative, Export, Reading};
use crate::storage::Array;
use crate::tensor::{Density, ElementType, Random, Region, Shape, Tensor};

/// Where a tensor comes from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    /// The tensor itself.
    Tensor(Rc<Tensor>),
    /// A random tensor.
    Random(Random),
    /// A file, which travels beside the request. The page numbers the files that it was given.
    #[allow(missing_docs)]
    File { name: String, number: usize, reading: Reading },
    /// A file that a link could only name.
    Missing,
}

impl Input {
    /// The same file, read another way.
    pub fn read_as(&self, reading: Reading) -> Self {
        match self.clone() {
            Self::File { name, number, .. } => Self::File { name, number, reading },
            other => other,
        }
    }
}

/// How to get a tensor again, which is all that undo has to keep of a big one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    /// Where it comes from.
    pub input: Input,
    /// The structured encodings that it was pruned to fit, in turn.
    pub prunings: Vec<Encoding>,
}

impl From<Input> for Recipe {
    fn from(input: Input) -> Self {
        Self { input, prunings: Vec::new() }
    }
}

/// What the page asks of a worker.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// Read one of so many stretches of the file with this name. The worker keeps the shares of the
    /// first, and sends those of any other back.
    Share(String, [u64; 2]),
    /// Get a tensor and keep it. If the other shares are enclosed, they are joined to its own.
    Open(Recipe),
    /// Build its arrays and keep them.
    Build(Encoding, ElementType),
    /// Some slots of an array, from this one on.
    Window(Array, u64),
    /// A part of the tensor that is small enough to walk through.
    Corner,
    /// The part with this first cell and these sizes.
    Cut(Vec<u64>, Shape),
    /// Where the entries of a region are.
    Tile(Region),
    /// An entry in a region, and its slots.
    Pick(Region),
    /// The first entry that a slot leads to.
    Trace(Array, u64),
    /// One more stage of comparing formats, for values of this type.
    Advise(ElementType),
    /// Write the tensor as the saved document has it stored.
    Export(Export, String),
}

/// A worker's answers, one for each request and in their order, with news of progress between.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Response {
    /// The share of the file that has been read. The answer is still to come.
    Progress(f32),
    /// Whether the share could be read.
    Shared(bool),
    /// The tensor, or why it was refused.
    Opened(Result<Opened>),
    /// The arrays, or why there are none.
    Built(Built),
    /// Some slots.
    Window(Window),
    /// A corner, and its first cell.
    Corner(Tensor, Vec<u64>),
    /// A region's entries.
    Tile(Density),
    /// An entry, if there is one.
    Picked(Option<Picked>),
    /// The advice so far as JSON, which only the module that draws it reads, and whether more is to come.
    Advised(Result<(String, bool)>),
    /// Whether the enclosed file could be written.
    Exported(Result<()>),
    /// The request needs a tensor or arrays that the worker does not have.
    Nothing,
}

/// What there is to know about a tensor without having it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Opened {
    pub shape: Shape,
    pub element: ElementType,
    pub entries: u64,
    pub notes: Vec<String>,
    pub alternatives: Vec<Alternative>,
    pub density: Density,
    /// The tensor too, if it has few entries.
    pub tensor: Option<Tensor>,
}

/// The outcome of building.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Built {
    /// The cost, and any error.
    pub appraisal: Appraisal,
    /// The start of each array that the worker holds. After an error, those are the last good ones.
    pub windows: Vec<Window>,
}
