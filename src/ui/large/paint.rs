//! Puts counted entries on a canvas.

use wasm_bindgen::{Clamped, JsCast};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

use crate::tensor::{Density, Region};

/// The canvas's width in pixels.
pub const SIDE: f64 = 768.0;
/// Reads well on light and on dark.
const COLOUR: [u8; 3] = [16, 150, 110];
/// Up to this many dots are drawn one by one, and enlarged.
const FEW: usize = 4000;

/// Draws what is known of `shown`. Until the worker has counted it, that is another region.
pub fn paint(
    canvas: &HtmlCanvasElement,
    density: &Density,
    shown: Region,
    picked: Option<&[u64]>,
) -> Option<()> {
    let (pen, sides) = (pen_of(canvas)?, [f64::from(canvas.height()), SIDE]);
    pen.clear_rect(0.0, 0.0, SIDE, sides[0]);
    let known = Some(density.region).filter(|known| known.axes == shown.axes)?;
    let [top, left] = [0, 1].map(|axis| shown.fraction(axis, known.origin[axis]) * sides[axis]);
    let [height, width] =
        [0, 1].map(|axis| known.extent[axis] as f64 / shown.extent[axis] as f64 * sides[axis]);
    let [tall, wide] = [height / density.size[0] as f64, width / density.size[1] as f64];
    let middle = |bin: usize| {
        [
            top + ((bin / density.size[1]) as f64 + 0.5) * tall,
            left + ((bin % density.size[1]) as f64 + 0.5) * wide,
        ]
    };

    let (dots, strength) =
        (density.counts.iter().enumerate().filter(|(_, count)| **count > 0), strength(density));
    if dots.clone().count() > FEW {
        pen.set_image_smoothing_enabled(false);
        pen.draw_image_with_html_canvas_element_and_dw_and_dh(
            &bitmap(density, strength)?,
            left,
            top,
            width,
            height,
        )
        .ok()?;
    } else {
        let [tall, wide] =
            [tall, wide].map(|side| if side > 24.0 { side - 3.0 } else { side.max(5.0) });
        pen.set_fill_style_str(&format!("rgb({} {} {})", COLOUR[0], COLOUR[1], COLOUR[2]));
        for (bin, count) in dots {
            let [y, x] = middle(bin);
            pen.set_global_alpha(if density.values.is_empty() { strength(*count) } else { 0.3 });
            pen.fill_rect(x - wide / 2.0, y - tall / 2.0, wide, tall);
        }
        pen.set_global_alpha(1.0);
    }

    pen.set_fill_style_str(
        &gloo_utils::window().get_computed_style(canvas).ok()??.get_property_value("color").ok()?,
    );
    pen.set_font(&format!("{}px ui-monospace, monospace", (wide / 3.4).min(26.0)));
    pen.set_text_align("center");
    pen.set_text_baseline("middle");
    for (bin, value) in &density.values {
        let [y, x] = middle(*bin as usize);
        pen.fill_text(&value.brief(5), x, y).ok()?;
    }

    let place = shown.place_of(picked?);
    let [tall, wide] = [0, 1].map(|axis| (sides[axis] / shown.extent[axis] as f64).max(20.0));
    pen.set_stroke_style_str("#d49400");
    pen.set_line_width(5.0);
    pen.stroke_rect(place[1] * sides[1] - wide / 2.0, place[0] * sides[0] - tall / 2.0, wide, tall);
    Some(())
}

fn pen_of(canvas: &HtmlCanvasElement) -> Option<CanvasRenderingContext2d> {
    Some(canvas.get_context("2d").ok()??.unchecked_into())
}

/// Strength grows with the logarithm of the count, from a floor at which one entry can be seen.
fn strength(density: &Density) -> impl Fn(u32) -> f64 {
    let occupied = density.counts.iter().filter(|count| **count > 0);
    let [least, most] =
        [occupied.clone().min(), occupied.max()].map(|count| f64::from(*count.unwrap_or(&1)));
    let range = (most / least).ln().max(1.0);
    move |count| if count == 0 { 0.0 } else { 1.0 - 0.6 * (most / f64::from(count)).ln() / range }
}

/// One pixel for each bin.
fn bitmap(density: &Density, strength: impl Fn(u32) -> f64) -> Option<HtmlCanvasElement> {
    let mut pixels = [COLOUR[0], COLOUR[1], COLOUR[2], 0].repeat(density.counts.len());
    // Most bins have small counts, whose logarithms are taken once.
    let opacity = |count: u32| (strength(count) * 255.0) as u8;
    let usual: Vec<u8> = (0..1024).map(opacity).collect();
    for (pixel, count) in pixels.as_chunks_mut::<4>().0.iter_mut().zip(&density.counts) {
        pixel[3] = usual.get(*count as usize).copied().unwrap_or_else(|| opacity(*count));
    }
    let image =
        ImageData::new_with_u8_clamped_array(Clamped(&pixels), density.size[1] as u32).ok()?;
    let canvas: HtmlCanvasElement =
        gloo_utils::document().create_element("canvas").ok()?.unchecked_into();
    canvas.set_width(image.width());
    canvas.set_height(image.height());
    pen_of(&canvas)?.put_image_data(&image, 0.0, 0.0).ok().map(|()| canvas)
}
