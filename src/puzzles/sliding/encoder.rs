//! The observations and actions of sliding blocks, for training.

use super::Klotski;
use super::board::Board;
use super::layout::{Layout, Width, by_width};
use super::rules::Slide;
use crate::model::{Direction, Encoder, Metric, Planes, TensorShape, TrainingConfig};
use crate::util::bits::Mask;

/// From this plane on, each kind that has goals has two planes: its pieces, and its goal cells.
const FIRST_GOAL_PLANE: usize = 7;

pub struct KlotskiEncoder;

impl Encoder<Klotski> for KlotskiEncoder {
    fn training_config(&self) -> TrainingConfig {
        // The largest distance on the standard board is 138 moves.
        TrainingConfig::new(Metric::Steps, 1000, &[1, 5, 10, 20, 40, 80, 138])
    }

    fn observation_shape(&self, position: &Klotski) -> TensorShape {
        let board = position.board();
        let planes = FIRST_GOAL_PLANE + 2 * board.goal_kinds().count();
        TensorShape { planes, rows: board.grid.height, columns: board.grid.width }
    }

    fn write_observation(&self, position: &Klotski, planes: &mut Planes<'_>) {
        let board = position.board();
        by_width!(board, M => write_planes::<M>(board, position.layout, planes));
    }

    fn action_count(&self, shape: TensorShape) -> usize {
        shape.cell_action_count()
    }

    #[inline(always)]
    fn encode_move(&self, position: &Klotski, shape: TensorShape, played: Slide) -> usize {
        shape.encode_cell_action(position.board().grid.width, played.from, played.to)
    }
}

/// Returns the column and row of the moving piece's first cell, before and after `played`.
pub fn get_move_coordinates(position: &Klotski, played: Slide) -> [(usize, usize); 2] {
    [played.from, played.to].map(|cell| position.board().grid.coordinates(cell))
}

/// Writes the observation of `state`, using masks of type `M`.
fn write_planes<M: Width>(board: &Board, state: Layout, planes: &mut Planes<'_>) {
    let (layout, width) = (M::from_state(state, board), board.grid.width);
    let mut write_plane = |plane, cells: M| planes.set_cells(plane, width, cells.cells());
    let (mut joined_right, mut joined_below) = (M::EMPTY, M::EMPTY);
    let row_starts = M::from_cells((0..board.grid.height).map(|row| row * width));
    for piece in board.list_pieces(layout) {
        // A left shift maps each cell to its left neighbour. The first cell of a row has none.
        joined_right |=
            piece.cells & board.grid.shift_cells(piece.cells & !row_starts, Direction::Left);
        if board.grid.height > 1 {
            joined_below |= piece.cells & board.grid.shift_cells(piece.cells, Direction::Up);
        }
        if board.kinds[piece.kind].goals != 0 {
            write_plane(FIRST_GOAL_PLANE + 2 * piece.kind, piece.cells);
        }
    }
    let (floor, doors) = (M::truncate_from(board.grid.open), M::truncate_from(board.doors));
    let rails = if board.rails { floor } else { M::EMPTY };
    let fixed_planes: [M; FIRST_GOAL_PLANE] =
        [floor, layout.occupied, layout.anchors(), joined_right, joined_below, doors, rails];
    fixed_planes.into_iter().enumerate().for_each(|(plane, cells)| write_plane(plane, cells));
    for kind in 0..board.goal_kinds().count() {
        for anchor in board.kinds[kind].goals.cells() {
            write_plane(FIRST_GOAL_PLANE + 2 * kind + 1, board.get_piece_cells(kind, anchor));
        }
    }
}
