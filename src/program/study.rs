//! A snippet, and all that can be said of it without running it.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::analysis::{Analysis, Options, Verdict};
use super::ir::{OpId, Program, Reads, Role};
use super::types::Kind;
use super::{Line, RunLine, parts};
use crate::error::{Error, Result, refuse};
use crate::words::count;

/// The text of a program, and the choices that go with it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Snippet {
    /// MLIR's text.
    pub text: String,
    /// Which of the parts between `// -----` lines, counted from 0.
    pub part: usize,
    /// The function to run, with its `@`. Without one it is `@main`, or else the last.
    pub function: Option<String>,
    /// `bufferize-function-boundaries`. Without a choice, a `// RUN:` line decides, or else it is on.
    pub boundaries: Option<bool>,
    /// Numbers for scalar arguments, such as `%i`, and for `?` sizes, such as `%t:0`.
    pub inputs: BTreeMap<String, i64>,
    /// The argument that gets the open tensor.
    pub bound: Option<String>,
}

/// A snippet that has been read, verified and analysed.
pub struct Study {
    pub(super) snippet: Snippet,
    pub(super) program: Program,
    analysis: Analysis,
    /// The decisions to run by, where MLIR's would lose data.
    corrected: Option<Analysis>,
}

/// What was decided for one op that has a tensor operand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    /// The op's first line.
    pub line: u64,
    /// The op's bytes, up to its first region.
    pub span: Range<usize>,
    /// The op's name.
    pub op: String,
    /// Each operand's name and, if it is a tensor, its verdict.
    pub operands: Vec<(String, Option<Verdict>)>,
    /// The bytes of the write and of the later read that make a copy necessary.
    pub conflict: [Option<Range<usize>>; 2],
    /// Whether it gives a view of a tensor, so that staying in place is worth saying.
    pub(super) bridges: bool,
}

impl Snippet {
    /// A text with no choices made.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Whether function boundaries are bufferized.
    pub fn crosses_boundaries(&self) -> bool {
        self.boundaries.or_else(|| Some(RunLine::find(&self.text)?.boundaries)).unwrap_or(true)
    }
}

impl Study {
    /// Reads the snippet's part. A slice that is out of bounds is no error here, so that it can be
    /// drawn; see [`overrun`](Self::overrun).
    pub fn new(snippet: &Snippet) -> Result<Self> {
        let parts = parts(&snippet.text);
        let Some(part) = parts.get(snippet.part) else {
            refuse!("the text has only {}", count(parts.len() as u64, "part"))
        };
        Self::of_part(snippet, part, true)
    }

    /// Like [`new`](Self::new), for a part that was found already. Without `annotations`, the
    /// decisions are ours even where the text has MLIR's.
    pub fn of_part(snippet: &Snippet, part: &super::Part, annotations: bool) -> Result<Self> {
        let program = Program::read(&snippet.text, part)?;
        let options =
            Options { boundaries: snippet.crosses_boundaries(), annotations, corrects: false };
        let is_misjudged = program
            .ops
            .iter()
            .flat_map(|op| &op.operands)
            .any(|operand| operand.effect.reads == Reads::Unnoticed);
        let corrected =
            is_misjudged.then(|| Analysis::of(&program, Options { corrects: true, ..options }));
        Ok(Self {
            snippet: snippet.clone(),
            analysis: Analysis::of(&program, options),
            program,
            corrected,
        })
    }

    /// The decisions that the program is run and bufferized by.
    pub(super) fn sound_analysis(&self) -> &Analysis {
        self.corrected.as_ref().unwrap_or(&self.analysis)
    }

    /// What was studied.
    pub fn snippet(&self) -> &Snippet {
        &self.snippet
    }

    /// The first slice whose literal numbers are out of bounds, for which MLIR refuses the program.
    pub fn overrun(&self) -> Option<&Error> {
        self.program.overrun.as_ref()
    }

    /// What was assumed in reading, and what MLIR's bufferization would refuse.
    pub fn notes(&self) -> impl Iterator<Item = &Error> {
        self.program.notes.iter().chain(&self.analysis.objections)
    }

    /// The names of the functions that have a body. That of bare lines is empty.
    pub fn functions(&self) -> impl Iterator<Item = &str> {
        let program = &self.program;
        program
            .functions
            .iter()
            .filter(|function| !program.blocks[function.body].ops.is_empty())
            .map(|function| &*function.name)
    }

    /// The function that is run.
    pub fn function(&self) -> Option<&str> {
        let named = |wanted: &str| self.functions().find(|name| *name == wanted);
        self.snippet
            .function
            .as_deref()
            .and_then(named)
            .or_else(|| named("@main"))
            .or(self.functions().last())
    }

    /// The arguments of that function that a tensor could be bound to.
    pub fn shaped_arguments(&self) -> Vec<&str> {
        let function = self.function().and_then(|name| self.program.function(name));
        let arguments = function.iter().flat_map(|function| {
            &self.program.blocks[self.program.functions[*function].body].arguments
        });
        let values = arguments.map(|value| &self.program.values[*value]);
        values
            .filter(|value| matches!(value.ty.kind, Kind::Tensor | Kind::MemRef))
            .map(|value| &*value.name)
            .collect()
    }

    /// The decisions of every function, in the order of the text.
    pub fn decisions(&self) -> Vec<Decision> {
        (0..self.program.ops.len()).filter_map(|op| self.decision(op)).collect()
    }

    /// The program after bufferization.
    pub fn bufferized(&self) -> Vec<Line> {
        self.program.bufferized(self.sound_analysis())
    }

    /// An op's bytes, up to its first region.
    pub(super) fn span(&self, op: OpId) -> Range<usize> {
        let (ops, op) = (&self.program.ops, &self.program.ops[op]);
        let first = op.regions.first().and_then(|block| self.program.blocks[*block].ops.first());
        let brace =
            first.and_then(|first| self.program.text[op.start..ops[*first].span.start].rfind('{'));
        op.span.start..brace.map_or(op.span.end, |brace| op.start + brace + 1)
    }

    pub(super) fn decision(&self, id: OpId) -> Option<Decision> {
        let (op, verdicts) = (&self.program.ops[id], &self.analysis.verdicts[id]);
        let own = op.operands.iter().zip(verdicts).filter(|(operand, _)| !operand.captured);
        let operands: Vec<_> = own
            .map(|(operand, verdict)| {
                (self.program.values[operand.value].name.clone(), verdict.clone())
            })
            .collect();
        let blamed = verdicts.iter().flatten().find(|verdict| verdict.write.is_some());
        operands.iter().any(|(_, verdict)| verdict.is_some()).then(|| Decision {
            line: op.line,
            span: self.span(id),
            op: op.name.clone(),
            conflict: blamed
                .map_or([None; 2], |verdict| [verdict.write, verdict.read])
                .map(|op| op.map(|op| self.span(op))),
            bridges: op.role == Role::Plain
                && op
                    .results
                    .iter()
                    .any(|value| self.program.values[*value].ty.kind == Kind::MemRef),
            operands,
        })
    }
}

impl Decision {
    /// For each operand, MLIR's `"none"`, `"true"` or `"false"`, or `"unknown"`.
    pub fn flags(&self) -> Vec<&'static str> {
        let flag = |verdict: &Verdict| {
            verdict.in_place.map_or("unknown", |in_place| if in_place { "true" } else { "false" })
        };
        self.operands.iter().map(|(_, verdict)| verdict.as_ref().map_or("none", flag)).collect()
    }

    /// The reasons for the operands that are not in place, or else for the one that matters most.
    pub fn why(&self) -> String {
        let verdicts = self.operands.iter().filter_map(|(_, verdict)| verdict.as_ref());
        let mut reasons: Vec<&str> = verdicts
            .clone()
            .filter(|verdict| verdict.in_place != Some(true))
            .map(|verdict| &*verdict.why)
            .collect();
        reasons.dedup();
        let main =
            verdicts.rev().max_by_key(|verdict| verdict.matters).map(|verdict| &*verdict.why);
        if reasons.is_empty() { main.unwrap_or_default().to_owned() } else { reasons.join(" ") }
    }

    /// A few words for the decision, and whether it is in place. An op that only reads has none.
    pub fn badge(&self) -> Option<(String, Option<bool>)> {
        let tensors =
            self.operands.iter().filter_map(|(name, verdict)| Some((name, verdict.as_ref()?)));
        let (name, verdict) = tensors.rev().max_by_key(|(_, verdict)| {
            (verdict.in_place == Some(false), verdict.in_place.is_none(), verdict.matters)
        })?;
        let words = match verdict.in_place {
            None => "unknown".to_owned(),
            Some(false) if verdict.copies => format!("copies {name}"),
            Some(false) => "new buffer".to_owned(),
            Some(true) if self.op.ends_with("yield") || self.op.ends_with("return") => return None,
            Some(true) if self.bridges => "no copy".to_owned(),
            Some(true) if verdict.writes => "in place".to_owned(),
            Some(true) => verdict.matters.then(|| "view".to_owned())?,
        };
        Some((words, verdict.in_place))
    }
}
