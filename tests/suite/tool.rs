//! Runs the command, and recorded cases through it.

use std::path::Path;

use assert_cmd::Command;
use serde_json::Value;

/// What is wrong with one case, if anything.
pub type Verdict = Result<(), String>;

pub fn command(args: &[&str], input: impl Into<Vec<u8>>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sparsescope"));
    command.args(args).write_stdin(input);
    command
}

/// The JSON that the command prints, which is an error exactly if it exits with 1.
pub fn ask(args: &[&str], input: impl Into<Vec<u8>>) -> Value {
    let output = command(args, input).arg("--json").output().unwrap();
    let answer: Value = serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{args:?}: {}", String::from_utf8_lossy(&output.stderr)));
    assert_eq!(output.status.code(), Some(answer.get("error").is_some().into()), "{answer}");
    answer
}

/// Checks every line of a file of cases under `tests/`, and reports all that fail.
pub fn check_cases(file: &str, check: impl Fn(&Value) -> Verdict) {
    let text = std::fs::read_to_string(Path::new("tests").join(file)).unwrap();
    let cases: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let failure = |case: &Value| {
        check(case).err().map(|why| format!("{}: {why}", case.get("id").unwrap_or(&case["file"])))
    };
    let failures: Vec<String> = cases.iter().filter_map(failure).collect();
    assert!(!cases.is_empty() && failures.is_empty(), "{}", failures.join("\n"));
}

/// Compares JSON, in which 1 and 1.0 are the same number.
pub fn same(got: &Value, want: &Value) -> Verdict {
    match (got, want) {
        (Value::Array(got), Value::Array(want)) if got.len() == want.len() => {
            got.iter().zip(want).try_for_each(|(got, want)| same(got, want))
        }
        (Value::Number(a), Value::Number(b))
            if (a.is_f64() || b.is_f64()) && a.as_f64() == b.as_f64() =>
        {
            Ok(())
        }
        _ if got == want => Ok(()),
        _ => Err(format!("got {got}, want {want}")),
    }
}

/// The answer must be an error, and at this line unless that is null.
pub fn refused_at(answer: &Value, line: &Value) -> Verdict {
    let error = answer.get("error").ok_or("accepted")?;
    if line.is_null() {
        Ok(())
    } else {
        same(&error["line"], line).map_err(|why| format!("{why}: {error}"))
    }
}

pub fn accepted(answer: Value) -> Result<Value, String> {
    answer.get("error").map(Value::to_string).map_or(Ok(answer), Err)
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// The path and the text of each file in a folder that has this extension, in order.
pub fn files(folder: &str, extension: &str) -> Vec<(String, String)> {
    let paths = std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path());
    let mut files: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|own| own == extension))
        .map(|path| (path.display().to_string(), std::fs::read_to_string(path).unwrap()))
        .collect();
    files.sort();
    assert!(!files.is_empty(), "{folder} has no .{extension} file");
    files
}
