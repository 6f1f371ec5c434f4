//! The Embed dialog: a live preview, and the markup that gives the same figure elsewhere.

use yew::prelude::*;

use crate::scene::{Theme, escape};
use crate::session::{Document, Panel, Tab, View};
use crate::ui::address::Address;
use crate::ui::guest::prefetch;
use crate::ui::widgets::{Copyable, checkbox, choice, select, sets};
use crate::ui::{Same, with};
use crate::words::join;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub document: Same<Document>,
}

#[component]
pub fn Embed(Props { document }: &Props) -> Html {
    let tab = if document.view.tab == Tab::Slices { Tab::Slices } else { Tab::Storage };
    let view = use_state_eq(|| View {
        tab,
        panels: Panel::OF_A_FIGURE.into(),
        presenting: false,
        ..document.view.clone()
    });
    let (theme, editable, autoplay) =
        (use_state_eq(|| Theme::Auto), use_state_eq(|| false), use_state_eq(|| false));
    use_effect_with((), |()| prefetch(false));

    let link = Document {
        view: View { panels: Vec::new(), ..(*view).clone() },
        ..Document::clone(document)
    }
    .to_fragment();
    let panels =
        join(tab.panels().iter().filter(|panel| view.shows(**panel)).map(|panel| panel.key()), " ");
    let flags = [("editable", *editable), ("autoplay", *autoplay)]
        .into_iter()
        .filter(|(_, on)| *on)
        .map(|(name, _)| (name, ""));
    let options: Vec<(&str, &str)> = [("panels", &*panels), ("theme", theme.key())]
        .into_iter()
        .filter(|(_, value)| *value != "auto")
        .chain(flags)
        .collect();
    let attributes = join(
        options.iter().map(|(name, value)| {
            if value.is_empty() { format!(" {name}") } else { format!(" {name}=\"{value}\"") }
        }),
        "",
    );
    let tag = format!(
        "<script type=\"module\" src=\"{}\"></script>\n<sparse-scope{attributes} link=\"{link}\"></sparse-scope>",
        escape(&Address::of("embed.js"))
    );
    let query = join(
        options.iter().map(|(name, value)| format!("{name}={}", value.replace(' ', ","))),
        "&",
    );
    let source = escape(&format!("{}?{query}{link}", Address::of("figure.html")));
    let frame = format!(
        "<iframe title=\"sparsescope figure\" width=\"100%\" height=\"{}\" loading=\"lazy\" src=\"{source}\"></iframe>",
        if tab == Tab::Slices { 820 } else { 520 }
    );

    let toggle = |panel: &Panel| {
        checkbox(
            panel.key(),
            view.shows(*panel),
            Callback::from(with!(view, panel => move |on| view.set(view.with_panel(panel, on)))),
        )
    };
    let themes = Theme::ALL.map(|it| choice(format!("Theme: {}", it.key()), it));
    html! {
        <>
            <div class="choices">
                {for tab.panels().iter().map(toggle)}
                <span class="push" />
                {checkbox("editable", *editable, sets(&editable))}
                {checkbox("autoplay", *autoplay, sets(&autoplay))}
                {select("Theme", themes, &*theme, sets(&theme))}
            </div>
            <sparse-scope link={link.clone()} panels={panels.clone()} theme={theme.key()} editable={editable.then_some("")} autoplay={*autoplay} />
            <Copyable label="Tag" text={tag} />
            <details>
                <summary>{"For a host that allows no scripts"}</summary>
                <div class="stack"><Copyable label="Iframe" text={frame} /></div>
            </details>
        </>
    }
}
