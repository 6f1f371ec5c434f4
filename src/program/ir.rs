//! A program as it was read: functions of blocks of ops, and the values between them.

use std::cmp::Reverse;
use std::ops::Range;
use std::rc::Rc;

use super::lower::Lowering;
use super::machine::{Flow, Machine};
use super::types::{Size, Type};
use crate::error::Error;
use crate::syntax::Elements;

/// Ops are numbered in the order of the text, so those inside an op follow it without a gap.
pub type OpId = usize;
pub type ValueId = usize;
pub type BlockId = usize;

/// One part of a file of MLIR, read and verified.
#[derive(Default)]
pub struct Program {
    /// The whole file, since places count from its start.
    pub(super) text: Rc<str>,
    pub(super) functions: Vec<Function>,
    pub(super) ops: Vec<Op>,
    pub(super) values: Vec<Value>,
    pub(super) blocks: Vec<Block>,
    pub(super) globals: Vec<Global>,
    /// The alias definitions and the globals, which the bufferized program repeats.
    pub(super) preamble: Vec<Range<usize>>,
    /// What was assumed in reading, each with its place.
    pub notes: Vec<Error>,
    /// The first slice that is out of bounds by its literal numbers. MLIR refuses the program for
    /// it, but it can still be drawn.
    pub overrun: Option<Error>,
}

pub struct Function {
    /// With its `@`. Bare lines make a function with an empty name.
    pub name: String,
    pub span: Range<usize>,
    /// A declaration has a block with arguments and no ops.
    pub body: BlockId,
    pub results: Vec<Type>,
    /// Each argument's `bufferization.access`: whether it is read, and whether it is written.
    pub access: Vec<Option<(bool, bool)>>,
}

pub struct Global {
    pub name: String,
    pub ty: Type,
    pub constant: bool,
    pub elements: Option<Elements>,
}

#[derive(Default)]
pub struct Block {
    pub parent: Option<OpId>,
    pub arguments: Vec<ValueId>,
    pub ops: Vec<OpId>,
    /// Every op inside, at any depth.
    pub inside: Range<OpId>,
    /// Whether it may run more than once, and whether those runs may overlap in time.
    pub repeats: bool,
    pub parallel: bool,
    /// Whether its ops all happen at once. MLIR then takes each to come before every other.
    pub simultaneous: bool,
}

pub struct Value {
    pub name: String,
    pub ty: Type,
    pub block: BlockId,
    /// The op that gives it, unless it is an argument of its block.
    pub op: Option<OpId>,
    /// Whether it has a shape but no contents yet.
    pub blank: bool,
    /// Why its buffer may not be written, to follow its name in a sentence.
    pub frozen: Option<&'static str>,
    /// The number of an integer constant.
    pub constant: Option<i64>,
    /// The first value that is computed in the same way from the same operands.
    pub twin: ValueId,
    /// Whether it is computed from the variable of a loop that never runs. MLIR can prove nothing
    /// about such a number, not even that it equals itself.
    pub unreachable: bool,
    /// A number that suits the way in which it is used, if it has to be made up.
    pub suggestion: Option<i64>,
    /// Whether the type is a guess, which the first use will replace.
    pub guessed: bool,
    /// Each place where its type is written.
    pub mentions: Vec<Range<usize>>,
}

#[derive(Default)]
pub struct Op {
    pub name: String,
    pub span: Range<usize>,
    /// Where its name starts, after those of its results.
    pub start: usize,
    pub line: u64,
    pub function: usize,
    pub block: BlockId,
    /// The first op after it that is not inside it.
    pub end: OpId,
    pub operands: Vec<Operand>,
    pub results: Vec<ValueId>,
    pub regions: Vec<BlockId>,
    pub role: Role,
    pub slice: Option<Rc<Sliced>>,
    pub insertion: Option<Insertion>,
    /// The op that we do not know and that this one is inside of.
    pub shroud: Option<OpId>,
    pub annotations: Annotations,
    pub meaning: Meaning,
}

/// What the analysis has to know of an op besides the effects on its operands.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Plain,
    /// We do not know it.
    Opaque,
    Call(String),
    Return,
    /// It ends a region, and passes its operands to the op around it.
    Yield,
    /// It runs exactly one of its regions.
    Choice,
    /// It passes values from one run of its region to the next.
    Loop,
}

/// An operand of the op that is being read, run or lowered, by its place among the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arg(pub usize);

#[derive(Clone)]
pub struct Operand {
    pub value: ValueId,
    pub span: Range<usize>,
    pub type_span: Range<usize>,
    pub effect: Effect,
    /// Whether it is only mentioned inside the regions of an op that we do not know.
    pub captured: bool,
}

/// What an op would do to the buffer of a tensor operand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effect {
    pub reads: Reads,
    pub writes: bool,
    pub alias: Option<Alias>,
    /// The op cannot work on a copy.
    pub forced: bool,
    /// Each element is read only to compute the same element of the result.
    pub elementwise: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reads {
    #[default]
    No,
    Yes,
    /// If something reads this argument of the op's region.
    Through(ValueId),
    /// For as long as the op's result, which is a memref, is in use.
    Lastingly,
    /// It does, but MLIR's analysis takes it not to.
    Unnoticed,
}

/// The result that uses an operand's buffer when the op works in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alias {
    /// The op's result with this number is the whole buffer.
    Whole(usize),
    /// It may be only a part of it.
    Part(usize),
    /// The result of the enclosing op is the whole buffer.
    Yielded(usize),
}

/// An op that writes its source over a part of its destination: over its slice, if it has one.
#[derive(Clone, Copy)]
pub struct Insertion {
    pub source: Arg,
    pub dest: Arg,
}

/// A number that is written out or is an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Index {
    Literal(i64),
    Operand(Arg),
}

/// The places of a slice's lists in [`Sliced::lists`].
pub const OFFSETS: usize = 0;
pub const SIZES: usize = 1;
pub const STRIDES: usize = 2;

/// The `[offsets] [sizes] [strides]` of an op.
pub struct Sliced {
    pub big: Arg,
    /// The source of an insertion. Otherwise the small side is the result.
    pub small: Option<Arg>,
    pub lists: [Vec<(Index, Range<usize>)>; 3],
    /// The dimensions of the big side that the small side has too.
    pub kept: Vec<usize>,
}

/// What MLIR's own analysis wrote on an op.
#[derive(Default)]
pub struct Annotations {
    pub in_place: Vec<Option<bool>>,
    /// Such as `C_0[READ: 1]`.
    pub conflicts: Vec<String>,
}

type Run = dyn Fn(&mut Machine) -> Flow;
type Lower = dyn Fn(&mut Lowering);

/// How an op runs, and how it is written on buffers.
#[derive(Default)]
pub struct Meaning {
    /// Without it, the results are unknown.
    pub run: Option<Box<Run>>,
    /// Without it, the op stays as it is, and any dense tensors are converted around it.
    pub lower: Option<Box<Lower>>,
}

impl Function {
    /// A function whose signature has yet to be read.
    pub fn new(name: &str, span: Range<usize>, body: BlockId) -> Self {
        Self { name: name.to_owned(), span, body, results: Vec::new(), access: Vec::new() }
    }
}

impl Meaning {
    pub fn runs(run: impl Fn(&mut Machine) -> Flow + 'static) -> Self {
        Self { run: Some(Box::new(run)), lower: None }
    }

    pub fn lowers(self, lower: impl Fn(&mut Lowering) + 'static) -> Self {
        Self { lower: Some(Box::new(lower)), ..self }
    }

    pub fn lowers_if(self, condition: bool, lower: impl Fn(&mut Lowering) + 'static) -> Self {
        if condition { self.lowers(lower) } else { self }
    }
}

impl Effect {
    pub const NONE: Self =
        Self { reads: Reads::No, writes: false, alias: None, forced: false, elementwise: false };
    pub const READ: Self = Self { reads: Reads::Yes, ..Self::NONE };
    /// The first result is the same buffer, seen with another type.
    pub const VIEW: Self = Self { alias: Some(Alias::Whole(0)), ..Self::NONE };

    /// A destination, which becomes this result. It `keeps` some of the old contents or none.
    pub fn update(result: usize, keeps: bool) -> Self {
        let reads = if keeps { Reads::Yes } else { Reads::No };
        Self { reads, writes: true, alias: Some(Alias::Whole(result)), ..Self::NONE }
    }
}

impl Index {
    /// The number as a type would have it.
    pub fn size(self) -> Size {
        if let Self::Literal(number) = self { Some(number) } else { None }
    }
}

impl Sliced {
    /// The offsets, the sizes or the strides, as a type would have them.
    pub fn written(&self, list: usize) -> Vec<Size> {
        self.lists[list].iter().map(|(index, _)| index.size()).collect()
    }
}

impl Op {
    pub fn value(&self, arg: Arg) -> ValueId {
        self.operands[arg.0].value
    }

    /// The value that shows a write to `dest`: the result or, if there is none, `dest` itself.
    pub fn result_or(&self, dest: Arg) -> ValueId {
        self.results.first().copied().unwrap_or(self.value(dest))
    }

    pub fn takes_slice(&self) -> bool {
        self.slice.as_ref().is_some_and(|slice| slice.small.is_none())
    }

    pub fn inserts_slice(&self) -> bool {
        self.slice.as_ref().is_some_and(|slice| slice.small.is_some())
    }

    /// Whether it can be given a new buffer for an operand. A parallel insertion has no result, so
    /// it can only write in place.
    pub fn can_work_on_copy(&self) -> bool {
        self.role != Role::Opaque && (self.insertion.is_none() || !self.results.is_empty())
    }
}

impl Program {
    pub(super) fn error(&self, span: Range<usize>, message: impl Into<String>) -> Error {
        Error::new(message).at(self.text.as_bytes(), span)
    }

    /// An error at an op's name.
    pub(super) fn error_at(&self, op: OpId, message: impl Into<String>) -> Error {
        let op = &self.ops[op];
        let len = self.text[op.start..op.span.end].find([' ', '(', '\n']);
        self.error(op.start..len.map_or(op.span.end, |len| op.start + len), message)
    }

    pub(super) fn function(&self, name: &str) -> Option<usize> {
        self.functions.iter().position(|function| function.name == name)
    }

    /// A value's name, marked as code.
    pub(super) fn name(&self, value: ValueId) -> String {
        format!("`{}`", self.values[value].name)
    }

    pub(super) fn parent(&self, op: OpId) -> Option<OpId> {
        self.blocks[self.ops[op].block].parent
    }

    pub(super) fn last_op(&self, block: BlockId) -> Option<&Op> {
        self.blocks[block].ops.last().map(|op| &self.ops[*op])
    }

    /// The ops in the order in which they end, so each after those inside it.
    pub(super) fn by_ending(&self, ops: &[OpId]) -> Vec<OpId> {
        let mut ops = ops.to_vec();
        ops.sort_by_key(|op| (self.ops[*op].end, Reverse(*op)));
        ops
    }

    /// A block and those around it, from the inside out.
    pub(super) fn enclosing(&self, block: BlockId) -> impl Iterator<Item = BlockId> + Clone {
        std::iter::successors(Some(block), |block| {
            Some(self.ops[self.blocks[*block].parent?].block)
        })
    }

    /// Whether `inner` is `outer` or inside it.
    pub(super) fn holds(&self, outer: OpId, inner: OpId) -> bool {
        (outer..self.ops[outer].end).contains(&inner)
    }

    /// Marks the variable of a loop that never runs, and the numbers computed from it in `body`.
    pub(super) fn mark_unreachable(&mut self, variable: ValueId, body: BlockId) {
        self.values[variable].unreachable = true;
        for op in self.ops[self.blocks[body].inside.clone()]
            .iter()
            .filter(|op| op.name.starts_with("affine") || op.name.starts_with("arith"))
        {
            let follows = op.operands.iter().any(|operand| self.values[operand.value].unreachable);
            op.results.iter().for_each(|result| self.values[*result].unreachable |= follows);
        }
    }

    /// The number of an index that is a literal or a constant.
    pub(super) fn constant(&self, op: OpId, index: Index) -> Option<i64> {
        match index {
            Index::Literal(number) => Some(number),
            Index::Operand(arg) => self.values[self.ops[op].value(arg)].constant,
        }
    }
}
