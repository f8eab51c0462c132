//! Sliding blocks one position at a time, for the test of minimality.

use super::board::{Board, Position};
use crate::catalog::bounded_search::SearchRules;
use crate::util::bits::set_bits;

#[derive(Clone, Copy)]
pub(super) struct State {
    pub position: Position,
    /// The cells of the piece that moved last, which gains nothing by moving again at once.
    pub last_moved: u32,
}

pub(super) struct Rules<'a> {
    board: &'a Board,
    /// The cells of the goal piece when it covers the bottom-right cell.
    target: u32,
}

impl<'a> Rules<'a> {
    /// The rules for solvable positions whose goal piece has the shape of `goal_piece`.
    pub fn new(board: &'a Board, goal_piece: u32) -> Self {
        Self { board, target: goal_piece << (board.cells.ilog2() - goal_piece.ilog2()) }
    }
}

impl SearchRules for Rules<'_> {
    type State = State;
    type Key = u128;

    #[inline(always)]
    fn get_key(&self, state: &State) -> u128 {
        state.position.to_key()
    }

    /// One move for the goal piece, one for each piece on the target, and one for each layer of
    /// pieces that must be opened before the goal piece has a path to the target.
    #[inline(always)]
    fn estimate_distance(&self, state: &State) -> u32 {
        let (board, position) = (self.board, state.position);
        if position.goal_piece == self.target {
            return 0;
        }
        let mut open = (board.cells & !position.occupied) | position.goal_piece;
        let mut estimate = 1;
        for piece in board.list_pieces(position, self.target & !open) {
            open |= piece;
            estimate += 1;
        }
        let anchor = self.target.trailing_zeros();
        loop {
            let anchors = board.find_destinations(self.target, open);
            if anchors >> position.goal_piece.trailing_zeros() & 1 != 0 {
                return estimate;
            }
            let offsets = set_bits((self.target >> anchor).into());
            let swept = offsets.fold(self.target, |cells, offset| cells | anchors << offset);
            open |= board.find_piece(&position, board.dilate_mask(swept) & board.cells & !open);
            estimate += 1;
        }
    }

    #[inline(always)]
    fn for_each_successor(&self, state: &State, mut visit: impl FnMut(State)) {
        self.board.for_each_successor(
            state.position,
            state.last_moved,
            #[inline(always)]
            |position, last_moved| visit(State { position, last_moved }),
        );
    }
}
