//! A lower bound for boards with rails, such as Rush Hour's, from the pieces that have to move.
//!
//! A goal piece sweeps the cells on its way, so each piece on those cells has to vacate them. On
//! rails it can do so in only two directions, and either sweeps more cells:
//!
//! ```text
//! . . C C     `A` sweeps the cell of `B`, which has no room below,
//! . . . B     so it sweeps the cell above it, and `C` moves too.
//! A A . B     That is at least three moves.
//! ```
//!
//! Each direction in which a piece has to go takes a move. The order of the moves is ignored, so
//! the fewest that any choice of directions needs is a lower bound.

use super::MAX_CELLS;
use super::board::Board;
use super::layout::{Layout, Piece};
use crate::model::{Direction, DistanceBound};
use crate::util::bits::Mask;

/// The choices grow exponentially with the pieces, so one test tries at most this many.
const MAX_STEPS: u64 = 4096;

/// A piece's displacement in one direction, or the sum of several.
#[derive(Clone, Copy, Default)]
struct Displacement {
    /// The cells that it enters.
    swept: u128,
    /// The initial cells that it leaves.
    vacated: u128,
    /// A bit for each move: one of the piece's initial cells, which differs by direction.
    move_bits: u128,
}

impl Displacement {
    #[inline(always)]
    fn add_displacement(self, other: Self) -> Self {
        Self {
            swept: self.swept | other.swept,
            vacated: self.vacated | other.vacated,
            move_bits: self.move_bits | other.move_bits,
        }
    }
}

/// The displacements of a kind at an anchor.
#[derive(Default)]
struct Placement {
    /// For each of the piece's cells, the shortest displacement in each direction that vacates it.
    escapes: Vec<(usize, Vec<Displacement>)>,
    /// What reaching its goal takes, as far as that is known.
    to_goal: Displacement,
}

pub struct BlockerBound<'a> {
    board: &'a Board,
    /// By kind, and then by anchor.
    placements: Vec<Vec<Placement>>,
}

impl<'a> BlockerBound<'a> {
    pub fn new(board: &'a Board) -> Self {
        let create_placement = |kind: usize, anchor: usize| {
            let piece = Piece { kind, anchor, cells: board.get_piece_cells(kind, anchor) };
            let is_valid = board.kinds[kind].anchors.contains(anchor);
            if is_valid { Placement::new(board, piece) } else { Placement::default() }
        };
        let anchors = 0..board.grid.cell_count();
        let list_placements =
            |kind| anchors.clone().map(|anchor| create_placement(kind, anchor)).collect();
        Self { board, placements: (0..board.kinds.len()).map(list_placements).collect() }
    }
}

impl Placement {
    fn new(board: &Board, piece: Piece<u128>) -> Self {
        let kind = &board.kinds[piece.kind];
        // With several pieces of a kind, any of them may be the one that reaches a goal.
        let goal = (kind.count == 1 && kind.goals != 0).then(|| kind.goals.first_cell());
        let goal_cells = goal.map(|goal| board.get_piece_cells::<u128>(piece.kind, goal));
        let goal_cells = goal_cells.filter(|&cells| cells != piece.cells);

        let Some(directions) = kind.rail_directions else {
            // This piece can take any path, so all that is known is that it moves.
            let any_move = Displacement {
                swept: 0,
                vacated: piece.cells,
                move_bits: u128::from_cell(piece.anchor),
            };
            let to_goal = goal_cells.map(|swept| Displacement { swept, ..any_move });
            let escapes = piece.cells.cells().map(|cell| (cell, vec![any_move])).collect();
            return Self { escapes, to_goal: to_goal.unwrap_or_default() };
        };
        let slides = directions.map(|direction| list_slides(board, piece, direction));
        let find_escapes = |cell: usize| {
            let vacates_cell = |slide: &&Displacement| slide.vacated.contains(cell);
            slides.iter().filter_map(|slides| slides.iter().find(vacates_cell).copied()).collect()
        };
        let to_goal = goal_cells.and_then(|cells| {
            slides.iter().flatten().find(|slide| cells & !piece.cells & !slide.swept == 0)
        });
        Self {
            escapes: piece.cells.cells().map(|cell| (cell, find_escapes(cell))).collect(),
            to_goal: to_goal.copied().unwrap_or_default(),
        }
    }
}

/// Lists the slides of `piece` in one direction on an otherwise empty board, shortest first.
fn list_slides(board: &Board, piece: Piece<u128>, direction: Direction) -> Vec<Displacement> {
    let trailing_cell = match direction {
        Direction::Down | Direction::Right => piece.anchor,
        Direction::Up | Direction::Left => piece.cells.ilog2() as usize,
    };
    let mut slide =
        Displacement { move_bits: u128::from_cell(trailing_cell), ..Default::default() };
    let (mut slides, mut anchor) = (Vec::new(), u128::from_cell(piece.anchor));
    loop {
        anchor = board.step_anchors_toward(piece.kind, anchor, direction)
            & board.kinds[piece.kind].anchors;
        if anchor == 0 {
            return slides;
        }
        let cells: u128 = board.get_piece_cells(piece.kind, anchor.first_cell());
        slide.swept |= cells & !piece.cells;
        slide.vacated = piece.cells & !cells;
        slides.push(slide);
    }
}

impl DistanceBound<Layout> for BlockerBound<'_> {
    fn may_be_within(&self, state: Layout, max_moves: u32, step_count: &mut u64) -> bool {
        let layout = self.board.unpack_wide_layout(state);
        let mut search =
            EscapeSearch { occupied: layout.occupied, escapes: [&[]; MAX_CELLS], step_count: 0 };
        let mut required = Displacement::default();
        for piece in self.board.list_pieces(layout) {
            let placement = &self.placements[piece.kind][piece.anchor];
            required = required.add_displacement(placement.to_goal);
            for (cell, escapes) in &placement.escapes {
                search.escapes[*cell] = escapes;
            }
        }
        let spare_moves = max_moves.checked_sub(required.move_bits.count_ones());
        let is_within = spare_moves.is_some_and(|moves| search.can_clear_cells(required, moves));
        *step_count += search.step_count + u64::from(layout.occupied.count_ones());
        is_within
    }
}

/// A depth-first search over the directions in which the blocking pieces of one layout go.
struct EscapeSearch<'a> {
    occupied: u128,
    /// For each occupied cell, the displacements that vacate it.
    escapes: [&'a [Displacement]; MAX_CELLS],
    step_count: u64,
}

impl EscapeSearch<'_> {
    /// Whether `spare_moves` more than those of `chosen` may be enough to vacate every swept cell.
    fn can_clear_cells(&mut self, chosen: Displacement, spare_moves: u32) -> bool {
        self.step_count += 1;
        let blocked = chosen.swept & self.occupied & !chosen.vacated;
        if blocked == 0 || self.step_count > MAX_STEPS {
            return true;
        }
        self.escapes[blocked.first_cell()].iter().any(|&escape| {
            let cost = u32::from(escape.move_bits & chosen.move_bits == 0);
            cost <= spare_moves
                && self.can_clear_cells(chosen.add_displacement(escape), spare_moves - cost)
        })
    }
}
