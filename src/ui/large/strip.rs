//! One long array. Only the slots on screen are fetched and drawn.

use web_sys::Element;
use yew::prelude::*;

use crate::scene::{Look, Tone};
use crate::session::{Request, Window};
use crate::storage::Array;
use crate::ui::state::Action;
use crate::ui::widgets::Field;
use crate::ui::{Same, with};
use crate::walk::Naming;
use crate::words::{count, grouped};
use crate::{Error, Scalar};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub window: Same<Window>,
    /// The slots that lead to the picked entry.
    pub lit: Vec<u64>,
    pub naming: Naming,
    pub send: Callback<Action>,
}

/// A slot's width in pixels, as in the style sheet, and how many slots are drawn.
const PITCH: f64 = 84.0;
const DRAWN: u64 = 32;
/// Browsers cap the size of an element, so past this a pixel of scrolling is more than a pixel.
const LONGEST: f64 = 8e6;

#[component]
pub fn Strip(Props { window, lit, naming, send }: &Props) -> Html {
    let (scroller, first) = (use_node_ref(), use_state_eq(|| 0u64));
    let (array, len) = (window.array, window.len);
    let drawn = *first..len.min(*first + DRAWN);
    let held = window.start..window.start + window.slots.len() as u64;
    use_effect_with(
        (drawn.clone(), window.clone()),
        with!(send, held => move |(drawn, _): &(std::ops::Range<u64>, _)| {
            if drawn.start < held.start || drawn.end > held.end {
                send.emit(Action::Ask(Request::Window(array, drawn.start.saturating_sub((Window::SLOTS - DRAWN) / 2))));
            }
        }),
    );

    // The last slot that can come first, and the slots per pixel of scrolling.
    let scale = move |scroller: &Element| {
        let last = len.saturating_sub((f64::from(scroller.client_width()) / PITCH) as u64);
        (last, last as f64 / f64::from((scroller.scroll_width() - scroller.client_width()).max(1)))
    };
    let onscroll = with!(first => move |event: Event| {
        let scroller: Element = event.target_unchecked_into();
        let ((last, per_pixel), pixels) = (scale(&scroller), f64::from(scroller.scroll_left()));
        let at_end = scroller.scroll_left() + scroller.client_width() >= scroller.scroll_width();
        if at_end || pixels == 0.0 || (*first as f64 / per_pixel - pixels).abs() > 1.5 {
            first.set(if at_end { last } else { (pixels * per_pixel).round() as u64 });
        }
    });
    let go = Callback::from(with!(first, scroller => move |slot: u64| {
        let Some(scroller) = scroller.cast::<Element>() else { return };
        let (last, per_pixel) = scale(&scroller);
        first.set(slot.min(last));
        scroller.set_scroll_left((slot.min(last) as f64 / per_pixel).ceil() as i32);
    }));
    use_effect_with(
        lit.first().copied(),
        with!(go, first, scroller => move |slot: &Option<u64>| {
            let seen = scroller.cast::<Element>().map_or(0.0, |it| f64::from(it.client_width()) / PITCH) as u64;
            let hidden = slot.filter(|slot| !(*first..*first + seen).contains(slot));
            hidden.into_iter().for_each(|slot| go.emit(slot.saturating_sub(1)));
        }),
    );
    let trace = send.reform(move |slot| Action::Ask(Request::Trace(array, slot)));
    let on_enter = Callback::from(
        with!(go, send => move |text: String| match text.trim().replace(',', "").parse() {
            Ok(slot) => go.emit(slot),
            Err(_) => send.emit(Action::Refuse(Error::new("a slot is a whole number from 0 up"))),
        }),
    );
    let onkeydown = with!(first, trace => move |event: KeyboardEvent| {
        go.emit(match event.key().as_str() {
            "ArrowLeft" => first.saturating_sub(1),
            "ArrowRight" => *first + 1,
            "Enter" => return trace.emit(*first),
            "Home" => 0,
            "End" => len,
            _ => return,
        });
        event.prevent_default();
    });

    let slot = |slot: u64| {
        let found = held.contains(&slot).then(|| window.slots[(slot - held.start) as usize]);
        let look = found.map_or(Look::Pending, |(number, padding)| match array {
            Array::Values => Look::of_value(number, padding),
            _ => Look::of_value(1.into(), padding),
        });
        let number =
            found.map(|(number, _)| match window.counts_cells && number.to_whole() >= Some(0) {
                true => number + Scalar::Int(naming.index(0) as i64),
                false => number,
            });
        html! {
            <li class={lit.contains(&slot).then_some("picked")} onclick={trace.reform(move |_| slot)}>
                <span class={look.class()} data-of={format!("{array}/{slot}")} title={number.map(|it| it.to_string())}>
                    {number.map(|number| number.brief(9))}
                </span>
                <small>{grouped(slot)}</small>
            </li>
        }
    };
    let name = naming.array(array);
    html! {
        <div class={classes!("strip", array.level().map_or(Tone::Value, Tone::Level).class())}>
            <div class="facts">
                <code class="toned">{&name}</code>
                <span>{format!("{} · from", count(len, "slot"))}</span>
                <Field label={format!("First slot of {name}")} value={first.to_string()} {on_enter} />
            </div>
            <div class="scroller" ref={scroller} role="group" aria-label={name} tabindex="0" {onscroll} {onkeydown}>
                <div style={format!("width:{}px", (len as f64 * PITCH).min(LONGEST))}>
                    <ol>{for drawn.map(slot)}</ol>
                </div>
            </div>
        </div>
    }
}
