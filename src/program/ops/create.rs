//! The ops that make a tensor in a buffer of its own.

use std::rc::Rc;

use crate::error::Result;
use crate::program::ir::{Arg, Effect, Meaning};
use crate::program::lower::{Line, Lowering, one_line};
use crate::program::machine::{Cell, Content, Datum, Flow, Machine, Source, Sparse, cells, points};
use crate::program::read::{Reader, Usually, require};
use crate::program::types::{Kind, Type};
use crate::syntax::{Cursor, Elements, TypedNumber};
use crate::tensor::Scalar;
use crate::words::{bytes, count};

pub fn constant(r: &mut Reader) -> Result<Meaning> {
    r.dictionary()?;
    let start = r.offset();
    let (ty, elements) = r.unaliased(|r| {
        if r.peek_word().is_none_or(|word| word == "true" || word == "false") {
            let TypedNumber { value, element } = TypedNumber::parse(r)?;
            return Ok((Type::scalar(&element), Elements::Splat(value)));
        }
        let literal = Cursor::clone(r);
        r.skip_token();
        r.skip_group()?;
        r.expect(":")?;
        let ty = r.ty()?;
        elements(r, &literal, &ty).map(|elements| (ty, elements))
    })?;
    let (literal, result) = (r.since(start), r.result(&ty));
    result.frozen = Some("is a constant");
    if let (Kind::Scalar, Elements::Splat(number)) = (ty.kind, &elements) {
        let content = Content::Known(ty.element.wrap(*number));
        result.constant = ty.element.bits.and(number.to_whole());
        return Ok(Meaning::runs(move |m| {
            m.give(0, Datum::Scalar(Cell { content, origin: 0 }));
            Ok(())
        }));
    }
    let is_dense = ty.is_dense_tensor();
    let meaning = Meaning::runs(move |m| {
        let (origin, sizes) = (m.own_origin(), ty.static_sizes().unwrap_or_default());
        let datum = match &elements {
            Elements::Sparse(entries) if ty.encoding.is_some() => m.store_sparse(
                Sparse::build(&ty, &sizes, entries.clone())?.into(),
                &ty,
                origin,
                Source::Constant,
            )?,
            _ => fill(m, &ty, &elements, origin, Source::Constant)?,
        };
        m.give(0, datum);
        if ty.is_tensor() {
            m.say(|m| format!("{} is a constant. Its buffer may not be written.", m.result_name()))
        } else {
            Ok(())
        }
    });
    Ok(meaning.lowers_if(is_dense, move |l| lower_constant(l, literal.clone())))
}

/// Reads the literal at `literal`, now that its type is known.
pub fn elements<'a>(r: &mut Reader<'a>, literal: &Cursor<'a>, ty: &Type) -> Result<Elements> {
    let sizes = ty.static_sizes().filter(|_| ty.kind != Kind::Scalar);
    let sizes = sizes
        .ok_or_else(|| r.error(ty.span.clone(), "a constant's type has every size written out"))?;
    r.elsewhere(literal, |r| Elements::parse(r, &sizes, &ty.element.name, false))
}

/// A value of a static type with the elements of a literal.
pub fn fill(
    m: &mut Machine,
    ty: &Type,
    elements: &Elements,
    origin: u8,
    source: Source,
) -> Flow<Datum> {
    let sizes = ty.static_sizes().unwrap_or_default();
    let known = |number: Scalar| Cell::known(ty.element.wrap(number), origin);
    let all: Box<dyn Iterator<Item = Cell>> = match elements {
        Elements::Splat(number) => Box::new(std::iter::repeat(known(*number))),
        Elements::Dense(numbers) => Box::new(numbers.iter().copied().map(known)),
        Elements::Elided => Box::new(std::iter::repeat(Cell::UNKNOWN)),
        Elements::Sparse(entries) => {
            let view = m.scatter(&sizes, &[], &ty.element, origin, Source::Scratch)?;
            entries
                .iter()
                .rev()
                .try_for_each(|entry| m.memory.store(&view, &entry.cell, known(entry.value)))?;
            Box::new(m.memory.read(&view)?.into_iter())
        }
    };
    m.filled(ty, &sizes, all, source)
}

fn lower_constant(l: &mut Lowering, literal: std::ops::Range<usize>) {
    let (ty, name) = (l.result_type().buffer(false), format!("@__constant_{}", l.id));
    let text = one_line(&l.program.text[literal]);
    let literal = text
        .rsplit_once('>')
        .and_then(|(rest, _)| rest.rsplit_once(':'))
        .map_or(&*text, |(literal, _)| literal.trim());
    l.globals.push(Line {
        text: format!("memref.global \"private\" constant {name} : {ty} = {literal}"),
        source: Some(l.op().line),
    });
    l.define(ty.clone(), format!("memref.get_global {name} : {ty}"));
}

/// Checks that there is an operand for each `?`.
pub fn check_dynamic(r: &Reader, ty: &Type, given: usize) -> Result<()> {
    let needed = ty.sizes.iter().filter(|size| size.is_none()).count();
    require!(r, ty.ranked, ty.span, "this op needs a type with a rank");
    require!(
        r,
        given == needed,
        ty.span,
        "`{ty}` needs {}, one for each `?`, but there are {given}",
        count(needed as u64, "size operand")
    );
    Ok(())
}

pub fn names(l: &Lowering, args: &[Arg]) -> Vec<String> {
    args.iter().map(|arg| l.at(*arg).name).collect()
}

/// `tensor.empty` and `bufferization.alloc_tensor`.
pub fn empty(r: &mut Reader) -> Result<Meaning> {
    let dynamic = r.list(["(", ")"], |r| r.index(Usually::Size))?;
    let copy = r
        .eat_word("copy")
        .then(|| r.list(["(", ")"], Reader::operand))
        .transpose()?
        .and_then(|mut all| all.pop());
    if r.eat_word("size_hint") {
        r.expect("=")?;
        r.index(Usually::Size)?;
    }
    let ty = r.colon(Kind::Tensor)?;
    let space: Option<Rc<str>> = r.attribute("memory_space", |r| Ok(r.skip_token().0.into()))?;
    match copy {
        Some(copy) => {
            require!(
                r,
                dynamic.is_empty(),
                r.span(copy),
                "`copy` supplies the sizes, so leave out the size operands"
            );
            r.typed(copy, &ty, Effect::READ)?;
        }
        None => check_dynamic(r, &ty, dynamic.len())?,
    }
    r.result(&ty).blank = copy.is_none();
    let (lowered, lowered_space) = (dynamic.clone(), space.clone().filter(|space| &**space != "0"));
    let run = move |m: &mut Machine| {
        let (origin, first) = (m.own_origin(), m.memory.buffers.len());
        let copied = match (copy, &ty.encoding) {
            (Some(copy), _) => {
                let (new, copied) =
                    m.duplicate(&m.datum(copy).clone(), m.op().value(copy), true)?;
                m.give(0, new);
                copied.zip(Some(copy))
            }
            (None, Some(_)) => {
                let sizes = m.sizes_of(&ty, &dynamic)?;
                m.give_entries(&sizes, Vec::new(), origin)?;
                None
            }
            (None, None) => {
                let sizes = m.sizes_of(&ty, &dynamic)?;
                m.give_new(&sizes)?;
                None
            }
        };
        let inherited = m.memory.buffers.get(first).and_then(|buffer| buffer.space.clone());
        m.memory.buffers[first..]
            .iter_mut()
            .for_each(|buffer| buffer.space = space.clone().or(inherited.clone()));
        m.say(|m| {
            let place = match (&space, inherited) {
                _ if m.op().name == "tensor.empty" => String::new(),
                (Some(space), _) => format!(" in memory space {space}, as stated"),
                (None, Some(space)) => format!(" in memory space {space}, that of the copied tensor"),
                (None, None) => " in the default memory space".to_owned(),
            };
            let name = m.result_name();
            match copied {
                Some((size, copy)) => format!("{name} gets a new buffer{place}, and {} is **copied** into it ({}).", m.name(copy), bytes(size.into())),
                None if ty.encoding.is_some() => format!("{name} is a sparse tensor with no entries."),
                None => format!("{name} gets a new buffer{place}. It has a shape but **no contents**, not even zeros."),
            }
        })
    };
    Ok(Meaning::runs(run).lowers(move |l| {
        let source = copy.map(|copy| l.at(copy));
        let attribute = lowered_space.clone().or_else(|| source.as_ref()?.ty.attribute.clone());
        let sizes = source.as_ref().map_or_else(Vec::new, |source| l.sizes(source));
        let new = l.allocate(
            Type { attribute, ..l.result_type().buffer(false) },
            [sizes, names(l, &lowered)].concat(),
        );
        if let Some(source) = source {
            l.copy(&source, &new);
        }
    }))
}

pub fn from_elements(r: &mut Reader) -> Result<Meaning> {
    let (args, ty) = (r.operands()?, r.colon(Kind::Tensor)?);
    let sizes = ty
        .static_sizes()
        .filter(|sizes| cells(sizes) == args.len() as u64 && ty.encoding.is_none());
    let sizes = sizes.ok_or_else(|| {
        r.error(
            ty.span.clone(),
            format!("`{ty}` does not have {}", count(args.len() as u64, "element")),
        )
    })?;
    r.all_typed(&args, &vec![ty.of_element(); args.len()], |_| Effect::NONE)?;
    r.result(&ty);
    let (lowered, all) = (args.clone(), sizes.clone());
    let run = move |m: &mut Machine| {
        let (view, origin) = (m.give_new(&sizes)?, m.own_origin());
        m.memory.write(&view, m.data(&args).iter().map(|datum| Cell { origin, ..datum.cell() }))?;
        m.say(|m| {
            format!(
                "{} is made of {} in a new buffer.",
                m.result_name(),
                count(args.len() as u64, "number")
            )
        })
    };
    Ok(Meaning::runs(run).lowers(move |l| {
        let new = l.allocate(l.result_type().buffer(false), Vec::new());
        for (arg, cell) in lowered.iter().zip(points(&all)) {
            let indices: Vec<String> =
                cell.iter().map(|at| l.named_index(at.to_string())).collect();
            l.emit(format!(
                "memref.store {}, {new}[{}] : {}",
                l.at(*arg),
                indices.join(", "),
                new.ty
            ));
        }
    }))
}

pub fn splat(r: &mut Reader) -> Result<Meaning> {
    let (number, dynamic, ty) =
        (r.operand()?, r.indices(["[", "]"], Usually::Size)?, r.colon(Kind::Tensor)?);
    r.typed(number, &ty.of_element(), Effect::NONE)?;
    check_dynamic(r, &ty, dynamic.len())?;
    r.result(&ty);
    let lowered = dynamic.clone();
    let run = move |m: &mut Machine| {
        let (sizes, cell) =
            (m.sizes_of(&ty, &dynamic)?, Cell { origin: m.own_origin(), ..m.datum(number).cell() });
        m.give_new(&sizes).and_then(|view| m.memory.write(&view, std::iter::repeat(cell)))?;
        m.say(|m| format!("{} has **{cell}** in every cell of a new buffer.", m.result_name()))
    };
    Ok(Meaning::runs(run).lowers(move |l| {
        let (new, number) =
            (l.allocate(l.result_type().buffer(false), names(l, &lowered)), l.at(number));
        l.emit(format!("linalg.fill ins({number} : {}) outs({new} : {})", number.ty, new.ty));
    }))
}
