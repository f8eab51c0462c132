//! Building tables, against a hash-set search and against the memory's own speed.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use puzzlebase::{Bloxorz, Cube, Klotski, Lunar, Metric, Puzzle, Scope, Selection, Tablebase};
use rayon::prelude::*;

use crate::plain::{self, ReferenceRules};
use crate::{format_number, format_ratio, format_time, measure_seconds, print_heading, print_row};

fn open_tables<P: Puzzle>(directory: &Path, metric: Metric) -> Tablebase<P> {
    Tablebase::open(directory).with_metric(metric).unwrap()
}

/// The seconds to build a table from nothing, written and synced.
fn measure_build<P: Puzzle>(
    directory: &Path,
    metric: Metric,
    space: &Selection<P>,
    threads: usize,
) -> f64 {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let mut directories = Vec::new();
    measure_seconds(|| {
        let empty = tempfile::tempdir_in(directory).unwrap();
        pool.install(|| open_tables(empty.path(), metric).generate(space)).unwrap();
        directories.push(empty);
    })
}

/// The states a second of a textbook search over the first million or so that it reaches.
fn measure_baseline_rate<R: ReferenceRules>(start: &str, metric: Metric) -> f64 {
    let (rules, start) = R::parse(start, metric.name());
    let (start_time, mut states) = (Instant::now(), 0);
    rules.search(vec![start], |level| {
        let enough = states >= 1_000_000;
        states += if enough { 0 } else { level.len() };
        enough
    });
    states as f64 / start_time.elapsed().as_secs_f64()
}

fn bench_space<P: Puzzle>(
    directory: &Path,
    name: &str,
    metric: Metric,
    space: Selection<P>,
    baseline: f64,
) {
    let threads = rayon::current_num_threads();
    let [one, all] = [1, threads].map(|threads| measure_build(directory, metric, &space, threads));
    let tables = open_tables(directory, metric);
    tables.generate(&space).unwrap();
    let stats = tables.stats(&space).unwrap();
    // A hash-set search has one thread, and visits only the solvable positions.
    let (positions, solvable) =
        (stats.positions() as f64, stats.histogram.iter().sum::<u64>() as f64);
    let [count, rate] = [positions, positions / all].map(format_number);
    let [scaling, gain] = [one / all, solvable / one / baseline].map(format_ratio);
    print_row(&[&format!("{name}, `{metric}`"), &count, &format_time(all), &rate, &scaling, &gain]);
}

fn select_like<P: Puzzle>(text: &str) -> Selection<P> {
    Selection::Like(P::parse(text).unwrap())
}

fn select_lunar_7x7(robots: u32, reds: u32) -> Selection<Lunar> {
    Selection::Scope(Scope::default().with("size", "7x7").with("robots", robots).with("reds", reds))
}

/// A level with a splitter, so that its states are pairs of cells.
fn create_open_level() -> String {
    let floor = vec!["o".repeat(40); 38].join("/");
    format!("{:o<40}/{floor}/{:o>40};A: split 5,5 30,30", "SooA", "T")
}

pub fn bench_generation(directory: &Path) {
    print_heading(&["space", "positions", "time", "a second", "over 1 thread", "over a hash set"]);
    for &(metric, _) in Klotski::METRICS {
        let baseline = measure_baseline_rate::<plain::Klotski>("BAAC/BAAC/DEEF/D..F/I..J", metric);
        bench_space::<Klotski>(directory, "Klotski", metric, Selection::default(), baseline);
    }
    let climb = Klotski::parse("climb-12").unwrap().to_string();
    let baseline = measure_baseline_rate::<plain::Klotski>(&climb, Metric::Moves);
    bench_space::<Klotski>(directory, "Climb 12", Metric::Moves, select_like(&climb), baseline);
    for &(metric, _) in Lunar::METRICS {
        let crowded = "2..3..4/......./......./5.....6/......./......./7..8..1";
        let baseline = measure_baseline_rate::<plain::Lunar>(crowded, metric);
        bench_space::<Lunar>(directory, "Lunar 5x5", metric, Selection::default(), baseline);
        bench_space(directory, "Lunar 7x7, 6 robots", metric, select_lunar_7x7(6, 1), baseline);
        bench_space(directory, "Lunar 7x7, 7 robots", metric, select_lunar_7x7(7, 1), baseline);
        bench_space(
            directory,
            "Lunar 7x7, 6 robots, 2 red",
            metric,
            select_lunar_7x7(6, 2),
            baseline,
        );
    }
    let baseline = measure_baseline_rate::<plain::Cube>("c5x5:FC00000,12", Metric::Rolls);
    for (name, id) in [
        ("Cube 4x4", "c4x4#1"),
        ("Cube 5x5", "c5x5#1"),
        ("Cube 6x6", "c6x6#1"),
        ("Octahedron", "o2x2#1"),
    ] {
        bench_space::<Cube>(directory, name, Metric::Rolls, select_like(id), baseline);
    }
    let baseline = measure_baseline_rate::<plain::Bloxorz>(&create_open_level(), Metric::Rolls);
    bench_space::<Bloxorz>(
        directory,
        "Bloxorz 40x40",
        Metric::Rolls,
        select_like(&create_open_level()),
        baseline,
    );
}

/// A search over bitmaps has to pass through its three at each level, whatever else it does.
pub fn bench_bandwidth(directory: &Path) {
    let mut words = vec![1u64; 1 << 27];
    let pass = measure_seconds(|| black_box(&mut words).par_iter_mut().for_each(|word| *word += 1));
    let bytes_a_second = 8.0 * words.len() as f64 / pass;
    println!("\nMemory is read and rewritten at {}B a second.", format_number(bytes_a_second));
    print_heading(&["space", "levels", "at that speed", "time", "times the limit"]);
    // Red's stored cells, times the ways to place the other robots.
    for (name, space, ranks) in [
        ("Lunar 5x5", Selection::default(), 6u64 << 24),
        ("Lunar 7x7, 7 robots", select_lunar_7x7(7, 1), 10 * 12_271_512),
    ] {
        let elapsed =
            measure_build(directory, Metric::Slides, &space, rayon::current_num_threads());
        let levels = open_tables(directory, Metric::Slides).stats(&space).unwrap().histogram.len();
        let limit = (3 * ranks / 8 * levels as u64) as f64 / bytes_a_second;
        print_row(&[
            name,
            &levels.to_string(),
            &format_time(limit),
            &format_time(elapsed),
            &format_ratio(elapsed / limit),
        ]);
    }
}
