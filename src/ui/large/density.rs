//! The density picture, which pans and zooms from the whole tensor down to its numbers.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use super::paint::{SIDE, paint};
use crate::session::{Picked, Request};
use crate::tensor::{Density, Region};
use crate::ui::state::{Action, Session};
use crate::ui::widgets::{capture, choice, select};
use crate::ui::{Same, with};
use crate::words::{count, grouped, join};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub session: Session,
    pub density: Same<Density>,
    pub picked: Option<Same<Picked>>,
    pub region: Region,
    pub on_move: Callback<Region>,
}

const MIDDLE: [f64; 2] = [0.5; 2];

/// Where a pointer is, as fractions of the canvas.
fn point(canvas: &NodeRef, event: &MouseEvent) -> [f64; 2] {
    canvas.cast::<Element>().map(|canvas| canvas.get_bounding_client_rect()).map_or(
        MIDDLE,
        |area| {
            [
                (f64::from(event.client_y()) - area.top()) / area.height(),
                (f64::from(event.client_x()) - area.left()) / area.width(),
            ]
        },
    )
}

#[component]
pub fn DensityPicture(Props { session, density, picked, region, on_move }: &Props) -> Html {
    let (canvas, region, shape) = (use_node_ref(), *region, &session.document.source.shape);
    use_effect_with(
        (density.clone(), region, picked.clone()),
        with!(canvas => move |(density, region, picked): &(Same<Density>, Region, Option<Same<Picked>>)| {
            let cell = picked.as_ref().and_then(|picked| picked.cell.as_deref());
            canvas.cast().and_then(|canvas| paint(&canvas, density, *region, cell));
        }),
    );
    let zoom =
        on_move.reform(with!(shape => move |(factor, about)| region.zoomed(factor, about, &shape)));
    let pick = session.send.reform(
        with!(shape => move |point| Action::Ask(Request::Pick(region.around(point, &shape)))),
    );
    // Yew's own listener is passive, so the page would scroll as well.
    use_effect(with!(canvas, zoom => move || {
        let listener = canvas.cast::<Element>().map(|element| {
            EventListener::new_with_options(&element, "wheel", EventListenerOptions::enable_prevent_default(), move |event| {
                let event: &WheelEvent = event.unchecked_ref();
                event.prevent_default();
                zoom.emit(((event.delta_y() / 300.0).clamp(-0.5, 0.5).exp(), point(&canvas, event)));
            })
        });
        || drop(listener)
    }));

    // Where the drag began, the region then, and whether it has become more than a click.
    let drag = use_mut_ref(|| None::<([f64; 2], Region, bool)>);
    let onpointerdown = with!(canvas, drag => move |event: PointerEvent| {
        capture(&canvas, &event);
        drag.replace(Some((point(&canvas, &event), region, false)));
    });
    let onpointermove = with!(canvas, drag, shape, on_move => move |event: PointerEvent| {
        let Some((from, start, has_moved)) = *drag.borrow() else { return };
        let by = [0, 1].map(|axis| from[axis] - point(&canvas, &event)[axis]);
        if has_moved || by[0].hypot(by[1]) > 0.012 {
            drag.replace(Some((from, start, true)));
            on_move.emit(start.panned(by, &shape));
        }
    });
    let onpointerup = with!(pick => move |_| {
        if let Some((point, _, false)) = drag.take() {
            pick.emit(point);
        }
    });
    let onkeydown = with!(session, shape, zoom, on_move => move |event: KeyboardEvent| {
        let pan = |by| on_move.emit(region.panned(by, &shape));
        match event.key().as_str() {
            _ if event.ctrl_key() || event.meta_key() => return,
            "ArrowUp" => pan([-0.25, 0.0]),
            "ArrowDown" => pan([0.25, 0.0]),
            "ArrowLeft" => pan([0.0, -0.25]),
            "ArrowRight" => pan([0.0, 0.25]),
            "+" | "=" => zoom.emit((0.5, MIDDLE)),
            "-" => zoom.emit((2.0, MIDDLE)),
            "Enter" => session.send.emit(Action::Ask(Request::Pick(region))),
            _ => return,
        }
        event.prevent_default();
    });

    let (naming, axes) = (session.document.view.naming, region.axes.map(Option::unwrap_or_default));
    let whole = Region::whole(shape, Some(axes));
    let name = |dim: usize| &session.document.encoding.dims()[dim];
    let span = |axis: usize| {
        let [first, last] = [0, region.extent[axis] - 1]
            .map(|nth| grouped(naming.index(region.origin[axis] + nth)));
        Some(format!("{} {first}–{last}", name(region.axes[axis]?)))
    };
    let pairs = (0..shape.rank())
        .flat_map(|down| (0..shape.rank()).map(move |across| [down, across]))
        .filter(|[down, across]| down != across);
    let pairs =
        pairs.map(|pair| choice(format!("{} down, {} across", name(pair[0]), name(pair[1])), pair));
    // Zooming in keeps to the picked entry, which the middle of a sparse tensor seldom has.
    let focus =
        picked.as_ref().and_then(|picked| picked.cell.as_deref()).map(|cell| region.place_of(cell));
    let focus = focus.filter(Region::shows).unwrap_or(MIDDLE);
    let height = (SIDE * whole.extent[0] as f64 / whole.extent[1] as f64)
        .clamp(if shape.rank() == 1 { 96.0 } else { SIDE / 2.0 }, SIDE);
    let most = density.counts.iter().copied().max().unwrap_or(0);
    html! {
        <>
            <canvas
                class="density" ref={canvas} role="img" tabindex="0" aria-label="Density of entries"
                width={(SIDE as u32).to_string()} height={(height as u32).to_string()}
                {onpointerdown} {onpointermove} {onpointerup} {onkeydown}
            />
            <div class="buttons">
                <button aria-label="Zoom in" onclick={zoom.reform(move |_| (0.25, focus))}>{"+"}</button>
                <button aria-label="Zoom out" disabled={region == whole} onclick={zoom.reform(|_| (4.0, MIDDLE))}>{"−"}</button>
                <button disabled={region == whole} onclick={on_move.reform(move |_| whole)}>{"Whole"}</button>
                if shape.rank() > 2 {
                    {select("Axes", pairs, &axes, on_move.reform(with!(shape => move |pair| Region::whole(&shape, Some(pair)))))}
                }
                <span class="note" data-testid="region">{format!("{} · up to {} a dot", join((0..2).filter_map(span), ", "), count(most, "entry"))}</span>
            </div>
        </>
    }
}
