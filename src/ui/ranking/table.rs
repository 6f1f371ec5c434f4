//! The table of formats, which sorts, filters and pins.

use yew::prelude::*;

use crate::Encoding;
use crate::advisor::{Advice, Candidate};
use crate::session::{Edit, Tab, View};
use crate::ui::state::{Action, Session};
use crate::ui::widgets::{checkbox, prose, sets};
use crate::ui::{Same, with};
use crate::words::{brief, bytes, grouped};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub session: Session,
    pub advice: Same<Advice>,
}

/// Until all are asked for, these many come first, and then only the well-known ones.
const BEST: usize = 6;

/// A format's numbers, column by column: four sizes, the padding, and then the reads.
fn numbers(it: &Candidate) -> Vec<f64> {
    let sizes = [it.bytes].into_iter().chain(it.parts).chain([it.padding]).map(|size| size as f64);
    sizes.chain(it.scan_reads.iter().copied()).chain(it.lookup_reads).collect()
}

#[component]
pub fn Table(Props { session, advice }: &Props) -> Html {
    let (order, only_mlir, shows_all) =
        (use_state_eq(|| 0), use_state_eq(|| false), use_state_eq(|| false));
    let document = &session.document;
    let is_pinned = |it: &Candidate| {
        it.encoding.as_ref().is_some_and(|encoding| document.compared.contains(encoding))
    };
    let mut rows: Vec<&Candidate> = advice
        .candidates
        .iter()
        .chain(&advice.others)
        .filter(|it| it.mlir || !*only_mlir)
        .collect();
    rows.sort_by_cached_key(|it| {
        numbers(it).get(*order).map_or(u64::MAX, |number| number.to_bits())
    });
    let all = rows.len();
    let is_shown = |(nth, it): &(usize, &Candidate)| {
        *shows_all || *nth < BEST || it.is_classic || it.encoding.is_none() || is_pinned(it)
    };
    let mut rows: Vec<_> = rows.into_iter().enumerate().filter(is_shown).collect();
    rows.sort_by_key(|(_, it)| !is_pinned(it));

    let scans = document.encoding.dims().iter().map(|dim| format!("scan one {dim}"));
    let sizes = ["bytes"].into_iter().chain(document.view.naming.names.words()).chain(["padding"]);
    let titles: Vec<String> =
        sizes.map(str::to_owned).chain(scans).chain(["look up".to_owned()]).collect();
    let heading = |(column, title): (usize, &String)| {
        html! {
            <th class="number" aria-sort={(*order == column).then_some("ascending")}>
                <button class="plain" onclick={with!(order => move |_| order.set(column))}>{title}</button>
            </th>
        }
    };
    let row = |(nth, it): &(usize, &Candidate)| {
        let (numbers, is_pinned) = (numbers(it), is_pinned(it));
        let cell = |column: usize| {
            numbers
                .get(column)
                .map(|number| if column < 4 { bytes(*number as u128) } else { brief(*number) })
        };
        let name = it.encoding.clone().map_or_else(|| html!({ &it.name }), |encoding| {
            let title = format!("Open in Storage: {}", encoding.spell_map());
            let open = with!(session => move |_| {
                session.send.emit(Action::Edit(Edit::Encoding(encoding.clone())));
                session.send.emit(Action::Look(View { tab: Tab::Storage, ..session.document.view.clone() }));
            });
            html!(<button class="link" {title} onclick={open}>{&it.name}</button>)
        });
        let pin = it.encoding.as_ref().map(|encoding| {
            // It takes the place of the same format at other widths.
            let others = document.compared.iter().filter(|other| other.levels() != encoding.levels());
            let compared = others.chain((!is_pinned).then_some(encoding)).cloned().collect();
            html!(<input type="checkbox" aria-label={format!("Pin {}", it.name)} checked={is_pinned} onchange={session.on(Action::Edit(Edit::Compared(compared)))} />)
        });
        html! {
            <tbody key={it.encoding.as_ref().map_or(it.name.clone(), Encoding::spell_map)} class={is_pinned.then_some("pinned")} data-bytes={it.bytes.to_string()}>
                <tr>
                    <td>{pin}</td>
                    <th scope="row" title={format!("{} bytes", grouped(it.bytes))}><span class="note">{format!("{}. ", nth + 1)}</span>{name}</th>
                    <td>{if it.encoding.is_none() { "cost only" } else if it.mlir { "yes" } else { "no" }}</td>
                    for column in 0..titles.len() {
                        <td class="number">{cell(column)}</td>
                    }
                </tr>
                <tr><td /><td class="note" colspan={(titles.len() + 2).to_string()}><p>{prose(&it.why)}</p></td></tr>
            </tbody>
        }
    };

    html! {
        <>
            <div class="choices">
                {checkbox("Only what MLIR builds", *only_mlir, sets(&only_mlir))}
                {checkbox(&format!("Show all {all}"), *shows_all, sets(&shows_all))}
                <span class="note push">{"The last columns count array reads."}</span>
            </div>
            {advice.cut.as_ref().map(|cut| html!(<p class="note departure">{prose(cut)}</p>)).unwrap_or_default()}
            <div class="rows" role="group" aria-label="Formats" tabindex="0">
                <table>
                    <thead><tr><th>{"pin"}</th><th>{"format"}</th><th>{"MLIR"}</th>{for titles.iter().enumerate().map(heading)}</tr></thead>
                    <>{for rows.iter().map(row)}</>
                </table>
            </div>
        </>
    }
}
