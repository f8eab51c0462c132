//! Ranks the states of a list of strips: by strip, and then by column.

use std::ops::Range;
use std::sync::Arc;

use super::super::level::{Block, Terrain};
use super::moves::StripMoves;
use super::{Axis, StripKey};
use crate::error::{Result, require};
use crate::index::{Frontier, IsGoal, Run, Sink, Space, Words};
use crate::util::bits::{Cpu, Mask};
use crate::util::groups::Groups;
use crate::util::parallel;

/// A strip is stored as its key, and then its columns with the low word first.
const WORDS_PER_STRIP: usize = 3;
/// The number of strips in one parallel task.
const TASK_STRIPS: usize = 1024;

pub struct StripSpace {
    terrain: Arc<Terrain>,
    axis: Axis,
    /// In ascending order of their keys.
    strips: Vec<RankedStrip>,
    /// For each word of 64 ranks, the index of the strip that has its first rank.
    word_strips: Vec<u32>,
    rank_count: u64,
    /// The moves that lead to each strip. Only a search needs them.
    incoming_moves: Groups<IncomingMove>,
}

struct RankedStrip {
    key: StripKey,
    columns: u128,
    first_rank: u64,
}

impl RankedStrip {
    #[inline(always)]
    fn get_rank(&self, column: usize) -> u64 {
        self.first_rank + (self.columns & u128::cells_below(column)).count_cells() as u64
    }

    #[inline(always)]
    fn get_end_rank(&self) -> u64 {
        self.first_rank + self.columns.count_cells() as u64
    }

    #[inline(always)]
    fn get_column(&self, rank: u64) -> usize {
        let offset = (rank - self.first_rank) as usize;
        self.columns.cells().nth(offset).expect("the rank is within the strip")
    }
}

/// A [`StripMove`](super::moves::StripMove) between the strips with these indexes.
#[derive(Clone, Copy)]
struct IncomingMove {
    source: u32,
    target: u32,
    columns: u128,
    shift: i8,
}

impl StripSpace {
    /// Opens the `words` of an index from [`enumerate_states`](super::enumerate_states).
    pub fn new(terrain: Arc<Terrain>, words: &Words) -> Result<Self> {
        require!(words.len().is_multiple_of(WORDS_PER_STRIP), "the index ends within a strip");
        let strip_count = words.len() / WORDS_PER_STRIP;
        let mut strips = Vec::<RankedStrip>::with_capacity(strip_count);
        let (mut word_strips, mut rank_count) = (Vec::new(), 0);
        for index in 0..strip_count {
            let [key, low, high] =
                std::array::from_fn(|word| words.get(WORDS_PER_STRIP * index + word).unwrap_or(0));
            let columns = u128::from(high) << 64 | u128::from(low);
            let strip = RankedStrip { key: StripKey(key), columns, first_rank: rank_count };
            require!(
                strips.last().is_none_or(|previous| previous.key < strip.key),
                "strip {index} of the index is out of order"
            );
            rank_count = strip.get_end_rank();
            word_strips.resize(rank_count.div_ceil(64) as usize, index as u32);
            strips.push(strip);
        }
        let axis = strips.first().map_or(Axis::Horizontal, |strip| strip.key.axis());
        Ok(Self {
            terrain,
            axis,
            strips,
            word_strips,
            rank_count,
            incoming_moves: Groups::default(),
        })
    }

    fn find_strip_by_key(&self, key: StripKey) -> Option<usize> {
        self.strips.binary_search_by_key(&key, |strip| strip.key).ok()
    }

    /// Returns the index of the strip that has `rank`.
    #[inline(always)]
    fn find_strip_by_rank(&self, rank: u64) -> usize {
        let first = self.word_strips[(rank / 64) as usize] as usize;
        first + self.strips[first + 1..].iter().take_while(|next| next.first_rank <= rank).count()
    }

    /// Lists the moves from the strips with the indexes `sources`.
    fn list_moves(&self, moves: &StripMoves, sources: Range<usize>) -> Vec<IncomingMove> {
        let mut list = Vec::new();
        for (source, strip) in (sources.start as u32..).zip(&self.strips[sources]) {
            moves.for_each_move(strip.key, strip.columns, |found| {
                let target = self.find_strip_by_key(found.target).expect("no move leaves the set");
                let (target, columns, shift) = (target as u32, found.columns, found.shift);
                list.push(IncomingMove { source, target, columns, shift });
            });
        }
        list
    }
}

impl Space for StripSpace {
    type State = Block;

    fn runs(&self) -> Vec<Run> {
        vec![Run::plain(self.rank_count)]
    }

    fn rank(&self, block: Block) -> Option<u64> {
        let (key, column) = StripKey::from_block(block, self.axis);
        let (strip, column) = (&self.strips[self.find_strip_by_key(key)?], usize::from(column));
        (column < u128::WIDTH && strip.columns.contains(column)).then(|| strip.get_rank(column))
    }

    fn unrank(&self, rank: u64) -> Block {
        let strip = &self.strips[self.find_strip_by_rank(rank)];
        strip.key.to_block(strip.get_column(rank))
    }

    fn prepare(&mut self) {
        let (moves, strip_count) = (StripMoves::new(&self.terrain, self.axis), self.strips.len());
        let lists = parallel::map((0..strip_count).step_by(TASK_STRIPS), |first| {
            self.list_moves(&moves, first..strip_count.min(first + TASK_STRIPS))
        });
        let by_target = lists.iter().flatten().map(|&found| (found.target as usize, found));
        self.incoming_moves = Groups::new(strip_count, by_target);
    }

    fn mark_goals(&self, ranks: Range<u64>, is_goal: IsGoal<'_, Block>, sink: &mut Sink<'_>) {
        let strips = self.find_strip_by_rank(ranks.start)..=self.find_strip_by_rank(ranks.end - 1);
        for strip in self.strips[strips].iter().filter(|strip| strip.key.to_block(0).is_upright()) {
            let goals = strip.columns.cells().filter(|&column| is_goal(strip.key.to_block(column)));
            let goal_ranks = goals.map(|column| strip.get_rank(column));
            goal_ranks.filter(|rank| ranks.contains(rank)).for_each(|rank| sink.mark(rank));
        }
    }

    fn expand(&self, frontier: Frontier<'_>, sink: &mut Sink<'_>) {
        Cpu::get().dispatch_kernel(
            #[inline(always)]
            || {
                frontier.for_each_rank(
                    #[inline(always)]
                    |rank| {
                        let target = self.find_strip_by_rank(rank);
                        let column = self.strips[target].get_column(rank);
                        for found in self.incoming_moves.get_group(target) {
                            if found.columns.contains(column) {
                                let before = column.wrapping_sub_signed(found.shift.into());
                                sink.mark(self.strips[found.source as usize].get_rank(before));
                            }
                        }
                    },
                )
            },
        );
    }
}
