//! The rules of a puzzle, on states without labels.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use super::{KeyCodec, PatternSet};
use crate::error::Result;
use crate::index::{Index, Space};
use crate::util::progress::Cancel;

/// The rules of one board in one metric. One value of this type is one table.
///
/// States have no labels, so pieces that the rules cannot tell apart are interchangeable.
pub trait Rules: Sized + Send + Sync + 'static {
    /// A position without labels. The least of some symmetric states is their representative.
    type State: Copy + Ord + Hash + Debug + Send + Sync;
    /// A move, as the rules see it.
    type Move: Copy + Send + Sync;

    /// Whether every move can be undone by a move, from solved states too.
    const REVERSIBLE: bool = false;

    /// The table's file name, without the extension. Rules with one name must be the same rules.
    fn name(&self) -> String;

    /// Whether the puzzle is solved.
    fn is_goal(&self, state: Self::State) -> bool;

    /// Visits each legal move once, with the state that it leads to, in a fixed order.
    fn successors(&self, state: Self::State, visit: impl FnMut(Self::Move, Self::State));

    /// Visits the state's mirror images and rotations, other than the identity's.
    fn for_each_image(&self, _state: Self::State, _visit: impl FnMut(Self::State)) {}

    /// A move's secondary cost. Of the optimal solutions, one with the least total is shown.
    fn tie_break_cost(&self, _state: Self::State, _played: Self::Move) -> Option<u32> {
        None
    }

    /// Every solved state, if there are at most `limit`. With reversible moves, a forward search
    /// then becomes bidirectional.
    fn goals(&self, _limit: usize) -> Option<Vec<Self::State>> {
        None
    }

    /// Whether an invariant shows a state to be unsolvable, so that no search is needed.
    fn is_provably_unsolvable(&self, _state: Self::State) -> bool {
        false
    }

    /// How to pack states into keys, for rules that are [`Keyed`](super::Keyed). A forward search
    /// then stores keys instead of states.
    fn key_codec(&self) -> Option<KeyCodec<Self>> {
        None
    }

    /// Pattern databases that bound the distances. With them, a position that no table holds is
    /// solved by IDA* and not by a breadth-first search.
    fn pattern_set(&self) -> Option<Box<dyn PatternSet<Self::State>>> {
        None
    }

    /// Creates a lower bound on the distances, by which a long forward search prunes.
    fn create_distance_bound(&self) -> Option<Box<dyn DistanceBound<Self::State> + '_>> {
        None
    }

    /// Whether the table is used so often that the first query builds it instead of searching.
    fn is_standard(&self) -> bool {
        false
    }

    /// Whether [`index`](Self::index) takes only a few milliseconds. If it does not, a query runs
    /// a longer search before a table is considered.
    fn is_quick_to_index(&self) -> bool {
        true
    }

    /// How many slices the table has. No move leads from one slice to another.
    fn slice_count(&self) -> usize {
        1
    }

    /// The slice that holds a state.
    fn slice_index(&self, _state: Self::State) -> usize {
        0
    }

    /// The index that numbers all of a slice's states, or `None` if they have to be
    /// [enumerated](Self::list).
    fn index(&self, _slice: usize) -> Option<Index> {
        Some(Index::default())
    }

    /// Enumerates states with [`Listed::index`](crate::extend::Listed::index), for a table of one
    /// slice that has to hold `start`. It is called if there is no other index, if that one is too
    /// large, or if a partial table is requested. Gives `None` if `budget` runs out.
    fn list(&self, _start: Option<Self::State>, _budget: &Budget) -> Result<Option<Index>> {
        Ok(None)
    }

    /// Whether [`list`](Self::list) covers only the states reachable from its `start`.
    fn has_partial_tables(&self) -> bool {
        false
    }

    /// The space that an index stands for. Opening a table calls this, so it should be quick.
    fn space(self: &Arc<Self>, slice: usize, index: &Index) -> Result<BoxedSpace<Self>>;
}

/// A lower bound on the distances of states `S`, computed from each state alone.
pub trait DistanceBound<S>: Sync {
    /// Returns false only if `state` has no solution of at most `max_moves`. It adds its work to
    /// `step_count`, in steps of about ten nanoseconds.
    fn may_be_within(&self, state: S, max_moves: u32, step_count: &mut u64) -> bool;
}

/// A slice's [`Space`], whichever kind the rules chose.
pub type BoxedSpace<R> = Box<dyn Space<State = <R as Rules>::State>>;

/// The limits of an enumeration or a forward search. They are counts, not times, so they are the
/// same on every machine.
#[derive(Clone, Debug)]
pub struct Budget {
    /// A measure of time: the states found, or the moves made if they are many.
    pub(crate) states: u64,
    /// The limit on memory.
    pub(crate) bytes: u64,
    pub(crate) cancel: Cancel,
    /// Receives the number of states that an enumeration had found when it reached a limit.
    pub(crate) reached: Arc<AtomicU64>,
}
