//! A text box over a coloured copy of its text.

use std::ops::Range;

use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

/// Some bytes of the text, and the class that they are drawn with.
pub type Mark = (Range<usize>, Classes);

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: AttrValue,
    pub text: AttrValue,
    /// In order, and not overlapping.
    pub marks: Vec<Mark>,
    /// The bytes to underline.
    pub fault: Option<Range<usize>>,
    pub on_input: Callback<String>,
    #[prop_or_default]
    pub on_leave: Callback<FocusEvent>,
}

#[component]
pub fn Editor(props: &Props) -> Html {
    let text = props.text.as_str();
    let fault = props.fault.clone().map(|fault| visible(text, fault));
    let mut start = 0;
    let lines = text.split('\n').map(|line| {
        let bytes = start..start + line.len();
        start = bytes.end + 1;
        html!(<div class="line">{coloured(text, bytes, &props.marks, fault.as_ref())}</div>)
    });
    let oninput = props
        .on_input
        .reform(|event: InputEvent| event.target_unchecked_into::<HtmlTextAreaElement>().value());
    html! {
        <div class="editor">
            <div class="copy" aria-hidden="true">{for lines}</div>
            <textarea
                aria-label={&props.label}
                aria-invalid={fault.is_some().to_string()}
                value={&props.text}
                rows="1"
                spellcheck="false"
                autocapitalize="off"
                onblur={&props.on_leave}
                {oninput}
            />
        </div>
    }
}

/// A fault with no extent, such as a missing bracket, is shown on the character before it.
fn visible(text: &str, fault: Range<usize>) -> Range<usize> {
    if text.get(fault.clone()).is_some_and(|found| !found.trim().is_empty()) {
        return fault;
    }
    let before = text[..text.floor_char_boundary(fault.start)].trim_end();
    before.char_indices().next_back().map_or(0, |(at, _)| at)..before.len()
}

fn coloured(text: &str, line: Range<usize>, marks: &[Mark], fault: Option<&Range<usize>>) -> Html {
    let marks = &marks[marks.partition_point(|(mark, _)| mark.end <= line.start)..];
    let marks = &marks[..marks.partition_point(|(mark, _)| mark.start < line.end)];
    let edges = marks
        .iter()
        .map(|(mark, _)| mark)
        .chain(fault)
        .chain([&line])
        .flat_map(|span| [span.start, span.end]);
    let mut cuts: Vec<usize> =
        edges.map(|at| text.floor_char_boundary(at.clamp(line.start, line.end))).collect();
    cuts.sort_unstable();
    cuts.dedup();
    let piece = |&[start, end]: &[usize; 2]| {
        let mark =
            marks.iter().find(|(mark, _)| mark.contains(&start)).map(|(_, class)| class.clone());
        let fault = fault.filter(|fault| fault.contains(&start)).map(|_| "fault");
        html!(<span class={classes!(mark, fault)}>{&text[start..end]}</span>)
    };
    cuts.array_windows().map(piece).collect()
}
