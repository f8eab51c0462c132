//! What splits and packs cost over a plain sample, and how fast new levels are made.

use std::path::Path;

use puzzlebase::{AnyTablebase, Destination, Export};

use crate::{format_number, format_ratio, measure_seconds, print_heading, print_row};

/// Rows a second, saved as JSON Lines with the default fields. Options are `name=value`.
fn measure_row_rate(directory: &Path, puzzle: &str, options: &str) -> f64 {
    let (tables, mut request) = (AnyTablebase::open(puzzle, directory).unwrap(), Export::default());
    for (name, value) in options.split_whitespace().filter_map(|word| word.split_once('=')) {
        request.set(name, value).unwrap();
    }
    let (out, mut rows) = (tempfile::tempdir_in(directory).unwrap(), 0);
    let destination = Destination { overwrite: true, ..Destination::new(out.path().join("set")) };
    let elapsed = measure_seconds(|| {
        rows = tables.export(&request).unwrap().save(&destination).unwrap().rows
    });
    rows as f64 / elapsed
}

pub fn bench_sets(directory: &Path) {
    print_heading(&["set", "rows a second", "a plain sample", "cost over a plain sample"]);
    let sets = [
        ("lunar", "robots=6..8 count=50000", "split=train=0.8,test=0.2"),
        ("klotski", "count=20000", "split=train=0.8,test=0.2 split_by=instance"),
        ("lunar", "count=200", "pack=true"),
        ("klotski", "count=100", "pack=true"),
        ("bloxorz", "count=2000", "size=15x10"),
    ];
    for (puzzle, plain, extra) in sets {
        let options = format!("{plain} {extra}");
        let (plain, full) = (
            measure_row_rate(directory, puzzle, plain),
            measure_row_rate(directory, puzzle, &options),
        );
        print_row(&[
            &format!("{puzzle} `{options}`"),
            &format_number(full),
            &format_number(plain),
            &format_ratio(plain / full),
        ]);
    }
}
