//! What lights up with what.

use std::collections::BTreeSet;

use super::Frame;
use crate::encoding::LevelKind;
use crate::storage::Array::{Coordinates, Positions, Values};
use crate::walk::{Model, Row, Side, Subject};

/// The subjects that are highlighted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lit(BTreeSet<Subject>);

impl Lit {
    /// Whether a subject is highlighted.
    pub fn contains(&self, subject: &Subject) -> bool {
        self.0.contains(subject)
    }

    /// The subjects, in order.
    pub fn iter(&self) -> impl Iterator<Item = Subject> {
        self.0.iter().copied()
    }

    fn insert(&mut self, subject: Subject) {
        self.0.insert(subject);
    }

    fn extend(&mut self, subjects: impl IntoIterator<Item = Subject>) {
        subjects.into_iter().for_each(|subject| self.insert(subject));
    }
}

/// One by one, since a set that is collected brings a sort of its own into the download.
impl FromIterator<Subject> for Lit {
    fn from_iter<I: IntoIterator<Item = Subject>>(subjects: I) -> Self {
        let mut lit = Self::default();
        lit.extend(subjects);
        lit
    }
}

/// A subject and its counterparts in every panel.
pub fn light(frame: Frame, subject: Subject) -> Lit {
    let mut lit = Lit::from_iter([subject]);
    let (side, nodes) = match subject {
        Subject::Cell(_) | Subject::Handle(_) => return light_cells(frame, &lit),
        Subject::Node(side, level, position)
        | Subject::Slot(Row::Stored(side, Coordinates(level)), position) => {
            (side, Some((level, position)))
        }
        Subject::Slot(Row::Stored(side, Values), slot) => {
            (side, frame.walk.model(side, frame.step).map(|model| (model.depth() - 1, slot)))
        }
        Subject::Slot(Row::Stored(side, Positions(level)), slot) => {
            let Some(model) = frame.walk.model(side, frame.step) else { return lit };
            if level == 0 {
                (0..model.tree.levels[0].len())
                    .for_each(|position| descend(&mut lit, side, model, 0, position));
            }
            let parents = level.checked_sub(1).map(|above| (above, model.tree.levels[above].len()));
            (
                side,
                parents.and_then(|(above, len)| {
                    Some((above, (slot / slots_per_parent(model, level)).min(len.checked_sub(1)?)))
                }),
            )
        }
        Subject::Slot(row, slot) => {
            lit.extend(
                frame
                    .board
                    .get(row, slot)
                    .and_then(|item| item.token.entry())
                    .map(|entry| Subject::Cell(entry.cell)),
            );
            lit.extend(light_cells(frame, &lit).iter());
            return lit;
        }
    };
    if let Some((model, (level, position))) = frame.walk.model(side, frame.step).zip(nodes)
        && position < model.tree.levels[level].len()
    {
        ascend(&mut lit, side, model, level, position);
        descend(&mut lit, side, model, level, position);
    }
    let elsewhere = light_cells(frame, &lit);
    lit.extend(elsewhere.iter().filter(|other| side_of(*other) != Some(side)));
    lit
}

/// The cells among `subjects`, and all that holds or leads to them in this frame.
pub fn light_cells(frame: Frame, subjects: &Lit) -> Lit {
    let mut lit: Lit =
        subjects.iter().filter(|subject| matches!(subject, Subject::Cell(_))).collect();
    let wanted = |cell: u32| subjects.contains(&Subject::Cell(cell));
    for side in [Side::Source, Side::Target] {
        let Some(model) = frame.walk.model(side, frame.step) else { continue };
        for slot in (0..model.tree.leaves.len())
            .filter(|slot| model.entry(*slot).is_some_and(|entry| wanted(entry.cell)))
        {
            ascend(&mut lit, side, model, model.depth() - 1, slot);
            lit.insert(Subject::Slot(Row::Stored(side, Values), slot));
        }
    }
    for span in frame.walk.rows.iter().filter(|span| !matches!(span.row, Row::Stored(..))) {
        let slots = frame.board.row(span.row).iter().enumerate();
        let holding = slots.filter(|(_, item)| {
            item.and_then(|item| item.token.entry()).is_some_and(|entry| wanted(entry.cell))
        });
        lit.extend(holding.map(|(slot, _)| Subject::Slot(span.row, slot)));
    }
    lit
}

pub(super) fn slots_per_parent(model: &Model, level: usize) -> usize {
    1 + usize::from(model.storage.map().kind(level) == LevelKind::LooseCompressed)
}

/// Lights a node and those above it, each with its coordinate and the positions that bound it.
fn ascend(lit: &mut Lit, side: Side, model: &Model, level: usize, position: usize) {
    for (level, position) in model.tree.lineage(level, position) {
        lit.extend([
            Subject::Node(side, level, position),
            Subject::Slot(Row::Stored(side, Coordinates(level)), position),
        ]);
        bound(lit, side, model, level, model.tree.levels[level][position].parent);
    }
}

/// Lights a node and all under it, down to the cells.
fn descend(lit: &mut Lit, side: Side, model: &Model, level: usize, position: usize) {
    lit.extend([
        Subject::Node(side, level, position),
        Subject::Slot(Row::Stored(side, Coordinates(level)), position),
    ]);
    if level + 1 == model.depth() {
        lit.insert(Subject::Slot(Row::Stored(side, Values), position));
        lit.extend(model.entry(position).map(|entry| Subject::Cell(entry.cell)));
        return;
    }
    bound(lit, side, model, level + 1, position);
    model.tree.levels[level][position]
        .children
        .clone()
        .for_each(|child| descend(lit, side, model, level + 1, child));
}

fn bound(lit: &mut Lit, side: Side, model: &Model, level: usize, parent: usize) {
    let first = parent * slots_per_parent(model, level);
    lit.extend(
        [first, first + 1].map(|slot| Subject::Slot(Row::Stored(side, Positions(level)), slot)),
    );
}

fn side_of(subject: Subject) -> Option<Side> {
    match subject {
        Subject::Node(side, ..) | Subject::Slot(Row::Stored(side, _), _) => Some(side),
        _ => None,
    }
}
