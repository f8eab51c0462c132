//! Builds the graph of positions from the graph of their skeletons.

use std::array;
use std::ops::{BitAnd, BitOr, BitXor};

use super::board::Board;
use super::skeletons::{SkeletonGraph, Slider};
use super::units::{CHUNK_WORDS, Chunk, UnitSubsets};
use crate::catalog::graph::{Graph, TargetCursor};
use crate::util::bits::{Cpu, set_bits};

/// Position `64 * units.word_count() * s + u` is skeleton `s` with subset `u` of units.
#[derive(Default)]
pub(super) struct GraphBuilder {
    pub graph: Graph,
    /// For each chunk of subsets and then each move, the subsets that allow the move.
    allowed: Vec<Chunk>,
    /// One for each move of the current skeleton.
    cursors: Vec<TargetCursor>,
    /// The current skeleton's moves that some subset in the current word allows: those of one
    /// cell, and the longer ones. Listing them first replaces branches that are hard to predict.
    allowed_moves: [Vec<usize>; 2],
}

impl GraphBuilder {
    #[inline(always)]
    pub fn build_graph(
        &mut self,
        cpu: Cpu,
        board: &Board,
        skeletons: &SkeletonGraph,
        units: &UnitSubsets,
    ) {
        self.find_allowed_subsets(board, skeletons, units);
        let Self { graph, allowed, cursors, allowed_moves: [steps, long_moves] } = self;
        let (word_count, move_count) = (units.word_count(), skeletons.moves.len());
        let get_allowed = |word: usize, move_index: usize| {
            allowed[word / CHUNK_WORDS * move_count + move_index][word % CHUNK_WORDS]
        };
        graph.clear();
        for skeleton in &skeletons.skeletons {
            let (moves, first_move) =
                (&skeletons.moves[skeleton.moves.clone()], skeleton.moves.start);
            cursors.clear();
            cursors
                .extend(moves.iter().map(|it| TargetCursor::new(it.target as usize * word_count)));
            steps.resize(steps.len().max(moves.len()), 0);
            long_moves.resize(steps.len(), 0);
            for word in 0..word_count {
                let (mut step_count, mut long_count) = (0, 0);
                for (index, candidate) in moves.iter().enumerate() {
                    let is_allowed = get_allowed(word, first_move + index) != 0;
                    (steps[step_count], long_moves[long_count]) = (index, index);
                    step_count += usize::from(is_allowed & candidate.is_step);
                    long_count += usize::from(is_allowed & !candidate.is_step);
                }
                for (are_steps, indexes) in
                    [(true, &steps[..step_count]), (false, &long_moves[..long_count])]
                {
                    for &index in indexes {
                        let first_target_word = moves[index].target as usize * word_count;
                        let reverse = moves[index].reverse as usize;
                        let get_targets =
                            |target_word| get_allowed(target_word - first_target_word, reverse);
                        let sources = get_allowed(word, first_move + index);
                        graph.add_edges(cpu, sources, &mut cursors[index], get_targets);
                    }
                    if are_steps {
                        graph.end_steps();
                    }
                }
                graph.end_word();
            }
        }
    }

    #[inline(always)]
    fn find_allowed_subsets(
        &mut self,
        board: &Board,
        skeletons: &SkeletonGraph,
        units: &UnitSubsets,
    ) {
        self.allowed.clear();
        let mut paths = PathFinder { empty: [NO_SUBSETS; 32], reached: [NO_SUBSETS; 64] };
        for (valid, empty_planes) in units.list_chunks() {
            for skeleton in &skeletons.skeletons {
                let free_cells = set_bits((board.cells & !skeleton.position.occupied).into());
                for (cell, &plane) in free_cells.zip(empty_planes) {
                    paths.empty[cell % 32] = plane;
                }
                for slider in &skeletons.sliders[skeleton.sliders.clone()] {
                    paths.find_paths(board, slider, valid, &mut self.allowed);
                }
            }
        }
    }
}

const NO_SUBSETS: Chunk = [0; CHUNK_WORDS];

#[inline(always)]
fn combine_chunks(first: Chunk, second: Chunk, operation: impl Fn(u64, u64) -> u64) -> Chunk {
    array::from_fn(|word| operation(first[word], second[word]))
}

/// Finds the subsets of units that leave a slider a path to each destination, a chunk at a time.
struct PathFinder {
    /// For each free cell, the subsets that leave it empty.
    empty: [Chunk; 32],
    /// For each anchor, the subsets in which the slider can reach it. All zero between calls, and
    /// indexed modulo 64 so that neighbours off the board read as zero.
    reached: [Chunk; 64],
}

impl PathFinder {
    /// Appends to `allowed`, for each destination, those of the subsets `valid` that allow the
    /// move.
    #[inline(always)]
    fn find_paths(
        &mut self,
        board: &Board,
        slider: &Slider,
        valid: Chunk,
        allowed: &mut Vec<Chunk>,
    ) {
        let anchor = slider.cells.trailing_zeros() as usize % 32;
        let destinations = set_bits(slider.destinations.into());
        let absent = if slider.is_unit { self.empty[anchor] } else { NO_SUBSETS };
        let present = combine_chunks(valid, absent, |valid, absent| valid & !absent);
        let start = allowed.len();
        for destination in destinations.clone() {
            let entered = set_bits((slider.cells >> anchor << destination & !slider.cells).into());
            let planes = entered.map(|cell| self.empty[cell % 32]);
            allowed.push(
                planes.fold(present, |subsets, plane| combine_chunks(subsets, plane, u64::bitand)),
            );
        }
        // So far these are the subsets in which it fits, which settles moves by one cell.
        let fitting = &mut allowed[start..];
        if slider.destinations & !board.dilate_mask(1 << anchor) == 0 {
            return;
        }

        self.reached[anchor] = present;
        let neighbour_offsets = [1, 64 - 1, board.stride, 64 - board.stride];
        loop {
            let mut changed = NO_SUBSETS;
            for (destination, &fits) in destinations.clone().zip(&*fitting) {
                let mut reached = NO_SUBSETS;
                for offset in neighbour_offsets {
                    reached = combine_chunks(
                        reached,
                        self.reached[(destination + offset) % 64],
                        u64::bitor,
                    );
                }
                reached = combine_chunks(reached, fits, u64::bitand);
                let added = combine_chunks(reached, self.reached[destination], u64::bitxor);
                changed = combine_chunks(changed, added, u64::bitor);
                self.reached[destination] = reached;
            }
            if changed == NO_SUBSETS {
                break;
            }
        }
        self.reached[anchor] = NO_SUBSETS;
        for (destination, subsets) in destinations.zip(fitting) {
            *subsets = std::mem::take(&mut self.reached[destination]);
        }
    }
}
