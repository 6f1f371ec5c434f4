//! Every figure opens, and every number in the text is the engine's.

use std::fs;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use sparsescope::course::{Block, LESSONS, Lesson, Page};

use super::facts::{self, Facts};

/// After these words a number names a thing, and states nothing about it.
const LABELS: [&str; 6] = ["row", "column", "level", "line", "slot", "rank"];

#[test]
fn every_figure_opens_and_every_number_is_the_engines() {
    let mut faults = Vec::new();
    for (at, lesson) in LESSONS.iter().enumerate() {
        assert_eq!(lesson.key.parse(), Ok(Page::Lesson(at)), "two lessons have one name");
        let mut paths = fs::read_dir("www/lessons").unwrap().map(|entry| entry.unwrap().path());
        let name = format!("-{}.md", lesson.key);
        let path = paths.find(|path| path.to_string_lossy().ends_with(&name)).unwrap();
        let found = check(lesson, &fs::read_to_string(&path).unwrap());
        faults.extend(found.iter().map(|fault| format!("{}: {fault}", path.display())));
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn a_wrong_or_unchecked_number_is_found() {
    let attributes = &[("tensor", "[[5, 0, 6]]")];
    let sections =
        Vec::leak(vec![&*Vec::leak(vec![Block::Figure { name: "a", shown: true, attributes }])]);
    let lesson = Lesson { key: "", title: "", summary: "", sections };
    let faults = |text| check(&lesson, text).len();
    assert_eq!(
        faults("Row 0 of `[5, 0, 6]` has [5 and 6](=a.values), in [2](=a.#values) slots."),
        0
    );
    for text in ["[6, 5](=a.values)", "[5](=a.values[1])", "[5](=b.values)", "It has 2.", "`[7]`"] {
        assert_eq!(faults(text), 1, "{text}");
    }
}

#[test]
fn every_lesson_asks_for_a_prediction_and_has_a_figure() {
    for lesson in LESSONS {
        let has_figure = lesson.blocks().any(|it| matches!(it, Block::Figure { shown: true, .. }));
        assert!(lesson.predictions() > 0 && has_figure, "{}", lesson.key);
    }
}

/// The faults of a lesson's figures and of its Markdown.
fn check(lesson: &Lesson, markdown: &str) -> Vec<String> {
    let (mut faults, mut known, mut inputs) = (Vec::new(), Facts::new(), String::new());
    for block in lesson.blocks() {
        let Block::Figure { name, shown, attributes } = block else { continue };
        inputs.extend(attributes.iter().flat_map(|(_, text)| [text, "\n"]));
        match facts::document(attributes).and_then(|document| facts::of(&document, *shown)) {
            Ok(facts) => {
                known.extend(facts.into_iter().map(|(it, text)| (format!("{name}.{it}"), text)))
            }
            Err(error) => faults.push(format!("figure `{name}`: {error}")),
        }
    }
    // Beliefs, wrong choices, listings and the titles of links state nothing.
    let (mut prose, mut claim, mut skip_to) = (String::new(), None, None);
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS) {
        match event {
            Event::End(end) if skip_to == Some(end) => skip_to = None,
            _ if skip_to.is_some() => {}
            Event::TaskListMarker(false) => skip_to = Some(TagEnd::Item),
            Event::Start(Tag::Link { dest_url, .. }) if dest_url.starts_with('=') => {
                claim = Some((dest_url[1..].to_owned(), prose.len()));
            }
            Event::Start(tag @ (Tag::Link { .. } | Tag::BlockQuote(_) | Tag::CodeBlock(_))) => {
                skip_to = Some(tag.to_end());
            }
            Event::End(TagEnd::Link) => {
                let (fact, start) = claim.take().unwrap();
                let (said, truth) = (prose.split_off(start), look_up(&known, &fact));
                if truth.as_ref() != Some(&numbers(&said)) {
                    faults.push(format!("`{fact}` is {truth:?}, and the text says {said}"));
                }
            }
            Event::Code(code) if claim.is_none() && inputs.contains(&*code) => {}
            Event::Text(text) | Event::Code(text) => prose += &text,
            _ => prose.push(' '),
        }
    }
    let words: Vec<_> = [""].into_iter().chain(prose.split_whitespace()).collect();
    let unchecked = words.windows(2).filter(|pair| {
        let first = pair[1].chars().find(|it| it.is_alphanumeric());
        first.is_some_and(|it| it.is_ascii_digit()) && !LABELS.contains(&&*pair[0].to_lowercase())
    });
    faults
        .extend(unchecked.map(|pair| format!("nothing checks the number in “{}”", pair.join(" "))));
    faults
}

/// A fact's numbers, or with `[n]` after its name, one of them.
fn look_up<'a>(known: &'a Facts, fact: &str) -> Option<Vec<&'a str>> {
    known.get(fact).map(|text| numbers(text)).or_else(|| {
        let (list, at) = fact.strip_suffix(']')?.rsplit_once('[')?;
        Some(vec![*numbers(known.get(list)?).get(at.parse::<usize>().ok()?)?])
    })
}

/// The numbers in a text, where `?` stands for an unspecified one.
fn numbers(text: &str) -> Vec<&str> {
    let pieces = text.split(|it: char| !it.is_ascii_digit() && !"-.?".contains(it));
    pieces.filter(|piece| *piece == "?" || piece.parse::<f64>().is_ok()).collect()
}
