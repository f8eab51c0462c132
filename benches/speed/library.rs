//! Answers from tables that exist, through the library.

use std::hint::black_box;
use std::path::Path;

use pathfinding::prelude::{astar, bfs};
use puzzlebase::{Amount, Bloxorz, Cube, Export, Field, Format, Klotski, Lunar, Puzzle, Tablebase};
use rayon::prelude::*;

use crate::plain::{self, ReferenceRules};
use crate::{
    format_number, format_ratio, format_time, measure_seconds, print_heading, print_row,
    sample_instances,
};

fn bench_puzzle_positions<P: Puzzle, R: ReferenceRules>(directory: &Path) {
    let tables = Tablebase::<P>::open(directory);
    let (mut many, few) = (
        sample_instances(&tables, Amount::Uniform(50_000)),
        sample_instances(&tables, Amount::Spread(20)),
    );
    fastrand::Rng::with_seed(1).shuffle(&mut many);
    let look_up =
        measure_seconds(|| many.iter().for_each(|one| drop(black_box(tables.distance(one)))));
    let solve = measure_seconds(|| few.iter().for_each(|one| drop(black_box(tables.solve(one)))));

    let read = |one: &P| R::parse(&one.to_string(), tables.metric().name());
    let (games, optima): (Vec<_>, Vec<_>) =
        few.iter().map(|one| (read(one), tables.distance(one).unwrap())).unzip();
    let search = |shortest: fn(&R, &R::State) -> Option<u32>| {
        measure_seconds(|| {
            assert!(games.iter().map(|(rules, start)| shortest(rules, start)).eq(optima.clone()))
        })
    };
    let breadth_first = search(|rules, start| {
        let path = bfs(
            start,
            |state| rules.successors(state),
            |state| rules.estimate_distance(state) == 0,
        )?;
        Some(path.len() as u32 - 1)
    });
    let best_first = search(|rules, start| {
        let next = |state: &_| rules.successors(state).into_iter().map(|next| (next, 1));
        Some(
            astar(
                start,
                next,
                |state| rules.estimate_distance(state),
                |state| rules.estimate_distance(state) == 0,
            )?
            .1,
        )
    });
    let [own, bfs, astar] =
        [solve, breadth_first, best_first].map(|all| format_time(all / few.len() as f64));
    let gain = format_ratio(breadth_first.min(best_first) / solve);
    print_row(&[P::NAME, &format_number(many.len() as f64 / look_up), &own, &bfs, &astar, &gain]);
}

pub fn bench_positions(directory: &Path) {
    print_heading(&["puzzle", "look-ups a second", "`solve`", "BFS", "A*", "over the faster"]);
    bench_puzzle_positions::<Klotski, plain::Klotski>(directory);
    bench_puzzle_positions::<Lunar, plain::Lunar>(directory);
    bench_puzzle_positions::<Cube, plain::Cube>(directory);
    bench_puzzle_positions::<Bloxorz, plain::Bloxorz>(directory);
}

fn bench_puzzle_rows<P: Puzzle>(directory: &Path) {
    let tables = Tablebase::<P>::open(directory);
    let rate = |amount, fields: &[Field]| {
        let (request, mut rows) =
            (Export { amount, fields: fields.into(), ..Export::default() }, 0);
        let export = || tables.export(&request)?.write(Format::Jsonl, std::io::sink());
        let elapsed = measure_seconds(|| rows = export().unwrap().rows);
        format_number(rows as f64 / elapsed)
    };
    let sampled = Amount::Spread(100_000);
    let attempts =
        tables.export(&Export { amount: sampled, ..Export::default() }).unwrap().to_vec();
    let typed = |row: puzzlebase::Row<P>| {
        (row.position, row.solution.unwrap().iter().map(|played| format!("{played} ")).collect())
    };
    let attempts: Vec<(P, String)> = attempts.unwrap().into_iter().map(typed).collect();
    let score = |(position, moves): &(P, String)| drop(black_box(tables.score(position, moves)));
    let score_rate = format_number(
        attempts.len() as f64 / measure_seconds(|| attempts.par_iter().for_each(score)),
    );
    let (bare, solved) = (&Field::ALL[..4], &Field::ALL[..5]);
    print_row(&[
        P::NAME,
        &rate(Amount::All, bare),
        &rate(sampled, bare),
        &rate(sampled, solved),
        &score_rate,
    ]);
}

pub fn bench_rows(directory: &Path) {
    print_heading(&["puzzle", "`--all`", "`--count 100000`", "with solutions", "attempts scored"]);
    bench_puzzle_rows::<Klotski>(directory);
    bench_puzzle_rows::<Lunar>(directory);
    bench_puzzle_rows::<Cube>(directory);
    bench_puzzle_rows::<Bloxorz>(directory);
}
