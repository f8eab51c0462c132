//! Replays exported solutions on text grids, with no code from the library.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;

use super::{get_moves, get_texts};

type Cell = (i32, i32);
/// The label on each cell.
type Grid = BTreeMap<Cell, char>;
/// The pieces of a position in its least orientation, with no labels but the main piece's.
pub type SymmetryClass = Vec<(bool, Vec<Cell>)>;

fn parse_grid(text: &str) -> Grid {
    let rows = (0..).zip(text.split('/'));
    rows.flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, label)| ((x, y), label)))
        .collect()
}

fn step((x, y): Cell, direction: char) -> Cell {
    match direction {
        'U' => (x, y - 1),
        'D' => (x, y + 1),
        'L' => (x - 1, y),
        _ => (x + 1, y),
    }
}

/// Canonicalizes `grid` over the first `symmetry_count` symmetries of a square. `1` is the main
/// piece.
fn canonicalize_grid(grid: &Grid, symmetry_count: usize) -> SymmetryClass {
    let &(right, bottom) = grid.keys().next_back().unwrap();
    let get_image = |symmetry: usize| {
        let mut pieces = BTreeMap::<char, Vec<Cell>>::new();
        for (&(x, y), &label) in grid.iter().filter(|(_, label)| **label != '.') {
            let (x, y) = ([x, right - x][symmetry & 1], [y, bottom - y][symmetry >> 1 & 1]);
            pieces.entry(label).or_default().push(if symmetry < 4 { (x, y) } else { (y, x) });
        }
        pieces.values_mut().for_each(|cells| cells.sort_unstable());
        let mut pieces =
            Vec::from_iter(pieces.into_iter().map(|(label, cells)| (label == '1', cells)));
        pieces.sort_unstable();
        pieces
    };
    (0..symmetry_count).map(get_image).min().unwrap()
}

/// Returns the start and the position after every slide or step of Lunar Lockout or Klotski.
fn replay_labelled(position: &str, moves: &[&str], is_lunar: bool) -> Vec<SymmetryClass> {
    let (mut grid, symmetry_count) = (parse_grid(position), if is_lunar { 8 } else { 2 });
    let mut classes = vec![canonicalize_grid(&grid, symmetry_count)];
    for (label, route) in moves.iter().map(|token| token.split_once(':').unwrap()) {
        let label = label.chars().next().unwrap();
        for direction in route.chars() {
            let mut cells = Vec::from_iter(grid.keys().copied().filter(|cell| grid[cell] == label));
            grid.extend(cells.iter().map(|&cell| (cell, '.')));
            cells.iter_mut().for_each(|cell| *cell = step(*cell, direction));
            while is_lunar && grid[&step(cells[0], direction)] == '.' {
                cells[0] = step(cells[0], direction);
            }
            for cell in cells {
                assert_eq!(grid.insert(cell, label), Some('.'), "{position}: {moves:?}");
            }
            classes.push(canonicalize_grid(&grid, symmetry_count));
        }
    }
    let is_solved =
        if is_lunar { grid[&(2, 2)] == '1' } else { grid[&(1, 3)] == 'A' && grid[&(2, 4)] == 'A' };
    assert!(moves.is_empty() || is_solved, "{position}: {moves:?}");
    classes
}

/// Returns the positions of a 4x4 Cube solution that could be starts: those with clean faces.
fn replay_cube(position: &str, moves: &[&str]) -> Vec<SymmetryClass> {
    let (paint, start) = position["c4x4:".len()..].split_once(',').unwrap();
    let (paint, start) = (u32::from_str_radix(paint, 16).unwrap(), start.parse::<i32>().unwrap());
    let parse_cell =
        |index: i32| ((index % 4, index / 4), ['.', 'b'][(paint >> (15 - index) & 1) as usize]);
    let (mut grid, mut cell) = (Grid::from_iter((0..16).map(parse_cell)), (start % 4, start / 4));
    // The four sides by direction, and the top and bottom.
    let mut faces = BTreeMap::from_iter("UDLRtb".chars().map(|face| (face, '.')));
    let mut classes = Vec::new();
    for direction in moves.iter().map(|token| token.chars().next()).chain([None]) {
        if faces.values().all(|&paint| paint == '.') && grid[&cell] == '.' {
            classes.push(canonicalize_grid(
                &grid.clone().into_iter().chain([(cell, '1')]).collect(),
                8,
            ));
        }
        let Some(front) = direction else { break };
        let back = "DURL".chars().nth("UDLR".find(front).unwrap()).unwrap();
        cell = step(cell, front);
        let picked_up = grid.insert(cell, faces[&front]).unwrap();
        faces.extend([
            ('b', picked_up),
            (back, faces[&'b']),
            ('t', faces[&back]),
            (front, faces[&'t']),
        ]);
    }
    assert!(moves.is_empty() || faces.values().all(|&paint| paint == 'b'), "{position}: {moves:?}");
    classes
}

/// Returns the positions of an n-puzzle solution on a square board, as the cell of each tile. The
/// transposed position, with each tile renamed for its transposed goal cell, is in the same class.
fn replay_tiles(position: &str, moves: &[&str]) -> Vec<SymmetryClass> {
    let tiles =
        Vec::from_iter(position.split([',', '/']).map(|tile| tile.parse::<usize>().unwrap()));
    let side = tiles.len().isqrt();
    let get_cell = |index: usize| ((index % side) as i32, (index / side) as i32);
    let mut cells = Vec::from_iter(
        (1..tiles.len()).map(|tile| get_cell(tiles.iter().position(|&t| t == tile).unwrap())),
    );
    let canonicalize_tiles = |cells: &[Cell]| {
        let transposed = (0..cells.len()).map(|index| cells[index % side * side + index / side]);
        vec![(false, Vec::from_iter(transposed.map(|(x, y)| (y, x))).min(cells.to_vec()))]
    };
    let mut classes = vec![canonicalize_tiles(&cells)];
    for (tile, direction) in moves.iter().map(|token| token.split_once(':').unwrap()) {
        let cell = &mut cells[tile.parse::<usize>().unwrap() - 1];
        *cell = step(*cell, direction.chars().next().unwrap());
        classes.push(canonicalize_tiles(&cells));
    }
    assert!(
        moves.is_empty() || cells.iter().copied().eq((0..cells.len()).map(get_cell)),
        "{position}: {moves:?}"
    );
    classes
}

fn replay(puzzle: &str, position: &str, moves: &[&str]) -> Vec<SymmetryClass> {
    match puzzle {
        "cube" => replay_cube(position, moves),
        "n-puzzle" => replay_tiles(position, moves),
        _ => replay_labelled(position, moves, puzzle == "lunar"),
    }
}

/// Counts the `rows` that lie, in any orientation, on the solution of one of `others`.
pub fn count_rows_on_solutions(puzzle: &str, rows: &[Value], others: &[Value]) -> usize {
    let mut on_solutions = HashSet::new();
    for (row, position) in others.iter().zip(get_texts(others, "position")) {
        on_solutions.extend(replay(puzzle, position, &get_moves(row)).into_iter().skip(1));
    }
    let is_on_solution = |position: &&str| on_solutions.contains(&replay(puzzle, position, &[])[0]);
    get_texts(rows, "position").into_iter().filter(is_on_solution).count()
}

/// Canonicalizes the map of a Bloxorz level that has no switches, ignoring its start.
pub fn canonicalize_map(position: &str) -> SymmetryClass {
    canonicalize_grid(
        &parse_grid(&position.replace('-', ".").replace('S', "o").replace('T', "1")),
        8,
    )
}
