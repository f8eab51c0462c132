//! The layouts of one skeleton, which differ in which free cells are empty and which hold a 1x1.
//!
//! They are indexed in the order of the empty cells' masks, and a set of them has one bit per
//! layout. Take four free cells `abcd`, two of them empty. Moving a 1x1 from `a` to `c` requires
//! `a` full and `c` empty, swaps those two, and changes no other cell:
//!
//! ```text
//! layout      0   1   2   3   4   5
//! empty       ab  ac  bc  ad  bd  cd
//! before              *           *
//! after       *           *
//! ```
//!
//! The other cells determine the order on both sides, so the nth layout before the move becomes the
//! nth after it. Gathering the bits under one mask and scattering them under the other therefore
//! makes the move in every layout at once. The same holds when a larger piece covers some empty
//! cells and vacates others.

use super::super::board::Board;
use super::super::propagate::{Lanes, MAX_NODES, and, without};
use crate::util::bits::{Cpu, Mask, subsets};

/// The maximum number of words in a set of one skeleton's layouts.
pub const MAX_WORDS: usize = 16;
/// The cells that a skeleton of a board does not cover.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FreeCells {
    /// The kind of 1x1 that is not part of skeletons. With `None`, each skeleton has one layout.
    pub unit_kind: Option<usize>,
    /// The number of cells that hold that kind or are empty, and the number that are empty.
    pub cells: usize,
    pub empty: usize,
}

impl FreeCells {
    /// For skeletons that have every piece.
    pub const NONE: Self = Self { unit_kind: None, cells: 0, empty: 0 };

    /// Chooses the `unit_kind` of `board`: the 1x1s with no goal if they qualify, or else the first
    /// kind of 1x1s with goals that does. The choice is part of the file format.
    pub fn new(board: &Board) -> Self {
        let empty = board.empty_cells();
        let qualifying = board.kinds.iter().enumerate().filter_map(|(index, kind)| {
            let free_cells = Self { unit_kind: Some(index), cells: empty + kind.count, empty };
            let is_small = free_cells.cells <= MAX_NODES && free_cells.words() <= MAX_WORDS;
            let is_allowed = match kind.goals {
                0 => board.doors == 0,
                // A skeleton needs at least one piece.
                _ => board.kinds.len() > 1,
            };
            (kind.shape == 1 && is_small && is_allowed).then_some(free_cells)
        });
        qualifying.min_by_key(|free_cells| free_cells.has_goals(board)).unwrap_or(Self::NONE)
    }

    /// Returns whether the `unit_kind` has goals.
    pub fn has_goals(self, board: &Board) -> bool {
        self.unit_kind.is_some_and(|kind| board.kinds[kind].goals != 0)
    }

    /// Returns the number of layouts of one skeleton.
    pub fn layouts(self) -> u64 {
        subsets::binomial(self.cells, self.empty)
    }

    /// Returns the number of words for a set of layouts, with or without one 1x1 lifted.
    pub fn words(self) -> usize {
        self.layouts().max(subsets::binomial(self.cells, self.empty + 1)).div_ceil(64) as usize
    }
}

/// Precomputed sets of layouts for making moves, in `N` words each.
pub struct LayoutSets<const N: usize> {
    /// For each free cell, the layouts where it holds a 1x1.
    pub full: Lanes<N>,
    /// Among the layouts with a 1x1 lifted, those where each free cell is empty.
    pub empty_when_lifted: Lanes<N>,
    /// For each group of eight free cells and each subset of it, the layouts in which that subset
    /// is empty.
    all_empty: Vec<[[u64; N]; 256]>,
    words: usize,
    /// Whether fewer than 64 layouts agree on any one cell, so that a transfer needs no 128-bit
    /// shift.
    is_short: bool,
}

impl<const N: usize> LayoutSets<N> {
    pub fn new(free_cells: FreeCells) -> Self {
        let build_set = |empty: usize, cells: u64| {
            let mut set = [0; N];
            for (layout, mask) in subsets::enumerate_subsets(free_cells.cells, empty).enumerate() {
                set[layout / 64] |= u64::from(mask & cells == cells) << (layout % 64);
            }
            set
        };
        let all_layouts = build_set(free_cells.empty, 0);
        let byte_table = |byte: usize| {
            std::array::from_fn(|cells| build_set(free_cells.empty, (cells as u64) << (8 * byte)))
        };
        Self {
            full: std::array::from_fn(|cell| {
                without(all_layouts, build_set(free_cells.empty, u64::from_cell(cell)))
            }),
            empty_when_lifted: std::array::from_fn(|cell| {
                build_set(free_cells.empty + 1, u64::from_cell(cell))
            }),
            all_empty: (0..free_cells.cells.div_ceil(8).max(1)).map(byte_table).collect(),
            words: free_cells.words(),
            is_short: [free_cells.empty.saturating_sub(1), free_cells.empty]
                .iter()
                .all(|&empty| subsets::binomial(free_cells.cells.saturating_sub(1), empty) < 64),
        }
    }

    /// Returns the layouts in which all of `cells`, a mask over the free cells, are empty.
    #[inline(always)]
    pub fn all_empty(&self, mut cells: u64) -> [u64; N] {
        let mut set = self.all_empty[0][cells as u8 as usize];
        for byte_table in &self.all_empty[1..] {
            cells >>= 8;
            set = and(set, byte_table[cells as u8 as usize]);
        }
        set
    }

    /// Gathers the bits of `set` under the mask `from`, and scatters them under the mask `to`.
    #[inline(always)]
    pub fn transfer_layouts(
        &self,
        set: &[u64; N],
        from: &[u64; N],
        to: &[u64; N],
        cpu: Cpu,
    ) -> [u64; N] {
        let gathered = |word: usize| u128::from(cpu.gather(set[word], from[word]));
        // The common sizes need no loop.
        if N == 1 {
            return [cpu.scatter(gathered(0) as u64, to[0]); N];
        } else if N == 2 {
            let (low_source_bits, low_target_bits) = (from[0].count_ones(), to[0].count_ones());
            let (low, high) = if self.is_short {
                let queue = gathered(0) as u64 | (gathered(1) as u64) << (low_source_bits % 64);
                (queue, queue >> (low_target_bits % 64))
            } else {
                let queue = gathered(0) | gathered(1) << low_source_bits;
                (queue as u64, (queue >> low_target_bits) as u64)
            };
            let mut moved = [cpu.scatter(low, to[0]); N];
            moved[N - 1] = cpu.scatter(high, to[N - 1]);
            return moved;
        }
        let mut moved = [0; N];
        let (mut queue, mut queued, mut next) = (0u128, 0, 0);
        for (moved, &to) in moved.iter_mut().zip(&to[..self.words]) {
            while queued < to.count_ones() {
                queue |= gathered(next) << queued;
                (queued, next) = (queued + from[next].count_ones(), next + 1);
            }
            *moved = cpu.scatter(queue as u64, to);
            (queue, queued) = (queue >> to.count_ones(), queued - to.count_ones());
        }
        moved
    }
}
