//! FROSTT: one entry per line, with coordinates from 1 and then the value. MLIR's *extended* form
//! starts with the rank and the number of entries, then a line of sizes. In the *plain* form each
//! size is the largest coordinate.
//!
//! ```
//! let read = |file: &str| sparsescope::io::read(file.as_bytes(), "t.tns", Default::default());
//! assert_eq!(read("1 2 3 0.5\n")?.tensor.shape()[..], [1, 2, 3]);
//! assert_eq!(read("3 1\n4 4 4\n1 2 3 0.5\n")?.tensor.shape()[..], [4, 4, 4]);
//! # Ok::<(), sparsescope::Error>(())
//! ```

use super::Loaded;
use super::body::Body;
use super::lines::{Line, Text};
use crate::error::{Result, refuse};
use crate::limits::MemoryLimit;
use crate::tensor::{Chunk, ElementType, Shape, Tensor, with_slice};

pub(super) fn read(mut text: Text, limit: MemoryLimit) -> Result<Loaded> {
    let mut lines = Vec::new();
    for _ in 0..3 {
        lines.extend(text.line(Some(b'#'))?);
    }
    let Some(first) = lines.first() else {
        refuse!("the file has only comments, so its shape is unknown")
    };
    let candidate = header_like(&lines);
    let header = candidate.clone().filter(|(sizes, entries)| {
        lines.get(2).map_or(*entries == 0, |line| line.fields().len() == sizes.len() + 1)
    });
    let sizes = match &header {
        Some((sizes, _)) => {
            let shape =
                Shape::new(&sizes[..]).map_err(|error| lines[1].error_all(error.message))?;
            shape.iter().copied().map(Some).collect()
        }
        None => {
            let rank = first.fields().len() - 1;
            let expected = "expected coordinates and then a value, with spaces between them";
            Shape::check_rank(rank as u64)
                .map_err(|error| first.error_all(format!("{expected}; {error}")))?;
            vec![None; rank]
        }
    };
    text.put_back(&lines[if header.is_some() { 2 } else { 0 }..]);

    let body = Body {
        format: "FROSTT",
        comment: b'#',
        sizes: sizes.clone(),
        value_fields: 1,
        element: ElementType::I64,
        spelling_counts: true,
        mirror: None,
        promised: header.as_ref().map(|(_, entries)| *entries),
    };
    let entries = body.read(text, limit).map_err(|mut error| {
        if let (Some((sizes, _)), None) = (&candidate, &header) {
            let fields = sizes.len() + 1;
            error.message += &format!(
                "; for the first two lines to be a header, the third needs {fields} fields"
            );
        }
        error
    })?;
    let size = |(dim, stated): (usize, &Option<u64>)| {
        stated.unwrap_or_else(|| extent(&entries.chunks, dim))
    };
    let shape = Shape::new(sizes.iter().enumerate().map(size).collect::<Vec<_>>())?;
    let note = match header {
        Some(_) => "Extended FROSTT, with its sizes in a header.",
        None => "Plain FROSTT: each size is the largest coordinate.",
    };
    Ok(Loaded::plain(Tensor::from_chunks(shape, entries.element, entries.chunks)).noting(note))
}

/// The sizes and the number of entries, if the first two lines could be a header.
fn header_like(lines: &[Line]) -> Option<(Vec<u64>, u64)> {
    let [rank, entries] = lines[0].whole_numbers().ok()?[..] else { return None };
    let sizes = lines.get(1)?.whole_numbers().ok()?;
    (sizes.len() as u64 == rank).then_some((sizes, entries))
}

fn extent(chunks: &[Chunk], dim: usize) -> u64 {
    let largest = |chunk: &Chunk| {
        with_slice!(&chunk.columns[dim], |all| all.iter().max().map(|at| u64::from(*at)))
    };
    chunks.iter().filter_map(largest).max().map_or(0, |largest| largest + 1)
}
