//! How a document is being looked at. Undo leaves all of this alone.

use crate::error::Result;
use crate::tensor::Shape;
use crate::walk::{Naming, Plan};
use crate::words::choose;

/// The open tab, and where each tab is at.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    /// The open tab.
    pub tab: Tab,
    /// The walk.
    pub plan: Plan,
    /// The step of the walk, or `None` for its last.
    pub step: Option<usize>,
    /// The step of the program, or `None` for the one that is most worth seeing.
    pub program_step: Option<usize>,
    /// The names of the arrays, and where coordinates count from.
    pub naming: Naming,
    /// Whether COO's coordinates are shown as one buffer.
    pub interleaved: bool,
    /// The panels that were chosen. If there are none, the usual ones are shown.
    pub panels: Vec<Panel>,
    /// Whether only the panels are shown, in large type.
    pub presenting: bool,
    /// The open lesson or exercise, such as `csr` or `arrays/7`. The list of all if empty.
    pub lesson: String,
}

/// The page's tabs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Tab {
    #[default]
    Storage,
    Slices,
    Compare,
    Lessons,
}

/// The parts of a picture that can be left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Panel {
    Tensor,
    Levels,
    Arrays,
    Walk,
    Program,
    Tensors,
    Memory,
    Why,
    Timeline,
}

impl Tab {
    /// Every tab, in order.
    pub const ALL: [Self; 4] = [Self::Storage, Self::Slices, Self::Compare, Self::Lessons];

    /// The tab's name on the page.
    pub fn title(self) -> &'static str {
        ["Storage", "Slices & buffers", "Compare formats", "Lessons"][self as usize]
    }

    /// The tab's name in a saved document.
    pub fn key(self) -> &'static str {
        ["storage", "slices", "compare", "lessons"][self as usize]
    }

    /// The panels that the tab has.
    pub fn panels(self) -> &'static [Panel] {
        use Panel::*;
        match self {
            Self::Storage => &[Tensor, Levels, Arrays, Walk, Timeline],
            Self::Slices => &[Program, Tensors, Memory, Why, Timeline],
            Self::Compare | Self::Lessons => &[],
        }
    }
}

impl Panel {
    /// Every panel.
    pub const ALL: [Self; 9] = {
        use Panel::*;
        [Tensor, Levels, Arrays, Walk, Program, Tensors, Memory, Why, Timeline]
    };

    /// Those of a figure for which none were chosen.
    pub const OF_A_FIGURE: [Self; 6] =
        [Self::Tensor, Self::Arrays, Self::Program, Self::Tensors, Self::Memory, Self::Timeline];

    /// The panel's name.
    pub fn key(self) -> &'static str {
        ["tensor", "levels", "arrays", "walk", "program", "tensors", "memory", "why", "timeline"]
            [self as usize]
    }

    /// Reads names with spaces or commas between them.
    pub fn list(text: &str) -> Result<Vec<Self>> {
        let names = text.split([' ', ',']).filter(|name| !name.is_empty());
        names.map(|name| choose(&Self::ALL, Self::key, name, "a panel")).collect()
    }
}

impl View {
    /// Whether a panel was chosen, or none of its tab was.
    pub fn shows(&self, panel: Panel) -> bool {
        self.panels.contains(&panel)
            || !self
                .tab
                .panels()
                .iter()
                .any(|own| *own != Panel::Timeline && self.panels.contains(own))
    }

    /// The view with a panel of the open tab shown or hidden.
    pub fn with_panel(&self, panel: Panel, on: bool) -> Self {
        let is_kept = |other: &Panel| match self.tab.panels().contains(other) {
            true if *other == panel => on,
            true => self.shows(*other),
            false => self.panels.contains(other),
        };
        Self { panels: Panel::ALL.into_iter().filter(is_kept).collect(), ..self.clone() }
    }

    /// The step of the open tab.
    pub fn step_mut(&mut self) -> &mut Option<usize> {
        if self.tab == Tab::Slices { &mut self.program_step } else { &mut self.step }
    }

    /// The view of a changed document: the same walk, at its end.
    pub(super) fn after_edit(&self, shape: &Shape) -> Self {
        Self { plan: self.plan.suited_to(shape), step: None, ..self.clone() }
    }
}
