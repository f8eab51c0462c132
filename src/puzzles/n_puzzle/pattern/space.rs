//! The [`Space`] of a pattern, which moves all the orders of a layout at once.

use std::ops::Range;

use super::super::permutations::unrank_permutation;
use super::index::{MAX_PATTERN_TILES, PatternIndex, PatternMove, encode_cells};
use super::{BLANK_INDEX, TilePattern};
use crate::index::{Frontier, IsGoal, Run, Sink, Space};
use crate::model::PatternState;
use crate::util::bits::{Cpu, low_bits_mask, lowest_bit, set_bits};

pub struct PatternSpace {
    index: PatternIndex,
    goal: PatternState,
}

impl PatternSpace {
    pub fn new(pattern: &TilePattern) -> Self {
        Self {
            index: PatternIndex::new(pattern.size, pattern.tile_count()),
            goal: pattern.create_goal(),
        }
    }

    fn rank_state(&self, state: PatternState) -> u64 {
        let (occupied, order) = encode_cells(&state[..self.index.tile_count]);
        self.index.rank(self.index.find_layout(occupied, state[BLANK_INDEX].into()), order)
    }

    #[inline(always)]
    fn expand_layouts(&self, frontier: Frontier<'_>, sink: &mut Sink<'_>) {
        let index = &self.index;
        let order_count = index.order_count as u64;
        // The frontier's orders in one layout, as a bitmap and as a list.
        let mut bitmap = vec![0; index.order_count.div_ceil(64)];
        let mut orders = Vec::with_capacity(index.order_count);
        let mut reordered = bitmap.clone();

        let mut next_rank = 64 * frontier.first_word;
        while let Some(rank) = frontier.next_rank(next_rank) {
            let layout = (rank / order_count) as usize;
            let first_rank = index.rank(layout, 0);
            next_rank = first_rank + order_count;
            orders.clear();
            for (offset, word) in (0..).step_by(64).zip(&mut bitmap) {
                *word =
                    frontier.bits_from(first_rank + offset) & low_bits_mask(order_count - offset);
                orders.extend(set_bits(*word).map(|bit| offset as u16 + bit as u16));
            }

            index.for_each_move(
                layout,
                #[inline(always)]
                |PatternMove { next_layout, old_index, new_index }| {
                    if old_index == new_index {
                        return mark_bitmap(sink, index.rank(next_layout, 0), &bitmap);
                    }
                    let reordering = index.get_reordering(old_index, new_index);
                    reordered.fill(0);
                    for &order in &orders {
                        let new_order = usize::from(reordering[usize::from(order)]);
                        reordered[new_order / 64] |= 1 << (new_order % 64);
                    }
                    mark_bitmap(sink, index.rank(next_layout, 0), &reordered);
                },
            );
        }
    }
}

/// Marks the ranks of a bitmap that starts at `first_rank`, in chunks that fit the sink's buffer.
#[inline(always)]
fn mark_bitmap(sink: &mut Sink<'_>, first_rank: u64, bitmap: &[u64]) {
    const CHUNK_WORDS: usize = 128;
    for (rank, chunk) in (first_rank..).step_by(64 * CHUNK_WORDS).zip(bitmap.chunks(CHUNK_WORDS)) {
        sink.mark_from(rank, chunk);
    }
}

impl Space for PatternSpace {
    type State = PatternState;

    fn runs(&self) -> Vec<Run> {
        vec![Run::plain(self.index.rank_count())]
    }

    fn rank(&self, state: PatternState) -> Option<u64> {
        Some(self.rank_state(state))
    }

    fn unrank(&self, rank: u64) -> PatternState {
        let order_count = self.index.order_count as u64;
        let layout = self.index.layouts[(rank / order_count) as usize];
        let (mut tiles, mut state) = ([0; MAX_PATTERN_TILES], PatternState::default());
        unrank_permutation(rank % order_count, &mut tiles[..self.index.tile_count]);
        for (cell, tile) in set_bits(layout.occupied).zip(tiles) {
            state[usize::from(tile)] = cell as u8;
        }
        state[BLANK_INDEX] = lowest_bit(layout.blank_region) as u8;
        state
    }

    fn mark_goals(&self, ranks: Range<u64>, _: IsGoal<'_, PatternState>, sink: &mut Sink<'_>) {
        let goal_rank = self.rank_state(self.goal);
        if ranks.contains(&goal_rank) {
            sink.mark(goal_rank);
        }
    }

    fn expand(&self, frontier: Frontier<'_>, sink: &mut Sink<'_>) {
        Cpu::get().dispatch_kernel(
            #[inline(always)]
            || self.expand_layouts(frontier, sink),
        );
    }
}
