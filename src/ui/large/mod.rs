//! A tensor too big to draw whole: a density picture, and arrays that scroll.

mod density;
mod strip;

use yew::prelude::*;

use self::density::DensityPicture;
use self::strip::Strip;
use super::Same;
use super::remote::Large;
use super::stage::stored_count;
use super::state::{Action, Session};
use super::widgets::panel;
use crate::walk::{LIMITS, corner_of};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub session: Session,
    /// `None` until a worker holds the tensor.
    pub large: Option<Same<Large>>,
}

#[component]
pub fn LargeStage(Props { session, large }: &Props) -> Html {
    let (shape, naming) = (&session.document.source.shape, session.document.view.naming);
    let windows = large.as_ref().map_or(&[][..], |large| &large.windows);
    let stale = large
        .as_ref()
        .and_then(|large| large.appraisal.as_ref())
        .is_some_and(|it| it.error.is_some());
    let picture =
        large.as_ref().map(|large| html!(<DensityPicture density={large.density.clone()} />));
    let axes = match shape.rank() {
        1 | 2 => "where the entries are",
        _ => "where the entries are, over the first two dimensions",
    };
    let strips = html! {
        <div class={classes!("strips", stale.then_some("stale"))}>
            for window in windows {
                <Strip key={format!("{} {}", window.array, window.len)} window={window.clone()} {naming} send={&session.send} />
            }
        </div>
    };
    html! {
        <div class="stage large">
            {panel("cells", "Tensor", html!({ axes }), picture.unwrap_or_default())}
            {panel("walk", "Walk through", Html::default(), corner_offer(session, "walk through"))}
            {panel("arrays", "Arrays", stored_count(windows.last().map(|values| values.len), stale), strips)}
        </div>
    }
}

/// Says that the tensor is too big for something, and offers a corner of it.
pub fn corner_offer(session: &Session, purpose: &str) -> Html {
    let corner = corner_of(&session.document.source.shape);
    html! {
        <>
            <p>{format!("This tensor is too big to {purpose}: the limits are {LIMITS}.")}</p>
            <div class="buttons">
                <button onclick={session.on(Action::Corner)}>{format!("Take a corner of {corner}")}</button>
            </div>
        </>
    }
}
