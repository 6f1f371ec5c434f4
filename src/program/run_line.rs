//! The options on the `// RUN:` lines of MLIR's tests.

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
