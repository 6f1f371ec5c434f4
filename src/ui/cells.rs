//! The tensor as a grid whose cells can be edited.

use std::rc::Rc;

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::drawing::Drawing;
use super::state::{Action, Session};
use super::tables::{Table, Unseen};
use super::widgets::{focus_on, panel};
use super::{Same, with};
use crate::Scalar;
use crate::scene::{Lit, Scene};
use crate::session::Edit;
use crate::walk::Subject;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub session: Session,
    pub layout: Callback<f32, Scene>,
    pub lit: Rc<Lit>,
    pub on_point: Callback<Option<Subject>>,
    /// What a click does instead of editing, and the words for it.
    #[prop_or_default]
    pub picking: Option<(&'static str, Callback<Vec<u64>>)>,
}

#[component]
pub fn CellsPanel(Props { session, layout, lit, on_point, picking }: &Props) -> Html {
    let (source, root) = (&session.document.source, use_node_ref());
    let editing = use_state_eq(|| None::<u32>);
    let open = editing.filter(|flat| u128::from(*flat) < source.shape.cells() && picking.is_none());
    let can_edit = session.role.can_edit();
    let on_pick = Callback::from(
        with!(editing, picking, source => move |subject| match (subject, &picking) {
            (Subject::Cell(flat), Some((_, pick))) => pick.emit(source.shape.unflatten(flat.into())),
            (Subject::Cell(flat), None) if can_edit => editing.set(Some(flat)),
            _ => {}
        }),
    );

    let mut aside = html!({
        picking
            .as_ref()
            .map_or(if can_edit { "click a cell to edit" } else { "" }, |(hint, _)| hint)
    });
    let overlay = open.zip(source.tensor()).map(|(flat, tensor)| {
        let cell = source.shape.unflatten(flat.into());
        let values = tensor.entries().filter(|entry| entry.cell == cell).map(|entry| entry.value);
        let text = values.reduce(|sum, value| sum + value).map(|sum| source.element.shortest(sum).to_string());
        let label = format!("Value of cell {}", session.document.view.naming.cell(&cell));
        let close = Callback::from(with!(editing, root => move |refocus: bool| {
            editing.set(None);
            if refocus {
                focus_on(&root, ".drawing");
            }
        }));
        let zero = session.on(Action::Edit(Edit::Cell(cell.clone(), Some(Scalar::Int(0)))));
        let store_zero = with!(close => move |event: MouseEvent| {
            event.prevent_default();
            zero.emit(());
            close.emit(false);
        });
        aside = html!(<>{"0 or nothing removes it ·"}<button class="link" onmousedown={store_zero}>{"store a zero"}</button></>);
        let on_enter = session.send.reform(move |text: String| match read_cell(&text) {
            Ok(value) => Action::Edit(Edit::Cell(cell.clone(), value)),
            Err(error) => Action::Refuse(error),
        });
        (Subject::Cell(flat), html!(<CellInput key={flat} {label} text={text.unwrap_or_default()} {on_enter} {close} />))
    });
    panel(
        "cells",
        "Tensor",
        aside,
        html!(<div ref={root}>{grid(session, layout.clone(), lit, on_point, on_pick, overlay)}</div>),
    )
}

/// The cells, drawn and as a table.
pub fn grid(
    session: &Session,
    layout: Callback<f32, Scene>,
    lit: &Rc<Lit>,
    on_point: &Callback<Option<Subject>>,
    on_pick: Callback<Subject>,
    overlay: Option<(Subject, Html)>,
) -> Html {
    let table =
        Table::Tensor(Same(Rc::clone(&session.document.source)), session.document.view.naming);
    html!(<><Drawing label="Tensor" {layout} lit={Rc::clone(lit)} {on_point} {on_pick} {overlay} /><Unseen {table} /></>)
}

/// As in a dense grid, 0 means that there is no entry. `0!` is a zero that is stored.
fn read_cell(text: &str) -> crate::Result<Option<Scalar>> {
    match text.trim() {
        "" => Ok(None),
        "0!" => Ok(Some(Scalar::Int(0))),
        text => text.parse().map(|value: Scalar| Some(value).filter(|value| !value.is_zero())),
    }
}

#[derive(PartialEq, Properties)]
struct InputProps {
    label: String,
    text: String,
    on_enter: Callback<String>,
    /// Whether the grid gets the focus back.
    close: Callback<bool>,
}

#[component]
fn CellInput(InputProps { label, text, on_enter, close }: &InputProps) -> Html {
    let (input, settled) = (use_node_ref(), use_mut_ref(|| false));
    use_effect_with(
        (),
        with!(input, text, settled => move |()| {
            if let Some(input) = input.cast::<HtmlInputElement>() {
                input.set_value(&text);
                input.select();
                input.focus().ok();
            }
            move || *settled.borrow_mut() = true
        }),
    );
    let finish = Callback::from(
        with!(input, text, on_enter, close => move |(keep, refocus): (bool, bool)| {
            let typed = input.cast::<HtmlInputElement>().map(|input| input.value());
            if !settled.replace(true) {
                close.emit(refocus);
                typed.filter(|typed| keep && *typed != text).into_iter().for_each(|typed| on_enter.emit(typed));
            }
        }),
    );
    let onkeydown = with!(finish => move |event: KeyboardEvent| {
        event.stop_propagation();
        match event.key().as_str() {
            "Enter" => finish.emit((true, true)),
            "Escape" => finish.emit((false, true)),
            _ => {}
        }
    });
    html! {
        <input
            xmlns="http://www.w3.org/1999/xhtml"
            ref={input}
            type="text"
            aria-label={label.clone()}
            onclick={|event: MouseEvent| event.stop_propagation()}
            onblur={finish.reform(|_| (true, false))}
            {onkeydown}
        />
    }
}
