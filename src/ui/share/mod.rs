//! Taking a document away: as a link, as a figure for another page, or as a file.

mod embed;
mod export;

use yew::prelude::*;

use self::embed::Embed;
use self::export::ExportMenu;
pub use self::export::download;
use super::address::Address;
use super::state::Session;
use super::widgets::{Copyable, Dialog};
use super::with;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub session: Session,
}

#[derive(Clone, Copy, PartialEq)]
enum Open {
    Link,
    Embed,
}

#[component]
pub fn Share(Props { session }: &Props) -> Html {
    let open = use_state_eq(|| None::<Open>);
    let opens = |dialog| with!(open => move |_| open.set(Some(dialog)));
    let on_close = Callback::from(with!(open => move |()| open.set(None)));
    let dialog = open.map(|dialog| match dialog {
        Open::Embed => html!(<Dialog title="Embed" {on_close}><Embed document={session.document.clone()} /></Dialog>),
        Open::Link => html! {
            <Dialog title="Link to this step" {on_close}>
                <Copyable label="Link" text={Address::of("") + &session.document.to_fragment()} at_once=true />
                {left_out(session, "link")}
            </Dialog>
        },
    });
    html! {
        <div class="buttons share">
            <ExportMenu session={session.clone()} />
            <button onclick={opens(Open::Embed)}>{"Embed"}</button>
            <button class="primary" onclick={opens(Open::Link)}>{"Copy link"}</button>
            {dialog.unwrap_or_default()}
        </div>
    }
}

/// Says so if the tensor is not in the link or the file.
fn left_out(session: &Session, what: &str) -> Option<Html> {
    let name = &session.document.source.name;
    let sentence = format!(
        "{name} is too big for a {what}, so it is left out. Whoever opens the {what} is asked for that file."
    );
    session
        .document
        .leaves_tensor_out()
        .then(|| html!(<p class="note departure" role="status">{sentence}</p>))
}
