//! Runs the commands that the README and the manual show.
//!
//! In a `console` block, a line that starts with `$ ` is a command, and a `\` at its end continues
//! it. It must succeed and print the lines beneath it, if there are any; a line `...` stands for
//! the rest. A page's commands run in order, in a folder that has the repository's `tests` and
//! `www` and is thrown away afterwards.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;

use crate::tool::files;

#[test]
fn the_commands_shown_print_what_is_shown() {
    let mut ran = 0;
    for (page, text) in [files(".", "md"), files("docs", "md")].concat() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["tests", "www"] {
            let original = Path::new(name).canonicalize().unwrap();
            std::os::unix::fs::symlink(original, folder.path().join(name)).unwrap();
        }
        for (command, shown) in sessions(&text).filter(|it| it.0.contains("sparsescope ")) {
            let printed = shell(&command, folder.path());
            let agrees = match shown.strip_suffix("...\n") {
                Some(start) => printed.starts_with(start),
                None => shown.is_empty() || printed.trim_end() == shown.trim_end(),
            };
            assert!(agrees, "{page}: {command}\nshows\n{shown}\nbut prints\n{printed}");
            ran += 1;
        }
    }
    assert!(ran > 0);
}

/// Each command of a page, and the lines beneath it.
fn sessions(page: &str) -> impl Iterator<Item = (String, String)> {
    let blocks = page.split("```console").skip(1).filter_map(|rest| rest.split("```").next());
    blocks.flat_map(|block| block.split("\n$ ").skip(1)).map(|session| {
        let session = format!("{}\n", session.replace("\\\n", "").trim_end());
        let (command, shown) = session.split_once('\n').unwrap();
        (command.to_owned(), shown.to_owned())
    })
}

/// Both streams of a command, as a terminal would have them.
fn shell(command: &str, folder: &Path) -> String {
    let output = Command::new("sh")
        .args(["-c", &format!("sparsescope() {{ \"$0\" \"$@\"; }}; exec 2>&1; {command}")])
        .arg(env!("CARGO_BIN_EXE_sparsescope"))
        .current_dir(folder)
        .output()
        .unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{command}\n{printed}");
    printed
}
