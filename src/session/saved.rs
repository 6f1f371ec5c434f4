//! A document as JSON. This is what users keep, so every version that was released must open.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::document::usual_comparison;
use super::{Document, Input, Panel, Recipe, Source, Tab, View};
use crate::encoding::Encoding;
use crate::error::{Error, Result, quoted, refuse};
use crate::program::Snippet;
use crate::tensor::{Entry, Random, Scalar, Shape, Tensor};
use crate::walk::{MAX_ENTRIES, Naming, Plan};
use crate::words::{choose, join};

/// The version of the format that is written.
pub(super) const VERSION: u32 = 1;

/// Texts stand for everything that has a syntax of its own, so that the format does not change
/// with our types. An empty text means that nothing was chosen.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Saved {
    sparsescope: u32,
    tensor: SavedTensor,
    encoding: String,
    element: String,
    compared: Vec<String>,
    /// Left out while it is the first example, unless its tab is open.
    program: Option<Snippet>,
    tab: String,
    walk: String,
    cell: Vec<u64>,
    value: String,
    slice: Vec<u64>,
    target: String,
    step: Option<u64>,
    program_step: Option<u64>,
    names: String,
    from_one: bool,
    interleaved: bool,
    panels: String,
    presenting: bool,
    lesson: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct SavedTensor {
    name: String,
    notes: Vec<String>,
    shape: Vec<u64>,
    element: String,
    count: u64,
    /// Each entry's coordinates and value. A big tensor has `random` instead, or neither.
    entries: Option<Vec<String>>,
    /// The density and the seed.
    random: Vec<String>,
    prunings: Vec<String>,
}

impl Document {
    /// The document as a JSON file. A tensor from a big file is only named.
    ///
    /// ```
    /// use sparsescope::session::Document;
    /// assert_eq!(Document::from_json(&Document::default().to_json())?, Document::default());
    /// # Ok::<(), sparsescope::Error>(())
    /// ```
    pub fn to_json(&self) -> String {
        let (view, plan) = (&self.view, &self.view.plan);
        let is_untouched =
            view.tab != Tab::Slices && *self.snippet == Snippet::new(crate::program::FIRST_EXAMPLE);
        let saved = Saved {
            sparsescope: VERSION,
            tensor: SavedTensor::of(&self.source),
            encoding: self.encoding.to_string(),
            element: join(self.element, ""),
            compared: self.compared.iter().map(Encoding::to_string).collect(),
            program: (!is_untouched).then(|| Snippet::clone(&self.snippet)),
            tab: view.tab.key().to_owned(),
            walk: plan.kind.key().to_owned(),
            cell: plan.cell.clone().unwrap_or_default(),
            value: join(plan.value.map(exact), ""),
            slice: plan.slice.map_or(Vec::new(), |(dim, at)| vec![dim as u64, at]),
            target: join(&plan.target, ""),
            step: view.step.map(|step| step as u64),
            program_step: view.program_step.map(|step| step as u64),
            names: view.naming.names.key().to_owned(),
            from_one: view.naming.from_one,
            interleaved: view.interleaved,
            panels: join(view.panels.iter().map(|panel| panel.key()), " "),
            presenting: view.presenting,
            lesson: view.lesson.clone(),
        };
        serde_json::to_string(&saved).unwrap_or_default()
    }

    /// Reads what [`to_json`](Self::to_json) wrote, in this release or an earlier one.
    pub fn from_json(json: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            sparsescope: u32,
        }
        let damaged = |error: serde_json::Error| {
            Error::new(format!("this is not a sparsescope document, or it is damaged: {error}"))
        };
        check_version(serde_json::from_str::<Header>(json).map_err(damaged)?.sparsescope)?;
        let saved: Saved = serde_json::from_str(json).map_err(damaged)?;
        let source = saved.tensor.into_source()?;
        let rank = source.shape.rank();
        let encoding = |text: &String| {
            text.parse().and_then(|encoding: Encoding| encoding.check_rank(rank).map(|()| encoding))
        };
        let plan = Plan {
            kind: chosen(&saved.walk)?.unwrap_or_default(),
            cell: Some(saved.cell),
            value: chosen(&saved.value)?,
            slice: saved.slice.as_array().map(|&[dim, at]| (dim as usize, at)),
            target: chosen(&saved.target)?,
        };
        let step = |step: Option<u64>| step.map(|step| step.try_into().unwrap_or(usize::MAX));
        let view = View {
            tab: if saved.tab.is_empty() {
                Tab::default()
            } else {
                choose(&Tab::ALL, Tab::key, &saved.tab, "a tab")?
            },
            plan: plan.suited_to(&source.shape),
            step: step(saved.step),
            program_step: step(saved.program_step),
            naming: Naming {
                names: chosen(&saved.names)?.unwrap_or_default(),
                from_one: saved.from_one,
            },
            interleaved: saved.interleaved,
            panels: Panel::list(&saved.panels)?,
            presenting: saved.presenting,
            lesson: saved.lesson,
        };
        let compared = saved.compared.iter().take(64).map(encoding).collect::<Result<Vec<_>>>()?;
        Ok(Self {
            encoding: encoding(&saved.encoding)?,
            element: chosen(&saved.element)?,
            compared: if compared.is_empty() { usual_comparison(rank) } else { compared },
            snippet: Rc::new(
                saved.program.unwrap_or_else(|| Snippet::new(crate::program::FIRST_EXAMPLE)),
            ),
            source: Rc::new(source),
            view,
        })
    }

    /// Whether a link or a saved file would lack the tensor.
    pub fn leaves_tensor_out(&self) -> bool {
        matches!(self.source.recipe.input, Input::File { .. } | Input::Missing)
    }
}

pub(super) fn check_version(version: u32) -> Result<()> {
    if version != VERSION {
        refuse!(
            "this was made by a newer sparsescope, in format version {version}; this one reads version {VERSION}"
        );
    }
    Ok(())
}

impl SavedTensor {
    fn of(source: &Source) -> Self {
        let entry = |Entry { cell, value }| format!("{} {}", join(cell, " "), exact(value));
        let (entries, random) = match &source.recipe.input {
            Input::Tensor(tensor) => (Some(tensor.entries().map(entry).collect()), Vec::new()),
            Input::Random(random) => {
                (None, vec![random.density.to_string(), random.seed.to_string()])
            }
            _ => (None, Vec::new()),
        };
        Self {
            name: source.name.clone(),
            notes: source.notes.clone(),
            shape: source.shape.to_vec(),
            element: source.element.to_string(),
            count: source.entries,
            prunings: source.recipe.prunings.iter().map(Encoding::to_string).collect(),
            entries,
            random,
        }
    }

    fn into_source(self) -> Result<Source> {
        let Self { name, notes, count, .. } = self;
        let (shape, element) = (Shape::new(self.shape)?, self.element.parse()?);
        let entry = |text: &String| {
            let parts = text.rsplit_once(' ').and_then(|(cell, value)| {
                Some((cell.split(' ').map(|at| at.parse().ok()).collect::<Option<_>>()?, value))
            });
            let (cell, value) =
                parts.ok_or_else(|| Error::new(format!("{} is not an entry", quoted(text))))?;
            Ok(Entry { cell, value: value.parse()? })
        };
        let input = match (self.entries, &self.random[..]) {
            (Some(entries), _) if entries.len() > MAX_ENTRIES => {
                refuse!("a document holds at most {MAX_ENTRIES} entries")
            }
            (Some(entries), _) => {
                let entries = entries.iter().map(entry).collect::<Result<Vec<_>>>()?;
                return Ok(Source::held(name, notes, Tensor::typed(shape, element, entries)?));
            }
            (None, [density, seed]) => {
                let seed =
                    seed.parse().map_err(|_| Error::new("the seed is not a whole number"))?;
                Input::Random(Random {
                    shape: shape.clone(),
                    density: density.parse::<Scalar>()?.to_complex().re,
                    seed,
                })
            }
            (None, _) => Input::Missing,
        };
        let prunings = self.prunings.iter().map(|text| text.parse()).collect::<Result<_>>()?;
        Ok(Source {
            name,
            notes,
            shape,
            element,
            entries: count,
            recipe: Recipe { input, prunings },
            alternatives: Vec::new(),
        })
    }
}

/// A value that reads back with the same bits, even if it is -0.
fn exact(value: Scalar) -> String {
    match value {
        Scalar::Real(real) if real == 0.0 => format!("{real:.1}"),
        value => value.to_string(),
    }
}

fn chosen<T: std::str::FromStr<Err = Error>>(text: &str) -> Result<Option<T>> {
    (!text.is_empty()).then(|| text.parse()).transpose()
}
