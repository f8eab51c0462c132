//! A row's position, in one encoding for both families.

use crate::util::bits::{lowest_bit, set_bits};

/// The most cells that a [`Layout`] can describe.
const MAX_CELL_COUNT: usize = 36;

const CELL_MASK: u64 = (1 << MAX_CELL_COUNT) - 1;

/// Pieces on a board, where cell (row, column) is bit `width * row + column` of a mask.
///
/// From the low end it packs three masks of 36 bits and a cell number: the occupied cells, the
/// cells in one piece with their right neighbour, those in one piece with the cell below, and the
/// goal piece's first cell. Pieces have no labels, so each position has exactly one encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Layout(pub u128);

impl Layout {
    /// Encodes connected, disjoint `pieces`, of which the first is the goal piece.
    pub fn from_pieces(width: usize, pieces: &[u64]) -> Self {
        let last_column = (width - 1..MAX_CELL_COUNT).step_by(width).map(|cell| 1 << cell);
        let last_column: u64 = last_column.sum();
        let (mut occupied, mut right_joins, mut down_joins) = (0, 0, 0);
        for &piece in pieces {
            occupied |= piece;
            right_joins |= piece & piece >> 1 & !last_column;
            down_joins |= piece & piece >> width;
        }
        let fields = [occupied, right_joins, down_joins, lowest_bit(pieces[0]) as u64];
        Self(fields.iter().rev().fold(0, |bits, &field| bits << MAX_CELL_COUNT | u128::from(field)))
    }

    fn get_field(self, index: usize) -> u64 {
        (self.0 >> (index * MAX_CELL_COUNT)) as u64 & CELL_MASK
    }

    /// Each piece's cells: the goal piece, and then the others in the order of their first cells.
    pub fn decode_pieces(self, width: usize) -> Vec<u64> {
        let [mut remaining, right_joins, down_joins, goal_cell] =
            [0, 1, 2, 3].map(|index| self.get_field(index));
        let mut pieces = Vec::new();
        for first_cell in [goal_cell as usize % 64].into_iter().chain(set_bits(remaining)) {
            let (mut piece, mut previous) = (remaining & 1 << first_cell, 0);
            while piece != previous {
                previous = piece;
                let horizontal = (piece & right_joins) << 1 | piece >> 1 & right_joins;
                let vertical = (piece & down_joins) << width | piece >> width & down_joins;
                piece |= (horizontal | vertical) & remaining;
            }
            remaining &= !piece;
            pieces.extend((piece != 0).then_some(piece));
        }
        pieces
    }
}
