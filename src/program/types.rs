//! The types of a program's values.

use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use crate::encoding::Encoding;
use crate::storage::Array;
use crate::syntax::{AffineMap, integer_bits};
use crate::tensor::{ElementType, Scalar};
use crate::words::join;

/// A number in a type, or `None` for `?`.
pub type Size = Option<i64>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Scalar,
    Tensor,
    MemRef,
    Vector,
}

/// Any type. One that we know nothing about is a scalar whose element is its whole text.
#[derive(Clone, Debug)]
pub struct Type {
    pub kind: Kind,
    /// Empty if the type is not `ranked`.
    pub sizes: Vec<Size>,
    pub ranked: bool,
    pub element: Element,
    pub encoding: Option<Rc<Encoding>>,
    /// A memref's layout, unless it is row-major from 0.
    pub layout: Option<Layout>,
    /// As written: a tensor's encoding, or a memref's memory space.
    pub attribute: Option<Rc<str>>,
    /// Where the type was written.
    pub span: Range<usize>,
}

/// The type of one number.
#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    pub name: Rc<str>,
    /// The width of an integer type.
    pub bits: Option<u32>,
    /// The storage engine's type that holds every value of this one.
    pub stored: ElementType,
}

/// Element `[i, j]` of a memref is at `offset + i × strides[0] + j × strides[1]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub strides: Vec<Size>,
    pub offset: Size,
}

impl Type {
    pub fn scalar(name: &str) -> Self {
        Self::shaped(Kind::Scalar, Vec::new(), Element::named(name))
    }

    pub fn shaped(kind: Kind, sizes: Vec<Size>, element: Element) -> Self {
        Self {
            kind,
            sizes,
            ranked: true,
            element,
            encoding: None,
            layout: None,
            attribute: None,
            span: 0..0,
        }
    }

    /// The type of one element.
    pub fn of_element(&self) -> Self {
        Self::shaped(Kind::Scalar, Vec::new(), self.element.clone())
    }

    pub fn rank(&self) -> usize {
        self.sizes.len()
    }

    pub fn is_tensor(&self) -> bool {
        self.kind == Kind::Tensor
    }

    pub fn is_dense_tensor(&self) -> bool {
        self.is_tensor() && self.encoding.is_none()
    }

    /// The sizes, if none is `?`.
    pub fn static_sizes(&self) -> Option<Vec<u64>> {
        self.sizes
            .iter()
            .map(|size| size.map(i64::unsigned_abs))
            .collect::<Option<_>>()
            .filter(|_| self.ranked)
    }

    /// Whether some run-time shape has the sizes of both types.
    pub fn may_match(&self, other: &Self) -> bool {
        let agree = |(a, b): (&Size, &Size)| a.zip(*b).is_none_or(|(a, b)| a == b);
        !(self.ranked && other.ranked)
            || (self.rank() == other.rank() && self.sizes.iter().zip(&other.sizes).all(agree))
    }

    /// The layout, stated or not.
    pub fn strided(&self) -> Layout {
        self.layout.clone().unwrap_or_else(|| Layout::row_major(&self.sizes))
    }

    /// A memref of the same shape. With `any_layout` every stride and the offset are `?`.
    pub fn buffer(&self, any_layout: bool) -> Self {
        let layout = Layout { strides: vec![None; self.rank()], offset: None };
        Self {
            kind: Kind::MemRef,
            encoding: None,
            layout: (any_layout && self.ranked).then_some(layout),
            attribute: self.attribute.clone().filter(|_| self.kind == Kind::MemRef),
            ..self.clone()
        }
    }

    /// The sizes as in `4x?`.
    pub fn shape(&self) -> String {
        join(self.sizes.iter().map(|size| spell_size(*size)), "x")
    }
}

impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        let alike = match (&self.encoding, &other.encoding) {
            (Some(a), Some(b)) => a == b || a.canonical() == b.canonical(),
            (None, None) => self.attribute == other.attribute,
            _ => false,
        };
        (self.kind, self.ranked, &self.sizes, &self.element)
            == (other.kind, other.ranked, &other.sizes, &other.element)
            && (self.layout == other.layout || self.strided() == other.strided())
            && alike
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.kind == Kind::Scalar {
            return f.write_str(&self.element.name);
        }
        let name = ["", "tensor", "memref", "vector"][self.kind as usize];
        write!(f, "{name}<{}", if self.ranked { "" } else { "*x" })?;
        self.sizes.iter().try_for_each(|size| write!(f, "{}x", spell_size(*size)))?;
        f.write_str(&self.element.name)?;
        self.layout.iter().try_for_each(|layout| write!(f, ", {layout}"))?;
        self.attribute.iter().try_for_each(|attribute| write!(f, ", {attribute}"))?;
        f.write_str(">")
    }
}

impl Element {
    pub fn named(name: &str) -> Self {
        let bits = integer_bits(name);
        let widest = match bits {
            Some(_) => ElementType::I64,
            None if name.starts_with("complex") => ElementType::ComplexF64,
            None => ElementType::F64,
        };
        Self { name: name.into(), bits, stored: name.parse().unwrap_or(widest) }
    }

    /// The type of an array of sparse storage whose values are of this type.
    pub fn of_array(&self, encoding: &Encoding, array: Array) -> Self {
        let width = match array {
            Array::Positions(_) => encoding.pos_width(),
            Array::Coordinates(_) => encoding.crd_width(),
            Array::Values => return self.clone(),
        };
        Self::named(&width.stated().map_or("index".to_owned(), |bits| format!("i{bits}")))
    }

    pub fn bytes(&self) -> u64 {
        self.bits.map_or(self.stored.bytes().into(), |bits| bits.div_ceil(8).into())
    }

    /// The value as arithmetic in this type leaves it: integers wrap and floats round.
    pub fn wrap(&self, value: Scalar) -> Scalar {
        let Some(bits) = self.bits else { return self.stored.hold(value).unwrap_or(value) };
        let whole = value.to_whole().unwrap_or(value.to_complex().re as i64);
        let spare = 64 - bits.clamp(1, 64);
        Scalar::Int(match bits == 1 || self.name.starts_with('u') {
            true => ((whole as u64) << spare >> spare) as i64,
            false => whole << spare >> spare,
        })
    }
}

impl Layout {
    pub fn row_major(sizes: &[Size]) -> Self {
        let stride = |dim: usize| sizes[dim + 1..].iter().copied().fold(Some(1), times);
        Self { strides: (0..sizes.len()).map(stride).collect(), offset: Some(0) }
    }

    /// The layout that a map gives to these sizes, unless it divides. Several results are the
    /// coordinates of a row-major buffer.
    pub fn of_map(map: &AffineMap, sizes: &[Size]) -> Option<Self> {
        // A number depends on the symbols if it changes with them.
        let at = |result: usize, point: &[i64], symbol: i64| {
            map.results[result].evaluate(point, &vec![symbol; map.symbols.len()])
        };
        let fixed = |number: &dyn Fn(i64) -> Size| number(0).filter(|it| number(1) == Some(*it));
        let origin = vec![0; sizes.len()];
        let last: Option<Vec<i64>> = sizes.iter().map(|size| size.map(|size| size - 1)).collect();
        let extents: Vec<Size> = (0..map.results.len())
            .map(|result| fixed(&|symbol| at(result, last.as_ref()?, symbol)?.checked_add(1)))
            .collect();
        let weights = Self::row_major(&extents).strides;
        let weighed = |number: &dyn Fn(usize, i64) -> Size| {
            let terms = weights
                .iter()
                .enumerate()
                .map(|(result, weight)| times(*weight, fixed(&|symbol| number(result, symbol))));
            terms.fold(Some(0), plus)
        };
        let stride = |dim: usize| {
            let unit: Vec<i64> = (0..sizes.len()).map(|other| i64::from(other == dim)).collect();
            weighed(&|result, symbol| {
                at(result, &unit, symbol)?.checked_sub(at(result, &origin, symbol)?)
            })
        };
        let offset = weighed(&|result, symbol| at(result, &origin, symbol));
        map.results
            .iter()
            .all(|result| result.is_linear())
            .then(|| Self { strides: (0..sizes.len()).map(stride).collect(), offset })
    }

    /// The layout of a subview that keeps the dimensions `kept`.
    pub fn sliced(&self, offsets: &[Size], strides: &[Size], kept: &[usize]) -> Self {
        let terms =
            offsets.iter().zip(&self.strides).map(|(offset, stride)| times(*offset, *stride));
        let strides = kept.iter().map(|dim| times(self.strides[*dim], strides[*dim])).collect();
        Self { strides, offset: terms.fold(self.offset, plus) }
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "strided<[{}]",
            join(self.strides.iter().map(|stride| spell_size(*stride)), ", ")
        )?;
        if self.offset != Some(0) {
            write!(f, ", offset: {}", spell_size(self.offset))?;
        }
        f.write_str(">")
    }
}

pub fn spell_size(size: Size) -> String {
    size.map_or("?".to_owned(), |size| size.to_string())
}

/// As in MLIR, 0 × `?` is 0.
pub fn times(a: Size, b: Size) -> Size {
    if a == Some(0) || b == Some(0) { Some(0) } else { a?.checked_mul(b?) }
}

pub fn plus(a: Size, b: Size) -> Size {
    a?.checked_add(b?)
}
