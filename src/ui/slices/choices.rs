//! What the text leaves open: which part and function, the analysis option, and the arguments.

use yew::prelude::*;

use crate::program::{Input, Run, RunLine, Snippet, parts};
use crate::session::{Edit, View};
use crate::ui::state::{Action, Session};
use crate::ui::widgets::{Field, checkbox, choice, panel, select};
use crate::ui::{Same, with};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub session: Session,
    pub run: Option<Same<Run>>,
}

#[component]
pub fn Choices(Props { session, run }: &Props) -> Html {
    let (snippet, source) = (&session.document.snippet, &session.document.source);
    let found =
        use_memo(snippet.clone(), |snippet| (parts(&snippet.text), RunLine::find(&snippet.text)));
    let (parts, run_line) = &*found;
    let study = run.as_ref().map(|run| &run.study);
    let functions: Vec<&str> = study.iter().flat_map(|study| study.functions()).collect();
    let arguments = study.map(|study| study.shaped_arguments()).unwrap_or_default();

    let part_names = parts.iter().enumerate().map(|(nth, part)| {
        choice(format!("Part {}, line {} {}", nth + 1, part.line, part.name), nth)
    });
    let function_names = functions.iter().map(|name| {
        choice(if name.is_empty() { "the bare lines" } else { name }, Some((*name).to_owned()))
    });
    let bindings = arguments.iter().map(|name| match source.tensor() {
        Some(_) => choice(
            format!("{name} is {} ({})", source.name, source.shape),
            Some((*name).to_owned()),
        ),
        None => (
            format!("{name} is {}", source.name),
            Err(crate::Error::new("it is too big; take a corner of it")),
        ),
    });
    let input = |Input { name, value, .. }: &Input| {
        let on_enter = changes(
            session,
            false,
            with!(name => move |snippet: &mut Snippet, text: String| {
                snippet.inputs.remove(&name);
                snippet.inputs.extend(text.trim().parse().ok().map(|number| (name.clone(), number)));
            }),
        );
        let label = match name.split_once(':') {
            Some((of, what)) if what.starts_with(|c: char| c.is_ascii_digit()) => {
                format!("size {what} of {of}")
            }
            Some((of, what)) => format!("{what} of {of}"),
            None => name.clone(),
        };
        html!(<span>{&label}<Field label={label.clone()} value={value.to_string()} {on_enter} /></span>)
    };
    let body = html! {
        <>
            <div class="choices">
                if parts.len() > 1 {
                    {select("Part", part_names, &snippet.part, changes(session, true, |snippet, part| snippet.part = part))}
                }
                if functions.len() > 1 {
                    {select("Function", function_names, &study.and_then(|study| study.function()).map(str::to_owned), changes(session, true, |snippet, name| snippet.function = name))}
                }
                if !arguments.is_empty() {
                    {select("Tensor arguments", [choice("Tensors hold counting numbers", None)].into_iter().chain(bindings), &snippet.bound, changes(session, false, |snippet, name| snippet.bound = name))}
                }
            </div>
            <div class="choices inputs">{for run.iter().flat_map(|run| &run.inputs).take(24).map(input)}</div>
            {checkbox("bufferize-function-boundaries", snippet.crosses_boundaries(), changes(session, false, |snippet, on| snippet.boundaries = Some(on)))}
            if let Some(ignored) = run_line.as_ref().map(|line| &line.ignored).filter(|ignored| !ignored.is_empty()) {
                <p class="note departure">{format!("The RUN line also has {}, which we ignore.", ignored.join(", "))}</p>
            }
        </>
    };
    panel("options", "Arguments and options", Html::default(), body)
}

/// A listener that changes the snippet and, if that `restarts` it, forgets the step.
fn changes<T>(
    session: &Session,
    restarts: bool,
    change: impl Fn(&mut Snippet, T) + 'static,
) -> Callback<T> {
    Callback::from(with!(session => move |given| {
        let mut snippet = Snippet::clone(&session.document.snippet);
        change(&mut snippet, given);
        if restarts {
            session.send.emit(Action::Look(View { program_step: None, ..session.document.view.clone() }));
        }
        session.send.emit(Action::Edit(Edit::Program(snippet, false)));
    }))
}
