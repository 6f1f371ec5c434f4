//! The forms that make a tensor from pasted text or by chance.

use wasm_bindgen::JsCast;
use web_sys::FormData;
use yew::prelude::*;

use super::open_text;
use crate::session::Input;
use crate::tensor::Random;
use crate::ui::state::Action;
use crate::ui::with;
use crate::{Error, Result, Scalar};

/// A form's fields, by name.
pub type Fields<'a> = &'a dyn Fn(&str) -> String;

pub fn submits(
    send: &Callback<Action>,
    action: impl Fn(Fields) -> Option<Action> + 'static,
) -> Callback<SubmitEvent> {
    Callback::from(with!(send => move |event: SubmitEvent| {
        event.prevent_default();
        let data = event.target().and_then(|form| FormData::new_with_form(form.unchecked_ref()).ok());
        let field = |name: &str| data.as_ref().and_then(|data| data.get(name).as_string()).unwrap_or_default();
        action(&field).into_iter().for_each(|action| send.emit(action));
    }))
}

pub fn paste_form(send: &Callback<Action>, close: Html) -> Html {
    let onsubmit = submits(send, |field| {
        open_text(
            &field("text"),
            if field("frostt").is_empty() { "Pasted text" } else { "Pasted.tns" },
        )
    });
    html! {
        <form {onsubmit}>
            <textarea name="text" rows="5" aria-label="Tensor as text" spellcheck="false" placeholder="[[1, 0], [0, 2]], cells from a spreadsheet, or the text of a file" />
            <label class="check"><input type="checkbox" name="frostt" />{"FROSTT: coordinates from 1, then a value"}</label>
            <div class="buttons"><button class="primary">{"Load"}</button>{close}</div>
        </form>
    }
}

pub fn random_form(send: &Callback<Action>, close: Html) -> Html {
    fn read(field: Fields) -> Result<Random> {
        let percent: Scalar =
            (field("density").trim_end_matches(['%', ' ']).replace(',', ".").parse())
                .map_err(|_| Error::new("the density is a percentage, such as 20 or 0.01"))?;
        let seed = field("seed")
            .trim()
            .parse()
            .map_err(|_| Error::new("the seed is a whole number from 0 up"))?;
        Ok(Random {
            shape: field("shape").parse()?,
            density: percent.to_complex().re / 100.0,
            seed,
        })
    }
    let onsubmit = submits(send, |field| {
        Some(read(field).map_or_else(Action::Refuse, |random| {
            Action::Read(format!("Random, seed {}", random.seed), Input::Random(random))
        }))
    });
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
