//! The SVG that `render` writes.

use std::rc::Rc;

use sparsescope::program::{self, Snippet};
use sparsescope::scene::{Rendering, Theme, render};
use sparsescope::session::{Document, Edit, Source, Tab};
use sparsescope::walk::WalkKind;

use crate::tool::command;

pub const STILL: Rendering = Rendering { animate: false, width: 900, theme: Theme::Light };
const ANIMATED: Rendering = Rendering { animate: true, width: 400, theme: Theme::Auto };

/// The words in a picture, which must be well-formed XML that runs and loads nothing.
fn words(svg: &str) -> String {
    let tree = roxmltree::Document::parse(svg).unwrap();
    assert!(tree.root_element().has_tag_name(("http://www.w3.org/2000/svg", "svg")));
    for node in tree.descendants() {
        assert!(
            !["script", "foreignObject", "image", "img", "a"].contains(&node.tag_name().name())
        );
        for attribute in node.attributes() {
            let is_link = attribute.name() == "href" && !attribute.value().starts_with('#');
            assert!(!is_link && !attribute.name().starts_with("on"), "{attribute:?}");
            assert!(!attribute.value().contains("NaN"), "{attribute:?}");
        }
    }
    let texts = tree.descendants().filter(|node| node.is_text());
    texts
        .filter(|node| !node.parent().unwrap().has_tag_name("style"))
        .filter_map(|node| node.text())
        .collect()
}

fn of_program(text: &str) -> Document {
    let mut document = Document { snippet: Rc::new(Snippet::new(text)), ..Document::default() };
    document.view.tab = Tab::Slices;
    document
}

#[test]
fn every_walk_and_every_example_is_drawn_still_and_animated() {
    let walks = WalkKind::ALL.map(|kind| {
        let mut document = Document::default();
        document.view.plan.kind = kind;
        document
    });
    for document in walks.into_iter().chain(program::EXAMPLES.map(|(_, text)| of_program(text))) {
        let [still, animated] = [STILL, ANIMATED].map(|how| render(&document, how).unwrap());
        assert!(!words(&still).is_empty() && !words(&animated).is_empty());
        assert!(!still.contains("<animate"));
    }
}

#[test]
fn markup_in_a_name_or_a_program_stays_text() {
    const MARKUP: &str = r#"]]><script>a&b</script><img onerror='c'/>"#;
    let name = format!("{MARKUP}\"\u{1}");
    let source = Source::held(name.clone(), vec![name], "[[1, 0], [0, 2]]".parse().unwrap());
    let named = Document::default().edited(Edit::Source(source)).unwrap();
    let commented =
        of_program(&format!("// {MARKUP}\n%r = \"my.<b>op\"(%t) : (tensor<2xi8>) -> tensor<2xi8>"));
    let [named, commented] =
        [named, commented].map(|it| Document::from_link(&it.to_fragment()).unwrap().unwrap());
    for how in [STILL, ANIMATED].map(|how| Rendering { width: 2000, ..how }) {
        assert!(words(&render(&named, how).unwrap()).contains("pointers[1]"));
        let words = words(&render(&commented, how).unwrap());
        assert!(words.contains(MARKUP) && words.contains("my.<b>op"), "{words}");
    }
}

#[test]
fn the_command_writes_the_same_bytes_on_every_run() {
    let link = std::fs::read_to_string("tests/documents/v1-walk.link").unwrap();
    let drawn = |source: &str, more: &[&str]| {
        let [first, second] = [(); 2].map(|()| {
            let done = command(&["render", source, "-o", "-"], "").args(more).assert().success();
            String::from_utf8(done.get_output().stdout.clone()).unwrap()
        });
        assert!(first == second && !words(&first).is_empty(), "{source}");
        first
    };
    for source in ["tests/files/duplicates.mtx", "www/programs/tiled.mlir"] {
        assert!(drawn(source, &["--animate"]).contains("<animate"));
        assert!(drawn(source, &["--step", "1"]) != drawn(source, &["--step", "2"]));
    }
    let saved = "tests/documents/v1-walk.json";
    let document = Document::from_link(&link).unwrap().unwrap();
    assert!(drawn(&link, &[]) == drawn(saved, &[]));
    assert!(drawn(&link, &[]) == render(&document, STILL).unwrap());
}
