//! Building catalogs, written and synced.

use std::path::Path;

use puzzlebase::{Klotski, Puzzle, RushHour, Scope, Selection, Tablebase};

use crate::{format_number, format_time, measure_seconds, print_heading, print_row};

fn measure_catalog<P: Puzzle>(directory: &Path, name: &str, scope: Scope) {
    let (selection, mut position_count) = (Selection::Scope(scope), 0);
    let elapsed = measure_seconds(|| {
        let empty_directory = tempfile::tempdir_in(directory).unwrap();
        let tables = Tablebase::<P>::open(empty_directory.path());
        tables.generate(&selection).unwrap();
        position_count = tables.stats(&selection).unwrap().catalog.unwrap().solvable_positions;
    });
    let [count, rate] = [position_count as f64, position_count as f64 / elapsed].map(format_number);
    print_row(&[name, &count, &format_time(elapsed), &rate]);
}

pub fn bench_catalogs(directory: &Path) {
    print_heading(&["catalog", "solvable positions", "time", "a second"]);
    let select = |name, value| Scope::default().with(name, value);
    measure_catalog::<RushHour>(directory, "Rush Hour 5x5", select("size", "5x5"));
    measure_catalog::<RushHour>(directory, "Rush Hour 6x6, up to 8 cars", select("pieces", "1..8"));
    measure_catalog::<Klotski>(directory, "Rectangles 4x4", select("shapes", "rectangles"));
    measure_catalog::<Klotski>(directory, "Polyominoes 4x4", select("shapes", "polyominoes"));
}
