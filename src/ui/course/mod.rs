//! The Lessons tab: its contents, a lesson or an exercise, whichever the document names.

mod contents;
mod exercise;
mod lesson;
mod progress;
mod slots;

use yew::prelude::*;
use yew::virtual_dom::VTag;

use self::contents::contents;
use self::exercise::ExercisePage;
use self::lesson::LessonPage;
use self::progress::Progress;
use super::guest::prefetch;
use super::state::Session;
use super::widgets::{Mark, alert, coloured, focus_on};
use super::with;
use crate::course::Page;
use crate::program::highlight;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub session: Session,
    /// Hears the value of `data-state`.
    pub on_state: Callback<&'static str>,
}

#[component]
pub fn Course(Props { session, on_state }: &Props) -> Html {
    let (root, name) = (use_node_ref(), &session.document.view.lesson);
    let (progress, was_turned) = (use_state(Progress::load), use_mut_ref(|| false));
    // That defines the element that figures are made of.
    use_effect_with((), |()| prefetch(false));
    use_effect(with!(on_state => move || on_state.emit("ready")));
    // The button that turned the page is gone, so the focus goes to the new page's heading.
    use_effect_with(
        name.clone(),
        with!(root, was_turned => move |_: &String| {
            if was_turned.take() {
                focus_on(&root, "h2");
                gloo_utils::window().scroll_to_with_x_and_y(0.0, 0.0);
            }
        }),
    );
    let go = session.looks(move |view, page: Page| {
        was_turned.replace(true);
        view.lesson = page.to_string();
        Ok(())
    });
    let on_done = Callback::from(with!(progress => move |page| progress.set(progress.with(page))));
    let forget = Callback::from(with!(progress => move |_| progress.set(Progress::forget())));
    let body = match name.parse() {
        Ok(Page::Contents) => contents(&progress, &go, forget),
        Ok(Page::Lesson(at)) => html!(<LessonPage key={&**name} {at} {go} {on_done} />),
        Ok(Page::Exercise(kind, seed)) => {
            html!(<ExercisePage key={&**name} {kind} {seed} {go} {on_done} />)
        }
        Err(error) => {
            html!(<>{alert(&error, false, Html::default())}{contents(&progress, &go, forget)}</>)
        }
    };
    html!(<div class="course" ref={root}>{body}</div>)
}

/// The way back, a few words on where this is, and the title.
fn heading(go: &Callback<Page>, place: Html, title: &'static str) -> Html {
    html! {
        <>
            <div class="trail">
                <button class="link" onclick={go.reform(|_| Page::Contents)}>{"All lessons and exercises"}</button>
                {place}
            </div>
            <h2 tabindex="-1">{title}</h2>
        </>
    }
}

fn figure(attributes: impl IntoIterator<Item = (&'static str, impl Into<AttrValue>)>) -> Html {
    let mut element = VTag::new("sparse-scope");
    attributes.into_iter().for_each(|(name, text)| element.add_attribute(name, text));
    element.into()
}

/// A line of MLIR in its colours.
fn code(line: &str) -> Html {
    let marks = highlight(line).into_iter().map(|(span, class)| (span, classes!(class)));
    html!(<code class="line">{coloured(line, &marks.collect::<Vec<Mark>>(), None)}</code>)
}

fn listing<'a>(lines: impl Iterator<Item = &'a str>) -> Html {
    html!(<ol class="listing">for line in lines { <li>{code(line)}</li> }</ol>)
}
