//! The geometry of a board. Cells are numbered in row-major order, and a set of cells is a mask.

use std::fmt;

use crate::model::Direction;
use crate::util::bits::low_bits_mask;

pub const MIN_SIDE: usize = 2;
pub const MAX_SIDE: usize = 6;
pub const MAX_CELLS: usize = MAX_SIDE * MAX_SIDE;

/// The width and height of a board, each in `MIN_SIDE..=MAX_SIDE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    pub width: usize,
    pub height: usize,
}

impl Size {
    /// Fails with a message if a side is out of range.
    pub fn new(width: usize, height: usize) -> Result<Self, String> {
        match [width, height].iter().all(|side| (MIN_SIDE..=MAX_SIDE).contains(side)) {
            true => Ok(Self { width, height }),
            false => Err(format!(
                "the board is {width}x{height}, but each side must be from {MIN_SIDE} to {MAX_SIDE}"
            )),
        }
    }

    pub fn cell_count(self) -> usize {
        self.width * self.height
    }

    /// The mask of all cells.
    pub fn cell_mask(self) -> u64 {
        low_bits_mask(self.cell_count() as u64)
    }

    /// The column and row of `cell`.
    pub fn coordinates(self, cell: usize) -> (usize, usize) {
        (cell % self.width, cell / self.width)
    }

    /// The eight rotations and reflections, each as the size of the board's image and the image of
    /// each cell. The identity comes first, and the transposition second.
    pub fn list_symmetries(self) -> impl Iterator<Item = (Self, [u8; MAX_CELLS])> {
        (0..8).map(move |symmetry| {
            let [transposes, flips_x, flips_y] = [1, 2, 4].map(|bit| symmetry & bit != 0);
            let Self { width, height } = self;
            let mut images = [0; MAX_CELLS];
            for (cell, image) in images[..self.cell_count()].iter_mut().enumerate() {
                let (x, y) = self.coordinates(cell);
                let x = if flips_x { width - 1 - x } else { x };
                let y = if flips_y { height - 1 - y } else { y };
                *image = (if transposes { x * height + y } else { y * width + x }) as u8;
            }
            (if transposes { Self { width: height, height: width } } else { self }, images)
        })
    }

    /// The cell next to `cell` in `direction`, if it is on the board.
    #[inline]
    pub fn find_neighbour(self, cell: usize, direction: Direction) -> Option<usize> {
        match direction {
            Direction::Up => cell.checked_sub(self.width),
            Direction::Down => Some(cell + self.width).filter(|&below| below < self.cell_count()),
            Direction::Left => (!cell.is_multiple_of(self.width)).then(|| cell - 1),
            Direction::Right => Some(cell + 1).filter(|right| !right.is_multiple_of(self.width)),
        }
    }

    /// For each direction, the cells that have a neighbour in it, and what is added to reach it.
    pub fn list_steps(self) -> [(u64, isize); 4] {
        let (all, width) = (self.cell_mask(), self.width);
        let first_column = (0..self.height).fold(0, |column, _| column << width | 1);
        let last_column = first_column << (width - 1);
        let width = width as isize;
        [
            (all & all << width, -width),
            (all >> width, width),
            (all & !first_column, -1),
            (all & !last_column, 1),
        ]
    }

    /// The cells of `free_cells` that are connected to `start` through `free_cells`.
    pub fn flood_fill(self, start: usize, free_cells: u64) -> u64 {
        let (steps, mut region) = (self.list_steps(), 1u64 << start);
        loop {
            let shifted = steps.map(|(cells, offset)| (region & cells).rotate_left(offset as u32));
            let grown = shifted.into_iter().fold(region, |grown, cells| grown | cells & free_cells);
            if grown == region {
                return region;
            }
            region = grown;
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}x{}", self.width, self.height)
    }
}
