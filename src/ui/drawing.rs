//! A scene on screen: it fits its panel, scrolls if it must, and can be pointed at.

use std::rc::Rc;

use gloo_timers::callback::Timeout;
use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

use super::painter::Painter;
use super::scrolling::{once_painted, scroll_page_to};
use super::timeline::is_scrubbing;
use super::widgets::capture;
use super::{REST, with};
use crate::scene::{Lit, Look, Scene, Shape};
use crate::walk::Subject;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: AttrValue,
    /// Lays the scene out for a width. It is called again only when it or the width changes.
    pub layout: Callback<f32, Scene>,
    #[prop_or_default]
    pub lit: Rc<Lit>,
    /// What the pointer or the keyboard is on.
    #[prop_or_default]
    pub on_point: Callback<Option<Subject>>,
    #[prop_or_default]
    pub on_pick: Callback<Subject>,
    /// Hears what is being dragged, each time that it reaches another cell.
    #[prop_or_default]
    pub on_drag: Option<Callback<(Subject, u32)>>,
    /// Whether the page scrolls to what is lit, if the drawing is only partly on screen.
    #[prop_or_default]
    pub leads: bool,
    /// Whether, while the timeline is dragged, it scrolls to what is lit only when the drag rests.
    #[prop_or_default]
    pub lags: bool,
    /// For as long as this stays the same, the drawing never gets shorter, so nothing below jumps.
    #[prop_or_default]
    pub steady_for: Option<usize>,
    /// A control that lies over one shape.
    #[prop_or_default]
    pub overlay: Option<(Subject, Html)>,
}

/// How much is painted beyond what can be seen: enough for a neighbour to move in, or for
/// scrolling to show no gap.
const MARGIN: f32 = 40.0;
const SCROLLING_MARGIN: f32 = 250.0;

pub enum Message {
    Resized,
    Scrolled,
    Rested,
    Point(Option<MouseEvent>),
    Click(MouseEvent),
    Key(KeyboardEvent),
    Grab(Option<PointerEvent>),
    Drag(PointerEvent),
}

#[derive(Default)]
pub struct Drawing {
    frame: NodeRef,
    /// What scrolls inside the frame.
    sheet: NodeRef,
    /// The element and the painter of the labels, of the absent cells and of the other shapes.
    /// Absent cells are many and seldom change, so on a layer of their own they are not repainted.
    layers: [(NodeRef, Painter); 3],
    width: f32,
    least_height: f32,
    scroll: f32,
    scene: Scene,
    pointed: Option<Subject>,
    /// Where the arrow keys go on from.
    cursor: Option<Subject>,
    grabbed: Option<Subject>,
    /// Whether to scroll to what is lit.
    reveal: bool,
    rest: Option<Timeout>,
    observer: Option<(ResizeObserver, Closure<dyn Fn()>)>,
}

impl Component for Drawing {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let props = context.props();
        let is_steady = props.steady_for.is_some() && props.steady_for == old.steady_for;
        self.least_height = if is_steady { self.least_height.max(self.scene.height) } else { 0.0 };
        if props.layout != old.layout {
            self.scene = props.layout.emit(self.width);
            self.reveal = true;
        }
        self.reveal |= props.lit != old.lit && self.pointed.is_none();
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let (props, Some(frame)) = (context.props(), self.frame.cast::<Element>()) else {
            return false;
        };
        match message {
            Message::Resized => {
                let width = frame.client_width() as f32;
                if std::mem::replace(&mut self.width, width) == width {
                    return false;
                }
                (self.scene, self.reveal, self.least_height) =
                    (props.layout.emit(width), true, 0.0);
                return true;
            }
            Message::Scrolled => {
                let scroll = frame.scroll_left() as f32;
                if (scroll - self.scroll).abs() >= 1.0 {
                    self.scroll = scroll;
                    self.paint(props, SCROLLING_MARGIN);
                }
            }
            Message::Rested => {
                self.show_lit(props, frame);
                self.paint(props, MARGIN);
            }
            Message::Point(event) => self.point(props, event.and_then(|event| self.target(&event))),
            Message::Click(event) => {
                self.cursor = self.target(&event);
                self.cursor.inspect(|subject| props.on_pick.emit(*subject));
            }
            Message::Grab(event) => {
                self.grabbed = event.as_ref().and_then(|event| self.target(event));
                event
                    .filter(|_| self.grabbed.is_some())
                    .inspect(|event| capture(&self.frame, event));
            }
            Message::Drag(event) => {
                let Some((from, Subject::Cell(to))) = self.grabbed.zip(self.target(&event)) else {
                    return false;
                };
                if from != Subject::Cell(to) {
                    self.grabbed =
                        Some(if let Subject::Cell(_) = from { Subject::Cell(to) } else { from });
                    props.on_drag.iter().for_each(|on_drag| on_drag.emit((from, to)));
                }
            }
            Message::Key(event) => self.press(props, &event, &frame),
        }
        false
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (link, props, scene) = (context.link(), context.props(), &self.scene);
        let overlay = props.overlay.as_ref().and_then(|(subject, control)| {
            let shape = scene.shape_of(*subject)?;
            let (x, y) = ((shape.x - 30.0).min(self.width.max(scene.width) - 62.0).max(0.0), shape.y - 15.0);
            let y = y.min(scene.height - 30.0).max(0.0);
            Some(html! {
                <foreignObject x={x.to_string()} y={y.to_string()} width="60" height="30">{control.clone()}</foreignObject>
            })
        });
        let size =
            format!("width:{}px;height:{}px", scene.width as u32, scene.height.ceil() as u32);
        html! {
            <div
                class="drawing"
                ref={&self.frame}
                role="application"
                aria-label={&props.label}
                tabindex="0"
                onscroll={link.callback(|_| Message::Scrolled)}
                onmousemove={link.callback(|event| Message::Point(Some(event)))}
                onmouseleave={link.callback(|_| Message::Point(None))}
                onblur={link.callback(|_| Message::Point(None))}
                onpointerdown={props.on_drag.as_ref().map(|_| link.callback(|event| Message::Grab(Some(event))))}
                onpointermove={props.on_drag.as_ref().map(|_| link.callback(Message::Drag))}
                onlostpointercapture={link.callback(|_| Message::Grab(None))}
                onclick={link.callback(Message::Click)}
                onkeydown={link.callback(|event: KeyboardEvent| {
                    if event.key().starts_with("Arrow") || [" ", "Enter"].contains(&event.key().as_str()) {
                        event.prevent_default();
                    }
                    Message::Key(event)
                })}
            >
                <svg class="gutter" aria-hidden="true" ref={&self.layers[0].0} width={scene.gutter.to_string()} height={scene.height.max(self.least_height).ceil().to_string()} />
                // An SVG element that changes its size lays out all that is in it again.
                <div class="shapes" ref={&self.sheet} style={size}>
                    <svg width="1" height="1" aria-hidden="true" ref={&self.layers[1].0} />
                    <svg width="1" height="1">
                        <g aria-hidden="true" ref={&self.layers[2].0} />
                        <g>{overlay}</g>
                    </svg>
                </div>
            </div>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, first: bool) {
        let Some(frame) = self.frame.cast::<Element>() else { return };
        if first {
            let resized = context.link().callback(|()| Message::Resized);
            resized.emit(());
            let closure = Closure::<dyn Fn()>::new(move || resized.emit(()));
            let observer = ResizeObserver::new(closure.as_ref().unchecked_ref()).unwrap_throw();
            observer.observe(&frame);
            self.observer = Some((observer, closure));
            return;
        }
        let props = context.props();
        if std::mem::take(&mut self.reveal) {
            if props.lags && is_scrubbing(&frame) {
                let rested = context.link().callback(|()| Message::Rested);
                self.rest = Some(Timeout::new(REST, move || rested.emit(())));
            } else {
                self.show_lit(props, frame);
            }
        }
        self.paint(props, MARGIN);
    }

    fn destroy(&mut self, _: &Context<Self>) {
        self.observer.take().inspect(|(observer, _)| observer.disconnect());
    }
}

impl Drawing {
    /// The width that shapes can be seen in.
    fn room(&self) -> f32 {
        self.width - self.scene.gutter
    }

    fn paint(&mut self, props: &Props, margin: f32) {
        let (from, to) = (self.scroll - margin, self.scroll + self.room() + margin);
        let (labels, shapes) = (&self.scene.labels, &self.scene.shapes);
        let contents = [(labels, None), (shapes, Some(true)), (shapes, Some(false))];
        for ((layer, painter), (shapes, absent)) in self.layers.iter_mut().zip(contents) {
            let Some(layer) = layer.cast::<Element>() else { continue };
            let belongs = |shape: &&Shape| {
                absent.is_none_or(|absent| {
                    absent == (shape.look == Look::Absent) && shape.is_seen_between(from, to)
                })
            };
            let is_lit = |shape: &Shape| shape.subject.is_some_and(|it| props.lit.contains(&it));
            painter
                .paint(&layer, shapes.iter().filter(belongs).map(|shape| (shape, is_lit(shape))));
        }
    }

    /// Scrolls to the lowest shape that is lit.
    fn show_lit(&mut self, props: &Props, frame: Element) {
        self.scroll = self.scroll.min(self.scene.width - self.room()).max(0.0);
        let is_lit = |(_, subject): &(&Shape, Subject)| props.lit.contains(subject);
        let lowest = self
            .scene
            .targets()
            .filter(is_lit)
            .map(|(shape, _)| (shape.y, shape.x))
            .reduce(|a, b| if b > a { b } else { a });
        if let Some((y, x)) = lowest {
            self.scroll_to(&frame, x);
            if props.leads && self.pointed.is_none() {
                let part = f64::from(y / self.scene.height);
                once_painted(move || scroll_page_to(&frame, part));
            }
        }
    }

    fn scroll_to(&mut self, frame: &Element, x: f32) {
        let (room, edge) = (self.room(), 30.0);
        if self.scene.width > room + 1.0
            && !(self.scroll + edge..self.scroll + room - edge).contains(&x)
        {
            let wanted = (x - room / 2.0).clamp(0.0, self.scene.width - room);
            if (wanted - self.scroll).abs() >= 1.0 {
                self.scroll = wanted;
                once_painted(with!(frame => move || frame.set_scroll_left(wanted as i32)));
            }
        }
    }

    fn target(&self, event: &MouseEvent) -> Option<Subject> {
        let shapes = self.sheet.cast::<Element>()?.get_bounding_client_rect();
        // A slide deck may have scaled the figure.
        let scale = shapes.height() as f32 / self.scene.height.ceil();
        let x = (event.client_x() as f32 - shapes.left() as f32) / scale;
        let y = (event.client_y() as f32 - shapes.top() as f32) / scale;
        self.scene.target_at(x, y).filter(|_| x >= self.scroll)
    }

    fn point(&mut self, props: &Props, subject: Option<Subject>) {
        if std::mem::replace(&mut self.pointed, subject) != subject {
            props.on_point.emit(subject);
        }
    }

    fn press(&mut self, props: &Props, event: &KeyboardEvent, frame: &Element) {
        let way = match event.key().as_str() {
            "ArrowLeft" => (-1.0, 0.0),
            "ArrowRight" => (1.0, 0.0),
            "ArrowUp" => (0.0, -1.0),
            "ArrowDown" => (0.0, 1.0),
            "Enter" | " " => {
                return self.cursor.iter().for_each(|subject| props.on_pick.emit(*subject));
            }
            "Escape" => return self.point(props, None),
            _ => return,
        };
        self.cursor = self.scene.neighbour(self.cursor, way);
        if let Some(x) =
            self.cursor.and_then(|subject| self.scene.shape_of(subject)).map(|shape| shape.x)
        {
            self.scroll_to(frame, x);
            self.paint(props, MARGIN);
        }
        self.point(props, self.cursor);
    }
}
