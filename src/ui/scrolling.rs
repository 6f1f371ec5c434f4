//! Scrolling that follows a step.

use web_sys::Element;

/// Scrolling makes the browser lay the page out, so it waits until every drawing has its shapes.
pub fn once_painted(scroll: impl FnOnce() + 'static) {
    yew::platform::spawn_local(async { scroll() });
}

/// Shows what is this `part` of the way down a drawing, which may be zoomed.
pub fn scroll_page_to(frame: &Element, part: f64) {
    /// The room for a box, and for the timeline that covers the bottom of the page.
    const MARGINS: [f64; 2] = [40.0, 160.0];
    let (drawing, page) = (frame.get_bounding_client_rect(), gloo_utils::document_element());
    let (y, lowest) =
        (drawing.top() + part * drawing.height(), f64::from(page.client_height()) - MARGINS[1]);
    if drawing.top() < lowest && drawing.bottom() > MARGINS[0] {
        page.scroll_by_with_x_and_y(0.0, y - y.min(lowest).max(MARGINS[0]));
    }
}
