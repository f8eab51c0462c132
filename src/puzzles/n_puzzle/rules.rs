//! The states and moves of the n-puzzle.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::create_pattern_set;
use super::size::{MAX_CELLS, Size};
use super::space::PermutationSpace;
use crate::error::Result;
use crate::index::Index;
use crate::model::{BoxedSpace, Direction, PatternSet, Rules};

/// The number that stands for the blank.
pub const BLANK: u8 = 0;

/// An arrangement of the tiles on a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tiles {
    /// The number on each cell. Entries past the board's last cell are 0.
    pub(super) numbers: [u8; MAX_CELLS],
    /// The blank's cell.
    pub(super) blank: u8,
}

impl Tiles {
    /// `numbers` is a permutation of `0..numbers.len()`.
    pub(super) fn new(numbers: &[u8]) -> Self {
        let blank = numbers.iter().position(|&number| number == BLANK).expect("there is a blank");
        let mut tiles = Self { numbers: [0; _], blank: blank as u8 };
        tiles.numbers[..numbers.len()].copy_from_slice(numbers);
        tiles
    }

    /// The default goal: ascending numbers, and then the blank.
    pub(super) fn new_sorted(size: Size) -> Self {
        Self::new(&Vec::from_iter((1..size.cell_count() as u8).chain([BLANK])))
    }

    /// The arrangement after the tile on `cell` and the blank are swapped.
    #[inline]
    pub(super) fn with_blank_at(mut self, cell: usize) -> Self {
        self.numbers.swap(self.blank.into(), cell);
        Self { blank: cell as u8, ..self }
    }

    /// The one-line form: `4,1,3/7,2,6/0,5,8`.
    pub(super) fn format_line(&self, size: Size) -> String {
        self.format_rows(size, 1, ",", "/")
    }

    /// One row to a line, in aligned columns.
    pub(super) fn format_grid(&self, size: Size) -> String {
        self.format_rows(size, (size.cell_count() - 1).to_string().len(), " ", "\n")
    }

    fn format_rows(
        &self,
        size: Size,
        digit_count: usize,
        cell_separator: &str,
        row_separator: &str,
    ) -> String {
        let format_row = |row: &[u8]| {
            Vec::from_iter(row.iter().map(|number| format!("{number:digit_count$}")))
                .join(cell_separator)
        };
        let rows = self.numbers[..size.cell_count()].chunks(size.width);
        Vec::from_iter(rows.map(format_row)).join(row_separator)
    }
}

/// A board and its goal. A move is the direction in which a tile slides into the blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TileRules {
    pub(super) size: Size,
    pub(super) goal: Tiles,
}

impl TileRules {
    pub(super) fn with_default_goal(size: Size) -> Self {
        Self { size, goal: Tiles::new_sorted(size) }
    }

    /// The cell of the tile that can slide in `direction`, if there is one.
    #[inline]
    pub(super) fn find_movable_cell(&self, tiles: &Tiles, direction: Direction) -> Option<usize> {
        self.size.find_neighbour(tiles.blank.into(), direction.opposite())
    }

    /// For each cell, the cell where the goal has its tile, or its blank.
    pub(super) fn find_goal_cells(&self, tiles: &Tiles) -> [u8; MAX_CELLS] {
        let mut cells_by_number = [0; MAX_CELLS];
        for (cell, &number) in (0..).zip(&self.goal.numbers[..self.size.cell_count()]) {
            cells_by_number[usize::from(number)] = cell;
        }
        tiles.numbers.map(|number| cells_by_number[usize::from(number)])
    }
}

impl Rules for TileRules {
    type State = Tiles;
    type Move = Direction;

    const REVERSIBLE: bool = true;

    fn name(&self) -> String {
        match self.goal == Tiles::new_sorted(self.size) {
            true => format!("n-puzzle-{}", self.size),
            false => format!("n-puzzle-{}-{:016x}", self.size, xxh3_64(&self.goal.numbers)),
        }
    }

    fn is_goal(&self, tiles: Tiles) -> bool {
        tiles == self.goal
    }

    /// Visits the movable tiles in row-major order, as sliding blocks do, so that the same board
    /// has the same solution in both puzzles.
    #[inline]
    fn successors(&self, tiles: Tiles, mut visit: impl FnMut(Direction, Tiles)) {
        for direction in [Direction::Down, Direction::Right, Direction::Left, Direction::Up] {
            if let Some(cell) = self.find_movable_cell(&tiles, direction) {
                visit(direction, tiles.with_blank_at(cell));
            }
        }
    }

    /// A symmetry that fixes the goal's blank preserves distances, if it maps both the cell that a
    /// tile is on and the cell that it belongs on.
    fn for_each_image(&self, tiles: Tiles, mut visit: impl FnMut(Tiles)) {
        let (goal_cells, goal_blank) = (self.find_goal_cells(&tiles), self.goal.blank);
        for (image_size, images) in self.size.list_symmetries().skip(1) {
            if image_size == self.size && images[usize::from(goal_blank)] == goal_blank {
                let mut image = Tiles { numbers: [0; _], blank: images[usize::from(tiles.blank)] };
                for (cell, goal_cell) in
                    images.into_iter().zip(goal_cells).take(self.size.cell_count())
                {
                    let goal_image = usize::from(images[usize::from(goal_cell)]);
                    image.numbers[usize::from(cell)] = self.goal.numbers[goal_image];
                }
                visit(image);
            }
        }
    }

    fn goals(&self, _limit: usize) -> Option<Vec<Tiles>> {
        Some(vec![self.goal])
    }

    /// A move swaps the blank with a tile and moves it one cell. So the parity of the permutation
    /// plus the blank's distance from its goal cell is invariant, and it is even at the goal.
    /// Every position where it is even is solvable.
    fn is_provably_unsolvable(&self, tiles: Tiles) -> bool {
        let goal_cells = &self.find_goal_cells(&tiles)[..self.size.cell_count()];
        let count_inversions =
            |(index, cell)| goal_cells[..index].iter().filter(|&earlier| earlier > cell).count();
        let inversion_count: usize = goal_cells.iter().enumerate().map(count_inversions).sum();
        let [(x, y), (goal_x, goal_y)] =
            [tiles.blank, self.goal.blank].map(|cell| self.size.coordinates(cell.into()));
        (inversion_count + x.abs_diff(goal_x) + y.abs_diff(goal_y)) % 2 == 1
    }

    fn pattern_set(&self) -> Option<Box<dyn PatternSet<Tiles>>> {
        let rules = *self;
        let find_goal_cells =
            move |tiles| rules.find_goal_cells(&tiles)[..rules.size.cell_count()].to_vec();
        create_pattern_set(self.size, self.goal.blank.into(), Box::new(find_goal_cells))
    }

    fn space(self: &Arc<Self>, _slice: usize, _index: &Index) -> Result<BoxedSpace<Self>> {
        Ok(Box::new(PermutationSpace::new(**self)?))
    }
}
