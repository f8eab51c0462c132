//! Property tests on random positions.

#[path = "../support/solids.rs"]
mod solids;

use std::fs;

use fastrand::Rng;
use puzzlebase::{Bloxorz, Cube, Klotski, Lunar, Metric, Puzzle, Selection, Status, Tablebase};

use crate::common::{open_each_metric, open_tables, search_plainly};
use crate::hostile::RawTable;
use crate::plain::{self, ReferenceRules};

/// Compares each position's distance with a reference search, and replays its solution.
fn assert_matches_reference<P: Puzzle, R: ReferenceRules>(texts: &[String]) {
    for tables in open_each_metric::<P>() {
        let mut solvable = 0;
        for text in texts {
            let (position, metric) = (P::parse(text).unwrap(), tables.metric().name());
            let solution = tables.solve(&position).unwrap();
            assert_eq!(solution.distance, search_plainly::<R>(text, metric), "{text} in {metric}");
            if solution.distance.is_some() {
                let moves: Vec<_> = solution.moves.iter().map(|step| step.0.to_string()).collect();
                let score = tables.score(&position, &moves.join(" ")).unwrap();
                assert_eq!(score.status, Status::Optimal, "{text} in {metric}");
                solvable += 1;
            }
            for (remaining, (_, after)) in (0..).zip(solution.moves.iter().rev()) {
                let reparsed = P::parse(&after.to_string()).unwrap();
                assert_eq!(reparsed.to_string(), after.to_string());
                assert_eq!(
                    tables.distance(&reparsed).unwrap(),
                    Some(remaining),
                    "{after} in {metric}"
                );
            }
        }
        assert!(solvable >= texts.len().div_ceil(20), "the sample has too few solvable positions");
    }
}

fn format_board(cells: &[char], width: usize) -> String {
    cells.chunks(width).map(String::from_iter).collect::<Vec<_>>().join("/")
}

/// Adds the first shape to `board` at random, and then any of the others, until at most `empty`
/// cells are empty.
fn generate_blocks(
    rng: &mut Rng,
    board: &str,
    shapes: &[&[(usize, usize)]],
    empty: usize,
) -> String {
    let width = board.find('/').unwrap();
    let mut cells: Vec<char> = board.replace('/', "").chars().collect();
    let mut label = b'A';
    while cells.iter().filter(|&&cell| cell == '.').count() > empty {
        let shape = shapes[if label == b'A' { 0 } else { rng.usize(1..shapes.len()) }];
        let (left, top) = (rng.usize(..width), rng.usize(..cells.len() / width));
        let covered = shape.iter().map(|(x, y)| (left + x, (top + y) * width + left + x));
        if covered.clone().all(|(x, cell)| x < width && cells.get(cell) == Some(&'.')) {
            covered.for_each(|(_, cell)| cells[cell] = label.into());
            label += 1;
        }
    }
    format_board(&cells, width)
}

const SINGLE: &[(usize, usize)] = &[(0, 0)];
const HORIZONTAL: &[(usize, usize)] = &[(0, 0), (1, 0)];
const VERTICAL: &[(usize, usize)] = &[(0, 0), (0, 1)];

fn generate_klotski(rng: &mut Rng) -> String {
    let (big, empty) = (&[(0, 0), (1, 0), (0, 1), (1, 1)], rng.usize(2..=4));
    generate_blocks(rng, "..../..../..../..../....", &[big, SINGLE, HORIZONTAL, VERTICAL], empty)
}

fn generate_lunar(rng: &mut Rng, board: &str, robots: &str) -> String {
    let mut cells: Vec<char> = board.replace('/', "").chars().collect();
    let mut open: Vec<usize> = (0..cells.len()).filter(|&cell| cells[cell] == '.').collect();
    rng.shuffle(&mut open);
    open.into_iter().zip(robots.chars()).for_each(|(cell, robot)| cells[cell] = robot);
    format_board(&cells, board.find('/').unwrap())
}

fn generate_standard_lunar(rng: &mut Rng) -> String {
    let robots = rng.usize(3..=8);
    generate_lunar(rng, "...../...../...../...../.....", &"12345678"[..robots])
}

fn format_hex(blue: &[bool]) -> String {
    let digit =
        |four: &[bool]| (0..).zip(four).map(|(index, &b)| u8::from(b) * (8 >> index)).sum::<u8>();
    blue.chunks(4).map(|four| format!("{:X}", digit(four))).collect()
}

fn format_game_id(width: usize, blue: &[bool], start: usize) -> String {
    format!("c{width}x{}:{},{start}", blue.len() / width, format_hex(blue))
}

fn generate_painting(rng: &mut Rng, cells: usize, blue: usize) -> Vec<bool> {
    let mut squares: Vec<bool> = (0..cells).map(|cell| cell < blue).collect();
    rng.shuffle(&mut squares);
    squares
}

fn generate_samples(count: usize, mut generate: impl FnMut(&mut Rng) -> String) -> Vec<String> {
    let mut rng = Rng::with_seed(count as u64);
    (0..count).map(|_| generate(&mut rng)).collect()
}

#[test]
fn klotski_agrees_with_the_reference_search() {
    assert_matches_reference::<Klotski, plain::Klotski>(&generate_samples(40, generate_klotski));
}

#[test]
fn odd_blocks_and_walls_agree_with_the_reference_search() {
    let shapes =
        [&[(0, 0), (0, 1), (1, 1)], SINGLE, HORIZONTAL, VERTICAL, &[(1, 0), (0, 1), (1, 1)]];
    let board = |rng: &mut Rng| generate_blocks(rng, "...#/..../..../....", &shapes, 4);
    assert_matches_reference::<Klotski, plain::Klotski>(&generate_samples(30, |rng| {
        board(rng) + ":..../..../A.../AA.."
    }));
}

#[test]
fn distances_can_exceed_255() {
    let text = "B.CC/BDDE/FAAG/.AAG/HHII/JKKL/JMML:..../..../..../..../..../.AA./.AA.";
    assert_eq!(search_plainly::<plain::Klotski>(text, "steps"), Some(289));
    assert_matches_reference::<Klotski, plain::Klotski>(&[text.into()]);
}

#[test]
fn lunar_agrees_with_the_reference_search() {
    assert_matches_reference::<Lunar, plain::Lunar>(&generate_samples(
        300,
        generate_standard_lunar,
    ));
    for (board, robots) in [
        ("......./......./.......", "123456"),
        ("#...#/...../.#.../...../#...#", "123456"),
        ("...../...../...../...../.....", "XY2345"),
        ("...../...../.....", "XYZ2345"),
    ] {
        assert_matches_reference::<Lunar, plain::Lunar>(&generate_samples(200, |rng| {
            generate_lunar(rng, board, robots)
        }));
    }
}

/// `verify` has forward moves of its own for Lunar Lockout, which must accept every generated
/// table.
#[test]
fn lunar_tables_of_every_kind_pass_verification() {
    let directory = tempfile::tempdir().unwrap();
    for metric in [Metric::Slides, Metric::Moves] {
        let tables = Tablebase::<Lunar>::open(directory.path()).with_metric(metric).unwrap();
        for text in [
            "1.2/.../...",
            "1.2.3/.4.../5...6",
            "1....../..2.3../4.....5",
            "#1.2#/...../.#.3./..4../#...#",
            "X.Y/2.Z/.3./.4./...",
            "1.2..3.4./",
        ] {
            let selection = Selection::Like(Lunar::parse(text).unwrap());
            assert!(tables.verify(&selection).unwrap()[0].positions > 0, "{text} in {metric}");
        }
    }
}

#[test]
fn verify_rejects_each_wrong_lunar_distance() {
    let directory = tempfile::tempdir().unwrap();
    let selection = Selection::Like(Lunar::parse("1.2/.3./4../.../...").unwrap());
    let path = Tablebase::open(directory.path()).generate(&selection).unwrap().remove(0).path;
    let intact = fs::read(&path).unwrap();
    // The first block starts at byte 40. Its first words have no padding.
    for bit in (0..256).step_by(5) {
        let mut table = RawTable(intact.clone());
        table.0[40 + bit / 8] ^= 1 << (bit % 8);
        table.update_checksums().unwrap();
        fs::remove_file(&path).unwrap();
        fs::write(&path, &table.0).unwrap();
        let error = Tablebase::<Lunar>::open(directory.path()).verify_file(&path).unwrap_err();
        assert!(error.to_string().contains("the moves from there give"), "bit {bit}: {error}");
    }
}

#[test]
fn cube_agrees_with_the_reference_search() {
    for (width, cells) in [(4, 16), (3, 9), (2, 10), (5, 15)] {
        assert_matches_reference::<Cube, plain::Cube>(&generate_samples(12, |rng| {
            let blue = rng.usize(5..=7);
            format_game_id(width, &generate_painting(rng, cells, blue), rng.usize(..cells))
        }));
    }
}

/// Replays the solution on the 3D model. Distances alone would not detect swapped directions.
fn replay_solution_in_3d(text: &str) {
    let solution = open_tables().solve(&Cube::parse(text).unwrap()).unwrap();
    let (solid, start) = solids::Solid::parse(text, "rolls");
    let letters: String = solution.moves.iter().map(|step| step.0.to_string()).collect();
    let end = letters.chars().try_fold(start, |paint, letter| solid.play(paint, letter));
    let solved = end.is_some_and(|end| solid.estimate_distance(&end) == 0);
    assert_eq!(solved, solution.distance.is_some(), "{text}: {letters}");
}

#[test]
fn triangular_solids_agree_with_a_3d_model() {
    for (parameters, cells, blue, count) in [
        ("t1x2", 13, 4, 100),
        ("t2x1", 13, 5, 40),
        ("t0x3", 9, 4, 60),
        ("t3x0", 9, 5, 40),
        ("t2x2", 24, 4, 40),
        ("o1x2", 13, 8, 10),
        ("o2x1", 13, 9, 6),
    ] {
        let texts = generate_samples(count, |rng| {
            let squares = format_hex(&generate_painting(rng, cells, blue));
            format!("{parameters}:{squares},{}", rng.usize(..cells))
        });
        assert_matches_reference::<Cube, solids::Solid>(&texts);
        texts.iter().for_each(|text| replay_solution_in_3d(text));
    }
    // The standard octahedron has too many states for the reference search.
    for seed in 0..50 {
        replay_solution_in_3d(&Cube::parse(&format!("o2x2#{seed}")).unwrap().to_string());
    }
}

#[test]
fn bloxorz_agrees_with_the_reference_search() {
    let levels = generate_samples(150, |rng| {
        let mut cells: Vec<char> =
            "ooooooooooooooooooooooooooooo---~~~aaabbAABCST".chars().collect();
        cells.extend(['o'; 3]);
        rng.shuffle(&mut cells);
        let floor: Vec<usize> = (0..49).filter(|&cell| cells[cell] == 'o').collect();
        let [a, b] = [floor[1], floor[20]].map(|cell| format!("{},{}", cell / 7, cell % 7));
        let switches = "a: bridge on;b: bridge off;A: soft toggle a;B: heavy on b, off a";
        format!("{};{switches};C: split {a} {b}", format_board(&cells, 7))
    });
    assert_matches_reference::<Bloxorz, plain::Bloxorz>(&levels);
}

#[test]
fn every_built_in_level_can_be_solved() {
    for level in Bloxorz::built_in() {
        let position = Bloxorz::parse(level.name).unwrap();
        let expected = search_plainly::<plain::Bloxorz>(&position.to_string(), "rolls");
        assert!(expected.is_some(), "{}", level.name);
        assert_eq!(open_tables().distance(&position).unwrap(), expected, "{}", level.name);
    }
}

/// Where each cell of a square comes from, under each of its symmetries.
fn list_square_symmetries(side: usize) -> impl Iterator<Item = Vec<usize>> {
    (0..8).map(move |kind| {
        let flip =
            |index: usize, bit: usize| if kind & bit == 0 { index } else { side - 1 - index };
        let coordinates = (0..side * side).map(|cell| (flip(cell % side, 1), flip(cell / side, 2)));
        coordinates.map(|(x, y)| if kind & 4 == 0 { y * side + x } else { x * side + y }).collect()
    })
}

fn assert_equal_distances<P: Puzzle>(images: impl Fn(&mut Rng) -> Vec<String>) {
    let mut rng = Rng::with_seed(5);
    for tables in open_each_metric::<P>() {
        for texts in (0..500).map(|_| images(&mut rng)) {
            let distance = |text: &String| tables.distance(&P::parse(text).unwrap()).unwrap();
            assert!(texts.iter().all(|text| distance(text) == distance(&texts[0])), "{texts:?}");
        }
    }
}

#[test]
fn symmetric_positions_have_equal_distances() {
    assert_equal_distances::<Klotski>(|rng| {
        let text = generate_klotski(rng);
        let rows: Vec<String> = text.split('/').map(|row| row.chars().rev().collect()).collect();
        vec![rows.join("/"), text]
    });
    assert_equal_distances::<Lunar>(|rng| {
        let cells: Vec<char> = generate_standard_lunar(rng).replace('/', "").chars().collect();
        let image = |from: Vec<usize>| from.iter().map(|&cell| cells[cell]).collect::<Vec<_>>();
        list_square_symmetries(5).map(|from| format_board(&image(from), 5)).collect()
    });
    assert_equal_distances::<Cube>(|rng| {
        let (blue, start) = (generate_painting(rng, 16, 6), rng.usize(..16));
        let image = |from: Vec<usize>| {
            let squares: Vec<bool> = from.iter().map(|&cell| blue[cell]).collect();
            format_game_id(4, &squares, from.iter().position(|&cell| cell == start).unwrap())
        };
        list_square_symmetries(4).map(image).collect()
    });
}
