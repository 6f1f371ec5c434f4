//! What all kinds of exercise have in common.

use fastrand::Rng;

use super::{Input, Table, arrays, budget, copy, corrupt, slice, tensor};
use crate::error::{Result, refuse};

/// The kinds of exercise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Kind {
    Arrays,
    Tensor,
    Corrupt,
    Budget,
    Slice,
    Copy,
}

/// A question, which is the same on every machine for a given kind and seed.
pub struct Exercise {
    /// What to do, with `**bold**` and `` `code` `` marked.
    pub task: String,
    /// What is given, and the slots to answer in.
    pub tables: Vec<Table>,
    question: Box<dyn Question>,
}

/// A sentence on why an answer is right, or its first mistake.
pub type Marked = std::result::Result<String, Mistake>;

/// The attributes of a `<sparse-scope>` element.
pub type Figure = Vec<(&'static str, String)>;

/// What is wrong with an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// The first wrong slot of the answer.
    pub slot: Option<usize>,
    /// A hint that does not give the answer away.
    pub hint: String,
    /// The step that explains it, unless the answer could not be read.
    pub step: Option<Figure>,
}

/// One kind's part of an exercise.
pub(super) trait Question {
    fn task(&self) -> String;
    fn tables(&self) -> Vec<Table>;
    fn solution(&self) -> Vec<String>;
    /// `answer` has a trimmed text for every slot.
    fn mark(&self, answer: &[String]) -> Marked;
}

impl Kind {
    /// Every kind, in the order of the course.
    pub const ALL: [Self; 6] =
        [Self::Arrays, Self::Tensor, Self::Corrupt, Self::Budget, Self::Slice, Self::Copy];

    /// The kind's name in a link.
    pub fn key(self) -> &'static str {
        ["arrays", "tensor", "corrupt", "budget", "slice", "copy"][self as usize]
    }

    /// The kind's name on the page.
    pub fn title(self) -> &'static str {
        match self {
            Self::Arrays => "Fill in the arrays",
            Self::Tensor => "Draw the tensor",
            Self::Corrupt => "Find the corrupt slot",
            Self::Budget => "Beat the budget",
            Self::Slice => "Place the slice",
            Self::Copy => "Say which op copies",
        }
    }

    /// What it asks.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Arrays => "From a matrix and an encoding to its storage.",
            Self::Tensor => "From storage back to the matrix.",
            Self::Corrupt => "One number breaks a rule of its level.",
            Self::Budget => "Find an encoding under so many bytes.",
            Self::Slice => "From offsets, sizes and strides to cells.",
            Self::Copy => "One write cannot happen in place.",
        }
    }
}

impl Exercise {
    /// Sets an exercise. Successive seeds take the formats in turn.
    pub fn new(kind: Kind, seed: u32) -> Result<Self> {
        // Never draw a `usize`, whose width, and so the draw, differs in the browser.
        let rng = &mut Rng::with_seed(u64::from(seed) << 8 | kind as u64);
        let turn = seed.saturating_sub(1) as usize;
        let question: Box<dyn Question> = match kind {
            Kind::Arrays => Box::new(arrays::FillIn::new(rng, turn)?),
            Kind::Tensor => Box::new(tensor::Draw::new(rng, turn)?),
            Kind::Corrupt => Box::new(first_fair(|| corrupt::Corrupt::new(rng, turn))?),
            Kind::Budget => Box::new(first_fair(|| budget::Budget::new(rng, turn))?),
            Kind::Slice => Box::new(slice::Place::new(rng)?),
            Kind::Copy => Box::new(first_fair(|| copy::WhichCopies::new(rng))?),
        };
        Ok(Self { task: question.task(), tables: question.tables(), question })
    }

    /// The answer before the reader has done anything.
    pub fn blank(&self) -> Vec<String> {
        let slots = |table: &Table| match table.input {
            Input::Read => Vec::new(),
            Input::Type => table.slots.clone(),
            Input::PickOne | Input::PickMany => vec![String::new(); table.slots.len()],
        };
        self.tables.iter().flat_map(slots).collect()
    }

    /// A right answer.
    pub fn solution(&self) -> Vec<String> {
        self.question.solution()
    }

    /// Marks an answer. Slots that it lacks are taken to be empty.
    pub fn mark(&self, answer: &[String]) -> Marked {
        let text = |slot| answer.get(slot).map_or("", |text: &String| text.trim()).to_owned();
        self.question.mark(&(0..self.blank().len()).map(text).collect::<Vec<_>>())
    }
}

impl Mistake {
    pub(super) fn at(slot: usize, hint: String, step: Option<Figure>) -> Self {
        Self { slot: Some(slot), hint, step }
    }

    pub(super) fn nothing_picked(what: &str) -> Self {
        Self { slot: None, hint: format!("Pick a {what} first."), step: None }
    }
}

/// The figure of a program at a step, which counts from 0.
pub(super) fn program_figure(text: &str, step: usize) -> Figure {
    vec![("program", text.to_owned()), ("step", (step + 1).to_string())]
}

/// Draws until the engine finds that a question has one clear answer.
fn first_fair<Q>(mut draw: impl FnMut() -> Result<Option<Q>>) -> Result<Q> {
    for _ in 0..500 {
        if let Some(question) = draw()? {
            return Ok(question);
        }
    }
    refuse!("this number gives no exercise; try another")
}
