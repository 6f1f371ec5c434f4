//! The Export menu.

use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::io::Export;
use crate::session::Document;
use crate::ui::guest::call;
use crate::ui::state::Action;
use crate::ui::widgets::{Copyable, Dialog, alert, choice, select};
use crate::ui::with;
use crate::{Error, Result};

#[wasm_bindgen(raw_module = "./files.js")]
extern "C" {
    /// `content` is text, bytes or a blob.
    pub fn download(name: &str, content: &JsValue);
    #[wasm_bindgen(catch)]
    async fn rasterise(svg: &JsValue) -> std::result::Result<JsValue, JsValue>;
}

#[derive(Clone, Copy, PartialEq)]
enum Item {
    Svg,
    AnimatedSvg,
    Png,
    Document,
    Data(Export),
}

/// What has to be shown after an export.
#[derive(Clone, PartialEq)]
enum Outcome {
    Code(Export, String),
    LeftOut,
}

#[component]
pub fn ExportMenu(super::Props { session }: &super::Props) -> Html {
    let shown = use_state_eq(|| None::<Result<Outcome>>);
    let document = &session.document;
    let own = [
        ("Picture (SVG)", Item::Svg),
        ("Animation (SVG)", Item::AnimatedSvg),
        ("Picture (PNG)", Item::Png),
        ("Document (JSON)", Item::Document),
    ];
    let data = Export::ALL.map(|export| {
        (
            export.title().to_owned(),
            export.suits(&document.encoding).map(|()| Some(Item::Data(export))),
        )
    });
    let on_pick = Callback::from(with!(session, shown => move |item: Option<Item>| match item {
        // Only a worker has a big tensor.
        Some(Item::Data(export)) if session.document.source.drawable().is_none() && export.needs_entries() => session.send.emit(Action::Export(export)),
        Some(item) => yew::platform::spawn_local(with!(session, shown => async move { shown.set(make(&session.document, item).await.transpose()) })),
        None => {}
    }));
    let on_close = Callback::from(with!(shown => move |()| shown.set(None)));
    let dialog = shown.as_ref().map(|outcome| match outcome {
        Ok(Outcome::Code(export, text)) => {
            let (name, content) = (document.file_name(export.extension()), JsValue::from(text));
            let save = html!(<button onclick={move |_| download(&name, &content)}>{"Download"}</button>);
            let data = export.data(document.source.entries, document.stored_element());
            let data = data.map(|data| html!(<button onclick={session.on(Action::Export(data))}>{"Download its data"}</button>));
            html!(<Dialog title={export.title()} {on_close}><Copyable label={export.title()} text={text.clone()}>{save}{data}</Copyable></Dialog>)
        }
        Ok(Outcome::LeftOut) => html!(<Dialog title="Document saved" {on_close}>{super::left_out(session, "document")}</Dialog>),
        Err(error) => html!(<Dialog title="Nothing was exported" {on_close}>{alert(error, false, Html::default())}</Dialog>),
    });
    html!(<>{select("Export", own.into_iter().map(|(label, item)| choice(label, Some(item))).chain(data), &None, on_pick)}{dialog}</>)
}

async fn make(document: &Document, item: Item) -> Result<Option<Outcome>> {
    let json = JsValue::from(document.to_json());
    let is_dark = gloo_utils::window()
        .match_media("(prefers-color-scheme: dark)")
        .ok()
        .flatten()
        .is_some_and(|query| query.matches());
    let picture = [
        json.clone(),
        (item == Item::AnimatedSvg).into(),
        if is_dark { "dark" } else { "light" }.into(),
    ];
    let (extension, content) = match item {
        Item::Document => ("json", json),
        Item::Svg | Item::AnimatedSvg => ("svg", call("studio", "render", &picture).await?),
        Item::Png => {
            let png = rasterise(&call("studio", "render", &picture).await?).await;
            (
                "png",
                png.map_err(|_| {
                    Error::new("the browser could not draw a picture this big; export it as SVG")
                })?,
            )
        }
        Item::Data(export) => {
            (export.extension(), call("worker", "write", &[json, export.key().into()]).await?)
        }
    };
    match (item, content.as_string()) {
        (Item::Data(export), Some(text)) => return Ok(Some(Outcome::Code(export, text))),
        _ => download(&document.file_name(extension), &content),
    }
    Ok((item == Item::Document && document.leaves_tensor_out()).then_some(Outcome::LeftOut))
}
