//! The `.npz` files of SciPy and pydata/sparse: a zip archive with an `.npy` for each array.

mod members;

use std::ops::Range;

use zip::ZipArchive;

use self::members::{Member, Members};
use super::{File, Loaded};
use crate::error::{Error, Result, quoted, refuse};
use crate::limits::MemoryLimit;
use crate::parallel;
use crate::tensor::{Chunk, Column, ElementType, Shape, Tensor, TensorWriter, Values};

pub(super) fn is_sparse(names: &[String]) -> bool {
    let has = |name: &str| names.iter().any(|known| known.strip_suffix(".npy") == Some(name));
    has("data") && has("shape") && (has("format") || has("coords") || has("indptr"))
}

pub(super) fn read(archive: &mut ZipArchive<&mut dyn File>, limit: MemoryLimit) -> Result<Loaded> {
    let mut members = Members::new(archive, limit);
    let format = members.format()?;
    let shape = Shape::new(members.indices("shape")?.iter().collect::<Vec<_>>())?;
    if members.has("fill_value") && members.values("fill_value")?.iter().any(|fill| !fill.is_zero())
    {
        refuse!("the `fill_value` is not 0, and absent cells can only be zeros");
    }
    let data = members.data()?;
    let element = data.header.numbers()?.element().unwrap_or(ElementType::F64);
    let arrays = Arrays { members, shape: &shape, element, data };
    let tensor = match (&*format, &shape[..]) {
        ("coo", _) => arrays.coordinates()?,
        ("gcxs", [_]) => arrays.columns(&["indices"])?,
        ("csr", [_]) => arrays.compressed(Some(&[]))?,
        ("csr", [_, _]) => arrays.compressed(Some(&[0]))?,
        ("csc", [_, _]) => arrays.compressed(Some(&[1]))?,
        ("gcxs", _) => arrays.compressed(None)?,
        ("bsr", [_, _]) => arrays.blocks()?,
        ("dia", [_, _]) => arrays.diagonals()?,
        _ => refuse!(
            "{} of rank {} is not a format that we read; use csr, csc, bsr, dia, coo or gcxs",
            quoted(&format),
            shape.rank()
        ),
    };
    let padding =
        if matches!(&*format, "bsr" | "dia") { "; the zeros that pad it are left out" } else { "" };
    let note = format!("A sparse .npz in {}{padding}.", format.to_ascii_uppercase());
    Ok(Loaded::plain(tensor.retyped(element)).noting(note))
}

struct Arrays<'a, 'f> {
    members: Members<'a, 'f>,
    shape: &'a Shape,
    element: ElementType,
    data: Member<Values>,
}

impl Arrays<'_, '_> {
    fn coordinates(mut self) -> Result<Tensor> {
        let (rank, len) = (self.shape.rank() as u64, self.data.len);
        if !self.members.has("coords") {
            require("shape", rank, rank.min(2))?;
            return self.columns(&["row", "col"][2 - rank as usize..]);
        }
        let all = self.indices("coords", rank * len)?;
        let [per_dim, per_slot] = if all.header.fortran { [1, rank] } else { [len, 1] };
        self.entries(len, Vec::new(), |slots, _| {
            let column = |dim: u64| {
                slots.clone().map(|slot| all.get(dim * per_dim + slot * per_slot)).collect()
            };
            (0..rank).map(column).collect()
        })
    }

    /// An array for each dimension, as in SciPy's COO. A vector in GCXS has no pointers either.
    fn columns(mut self, names: &[&str]) -> Result<Tensor> {
        let len = self.data.len;
        let all = names.iter().map(|name| self.indices(name, len)).collect::<Result<_>>()?;
        self.entries(len, all, |_, columns| columns)
    }

    /// CSR whose rows are the dimensions `axes`, flattened, and whose columns are the others.
    /// GCXS names its own.
    fn compressed(mut self, axes: Option<&[usize]>) -> Result<Tensor> {
        let (shape, rank) = (self.shape, self.shape.rank());
        let axes: Vec<usize> = match axes {
            Some(axes) => axes.into(),
            None => self
                .members
                .indices("compressed_axes")?
                .iter()
                .map(|dim| dim.min(rank as u64) as usize)
                .collect(),
        };
        let others: Vec<usize> = (0..rank).filter(|dim| !axes.contains(dim)).collect();
        require("compressed_axes", (axes.len() + others.len()) as u64, rank as u64)?;
        let rows = axes.iter().fold(1u64, |rows, dim| rows.saturating_mul(shape[*dim]));
        let (positions, indices) = self.segments(rows, self.data.len)?;
        self.entries(positions[rows as usize], vec![indices], |slots, mut indices| {
            let mut columns = vec![Column::default(); rank];
            rows_of(&positions, slots).unflatten_into(&mut columns, &axes, shape);
            indices.remove(0).unflatten_into(&mut columns, &others, shape);
            columns
        })
    }

    fn blocks(mut self) -> Result<Tensor> {
        let [stored, height @ (1..), width @ (1..)] = self.data.header.shape[..] else {
            return Err(Error::new("BSR's `data` must be a list of blocks"));
        };
        let (positions, indices) = self.segments(self.shape[0] / height, stored)?;
        let mut writer = TensorWriter::new(2);
        for (row, [start, end]) in (0..).zip(positions.array_windows()) {
            for block in *start..*end {
                let left = indices.get(block).saturating_mul(width);
                for (i, j) in (0..height).flat_map(|i| (0..width).map(move |j| (i, j))) {
                    self.push_nonzero(
                        &mut writer,
                        [row * height + i, left.saturating_add(j)],
                        [block, i, j],
                    )?;
                }
            }
        }
        Ok(writer.finish(self.shape.clone(), self.element))
    }

    fn diagonals(mut self) -> Result<Tensor> {
        let [len, width] = self.data.header.shape[..] else {
            refuse!("DIA's `data` must have a row for each diagonal")
        };
        let (offsets, mut writer) = (self.members.values("offsets")?, TensorWriter::new(2));
        require("offsets", offsets.len, len)?;
        for (nth, offset) in (0..).zip(offsets.iter()) {
            let offset = offset
                .to_whole()
                .ok_or_else(|| Error::new("DIA's `offsets` must be whole numbers"))?;
            for column in 0..width.min(self.shape[1]) {
                let row = column.wrapping_sub(offset as u64);
                if row < self.shape[0] {
                    self.push_nonzero(&mut writer, [row, column], [nth, column])?;
                }
            }
        }
        Ok(writer.finish(self.shape.clone(), self.element))
    }

    fn indices(&mut self, name: &str, wanted: u64) -> Result<Member<Column>> {
        let indices = self.members.indices(name)?;
        require(name, indices.len, wanted).map(|()| indices)
    }

    /// The pointers of `rows` rows, and the indices that they point into.
    fn segments(&mut self, rows: u64, stored: u64) -> Result<(Vec<u64>, Member<Column>)> {
        let positions: Vec<u64> = self.indices("indptr", rows.saturating_add(1))?.iter().collect();
        let indices = self.indices("indices", stored)?;
        let is_wrong = |at: &usize| {
            let allowed = at.checked_sub(1).map_or(0..=0, |before| positions[before]..=stored);
            !allowed.contains(&positions[*at])
        };
        if let Some(at) = (0..positions.len()).find(is_wrong) {
            refuse!(
                "`indptr[{at}]` is {}, but pointers rise from 0 to the number of stored values, {stored}",
                positions[at] as i64
            );
        }
        Ok((positions, indices))
    }

    /// The first `len` values of `data` as entries. `locate` makes the coordinates of some slots
    /// from those slots of `indices`.
    fn entries(
        self,
        len: u64,
        indices: Vec<Member<Column>>,
        locate: impl Fn(Range<u64>, Vec<Column>) -> Vec<Column> + Sync,
    ) -> Result<Tensor> {
        let mut indices: Vec<_> = indices.into_iter().map(|all| all.pieces.into_iter()).collect();
        let parts =
            (0..len).step_by(Chunk::FULL).zip(self.data.pieces).map(|(start, mut values)| {
                let slots = start..len.min(start + Chunk::FULL as u64);
                let mut own: Vec<Column> = indices.iter_mut().flat_map(Iterator::next).collect();
                own.iter_mut().for_each(|column| column.fill_to(slots.end - start, 0));
                values.resize((slots.end - start) as usize);
                (slots, own, values)
            });
        let shape = self.shape;
        let chunks = parallel::map(parts.collect(), |(slots, own, values)| {
            let chunk = Chunk { columns: locate(slots, own), values };
            let columns = chunk.columns.iter().zip(shape.iter());
            let outside = columns.filter_map(|(column, size)| column.first_beyond(*size)).min();
            outside.map_or(Ok(()), |at| shape.check(&chunk.entry(at).cell)).map(|()| chunk)
        });
        Ok(Tensor::from_chunks(
            shape.clone(),
            self.element,
            chunks.into_iter().collect::<Result<_>>()?,
        ))
    }

    /// Takes the value at a point of `data`, unless it is a zero.
    fn push_nonzero<const N: usize>(
        &self,
        writer: &mut TensorWriter,
        cell: [u64; 2],
        point: [u64; N],
    ) -> Result<()> {
        let pairs = point.into_iter().zip(&self.data.header.shape);
        let step = |flat, (at, size): (u64, &u64)| flat * size + at;
        let value = self.data.get(if self.data.header.fortran {
            pairs.rev().fold(0, step)
        } else {
            pairs.fold(0, step)
        });
        if value.is_zero() {
            Ok(())
        } else {
            self.shape.check(&cell).map(|()| writer.push(&cell, value))
        }
    }
}

/// The row of each of some slots.
fn rows_of(positions: &[u64], slots: Range<u64>) -> Column {
    let first = positions.partition_point(|start| *start <= slots.start);
    let mut rows =
        Column::with_capacity((slots.end - slots.start) as usize, positions.len() as u64);
    for (row, end) in (first as u64 - 1..).zip(&positions[first..]) {
        rows.fill_to(slots.end.min(*end) - slots.start, row);
        if *end >= slots.end {
            break;
        }
    }
    rows
}

fn require(name: &str, len: u64, wanted: u64) -> Result<()> {
    if len != wanted {
        refuse!("`{name}` has {len} numbers, but the other arrays call for {wanted}");
    }
    Ok(())
}
