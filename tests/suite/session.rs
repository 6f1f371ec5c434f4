//! Edits, undo and the worker's requests, without a browser.

use sparsescope::encoding::Preset;
use sparsescope::session::{
    Desk, EXAMPLES, Edit, Enclosed, History, Input, Request, Response, Source,
};
use sparsescope::storage::Array;
use sparsescope::tensor::Random;
use sparsescope::{ElementType, Storage};

fn source(literal: &str) -> Edit {
    Edit::Source(Source::held("a".to_owned(), Vec::new(), literal.parse().unwrap()))
}

#[test]
fn every_example_can_be_drawn_in_its_format() {
    for example in &EXAMPLES {
        Storage::build(example.source().drawable().unwrap(), &example.encoding()).unwrap();
    }
}

#[test]
fn a_new_tensor_keeps_the_encoding_if_its_rank_fits() {
    let mut history = History::default();
    history.edit(Edit::Preset(Preset::Dcsc)).unwrap();
    for (literal, preset) in
        [("[[1]]", Preset::Dcsc), ("[[[1]]]", Preset::Csf), ("[[2]]", Preset::Csr)]
    {
        history.edit(source(literal)).unwrap();
        assert_eq!(Preset::of(&history.document().encoding), Some(preset));
    }
}

#[test]
fn a_refused_edit_leaves_no_trace_and_undo_brings_dropped_entries_back() {
    let mut history = History::default();
    assert_eq!(
        history.edit(Edit::Text("(i, j) -> (i : dense,\nj : spar".into())).unwrap_err().line(),
        Some(2)
    );
    assert_eq!(history.can_go(), (false, false));
    history.edit(Edit::Resize("2x2".parse().unwrap())).unwrap();
    assert_eq!(history.document().source.entries, 2);
    history.undo();
    assert_eq!((history.document().source.entries, history.can_go()), (8, (false, true)));
}

#[test]
fn the_worker_keeps_its_last_good_arrays() {
    let mut desk = Desk::default();
    let mut ask = |request| {
        desk.answer(
            request,
            &mut Enclosed { file: None, shares: Vec::new(), out: &mut std::io::sink() },
        )
    };
    let random = Random { shape: "1000000x1000000".parse().unwrap(), density: 2e-9, seed: 1 };
    ask(Request::Open(Input::Random(random).into()));
    ask(Request::Build("dcsr".parse().unwrap(), ElementType::F64));
    let Response::Built(built) = ask(Request::Build("dense".parse().unwrap(), ElementType::F64))
    else {
        panic!()
    };
    assert_eq!(built.appraisal.cost.unwrap().bytes(), 8_000_000_000_000);
    let Response::Window(window) = ask(Request::Window(Array::Values, 1990)) else { panic!() };
    assert_eq!((window.len, window.slots.len()), (2000, 10));
}
