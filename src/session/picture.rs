//! What the page works out by itself, for a tensor small enough to draw.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::encoding::Encoding;
use crate::error::{Error, Result};
use crate::limits::MemoryLimit;
use crate::storage::{CoordinateList, Cost, Storage};
use crate::tensor::{ElementType, Tensor};
use crate::walk::{Model, Naming, Plan, Recorder, Walk, fits_arrays};

/// What an encoding comes to for a tensor, whether or not its arrays could be built.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Appraisal {
    /// The size of the arrays, if the entries could be sorted for them.
    pub cost: Option<Cost>,
    /// Where we differ from MLIR.
    pub notes: Vec<String>,
    /// Why there are no arrays.
    pub error: Option<Error>,
}

impl Appraisal {
    /// Sorts the entries, and then builds the arrays if `wanted` likes their cost.
    pub fn build(
        tensor: &Tensor,
        encoding: &Encoding,
        element: ElementType,
        wanted: impl FnOnce(&Cost) -> bool,
    ) -> (Self, Option<Storage>) {
        let mut appraisal = Self::default();
        let built = CoordinateList::new(tensor, encoding, element, MemoryLimit::PAGE, &mut ())
            .and_then(|list| {
                appraisal.notes = list.notes();
                wanted(appraisal.cost.insert(list.cost())).then(|| list.into_storage()).transpose()
            });
        appraisal.error = built.as_ref().err().cloned();
        (appraisal, built.ok().flatten())
    }
}

/// A small tensor in one encoding, ready to draw.
#[derive(Clone, Debug)]
pub struct Picture {
    /// The cost, and any error in building.
    pub appraisal: Appraisal,
    /// The walk, unless building failed or the arrays are too long to draw.
    pub walk: Option<Rc<Walk>>,
    /// Why the walk is only a still of the finished arrays, and not the one asked for.
    pub refusal: Option<Error>,
}

impl Picture {
    /// Builds the arrays and records the walk of `plan`, or a still if there is no plan.
    pub fn new(
        tensor: &Tensor,
        encoding: &Encoding,
        element: ElementType,
        plan: Option<(&Plan, Recorder)>,
        naming: Naming,
    ) -> Self {
        let (appraisal, storage) = Appraisal::build(tensor, encoding, element, fits_arrays);
        let mut refusal = None;
        let walk = storage.map(|storage| {
            let recorded: Result<_> = plan
                .map(|(plan, record)| record(tensor, encoding, element, plan, naming))
                .transpose();
            refusal = recorded.as_ref().err().cloned();
            Rc::new(
                recorded.ok().flatten().unwrap_or_else(|| Walk::still(Model::new(storage), naming)),
            )
        });
        Self { appraisal, walk, refusal }
    }

    /// Whether the arrays are valid but too long to draw, so that a worker has to hold them.
    pub fn is_too_long(&self) -> bool {
        self.walk.is_none() && self.appraisal.error.is_none()
    }
}
