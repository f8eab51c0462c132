//! The index of a large level.
//!
//! A *strip* is a set of states that differ only by a horizontal shift, stored as a mask of
//! columns. A roll maps most of a strip to one other strip, so a search stores and looks up a move
//! once for the whole mask.
//!
//! A tall level has vertical strips, for which "row" and "column" are swapped in this module. Only
//! coordinates are swapped, and not the level, because two switches act in an order that a
//! transposition would change.

mod enumeration;
mod moves;
mod space;

pub use enumeration::enumerate_states;
pub use space::StripSpace;

use super::level::{Block, Cell, Terrain};

/// The name of this index in a table file.
pub const INDEX_NAME: &str = "strips";

/// The direction of a level's strips.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Axis {
    Horizontal,
    Vertical,
}

impl Axis {
    /// Returns the axis of the longer side of `terrain`, which gives the fuller strips.
    fn from_terrain(terrain: &Terrain) -> Self {
        let is_tall = terrain.rows.iter().all(|row| row.len() < terrain.rows.len());
        if is_tall { Self::Vertical } else { Self::Horizontal }
    }

    /// Converts `cell` from the level's coordinates to the strips', or back.
    #[inline(always)]
    fn orient_cell(self, (row, column): Cell) -> Cell {
        if self == Self::Vertical { (column, row) } else { (row, column) }
    }
}

/// What the states of a strip share. From the lowest byte up: the second half's column minus the
/// first's, the second half's row, the first half's row, the axis, and the mask of bridges.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct StripKey(u64);

impl StripKey {
    /// Returns the key of the strip of `block`, and the column of its first half.
    #[inline(always)]
    fn from_block(Block { halves, bridges }: Block, axis: Axis) -> (Self, u8) {
        let [first, second] = halves.map(|half| axis.orient_cell(half));
        let column_difference = second.1.wrapping_sub(first.1);
        let shape = u32::from_le_bytes([column_difference, second.0, first.0, axis as u8]);
        (Self(u64::from(bridges) << 32 | u64::from(shape)), first.1)
    }

    #[inline(always)]
    fn axis(self) -> Axis {
        if self.0.to_le_bytes()[3] == 0 { Axis::Horizontal } else { Axis::Vertical }
    }

    /// Returns the state of this strip whose first half is in `column`.
    #[inline(always)]
    fn to_block(self, column: usize) -> Block {
        let [column_difference, second_row, first_row, ..] = self.0.to_le_bytes();
        let first = (first_row, column as u8);
        let second = (second_row, first.1.wrapping_add(column_difference));
        let axis = self.axis();
        Block::new(axis.orient_cell(first), axis.orient_cell(second), (self.0 >> 32) as u32)
    }
}

/// Moves each of `columns` to the right by `shift`, or to the left if that is negative.
#[inline(always)]
fn shift_columns(columns: u128, shift: i8) -> u128 {
    if shift >= 0 { columns << shift } else { columns >> shift.unsigned_abs() }
}
