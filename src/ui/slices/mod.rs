//! The Slices & buffers tab: a program, the tensors that it makes, and the memory beneath them.

mod choices;
mod program;
mod slice;

use std::rc::Rc;

use yew::prelude::*;

use self::choices::Choices;
use self::program::ProgramPanel;
use self::slice::{dragged, knobs};
use super::drawing::Drawing;
use super::state::{Action, Role, Session};
use super::timeline::Timeline;
use super::widgets::{panel, prose};
use super::{Same, with};
use crate::program::{Budget, Decision, Run, Snippet, Study, Surroundings};
use crate::scene;
use crate::session::{Edit, Panel};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub session: Session,
    /// Hears `ready` or `error`, again at each `turn`.
    pub on_state: Callback<&'static str>,
    pub turn: u32,
}

#[component]
pub fn Slices(Props { session, on_state, turn }: &Props) -> Html {
    let (document, view) = (&session.document, &session.document.view);
    let last_good = use_mut_ref(|| None::<Same<Run>>);
    let outcome = use_memo(
        (document.snippet.clone(), document.source.tensor().cloned()),
        |(snippet, tensor)| {
            let surroundings =
                Surroundings { tensor: tensor.clone(), budget: Budget::PAGE, on_values: false };
            let run =
                Study::new(snippet).map(|study| Same::new(Run::new(Rc::new(study), surroundings)));
            run.inspect(|run| drop(last_good.replace(Some(run.clone()))))
        },
    );
    let (run, error) = (last_good.borrow().clone(), outcome.as_ref().as_ref().err().cloned());
    use_effect_with(
        (error.is_some(), *turn),
        with!(on_state => move |(failed, _): &(bool, u32)| on_state.emit(if *failed { "error" } else { "ready" })),
    );

    // After an edit the picture follows the op that was edited, whose step is known only now.
    let edited = use_mut_ref(|| None::<usize>);
    let followed =
        run.as_ref().filter(|_| error.is_none()).and_then(|run| run.step_at(edited.take()?));
    let at = run.as_ref().map_or(0, |run| {
        followed.or(view.program_step).unwrap_or_else(|| run.highlight()).min(run.last())
    });
    use_effect(
        with!(session => move || followed.into_iter().for_each(|step| session.send.emit(Action::Step(step)))),
    );
    let on_edit =
        Callback::from(with!(session, edited => move |(snippet, byte): (Snippet, usize)| {
            if snippet != *session.document.snippet {
                edited.replace(Some(byte));
                session.send.emit(Action::Edit(Edit::Program(snippet, true)));
            }
        }));

    let step = use_memo((run.clone(), at), |(run, at)| {
        Same::new(run.as_ref().map(|run| run.step(*at)).unwrap_or_default())
    });
    let (step, can_edit) = (Same::clone(&step), session.role.can_edit());
    let cards = use_callback((step.clone(), can_edit), |width, (step, can_edit)| {
        scene::cards(step, *can_edit, width)
    });
    let strips = use_callback((step.clone(), view.naming), |width, (step, naming)| {
        scene::strips(step, *naming, width)
    });
    let current = run.clone().filter(|_| error.is_none());
    let (span, decision) = current.as_ref().and_then(|run| run.op(at)).unzip();
    let on_turn = Callback::from(
        with!(current, on_edit, span => move |(list, numbers): (usize, Vec<(usize, i64)>)| {
            current.as_ref().and_then(|run| run.turned(at, list, &numbers)).zip(span.clone()).into_iter().for_each(|(snippet, span)| {
                // Edits before the op move it, but never to another line.
                let line = current.iter().map(|run| run.study.snippet().text[..span.start].matches('\n').count()).sum();
                let start: usize = snippet.text.split_inclusive('\n').take(line).map(str::len).sum();
                let indent = snippet.text[start..].len() - snippet.text[start..].trim_start().len();
                on_edit.emit((snippet, start + indent));
            });
        }),
    );
    let on_drag = with!(step => on_turn.filter_reform(move |(from, to)| dragged(&step, from, to)));
    let on_drag = Callback::from(move |way| _ = on_drag.emit(way));

    let steady_for = run.as_ref().map(Same::id).filter(|_| session.role != Role::Page);
    let stale = classes!(error.is_some().then_some("stale"));
    let lane = |class, title, aside: String, drawing: Html| {
        panel(
            class,
            title,
            html!(<span data-testid={class}>{aside}</span>),
            html!(<div class={stale.clone()}>{drawing}</div>),
        )
    };
    let timeline = run.as_ref().map(|run| {
        let phases: Vec<_> = run.phases().into_iter().map(|(name, start)| (AttrValue::from(name), start)).collect();
        let over = run.outline.iter().any(|stop| stop.depth > 0).then(|| run.step_over(at));
        html! {
            <Timeline step={at} last={run.last()} {phases} {over} sentence={step.sentence.clone()} is_fault={step.is_fault}
                hidden={!view.shows(Panel::Timeline)} autoplay={session.role.autoplays()} on_step={session.send.reform(Action::Step)} />
        }
    });
    html! {
        <>
            <div class="programs">
                <div class="column">
                    if view.shows(Panel::Program) || error.is_some() {
                        <ProgramPanel session={session.clone()} run={current.clone()} {at} error={error.clone()} {on_edit} />
                    }
                    if can_edit && !view.presenting {
                        {current.as_ref().and_then(|run| run.knobs(at)).map(|all| knobs(&all, &step, &on_turn))}
                    }
                    if view.shows(Panel::Why) {
                        {decision.flatten().as_ref().map(why)}
                    }
                    if session.role == Role::Page && !view.presenting {
                        <Choices session={session.clone()} run={current.clone()} />
                    }
                </div>
                <div class="column lanes">
                    if view.shows(Panel::Tensors) {
                        {lane("tensors", "Tensors", "values: each op makes a new one".to_owned(), html!(<Drawing label="Tensors" layout={cards} {steady_for} {on_drag} />))}
                    }
                    if view.shows(Panel::Memory) {
                        {lane("memory", "Memory", step.tally.to_string(), html!(<Drawing label="Memory" layout={strips} {steady_for} />))}
                    }
                </div>
            </div>
            {timeline.unwrap_or_default()}
        </>
    }
}

fn why(decision: &Decision) -> Html {
    let title = match decision.badge() {
        Some((_, None)) => "In place, or a copy?",
        Some((words, Some(false))) if words.starts_with("copies") => "Why a copy?",
        Some((_, Some(false))) => "Why a new buffer?",
        _ => "Why no copy?",
    };
    panel("why", title, Html::default(), html!(<p data-testid="why">{prose(&decision.why())}</p>))
}
