//! Turns the lessons in `www/lessons` into Rust data, so that the page needs no Markdown reader.
//! `docs/teaching.md` describes what a lesson may hold.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

const FOLDER: &str = "www/lessons";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed={FOLDER}");
    let mut paths: Vec<_> = fs::read_dir(FOLDER)?.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    paths.sort();
    let mut lessons = String::new();
    for path in paths {
        match lesson(&path) {
            Ok(lesson) => lessons += &lesson,
            Err(error) => println!("cargo::error={}: {error}", path.display()),
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("lessons.rs"), format!("&[{lessons}]"))?)
}

/// The source of a `course::Lesson`.
fn lesson(path: &Path) -> Result<String> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let (_, key) = stem.split_once('-').ok_or("name the file like `03-csr.md`")?;
    let text = fs::read_to_string(path)?;
    let blocks = blocks(&text);
    let [title, summary, rest @ ..] = &blocks[..] else {
        return Err("a lesson needs a title and a paragraph that sums it up".into());
    };
    if !is_heading(title, HeadingLevel::H1) {
        return Err("the first line must be a title, such as `# Levels`".into());
    }
    let (mut sections, mut above) = (String::new(), None);
    for blocks in rest.chunk_by(|_, next| !is_heading(next, HeadingLevel::H2)) {
        if blocks.iter().filter(|block| is_choice(block)).count() > 1 {
            return Err("each list of choices needs a `##` section of its own".into());
        }
        let blocks = blocks.iter().map(|events| block(events, &mut above));
        sections += &format!("&[{}],", blocks.collect::<Result<Vec<_>>>()?.join(","));
    }
    let (title, summary) = (plain(title), plain(summary));
    Ok(format!(
        "Lesson {{ key: {key:?}, title: {title:?}, summary: {summary:?}, sections: &[{sections}] }},"
    ))
}

/// The events of each outermost block. A link to `=fact` is only for the tests, and leaves its text.
fn blocks(text: &str) -> Vec<Vec<Event<'_>>> {
    let (mut blocks, mut depth, mut in_fact) = (Vec::new(), 0, false);
    for event in Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS) {
        if depth == 0 {
            blocks.push(Vec::new());
        }
        match &event {
            Event::Start(Tag::Link { dest_url, .. }) if dest_url.starts_with('=') => {
                in_fact = true;
                continue;
            }
            Event::End(TagEnd::Link) if std::mem::take(&mut in_fact) => continue,
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
        if let Some(block) = blocks.last_mut() {
            block.push(event);
        }
    }
    blocks
}

/// The source of a `course::Block`. `above` is the text of the last listing.
fn block(events: &[Event], above: &mut Option<String>) -> Result<String> {
    if is_choice(events) {
        return choices(events);
    }
    let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = &events[0] else {
        return Ok(format!("Block::Html({:?})", rendered(events)));
    };
    let (text, (kind, name)) = (plain(events), info.split_once(' ').unwrap_or((info, "")));
    if !matches!(kind, "figure" | "given") {
        return Ok(format!("Block::Listing({:?})", above.insert(text.trim_end().to_owned())));
    }
    let (shown, attributes) = (kind == "figure", attributes(&text, above.as_deref())?);
    Ok(format!("Block::Figure {{ name: {name:?}, shown: {shown}, attributes: &{attributes:?} }}"))
}

/// Lines of `name: value`. A name alone takes all the lines that follow.
fn attributes<'a>(mut text: &'a str, above: Option<&'a str>) -> Result<Vec<(&'a str, &'a str)>> {
    let mut attributes = Vec::new();
    while let Some((line, rest)) = text.trim_start().split_once('\n') {
        let (name, value) =
            line.split_once(':').ok_or(format!("`{line}` in a figure is not `name: value`"))?;
        text = rest;
        let value = match value.trim() {
            "" => std::mem::take(&mut text).trim_end(),
            "above" => above.ok_or(format!("`{line}` has no listing above it"))?,
            value => value,
        };
        attributes.push((name.trim(), value));
    }
    if attributes.iter().all(|(name, _)| *name != "names") {
        attributes.push(("names", "mlir"));
    }
    Ok(attributes)
}

fn choices(list: &[Event]) -> Result<String> {
    let items = list[1..list.len() - 1].split_inclusive(|event| *event == Event::End(TagEnd::Item));
    let (mut labels, mut right) = (Vec::new(), Vec::new());
    for item in items {
        let [_, Event::TaskListMarker(is_right), label @ .., _] = item else {
            return Err("start each choice with `- [ ]`, and leave no blank lines between".into());
        };
        right.extend(is_right.then_some(labels.len()));
        labels.push(rendered(label));
    }
    let [right] = right[..] else { return Err("mark exactly one choice with `[x]`".into()) };
    Ok(format!("Block::Choices {{ labels: &{labels:?}, right: {right} }}"))
}

fn is_heading(block: &[Event], wanted: HeadingLevel) -> bool {
    matches!(block[0], Event::Start(Tag::Heading { level, .. }) if level == wanted)
}

fn is_choice(block: &[Event]) -> bool {
    block.iter().any(|event| matches!(event, Event::TaskListMarker(_)))
}

/// Sections come under the page's heading and the lesson's, and links leave the lesson open.
fn rendered(events: &[Event]) -> String {
    let mut text = String::new();
    html::push_html(&mut text, events.iter().cloned());
    (text.replace("h3>", "h4>").replace("h2>", "h3>"))
        .replace("<a href", "<a target=\"_blank\" rel=\"noopener\" href")
        .replace("<blockquote>", "<blockquote><small>You might think</small>")
}

fn plain(events: &[Event]) -> String {
    let texts = events.iter().map(|event| match event {
        Event::Text(text) | Event::Code(text) => text,
        Event::SoftBreak => " ",
        _ => "",
    });
    texts.collect()
}
