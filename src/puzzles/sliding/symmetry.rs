//! The symmetries of a board that preserve its walls, doors, pieces and goal.

use super::board::{Board, compute_outline};
use super::layout::Layout;
use crate::puzzles::grid::SquareSymmetry;
use crate::util::bits::Mask;

pub struct BoardSymmetry {
    /// The image of each cell.
    cells: Vec<usize>,
    /// The image of each kind.
    pub kinds: Vec<usize>,
    /// For each kind, the cell that becomes the new anchor, as an offset from the old anchor.
    anchor_offsets: Vec<usize>,
}

impl AsRef<[usize]> for BoardSymmetry {
    fn as_ref(&self) -> &[usize] {
        &self.cells
    }
}

impl BoardSymmetry {
    /// Finds all the symmetries of `board`. The identity is first, and the order is part of the
    /// file format.
    pub fn list_all(board: &Board) -> Vec<Self> {
        let (grid, mut symmetries) = (board.grid, Vec::<Self>::new());
        let is_square = grid.width == grid.height;
        for symmetry in
            SquareSymmetry::list_all().filter(|symmetry| is_square || !symmetry.swaps_axes())
        {
            let image = |cell: usize| {
                let (x, y) = symmetry.map_point(grid.coordinates(cell), (grid.width, grid.height));
                y * grid.width + x
            };
            let cells: Vec<usize> = (0..grid.cell_count()).map(image).collect();
            // On a board one cell wide, different flips give the same permutation.
            if symmetries.iter().all(|other| other.cells != cells) {
                symmetries.extend(Self::new(board, cells));
            }
        }
        symmetries
    }

    /// Returns the symmetry with the permutation `cells`, or `None` if that does not preserve
    /// `board`.
    fn new(board: &Board, cells: Vec<usize>) -> Option<Self> {
        let image = |mask: u128| u128::from_cells(mask.cells().map(|cell| cells[cell]));
        if image(board.grid.open) != board.grid.open || image(board.doors) != board.doors {
            return None;
        }
        let (mut kinds, mut anchor_offsets) = (Vec::new(), Vec::new());
        for kind in &board.kinds {
            let anchor = kind.anchors.first_cell();
            let anchor_offset = kind.shape.cells().min_by_key(|offset| cells[anchor + offset])?;
            let goals =
                u128::from_cells(kind.goals.cells().map(|goal| cells[goal + anchor_offset]));
            let expected =
                (compute_outline(board.grid, image(kind.shape << anchor)), goals, kind.count);
            let is_match =
                |other: &super::board::Kind| (other.outline, other.goals, other.count) == expected;
            kinds.push(board.kinds.iter().position(is_match)?);
            anchor_offsets.push(anchor_offset);
        }
        Some(Self { cells, kinds, anchor_offsets })
    }

    /// Returns the anchor of the image of a piece of `kind` at `anchor`.
    #[inline(always)]
    pub fn apply_to_anchor(&self, kind: usize, anchor: usize) -> usize {
        self.cells[anchor + self.anchor_offsets[kind]]
    }

    /// Returns the image of `layout`.
    pub fn map_layout<M: Mask>(&self, board: &Board, layout: Layout<M>) -> Layout<M> {
        let mut image = Layout::default();
        for piece in board.list_pieces(layout) {
            let (kind, anchor) =
                (self.kinds[piece.kind], self.apply_to_anchor(piece.kind, piece.anchor));
            image.toggle_piece(kind, anchor, board.get_piece_cells(kind, anchor));
        }
        image
    }
}
