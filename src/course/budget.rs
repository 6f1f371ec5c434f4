//! Find an encoding under so many bytes.

use fastrand::Rng;

use super::exercise::Question;
use super::matrix::Matrix;
use super::{Input, Layout, Marked, Mistake, Table};
use crate::encoding::{Encoding, Preset, Spelling, Width};
use crate::error::Result;
use crate::limits::MemoryLimit;
use crate::storage::{Array, CoordinateList, Cost};
use crate::tensor::{Entry, Shape, Tensor};
use crate::words::{capitalised, count};

const SIDE: u64 = 8;

pub struct Budget {
    /// The matrix in CSR at a common width, which is where the reader starts.
    matrix: Matrix,
    best: Encoding,
    /// The least number of bytes that is too many.
    limit: u128,
}

impl Budget {
    /// Draws entries in a pattern. That is fair if narrowing CSR's widths is not enough.
    pub fn new(rng: &mut Rng, turn: usize) -> Result<Option<Self>> {
        let (shape, [a, b, c]) = (Shape::new([SIDE; 2])?, [(); 3].map(|()| rng.u64(..SIDE)));
        let mut entries = Vec::new();
        for (i, j) in (0..SIDE * SIDE).map(|flat| (flat / SIDE, flat % SIDE)) {
            let is_entry = match turn % 4 {
                0 => [a, b].contains(&i) && rng.bool(),
                1 => {
                    [(a, b), (b, c), (c, a)].iter().any(|at| (at.0 / 2, at.1 / 2) == (i / 2, j / 2))
                }
                2 => [a, b].contains(&j) && rng.bool(),
                _ => i == j || i + a % 2 == j + b % 2,
            };
            entries.extend(is_entry.then(|| Entry::new([i, j], rng.i64(1..=9))));
        }
        let start = Preset::Csr.encoding(2)?.with_widths(Width::holding(32), Width::holding(32));
        let matrix = Matrix::new(shape, entries, &start)?;
        let narrowed = |preset: Preset| {
            let encoding = preset.encoding(2).ok()?;
            let cost = cost(&matrix.tensor, &encoding).ok()?;
            let [positions, coordinates] = cost.narrowest;
            Some((cost.bytes_at(cost.narrowest), encoding.with_widths(positions, coordinates)))
        };
        let best = Preset::ALL.into_iter().filter_map(narrowed).min_by_key(|(bytes, _)| *bytes);
        let found = best.zip(narrowed(Preset::Csr)).filter(|((least, _), (csr, _))| least < csr);
        Ok(found.filter(|_| matrix.tensor.len() >= 6).map(|((least, best), (csr, _))| Self {
            matrix,
            best,
            limit: (least + csr).div_ceil(2),
        }))
    }

    /// The matrix in the reader's encoding, and its cost.
    fn stored(&self, text: &str) -> Result<(Matrix, Cost)> {
        let (tensor, encoding) = (&self.matrix.tensor, Spelling::parse(text, Some(2))?.encoding);
        encoding.check_rank(2)?;
        let list = CoordinateList::new(tensor, &encoding, tensor.element(), LIMIT, &mut ())?;
        let cost = list.cost();
        Ok((Matrix { tensor: tensor.clone(), storage: list.build(&mut ())? }, cost))
    }
}

impl Question for Budget {
    fn task(&self) -> String {
        format!(
            "Store this matrix of `f64` values in **under {} bytes**. You may change the levels, their order and the widths.",
            self.limit
        )
    }

    fn tables(&self) -> Vec<Table> {
        let slots = vec![self.matrix.storage.encoding().multiline()];
        let title = "Encoding".to_owned();
        let encoding = Table { title, layout: Layout::Lines, input: Input::Type, slots };
        vec![self.matrix.grid(Input::Read), encoding]
    }

    fn solution(&self) -> Vec<String> {
        vec![self.best.multiline()]
    }

    fn mark(&self, answer: &[String]) -> Marked {
        let (matrix, cost) = (self.stored(&answer[0]))
            .map_err(|error| Mistake::at(0, capitalised(&format!("{error}.")), None))?;
        let [positions, coordinates, values] = cost.bytes_by_sort();
        let sum = format!(
            "That takes {}: {positions} for positions, {coordinates} for coordinates and {values} for values.",
            count(cost.bytes(), "byte")
        );
        if cost.bytes() < self.limit {
            return Ok(sum);
        }
        // The slot at which the arrays, laid end to end, use up the budget.
        let mut spent = 0;
        let over = matrix.slots().into_iter().find(|(array, _)| {
            let own = cost.arrays.iter().filter(|own| own.array == *array);
            spent += own.map(|own| u128::from(own.slot_bytes)).sum::<u128>();
            spent >= self.limit
        });
        let padding = cost.stored().saturating_sub(cost.entries.into());
        let advice = match cost.bytes_at(cost.narrowest) {
            narrow if narrow < cost.bytes() => {
                "Narrower widths would hold the same numbers.".into()
            }
            _ if padding > 0 => {
                format!("Padding takes {} of `{}`.", count(padding, "slot"), Array::Values)
            }
            _ => "Look at where the entries are: other levels could say that more briefly.".into(),
        };
        let step = over.and_then(|(array, slot)| matrix.writing(array, slot));
        Err(Mistake::at(0, format!("{sum} {advice}"), step))
    }
}

/// Far more than any budget, and little enough that huge blocks cannot stall the page.
const LIMIT: MemoryLimit = MemoryLimit(1 << 20);

fn cost(tensor: &Tensor, encoding: &Encoding) -> Result<Cost> {
    CoordinateList::new(tensor, encoding, tensor.element(), LIMIT, &mut ()).map(|list| list.cost())
}
