//! The [`Space`] of all the positions of a small board.

use std::ops::Range;

use super::permutations::{factorial, rank_permutation, unrank_permutation};
use super::rules::{TileRules, Tiles};
use crate::error::{Error, Result};
use crate::index::{Frontier, IsGoal, Run, Sink, Space};
use crate::model::Rules;

/// The largest board that has a table. The next, 5x3, has over 10^12 positions.
pub const MAX_TABLE_CELLS: usize = 12;

/// Ranks a position as a permutation of its numbers. The unsolvable half has ranks too.
pub struct PermutationSpace {
    rules: TileRules,
    cell_count: usize,
}

impl PermutationSpace {
    pub fn new(rules: TileRules) -> Result<Self> {
        let cell_count = rules.size.cell_count();
        if cell_count > MAX_TABLE_CELLS {
            let position_count: f64 = (1..=cell_count).map(|factor| factor as f64).product();
            return Err(Error::TooLarge(format!(
                "no table would fit: a {} board has {position_count:.1e} positions",
                rules.size
            )));
        }
        Ok(Self { rules, cell_count })
    }

    fn rank_tiles(&self, tiles: &Tiles) -> u64 {
        rank_permutation(&tiles.numbers[..self.cell_count])
    }
}

impl Space for PermutationSpace {
    type State = Tiles;

    fn runs(&self) -> Vec<Run> {
        vec![Run::plain(factorial(self.cell_count))]
    }

    fn rank(&self, tiles: Tiles) -> Option<u64> {
        Some(self.rank_tiles(&tiles))
    }

    fn unrank(&self, rank: u64) -> Tiles {
        let numbers = &mut [0; MAX_TABLE_CELLS][..self.cell_count];
        unrank_permutation(rank, numbers);
        Tiles::new(numbers)
    }

    fn estimate_build_cost(&self, ranks: u64) -> u64 {
        ranks / 2
    }

    fn mark_goals(&self, ranks: Range<u64>, _: IsGoal<'_, Tiles>, sink: &mut Sink<'_>) {
        let goal_rank = self.rank_tiles(&self.rules.goal);
        if ranks.contains(&goal_rank) {
            sink.mark(goal_rank);
        }
    }

    fn expand(&self, frontier: Frontier<'_>, sink: &mut Sink<'_>) {
        frontier.for_each_rank(|rank| {
            self.rules.successors(self.unrank(rank), |_, next| sink.mark(self.rank_tiles(&next)));
        });
    }
}
