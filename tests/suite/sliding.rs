//! Compares random small sliding-block puzzles, with every rule, against a reference search.

#[path = "../support/blocks.rs"]
mod blocks;

use std::path::Path;

use blocks::Blocks;
use fastrand::Rng;
use puzzlebase::{Klotski, Puzzle, Selection, Status, Tablebase};

use crate::common::{Sandbox, search_plainly};
use crate::plain::ReferenceRules;

type Shape = &'static [(usize, usize)];

const SMALL: Shape = &[(0, 0)];
const HORIZONTAL: Shape = &[(0, 0), (1, 0)];
const VERTICAL: Shape = &[(0, 0), (0, 1)];
const LONG: Shape = &[(0, 0), (1, 0), (2, 0)];
const SQUARE: Shape = &[(0, 0), (1, 0), (0, 1), (1, 1)];
const CORNER: Shape = &[(0, 0), (0, 1), (1, 1)];
const MIRRORED_CORNER: Shape = &[(1, 0), (0, 1), (1, 1)];
const SHAPES: [Shape; 7] = [SMALL, HORIZONTAL, VERTICAL, LONG, SQUARE, CORNER, MIRRORED_CORNER];

/// The parameters of a random puzzle.
#[derive(Clone, Copy)]
struct PuzzleTemplate {
    board: &'static str,
    /// The shapes of `A`, `B` and so on. If empty, they are chosen at random.
    shapes: &'static [Shape],
    /// The goal grid. If empty, `A` gets a random goal.
    goal: &'static str,
    rules: &'static str,
}

const fn new_template(board: &'static str, rules: &'static str) -> PuzzleTemplate {
    PuzzleTemplate { board, shapes: &[], goal: "", rules }
}

impl PuzzleTemplate {
    const fn with(self, shapes: &'static [Shape], goal: &'static str) -> Self {
        Self { shapes, goal, ..self }
    }

    /// Places `shapes` at random. Returns `None` if one does not fit.
    fn place_shapes(self, rng: &mut Rng, shapes: &[Shape]) -> Option<String> {
        let mut rows: Vec<Vec<char>> =
            self.board.split('/').map(|item| item.chars().collect()).collect();
        for (label, shape) in ('A'..).zip(shapes) {
            let mut candidates =
                (0..100).map(|_| (rng.usize(..rows[0].len()), rng.usize(..rows.len())));
            let is_empty =
                |x: usize, y: usize| rows.get(y).and_then(|row| row.get(x)) == Some(&'.');
            let (left, top) = candidates
                .find(|(left, top)| shape.iter().all(|(x, y)| is_empty(left + x, top + y)))?;
            shape.iter().for_each(|(x, y)| rows[top + y][left + x] = label);
        }
        Some(rows.iter().map(String::from_iter).collect::<Vec<_>>().join("/"))
    }

    fn try_generate(self, rng: &mut Rng) -> Option<String> {
        let mut shapes = self.shapes.to_vec();
        if shapes.is_empty() {
            shapes.resize_with(rng.usize(2..=4), || rng.choice(SHAPES).unwrap());
        }
        let goal = match self.goal {
            "" => self.place_shapes(rng, &shapes[..1])?,
            goal => goal.into(),
        };
        let text = format!("{}:{goal}{}", self.place_shapes(rng, &shapes)?, self.rules);
        let (rules, start) = Blocks::parse(&text, "steps");
        rules.allows(&start).then_some(text)
    }

    fn generate(self, rng: &mut Rng) -> String {
        (0..1000).find_map(|_| self.try_generate(rng)).expect("the pieces fit")
    }
}

/// Goals in the middle of a board keep its mirror symmetry, if the pieces and the door do too.
const SMALL_BOARDS: &[PuzzleTemplate] = &[
    new_template("..../..../....", ""),
    new_template("#.../..../..#./....", ""),
    new_template("..../..../....", "")
        .with(&[HORIZONTAL, CORNER, MIRRORED_CORNER, SMALL], "..../..../.AA."),
    new_template("..../..../....", "").with(&[HORIZONTAL, CORNER, CORNER, SMALL], "..../..../.AA."),
    new_template(".../.../...", "").with(&[SMALL, HORIZONTAL, VERTICAL, SMALL], ".../.A./..."),
    new_template(".../.../...", "").with(&[SMALL, SMALL, HORIZONTAL, SMALL], ".../.../A.B"),
    new_template("..../..../....", "").with(&[SMALL, CORNER, HORIZONTAL], ""),
    new_template("..../..../....", "")
        .with(&[HORIZONTAL, SMALL, SMALL, VERTICAL], "B..C/..../.AA."),
    new_template("..../..../....", ";door 1,1").with(&[SMALL, HORIZONTAL, SMALL, SMALL], ""),
    new_template("..../..../....", ";rails"),
    new_template("..../..../..../....", ";rails")
        .with(&[HORIZONTAL, VERTICAL, LONG, VERTICAL, SMALL], ""),
    new_template(".../.../...", ";rails")
        .with(&[SMALL, HORIZONTAL, VERTICAL, SMALL], ".../.A./..."),
    new_template("..../..../....", ";door 1,1 2,3"),
    new_template("..../..../....", ";door 2,1 2,2")
        .with(&[HORIZONTAL, HORIZONTAL, SMALL, SMALL], "..../..../.AA."),
    new_template("..../..../....", ";door 1,0")
        .with(&[HORIZONTAL, VERTICAL, SMALL, SMALL], "..../..../.AA."),
    new_template("..../..../....", ";alike AB")
        .with(&[HORIZONTAL, HORIZONTAL, HORIZONTAL, SMALL], ""),
    new_template(".../.../...", ";alike ABC")
        .with(&[SMALL, SMALL, SMALL, HORIZONTAL], ".../.../A.B"),
    new_template(".../.../...", ";alike BC").with(&[HORIZONTAL, SMALL, SMALL, SMALL], ""),
    new_template("..../..../....", ";rails;door 1,1;alike AB")
        .with(&[SMALL, SMALL, HORIZONTAL, SMALL], ""),
];

/// Boards of more than 64 cells, up to the limit of 128.
const LARGE_BOARDS: &[PuzzleTemplate] = &[
    new_template(
        "........./.#######./.#######./.#######./.#######./.#######./........./.........",
        ";rails;door 7,4",
    )
    .with(&[SMALL, HORIZONTAL, VERTICAL], ""),
    new_template(
        "################/################/################/....############/\
         ..#.############/..##########..../................/###########.....",
        "",
    )
    .with(&[SMALL, CORNER, HORIZONTAL], ""),
];

fn every_metric(directory: &Path) -> impl Iterator<Item = Tablebase<Klotski>> {
    Klotski::METRICS
        .iter()
        .map(move |metric| Tablebase::open(directory).with_metric(metric.0).unwrap())
}

/// Compares the distance of `text` with the reference search, and replays the solution. Returns
/// whether the position is solvable.
fn check_distance(tables: &Tablebase<Klotski>, text: &str) -> bool {
    let (position, metric) = (Klotski::parse(text).expect(text), tables.metric().name());
    let expected = search_plainly::<Blocks>(text, metric);
    assert_eq!(tables.distance(&position).expect(text), expected, "{text} in {metric}");
    let solution = tables.solve(&position).unwrap();
    assert_eq!(solution.distance, expected, "{text} in {metric}");
    if expected.is_some() {
        let moves: Vec<_> = solution.moves.iter().map(|step| step.0.to_string()).collect();
        let score = tables.score(&position, &moves.join(" ")).unwrap();
        assert_eq!(score.status, Status::Optimal, "{text} in {metric}");
    }
    expected.is_some()
}

#[test]
fn reference_search_finds_published_optima() {
    let dads_puzzler = "AABB/AACC/DE../FGHH/FGII:..../..../..../AA../AA..";
    let optima =
        ["moves", "slides", "steps"].map(|metric| search_plainly::<Blocks>(dads_puzzler, metric));
    assert_eq!(optima, [59, 62, 83].map(Some));
}

#[test]
fn reference_search_obeys_each_rule() {
    for (text, rule, without, with) in [
        ("AA/..:../AA", ";rails", Some(1), None),
        ("A./..:../.A", ";rails", Some(2), Some(2)),
        ("AB./#.#:..A/#.#", ";door 1,1", Some(3), Some(7)),
        ("AB./#.#:..A/#.#", ";door 0,2", Some(3), Some(3)),
        ("AB.:..A", ";alike AB", None, Some(1)),
    ] {
        let distances =
            ["", rule].map(|rule| search_plainly::<Blocks>(&format!("{text}{rule}"), "steps"));
        assert_eq!(distances, [without, with], "{text}{rule}");
    }
}

#[test]
fn distances_without_a_table_match_the_reference_search() {
    let mut rng = Rng::with_seed(11);
    for template in SMALL_BOARDS.iter().chain(LARGE_BOARDS) {
        let mut solvable = 0;
        for _ in 0..10 {
            let (text, sandbox) = (template.generate(&mut rng), Sandbox::without_tables());
            solvable += every_metric(&sandbox.tables_directory)
                .filter(|item| check_distance(item, &text))
                .count();
        }
        assert!(solvable > 0, "nothing on {}{} is solvable", template.board, template.rules);
    }
}

/// The seven cars at the bottom never matter, but give a plain search billions of positions.
#[test]
fn the_blockers_of_a_large_rails_board_bound_its_search() {
    let solve = |blockers: &str| {
        let idle_cars = Vec::from_iter(('K'..='Q').map(|car| format!("{car}{car}.........")));
        let goal = format!(".........AA{}", "/...........".repeat(10));
        let text = format!("{blockers}/###########/{}:{goal};rails", idle_cars.join("/"));
        let (tables, position) = (Tablebase::in_memory(), Klotski::parse(&text).unwrap());
        let solution = tables.solve(&position).unwrap();
        assert_eq!(solution.distance.unwrap_or(0) as usize, solution.moves.len());
        solution.distance
    };
    // Each blocker goes down once, and `J` first has to leave the cell below `B`.
    assert_eq!(solve("AABCDEFGHI./..BCDEFGHI./.JJ........"), Some(10));
    // `I` can never leave the top row.
    assert_eq!(solve("AABCDEFGHI./..BCDEFGHI./.JJ......#."), None);
}

#[test]
fn histograms_match_the_reference_enumeration() {
    let mut rng = Rng::with_seed(12);
    for template in SMALL_BOARDS.iter().flat_map(|template| [template; 3]).chain(LARGE_BOARDS) {
        let (text, sandbox) = (template.generate(&mut rng), Sandbox::without_tables());
        let selection = Selection::Like(Klotski::parse(&text).expect(&text));
        for tables in every_metric(&sandbox.tables_directory) {
            let metric = tables.metric().name();
            tables.generate(&selection).expect(&text);
            let stats = tables.stats(&selection).unwrap();
            let expected = Blocks::parse(&text, metric).0.histogram();
            assert_eq!((stats.histogram, stats.unsolvable), expected, "{text} in {metric}");
            check_distance(&tables, &text);
        }
    }
}

#[test]
fn numbered_tile_solvability_matches_the_reference_search() {
    let mut rng = Rng::with_seed(13);
    for goal in ["123/45.", "1.2/345", "12/34/.5", "123/4#5/67.", "#12/345/6.#"] {
        let mut solvable = 0;
        for _ in 0..30 {
            let is_tile = |c: &char| !"/#".contains(*c);
            let mut tiles = Vec::from_iter(goal.chars().filter(is_tile));
            // Use few swaps, so that some positions are solvable even on a ring.
            for _ in 0..rng.usize(..4) {
                let index = rng.usize(1..tiles.len());
                tiles.swap(index - 1, index);
            }
            let start = goal.chars().map(|c| if is_tile(&c) { tiles.remove(0) } else { c });
            let (text, sandbox) =
                (format!("{}:{goal}", String::from_iter(start)), Sandbox::without_tables());
            solvable +=
                usize::from(check_distance(&Tablebase::open(&sandbox.tables_directory), &text));
        }
        assert!((1..30).contains(&solvable), "{solvable} of {goal}");
    }
}

#[test]
fn the_14_15_puzzle_is_unsolvable_by_its_parity() {
    let swapped = "solve klotski 1234/5678/9ABC/DFE.:1234/5678/9ABC/DEF.";
    let answer = crate::common::run(swapped).assert_success();
    assert!(answer.contains("Unsolvable") && answer.contains("odd number of swaps"), "{answer}");
}

#[test]
fn ambiguous_texts_are_refused() {
    let classic = "BAAC\nBAAC\nDEEF\nDGHF\nI..J\n";
    for (text, cause) in [
        (&*format!("with rails\n{classic}"), "rails"),
        ("BAAC/BAAC/DEEF/DGHF/IOOJ", "unless `O`"),
        ("AB/oo:../AB", "unless `o`"),
    ] {
        let message = text.parse::<puzzlebase::Klotski>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn parse_errors_name_their_causes() {
    let row =
        |first: usize| Vec::from_iter((first..first + 7).map(|tile| tile.to_string())).join(",");
    let tiles = Vec::from_iter((0..49).step_by(7).map(row)).join("/");
    for (text, cause) in
        [(&*format!("{tiles}:{tiles}"), "past 35"), ("classic;rails", "follow the name")]
    {
        let message = Klotski::parse(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn alike_pieces_and_rules_count_in_filters_explanations_and_drawings() {
    let run = |arguments: &str| crate::common::run(arguments).assert_success();
    let rows = run("export klotski 'AB../....:...A/....;alike AB' --start 0,0 --all");
    assert_eq!(rows.lines().count(), 6);
    let explanation = run("solve klotski 'A#B.#.:.....A;alike AB'");
    assert!(
        explanation.contains("Pieces A and B can never get right of column 3"),
        "{explanation}"
    );
    assert!(explanation.ends_with("\nalike AB\n"), "{explanation}");
}
