//! The walks through insertion: in order (`lexInsert`), and through a workspace (`expInsert`).

use super::code::{Author, Code, Line};
use super::model::coordinate_token;
use super::script::{Models, Script};
use super::writer::Writer;
use super::{EntryId, Item, MAX_ENTRIES, Model, Plan, Row, Side, Subject, Token, limits, listing};
use crate::error::{Result, refuse};
use crate::limits::MemoryLimit;
use crate::storage::{CoordinateList, Event, Inserter, hold};
use crate::tensor::Scalar;
use crate::words::{count, join};

const SIDE: Side = Side::Source;

/// Inserts every entry, and then tries the plan's cell, which is usually out of order by then.
pub(super) fn in_order(script: &mut Script, list: &CoordinateList, plan: &Plan) -> Result<Models> {
    let (map, rows): (_, Vec<_>) = (list.map(), list.rows().collect());
    let mut events = Vec::new();
    let mut inserter = empty_inserter(list, &mut events)?;
    for (path, value) in &rows {
        inserter.insert(&map.cell(path).unwrap_or_default(), *value, &mut events)?;
    }
    let (extra, value) = plan.entry();
    // A value that does not fit is an error, and not the refusal that the walk is to show.
    hold(list.element(), extra, value)?;
    let refused_at = inserter.insert(extra, value, &mut events).is_err().then_some(events.len());
    let model = Model::new(limits::admitted(inserter.finish(&mut events)?)?);

    let author = Author { map: model.storage.map(), naming: script.naming };
    author.start(&mut script.code);
    let order = author.variables(0..map.depth());
    script.code.add(Line::List, format!("for each entry {order}, v:"));
    author.insert(&mut script.code);
    script.code.back_to(0).add(Line::Finish, "endInsert closes the last path");
    script.phase("start");
    listing::show_paths(script, map, &rows);
    script.show_empty_storage(SIDE, &model);
    script.say(
        Line::List,
        format!("`lexInsert` only appends, so the entries must come sorted by `{order}`."),
    );

    let mut narrator = Narrator::new(&model);
    script.phase("insert");
    for (index, event) in events.iter().enumerate() {
        if let (true, Some((last, _))) = (refused_at == Some(index), rows.last()) {
            narrator.writer.flush(script);
            script.phase("refuse");
            let sentence = refusal(author, extra, last);
            script.say(Line::Refuse, sentence).about([Subject::cell(map.shape(), extra)]);
        }
        narrator.narrate(script, event);
    }
    narrator.writer.conclude(script);
    Ok(vec![(SIDE, 0, model)])
}

/// Scatters each segment's entries backwards, to show that their order does not matter.
pub(super) fn through_workspace(script: &mut Script, list: &CoordinateList) -> Result<Models> {
    let (map, rows): (_, Vec<_>) = (list.map(), list.rows().collect());
    let last = map.depth() - 1;
    let size = map.sizes()[last] as usize;
    if map.sizes()[last] > MAX_ENTRIES as u64 {
        refuse!(
            "a workspace of {} slots is too long to walk through; use smaller blocks",
            map.sizes()[last]
        );
    }
    let mut events = Vec::new();
    let mut inserter = empty_inserter(list, &mut events)?;
    for segment in rows.chunk_by(|(a, _), (b, _)| a[..last] == b[..last]) {
        for (path, value) in segment.iter().rev() {
            inserter.scatter(&map.cell(path).unwrap_or_default(), *value, &mut events)?;
        }
        inserter.gather(&mut events)?;
    }
    let model = Model::new(inserter.finish(&mut events)?);

    let author = Author { map: model.storage.map(), naming: script.naming };
    let name = author.variable(last);
    write_workspace_code(author, &mut script.code);

    script.phase("start");
    [Row::Expanded, Row::Filled, Row::Added].into_iter().for_each(|row| script.show(row, size));
    clear_workspace(script, size);
    script.show_empty_storage(SIDE, &model);
    let sentence = format!(
        "The workspace has a slot for each of the **{size}** values of `{name}`, so entries can arrive in any order."
    );
    script.say(Line::None, sentence);

    let mut narrator = Narrator::new(&model);
    script.phase("insert");
    events.iter().for_each(|event| narrator.narrate(script, event));
    narrator.writer.conclude(script);
    Ok(vec![(SIDE, 0, model)])
}

fn write_workspace_code(author: Author, code: &mut Code) {
    let last = author.map.depth() - 1;
    let name = author.variable(last);
    author.start(code);
    if last > 0 {
        code.add(Line::None, format!("for each {}:", author.variables(0..last)));
    }
    let inside = usize::from(last > 0);
    code.add(Line::None, format!("for each {name}, v in any order:"));
    code.add(Line::Scatter, format!("work[{name}] += v"));
    code.add(Line::None, format!("if not filled[{name}], set it and added.push({name})"));
    code.back_to(inside).add(Line::Gather, "sort added");
    code.add(Line::None, format!("for {name} in added, with v = work[{name}]:"));
    author.insert(code);
    code.back_to(inside).add(Line::Clear, "reset work and filled at added");
    code.back_to(0).add(Line::Finish, "endInsert closes the last path");
}

fn empty_inserter(list: &CoordinateList, events: &mut Vec<Event>) -> Result<Inserter> {
    let map = list.map();
    Inserter::new(map.shape(), map.encoding(), list.element(), MemoryLimit::PAGE, events)
}

/// Why `cell` cannot follow the entry whose path is `last`.
fn refusal(Author { map, naming }: Author, cell: &[u64], last: &[u64]) -> String {
    let path = map.path(cell, 0);
    let name = |level: usize, path: &[u64]| {
        naming.node(map.encoding(), level, map.signed(level, path[level]))
    };
    let reason = match path.iter().zip(last).position(|(new, last)| new != last) {
        _ if map.encoding().is_counted() => {
            "it does not come after the entries already in place".to_owned()
        }
        Some(level) => format!(
            "it is in **{}**, but the arrays have reached **{}**",
            name(level, &path),
            name(level, last)
        ),
        None => "that cell was the last one inserted".to_owned(),
    };
    format!(
        "One more entry, **{}**, is refused: {reason}, and they only grow at their end.",
        naming.cell(cell)
    )
}

fn clear_workspace(script: &mut Script, size: usize) {
    for row in [Row::Expanded, Row::Filled] {
        let zero = |slot| Item { padding: true, ..Item::new(0, Token::Born(row, slot)) };
        script.fill(row, (0..size).map(zero));
    }
    script.fill(Row::Added, []);
}

/// Describes the inserter's own events, and leaves the builder's to a [`Writer`].
struct Narrator<'a> {
    model: &'a Model,
    writer: Writer<'a>,
    /// The slots of the entries that are still to come.
    slots: std::vec::IntoIter<usize>,
    is_first: bool,
}

impl<'a> Narrator<'a> {
    fn new(model: &'a Model) -> Self {
        let slots: Vec<_> =
            (0..model.tree.leaves.len()).filter(|slot| model.tree.leaves[*slot].given).collect();
        Self { model, writer: Writer::new(SIDE, model), slots: slots.into_iter(), is_first: true }
    }

    fn narrate(&mut self, script: &mut Script, event: &Event) {
        let (map, last) = (self.model.storage.map(), self.model.depth() - 1);
        match event {
            Event::Accepted { split } => self.accept(script, *split),
            Event::Scattered { path, value, sum, is_new } => {
                scatter(script, self.model, path, [*value, *sum], *is_new)
            }
            Event::Gathering(sorted) => {
                let added = script.items(Row::Added);
                let item = |at: &u64| {
                    added.iter().find(|item| item.number == map.signed(last, *at).into()).copied()
                };
                script.fill(Row::Added, sorted.iter().filter_map(item));
                let shown = sorted.iter().map(|at| {
                    script.naming.coordinate(map.encoding(), last, map.signed(last, *at))
                });
                let sentence = format!(
                    "`expInsert` sorts only `added`, to **{}**, and never scans the rest of the workspace.",
                    join(shown, ", ")
                );
                script
                    .say(Line::Gather, sentence)
                    .about((0..sorted.len()).map(|slot| Subject::Slot(Row::Added, slot)));
            }
            Event::Cleared => {
                self.writer.flush(script);
                let used = count(script.items(Row::Added).len() as u64, "slot");
                clear_workspace(script, map.sizes()[last] as usize);
                let sentence = format!(
                    "Only the **{used}** named in `added` must be reset for the next segment."
                );
                script.say(Line::Clear, sentence).about_writes();
            }
            _ => self.writer.narrate(script, event),
        }
    }

    fn accept(&mut self, script: &mut Script, split: usize) {
        self.writer.flush(script);
        let (model, naming, last) = (self.model, script.naming, self.model.depth() - 1);
        let Some(slot) = self.slots.next() else { return };
        let cell = model.cell_name(naming, slot);
        let shared = model.tree.lineage(last, slot).find(|(level, _)| level + 1 == split);
        let sentence = match shared {
            _ if std::mem::take(&mut self.is_first) => {
                format!("**{cell}** is the first entry, so its whole path is new.")
            }
            Some((_, parent)) => format!(
                "**{cell}** shares **{}** with the entry before, so its path is new from level {split} on.",
                model.parent_name(naming, split, parent)
            ),
            None if model.encoding().levels()[0].nonunique => {
                format!("**{cell}** gets a path of its own, because level 0 is nonunique.")
            }
            None => format!(
                "**{cell}** shares nothing with the entry before, so that path is closed and a new one opened."
            ),
        };
        let shared =
            shared.into_iter().flat_map(|(level, position)| model.lineage(SIDE, level, position));
        script
            .say(Line::Compare, sentence)
            .about(model.entry(slot).map(|entry| Subject::Cell(entry.cell)))
            .about(shared)
            .with_all(model.variables(naming, last, slot))
            .with("d", split);
    }
}

fn scatter(
    script: &mut Script,
    model: &Model,
    path: &[u64],
    [value, sum]: [Scalar; 2],
    is_new: bool,
) {
    let (map, value) = (model.storage.map(), model.spell(value));
    let (naming, last, cell) = (script.naming, path.len() - 1, map.cell(path).unwrap_or_default());
    let entry = EntryId { cell: map.shape().flatten(&cell) as u32, nth: 0 };
    let coordinate = map.signed(last, path[last]);
    let shown = naming.coordinate(map.encoding(), last, coordinate);
    script.put(Row::Expanded, coordinate as usize, Item::new(sum, Token::Value(entry)));
    let outcome = if is_new {
        script.put_number(Row::Filled, coordinate as usize, 1);
        let item = Item::new(coordinate, coordinate_token(map.encoding(), last, entry));
        script.put(Row::Added, script.board.row(Row::Added).len(), item);
        format!("which was not filled, so **{shown}** joins `added`")
    } else {
        format!("which was filled already and now holds **{}**", model.spell(sum))
    };
    let sentence = format!(
        "Entry **{}** adds **{value}** into `work[{shown}]`, {outcome}.",
        naming.cell(&cell)
    );
    let name = super::variable(map.encoding(), last);
    script
        .say(Line::Scatter, sentence)
        .about_writes()
        .about([Subject::Cell(entry.cell)])
        .with(&name, shown)
        .with("v", value);
}
