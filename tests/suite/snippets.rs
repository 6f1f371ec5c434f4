//! What `check` and `run` say of the snippets in `tests/snippets`.
//!
//! A snippet's first lines are comments such as `// $ run --steps`, each a command to give it to.

use insta::assert_snapshot;
use sparsescope::words::join;

use crate::command::transcript;
use crate::tool::files;

#[test]
fn transcripts() {
    let transcripts = files("tests/snippets", "mlir").into_iter().flat_map(|(path, text)| {
        let commands = text.lines().filter_map(|line| line.strip_prefix("// $ "));
        let run = |line: &str| transcript(&line.split(' ').chain([&*path]).collect::<Vec<_>>(), "");
        let said: Vec<String> = commands.map(run).collect();
        assert!(!said.is_empty(), "{path} names no command");
        said
    });
    assert_snapshot!(join(transcripts, "\n"));
}
