//! Enumerates skeletons that have no goal piece yet, by depth-first search over the cells.

use std::ops::RangeInclusive;

use super::board::{Board, Position};
use crate::catalog::space::Shapes;

/// A skeleton of which only some cells are decided: covered by a piece, or left free.
#[derive(Clone, Copy)]
pub(super) struct PartialTiling {
    pub position: Position,
    pub undecided: u32,
    pub piece_count: u32,
}

pub(super) struct Tiler<'a> {
    pub board: &'a Board,
    pub shapes: Shapes,
    /// The counts of pieces that positions may have, units included.
    pub piece_counts: RangeInclusive<u32>,
}

impl Tiler<'_> {
    /// Calls `visit` with each extension of `tiling`, as soon as it has at most `undecided_count`
    /// undecided cells.
    ///
    /// It omits tilings in which it sees that a piece can step up or left. Such a step lowers the
    /// mask of occupied cells, so they are never the least skeleton of their component.
    pub fn extend_tiling(
        &self,
        tiling: PartialTiling,
        undecided_count: u32,
        visit: &mut dyn FnMut(PartialTiling),
    ) {
        let max_unit_count = (self.board.cells & !tiling.position.occupied).count_ones();
        if tiling.piece_count + max_unit_count < *self.piece_counts.start() {
            return;
        }
        if tiling.undecided.count_ones() <= undecided_count {
            return visit(tiling);
        }
        let anchor = tiling.undecided & tiling.undecided.wrapping_neg();
        let others = tiling.undecided ^ anchor;
        self.extend_tiling(PartialTiling { undecided: others, ..tiling }, undecided_count, visit);
        if tiling.piece_count == *self.piece_counts.end() {
            return;
        }
        let board = self.board;
        let free = board.cells & !tiling.position.occupied & !tiling.undecided;
        let mut add_piece = |piece: u32| {
            let can_step =
                |shift: usize| anchor >> shift != 0 && (piece >> shift) & !(free | piece) == 0;
            if piece != anchor && !can_step(1) && !can_step(board.stride) {
                let extended = PartialTiling {
                    position: board.toggle_piece(tiling.position, piece),
                    undecided: tiling.undecided & !piece,
                    piece_count: tiling.piece_count + 1,
                };
                self.extend_tiling(extended, undecided_count, visit);
            }
        };
        match self.shapes {
            Shapes::Polyominoes => self.for_each_polyomino(anchor, others, &mut add_piece),
            Shapes::Rectangles => self.for_each_rectangle(anchor, others, &mut add_piece),
        }
    }

    /// Calls `visit` once with each connected set of `piece` and any of the cells `available`.
    fn for_each_polyomino(&self, piece: u32, mut available: u32, visit: &mut dyn FnMut(u32)) {
        visit(piece);
        let mut neighbours = self.board.dilate_mask(piece) & available;
        while neighbours != 0 {
            // The sets with this cell come now, so the later ones must go without it.
            let cell = neighbours & neighbours.wrapping_neg();
            neighbours ^= cell;
            available ^= cell;
            self.for_each_polyomino(piece | cell, available, visit);
        }
    }

    /// Calls `visit` with each rectangle of `anchor`, at its top left, and any cells `available`.
    fn for_each_rectangle(&self, anchor: u32, available: u32, visit: &mut dyn FnMut(u32)) {
        let fits = |cells: u64| cells & !u64::from(available | anchor) == 0;
        let mut top_row = u64::from(anchor);
        while fits(top_row) {
            let mut rectangle = top_row;
            while fits(rectangle) {
                visit(rectangle as u32);
                rectangle |= rectangle << self.board.stride;
            }
            top_row |= top_row << 1;
        }
    }
}
