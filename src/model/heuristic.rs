//! Pattern database heuristics, by which IDA* solves positions whose table would be too large.

use std::sync::Arc;

use super::{BoxedSpace, Metric, Rules};
use crate::error::Result;
use crate::index::{Index, Space};
use crate::util::progress::Cancel;

/// What [`Rules::pattern_set`] gives: the patterns whose tables bound the distances of states `S`.
///
/// The rules must be reversible, every move must change the distance by exactly 1, and
/// [`Rules::is_provably_unsolvable`] must recognise every unsolvable state.
pub trait PatternSet<S>: Send + Sync {
    /// Identifies the patterns. Sets with the same key share their loaded heuristics.
    fn cache_key(&self) -> u64;

    /// The patterns of `tier`. There are no [`Tier::Large`] ones if `generate` should build the
    /// complete table instead.
    fn list_patterns(&self, tier: Tier) -> Vec<Arc<dyn Pattern>>;

    /// The pattern whose table has this `name`. A set whose tiers have changed overrides this, so
    /// that the tables of its former patterns can still be verified.
    fn find_pattern(&self, name: &str) -> Option<Arc<dyn Pattern>> {
        let tiers = [Tier::Small, Tier::Large].into_iter();
        tiers.flat_map(|tier| self.list_patterns(tier)).find(|pattern| pattern.name() == name)
    }

    /// Creates the heuristic of `tier`. `bitmaps` has one for each of its patterns in order, with
    /// bit 1 of `distance + 1` at each rank. That is all that a search needs of a table: `d - 1`
    /// and `d + 1` always differ in that bit, so it tells which way a move changes the distance.
    fn create_heuristic(&self, tier: Tier, bitmaps: Vec<Vec<u64>>) -> Result<Arc<dyn Heuristic>>;

    /// Encodes a solvable `state` as the input of a [`Heuristic`].
    fn encode_state(&self, state: S) -> Vec<u8>;
}

/// How large the patterns are. A larger tier prunes more, and takes longer to build and to load.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tier {
    /// Built in memory in milliseconds, for positions near the goal.
    Tiny,
    /// Built on first use.
    Small,
    /// Built only by `generate`.
    Large,
}

/// A state of a [`Pattern`], in an encoding of its own.
pub type PatternState = [u8; 16];

/// A relaxed puzzle that is small enough for a table. It is [`Rules`] without generics.
pub trait Pattern: Send + Sync {
    /// See [`Rules::name`].
    fn name(&self) -> String;

    /// The puzzle, metric and one-line position that its table's header records. The position's
    /// [`PatternSet`] must [find](PatternSet::find_pattern) this pattern.
    fn describe_origin(&self) -> (&'static str, Metric, String);

    /// See [`Rules::is_goal`].
    fn is_goal(&self, state: PatternState) -> bool;

    /// Visits the state after each legal move.
    fn for_each_successor(&self, state: PatternState, visit: &mut dyn FnMut(PatternState));

    /// Creates the space that ranks all its states.
    fn create_space(&self) -> Box<dyn Space<State = PatternState>>;
}

impl Rules for Arc<dyn Pattern> {
    type State = PatternState;
    type Move = ();

    fn name(&self) -> String {
        Pattern::name(&**self)
    }

    fn is_goal(&self, state: PatternState) -> bool {
        Pattern::is_goal(&**self, state)
    }

    fn successors(&self, state: PatternState, mut visit: impl FnMut((), PatternState)) {
        self.for_each_successor(state, &mut |next| visit((), next));
    }

    fn space(self: &Arc<Self>, _slice: usize, _index: &Index) -> Result<BoxedSpace<Self>> {
        Ok(self.create_space())
    }
}

/// A loaded heuristic, with the search that it prunes. States are
/// [encoded](PatternSet::encode_state).
pub trait Heuristic: Send + Sync {
    /// A lower bound on the distance of `state`, which has the same parity as the distance.
    fn find_lower_bound(&self, state: &[u8]) -> Result<u32>;

    /// Searches for a solution of at most `max_moves`, which is at least the lower bound.
    fn search_bounded(
        &self,
        state: &[u8],
        max_moves: u32,
        budget: &mut NodeBudget,
    ) -> Result<BoundedOutcome>;
}

/// Counts the nodes that searches generate, against a limit.
#[derive(Debug)]
pub struct NodeBudget {
    /// The nodes so far.
    pub node_count: u64,
    /// A search stops soon after `node_count` passes this.
    pub node_limit: u64,
    /// Stops a search early.
    pub cancel: Cancel,
}

/// How a bounded search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoundedOutcome {
    /// A goal is within the bound.
    Found,
    /// No goal is within the bound.
    Exhausted,
    /// The search stopped at its [`NodeBudget`].
    NodeLimitReached,
}
