//! Reference implementations of four puzzles, with none of the library's code. The tests take them
//! as ground truth, and the benchmarks as the baseline.

use std::collections::{BTreeMap, HashSet};
use std::hash::Hash;

use rustc_hash::FxBuildHasher;

pub const DIRECTIONS: [(i32, i32); 4] = [(0, -1), (0, 1), (-1, 0), (1, 0)];

/// A reference implementation of the rules.
pub trait ReferenceRules {
    type State: Copy + Eq + Hash;

    /// Reads a one-line position.
    fn parse(text: &str, metric: &str) -> (Self, Self::State)
    where
        Self: Sized;

    /// Returns the state after each legal move.
    fn successors(&self, state: &Self::State) -> Vec<Self::State>;

    /// Returns a lower bound on the distance, which is 0 only for a goal.
    fn estimate_distance(&self, state: &Self::State) -> u32;

    /// Runs a breadth-first search from `level`. Returns the depth of the first level that
    /// `is_done` accepts.
    fn search(
        &self,
        mut level: Vec<Self::State>,
        mut is_done: impl FnMut(&[Self::State]) -> bool,
    ) -> Option<u32> {
        let mut visited: HashSet<_, FxBuildHasher> = level.iter().copied().collect();
        let mut depth = 0;
        while !level.is_empty() {
            if is_done(&level) {
                return Some(depth);
            }
            level = level
                .iter()
                .flat_map(|state| self.successors(state))
                .filter(|&next| visited.insert(next))
                .collect();
            depth += 1;
        }
        None
    }
}

#[derive(Clone, Copy)]
struct Board {
    width: i32,
    height: i32,
    walls: u64,
}

impl Board {
    /// The board, and the cells of each character.
    fn parse(text: &str) -> (Self, BTreeMap<char, u64>) {
        let mut masks = BTreeMap::new();
        for (cell, c) in text.chars().filter(|&c| c != '/').enumerate().filter(|&(_, c)| c != '.') {
            *masks.entry(c).or_default() |= 1 << cell;
        }
        let (width, height) =
            (text.split('/').next().unwrap().len() as i32, text.split('/').count() as i32);
        (Self { width, height, walls: masks.remove(&'#').unwrap_or(0) }, masks)
    }

    fn get_neighbour(self, cell: i32, (dx, dy): (i32, i32)) -> Option<i32> {
        let (x, y) = (cell % self.width + dx, cell / self.width + dy);
        let inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        Some(y * self.width + x).filter(|next| inside && self.walls >> next & 1 == 0)
    }

    fn get_manhattan_distance(self, a: i32, b: i32) -> u32 {
        (a % self.width).abs_diff(b % self.width) + (a / self.width).abs_diff(b / self.width)
    }
}

fn iterate_cells(mut mask: u64) -> impl Iterator<Item = i32> {
    std::iter::from_fn(move || {
        let cell = (mask != 0).then(|| mask.trailing_zeros() as i32)?;
        mask &= mask - 1;
        Some(cell)
    })
}

/// Returns what one call of `step` reaches from `start`, or any number of calls if `chained`.
pub fn find_destinations<T: Copy + PartialEq>(
    start: T,
    chained: bool,
    step: impl Fn(T, &mut dyn FnMut(T)),
) -> Vec<T> {
    let (mut found, mut index) = (vec![start], 0);
    while index < found.len() && (index == 0 || chained) {
        step(found[index], &mut |destination| {
            if !found.contains(&destination) {
                found.push(destination);
            }
        });
        index += 1;
    }
    found.swap_remove(0);
    found
}

pub struct Klotski {
    board: Board,
    goals: Vec<u64>,
    can_slide: bool,
    can_turn: bool,
}

impl ReferenceRules for Klotski {
    /// Each piece's cells: goal pieces first, and then the rest, largest mask first.
    type State = [u64; 16];

    fn parse(text: &str, metric: &str) -> (Self, Self::State) {
        let (text, goal) = text.split_once(':').unwrap_or((text, "..../..../..../.AA./.AA."));
        let ((board, mut pieces), goals) = (Board::parse(text), Board::parse(goal).1);
        let first: Vec<u64> = goals.keys().map(|label| pieces.remove(label).unwrap()).collect();
        let mut state = [0; 16];
        state
            .iter_mut()
            .zip(first.into_iter().chain(pieces.into_values()))
            .for_each(|(slot, piece)| *slot = piece);
        state[goals.len()..].sort_unstable_by(|a, b| b.cmp(a));
        (
            Self {
                board,
                goals: goals.into_values().collect(),
                can_slide: metric != "steps",
                can_turn: metric == "moves",
            },
            state,
        )
    }

    fn successors(&self, state: &Self::State) -> Vec<Self::State> {
        let (all, mut found) = (state.iter().sum::<u64>(), Vec::new());
        for (index, &piece) in state.iter().enumerate().take_while(|piece| *piece.1 != 0) {
            let shifted = |from: u64, direction| {
                let moved: u64 = iterate_cells(from)
                    .map(|cell| Some(1 << self.board.get_neighbour(cell, direction)?))
                    .sum::<Option<_>>()?;
                (moved & all & !piece == 0).then_some(moved)
            };
            let slide = |from, visit: &mut dyn FnMut(u64)| {
                for direction in DIRECTIONS {
                    let line = std::iter::successors(shifted(from, direction), |&from| {
                        shifted(from, direction)
                    });
                    line.take(if self.can_slide { 64 } else { 1 }).for_each(&mut *visit);
                }
            };
            for destination in find_destinations(piece, self.can_turn, slide) {
                let mut next = *state;
                next[index] = destination;
                next[self.goals.len()..].sort_unstable_by(|a, b| b.cmp(a));
                found.push(next);
            }
        }
        found
    }

    fn estimate_distance(&self, state: &Self::State) -> u32 {
        let get_piece_distance = |(goal, piece): (&u64, &u64)| {
            self.board
                .get_manhattan_distance(goal.trailing_zeros() as i32, piece.trailing_zeros() as i32)
        };
        self.goals
            .iter()
            .zip(state)
            .map(get_piece_distance)
            .map(|steps| if self.can_slide { steps.min(1) } else { steps })
            .sum()
    }
}

pub struct Lunar {
    board: Board,
    chained: bool,
}

impl Lunar {
    fn centre(&self) -> i32 {
        self.board.width * self.board.height / 2
    }
}

impl ReferenceRules for Lunar {
    /// The reds that have not left, and the others.
    type State = (u64, u64);

    fn parse(text: &str, metric: &str) -> (Self, Self::State) {
        let (board, robots) = Board::parse(text);
        let select_robots = |red| {
            robots
                .iter()
                .filter(|robot| "1XYZ".contains(*robot.0) == red)
                .map(|robot| robot.1)
                .sum::<u64>()
        };
        let rules = Self { board, chained: metric == "moves" };
        let state = (select_robots(true) & !(1 << rules.centre()), select_robots(false));
        (rules, state)
    }

    fn successors(&self, &(reds, helpers): &Self::State) -> Vec<Self::State> {
        let mut found = Vec::new();
        for robot in iterate_cells(reds | helpers) {
            let (others, red) = ((reds | helpers) ^ 1 << robot, reds >> robot & 1 == 1);
            let slide = |from: i32, visit: &mut dyn FnMut(i32)| {
                for direction in DIRECTIONS.into_iter().filter(|_| !(red && from == self.centre()))
                {
                    let mut cell = from;
                    while let Some(next) = self.board.get_neighbour(cell, direction) {
                        if others >> next & 1 == 1 {
                            visit(cell);
                            break;
                        }
                        cell = next;
                    }
                }
            };
            found.extend(find_destinations(robot, self.chained, slide).into_iter().map(|to| {
                match red {
                    true => ((reds ^ 1 << robot | 1 << to) & !(1 << self.centre()), helpers),
                    false => (reds, helpers ^ 1 << robot | 1 << to),
                }
            }));
        }
        found
    }

    fn estimate_distance(&self, &(reds, _): &Self::State) -> u32 {
        let (width, centre) = (self.board.width, self.centre());
        let slides = |red: i32| {
            u32::from(red % width != centre % width) + u32::from(red / width != centre / width)
        };
        iterate_cells(reds).map(|red| if self.chained { 1 } else { slides(red) }).sum()
    }
}

pub struct Cube {
    board: Board,
}

impl ReferenceRules for Cube {
    /// The cell; whether the faces looking up, down, left, right, below and above are blue; the
    /// squares.
    type State = (i32, [bool; 6], u64);

    fn parse(text: &str, _: &str) -> (Self, Self::State) {
        let parts: Vec<&str> = text[1..].split(['x', ':', ',']).collect();
        let [width, height, cell] = [0, 1, 3].map(|index| parts[index].parse().unwrap());
        let digits = u64::from_str_radix(parts[2], 16).unwrap() << (64 - 4 * parts[2].len());
        (
            Self { board: Board { width, height, walls: 0 } },
            (cell, [false; 6], digits.reverse_bits()),
        )
    }

    fn successors(&self, &(cell, old, squares): &Self::State) -> Vec<Self::State> {
        let roll = |front: usize| {
            let (to, mut faces) = (self.board.get_neighbour(cell, DIRECTIONS[front])?, old);
            (faces[front], faces[5], faces[front ^ 1]) = (old[5], old[front ^ 1], old[4]);
            faces[4] = squares >> to & 1 == 1;
            Some((to, faces, squares & !(1 << to) | u64::from(old[front]) << to))
        };
        (0..4).filter_map(roll).collect()
    }

    fn estimate_distance(&self, (_, faces, _): &Self::State) -> u32 {
        faces.iter().filter(|&&blue| !blue).count() as u32
    }
}

type Coordinates = (i32, i32);

pub struct Bloxorz {
    tiles: BTreeMap<Coordinates, char>,
    definitions: BTreeMap<char, Vec<String>>,
}

fn get_bridge_bit(bridge: char) -> u32 {
    1 << (bridge as u8 - b'a')
}

impl Bloxorz {
    /// Returns the state after the block or a half lands on `landed` and the tiles act, or `None`
    /// if it falls.
    fn apply_landing(
        &self,
        mut landed: Vec<Coordinates>,
        other_half: Option<Coordinates>,
        mut off_bridges: u32,
    ) -> Option<(Coordinates, Coordinates, u32)> {
        let upright = landed.len() == 1 && other_half.is_none();
        landed.sort_by_key(|&(x, y)| (-y, x));
        let tiles: Vec<char> = landed
            .iter()
            .map(|destination| self.tiles.get(destination).copied())
            .collect::<Option<_>>()?;
        if tiles.iter().any(|&tile| {
            tile.is_lowercase() && off_bridges & get_bridge_bit(tile) != 0 || upright && tile == '~'
        }) {
            return None;
        }
        for words in tiles.iter().filter_map(|tile| self.definitions.get(tile)) {
            if words[0] == "split" && upright {
                let [y, x, row, column] = [1, 2, 3, 4].map(|index| words[index].parse().unwrap());
                return Some(((x, y), (column, row), off_bridges));
            }
            for action in words[1..]
                .chunks(2)
                .filter(|_| words[0] == "soft" || words[0] == "heavy" && upright)
            {
                let bridge = get_bridge_bit(action[1].parse().unwrap());
                let turns_off =
                    action[0] == "off" || action[0] == "toggle" && off_bridges & bridge == 0;
                off_bridges = if turns_off { off_bridges | bridge } else { off_bridges & !bridge };
            }
        }
        Some((landed[0], other_half.unwrap_or(landed[landed.len() - 1]), off_bridges))
    }
}

impl ReferenceRules for Bloxorz {
    /// The two halves, and the bridges that are off.
    type State = (Coordinates, Coordinates, u32);

    fn parse(text: &str, _: &str) -> (Self, Self::State) {
        let mut parts = text.split(';');
        let rows = (0..).zip(parts.next().unwrap().split('/'));
        let tiles =
            rows.flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, tile)| ((x, y), tile)));
        let tiles: BTreeMap<Coordinates, char> = tiles.filter(|tile| tile.1 != '-').collect();
        let words =
            |line: &str| line[2..].replace(',', " ").split_whitespace().map(String::from).collect();
        let definitions: BTreeMap<char, Vec<String>> =
            parts.map(|line| (line.chars().next().unwrap(), words(line))).collect();
        let off_bridges = definitions
            .iter()
            .filter(|definition| definition.1[..2] == ["bridge", "off"])
            .map(|definition| get_bridge_bit(*definition.0))
            .sum();
        let start = *tiles.iter().find(|tile| *tile.1 == 'S').unwrap().0;
        (Self { tiles, definitions }, (start, start, off_bridges))
    }

    fn successors(&self, &(a, b, off_bridges): &Self::State) -> Vec<Self::State> {
        let rolls = DIRECTIONS.into_iter().flat_map(|(dx, dy)| {
            let shift = |(x, y): Coordinates| (x + dx, y + dy);
            match a.0.abs_diff(b.0) + a.1.abs_diff(b.1) {
                0 => [self.apply_landing(vec![shift(a), shift(shift(a))], None, off_bridges), None],
                1 => [
                    self.apply_landing(
                        [shift(a), shift(b)].into_iter().filter(|&to| to != a && to != b).collect(),
                        None,
                        off_bridges,
                    ),
                    None,
                ],
                _ => [
                    self.apply_landing(vec![shift(a)], Some(b), off_bridges),
                    self.apply_landing(vec![shift(b)], Some(a), off_bridges),
                ],
            }
        });
        rolls.flatten().collect()
    }

    fn estimate_distance(&self, (a, b, _): &Self::State) -> u32 {
        u32::from(a != b || self.tiles[a] != 'T')
    }
}
