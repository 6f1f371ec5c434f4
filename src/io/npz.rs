//! The `.npz` files of SciPy and pydata/sparse: a zip archive with an `.npy` for each array.

use std::io::Read;

use zip::ZipArchive;

use super::archive::broken;
use super::npy::Header;
use super::{File, Loaded, unreadable};
use crate::error::{Error, Result, quoted, refuse};
use crate::limits::MemoryLimit;
use crate::tensor::{Column, ElementType, Scalar, Shape, TensorWriter, Values};

pub(super) fn is_sparse(names: &[String]) -> bool {
    let has = |name: &str| names.iter().any(|known| known.strip_suffix(".npy") == Some(name));
    has("data") && has("shape") && (has("format") || has("coords") || has("indptr"))
}

pub(super) fn read(archive: &mut ZipArchive<&mut dyn File>, limit: MemoryLimit) -> Result<Loaded> {
    let mut members = Members { archive, limit, unpacked: 0 };
    let format = members.format()?;
    let shape = Shape::new(members.indices("shape")?.1.iter().collect::<Vec<_>>())?;
    if members.has("fill_value")
        && members.values("fill_value")?.2.iter().any(|fill| !fill.is_zero())
    {
        refuse!("the `fill_value` is not 0, and absent cells can only be zeros");
    }
    let (header, element, data) = members.values("data")?;
    let mut entries =
        Entries { shape: &shape, writer: TensorWriter::new(shape.rank()), header, data };
    match (&*format, &shape[..]) {
        ("coo", _) => entries.coordinates(&mut members)?,
        ("gcxs", [_]) => entries.vector(&mut members)?,
        ("csr", [_]) => entries.compressed(&mut members, &[])?,
        ("csr", [_, _]) => entries.compressed(&mut members, &[0])?,
        ("csc", [_, _]) => entries.compressed(&mut members, &[1])?,
        ("gcxs", _) => members.indices("compressed_axes").and_then(|(_, axes)| {
            entries.compressed(&mut members, &axes.iter().collect::<Vec<_>>())
        })?,
        ("bsr", [_, _]) => entries.blocks(&mut members)?,
        ("dia", [_, _]) => entries.diagonals(&members.values("offsets")?.2)?,
        _ => refuse!(
            "{} of rank {} is not a format that we read; use csr, csc, bsr, dia, coo or gcxs",
            quoted(&format),
            shape.rank()
        ),
    }
    let padding =
        if matches!(&*format, "bsr" | "dia") { "; the zeros that pad it are left out" } else { "" };
    let note = format!("A sparse .npz in {}{padding}.", format.to_uppercase());
    Ok(Loaded::plain(entries.writer.finish_as(shape.clone(), element)).noting(note))
}

struct Members<'a, 'f> {
    archive: &'a mut ZipArchive<&'f mut dyn File>,
    limit: MemoryLimit,
    /// The memory that the arrays read so far take.
    unpacked: u128,
}

impl Members<'_, '_> {
    fn has(&self, name: &str) -> bool {
        self.archive.index_for_name(&format!("{name}.npy")).is_some()
    }

    fn open(&mut self, name: &str) -> Result<(Header, u64, impl Read)> {
        if !self.has(name) {
            refuse!("the archive has no array `{name}`, which its format needs");
        }
        let mut member = self.archive.by_name(&format!("{name}.npy")).map_err(broken)?;
        let header = Header::read(&mut member)?;
        let len = header.shape.iter().fold(1u64, |len, size| len.saturating_mul(*size));
        // Each number is held here, and again as a part of an entry.
        self.unpacked += 16 * u128::from(len);
        self.limit.admit("the unpacked arrays", self.unpacked).map(|()| (header, len, member))
    }

    fn format(&mut self) -> Result<String> {
        if !self.has("format") {
            return Ok(if self.has("coords") {
                "coo"
            } else if self.has("compressed_axes") {
                "gcxs"
            } else {
                "csr"
            }
            .to_owned());
        }
        let mut bytes = Vec::new();
        self.open("format")?.2.take(64).read_to_end(&mut bytes).map_err(unreadable)?;
        Ok(bytes.into_iter().filter(|byte| *byte != 0).map(char::from).collect())
    }

    fn each<S>(
        &mut self,
        name: &str,
        start: impl Fn(ElementType) -> S,
        push: impl Fn(&mut S, Scalar),
    ) -> Result<(Header, ElementType, S)> {
        let (header, len, mut member) = self.open(name)?;
        let (dtype, element) =
            header.numbers().map(|dtype| (dtype, dtype.element().unwrap_or(ElementType::F64)))?;
        let mut all = start(element);
        dtype.for_each(
            &mut member,
            (len, false),
            &mut all,
            |all, _, number| push(all, number),
            |_| Ok(()),
        )?;
        // The checksum is checked at the end.
        member.read(&mut [0]).map_err(unreadable).map(|_| (header, element, all))
    }

    /// What is not an index becomes one that is outside every shape.
    fn indices(&mut self, name: &str) -> Result<(Header, Column)> {
        let push = |all: &mut Column, number: Scalar| {
            all.push(number.to_whole().map_or(u64::MAX, |whole| whole as u64))
        };
        self.each(name, |_| Column::default(), push).map(|(header, _, all)| (header, all))
    }

    fn values(&mut self, name: &str) -> Result<(Header, ElementType, Values)> {
        let push = |all: &mut Values, number: Scalar| all.push_widening(number);
        self.each(name, |element| Values::new(ElementType::of(element.zero())), push)
    }
}

struct Entries<'a> {
    shape: &'a Shape,
    writer: TensorWriter,
    header: Header,
    data: Values,
}

impl Entries<'_> {
    #[inline]
    fn push(&mut self, cell: &[u64], slot: u64) -> Result<()> {
        self.shape.check(cell).map(|()| self.writer.push(cell, self.data.get(slot as usize)))
    }

    fn require(&self, name: &str, len: u64, wanted: u64) -> Result<()> {
        if len != wanted {
            refuse!("`{name}` has {len} numbers, but the other arrays call for {wanted}");
        }
        Ok(())
    }

    fn coordinates(&mut self, members: &mut Members) -> Result<()> {
        let (rank, len) = (self.shape.rank() as u64, self.data.len() as u64);
        let (columns, steps) = if members.has("coords") {
            let (header, all) = members.indices("coords")?;
            self.require("coords", all.len(), rank * len)?;
            (vec![all], if header.fortran { [1, rank] } else { [len, 1] })
        } else {
            let columns = ["row", "col"][2 - rank.min(2) as usize..]
                .iter()
                .map(|name| Ok(members.indices(name)?.1))
                .collect::<Result<Vec<_>>>()?;
            columns.iter().try_for_each(|column| {
                self.require("row and col", column.len() * rank.max(2) / 2, len)
            })?;
            self.require("shape", rank, columns.len() as u64)?;
            (columns, [0, 1])
        };
        let mut cell = vec![0; rank as usize];
        (0..len).try_for_each(|slot| {
            cell.iter_mut().enumerate().for_each(|(dim, at)| {
                *at =
                    columns[dim.min(columns.len() - 1)].get(dim as u64 * steps[0] + slot * steps[1])
            });
            self.push(&cell, slot)
        })
    }

    /// A vector in GCXS has no pointers.
    fn vector(&mut self, members: &mut Members) -> Result<()> {
        let indices = members.indices("indices")?.1;
        self.require("indices", indices.len(), self.data.len() as u64)?;
        (0..).zip(indices.iter()).try_for_each(|(slot, at)| self.push(&[at], slot))
    }

    /// Each slot with its row and its column, for `rows` rows.
    fn segments(
        &self,
        members: &mut Members,
        rows: u64,
        stored: u64,
    ) -> Result<impl Iterator<Item = (u64, u64, u64)> + use<>> {
        let (positions, indices) = (members.indices("indptr")?.1, members.indices("indices")?.1);
        self.require("indptr", positions.len(), rows.saturating_add(1)).and(self.require(
            "indices",
            indices.len(),
            stored,
        ))?;
        if let Some(at) = (0..=rows).find(|at| {
            let allowed = at.checked_sub(1).map_or(0..=0, |before| positions.get(before)..=stored);
            !allowed.contains(&positions.get(*at))
        }) {
            refuse!(
                "`indptr[{at}]` is {}, but pointers rise from 0 to the number of stored values, {stored}",
                positions.get(at) as i64
            );
        }
        let mut row = 0;
        Ok((0..positions.get(rows)).map(move |slot| {
            while positions.get(row + 1) <= slot {
                row += 1;
            }
            (slot, row, indices.get(slot))
        }))
    }

    /// CSR whose rows are the dimensions `axes`, flattened, and whose columns are the others.
    fn compressed(&mut self, members: &mut Members, axes: &[u64]) -> Result<()> {
        let others: Vec<u64> =
            (0..self.shape.rank() as u64).filter(|dim| !axes.contains(dim)).collect();
        self.require(
            "compressed_axes",
            (axes.len() + others.len()) as u64,
            self.shape.rank() as u64,
        )?;
        let (shape, mut cell) = (self.shape, vec![0; self.shape.rank()]);
        let rows = axes.iter().fold(1u64, |rows, dim| rows.saturating_mul(shape[*dim as usize]));
        for (slot, row, column) in self.segments(members, rows, self.data.len() as u64)? {
            for (dims, mut flat) in [(axes, row), (&others[..], column)] {
                for (nth, &dim) in dims.iter().enumerate().rev() {
                    let size = shape[dim as usize].max(1);
                    (flat, cell[dim as usize]) =
                        if nth == 0 { (0, flat) } else { (flat / size, flat % size) };
                }
            }
            self.push(&cell, slot)?;
        }
        Ok(())
    }

    /// The slot of `data` at these coordinates.
    fn slot<const N: usize>(&self, point: [u64; N]) -> u64 {
        let pairs = point.into_iter().zip(&self.header.shape);
        let step = |flat, (at, size): (u64, &u64)| flat * size + at;
        if self.header.fortran { pairs.rev().fold(0, step) } else { pairs.fold(0, step) }
    }

    fn push_nonzero(&mut self, cell: [u64; 2], slot: u64) -> Result<()> {
        if self.data.get(slot as usize).is_zero() { Ok(()) } else { self.push(&cell, slot) }
    }

    fn blocks(&mut self, members: &mut Members) -> Result<()> {
        let [stored, height @ (1..), width @ (1..)] = self.header.shape[..] else {
            return Err(Error::new("BSR's `data` must be a list of blocks"));
        };
        for (block, row, column) in self.segments(members, self.shape[0] / height, stored)? {
            for (i, j) in (0..height).flat_map(|i| (0..width).map(move |j| (i, j))) {
                self.push_nonzero(
                    [row * height + i, column.saturating_mul(width).saturating_add(j)],
                    self.slot([block, i, j]),
                )?;
            }
        }
        Ok(())
    }

    fn diagonals(&mut self, offsets: &Values) -> Result<()> {
        let [len, width] = self.header.shape[..] else {
            refuse!("DIA's `data` must have a row for each diagonal")
        };
        self.require("offsets", offsets.len() as u64, len)?;
        for (nth, offset) in (0..).zip(offsets.iter()) {
            let offset = offset
                .to_whole()
                .ok_or_else(|| Error::new("DIA's `offsets` must be whole numbers"))?;
            for column in 0..width.min(self.shape[1]) {
                let row = column.wrapping_sub(offset as u64);
                if row < self.shape[0] {
                    self.push_nonzero([row, column], self.slot([nth, column]))?;
                }
            }
        }
        Ok(())
    }
}
