//! Links and saved documents. The samples in `tests/documents` were written in version 1 of the
//! format and are never changed: every release must open them.

use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use fastrand::Rng;
use proptest::prelude::*;
use sparsescope::program::{self, Snippet};
use sparsescope::scene::render;
use sparsescope::session::{Document, Input, Panel, Source, Tab, View};
use sparsescope::tensor::Random;
use sparsescope::walk::{Names, Naming, Plan, WalkKind};
use sparsescope::{ElementType, Entry, Scalar, Shape, Tensor};

use crate::parsers::{is_showable, mutated};
use crate::pictures::STILL;
use crate::random::{Case, case, seeded};
use crate::tool::files;

/// A sample, which must be the same as a file and as a link.
fn sample(name: &str) -> Document {
    let read = |kind| std::fs::read_to_string(format!("tests/documents/v1-{name}.{kind}")).unwrap();
    let document = Document::from_json(&read("json")).unwrap();
    assert_eq!(Document::from_link(&read("link")), Some(Ok(document.clone())));
    document
}

#[test]
fn version_1_opens_at_a_step_of_a_walk() {
    let Document { source, encoding, element, compared, view, .. } = sample("walk");
    let tensor = Tensor::typed(
        Shape::new([2, 3]).unwrap(),
        ElementType::F64,
        [Entry::new([0, 0], 1.5), Entry::new([0, 2], 0.0), Entry::new([1, 1], -3.0)],
    );
    let notes = vec!["Kept 1 explicit zero.".to_owned()];
    assert_eq!(*source, Source::held("beam.mtx".to_owned(), notes, tensor.unwrap()));
    let [dcsc, coo, csr] = ["dcsc", "coo", "csr"].map(|name| name.parse().unwrap());
    assert_eq!((encoding, element, compared), (dcsc, Some(ElementType::F32), vec![coo]));
    let plan = Plan {
        kind: WalkKind::Set,
        cell: Some(vec![1, 2]),
        value: Some(Scalar::Int(7)),
        slice: Some((1, 2)),
        target: Some(csr),
    };
    let naming = Naming { names: "scipy".parse().unwrap(), from_one: true };
    let panels = vec![Panel::Tensor, Panel::Arrays];
    let (step, interleaved, presenting) = (Some(2), true, true);
    assert_eq!(
        view,
        View { plan, step, naming, interleaved, panels, presenting, ..View::default() }
    );
}

#[test]
fn version_1_opens_at_a_step_of_a_program() {
    let Document { snippet, view, .. } = sample("program");
    assert!(snippet.text.contains("tensor.insert %x into %t[%i, %i]"));
    let choices = Snippet {
        text: snippet.text.clone(),
        part: 1,
        function: Some("@put".to_owned()),
        boundaries: Some(false),
        inputs: [("%i".to_owned(), 1)].into(),
        bound: Some("%t".to_owned()),
    };
    assert_eq!((&*snippet, view.tab, view.program_step), (&choices, Tab::Slices, Some(1)));
}

#[test]
fn version_1_makes_a_random_tensor_again_and_asks_for_a_big_file() {
    let random = sample("random");
    let made = Random { shape: "1000x1000".parse().unwrap(), density: 0.01, seed: u64::MAX };
    assert_eq!(
        (&random.source.recipe.input, random.view.tab),
        (&Input::Random(made), Tab::Compare)
    );
    assert_eq!(random.source.recipe.prunings, ["2:4".parse().unwrap()]);
    let Document { source, view, .. } = sample("big-file");
    assert!(source.is_missing());
    assert_eq!((&*source.name, source.entries), ("web.mtx.gz", 5_000_000));
    assert_eq!((view.tab, &*view.lesson), (Tab::Lessons, "csr"));
}

#[test]
fn values_keep_their_bits() {
    let values = [-0.0, f64::NAN, f64::NEG_INFINITY, 5e-324, 0.1 + 0.2, f64::MAX];
    let entries = (0..).zip(values).map(|(at, value)| Entry::new([at, 0], value));
    let tensor = Tensor::new(Shape::new([6, 1]).unwrap(), entries).unwrap();
    let source = Rc::new(Source::held(String::new(), Vec::new(), tensor));
    let opened =
        Document::from_json(&Document { source, ..Document::default() }.to_json()).unwrap();
    let got =
        opened.source.tensor().unwrap().entries().map(|it| it.value.to_complex().re.to_bits());
    assert_eq!(got.collect::<Vec<_>>(), values.map(f64::to_bits));
}

#[test]
fn a_link_that_cannot_be_opened_says_why() {
    let holding = |json: &[u8]| {
        format!(
            "#v1={}",
            URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(json, 1))
        )
    };
    let good = Document::default().to_fragment();
    let cut = (4..good.len()).map(|len| (good[..len].to_owned(), "damaged"));
    for (link, words) in cut.chain([
        (good.replacen("v1", "v2", 1), "newer sparsescope, in format version 2"),
        (holding(br#"{"sparsescope": 2, "tensor": 7}"#), "newer sparsescope"),
        (holding(b"[1, 2"), "not a sparsescope document"),
        (holding(&vec![b' '; 5 << 20]), "limit of 4 MiB"),
    ]) {
        let error = Document::from_link(&link).unwrap().unwrap_err();
        assert!(error.message.contains(words), "{link}: {error}");
    }
    assert_eq!(Document::from_link(&format!("{good}).")), Some(Ok(Document::default())));
    assert_eq!(Document::from_link("https://example.org/#values"), None);
}

fn document() -> impl Strategy<Value = Document> {
    (case(), any::<u64>(), ".{0,12}").prop_map(|(case, seed, words)| {
        let (Case { tensor, encoding, other, cell }, mut rng) = (case, Rng::with_seed(seed));
        let plan = Plan {
            kind: rng.choice(WalkKind::ALL).unwrap(),
            slice: rng.bool().then_some((0, cell[0])),
            cell: rng.bool().then_some(cell),
            value: rng.bool().then(|| rng.i64(..).into()),
            target: rng.bool().then(|| other.clone()),
        };
        let view = View {
            tab: rng.choice(Tab::ALL).unwrap(),
            plan: plan.suited_to(tensor.shape()),
            step: rng.bool().then(|| rng.usize(..99)),
            program_step: rng.bool().then(|| rng.usize(..99)),
            naming: Naming { names: rng.choice(Names::ALL).unwrap(), from_one: rng.bool() },
            interleaved: rng.bool(),
            panels: Panel::ALL.into_iter().filter(|_| rng.bool()).collect(),
            presenting: rng.bool(),
            lesson: words.clone(),
        };
        Document {
            source: Rc::new(Source::held(words.clone(), vec![words], tensor)),
            encoding,
            element: rng.choice(ElementType::ALL).filter(|_| rng.bool()),
            compared: vec![other],
            snippet: Rc::new(Snippet::new(rng.choice(program::EXAMPLES).unwrap().1)),
            view,
        }
    })
}

fn saved_samples() -> Vec<Vec<u8>> {
    files("tests/documents", "json").into_iter().map(|(_, json)| json.into()).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_document_comes_back_from_its_link(document in document()) {
        prop_assert_eq!(Document::from_link(&document.to_fragment()), Some(Ok(document)));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: seeded().cases * 12, ..seeded() })]

    #[test]
    fn damaged_documents_are_refused_or_drawn(bytes in mutated(saved_samples())) {
        let opened = Document::from_json(&String::from_utf8_lossy(&bytes));
        let drawn = opened.and_then(|document| render(&document, STILL));
        prop_assert!(drawn.err().is_none_or(|error| is_showable(&error)));
    }
}
