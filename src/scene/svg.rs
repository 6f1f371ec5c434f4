//! Sheets of scenes as one SVG file. Several sheets play in turn by SMIL, which needs no script.

use std::collections::BTreeMap;

use super::markup::Px;
use super::render::{MARGIN, Theme};
use super::{Form, Id, Lit, Look, Part, Scene, Shape, Text, Tone, escape};
use crate::words::join;

/// One step: its panes, what is lit in them, and what it shows in words.
pub struct Sheet {
    pub panes: Vec<Pane>,
    pub lit: Lit,
    pub words: String,
}

pub struct Pane {
    pub title: String,
    pub scene: Scene,
    /// Whether it stands right of the pane before, and not under it.
    pub beside: bool,
}

/// The seconds that a step lasts, the share of them in which things move, and how many steps'
/// time the last one stays.
const PACE: f32 = 1.5;
const MOVING: f32 = 0.3;
const REST: usize = 3;
const TITLE: f32 = 24.0;
const STYLES: [&str; 2] =
    [include_str!("../../www/styles/palette.css"), include_str!("../../www/styles/shapes.css")];

/// What one shape is at each step that has it: its place, and its element as if at the origin.
type Track = BTreeMap<usize, ([f32; 2], String)>;

pub fn svg(sheets: &[Sheet], width: f32, theme: Theme) -> String {
    let (corners, [right, bottom]) = corners(sheets);
    let mut tracks = BTreeMap::<(usize, u8, Id), Track>::new();
    for (step, sheet) in sheets.iter().enumerate() {
        for (nth, (Pane { title, scene, .. }, [left, top])) in
            sheet.panes.iter().zip(&corners).enumerate()
        {
            let (id, text) = (Id::Part(Part::Title, None, 0, 0), Text::Words(title.clone()));
            let heading = Shape {
                id,
                x: 0.0,
                y: -TITLE / 2.0,
                form: Form::Sentence,
                text,
                tone: Tone::Muted,
                look: Look::Solid,
                subject: None,
            };
            let layers = [
                (std::slice::from_ref(&heading), 0.0),
                (&scene.labels[..], 0.0),
                (&scene.shapes[..], scene.gutter),
            ];
            for (layer, (shapes, shift)) in (0..).zip(layers).skip(title.is_empty().into()) {
                for shape in shapes {
                    let is_lit = shape.subject.is_some_and(|subject| sheet.lit.contains(&subject));
                    let markup = Shape { x: 0.0, y: 0.0, subject: None, ..shape.clone() }
                        .markup(is_lit)
                        .to_string();
                    let place = [left + shift + shape.x, top + shape.y];
                    tracks
                        .entry((nth, layer, shape.id))
                        .or_default()
                        .insert(step, (place, markup.replace(r#" style="translate:0px 0px""#, "")));
                }
            }
        }
    }
    let (width, height) = ((right.max(MARGIN + width) + MARGIN).ceil(), (bottom + MARGIN).ceil());
    let styles = join(STYLES.iter().flat_map(|css| css.split_whitespace()), " ");
    let scheme = if theme == Theme::Auto { "light dark" } else { theme.key() };
    let words = sheets.last().map_or("", |sheet| &sheet.words);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"app\" role=\"img\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\">\n\
         <title>{}</title>\n<style>{styles} .app {{ color-scheme: {scheme} }}</style>\n\
         <rect class=\"ground\" width=\"100%\" height=\"100%\" rx=\"10\"/>\n{}\n</svg>\n",
        escape(words),
        join(tracks.values().map(|track| element(track, sheets.len())), "\n"),
    )
}

/// Each pane's top left corner, with room for it at its biggest, and the far corner of them all.
fn corners(sheets: &[Sheet]) -> (Vec<[f32; 2]>, [f32; 2]) {
    let (mut corners, mut far, mut next, mut top) = (Vec::new(), [0.0f32, 0.0], MARGIN, 0.0);
    for (nth, pane) in sheets.first().iter().flat_map(|sheet| &sheet.panes).enumerate() {
        let most = |size: fn(&Scene) -> f32| {
            sheets.iter().map(|sheet| size(&sheet.panes[nth].scene)).fold(0.0, f32::max)
        };
        if !pane.beside {
            (next, top) = (MARGIN, far[1] + 14.0 + if pane.title.is_empty() { 0.0 } else { TITLE });
        }
        corners.push([next, top]);
        next += most(|scene| scene.gutter + scene.width) + MARGIN;
        far = [far[0].max(next - MARGIN), far[1].max(top + most(|scene| scene.height))];
    }
    (corners, far)
}

/// A shape that moves from place to place, and shows each of its looks at that look's steps.
fn element(track: &Track, steps: usize) -> String {
    let time = |step: f32| format!("{:.5}", step / (steps - 1 + REST) as f32);
    let animation = |head: &str, keys: Vec<(String, String)>| {
        let (times, values): (Vec<_>, Vec<_>) = keys.into_iter().unzip();
        let seconds = (steps - 1 + REST) as f32 * PACE;
        format!(
            r#"<{head} dur="{seconds}s" repeatCount="indefinite" keyTimes="{}" values="{}"/>"#,
            times.join(";"),
            values.join(";")
        )
    };
    let places: Vec<(usize, String)> =
        track.iter().map(|(step, ([x, y], _))| (*step, format!("{} {}", Px(*x), Px(*y)))).collect();
    let (first, last) = (&places[0].1, &places[places.len() - 1].1);
    let mut keys = vec![("0".to_owned(), first.clone())];
    for [(before, from), (step, to)] in places.array_windows().filter(|[from, to]| from.1 != to.1) {
        // A shape that comes back after being away does not travel.
        let (start, end) = if before + 1 == *step { (0.0, MOVING) } else { (-MOVING, 0.0) };
        keys.extend([
            (time(*step as f32 + start), from.clone()),
            (time(*step as f32 + end), to.clone()),
        ]);
    }
    keys.push(("1".to_owned(), last.clone()));
    let mut inner = if keys.len() > 2 {
        animation(r#"animateTransform attributeName="transform" type="translate""#, keys)
    } else {
        String::new()
    };

    let mut looks = BTreeMap::<&str, Vec<bool>>::new();
    track.iter().for_each(|(step, (_, markup))| {
        looks.entry(markup).or_insert_with(|| vec![false; steps])[*step] = true
    });
    for (markup, shown) in looks {
        let display = |step: usize| if shown[step] { "inline" } else { "none" };
        let changes = (0..steps).filter(|step| *step == 0 || shown[*step] != shown[step - 1]);
        let keys: Vec<_> =
            changes.map(|step| (time(step as f32), display(step).to_owned())).collect();
        // A viewer that cannot animate shows the last step.
        inner += &match keys.len() {
            1 => markup.to_owned(),
            _ => format!(
                r#"<g display="{}">{}{markup}</g>"#,
                display(steps - 1),
                animation(r#"animate attributeName="display" calcMode="discrete""#, keys)
            ),
        };
    }
    format!(r#"<g transform="translate({last})">{inner}</g>"#)
}
