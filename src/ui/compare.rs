//! One tensor in several encodings, side by side.

use std::rc::Rc;

use yew::prelude::*;

use super::cells::CellsPanel;
use super::drawing::Drawing;
use super::format::{bar, preset_choices};
use super::large::corner_offer;
use super::stage::Moment;
use super::state::{Action, Session};
use super::widgets::{alert, choice, panel, prose, select};
use super::{Same, with};
use crate::Encoding;
use crate::encoding::Preset;
use crate::scene::{self, Lit, Scene};
use crate::session::{Appraisal, Edit, Picture, Tab, View};
use crate::walk::Subject;
use crate::words::{bytes, count};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub session: Session,
    /// The panel that opens tensors.
    pub source: Html,
    /// All formats, ranked.
    pub ranking: Html,
}

#[component]
pub fn Compare(Props { session, source, ranking }: &Props) -> Html {
    let (document, naming) = (&session.document, session.document.view.naming);
    let held = Same(Rc::clone(&document.source));
    let inputs = (held.clone(), document.compared.clone(), document.stored_element(), naming);
    let pictures = use_memo(inputs, |(source, encodings, element, naming)| {
        let picture = |encoding| {
            let Picture { appraisal, walk, .. } =
                Picture::new(source.drawable()?, encoding, *element, None, *naming);
            Some((appraisal, walk.map(Same).map(Moment::end_of)))
        };
        encodings.iter().filter_map(picture).collect::<Vec<_>>()
    });
    // What is pointed at, and in which card, if not in the grid.
    let pointed = use_state_eq(|| None::<(Option<usize>, Subject)>);
    let points = |card| {
        Callback::from(
            with!(pointed => move |subject: Option<Subject>| pointed.set(subject.map(|it| (card, it)))),
        )
    };
    let layout = use_callback(
        (held, document.encoding.clone(), naming),
        |width, (source, encoding, naming)| {
            source
                .drawable()
                .map(|tensor| scene::grid(tensor, encoding, *naming, None, width))
                .unwrap_or_default()
        },
    );
    if document.source.drawable().is_none() {
        return html! {
            <>
                <div class="side">{source.clone()}</div>
                <div class="cards">{ranking.clone()}{panel("card", "Side by side", Html::default(), corner_offer(session, "draw side by side"))}</div>
            </>
        };
    }

    let frame_of = |card: usize| pictures.get(card)?.1.as_ref().map(Moment::frame);
    let lit = Rc::new(match *pointed {
        Some((Some(card), subject)) => {
            frame_of(card).map(|frame| scene::light(frame, subject)).unwrap_or_default()
        }
        other => other.iter().map(|(_, subject)| *subject).collect(),
    });
    let sizes = pictures.iter().filter_map(|(appraisal, _)| Some(appraisal.cost.as_ref()?.bytes()));
    let (least, most) = (sizes.clone().min(), sizes.max().unwrap_or(0));
    let card = |(at, (appraisal, moment)): (usize, &(Appraisal, Option<Moment>))| {
        let lit = match *pointed {
            Some((Some(card), _)) if card == at => Rc::clone(&lit),
            _ => Rc::new(
                frame_of(at).map(|frame| scene::light_cells(frame, &lit)).unwrap_or_default(),
            ),
        };
        let smallest =
            appraisal.cost.as_ref().map(|cost| cost.bytes()) == least && pictures.len() > 1;
        html!(<Card session={session.clone()} {at} appraisal={appraisal.clone()} moment={moment.clone()} {lit} {most} {smallest} on_point={points(Some(at))} />)
    };
    let offered = [choice("The Storage tab's encoding", document.encoding.clone())]
        .into_iter()
        .chain(preset_choices(document.encoding.rank()));
    let compared = document.compared.clone();
    let add = session.edits(move |added: Option<Encoding>| {
        Edit::Compared(compared.iter().cloned().chain(added).collect())
    });
    let caption = pointed.and_then(|(card, subject)| scene::caption(frame_of(card?)?, subject));
    html! {
        <>
            <div class="side">
                {source.clone()}
                <CellsPanel session={session.clone()} {layout} lit={Rc::clone(&lit)} on_point={points(None)} />
                <div class="buttons">{select("Add a format", offered.map(|(label, it)| (label, it.map(Some))), &None, add)}</div>
            </div>
            <div class="cards"><>{for pictures.iter().enumerate().map(card)}</>{ranking.clone()}</div>
            <footer class="timeline">
                <p role="status">{prose(caption.as_deref().unwrap_or("Point at a cell or a slot to find it in every format."))}</p>
            </footer>
        </>
    }
}

#[derive(PartialEq, Properties)]
struct CardProps {
    session: Session,
    at: usize,
    appraisal: Appraisal,
    moment: Option<Moment>,
    lit: Rc<Lit>,
    /// The bytes of the biggest card.
    most: u128,
    smallest: bool,
    on_point: Callback<Option<Subject>>,
}

#[component]
fn Card(
    CardProps { session, at, appraisal, moment, lit, most, smallest, on_point }: &CardProps,
) -> Html {
    let (document, at) = (&session.document, *at);
    let encoding = &document.compared[at];
    let layout = use_callback(moment.clone(), |width, moment| {
        moment
            .as_ref()
            .map_or_else(Scene::default, |moment| scene::arrays(moment.frame(), false, width))
    });
    let name = Preset::of(encoding).map_or("Custom".to_owned(), |preset| preset.to_string());
    let [positions, coordinates, _] = document.view.naming.names.words();
    let others = [&document.compared[..at], &document.compared[at + 1..]].concat();
    let open = with!(session, encoding => move |_| {
        session.send.emit(Action::Look(View { tab: Tab::Storage, ..session.document.view.clone() }));
        session.send.emit(Action::Edit(Edit::Encoding(encoding.clone())));
    });
    html! {
        <section class="panel card" aria-label={name.clone()}>
            <div class="heading">
                <h2>{&name}</h2>
                if let Some(cost) = &appraisal.cost {
                    <span data-testid="bytes" data-value={cost.bytes().to_string()}>
                        {format!("{} · {}", bytes(cost.bytes()), count(cost.stored(), "value"))}
                    </span>
                }
                if *smallest {
                    <span class="badge good">{"smallest"}</span>
                }
                <button class="link push" onclick={open}>{"Open in Storage"}</button>
                <button class="icon" aria-label={format!("Remove {name}")} onclick={session.on(Action::Edit(Edit::Compared(others)))}>{"×"}</button>
            </div>
            <code class="note">{encoding.spell_map()}</code>
            <p class="note">{format!("{}-bit {positions}, {}-bit {coordinates}", encoding.pos_width().bits(), encoding.crd_width().bits())}</p>
            {appraisal.cost.as_ref().map(|cost| bar(cost, *most, document.view.naming.names)).unwrap_or_default()}
            {appraisal.error.as_ref().map(|error| alert(error, false, Html::default())).unwrap_or_default()}
            if moment.is_some() {
                <Drawing label={format!("Arrays of {name}")} {layout} lit={Rc::clone(lit)} {on_point} />
            } else if appraisal.error.is_none() {
                <p class="note">{"These arrays are too long to draw here."}</p>
            }
        </section>
    }
}
