//! Builds a planned table: runs the retrograde search, and writes the file.

use std::fs;
use std::io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
use std::io::{Cursor, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::directory;
use super::plan::{SlicePlan, TablePlan};
use super::resources::CHECKPOINT_RANKS;
use super::store::TableStore;
use crate::error::{Error, Result, WithPath};
use crate::index::{Index, count_ranks};
use crate::search::distributed::Communicator;
use crate::search::retrograde::{Checkpoint, Distances, SearchTask, search_retrograde};
use crate::table::{TableFile, Writer};
use crate::util::atomic_file::{self, TempFile};
use crate::util::parallel;
use crate::util::progress::{Progress, ProgressReporter};

/// A table with at most this many ranks is rebuilt in milliseconds, so by default it gets no file.
const MAX_MEMORY_ONLY_RANKS: u64 = 1 << 15;

/// Why a table is built.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BuildMode {
    /// A query needs it. A very small table stays in memory.
    Implicit,
    /// A query needs it as a file.
    ImplicitFile,
    /// `generate` asks for it, whatever its size.
    Explicit,
}

/// Builds tables into a store.
pub struct TableBuilder<'a> {
    pub store: &'a TableStore,
    pub monitor: &'a ProgressReporter,
    pub communicator: Communicator<'a>,
    pub mode: BuildMode,
}

/// The result of [`TableBuilder::build_table`].
pub struct BuiltFile {
    pub file: Arc<TableFile>,
    /// False if another process built it while this one waited.
    pub was_built: bool,
}

trait SeekableOutput: Write + Seek {}

impl<W: Write + Seek> SeekableOutput for W {}

impl<'b> TableBuilder<'b> {
    fn get_path(&self, plan: &TablePlan) -> PathBuf {
        self.store.get_table_path(&plan.metadata.name, plan.hash_partial_index())
    }

    /// Fails, in every process of a cluster, if any process lacks the memory or disk for `plan`.
    pub fn check_resources(&self, plan: &TablePlan) -> Result<()> {
        let communicator = self.communicator;
        let writes_file = communicator.is_root() && self.store.directory().is_some();
        let outcome = plan.estimate_resources(communicator.size()).check_available(
            &plan.metadata.name,
            writes_file.then(|| self.get_path(plan)).as_deref(),
            communicator.local_size(),
        );
        if communicator.reduce_any(outcome.is_err()) {
            outcome?;
            return Err(Error::TooLarge("another process has too little memory or disk".into()));
        }
        Ok(())
    }

    /// Builds the table. In a cluster, only the root process gets it.
    pub fn build_table(&self, mut plan: TablePlan) -> Result<Option<BuiltFile>> {
        let path = self.get_path(&plan);
        let is_small = plan.rank_counts().sum::<u64>() <= MAX_MEMORY_ONLY_RANKS;
        let stays_in_memory = is_small && self.mode == BuildMode::Implicit;
        if let Some(directory) = self.store.directory().filter(|_| !stays_in_memory) {
            return self.build_file(plan, directory, &path);
        }
        let _task = self.start_task(&plan);
        let mut bytes = Cursor::new(Vec::new());
        self.write_table(&mut plan, &path, &mut bytes)?;
        let file = TableFile::from_bytes(path, bytes.into_inner().into())?;
        Ok(self.communicator.is_root().then_some(BuiltFile { file, was_built: true }))
    }

    /// Builds the table as the file `path`, unless another process is found to have done so.
    fn build_file(
        &self,
        mut plan: TablePlan,
        directory: &Path,
        path: &Path,
    ) -> Result<Option<BuiltFile>> {
        let (communicator, name) = (self.communicator, &plan.metadata.name);
        let (mut temp_file, mut existing) = (None, None);
        if communicator.is_root() {
            fs::create_dir_all(directory).with_path(directory)?;
            temp_file = Some(self.create_temp_file(name, path)?);
            // The previous holder of the file lock may have finished the same table.
            existing = TableFile::open(path).ok();
            existing.take_if(|file| {
                *file.metadata() != plan.metadata || file.verify_checksums().is_err()
            });
        }
        if communicator.reduce_any(existing.is_some()) {
            return Ok(existing.map(|file| BuiltFile { file, was_built: false }));
        }

        // A checkpoint from a run with another process count partitions the ranks differently.
        let suffix = format!("of{}", communicator.size());
        directory::remove_checkpoints(path, |partition| !partition.ends_with(&suffix));
        if self.mode != BuildMode::Explicit {
            atomic_file::remove_stale_temp_files(directory);
            self.check_resources(&plan)?;
            self.monitor.report(Progress::Missing(name));
        }
        let _task = self.start_task(&plan);
        match temp_file {
            Some(temp_file) => {
                self.write_table(&mut plan, path, &mut temp_file.file())?;
                temp_file.publish_read_only(path).with_path(path)?;
            }
            None => self.write_table(&mut plan, path, &mut std::io::empty())?,
        }
        // Every process needs its checkpoint until the root has published the table.
        communicator.barrier();
        directory::remove_checkpoints(path, |_| true);
        let file = communicator.is_root().then(|| TableFile::open(path)).transpose()?;
        Ok(file.map(|file| BuiltFile { file, was_built: true }))
    }

    /// Reports the start of a build now, and its end when the result is dropped.
    fn start_task(&self, plan: &TablePlan) -> impl Drop + use<'b> {
        let (table, positions) = (&plan.metadata.name, plan.count_positions() as u64);
        self.monitor.start_task(Progress::Started { table, positions })
    }

    /// Creates the table's temporary file, after waiting for any other process that builds it.
    fn create_temp_file(&self, name: &str, path: &Path) -> Result<TempFile> {
        let first_wait = Once::new();
        // After a cancellation the wait ends, and the search then fails at once.
        let should_keep_waiting = || {
            first_wait.call_once(|| self.monitor.report(Progress::Waiting(name)));
            self.monitor.cancel.check().is_ok()
        };
        TempFile::create(path, should_keep_waiting).with_path(path)
    }

    /// Searches every slice, and writes the table to `output`. Only the root process gets blocks.
    fn write_table(
        &self,
        plan: &mut TablePlan,
        path: &Path,
        output: &mut dyn SeekableOutput,
    ) -> Result<()> {
        parallel::map(&mut plan.slices, |slice| slice.space.prepare());

        let outcome = self.search_slices(plan, path).and_then(|slice_distances| {
            let mut writer = Writer::new(output).with_path(path)?;
            for (slice, distances) in plan.slices.iter().zip(slice_distances) {
                distances.pack_blocks(&mut |block| writer.write_block(block).with_path(path))?;
                writer.end_slice(count_ranks(&slice.runs), &slice.index.words).with_path(path)?;
            }
            writer.finish_file(plan.metadata.clone()).with_path(path)
        });
        if outcome.as_ref().is_err_and(invalidates_checkpoints) {
            directory::remove_checkpoints(path, |_| true);
        }
        outcome
    }

    fn search_slices<'a>(&'a self, plan: &'a TablePlan, path: &Path) -> Result<Vec<Distances<'a>>> {
        let Self { monitor, communicator, .. } = *self;
        let search_slice = |(slice_index, slice): (usize, &'a SlicePlan)| {
            let (name, runs, space) = (&plan.metadata.name, &slice.runs, &*slice.space);
            let task = SearchTask { name, runs, space, communicator, monitor };
            let is_large = count_ranks(runs) > CHECKPOINT_RANKS && self.store.directory().is_some();
            let checkpoint =
                is_large.then(|| open_checkpoint(task, &slice.index, slice_index, path));
            search_retrograde(task, checkpoint.transpose()?)
        };
        let slices = plan.slices.iter().enumerate();
        match communicator {
            // A cluster's exchanges have to come from one thread, in one order.
            Communicator(Some(_)) => slices.map(search_slice).collect(),
            // Inside the pool, a level's phases follow each other without waking any thread.
            Communicator(None) => rayon::scope(|_| parallel::try_map(slices, search_slice)),
        }
    }
}

/// Whether a failed build's checkpoints should be removed: they are corrupt, or filled the disk.
fn invalidates_checkpoints(error: &Error) -> bool {
    match error {
        Error::File { cause, .. } => {
            matches!(cause.kind(), StorageFull | QuotaExceeded | FileTooLarge)
        }
        _ => matches!(error, Error::Changed { .. }),
    }
}

/// Opens or creates this process's checkpoint for one slice of the table at `table_path`.
fn open_checkpoint(
    task: SearchTask,
    index: &Index,
    slice_index: usize,
    table_path: &Path,
) -> Result<Checkpoint> {
    let (rank, size) = (task.communicator.rank(), task.communicator.size());
    let partition = format!("{slice_index}-{}of{size}", rank + 1);
    let version = env!("CARGO_PKG_VERSION");
    let identity = format!("{version} {slice_index} {} {}", index.name, task.fingerprint_text());
    let fingerprint = xxh3_64_with_seed(index.words.as_bytes(), xxh3_64(identity.as_bytes()));
    let directory = atomic_file::parent_directory(table_path);
    fs::create_dir_all(directory).with_path(directory)?;
    let open_with_suffix = |suffix: &str| {
        let path = directory::get_checkpoint_path(table_path, &format!("{partition}{suffix}"));
        Checkpoint::open(&path, fingerprint)
    };
    // The usual name may belong to another user's checkpoint, which this one cannot open.
    open_with_suffix("").or_else(|_| open_with_suffix(&format!("-{}", std::process::id())))
}
