//! Boards of numbered 1x1 tiles with one gap, as in the 15-puzzle.

use std::sync::Arc;

use super::board::{Board, Kind};
use super::layout::Layout;
use crate::model::PatternSet;
use crate::puzzles::n_puzzle::{Size, create_pattern_set};
use crate::util::bits::Mask;

fn has_numbered_tiles(board: &Board) -> bool {
    let is_numbered = |kind: &Kind| kind.shape == 1 && kind.count == 1 && kind.goals != 0;
    board.kinds.iter().all(is_numbered) && board.empty_cells() == 1
}

fn find_gap(board: &Board, layout: &Layout<u128>) -> usize {
    (board.grid.open & !layout.occupied).first_cell()
}

/// For each open cell, the goal cell of the tile or gap on it.
fn find_goal_cells(board: &Board, layout: &Layout<u128>) -> Vec<u8> {
    let find_goal_cell = |cell| match layout.occupied.contains(cell) {
        true => board.kinds[board.get_piece(layout, cell).kind].goals.first_cell() as u8,
        false => find_gap(board, &board.goal) as u8,
    };
    board.grid.open.cells().map(find_goal_cell).collect()
}

/// Returns whether `board` has numbered tiles and `state` is in the half that is unsolvable.
///
/// Treat the gap as a tile. A step swaps it with another tile, and changes its colour on a
/// chessboard. So the parity of the permutation plus the gap's Manhattan distance to its goal is
/// invariant, and it is even at the goal.
pub fn has_odd_parity(board: &Board, state: Layout) -> bool {
    if !has_numbered_tiles(board) {
        return false;
    }
    let layout = board.unpack_wide_layout(state);
    let goals = find_goal_cells(board, &layout);
    let count_inversions =
        |index: usize| goals[..index].iter().filter(|&&goal| goal > goals[index]).count();
    let swaps: usize = (0..goals.len()).map(count_inversions).sum();
    let [(x, y), (goal_x, goal_y)] =
        [layout, board.goal].map(|layout| board.grid.coordinates(find_gap(board, &layout)));
    (swaps + x.abs_diff(goal_x) + y.abs_diff(goal_y)) % 2 == 1
}

/// The n-puzzle's pattern databases, if `board` is a rectangle of numbered tiles with no walls.
/// A tile can move only one cell there, so they serve every metric.
pub fn find_pattern_set(board: &Arc<Board>) -> Option<Box<dyn PatternSet<Layout>>> {
    if !has_numbered_tiles(board) || board.grid.open.count_cells() != board.grid.cell_count() {
        return None;
    }
    let size = Size::new(board.grid.width, board.grid.height).ok()?;
    let (goal_gap, board) = (find_gap(board, &board.goal), board.clone());
    create_pattern_set(
        size,
        goal_gap,
        Box::new(move |state| find_goal_cells(&board, &board.unpack_wide_layout(state))),
    )
}
