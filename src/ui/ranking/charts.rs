//! The charts beside the ranking. None of their text comes from the user.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use yew::{Html, html};

use super::crossings::{expected_bytes, presets};
use crate::advisor::{Advice, BLOCK_SIDES};
use crate::ui::widgets::panel;
use crate::words::{brief, bytes};

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
/// `None` if there is nothing to draw.
type Drawn = Option<()>;

// Stand-ins, which the style sheet replaces with the theme's colours.
const INK: RGBColor = RGBColor(0, 0, 0);
const RULE: RGBColor = RGBColor(0, 0, 9);
const TONES: [RGBColor; 5] =
    [RGBColor(0, 0, 1), RGBColor(0, 0, 2), RGBColor(0, 0, 3), RGBColor(0, 0, 4), RGBColor(0, 0, 5)];
const FONT: (&str, u32) = ("sans-serif", 15);

pub fn charts(advice: &Advice) -> Html {
    let chart = |title: &'static str, aside: &str, draw: fn(&Area, &Advice) -> Drawn| {
        let mut svg = String::new();
        draw(&SVGBackend::with_string(&mut svg, (460, 270)).into_drawing_area(), advice)?;
        let picture =
            html!(<div role="img" aria-label={title}>{Html::from_html_unchecked(svg.into())}</div>);
        Some(panel("chart", title, html!({ aside }), picture))
    };
    let all = [
        chart("Bytes by format", "pointers, indices and values", sizes),
        chart(
            if advice.shape.rank() == 2 { "Entries per row" } else { "Entries per fibre" },
            "how many have that many",
            lengths,
        ),
        chart("Fill by block shape", "% of stored values that are entries", fills),
        chart("Bytes against density", "this shape, entries at random", curves),
    ];
    all.into_iter().flatten().collect()
}

fn label(across: HPos) -> TextStyle<'static> {
    TextStyle::from(FONT).color(&INK).pos(Pos::new(across, VPos::Center))
}

fn sizes(area: &Area, advice: &Advice) -> Drawn {
    let least = advice.candidates.first()?.bytes.max(1);
    let notable = advice
        .candidates
        .iter()
        .enumerate()
        .filter(|(nth, it)| (*nth < 3 || it.is_classic) && it.bytes / least < 20);
    let shown: Vec<_> = notable.map(|(_, it)| it).take(10).collect();
    let most = shown.last()?.bytes.max(1) as f64;
    let chart = ChartBuilder::on(area)
        .margin_left(170)
        .margin_right(64)
        .build_cartesian_2d(0.0..most, shown.len().max(7) as f64..0.0)
        .ok()?;
    let plot = chart.plotting_area();
    for (row, it) in shown.iter().enumerate().map(|(row, it)| (row as f64, it)) {
        let mut left = 0.0;
        for (part, tone) in it.parts.into_iter().zip(TONES) {
            plot.draw(&Rectangle::new(
                [(left, row + 0.15), (left + part as f64, row + 0.85)],
                tone.filled(),
            ))
            .ok()?;
            left += part as f64;
        }
        let name: String = it.name.chars().take(24).collect();
        plot.draw(
            &(EmptyElement::at((0.0, row + 0.5)) + Text::new(name, (-8, 0), label(HPos::Right))),
        )
        .ok()?;
        plot.draw(
            &(EmptyElement::at((left, row + 0.5))
                + Text::new(bytes(it.bytes), (6, 0), label(HPos::Left))),
        )
        .ok()?;
    }
    Some(())
}

fn lengths(area: &Area, advice: &Advice) -> Drawn {
    let (most, bins) = (*advice.lengths.iter().max()? as f64, advice.lengths.len());
    let mut chart = ChartBuilder::on(area)
        .margin(10)
        .x_label_area_size(28)
        .y_label_area_size(56)
        .build_cartesian_2d(-0.5..bins as f64 - 0.5, 0.0..most.max(1.0))
        .ok()?;
    let whole =
        |number: &f64, text: String| if number.fract() == 0.0 { text } else { String::new() };
    let range = |bin: &f64| {
        whole(
            bin,
            if *bin < 2.0 { brief(bin.abs()) } else { format!("{}+", brief((bin - 1.0).exp2())) },
        )
    };
    let mut mesh = chart.configure_mesh();
    mesh.disable_x_mesh()
        .max_light_lines(0)
        .bold_line_style(RULE)
        .axis_style(RULE)
        .label_style(FONT)
        .x_labels(8)
        .y_labels(5);
    mesh.x_label_formatter(&range)
        .y_label_formatter(&|count| whole(count, brief(*count)))
        .draw()
        .ok()?;
    let bar = |(bin, count): (usize, &u64)| {
        Rectangle::new(
            [(bin as f64 - 0.4, 0.0), (bin as f64 + 0.4, *count as f64)],
            TONES[0].filled(),
        )
    };
    chart.draw_series(advice.lengths.iter().enumerate().map(bar)).ok().map(drop)
}

fn fills(area: &Area, advice: &Advice) -> Drawn {
    advice.fills.get(1)?;
    let cells = area.split_evenly((BLOCK_SIDES.len() + 1, BLOCK_SIDES.len() + 1));
    let write = |[row, column]: [usize; 2], text: String, strength: f64| {
        let cell = &cells[row * (BLOCK_SIDES.len() + 1) + column];
        let (width, height) = cell.dim_in_pixel();
        cell.margin(1, 1, 1, 1).fill(&TONES[2].mix(strength)).ok()?;
        cell.draw_text(&text, &label(HPos::Center), (width as i32 / 2, height as i32 / 2)).ok()
    };
    for (nth, side) in (1..).zip(BLOCK_SIDES) {
        write([nth, 0], format!("{side} ×"), 0.0)?;
        write([0, nth], format!("× {side}"), 0.0)?;
    }
    advice.fills.iter().try_for_each(|(sides, fill)| {
        let at = sides.map(|side| 1 + BLOCK_SIDES.partition_point(|other| *other < side));
        write(at, format!("{:.0}", 100.0 * fill), 0.04 + 0.42 * fill)
    })
}

/// Both axes are powers of ten.
fn curves(area: &Area, advice: &Advice) -> Drawn {
    let cells: f64 = advice.shape.iter().map(|size| *size as f64).product();
    let own = (advice.entries.max(1) as f64 / cells).log10();
    let first =
        Some((own - 2.0).max(-cells.log10())).filter(|first| first.is_finite() && *first < 0.0)?;
    let curve = |preset| -> Vec<(f64, f64)> {
        let point = |x: f64| {
            Some((
                x,
                expected_bytes(preset, &advice.shape, advice.element, 10f64.powf(x))?
                    .max(1.0)
                    .log10(),
            ))
        };
        (0..=60).filter_map(|nth| point(first * f64::from(nth) / 60.0)).collect()
    };
    let curves: Vec<_> =
        presets(&advice.shape).iter().map(|preset| (preset, curve(*preset))).collect();
    let heights = curves.iter().flat_map(|(_, points)| points).map(|point| point.1);
    let (low, high) = (heights.clone().reduce(f64::min)?, heights.reduce(f64::max)? + 0.1);
    let mut chart = ChartBuilder::on(area)
        .margin(10)
        .margin_right(24)
        .x_label_area_size(28)
        .y_label_area_size(64)
        .build_cartesian_2d(first..0.0, low..high)
        .ok()?;
    let percent = |x: &f64| match x + 2.0 {
        power if power < -3.0 => format!("{:.0e}%", 10f64.powf(power)),
        power => format!("{:.*}%", (-power).ceil().max(0.0) as usize, 10f64.powf(power)),
    };
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(0)
        .bold_line_style(RULE)
        .axis_style(RULE)
        .label_style(FONT)
        .x_labels(5)
        .y_labels(5);
    mesh.x_label_formatter(&percent)
        .y_label_formatter(&|y| bytes(10f64.powf(*y) as u128))
        .draw()
        .ok()?;
    chart.draw_series([PathElement::new([(own, low), (own, high)], INK)]).ok()?;
    let side = if own < first / 2.0 { HPos::Left } else { HPos::Right };
    chart
        .draw_series([Text::new(
            "\u{a0}this tensor\u{a0}",
            (own, low + 0.8 * (high - low)),
            label(side),
        )])
        .ok()?;
    for ((preset, points), tone) in curves.into_iter().zip(TONES) {
        let line = chart.draw_series(LineSeries::new(points, tone.stroke_width(2))).ok()?;
        line.label(preset.to_string())
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 16, y)], tone.stroke_width(3)));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::LowerRight)
        .label_font(FONT)
        .draw()
        .ok()
}
