//! The worker's side: it holds one big tensor and its arrays, and answers with what fits a screen.

use std::io::Read;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Appraisal;
use crate::encoding::Encoding;
use crate::error::{Error, Result};
use crate::io::{self, Loaded};
use crate::limits::MemoryLimit;
use crate::storage::{Array, Storage, keep_largest};
use crate::tensor::{Density, ElementType, Random, Shape, Tensor};
use crate::walk::{MAX_ENTRIES, corner_of};
use crate::words::{count, grouped};

/// Where a tensor comes from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    /// The tensor itself.
    Tensor(Rc<Tensor>),
    /// A random tensor.
    Random(Random),
    /// A file, which travels beside the request. The page numbers the files that it was given.
    #[allow(missing_docs)]
    File { name: String, number: usize },
    /// A file that a link could only name.
    Missing,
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
    /// Get a tensor and keep it.
    Open(Recipe),
    /// Build its arrays and keep them.
    Build(Encoding, ElementType),
    /// Some slots of an array, from this one on.
    Window(Array, u64),
    /// A part of the tensor that is small enough to walk through.
    Corner,
}

/// A worker's answers, one for each request and in their order.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Response {
    /// The tensor, or why it was refused.
    Opened(Result<Opened>),
    /// The arrays, or why there are none.
    Built(Built),
    /// Some slots.
    Window(Window),
    /// A corner, and its first cell.
    Corner(Tensor, Vec<u64>),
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

/// A stretch of one array.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    /// Which array.
    pub array: Array,
    /// The length of the whole array.
    pub len: u64,
    /// The first slot of the stretch.
    pub start: u64,
    /// Each slot's number, and whether it is padding.
    pub slots: Vec<(crate::Scalar, bool)>,
    /// Whether the numbers are coordinates that may be shown from 1.
    pub counts_cells: bool,
}

impl Window {
    /// More slots than any screen shows at once.
    pub const SLOTS: u64 = 192;

    fn of(storage: &Storage, array: Array, start: u64) -> Self {
        let len = storage.len(array);
        let slot = |slot| {
            let number = storage.get(array, slot);
            (
                if array == Array::Values { storage.element().shortest(number) } else { number },
                storage.is_padding(array, slot),
            )
        };
        Self {
            array,
            len,
            start,
            slots: (start..len.min(start.saturating_add(Self::SLOTS))).map(slot).collect(),
            counts_cells: matches!(array, Array::Coordinates(level) if storage.encoding().levels()[level].expr.dim().is_some()),
        }
    }
}

/// A worker's state.
#[derive(Default)]
pub struct Desk {
    tensor: Option<Rc<Tensor>>,
    storage: Option<Storage>,
}

impl Desk {
    /// The side of the density picture, in bins.
    const BINS: usize = 256;
    /// Arrays with more values than this are freed before the next are built, not after.
    const KEPT_VALUES: u64 = 1 << 24;

    /// Answers a request. `file` is the content of an [`Input::File`].
    pub fn answer(&mut self, request: Request, file: Option<impl Read>) -> Response {
        match (request, self.tensor.clone()) {
            (Request::Open(recipe), _) => Response::Opened(self.open(recipe, file)),
            (Request::Build(encoding, element), Some(tensor)) => {
                Response::Built(self.build(&tensor, &encoding, element))
            }
            (Request::Window(array, start), _) => {
                let storage = self
                    .storage
                    .as_ref()
                    .filter(|storage| Array::all(storage.encoding()).contains(&array));
                storage.map_or(Response::Nothing, |storage| {
                    Response::Window(Window::of(storage, array, start))
                })
            }
            (Request::Corner, Some(tensor)) => corner(&tensor),
            (_, None) => Response::Nothing,
        }
    }

    fn open(&mut self, recipe: Recipe, file: Option<impl Read>) -> Result<Opened> {
        *self = Self::default();
        let Loaded { mut tensor, mut notes } = match recipe.input {
            Input::Tensor(tensor) => {
                Loaded { tensor: Rc::unwrap_or_clone(tensor), notes: Vec::new() }
            }
            Input::Random(random) => Loaded { tensor: random.draw()?, notes: Vec::new() },
            Input::Missing => return Err(Error::new("open this file again to go on")),
            Input::File { name, .. } => io::read(
                file.ok_or_else(|| Error::new("the file is gone; open it again"))?,
                &name,
                MemoryLimit::PAGE,
            )?,
        };
        for encoding in &recipe.prunings {
            let before = count(tensor.len() as u64, "entry");
            tensor = keep_largest(&tensor, encoding, MemoryLimit::PAGE)?;
            notes.push(format!("Kept the largest {} of {before}.", grouped(tensor.len() as u64)));
        }
        let tensor = self.tensor.insert(Rc::new(tensor));
        Ok(Opened {
            shape: tensor.shape().clone(),
            element: tensor.element(),
            entries: tensor.len() as u64,
            notes,
            density: Density::of(tensor, Self::BINS),
            tensor: (tensor.len() <= MAX_ENTRIES).then(|| Tensor::clone(tensor)),
        })
    }

    fn build(&mut self, tensor: &Tensor, encoding: &Encoding, element: ElementType) -> Built {
        self.storage.take_if(|storage| storage.len(Array::Values) > Self::KEPT_VALUES);
        let (appraisal, storage) = Appraisal::build(tensor, encoding, element, |_| true);
        self.storage = storage.or(self.storage.take());
        let windows = self.storage.iter().flat_map(|storage| {
            Array::all(storage.encoding()).into_iter().map(|array| Window::of(storage, array, 0))
        });
        Built { appraisal, windows: windows.collect() }
    }
}

/// The very first cells of a sparse tensor are often empty, so this takes those around an entry
/// that is near them.
fn corner(tensor: &Tensor) -> Response {
    let (shape, sizes) = (tensor.shape(), corner_of(tensor.shape()));
    let nearest =
        tensor.entries().take(1 << 16).min_by_key(|entry| entry.cell.iter().copied().max());
    let cell = nearest.map_or(vec![0; shape.rank()], |entry| entry.cell);
    let start =
        |dim: usize| (cell[dim] - cell[dim] % sizes[dim].max(1)).min(shape[dim] - sizes[dim]);
    let origin: Vec<u64> = (0..shape.rank()).map(start).collect();
    Response::Corner(tensor.window(&origin, sizes), origin)
}
