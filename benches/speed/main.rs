//! Times what users call, beside baselines in the same run, and prints Markdown tables.
//!
//! `cargo bench` runs every section, and `cargo bench -- NAME` runs one.

mod catalogs;
mod commands;
mod direct;
#[cfg(feature = "serve")]
mod explorer;
mod generation;
mod library;
mod n_puzzle;
#[path = "../../tests/support/plain.rs"]
mod plain;
mod sets;

use std::path::Path;
use std::time::Instant;

use puzzlebase::{Amount, Export, Field, Puzzle, Tablebase};

/// The seconds of the quickest of a few runs. Slow work gets fewer runs.
fn measure_seconds(mut work: impl FnMut()) -> f64 {
    let (start_time, mut best) = (Instant::now(), f64::INFINITY);
    for _ in (0..20).take_while(|&run| start_time.elapsed().as_secs() < if run < 3 { 6 } else { 1 })
    {
        let start = Instant::now();
        work();
        best = best.min(start.elapsed().as_secs_f64());
    }
    best
}

/// Three significant figures, in a unit that suits.
fn format_scaled(value: f64, units: &[(f64, &str)]) -> String {
    let (size, unit) = units.iter().rfind(|unit| unit.0 <= value).unwrap_or(&units[0]);
    let decimals = (2.0 - (value / size).log10().floor()).max(0.0) as usize;
    format!("{:.decimals$}{unit}", value / size)
}

fn format_time(seconds: f64) -> String {
    format_scaled(seconds, &[(1e-9, " ns"), (1e-6, " µs"), (1e-3, " ms"), (1.0, " s")])
}

fn format_number(value: f64) -> String {
    format_scaled(value, &[(1.0, ""), (1e3, " k"), (1e6, " M"), (1e9, " G")])
}

fn format_ratio(value: f64) -> String {
    format_scaled(value, &[(1.0, "x")])
}

fn print_row(cells: &[&str]) {
    println!("| {} |", cells.join(" | "));
}

fn print_heading(cells: &[&str]) {
    println!();
    print_row(cells);
    println!("| --- |{}", " ---: |".repeat(cells.len() - 1));
}

/// The puzzles whose default space has a table, or a few, that take seconds to build.
const TABLE_PUZZLES: [&str; 4] = ["klotski", "lunar", "cube", "bloxorz"];

/// Instances of the real game, as `export` samples them.
fn sample_instances<P: Puzzle>(tables: &Tablebase<P>, amount: Amount) -> Vec<P> {
    let request = Export { amount, fields: vec![Field::Position], ..Export::default() };
    tables.export(&request).unwrap().to_vec().unwrap().into_iter().map(|row| row.position).collect()
}

fn main() {
    let selected: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let directory = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let sections = [
        ("generation", generation::bench_generation as fn(&Path)),
        ("bandwidth", generation::bench_bandwidth),
        ("catalogs", catalogs::bench_catalogs),
        ("positions", library::bench_positions),
        ("direct", direct::bench_searches),
        ("n-puzzle", n_puzzle::bench_fifteen_puzzles),
        ("rows", library::bench_rows),
        ("sets", sets::bench_sets),
        ("commands", commands::bench_commands),
        #[cfg(feature = "serve")]
        ("explorer", explorer::bench_lookups),
    ];
    for (name, section) in sections {
        if selected.is_empty() || selected.iter().any(|word| word == name) {
            section(directory.path());
        }
    }
}
