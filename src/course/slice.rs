//! Place this slice.

use std::rc::Rc;

use fastrand::Rng;

use super::exercise::{Question, program_figure};
use super::sheet::picking;
use super::{Input, Layout, Marked, Mistake, Table};
use crate::error::Result;
use crate::program::{Run, Snippet, Study, Surroundings};
use crate::tensor::{Shape, Slice};
use crate::words::join;

const SHAPE: [u64; 2] = [5, 7];

pub struct Place {
    shape: Shape,
    slice: Slice,
    run: Run,
}

impl Place {
    pub fn new(rng: &mut Rng) -> Result<Self> {
        let sizes = [2, rng.u64(2..=3)];
        let strides = [rng.u64(1..=3), rng.u64(if sizes[1] == 2 { 2..=3 } else { 1..=2 })];
        let offsets = [0, 1].map(|dim| rng.u64(..SHAPE[dim] - (sizes[dim] - 1) * strides[dim]));
        let lists =
            join([offsets, sizes, strides].map(|list| format!("[{}]", join(list, ", "))), " ");
        let [small, big] = [sizes, SHAPE].map(|sizes| format!("tensor<{}xi32>", join(sizes, "x")));
        let text =
            format!("%r = tensor.insert_slice %s into\n    %t{lists}\n    : {small} into {big}");
        let signed = |list: [u64; 2]| list.map(u64::cast_signed).into();
        Ok(Self {
            shape: Shape::new(SHAPE)?,
            slice: Slice {
                offsets: signed(offsets),
                sizes: sizes.into(),
                strides: signed(strides),
            },
            run: Run::new(Rc::new(Study::new(&Snippet::new(text))?), Surroundings::default()),
        })
    }

    fn text(&self) -> &str {
        &self.run.study.snippet().text
    }

    fn covers(&self, flat: usize) -> bool {
        self.slice.covers(&self.shape.unflatten(flat as u64))
    }

    fn grid(&self) -> Table {
        let cells = vec![""; self.shape.cells() as usize];
        Table::new("%r", Layout::Grid(self.shape[1] as usize), Input::PickMany, cells)
    }

    /// The step at which an element lands in a cell or, failing that, nearest to it.
    fn landing(&self, flat: usize) -> usize {
        let cell = self.shape.unflatten(flat as u64);
        let distance = |step: &usize| {
            let cards = self.run.step(*step).cards;
            let lit = cards.iter().filter(|card| card.is_result).find_map(|card| card.lit);
            lit.map_or(u64::MAX, |(lit, _)| {
                let other = self.shape.unflatten(lit as u64);
                cell.iter().zip(other).map(|(a, b)| a.abs_diff(b)).sum()
            })
        };
        (0..=self.run.last()).min_by_key(distance).unwrap_or_default()
    }
}

impl Question for Place {
    fn task(&self) -> String {
        "Pick every cell of `%r` that comes from `%s`.".to_owned()
    }

    fn tables(&self) -> Vec<Table> {
        vec![Table::new("Program", Layout::Lines, Input::Read, self.text().lines()), self.grid()]
    }

    fn solution(&self) -> Vec<String> {
        picking(self.shape.cells() as usize, |flat| self.covers(flat))
    }

    fn mark(&self, answer: &[String]) -> Marked {
        let Some(at) = (0..answer.len()).find(|at| answer[*at].is_empty() == self.covers(*at))
        else {
            let [rows, columns] = [0, 1].map(|dim| {
                join((0..self.slice.sizes[dim]).map(|k| self.slice.along(dim, k)), ", ")
            });
            return Ok(format!("The slice takes rows {rows} and columns {columns}."));
        };
        let hint = format!(
            "{} element lands in {}. The lists are offsets, sizes and strides, and element `k` is at `offset + k × stride`.",
            if self.covers(at) { "An" } else { "No" },
            self.grid().name(at)
        );
        Err(Mistake::at(at, hint, Some(program_figure(self.text(), self.landing(at)))))
    }
}
