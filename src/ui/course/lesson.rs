//! One lesson. What follows a prediction in its section appears once the reader has chosen.

use std::collections::BTreeMap;

use yew::prelude::*;

use super::{figure, heading, listing};
use crate::course::{Block, Kind, LESSONS, Page};
use crate::ui::with;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub at: usize,
    pub go: Callback<Page>,
    pub on_done: Callback<Page>,
}

#[component]
pub fn LessonPage(Props { at, go, on_done }: &Props) -> Html {
    let (at, lesson) = (*at, &LESSONS[*at]);
    // The reader's choice in each section.
    let chosen = use_state(BTreeMap::<usize, usize>::new);
    use_effect_with(
        chosen.len() == lesson.predictions(),
        with!(on_done => move |is_done: &bool| {
            if *is_done {
                on_done.emit(Page::Lesson(at));
            }
        }),
    );
    let sections = lesson.sections.iter().enumerate().map(|(section, blocks)| {
        let choice = chosen.get(&section).copied();
        let choose = Callback::from(with!(chosen => move |choice| {
            let mut all = (*chosen).clone();
            all.entry(section).or_insert(choice);
            chosen.set(all);
        }));
        let question = blocks.iter().position(|block| matches!(block, Block::Choices { .. }));
        let end = question.filter(|_| choice.is_none()).map_or(blocks.len(), |at| at + 1);
        // Yew matches children from the end unless they have keys, which would lose the focus.
        html! {
            <section>
                for (key, it) in blocks[..end].iter().enumerate() {
                    <div {key} class="block">{block(it, choice, &choose)}</div>
                }
            </section>
        }
    });
    let (next, words) = match LESSONS.get(at + 1) {
        Some(next) => (Page::Lesson(at + 1), format!("Next: {}", next.title)),
        None => (Page::Exercise(Kind::Arrays, 1), "On to the exercises".to_owned()),
    };
    html! {
        <article class="lesson">
            {heading(go, html!(<span>{format!("Lesson {} of {}", at + 1, LESSONS.len())}</span>), lesson.title)}
            <p class="lead">{lesson.summary}</p>
            {for sections}
            <div class="buttons">
                if at > 0 {
                    <button onclick={go.reform(move |_| Page::Lesson(at - 1))}>{"Previous lesson"}</button>
                }
                <button class="primary push" onclick={go.reform(move |_| next)}>{words}</button>
            </div>
        </article>
    }
}

fn block(block: &Block, choice: Option<usize>, choose: &Callback<usize>) -> Html {
    match *block {
        Block::Html(text) => Html::from_html_unchecked(text.into()),
        Block::Listing(text) => listing(text.lines()),
        Block::Figure { shown: false, .. } => Html::default(),
        Block::Figure { attributes, .. } => figure(attributes.iter().copied()),
        Block::Choices { labels, right } => {
            let button = |(at, label): (usize, &&'static str)| {
                let mark = match choice {
                    Some(_) if at == right => Some("right"),
                    Some(choice) if at == choice => Some("wrong"),
                    _ => None,
                };
                html! {
                    <button class={classes!(mark)} aria-disabled={choice.map(|_| "true")} onclick={choose.reform(move |_| at)}>
                        {Html::from_html_unchecked((*label).into())}
                    </button>
                }
            };
            html! {
                <div class="prediction" role="group" aria-label="Your prediction">
                    {for labels.iter().enumerate().map(button)}
                    <p role="status">
                        if choice.is_none() {
                            {"Choose one to see what happens."}
                        } else if choice == Some(right) {
                            <b>{"Right."}</b>
                        } else {
                            <b>{"Not quite."}</b>{" The answer is: "}
                            <span>{Html::from_html_unchecked(labels[right].into())}</span>
                        }
                    </p>
                </div>
            }
        }
    }
}
