//! The Format panel: presets, levels, widths and the encoding as text, all kept in step.

mod footprint;
mod levels;

use yew::prelude::*;

pub use self::footprint::bar;
use self::footprint::footprint;
use self::levels::Levels;
use super::state::{Action, Draft};
use super::widgets::{Choice, Editor, Mark, alert, choice, panel, prose, select};
use crate::encoding::{Preset, Width};
use crate::scene::Tone;
use crate::session::{Appraisal, Edit};
use crate::walk::Names;
use crate::{ElementType, Encoding, Error, Remedy};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub encoding: Encoding,
    pub element: ElementType,
    pub names: Names,
    pub draft: Option<Draft>,
    pub appraisal: Option<Appraisal>,
    pub send: Callback<Action>,
}

/// The presets for tensors of a rank.
pub fn preset_choices(rank: usize) -> impl Iterator<Item = Choice<Encoding>> {
    Preset::ALL
        .into_iter()
        .filter_map(move |preset| Some(choice(preset, preset.encoding(rank).ok()?)))
}

#[component]
pub fn FormatPanel(Props { encoding, element, names, draft, appraisal, send }: &Props) -> Html {
    let edit = send.reform(Action::Edit);
    let on_change = edit.reform(Edit::Encoding);
    let current = Preset::of(encoding).map(|preset| std::mem::discriminant(&preset));
    let preset = |preset: Preset| {
        let refusal = preset.encoding(encoding.rank()).err();
        html! {
            <button
                aria-pressed={(current == Some(std::mem::discriminant(&preset))).to_string()}
                disabled={refusal.is_some()}
                title={refusal.as_ref().map_or(preset.meaning(), |error| &error.message).to_owned()}
                onclick={edit.reform(move |_| Edit::Preset(preset))}
            >{preset.to_string()}</button>
        }
    };

    let text = draft.as_ref().map_or_else(|| encoding.multiline(), |draft| draft.text.clone());
    let colours =
        use_callback(encoding.clone(), |line: AttrValue, encoding| level_marks(encoding, &line));
    let typo = draft.as_ref().and_then(|draft| draft.error.as_ref());
    let failure = appraisal.as_ref().and_then(|appraisal| appraisal.error.as_ref());
    let body = html! {
        <>
            <div class="presets" role="group" aria-label="Presets">{for Preset::ALL.map(preset)}</div>
            <Levels encoding={encoding.clone()} on_change={&on_change} />
            <div class="widths">
                {widths(encoding, *names, &on_change)}
                <span>
                    {names.words()[2]}
                    {select("Element type", ElementType::ALL.map(|it| choice(it, it)), element, edit.reform(|it| Edit::Element(Some(it))))}
                </span>
            </div>
            <Editor
                label="Encoding"
                {colours}
                fault={typo.map(|error| error.place.as_ref().map_or(0..text.len(), |place| place.span.clone()))}
                text={text.clone()}
                on_input={edit.reform(|(text, _)| Edit::Text(text))}
                on_leave={send.reform(|_| Action::LeaveText)}
            />
            {typo.or(failure).map(|error| alert(error, false, remedy(error, *names, &edit))).unwrap_or_default()}
            <details>
                <summary>{"In 2022's syntax"}</summary>
                {encoding.in_2022_syntax().map_or_else(
                    |error| html!(<p class="note">{prose(&crate::words::capitalised(&format!("{error}.")))}</p>),
                    |text| html!(<pre>{text}</pre>),
                )}
            </details>
            if let Some(appraisal) = appraisal {
                {appraisal.cost.as_ref().map(|cost| footprint(cost, encoding, *names, &on_change)).unwrap_or_default()}
                for note in &appraisal.notes {
                    <p class="note departure">{prose(note)}</p>
                }
            }
        </>
    };
    panel("format", "Format", Html::default(), body)
}

fn widths(encoding: &Encoding, names: Names, on_change: &Callback<Encoding>) -> Html {
    let current = [encoding.pos_width(), encoding.crd_width()];
    let menu = |sort: usize| {
        let choices = Width::STATED.map(|width| {
            // 64 bits are what an encoding has if it states nothing.
            let mut widths = current;
            widths[sort] = if width.bits() == current[sort].bits() {
                current[sort]
            } else {
                width.unstated_if_native()
            };
            choice(format!("{} bits", width.bits()), encoding.with_widths(widths[0], widths[1]))
        });
        let name = names.words()[sort];
        html!(<span>{name}{select(format!("Width of {name}"), choices, encoding, on_change.clone())}</span>)
    };
    [0, 1].map(menu).into_iter().collect()
}

/// Each level that is written as we would write it gets its colour.
fn level_marks(encoding: &Encoding, text: &str) -> Vec<Mark> {
    let mut from = 0;
    let mark = |level: usize| {
        let spelled = encoding.spell_level(level);
        let start = from + text[from..].find(&spelled)?;
        from = start + spelled.len();
        Some((start..from, classes!("toned", Tone::Level(level).class())))
    };
    (0..encoding.levels().len()).filter_map(mark).collect()
}

fn remedy(error: &Error, names: Names, edit: &Callback<Edit>) -> Html {
    let Some(remedy) = error.remedy.clone() else { return Html::default() };
    let label = match &remedy {
        Remedy::Rewrite(..) | Remedy::Choose(_) => return Html::default(),
        Remedy::WidenPositions(bits) => format!("Use {bits}-bit {}", names.words()[0]),
        Remedy::WidenCoordinates(bits) => format!("Use {bits}-bit {}", names.words()[1]),
        Remedy::KeepLargest(n) => format!("Keep the {n} largest of each group"),
        Remedy::StoreAsF64 => "Store as f64".to_owned(),
    };
    html!(<button onclick={edit.reform(move |_| Edit::Remedy(remedy.clone()))}>{label}</button>)
}
