//! A text box over a coloured copy of its text.

use std::ops::Range;

use web_sys::{Element, HtmlTextAreaElement};
use yew::prelude::*;

use crate::ui::with;

/// Some bytes of a line, and the class that they are drawn with.
pub type Mark = (Range<usize>, Classes);
/// Some bytes of the text, and a class for each line that has any of them.
pub type Band = (Range<usize>, &'static str);

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: AttrValue,
    #[prop_or_default]
    pub class: &'static str,
    pub text: AttrValue,
    /// A line's marks, in order and not overlapping.
    pub colours: Callback<AttrValue, Vec<Mark>>,
    /// The bytes to underline.
    pub fault: Option<Range<usize>>,
    /// The first is kept in view.
    #[prop_or_default]
    pub bands: Vec<Band>,
    /// Words and a class for the line of a byte, in order.
    #[prop_or_default]
    pub badges: Vec<(usize, String, &'static str)>,
    #[prop_or_default]
    pub readonly: bool,
    /// Hears the new text, and the byte at the caret.
    pub on_input: Callback<(String, usize)>,
    /// Hears the byte that was clicked.
    #[prop_or_default]
    pub on_caret: Callback<usize>,
    #[prop_or_default]
    pub on_leave: Callback<FocusEvent>,
}

#[component]
pub fn Editor(props: &Props) -> Html {
    let (text, root) = (props.text.as_str(), use_node_ref());
    let fault = props.fault.clone().map(|fault| visible(text, fault));
    use_effect_with(
        props.bands.first().map(|(span, _)| span.start),
        with!(root => move |_: &Option<usize>| _ = reveal(&root)),
    );
    let (mut start, mut badges) = (0, props.badges.iter().peekable());
    let lines = text.split('\n').map(|line| {
        let (from, to) = (start, start + line.len());
        let touches = |span: &Range<usize>| span.start <= to && from < span.end;
        start = to + 1;
        let badge = std::iter::from_fn(|| badges.next_if(|(byte, ..)| *byte <= to)).last();
        html! {
            <Line
                text={line.to_owned()}
                colours={&props.colours}
                fault={fault.clone().filter(touches).map(|fault| fault.start.saturating_sub(from)..fault.end - from)}
                band={props.bands.iter().find(|(span, _)| touches(span)).map(|(_, class)| *class)}
                badge={badge.map(|(_, words, class)| (words.clone(), *class))}
            />
        }
    });
    html! {
        <div class={classes!("editor", props.class)} ref={root}>
            <div class="sheet">
                <div class="copy" aria-hidden="true">{for lines}</div>
                <textarea
                    aria-label={&props.label}
                    aria-invalid={fault.is_some().to_string()}
                    value={&props.text}
                    readonly={props.readonly}
                    rows="1"
                    spellcheck="false"
                    autocapitalize="off"
                    onblur={&props.on_leave}
                    oninput={props.on_input.reform(|event: InputEvent| typed(&event))}
                    onclick={props.on_caret.reform(|event: MouseEvent| typed(&event).1)}
                />
            </div>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct LineProps {
    text: AttrValue,
    colours: Callback<AttrValue, Vec<Mark>>,
    fault: Option<Range<usize>>,
    band: Option<&'static str>,
    badge: Option<(String, &'static str)>,
}

/// A component of its own, so that only the lines that change are coloured again.
#[component]
fn Line(LineProps { text, colours, fault, band, badge }: &LineProps) -> Html {
    html! {
        <div class={classes!("line", *band)}>
            {coloured(text, &colours.emit(text.clone()), fault.as_ref())}
            {badge.as_ref().map(|(words, class)| html!(<span class={classes!("badge", *class)}>{words}</span>))}
        </div>
    }
}

/// The text of the box that an event is from, and the byte at its caret.
fn typed(event: &Event) -> (String, usize) {
    let area: HtmlTextAreaElement = event.target_unchecked_into();
    let (text, mut units) =
        (area.value(), area.selection_start().ok().flatten().unwrap_or(0) as usize);
    let before = text
        .chars()
        .take_while(|c| units.checked_sub(c.len_utf16()).inspect(|rest| units = *rest).is_some());
    let caret = before.map(char::len_utf8).sum();
    (text, caret)
}

/// Scrolls the editor, and nothing around it, to its current line. While one types, the caret leads.
fn reveal(root: &NodeRef) -> Option<()> {
    let root =
        root.cast::<Element>().filter(|root| !root.matches(":focus-within").unwrap_or(false))?;
    let (line, frame) = (
        root.query_selector(".current").ok()??.get_bounding_client_rect(),
        root.get_bounding_client_rect(),
    );
    let is_hidden = line.top() < frame.top() || line.bottom() + 40.0 > frame.bottom();
    is_hidden
        .then(|| root.scroll_by_with_x_and_y(0.0, line.top() - frame.top() - frame.height() / 3.0))
}

/// A fault with no extent, such as a missing bracket, is shown on the character before it.
fn visible(text: &str, fault: Range<usize>) -> Range<usize> {
    if text.get(fault.clone()).is_some_and(|found| !found.trim().is_empty()) {
        return fault;
    }
    let before = text[..text.floor_char_boundary(fault.start)].trim_end();
    before.char_indices().next_back().map_or(0, |(at, _)| at)..before.len()
}

pub fn coloured(line: &str, marks: &[Mark], fault: Option<&Range<usize>>) -> Html {
    let edges =
        marks.iter().map(|(mark, _)| mark).chain(fault).flat_map(|span| [span.start, span.end]);
    let cuts: std::collections::BTreeSet<usize> =
        edges.chain([0, line.len()]).map(|at| line.floor_char_boundary(at)).collect();
    let piece = |(&start, &end): (&usize, &usize)| {
        let mark =
            marks.iter().find(|(mark, _)| mark.contains(&start)).map(|(_, class)| class.clone());
        let fault = fault.filter(|fault| fault.contains(&start)).map(|_| "fault");
        html!(<span class={classes!(mark, fault)}>{&line[start..end]}</span>)
    };
    cuts.iter().zip(cuts.iter().skip(1)).map(piece).collect()
}
