//! A catalog computed straight from its definition, with hash maps and one search for each
//! question.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

/// A piece's cells as (row, column).
type Piece = BTreeSet<(i32, i32)>;

/// Each piece as a mask of bits `width * row + column`: the goal piece, and then the others sorted.
pub type Position = Vec<u64>;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    RushHour,
    Polyominoes,
    Rectangles,
}

pub struct Space {
    pub kind: Kind,
    pub width: i32,
    pub height: i32,
    pub start: Option<(i32, i32)>,
}

#[derive(Default)]
pub struct Catalog {
    pub solvable_positions: u64,
    pub component_histogram: Vec<u64>,
    /// Each instance, with its distance and the size of its component.
    pub rows: BTreeSet<(Position, u32, u64)>,
}

fn sort_others(mut position: Position) -> Position {
    position[1..].sort_unstable();
    position
}

/// Reads the one-line form, in which `A` is the goal piece.
pub fn parse_position(text: &str) -> Position {
    let cells = text.split(':').next().unwrap().replace('/', "");
    let labels = BTreeSet::from_iter(cells.chars().filter(|&label| label != '.'));
    let get_mask = |label| cells.match_indices(label).map(|(cell, _)| 1 << cell).sum();
    sort_others(labels.into_iter().map(get_mask).collect())
}

impl Space {
    fn to_cells(&self, mask: u64) -> Piece {
        let cells = (0..self.width * self.height).filter(|cell| mask >> cell & 1 == 1);
        cells.map(|cell| (cell / self.width, cell % self.width)).collect()
    }

    fn to_mask(&self, cells: impl IntoIterator<Item = (i32, i32)>) -> Option<u64> {
        let to_bit = |(row, column)| {
            let is_on_board = (0..self.height).contains(&row) && (0..self.width).contains(&column);
            is_on_board.then(|| 1 << (self.width * row + column))
        };
        cells.into_iter().map(to_bit).sum()
    }

    fn shift(&self, mask: u64, (down, right): (i32, i32)) -> Option<u64> {
        self.to_mask(self.to_cells(mask).iter().map(|(row, column)| (row + down, column + right)))
    }

    /// The height and width of the bounding box.
    fn measure_distances(&self, mask: u64) -> (usize, usize) {
        let (rows, columns): (BTreeSet<_>, BTreeSet<_>) = self.to_cells(mask).into_iter().unzip();
        (rows.len(), columns.len())
    }

    fn is_piece(&self, mask: u64) -> bool {
        let (size, (height, width)) = (mask.count_ones() as usize, self.measure_distances(mask));
        if self.kind == Kind::RushHour && !((2..=3).contains(&size) && height.min(width) == 1) {
            return false;
        }
        let mut connected = 1 << mask.trailing_zeros();
        for _ in 0..size {
            for (row, column) in self.to_cells(connected) {
                let steps =
                    [(row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1)];
                connected |=
                    steps.iter().filter_map(|&cell| self.to_mask([cell])).sum::<u64>() & mask;
            }
        }
        connected == mask && (self.kind == Kind::Polyominoes || size == height * width)
    }

    /// Rush Hour's conditions on the red car, which is first, and on the lanes.
    fn is_rush_hour_position(&self, position: &Position) -> bool {
        let exit_row = (self.height - 1) / 2;
        let lanes = Vec::from_iter(position.iter().map(|&car| {
            let (row, column) = *self.to_cells(car).first().unwrap();
            if self.measure_distances(car).0 == 1 { (true, row) } else { (false, column) }
        }));
        let count_cells = |lane| {
            let cars = position.iter().zip(&lanes).filter(|(_, other)| *other == lane);
            cars.map(|(car, _)| car.count_ones() as i32).sum::<i32>()
        };
        lanes[0] == (true, exit_row)
            && count_cells(&lanes[0]) == 2
            && lanes.iter().all(|lane| count_cells(lane) < self.width)
    }

    fn list_positions(&self) -> Vec<Position> {
        let masks = 1..1u64 << (self.width * self.height);
        let max_size = if self.kind == Kind::RushHour { 3 } else { 64 };
        let mut layouts = vec![Vec::new()];
        for piece in masks.filter(|&mask| mask.count_ones() <= max_size && self.is_piece(mask)) {
            let fitting = layouts.iter().filter(|layout| layout.iter().sum::<u64>() & piece == 0);
            layouts.extend(Vec::from_iter(fitting.map(|layout| [layout, &[piece][..]].concat())));
        }
        let mut positions = Vec::new();
        for layout in layouts {
            for goal_index in 0..layout.len() {
                let mut position = layout.clone();
                position.swap(0, goal_index);
                positions.push(sort_others(position));
            }
        }
        positions.retain(|it| self.kind != Kind::RushHour || self.is_rush_hour_position(it));
        positions
    }

    fn is_solved(&self, position: &Position) -> bool {
        let row = if self.kind == Kind::RushHour { (self.height - 1) / 2 } else { self.height - 1 };
        self.to_cells(position[0]).contains(&(row, self.width - 1))
    }

    fn list_successors(&self, position: &Position) -> Vec<Position> {
        let mut successors = Vec::new();
        for (index, &piece) in position.iter().enumerate() {
            let others = position.iter().sum::<u64>() - piece;
            let steps = match (self.kind, self.measure_distances(piece).0) {
                (Kind::RushHour, 1) => vec![(0, 1), (0, -1)],
                (Kind::RushHour, _) => vec![(1, 0), (-1, 0)],
                _ => vec![(0, 1), (0, -1), (1, 0), (-1, 0)],
            };
            let (mut reached, mut stack) = (vec![piece], vec![piece]);
            while let Some(current) = stack.pop() {
                for moved in steps.iter().filter_map(|&step| self.shift(current, step)) {
                    if moved & others == 0 && !reached.contains(&moved) {
                        reached.push(moved);
                        stack.push(moved);
                        let mut successor = position.clone();
                        successor[index] = moved;
                        successors.push(sort_others(successor));
                    }
                }
            }
        }
        successors
    }

    /// The order that docs/catalogs.md gives for equally distant positions.
    fn get_tie_break_key(&self, position: &Position) -> ([u64; 4], bool) {
        if self.kind == Kind::RushHour {
            let horizontal: u64 =
                position.iter().filter(|&&car| self.measure_distances(car).0 == 1).sum();
            return ([horizontal, position.iter().sum::<u64>() - horizontal, 0, 0], false);
        }
        let encode = |position: &Position| {
            let sum_joins = |(down, right)| {
                let list_joins = |&piece: &u64| {
                    let cells = self.to_cells(piece);
                    let joined =
                        cells.iter().filter(|it| cells.contains(&(it.0 + down, it.1 + right)));
                    self.to_mask(joined.copied()).unwrap()
                };
                position.iter().map(list_joins).sum()
            };
            [position.iter().sum(), sum_joins((0, 1)), sum_joins((1, 0)), position[0]]
        };
        let key = encode(position);
        if self.width != self.height {
            return (key, false);
        }
        let transpose = |&piece: &u64| {
            self.to_mask(self.to_cells(piece).iter().map(|it| (it.1, it.0))).unwrap()
        };
        let transposed_key = encode(&position.iter().map(transpose).collect());
        (key.min(transposed_key), transposed_key < key)
    }

    pub fn build_catalog(&self) -> Catalog {
        let positions = self.list_positions();
        let graph: HashMap<_, _> =
            positions.iter().map(|it| (it, self.list_successors(it))).collect();
        let search = |sources: Vec<&Position>| {
            let mut depths: HashMap<Position, u32> = HashMap::new();
            let mut queue = VecDeque::from_iter(sources.into_iter().map(|it| (it.clone(), 0)));
            while let Some((position, depth)) = queue.pop_front() {
                if let Entry::Vacant(entry) = depths.entry(position) {
                    queue.extend(graph[entry.key()].iter().map(|next| (next.clone(), depth + 1)));
                    entry.insert(depth);
                }
            }
            depths
        };
        let distances = search(positions.iter().filter(|it| self.is_solved(it)).collect());

        let (mut catalog, mut seen) = (Catalog::default(), HashSet::new());
        for position in distances.keys() {
            if seen.contains(position) {
                continue;
            }
            let component = Vec::from_iter(search(vec![position]).into_keys());
            let greatest = component.iter().map(|it| distances[it] as usize).max().unwrap();
            let histogram = &mut catalog.component_histogram;
            histogram.resize(histogram.len().max(greatest + 1), 0);
            histogram[greatest] += 1;
            catalog.solvable_positions += component.len() as u64;

            let is_start = |position: &&Position| {
                self.start.is_none_or(|start| self.to_cells(position[0]).first() == Some(&start))
            };
            let representative = component.iter().filter(is_start).min_by_key(|&position| {
                (std::cmp::Reverse(distances[position]), self.get_tie_break_key(position))
            });
            if let Some(position) = representative {
                let distance = distances[position];
                let is_needed = |index: usize| {
                    distances[&[&position[..index], &position[index + 1..]].concat()] < distance
                };
                if distance > 0 && (1..position.len()).all(is_needed) {
                    catalog.rows.insert((position.clone(), distance, component.len() as u64));
                }
            }
            seen.extend(component);
        }
        catalog
    }
}
