//! The bytes that an encoding takes, beside those of the dense tensor.

use yew::prelude::*;

use crate::Encoding;
use crate::encoding::Width;
use crate::storage::Cost;
use crate::walk::Names;
use crate::words::bytes;

pub fn footprint(
    cost: &Cost,
    encoding: &Encoding,
    names: Names,
    on_change: &Callback<Encoding>,
) -> Html {
    let [positions, coordinates] = cost.narrowest;
    let has = |sort: usize| cost.arrays.iter().any(|array| array.array.sort() == sort);
    let narrowed = encoding.with_widths(
        if has(0) { positions.unstated_if_native() } else { Width::NATIVE },
        coordinates.unstated_if_native(),
    );
    let widths = if positions == coordinates || !has(0) {
        format!("{}-bit", coordinates.bits())
    } else {
        format!("{}- and {}-bit", positions.bits(), coordinates.bits())
    };
    let least = cost.bytes_at(cost.narrowest);
    html! {
        <div class="footprint">
            <div class="heading">
                <h2>{"Footprint"}</h2>
                <span data-testid="bytes" data-value={cost.bytes().to_string()} title={format!("{} bytes", crate::words::grouped(cost.bytes()))}>
                    {format!("{} · dense is {}", bytes(cost.bytes()), bytes(cost.dense_bytes))}
                </span>
            </div>
            {bar(cost, cost.dense_bytes, names)}
            if least < cost.bytes() {
                <p class="note">
                    {format!("{widths} widths would fit: {}. ", bytes(least))}
                    <button class="link" onclick={on_change.reform(move |_| narrowed.clone())}>{"Use them"}</button>
                </p>
            }
        </div>
    }
}

/// The three sorts of array as parts of a bar that is `whole` bytes long, and their legend.
pub fn bar(cost: &Cost, whole: u128, names: Names) -> Html {
    // Beside a huge dense tensor the parts could not be told apart, so they fill the bar.
    let whole = if cost.bytes() < whole / 50 { cost.bytes() } else { whole.max(cost.bytes()) };
    let parts = cost.bytes_by_sort().into_iter().enumerate().filter(|(_, size)| *size > 0);
    html! {
        <>
            <div class="bar" aria-hidden="true">
                for (sort, size) in parts.clone() {
                    <span class={format!("sort-{sort}")} style={format!("width:{:.1}%", 100.0 * size as f64 / whole as f64)} />
                }
            </div>
            <p class="legend note">
                for (sort, size) in parts {
                    <span class={format!("sort-{sort}")}>{format!("{} {}", names.words()[sort], bytes(size))}</span>
                }
            </p>
        </>
    }
}
