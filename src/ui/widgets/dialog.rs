//! A modal dialog, and a text that is there to be copied.

use wasm_bindgen::prelude::*;
use web_sys::{HtmlDialogElement, HtmlTextAreaElement};
use yew::prelude::*;

use crate::ui::with;

#[wasm_bindgen(raw_module = "./files.js")]
extern "C" {
    #[wasm_bindgen(catch)]
    async fn copy(text: &str) -> Result<(), JsValue>;
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub title: AttrValue,
    pub on_close: Callback<()>,
    pub children: Html,
}

#[component]
pub fn Dialog(Props { title, on_close, children }: &Props) -> Html {
    let dialog = use_node_ref();
    use_effect_with(
        (),
        with!(dialog => move |()| drop(dialog.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal()))),
    );
    // Closing it natively gives the focus back to where it was.
    let close = with!(dialog => move |_| dialog.cast::<HtmlDialogElement>().iter().for_each(HtmlDialogElement::close));
    html! {
        <dialog ref={dialog} aria-label={title} onclose={on_close.reform(|_| ())}>
            <div class="panel">
                <div class="heading"><h2>{title}</h2><button class="icon push" aria-label="Close" onclick={close}>{"×"}</button></div>
                {children.clone()}
            </div>
        </dialog>
    }
}

#[derive(PartialEq, Properties)]
pub struct CopyProps {
    pub label: AttrValue,
    pub text: AttrValue,
    /// Whether to copy it without waiting for the button.
    #[prop_or_default]
    pub at_once: bool,
    /// More buttons.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn Copyable(CopyProps { label, text, at_once, children }: &CopyProps) -> Html {
    let outcome = use_state_eq(|| None::<(AttrValue, bool)>);
    let copy = Callback::from(with!(outcome, text => move |()| {
        yew::platform::spawn_local(with!(outcome, text => async move { outcome.set(Some((text.clone(), copy(&text).await.is_ok()))) }));
    }));
    use_effect_with(
        *at_once,
        with!(copy => move |at_once: &bool| at_once.then(|| copy.emit(())).unwrap_or_default()),
    );
    let status = outcome.as_ref().filter(|(copied, _)| copied == text).map(|(_, done)| {
        if *done {
            "Copied."
        } else {
            "The browser would not copy it; select it and copy it yourself."
        }
    });
    let rows = (text.lines().count() + text.len() / 160).clamp(2, 22).to_string();
    html! {
        <>
            <textarea class="copyable" readonly=true aria-label={label} value={text} {rows} onfocus={|event: FocusEvent| event.target_unchecked_into::<HtmlTextAreaElement>().select()} />
            <div class="choices">
                <button aria-label={format!("Copy: {label}")} onclick={copy.reform(|_| ())}>{"Copy"}</button>
                {children.clone()}
                <span role="status">{status}</span>
            </div>
        </>
    }
}
