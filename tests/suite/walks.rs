//! Walks replay to the unwatched result, in both directions, and can be drawn at every step.

use insta::assert_snapshot;
use proptest::prelude::*;
use sparsescope::encoding::Preset;
use sparsescope::scene::{self, Frame};
use sparsescope::storage::Array;
use sparsescope::walk::{Board, Naming, Plan, Row, Side, Walk, WalkKind};
use sparsescope::{MemoryLimit, Scalar, Storage};

use crate::command::transcript;
use crate::random::{Case, arrays, case, seeded};
use crate::storage::inserted;

fn record(case: &Case, kind: WalkKind) -> sparsescope::Result<Walk> {
    let plan = Plan {
        kind,
        cell: Some(case.cell.clone()),
        value: Some(11.into()),
        slice: Some((case.cell.len() - 1, case.cell[case.cell.len() - 1])),
        target: Some(case.other.clone()),
    };
    Walk::record(&case.tensor, &case.encoding, case.tensor.element(), &plan, Naming::default())
}

fn numbers(board: &Board, row: Row) -> Vec<Scalar> {
    board.row(row).iter().map(|item| item.expect("a finished row has no gaps").number).collect()
}

fn whole(row: Vec<Scalar>) -> Vec<i64> {
    row.into_iter().map(|number| number.to_whole().unwrap()).collect()
}

/// What the algorithm leaves when nobody watches, or `None` if it refuses.
fn unwatched(case: &Case, kind: WalkKind) -> Option<(Side, Storage)> {
    let (storage, limit) = (case.storage(), MemoryLimit::PAGE);
    match kind {
        WalkKind::Set => {
            Some((Side::Source, storage.with_cell(&case.cell, 11.into(), limit, &mut ()).ok()?))
        }
        WalkKind::Convert => {
            Some((Side::Target, storage.convert(&case.other, limit, &mut ()).ok()?))
        }
        WalkKind::Insert => Some((Side::Source, inserted(&storage, Some(&case.cell)).ok()?)),
        WalkKind::Workspace => {
            // A workspace has one slot per coordinate, so duplicates add up in it.
            let unique = Preset::Csf.encoding(case.cell.len()).unwrap();
            let summed = Storage::build(&case.tensor, &unique).unwrap().to_tensor(&mut ());
            Some((Side::Source, Storage::build(&summed, &case.encoding).ok()?))
        }
        WalkKind::Spmv if case.cell.len() != 2 => None,
        _ => Some((Side::Source, storage)),
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn replaying_gives_the_unwatched_result(case in case()) {
        for kind in WalkKind::ALL {
            let (walk, want) = match (record(&case, kind), unwatched(&case, kind)) {
                (Ok(walk), Some(want)) => (walk, want),
                (Err(_), None) => continue,
                (walk, _) => return Err(TestCaseError::fail(format!("{kind:?}: {:?}", walk.err()))),
            };
            let ((side, storage), mut board) = (want, Board::default());
            board.seek(&walk, walk.last());
            let shown = Array::all(storage.encoding()).into_iter().map(|array| numbers(&board, Row::Stored(side, array)));
            prop_assert_eq!(shown.collect::<Vec<_>>(), arrays(&storage), "{:?}", kind);
            match kind {
                WalkKind::Enumerate => {
                    let values = storage.to_tensor(&mut ()).entries().map(|entry| entry.value).collect();
                    prop_assert_eq!(whole(numbers(&board, Row::ListValues)), whole(values));
                }
                WalkKind::Spmv => {
                    let y = storage.multiply(&numbers(&board, Row::X), &mut ()).unwrap();
                    prop_assert_eq!(whole(numbers(&board, Row::Y)), whole(y));
                }
                _ => {}
            }
        }
    }

    #[test]
    fn stepping_back_restores_each_state(case in case(), kind in prop::sample::select(&WalkKind::ALL)) {
        let Ok(walk) = record(&case, kind) else { return Ok(()) };
        let mut board = Board::default();
        let states: Vec<Board> = (0..=walk.last()).map(|step| { board.seek(&walk, step); board.clone() }).collect();
        for (step, state) in states.iter().enumerate().rev() {
            board.seek(&walk, step);
            prop_assert_eq!(&board, state);
        }
    }

    #[test]
    fn every_step_has_a_sentence_and_a_picture(case in case(), kind in prop::sample::select(&WalkKind::ALL)) {
        let Ok(walk) = record(&case, kind) else { return Ok(()) };
        let mut board = Board::default();
        for (step, told) in walk.steps.iter().enumerate() {
            prop_assert!(told.plain().ends_with('.') && told.line.is_none_or(|line| line < walk.code.len()), "{:?}", told);
            board.seek(&walk, step);
            let frame = Frame { walk: &walk, step, board: &board };
            let grid = scene::grid(&case.tensor, &case.encoding, walk.naming, Some(frame), 300.0);
            for scene in [grid, scene::tree(frame, 600.0), scene::arrays(frame, step % 2 == 0, 600.0)] {
                prop_assert!(scene.shapes.is_sorted_by(|a, b| a.id < b.id), "two shapes share an id at step {}", step);
                for (_, subject) in scene.targets().skip(step % 7).step_by(7) {
                    prop_assert!(scene::light(frame, subject).contains(&subject));
                    prop_assert!(scene::caption(frame, subject).is_none_or(|caption| caption.ends_with('.')));
                }
            }
        }
    }
}

#[test]
fn sentences_of_each_walk() {
    let trace = |kind: WalkKind| {
        transcript(
            &["trace", "-", "-f", "csr", "--walk", kind.key()],
            "[[0, 1, 2], [0, 0, 0], [3, 0, 4]]",
        )
    };
    assert_snapshot!(WalkKind::ALL.map(trace).join("\n"));
}

#[test]
fn sentences_of_other_formats_and_names() {
    let (matrix, cube) = ("[[1, 0, 0], [0, 2, 3]]", "[[[0, 1], [0, 0]], [[2, 0], [0, 3]]]");
    let cycle = "(i, j, k) -> (k : compressed, i : compressed, j : compressed)";
    assert_snapshot!(
        [
            transcript(&["trace", "-", "-f", "coo", "--names", "mlir"], matrix),
            transcript(&["trace", "-", "-f", "bsr", "--names", "scipy", "--from-one"], matrix),
            transcript(&["trace", "-", "-f", cycle], cube),
            transcript(&["trace", "-", "-f", "csr", "--walk", "convert", "--to", "dcsc"], matrix),
        ]
        .join("\n")
    );
}
