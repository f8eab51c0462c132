//! Published counts and optima.

use puzzlebase::{
    Amount, Bloxorz, Cube, Export, Klotski, Lunar, Metric, Puzzle, Scope, Selection, Tablebase,
};

use crate::common::{Sandbox, list_file_names, open_each_metric, open_tables};

/// The positions, the solvable ones, and the greatest distance.
fn get_totals<P: Puzzle>(tables: &Tablebase<P>, scope: Scope) -> (u64, u64, usize) {
    let stats = tables.stats(&Selection::Scope(scope)).unwrap();
    let max_distance = stats.histogram.len() - 1;
    assert_eq!(
        tables.distance(stats.hardest.as_ref().unwrap()).unwrap(),
        Some(max_distance as u32)
    );
    (stats.positions(), stats.positions() - stats.unsolvable, max_distance)
}

/// A position's distance in each metric.
fn get_distances<P: Puzzle>(text: &str) -> Vec<u32> {
    let position = P::parse(text).unwrap();
    open_each_metric().map(|tables| tables.distance(&position).unwrap().unwrap()).collect()
}

fn count_reachable(name: &str) -> u64 {
    let selection = Selection::Like(Klotski::parse(name).unwrap());
    let request = Export { selection, amount: Amount::Reachable, ..Export::default() };
    open_tables().export(&request).unwrap().stats().unwrap().positions()
}

#[test]
fn klotski_matches_the_published_figures() {
    for (tables, max_distance) in open_each_metric::<Klotski>().zip([138, 150, 179]) {
        assert_eq!(get_totals(&tables, Scope::default()), (29_334_498, 28_913_089, max_distance));
        let histogram = tables.stats(&Selection::default()).unwrap().histogram;
        assert_eq!((histogram[0], histogram[max_distance]), (2_260_392, 6));
    }
    assert_eq!(get_distances::<Klotski>("classic"), [81, 90, 116]);
    assert_eq!(get_distances::<Klotski>("super-century"), [138, 150, 179]);
    assert_eq!(count_reachable("classic"), 25_955);
}

#[test]
fn other_sliding_blocks() {
    for (name, optima, layouts) in [
        ("dads-puzzler", [59, 62, 83], 1398),
        ("quzzle", [84, 93, 115], 888),
        ("mas-puzzle", [23, 26, 36], 110_804),
    ] {
        assert_eq!(
            (get_distances::<Klotski>(name), count_reachable(name)),
            (optima.into(), layouts)
        );
    }
}

#[test]
fn climb_12() {
    let (tables, position) = (open_tables(), Klotski::parse("climb-12").unwrap());
    assert_eq!(tables.distance(&position).unwrap(), Some(59));
    let stats = tables.stats(&Selection::Like(position)).unwrap();
    let solvable = stats.positions() - stats.unsolvable;
    assert_eq!(
        (stats.positions(), solvable, stats.histogram.len() - 1),
        (11_728_500, 7_874_724, 150)
    );
}

#[test]
fn lunar_matches_the_published_figures() {
    let robots = |robots: &str| Scope::default().with("robots", robots);
    for (tables, boxed) in open_each_metric::<Lunar>().zip([14, 10]) {
        let (positions, solvable, _) = get_totals(&tables, Scope::default());
        assert_eq!((positions, solvable), (25 << 24, 381_042_672));
        assert_eq!(get_totals(&tables, robots("1..6")).2, boxed);
    }
    assert_eq!(get_totals(&open_tables::<Lunar>(), robots("9..9")).2, 27);
    assert_eq!(get_totals(&open_tables::<Lunar>(), robots("6..6").with("size", "7x7")).2, 29);
    assert_eq!(get_distances::<Lunar>("challenge-1"), [4, 1]);
    assert_eq!(get_distances::<Lunar>("challenge-39"), [13, 6]);
}

#[test]
fn lunar_up_to_symmetry() {
    // The published counts include the solved positions, which are not instances.
    for (size, solvable) in [(5, 55_810), (7, 2_118_785)] {
        let scope = Scope::default().with("size", format!("{size}x{size}")).with("robots", 6);
        let selection = Selection::<Lunar>::Scope(scope);
        let request = Export { selection, amount: Amount::All, ..Export::default() };
        let instances = open_tables().export(&request).unwrap().stats().unwrap().positions();
        assert_eq!(instances + count_placements_around_centre(size, 5), solvable);
    }
}

/// The ways to put robots on a square board's other cells, up to symmetry, by Burnside's lemma.
fn count_placements_around_centre(side: usize, robots: usize) -> u64 {
    let count_fixed = |pairs: usize, singles: usize, fours: usize| {
        let cycles = [vec![2; pairs], vec![1; singles], vec![4; fours]].concat();
        let mut ways = vec![0; robots + 1];
        ways[0] = 1;
        for length in cycles {
            (length..=robots).rev().for_each(|total| ways[total] += ways[total - length]);
        }
        ways[robots]
    };
    let cells = side * side - 1;
    let rotations =
        count_fixed(0, cells, 0) + count_fixed(cells / 2, 0, 0) + 2 * count_fixed(0, 0, cells / 4);
    (rotations + 4 * count_fixed((cells + 1 - side) / 2, side - 1, 0)) / 8
}

#[test]
fn challenge_39_has_296_solutions_and_its_fewest_moves_take_15_slides() {
    let position = Lunar::parse("challenge-39").unwrap();
    assert_eq!(open_tables().count_solutions(&position).unwrap().to_string(), "296");
    let solution = open_tables().with_metric(Metric::Moves).unwrap().solve(&position).unwrap();
    assert_eq!(solution.moves.iter().map(|step| step.0.route.steps().len()).sum::<usize>(), 15);
}

#[test]
fn cube_matches_the_published_figures() {
    let tables = open_tables::<Cube>();
    assert_eq!(get_totals(&tables, Scope::default()), (1_193_808, 1_193_808, 18));
    assert_eq!(tables.stats(&Selection::default()).unwrap().extra_statistics, [("boards", 1051)]);
    let game_ids = ["c4x4:C710,10", "c4x4:F500,4", "c4x4:F500,8"];
    assert_eq!(game_ids.map(|id| get_distances::<Cube>(id)[0]), [6, 7, 8]);
    let solid = |solid| get_totals(&tables, Scope::default().with("solid", solid));
    assert_eq!(solid("tetrahedron"), (4160, 4160, 13));
    assert_eq!(solid("octahedron"), (79_497_600, 79_497_600, 31));
}

#[test]
fn bloxorz_level_1() {
    let solution = open_tables().solve(&Bloxorz::parse("level-1").unwrap()).unwrap();
    assert_eq!(solution.distance, Some(7));
}

#[test]
fn generate_without_arguments_builds_the_standard_tables_in_100_megabytes() {
    let sandbox = Sandbox::without_tables();
    let generated = sandbox.run("generate");
    assert_eq!(generated.stderr, "", "there is no bar without a terminal");
    assert_eq!(
        generated.assert_success().matches("Built").count(),
        4 + Bloxorz::built_in().count()
    );
    let size = |name: &String| sandbox.tables_directory.join(name).metadata().unwrap().len();
    assert!(
        list_file_names(&sandbox.tables_directory).iter().map(size).sum::<u64>() <= 100_000_000
    );
    assert!(sandbox.run("generate").assert_success().lines().all(|line| line.starts_with("Kept")));
}
