//! Opens, builds and verifies the tables of patterns. They are ordinary tables.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::index::{BLOCK_WORDS, block_word_range};
use crate::model::{Pattern, Tier};
use crate::search::distributed::Communicator;
use crate::solver::builder::{BuildMode, BuiltFile, TableBuilder};
use crate::solver::plan::{TableLabels, TablePlan};
use crate::solver::planner::run_on_dedicated_pool;
use crate::solver::store::TableStore;
use crate::solver::table::Table;
use crate::solver::verify::verify_table;
use crate::solver::{Generated, ResourceEstimate, Verified};
use crate::table::TableFile;
use crate::util::parallel;
use crate::util::progress::ProgressReporter;

type Patterns<'a> = &'a [Arc<dyn Pattern>];

/// Access to the pattern tables in one store.
#[derive(Clone, Copy)]
pub struct PatternTables<'a> {
    pub store: &'a TableStore,
    pub monitor: &'a ProgressReporter,
}

impl PatternTables<'_> {
    /// Whether the store has a table for each of `patterns`.
    pub fn contains_all(self, patterns: Patterns) -> Result<bool> {
        for pattern in patterns {
            if self.store.open_complete_file(&pattern.name())?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Reads the bitmaps for
    /// [`PatternSet::create_heuristic`](crate::model::PatternSet::create_heuristic) from the tables
    /// of `patterns`, and first builds those that are missing.
    pub fn load_bitmaps(self, patterns: Patterns, tier: Tier) -> Result<Vec<Vec<u64>>> {
        let silent = ProgressReporter { observer: None, cancel: self.monitor.cancel.clone() };
        let in_memory = PatternTables { store: &TableStore::new(None), monitor: &silent };
        let load_bitmap = |pattern| {
            let tables = if tier == Tier::Tiny { in_memory } else { self };
            let file = match tables.open_or_build(pattern) {
                // The directory may be full or read-only.
                Err(Error::File { .. }) if tier == Tier::Small => in_memory.open_or_build(pattern),
                outcome => outcome,
            }?;
            open_table(file.clone(), pattern)?;
            let bitmap = copy_bit_plane(&file);
            file.check_unchanged().and(bitmap)
        };
        patterns.iter().map(load_bitmap).collect()
    }

    fn open_or_build(self, pattern: &Arc<dyn Pattern>) -> Result<Arc<TableFile>> {
        if let Some(file) = self.store.open_complete_file(&pattern.name())? {
            return Ok(file);
        }
        let built = self.build_table(pattern, BuildMode::ImplicitFile, Communicator(None))?;
        Ok(built.expect("a single process is the root").file)
    }

    /// Builds a table unless an intact one exists. In a cluster, only the root process gets it.
    fn build_table(
        self,
        pattern: &Arc<dyn Pattern>,
        mode: BuildMode,
        communicator: Communicator,
    ) -> Result<Option<BuiltFile>> {
        let builder = TableBuilder { store: self.store, monitor: self.monitor, communicator, mode };
        let plan = plan_table(pattern)?;
        if mode == BuildMode::Explicit {
            builder.check_resources(&plan)?;
        }
        builder.build_table(plan)
    }

    /// Builds the tables of `patterns`, whatever their size. Intact ones are kept.
    pub fn generate_tables(
        self,
        patterns: Patterns,
        communicator: Communicator,
    ) -> Result<Vec<Generated>> {
        let mut generated = Vec::new();
        for pattern in patterns {
            let build = |communicator| self.build_table(pattern, BuildMode::Explicit, communicator);
            let built = match communicator {
                // A cluster's exchanges have to come from the calling thread.
                Communicator(Some(_)) => build(communicator)?,
                Communicator(None) => run_on_dedicated_pool(&mut || build(communicator))?,
            };
            if let Some(BuiltFile { file, was_built }) = built {
                let (path, bytes) = (file.path().into(), file.byte_count());
                generated.push(Generated { path, bytes, built: was_built, partial: false });
                if self.store.directory().is_none() {
                    self.store.add_file(file);
                }
            }
        }
        Ok(generated)
    }

    /// Verifies the tables of `patterns`, and first builds those that are missing.
    pub fn verify_tables(self, patterns: Patterns) -> Result<Vec<Verified>> {
        let verify = |pattern| {
            self.verify_file(run_on_dedicated_pool(&mut || self.open_or_build(pattern))?, pattern)
        };
        patterns.iter().map(verify).collect()
    }

    pub fn verify_file(self, file: Arc<TableFile>, pattern: &Arc<dyn Pattern>) -> Result<Verified> {
        let table = open_table(file, pattern)?;
        table.check_file_name()?;
        verify_table(&table, &|state| format!("the pattern state {state:?}"), self.monitor)
    }

    /// What generating the tables of `patterns` takes, one after another.
    pub fn estimate_resources(patterns: Patterns) -> Result<ResourceEstimate> {
        let mut estimates =
            patterns.iter().map(|pattern| Ok(plan_table(pattern)?.estimate_resources(1)));
        let first: Result<ResourceEstimate> = estimates.next().expect("there is a pattern");
        estimates.try_fold(first?, |mut total, estimate| {
            let estimate: ResourceEstimate = estimate?;
            total.memory = total.memory.max(estimate.memory);
            total.disk += estimate.disk;
            total.positions += estimate.positions;
            Ok(total)
        })
    }
}

fn plan_table(pattern: &Arc<dyn Pattern>) -> Result<TablePlan> {
    let (puzzle, metric, sample) = pattern.describe_origin();
    let labels = TableLabels { puzzle, metric, format_state: &|_| sample.clone() };
    let plan = TablePlan::from_ranking(&Arc::new(pattern.clone()), 0..1, &labels)?;
    Ok(plan.expect("a pattern has an index"))
}

/// Fails if `file` is not the table of `pattern`.
fn open_table(file: Arc<TableFile>, pattern: &Arc<dyn Pattern>) -> Result<Table<Arc<dyn Pattern>>> {
    let (_, metric, _) = pattern.describe_origin();
    Table::new(file, &Arc::new(pattern.clone()), metric)
}

/// Copies bit 1 of the code at each rank, which the table stores as a plane of its own.
fn copy_bit_plane(file: &Arc<TableFile>) -> Result<Vec<u64>> {
    /// About a megabyte of the file.
    const RESIDENT_BLOCKS: u64 = 32;
    let codes = file.open_codes(0)?;
    let mut bitmap = vec![0; codes.size().div_ceil(64) as usize];
    parallel::try_map((0..).zip(bitmap.chunks_mut(BLOCK_WORDS)), |(block, words)| {
        let view = codes.read_block(block)?;
        for (word_index, word) in block_word_range(block, codes.size()).zip(words) {
            *word = view.read_planes(word_index).nth(1).unwrap_or(0);
        }
        if block % RESIDENT_BLOCKS == 0 {
            file.release_pages();
        }
        Ok::<_, Error>(())
    })?;
    Ok(bitmap)
}
