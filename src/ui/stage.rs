//! A small tensor in full: its cells, its levels, its arrays and the walk through them.

use std::rc::Rc;

use yew::prelude::*;

use super::cells::{CellsPanel, grid};
use super::drawing::Drawing;
use super::state::{Action, Role, Session};
use super::tables::{Table, Unseen};
use super::timeline::Timeline;
use super::walk::{WalkPanel, picking};
use super::widgets::{checkbox, panel};
use super::{Same, with};
use crate::Error;
use crate::scene::{self, Frame, Lit, Scene};
use crate::session::Panel;
use crate::storage::Array;
use crate::walk::{Board, Subject, Walk};
use crate::words::count;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub session: Session,
    pub walk: Option<Same<Walk>>,
    /// Whether the walk is of an earlier encoding or tensor, because this one cannot be built.
    pub stale: bool,
    /// Why the walk that was asked for cannot be taken.
    pub refusal: Option<Error>,
}

/// A walk at one of its steps.
#[derive(Clone, PartialEq)]
pub struct Moment {
    walk: Same<Walk>,
    step: usize,
    board: Same<Board>,
}

impl Moment {
    /// The last step of a walk.
    pub fn end_of(walk: Same<Walk>) -> Self {
        Self { step: 0, board: Same::default(), walk }.at(usize::MAX)
    }

    pub fn frame(&self) -> Frame<'_> {
        Frame { walk: &self.walk, step: self.step, board: &self.board }
    }

    fn at(&self, step: usize) -> Self {
        let (mut board, step) = (Board::clone(&self.board), step.min(self.walk.last()));
        board.seek(&self.walk, step);
        Self { walk: self.walk.clone(), step, board: Same::new(board) }
    }
}

/// Unless it is `FULL`, it can only be looked at: it has no cell editor and no walk panel.
#[component]
pub fn Stage<const FULL: bool>(Props { session, walk, stale, refusal }: &Props) -> Html {
    let (document, view) = (&session.document, &session.document.view);
    let latest = use_mut_ref(|| None::<Moment>);
    let moment = use_memo((walk.clone(), view.step.filter(|_| !stale)), |(walk, step)| {
        let near = latest.take().filter(|latest| Some(&latest.walk) == walk.as_ref());
        let near = near.or_else(|| walk.clone().map(Moment::end_of));
        latest.replace(near.map(|near| near.at(step.unwrap_or(usize::MAX))));
        latest.borrow().clone()
    });
    let moment = Option::clone(&moment);
    let pointed = use_state_eq(|| None::<Subject>);
    let on_point = use_callback(pointed.setter(), |subject, pointed| pointed.set(subject));
    let frame = moment.as_ref().map(Moment::frame);
    let lit = Rc::new(match (frame, *pointed) {
        (Some(frame), Some(subject)) => scene::light(frame, subject),
        (Some(frame), None) => frame.walk.steps[frame.step].focus.iter().copied().collect(),
        (None, subject) => Lit::from_iter(subject),
    });

    let fresh = moment.clone().filter(|_| !stale);
    let cells = use_callback(
        (Same(Rc::clone(&document.source)), document.encoding.clone(), view.naming, fresh.clone()),
        |width, (source, encoding, naming, moment)| {
            let grid = |tensor: &Rc<_>| {
                scene::grid(tensor, encoding, *naming, moment.as_ref().map(Moment::frame), width)
            };
            source.tensor().map(grid).unwrap_or_default()
        },
    );
    let tree = use_callback(moment.clone(), |width, moment| {
        moment.as_ref().map_or_else(Scene::default, |moment| scene::tree(moment.frame(), width))
    });
    let arrays =
        use_callback((moment.clone(), view.interleaved), |width, (moment, interleaved)| {
            moment.as_ref().map_or_else(Scene::default, |moment| {
                scene::arrays(moment.frame(), *interleaved, width)
            })
        });
    let on_step = session.send.reform(Action::Step);
    let on_pick = Callback::from(with!(fresh, on_step, on_point => move |subject| {
        if let Some(step) = fresh.as_ref().and_then(|moment| moment.walk.step_about(subject)) {
            on_point.emit(None);
            on_step.emit(step);
        }
    }));
    let drawing = |label: &'static str, layout: Callback<f32, Scene>| {
        html! {
            <div class={classes!(stale.then_some("stale"))}>
                <Drawing {label} {layout} lags={label == "Levels"} steady_for={walk.as_ref().map(Same::id).filter(|_| session.role != Role::Page)} leads={label == "Arrays" && session.role == Role::Page && view.step.is_some() && pointed.is_none()} lit={Rc::clone(&lit)} on_point={&on_point} on_pick={&on_pick} />
            </div>
        }
    };

    let interleave = session.looks(|view, on| {
        view.interleaved = on;
        Ok(())
    });
    let stored = frame.map(|frame| frame.walk.main(frame.step).1.storage.len(Array::Values));
    let about_arrays = html! {
        <>
            {stored_count(stored, *stale)}
            if document.encoding.interleaved_levels().is_some() && !stale {
                {checkbox("one interleaved buffer, as in generated code", view.interleaved, interleave)}
            }
        </>
    };
    let timeline = frame.map(|frame| {
        let phases: Vec<_> = frame.walk.phases.iter().map(|(name, start)| (AttrValue::Static(name), *start)).collect();
        let sentence = frame.walk.steps[frame.step].sentence.clone();
        let caption = pointed.and_then(|subject| scene::caption(frame, subject));
        html!(<Timeline step={frame.step} last={frame.walk.last()} {phases} {sentence} {caption} {on_step} hidden={!view.shows(Panel::Timeline)} autoplay={session.role.autoplays()} />)
    });
    html! {
        <>
            <div class="stage">
                if FULL && view.shows(Panel::Tensor) {
                    <CellsPanel session={session.clone()} layout={cells} lit={Rc::clone(&lit)} on_point={&on_point} picking={picking(session)} />
                } else if view.shows(Panel::Tensor) {
                    {panel("cells", "Tensor", Html::default(), grid(session, cells, &lit, &on_point, Callback::noop(), None))}
                }
                if view.shows(Panel::Levels) {
                    {panel("levels", "Levels", Html::default(), drawing("Levels", tree))}
                }
                if view.shows(Panel::Arrays) {
                    {panel("arrays", "Arrays", about_arrays, html!(<>{drawing("Arrays", arrays)}{moment.clone().map(|moment| html!(<Unseen table={Table::Arrays(moment)} />))}</>))}
                }
                if FULL && view.shows(Panel::Walk) {
                    <WalkPanel session={session.clone()} moment={fresh} refusal={refusal.clone()} />
                }
            </div>
            {timeline.unwrap_or_default()}
        </>
    }
}

/// How many values the arrays on screen hold.
pub fn stored_count(stored: Option<u64>, stale: bool) -> Html {
    let Some(stored) = stored else { return html!({ if stale { "none were built" } else { "" } }) };
    html! {
        <>
            <span data-testid="stored" data-value={stored.to_string()}>{count(stored, "stored value")}</span>
            if stale {
                <span>{"· the last arrays that could be built"}</span>
            }
        </>
    }
}
