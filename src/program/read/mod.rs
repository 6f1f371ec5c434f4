//! Reads MLIR's text. This file reads one op; each op's own syntax is in `ops/`.

mod attributes;
mod module;
mod operands;
mod scope;
mod types;

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut, Range};

pub use self::attributes::Attributes;
pub use self::operands::Usually;
use super::ir::{Block, BlockId, Meaning, Op, OpId, Program, Value, ValueId};
use super::ops;
use super::types::Type;
use crate::error::{Result, count_lines};
use crate::limits::MAX_OPS;
use crate::syntax::{Cursor, Spanned};
use crate::words::count;

/// Returns an error at `$span` unless the condition holds.
macro_rules! require {
    ($reader:expr, $condition:expr, $span:expr, $($message:tt)*) => {
        if !$condition {
            return Err($reader.error($span.clone(), format!($($message)*)));
        }
    };
}
pub(super) use require;

/// A place in the text, and the program up to there.
pub(crate) struct Reader<'a> {
    cursor: Cursor<'a>,
    pub program: Program,
    /// Where each alias is defined.
    aliases: BTreeMap<&'a str, Cursor<'a>>,
    /// The names of values, from the function's own to those of the innermost region.
    scopes: Vec<BTreeMap<String, ValueId>>,
    /// The first value of each pure computation, by what it computes.
    twins: BTreeMap<String, ValueId>,
    function: usize,
    block: BlockId,
    /// The op being read, and its attributes so far.
    pub id: OpId,
    pub attributes: Attributes<'a>,
    /// The unknown op whose regions are being read.
    shroud: Option<OpId>,
    /// Whether the op being read has a form that is valid but beyond us.
    gave_up: bool,
    /// How many more statements may be read. One that fails is read again as an unknown op, with
    /// all that is inside it, so without a bound the time would double with each level of nesting.
    tries: usize,
    /// An offset and its line, from which later lines are counted.
    counted: (usize, u64),
}

/// The names that an op gives to its results.
type Names<'a> = Vec<(Spanned<&'a str>, Option<usize>)>;

impl<'a> Reader<'a> {
    pub fn op(&mut self) -> &mut Op {
        &mut self.program.ops[self.id]
    }

    /// Where the op's name is written.
    pub fn head(&self) -> Range<usize> {
        let op = &self.program.ops[self.id];
        let mut cursor = Cursor::within(self.text(0..self.offset()), op.start..self.offset());
        cursor.skip_token().1
    }

    /// Whether the lines have no function around them, so that what they lack is made up.
    pub fn is_bare(&self) -> bool {
        self.program.functions.get(self.function).is_some_and(|function| function.name.is_empty())
    }

    /// Says what was assumed, once.
    pub fn note(&mut self, span: Range<usize>, message: String) {
        if self.program.notes.len() < 50
            && !self.program.notes.iter().any(|note| note.message == message)
        {
            self.program.notes.push(self.cursor.error(span, message));
        }
    }

    /// Makes the op an opaque one.
    pub fn give_up<T>(&mut self) -> Result<T> {
        self.gave_up = true;
        Err(crate::Error::new(""))
    }

    /// Items with commas between them, inside a pair of brackets.
    pub fn list<T>(
        &mut self,
        brackets: [&str; 2],
        item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        Cursor::list_within(self, |reader| &mut reader.cursor, brackets, item)
    }

    /// Gives the op another result.
    pub fn result(&mut self, ty: &Type) -> &mut Value {
        let value = self.new_value(String::new(), ty, self.block, Some(self.id));
        self.op().results.push(value);
        &mut self.program.values[value]
    }

    pub fn results<'t>(&mut self, types: impl IntoIterator<Item = &'t Type>) {
        for ty in types {
            self.result(ty);
        }
    }

    /// Gives the op a result that depends only on its operands and on `detail`.
    pub fn pure_result(&mut self, ty: &Type, detail: &str) {
        let (op, values) = (&self.program.ops[self.id], &self.program.values);
        let operands: Vec<_> = op
            .operands
            .iter()
            .map(|operand| &values[operand.value])
            .map(|it| it.constant.ok_or(it.twin))
            .collect();
        let (key, next) = (format!("{} {detail} {operands:?}", op.name), values.len());
        self.result(ty).twin = *self.twins.entry(key).or_insert(next);
    }

    /// Reads `{ ... }` as a region of the op. `arguments` are those that the op has named already.
    pub fn region(&mut self, arguments: &[(Range<usize>, Type)]) -> Result<BlockId> {
        self.expect("{")?;
        self.descend()?;
        let (op, outer, attributes) = (self.id, self.block, std::mem::take(&mut self.attributes));
        let block = self.open_block(Some(op));
        self.op().regions.push(block);
        arguments.iter().try_for_each(|(name, ty)| {
            self.argument((self.text(name.clone()), name.clone()), ty).map(drop)
        })?;
        self.body()?;
        self.scopes.pop();
        (self.id, self.block, self.attributes) = (op, outer, attributes);
        self.ascend();
        Ok(block)
    }

    /// Reads a region of an unknown op, or skips it if it cannot be read.
    pub fn shrouded_region(&mut self) -> Result<()> {
        let (checkpoint, op, regions) = (self.checkpoint(), self.id, self.op().regions.len());
        self.shroud.get_or_insert(op);
        if self.region(&[]).is_ok() {
            self.shroud = checkpoint.shroud;
            return Ok(());
        }
        self.rewind(&checkpoint);
        self.id = op;
        self.op().regions.truncate(regions);
        self.skip_group()
    }

    /// Moves to the end of a statement whose syntax is unknown, calling `visit` before each token
    /// or bracketed group. It is taken to end with its line, unless the next cannot start another.
    pub fn skip_statement(&mut self, mut visit: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let is_open =
            |cursor: &Cursor| cursor.text(cursor.since(0)).ends_with([',', ':', '=', '(']);
        while !(self.at_end()
            || self.sees("}")
            || (self.on_new_line() && !is_open(self) && self.starts_statement()))
        {
            let before = self.offset();
            visit(self)?;
            if self.offset() == before {
                self.skip_group()?;
            }
        }
        Ok(())
    }

    fn starts_statement(&self) -> bool {
        let mut ahead = self.cursor.clone();
        match ahead.peek_word() {
            Some(word) => {
                word.contains('.') || ["return", "call", "yield", "module", "func"].contains(&word)
            }
            None if ahead.sees("%") => result_names(&mut ahead).is_ok(),
            None if ahead.sees("#") || ahead.sees("!") => {
                !ahead.skip_token().0.is_empty() && ahead.sees("=")
            }
            None => ["^", "\"", "...", "{-#"].iter().any(|start| ahead.sees(start)),
        }
    }

    fn open_block(&mut self, parent: Option<OpId>) -> BlockId {
        let next = self.program.ops.len();
        self.block = self.program.blocks.len();
        self.program.blocks.push(Block { parent, inside: next..next, ..Block::default() });
        self.scopes.push(BTreeMap::new());
        self.block
    }

    /// Reads ops up to a closing brace. With more than one label, their order says nothing.
    fn body(&mut self) -> Result<()> {
        let (first, shroud) = (self.program.ops.len(), self.shroud);
        while !self.eat("}") {
            if !self.sees("^") {
                self.statement()?;
                continue;
            }
            if let Some(&branch) = self.program.blocks[self.block].ops.last() {
                let shroud = *self.shroud.get_or_insert(branch);
                self.program.ops[first..].iter_mut().for_each(|op| op.shroud = Some(shroud));
            }
            self.skip_token();
            if self.sees("(") {
                self.list(["(", ")"], |r| r.typed_argument().map(drop))?;
            }
            self.expect(":")?;
        }
        self.shroud = shroud;
        Ok(())
    }

    fn statement(&mut self) -> Result<()> {
        let from = self.offset();
        let names = if self.sees("%") { result_names(&mut self.cursor)? } else { Vec::new() };
        let (start, mut ahead) = (self.offset(), self.cursor.clone());
        let (name, span) = ahead.skip_token();
        if !(name.starts_with(|c: char| c.is_ascii_alphabetic())
            || name.starts_with('"') && name.len() > 2
            || name == "...")
        {
            return Err(self.expected(if names.is_empty() { "an op or `}`" } else { "an op" }));
        }
        self.id = self.program.ops.len();
        require!(self, self.id < MAX_OPS, span, "a program is limited to {MAX_OPS} ops");
        require!(
            self,
            self.tries > 0,
            span,
            "too many broken ops are nested here; check the brackets above"
        );
        self.tries -= 1;
        let (counted, line) = self.counted;
        self.counted = (start, line + count_lines(self.text(counted..start).as_bytes()));
        let (id, function, block) = (self.id, self.function, self.block);
        let full_name = ops::full_name(name.trim_matches('"'));
        let fresh = |r: &Self| Op {
            name: full_name.to_owned(),
            start,
            line: r.counted.1,
            function,
            block,
            shroud: r.shroud,
            ..Op::default()
        };
        self.program.ops.push(fresh(self));
        self.jump(&ahead);

        let (checkpoint, wanted) =
            (self.checkpoint(), names.iter().map(|(_, count)| count.unwrap_or(1)).sum());
        self.attributes = Attributes::default();
        let parse = ops::parser(full_name).filter(|_| !name.starts_with('"'));
        let meaning = match parse.map(|parse| parse(self)) {
            Some(Ok(meaning)) => meaning,
            failure => {
                let is_beyond_us = std::mem::take(&mut self.gave_up);
                self.rewind(&checkpoint);
                if let Some(Err(error)) = failure.filter(|_| !is_beyond_us && !self.is_abridged()) {
                    return Err(error);
                }
                (self.id, self.attributes, self.program.ops[id]) =
                    (id, Attributes::default(), fresh(self));
                ops::opaque(self, wanted)?
            }
        };
        self.finish(from, meaning, names, wanted)
    }

    /// Whether the rest of the statement has a `...` of its own, outside any op in its regions.
    fn is_abridged(&mut self) -> bool {
        let start = self.cursor.clone();
        let mut found = false;
        let _ = self.skip_statement(|r| {
            let mut ahead = r.cursor.clone();
            let (_, group) = ahead.spanned(Cursor::skip_group)?;
            let text = r.text(group);
            found |= if text.starts_with('{') {
                text.trim_matches(['{', '}', ' ']) == "..."
            } else {
                text.contains("...")
            };
            Ok(())
        });
        self.jump(&start);
        found
    }

    fn finish(&mut self, from: usize, meaning: Meaning, names: Names, wanted: usize) -> Result<()> {
        let (id, span, end) = (self.id, self.since(from), self.program.ops.len());
        self.skip_location()?;
        let annotations = self.attributes.annotations();
        let op = self.op();
        (op.span, op.end, op.meaning, op.annotations) = (span, end, meaning, annotations);
        let results = op.results.clone();
        let gives = count(results.len() as u64, "result");
        require!(
            self,
            names.is_empty() || wanted == results.len(),
            self.head(),
            "this op has {gives}, but {wanted} are named"
        );
        for result in &results {
            self.program.values[*result].name = "the result".to_owned();
        }
        let mut results = results.into_iter();
        for ((name, span), count) in names {
            for (nth, value) in results.by_ref().take(count.unwrap_or(1)).enumerate() {
                let name = if count > Some(1) { format!("{name}#{nth}") } else { name.to_owned() };
                self.declare((&name, span.clone()), value)?;
            }
        }
        let block = &mut self.program.blocks[self.block];
        block.ops.push(id);
        block.inside.end = end;
        Ok(())
    }

    pub fn skip_location(&mut self) -> Result<()> {
        if self.eat_word("loc") { self.skip_group() } else { Ok(()) }
    }
}

/// `%a, %b:2 =`
fn result_names<'a>(cursor: &mut Cursor<'a>) -> Result<Names<'a>> {
    let mut names = Vec::new();
    loop {
        let name = cursor.name("%", "a name such as `%x`")?;
        let count = cursor.eat(":").then(|| cursor.unsigned("a number of results")).transpose()?;
        names.push((name, count.map(|count| count.min(MAX_OPS as i64) as usize)));
        if !cursor.eat(",") {
            return cursor.expect("=").map(|()| names);
        }
    }
}

impl<'a> Deref for Reader<'a> {
    type Target = Cursor<'a>;

    fn deref(&self) -> &Cursor<'a> {
        &self.cursor
    }
}

impl DerefMut for Reader<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.cursor
    }
}
