//! The worker's side: it holds one big tensor and its arrays, and answers with what fits a screen.

use std::io::Write;
use std::rc::Rc;

use super::explore::corner;
use super::{Appraisal, Built, Document, Input, Opened, Picked, Recipe, Request, Response, Window};
use crate::advisor::Advisor;
use crate::encoding::Encoding;
use crate::error::{Error, Result};
use crate::io::{self, Bytes, File, Loaded, Share};
use crate::limits::MemoryLimit;
use crate::storage::{Array, Storage, keep_largest};
use crate::tensor::{Density, ElementType, Region, Tensor};
use crate::walk::MAX_ENTRIES;
use crate::words::{count, grouped};

/// A worker's state.
#[derive(Default)]
pub struct Desk {
    tensor: Option<Rc<Tensor>>,
    storage: Option<Storage>,
    advisor: Option<(ElementType, Advisor)>,
}

/// What is too big for a request or a response, and travels beside it.
pub struct Enclosed<'a> {
    /// The content of an [`Input::File`].
    pub file: Option<&'a mut dyn File>,
    /// All of its shares, if several workers have read it.
    pub shares: Vec<Share>,
    /// Where an export goes.
    pub out: &'a mut dyn Write,
}

impl Desk {
    /// Arrays with more values than this are freed before the next are built, not after.
    const KEPT_VALUES: u64 = 1 << 20;

    /// Answers a request.
    pub fn answer(&mut self, request: Request, enclosed: &mut Enclosed) -> Response {
        match request {
            Request::Open(recipe) => Response::Opened(self.open(recipe, enclosed)),
            request => self
                .tensor
                .clone()
                .and_then(|tensor| self.look(&tensor, request, enclosed.out))
                .unwrap_or(Response::Nothing),
        }
    }

    fn look(
        &mut self,
        tensor: &Rc<Tensor>,
        request: Request,
        out: &mut dyn Write,
    ) -> Option<Response> {
        let storage = self.storage.as_ref();
        Some(match request {
            Request::Build(encoding, element) => {
                Response::Built(self.build(tensor, &encoding, element))
            }
            Request::Window(array, start) => Response::Window(Window::of(
                storage.filter(|storage| Array::all(storage.encoding()).contains(&array))?,
                array,
                start,
            )),
            Request::Corner => {
                let (corner, origin) = corner(tensor);
                Response::Corner(corner, origin)
            }
            Request::Cut(origin, shape) => Response::Corner(tensor.window(&origin, shape), origin),
            Request::Tile(region) => Response::Tile(Density::of(tensor, region)),
            Request::Pick(region) => Response::Picked(
                storage.zip(region.central_entry(tensor)).and_then(|(storage, entry)| {
                    Picked::under(
                        storage,
                        Array::Values,
                        *storage.locate(&entry.cell, &mut ()).ok()?.first()? as u64,
                    )
                }),
            ),
            Request::Trace(array, slot) => Response::Picked(Picked::under(storage?, array, slot)),
            Request::Advise(element) => Response::Advised(self.advise(tensor, element)),
            Request::Export(export, document) => Response::Exported(
                Document::from_json(&document)
                    .and_then(|document| document.export(export, Some(tensor), out)),
            ),
            Request::Share(..) | Request::Open(_) => return None,
        })
    }

    fn open(&mut self, recipe: Recipe, enclosed: &mut Enclosed) -> Result<Opened> {
        let shares = std::mem::take(&mut enclosed.shares);
        *self = Self::default();
        let Loaded { mut tensor, mut notes, alternatives } =
            match (recipe.input, enclosed.file.take()) {
                (Input::Tensor(tensor), _) => Loaded::plain(Rc::unwrap_or_clone(tensor)),
                (Input::Random(random), _) => Loaded::plain(random.draw()?),
                (Input::File { name, .. }, Some(file)) if !shares.is_empty() => {
                    Share::join(file, &name, shares, MemoryLimit::PAGE)?
                }
                (Input::File { name, reading, .. }, Some(file)) => {
                    io::open(Bytes::File(file), &name, &reading, MemoryLimit::PAGE)?
                }
                _ => return Err(Error::new("the file is gone; open it again")),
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
            alternatives,
            density: Density::of(tensor, Region::whole(tensor.shape(), None)),
            tensor: (tensor.len() <= MAX_ENTRIES).then(|| Tensor::clone(tensor)),
        })
    }

    fn build(&mut self, tensor: &Tensor, encoding: &Encoding, element: ElementType) -> Built {
        // The old arrays stay on screen if the new ones turn out too big, which their cost tells.
        let old = &mut self.storage;
        let make_room = |cost: &crate::storage::Cost| {
            old.take_if(|old| {
                old.len(Array::Values) > Self::KEPT_VALUES
                    && cost.bytes() < MemoryLimit::PAGE.0.into()
            });
            true
        };
        let (appraisal, storage) = Appraisal::build(tensor, encoding, element, make_room);
        self.storage = storage.or(self.storage.take());
        let windows = self.storage.iter().flat_map(|storage| {
            Array::all(storage.encoding()).into_iter().map(|array| Window::of(storage, array, 0))
        });
        Built { appraisal, windows: windows.collect() }
    }

    fn advise(&mut self, tensor: &Rc<Tensor>, element: ElementType) -> Result<(String, bool)> {
        let running = self.advisor.take().filter(|(own, _)| *own == element);
        let mut advisor = running.map_or_else(
            || Advisor::new(Rc::clone(tensor), element, MemoryLimit::PAGE),
            |(_, advisor)| advisor,
        );
        let (goes_on, advice) = (advisor.advance()?, advisor.advice());
        self.advisor = goes_on.then_some((element, advisor));
        Ok((serde_json::to_string(&advice).unwrap_or_default(), goes_on))
    }
}
