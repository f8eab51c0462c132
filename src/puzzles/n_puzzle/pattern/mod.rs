//! Zero-aware pattern databases (Clausecker and Reinefeld, 2019).
//!
//! A *pattern* is the puzzle with only some of its tiles. The other tiles move for free, so all
//! that matters of the blank is which connected region of the other cells it is in. A move slides
//! one of the pattern's tiles into that region. This is a puzzle in its own right, whose table the
//! retrograde search builds. Each real move moves one tile, so the distances of disjoint patterns
//! add up to a lower bound on the real distance.

pub mod database;
pub mod index;
mod space;

use space::PatternSpace;

use super::{BLANK, NPuzzle, Size, TileRules, Tiles};
use crate::index::Space;
use crate::model::{Direction, Metric, Pattern, PatternState, Puzzle};
use crate::util::bits::{lowest_bit, mask_from_bits, set_bits};

/// A state starts with the cell of each tile, and has the first cell of the blank's region here.
const BLANK_INDEX: usize = size_of::<PatternState>() - 1;

/// The rules of a pattern. Its tiles are numbered from 0, in the order of their goal cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TilePattern {
    pub size: Size,
    pub goal_cells: u64,
    pub goal_blank: usize,
}

impl TilePattern {
    /// The inverse of [`Pattern::name`].
    pub fn parse_name(name: &str) -> Option<Self> {
        let words = name.split(['-', 'x']);
        let numbers = Vec::from_iter(words.filter_map(|word| word.parse::<usize>().ok()));
        let [width, height, goal_blank, ref cells @ ..] = numbers[..] else { return None };
        let size = Size::new(width, height).ok()?;
        let is_on_board = numbers[2..].iter().all(|&cell| cell < size.cell_count());
        if !is_on_board || cells.is_empty() || cells.contains(&goal_blank) {
            return None;
        }
        let pattern = Self { size, goal_cells: mask_from_bits(cells.iter().copied()), goal_blank };
        (pattern.name() == name).then_some(pattern)
    }

    pub fn tile_count(&self) -> usize {
        self.goal_cells.count_ones() as usize
    }

    fn create_goal(&self) -> PatternState {
        let mut state = PatternState::default();
        state.iter_mut().zip(set_bits(self.goal_cells)).for_each(|(cell, goal)| *cell = goal as u8);
        self.place_blank(state, self.goal_blank)
    }

    /// The region that contains the cell `blank`, between the tiles of `state`.
    fn find_region(&self, state: &PatternState, blank: usize) -> u64 {
        let occupied = mask_from_bits(state[..self.tile_count()].iter().map(|&cell| cell.into()));
        self.size.flood_fill(blank, !occupied)
    }

    fn place_blank(&self, mut state: PatternState, blank: usize) -> PatternState {
        state[BLANK_INDEX] = lowest_bit(self.find_region(&state, blank)) as u8;
        state
    }
}

impl Pattern for TilePattern {
    fn name(&self) -> String {
        let cells = Vec::from_iter(set_bits(self.goal_cells).map(|cell| cell.to_string()));
        format!("n-puzzle-{}-blank-{}-pattern-{}", self.size, self.goal_blank, cells.join("-"))
    }

    fn describe_origin(&self) -> (&'static str, Metric, String) {
        let mut numbers = Vec::from_iter(1..self.size.cell_count() as u8);
        numbers.insert(self.goal_blank, BLANK);
        let goal = Tiles::new(&numbers);
        let position = NPuzzle { rules: TileRules { size: self.size, goal }, tiles: goal };
        (NPuzzle::NAME, Metric::Steps, position.to_string())
    }

    fn is_goal(&self, state: PatternState) -> bool {
        // Comparing the tiles first usually spares the goal's flood fill.
        let mut cells = state.into_iter().zip(set_bits(self.goal_cells));
        cells.all(|(cell, goal_cell)| usize::from(cell) == goal_cell) && state == self.create_goal()
    }

    fn for_each_successor(&self, state: PatternState, visit: &mut dyn FnMut(PatternState)) {
        let region = self.find_region(&state, state[BLANK_INDEX].into());
        for tile in 0..self.tile_count() {
            let from = usize::from(state[tile]);
            let neighbours =
                Direction::ALL.map(|direction| self.size.find_neighbour(from, direction));
            for to in neighbours.into_iter().flatten().filter(|to| region >> to & 1 == 1) {
                let mut next = state;
                next[tile] = to as u8;
                visit(self.place_blank(next, from));
            }
        }
    }

    fn create_space(&self) -> Box<dyn Space<State = PatternState>> {
        Box::new(PatternSpace::new(self))
    }
}
