//! Finds the distance of a position that no open table holds.
//!
//! A forward search is often far cheaper than a table, but a table also answers every later query,
//! and their number is unknown. So the planner searches until the searches have cost as much as
//! building the table would, and then builds it. As in the ski rental problem, that costs at most
//! about twice the better choice.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use super::build_lock::run_on_dedicated_pool;
use super::tables::{MAX_IMPLICIT_ENUMERATION_STATES, TableRequest};
use super::{BuildPolicy, Planner, SHORT_SEARCH_STATES};
use crate::error::{Error, Result};
use crate::model::{DistanceSource, Puzzle, Rules};
use crate::search::forward::{SearchOutput, search_forward};
use crate::solver::history::{BuildThreshold, SearchHistory};
use crate::solver::informed::InformedSource;
use crate::solver::plan::TablePlan;
use crate::solver::resources::get_max_enumerated_states;
use crate::solver::search_source::{SearchRecord, SearchSource};
use crate::solver::table::{Location, Table};
use crate::util::humanize;
use crate::util::progress::Progress;

/// Computing an index that is not [quick](Rules::is_quick_to_index) costs about this many states.
const SLOW_INDEX_COST: u64 = 4_000_000;

/// The limit of one forward search, which takes several seconds.
const MAX_SEARCH_STATES: u64 = 50_000_000;

/// A request for one position's distance.
pub struct DistanceQuery<'a, P> {
    pub position: &'a P,
    /// Whether a search should keep the optimal paths, so that solutions need no second search.
    pub needs_paths: bool,
    /// If set, no table is built, and the cost of any search is limited by and subtracted from it.
    pub remaining_states: Option<&'a mut u64>,
}

/// A position's distance, with a source for the distances of whatever it reaches.
pub struct ResolvedDistance<R: Rules> {
    pub distance: Option<u32>,
    pub source: Arc<dyn DistanceSource<R>>,
}

impl<R: Rules> ResolvedDistance<R> {
    pub fn from_location((slice, rank): Location<'_, R>) -> Result<Self> {
        Ok(Self { distance: slice.distance_at(rank)?, source: slice.clone() })
    }
}

/// How far a search got before it exhausted its budget.
struct IncompleteSearch {
    visited_count: u64,
    /// No solution is shorter than this.
    lower_bound: u32,
}

/// The state of one [`Planner::resolve_distance`] call.
struct Resolver<'a, 'q, P: Puzzle> {
    planner: &'a Planner<'a, P>,
    query: DistanceQuery<'q, P>,
    history: Arc<SearchHistory<P::Rules>>,
}

impl<P: Puzzle> Planner<'_, P> {
    /// Finds a position's distance by whichever means is cheapest.
    #[inline(never)]
    pub fn resolve_distance(&self, query: DistanceQuery<P>) -> Result<ResolvedDistance<P::Rules>> {
        let (tablebase, position) = (self.tablebase, query.position);
        if let Some(table) = self.find_open_table(position)? {
            return read_distance(&table, position);
        }
        let history = tablebase.histories().get_or_create(position, tablebase.metric())?;
        let mut resolver = Resolver { planner: self, query, history };
        if let Some(resolved) = resolver.try_fast_path()? {
            return Ok(resolved);
        }

        let _lock = tablebase.build_lock().acquire_lock(&tablebase.monitor.cancel)?;
        // The previous holder of the lock may have built the table.
        let table = match self.find_open_table(position)? {
            None => self.open_partial_table(&resolver.create_table_request())?,
            open => open,
        };
        match table {
            Some(table) => read_distance(&table, position),
            None if tablebase.policy() == BuildPolicy::Never => {
                Err(Error::Missing(self.describe_missing_table(Some(position.to_string()), None)))
            }
            None => run_on_dedicated_pool(&mut || resolver.build_or_search()),
        }
    }
}

/// Reads the distance of a position that `table` is known to hold.
fn read_distance<P: Puzzle>(
    table: &Table<P::Rules>,
    position: &P,
) -> Result<ResolvedDistance<P::Rules>> {
    let location = table.locate_state(position.state())?;
    let location = location.ok_or_else(|| table.file.damage_error("its index is inconsistent"));
    let resolved = location.and_then(ResolvedDistance::from_location);
    table.file.check_unchanged().and(resolved)
}

impl<P: Puzzle> Resolver<'_, '_, P> {
    fn create_table_request(&self) -> TableRequest<'_, P> {
        TableRequest::new_implicit(self.history.rules.clone(), Some(self.query.position))
    }

    fn wrap_record(
        &self,
        record: Arc<SearchRecord<P::Rules>>,
        distance: Option<u32>,
    ) -> ResolvedDistance<P::Rules> {
        let source = SearchSource { tablebase: self.planner.tablebase.clone(), record };
        ResolvedDistance { distance, source: Arc::new(source) }
    }

    /// Reads the distance from `table`, unless the table lacks the position.
    fn try_table(&self, table: &Table<P::Rules>) -> Result<Option<ResolvedDistance<P::Rules>>> {
        let is_held = table.locate_state(self.query.position.state())?.is_some();
        is_held.then(|| read_distance(table, self.query.position)).transpose()
    }

    /// Answers from the previous search, if the position lies on one of its optimal paths.
    fn try_last_search(&self) -> Option<ResolvedDistance<P::Rules>> {
        let record = self.history.lock_statistics().last_search.clone()?;
        let distance = record.get_known_distance(self.query.position.state())?;
        Some(self.wrap_record(record, distance))
    }

    /// Tries what needs no lock: the previous search, a complete table on disk, and then IDA* if
    /// the rules have pattern databases, or else a search of a few milliseconds.
    fn try_fast_path(&mut self) -> Result<Option<ResolvedDistance<P::Rules>>> {
        let may_search = self.planner.tablebase.policy() != BuildPolicy::Never;
        if let Some(resolved) = self.try_last_search().filter(|_| may_search) {
            return Ok(Some(resolved));
        }
        if let Some(table) = self.planner.open_complete_table(&self.create_table_request())?
            && let Some(resolved) = self.try_table(&table)?
        {
            return Ok(Some(resolved));
        }
        if may_search && let Some(pattern_set) = self.history.rules.pattern_set() {
            let (tablebase, rules) = (self.planner.tablebase, self.history.rules.clone());
            let (start, remaining) =
                (self.query.position.state(), self.query.remaining_states.take());
            return InformedSource::resolve_distance(
                tablebase,
                rules,
                pattern_set,
                start,
                remaining,
            )
            .map(Some);
        }
        let (total_cost, threshold) = self.get_costs();
        let is_table_due = self.query.remaining_states.is_none()
            && (total_cost >= threshold.cost().max(SHORT_SEARCH_STATES) || self.skips_search());
        if is_table_due || !may_search {
            return Ok(None);
        }
        Ok(self.run_search(SHORT_SEARCH_STATES)?.break_value())
    }

    /// Whether the table is built without trying a search first. That is so for a standard table,
    /// unless it would be built whole in memory, where it serves only this process.
    fn skips_search(&self) -> bool {
        let rules = &self.history.rules;
        let is_saved = self.planner.tablebase.store().directory().is_some();
        rules.is_standard() && (is_saved || rules.slice_count() > 1)
    }

    /// The cost of the searches so far, and the cost at which a table is next considered.
    fn get_costs(&self) -> (u64, BuildThreshold) {
        let statistics = self.history.lock_statistics();
        (statistics.total_cost, statistics.build_threshold)
    }

    /// Builds the table if the searches have cost enough to justify it, and otherwise searches.
    fn build_or_search(&mut self) -> Result<ResolvedDistance<P::Rules>> {
        if let Some(resolved) = self.try_last_search() {
            return Ok(resolved);
        }
        let (total_cost, threshold) = self.get_costs();
        let is_too_early = matches!(threshold, BuildThreshold::RetryAt(cost) if total_cost < cost);
        if is_too_early || self.query.remaining_states.is_some() {
            return self.run_longest_search();
        }
        let plan = match self.plan_implicit_ranked_table(total_cost) {
            Some(plan) => match self.search_within_build_cost(plan.build_cost, total_cost)? {
                Some(resolved) => return Ok(resolved),
                None => Some(plan),
            },
            None => self.plan_implicit_enumerated_table(total_cost)?,
        };
        // If this yields no table, the cost of planning is amortised over the next searches.
        self.history.lock_statistics().build_threshold = BuildThreshold::RetryAt(4 * total_cost);
        match plan.map_or(Ok(None), |plan| self.build_and_read(plan))? {
            Some(resolved) => Ok(resolved),
            None => self.run_longest_search(),
        }
    }

    fn plan_implicit_ranked_table(&self, total_cost: u64) -> Option<TablePlan> {
        let rules = &self.history.rules;
        if total_cost < SLOW_INDEX_COST && !rules.is_quick_to_index() {
            return None;
        }
        let plan = self.planner.plan_ranked_table(rules, Some(self.query.position.state()));
        plan.ok()?.filter(TablePlan::allows_implicit_build)
    }

    /// An enumeration's cost is unknown beforehand, so it may cost what the searches have.
    fn plan_implicit_enumerated_table(&self, total_cost: u64) -> Result<Option<TablePlan>> {
        if total_cost < SHORT_SEARCH_STATES {
            return Ok(None);
        }
        let max_states = MAX_IMPLICIT_ENUMERATION_STATES.min(get_max_enumerated_states());
        let budget = self.planner.create_budget(total_cost.min(max_states));
        let start = Some(self.query.position.state());
        self.planner.plan_enumerated_table(&self.history.rules, start, &budget)
    }

    /// Searches until the total cost of the searches reaches `build_cost`.
    fn search_within_build_cost(
        &mut self,
        build_cost: u64,
        total_cost: u64,
    ) -> Result<Option<ResolvedDistance<P::Rules>>> {
        let max_states = build_cost.saturating_sub(total_cost);
        if max_states <= SHORT_SEARCH_STATES || self.skips_search() {
            return Ok(None);
        }
        self.history.lock_statistics().build_threshold = BuildThreshold::BuildAt(build_cost);
        Ok(self.run_search(max_states)?.break_value())
    }

    /// Builds the table and answers from it. Gives `None` if a search should answer instead.
    fn build_and_read(&self, plan: TablePlan) -> Result<Option<ResolvedDistance<P::Rules>>> {
        let can_search = !self.skips_search();
        match self.planner.build_table(&self.create_table_request(), plan) {
            Ok(built) => built.map_or(Ok(None), |built| self.try_table(&built.table)),
            // The directory may be full or read-only, and a search does not need it.
            Err(Error::File { .. } | Error::TooLarge(_)) if can_search => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn run_longest_search(&mut self) -> Result<ResolvedDistance<P::Rules>> {
        match self.run_search(MAX_SEARCH_STATES)? {
            Break(resolved) => Ok(resolved),
            Continue(search) => Err(self.create_limit_error(search)),
        }
    }

    /// Searches forward from the position, visiting at most `max_states`.
    fn run_search(
        &mut self,
        max_states: u64,
    ) -> Result<ControlFlow<ResolvedDistance<P::Rules>, IncompleteSearch>> {
        let (rules, start) = (&self.history.rules, self.query.position.state());
        let monitor = &self.planner.tablebase.monitor;
        let max_states = self
            .query
            .remaining_states
            .as_deref()
            .map_or(max_states, |&remaining| max_states.min(remaining));
        let _task =
            (max_states > SHORT_SEARCH_STATES).then(|| monitor.start_task(Progress::Searching));
        let output =
            if self.query.needs_paths { SearchOutput::Paths } else { SearchOutput::Distance };
        let budget = self.planner.create_search_budget(max_states);
        let outcome = search_forward(rules, start, &budget, output)?;

        if let Some(remaining) = self.query.remaining_states.as_deref_mut() {
            *remaining = remaining.saturating_sub(outcome.cost);
        }
        self.history.lock_statistics().total_cost += outcome.cost;
        let visited_count = outcome.visited_count;
        let distance = match outcome.distance {
            Ok(distance) => distance,
            Err(lower_bound) => {
                return Ok(Continue(IncompleteSearch { visited_count, lower_bound }));
            }
        };
        let record = Arc::new(SearchRecord {
            rules: rules.clone(),
            start,
            start_distance: distance,
            path_distances: outcome.path_distances,
            visited_count,
        });
        if record.path_distances.is_some() {
            self.history.lock_statistics().last_search = Some(record.clone());
        }
        monitor.report(Progress::Searched { positions: visited_count });
        Ok(Break(self.wrap_record(record, distance)))
    }

    /// The error for a position that the longest search did not solve. It offers to generate the
    /// table only if that can succeed.
    fn create_limit_error(&self, search: IncompleteSearch) -> Error {
        let summary = format!(
            "the search stopped at its limit after {} positions: any solution takes at least {}",
            humanize::format_count(search.visited_count),
            self.planner.tablebase.metric().format_count(search.lower_bound)
        );
        if self.query.remaining_states.is_some() {
            return Error::TooLarge(summary);
        }
        let request = self.create_table_request();
        let error = match self.planner.plan_ranked_table(&request.rules, None) {
            Ok(Some(plan)) => self.planner.create_missing_table_error(&request, &plan),
            Ok(None) => Error::TooLarge("no table would fit: it has too many positions".into()),
            Err(error) => error,
        };
        match error {
            Error::Missing(mut table) => {
                table.lower_bound = Some(search.lower_bound);
                Error::Missing(table)
            }
            Error::TooLarge(problem) | Error::OutOfMemory(problem) => {
                Error::TooLarge(format!("{summary}, and {problem}"))
            }
            other => other,
        }
    }
}
