//! The memref ops that lowering writes: allocations, copies, casts, sizes and subviews.

use super::{Lowering, Place};
use crate::program::types::{Kind, Size, Type, plus};
use crate::words::join;

impl Lowering<'_> {
    /// Allocates the op's result. `sizes` has one per dimension, or only one for each `?`.
    pub fn allocate(&mut self, ty: Type, sizes: Vec<String>) -> Place {
        let rest = self.allocation(&ty, sizes);
        self.define(ty, rest)
    }

    pub(super) fn allocation(&mut self, ty: &Type, sizes: Vec<String>) -> String {
        let all = sizes.len() == ty.rank();
        let dynamic = sizes.into_iter().zip(&ty.sizes).filter(|(_, size)| !all || size.is_none());
        let operands: Vec<String> = dynamic.map(|(size, _)| self.named_index(size)).collect();
        format!("memref.alloc({}) : {ty}", operands.join(", "))
    }

    /// A new row-major buffer of the same shape.
    pub fn duplicate(&mut self, old: &Place, copies: bool) -> Place {
        self.duplicate_as(old, old.ty.buffer(false), copies)
    }

    pub fn duplicate_as(&mut self, old: &Place, ty: Type, copies: bool) -> Place {
        let sizes = self.sizes(old);
        let rest = self.allocation(&ty, sizes);
        let new = self.make("alloc", ty, rest);
        if copies {
            self.copy(old, &new);
        }
        new
    }

    pub fn copy(&mut self, from: &Place, to: &Place) {
        self.emit(format!("memref.copy {from}, {to} : {} to {}", from.ty, to.ty));
    }

    pub fn cast(&mut self, place: Place, ty: &Type) -> Place {
        if place.ty.kind != Kind::MemRef || place.ty.to_string() == ty.to_string() {
            return place;
        }
        self.make("cast", ty.clone(), format!("memref.cast {place} : {} to {ty}", place.ty))
    }

    /// Each size as a literal or a name.
    pub fn sizes(&mut self, of: &Place) -> Vec<String> {
        let mut size = |dim: usize| {
            let dim = self.named_index(dim.to_string());
            self.make("dim", Type::scalar("index"), format!("memref.dim {of}, {dim} : {}", of.ty))
                .name
        };
        of.ty
            .sizes
            .iter()
            .enumerate()
            .map(|(dim, known)| known.map_or_else(|| size(dim), |known| known.to_string()))
            .collect()
    }

    /// A name for an index that may be a literal.
    pub fn named_index(&mut self, index: String) -> String {
        if index.starts_with('%') {
            return index;
        }
        let rest = format!("arith.constant {index} : index");
        self.make(&format!("c{index}"), Type::scalar("index"), rest).name
    }

    pub fn sum(&mut self, a: String, b: String) -> String {
        match plus(a.parse().ok(), b.parse().ok()) {
            Some(sum) => sum.to_string(),
            None if a == "0" => b,
            None if b == "0" => a,
            None => {
                let rest =
                    format!("arith.addi {}, {} : index", self.named_index(a), self.named_index(b));
                self.make("sum", Type::scalar("index"), rest).name
            }
        }
    }

    /// The type and the text of a subview with these offsets, sizes and strides.
    pub fn subview(&self, of: &Place, lists: &[Vec<String>; 3], kept: &[usize]) -> (Type, String) {
        let [offsets, sizes, strides] = lists
            .each_ref()
            .map(|list| list.iter().map(|it| it.parse().ok()).collect::<Vec<Size>>());
        let layout = Some(of.ty.strided().sliced(&offsets, &strides, kept));
        let ty =
            Type { sizes: kept.iter().map(|dim| sizes[*dim]).collect(), layout, ..of.ty.clone() };
        let lists = join(lists.iter().map(|list| format!("[{}]", list.join(", "))), " ");
        let text = format!("memref.subview {of}{lists} : {} to {ty}", of.ty);
        (ty, text)
    }

    /// Copies a buffer into the part of another that starts at `offsets`.
    pub fn copy_into(&mut self, from: &Place, to: &Place, offsets: Vec<String>) {
        let (rank, sizes) = (offsets.len(), self.sizes(from));
        let (ty, text) = self.subview(
            to,
            &[offsets, sizes, vec!["1".to_owned(); rank]],
            &Vec::from_iter(0..rank),
        );
        let window = self.make("subview", ty, text);
        self.copy(from, &window);
    }
}
