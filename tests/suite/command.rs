//! What the command prints for people.

use insta::assert_snapshot;

use crate::tool::{ask, command};

/// The exit status, then what went to each stream.
pub fn transcript(args: &[&str], input: &str) -> String {
    let output = command(args, input).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    format!("$ sparsescope {}\n{out}{err}exit {}\n", args.join(" "), output.status.code().unwrap())
}

#[test]
fn results() {
    assert_snapshot!(
        [
            transcript(&["info", "tests/files/duplicates.mtx"], ""),
            transcript(&["pack", "-", "--format", "DCSC"], "[[1, 0, 2.5], [0, 0, 3]]"),
            transcript(&["encoding", "bsr:2x3"], ""),
        ]
        .join("\n")
    );
}

#[test]
fn refusals() {
    let huge = "%%MatrixMarket matrix coordinate real general\n1000000 1000000 1\n1 301 1\n";
    let narrow = "#sparse_tensor.encoding<{ map = (i, j) -> (i : compressed, j : compressed), crdWidth = 8 }>";
    assert_snapshot!(
        [
            transcript(&["info", "tests/files/refuse-index-zero.mtx"], ""),
            transcript(&["encoding", "(i, j) -> (i : dense, j : compresed)"], ""),
            transcript(&["pack", "-", "-f", "dense"], huge),
            transcript(&["pack", "-", "-f", narrow], huge),
            transcript(&["pack", "-", "-f", "2:4"], "[[1, 2, 3, 0]]"),
            transcript(&["pack", "-", "-f", "csr", "-t", "i8"], "[[1.5]]"),
            transcript(&["trace", "-", "-f", "csr"], huge),
        ]
        .join("\n")
    );
}

#[test]
fn bad_usage_exits_with_2() {
    command(&["pack", "-"], "").assert().code(2);
    command(&["trace", "-", "-f", "csr", "--walk", "run"], "").assert().code(2);
}

#[test]
fn a_file_named_dash_is_not_standard_output() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("-");
    let answer = ask(&["convert", "-", out.to_str().unwrap(), "--as", "mtx"], "[[1, 0, 2]]");
    assert_eq!(answer["entries"], 2);
}
