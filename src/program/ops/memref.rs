//! Memory that the program manages itself.

use super::bufferization::with_leaks;
use super::create::{check_dynamic, elements, fill};
use super::element::kind_of;
use crate::error::Result;
use crate::program::ir::{Effect, Global, Meaning};
use crate::program::machine::{Halt, Machine, Remark, Source};
use crate::program::read::{Reader, Usually, require};
use crate::program::types::Kind;
use crate::syntax::Cursor;
use crate::words::{bytes, count};

/// Any memref that an op may write to.
const WRITE: Effect = Effect { writes: true, ..Effect::NONE };

pub fn alloc(r: &mut Reader) -> Result<Meaning> {
    let dynamic = r.list(["(", ")"], |r| r.index(Usually::Size))?;
    r.indices(["[", "]"], Usually::Small)?;
    let ty = r.colon(Kind::MemRef)?;
    check_dynamic(r, &ty, dynamic.len())?;
    r.result(&ty);
    Ok(Meaning::runs(move |m| {
        let view = m
            .sizes_of(&ty, &dynamic)
            .and_then(|sizes| m.lay_out(&ty, &sizes, Source::Allocated))?;
        let len = count(m.memory.buffers[view.buffer].len() as u64, "element");
        m.give(0, view);
        m.say(|m| format!("{} is a new buffer of {len}, all **uninitialised**.", m.result_name()))
    }))
}

/// `memref.dealloc`, `bufferization.dealloc_tensor` and `sparse_tensor.release`.
pub fn dealloc(r: &mut Reader) -> Result<Meaning> {
    let (kind, freed) = (kind_of(r), r.operand()?);
    r.colon(kind).and_then(|ty| r.typed(freed, &ty, Effect::NONE))?;
    let run = move |m: &mut Machine| {
        for buffer in m.datum(freed).buffers().ok_or(Halt::Unknown)? {
            if m.memory.live(buffer)?.source == Source::Constant {
                return Err(Halt::Trouble(
                    "this memory is constant, so freeing it is undefined behaviour".to_owned(),
                ));
            }
            m.memory.buffers[buffer].freed = Some(m.op().line);
        }
        m.say(|m| {
            format!("The memory of {} is **freed**. Every view of it now dangles.", m.name(freed))
        })
    };
    Ok(Meaning::runs(run)
        .lowers(move |l| l.emit(format!("memref.dealloc {} : {}", l.at(freed), l.at(freed).ty))))
}

pub fn copy(r: &mut Reader) -> Result<Meaning> {
    let (source, target) = (r.operand()?, r.expect(",").and_then(|()| r.operand())?);
    let (from, to) = (r.colon(Kind::MemRef)?, r.then("to", Kind::MemRef)?);
    r.all_typed(&[source, target], &[from.clone(), to.clone()], |nth| [Effect::READ, WRITE][nth])?;
    require!(
        r,
        from.may_match(&to) && from.element == to.element,
        to.span,
        "a copy needs the same shape and element type on both sides, but `{from}` is not like `{to}`"
    );
    Ok(Meaning::runs(move |m| {
        let (from, to) = (m.view(source)?, m.view(target)?);
        m.require_sizes(&from.sizes, &to.sizes, |m| [m.name(source), m.name(target)])?;
        let size = m.memory.copy(&from, &to)?;
        m.tell(|m| {
            let sentence = format!(
                "{} is **copied** into {} ({}).",
                m.name(source),
                m.name(target),
                bytes(size.into())
            );
            with_leaks(m, &to, Remark::new(sentence))
        })
    }))
}

pub fn clone(r: &mut Reader) -> Result<Meaning> {
    let (source, from, to) = (r.operand()?, r.colon(Kind::MemRef)?, r.then("to", Kind::MemRef)?);
    r.typed(source, &from, Effect::READ)?;
    require!(r, from.may_match(&to), to.span, "a clone has the shape of `{from}`");
    r.result(&to);
    Ok(Meaning::runs(move |m| {
        m.require_cells(source)?;
        m.require_type(source, &to)?;
        let (new, _) = m.duplicate(&m.datum(source).clone(), m.op().value(source), true)?;
        m.give(0, new);
        m.say(|m| {
            format!("{} is a **copy** of {} in a new buffer.", m.result_name(), m.name(source))
        })
    }))
}

/// `memref.global "private" constant @name : type = dense<...>`, from its first word.
pub fn global(r: &mut Reader) -> Result<Global> {
    r.skip_token();
    if r.sees("\"") {
        r.skip_token();
    }
    let (constant, name) = (r.eat_word("constant"), r.name("@", "the global's name")?.0.to_owned());
    let ty = r.colon(Kind::MemRef)?;
    require!(r, ty.static_sizes().is_some(), ty.span, "a global's type has every size written out");
    let literal = (r.eat("=") && !r.eat_word("uninitialized")).then(|| Cursor::clone(r));
    let elements = literal.map(|literal| elements(r, &literal, &ty)).transpose()?;
    if elements.is_some() {
        r.skip_token();
        r.skip_group()?;
    }
    r.dictionary().map(|()| Global { name, ty, constant, elements })
}

pub fn get_global(r: &mut Reader) -> Result<Meaning> {
    let (name, ty) = (r.name("@", "a global's name")?.0.to_owned(), r.colon(Kind::MemRef)?);
    r.dictionary()?;
    r.result(&ty);
    Ok(Meaning::runs(move |m| {
        let is_it = |global: &&Global| global.name == name && global.ty == ty;
        let global = m.program.globals.iter().find(is_it).ok_or(Halt::Unknown)?;
        if !m.globals.contains_key(&name) {
            let (origin, source) =
                (m.own_origin(), if global.constant { Source::Constant } else { Source::Argument });
            let datum = match &global.elements {
                Some(elements) => fill(m, &ty, elements, origin, source)?,
                None => m.lay_out(&ty, &ty.static_sizes().unwrap_or_default(), source)?.into(),
            };
            m.globals.insert(name.clone(), datum);
        }
        m.give(0, m.globals[&name].clone());
        m.say(|m| {
            format!(
                "{} is the {} `{name}`.",
                m.result_name(),
                if global.constant { "constant" } else { "global" }
            )
        })
    }))
}
