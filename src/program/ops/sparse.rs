//! The ops of `sparse_tensor`, on the storage engine's own arrays.

use std::rc::Rc;

use crate::encoding::{Encoding, Preset};
use crate::error::Result;
use crate::program::ir::{Arg, Effect, Index, Meaning};
use crate::program::machine::{Cell, Datum, Flow, Halt, Machine, Remark, Source, Sparse, View};
use crate::program::read::{Reader, Usually, require};
use crate::program::types::{Kind, Type};
use crate::storage::{Array, Storage};
use crate::tensor::Entry;
use crate::words::{count, tuple};

/// `: type` of an operand that must be sparse.
pub fn sparse_type(r: &mut Reader, arg: Arg, effect: Effect) -> Result<(Type, Rc<Encoding>)> {
    let ty = r.colon(Kind::Tensor)?;
    r.typed(arg, &ty, effect)?;
    encoding(r, &ty).map(|encoding| (ty, encoding))
}

pub fn encoding(r: &Reader, ty: &Type) -> Result<Rc<Encoding>> {
    ty.encoding.clone().ok_or_else(|| {
        r.error(
            ty.span.clone(),
            format!("this op needs a sparse tensor, but `{ty}` has no sparse encoding"),
        )
    })
}

pub fn sparse(m: &Machine, arg: Arg) -> Flow<Rc<Sparse>> {
    m.sparse(arg)?.ok_or(Halt::Unknown)
}

fn format_of(ty: &Type) -> String {
    ty.encoding.as_ref().map_or("dense".to_owned(), |encoding| {
        Preset::of(encoding).map_or("sparse".to_owned(), |preset| preset.to_string())
    })
}

pub fn convert(r: &mut Reader) -> Result<Meaning> {
    let (source, from, to) = (r.operand()?, r.colon(Kind::Tensor)?, r.then("to", Kind::Tensor)?);
    r.typed(source, &from, Effect::READ)?;
    require!(
        r,
        from.ranked && to.ranked && from.may_match(&to),
        to.span,
        "a conversion cannot turn the shape of `{from}` into that of `{to}`"
    );
    r.result(&to);
    Ok(Meaning::runs(move |m| {
        let (entries, origin) = (m.entries(source)?, m.own_origin());
        m.require_type(source, &to)?;
        let entries: Vec<_> = entries
            .into_iter()
            .map(|entry| Entry { value: to.element.wrap(entry.value), ..entry })
            .collect();
        let len = count(
            entries.len() as u64,
            if from.encoding.is_some() { "stored value" } else { "nonzero" },
        );
        m.give_entries(&m.sizes(source), entries, origin)?;
        m.say(|m| {
            format!(
                "{} has {len}, which {} stores anew as **{}**.",
                m.name(source),
                m.result_name(),
                format_of(&to)
            )
        })
    }))
}

pub fn new(r: &mut Reader) -> Result<Meaning> {
    let source = r.operand()?;
    let from = r.dictionary().and_then(|()| r.expect(":")).and_then(|()| r.ty())?;
    let to = r.then("to", Kind::Tensor)?;
    r.typed(source, &from, Effect::NONE)?;
    encoding(r, &to)?;
    // MLIR's analysis takes the result for one without contents.
    r.result(&to).blank = true;
    Ok(Meaning::runs(move |m| {
        let origin = m.own_origin();
        let (datum, sentence) = match m.bind_tensor(&to, origin, Source::Allocated) {
            Ok(datum) => (datum, format!("is the open tensor, stored as **{}**", format_of(&to))),
            Err(halt) => {
                let (reason, brief) = match &halt {
                    Halt::Trouble(reason) => (&**reason, "the open tensor does not suit its type"),
                    _ => ("no tensor is open", "no tensor is open"),
                };
                m.warn(format!("{reason}, so this one is made up"));
                (m.make_up(m.op().results[0], &mut 1)?, format!("is made up, since {brief}"))
            }
        };
        m.give(0, datum);
        m.say(|m| format!("{} {sentence}.", m.result_name()))
    }))
}

/// `positions`, `coordinates` and `values`, also under their names of 2022.
pub fn array(r: &mut Reader) -> Result<Meaning> {
    let source = r.operand()?;
    let operand = r.eat(",").then(|| r.index(Usually::Small)).transpose()?.map(Index::Operand);
    let ((_, encoding), to) = (sparse_type(r, source, Effect::READ)?, r.then("to", Kind::MemRef)?);
    let key = if r.attributes.has("level") { "level" } else { "dimension" };
    let level = operand.or(r.attribute(key, |r| r.unsigned("a level"))?.map(Index::Literal));
    let at_level: fn(usize) -> Array = match r.op().name.rsplit('.').next() {
        Some("values") => |_| Array::Values,
        Some("indices" | "coordinates") => Array::Coordinates,
        _ => Array::Positions,
    };
    let is_values = at_level(0) == Array::Values;
    let depth = encoding.levels().len() as i64;
    require!(
        r,
        is_values || level.is_some(),
        r.head(),
        "say which level, as in `{{level = 1 : index}}`"
    );
    require!(
        r,
        level.and_then(Index::size).is_none_or(|level| level < depth),
        r.head(),
        "the tensor has only levels 0 to {}",
        depth - 1
    );
    require!(r, to.rank() == 1, to.span, "the result is a memref of rank 1");
    let element = r.value(source).ty.element.of_array(&encoding, at_level(0)).name;
    require!(
        r,
        to.element.name == element || (key == "dimension" && !is_values),
        to.span,
        "this array has elements of {element}"
    );
    r.result(&to);
    Ok(Meaning::runs(move |m| {
        let sparse = sparse(m, source)?;
        let level = level.map(|level| m.index(level)).transpose()?.unwrap_or(0) as usize;
        let Some(buffer) = sparse.buffer(at_level(level)) else {
            let empty = m.memory.allocate(&[0], &to.element, Source::Scratch)?;
            m.give(0, empty);
            return m.say(|m| {
                format!(
                    "Level {level} of {} stores no such array, so {} is empty.",
                    m.name(source),
                    m.result_name()
                )
            });
        };
        let view = View::row_major(buffer, 0, &[m.memory.buffers[buffer].len() as u64]);
        m.give(0, View { guard: Some(m.op().value(source)), ..view });
        m.say(|m| {
            format!(
                "{} is a **view** of one of the arrays that {} is stored in. Nothing is copied.",
                m.result_name(),
                m.name(source)
            )
        })
    }))
}

/// `number_of_entries` and `print`.
pub fn describe(r: &mut Reader) -> Result<Meaning> {
    let source = r.operand()?;
    let prints = r.op().name.ends_with("print");
    sparse_type(r, source, Effect::READ)?;
    if !prints {
        r.result(&Type::scalar("index"));
    }
    Ok(Meaning::runs(move |m| {
        let storage = Rc::clone(&sparse(m, source)?.storage);
        let len = storage.len(Array::Values);
        m.give(0, len as i64);
        m.printed.extend(prints.then(|| storage.to_string()));
        m.say(|m| match prints {
            true => format!(
                "This prints the arrays of {}, with {}.",
                m.name(source),
                count(len, "stored value")
            ),
            false => format!(
                "{} is **{len}**: the length of the values of {}, stored zeros included.",
                m.result_name(),
                m.name(source)
            ),
        })
    }))
}

/// Stores one entry in a sparse operand, which becomes the op's result, or else itself changes.
pub fn insert(m: &mut Machine, dest: Arg, cell: &[u64], new: Cell) -> Flow {
    let old = sparse(m, dest)?;
    let storage = Storage::clone(&old.storage).with_cell(
        cell,
        new.number().ok_or(Halt::Unknown)?,
        Sparse::LIMIT,
        &mut (),
    )?;
    let slot = storage.locate(cell, &mut ())?.pop().unwrap_or_default();
    if (slot as u64 + 1..storage.len(Array::Values))
        .any(|later| !storage.is_padding(Array::Values, later))
    {
        m.warn(format!("{} comes before an entry that is stored already; MLIR only appends, so it needs entries in storage order", tuple(cell)));
    }
    let (written, new_datum) = (m.op().result_or(dest), m.update_sparse(&old, storage)?);
    m.assign(written, new_datum);
    let slots = old.buffer(Array::Values).map(|buffer| (buffer, slot)).into_iter().collect();
    m.tell(|m| Remark {
        slots,
        ..Remark::new(format!(
            "**{new}** is stored for {}, in slot {slot} of the values.",
            m.element_name(written, cell)
        ))
        .touching(written, cell)
    })
}

/// MLIR 15's insertion, which changed the tensor and took level coordinates in a memref.
pub fn lex_insert(r: &mut Reader) -> Result<Meaning> {
    let (args, types) = r.typed_operands(|_| Effect::READ)?;
    let [dest, path, number] = args[..] else {
        return Err(r.error(r.head(), "this op takes a tensor, its indices and a value"));
    };
    encoding(r, &types[0])?;
    Ok(Meaning::runs(move |m| {
        let map = sparse(m, dest)?.storage.map().clone();
        let path: Option<Vec<u64>> =
            m.read(path)?.iter().map(|cell| cell.number()?.to_whole()?.try_into().ok()).collect();
        let path = path.ok_or(Halt::Unknown)?;
        let inside =
            path.len() == map.depth() && path.iter().zip(map.sizes()).all(|(at, size)| at < size);
        let cell = inside.then(|| map.cell(&path)).flatten().ok_or_else(|| {
            Halt::Trouble(format!("{} is not a cell of {}", tuple(&path), m.name(dest)))
        })?;
        let new = if types[2].kind == Kind::MemRef {
            m.read(number)?.pop().ok_or(Halt::Unknown)?
        } else {
            m.datum(number).cell()
        };
        insert(m, dest, &cell, new)
    }))
}

pub fn load(r: &mut Reader) -> Result<Meaning> {
    let (source, has_inserts) = (r.operand()?, r.eat_word("hasInserts"));
    let (ty, _) = sparse_type(r, source, Effect::VIEW)?;
    r.result(&ty);
    Ok(Meaning::runs(move |m| {
        m.give(0, Datum::Sparse(sparse(m, source)?));
        let done = if has_inserts {
            ", with its insertions finished and every segment closed"
        } else {
            ""
        };
        m.say(|m| {
            format!("{} is {}{done}. It keeps the same arrays.", m.result_name(), m.name(source))
        })
    }))
}
