//! A walk while it is being written: change some slots, then say what happened.

use super::code::{Code, Line};
use super::{
    Board, Delta, Item, Model, Naming, Plan, Row, RowSpan, Side, Step, Subject, Token, Walk,
};
use crate::storage::Array;
use crate::tensor::Scalar;

/// The storage that a walk shows: a side, the step from which it holds, and the storage.
pub(super) type Models = Vec<(Side, usize, Model)>;

/// The end of a row's span while it is on screen.
const STILL_SHOWN: usize = usize::MAX;

pub(super) struct Script {
    pub naming: Naming,
    pub code: Code,
    pub board: Board,
    pub steps: Vec<Step>,
    phases: Vec<(&'static str, usize)>,
    rows: Vec<RowSpan>,
    growing: Option<Side>,
    /// The changes that the next step will make.
    deltas: Vec<Delta>,
    /// How many tokens [`Self::fresh_token`] has given out.
    made: usize,
}

impl Script {
    pub fn new(naming: Naming) -> Self {
        Self {
            naming,
            code: Code::default(),
            board: Board::default(),
            steps: Vec::new(),
            phases: Vec::new(),
            rows: Vec::new(),
            growing: None,
            deltas: Vec::new(),
            made: 0,
        }
    }

    /// Starts a phase with the next step, unless that phase is running.
    pub fn phase(&mut self, name: &'static str) {
        self.phases.pop_if(|(_, start)| *start == self.steps.len());
        if self.phases.last().is_none_or(|(running, _)| *running != name) {
            self.phases.push((name, self.steps.len()));
        }
    }

    /// Shows a row of empty slots from the next step on.
    pub fn show(&mut self, row: Row, len: usize) {
        match self.rows.iter_mut().find(|span| span.row == row && span.steps.end == STILL_SHOWN) {
            Some(span) => span.len = span.len.max(len),
            None => self.rows.push(RowSpan { row, len, steps: self.steps.len()..STILL_SHOWN }),
        }
    }

    /// Empties and hides the rows that `hidden` picks.
    pub fn hide(&mut self, hidden: impl Fn(Row) -> bool) {
        let (now, mut rows) = (self.steps.len(), Vec::new());
        for span in
            self.rows.iter_mut().filter(|span| hidden(span.row) && span.steps.end == STILL_SHOWN)
        {
            span.steps.end = now;
            rows.push(span.row);
        }
        rows.into_iter().for_each(|row| self.fill(row, []));
    }

    /// Shows finished arrays.
    pub fn show_storage(&mut self, side: Side, model: &Model) {
        for array in Array::all(model.encoding()) {
            let len = model.storage.len(array) as usize;
            self.fill(Row::Stored(side, array), (0..len).map(|slot| model.item(side, array, slot)));
            self.show(Row::Stored(side, array), len);
        }
    }

    /// Shows the empty slots of arrays that the steps will fill.
    pub fn show_empty_storage(&mut self, side: Side, model: &Model) {
        self.growing = Some(side);
        for array in Array::all(model.encoding()) {
            self.show(Row::Stored(side, array), model.storage.len(array) as usize);
        }
    }

    /// Writes a slot in the next step.
    pub fn put(&mut self, row: Row, slot: usize, item: Item) {
        self.change(row, slot, Some(Item { written: self.steps.len(), ..item }));
    }

    /// Writes a number that belongs to no entry and stays in its slot.
    pub fn put_number(&mut self, row: Row, slot: usize, number: impl Into<Scalar>) {
        self.put(row, slot, Item::new(number, Token::Born(row, slot)));
    }

    /// Makes `items` the whole content of a row.
    pub fn fill(&mut self, row: Row, items: impl IntoIterator<Item = Item>) {
        let mut len = 0;
        for item in items {
            // An item that stays keeps the step that wrote it.
            let stays = |old: Item| Item { written: item.written, ..old } == item;
            if !self.board.get(row, len).is_some_and(stays) {
                self.put(row, len, item);
            }
            len += 1;
        }
        (len..self.board.row(row).len()).rev().for_each(|slot| self.change(row, slot, None));
    }

    /// The items of a row that has no gaps.
    pub fn items(&self, row: Row) -> Vec<Item> {
        self.board.row(row).iter().flatten().copied().collect()
    }

    /// An identity that nothing else has.
    pub fn fresh_token(&mut self) -> Token {
        self.made += 1;
        Token::Made(self.made)
    }

    /// Ends a step.
    pub fn say(&mut self, line: Line, sentence: String) -> &mut Step {
        let (line, deltas) = (self.code.number_of(line), std::mem::take(&mut self.deltas));
        self.steps.push_mut(Step { sentence, line, deltas, ..Step::default() })
    }

    pub fn finish(self, plan: Plan, models: Models) -> Walk {
        let Self { naming, steps, phases, rows, growing, .. } = self;
        Walk { plan, naming, steps, phases, code: self.code.into_text(), rows, models, growing }
    }

    fn change(&mut self, row: Row, slot: usize, after: Option<Item>) {
        let before = self.board.put(row, slot, after);
        self.deltas.push(Delta { row, slot, before, after });
    }
}

impl Step {
    pub(super) fn about(&mut self, subjects: impl IntoIterator<Item = Subject>) -> &mut Self {
        self.focus.extend(subjects);
        self
    }

    /// Makes the step about a node and all above it, and shows their variables.
    pub(super) fn about_node(
        &mut self,
        model: &Model,
        side: Side,
        naming: Naming,
        level: usize,
        position: usize,
    ) -> &mut Self {
        self.about(model.lineage(side, level, position))
            .with_all(model.variables(naming, level, position))
    }

    /// Makes the step about every slot that it writes.
    pub(super) fn about_writes(&mut self) -> &mut Self {
        let written = self.deltas.iter().filter(|delta| delta.after.is_some());
        self.focus.extend(written.map(|delta| Subject::Slot(delta.row, delta.slot)));
        self
    }

    pub(super) fn with(&mut self, name: &str, value: impl ToString) -> &mut Self {
        self.variables.push((name.to_owned(), value.to_string()));
        self
    }

    pub(super) fn with_all(&mut self, variables: Vec<(String, String)>) -> &mut Self {
        self.variables.extend(variables);
        self
    }
}
