//! The program after bufferization, as text that MLIR can run.
//!
//! As in the machine, copies are inserted around each op, whose own code only renames buffers.

mod buffers;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use super::analysis::Analysis;
use super::ir::{Arg, BlockId, Index, Op, OpId, Program, Role, ValueId};
use super::types::Type;
use crate::words::join;

/// One line of the bufferized program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// The line, indented.
    pub text: String,
    /// The line of the op that it comes from.
    pub source: Option<u64>,
}

/// A value of the new program.
#[derive(Clone)]
pub struct Place {
    pub name: String,
    pub ty: Type,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

type Ending = Rc<dyn Fn(&mut Lowering, &[Arg])>;

pub struct Lowering<'p> {
    pub program: &'p Program,
    pub analysis: &'p Analysis,
    pub id: OpId,
    /// The buffer of each dense tensor.
    places: BTreeMap<ValueId, Place>,
    /// The operands of the op that stand for something else.
    replaced: BTreeMap<usize, Place>,
    /// What the terminator of the open region does with its operands.
    pub ending: Option<Ending>,
    /// The types that the function returns.
    pub returned: Vec<Type>,
    pub globals: Vec<Line>,
    lines: Vec<Line>,
    indent: usize,
    names: BTreeSet<String>,
}

impl Program {
    /// The program on memrefs, with the allocations and copies that the analysis calls for.
    pub fn bufferized(&self, analysis: &Analysis) -> Vec<Line> {
        let names = self
            .values
            .iter()
            .map(|value| value.name.split('#').next().unwrap_or_default().to_owned())
            .collect();
        let (places, replaced, returned, globals, lines) = Default::default();
        let mut l = Lowering {
            program: self,
            analysis,
            id: 0,
            places,
            replaced,
            ending: None,
            returned,
            globals,
            lines,
            indent: 0,
            names,
        };
        (0..self.functions.len()).for_each(|function| super::ops::lower_function(&mut l, function));
        let preamble = self
            .preamble
            .iter()
            .map(|span| Line { text: one_line(&self.text[span.clone()]), source: None });
        preamble.chain(l.globals).chain(l.lines).collect()
    }
}

impl<'p> Lowering<'p> {
    pub fn op(&self) -> &'p Op {
        &self.program.ops[self.id]
    }

    pub fn emit(&mut self, text: String) {
        let source = self.program.ops.get(self.id).map(|op| op.line);
        self.lines.push(Line { text: "  ".repeat(self.indent) + &text, source });
    }

    /// Lowers what `body` emits one step further in, then puts `header` before it.
    pub fn headed(
        &mut self,
        body: impl FnOnce(&mut Self),
        header: impl FnOnce(&mut Self) -> String,
    ) {
        let (start, id) = (self.lines.len(), self.id);
        self.indent += 1;
        body(self);
        (self.indent, self.id) = (self.indent - 1, id);
        let header = header(self);
        self.emit(header);
        self.lines[start..].rotate_right(1);
    }

    /// Emits `header {`, the body, and `}`.
    pub fn braced(&mut self, header: String, body: impl FnOnce(&mut Self)) {
        self.headed(body, |_| header + " {");
        self.emit("}".to_owned());
    }

    /// Lowers a block whose terminator does `ending`.
    pub fn block(&mut self, block: BlockId, ending: impl Fn(&mut Lowering, &[Arg]) + 'static) {
        let outer = self.ending.replace(Rc::new(ending));
        self.ops(block);
        self.ending = outer;
    }

    pub fn ops(&mut self, block: BlockId) {
        let (id, replaced) = (self.id, std::mem::take(&mut self.replaced));
        self.program.blocks[block].ops.iter().for_each(|op| self.lower(*op));
        (self.id, self.replaced) = (id, replaced);
    }

    fn lower(&mut self, id: OpId) {
        (self.id, self.replaced) = (id, BTreeMap::new());
        let (op, values) = (self.op(), &self.program.values);
        let mut types = op
            .operands
            .iter()
            .map(|operand| &operand.value)
            .chain(&op.results)
            .map(|value| &values[*value].ty);
        let is_sparse = op.role == Role::Plain && types.any(|ty| ty.encoding.is_some());
        let lower = op.meaning.lower.as_ref().filter(|_| !is_sparse);
        let takes_slice = op.takes_slice() && !is_sparse;
        let verdicts = &self.analysis.verdicts[id];
        let displaced = |arg: usize| {
            let can_move = op.can_work_on_copy() && values[op.value(Arg(arg))].ty.is_dense_tensor();
            verdicts[arg].as_ref().filter(|verdict| can_move && verdict.in_place != Some(true))
        };
        for arg in 0..verdicts.len() {
            if let Some(verdict) = displaced(arg).filter(|_| !takes_slice) {
                let new = self.duplicate(&self.at(Arg(arg)), verdict.copies);
                self.replaced.insert(arg, new);
            }
        }
        match lower {
            Some(lower) => lower(self),
            None => self.keep(),
        }
        if takes_slice && let Some(verdict) = displaced(0) {
            let new = self.duplicate(&self.place(op.results[0]), verdict.copies);
            self.places.insert(op.results[0], new);
        }
    }

    /// Leaves the op on tensors, with a conversion for each dense one that goes in or comes out.
    pub fn keep(&mut self) {
        let (op, values) = (self.op(), &self.program.values);
        for (arg, operand) in
            op.operands.iter().enumerate().filter(|(_, it)| values[it.value].ty.is_dense_tensor())
        {
            let (buffer, ty) = (self.at(Arg(arg)), values[operand.value].ty.clone());
            let writable =
                if operand.effect.writes && op.role != Role::Opaque { " writable" } else { "" };
            let name = self.fresh("tensor");
            self.emit(format!(
                "{name} = bufferization.to_tensor {buffer} restrict{writable} : {} to {ty}",
                buffer.ty
            ));
            self.replaced.insert(arg, Place { name, ty });
        }
        let text =
            if op.regions.is_empty() { self.echo(op.span.clone()) } else { self.echo_regions() };
        self.emit(text);
        op.results.iter().for_each(|value| self.borrow_buffer(*value));
    }

    /// Gives a tensor that stays one a buffer for the ops that use it.
    pub fn borrow_buffer(&mut self, value: ValueId) {
        let tensor = &self.program.values[value];
        if tensor.ty.is_dense_tensor() && tensor.name.starts_with('%') {
            let buffer = Place { name: self.fresh("buffer"), ty: tensor.ty.buffer(true) };
            self.emit(format!(
                "{buffer} = bufferization.to_buffer {} : {} to {}",
                tensor.name, tensor.ty, buffer.ty
            ));
            self.places.insert(value, buffer);
        }
    }

    /// Emits all but the last line of an op with regions, as it was written, and returns that.
    fn echo_regions(&mut self) -> String {
        let text = self.substituted(self.op().span.clone());
        let lines: Vec<&str> = text.lines().collect();
        let margin = lines.last().map_or(0, |last| last.len() - last.trim_start().len());
        let trimmed =
            |line: &str| line[margin.min(line.len() - line.trim_start().len())..].to_owned();
        lines[..lines.len() - 1].iter().for_each(|line| self.emit(trimmed(line)));
        trimmed(lines[lines.len() - 1])
    }

    /// Some of the op's text on one line, with its operands' new names and types.
    pub fn echo(&self, span: Range<usize>) -> String {
        one_line(&self.substituted(span))
    }

    fn substituted(&self, span: Range<usize>) -> String {
        let mut edits = BTreeMap::new();
        for (arg, operand) in self.op().operands.iter().enumerate() {
            let (new, old) = (self.at(Arg(arg)), &self.program.values[operand.value]);
            if new.ty.kind != old.ty.kind && !operand.type_span.is_empty() {
                edits.insert(operand.type_span.start, (operand.type_span.end, new.ty.to_string()));
            }
            if new.name != old.name && !operand.span.is_empty() {
                edits.insert(operand.span.start, (operand.span.end, new.name));
            }
        }
        let (mut text, mut at) = (String::new(), span.start);
        for (start, (end, new)) in edits.range(span.clone()) {
            text = text + &self.program.text[at..*start] + new;
            at = *end;
        }
        text + &self.program.text[at..span.end]
    }

    /// `%a, %b = `, as the op has it.
    pub fn result_names(&self) -> String {
        let names = one_line(&self.program.text[self.op().span.start..self.op().start]);
        if names.is_empty() { names } else { names + " " }
    }

    pub fn place(&self, id: ValueId) -> Place {
        let value = &self.program.values[id];
        let own = || Place {
            name: value.name.clone(),
            ty: if value.ty.is_dense_tensor() { value.ty.buffer(true) } else { value.ty.clone() },
        };
        self.places.get(&id).cloned().unwrap_or_else(own)
    }

    pub fn at(&self, arg: Arg) -> Place {
        self.replaced.get(&arg.0).cloned().unwrap_or_else(|| self.place(self.op().value(arg)))
    }

    pub fn names(&self, args: &[Arg]) -> String {
        join(args.iter().map(|arg| self.at(*arg)), ", ")
    }

    pub fn index(&self, index: Index) -> String {
        match index {
            Index::Literal(number) => number.to_string(),
            Index::Operand(arg) => self.at(arg).name,
        }
    }

    pub fn bind(&mut self, value: ValueId, place: Place) {
        self.places.insert(value, place);
    }

    /// Makes a result, if the op has it, the buffer of an operand.
    pub fn reuse(&mut self, result: usize, arg: Arg) {
        if let Some(value) = self.op().results.get(result) {
            self.bind(*value, self.at(arg));
        }
    }

    pub fn result_type(&self) -> &'p Type {
        &self.program.values[self.op().results[0]].ty
    }

    /// Emits an op that gives the op's result, under its name.
    pub fn define(&mut self, ty: Type, rest: String) -> Place {
        let value = self.op().results[0];
        let name = &self.program.values[value].name;
        let place = Place {
            name: if name.starts_with('%') { name.clone() } else { self.fresh("unused") },
            ty,
        };
        self.emit(format!("{place} = {rest}"));
        self.bind(value, place.clone());
        place
    }

    /// Emits an op that gives a new value.
    pub fn make(&mut self, stem: &str, ty: Type, rest: String) -> Place {
        let place = Place { name: self.fresh(stem), ty };
        self.emit(format!("{place} = {rest}"));
        place
    }

    pub fn fresh(&mut self, stem: &str) -> String {
        let mut names =
            (0..).map(|nth| if nth == 0 { format!("%{stem}") } else { format!("%{stem}_{nth}") });
        names.find(|name| self.names.insert(name.clone())).unwrap_or_default()
    }
}

/// The text without its comments and line breaks.
pub fn one_line(text: &str) -> String {
    let code = text.lines().map(|line| line.split("//").next().unwrap_or_default().trim());
    join(code.filter(|line| !line.is_empty()), " ")
}
