//! The public entry point to a puzzle's tables.

use std::borrow::Borrow;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use num_bigint::BigUint;

use super::batch::look_up_batch;
use super::cache::TableCache;
use super::history::SearchHistories;
use super::informed::{HeuristicCache, PatternTables};
use super::planner::{BuildLock, DistanceQuery, Planner, ResolvedDistance};
use super::store::TableStore;
use super::unsolvable::MAX_EXPLANATION_STATES;
use super::{BuildPolicy, Slice, Solution, UnsolvableReason};
use crate::error::{Error, Result};
use crate::model::{Metric, Move, Puzzle};
use crate::search::distributed::{Cluster, Communicator};
use crate::util::progress::{Cancel, Progress, ProgressReporter};

/// The tables of one puzzle, queried in one metric.
///
/// Tables are opened on first use. Where there is none, it builds one or searches from the position
/// itself, whichever is quicker; [`BuildPolicy::Never`] turns both off. Once a table is open, a
/// look-up takes no lock and allocates nothing. Clones are cheap, and share the open tables.
///
/// ```
/// use puzzlebase::{Klotski, Metric, Puzzle, Tablebase};
///
/// # let directory = tempfile::tempdir()?;
/// # let directory = directory.path();
/// let tables = Tablebase::<Klotski>::open(directory);
/// let quzzle = Klotski::parse("quzzle")?;
/// assert_eq!(tables.distance(&quzzle)?, Some(84));
/// assert_eq!(tables.with_metric(Metric::Steps)?.distance(&quzzle)?, Some(115));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Tablebase<P: Puzzle> {
    shared: Arc<Shared<P>>,
    /// An entry of [`Puzzle::METRICS`].
    metric: &'static (Metric, &'static str),
    policy: BuildPolicy,
    pub(crate) monitor: ProgressReporter,
    cluster: Option<Arc<dyn Cluster>>,
}

/// What all the clones of a [`Tablebase`] share.
struct Shared<P: Puzzle> {
    store: TableStore,
    cache: TableCache<P::Rules>,
    histories: SearchHistories<P::Rules>,
    heuristics: HeuristicCache,
    build_lock: BuildLock,
}

impl<P: Puzzle> fmt::Debug for Tablebase<P> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut out = out.debug_struct("Tablebase");
        out.field("directory", &self.store().directory()).field("metric", &self.metric());
        out.finish_non_exhaustive()
    }
}

/// Construction and settings.
impl<P: Puzzle> Tablebase<P> {
    /// Uses the tables in a directory, in the puzzle's default metric. Nothing is read yet, and the
    /// directory need not exist.
    pub fn open(directory: impl Into<PathBuf>) -> Self {
        Self::from_store(TableStore::new(Some(directory.into())))
    }

    /// Uses no file system. Tables are [added as bytes](Self::add_table), or built in memory; a
    /// query about one position builds only the slice that holds it.
    pub fn in_memory() -> Self {
        Self::from_store(TableStore::new(None))
    }

    fn from_store(store: TableStore) -> Self {
        let (cache, histories) = (TableCache::new(), SearchHistories::new());
        Self {
            shared: Arc::new(Shared {
                store,
                cache,
                histories,
                heuristics: HeuristicCache::default(),
                build_lock: BuildLock::default(),
            }),
            metric: &P::METRICS[0],
            policy: BuildPolicy::default(),
            monitor: ProgressReporter::default(),
            cluster: None,
        }
    }

    /// Counts moves in another of the puzzle's metrics.
    pub fn with_metric(self, metric: Metric) -> Result<Self> {
        let alias = P::METRIC_ALIASES.iter().find(|(alias, _)| *alias == metric);
        let canonical = alias.map_or(metric, |&(_, canonical)| canonical);
        let Some(metric) = P::METRICS.iter().find(|(known, _)| *known == canonical) else {
            let names = Vec::from_iter(P::METRICS.iter().map(|(known, _)| known.name())).join(", ");
            let problem = format!("cannot be `{metric}`: {} has {names}", P::NAME);
            return Err(Error::option("metric", problem));
        };
        Ok(Self { metric, ..self })
    }

    /// Sets what a query does when no table holds its position.
    pub fn with_build_policy(self, policy: BuildPolicy) -> Self {
        Self { policy, ..self }
    }

    /// Reports the progress of long operations to `observer`.
    pub fn with_progress(
        mut self,
        observer: impl Fn(Progress<'_>) + Send + Sync + 'static,
    ) -> Self {
        self.monitor.observer = Some(Arc::new(observer));
        self
    }

    /// Returns a clone that does not report [`Progress::Searched`], for the library's own queries.
    pub(crate) fn without_search_events(&self) -> Self {
        let monitor = self.monitor.clone();
        self.clone().with_progress(move |progress| {
            if !matches!(progress, Progress::Searched { .. }) {
                monitor.report(progress);
            }
        })
    }

    /// Lets `cancel` stop long operations.
    pub fn with_cancel(mut self, cancel: Cancel) -> Self {
        self.monitor.cancel = cancel;
        self
    }

    /// Divides [`generate`](Self::generate) among processes, which must all make the same calls.
    pub fn with_cluster(self, cluster: Arc<dyn Cluster>) -> Self {
        Self { cluster: Some(cluster), ..self }
    }

    /// The tables directory, or `None` if the tables are [in memory](Self::in_memory).
    pub fn directory(&self) -> Option<&Path> {
        self.store().directory()
    }

    /// How moves are counted.
    #[inline(always)]
    pub fn metric(&self) -> Metric {
        self.metric.0
    }

    /// What one move is in its metric, such as "one piece by one cell".
    pub fn metric_description(&self) -> &'static str {
        self.metric.1
    }

    pub(crate) fn policy(&self) -> BuildPolicy {
        self.policy
    }

    pub(crate) fn communicator(&self) -> Communicator<'_> {
        Communicator(self.cluster.as_deref())
    }

    pub(crate) fn store(&self) -> &TableStore {
        &self.shared.store
    }

    #[inline(always)]
    pub(super) fn cache(&self) -> &TableCache<P::Rules> {
        &self.shared.cache
    }

    pub(super) fn histories(&self) -> &SearchHistories<P::Rules> {
        &self.shared.histories
    }

    pub(super) fn heuristics(&self) -> &HeuristicCache {
        &self.shared.heuristics
    }

    pub(super) fn pattern_tables(&self) -> PatternTables<'_> {
        PatternTables { store: self.store(), monitor: &self.monitor }
    }

    pub(super) fn build_lock(&self) -> &BuildLock {
        &self.shared.build_lock
    }

    pub(super) fn planner(&self) -> Planner<'_, P> {
        Planner { tablebase: self }
    }
}

/// Queries about positions.
impl<P: Puzzle> Tablebase<P> {
    /// The fewest moves that solve a position, or `None` if it is unsolvable.
    ///
    /// It makes no system call, so it cannot notice a write that is forced into the read-only table
    /// file. Where that may happen, call it under [`guarded`](Self::guarded).
    #[inline]
    pub fn distance(&self, position: &P) -> Result<Option<u32>> {
        if let Some((slice, rank)) =
            self.cache().load_snapshot().locate_position(position, self.metric())?
        {
            return slice.distance_at(rank);
        }
        let query = DistanceQuery { position, needs_paths: false, remaining_states: None };
        Ok(self.planner().resolve_distance(query)?.distance)
    }

    /// The [`distance`](Self::distance) or error of each position. For a few hundred positions or
    /// more it is quicker than single calls, because the cache misses overlap.
    pub fn distances<'a>(
        &self,
        positions: impl IntoIterator<Item = &'a P>,
    ) -> Vec<Result<Option<u32>>> {
        self.distances_of(positions.into_iter(), Ok)
    }

    /// Like [`distances`](Self::distances), for positions that are parsed as they are needed.
    #[inline(always)]
    pub(crate) fn distances_of<Input, Position: Borrow<P>>(
        &self,
        inputs: impl Iterator<Item = Input>,
        to_position: impl Fn(Input) -> Result<Position>,
    ) -> Vec<Result<Option<u32>>> {
        look_up_batch(self, inputs, to_position)
    }

    /// Finds an optimal solution.
    pub fn solve(&self, position: &P) -> Result<Solution<P>> {
        self.guard_position(position, || {
            let ResolvedDistance { distance, source } = self.resolve_distance(position)?;
            source.find_solution(position, distance, self.metric())
        })
    }

    /// Every move that lowers the distance.
    pub fn best_moves(&self, position: &P) -> Result<Vec<Move>> {
        self.guard_position(position, || Ok(self.distance_and_best_moves(position)?.1))
    }

    /// The distance and the best moves, for a caller that guards a whole batch.
    pub(crate) fn distance_and_best_moves(&self, position: &P) -> Result<(Option<u32>, Vec<Move>)> {
        let ResolvedDistance { distance, source } = self.resolve_distance(position)?;
        Ok((distance, source.best_moves(position, distance)?))
    }

    /// The number of optimal solutions: 0 if the position is unsolvable, and 1 if it is solved.
    pub fn count_solutions(&self, position: &P) -> Result<BigUint> {
        self.guard_position(position, || {
            let ResolvedDistance { distance, source } = self.resolve_distance(position)?;
            source.count_solutions(position.state(), distance)
        })
    }

    /// Explains why a position cannot be solved, or gives `None` if it can.
    pub fn explain(&self, position: &P) -> Result<Option<UnsolvableReason>> {
        let resolved = self.guard_position(position, || self.resolve_distance(position))?;
        if resolved.distance.is_some() {
            return Ok(None);
        }
        let budget = self.planner().create_search_budget(MAX_EXPLANATION_STATES);
        UnsolvableReason::new(position, resolved.source.rules(), &budget).map(Some)
    }

    /// The distance of `position`, with a source for the distances of whatever it reaches.
    pub(crate) fn resolve_distance(&self, position: &P) -> Result<ResolvedDistance<P::Rules>> {
        if let Some(location) =
            self.cache().load_snapshot().locate_position(position, self.metric())?
        {
            return ResolvedDistance::from_location(location);
        }
        let query = DistanceQuery { position, needs_paths: true, remaining_states: None };
        self.planner().resolve_distance(query)
    }

    /// The slice that holds `position`, if its table is open.
    pub(crate) fn find_open_slice(&self, position: &P) -> Result<Option<Arc<Slice<P::Rules>>>> {
        let snapshot = self.cache().load_snapshot();
        Ok(snapshot.locate_position(position, self.metric())?.map(|(slice, _)| slice.clone()))
    }

    /// Whether an open table holds `position`. It reads the table, so it checks the file first.
    pub(crate) fn is_open(&self, position: &P) -> bool {
        matches!(self.planner().find_open_table(position), Ok(Some(_)))
    }

    /// Runs `work`, and fails with [`Error::Changed`] if the file of an open table was modified
    /// meanwhile. A table that was modified beforehand is reopened. Every method does this itself,
    /// except [`distance`](Self::distance) and those of a [`Game`](crate::Game).
    pub fn guarded<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.guard_tables(None, work)
    }

    /// Like [`guarded`](Self::guarded), but checks only the tables for `position`.
    pub(crate) fn guard_position<T>(
        &self,
        position: &P,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        self.guard_tables(Some(position.rules_hash()), work)
    }

    fn guard_tables<T>(
        &self,
        rules_hash: Option<u64>,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let change_count = self.begin_guard(rules_hash);
        let outcome = work();
        self.end_guard(rules_hash, change_count)?;
        outcome
    }

    /// The check before guarded work. Pass its result to [`Self::end_guard`].
    pub(crate) fn begin_guard(&self, rules_hash: Option<u64>) -> u64 {
        self.cache().evict_changed_tables(rules_hash)
    }

    /// The check after guarded work.
    pub(crate) fn end_guard(&self, rules_hash: Option<u64>, change_count: u64) -> Result<()> {
        self.cache().check_unchanged(rules_hash, change_count)
    }
}
