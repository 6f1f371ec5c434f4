//! Every format that was tried for the tensor, ranked by its bytes.

mod charts;
mod crossings;
mod table;

use std::rc::Rc;

use yew::prelude::*;

use self::charts::charts;
use self::table::Table;
use super::Same;
use super::state::Session;
use super::widgets::{alert, panel};
use crate::advisor::{Advice, Advisor};
use crate::limits::MemoryLimit;
use crate::session::Source;
use crate::words::count;
use crate::{ElementType, Result};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub session: Session,
    /// What a worker has found so far, as JSON. A small tensor is advised here.
    pub advice: AttrValue,
    pub on_state: Callback<&'static str>,
}

fn advise(source: &Source, element: ElementType, json: &str) -> Result<Option<Advice>> {
    let Some(tensor) = source.tensor() else { return Ok(serde_json::from_str(json).ok()) };
    let mut advisor = Advisor::new(Rc::clone(tensor), element, MemoryLimit::PAGE);
    while advisor.advance()? {}
    Ok(Some(advisor.advice()))
}

#[component]
pub fn Ranking(Props { session, advice, on_state }: &Props) -> Html {
    let (document, on_state) = (&session.document, on_state.clone());
    let inputs = (Rc::clone(&document.source), document.stored_element(), advice.clone());
    let found = use_memo(inputs, |(source, element, json)| {
        advise(source, *element, json)
            .map(|advice| advice.map(|advice| (charts(&advice), Same::new(advice))))
    });
    use_effect(move || on_state.emit("ready"));
    match &*found {
        Err(error) => {
            panel("ranking", "Ranking", Html::default(), alert(error, false, Html::default()))
        }
        Ok(None) => panel("ranking", "Ranking", html!("once the tensor is read"), Html::default()),
        Ok(Some((charts, advice))) => {
            let ([done, stages], tried) = (
                advice.progress,
                count((advice.candidates.len() + advice.others.len()) as u64, "format"),
            );
            let aside = html! {
                <>
                    <span>{format!("{tried}, by exact bytes at their narrowest widths")}</span>
                    if done < stages {
                        <progress aria-label="Search" value={done.to_string()} max={stages.to_string()} />
                    }
                </>
            };
            let table = html!(<Table session={session.clone()} advice={advice.clone()} />);
            html!(<>{panel("ranking", "Ranking", aside, table)}<div class="charts">{charts.clone()}</div></>)
        }
    }
}
