//! A line of text that takes effect on Enter or when it is left.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::ui::with;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: AttrValue,
    pub value: String,
    pub on_enter: Callback<String>,
    #[prop_or_default]
    pub disabled: bool,
}

#[component]
pub fn Field(Props { label, value, on_enter, disabled }: &Props) -> Html {
    let input = use_node_ref();
    // Not a `value` attribute, with which every render would overwrite what is being typed.
    use_effect_with(
        value.clone(),
        with!(input => move |value: &String| {
            input.cast::<HtmlInputElement>().inspect(|input| input.set_value(value));
        }),
    );
    let onchange =
        on_enter.reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().value());
    let size = (value.chars().count() + 1).clamp(3, 28).to_string();
    html! {
        <input ref={input} type="text" aria-label={label} disabled={*disabled} spellcheck="false" {size} {onchange} />
    }
}
