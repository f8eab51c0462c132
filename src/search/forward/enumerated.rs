//! An index for states that have no ranking formula: their keys are enumerated and stored in the
//! table.

use std::iter::repeat_n;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::bfs::ForwardBfs;
use crate::error::Result;
use crate::index::{Frontier, Index, KeySet, Run, Sink, Space};
use crate::model::{Budget, Keyed, expand_keys};
use crate::util::bits::{Cpu, prefetch};
use crate::util::groups::Groups;
use crate::util::parallel;

/// The number of states whose successors are looked up together, so that the cache misses overlap.
const LOOKUP_BATCH_STATES: usize = 64;
/// The number of states in one parallel task.
const TASK_STATES: usize = 1024;

/// A [`Space`] for states that have no ranking formula, backed by a set of keys in the table file.
pub struct Listed<R> {
    rules: Arc<R>,
    keys: KeySet,
    /// The source rank of every move, grouped by target. Only irreversible rules need them.
    predecessors: Groups<u32>,
}

impl<R: Keyed> Listed<R> {
    /// Enumerates the states reachable from `starts`, for
    /// [`Rules::list`](crate::extend::Rules::list). Returns `None` if `budget` is exceeded.
    pub fn index(rules: &R, starts: &[R::State], budget: &Budget) -> Result<Option<Index>> {
        let expand = |keys: &[u128], successors: &mut _| expand_keys(rules, keys, successors);
        let starts = starts.iter().map(|&state| rules.key(state)).collect();
        let mut search = ForwardBfs::new(&expand, R::REVERSIBLE, starts);
        // A predecessor is stored as a 32-bit rank.
        let budget = Budget { states: budget.states.min(u32::MAX.into()), ..budget.clone() };
        if !search.run_to_completion(&budget)? {
            budget.reached.store(search.keys().len() as u64, Relaxed);
            return Ok(None);
        }
        Ok(Some(Index { words: KeySet::pack_keys(search.into_keys()), ..Index::default() }))
    }

    /// Opens an `index` from [`Listed::index`], for [`Rules::space`](crate::extend::Rules::space).
    pub fn new(rules: &Arc<R>, index: &Index) -> Self {
        let keys = KeySet::open(index.words.clone());
        Self { rules: rules.clone(), keys, predecessors: Groups::default() }
    }

    /// Lists the moves from each of `ranks`.
    fn list_moves(&self, ranks: impl Iterator<Item = usize>) -> MoveList {
        let (mut moves, mut keys) = (MoveList::default(), Vec::new());
        let mut ranks = ranks.peekable();
        Cpu::get().dispatch_kernel(
            #[inline(always)]
            || {
                while ranks.peek().is_some() {
                    for rank in ranks.by_ref().take(LOOKUP_BATCH_STATES) {
                        let previous_len = keys.len();
                        self.rules.successor_keys(
                            self.keys.get_key(rank),
                            #[inline(always)]
                            |key, _| keys.push(key),
                        );
                        moves.counts.push((keys.len() - previous_len) as u32);
                    }
                    let targets = self.keys.find_indexes(&keys);
                    moves
                        .targets
                        .extend(targets.map(|rank| rank.expect("no move leaves the set") as u32));
                    keys.clear();
                }
            },
        );
        moves
    }
}

/// The moves from a sequence of states.
#[derive(Default)]
struct MoveList {
    /// For each state, its number of moves.
    counts: Vec<u32>,
    /// The rank that each move leads to, state by state.
    targets: Vec<u32>,
}

impl<R: Keyed> Space for Listed<R> {
    type State = R::State;

    fn runs(&self) -> Vec<Run> {
        vec![Run::plain(self.keys.len() as u64)]
    }

    fn rank(&self, state: R::State) -> Option<u64> {
        self.keys.find_index(self.rules.key(state)).map(|index| index as u64)
    }

    fn unrank(&self, rank: u64) -> R::State {
        self.rules.state(self.keys.get_key(rank as usize))
    }

    /// Enumerating, sorting and searching each cost about as much as one forward search.
    fn estimate_build_cost(&self, ranks: u64) -> u64 {
        3 * ranks
    }

    fn prepare(&mut self) {
        if R::REVERSIBLE {
            return;
        }
        let rank_count = self.keys.len();
        let lists = parallel::map((0..rank_count).step_by(TASK_STATES), |first| {
            self.list_moves(first..rank_count.min(first + TASK_STATES))
        });
        let counts = lists.iter().flat_map(|list| &list.counts);
        let sources = (0..).zip(counts).flat_map(|(rank, &count)| repeat_n(rank, count as usize));
        let targets = lists.iter().flat_map(|list| &list.targets).map(|&rank| rank as usize);
        self.predecessors = Groups::new(rank_count, targets.zip(sources));
    }

    fn expand(&self, frontier: Frontier<'_>, sink: &mut Sink<'_>) {
        let mut ranks = Vec::new();
        frontier.for_each_rank(|rank| ranks.push(rank as usize));
        let mut mark_ranks = |ranks: &[u32]| ranks.iter().for_each(|&rank| sink.mark(rank.into()));
        if R::REVERSIBLE {
            for ranks in ranks.chunks(TASK_STATES) {
                mark_ranks(&self.list_moves(ranks.iter().copied()).targets);
            }
            return;
        }
        let groups = Vec::from_iter(ranks.iter().map(|&rank| self.predecessors.get_group(rank)));
        // The groups are far apart in memory, so their cache misses are made to overlap.
        groups.iter().for_each(|group| prefetch(group.as_ptr()));
        groups.into_iter().for_each(mark_ranks);
    }
}
