//! The reason for a decision, in a sentence.

use super::Verdict;
use super::graph::{Graph, Use, UseId};
use super::sets::Obstacle;
use crate::program::ir::{OpId, Program, Role};
use crate::words::capitalised;

/// Why a use needs no buffer of its own.
pub fn in_place(program: &Program, used: &Use) -> String {
    let name = program.name(used.value);
    match (used.writes, used.aliases.first()) {
        (true, _) if program.ops[used.op].role == Role::Return => {
            format!("The caller gets the buffer of {name}, and may write to it.")
        }
        (true, _) => format!(
            "Nothing needs the old contents of {name} afterwards, so its buffer may be written."
        ),
        _ if program.ops[used.op].role == Role::Yield => {
            format!("The buffer of {name} is passed on as it is.")
        }
        (false, Some((alias, _))) => {
            format!(
                "{} can be a view of {name}, since no write disturbs a read.",
                capitalised(&program.name(*alias))
            )
        }
        _ if used.reads => format!("{name} is only read."),
        _ => format!("The contents of {name} are not touched."),
    }
}

impl Verdict {
    /// Says what stands in the way of the use `id`.
    pub(super) fn explain(&mut self, graph: &Graph, id: UseId, obstacle: Obstacle) {
        let (program, used) = (graph.program, &graph.uses[id]);
        let (Obstacle::Frozen { write, .. }
        | Obstacle::Race { write }
        | Obstacle::Conflict { write, .. }) = obstacle;
        let (line, writer) = (|op: OpId| program.ops[op].line, &graph.uses[write]);
        let writes = match (program.ops[writer.op].insertion, writer.aliases.is_empty()) {
            (None, true) => "may write",
            _ if matches!(program.ops[writer.op].role, Role::Call(_) | Role::Loop) => "may write",
            _ => "writes",
        };
        let write_at = format!("line {} {writes}", line(writer.op));
        self.write = Some(writer.op);
        self.why = match obstacle {
            Obstacle::Frozen { value, .. } => {
                let reason =
                    program.values[value].frozen.unwrap_or(match program.values[value].op {
                        Some(_) => "comes from a call, and function boundaries are not bufferized",
                        None => "is an argument, and function boundaries are not bufferized",
                    });
                format!(
                    "{} {reason}, so its buffer may not be written, and {write_at} to it.",
                    program.name(value)
                )
            }
            Obstacle::Race { .. } => {
                format!(
                    "{} is shared by all iterations of a parallel loop, and {write_at} to it in each.",
                    program.name(used.value)
                )
            }
            Obstacle::Conflict { read, .. } => {
                let reader = &graph.uses[read];
                self.read = Some(reader.until);
                let verb =
                    if program.ops[reader.op].role == Role::Return { "returns" } else { "reads" };
                let reads =
                    format!("Line {} {verb} {}", line(reader.until), program.name(reader.value));
                let over = match reader.value == writer.value {
                    true => "over it".to_owned(),
                    false => format!(
                        "over {}, which would be in the same buffer",
                        program.name(writer.value)
                    ),
                };
                match reader.op {
                    _ if graph.repeats_between(reader, writer) && reader.op <= writer.op => {
                        format!(
                            "{reads} in every iteration, and {write_at} {over}. Pass it through `iter_args` to update it in place."
                        )
                    }
                    op if op == writer.op => format!("{reads} while it {writes} {over}."),
                    op if reader.until != op => format!(
                        "{reads} through the view of line {}, after {write_at} {over}.",
                        line(op)
                    ),
                    _ if verb == "reads"
                        && !reader.writes
                        && write == id
                        && used.aliases.len() == 1 =>
                    {
                        format!(
                            "{reads} after {write_at} {over}. Move the read up, and the write can happen in place."
                        )
                    }
                    _ => format!("{reads} after {write_at} {over}."),
                }
            }
        };
    }

    pub(super) fn depend_on(&mut self, program: &Program, op: OpId) {
        let op = &program.ops[op];
        self.why =
            format!("That depends on `{}` at line {}, which we do not know.", op.name, op.line);
    }

    /// Takes over what MLIR wrote on the op, with the conflict that it marked, if any.
    pub(super) fn annotate(&mut self, program: &Program, op: OpId, arg: usize, in_place: bool) {
        if self.in_place == Some(in_place) {
            return;
        }
        let marks = |op: OpId| program.ops[op].annotations.conflicts.iter();
        let own = marks(op).find_map(|mark| mark.strip_suffix(&format!("[CONFL-WRITE: {arg}]")));
        let reads = |other: &OpId| {
            own.is_some_and(|own| {
                marks(*other).any(|mark| mark.starts_with(&format!("{own}[READ")))
            })
        };
        self.read = (0..program.ops.len()).find(reads).filter(|_| !in_place);
        self.write = self.read.map(|_| op);
        let name = program.name(program.ops[op].operands[arg].value);
        self.why = match self.read {
            Some(read) => format!(
                "By MLIR's annotation, line {} reads what this write to {name} would destroy.",
                program.ops[read].line
            ),
            None => format!(
                "MLIR's annotation says that {name} {}.",
                if in_place { "is used in place" } else { "needs a new buffer" }
            ),
        };
        if self.in_place.is_some() {
            self.why += " Our own analysis decides otherwise, so the text or the options may have changed since.";
        }
        self.in_place = Some(in_place);
    }
}
