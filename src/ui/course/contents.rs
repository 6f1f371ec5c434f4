//! The list of lessons and exercises, with what is done.

use yew::prelude::*;

use super::progress::Progress;
use crate::course::{Kind, LESSONS, Page};

pub fn contents(progress: &Progress, go: &Callback<Page>, forget: Callback<MouseEvent>) -> Html {
    let entry = |page: Page, title: String, summary: &str, done: Option<String>| {
        html! {
            <li>
                <button onclick={go.reform(move |_| page)}>
                    <b>{title}</b>
                    if let Some(done) = done { <span class="badge good">{done}</span> }
                    <small>{summary}</small>
                </button>
            </li>
        }
    };
    let lessons = LESSONS.iter().enumerate().map(|(at, lesson)| {
        let done = progress.has(Page::Lesson(at)).then(|| "Done".to_owned());
        entry(Page::Lesson(at), format!("{}. {}", at + 1, lesson.title), lesson.summary, done)
    });
    let exercises = Kind::ALL.map(|kind| {
        let unsolved = (1..).map(|seed| Page::Exercise(kind, seed)).find(|it| !progress.has(*it));
        let solved = Some(progress.solved(kind)).filter(|solved| *solved > 0);
        let done = solved.map(|solved| format!("{solved} solved"));
        entry(unsolved.unwrap_or(Page::Contents), kind.title().to_owned(), kind.summary(), done)
    });
    html! {
        <div class="contents">
            <h2 tabindex="-1">{"Lessons"}</h2>
            <p>{"From what a matrix is to reading any MLIR encoding and predicting a copy, in about an hour."}</p>
            <ol>{for lessons}</ol>
            <h2>{"Exercises"}</h2>
            <p>{"As many as you like of each kind, marked as you go."}</p>
            <ol>{for exercises}</ol>
            <div class="trail">
                {"Your progress stays in this browser."}
                <button class="link" disabled={progress.is_empty()} onclick={forget}>{"Forget my progress"}</button>
            </div>
        </div>
    }
}
