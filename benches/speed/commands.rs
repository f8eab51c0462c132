//! Whole commands, from start to exit, on tables that exist.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{format_time, measure_seconds, print_heading, print_row};

const COMMANDS: &str = "\
--version
solve klotski classic
solve lunar challenge-39
solve cube easiest
solve bloxorz finale
solve klotski climb-12
solve rush-hour hardest
solve n-puzzle korf-1
query klotski klotski.txt
query lunar lunar.txt
query cube cube.txt
query bloxorz bloxorz.txt
query rush-hour rush-hour.txt
query n-puzzle n-puzzle.txt
score klotski klotski.jsonl
score lunar lunar.jsonl
score cube cube.jsonl
score bloxorz bloxorz.jsonl
score rush-hour rush-hour.jsonl
score n-puzzle n-puzzle.jsonl
stats klotski
stats lunar
stats cube
stats rush-hour --size 5x5
stats lunar --instances
export klotski
export lunar --robots 1..25 --hardest 10
export lunar --robots 1..25 --distance 12 --count 1000
export klotski classic --reachable
export klotski --count 1000 --minimal
export klotski --count 1000 --unique
export klotski --count 1000 --distinct
export klotski --count 1000 --fields optimal_solutions
export lunar --all
export lunar --all --minimal
export lunar --all --unique
export lunar --all --distinct
export lunar --all --format csv
export lunar --all --format parquet
export lunar --all --split train=0.8,test=0.2 --out set --force
export lunar --count 1000 --format html
export lunar --count 1000 --format native --out set --force
export cube --all --distinct
export rush-hour --size 5x5 --all
export rush-hour --size 5x5 --pack --count 100
export n-puzzle --size 4x4 --count 1000
verify klotski --metric moves
verify lunar --metric slides
verify cube --size 5x5
verify rush-hour --size 5x5";

/// For each puzzle's input files: the options that export its rows, the positions to query, and
/// the optimal attempts to score. Each Rush Hour or n-puzzle row takes a search of its own.
const INPUT_FILES: [(&str, &str, usize, usize); 6] = [
    ("klotski", "--count 100000", 1_000_000, 100_000),
    ("lunar", "--count 100000", 1_000_000, 100_000),
    ("cube", "--count 100000", 1_000_000, 100_000),
    ("bloxorz", "--count 100000", 1_000_000, 100_000),
    ("rush-hour", "--size 5x5 --all", 1000, 1000),
    ("n-puzzle", "--size 4x4 --count 1000", 1000, 1000),
];

pub fn bench_commands(directory: &Path) {
    let create_command = |arguments: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_puzzlebase"));
        command
            .args(arguments.split(' '))
            .current_dir(directory)
            .env("PUZZLEBASE_TABLES", directory);
        command.stderr(Stdio::null());
        command
    };
    for (puzzle, options, position_count, attempt_count) in INPUT_FILES {
        let rows = create_command(&format!("export {puzzle} {options}")).output().unwrap().stdout;
        let rows = String::from_utf8(rows).unwrap().replace("\"solution\"", "\"moves\"");
        let mut rows: Vec<&str> = rows.split_inclusive('\n').collect();
        fastrand::Rng::with_seed(1).shuffle(&mut rows);
        let attempts: String = rows.iter().copied().cycle().take(attempt_count).collect();
        fs::write(directory.join(format!("{puzzle}.jsonl")), attempts).unwrap();
        let positions =
            rows.iter().filter_map(|row| row.split('"').nth(7)).cycle().take(position_count);
        fs::write(directory.join(format!("{puzzle}.txt")), Vec::from_iter(positions).join("\n"))
            .unwrap();
    }
    assert!(create_command("generate klotski climb-12").output().unwrap().status.success());
    print_heading(&["command", "time"]);
    for arguments in COMMANDS.lines() {
        let run =
            || assert!(create_command(arguments).stdout(Stdio::null()).status().unwrap().success());
        print_row(&[&format!("`{arguments}`"), &format_time(measure_seconds(run))]);
    }
}
