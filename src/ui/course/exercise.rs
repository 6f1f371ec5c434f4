//! One exercise: its tables, the reader's answer, and what the engine makes of that.

use yew::prelude::*;

use super::slots::Slots;
use super::{figure, heading};
use crate::course::{Exercise, Input, Kind, Layout, Marked, Page, Table};
use crate::ui::widgets::{Field, alert, focus_on, prose};
use crate::ui::with;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub kind: Kind,
    pub seed: u32,
    pub go: Callback<Page>,
    pub on_done: Callback<Page>,
}

/// Where the reader is with an exercise.
#[derive(Clone, Default)]
struct Attempt {
    answer: Vec<String>,
    /// The verdict on this very answer.
    marked: Option<Marked>,
    shows_step: bool,
    /// An exercise does not count as solved once its answer has been shown.
    gave_up: bool,
}

#[component]
pub fn ExercisePage(Props { kind, seed, go, on_done }: &Props) -> Html {
    let (kind, seed, form) = (*kind, *seed, use_node_ref());
    let made = use_memo((), |()| Exercise::new(kind, seed));
    let attempt = use_state(|| Attempt {
        answer: made.iter().flat_map(Exercise::blank).collect(),
        ..Attempt::default()
    });
    let mistake = attempt.marked.clone().and_then(Result::err);
    let wrong = mistake.as_ref().and_then(|mistake| mistake.slot);
    use_effect_with(wrong, with!(form => move |_: &Option<usize>| focus_on(&form, ".wrong")));

    let on_enter = go.filter_reform(move |text: String| {
        text.trim().parse().ok().map(|seed| Page::Exercise(kind, seed))
    });
    let on_enter = Callback::from(move |text| on_enter.emit(text).unwrap_or_default());
    let number = html!(<span>{"Exercise "}<Field label="Exercise number" value={seed.to_string()} {on_enter} /></span>);
    let heading = heading(go, number, kind.title());
    let exercise = match &*made {
        Ok(exercise) => exercise,
        Err(error) => return html!(<>{heading}{alert(error, false, Html::default())}</>),
    };

    let mut end = 0;
    let mut slots = |table: &Table| {
        let start = end;
        end += if table.input == Input::Read { 0 } else { table.slots.len() };
        let is_exclusive = table.input == Input::PickOne;
        let on_change = with!(attempt => move |(slot, text): (usize, String)| {
            let mut answer = attempt.answer.clone();
            if is_exclusive {
                answer.fill(String::new());
            }
            answer[start + slot] = text;
            attempt.set(Attempt { answer, gave_up: attempt.gave_up, ..Attempt::default() });
        });
        let wrong = wrong.filter(|slot| (start..end).contains(slot)).map(|slot| slot - start);
        html!(<Slots table={table.clone()} answer={attempt.answer[start..end].to_vec()} {wrong} {on_change} />)
    };
    let is_array = |table: &Table| matches!(table.layout, Layout::Array(_));
    let groups: Vec<Html> = (exercise.tables.chunk_by(|a, b| is_array(a) && is_array(b)))
        .map(|group| html!(<div>{for group.iter().map(&mut slots)}</div>))
        .collect();
    let onsubmit = with!(made, attempt, on_done => move |event: SubmitEvent| {
        event.prevent_default();
        let marked = made.iter().next().map(|exercise| exercise.mark(&attempt.answer));
        if matches!(marked, Some(Ok(_))) && !attempt.gave_up {
            on_done.emit(Page::Exercise(kind, seed));
        }
        attempt.set(Attempt { marked, ..(*attempt).clone() });
    });
    let give_up = with!(made, attempt => move |_| {
        if let Ok(exercise) = &*made {
            let (answer, gave_up) = (exercise.solution(), true);
            let marked = Some(exercise.mark(&answer));
            attempt.set(Attempt { answer, marked, shows_step: false, gave_up });
        }
    });
    let toggle = with!(attempt => move |_| {
        attempt.set(Attempt { shows_step: !attempt.shows_step, ..(*attempt).clone() });
    });
    let verdict = attempt.marked.as_ref().map(|marked| {
        let (class, words, sentence) = match marked {
            Ok(why) => ("right", if attempt.gave_up { "The answer. " } else { "Right. " }, why),
            Err(mistake) => ("wrong", "Not yet. ", &mistake.hint),
        };
        html!(<p class={classes!("verdict", format!("is-{class}"))}><b>{words}</b>{prose(sentence)}</p>)
    });
    let is_right = matches!(attempt.marked, Some(Ok(_)));
    html! {
        <article class="exercise">
            {heading}
            <p class="lead">{prose(&exercise.task)}</p>
            <form ref={form} {onsubmit}>
                <div class="tables">{for groups}</div>
                <div class="buttons">
                    <button class={classes!((!is_right).then_some("primary"))}>{"Check"}</button>
                    <button type="button" onclick={give_up}>{"Show the answer"}</button>
                    <button type="button" class={classes!("push", is_right.then_some("primary"))} onclick={go.reform(move |_| Page::Exercise(kind, seed.wrapping_add(1)))}>{"Another"}</button>
                </div>
            </form>
            <div role="status">{verdict}</div>
            if let Some(step) = mistake.and_then(|mistake| mistake.step) {
                <div><button aria-expanded={attempt.shows_step.to_string()} onclick={toggle}>{"Show the step that explains it"}</button></div>
                if attempt.shows_step { {figure(step)} }
            }
            <p class="note">{"“Copy link”, at the top of the page, gives a whole class this same exercise."}</p>
        </article>
    }
}
