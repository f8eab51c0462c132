//! The positions of a catalog of sliding blocks.

use super::setup::Setup;
use super::{Klotski, LABELS};
use crate::error::{Result, require};
use crate::util::bits::set_bits;

/// Builds a position whose goal is for the first of `pieces` to cover the bottom-right cell. Each
/// piece is a mask of cells on the board, in which (row, column) is bit `width * row + column`.
pub fn build_position(width: usize, height: usize, pieces: &[u64]) -> Result<Klotski> {
    require!(!pieces.is_empty(), "a catalog's position needs a goal piece");
    let write_labels = |pieces: &[u64]| {
        let mut cells = vec![Setup::EMPTY; width * height];
        for (&piece, &label) in pieces.iter().zip(LABELS) {
            set_bits(piece).for_each(|cell| cells[cell] = label);
        }
        cells
    };
    let target = pieces[0] << (width * height - 1 - pieces[0].ilog2() as usize);
    let goal = Some(write_labels(&[target]));
    Setup { width, cells: write_labels(pieces), goal, ..Setup::default() }.build()
}
