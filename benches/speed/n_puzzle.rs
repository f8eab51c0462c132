//! Optimal solutions of uniformly random 15-puzzles, with each tier of pattern databases.

use std::path::Path;

use puzzlebase::{NPuzzle, Puzzle, Scope, Selection, Tablebase};
use rayon::prelude::*;

use crate::{format_time, measure_seconds, print_heading, print_row};

/// Half of all permutations are solvable, so this gives about 100 instances to search.
const PERMUTATION_COUNT: usize = 200;

pub fn bench_fifteen_puzzles(directory: &Path) {
    let mut rng = fastrand::Rng::with_seed(1);
    let shuffle_board = |_| {
        let mut numbers = Vec::from_iter((0..16).map(|number| number.to_string()));
        rng.shuffle(&mut numbers);
        NPuzzle::parse(&numbers.join(" ")).unwrap()
    };
    let positions = Vec::from_iter((0..PERMUTATION_COUNT).map(shuffle_board));
    // Each run opens the directory afresh, so it includes loading the tables.
    let count_solvable = |directory: &Path| {
        let tables = Tablebase::open(directory);
        let positions = positions.par_iter().with_max_len(1);
        positions.filter_map(|position| tables.distance(position).unwrap()).count()
    };
    let heading = format!("{} random 15-puzzles", count_solvable(directory));
    print_heading(&["tables", &heading]);

    let mut empty_directories = Vec::new();
    let seconds = measure_seconds(|| {
        let empty = tempfile::tempdir_in(directory).unwrap();
        count_solvable(empty.path());
        empty_directories.push(empty);
    });
    print_row(&["none yet", &format_time(seconds)]);
    print_row(&["small", &format_time(measure_seconds(|| _ = count_solvable(directory)))]);
    let selection = Selection::Scope(Scope::default().with("size", "4x4"));
    Tablebase::<NPuzzle>::open(directory).generate(&selection).unwrap();
    print_row(&["large", &format_time(measure_seconds(|| _ = count_solvable(directory)))]);
}
