//! Walks: the events of a storage algorithm, turned into steps that can be played either way.
//!
//! A step has a sentence, a line of pseudo-code and the small changes that it makes to the arrays
//! on screen. Nothing here computes storage: each walk runs the engine and describes what it saw.
//!
//! The walks are in `build`, `read`, `insert`, `set` and `convert`. Each writes a `Script`, and
//! leaves the steps that they have in common to `listing`, `reader` and `writer`.

mod board;
mod build;
mod code;
mod convert;
mod insert;
mod limits;
mod listing;
mod model;
mod names;
mod plan;
mod read;
mod reader;
mod script;
mod set;
mod writer;

use std::ops::Range;

pub use board::{Board, Delta, EntryId, Item, Row, Side, Subject, Token};
pub use limits::{LIMITS, MAX_ENTRIES, corner_of, fits_arrays, fits_tensor};
pub use model::Model;
pub(crate) use names::variable;
pub use names::{Names, Naming};
pub use plan::{Plan, WalkKind};

use self::script::{Models, Script};
use crate::encoding::Encoding;
use crate::error::{Result, refuse};
use crate::limits::MemoryLimit;
use crate::storage::{CoordinateList, Event};
use crate::tensor::{ElementType, Tensor};

/// A recorded run of one algorithm.
///
/// ```
/// use sparsescope::walk::{Naming, Plan, Walk};
/// let tensor: sparsescope::Tensor = "[[0, 7]]".parse()?;
/// let walk = Walk::record(&tensor, &"csr".parse()?, tensor.element(), &Plan::default(), Naming::default())?;
/// assert!(walk.steps.iter().any(|step| step.plain().starts_with("Entry (0, 1) stores its value 7")));
/// # Ok::<(), sparsescope::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Walk {
    /// What was asked for, with every default filled in.
    pub plan: Plan,
    /// How the sentences name things.
    pub naming: Naming,
    /// The steps; there is at least one.
    pub steps: Vec<Step>,
    /// The name and the first step of each phase.
    pub phases: Vec<(&'static str, usize)>,
    /// Pseudo-code for this algorithm on this encoding.
    pub code: Vec<String>,
    /// Each row that is ever on screen.
    pub rows: Vec<RowSpan>,
    /// The storage on screen.
    models: Models,
    /// The side whose arrays start empty and are filled by the steps.
    pub growing: Option<Side>,
}

/// [`Walk::record`] or [`Walk::record_build`].
pub type Recorder = fn(&Tensor, &Encoding, ElementType, &Plan, Naming) -> Result<Walk>;

/// One step of a walk.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    /// One sentence, with `**bold**` and `` `code` `` marked as in Markdown.
    pub sentence: String,
    /// The line of [`Walk::code`] that ran.
    pub line: Option<usize>,
    /// The variables of that line, and their values.
    pub variables: Vec<(String, String)>,
    /// What the step changes.
    pub deltas: Vec<Delta>,
    /// What the step is about.
    pub focus: Vec<Subject>,
}

/// A row of slots, and the steps during which it is on screen.
#[derive(Clone, Debug, PartialEq)]
pub struct RowSpan {
    /// Which row.
    pub row: Row,
    /// How many slots it has room for.
    pub len: usize,
    /// The steps that show it.
    pub steps: Range<usize>,
}

impl Walk {
    /// Runs and describes the algorithm of `plan`, for a tensor small enough to draw.
    pub fn record(
        tensor: &Tensor,
        encoding: &Encoding,
        element: ElementType,
        plan: &Plan,
        naming: Naming,
    ) -> Result<Self> {
        let (list, model, events) = build(tensor, encoding, element)?;
        let plan = plan.completed(&model)?;
        let mut script = Script::new(naming);
        let models = match plan.kind {
            WalkKind::Build => build::narrate(&mut script, tensor, model, &events),
            WalkKind::Enumerate => read::enumerate(&mut script, model),
            WalkKind::Locate => read::locate(&mut script, model, &plan)?,
            WalkKind::Scan => read::scan(&mut script, model, &plan)?,
            WalkKind::Spmv => read::multiply(&mut script, model)?,
            WalkKind::Insert => insert::in_order(&mut script, &list, &plan)?,
            WalkKind::Workspace => insert::through_workspace(&mut script, &list)?,
            WalkKind::Set => set::narrate(&mut script, model, &plan)?,
            WalkKind::Convert => convert::narrate(&mut script, model, &plan)?,
        };
        Ok(script.finish(plan, models))
    }

    /// Like [`record`](Self::record), but it builds whatever the plan. A module that calls only this
    /// one leaves the other algorithms out of its download.
    pub fn record_build(
        tensor: &Tensor,
        encoding: &Encoding,
        element: ElementType,
        _: &Plan,
        naming: Naming,
    ) -> Result<Self> {
        let (_, model, events) = build(tensor, encoding, element)?;
        let mut script = Script::new(naming);
        let models = build::narrate(&mut script, tensor, model, &events);
        Ok(script.finish(Plan::default(), models))
    }

    /// A walk of one step that shows finished storage.
    pub fn still(model: Model, naming: Naming) -> Self {
        let mut script = Script::new(naming);
        script.show_storage(Side::Source, &model);
        script.say(code::Line::None, String::new());
        script.finish(Plan::default(), vec![(Side::Source, 0, model)])
    }

    /// The index of the last step.
    pub fn last(&self) -> usize {
        self.steps.len() - 1
    }

    /// The storage of one side, as of a step.
    pub fn model(&self, side: Side, step: usize) -> Option<&Model> {
        let current = self.models.iter().rfind(|(of, from, _)| *of == side && *from <= step);
        current.map(|(.., model)| model)
    }

    /// The side that the walk is about, and its storage as of a step.
    pub fn main(&self, step: usize) -> (Side, &Model) {
        let (side, _, first) = &self.models[0];
        let side = self.growing.unwrap_or(*side);
        (side, self.model(side, step).unwrap_or(first))
    }

    /// The last step after the first that wrote a slot, or else the first that is about the subject.
    pub fn step_about(&self, subject: Subject) -> Option<usize> {
        let writes = |step: &Step| {
            step.deltas.iter().any(|delta| {
                delta.after.is_some() && Subject::Slot(delta.row, delta.slot) == subject
            })
        };
        let written = self.steps.iter().rposition(writes).filter(|step| *step > 0);
        written.or_else(|| self.steps.iter().position(|step| step.focus.contains(&subject)))
    }
}

impl Step {
    /// The sentence without its marks.
    pub fn plain(&self) -> String {
        crate::words::plain(&self.sentence)
    }
}

/// Builds the arrays that every walk starts from, and keeps what happened.
fn build(
    tensor: &Tensor,
    encoding: &Encoding,
    element: ElementType,
) -> Result<(CoordinateList, Model, Vec<Event>)> {
    if !fits_tensor(tensor) {
        refuse!("{}", limits::too_big(tensor));
    }
    let mut events = Vec::new();
    let list = CoordinateList::new(tensor, encoding, element, MemoryLimit::PAGE, &mut events)?;
    limits::admit(list.cost().slots())?;
    let model = Model::new(list.build(&mut events)?);
    Ok((list, model, events))
}
