//! Adds, generates, counts and verifies whole tables. The public methods, which also serve
//! catalogs, are in `catalog`.

use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;

use super::builder::BuildMode;
use super::planner::TableRequest;
use super::table::Table;
use super::verify::verify_table;
use super::{Generated, Selection, SliceParts, Stats, Tablebase, Verified};
use crate::error::Result;
use crate::model::{Pattern, Purpose, Puzzle, Rules, TableParts, Tier};
use crate::table::TableFile;
use crate::util::atomic_file;

impl<P: Puzzle> Tablebase<P> {
    /// Adds the contents of a table file of this puzzle, in any metric.
    pub(crate) fn add_table_bytes(&self, bytes: Bytes) -> Result<()> {
        let file = TableFile::from_bytes("the table".into(), bytes.clone())?;
        let is_partial = find_pattern::<P>(&file).is_none()
            && (load_table::<P>(file.clone())?.is_unlabelled_partial()? || file.is_partial());
        let path = self.store().get_table_path(&file.metadata().name, is_partial.then_some(0));
        self.store().add_file(TableFile::from_bytes(path, bytes)?);
        Ok(())
    }

    /// Builds the tables of a selection that are not intact. Only the root process gets the list.
    pub(crate) fn generate_tables(&self, selection: &Selection<P>) -> Result<Vec<Generated>> {
        let communicator = self.communicator();
        if let Some(directory) = self.store().directory().filter(|_| communicator.is_root()) {
            atomic_file::remove_stale_temp_files(directory);
        }
        let mut generated = Vec::new();
        for TableParts { rules, .. } in selection.list_tables(self.metric(), Purpose::Tabulate)? {
            if let Some(patterns) = list_substitute_patterns(&rules) {
                generated.extend(
                    self.pattern_tables().generate_tables(&patterns.concat(), communicator)?,
                );
                continue;
            }
            let request = selection.create_request(rules, BuildMode::Explicit);
            generated
                .extend(self.planner().generate_table(&TableRequest { communicator, ..request })?);
        }
        Ok(generated)
    }

    /// Counts a selection's positions at each distance.
    pub(crate) fn count_table_positions(&self, selection: &Selection<P>) -> Result<Stats<P>> {
        self.guarded(|| {
            let slices = self.open_slices(selection, Purpose::Tabulate)?;
            let Selection::Reachable(start) = selection else {
                return Stats::from_census(self.metric(), &slices);
            };
            let budget = self.planner().create_search_budget(u64::MAX);
            Stats::from_reachable_states(self.metric(), &slices[0].slice, start, &budget)
        })
    }

    /// Verifies the whole of each table that a selection touches.
    pub(crate) fn verify_tables(&self, selection: &Selection<P>) -> Result<Vec<Verified>> {
        let mut verified = Vec::new();
        for TableParts { rules, .. } in selection.list_tables(self.metric(), Purpose::Tabulate)? {
            if let Some([small, large]) = list_substitute_patterns(&rules) {
                let tables = self.pattern_tables();
                let patterns =
                    if tables.contains_all(&large)? { [small, large].concat() } else { small };
                verified.extend(tables.verify_tables(&patterns)?);
                continue;
            }
            let request = selection.create_request(rules, BuildMode::ImplicitFile);
            verified.push(self.verify_open_table(&*self.planner().provide_table(&request)?)?);
        }
        Ok(verified)
    }

    /// Verifies one file of this puzzle, in whichever metric it has.
    pub(crate) fn verify_table_file(&self, path: &Path) -> Result<Verified> {
        let file = TableFile::open(path)?;
        if let Some(pattern) = find_pattern::<P>(&file) {
            return self.pattern_tables().verify_file(file, &pattern);
        }
        let table = load_table::<P>(file)?;
        table.check_file_name()?;
        self.verify_open_table(&table)
    }

    fn verify_open_table(&self, table: &Table<P::Rules>) -> Result<Verified> {
        verify_table(table, &|state| P::from_state(&table.rules, state).to_string(), &self.monitor)
    }

    /// Opens the slices that a selection covers, and builds those that take only seconds.
    pub(crate) fn open_slices(
        &self,
        selection: &Selection<P>,
        purpose: Purpose,
    ) -> Result<Vec<SliceParts<P::Rules>>> {
        selection.open_slices(&self.planner(), purpose)
    }
}

/// The small and the large patterns of `rules`, if their tables replace a complete one.
fn list_substitute_patterns<R: Rules>(rules: &R) -> Option<[Vec<Arc<dyn Pattern>>; 2]> {
    let pattern_set = rules.pattern_set()?;
    let [small, large] = [Tier::Small, Tier::Large].map(|tier| pattern_set.list_patterns(tier));
    (!large.is_empty()).then_some([small, large])
}

/// The pattern whose table `file` is, if it is one of this puzzle's pattern tables.
fn find_pattern<P: Puzzle>(file: &TableFile) -> Option<Arc<dyn Pattern>> {
    let metadata = Some(file.metadata()).filter(|metadata| metadata.puzzle == P::NAME)?;
    let rules = P::read(&metadata.sample).ok()?.rules(metadata.metric.parse().ok()?).ok()?;
    rules.pattern_set()?.find_pattern(&metadata.name)
}

/// Pairs a file with the rules of the sample position in its header.
fn load_table<P: Puzzle>(file: Arc<TableFile>) -> Result<Table<P::Rules>> {
    let metadata = file.metadata();
    let mut metrics = P::METRICS.iter().map(|&(metric, _)| metric);
    let metric = metrics.find(|it| it.name() == metadata.metric && metadata.puzzle == P::NAME);
    let rules = metric.and_then(|metric| P::read(&metadata.sample).ok()?.rules(metric).ok());
    match metric.zip(rules) {
        Some((metric, rules)) => Table::new(file, &Arc::new(rules), metric),
        None => Err(file.damage_error(format!("it is not a table of {}", P::NAME))),
    }
}
