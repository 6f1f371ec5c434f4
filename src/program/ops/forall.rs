//! The parallel loop, whose iterations insert into shared tensors.

use super::region::{body, carried, finish, tell_iteration};
use crate::error::Result;
use crate::program::ir::{BlockId, Index, Meaning};
use crate::program::machine::{Datum, Flow, Halt, Machine, cells, points};
use crate::program::read::{Reader, Usually, require};
use crate::program::types::{Type, plus};

pub fn forall(r: &mut Reader) -> Result<Meaning> {
    let variables =
        r.list(["(", ")"], |r| Ok((r.name("%", "a variable")?.1, Type::scalar("index"))))?;
    let (is_plain, rank) = (r.peek_word() == Some("in"), variables.len());
    let mut list = |before: &str, usually: Usually| match is_plain && before != "to" {
        true => Ok(vec![Index::Literal(usually as i64); rank]),
        false => r
            .expect(if is_plain { "in" } else { before })
            .and_then(|()| r.mixed(["(", ")"], usually))
            .map(|all| all.into_iter().map(|(index, _)| index).collect()),
    };
    let bounds: [Vec<Index>; 3] =
        [list("=", Usually::Start)?, list("to", Usually::Size)?, list("step", Usually::Small)?];
    require!(
        r,
        bounds.iter().all(|list| list.len() == rank),
        r.head(),
        "each list of bounds needs one number for each variable"
    );
    let header = r.since(r.program.ops[r.id].start);
    let (named, inits, types) = carried(r, "shared_outs")?;
    let block = body(r, &[variables, named].concat(), &types)?;
    let runs_once = |dim: usize| {
        let [from, to, step] = bounds.each_ref().map(|list| r.program.constant(r.id, list[dim]));
        plus(from, step).zip(to).is_some_and(|(next, to)| next >= to)
    };
    let repeats = !(0..rank).all(runs_once);
    (r.program.blocks[block].repeats, r.program.blocks[block].parallel) = (repeats, repeats);
    let lowered = inits.clone();
    let run = move |m: &mut Machine| {
        let [from, to, step] = bounds
            .each_ref()
            .map(|list| list.iter().map(|index| m.index(*index)).collect::<Flow<Vec<i64>>>());
        let (from, to, step) = (from?, to?, step?);
        if step.iter().any(|step| *step < 1) {
            return Err(Halt::Trouble("a loop's step must be positive".to_owned()));
        }
        let counts: Vec<u64> = (0..rank)
            .map(|dim| to[dim].max(from[dim]).abs_diff(from[dim]).div_ceil(step[dim] as u64))
            .collect();
        for (nth, turn) in (0..).zip(points(&counts)) {
            let at: Vec<i64> =
                (0..rank).map(|dim| from[dim] + turn[dim] as i64 * step[dim]).collect();
            m.bind(block, at.iter().map(|at| Datum::from(*at)).chain(m.data(&inits)).collect());
            tell_iteration(m, block, &at, nth, cells(&counts))?;
            m.resume(block)?;
        }
        finish(m, m.data(&inits))
    };
    Ok(Meaning::runs(run).lowers(move |l| {
        for (nth, init) in lowered.iter().enumerate() {
            l.bind(l.program.blocks[block].arguments[rank + nth], l.at(*init));
            l.reuse(nth, *init);
        }
        l.braced(l.echo(header.clone()), |l| l.ops(block));
    }))
}

pub fn in_parallel(r: &mut Reader) -> Result<Meaning> {
    let block = r.region(&[])?;
    r.dictionary()?;
    r.program.blocks[block].simultaneous = true;
    Ok(Meaning::runs(move |m| spare_sources(m, block).and_then(|()| m.resume(block)).map(drop))
        .lowers(move |l| l.ops(block)))
}

/// Sets aside each source that an earlier insertion into another tensor could overwrite. MLIR's
/// analysis sees no conflict there, and its code would read the new contents.
fn spare_sources(m: &mut Machine, block: BlockId) -> Flow {
    let ops = &m.program.ops;
    let insertions: Vec<_> = m.program.blocks[block]
        .ops
        .iter()
        .filter_map(|id| Some((*id, ops[*id].insertion?)))
        .collect();
    for (nth, &(id, insertion)) in insertions.iter().enumerate() {
        let [source, dest] = [insertion.source, insertion.dest].map(|arg| ops[id].value(arg));
        let mut earlier = insertions[..nth].iter().map(|(id, it)| ops[*id].value(it.dest));
        let buffer = |value| {
            if let Datum::Dense(view) = m.datum_of(value) { Some(view.buffer) } else { None }
        };
        if earlier.any(|earlier| earlier != dest && buffer(earlier) == buffer(source)) {
            m.warn(format!(
                "MLIR's decisions let an earlier insertion overwrite {}, so we copy it first",
                m.program.name(source)
            ));
            let (copy, _) = m.duplicate(&m.datum_of(source).clone(), source, true)?;
            m.spared.insert(id, (insertion.source.0, copy));
        }
    }
    Ok(())
}
