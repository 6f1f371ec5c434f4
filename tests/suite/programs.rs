//! Properties of the engine that reads, decides, runs and bufferizes MLIR.

use std::rc::Rc;

use insta::assert_snapshot;
use proptest::prelude::*;
use sparsescope::program::{Budget, EXAMPLES, Run, Snippet, Study, Surroundings, highlight};
use sparsescope::words::{join, plain};
use sparsescope::{Remedy, Scalar};

use crate::parsers::{is_showable, mutated, recorded};
use crate::random::seeded;
use crate::random_program::program;

/// The shape and the numbers of each returned value.
pub type Results = Vec<(Vec<u64>, Vec<Option<Scalar>>)>;

/// Runs a text that must be valid and must reach its end.
pub fn results(text: &str, on_values: bool) -> Results {
    let study = Study::new(&Snippet::new(text)).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let surroundings = Surroundings { on_values, ..Surroundings::default() };
    let (run, grids) = Run::with_results(Rc::new(study), surroundings, true);
    assert_eq!(run.fault, None, "{text}");
    let numbers = grids.iter().map(|grid| grid.cells.iter().map(|cell| cell.number()).collect());
    grids.iter().map(|grid| grid.sizes.clone()).zip(numbers).collect()
}

fn run(snippet: &Snippet, budget: Budget) -> sparsescope::Result<Run> {
    let study = Rc::new(Study::new(snippet)?);
    Ok(Run::new(study, Surroundings { budget, ..Surroundings::default() }))
}

fn bufferized(study: &Study) -> String {
    join(study.bufferized().into_iter().map(|line| line.text), "\n")
}

#[test]
fn every_example_tells_its_story() {
    assert_eq!(std::fs::read_dir("www/programs").unwrap().count(), EXAMPLES.len());
    let story = |(name, text): &(&str, &str)| {
        let run = run(&Snippet::new(*text), Budget::PAGE).unwrap();
        let steps = (0..=run.last()).map(|step| {
            format!("{}: {}", run.line(step).unwrap(), plain(&run.step(step).sentence))
        });
        let remarks = run.study.notes().chain(&run.warnings).chain(&run.fault);
        let lines = steps.chain(remarks.map(|remark| format!("! {remark}")));
        format!("# {name}\n{}\n{}\n", join(lines, "\n"), run.tally)
    };
    assert_snapshot!(join(EXAMPLES.iter().map(story), "\n"));
}

#[test]
fn the_sizes_of_the_result_get_a_fix_that_works() {
    let text = |sizes| {
        format!(
            "%r = tensor.insert_slice %s into %t[0, 1] {sizes} [1, 1] : tensor<2x3xi32> into tensor<4x6xi32>"
        )
    };
    let mut wrong = text("[4, 6]");
    let error = Study::new(&Snippet::new(&wrong)).err().unwrap();
    let Some(Remedy::Rewrite(span, fix)) = error.remedy else { panic!("{error}") };
    wrong.replace_range(span, &fix);
    assert_eq!(wrong, text("[2, 3]"));
}

#[test]
fn a_recursive_call_leaves_the_cards_of_its_caller_alone() {
    let text = "func.func @f(%n: index) {
        %c0 = arith.constant 0 : index
        %t = tensor.splat %n : tensor<1xindex>
        %more = arith.cmpi ne, %n, %c0 : index
        scf.if %more { func.call @f(%c0) : (index) -> () }
        %own = tensor.extract %t[%c0] : tensor<1xindex>
        return
    }";
    let run = run(&Snippet::new(text), Budget::PAGE).unwrap();
    let read = run.step(run.last() - 1);
    assert_eq!(plain(&read.sentence), "%own reads %t[0], which is 1.");
    assert_eq!(read.cards[0].grid.cells[0].to_string(), "1");
}

#[test]
fn the_constant_predicates_hold_for_any_floats() {
    for (predicate, answer) in [("true", 1), ("false", 0)] {
        let text = format!(
            "%nan = arith.constant 0x7FC00000 : f32
             %plain = arith.cmpf {predicate}, %x, %x : f32
             %unordered = arith.cmpf {predicate}, %x, %nan : f32"
        );
        assert_eq!(results(&text, false), vec![(vec![], vec![Some(Scalar::Int(answer))]); 2]);
    }
}

#[test]
fn a_made_up_sparse_tensor_says_that_none_is_open() {
    let text = "%t = sparse_tensor.new %file : !llvm.ptr to tensor<4x4xf64, #CSR>";
    let step = run(&Snippet::new(text), Budget::PAGE).unwrap().step(0);
    assert_eq!(plain(&step.sentence), "%t is made up, since no tensor is open.");
}

/// So the property below does tell good decisions from bad.
#[test]
fn a_wrong_decision_changes_the_results() {
    let text = r#"%r = tensor.insert %x into %t[%i]
        {__inplace_operands_attr__ = ["none", "true", "none"]} : tensor<2xi32>
        return %t : tensor<2xi32>"#;
    assert_ne!(results(text, false), results(text, true));
}

#[test]
fn every_knob_of_an_example_turns_and_leaves_the_text_valid() {
    let mut turns = 0;
    for (name, text) in EXAMPLES {
        let old = run(&Snippet::new(text), Budget::PAGE).unwrap();
        let mut steps: Vec<usize> = (0..=old.last()).collect();
        steps.dedup_by_key(|step| old.line(*step));
        for (step, lists) in steps.into_iter().filter_map(|step| Some((step, old.knobs(step)?))) {
            for (list, knobs) in lists.iter().enumerate() {
                for (dim, value) in (0..).zip(knobs).filter_map(|(dim, it)| Some((dim, it.value?)))
                {
                    let snippet = old.turned(step, list, &[(dim, value + 1)]).unwrap();
                    assert_ne!(&snippet, old.study.snippet(), "{name}");
                    assert_eq!(Study::new(&snippet).err(), None, "{}", snippet.text);
                    turns += 1;
                }
            }
        }
    }
    assert!(turns > 40);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: seeded().cases * 4, ..seeded() })]

    #[test]
    fn buffers_give_the_results_of_values(text in program()) {
        let on_values = results(&text, true);
        prop_assert!(!on_values.is_empty());
        prop_assert_eq!(&results(&text, false), &on_values);
        let lowered = bufferized(&Study::new(&Snippet::new(&text)).unwrap());
        prop_assert_eq!(&results(&lowered, false), &on_values, "{}", lowered);
    }
}

fn sample_programs() -> Vec<Vec<u8>> {
    let files = ["programs.jsonl", "verify.jsonl", "inplace.jsonl", "control.jsonl"];
    let examples = EXAMPLES.iter().map(|(_, text)| text.as_bytes().to_vec());
    recorded(&files, "program").into_iter().chain(examples.cycle().take(300)).collect()
}

#[test]
fn broken_ops_inside_one_another_are_not_tried_for_ever() {
    let text = "a.b {\n c.d ( ) ]\n".repeat(60) + "%) =";
    let error = run(&Snippet::new(&*text), Budget::PAGE).err().unwrap();
    assert!(error.line().is_some(), "{error}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: seeded().cases * 40, ..seeded() })]

    #[test]
    fn damaged_programs_are_refused_or_drawn(bytes in mutated(sample_programs())) {
        let text = String::from_utf8_lossy(&bytes);
        for line in text.lines() {
            prop_assert!(highlight(line).into_iter().all(|(span, _)| line.get(span).is_some()));
        }
        match run(&Snippet::new(&*text), Budget { steps: 300, work: 30_000 }) {
            Err(error) => prop_assert!(is_showable(&error), "{text}"),
            Ok(run) => {
                let study = &run.study;
                prop_assert!(study.notes().chain(&run.warnings).chain(&run.fault).all(is_showable));
                prop_assert!(study.decisions().into_iter().all(|it| text.get(it.span).is_some()));
                prop_assert!(!run.step(run.highlight()).sentence.is_empty());
                bufferized(study);
            }
        }
    }
}
