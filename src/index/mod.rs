//! Dense rankings of states, and the backward moves between ranks.

mod block;
mod frontier;
mod key_set;
mod runs;
mod sink;

use std::ops::Range;

pub(crate) use block::{
    BLOCK_WORDS, CodeCount, PackedBlock, block_word_range, decode_distance, encode_distance,
};
pub use frontier::Frontier;
pub(crate) use key_set::KeySet;
pub(crate) use runs::{
    ALL_PARTS, Parts, concatenate_runs, count_positions, count_ranks, find_overlapping_runs,
};
pub use runs::{Part, Run};
pub use sink::Sink;
pub(crate) use sink::{UnvisitedBatch, VisitedBitmap, WordUpdate};

pub use crate::util::bits::Words;
use crate::util::bits::{mask_from_bits, set_bits};

/// The data that a table file stores about how its states are ranked.
#[derive(Clone, Debug, Default)]
pub struct Index {
    /// The name of the ranking, for rules that have several. The default ranking has an empty name.
    pub name: String,
    /// Precomputed data for [`Rules::space`](crate::extend::Rules::space), such as a list of keys.
    pub words: Words,
    /// Whether the index covers only the states reachable from one position, in which case the same
    /// rules can have several tables.
    pub partial: bool,
}

/// A dense ranking of one slice's states, and the backward moves between ranks.
pub trait Space: Send + Sync {
    /// The same as [`Rules::State`](crate::extend::Rules::State).
    type State;

    /// Returns the ranks in use, in ascending order. Ranks between runs are padding.
    fn runs(&self) -> Vec<Run>;

    /// Returns the rank of `state`, or `None` if it is not in this slice. Symmetric states may
    /// share a rank.
    fn rank(&self, state: Self::State) -> Option<u64>;

    /// Returns the state that has this `rank`, which must be within a run.
    fn unrank(&self, rank: u64) -> Self::State;

    /// Estimates the time to tabulate `ranks` ranks, as the number of states that a forward search
    /// visits in that time. The solver uses it to choose between the two.
    fn estimate_build_cost(&self, ranks: u64) -> u64 {
        ranks
    }

    /// Builds the data that only [`expand`](Self::expand) needs. It is called before a search, and
    /// never for look-ups.
    fn prepare(&mut self) {}

    /// Marks the goal states among `ranks`, which lie in a run whose `solved` is `None`.
    fn mark_goals(&self, ranks: Range<u64>, is_goal: IsGoal<'_, Self::State>, sink: &mut Sink<'_>) {
        for first in ranks.clone().step_by(64) {
            let used = crate::util::bits::low_bits_mask(ranks.end - first);
            let solved = set_bits(used).filter(|&bit| is_goal(self.unrank(first + bit as u64)));
            sink.mark_word(first / 64, mask_from_bits(solved));
        }
    }

    /// Marks every rank whose state has a move to a rank in `frontier`. Marking goals and frontier
    /// ranks is optional, and marking a rank twice is harmless.
    fn expand(&self, frontier: Frontier<'_>, sink: &mut Sink<'_>);

    /// Returns a faster way to verify a table than one call to
    /// [`Rules::successors`](crate::extend::Rules::successors) for each state, if there is one.
    fn forward_moves(&self) -> Option<&dyn ForwardMoves> {
        None
    }
}

/// The byte that [`ForwardMoves`] uses for an unsolvable state. It exceeds every distance.
pub const UNSOLVABLE_BYTE: u8 = u8::MAX;

/// The forward moves of a [`Space`], for a word of 64 ranks at a time. They must not be derived
/// from [`Space::expand`], whose results they check.
pub trait ForwardMoves: Sync {
    /// Returns the distance that each rank of `word` must have, given the `distances` of all ranks:
    /// 0 for a goal, one more than the smallest of its successors', or else [`UNSOLVABLE_BYTE`].
    /// The values for padding are ignored.
    fn derive_distances(&self, word: u64, distances: &[u8]) -> [u8; 64];
}

/// [`Rules::is_goal`](crate::extend::Rules::is_goal), for a [`Space`].
pub type IsGoal<'a, S> = &'a (dyn Fn(S) -> bool + Sync);
