//! Where the tensor comes from: a file, pasted text, an example or chance.

use wasm_bindgen::JsCast;
use web_sys::{Blob, File, FormData, HtmlInputElement};
use yew::prelude::*;

use super::state::Action;
use super::widgets::{Field, alert, choice, panel, prose, select, undo_and_redo};
use super::{Same, with};
use crate::session::{EXAMPLES, Edit, Source};
use crate::tensor::Random;
use crate::words::count;
use crate::{ElementType, Error, Result};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub source: Same<Source>,
    pub element: ElementType,
    /// Whether there is something to undo, and something to redo.
    pub can_go: (bool, bool),
    /// What a worker is doing, and whether it can be cancelled.
    pub task: Option<(String, bool)>,
    pub refusal: Option<Error>,
    pub send: Callback<Action>,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Paste,
    Random,
}

pub fn open_file(file: File) -> Action {
    Action::Open(file.name(), file.into())
}

pub fn open_text(text: &str, name: &str) -> Option<Action> {
    let blob = Blob::new_with_str_sequence(&js_sys::Array::of1(&text.into())).ok()?;
    Some(Action::Open(name.to_owned(), blob))
}

#[component]
pub fn SourcePanel(Props { source, element, can_go, task, refusal, send }: &Props) -> Html {
    let form = use_state_eq(|| None::<Form>);
    let on = |action: Action| send.reform(move |_: MouseEvent| action.clone());
    let onchange = with!(send => move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        input.files().and_then(|files| files.get(0)).into_iter().for_each(|file| send.emit(open_file(file)));
        // Otherwise the same file could not be opened twice in a row.
        input.set_value("");
    });
    let examples = EXAMPLES.iter().map(|example| choice(example.name, Some(Some(example))));
    let on_example = Callback::from(with!(send, form => move |picked: Option<Option<_>>| {
        form.set(picked.flatten().is_none().then_some(Form::Random));
        picked.flatten().into_iter().for_each(|example| send.emit(Action::Edit(Edit::Example(example))));
    }));
    let toggle_paste =
        with!(form => move |_| form.set((*form != Some(Form::Paste)).then_some(Form::Paste)));
    let close = html!(<button type="button" onclick={with!(form => move |_| form.set(None))}>{"Close"}</button>);
    let resize = send.reform(|text: String| {
        text.parse().map_or_else(Action::Refuse, |shape| Action::Edit(Edit::Resize(shape)))
    });

    let aside = html! {
        <>
            <span class="name" title={source.name.clone()}>{&source.name}</span>
            {undo_and_redo(*can_go, on(Action::Undo), on(Action::Redo))}
        </>
    };
    let body = html! {
        <>
            <div class="facts">
                if source.tensor().is_some() {
                    <Field label="Shape" value={source.shape.to_string().replace(',', "")} on_enter={resize} />
                } else {
                    <span>{format!("{} ·", source.shape)}</span>
                }
                <span>{format!("{element} · {}", count(source.entries, "entry"))}</span>
            </div>
            <div class="buttons" onpointerenter={send.reform(|_| Action::Prepare)} onfocusin={send.reform(|_| Action::Prepare)}>
                <label class="button">{"Open file"}<input type="file" {onchange} /></label>
                <button aria-expanded={(*form == Some(Form::Paste)).to_string()} onclick={toggle_paste}>{"Paste"}</button>
                {select("Examples", examples.chain([choice("Random…", Some(None))]), &None, on_example)}
            </div>
            {form.map(|form| match form {
                Form::Paste => paste_form(send, close),
                Form::Random => random_form(send, close),
            })}
            if let Some((task, can_cancel)) = task {
                <p class="task" role="status">
                    {task}
                    if *can_cancel {
                        <button class="link" onclick={on(Action::Dismiss)}>{"Cancel"}</button>
                    }
                </p>
            } else if let Some(error) = refusal {
                {alert(error, true, html!(<button class="link" onclick={on(Action::Dismiss)}>{"Dismiss"}</button>))}
            }
            if source.is_missing() {
                <p class="note departure" role="status">{format!("This link was made with {}, which is too big for a link. Open that file to go on.", source.name)}</p>
            } else if source.notes.is_empty() {
                <p class="note">{"Or drop a file anywhere. It stays on your computer."}</p>
            } else {
                <p class="note" data-testid="report">{prose(&source.notes.join(" "))}</p>
            }
        </>
    };
    panel("source", "Tensor", aside, body)
}

/// A form's fields, by name.
type Fields<'a> = &'a dyn Fn(&str) -> String;

fn submits(send: &Callback<Action>, action: fn(Fields) -> Option<Action>) -> Callback<SubmitEvent> {
    Callback::from(with!(send => move |event: SubmitEvent| {
        event.prevent_default();
        let data = event.target().and_then(|form| FormData::new_with_form(form.unchecked_ref()).ok());
        let field = |name: &str| data.as_ref().and_then(|data| data.get(name).as_string()).unwrap_or_default();
        action(&field).into_iter().for_each(|action| send.emit(action));
    }))
}

fn paste_form(send: &Callback<Action>, close: Html) -> Html {
    let onsubmit = submits(send, |field| {
        open_text(
            &field("text"),
            if field("frostt").is_empty() { "Pasted text" } else { "Pasted.tns" },
        )
    });
    html! {
        <form {onsubmit}>
            <textarea name="text" rows="5" aria-label="Tensor as text" spellcheck="false" placeholder="[[1, 0], [0, 2]], or the text of a file" />
            <label class="check"><input type="checkbox" name="frostt" />{"FROSTT: coordinates from 1, then a value"}</label>
            <div class="buttons"><button class="primary">{"Load"}</button>{close}</div>
        </form>
    }
}

fn random_form(send: &Callback<Action>, close: Html) -> Html {
    fn read(field: Fields) -> Result<Random> {
        let percent: f64 =
            (field("density").trim_end_matches(['%', ' ']).trim().replace(',', ".").parse())
                .map_err(|_| Error::new("the density is a percentage, such as 20 or 0.01"))?;
        let seed = field("seed")
            .trim()
            .parse()
            .map_err(|_| Error::new("the seed is a whole number from 0 up"))?;
        Ok(Random { shape: field("shape").parse()?, density: percent / 100.0, seed })
    }
    let onsubmit =
        submits(send, |field| Some(read(field).map_or_else(Action::Refuse, Action::Random)));
    html! {
        <form {onsubmit}>
            <div class="fields">
                <label>{"Random shape"}<input type="text" name="shape" ~defaultValue="8 x 8" /></label>
                <label>{"Density %"}<input type="text" name="density" ~defaultValue="20" /></label>
                <label>{"Seed"}<input type="text" name="seed" ~defaultValue="1" /></label>
            </div>
            <div class="buttons"><button class="primary">{"Generate"}</button>{close}</div>
        </form>
    }
}
