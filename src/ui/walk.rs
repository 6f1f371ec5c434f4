//! The "Walk through" panel: which algorithm, its choices, its pseudo-code and its variables.

use yew::prelude::*;

use super::format::preset_choices;
use super::stage::Moment;
use super::state::Session;
use super::widgets::{Field, alert, choice, panel, select};
use crate::encoding::Preset;
use crate::session::Document;
use crate::walk::{Plan, WalkKind};
use crate::words::join;
use crate::{Error, Result};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub session: Session,
    pub moment: Option<Moment>,
    pub refusal: Option<Error>,
}

#[component]
pub fn WalkPanel(Props { session, moment, refusal }: &Props) -> Html {
    let document = &session.document;
    let kinds = WalkKind::ALL.map(|kind| match kind {
        WalkKind::Spmv if document.source.shape.rank() != 2 => {
            (kind.title().to_owned(), Err(Error::new("for matrices only")))
        }
        _ => choice(kind.title(), kind),
    });
    let menu = select(
        "Walk",
        kinds,
        &document.view.plan.kind,
        plans(session, |plan, kind| {
            *plan = Plan { kind, ..Plan::default() };
            Ok(())
        }),
    );
    let frame = moment.as_ref().map(Moment::frame).filter(|_| refusal.is_none());
    let plan = frame.map_or(&document.view.plan, |frame| &frame.walk.plan);
    let listing = frame.map(|frame| {
        let step = &frame.walk.steps[frame.step];
        html! {
            <>
                <div class="code" role="group" aria-label="Pseudo-code">
                    for (line, text) in frame.walk.code.iter().enumerate() {
                        <div
                            aria-current={(step.line == Some(line)).then_some("step")}
                            style={format!("--indent:{}ch", text.len() - text.trim_start().len())}
                        >{text.trim_start()}</div>
                    }
                </div>
                <div class="variables" role="group" aria-label="Variables">
                    for (name, value) in &step.variables {
                        <span>{format!("{name} = {value}")}</span>
                    }
                </div>
            </>
        }
    });
    let body = html! {
        <>
            <div class="choices">{choices(session, plan)}</div>
            {refusal.as_ref().map(|error| alert(error, false, Html::default())).unwrap_or_default()}
            {listing}
        </>
    };
    panel("walk", "Walk through", html!(<span class="quiet">{menu}</span>), body)
}

/// What a click on a cell chooses, in the walks that are about one.
pub fn picking(session: &Session) -> Option<(&'static str, Callback<Vec<u64>>)> {
    let hint = match session.document.view.plan.kind {
        WalkKind::Locate => "click a cell to look it up",
        WalkKind::Set => "click the cell to set",
        WalkKind::Insert => "click a cell to insert last",
        WalkKind::Scan => "click a cell to scan through it",
        _ => return None,
    };
    Some((
        hint,
        plans(session, |plan, cell: Vec<u64>| {
            let dim = plan.slice.map_or(0, |(dim, _)| dim);
            match plan.kind {
                WalkKind::Scan => plan.slice = Some((dim, cell[dim])),
                _ => plan.cell = Some(cell),
            }
            Ok(())
        }),
    ))
}

/// A listener that changes the plan and starts its walk.
fn plans<T>(
    session: &Session,
    change: impl Fn(&mut Plan, T) -> Result<()> + 'static,
) -> Callback<T> {
    session.looks(move |view, given| {
        view.step = Some(0);
        change(&mut view.plan, given)
    })
}

fn choices(session: &Session, plan: &Plan) -> Html {
    let Document { source, encoding, view, .. } = &*session.document;
    let (naming, shape) = (view.naming, source.shape.clone());
    match plan.kind {
        kind if kind.takes_cell() => {
            let cell = join(plan.cell.iter().flatten().map(|at| naming.index(*at)), ", ");
            let on_cell = plans(session, move |plan, text: String| {
                plan.cell = Some(naming.read_cell(&text, &shape)?);
                Ok(())
            });
            let on_value = plans(session, |plan, text: String| {
                plan.value = Some(text.parse()?);
                Ok(())
            });
            html! {
                <>
                    {if kind == WalkKind::Insert { "then try cell" } else { "cell" }}
                    <Field label="Cell" value={cell} on_enter={on_cell} />
                    if kind != WalkKind::Locate {
                        {"value"}
                        <Field label="Value" value={join(plan.value, "")} on_enter={on_value} />
                    }
                </>
            }
        }
        WalkKind::Scan => {
            let slices = shape
                .iter()
                .enumerate()
                .flat_map(|(dim, size)| (0..*size).map(move |at| (dim, at)));
            let slices =
                slices.map(|(dim, at)| choice(naming.slice(encoding, dim, at), Some((dim, at))));
            select(
                "What to scan",
                slices,
                &plan.slice,
                plans(session, |plan, slice| {
                    plan.slice = slice;
                    Ok(())
                }),
            )
        }
        WalkKind::Convert => {
            let target = plan.target.as_ref().unwrap_or(encoding);
            let text =
                Preset::of(target).map_or_else(|| target.spell_map(), |preset| preset.to_string());
            let document = session.document.clone();
            let on_text = plans(session, move |plan, text: String| {
                plan.target = Some(document.read_encoding(&text)?.encoding);
                Ok(())
            });
            let on_preset = plans(session, |plan, target| {
                plan.target = target;
                Ok(())
            });
            let presets =
                preset_choices(shape.rank()).map(|(label, target)| (label, target.map(Some)));
            html! {
                <>
                    {"to"}
                    <Field label="Target" value={text} on_enter={on_text} />
                    {select("Presets", presets, &None, on_preset)}
                </>
            }
        }
        _ => Html::default(),
    }
}
