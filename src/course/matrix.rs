//! The small stored matrix that the exercises on storage are about.

use fastrand::Rng;

use super::{Figure, Input, Layout, Table};
use crate::encoding::{Encoding, Preset};
use crate::error::Result;
use crate::storage::{Array, RawArrays, Storage};
use crate::tensor::{ElementType, Entry, Random, Scalar, Shape, Tensor};
use crate::walk::{Naming, Plan, Row, Side, Subject, Walk};
use crate::words::join;

pub struct Matrix {
    pub tensor: Tensor,
    pub storage: Storage,
}

impl Matrix {
    /// A few scattered entries, in the format whose turn it is.
    pub fn scattered(rng: &mut Rng, turn: usize) -> Result<Self> {
        use Preset::*;
        let formats = [Csr, Coo, Csc, Dcsr, Csr, Dcsc, Bsr(2, 2)];
        let (shape, density, preset) = match formats[turn % formats.len()] {
            blocks @ Bsr(..) => ([4, 6], 0.125, blocks),
            preset => ([rng.u64(4..=5), rng.u64(4..=5)], 0.27, preset),
        };
        let drawn = Random { shape: Shape::new(shape)?, density, seed: rng.u64(..) }.draw()?;
        Self::new(drawn.shape().clone(), drawn.entries().collect(), &preset.encoding(2)?)
    }

    /// The entries are put in the order of a literal, so that a figure takes the same steps.
    pub fn new(shape: Shape, mut entries: Vec<Entry>, encoding: &Encoding) -> Result<Self> {
        entries.sort_by(|a, b| a.cell.cmp(&b.cell));
        let tensor = Tensor::typed(shape, ElementType::F64, entries)?;
        Ok(Self { storage: Storage::build(&tensor, encoding)?, tensor })
    }

    /// The shape and the encoding, to follow "a" in a sentence.
    pub fn describe(&self) -> String {
        let encoding = self.storage.encoding();
        let name = join(Preset::of(encoding), "");
        format!("{} matrix in **{name}**, `{}`", self.tensor.shape(), encoding.spell_map())
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> Vec<Scalar> {
        let shape = self.tensor.shape();
        let mut cells = vec![Scalar::Int(0); shape.cells() as usize];
        for entry in self.tensor.entries() {
            cells[shape.flatten(&entry.cell) as usize] = entry.value;
        }
        cells
    }

    pub fn grid(&self, input: Input) -> Table {
        let text = |cell: Scalar| if cell.is_zero() { String::new() } else { cell.to_string() };
        let layout = Layout::Grid(self.tensor.shape()[1] as usize);
        Table::new("Matrix", layout, input, self.cells().into_iter().map(text))
    }

    /// Every slot of every array, outermost first.
    pub fn slots(&self) -> Vec<(Array, u64)> {
        let slots = |array| (0..self.storage.len(array)).map(move |slot| (array, slot));
        Array::all(self.storage.encoding()).into_iter().flat_map(slots).collect()
    }

    pub fn raw(&self) -> RawArrays {
        let mut raw = RawArrays::default();
        for (array, slot) in self.slots() {
            raw.0.entry(array).or_default().push(self.storage.get(array, slot));
        }
        raw
    }

    pub fn arrays(&self, raw: &RawArrays, input: Input) -> Vec<Table> {
        let table = |array| Table::new(array, Layout::Array(array), input, &raw.0[&array]);
        Array::all(self.storage.encoding()).into_iter().map(table).collect()
    }

    /// The figure of the matrix, with more attributes.
    pub fn figure(&self, more: impl IntoIterator<Item = (&'static str, String)>) -> Figure {
        let cells = self.cells();
        let rows = cells.chunks(self.tensor.shape()[1] as usize);
        let literal = join(rows.map(|row| format!("[{}]", join(row, ", "))), ", ");
        let own = [
            ("tensor", format!("[{literal}]")),
            ("type", self.tensor.element().to_string()),
            ("format", self.storage.encoding().to_string()),
            ("names", "mlir".to_owned()),
        ];
        own.into_iter().chain(more).collect()
    }

    /// The figure at the step that writes a slot, unless the arrays are too long to draw.
    pub fn writing(&self, array: Array, slot: u64) -> Option<Figure> {
        let (encoding, element) = (self.storage.encoding(), self.tensor.element());
        let walk =
            Walk::record(&self.tensor, encoding, element, &Plan::default(), Naming::default());
        let subject = Subject::Slot(Row::Stored(Side::Source, array), slot as usize);
        let step = walk.ok()?.step_about(subject)?;
        Some(self.figure([("step", (step + 1).to_string())]))
    }
}

/// Whether a text is this whole number, however it is written.
pub fn says(text: &str, number: Scalar) -> bool {
    text.parse::<Scalar>().is_ok_and(|given| given.to_whole() == number.to_whole())
}
