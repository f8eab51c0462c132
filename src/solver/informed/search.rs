//! Iterative deepening, and the choice of heuristic.
//!
//! The searches of a pattern set start with its tiny tables. Once they have cost about as much as
//! loading the next tier does, they move to that tier. A search fails only with the largest tier
//! that is available, so the order of the queries changes no answer.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::PatternTables;
use crate::error::{Error, Result};
use crate::model::{BoundedOutcome, Heuristic, NodeBudget, Pattern, PatternSet, Tier};
use crate::solver::planner::{BuildLock, run_on_dedicated_pool};
use crate::util::humanize::format_bytes;
use crate::util::progress::Progress;
use crate::util::system_resources::available_memory;

/// The cumulative node counts at which the small and the large tier are loaded.
const SMALL_TIER_THRESHOLD: u64 = 200_000;
const LARGE_TIER_THRESHOLD: u64 = 4_000_000;

/// A search is reported as a long task once it has generated this many nodes.
const LONG_SEARCH_NODES: u64 = 5_000_000;

/// The memory for loading a tier and for building its move-pruning automaton. Building a table has
/// its own check.
const MIN_HEURISTIC_MEMORY: u64 = 50_000_000;

/// The loaded heuristics, by [`PatternSet::cache_key`].
#[derive(Default)]
pub struct HeuristicCache(Mutex<FxHashMap<u64, Arc<CacheEntry>>>);

#[derive(Default)]
pub struct CacheEntry {
    /// By tier.
    heuristics: [OnceLock<Arc<dyn Heuristic>>; 3],
    /// The nodes of all the searches so far.
    node_count: AtomicU64,
}

impl HeuristicCache {
    pub fn get_entry(&self, key: u64) -> Arc<CacheEntry> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone()
    }
}

/// How a search ended.
pub enum SearchOutcome {
    /// A solution has at most this many moves. Without a `max_moves`, this is the distance.
    Found(u32),
    /// No solution has at most `max_moves`.
    NotWithin,
    /// The node limit was reached, and no solution is shorter than `lower_bound`.
    Stopped { lower_bound: u32 },
}

/// Searches the states of one pattern set.
pub struct Searcher<'a, S> {
    pub pattern_set: &'a dyn PatternSet<S>,
    pub cache_entry: &'a CacheEntry,
    pub tables: PatternTables<'a>,
    pub build_lock: &'a BuildLock,
}

impl<S> Searcher<'_, S> {
    /// Finds the distance of a solvable `state` or, given `max_moves`, only whether it is at most
    /// that. Also returns the nodes that the last attempt generated.
    pub fn find_distance(
        &self,
        state: S,
        max_moves: Option<u32>,
        node_limit: u64,
    ) -> Result<(SearchOutcome, u64)> {
        let state = self.pattern_set.encode_state(state);
        loop {
            let (tier, nodes_until_next_tier) = self.choose_tier()?;
            let node_limit = nodes_until_next_tier.unwrap_or(node_limit);
            let mut budget = NodeBudget {
                node_count: 0,
                node_limit,
                cancel: self.tables.monitor.cancel.clone(),
            };
            let outcome =
                self.deepen_search(self.load_heuristic(tier)?, &state, max_moves, &mut budget)?;
            self.cache_entry.node_count.fetch_add(budget.node_count, Relaxed);
            if nodes_until_next_tier.is_none() || !matches!(outcome, SearchOutcome::Stopped { .. })
            {
                return Ok((outcome, budget.node_count));
            }
        }
    }

    /// The patterns of the large tier, if it has any and their tables are missing.
    pub fn find_missing_patterns(&self) -> Result<Option<Vec<Arc<dyn Pattern>>>> {
        let patterns = self.pattern_set.list_patterns(Tier::Large);
        Ok((!self.tables.contains_all(&patterns)?).then_some(patterns))
    }

    /// The tier to use now and, unless it is the last, after how many more nodes to choose again.
    fn choose_tier(&self) -> Result<(Tier, Option<u64>)> {
        let node_count = self.cache_entry.node_count.load(Relaxed);
        if node_count < SMALL_TIER_THRESHOLD {
            return Ok((Tier::Tiny, Some(SMALL_TIER_THRESHOLD - node_count)));
        } else if self.cache_entry.heuristics[Tier::Large as usize].get().is_some() {
            return Ok((Tier::Large, None));
        }
        let patterns = self.pattern_set.list_patterns(Tier::Large);
        Ok(match node_count {
            _ if patterns.is_empty() || !self.tables.contains_all(&patterns)? => {
                (Tier::Small, None)
            }
            ..LARGE_TIER_THRESHOLD => (Tier::Small, Some(LARGE_TIER_THRESHOLD - node_count)),
            _ => (Tier::Large, None),
        })
    }

    fn load_heuristic(&self, tier: Tier) -> Result<&dyn Heuristic> {
        let slot = &self.cache_entry.heuristics[tier as usize];
        if let Some(heuristic) = slot.get() {
            return Ok(&**heuristic);
        }
        let _lock = self.build_lock.acquire_lock(&self.tables.monitor.cancel)?;
        if slot.get().is_none() && available_memory() < MIN_HEURISTIC_MEMORY {
            let required = format_bytes(MIN_HEURISTIC_MEMORY);
            return Err(Error::TooLarge(format!(
                "the pattern databases need {required} of free memory"
            )));
        }
        // The previous holder of the lock may have loaded it.
        let heuristic = match slot.get() {
            Some(heuristic) => heuristic.clone(),
            None => run_on_dedicated_pool(&mut || {
                let bitmaps =
                    self.tables.load_bitmaps(&self.pattern_set.list_patterns(tier), tier)?;
                self.pattern_set.create_heuristic(tier, bitmaps)
            })?,
        };
        Ok(&**slot.get_or_init(|| heuristic))
    }

    /// Runs bounded searches with increasing bounds. Distances have the lower bound's parity.
    fn deepen_search(
        &self,
        heuristic: &dyn Heuristic,
        state: &[u8],
        max_moves: Option<u32>,
        budget: &mut NodeBudget,
    ) -> Result<SearchOutcome> {
        let mut lower_bound = heuristic.find_lower_bound(state)?;
        let mut task = None;
        while max_moves.is_none_or(|max_moves| lower_bound <= max_moves) {
            if task.is_none() && budget.node_count > LONG_SEARCH_NODES {
                task = Some(self.tables.monitor.start_task(Progress::Searching));
            }
            let bound = max_moves.unwrap_or(lower_bound);
            match heuristic.search_bounded(state, bound, budget)? {
                BoundedOutcome::Found => return Ok(SearchOutcome::Found(bound)),
                BoundedOutcome::Exhausted => lower_bound = bound + 2,
                BoundedOutcome::NodeLimitReached => {
                    return Ok(SearchOutcome::Stopped { lower_bound });
                }
            }
        }
        Ok(SearchOutcome::NotWithin)
    }
}
