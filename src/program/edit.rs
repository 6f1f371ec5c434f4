//! Changing a slice by dragging or stepping, with the text kept valid.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::ir::{Index, OFFSETS, OpId, Role, SIZES, STRIDES, ValueId};
use super::types::{Kind, Type};
use super::{Grid, Run, Snippet, Study, points};
use crate::error::Remedy;
use crate::syntax::{Cursor, Elements, spell_number};
use crate::tensor::Scalar;
use crate::words::join;

/// One of a slice's numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Knob {
    /// The number, or the name of the operand that gives it.
    pub text: String,
    /// The number, if it can be changed here.
    pub value: Option<i64>,
}

/// New text for stretches of the old, by their starts.
type Edits = BTreeMap<usize, (usize, String)>;

impl Run {
    /// The offsets, sizes and strides of a step's op, if it has a slice.
    pub fn knobs(&self, step: usize) -> Option<[Vec<Knob>; 3]> {
        let (program, op) = (&self.study.program, self.outline.get(step)?.op);
        let slice = program.ops[op].slice.as_ref()?;
        let knob = |list: usize, (dim, (index, span)): (usize, &(Index, Range<usize>))| {
            let text = program.text[span.clone()].to_owned();
            let made_up =
                self.inputs.iter().find(|input| input.name == text).map(|input| input.value);
            let own = if list == SIZES {
                index.size().filter(|_| slice.kept.contains(&dim))
            } else {
                program.constant(op, *index)
            };
            Knob { text, value: made_up.or(own) }
        };
        Some([OFFSETS, SIZES, STRIDES].map(|list| {
            slice.lists[list].iter().enumerate().map(|number| knob(list, number)).collect()
        }))
    }

    /// The snippet with some [knobs](Self::knobs) of one list turned, each given by its dimension.
    /// The types and constants that depend on them follow.
    pub fn turned(&self, step: usize, list: usize, numbers: &[(usize, i64)]) -> Option<Snippet> {
        let (op, knobs) = (self.outline.get(step)?.op, self.knobs(step)?);
        let (mut snippet, mut edits, mut sizes) =
            (self.study.snippet.clone(), Edits::new(), BTreeMap::new());
        let slice = self.study.program.ops[op].slice.as_ref()?;
        for &(dim, number) in numbers {
            let Some(Knob { text, value: Some(old) }) = knobs[list].get(dim) else { continue };
            if *old == number {
                continue;
            }
            let span = &slice.lists[list][dim].1;
            let number = number.clamp(i64::from(list != OFFSETS), 64.max(*old));
            if self.inputs.iter().any(|input| input.name == *text) {
                snippet.inputs.insert(text.clone(), number);
            } else if list == SIZES {
                sizes.insert(slice.kept.iter().position(|kept| *kept == dim)?, number);
            } else {
                edits.insert(span.start, (span.end, number.to_string()));
            }
        }
        if !sizes.is_empty() {
            self.study.resize(op, &sizes, &mut edits);
        }
        for (start, (end, text)) in edits.into_iter().rev() {
            snippet.text.replace_range(start..end, &text);
        }
        Some(repaired(snippet))
    }
}

/// The snippet after each fix that its errors offer, such as the new layout of a subview.
fn repaired(mut snippet: Snippet) -> Snippet {
    for _ in 0..32 {
        let Some(Remedy::Rewrite(span, text)) =
            Study::new(&snippet).err().and_then(|error| error.remedy)
        else {
            break;
        };
        snippet.text.replace_range(span, &text);
    }
    snippet
}

impl Study {
    /// Gives the small side of an op's slice other sizes, with all that must have its shape.
    fn resize(&self, op: OpId, sizes: &BTreeMap<usize, i64>, edits: &mut Edits) {
        let program = &self.program;
        let small = |op: OpId| {
            let (op, slice) = (&program.ops[op], program.ops[op].slice.as_ref()?);
            slice.small.map(|small| op.value(small)).or(op.results.first().copied())
        };
        let Some(first) = small(op) else { return };
        let (old, mut tied) = (&program.values[first].ty.sizes, BTreeSet::from([first]));
        let is_alike = |value: &ValueId| {
            program.values[*value].ty.sizes == *old
                && program.values[*value].ty.kind != Kind::Scalar
        };
        let plain = program.ops.iter().filter(|op| op.slice.is_none() && op.role == Role::Plain);
        let groups: Vec<Vec<ValueId>> = plain
            .map(|op| {
                op.operands
                    .iter()
                    .map(|it| it.value)
                    .chain(op.results.clone())
                    .filter(is_alike)
                    .collect()
            })
            .collect();
        while let Some(group) = groups.iter().find(|group| {
            group.iter().any(|it| tied.contains(it)) && !group.iter().all(|it| tied.contains(it))
        }) {
            tied.extend(group);
        }
        for value in tied.iter().map(|value| &program.values[*value]) {
            let mut ty = value.ty.clone();
            sizes.iter().for_each(|(dim, size)| ty.sizes[*dim] = Some(*size));
            for span in value.mentions.iter().filter(|span| !span.is_empty()) {
                edits.insert(span.start, (span.end, ty.to_string()));
            }
            edits.extend(value.op.and_then(|op| self.resized_literal(op, &value.ty, &ty)));
        }
        for (id, op) in program.ops.iter().enumerate() {
            let is_tied = small(id).is_some_and(|it| tied.contains(&it));
            let Some(slice) = op.slice.as_ref().filter(|_| is_tied) else { continue };
            for (dim, size) in sizes {
                let (_, span) = &slice.lists[SIZES][slice.kept[*dim]];
                edits.insert(span.start, (span.end, size.to_string()));
            }
        }
    }

    /// A constant's literal in another shape. New cells count on from the largest number.
    fn resized_literal(
        &self,
        op: OpId,
        old: &Type,
        new: &Type,
    ) -> Option<(usize, (usize, String))> {
        let (op, from, to) = (&self.program.ops[op], old.static_sizes()?, new.static_sizes()?);
        let mut cursor = Cursor::within(&self.program.text, op.start..op.span.end);
        cursor.eat_word("arith.constant").then_some(())?;
        let (Elements::Dense(numbers), span) = cursor
            .spanned(|cursor| Elements::parse(cursor, &from, &old.element.name, false))
            .ok()?
        else {
            return None;
        };
        let mut next = numbers.iter().map(|number| number.to_complex().re as i64).max()?;
        let known = Grid::whole(&from, Vec::new());
        let number = |cell: Vec<u64>| {
            let number = match known.place(&cell) {
                Some(at) => numbers[at],
                None => {
                    next = next.saturating_add(1);
                    old.element.wrap(Scalar::Int(next))
                }
            };
            spell_number(number, &old.element.name)
        };
        let mut items: Vec<String> = points(&to).map(number).collect();
        for size in to.iter().rev() {
            let rows = items.chunks((*size as usize).max(1));
            items = rows.map(|row| format!("[{}]", join(row, ", "))).collect();
        }
        Some((span.start, (span.end, format!("dense<{}>", items.concat()))))
    }
}
