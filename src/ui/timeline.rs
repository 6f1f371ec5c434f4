//! A step's sentence, and the controls that move through the steps.

use gloo_timers::callback::Timeout;
use web_sys::{CustomEvent, CustomEventInit};
use yew::prelude::*;

use super::widgets::{capture, child_boxes, choice, focus_on, prose, select, sets};
use super::{object, with};
use crate::words::plain;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub step: usize,
    pub last: usize,
    /// The name and the first step of each phase.
    pub phases: Vec<(AttrValue, usize)>,
    pub sentence: AttrValue,
    /// What is being pointed at, which is shown over the sentence.
    #[prop_or_default]
    pub caption: Option<String>,
    /// Where "Step over" leads, if there are loops or calls to step over.
    #[prop_or_default]
    pub over: Option<usize>,
    /// Whether the sentence is an error.
    #[prop_or_default]
    pub is_fault: bool,
    /// A hidden timeline still plays and reports its steps.
    pub hidden: bool,
    /// Whether it starts playing by itself, and starts again at the end.
    pub autoplay: bool,
    pub on_step: Callback<usize>,
}

/// How long a step lasts at normal speed, in milliseconds.
const PACE: u32 = 1200;
/// The speeds, in quarters of the normal one.
const SPEEDS: [(u32, &str); 5] = [(2, "½×"), (4, "1×"), (8, "2×"), (16, "4×"), (48, "12×")];

#[component]
pub fn Timeline(props: &Props) -> Html {
    let Props { step, last, ref phases, ref on_step, autoplay, .. } = *props;
    let (playing, speed, scrubbing) =
        (use_state_eq(|| false), use_state_eq(|| 4), use_state_eq(|| false));
    let (root, track) = (use_node_ref(), use_node_ref());

    use_effect_with(autoplay, with!(playing => move |on: &bool| playing.set(*on)));
    use_effect_with(
        (*playing, step, last, *speed),
        with!(playing, on_step => move |&(on, .., speed): &(bool, _, _, u32)| {
            let goes_on = on && (step < last || autoplay && last > 0);
            (on && !goes_on).then(|| playing.set(false));
            let timer = goes_on.then(|| Timeout::new(PACE * 4 / speed, move || on_step.emit((step + 1) % (last + 1))));
            move || drop(timer)
        }),
    );
    use_effect_with(
        (step, last, props.sentence.clone()),
        with!(root => move |(.., sentence): &(_, _, AttrValue)| _ = announce(&root, step, last, sentence)),
    );
    // The drawings beside the timeline move as fast as it does. Asking with `:has` would slow the
    // styling of every shape.
    use_effect_with(
        if *scrubbing {
            "scrubbing"
        } else if *playing && *speed > 8 {
            "hurried"
        } else {
            "usual"
        },
        with!(root => move |pace: &&str| {
            root.get().and_then(|root| root.parent_element()?.set_attribute("data-pace", pace).ok());
        }),
    );
    let go = Callback::from(with!(playing, on_step => move |to: usize| {
        playing.set(false);
        on_step.emit(to.min(last));
    }));
    let toggle = Callback::from(with!(playing, on_step => move |()| {
        if !*playing && step == last {
            on_step.emit(0);
        }
        playing.set(!*playing);
    }));
    // A button that is disabled while it has the focus would take the keys with it.
    let back = with!(go, root => move |_| {
        if step == 1 {
            focus_on(&root, "[role=slider]");
        }
        go.emit(step.saturating_sub(1));
    });
    let onkeydown = with!(go, toggle => move |event: KeyboardEvent| {
        let tag = event.target_unchecked_into::<web_sys::Element>().tag_name();
        match event.key().as_str() {
            _ if tag == "SELECT" || event.alt_key() || event.meta_key() => return,
            "ArrowLeft" | "ArrowDown" | "PageUp" => go.emit(step.saturating_sub(1)),
            "ArrowRight" | "ArrowUp" | "PageDown" => go.emit(step + 1),
            "Home" => go.emit(0),
            "End" => go.emit(last),
            " " if tag != "BUTTON" => toggle.emit(()),
            _ => return,
        }
        event.prevent_default();
        event.stop_propagation();
    });

    // Each phase is at least as wide as its name, so the track is linear only within a phase.
    let ends = phases.iter().skip(1).map(|(_, start)| *start).chain([last + 1]);
    let spans: Vec<_> = phases.iter().zip(ends).map(|((_, start), end)| *start..end).collect();
    let scrub = Callback::from(with!(go, track, spans => move |event: PointerEvent| {
        let (x, boxes) = (f64::from(event.client_x()), child_boxes(&track));
        let at = boxes.iter().rposition(|phase| phase.left() <= x).unwrap_or(0);
        if let Some((span, phase)) = spans.get(at).zip(boxes.get(at)) {
            let into = (x - phase.left()) / phase.width() * span.len() as f64;
            go.emit((span.start + into as usize).min(span.end - 1));
        }
    }));
    let onpointerdown = with!(scrub, track => move |event: PointerEvent| {
        capture(&track, &event);
        scrub.emit(event);
    });
    let onpointermove = with!(scrub, scrubbing => move |event: PointerEvent| {
        if event.buttons() & 1 == 1 {
            scrubbing.set(true);
            scrub.emit(event);
        }
    });
    let phase = |((name, _), span): (&(AttrValue, usize), &std::ops::Range<usize>)| {
        html! {
            <div class="phase" style={format!("flex-grow:{}", span.len())}>
                <progress max={span.len().to_string()} value={(step + 1).saturating_sub(span.start).min(span.len()).to_string()} />
                <span class={classes!(span.contains(&step).then_some("current"))}>{name}</span>
            </div>
        }
    };
    let speeds = SPEEDS.map(|(speed, label)| choice(label, speed));
    let position = format!("step {} of {}", step + 1, last + 1);
    html! {
        <footer class="timeline" ref={root} hidden={props.hidden} {onkeydown}>
            <div class="sentences">
                <p data-testid="narration" class={classes!(props.is_fault.then_some("failed"))} aria-live={if *playing { "off" } else { "polite" }}>{prose(&props.sentence)}</p>
                <p class="caption" role="status">{props.caption.as_deref().map(prose)}</p>
            </div>
            <div class="transport">
                <div class="buttons">
                    <button class="back" disabled={step == 0} onclick={back}>{"Back"}</button>
                    <button class="primary play" disabled={last == 0} onclick={toggle.reform(|_| ())}>
                        {if *playing { "Pause" } else { "Play" }}
                    </button>
                    <button class="next" disabled={last == 0} onclick={go.reform(move |_| (step + 1) % (last + 1))}>{"Next"}</button>
                    {props.over.map(|over| html!(<button title="Next steps into a loop or a call" disabled={step == last} onclick={go.reform(move |_| over)}>{"Step over"}</button>)).unwrap_or_default()}
                </div>
                <div
                    class="track"
                    ref={track}
                    role="slider"
                    tabindex="0"
                    aria-label="Step"
                    aria-valuemin="1"
                    aria-valuemax={(last + 1).to_string()}
                    aria-valuenow={(step + 1).to_string()}
                    aria-valuetext={position.clone()}
                    onlostpointercapture={with!(scrubbing => move |_| scrubbing.set(false))}
                    {onpointerdown}
                    {onpointermove}
                >{for phases.iter().zip(&spans).map(phase)}</div>
                <div class="position quiet">
                    <span>{position}</span>
                    {select("Speed", speeds, &*speed, sets(&speed))}
                </div>
            </div>
        </footer>
    }
}

/// Whether the timeline that belongs to an element is being dragged.
pub fn is_scrubbing(element: &web_sys::Element) -> bool {
    matches!(element.closest("[data-pace=scrubbing]"), Ok(Some(_)))
}

/// Tells the page around a figure of its step. The event leaves the shadow root.
fn announce(root: &NodeRef, step: usize, last: usize, sentence: &str) -> Option<bool> {
    let init = CustomEventInit::new();
    let [step, steps] = [step, last].map(|at| (at + 1).into());
    init.set_detail(&object(&[
        ("step", step),
        ("steps", steps),
        ("sentence", plain(sentence).into()),
    ]));
    init.set_bubbles(true);
    init.set_composed(true);
    root.get()?
        .dispatch_event(
            &CustomEvent::new_with_event_init_dict("sparsescope:step", &init).ok()?.into(),
        )
        .ok()
}
