//! A tensor too big to draw whole: a density picture, and arrays that scroll.

mod density;
mod paint;
mod strip;

use yew::prelude::*;

use self::density::DensityPicture;
use self::strip::Strip;
use super::remote::Large;
use super::stage::stored_count;
use super::state::{Action, Session};
use super::widgets::{panel, sets};
use super::{Same, with};
use crate::scene::Tone;
use crate::session::{Document, Picked, Request};
use crate::storage::Array;
use crate::tensor::Region;
use crate::walk::{LIMITS, corner_of};
use crate::words::grouped;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub session: Session,
    /// `None` until a worker holds the tensor.
    pub large: Option<Same<Large>>,
    pub is_busy: bool,
}

#[component]
pub fn LargeStage(Props { session, large, is_busy }: &Props) -> Html {
    let source = &session.document.source;
    let Some(large) = large else {
        let body = html! {
            if source.is_missing() {
                <p>{format!("Open {} to see its arrays.", source.name)}</p>
            } else if !is_busy {
                <div class="buttons"><button onclick={session.on(Action::Resume)}>{"Read it again"}</button></div>
            }
        };
        return html!(<div class="stage large">{panel("arrays", "Arrays", Html::default(), body)}</div>);
    };
    html!(<Explorer key={source.shape.to_string()} session={session.clone()} large={large.clone()} />)
}

#[derive(PartialEq, Properties)]
struct ExplorerProps {
    session: Session,
    large: Same<Large>,
}

#[component]
fn Explorer(ExplorerProps { session, large }: &ExplorerProps) -> Html {
    let (shape, naming) = (&session.document.source.shape, session.document.view.naming);
    let region = use_state_eq(|| large.density.region);
    use_effect_with(
        (*region, large.density.region),
        with!(session => move |(shown, counted): &(Region, Region)| {
            if shown != counted {
                session.send.emit(Action::Ask(Request::Tile(*shown)));
            }
        }),
    );
    let cell = large.picked.as_ref().and_then(|picked| picked.cell.clone());
    use_effect_with(
        cell.clone(),
        with!(region, shape => move |cell: &Option<Vec<u64>>| {
            let hidden = cell.as_ref().map(|cell| region.place_of(cell)).filter(|place| !Region::shows(place));
            hidden.into_iter().for_each(|place| region.set(region.panned(place.map(|part| part - 0.5), &shape)));
        }),
    );

    let stale = large.appraisal.as_ref().is_some_and(|it| it.error.is_some());
    let on_move = sets(&region);
    let picture = html!(<DensityPicture session={session.clone()} density={large.density.clone()} picked={large.picked.clone()} region={*region} {on_move} />);
    let lit = |array: Array| -> Vec<u64> {
        large
            .picked
            .iter()
            .flat_map(|picked| &picked.slots)
            .filter(|(own, _)| *own == array)
            .map(|(_, slot)| *slot)
            .collect()
    };
    let strips = html! {
        <div class={classes!("strips", stale.then_some("stale"))}>
            for window in &large.windows {
                <Strip key={format!("{} {}", window.array, window.len)} window={window.clone()} lit={lit(window.array)} {naming} send={&session.send} />
            }
        </div>
    };
    let (origin, sizes) = region.window(cell.as_deref(), shape);
    let cut = format!("Cut out {sizes} from {}", naming.cell(&origin));
    let entry = html! {
        <>
            <div role="status" data-testid="entry">
                if let Some(picked) = large.picked.as_ref().filter(|_| !stale) {
                    {path(&session.document, picked)}
                } else {
                    <p>{"Click an entry or a slot to follow it through the levels. Drag to pan, and scroll to zoom."}</p>
                }
            </div>
            {corner_offer(session, "walk through")}
            <div class="buttons"><button onclick={session.on(Action::Ask(Request::Cut(origin, sizes)))}>{cut}</button></div>
        </>
    };
    html! {
        <div class="stage large">
            {panel("cells", "Tensor", html!("where the entries are"), picture)}
            {panel("walk", "Entry", Html::default(), entry)}
            {panel("arrays", "Arrays", stored_count(large.windows.last().map(|values| values.len), stale), strips)}
        </div>
    }
}

/// An entry's coordinate and position at each level.
fn path(document: &Document, picked: &Picked) -> Html {
    let (encoding, naming) = (&document.encoding, document.view.naming);
    let cell = picked
        .cell
        .as_ref()
        .map_or("Padding".to_owned(), |cell| format!("Cell {}", naming.cell(cell)));
    html! {
        <>
            <p><b>{cell}</b>{format!(" holds {}.", picked.value)}</p>
            <ol class="path">
                for (level, (coordinate, position)) in picked.path.iter().enumerate().take(encoding.levels().len()) {
                    <li class={Tone::Level(level).class()}>
                        <code class="toned">{naming.node(encoding, level, *coordinate)}</code>
                        {format!(" is position {} of level {level}", grouped(*position))}
                    </li>
                }
            </ol>
        </>
    }
}

/// Says that the tensor is too big for something, and offers a corner of it.
pub fn corner_offer(session: &Session, purpose: &str) -> Html {
    let corner = corner_of(&session.document.source.shape);
    html! {
        <>
            <p class="note">{format!("This tensor is too big to {purpose}: the limits are {LIMITS}.")}</p>
            <div class="buttons">
                <button onclick={session.on(Action::Ask(Request::Corner))}>{format!("Take a corner of {corner}")}</button>
            </div>
        </>
    }
}
