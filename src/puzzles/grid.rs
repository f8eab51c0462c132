//! A rectangular grid whose cells are numbered in row-major order, for Klotski and Lunar Lockout.

use std::fmt;

use crate::error::{Result, require};
use crate::model::{Direction, Mover, Route, Symmetry, find_symmetries, grid_cell_centers, text};
use crate::util::bits::{Mask, compare_bytes, low_bits_mask};

pub const MAX_CELLS: usize = 64;

/// The label on each cell, or 0.
pub type Labels = [u8; MAX_CELLS];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Grid<M = u64> {
    pub width: usize,
    pub height: usize,
    /// The cells that are not walls or missing.
    pub open: M,
}

impl Grid {
    pub const fn new_open(width: usize, height: usize) -> Self {
        Self { width, height, open: low_bits_mask((width * height) as u64) }
    }

    pub fn new(width: usize, height: usize) -> Result<Self> {
        Self::with_size(width, height)
    }

    pub fn to_wide(self) -> Grid<u128> {
        Grid { width: self.width, height: self.height, open: self.open.into() }
    }

    pub fn find_symmetries(self) -> Vec<Symmetry> {
        let mut all = find_symmetries(&grid_cell_centers(self.width, self.height), 4);
        all.retain(|symmetry| symmetry.masks.permute_bits(self.open) == self.open);
        all
    }
}

impl<M: Mask> Grid<M> {
    /// Creates a grid with every cell open. Fails if `M` has too few bits.
    pub fn with_size(width: usize, height: usize) -> Result<Self> {
        require!(
            (1..=M::WIDTH).contains(&width.saturating_mul(height)),
            "a {width}x{height} board is past the limit: it must have 1 to {} cells",
            M::WIDTH
        );
        Ok(Self { width, height, open: M::cells_below(width * height) })
    }

    pub fn cell_count(self) -> usize {
        self.width * self.height
    }

    pub fn closed_cells(self) -> M {
        M::cells_below(self.cell_count()) & !self.open
    }

    /// Returns the column and row of `cell`.
    pub fn coordinates(self, cell: usize) -> (usize, usize) {
        (cell % self.width, cell / self.width)
    }

    /// Iterates over the column and row of each of `cells`.
    pub fn cell_coordinates(self, cells: M) -> impl Iterator<Item = (usize, usize)> {
        let mut remaining = cells.cells();
        // A range has an exact size, so collecting allocates once.
        (0..cells.count_cells()).map(move |_| self.coordinates(remaining.next().unwrap_or(0)))
    }

    pub fn format_cell(self, cell: usize) -> String {
        text::format_cell(cell / self.width, cell % self.width)
    }

    /// Returns the cell next to `cell` in direction `to`, if it is open.
    pub fn find_neighbour(self, cell: usize, to: Direction) -> Option<usize> {
        let ((x, y), (dx, dy)) = (self.coordinates(cell), to.offset());
        let (x, y) = (x.checked_add_signed(dx)?, y.checked_add_signed(dy)?);
        let next = y * self.width + x;
        (x < self.width && y < self.height && self.open.contains(next)).then_some(next)
    }

    /// Shifts `cells` by one cell in direction `to`. The caller must exclude cells that would wrap
    /// around an edge.
    #[inline(always)]
    pub fn shift_cells<S: Mask>(self, cells: S, to: Direction) -> S {
        match to {
            Direction::Up => cells >> (self.width % S::WIDTH),
            Direction::Down => cells << (self.width % S::WIDTH),
            Direction::Left => cells >> 1,
            Direction::Right => cells << 1,
        }
    }

    /// Formats the rows, joined by `separator`, with `#` for closed cells and `empty` for
    /// unlabelled ones.
    pub fn format_rows(self, labels: &[u8], empty: u8, separator: u8) -> GridText {
        let mut text = GridText { bytes: [0; 2 * u128::WIDTH], len: 0 };
        let mut open = self.open;
        for row in labels[..self.cell_count()].chunks(self.width) {
            for &label in row {
                let symbol = if label == 0 { empty } else { label };
                text.bytes[text.len] = if open.contains(0) { symbol } else { b'#' };
                (text.len, open) = (text.len + 1, open >> 1);
            }
            text.bytes[text.len] = separator;
            text.len += 1;
        }
        // A single row keeps a trailing `/`, or it could be parsed as a whole board with no
        // separators.
        text.bytes[text.len - 1] = b'/';
        text.len -= usize::from(self.height > 1);
        text
    }
}

/// One of the eight symmetries of a square: optional flips, and then an optional transposition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SquareSymmetry(u8);

impl SquareSymmetry {
    const FLIP_COLUMNS: u8 = 1;
    const FLIP_ROWS: u8 = 2;
    const TRANSPOSE: u8 = 4;

    /// Iterates over all eight, starting with the identity. The order is part of the file format.
    pub fn list_all() -> impl Iterator<Item = Self> + Clone {
        (0..8).map(Self)
    }

    /// Returns whether it swaps the axes, and so the width and height of a rectangle.
    pub fn swaps_axes(self) -> bool {
        self.0 & Self::TRANSPOSE != 0
    }

    /// Returns the image of the cell in column `x` and row `y` of a `width` by `height` rectangle.
    pub fn map_point(
        self,
        (x, y): (usize, usize),
        (width, height): (usize, usize),
    ) -> (usize, usize) {
        let x = if self.0 & Self::FLIP_COLUMNS != 0 { width - 1 - x } else { x };
        let y = if self.0 & Self::FLIP_ROWS != 0 { height - 1 - y } else { y };
        if self.swaps_axes() { (y, x) } else { (x, y) }
    }

    /// Returns the image of `direction`.
    pub fn apply_to_direction(self, direction: Direction) -> Direction {
        // Up, down, left and right are 0 to 3: bit 0 reverses a direction, and bit 1 swaps its
        // axis.
        let index = direction as usize;
        let flip = if index < 2 { Self::FLIP_ROWS } else { Self::FLIP_COLUMNS };
        Direction::ALL
            [index ^ usize::from(self.0 & flip != 0) ^ usize::from(self.swaps_axes()) << 1]
    }
}

/// The text of a grid, in a fixed buffer to avoid allocation.
pub struct GridText {
    bytes: [u8; 2 * u128::WIDTH],
    len: usize,
}

impl fmt::Display for GridText {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(str::from_utf8(&self.bytes[..self.len]).map_err(|_| fmt::Error)?)
    }
}

/// Returns the cells that have `label`, on a board of at most 64 cells.
#[inline(always)]
pub fn find_label_u64(labels: &Labels, label: u8) -> u64 {
    find_label(labels, label)
}

/// Returns the cells that have `label`, among the first `M::WIDTH`.
#[inline(always)]
pub fn find_label<M: Mask>(labels: &[u8], label: u8) -> M {
    let mut cells = M::EMPTY;
    for (index, &chunk) in labels[..M::WIDTH].as_chunks().0.iter().enumerate() {
        cells |= M::truncate_from(compare_bytes(chunk, [label; 32]).into()) << (32 * index);
    }
    cells
}

/// Fast path for parsing the canonical one-line form of a `W` by `H` board: capitals, digits and
/// dots. Returns the labels and the number of distinct ones, or `None` for any other text.
#[inline(always)]
pub fn read_plain_line<const W: usize, const H: usize>(line: &str) -> Option<(Labels, u32)> {
    let line = line.trim_ascii().as_bytes();
    if line.len() != (W + 1) * H - 1 || (1..H).any(|row| line[(W + 1) * row - 1] != b'/') {
        return None;
    }
    let mut typed = [b'.'; 32];
    for row in 0..H {
        typed[W * row..][..W].copy_from_slice(&line[(W + 1) * row..][..W]);
    }
    let (mut labels, mut is_plain) = ([0; MAX_CELLS], true);
    for (label, byte) in labels.iter_mut().zip(typed) {
        is_plain &= (byte == b'.') | byte.is_ascii_uppercase() | matches!(byte, b'1'..=b'9');
        *label = if byte == b'.' { 0 } else { byte };
    }
    // Capitals and digits differ in their low six bits, and an empty cell is bit 0.
    let used = labels[..W * H].iter().fold(0u64, |used, label| used | 1 << (label % 64));
    is_plain.then_some((labels, (used >> 1).count_ones()))
}

/// Returns `start` and all the cells that repeated calls of `step` reach from it.
#[inline(always)]
pub fn flood_fill<M: Mask>(start: M, step: impl Fn(M) -> M) -> M {
    let (mut reached, mut frontier) = (start, start);
    while !frontier.is_empty() {
        frontier = step(frontier) & !reached;
        reached |= frontier;
    }
    reached
}

/// Returns a shortest route from `from` to `to`, or an empty one if there is none. `next` returns
/// the cell that a direction leads to as a mask, which is empty if the step is illegal.
#[inline(always)]
pub fn find_route<M: Mask>(from: usize, to: usize, next: impl Fn(usize, Direction) -> M) -> Route {
    // For each visited cell, the previous cell and the direction from it.
    let mut parents = [(0u8, Direction::Up); u128::WIDTH];
    let (mut visited, mut level) = (M::from_cell(from), M::from_cell(from));
    while !level.is_empty() && !visited.contains(to) {
        for cell in std::mem::take(&mut level).cells() {
            for direction in Direction::ALL {
                let target = next(cell, direction) & !visited;
                if !target.is_empty() {
                    parents[target.first_cell()] = (cell as u8, direction);
                    (visited, level) = (visited | target, level | target);
                }
            }
        }
    }
    let (mut route, mut cell) = (Route::default(), to);
    while cell != from && visited.contains(to) {
        (route, cell) = (route.with_first_step(parents[cell].1), parents[cell].0.into());
    }
    route
}

/// Returns a mover for each distinct label, in ascending order.
pub fn list_movers(labels: &[u8]) -> Vec<Mover> {
    (1..=u8::MAX)
        .filter(|label| labels.contains(label))
        .map(|label| Mover::Label(label.into()))
        .collect()
}

/// Returns the label and the first cell of `mover`. `noun` is the puzzle's word for a piece, for
/// the error message.
pub fn find_piece<M: Mask>(labels: &[u8], mover: Mover, noun: &str) -> Result<(u8, usize), String> {
    let Mover::Label(name) = mover else { return Err(format!("the move names no {noun}")) };
    let label = u8::try_from(name).ok().filter(|&label| label != 0);
    let found =
        label.and_then(|label| Some((label, find_label::<M>(labels, label).cells().next()?)));
    found.ok_or_else(|| format!("there is no {noun} {name}"))
}
