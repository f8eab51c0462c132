//! Runs the `console` examples of the README and the manual. A line `...` stands for any lines.
//! An example has to succeed, unless it shows a line that starts with `error`: then it has to fail.
#![cfg(unix)]

use std::fs;
use std::path::Path;

use crate::common::{Outcome, Sandbox, list_file_names, run};

/// Whether the lines `found` match the lines `expected`, in which `...` stands for any lines.
fn matches_pattern(expected: &[&str], found: &[&str]) -> bool {
    match expected.split_first() {
        None => found.is_empty(),
        Some((&"...", rest)) => {
            (0..=found.len()).any(|skipped| matches_pattern(rest, &found[skipped..]))
        }
        Some((line, rest)) => found.first() == Some(line) && matches_pattern(rest, &found[1..]),
    }
}

#[test]
fn console_examples_give_their_output_and_exit_status() {
    run("generate").assert_success();
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = list_file_names(&root.join("docs")).into_iter().map(|name| format!("docs/{name}"));
    let mut example_count = 0;
    for page in manual.chain(["README.md".into()]).filter(|name| name.ends_with(".md")) {
        let (text, sandbox) = (fs::read_to_string(root.join(&page)).unwrap(), Sandbox::new());
        let blocks = text.split("```console").skip(1).filter_map(|rest| rest.split("```").next());
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let [command, expected @ ..] = &example.lines().collect::<Vec<_>>()[..] else {
                continue;
            };
            let script = format!("set -o pipefail; exec 2>&1; {command}");
            let outcome =
                Outcome::from_command(sandbox.create_program("bash").args(["-c", &script]), b"");
            let shows_an_error = expected.iter().any(|line| line.starts_with("error"));
            let statuses = if shows_an_error { 1..=2 } else { 0..=0 };
            let has_expected_status =
                outcome.status.is_some_and(|status| statuses.contains(&status));
            assert!(has_expected_status, "{page}: $ {command}\n{outcome:?}");
            // Whether a table is already there depends on the order of the tests.
            let output = outcome.stdout.replace("Kept ", "Built");
            let output = output
                .replace(sandbox.tables_directory.to_str().unwrap(), "~/.local/share/puzzlebase");
            let progress_notes = ["Building the", "Waiting for", "No table holds this"];
            let is_shown =
                |line: &&str| !progress_notes.iter().any(|start| line.starts_with(start));
            let found: Vec<&str> = output.lines().filter(is_shown).collect();
            assert!(matches_pattern(expected, &found), "{page}: $ {command}\n{output}");
            example_count += 1;
        }
    }
    assert!(example_count > 10);
}
