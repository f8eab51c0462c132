//! Runs of ranks with the same properties, which can be counted a word at a time.

use std::ops::{Range, RangeInclusive};

use crate::error::{Error, Result};
use crate::util::bits::low_bits_mask;
use crate::util::bits::subsets::OF_SIZE;

/// Consecutive ranks that are all in use and have the same weight.
#[derive(Clone, Debug)]
pub struct Run {
    /// The ranks. The first is a multiple of 64.
    pub ranks: Range<u64>,
    /// The number of symmetric positions that each rank represents.
    pub weight: u8,
    /// Which part of the slice the ranks belong to.
    pub part: Part,
    /// Whether all the ranks are goals, or none. With `None`, the search tests each rank.
    pub solved: Option<bool>,
}

/// An attribute by which users select part of a slice, such as the number of robots or empty cells.
#[derive(Clone, Copy, Debug)]
pub enum Part {
    /// Every rank of the run has this value.
    Fixed(u8),
    /// A rank has this value plus the number of set bits in its offset within the run.
    PlusOnes(u8),
}

/// A range of [`Part`] values.
pub(crate) type Parts = RangeInclusive<u8>;

pub(crate) const ALL_PARTS: Parts = 0..=u8::MAX;

impl Run {
    /// Creates the only run of a plain index: ranks `0..size`, with no symmetry or parts.
    pub fn plain(size: u64) -> Self {
        Self { ranks: 0..size, weight: 1, part: Part::Fixed(0), solved: None }
    }

    pub(crate) fn word_range(&self) -> Range<u64> {
        self.ranks.start / 64..self.ranks.end.div_ceil(64)
    }

    /// Returns the [`Part`] value of `rank`.
    #[inline(always)]
    pub(crate) fn part_of(&self, rank: u64) -> u8 {
        match self.part {
            Part::Fixed(part) => part,
            Part::PlusOnes(base) => base + (rank - self.ranks.start).count_ones() as u8,
        }
    }

    /// Returns the bits of the word with index `word` that are not padding.
    #[inline(always)]
    pub(crate) fn used_bits(&self, word: u64) -> u64 {
        low_bits_mask(self.ranks.end - word * 64)
    }

    /// Returns the bits of the word with index `word` whose ranks belong to `parts`.
    #[inline(always)]
    pub(crate) fn selected_bits(&self, word: u64, parts: &Parts) -> u64 {
        /// Entry `k` has the bits whose index has fewer than `k` ones.
        const FEWER_ONES: [u64; 8] = {
            let mut masks = [0; 8];
            let mut k = 1;
            while k < 8 {
                masks[k] = masks[k - 1] | OF_SIZE[k - 1];
                k += 1;
            }
            masks
        };
        let base = self.part_of(word * 64);
        let parts_below = |part: usize| FEWER_ONES[part.saturating_sub(base.into()).min(7)];
        let bits = match self.part {
            Part::Fixed(part) if parts.contains(&part) => u64::MAX,
            Part::Fixed(_) => 0,
            Part::PlusOnes(_) => {
                parts_below(usize::from(*parts.end()) + 1) & !parts_below((*parts.start()).into())
            }
        };
        bits & self.used_bits(word)
    }
}

/// Returns the number of ranks that `runs` span, including padding.
pub(crate) fn count_ranks(runs: &[Run]) -> u64 {
    runs.last().map_or(0, |run| run.ranks.end)
}

/// Returns the number of positions that `runs` represent.
pub(crate) fn count_positions(runs: &[Run]) -> u128 {
    runs.iter()
        .map(|run| u128::from(run.ranks.end - run.ranks.start) * u128::from(run.weight))
        .sum()
}

/// Offsets `runs`, which each start at 0, so that each begins at the first word after the previous
/// one. Fails if the total is too large for any table.
pub(crate) fn concatenate_runs(runs: impl IntoIterator<Item = Run>) -> Result<Vec<Run>> {
    /// Far larger than any disk, and far from overflowing.
    const MAX_RANKS: u128 = 1 << 52;
    let mut runs: Vec<Run> = runs.into_iter().collect();
    if runs.iter().map(|run| u128::from(run.ranks.end)).sum::<u128>() >= MAX_RANKS {
        let positions = count_positions(&runs) as f64;
        return Err(Error::TooLarge(format!(
            "no table would fit: this space has {positions:.1e} positions"
        )));
    }
    let mut next = 0;
    for run in &mut runs {
        run.ranks = next..next + run.ranks.end;
        next = run.ranks.end.next_multiple_of(64);
    }
    Ok(runs)
}

/// Iterates over the runs that overlap `words`, as each run's index and the overlapping words.
pub(crate) fn find_overlapping_runs(
    runs: &[Run],
    words: Range<u64>,
) -> impl Iterator<Item = (usize, Range<u64>)> {
    let first = runs.partition_point(|run| run.word_range().end <= words.start);
    (first..)
        .zip(runs[first..].iter().map(Run::word_range))
        .take_while(move |(_, run_words)| run_words.start < words.end)
        .map(move |(run, run_words)| {
            (run, run_words.start.max(words.start)..run_words.end.min(words.end))
        })
}
