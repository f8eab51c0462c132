//! Decides how a query is answered: from a table that exists, by building one, or by a search.
//!
//! Every limit here is a count of states, so the decisions are the same on every machine. A lack of
//! memory or disk can make a query fail, but never changes what it covers.

mod build_lock;
mod distance;
mod tables;

use std::sync::{Arc, LazyLock};

pub use build_lock::{BuildLock, run_on_dedicated_pool};
pub use distance::{DistanceQuery, ResolvedDistance};
pub use tables::{Generated, TableRequest};

use super::plan::{TableLabels, TablePlan};
use super::resources::get_search_memory;
use super::{ResourceEstimate, Tablebase};
use crate::error::{MissingTable, Result};
use crate::model::{Budget, Puzzle, Rules, Scope, State};
use crate::util::progress::Progress;
use crate::util::system_resources::has_ulimit;

/// A search of this many states takes a few milliseconds, as planning a table can. So it comes
/// first, and no table is considered before the searches have cost as much.
const SHORT_SEARCH_STATES: u64 = 1 << 16;

/// The memory limit of any forward search.
const MAX_SEARCH_BYTES: u64 = 1_000_000_000;

/// What a [`Tablebase`] does when no table holds a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BuildPolicy {
    /// Searches from the position, or builds the table if that takes only seconds.
    #[default]
    Automatic,
    /// Fails with [`Error::Missing`](crate::Error::Missing). A query then never searches or writes
    /// a file. Only [`generate`](Tablebase::generate) builds.
    Never,
}

/// Plans the queries of one [`Tablebase`].
pub struct Planner<'a, P: Puzzle> {
    pub tablebase: &'a Tablebase<P>,
}

impl<P: Puzzle> Planner<'_, P> {
    /// A budget of `max_states`, with no limit on memory.
    fn create_budget(&self, max_states: u64) -> Budget {
        let cancel = self.tablebase.monitor.cancel.clone();
        Budget { states: max_states, bytes: u64::MAX, cancel, reached: Arc::default() }
    }

    /// A budget for a forward search, which is also limited by the available memory.
    pub fn create_search_budget(&self, max_states: u64) -> Budget {
        // Measuring the available memory takes longer than most short searches. So they do it only
        // under a `ulimit` that was already tight when the first of them began.
        static HAS_TIGHT_ULIMIT: LazyLock<bool> =
            LazyLock::new(|| has_ulimit() && get_search_memory() < MAX_SEARCH_BYTES);
        let may_lack_memory = max_states > SHORT_SEARCH_STATES || *HAS_TIGHT_ULIMIT;
        let available = if may_lack_memory { get_search_memory() } else { u64::MAX };
        Budget { bytes: available.min(MAX_SEARCH_BYTES), ..self.create_budget(max_states) }
    }

    /// Plans a table of all the states of `rules`, if they can be ranked without enumerating them.
    /// A table that will stay in memory is limited to the slice of `start`.
    fn plan_ranked_table(
        &self,
        rules: &Arc<P::Rules>,
        start: Option<State<P>>,
    ) -> Result<Option<TablePlan>> {
        let is_in_memory = self.tablebase.store().directory().is_none();
        let only_slice = start.filter(|_| is_in_memory).map(|state| rules.slice_index(state));
        let slices = only_slice.map_or(0..rules.slice_count(), |slice| slice..slice + 1);
        let format_state = &|state| P::from_state(rules, state).to_string();
        TablePlan::from_ranking(rules, slices, &self.create_labels(format_state))
    }

    /// Plans a table by enumerating states from `start`, unless that exceeds `budget`.
    fn plan_enumerated_table(
        &self,
        rules: &Arc<P::Rules>,
        start: Option<State<P>>,
        budget: &Budget,
    ) -> Result<Option<TablePlan>> {
        let name = rules.name();
        let _task = self.tablebase.monitor.start_task(Progress::Listing(&name));
        let format_state = &|state| P::from_state(rules, state).to_string();
        TablePlan::from_enumeration(rules, start, budget, &self.create_labels(format_state))
    }

    fn create_labels<'f>(
        &self,
        format_state: &'f dyn Fn(State<P>) -> String,
    ) -> TableLabels<'f, P::Rules> {
        TableLabels { puzzle: P::NAME, metric: self.tablebase.metric(), format_state }
    }

    /// Describes the missing table of `position`, which is in one-line form.
    pub fn describe_missing_table(
        &self,
        position: Option<String>,
        resources: Option<ResourceEstimate>,
    ) -> Box<MissingTable> {
        Box::new(MissingTable {
            puzzle: P::NAME,
            position,
            options: Scope::default(),
            is_catalog: false,
            metric: self.tablebase.metric(),
            directory: self.tablebase.store().directory().map(Into::into),
            resources,
            accepts_reachable: false,
            lower_bound: None,
        })
    }
}
