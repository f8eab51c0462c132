//! What forward searches have cost for each set of rules, which decides when to build a table.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::search_source::SearchRecord;
use crate::error::Result;
use crate::model::{Metric, Rules, Tabulate};

/// The histories form a set-associative cache, so a long list of different levels takes bounded
/// memory.
const SET_COUNT: usize = 32;
const HISTORIES_PER_SET: usize = 4;

/// The cumulative search cost, in states, at which building the table is next considered.
#[derive(Clone, Copy)]
pub enum BuildThreshold {
    /// No table that can be built implicitly is known. Planning is retried at this cost.
    RetryAt(u64),
    /// The table can be built implicitly, and this is its build cost.
    BuildAt(u64),
}

impl BuildThreshold {
    pub fn cost(self) -> u64 {
        let (Self::RetryAt(cost) | Self::BuildAt(cost)) = self;
        cost
    }
}

/// The searches so far for one set of rules.
pub struct SearchHistory<R: Rules> {
    pub rules: Arc<R>,
    metric: Metric,
    statistics: Mutex<SearchStatistics<R>>,
}

/// The mutable part of a [`SearchHistory`].
pub struct SearchStatistics<R: Rules> {
    /// The cost of all the searches, in states.
    pub total_cost: u64,
    pub build_threshold: BuildThreshold,
    /// The latest search that kept its optimal paths.
    pub last_search: Option<Arc<SearchRecord<R>>>,
}

impl<R: Rules> SearchHistory<R> {
    pub fn lock_statistics(&self) -> MutexGuard<'_, SearchStatistics<R>> {
        self.statistics.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The histories of the rules that were searched most recently.
pub struct SearchHistories<R: Rules> {
    sets: [Mutex<VecDeque<Arc<SearchHistory<R>>>>; SET_COUNT],
}

impl<R: Rules> SearchHistories<R> {
    pub fn new() -> Self {
        Self { sets: std::array::from_fn(|_| Mutex::default()) }
    }

    /// The history of the rules that `position` has in `metric`, which is empty at first.
    pub fn get_or_create(
        &self,
        position: &impl Tabulate<Rules = R>,
        metric: Metric,
    ) -> Result<Arc<SearchHistory<R>>> {
        let set = &self.sets[position.rules_hash() as usize % SET_COUNT];
        let mut set = set.lock().unwrap_or_else(PoisonError::into_inner);
        let found = set.iter().find(|old| old.metric == metric && position.follows(&old.rules));
        if let Some(history) = found {
            return Ok(history.clone());
        }
        let rules = Arc::new(position.rules(metric)?);
        let build_threshold = BuildThreshold::RetryAt(0);
        let statistics = SearchStatistics { total_cost: 0, build_threshold, last_search: None };
        let history = Arc::new(SearchHistory { rules, metric, statistics: statistics.into() });
        set.truncate(HISTORIES_PER_SET - 1);
        set.push_front(history.clone());
        Ok(history)
    }
}
