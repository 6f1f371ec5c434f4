//! The tabs, and the menus that apply to all of them.

use yew::prelude::*;

use super::share::Share;
use super::state::{Action, Session};
use super::widgets::{choice, focus_on, select};
use super::with;
use crate::session::{Panel, Tab, View};
use crate::walk::Names;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub session: Session,
    pub on_keys: Callback<MouseEvent>,
}

#[component]
pub fn Header(Props { session, on_keys }: &Props) -> Html {
    let (view, list) = (&session.document.view, use_node_ref());
    let open = session.looks(|view, tab| {
        view.tab = tab;
        Ok(())
    });
    let current = view.tab;
    let onkeydown = with!(open, list => move |event: KeyboardEvent| {
        let turn = match event.key().as_str() {
            "ArrowRight" => 1,
            "ArrowLeft" => Tab::ALL.len() - 1,
            _ => return,
        };
        let next = (current as usize + turn) % Tab::ALL.len();
        open.emit(Tab::ALL[next]);
        focus_on(&list, &format!("button:nth-child({})", next + 1));
    });
    let tab = |tab: Tab| {
        html! {
            <button
                role="tab"
                aria-controls="tab"
                aria-selected={(tab == current).to_string()}
                tabindex={if tab == current { "0" } else { "-1" }}
                onclick={open.reform(move |_| tab)}
            >{tab.title()}</button>
        }
    };
    let names = Names::ALL.map(|names| choice(format!("Names: {}", names.title()), names));
    let rename = session.looks(|view, names| {
        view.naming.names = names;
        Ok(())
    });
    let origins = [choice("Count from 0", false), choice("Count from 1", true)];
    let recount = session.looks(|view, from_one| {
        view.naming.from_one = from_one;
        Ok(())
    });
    html! {
        <header>
            <h1>{"sparsescope"}</h1>
            <div role="tablist" ref={list} {onkeydown}>{for Tab::ALL.map(tab)}</div>
            <div class="menus quiet">
                if current != Tab::Lessons {
                    {select("Names", names, &view.naming.names, rename)}
                    {select("First coordinate", origins, &view.naming.from_one, recount)}
                }
                if current != Tab::Lessons {
                    <button class="plain" onclick={session.on(Action::Look(View { presenting: true, panels: Panel::OF_A_FIGURE.into(), ..view.clone() }))}>{"Present"}</button>
                }
                <button class="plain keys" onclick={on_keys}>{"Keys"}</button>
            </div>
            <Share session={session.clone()} />
        </header>
    }
}
