//! A menu of values. One that cannot be chosen stays in the list, with the reason.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::ui::with;

/// An option's label and its value, or why it cannot be chosen.
pub type Choice<T> = (String, crate::Result<T>);

pub fn choice<T>(label: impl ToString, value: T) -> Choice<T> {
    (label.to_string(), Ok(value))
}

/// If no choice is `current`, the menu shows its `label`.
pub fn select<T: Clone + PartialEq + 'static>(
    label: impl Into<AttrValue>,
    choices: impl IntoIterator<Item = Choice<T>>,
    current: &T,
    on_pick: Callback<T>,
) -> Html {
    let (options, values): (Vec<_>, Vec<_>) = (choices.into_iter())
        .map(|(label, value)| match value {
            Ok(value) => ((label, false), Some(value)),
            Err(error) => {
                ((format!("{label} — {}", crate::words::plain(&error.message)), true), None)
            }
        })
        .unzip();
    let selected = values.iter().position(|value| value.as_ref() == Some(current));
    let on_pick = on_pick.filter_reform(move |at: usize| values.get(at)?.clone());
    html!(<Select label={label.into()} {options} {selected} {on_pick} />)
}

#[derive(PartialEq, Properties)]
struct Props {
    label: AttrValue,
    /// Each option's text, and whether it is disabled.
    options: Vec<(String, bool)>,
    selected: Option<usize>,
    on_pick: Callback<usize, Option<()>>,
}

/// The native menu lies invisibly over its current text, so that it is as wide as that text.
#[component]
fn Select(Props { label, options, selected, on_pick }: &Props) -> Html {
    let menu = use_node_ref();
    let index = selected.map_or(-1, |at| at as i32);
    let reset = with!(menu => move || menu.cast::<HtmlSelectElement>().filter(|menu| menu.selected_index() != index).inspect(|menu| menu.set_selected_index(index)));
    use_effect(with!(reset => move || drop(reset())));
    let onchange = with!(on_pick => move |event: Event| {
        let picked = event.target_unchecked_into::<HtmlSelectElement>().selected_index();
        reset();
        on_pick.emit(picked as usize);
    });
    html! {
        <span class="select">
            <span aria-hidden="true">{selected.map_or(label.as_str(), |at| &options[at].0)}</span>
            <select ref={menu} aria-label={label} {onchange}>
                for (text, disabled) in options {
                    <option disabled={*disabled}>{text}</option>
                }
            </select>
        </span>
    }
}
