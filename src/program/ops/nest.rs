//! A linalg op as a nest of loops: how it runs, and how it is written on buffers.

use std::rc::Rc;

use super::bufferization::with_leaks;
use super::payload::Payload;
use crate::program::ir::{Arg, BlockId};
use crate::program::lower::{Lowering, one_line};
use crate::program::machine::{
    Cell, Datum, Flow, Halt, Machine, Remark, Sparse, View, cells, nonzeros,
};
use crate::program::types::{Element, Kind};
use crate::syntax::AffineExpr;
use crate::words::{grouped, join};

pub struct Nest {
    pub args: Vec<Arg>,
    pub inputs: usize,
    /// For each operand, its coordinates in terms of the loops.
    pub maps: Vec<Vec<AffineExpr>>,
    pub loops: usize,
    pub body: Body,
    /// Whether the payload uses each operand's element.
    pub reads: Vec<bool>,
    pub elements: Vec<Element>,
}

#[derive(Clone, Copy)]
pub enum Body {
    Region(BlockId),
    Named(Payload),
}

impl Nest {
    pub fn run(&self, m: &mut Machine) -> Flow {
        let shaped = |m: &mut Machine, arg: Arg| {
            if m.program.values[m.op().value(arg)].ty.kind == Kind::Scalar {
                Ok(None)
            } else {
                m.view(arg).map(Some)
            }
        };
        let views = self.args.iter().map(|arg| shaped(m, *arg)).collect::<Flow<Vec<_>>>()?;
        let (sizes, origin) = (self.loop_sizes(m)?, m.own_origin());
        if cells(&sizes).saturating_mul(self.args.len() as u64 + 2) > m.setup.budget.work / 2 {
            m.warn(format!("{} iterations are too many to compute here", grouped(cells(&sizes))));
            return Err(Halt::Unknown);
        }
        let outer = std::mem::replace(&mut m.point, vec![0; self.loops]);
        let ran: Flow = (0..cells(&sizes)).try_for_each(|_| {
            self.compute(m, &views, origin)?;
            // The last loop is the innermost.
            m.point.iter_mut().zip(&sizes).rev().any(|(at, size)| {
                *at = (*at + 1) % *size as i64;
                *at > 0
            });
            Ok(())
        });
        m.point = outer;
        ran?;
        for (nth, view) in
            views[self.inputs..].iter().flatten().enumerate().take(m.op().results.len())
        {
            let ty = m.result_type(nth);
            match m.sparse(self.args[self.inputs + nth])? {
                Some(old) => {
                    let entries = nonzeros(&view.sizes, m.memory.read(view)?)?;
                    let storage = Sparse::build(ty, &view.sizes, entries)?;
                    m.update_sparse(&old, storage).map(|new| m.give(nth, new))?;
                }
                None => m.give(nth, Datum::Dense(Rc::clone(view))),
            }
        }
        m.tell(|m| {
            let remark = Remark::new(self.sentence(m));
            match views.last() {
                Some(Some(view)) => with_leaks(m, view, remark),
                _ => remark,
            }
        })
    }

    /// Each loop is as long as the first dimension that it indexes alone, and the others must agree.
    fn loop_sizes(&self, m: &mut Machine) -> Flow<Vec<u64>> {
        let indexed = self.args.iter().zip(&self.maps).flat_map(|(arg, map)| {
            map.iter().enumerate().map(move |(dim, expr)| (*arg, dim, expr))
        });
        let size = |at: usize| {
            indexed
                .clone()
                .find(|(.., expr)| **expr == AffineExpr::Dim(at))
                .map(|(arg, dim, _)| m.datum(arg).sizes()[dim])
        };
        let sizes: Vec<u64> = (0..self.loops)
            .map(size)
            .collect::<Option<_>>()
            .filter(|_| !self.maps.is_empty())
            .ok_or(Halt::Unknown)?;
        for (arg, map) in self.args.iter().zip(&self.maps).filter(|(_, map)| !map.is_empty()) {
            let found = m.sizes(*arg);
            let wanted: Vec<u64> = map
                .iter()
                .zip(&found)
                .map(|(expr, own)| {
                    if let AffineExpr::Dim(at) = expr {
                        sizes.get(*at).copied().unwrap_or(0)
                    } else {
                        *own
                    }
                })
                .collect();
            m.require_sizes(&found, &wanted, |m| {
                [m.name(*arg), "the shape that the other operands call for".to_owned()]
            })?;
        }
        Ok(sizes)
    }

    fn compute(&self, m: &mut Machine, views: &[Option<Rc<View>>], origin: u8) -> Flow {
        let (mut places, mut given) =
            (Vec::with_capacity(views.len()), Vec::with_capacity(views.len()));
        for (nth, (view, &arg)) in views.iter().zip(&self.args).enumerate() {
            let Some(view) = view else {
                places.push(Vec::new());
                given.push(Cell { origin, ..m.datum(arg).cell() });
                continue;
            };
            let cell: Option<Vec<i64>> =
                self.maps[nth].iter().map(|expr| expr.evaluate(&m.point, &[])).collect();
            places.push(m.inside(arg, &cell.ok_or(Halt::Unknown)?)?);
            given.push(if self.reads[nth] {
                m.memory.load(view, &places[nth])?
            } else {
                Cell::UNKNOWN
            });
            m.warn_if_blank(arg, given[nth]);
        }
        let computed = match self.body {
            Body::Named(payload) => vec![payload.apply(&given, &self.elements, origin)],
            Body::Region(block) => m
                .compute(block, given.into_iter())?
                .into_iter()
                .map(|cell| Cell { origin, ..cell })
                .collect(),
        };
        let outputs = views
            .iter()
            .zip(&places)
            .skip(self.inputs)
            .filter_map(|(view, place)| Some((view.as_ref()?, place)));
        outputs
            .zip(computed.into_iter().chain([Cell::UNKNOWN]))
            .try_for_each(|((view, place), cell)| m.memory.store(view, place, cell))
    }

    fn sentence(&self, m: &Machine) -> String {
        let (ins, outs) = self.args.split_at(self.inputs);
        let names = |args: &[Arg]| join(args.iter().map(|arg| m.name(*arg)), " and ");
        let target = if m.op().results.is_empty() { names(outs) } else { m.result_name() };
        let what = match &*m.op().name {
            "linalg.fill" => format!("{target} has **{}** in every cell", m.datum(ins[0]).cell()),
            name if ins.is_empty() => format!("`{name}` computes {target}"),
            name => format!("`{name}` computes {target} from {}", names(ins)),
        };
        match (m.op().results.is_empty(), self.reads[self.inputs..].contains(&true)) {
            (true, _) => format!("{what}."),
            (false, true) => format!("{what}, starting from the contents of {}.", names(outs)),
            _ if outs.iter().all(|out| ins.iter().any(|arg| m.name(*arg) == m.name(*out))) => {
                format!("{what}. {} is its destination too.", names(outs))
            }
            (false, false) => format!("{what}. {} gives only its shape and a buffer.", names(outs)),
        }
    }

    pub fn lower(&self, l: &mut Lowering, header: std::ops::Range<usize>) {
        let mut text = l.echo(header.clone());
        match self.body {
            Body::Named(_) => l.emit(text),
            Body::Region(block) => {
                let arguments =
                    l.program.blocks[block].arguments.iter().map(|value| l.place(*value));
                let arguments = join(arguments.map(|place| format!("{place}: {}", place.ty)), ", ");
                let is_labelled = l.op().name == "linalg.generic";
                if !is_labelled {
                    text += &format!(" ({arguments})");
                }
                l.braced(one_line(&text), |l| {
                    if is_labelled {
                        l.emit(format!("^bb0({arguments}):"));
                    }
                    l.block(block, |l, _| l.keep());
                });
            }
        }
        self.args[self.inputs..].iter().enumerate().for_each(|(nth, arg)| l.reuse(nth, *arg));
    }
}
