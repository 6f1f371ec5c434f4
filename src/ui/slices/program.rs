//! The program's text, with what was decided for each op and the program after bufferization.

use std::ops::Range;

use yew::prelude::*;

use crate::program::{EXAMPLES, Run, Snippet, highlight};
use crate::session::{Edit, View};
use crate::ui::state::{Action, Role, Session};
use crate::ui::widgets::{
    Band, Editor, Mark, alert, checkbox, choice, coloured, panel, prose, select, undo_and_redo,
};
use crate::ui::{Same, with};
use crate::{Error, Remedy};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub session: Session,
    /// The run of the text as it is now, unless that is broken.
    pub run: Option<Same<Run>>,
    pub at: usize,
    pub error: Option<Error>,
    /// Hears a changed snippet, and the byte at which it changed.
    pub on_edit: Callback<(Snippet, usize)>,
}

#[component]
pub fn ProgramPanel(Props { session, run, at, error, on_edit }: &Props) -> Html {
    let (snippet, beside) = (&session.document.snippet, use_state_eq(|| false));
    let colours = use_callback((), |line: AttrValue, ()| marks(&line));
    let badges = use_memo(run.clone(), |run| {
        let decisions = run.iter().flat_map(|run| run.study.decisions());
        let badge = |decision: crate::program::Decision| {
            let (words, in_place) = decision.badge()?;
            let class = in_place.map_or("unsure", |in_place| if in_place { "good" } else { "" });
            Some((decision.span.start, words, class))
        };
        decisions.filter_map(badge).collect::<Vec<_>>()
    });
    let (span, decision) = run.as_ref().and_then(|run| run.op(*at)).unzip();
    let [write, read] = decision.flatten().map(|decision| decision.conflict).unwrap_or_default();
    let bands: Vec<Band> = [(span, "current"), (read, "reads"), (write, "writes")]
        .into_iter()
        .filter_map(|(span, class)| Some((span?, class)))
        .collect();

    let problem = error.as_ref().or_else(|| run.as_ref()?.study.overrun());
    let on_input = with!(snippet => on_edit.reform(move |(text, caret): (String, usize)| {
        // The part that is being typed in is the one to show.
        let part = crate::program::parts(&text).iter().rposition(|part| part.bytes.start <= caret).unwrap_or(0);
        (Snippet { text, part, ..Snippet::clone(&snippet) }, caret)
    }));
    let on_caret = Callback::from(with!(session, run => move |byte| {
        run.iter().filter_map(|run| run.step_at(byte)).for_each(|step| session.send.emit(Action::Step(step)));
    }));
    let on_example = Callback::from(with!(session => move |text: &str| {
        session.send.emit(Action::Look(View { program_step: None, ..session.document.view.clone() }));
        session.send.emit(Action::Edit(Edit::Program(Snippet::new(text), false)));
    }));
    let aside = html! {
        if session.role == Role::Page {
            <span class="quiet">{select("Examples", EXAMPLES.map(|(name, text)| choice(name, text)), &"", on_example)}</span>
            {checkbox("after bufferization", *beside, Callback::from(with!(beside => move |on| beside.set(on))))}
            {undo_and_redo(session.can_go, session.on(Action::Undo), session.on(Action::Redo))}
        }
    };
    let notes = run.iter().flat_map(|run| run.study.notes().chain(&run.warnings)).take(6);
    let body = html! {
        <>
            <div class={classes!("texts", beside.then_some("beside"))}>
                <Editor
                    label="Program"
                    class="numbered"
                    text={snippet.text.clone()}
                    fault={problem.and_then(|error| Some(error.place.as_ref()?.span.clone()))}
                    badges={(*badges).clone()}
                    readonly={!session.role.can_edit()}
                    {colours} {bands} {on_input} {on_caret}
                />
                if let Some(run) = run.as_ref().filter(|_| *beside) {
                    <Bufferized run={run.clone()} line={run.line(*at)} on_step={session.send.reform(Action::Step)} />
                }
            </div>
            {problem.map(|error| alert(error, false, fix(session, error))).unwrap_or_default()}
            for note in notes {
                <p class="note departure">{prose(&crate::words::capitalised(&format!("{note}.")))}</p>
            }
        </>
    };
    panel("program", "Program", aside, body)
}

fn marks(line: &str) -> Vec<Mark> {
    highlight(line)
        .into_iter()
        .map(|(span, class): (Range<usize>, &'static str)| (span, classes!(class)))
        .collect()
}

fn fix(session: &Session, error: &Error) -> Html {
    let Some(Remedy::Rewrite(span, text)) =
        error.remedy.as_ref().filter(|_| session.role.can_edit())
    else {
        return Html::default();
    };
    let mut snippet = Snippet::clone(&session.document.snippet);
    snippet.text.replace_range(span.clone(), text);
    html!(<button class="fix" onclick={session.on(Action::Edit(Edit::Program(snippet, false)))}>{"Write "}<code>{text}</code></button>)
}

#[derive(PartialEq, Properties)]
struct BufferizedProps {
    run: Same<Run>,
    /// The line of the current op.
    line: Option<u64>,
    on_step: Callback<usize>,
}

/// Each line has the number of the one that it comes from, and leads to its step.
#[component]
fn Bufferized(BufferizedProps { run, line, on_step }: &BufferizedProps) -> Html {
    let lines = use_memo(run.clone(), |run| run.study.bufferized());
    let row = |row: &crate::program::Line| {
        let (source, run, on_step) = (row.source, run.clone(), on_step.clone());
        let onclick = move |_| {
            (0..run.outline.len())
                .find(|step| run.line(*step) == source)
                .into_iter()
                .for_each(|step| on_step.emit(step))
        };
        let class = classes!("line", (source.is_some() && source == *line).then_some("current"));
        html!(<div {class} data-line={source.map(|line| line.to_string())} {onclick}>{coloured(&row.text, &marks(&row.text), None)}</div>)
    };
    html! {
        <div class="editor numbered lowered" role="group" aria-label="After bufferization" tabindex="0">
            <div class="copy">{for lines.iter().map(row)}</div>
        </div>
    }
}
