//! The bridges between tensors and memrefs, as they were in 2022 and as they are today.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::program::ir::{Arg, Effect, Insertion, Meaning, Reads};
use crate::program::machine::{Datum, Flow, Machine, Remark, Shown, Source, View};
use crate::program::read::{Reader, require};
use crate::program::types::{Kind, Type};
use crate::words::bytes;

/// `to_buffer`, and `to_memref`, which in 2022 had one type and could never be written through.
pub fn to_buffer(r: &mut Reader) -> Result<Meaning> {
    let (source, stated) = (r.operand()?, r.eat_word("read_only"));
    r.dictionary()?;
    r.expect(":")?;
    let first = r.ty()?;
    let (tensor, memref) = match first.kind {
        Kind::MemRef => (tensor_like(&first), first.clone()),
        _ => (first.clone(), r.then("to", Kind::MemRef)?),
    };
    let read_only = stated || r.attributes.has("read_only");
    let is_old = first.kind == Kind::MemRef && !read_only && r.op().name.ends_with("memref");
    let reads = if is_old { Reads::Lastingly } else { Reads::Yes };
    r.typed(source, &tensor, Effect { reads, writes: !read_only && !is_old, ..Effect::NONE })?;
    check_alike(r, &tensor, &memref)?;
    r.result(&memref);
    let lowered = memref.clone();
    let run = move |m: &mut Machine| {
        let (mut view, tensor) = (View::clone(&*m.view(source)?), m.op().value(source));
        let mut sentence =
            format!("{} is a **view** of the buffer of {}", m.result_name(), m.name(source));
        let buffer = &mut m.memory.buffers[view.buffer];
        // An argument is wherever the program first says that it is.
        if buffer.source == Source::Argument && buffer.space.is_none() {
            buffer.space = memref.attribute.clone();
        }
        let is_elsewhere = buffer.space != memref.attribute || buffer.source == Source::Scratch;
        if is_elsewhere || !has_layout(&view, &memref) {
            let new = m.lay_out(&memref, &view.sizes, Source::Allocated)?;
            let size = bytes(m.memory.copy(&view, &new)?.into());
            let reason = if is_elsewhere { "memory space" } else { "layout" };
            (sentence, view) = (
                format!(
                    "{} is a **copy** of {} ({size}), whose buffer has another {reason} than the type states",
                    m.result_name(),
                    m.name(source)
                ),
                new,
            );
        } else if m.has_new_buffer(source) {
            sentence = format!(
                "{} is a view of that copy, and may be written. With `read_only` there would be no copy",
                m.result_name()
            );
        } else {
            sentence += match () {
                () if is_old => ", and may only be read. Today the op is called `to_buffer`",
                () if read_only => ". With `read_only`, no copy is needed",
                () => ", and may be written, since nothing else needs the tensor",
            };
        }
        view.guard = (is_old || read_only).then_some(tensor);
        m.give(0, view);
        m.say(|_| sentence + ".")
    };
    Ok(Meaning::runs(run).lowers(move |l| {
        let mut buffer = l.at(source);
        let (has, wanted) = (buffer.ty.strided(), lowered.strided());
        let mut numbers = has
            .strides
            .iter()
            .chain([&has.offset])
            .zip(wanted.strides.iter().chain([&wanted.offset]));
        if !numbers.all(|(has, wanted)| wanted.is_none() || has == wanted)
            || buffer.ty.attribute != lowered.attribute
        {
            let ty = Type { attribute: lowered.attribute.clone(), ..buffer.ty.buffer(false) };
            buffer = l.duplicate_as(&buffer, ty, true);
        }
        l.define(lowered.clone(), format!("memref.cast {buffer} : {} to {lowered}", buffer.ty));
    }))
}

pub fn to_tensor(r: &mut Reader) -> Result<Meaning> {
    let (source, restrict, writable) =
        (r.operand()?, r.eat_word("restrict"), r.eat_word("writable"));
    let memref = r.colon(Kind::MemRef)?;
    let stated = r.eat_word("to").then(|| r.ty_of(Kind::Tensor)).transpose()?;
    let (restrict, writable) =
        (restrict || r.attributes.has("restrict"), writable || r.attributes.has("writable"));
    let is_old = stated.is_none() && !restrict;
    let tensor = stated.unwrap_or_else(|| tensor_like(&memref));
    r.typed(source, &memref, Effect::NONE)?;
    check_alike(r, &tensor, &memref)?;
    if tensor.encoding.is_some() {
        return r.give_up();
    }
    if !restrict && !is_old {
        r.note(r.head(), "One-Shot Bufferize refuses a `to_tensor` without `restrict`".to_owned());
    }
    r.result(&tensor).frozen = (!writable).then_some("comes from `to_tensor` without `writable`");
    let run = move |m: &mut Machine| {
        let view = m.view(source)?;
        let is_constant =
            m.memory.live(view.buffer)?.source == Source::Constant || view.guard.is_some();
        let rival = m
            .exposed
            .iter()
            .find(|(op, other)| *op != m.id && overlap(other, &view))
            .map(|(op, _)| m.program.ops[*op].line);
        let broken = match rival {
            Some(line) if restrict => Some(format!(
                "`restrict` promises that no other `to_tensor` exposes this memory, but line {line} does"
            )),
            _ if writable && is_constant => Some(
                "`writable` promises that this memory may be written, but it is read-only"
                    .to_owned(),
            ),
            _ => None,
        };
        if let Some(broken) = &broken {
            m.warn(format!("this promise is broken: {broken}"));
        }
        m.exposed.retain(|(op, _)| *op != m.id);
        m.exposed.push((m.id, View::clone(&view)));
        m.give(0, Datum::Dense(view));
        m.say(|m| {
            let (tensor, memref) = (m.result_name(), m.name(source));
            match broken {
                Some(broken) => format!("**A broken promise**, which MLIR does not check: {broken}."),
                None if is_old => format!("2022's documentation calls {tensor} an independent copy of {memref}, but once lowered it **shares** the memory."),
                None if writable => format!("{tensor} **shares** the memory of {memref}, and `writable` lets ops update it in place."),
                None => format!("{tensor} **shares** the memory of {memref}. Without `writable`, an op that updates it copies first."),
            }
        })
    };
    Ok(Meaning::runs(run).lowers(move |l| l.reuse(0, source)))
}

/// Adds to a step that writes to a memref both readings of a tensor that was made of its memory.
pub fn with_leaks(m: &Machine, written: &View, mut remark: Remark) -> Remark {
    let exposed =
        m.exposed.iter().rfind(|(_, view)| m.op().results.is_empty() && overlap(view, written));
    let Some(op) = exposed.map(|(op, _)| &m.program.ops[*op]) else { return remark };
    let tensor = op.results[0];
    remark.extra.push(Shown::new(tensor, "as documented: a copy"));
    remark.extra.push(Shown::live(tensor, "as lowered: shared"));
    remark.sentence += &format!(
        " That **shows through** in {}, which as a value should never change.",
        m.program.name(tensor)
    );
    remark
}

pub fn materialize(r: &mut Reader) -> Result<Meaning> {
    let source = r.operand()?;
    r.expect_word("in")?;
    let (restrict, writable, dest) = (r.eat_word("restrict"), r.eat_word("writable"), r.operand()?);
    let (types, results) = r.signature()?;
    let effects = [Effect::READ, Effect::update(0, false)].map(|effect| Effect {
        forced: true,
        elementwise: true,
        ..effect
    });
    r.all_typed(&[source, dest], &types, |nth| effects[nth])?;
    let (from, to) = (&types[0], &types[1]);
    require!(
        r,
        from.is_tensor() && from.may_match(to) && from.element == to.element,
        to.span,
        "the destination must have the shape and the elements of `{from}`"
    );
    if to.is_tensor() {
        require!(
            r,
            results[..] == types[1..] && !restrict && !writable,
            r.head(),
            "with a tensor as destination, the result has its type, and there is no `restrict` or `writable`"
        );
        r.result(&results[0]);
    } else {
        require!(
            r,
            writable && results.is_empty() && to.kind == Kind::MemRef,
            r.span(dest),
            "a memref as destination must be marked `writable`, and there is no result"
        );
    }
    if to.encoding.is_some() {
        return r.give_up();
    }
    r.op().insertion = to.is_tensor().then_some(Insertion { source, dest });
    Ok(Meaning::runs(move |m| run_materialize(m, source, dest)).lowers(move |l| {
        l.copy(&l.at(source), &l.at(dest));
        l.reuse(0, dest);
    }))
}

fn run_materialize(m: &mut Machine, source: Arg, dest: Arg) -> Flow {
    let (from, to) = (m.view(source)?, m.view(dest)?);
    m.require_sizes(&from.sizes, &to.sizes, |m| [m.name(source), m.name(dest)])?;
    let size = m.memory.copy(&from, &to)?;
    m.give(0, Datum::Dense(to));
    m.say(|m| match size {
        0 => format!(
            "{} is in the buffer of {} already, so there is **nothing to copy**.",
            m.name(source),
            m.name(dest)
        ),
        _ => format!(
            "{} is **copied** into the buffer of {} ({}).",
            m.name(source),
            m.name(dest),
            bytes(size.into())
        ),
    })
}

fn tensor_like(memref: &Type) -> Type {
    Type {
        ranked: memref.ranked,
        ..Type::shaped(Kind::Tensor, memref.sizes.clone(), memref.element.clone())
    }
}

fn check_alike(r: &Reader, tensor: &Type, memref: &Type) -> Result<()> {
    let alike = tensor.is_tensor()
        && (tensor.ranked, &tensor.sizes, &tensor.element)
            == (memref.ranked, &memref.sizes, &memref.element);
    require!(
        r,
        alike,
        memref.span,
        "`{tensor}` and `{memref}` must have the same shape and element type"
    );
    Ok(())
}

fn has_layout(view: &View, ty: &Type) -> bool {
    let Some(layout) = &ty.layout else {
        return !ty.ranked || view.addresses().eq(0..view.len() as usize);
    };
    let mut numbers =
        layout.strides.iter().zip(&view.strides).chain([(&layout.offset, &view.offset)]);
    numbers.all(|(stated, actual)| stated.is_none_or(|stated| stated == *actual))
}

fn overlap(a: &View, b: &View) -> bool {
    a.buffer == b.buffer && {
        let first: BTreeSet<usize> = a.addresses().take(1 << 16).collect();
        b.addresses().take(1 << 16).any(|address| first.contains(&address))
    }
}
