//! An op that we do not know, or a `...`. Its syntax is unknown too, so its operands are whatever
//! values it mentions, and its result types are guesses until something uses them.

use crate::error::Result;
use crate::program::ir::{Effect, Meaning, Operand, Role, ValueId};
use crate::program::read::Reader;
use crate::program::types::Type;
use crate::syntax::Cursor;

/// Reads from after the op's name. `results` is how many it has names for.
pub fn opaque(r: &mut Reader, results: usize) -> Result<Meaning> {
    let (name, head, start) = (r.op().name.clone(), r.head(), Cursor::clone(r));
    r.op().role = Role::Opaque;
    let mut signature = None;
    r.skip_statement(|r| {
        if r.sees(":") || (r.sees("->") && signature.is_none()) {
            signature = r.elsewhere(&Cursor::clone(r), types).ok().or(signature.take());
        }
        if r.sees_dictionary() {
            r.dictionary()
        } else if r.sees("{") {
            r.shrouded_region()
        } else {
            Ok(())
        }
    })?;
    let (taken, given) = signature.unwrap_or_default();
    add_operands(r, start, &taken);
    // A `...` on a line of its own may do anything to any tensor.
    if name == "..." && results == 0 {
        for value in r.tensors_in_scope() {
            add_operand(r, value, 0..0, true);
        }
    }
    for nth in 0..results {
        let guess = given.get(nth).or(given.last()).cloned().unwrap_or(Type::scalar("!unknown"));
        r.result(&Type { span: 0..0, ..guess }).guessed = true;
    }
    if name != "..." {
        r.note(
            head,
            format!(
                "we do not know `{name}` in this form, so its results and its effects are unknown"
            ),
        );
    }
    Ok(Meaning::default())
}

/// The types of the operands and of the results, as far as a signature's usual forms tell them.
fn types(r: &mut Reader) -> Result<(Vec<Type>, Vec<Type>)> {
    let taken = match r.eat(":") {
        true if r.sees("(") => r.list(["(", ")"], Reader::ty)?,
        true => r.types()?,
        false => Vec::new(),
    };
    let given = match () {
        () if r.sees("->") => r.arrow_types()?,
        () if r.eat_word("to") || r.eat_word("into") => r.types()?,
        () => taken.clone(),
    };
    Ok((taken, given))
}

/// Goes over the op's text again for the names of values.
fn add_operands(r: &mut Reader, mut cursor: Cursor, types: &[Type]) {
    let (end, mut braces, mut names) = (r.offset(), 0, Vec::new());
    while cursor.offset() < end {
        match cursor.skip_token() {
            ("{", _) => braces += 1,
            ("}", _) => braces -= 1,
            (name, mut span) if name.starts_with('%') && !cursor.sees("=") => {
                if cursor.sees("#") && cursor.offset() == span.end {
                    span.end = cursor.skip_token().1.end;
                }
                names.push((span, braces > 0));
            }
            _ => {}
        }
    }
    let own = names.iter().filter(|(_, captured)| !captured).count();
    for (nth, (span, captured)) in names.into_iter().enumerate() {
        let name = r.text(span.clone());
        let ty = types.get(nth).filter(|_| types.len() == own || nth == 0);
        let invented = |r: &mut Reader| {
            let value = r.invent(name, ty.unwrap_or(&Type::scalar("!unknown")));
            r.program.values[value].guessed = true;
            value
        };
        if let Some(value) =
            r.lookup(name).or_else(|| (r.is_bare() && !captured).then(|| invented(r)))
        {
            add_operand(r, value, span, captured);
        }
    }
}

fn add_operand(r: &mut Reader, value: ValueId, span: std::ops::Range<usize>, captured: bool) {
    r.op().operands.push(Operand { value, span, type_span: 0..0, effect: Effect::NONE, captured });
}
