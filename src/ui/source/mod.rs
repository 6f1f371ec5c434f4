//! Where the tensor comes from: a file, pasted text, an example or chance.

mod arrays;
mod forms;

use web_sys::{Blob, File, HtmlInputElement};
use yew::prelude::*;

use self::arrays::ArraysForm;
use self::forms::{paste_form, random_form};
use super::state::{Action, Session};
use super::widgets::{Field, alert, choice, focus_on, panel, prose, select, undo_and_redo};
use super::with;
use crate::io::Alternative;
use crate::session::{EXAMPLES, Edit, Input};
use crate::words::count;
use crate::{Error, Remedy};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub session: Session,
    /// What a worker is doing.
    pub task: Option<String>,
    pub refusal: Option<Error>,
    /// The tensor that was last asked for.
    pub tried: Option<(String, Input)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Paste,
    Arrays,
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
pub fn SourcePanel(Props { session, task, refusal, tried }: &Props) -> Html {
    let (source, element, send) =
        (&session.document.source, session.document.stored_element(), &session.send);
    let form = use_state_eq(|| None::<Form>);
    let on = |action: Action| session.on::<MouseEvent>(action);
    let opened = use_node_ref();
    use_effect_with(*form, with!(opened => move |_: &Option<Form>| focus_on(&opened, "textarea")));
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
    let to_arrays = with!(form => move |_| form.set(Some(Form::Arrays)));
    let offered = match (refusal.as_ref().and_then(|error| error.remedy.as_ref()), tried) {
        (Some(Remedy::Choose(names)), Some((name, input))) => {
            let way = |Alternative { label, reading }| (label, input.read_as(reading));
            readings(
                name,
                &names.iter().map(|name| way(Alternative::of_tensor(name))).collect::<Vec<_>>(),
                send,
            )
        }
        _ => Html::default(),
    };
    let resize = send.reform(|text: String| {
        text.parse().map_or_else(Action::Refuse, |shape| Action::Edit(Edit::Resize(shape)))
    });

    let aside = html! {
        <>
            <span class="name" title={source.name.clone()}>{&source.name}</span>
            {undo_and_redo(session.can_go, on(Action::Undo), on(Action::Redo))}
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
            {form.map(|form| html!(<div ref={opened}>{match form {
                Form::Paste => paste_form(send, html!(<>{close}<button type="button" class="link push" onclick={to_arrays}>{"Raw arrays"}</button></>)),
                Form::Arrays => html!(<ArraysForm session={session.clone()} {close} />),
                Form::Random => random_form(send, close),
            }}</div>)).unwrap_or_default()}
            if let Some(task) = task {
                <p class="task" role="status">{task}<button class="link" onclick={on(Action::Cancel)}>{"Cancel"}</button></p>
            } else if let Some(error) = refusal {
                {alert(error, true, html!(<>{offered}<button class="link" onclick={on(Action::Dismiss)}>{"Dismiss"}</button></>))}
            }
            if source.is_missing() {
                <p class="note departure" role="status">{format!("This link was made with {}, which is too big for a link. Open that file to go on.", source.name)}</p>
            } else if source.notes.is_empty() {
                <p class="note">{"Or drop a file anywhere. It stays on your computer."}</p>
            } else {
                <p class="note" data-testid="report">{prose(&source.notes.join(" "))}</p>
                {readings(&source.name, &source.alternatives, send)}
            }
        </>
    };
    panel("source", "Tensor", aside, body)
}

/// The other ways to read a file: buttons if they are few, or else a menu.
fn readings(name: &str, ways: &[(String, Input)], send: &Callback<Action>) -> Html {
    let name = name.to_owned();
    let read = send.reform(move |input| Action::Read(name.clone(), input));
    let button = |(label, input): &(String, Input)| html!(<button onclick={read.reform(with!(input => move |_| input.clone()))}>{label}</button>);
    let choices = ways.iter().map(|(label, input)| choice(label, input.clone()));
    match ways.len() {
        0 => Html::default(),
        1..=3 => html!(<div class="buttons readings">{for ways.iter().map(button)}</div>),
        _ => {
            html!(<div class="buttons readings">{select("Choose a tensor", choices, &Input::Missing, read.clone())}</div>)
        }
    }
}
