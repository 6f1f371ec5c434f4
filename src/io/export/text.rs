//! Matrix Market and extended FROSTT: a header, then a line for each entry.

use std::io::Write;

use super::{Export, unwritable};
use crate::error::Result;
use crate::parallel;
use crate::storage::cast;
use crate::tensor::{Chunk, ElementType, Scalar, Tensor};
use crate::words::join;

pub fn write(
    export: Export,
    tensor: &Tensor,
    element: ElementType,
    out: &mut dyn Write,
) -> Result<()> {
    let (rank, len, sizes) =
        (tensor.shape().rank(), tensor.len(), join(tensor.shape().iter(), " "));
    let field = if element.is_complex() {
        "complex"
    } else if element.is_integer() {
        "integer"
    } else {
        "real"
    };
    let header = match export {
        Export::Frostt => format!("# extended FROSTT format\n{rank} {len}\n{sizes}\n"),
        _ => format!(
            "%%MatrixMarket {} coordinate {field} general\n{sizes} {len}\n",
            if rank == 1 { "vector" } else { "matrix" }
        ),
    };
    out.write_all(header.as_bytes()).map_err(unwritable)?;
    // Each wave is spelled out while the one before is being written.
    let mut ready: Vec<Result<Vec<u8>>> = Vec::new();
    for wave in tensor.chunks().chunks(4 * parallel::threads()).chain([&[][..]]) {
        let before = std::mem::take(&mut ready);
        let spell = || ready = parallel::map(wave.iter().collect(), |chunk| lines(chunk, element));
        parallel::overlap(spell, || {
            before.into_iter().try_for_each(|text| out.write_all(&text?).map_err(unwritable))
        })?;
    }
    Ok(())
}

fn lines(chunk: &Chunk, element: ElementType) -> Result<Vec<u8>> {
    let mut text = Vec::with_capacity(chunk.len() * (8 * chunk.columns.len() + 24));
    let (mut wholes, mut reals) = (itoa::Buffer::new(), zmij::Buffer::new());
    let mut put = |number: &str, after: u8| {
        text.extend_from_slice(number.as_bytes());
        text.push(after);
    };
    for (slot, value) in cast(chunk, chunk.columns.len(), element)?.iter().enumerate() {
        chunk
            .columns
            .iter()
            .for_each(|column| put(wholes.format(column.get(slot as u64) + 1), b' '));
        match value {
            Scalar::Int(whole) => put(wholes.format(whole), b'\n'),
            Scalar::Real(real) => put(reals.format(real), b'\n'),
            Scalar::Complex(z) => [(z.re, b' '), (z.im, b'\n')]
                .into_iter()
                .for_each(|(part, after)| put(reals.format(part), after)),
        }
    }
    Ok(text)
}
