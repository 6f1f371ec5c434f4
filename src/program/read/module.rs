//! What surrounds the ops: aliases, modules, globals and functions.

use std::collections::BTreeMap;

use super::{Attributes, Reader, require};
use crate::error::{Result, quoted};
use crate::program::ir::{Function, Program, Role, ValueId};
use crate::program::types::Type;
use crate::program::{Part, ops};
use crate::syntax::{Cursor, Spanned};
use crate::words::tuple;

impl Program {
    /// Reads and verifies some bytes of a file.
    pub(in crate::program) fn read(text: &str, part: &Part) -> Result<Self> {
        let mut reader = Reader {
            cursor: Cursor::within(text, part.bytes.clone()),
            program: Self { text: text.into(), ..Self::default() },
            aliases: BTreeMap::new(),
            scopes: Vec::new(),
            twins: BTreeMap::new(),
            function: usize::MAX,
            block: 0,
            id: 0,
            attributes: Attributes::default(),
            shroud: None,
            gave_up: false,
            tries: 16 * crate::limits::MAX_OPS,
            counted: (part.bytes.start, part.line),
        };
        reader.module()?;
        reader.program.check_calls().map(|()| reader.program)
    }

    fn check_calls(&self) -> Result<()> {
        for (id, op) in self.ops.iter().enumerate() {
            let Role::Call(name) = &op.role else { continue };
            let Some(callee) = self.function(name).map(|callee| &self.functions[callee]) else {
                continue;
            };
            let types = |values: &[ValueId]| {
                values.iter().map(|value| self.values[*value].ty.clone()).collect::<Vec<_>>()
            };
            let given: Vec<_> = op.operands.iter().map(|operand| operand.value).collect();
            let takes = types(&self.blocks[callee.body].arguments);
            if types(&given) != takes || types(&op.results) != callee.results {
                let message = format!(
                    "`{name}` has the type `{} -> {}`",
                    tuple(takes),
                    tuple(&callee.results)
                );
                return Err(self.error_at(id, message));
            }
        }
        Ok(())
    }
}

impl Reader<'_> {
    fn module(&mut self) -> Result<()> {
        let mut open = 0;
        while !self.at_end() && !self.sees("{-#") {
            let start = self.offset();
            match self.peek_word() {
                Some("module" | "builtin.module") => {
                    self.skip_token();
                    if self.sees("@") {
                        self.skip_token();
                    }
                    if self.eat_word("attributes") {
                        self.skip_group()?;
                    }
                    self.expect("{")?;
                    open += 1;
                }
                Some("func.func" | "func" | "util.func") => self.function()?,
                Some("memref.global") => {
                    let global = ops::global(self)?;
                    self.program.globals.push(global);
                    self.program.preamble.push(self.cursor.since(start));
                    self.skip_location()?;
                }
                _ if self.sees("#") || self.sees("!") => self.alias()?,
                _ if open > 0 && self.eat("}") => {
                    open -= 1;
                    self.skip_location()?;
                }
                _ => self.bare_line()?,
            }
        }
        if open > 0 { Err(self.expected("`}`")) } else { Ok(()) }
    }

    fn alias(&mut self) -> Result<()> {
        let (name, span) = self.skip_token();
        self.expect("=")?;
        self.aliases.insert(name, self.cursor.clone());
        let is_location = self.peek_word() == Some("loc");
        self.skip_group()?;
        self.skip_statement(|_| Ok(()))?;
        if !is_location {
            self.program.preamble.push(self.cursor.since(span.start));
        }
        Ok(())
    }

    /// The scope of bare lines stays open under those of any functions between them.
    fn bare_line(&mut self) -> Result<()> {
        self.function = self.program.function("").unwrap_or_else(|| {
            let (body, span) = (self.open_block(None), self.offset()..self.offset());
            self.program.functions.push(Function::new("", span, body));
            self.program.functions.len() - 1
        });
        self.block = self.program.functions[self.function].body;
        self.statement()
    }

    fn function(&mut self) -> Result<()> {
        let start = self.skip_token().1.start;
        let _ = ["private", "public", "nested"].iter().any(|word| self.eat_word(word));
        let (name, span) = self.name("@", "the function's name, such as `@main`")?;
        require!(
            self,
            self.program.function(name).is_none(),
            span,
            "{} is defined twice",
            quoted(name)
        );
        let outside = std::mem::take(&mut self.scopes);
        let body = self.open_block(None);
        self.function = self.program.functions.len();
        self.program.functions.push(Function::new(name, span, body));

        let access = self.list(["(", ")"], Self::function_argument)?;
        let result = |r: &mut Self| r.ty().and_then(|ty| r.dictionary().map(|()| ty));
        let results = match self.eat("->") {
            true if self.sees("(") => self.list(["(", ")"], result)?,
            true => vec![self.ty()?],
            false => Vec::new(),
        };
        if self.eat_word("attributes") {
            self.skip_group()?;
        }
        let span = self.since(start);
        let function = &mut self.program.functions[self.function];
        (function.access, function.results, function.span) = (access, results, span);
        if self.eat("{") {
            self.body()?;
            let last = self.program.last_op(body).map(|op| &op.role);
            let end = self.since(start).end;
            require!(
                self,
                matches!(last, Some(Role::Return | Role::Opaque)),
                end - 1..end,
                "a function ends with `return`"
            );
        }
        (self.scopes, self.function) = (outside, usize::MAX);
        self.skip_location()
    }

    /// Returns the argument's stated access.
    fn function_argument(&mut self) -> Result<Option<(bool, bool)>> {
        self.attributes = Attributes::default();
        let value = if self.sees("%") {
            self.typed_argument()?
        } else {
            let (ty, name) =
                (self.ty()?, format!("%arg{}", self.program.blocks[self.block].arguments.len()));
            self.dictionary()?;
            self.argument((&name, ty.span.clone()), &ty)?
        };
        if self.attributes.says("bufferization.writable", "false") {
            self.program.values[value].frozen =
                Some("is an argument with `bufferization.writable = false`");
        }
        let access =
            self.attribute("bufferization.access", |r| r.string("an access such as \"read\""))?;
        Ok(access.map(|(access, _)| (access.contains("read"), access.contains("write"))))
    }

    /// `%x : type`, as an argument of the block being read.
    pub(super) fn typed_argument(&mut self) -> Result<ValueId> {
        let name = self.name("%", "an argument such as `%x: f32`")?;
        self.expect(":")?;
        let ty = self.ty()?;
        self.dictionary()?;
        self.skip_location()?;
        self.argument(name, &ty)
    }

    pub(super) fn argument(&mut self, name: Spanned<&str>, ty: &Type) -> Result<ValueId> {
        let value = self.new_value(String::new(), ty, self.block, None);
        self.program.blocks[self.block].arguments.push(value);
        self.declare(name, value).map(|()| value)
    }

    /// The types that the function being read returns, unless the lines are bare.
    pub fn promised_results(&self) -> Option<Vec<Type>> {
        (!self.is_bare()).then(|| self.program.functions[self.function].results.clone())
    }
}
