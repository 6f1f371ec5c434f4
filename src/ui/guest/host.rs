//! The playground's side of the modules that it loads on demand.

use std::rc::Rc;

use js_sys::{Array, Function, Object, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::prelude::*;

use crate::session::{Document, Edit};
use crate::ui::state::{Action, Session};
use crate::ui::widgets::alert;
use crate::ui::{object, with};
use crate::{Error, Result};

#[wasm_bindgen(raw_module = "./modules.js")]
extern "C" {
    #[wasm_bindgen(catch)]
    async fn load(module: &str) -> std::result::Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = call)]
    async fn call_export(
        module: &str,
        name: &str,
        args: Array,
    ) -> std::result::Result<JsValue, JsValue>;
    /// Fetches what the other tabs need and, with `readers`, what files need.
    pub fn prefetch(readers: bool);
}

#[wasm_bindgen]
extern "C" {
    type Guest;
    #[wasm_bindgen(method)]
    fn update(this: &Guest, given: &Object);
    #[wasm_bindgen(method)]
    fn end(this: &Guest);
}

/// Calls a function of another module.
pub async fn call(module: &str, name: &str, args: &[JsValue]) -> Result<JsValue> {
    call_export(module, name, args.iter().collect()).await.map_err(thrown)
}

fn thrown(error: JsValue) -> Error {
    Error::new(error.unchecked_into::<js_sys::Error>().message())
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub session: Session,
    /// Hears the value of `data-state`.
    pub on_state: Callback<&'static str>,
    /// What a worker has found out about formats.
    pub advice: Option<AttrValue>,
}

/// A tab that the studio module draws.
#[component]
pub fn Hosted(Props { session, on_state, advice }: &Props) -> Html {
    let (root, guest, tries) = (use_node_ref(), use_mut_ref(|| None::<Guest>), use_state(|| 0));
    let module = use_state(|| None::<Result<JsValue>>);
    use_effect_with(
        *tries,
        with!(module, on_state => move |_: &i32| {
            on_state.emit("busy");
            yew::platform::spawn_local(async move {
                let loaded = load("studio").await.map_err(thrown);
                loaded.iter().next().is_none().then(|| on_state.emit("error"));
                module.set(Some(loaded));
            });
        }),
    );
    let hear = use_memo(
        (),
        with!(session, on_state => move |()| {
            Closure::<dyn Fn(String, String)>::new(move |kind: String, detail: String| match &*kind {
                "state" => on_state.emit(if detail == "error" { "error" } else { "ready" }),
                _ => Document::from_json(&detail).into_iter().for_each(|next| session.send.emit(action(&kind, next))),
            })
        }),
    );

    use_effect_with(
        (session.clone(), advice.clone(), module.iter().flatten().next().cloned()),
        with!(root, guest => move |(session, advice, exports): &(Session, Option<AttrValue>, Option<JsValue>)| {
            let given = &object(&[
                ("tab", session.document.to_json().into()),
                ("advice", advice.as_deref().into()),
                ("undo", session.can_go.0.to_string().into()),
                ("redo", session.can_go.1.to_string().into()),
            ]);
            let mount = || {
                let class: Function = Reflect::get(exports.as_ref()?, &"Guest".into()).ok()?.unchecked_into();
                let args = Array::of3(&root.cast::<Element>()?.into(), given, Closure::as_ref(&hear));
                Reflect::construct(&class, &args).ok().map(JsCast::unchecked_into)
            };
            let running = guest.take().inspect(|guest: &Guest| guest.update(given));
            guest.replace(running.or_else(mount));
        }),
    );
    use_effect_with((), move |()| move || drop(guest.take().inspect(Guest::end)));

    let retry = html!(<button onclick={with!(tries => move |_| tries.set(*tries + 1))}>{"Try again"}</button>);
    html! {
        <>
            <div class="hosted" ref={root} />
            if let Some(Err(error)) = &*module {
                <div class="side">{alert(&Error::new(format!("this tab could not be loaded: {error}")), false, retry)}</div>
            }
        </>
    }
}

fn action(kind: &str, next: Document) -> Action {
    match kind {
        "undo" => Action::Undo,
        "redo" => Action::Redo,
        "view" => Action::Look(next.view),
        "encoding" => Action::Edit(Edit::Encoding(next.encoding)),
        "compared" => Action::Edit(Edit::Compared(next.compared)),
        _ => Action::Edit(Edit::Program(Rc::unwrap_or_clone(next.snippet), kind == "typed")),
    }
}
