//! A file as MLIR's tests have it: parts between `// -----` lines, and options on `// RUN:` lines.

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

/// What the first `// RUN:` line that bufferizes asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RunLine {
    /// Whether it has `bufferize-function-boundaries`.
    pub boundaries: bool,
    /// Its other options, which we do not follow.
    pub ignored: Vec<String>,
}

impl RunLine {
    /// The options in a file, if it has any.
    ///
    /// ```
    /// let text = "// RUN: mlir-opt %s -one-shot-bufferize=\"test-analysis-only copy-before-write\" -cse";
    /// let run = sparsescope::program::RunLine::find(text).unwrap();
    /// assert_eq!((run.boundaries, run.ignored), (false, vec!["copy-before-write".to_owned(), "-cse".to_owned()]));
    /// ```
    pub fn find(text: &str) -> Option<Self> {
        const PASS: &str = "one-shot-bufferize";
        const HARMLESS: [&str; 7] = [
            PASS,
            "test-analysis-only",
            "print-conflicts",
            "split-input-file",
            "allow-unregistered-dialect",
            "verify-diagnostics",
            "pass-pipeline",
        ];
        let lines = text
            .lines()
            .filter_map(|line| line.trim().strip_prefix("//")?.trim().strip_prefix("RUN:"));
        let commands = lines.collect::<Vec<_>>().join("\n").replace("\\\n", " ");
        let command = commands.lines().find(|command| command.contains(PASS))?.split('|').next()?;
        let words = command
            .split([' ', '"', '\'', '{', '}', '(', ')'])
            .map(|word| word.trim_matches([',', '=']));
        let mut run = Self { boundaries: false, ignored: Vec::new() };
        for word in words.filter(|word| word.contains('-') && *word != "mlir-opt" && *word != "-o")
        {
            let option =
                word.trim_start_matches('-').trim_start_matches(PASS).trim_start_matches('=');
            match option.split_once('=').unwrap_or((option, "1")) {
                ("bufferize-function-boundaries", on) => {
                    run.boundaries = matches!(on, "1" | "true")
                }
                (name, _) if name.is_empty() || HARMLESS.contains(&name) => {}
                _ => run.ignored.push(if word.contains(PASS) { option } else { word }.to_owned()),
            }
        }
        Some(run)
    }
}
