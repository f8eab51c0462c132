//! Queries with no table, through the library.

use std::path::Path;

use puzzlebase::{Bloxorz, Klotski, Lunar, Method, Puzzle, Tablebase};
use rayon::prelude::*;

use crate::plain::{self, ReferenceRules};
use crate::{format_number, format_ratio, format_time, measure_seconds, print_heading, print_row};

/// One `solve` from an empty directory, beside a baseline search.
fn bench_cold_solve<P: Puzzle, R: ReferenceRules>(directory: &Path, name: &str, text: &str) {
    let (position, mut directories, mut solved) = (P::parse(text).unwrap(), Vec::new(), None);
    let ours = measure_seconds(|| {
        let empty = tempfile::tempdir_in(directory).unwrap();
        solved = Some(Tablebase::<P>::open(empty.path()).solve(&position).unwrap());
        directories.push(empty);
    });
    let solution = solved.unwrap();
    let (rules, start) = R::parse(&position.to_string(), solution.metric.name());
    let is_solved =
        |level: &[R::State]| level.iter().any(|state| rules.estimate_distance(state) == 0);
    let baseline =
        measure_seconds(|| assert_eq!(rules.search(vec![start], is_solved), solution.distance));
    let method = match solution.method {
        Method::Table => "a table".into(),
        Method::Search { positions } => format!("{} searched", format_number(positions as f64)),
    };
    print_row(&[
        name,
        &method,
        &format_time(ours),
        &format_time(baseline),
        &format_ratio(baseline / ours),
    ]);
}

pub fn bench_searches(directory: &Path) {
    print_heading(&["position", "by", "`solve`", "a hash-set search", "ratio"]);
    for name in ["quzzle", "mas-puzzle", "climb-12"] {
        bench_cold_solve::<Klotski, plain::Klotski>(directory, &format!("`{name}`"), name);
    }
    let three_reds = "...3.52/......./......./......4/......./.6X..../....YZ.";
    bench_cold_solve::<Lunar, plain::Lunar>(directory, "Lunar 7x7, 3 reds", three_reds);
    bench_cold_solve::<Bloxorz, plain::Bloxorz>(directory, "Bloxorz `finale`", "finale");

    let mut random = fastrand::Rng::with_seed(1);
    let mut level = || {
        let mut tiles: Vec<char> =
            (0..58).map(|_| if random.u8(..5) == 0 { '-' } else { 'o' }).collect();
        tiles.extend(['S', 'T']);
        random.shuffle(&mut tiles);
        Vec::from_iter(tiles.chunks(10).map(String::from_iter)).join("/")
    };
    let (levels, tables) =
        (Vec::from_iter((0..50_000).map(|_| level())), Tablebase::open(directory));
    let distance = |level: &String| tables.distance(&Bloxorz::parse(level).unwrap()).unwrap();
    let elapsed = measure_seconds(|| assert!(levels.par_iter().filter_map(distance).count() > 0));
    let rate = format_number(levels.len() as f64 / elapsed);
    println!("\nDifferent 10x6 Bloxorz levels are read and answered at {rate} a second.");
}
