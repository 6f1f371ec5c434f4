//! The density picture, one pixel per bin.

use wasm_bindgen::{Clamped, JsCast};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};
use yew::prelude::*;

use crate::tensor::Density;
use crate::ui::{Same, with};
use crate::words::count;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub density: Same<Density>,
}

#[component]
pub fn DensityPicture(Props { density }: &Props) -> Html {
    let canvas = use_node_ref();
    use_effect_with(
        density.clone(),
        with!(canvas => move |density: &Same<Density>| {
            canvas.cast().and_then(|canvas| paint(&canvas, density));
        }),
    );
    let [rows, columns] = density.size.map(|side| side.to_string());
    let most = density.counts.iter().copied().max().unwrap_or(0);
    html! {
        <>
            <canvas class="density" ref={canvas} role="img" aria-label="Density of entries" width={columns} height={rows} />
            <p class="note">{format!("The strongest dots hold {}.", count(most, "entry"))}</p>
        </>
    }
}

/// Strength grows with the logarithm of the count, from a floor at which one entry can be seen.
fn paint(canvas: &HtmlCanvasElement, density: &Density) -> Option<()> {
    const COLOUR: [u8; 3] = [16, 150, 110];
    let occupied = density.counts.iter().filter(|count| **count > 0);
    let (least, most) = (*occupied.clone().min()? as f32, *occupied.max()? as f32);
    let range = (most / least).ln().max(1.0);
    let pixel = |count: &u32| {
        let strength =
            if *count == 0 { 0.0 } else { 1.0 - 0.7 * (most / *count as f32).ln() / range };
        [COLOUR[0], COLOUR[1], COLOUR[2], (strength * 255.0) as u8]
    };
    let pixels: Vec<u8> = density.counts.iter().flat_map(pixel).collect();
    let image =
        ImageData::new_with_u8_clamped_array(Clamped(&pixels), density.size[1] as u32).ok()?;
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    context.put_image_data(&image, 0.0, 0.0).ok()
}
