//! Affine expressions, simplified as MLIR simplifies them when it parses.

use std::fmt::Write;

use self::AffineExpr::{Binary, Constant, Dim, Symbol};
use self::AffineOp::{Add, CeilDiv, FloorDiv, Mod, Mul};
use super::cursor::{Cursor, Spanned};
use crate::error::{Result, quoted};

/// An expression over dimensions and symbols, such as `i floordiv 2`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AffineExpr {
    /// The dimension with this number.
    Dim(usize),
    /// The symbol with this number.
    Symbol(usize),
    /// A number.
    Constant(i64),
    /// An operation on two expressions. `a - b` is `a + b * -1`.
    Binary(AffineOp, Box<AffineExpr>, Box<AffineExpr>),
}

/// The operations of affine expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum AffineOp {
    Add,
    Mul,
    FloorDiv,
    CeilDiv,
    Mod,
}

/// The names that an expression may use.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub dims: &'a [String],
    pub symbols: &'a [String],
}

/// What an expression depends on. The heavier operand of a sum or a product goes to the left.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    Constant,
    /// Anything else without a dimension.
    Symbolic,
    Dimensional,
}

/// Bounds the depth of a tree, and so every recursion over one.
const MAX_TERMS: usize = 256;

impl AffineExpr {
    pub(crate) fn parse(cursor: &mut Cursor, scope: Scope) -> Result<Self> {
        Reader { scope, terms: 0 }.sum(cursor)
    }

    /// `self op other`, simplified.
    pub(crate) fn apply(self, op: AffineOp, other: Self) -> Self {
        if let (Constant(a), Constant(b)) = (&self, &other)
            && let Some(folded) = op.fold(*a, *b)
        {
            return Constant(folded);
        }
        // Constants go to the right, and symbols to the right of dimensions.
        let swap = matches!(op, Add | Mul) && self.weight() < other.weight();
        let (left, right) = if swap { (other, self) } else { (self, other) };
        left.simplify(op, &right).unwrap_or_else(|| Binary(op, left.into(), right.into()))
    }

    /// If this is `x op constant`, the `x` and the constant.
    pub(crate) fn with_constant(&self, op: AffineOp) -> Option<(&Self, i64)> {
        match self {
            Binary(found, left, right) if *found == op => match **right {
                Constant(constant) => Some((left, constant)),
                _ => None,
            },
            _ => None,
        }
    }

    /// The expression with each dimension replaced by the one of `dims` with its number.
    pub(crate) fn substitute(&self, dims: &[Self]) -> Self {
        match self {
            Dim(dim) => dims[*dim].clone(),
            Binary(op, left, right) => left.substitute(dims).apply(*op, right.substitute(dims)),
            other => other.clone(),
        }
    }

    /// The expression's value, unless it overflows or divides by less than 1.
    pub(crate) fn evaluate(&self, dims: &[i64], symbols: &[i64]) -> Option<i64> {
        match self {
            Dim(dim) => dims.get(*dim).copied(),
            Symbol(symbol) => symbols.get(*symbol).copied(),
            Constant(constant) => Some(*constant),
            Binary(op, a, b) => op.fold(a.evaluate(dims, symbols)?, b.evaluate(dims, symbols)?),
        }
    }

    /// Whether the expression only adds and multiplies.
    pub(crate) fn is_linear(&self) -> bool {
        match self {
            Binary(op, a, b) => matches!(op, Add | Mul) && a.is_linear() && b.is_linear(),
            _ => true,
        }
    }

    /// The expression as MLIR prints it.
    pub(crate) fn spell(&self, scope: Scope) -> String {
        let mut text = String::new();
        self.write(&mut text, scope, false).expect("writing to a string succeeds");
        text
    }

    /// A simpler form of `self op right`, if there is one.
    fn simplify(&self, op: AffineOp, right: &Self) -> Option<Self> {
        let (inner, factor) = self.with_constant(Mul).unwrap_or((self, 1));
        let chained = self.with_constant(op).filter(|_| matches!(op, Add | Mul));
        let &Constant(constant) = right else {
            let (other, other_factor) = right.with_constant(Mul).unwrap_or((right, 1));
            if op == Add && inner == other {
                return Some(inner.clone().apply(Mul, Constant(factor.checked_add(other_factor)?)));
            }
            return chained
                .map(|(x, last)| x.clone().apply(op, right.clone()).apply(op, Constant(last)));
        };
        match (op, constant) {
            (Add, 0) | (Mul | FloorDiv | CeilDiv, 1) => Some(self.clone()),
            (Mul, 0) => Some(Constant(0)),
            (Add | Mul, _) => chained.and_then(|(x, first)| {
                Some(x.clone().apply(op, Constant(op.fold(first, constant)?)))
            }),
            (Mod, 1..) if factor % constant == 0 => Some(Constant(0)),
            (Mod, 1..) => {
                let (x, _) =
                    self.with_constant(Mod).filter(|(_, m)| *m > 0 && m % constant == 0)?;
                Some(x.clone().apply(Mod, Constant(constant)))
            }
            (_, 1..) if factor % constant == 0 => {
                Some(inner.clone().apply(Mul, Constant(factor / constant)))
            }
            _ => None,
        }
    }

    fn weight(&self) -> Weight {
        match self {
            Constant(_) => Weight::Constant,
            Symbol(_) => Weight::Symbolic,
            Dim(_) => Weight::Dimensional,
            Binary(_, left, right) => left.weight().max(right.weight()).max(Weight::Symbolic),
        }
    }

    /// With `tight`, an operation is put in brackets.
    fn write(&self, out: &mut String, scope: Scope, tight: bool) -> std::fmt::Result {
        let (op, left, right) = match self {
            Dim(dim) => return out.write_str(&scope.dims[*dim]),
            Symbol(symbol) => return out.write_str(&scope.symbols[*symbol]),
            Constant(constant) => return write!(out, "{constant}"),
            Binary(..) if tight => return write!(out, "({})", self.spell(scope)),
            Binary(op, left, right) => (*op, left, right),
        };
        if op == Mul && **right == Constant(-1) {
            out.push('-');
            return left.write(out, scope, true);
        }
        left.write(out, scope, op != Add)?;
        match (op, &**right, right.with_constant(Mul)) {
            (Add, Constant(negative @ ..0), _) => write!(out, " - {}", negative.unsigned_abs()),
            (Add, _, Some((x, factor @ ..0))) => {
                out.push_str(" - ");
                x.write(out, scope, factor != -1 || matches!(x, Binary(Add, ..)))?;
                if factor == -1 { Ok(()) } else { write!(out, " * {}", factor.unsigned_abs()) }
            }
            _ => {
                write!(out, " {} ", op.spelling())?;
                right.write(out, scope, op != Add)
            }
        }
    }
}

impl AffineOp {
    fn spelling(self) -> &'static str {
        ["+", "*", "floordiv", "ceildiv", "mod"][self as usize]
    }

    fn fold(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Add => a.checked_add(b),
            Mul => a.checked_mul(b),
            _ if b < 1 => None,
            FloorDiv => Some(a.div_euclid(b)),
            CeilDiv => a.checked_neg().map(|a| -a.div_euclid(b)),
            Mod => Some(a.rem_euclid(b)),
        }
    }
}

struct Reader<'a> {
    scope: Scope<'a>,
    terms: usize,
}

impl Reader<'_> {
    fn sum(&mut self, cursor: &mut Cursor) -> Result<AffineExpr> {
        let mut sum = self.product(cursor)?;
        loop {
            let sign = if cursor.eat("+") {
                1
            } else if !cursor.sees("->") && cursor.eat("-") {
                -1
            } else {
                return Ok(sum);
            };
            sum = sum.apply(Add, self.product(cursor)?.apply(Mul, Constant(sign)));
        }
    }

    fn product(&mut self, cursor: &mut Cursor) -> Result<AffineExpr> {
        let start = cursor.offset();
        let mut product = self.term(cursor)?;
        loop {
            let mut divisions = [FloorDiv, CeilDiv, Mod].into_iter();
            let times = cursor.eat("*").then_some(Mul);
            let Some(op) = times.or_else(|| divisions.find(|op| cursor.eat_word(op.spelling())))
            else {
                return Ok(product);
            };
            let right = self.term(cursor)?;
            if right.weight() == Weight::Dimensional
                && (op != Mul || product.weight() == Weight::Dimensional)
            {
                let message = format!(
                    "this is not affine: `{}` needs a constant on its right",
                    op.spelling()
                );
                return Err(cursor.error(cursor.since(start), message));
            }
            product = product.apply(op, right);
        }
    }

    fn term(&mut self, cursor: &mut Cursor) -> Result<AffineExpr> {
        self.terms += 1;
        if self.terms > MAX_TERMS {
            return Err(cursor.expected(&format!("at most {MAX_TERMS} terms in one expression")));
        }
        if cursor.eat("(") {
            let inner = cursor.nested(|cursor| self.sum(cursor))?;
            return cursor.expect(")").map(|()| inner);
        }
        if cursor.eat("-") {
            return Ok(cursor.nested(|cursor| self.term(cursor))?.apply(Mul, Constant(-1)));
        }
        if cursor.sees_digit() {
            return cursor.unsigned("a whole number").map(Constant);
        }
        let name = cursor.word("a dimension such as `i`")?;
        self.scope.resolve(cursor, name)
    }
}

impl Scope<'_> {
    pub fn resolve(&self, cursor: &Cursor, (name, span): Spanned<&str>) -> Result<AffineExpr> {
        let find = |names: &[String]| names.iter().position(|known| known == name);
        find(self.dims).map(Dim).or(find(self.symbols).map(Symbol)).ok_or_else(|| {
            let known = [self.dims, self.symbols].concat().join(", ");
            cursor.error(
                span,
                format!("{} is not declared; the names here are ({known})", quoted(name)),
            )
        })
    }
}
