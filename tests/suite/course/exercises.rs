//! Exercises can be solved, and a wrong answer leads to its slot and to the step that explains it.

use sparsescope::course::{Exercise, Figure, Input, Kind, Layout, PICKED, Page, Table};
use sparsescope::walk::{Row, Side};
use sparsescope::words::{join, plain};

use super::facts;

fn exercises(kind: Kind) -> impl Iterator<Item = Exercise> {
    (0..28).chain([u32::MAX]).map(move |seed| Exercise::new(kind, seed).unwrap())
}

/// Each slot of an answer, as its table and its place there.
fn slots(exercise: &Exercise) -> Vec<(&Table, usize)> {
    let tables = exercise.tables.iter().filter(|table| table.input != Input::Read);
    tables.flat_map(|table| (0..table.slots.len()).map(move |slot| (table, slot))).collect()
}

/// The step that is offered when a slot of the solution is spoilt, and the last one as well.
fn step_for(exercise: &Exercise, at: usize) -> Figure {
    let mut answer = exercise.solution();
    for slot in std::collections::BTreeSet::from([at, answer.len() - 1]) {
        let is_picked = answer[slot] == PICKED;
        answer[slot] = if is_picked { "" } else { "77" }.to_owned();
    }
    let mistake = exercise.mark(&answer).unwrap_err();
    assert_eq!(mistake.slot, Some(at), "{}", mistake.hint);
    mistake.step.unwrap()
}

#[test]
fn the_solution_is_right_and_a_blank_or_garbled_answer_is_not() {
    for exercise in Kind::ALL.into_iter().flat_map(exercises) {
        assert!(exercise.mark(&exercise.solution()).is_ok(), "{}", exercise.task);
        assert!(exercise.mark(&exercise.blank()).is_err(), "{}", exercise.task);
        assert!(exercise.mark(&[]).is_err(), "{}", exercise.task);
        if slots(&exercise)[0].0.input == Input::Type {
            assert_eq!(exercise.mark(&vec!["é(".to_owned(); 99]).unwrap_err().slot, Some(0));
        }
    }
}

#[test]
fn a_wrong_slot_leads_to_the_step_that_writes_it() {
    for exercise in exercises(Kind::Arrays).take(8) {
        for (at, (table, slot)) in slots(&exercise).into_iter().enumerate() {
            let Layout::Array(array) = table.layout else { panic!("{table:?}") };
            let document = facts::document(&step_for(&exercise, at)).unwrap();
            let step = &facts::walk(&document).unwrap().steps[document.view.step.unwrap()];
            let place = (Row::Stored(Side::Source, array), slot);
            let delta = step.deltas.iter().rfind(|delta| (delta.row, delta.slot) == place);
            let written = delta.and_then(|delta| delta.after).map(|item| item.number.to_string());
            assert_eq!(written.as_ref(), Some(&exercise.solution()[at]), "{}", step.sentence);
        }
    }
}

#[test]
fn a_wrong_cell_is_looked_up() {
    for exercise in exercises(Kind::Tensor) {
        let document = facts::document(&step_for(&exercise, 9)).unwrap();
        let cell = facts::walk(&document).unwrap().plan.cell.clone().unwrap();
        assert_eq!(document.source.shape.flatten(&cell), 9);
    }
}

#[test]
fn a_missed_cell_of_a_slice_leads_to_the_element_that_lands_there() {
    for exercise in exercises(Kind::Slice) {
        let at = exercise.solution().iter().rposition(|slot| slot == PICKED).unwrap();
        let document = facts::document(&step_for(&exercise, at)).unwrap();
        let step = facts::run(&document).unwrap().0.step(document.view.program_step.unwrap());
        let result = step.cards.iter().find(|card| card.is_result).unwrap();
        assert_eq!(result.lit.map(|lit| lit.0), Some(at), "{}", step.sentence);
    }
}

#[test]
fn only_one_pick_is_right_and_the_others_are_explained() {
    for kind in [Kind::Corrupt, Kind::Copy] {
        for exercise in exercises(kind).take(10) {
            for at in 0..exercise.blank().len() {
                let mut answer = exercise.blank();
                answer[at] = PICKED.to_owned();
                let marked = exercise.mark(&answer);
                assert_eq!(marked.is_ok(), answer == exercise.solution());
                let Err(mistake) = marked else { continue };
                assert_eq!(mistake.slot, Some(at));
                let document = facts::document(&mistake.step.unwrap()).unwrap();
                let facts = facts::of(&document, true).unwrap();
                assert!(kind != Kind::Copy || facts["copies"] == "1");
            }
        }
    }
}

#[test]
fn a_budget_needs_more_than_narrow_widths() {
    let narrow = "#sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j : compressed), posWidth = 8, crdWidth = 8 }>";
    for exercise in exercises(Kind::Budget) {
        for text in [narrow, "dense", "coo"] {
            let mistake = exercise.mark(&[text.to_owned()]).unwrap_err();
            let facts = facts::of(&facts::document(&mistake.step.unwrap()).unwrap(), true).unwrap();
            assert!(mistake.hint.starts_with(&format!("That takes {} bytes", facts["bytes"])));
        }
        for text in ["bsr:100000x100000", "(i) -> (i : dense)", "(i, j) -> (i : dense"] {
            assert_eq!(exercise.mark(&[text.to_owned()]).unwrap_err().step, None);
        }
    }
}

/// Links that were handed to a class keep their exercises.
#[test]
fn seeds_keep_their_exercises() {
    let sheet = |kind: Kind| {
        let (name, exercise) = (Page::Exercise(kind, 7), Exercise::new(kind, 7).unwrap());
        assert_eq!(name.to_string().parse(), Ok(name));
        let table = |table: &Table| format!("{}: {}", table.title, table.slots.join("|"));
        let (tables, solution) =
            (join(exercise.tables.iter().map(table), "\n"), exercise.solution());
        let why = exercise.mark(&solution).unwrap();
        plain(&format!("{name}\n{}\n{tables}\n=> {}\n{why}", exercise.task, solution.join("|")))
    };
    insta::assert_snapshot!(join(Kind::ALL.map(sheet), "\n\n"));
    for name in ["nothing", "arrays/", "arrays/-1", "csr/1", "arrays/99999999999"] {
        assert!(name.parse::<Page>().is_err(), "{name}");
    }
}
