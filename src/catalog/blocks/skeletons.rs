//! Skeletons, and the moves between them.
//!
//! A *skeleton* is a position without its units (1x1 pieces), except for a unit that is the goal
//! piece. Its other cells are *free*: each is empty or holds a unit.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::board::{Board, Position};
use crate::catalog::bounded_search::clear_map;
use crate::util::bits::set_bits;

/// A piece of a skeleton, or a possible unit on a free cell, that can move if no unit is in its
/// way.
pub(super) struct Slider {
    pub cells: u32,
    pub is_unit: bool,
    /// The anchors that it can move to. It has one [`Move`] for each, in order.
    pub destinations: u32,
    first_move: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Move {
    /// The index of the skeleton that it leads to.
    pub target: u32,
    /// The index of the move that undoes it.
    pub reverse: u32,
    /// Whether it is by one cell.
    pub is_step: bool,
}

pub(super) struct Skeleton {
    pub position: Position,
    /// Its sliders, in the order of their anchors.
    pub sliders: Range<usize>,
    slider_anchors: u32,
    pub moves: Range<usize>,
}

/// The skeletons that one skeleton can reach.
#[derive(Default)]
pub(super) struct SkeletonGraph {
    pub skeletons: Vec<Skeleton>,
    pub sliders: Vec<Slider>,
    pub moves: Vec<Move>,
    indexes: FxHashMap<u128, u32>,
}

impl SkeletonGraph {
    /// Replaces the graph by that of the skeletons that `start` can reach.
    #[inline(always)]
    pub fn build_graph(&mut self, board: &Board, start: Position) {
        self.skeletons.clear();
        self.sliders.clear();
        self.moves.clear();
        clear_map(&mut self.indexes);
        self.insert_skeleton(start);
        let mut index = 0;
        while index < self.skeletons.len() {
            self.add_moves(board, index);
            index += 1;
        }
    }

    /// Returns the index of `position`, adding it if it is new.
    #[inline(always)]
    fn insert_skeleton(&mut self, position: Position) -> u32 {
        *self.indexes.entry(position.to_key()).or_insert_with(|| {
            self.skeletons.push(Skeleton {
                position,
                sliders: 0..0,
                slider_anchors: 0,
                moves: 0..0,
            });
            self.skeletons.len() as u32 - 1
        })
    }

    /// Lists the sliders and moves of skeleton `index`. All the earlier skeletons have theirs.
    #[inline(always)]
    fn add_moves(&mut self, board: &Board, index: usize) {
        let position = self.skeletons[index].position;
        let free = board.cells & !position.occupied;
        let (first_slider, first_move) = (self.sliders.len(), self.moves.len());
        self.skeletons[index].sliders.start = first_slider;

        // To `list_pieces`, an occupied cell with no joins is a unit.
        let mut filled = position;
        filled.occupied = board.cells;
        for cells in board.list_pieces(filled, board.cells) {
            let destinations = board.find_destinations(cells, free);
            if destinations == 0 {
                continue;
            }
            let (is_unit, anchor) = (cells & free != 0, cells.trailing_zeros() as usize);
            let first_move = self.moves.len() as u32;
            self.sliders.push(Slider { cells, is_unit, destinations, first_move });
            self.skeletons[index].slider_anchors |= 1 << anchor;
            for destination in set_bits(destinations.into()) {
                let target = match is_unit {
                    true => index as u32,
                    false => self.insert_skeleton(board.move_piece(position, cells, destination)),
                };
                // The later of two opposite moves links them both.
                let mut reverse = 0;
                if (target, destination) < (index as u32, anchor) {
                    reverse = self.find_move(target as usize, destination, anchor);
                    self.moves[reverse as usize].reverse = self.moves.len() as u32;
                }
                let is_step = board.dilate_mask(1 << anchor) >> destination & 1 != 0;
                self.moves.push(Move { target, reverse, is_step });
            }
        }
        self.skeletons[index].sliders.end = self.sliders.len();
        self.skeletons[index].moves = first_move..self.moves.len();
    }

    /// The index of the move from anchor `from` to anchor `to` in skeleton `index`.
    #[inline(always)]
    fn find_move(&self, index: usize, from: usize, to: usize) -> u32 {
        let count_below = |mask: u32, bit: usize| (mask & ((1 << bit) - 1)).count_ones();
        let skeleton = &self.skeletons[index];
        let slider_rank = count_below(skeleton.slider_anchors, from) as usize;
        let slider = &self.sliders[skeleton.sliders.start + slider_rank];
        slider.first_move + count_below(slider.destinations, to)
    }
}
