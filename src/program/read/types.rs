//! Types, with their encodings, layouts and memory spaces.

use std::rc::Rc;

use super::{Reader, require};
use crate::encoding::{Preset, Spelling};
use crate::error::Result;
use crate::limits::MAX_RANK;
use crate::program::types::{Element, Kind, Layout, Size, Type};
use crate::syntax::{self, AffineMap, Cursor, TensorType};

impl Reader<'_> {
    pub fn ty(&mut self) -> Result<Type> {
        let start = self.offset();
        let ty = self.unaliased(|r| match r.peek_word() {
            Some("tensor") => r.shaped(Kind::Tensor),
            Some("memref") => r.shaped(Kind::MemRef),
            Some("vector") if !r.text(r.clone().spanned(skip_type)?.1).contains('[') => {
                r.shaped(Kind::Vector)
            }
            _ => Ok(Type::scalar(&r.element()?.name)),
        })?;
        Ok(Type { span: self.since(start), ..ty })
    }

    /// A type that must be of one kind.
    pub fn ty_of(&mut self, kind: Kind) -> Result<Type> {
        let (ty, noun) = (self.ty()?, ["number", "tensor", "memref", "vector"][kind as usize]);
        require!(self, ty.kind == kind, ty.span, "expected a {noun} type, found `{ty}`");
        Ok(ty)
    }

    /// Any attributes, a colon, and a type of one kind.
    pub fn colon(&mut self, kind: Kind) -> Result<Type> {
        self.dictionary()?;
        self.expect(":")?;
        self.ty_of(kind)
    }

    /// A word such as `to`, and a type of one kind.
    pub fn then(&mut self, word: &str, kind: Kind) -> Result<Type> {
        self.expect_word(word)?;
        self.ty_of(kind)
    }

    /// One type or more, with commas between them.
    pub fn types(&mut self) -> Result<Vec<Type>> {
        let mut types = vec![self.ty()?];
        while self.eat(",") {
            types.push(self.ty()?);
        }
        Ok(types)
    }

    /// The types after an arrow, if there is one.
    pub fn arrow_types(&mut self) -> Result<Vec<Type>> {
        match self.eat("->") {
            true if self.sees("(") => self.list(["(", ")"], Self::ty),
            true => self.types(),
            false => Ok(Vec::new()),
        }
    }

    /// Any attributes, and `: (operand types) -> result types`.
    pub fn signature(&mut self) -> Result<(Vec<Type>, Vec<Type>)> {
        self.dictionary()?;
        self.expect(":")?;
        Ok((self.list(["(", ")"], Self::ty)?, self.arrow_types()?))
    }

    fn element(&mut self) -> Result<Element> {
        self.unaliased(|r| {
            if r.sees("!") || matches!(r.peek_word(), Some("vector" | "memref" | "tuple" | "none"))
            {
                let (_, span) = r.spanned(skip_type)?;
                return Ok(Element::named(r.text(span)));
            }
            Ok(Element::named(&syntax::element_type(r)?))
        })
    }

    fn shaped(&mut self, kind: Kind) -> Result<Type> {
        let span = self.skip_token().1;
        self.expect("<")?;
        let ranked = !self.eat("*");
        let sizes =
            if ranked { syntax::sizes(self)? } else { self.expect("x").map(|()| Vec::new())? };
        require!(self, sizes.len() <= MAX_RANK, span, "the rank is limited to {MAX_RANK}");
        let sizes = sizes.into_iter().map(|size| size.map(|size| size as i64)).collect();
        let mut ty = Type { ranked, ..Type::shaped(kind, sizes, self.element()?) };
        require!(
            self,
            kind != Kind::Vector || ty.static_sizes().is_some(),
            span,
            "a vector's sizes are literals"
        );
        while self.eat(",") {
            let start = self.offset();
            let is_layout = kind == Kind::MemRef && self.layout(&mut ty)?;
            if kind == Kind::Tensor {
                self.encoding(&mut ty)?;
            } else if !is_layout {
                self.skip_attribute()?;
            }
            // Memory space 0 is the default one.
            let text = self.text(self.since(start));
            if !is_layout && (kind == Kind::Tensor || text != "0") {
                ty.attribute = Some(text.into());
            }
        }
        self.expect(">").map(|()| ty)
    }

    fn skip_attribute(&mut self) -> Result<()> {
        while !self.sees(",") && !self.sees(">") {
            self.skip_group()?;
        }
        Ok(())
    }

    /// Takes an alias that nothing defines. Only bare lines may have one, and it then `means` this.
    fn assume(&mut self, means: &str) -> Result<()> {
        let (name, span) = self.skip_token();
        require!(
            self,
            self.is_bare(),
            span,
            "`{name}` is not defined; paste its `{name} = …` line first"
        );
        self.note(span, format!("`{name}` is not defined, so it is taken to be {means}"));
        Ok(())
    }

    fn encoding(&mut self, ty: &mut Type) -> Result<()> {
        let start = self.offset();
        let encoding = if let Some(name) = self.undefined_alias() {
            let preset = Preset::named(&name[1..]).unwrap_or(Preset::default_for(ty.rank()));
            self.assume(&preset.to_string())?;
            preset
                .encoding(ty.rank())
                .map_err(|error| self.error(self.since(start), error.message))?
        } else if self.ahead_is("#sparse_tensor.encoding") {
            self.unaliased(|r| Spelling::read(r))?.encoding
        } else {
            return self.skip_attribute();
        };
        let sizes = ty.sizes.iter().map(|size| size.map(i64::unsigned_abs)).collect();
        let checked =
            encoding.check_type(&TensorType { sizes, element: ty.element.name.to_string() });
        checked.map_err(|error| self.error(self.since(start), error.message))?;
        ty.encoding = Some(Rc::new(encoding));
        Ok(())
    }

    /// Whether what is next, or the alias that is next, starts with this text.
    fn ahead_is(&mut self, start: &str) -> bool {
        self.elsewhere(&self.cursor.clone(), |r| r.unaliased(|r| Ok(r.sees(start))))
            .unwrap_or(false)
    }

    /// Reads a layout, or returns false if something else is next.
    fn layout(&mut self, ty: &mut Type) -> Result<bool> {
        let start = self.offset();
        if self.undefined_alias().is_some() {
            return self.assume("the identity layout").map(|()| true);
        }
        let rank = if self.ahead_is("affine_map") {
            let map = self.unaliased(|r| AffineMap::parse(r))?;
            ty.layout = Layout::of_map(&map, &ty.sizes);
            if ty.layout.is_none() {
                self.note(
                    self.since(start),
                    "this layout has no strides, so it is drawn as the identity".to_owned(),
                );
            }
            map.dims.len()
        } else if self.ahead_is("strided") || self.sees("offset") {
            ty.layout.insert(self.unaliased(|r| strided(r))?).strides.len()
        } else {
            return Ok(false);
        };
        require!(
            self,
            rank == ty.rank(),
            self.since(start),
            "this layout is for rank {rank}, but the memref has rank {}",
            ty.rank()
        );
        Ok(true)
    }
}

/// `strided<[4, 1], offset: 2>`, or MLIR 15's `offset: 2, strides: [4, 1]`.
fn strided(cursor: &mut Cursor) -> Result<Layout> {
    fn number(cursor: &mut Cursor) -> Result<Size> {
        if cursor.eat("?") { Ok(None) } else { cursor.integer("a number or `?`").map(Some) }
    }
    let expect = |cursor: &mut Cursor, tokens: &[&str]| {
        tokens.iter().try_for_each(|token| cursor.expect(token))
    };
    let offset =
        |cursor: &mut Cursor| expect(cursor, &["offset", ":"]).and_then(|()| number(cursor));
    if cursor.sees("offset") {
        let offset = offset(cursor)?;
        expect(cursor, &[",", "strides", ":"])?;
        return Ok(Layout { strides: cursor.list(["[", "]"], number)?, offset });
    }
    expect(cursor, &["strided", "<"])?;
    let strides = cursor.list(["[", "]"], number)?;
    let offset = if cursor.eat(",") { offset(cursor)? } else { Some(0) };
    cursor.expect(">").map(|()| Layout { strides, offset })
}

fn skip_type(cursor: &mut Cursor) -> Result<()> {
    cursor.skip_token();
    if cursor.sees("<") { cursor.skip_group() } else { Ok(()) }
}
