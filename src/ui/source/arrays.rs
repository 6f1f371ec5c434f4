//! Arrays from the user's own code: the tensor that they mean, or the slot that is wrong.

use yew::prelude::*;

use super::forms::{Fields, submits};
use crate::encoding::LevelMap;
use crate::session::{Document, Edit, Source};
use crate::storage::{Array, Breach, RawArrays};
use crate::ui::state::{Action, Session};
use crate::ui::widgets::alert;
use crate::ui::with;
use crate::words::join;
use crate::{Error, Result, Scalar, Shape};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub session: Session,
    pub close: Html,
}

#[component]
pub fn ArraysForm(Props { session, close }: &Props) -> Html {
    let (document, fault) = (&session.document, use_state(Html::default));
    let onsubmit = submits(
        &session.send,
        with!(document, fault => move |field: Fields| {
            let decoded = read(&document, field).map_err(|error| alert(&error, false, Html::default())).and_then(|(raw, map)| {
                raw.decode(&map, false).map_err(|breach| show(&document, &raw, &breach))
            });
            fault.set(decoded.as_ref().err().cloned().unwrap_or_default());
            let note = format!("The arrays of `{}`.", document.encoding.spell_map());
            Some(Action::Edit(Edit::Source(Source::held("Pasted arrays".to_owned(), vec![note], decoded.ok()?))))
        }),
    );
    html! {
        <form {onsubmit}>
            <p class="note">{"The arrays are those of the format below, counted from 0."}</p>
            <label class="raw">{"Shape of the arrays' tensor"}<input type="text" name="shape" ~defaultValue={document.source.shape.to_string().replace(',', "")} /></label>
            for array in Array::all(&document.encoding) {
                <label class="raw" key={array.to_string()}>{document.view.naming.array(array)}<textarea name={array.to_string()} rows="1" spellcheck="false" /></label>
            }
            {(*fault).clone()}
            <div class="buttons"><button class="primary">{"Decode"}</button>{close.clone()}</div>
        </form>
    }
}

fn read(document: &Document, field: Fields) -> Result<(RawArrays, LevelMap)> {
    let shape: Shape = field("shape").parse()?;
    document.encoding.check_rank(shape.rank())?;
    let array = |array: Array| {
        let numbers = numbers(&field(&array.to_string()))
            .map_err(|error| error.within(&document.view.naming.array(array)))?;
        Ok((array, numbers))
    };
    let arrays = Array::all(&document.encoding).into_iter().map(array).collect::<Result<_>>()?;
    Ok((RawArrays(arrays), LevelMap::new(&document.encoding, &shape)?))
}

/// A list as any language prints it. What stands outside its brackets is a name or a type.
fn numbers(text: &str) -> Result<Vec<Scalar>> {
    let inside = |[open, close]: [char; 2]| Some(text.rsplit_once(open)?.1.split_once(close)?.0);
    let list = [['{', '}'], ['[', ']'], ['(', ')']].into_iter().find_map(inside).unwrap_or(text);
    let words = list.split(|it: char| it.is_whitespace() || ",;".contains(it));
    words.filter(|word| !word.is_empty()).map(str::parse).collect()
}

/// The reason, and the slot lit among its neighbours.
fn show(document: &Document, raw: &RawArrays, Breach { array, slot, reason }: &Breach) -> Html {
    const AROUND: usize = 8;
    let (numbers, at) = (&raw.0[array], *slot as usize);
    let before =
        join(numbers[at.saturating_sub(AROUND)..at].iter().map(|number| format!("{number} ")), "");
    let after =
        join(numbers.iter().skip(at + 1).take(AROUND).map(|number| format!(" {number}")), "");
    let own = numbers.get(at).map_or("?".to_owned(), Scalar::to_string);
    let error = Error::new(format!("`{}` {reason}", document.view.naming.slot(*array, slot)));
    alert(&error, false, html!(<pre>{before}<span class="fault">{own}</span>{after}</pre>))
}
