//! The colours of a line of MLIR, however broken the rest of the text is.

use std::ops::Range;

use crate::syntax::Cursor;

/// The stretches of a line that get a colour, each with the name of its kind.
///
/// ```
/// let kinds = sparsescope::program::highlight("%n = tensor.dim %t, %i : tensor<4xf32> // size");
/// assert_eq!(kinds.iter().map(|it| it.1).collect::<Vec<_>>(), ["name", "op", "name", "name", "type", "comment"]);
/// ```
pub fn highlight(line: &str) -> Vec<(Range<usize>, &'static str)> {
    let (mut cursor, mut marks) = (Cursor::new(line), Vec::new());
    while !cursor.at_end() {
        let (token, span) = cursor.skip_token();
        let kind = match token.as_bytes()[0] {
            b'%' => "name",
            b'#' | b'@' | b'!' | b'^' => "alias",
            b'0'..=b'9' => "number",
            _ if ["tensor", "memref", "vector"].contains(&token) && cursor.sees("<") => {
                // A type that goes on in the next line is coloured to the end of this one.
                let _ = cursor.skip_group();
                "type"
            }
            _ if token.contains('.') || ["return", "call"].contains(&token) => "op",
            _ => continue,
        };
        marks.push((cursor.since(span.start), kind));
    }
    let end = cursor.since(0).end;
    marks.extend(line[end..].find("//").map(|start| (end + start..line.len(), "comment")));
    marks
}
