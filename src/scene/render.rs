//! A document's open tab as one picture: its panels' scenes, arranged in rows.

use std::rc::Rc;

use super::svg::{Pane, Sheet, svg};
use super::{Form, Frame, Id, LABEL_CHARACTER, Lit, Look, Part, Scene, Text, Tone};
use crate::encoding::Preset;
use crate::error::{Error, Result, refuse};
use crate::program::{Budget, Run, Study, Surroundings};
use crate::session::{Document, Panel, Picture, Tab};
use crate::tensor::Tensor;
use crate::walk::{Board, LIMITS, Walk};
use crate::words::{bytes, plain, wrap};

/// How a picture is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rendering {
    /// Whether it plays through all steps, and does not only show the document's own.
    pub animate: bool,
    /// The width in pixels. A picture that needs more gets more.
    pub width: u32,
    /// The colours.
    pub theme: Theme,
}

/// The colours of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Theme {
    Light,
    Dark,
    /// As the viewer's system has it.
    Auto,
}

impl Theme {
    /// Every theme.
    pub const ALL: [Self; 3] = [Self::Light, Self::Dark, Self::Auto];

    /// The theme's name.
    pub fn key(self) -> &'static str {
        ["light", "dark", "auto"][self as usize]
    }
}

impl std::str::FromStr for Theme {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        crate::words::choose(&Self::ALL, Self::key, text, "a theme")
    }
}

/// The most steps in an animation.
const MAX_FRAMES: usize = 600;
pub(super) const MARGIN: f32 = 18.0;

/// The document as a self-contained SVG, which is the same on every run.
///
/// ```
/// use sparsescope::scene::{Rendering, Theme, render};
/// let svg = render(&Default::default(), Rendering { animate: true, width: 800, theme: Theme::Light })?;
/// assert!(svg.starts_with("<svg") && svg.contains("<animate"));
/// # Ok::<(), sparsescope::Error>(())
/// ```
pub fn render(document: &Document, rendering: Rendering) -> Result<String> {
    let width = rendering.width.clamp(320, 4000) as f32 - 2.0 * MARGIN;
    let sheets = match document.view.tab {
        Tab::Slices => program(document, rendering, width)?,
        Tab::Compare => vec![comparison(document, width)?],
        Tab::Storage | Tab::Lessons => storage(document, rendering, width)?,
    };
    Ok(svg(&sheets, width, rendering.theme))
}

fn drawable(document: &Document) -> Result<&Rc<Tensor>> {
    document.source.drawable().ok_or_else(|| {
        Error::new(format!(
            "this tensor is too big to draw whole: the limits are {LIMITS}; take a corner of it"
        ))
    })
}

/// The steps to draw.
fn steps(rendering: Rendering, own: usize, last: usize) -> Result<std::ops::RangeInclusive<usize>> {
    if rendering.animate && last >= MAX_FRAMES {
        refuse!(
            "an animation is limited to {MAX_FRAMES} steps, and this has {}; use a smaller tensor",
            last + 1
        );
    }
    Ok(if rendering.animate { 0..=last } else { own.min(last)..=own.min(last) })
}

fn storage(document: &Document, rendering: Rendering, width: f32) -> Result<Vec<Sheet>> {
    let (tensor, view) = (drawable(document)?, &document.view);
    let Picture { appraisal, walk, refusal } = Picture::new(
        tensor,
        &document.encoding,
        document.stored_element(),
        Some((&view.plan, Walk::record)),
        view.naming,
    );
    appraisal.error.or(refusal).map_or(Ok(()), Err)?;
    let walk = walk.ok_or_else(|| {
        Error::new(format!("these arrays are too long to draw: the limits are {LIMITS}"))
    })?;
    let (mut board, is_wide) = (Board::default(), width >= 640.0);
    let neighbour = [Panel::Levels, Panel::Arrays]
        .into_iter()
        .find(|panel| view.shows(*panel))
        .filter(|_| is_wide && view.shows(Panel::Tensor));
    let narrow = if neighbour.is_some() { (width * 0.32).floor() } else { width };
    let room =
        |panel: Panel| if neighbour == Some(panel) { width - narrow - MARGIN } else { width };
    let sheet = |step: usize| {
        board.seek(&walk, step);
        let (frame, told) = (Frame { walk: &walk, step, board: &board }, &walk.steps[step]);
        let scene = |panel: Panel| match panel {
            Panel::Tensor => {
                super::grid(tensor, &document.encoding, view.naming, Some(frame), narrow)
            }
            Panel::Levels => super::tree(frame, room(panel)),
            Panel::Arrays => super::arrays(frame, view.interleaved, room(panel)),
            Panel::Walk => listing(
                walk.code.iter().enumerate().map(|(line, text)| (&**text, told.line == Some(line))),
            ),
            _ => sentence(&told.sentence, width),
        };
        let panels = Tab::Storage.panels().iter().filter(|panel| view.shows(**panel));
        let panes = panels.map(|panel| Pane {
            title: title(*panel),
            scene: scene(*panel),
            beside: neighbour == Some(*panel),
        });
        Sheet {
            panes: panes.collect(),
            lit: told.focus.iter().copied().collect(),
            words: told.plain(),
        }
    };
    Ok(steps(rendering, view.step.unwrap_or(usize::MAX), walk.last())?.map(sheet).collect())
}

fn comparison(document: &Document, width: f32) -> Result<Sheet> {
    let (tensor, naming) = (drawable(document)?, document.view.naming);
    let grid = Pane {
        title: title(Panel::Tensor),
        scene: super::grid(tensor, &document.encoding, naming, None, width),
        beside: false,
    };
    let pane = |encoding| {
        let Picture { appraisal, walk, .. } =
            Picture::new(tensor, encoding, document.stored_element(), None, naming);
        let (walk, mut board) = (walk?, Board::default());
        board.seek(&walk, 0);
        let name =
            Preset::of(encoding).map_or_else(|| encoding.spell_map(), |preset| preset.to_string());
        let scene = super::arrays(Frame { walk: &walk, step: 0, board: &board }, false, width);
        Some(Pane {
            title: format!("{name} · {}", bytes(appraisal.cost?.bytes())),
            scene,
            beside: false,
        })
    };
    let panes = [grid].into_iter().chain(document.compared.iter().filter_map(pane)).collect();
    Ok(Sheet { panes, lit: Lit::default(), words: "One tensor in several formats".to_owned() })
}

fn program(document: &Document, rendering: Rendering, width: f32) -> Result<Vec<Sheet>> {
    let (view, text) = (&document.view, &document.snippet.text);
    let surroundings = Surroundings {
        tensor: document.source.tensor().cloned(),
        budget: Budget::PAGE,
        on_values: false,
    };
    let run = Run::new(Rc::new(Study::new(&document.snippet)?), surroundings);
    let part = crate::program::parts(text).swap_remove(document.snippet.part).bytes;
    let sheet = |at: usize| {
        let (step, (span, decision)) = (run.step(at), run.op(at).unwrap_or_default());
        let mut start = part.start;
        let lines = text[part.clone()].trim_end().split('\n').map(|line| {
            start += line.len() + 1;
            (line.trim_end(), span.start < start && start - line.len() - 1 < span.end)
        });
        let lines: Vec<_> = lines.collect();
        let scene = |panel: Panel| match panel {
            Panel::Program => listing(lines.iter().copied()),
            Panel::Tensors => super::cards(&step, false, width),
            Panel::Memory => super::strips(&step, view.naming, width),
            Panel::Why => {
                sentence(&decision.as_ref().map(|it| it.why()).unwrap_or_default(), width)
            }
            _ => sentence(&step.sentence, width),
        };
        let title = |panel: Panel| {
            if panel == Panel::Memory { format!("Memory · {}", step.tally) } else { title(panel) }
        };
        let panels = Tab::Slices.panels().iter().filter(|panel| view.shows(**panel));
        Sheet {
            panes: panels
                .map(|panel| Pane { title: title(*panel), scene: scene(*panel), beside: false })
                .collect(),
            lit: Lit::default(),
            words: plain(&step.sentence),
        }
    };
    Ok(steps(rendering, view.program_step.unwrap_or_else(|| run.highlight()), run.last())?
        .map(sheet)
        .collect())
}

fn title(panel: Panel) -> String {
    if panel == Panel::Timeline { String::new() } else { crate::words::capitalised(panel.key()) }
}

/// Lines of code, each with whether it is running.
fn listing<'a>(lines: impl Iterator<Item = (&'a str, bool)> + Clone) -> Scene {
    const PITCH: f32 = 19.0;
    let width = lines.clone().map(|(line, _)| line.chars().count()).max().unwrap_or(0) as f32
        * LABEL_CHARACTER
        + 14.0;
    let mut scene = Scene { width: width + 2.0, ..Scene::default() };
    for (nth, (line, is_current)) in lines.enumerate() {
        let (y, indent) = ((nth as f32 + 0.5) * PITCH, line.len() - line.trim_start().len());
        if is_current {
            scene
                .add(
                    Id::Part(Part::Edge, None, 0, nth),
                    (width / 2.0, y),
                    Form::Box { width, height: PITCH },
                    Tone::Ink,
                )
                .looking(Look::Current);
        }
        scene
            .add(
                Id::Part(Part::Title, None, 0, nth),
                (6.0 + indent as f32 * LABEL_CHARACTER, y),
                Form::Label,
                Tone::Ink,
            )
            .saying(Text::Words(line.trim_start().to_owned()));
        scene.height += PITCH;
    }
    scene.sorted()
}

fn sentence(text: &str, width: f32) -> Scene {
    let mut scene = Scene::default();
    for (nth, line) in wrap(&plain(text), (width / 7.9) as usize).into_iter().enumerate() {
        scene
            .add(
                Id::Part(Part::Title, None, 0, nth),
                (0.0, scene.height + 10.0),
                Form::Sentence,
                Tone::Ink,
            )
            .saying(Text::Words(line));
        scene.height += 21.0;
    }
    scene
}
