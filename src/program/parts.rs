//! A file as MLIR's tests have it: parts between `// -----` lines.

use std::ops::Range;

/// One part of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// Its bytes.
    pub bytes: Range<usize>,
    /// Its first line, counted from 1.
    pub line: u64,
    /// The name of its last function, which in a test is the one that matters.
    pub name: String,
}

/// The parts that hold more than comments, or else the whole file.
///
/// ```
/// let parts = sparsescope::program::parts("// RUN: x\n// -----\nfunc.func @a()\n// -----\nfunc.func @b()");
/// assert_eq!(parts.iter().map(|part| (part.line, &*part.name)).collect::<Vec<_>>(), [(3, "@a"), (5, "@b")]);
/// ```
pub fn parts(text: &str) -> Vec<Part> {
    let (mut parts, mut at) =
        (vec![(Part { bytes: 0..0, line: 1, name: String::new() }, false)], 0);
    for (line, number) in text.split_inclusive('\n').zip(2..) {
        at += line.len();
        if line.trim() == "// -----" {
            parts.push((Part { bytes: at..at, line: number, name: String::new() }, false));
        } else if let Some((part, has_code)) = parts.last_mut() {
            let code = line.split("//").next().unwrap_or_default().trim();
            (part.bytes.end, *has_code) = (at, *has_code || !code.is_empty());
            if let Some(start) = code.find('@').filter(|_| code.starts_with("func")) {
                part.name = code[start..].chars().take_while(|c| *c != '(').collect();
            }
        }
    }
    let whole = Part { bytes: 0..text.len(), line: 1, name: String::new() };
    let parts: Vec<Part> =
        parts.into_iter().filter(|(_, has_code)| *has_code).map(|(part, _)| part).collect();
    if parts.is_empty() { vec![whole] } else { parts }
}
