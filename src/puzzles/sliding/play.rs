//! Moves by piece label and direction, as a player enters them.

use super::board::Board;
use super::layout::{Layout, Width, by_width};
use super::rules::{Slide, Sliding};
use super::{Klotski, obstacles, prompt};
use crate::error::Result;
use crate::model::{Direction, Metric, Move, Mover, Play, Reachable};
use crate::puzzles::grid;
use crate::util::bits::Mask;

impl Play for Klotski {
    fn spell(&self, rules: &Sliding, Slide { from, to }: Slide) -> Move {
        let board = &*rules.board;
        let route = by_width!(board, M => {
            let layout = M::from_state(self.layout, board);
            let piece = board.get_piece(&layout, from);
            let fitting = board.find_fitting_anchors(&layout, piece);
            grid::find_route(from, to, |anchor, direction| board.step_anchors_toward(piece.kind, M::from_cell(anchor), direction) & fitting)
        });
        Move { mover: Mover::Label(self.labels[from].into()), route }
    }

    fn step(&mut self, rules: &Sliding, mover: Mover, to: Direction) -> Result<(), String> {
        by_width!(rules.board, M => self.step_piece::<M>(&rules.board, mover, to))
    }

    fn continues_move(metric: Metric, last: Direction, next: Direction) -> bool {
        metric == Metric::Moves || metric == Metric::Slides && last == next
    }

    fn describe_rules(&self, metric: Metric) -> String {
        prompt::describe_rules(self, metric)
    }

    fn find_obstacles(&self, _: &Sliding, reachable: Reachable<'_, Layout>) -> Vec<String> {
        obstacles::find_obstacles(self, reachable)
    }
}

impl Klotski {
    /// Moves `mover` one cell in direction `to`, or returns the reason why it cannot move.
    fn step_piece<M: Width>(
        &mut self,
        board: &Board,
        mover: Mover,
        to: Direction,
    ) -> Result<(), String> {
        let (label, anchor) = grid::find_piece::<M>(&self.labels, mover, "piece")?;
        let layout = M::from_state(self.layout, board);
        let piece = board.get_piece(&layout, anchor);
        let next = board.step_anchors_toward(piece.kind, M::from_cell(anchor), to);
        let cells = board.grid.shift_cells(piece.cells, to);
        if (next & board.find_fitting_anchors(&layout, piece)).is_empty() {
            let step_anchors = board.kinds[piece.kind].step_anchors;
            let is_against_rails = board.rails
                && step_anchors[to as usize] | step_anchors[to.opposite() as usize] == 0;
            let reason = match (cells & !piece.cells & layout.occupied).cells().next() {
                _ if is_against_rails => "it moves only along its length".into(),
                _ if next.is_empty() => "the edge is in the way".into(),
                Some(cell) => format!("piece {} is in the way", char::from(self.labels[cell])),
                None if cells.to_u128() & !board.grid.open != 0 => "a wall is in the way".into(),
                None => "only goal pieces may pass the door".to_string(),
            };
            return Err(format!("piece {} cannot go {to}: {reason}", char::from(label)));
        }
        piece.cells.cells().for_each(|cell| self.labels[cell] = 0);
        cells.cells().for_each(|cell| self.labels[cell] = label);
        self.layout = M::to_state(layout.with_piece_moved(piece, next.first_cell()));
        Ok(())
    }
}
