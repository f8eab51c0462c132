//! The [`DistanceSource`] that answers by IDA*.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::PatternTables;
use super::search::{CacheEntry, SearchOutcome, Searcher};
use crate::error::{Error, Result};
use crate::model::{
    DistanceSource, Method, MoveVisitor, PatternSet, Puzzle, Rules, State, filter_successors,
};
use crate::solver::Tablebase;
use crate::solver::planner::ResolvedDistance;
use crate::util::humanize;
use crate::util::progress::Progress;

/// The limit of one search, which takes about ten seconds.
const MAX_SEARCH_NODES: u64 = 500_000_000;

/// A breadth-first search, whose states are the unit of budgets, takes this many times as long for
/// a state as IDA* does for a node.
const NODES_PER_STATE: u64 = 10;

/// The most distances that a source remembers.
const MAX_KNOWN_DISTANCES: usize = 1 << 16;

/// Answers each query by a search. A move changes the distance by exactly 1, so next to a state
/// whose distance is known, one bounded search is enough.
pub struct InformedSource<P: Puzzle> {
    tablebase: Tablebase<P>,
    rules: Arc<P::Rules>,
    pattern_set: Box<dyn PatternSet<State<P>>>,
    cache_entry: Arc<CacheEntry>,
    known_distances: Mutex<FxHashMap<State<P>, u32>>,
    /// The nodes of the search from the start.
    start_node_count: u64,
}

impl<P: Puzzle> InformedSource<P> {
    /// Finds the distance of `start`. See [`DistanceSource::distance_within`] for
    /// `remaining_states`.
    pub fn resolve_distance(
        tablebase: &Tablebase<P>,
        rules: Arc<P::Rules>,
        pattern_set: Box<dyn PatternSet<State<P>>>,
        start: State<P>,
        remaining_states: Option<&mut u64>,
    ) -> Result<ResolvedDistance<P::Rules>> {
        let cache_entry = tablebase.heuristics().get_entry(pattern_set.cache_key());
        let (tablebase, known_distances) = (tablebase.clone(), Mutex::default());
        let mut source = Self {
            tablebase,
            rules,
            pattern_set,
            cache_entry,
            known_distances,
            start_node_count: 0,
        };
        let mut distance = None;
        if !source.rules.is_provably_unsolvable(start) {
            (distance, source.start_node_count) =
                source.run_search(start, None, remaining_states)?;
            source.lock_distances().extend(distance.map(|distance| (start, distance)));
            source
                .tablebase
                .monitor
                .report(Progress::Searched { positions: source.start_node_count });
        }
        Ok(ResolvedDistance { distance, source: Arc::new(source) })
    }

    fn lock_distances(&self) -> MutexGuard<'_, FxHashMap<State<P>, u32>> {
        self.known_distances.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn create_searcher(&self) -> Searcher<'_, State<P>> {
        Searcher {
            pattern_set: &*self.pattern_set,
            cache_entry: &self.cache_entry,
            tables: self.tablebase.pattern_tables(),
            build_lock: self.tablebase.build_lock(),
        }
    }

    /// Runs [`Searcher::find_distance`]. Returns `None` if no solution has at most `max_moves`.
    fn run_search(
        &self,
        state: State<P>,
        max_moves: Option<u32>,
        remaining_states: Option<&mut u64>,
    ) -> Result<(Option<u32>, u64)> {
        let max_states = remaining_states.as_deref().copied().unwrap_or(u64::MAX);
        let node_limit = MAX_SEARCH_NODES.min(max_states.saturating_mul(NODES_PER_STATE));
        let (outcome, node_count) =
            self.create_searcher().find_distance(state, max_moves, node_limit)?;
        if let Some(remaining) = remaining_states {
            *remaining = remaining.saturating_sub(node_count.div_ceil(NODES_PER_STATE));
        }
        match outcome {
            SearchOutcome::Found(move_count) => Ok((Some(move_count), node_count)),
            SearchOutcome::NotWithin => Ok((None, node_count)),
            SearchOutcome::Stopped { lower_bound } => {
                Err(self.create_limit_error(state, lower_bound, node_count)?)
            }
        }
    }

    /// The distance of `state`, which is one move from a state at `neighbour_distance`.
    fn find_distance_after_move(
        &self,
        state: State<P>,
        neighbour_distance: u32,
        remaining_states: Option<&mut u64>,
    ) -> Result<u32> {
        if let Some(&distance) = self.lock_distances().get(&state) {
            return Ok(distance);
        }
        let lower_distance = match neighbour_distance {
            0 => None,
            _ => self.run_search(state, Some(neighbour_distance - 1), remaining_states)?.0,
        };
        Ok(self.remember_distance(state, lower_distance.unwrap_or(neighbour_distance + 1)))
    }

    fn remember_distance(&self, state: State<P>, distance: u32) -> u32 {
        let mut distances = self.lock_distances();
        if distances.len() == MAX_KNOWN_DISTANCES {
            distances.clear();
        }
        distances.insert(state, distance);
        distance
    }

    fn find_distance(
        &self,
        state: State<P>,
        remaining_states: Option<&mut u64>,
    ) -> Result<Option<u32>> {
        if self.rules.is_provably_unsolvable(state) {
            return Ok(None);
        }
        let (distances, mut neighbour_distance) = (self.lock_distances(), None);
        if let Some(&distance) = distances.get(&state) {
            return Ok(Some(distance));
        }
        self.rules.successors(state, |_, next| {
            neighbour_distance = neighbour_distance.or(distances.get(&next).copied())
        });
        drop(distances);
        match neighbour_distance {
            Some(distance) => {
                self.find_distance_after_move(state, distance, remaining_states).map(Some)
            }
            None => {
                let (distance, _) = self.run_search(state, None, remaining_states)?;
                Ok(distance.map(|distance| self.remember_distance(state, distance)))
            }
        }
    }

    /// The error for a search that stopped. It offers to generate the large tier if that is
    /// missing.
    fn create_limit_error(
        &self,
        state: State<P>,
        lower_bound: u32,
        node_count: u64,
    ) -> Result<Error> {
        let missing_patterns = self.create_searcher().find_missing_patterns()?;
        if let Some(patterns) = missing_patterns.filter(|_| node_count > MAX_SEARCH_NODES) {
            let position = Some(P::from_state(&self.rules, state).to_string());
            let resources = Some(PatternTables::estimate_resources(&patterns)?);
            let mut table = self.tablebase.planner().describe_missing_table(position, resources);
            table.lower_bound = Some(lower_bound);
            return Ok(Error::Missing(table));
        }
        Ok(Error::TooLarge(format!(
            "the search stopped at its limit after {} positions: any solution takes at least {}",
            humanize::format_count(node_count),
            self.tablebase.metric().format_count(lower_bound)
        )))
    }
}

impl<P: Puzzle> DistanceSource<P::Rules> for InformedSource<P> {
    fn rules(&self) -> &P::Rules {
        &self.rules
    }

    fn method(&self) -> Method {
        Method::Search { positions: self.start_node_count }
    }

    fn distance(&self, state: State<P>) -> Result<Option<u32>> {
        self.find_distance(state, None)
    }

    fn distance_within(&self, state: State<P>, remaining_states: &mut u64) -> Result<Option<u32>> {
        self.find_distance(state, Some(remaining_states))
    }

    fn for_each_best_move(
        &self,
        state: State<P>,
        distance: u32,
        visit: MoveVisitor<'_, P::Rules>,
    ) -> Result<()> {
        let is_best = |next| Ok(self.find_distance_after_move(next, distance, None)? < distance);
        filter_successors(self.rules(), state, is_best, visit)
    }
}
