//! A row of controls for each level. Rows are reordered by dragging or with the arrow keys.

use yew::prelude::*;

use crate::encoding::{LevelExpr, LevelKind, Property};
use crate::scene::Tone;
use crate::ui::widgets::{capture, child_boxes, focus_on, prose, select};
use crate::ui::with;
use crate::words::capitalised;
use crate::{Encoding, Error, Result};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub encoding: Encoding,
    pub on_change: Callback<Encoding>,
}

#[component]
pub fn Levels(Props { encoding, on_change }: &Props) -> Html {
    let (list, depth) = (use_node_ref(), encoding.levels().len());
    // The level that is being dragged, and the one that it is over.
    let drag = use_state_eq(|| None::<(usize, usize)>);
    let refusal = use_state_eq(|| None::<(Encoding, Error)>);
    let attempt = Callback::from(
        with!(encoding, on_change, refusal => move |changed: Result<Encoding>| match changed {
            Ok(changed) => on_change.emit(changed),
            Err(error) => refusal.set(Some((encoding.clone(), error))),
        }),
    );
    let shift = Callback::from(
        with!(encoding, attempt, list => move |(from, to): (usize, usize)| {
            let moved = encoding.with_moved(from, to);
            focus_on(&list, &format!("li:nth-child({}) .grip", if moved.is_ok() { to } else { from } + 1));
            attempt.emit(moved);
        }),
    );
    let onpointermove = with!(drag, list => move |event: PointerEvent| {
        let over = child_boxes(&list).iter().rposition(|row| row.top() <= event.client_y().into());
        drag.set(drag.map(|(from, _)| (from, over.unwrap_or(0))));
    });
    let onpointerup = with!(drag, shift => move |_| drag.filter(|(from, to)| from != to).into_iter().for_each(|way| shift.emit(way)));

    let row = |at: usize| {
        let onpointerdown = with!(drag, list => move |event: PointerEvent| {
            capture(&list, &event);
            drag.set(Some((at, at)));
        });
        let onkeydown = with!(shift => move |event: KeyboardEvent| {
            let to = match event.key().as_str() {
                "ArrowUp" => at.saturating_sub(1),
                "ArrowDown" => (at + 1).min(depth - 1),
                _ => return,
            };
            event.prevent_default();
            shift.emit((at, to));
        });
        let class = classes!(
            Tone::Level(at).class(),
            drag.filter(|(from, _)| *from == at).map(|_| "dragged"),
            drag.filter(|(from, to)| *to == at && from != to).map(|_| "over"),
        );
        html! {
            <li {class}>
                <button class="grip" aria-label={format!("Move level {at}")} title="Drag, or press ↑ or ↓" {onpointerdown} {onkeydown}>
                    <code>{encoding.spell_expr(at)}</code>
                </button>
                {kind_menu(encoding, at, on_change)}
                <span class="quiet split">{block_menu(encoding, at, on_change)}</span>
                <div class="properties">{properties(encoding, at, &attempt)}</div>
            </li>
        }
    };
    html! {
        <>
            <ol class="level-rows" ref={&list} onlostpointercapture={with!(drag => move |_| drag.set(None))} {onpointermove} {onpointerup}>
                {for (0..depth).map(row)}
            </ol>
            if let Some((_, error)) = refusal.as_ref().filter(|(of, _)| of == encoding) {
                <p class="note departure" role="status">{prose(&capitalised(&format!("{error}.")))}</p>
            } else if depth > 1 {
                <p class="note">{"Drag levels to permute."}</p>
            }
        </>
    }
}

fn kind_menu(encoding: &Encoding, at: usize, on_change: &Callback<Encoding>) -> Html {
    let current = encoding.levels()[at].kind;
    let structured = match current {
        LevelKind::Structured { .. } => current,
        _ => LevelKind::Structured { n: 2, m: 4 },
    };
    let choices = LevelKind::PLAIN.into_iter().chain([structured]).map(|kind| {
        (
            kind.to_string(),
            if kind == current { Ok(encoding.clone()) } else { encoding.with_kind(at, kind) },
        )
    });
    select(format!("Kind of level {at}"), choices, encoding, on_change.clone())
}

fn block_menu(encoding: &Encoding, at: usize, on_change: &Callback<Encoding>) -> Html {
    let current = match encoding.levels()[at].expr {
        LevelExpr::Dim(_) => 1,
        LevelExpr::Block(_, size) | LevelExpr::Offset(_, size) => size,
        _ => return Html::default(),
    };
    let choices = [1, 2, 3, 4, 8, 16].into_iter().filter(|size| *size != current).map(|size| {
        let label = if size == 1 { "join again".to_owned() } else { format!("blocks of {size}") };
        (label, encoding.with_block_size(at, size))
    });
    select(if current == 1 { "split" } else { "size" }, choices, encoding, on_change.clone())
}

fn properties(encoding: &Encoding, at: usize, attempt: &Callback<Result<Encoding>>) -> Html {
    let level = &encoding.levels()[at];
    let switch = |property: Property| {
        let switched = encoding.with_property(at, property, !level.has(property));
        html! {
            <button
                aria-pressed={level.has(property).to_string()}
                class={classes!(switched.is_err().then_some("refused"))}
                title={switched.as_ref().map_or_else(|error| error.message.clone(), |_| property.meaning().to_owned())}
                onclick={attempt.reform(move |_| switched.clone())}
            >{property.name()}</button>
        }
    };
    Property::ALL.into_iter().filter(|property| level.kind.takes(*property)).map(switch).collect()
}
