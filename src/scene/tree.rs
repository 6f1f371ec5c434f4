//! The levels as a tree: a row of nodes for each level, and the values under the last.

use super::{CHARACTER, Form, Frame, Id, Look, Part, Scene, Text, Tone, value_characters};
use crate::storage::{Array, Tree};
use crate::walk::{Row, Subject, Token};

const ROOT_Y: f32 = 10.0;
/// The extra space between two families, as a share of one leaf's.
const FAMILY_GAP: f32 = 0.3;

/// Lays out the tree in `width` pixels, or wider if it must scroll.
pub fn tree(frame: Frame, width: f32) -> Scene {
    let ((side, model), naming) = (frame.main(), frame.walk.naming);
    let (encoding, depth) = (model.encoding(), model.depth());
    let step = (250.0 / (depth + 1) as f32).clamp(50.0, 80.0);
    let y_of = |level: usize| {
        ROOT_Y + step * (level + 1) as f32 - if level == depth { step * 0.25 } else { 0.0 }
    };
    let mut scene = Scene { height: y_of(depth) + 20.0, ..Scene::default() };

    for level in 0..depth {
        let lines = [
            format!("level {level} · {}", crate::walk::variable(encoding, level)),
            model.storage.map().kind(level).name().to_owned(),
        ];
        scene.gutter = lines.iter().fold(scene.gutter, |gutter, line| {
            gutter.max(line.chars().count().min(20) as f32 * 7.0 + 8.0)
        });
        let [name, kind] = lines;
        scene.label(y_of(level) - 8.0, name, Tone::Level(level));
        scene.label(y_of(level) + 8.0, kind, Tone::Muted);
    }
    scene.label(y_of(depth), naming.array(Array::Values), Tone::Value);

    let (places, extent) = places(&model.tree);
    let narrowest = (value_characters(model) as f32 * CHARACTER * 0.8 + 12.0).max(27.0);
    let pitch =
        ((width - scene.gutter - 4.0) / extent.max(1.0)).clamp(narrowest, narrowest.max(52.0));
    let left = ((width - scene.gutter - extent * pitch) / 2.0).max(2.0);
    let x_of = |level: usize, position: usize| left + places[level][position] * pitch;
    let (radius, root_x) = ((pitch / 2.0 - 2.0).min(17.0), left + extent * pitch / 2.0);
    let leaf =
        Form::Box { width: (pitch - 4.0).min(narrowest.max(38.0)), height: 2.0 * radius + 2.0 };
    scene.width = left + extent * pitch + 2.0;
    scene.add(
        Id::Part(Part::Node, None, usize::MAX, 0),
        (root_x, ROOT_Y),
        Form::Disc { radius: 5.0 },
        Tone::Ink,
    );

    for (level, nodes) in model.tree.levels.iter().enumerate() {
        for (position, node) in nodes.iter().enumerate() {
            let (x, y, subject) =
                (x_of(level, position), y_of(level), Subject::Node(side, level, position));
            let look = match () {
                () if frame.awaits_node(side, model, level, position) => Look::Pending,
                () if level + 1 == depth && !model.tree.leaves[position].given => Look::Padding,
                () => Look::Solid,
            };
            let from = level.checked_sub(1).map_or((root_x, ROOT_Y + 5.0), |above| {
                (x_of(above, node.parent), y_of(above) + radius)
            });
            let edge = Form::Curve { dx: x - from.0, dy: y - radius - from.1 };
            scene
                .add(Id::Part(Part::Edge, None, level, position), from, edge, Tone::Muted)
                .looking(look)
                .about(subject);
            scene
                .add(
                    Id::Part(Part::Node, None, level, position),
                    (x, y),
                    Form::Disc { radius },
                    Tone::Level(level),
                )
                .saying(Text::Whole(naming.coordinate(encoding, level, node.coordinate)))
                .looking(look)
                .about(subject);
            if node.children.is_empty() {
                let text = Text::Words(if pitch < 36.0 { "∅" } else { "empty" }.to_owned());
                scene
                    .add(
                        Id::Part(Part::Index, None, level, position),
                        (x, y + radius + 13.0),
                        Form::Note,
                        Tone::Muted,
                    )
                    .saying(text);
            }
        }
    }

    let row = Row::Stored(side, Array::Values);
    for slot in 0..model.tree.leaves.len() {
        let (x, top, subject) =
            (x_of(depth - 1, slot), y_of(depth - 1) + radius, Subject::Slot(row, slot));
        let item = model.item(side, Array::Values, slot);
        let look = if frame.awaits(side, Array::Values, slot) {
            Look::Pending
        } else {
            Look::of_value(item.number, item.padding)
        };
        let edge = Form::Curve { dx: 0.0, dy: y_of(depth) - radius - top };
        scene
            .add(Id::Part(Part::Edge, None, depth, slot), (x, top), edge, Tone::Muted)
            .looking(look)
            .about(subject);
        let token = model.entry(slot).map_or(Token::Born(row, slot), Token::Value);
        scene
            .add(Id::Token(token), (x, y_of(depth)), leaf, Tone::Value)
            .saying(Text::Value(item.number, model.storage.element()))
            .looking(look)
            .about(subject);
    }
    scene.sorted()
}

/// Each node's centre in units of one leaf's width, and the width of them all.
fn places(tree: &Tree) -> (Vec<Vec<f32>>, f32) {
    fn place(tree: &Tree, level: usize, position: usize, next: &mut f32, places: &mut [Vec<f32>]) {
        let children = tree.levels[level][position].children.clone();
        if level + 1 == tree.levels.len() || children.is_empty() {
            places[level][position] = *next + 0.5;
            *next += 1.0;
            return;
        }
        let is_family = level + 2 == tree.levels.len()
            && tree.levels[level + 1].len() > tree.levels[level].len();
        let gap = if is_family { FAMILY_GAP / 2.0 } else { 0.0 };
        *next += gap;
        children.clone().for_each(|child| place(tree, level + 1, child, next, places));
        *next += gap;
        places[level][position] =
            places[level + 1][children.start].midpoint(places[level + 1][children.end - 1]);
    }
    let mut places: Vec<Vec<f32>> =
        tree.levels.iter().map(|nodes| vec![0.0; nodes.len()]).collect();
    let mut next = 0.0;
    (0..tree.levels[0].len()).for_each(|position| place(tree, 0, position, &mut next, &mut places));
    (places, next)
}
