//! Provides a table: from the cache, from the store, or by building it.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::build_lock::run_on_dedicated_pool;
use super::{BuildPolicy, Planner};
use crate::error::{Error, Result};
use crate::model::{Puzzle, Rules};
use crate::search::distributed::Communicator;
use crate::solver::builder::{BuildMode, BuiltFile, TableBuilder};
use crate::solver::directory;
use crate::solver::plan::TablePlan;
use crate::solver::resources::get_max_enumerated_states;
use crate::solver::table::Table;
use crate::table::TableFile;
use crate::util::humanize;

/// An enumerated table of up to this many states takes a few seconds, and is built implicitly.
pub const MAX_IMPLICIT_ENUMERATION_STATES: u64 = 10_000_000;

/// The limit for enumerating what a position reaches before its complete table is considered.
const SHORT_ENUMERATION_STATES: u64 = 1_000_000;

/// A table that [`Tablebase::generate`](crate::Tablebase::generate) built, or found intact.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generated {
    /// The file's path.
    pub path: PathBuf,
    /// The file's size.
    pub bytes: u64,
    /// False if it existed already.
    pub built: bool,
    /// Whether it holds only the positions that the given one can reach.
    pub partial: bool,
}

/// A request for a table.
pub struct TableRequest<'a, P: Puzzle> {
    pub rules: Arc<P::Rules>,
    /// A position that the table must hold.
    pub position: Option<&'a P>,
    /// Whether the positions that `position` reaches are enough, so that a partial table will do.
    pub is_reachable_only: bool,
    pub mode: BuildMode,
    pub communicator: Communicator<'a>,
}

impl<'a, P: Puzzle> TableRequest<'a, P> {
    /// A request on behalf of a query, in this process alone.
    pub fn new_implicit(rules: Arc<P::Rules>, position: Option<&'a P>) -> Self {
        let (mode, communicator) = (BuildMode::Implicit, Communicator(None));
        Self { rules, position, is_reachable_only: false, mode, communicator }
    }
}

/// A table that was opened or built.
pub struct ProvidedTable<R: Rules> {
    pub table: Arc<Table<R>>,
    pub was_built: bool,
}

/// In a cluster, only the root process gets the table, and the others get `None`.
type RootOnly<R> = Option<ProvidedTable<R>>;

/// A step that may find a table, such as [`Planner::open_complete_table`].
type OpenStep<'a, R> = &'a dyn Fn() -> Result<Option<Arc<Table<R>>>>;

/// Runs `open` in the root process. Gives `Some` in every process if it finds a table.
fn open_on_root<R: Rules>(
    communicator: Communicator,
    open: OpenStep<R>,
) -> Result<Option<RootOnly<R>>> {
    let found = if communicator.is_root() { open()? } else { None };
    let is_found = communicator.reduce_any(found.is_some());
    Ok(is_found.then(|| found.map(|table| ProvidedTable { table, was_built: false })))
}

impl<P: Puzzle> Planner<'_, P> {
    /// Provides the table for a query about a whole space.
    pub fn provide_table(&self, request: &TableRequest<P>) -> Result<Arc<Table<P::Rules>>> {
        let tablebase = self.tablebase;
        if let Some(table) = self.find_open_table_for(request)? {
            return Ok(table);
        }
        if let Some(table) = self.open_complete_table(request)? {
            return Ok(table);
        }
        if tablebase.policy() == BuildPolicy::Never {
            let partial = request.is_reachable_only.then(|| self.open_partial_table(request));
            let position = request.position.map(P::to_string);
            let missing = || Error::Missing(self.describe_missing_table(position, None));
            return partial.transpose()?.flatten().ok_or_else(missing);
        }
        let _lock = tablebase.build_lock().acquire_lock(&tablebase.monitor.cancel)?;
        if let Some(table) = self.find_open_table_for(request)? {
            return Ok(table);
        }
        let provided = run_on_dedicated_pool(&mut || self.open_or_build(request))?;
        Ok(provided.expect("a single process is the root").table)
    }

    /// Builds a table whatever its size, unless an intact one exists.
    pub fn generate_table(&self, request: &TableRequest<P>) -> Result<Option<Generated>> {
        let provided = match request.communicator {
            // A cluster's exchanges have to come from the calling thread.
            Communicator(Some(_)) => self.open_or_build(request)?,
            Communicator(None) => run_on_dedicated_pool(&mut || self.open_or_build(request))?,
        };
        Ok(provided.map(|ProvidedTable { table, was_built }| {
            let file = &table.file;
            if self.tablebase.store().directory().is_some() {
                directory::remove_checkpoints(file.path(), |_| true);
            }
            let (path, bytes) = (file.path().into(), file.byte_count());
            Generated { path, bytes, built: was_built, partial: file.is_partial() }
        }))
    }

    /// An open table that holds `position`. Later look-ups find it by the position's hash.
    pub fn find_open_table(&self, position: &P) -> Result<Option<Arc<Table<P::Rules>>>> {
        let (cache, metric) = (self.tablebase.cache(), self.tablebase.metric());
        let snapshot = cache.load_snapshot();
        for table in
            snapshot.tables().iter().filter(|table| table.matches_position(position, metric))
        {
            if table.file.has_changed() || table.locate_state(position.state())?.is_none() {
                continue;
            }
            if !snapshot.find_tables(position, metric).any(|listed| Arc::ptr_eq(listed, table)) {
                cache.insert_table(table, Some(position.rules_hash()));
            }
            return Ok(Some(table.clone()));
        }
        Ok(None)
    }

    /// An open table that satisfies `request`.
    fn find_open_table_for(
        &self,
        request: &TableRequest<P>,
    ) -> Result<Option<Arc<Table<P::Rules>>>> {
        if request.mode != BuildMode::Implicit {
            return Ok(None);
        }
        if let Some(position) = request.position
            && let Some(table) = self.find_open_table(position)?
            && (request.is_reachable_only || !table.file.is_partial())
        {
            return Ok(Some(table));
        }
        let (name, snapshot) = (request.rules.name(), self.tablebase.cache().load_snapshot());
        let mut tables = snapshot.tables().iter();
        let found =
            tables.find(|it| it.name() == name && it.is_complete() && !it.file.has_changed());
        Ok(found.cloned())
    }

    /// Opens or builds the table for `request`. What it covers follows from the request alone: it
    /// is partial if the request allows that, or if no machine could hold the complete table.
    fn open_or_build(&self, request: &TableRequest<P>) -> Result<RootOnly<P::Rules>> {
        let (rules, communicator) = (&request.rules, request.communicator);
        if let Some(found) = open_on_root(communicator, &|| self.open_complete_table(request))? {
            return Ok(found);
        }
        let is_explicit = request.mode == BuildMode::Explicit;
        let max_states = if is_explicit { u64::MAX } else { MAX_IMPLICIT_ENUMERATION_STATES };
        let can_be_partial = rules.has_partial_tables() && request.position.is_some();
        let prefers_partial = can_be_partial && request.is_reachable_only;
        if prefers_partial && is_explicit {
            return self.open_or_enumerate(request, max_states);
        } else if prefers_partial {
            // Most components are small. For a large one, the complete table may be quicker.
            match self.open_or_enumerate(request, SHORT_ENUMERATION_STATES) {
                Err(Error::TooLarge(_)) => {}
                outcome => return outcome,
            }
        }

        let plan = match self.plan_ranked_table(rules, request.position.map(P::state)) {
            Err(Error::TooLarge(_)) if can_be_partial => None,
            plan => plan?,
        };
        let Some(plan) = plan else { return self.open_or_enumerate(request, max_states) };
        let is_infeasible = !plan.estimate_resources(communicator.size()).fits_single_machine();
        let is_allowed = is_explicit || plan.allows_implicit_build();
        if can_be_partial && is_infeasible || prefers_partial && !is_allowed {
            return self.open_or_enumerate(request, MAX_IMPLICIT_ENUMERATION_STATES);
        }
        let outcome = match is_allowed {
            true => self.create_builder(request).check_resources(&plan),
            false => Err(self.create_missing_table_error(request, &plan)),
        };
        outcome.map_err(|error| if can_be_partial { offer_reachable(error) } else { error })?;
        self.build_table(request, plan)
    }

    /// Opens a partial table that holds the request's position, or builds a table by enumerating at
    /// most `max_states`.
    fn open_or_enumerate(
        &self,
        request: &TableRequest<P>,
        max_states: u64,
    ) -> Result<RootOnly<P::Rules>> {
        let (rules, communicator) = (&request.rules, request.communicator);
        if let Some(found) = open_on_root(communicator, &|| self.open_partial_table(request))? {
            return Ok(found);
        }
        let local_size = communicator.local_size() as u64;
        let states_in_memory = communicator.reduce_min(get_max_enumerated_states() / local_size);
        let budget = self.create_budget(max_states.min(states_in_memory));
        let plan = self.plan_enumerated_table(rules, request.position.map(P::state), &budget);
        if communicator.reduce_any(plan.is_err()) {
            return Err(plan.err().unwrap_or(Error::Cancelled));
        }
        match plan? {
            Some(plan) => self.build_table(request, plan),
            None => {
                let is_memory_limited = states_in_memory <= max_states;
                Err(create_enumeration_error(budget.reached.load(Relaxed), is_memory_limited))
            }
        }
    }

    /// The error for a table that is too large to build implicitly. It is [`Error::Missing`], whose
    /// command the front ends offer, only if that command can succeed.
    pub(super) fn create_missing_table_error(
        &self,
        request: &TableRequest<P>,
        plan: &TablePlan,
    ) -> Error {
        let resources = plan.estimate_resources(1);
        if !resources.fits_single_machine() {
            return Error::TooLarge(format!("no table would fit: it needs {resources}"));
        }
        // Without a directory, as in a browser, the command would run with other resources.
        if self.tablebase.store().directory().is_some()
            && let Err(error) = self.create_builder(request).check_resources(plan)
        {
            return error;
        }
        let position = request.position.map_or(plan.metadata.sample.clone(), P::to_string);
        Error::Missing(self.describe_missing_table(Some(position), Some(resources)))
    }

    fn create_builder<'a>(&'a self, request: &TableRequest<'a, P>) -> TableBuilder<'a> {
        let (store, monitor) = (self.tablebase.store(), &self.tablebase.monitor);
        TableBuilder { store, monitor, communicator: request.communicator, mode: request.mode }
    }

    /// Builds a planned table, and keeps it open.
    pub(super) fn build_table(
        &self,
        request: &TableRequest<P>,
        plan: TablePlan,
    ) -> Result<RootOnly<P::Rules>> {
        let first_slice = plan.first_slice;
        let built = self.create_builder(request).build_table(plan)?;
        Ok(built.map(|BuiltFile { file, was_built }| {
            let metric = self.tablebase.metric();
            let table = Table::from_slices(file, &request.rules, metric, first_slice);
            ProvidedTable { table: self.cache_table(request, table), was_built }
        }))
    }

    fn cache_table(
        &self,
        request: &TableRequest<P>,
        table: Table<P::Rules>,
    ) -> Arc<Table<P::Rules>> {
        let table = Arc::new(table);
        self.tablebase.cache().insert_table(&table, request.position.map(P::rules_hash));
        table
    }

    /// Pairs a file with the request's rules. For an explicit request, checks every checksum too.
    fn load_table(
        &self,
        request: &TableRequest<P>,
        file: Arc<TableFile>,
    ) -> Result<Table<P::Rules>> {
        let table = Table::new(file, &request.rules, self.tablebase.metric())?;
        if request.mode == BuildMode::Explicit {
            table.file.verify_checksums()?;
        }
        table.check_file_name()?;
        Ok(table)
    }

    /// Opens the complete table, if the store has it. An explicit request ignores a damaged one,
    /// which it then rebuilds.
    pub(super) fn open_complete_table(
        &self,
        request: &TableRequest<P>,
    ) -> Result<Option<Arc<Table<P::Rules>>>> {
        let file = self.tablebase.store().open_complete_file(&request.rules.name()).transpose();
        match file.map(|file| self.load_table(request, file?)).transpose() {
            Err(Error::Damaged { .. }) if request.mode == BuildMode::Explicit => Ok(None),
            table => Ok(table?.map(|table| self.cache_table(request, table))),
        }
    }

    /// Opens a partial table that holds the request's position, if the store has one.
    pub(super) fn open_partial_table(
        &self,
        request: &TableRequest<P>,
    ) -> Result<Option<Arc<Table<P::Rules>>>> {
        let Some(position) = request.position else { return Ok(None) };
        for file in self.tablebase.store().open_partial_files(&request.rules.name())? {
            match file.and_then(|file| self.load_table(request, file)) {
                // It would make later look-ups fail, and cannot be rebuilt: its start is unknown.
                Err(Error::Damaged { path, .. }) if request.mode == BuildMode::Explicit => {
                    let _ = fs::remove_file(path);
                }
                Err(error) => return Err(error),
                Ok(table) if table.locate_state(position.state())?.is_some() => {
                    return Ok(Some(self.cache_table(request, table)));
                }
                Ok(_) => {}
            }
        }
        Ok(None)
    }
}

/// Adds to an error about a complete table that the request could cover less.
fn offer_reachable(error: Error) -> Error {
    match error {
        Error::Missing(mut table) => {
            table.accepts_reachable = true;
            Error::Missing(table)
        }
        Error::TooLarge(problem) => Error::TooLarge(format!(
            "{problem}. The option `reachable` covers only what the position can reach"
        )),
        other => other,
    }
}

/// The error for an enumeration that stopped after `state_count` states.
fn create_enumeration_error(state_count: u64, is_memory_limited: bool) -> Error {
    let count = humanize::format_count(state_count);
    Error::TooLarge(match state_count {
        0 => "no table would fit: it has too many positions to rank or to enumerate".into(),
        _ if is_memory_limited => {
            format!("the table has more than {count} positions, which is all that memory can hold")
        }
        _ => format!(
            "the table has more than {count} positions, which is the limit for this request. \
             Its full size is unknown"
        ),
    })
}
