//! A graph of skeletons, with one group of subsets of units, as a [`Subspace`].

use super::board::{Board, Position};
use super::search::{Rules, State};
use super::skeletons::SkeletonGraph;
use super::units::UnitSubsets;
use crate::catalog::analysis::{Candidate, Subspace};
use crate::catalog::bounded_search::BoundedSearch;
use crate::catalog::graph::Graph;
use crate::catalog::layout::Layout;
use crate::util::bits::Cpu;

/// An orientation of the skeletons.
#[derive(Clone, Copy)]
pub(super) struct View {
    /// An index into the board's transforms.
    pub transform: usize,
    /// The corner that the transform takes to the bottom right.
    pub goal_cell: u32,
    /// The other transform that takes `goal_cell` there, if this view stands for it too.
    pub transpose: Option<usize>,
}

pub(super) struct BlockSubspace<'a, 'b> {
    pub cpu: Cpu,
    pub board: &'a Board,
    /// The one cell at which a representative's goal piece must have its anchor.
    pub start_cell: Option<u32>,
    pub views: &'b [View],
    pub skeletons: &'b SkeletonGraph,
    pub skeleton_piece_count: u32,
    pub units: &'b UnitSubsets,
    pub graph: &'b Graph,
    pub search: &'b mut BoundedSearch<Rules<'a>>,
}

impl BlockSubspace<'_, '_> {
    #[inline(always)]
    fn get_position(&self, index: usize) -> Position {
        let span = 64 * self.units.word_count();
        let mut position = self.skeletons.skeletons[index / span].position;
        let free = self.board.cells & !position.occupied;
        let subset = self.units.subsets[index % span];
        position.occupied |= self.cpu.scatter(subset.into(), free.into()) as u32;
        position
    }

    #[inline(always)]
    fn transform_position(&self, transform: usize, position: Position) -> Position {
        self.board.transform_position(&self.board.transforms[transform], position)
    }

    /// All the positions in `word` if their goal piece satisfies `predicate`, and otherwise none.
    #[inline(always)]
    fn select_by_goal_piece(&self, word: usize, predicate: impl Fn(u32) -> bool) -> u64 {
        let word_count = self.units.word_count();
        let goal_piece = self.skeletons.skeletons[word / word_count].position.goal_piece;
        if predicate(goal_piece) { self.units.get_valid(word % word_count) } else { 0 }
    }
}

impl Subspace for BlockSubspace<'_, '_> {
    fn graph(&self) -> &Graph {
        self.graph
    }

    fn view_count(&self) -> usize {
        self.views.len()
    }

    #[inline(always)]
    fn count_images(&self, view: usize) -> u64 {
        1 + u64::from(self.views[view].transpose.is_some())
    }

    #[inline(always)]
    fn get_solved(&self, view: usize, word: usize) -> u64 {
        self.select_by_goal_piece(word, |piece| piece & self.views[view].goal_cell != 0)
    }

    fn restricts_start(&self) -> bool {
        self.start_cell.is_some()
    }

    #[inline(always)]
    fn get_starts(&self, view: usize, word: usize) -> u64 {
        let transform = &self.board.transforms[self.views[view].transform];
        let get_anchor = |piece| 1 << transform.map_cells(piece).trailing_zeros();
        self.select_by_goal_piece(word, |piece| Some(get_anchor(piece)) == self.start_cell)
    }

    #[inline(always)]
    fn count_pieces(&self, position: usize) -> u32 {
        let subset = self.units.subsets[position % (64 * self.units.word_count())];
        self.skeleton_piece_count + subset.count_ones()
    }

    /// The position as a number, or its transpose's if that is less. A component and its transpose
    /// therefore have representatives that are each other's transposes.
    #[inline(always)]
    fn get_tie_break_key(&self, view: usize, position: usize) -> u128 {
        let oriented =
            self.transform_position(self.views[view].transform, self.get_position(position));
        let key = oriented.to_key();
        match self.board.transforms.get(Board::TRANSPOSITION) {
            // The top bit is unused. It decides between a position and its own transpose.
            Some(_) => {
                let transposed_key =
                    self.transform_position(Board::TRANSPOSITION, oriented).to_key();
                key.min(transposed_key) << 1 | u128::from(transposed_key < key)
            }
            None => key,
        }
    }

    #[inline(always)]
    fn get_piece_bits(&self, position: usize) -> u64 {
        self.get_position(position).occupied.into()
    }

    #[inline(always)]
    fn is_minimal(&mut self, candidate: Candidate) -> bool {
        let (board, transform) = (self.board, self.views[candidate.view].transform);
        let position = self.transform_position(transform, self.get_position(candidate.position));
        let moved_cells = board.transforms[transform].map_cells(candidate.moved_bits as u32);
        let rules = Rules::new(board, position.goal_piece);
        // Units go first: they are the likeliest to be redundant, and removing one enlarges the
        // search space the least.
        for tests_units in [true, false] {
            for piece in board.list_pieces(position, !moved_cells) {
                if piece & moved_cells != 0 || piece.is_power_of_two() != tests_units {
                    continue;
                }
                let start = State { position: board.toggle_piece(position, piece), last_moved: 0 };
                if !self.search.has_shorter_solution(&rules, start, candidate.distance) {
                    return false;
                }
            }
        }
        true
    }

    fn for_each_image(&self, view: usize, position: usize, mut visit: impl FnMut(Layout)) {
        let View { transform, transpose, .. } = self.views[view];
        for transform in [transform].into_iter().chain(transpose) {
            visit(
                self.board
                    .encode_layout(self.transform_position(transform, self.get_position(position))),
            );
        }
    }
}
