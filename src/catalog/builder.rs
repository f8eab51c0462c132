//! Runs a catalog's tasks on threads and processes, and writes its file.
//!
//! The tasks of a large catalog are divided into *parts*, each of which is saved as a checkpoint in
//! the catalog format. The file is the merge of the parts. Its rows are sorted, so its bytes do not
//! depend on who ran which task.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::enumerator::Enumerator;
use super::format::Writer;
use super::reader::CatalogFile;
use super::results::Results;
use super::space::CatalogSpace;
use crate::error::{Error, Result, WithPath};
use crate::search::distributed::Communicator;
use crate::util::atomic_file::{self, TempFile};
use crate::util::parallel;
use crate::util::progress::{Progress, ProgressReporter};

/// How many parts a large catalog has. An interruption loses the work of at most one.
const PART_COUNT: usize = 16;

pub(super) struct CatalogBuilder<'a> {
    pub space: &'a CatalogSpace,
    /// The catalog's path. For a catalog in memory, it only names it in messages.
    pub path: &'a Path,
    pub monitor: &'a ProgressReporter,
    pub communicator: Communicator<'a>,
}

impl CatalogBuilder<'_> {
    /// Builds the catalog without a file system. In a cluster, only the root process gets it.
    pub fn build_in_memory(&self) -> Result<Option<CatalogFile>> {
        let parts = self.build_parts(1)?;
        let write_catalog = || self.write_to_memory(|output| self.merge_parts(&parts, "", output));
        self.communicator.is_root().then(write_catalog).transpose()
    }

    /// Builds the catalog's file, unless `is_intact` finds that another process has done so.
    /// Returns whether it built the file. In a cluster, only the root process uses the disk.
    pub fn build_file(&self, is_intact: &dyn Fn() -> bool) -> Result<bool> {
        let (path, is_root) = (self.path, self.communicator.is_root());
        let temp_file =
            self.propagate_failure(is_root.then(|| self.create_temp_file()).transpose())?;
        if self.communicator.reduce_any(is_root && is_intact()) {
            return Ok(false);
        }
        let part_count = if self.space.is_small() { 1 } else { PART_COUNT };
        let parts = self.build_parts(part_count)?;
        if let Some(temp_file) = temp_file {
            self.merge_parts(&parts, "", &mut temp_file.file())?;
            temp_file.publish_read_only(path).with_path(path)?;
            // Windows cannot remove a file that is mapped.
            drop(parts);
            for index in 0..part_count {
                // A checkpoint that cannot be removed only takes disk space.
                let _ = fs::remove_file(self.get_checkpoint_path(index));
            }
        }
        Ok(true)
    }

    /// Creates the catalog's temporary file, after waiting for any other process that builds it.
    fn create_temp_file(&self) -> Result<TempFile> {
        let directory = atomic_file::parent_directory(self.path);
        fs::create_dir_all(directory).with_path(directory)?;
        atomic_file::remove_stale_temp_files(directory);
        let first_wait = Once::new();
        let should_keep_waiting = || {
            first_wait.call_once(|| self.monitor.report(Progress::Waiting(&self.space.name())));
            self.monitor.cancel.check().is_ok()
        };
        TempFile::create(self.path, should_keep_waiting).with_path(self.path)
    }

    /// Fails in every process if `outcome` is a failure in any, so that none waits for the others.
    fn propagate_failure<T>(&self, outcome: Result<T>) -> Result<T> {
        match self.communicator.reduce_any(outcome.is_err()) {
            true => outcome.and(Err(Error::Cancelled)),
            false => outcome,
        }
    }

    /// Runs all the tasks, with checkpoints if `part_count` is more than 1. The root process gets
    /// files that together hold the catalog.
    fn build_parts(&self, part_count: usize) -> Result<Vec<CatalogFile>> {
        let (monitor, communicator) = (self.monitor, self.communicator);
        let enumerator = self.space.create_enumerator();
        let task_count = enumerator.task_count();
        let get_label = |index: usize| {
            format!("{} {index}/{part_count} of {task_count}", env!("CARGO_PKG_VERSION"))
        };
        let uses_checkpoints = part_count > 1 && communicator.is_root();

        let (mut parts, mut pending) = (Vec::new(), Vec::new());
        for index in 0..part_count {
            let saved = uses_checkpoints.then(|| self.load_checkpoint(index, &get_label(index)));
            let saved = saved.flatten();
            if !communicator.reduce_any(saved.is_some()) {
                // Neighbouring tasks are alike in cost, so round-robin assignment balances the
                // work.
                let tasks = (index..task_count).step_by(part_count);
                let own_tasks = tasks.skip(communicator.rank()).step_by(communicator.size());
                pending.push((index, Vec::from_iter(own_tasks)));
            }
            parts.extend(saved);
        }
        let positions = pending.iter().map(|(_, tasks)| tasks.len() as u64).sum();
        let table = &self.space.name();
        let _task = monitor.start_task(Progress::Started { table, positions });
        let resumed_percent = (100 * (part_count - pending.len()) / part_count) as u32;
        monitor.report(Progress::Cataloging { resumed_percent });
        for (index, tasks) in pending {
            let own_share = self.propagate_failure(self.run_tasks(&*enumerator, &tasks))?;
            let shares = self.gather_shares(own_share).and_then(|shares| match uses_checkpoints {
                true => Ok(vec![self.save_checkpoint(index, &get_label(index), &shares)?]),
                false => Ok(shares),
            });
            parts.extend(self.propagate_failure(shares)?);
        }
        Ok(parts)
    }

    /// Runs `tasks` on all this process's threads.
    fn run_tasks(&self, enumerator: &dyn Enumerator, tasks: &[usize]) -> Result<CatalogFile> {
        /// Tasks can take microseconds, so they are not reported one by one.
        const REPORTS_PER_PART: usize = 256;
        let report_interval = tasks.len().div_ceil(REPORTS_PER_PART);
        let next_index = AtomicUsize::new(0);
        let run_thread = |_| {
            let (mut worker, mut results) = (enumerator.create_worker(), Results::default());
            loop {
                self.monitor.cancel.check()?;
                let index = next_index.fetch_add(1, Relaxed);
                let Some(&task) = tasks.get(index) else { return Ok(results) };
                worker.run_task(task, &mut results);
                if index.is_multiple_of(report_interval) {
                    let count = report_interval.min(tasks.len() - index);
                    self.monitor
                        .report(Progress::Advanced { positions: count as u64, depth: None });
                }
            }
        };
        let mut total = Results::default();
        for results in
            parallel::try_map::<_, _, Error>(0..rayon::current_num_threads(), run_thread)?
        {
            total.add_counts(&results.counts);
            total.rows.extend(results.rows);
        }
        self.write_to_memory(|output| {
            let mut writer = Writer::new(output)?;
            writer.write_rows(&mut total.rows)?;
            Ok(writer.finish_file(self.space, "share", total.counts)?)
        })
    }

    /// Gives the root process every process's `share`. The others get none.
    fn gather_shares(&self, share: CatalogFile) -> Result<Vec<CatalogFile>> {
        // A message is a length in bytes, and then the bytes, padded to whole words.
        let mut message = vec![share.bytes.len() as u64];
        message.extend(
            share
                .bytes
                .chunks(8)
                .map(|chunk| chunk.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))),
        );
        let mut messages = vec![Vec::new(); self.communicator.size()];
        messages[0] = message;
        let received = self.communicator.exchange(messages);
        let decode_message = |(&length, words): (&u64, &[u64])| {
            let bytes = words.iter().flat_map(|word| word.to_le_bytes()).take(length as usize);
            CatalogFile::from_bytes(self.path.into(), bytes.collect())
        };
        received.iter().filter_map(|message| message.split_first()).map(decode_message).collect()
    }

    /// Writes the union of `parts`, holding one bucket in memory at a time.
    fn merge_parts(
        &self,
        parts: &[CatalogFile],
        label: &str,
        output: &mut dyn Write,
    ) -> Result<()> {
        let mut buckets = BTreeMap::<_, Vec<_>>::new();
        let mut total = Results::default();
        for part in parts {
            total.add_counts(&part.header.counts);
            for (bucket, indexes) in part.list_buckets() {
                let key = (bucket.piece_count, bucket.distance);
                buckets.entry(key).or_default().push((part, indexes));
            }
        }
        let mut writer = Writer::new(output).with_path(self.path)?;
        for ranges in buckets.into_values() {
            let rows =
                ranges.into_iter().flat_map(|(part, indexes)| indexes.map(|at| part.get_row(at)));
            writer.write_rows(&mut rows.collect::<Result<Vec<_>>>()?).with_path(self.path)?;
        }
        writer.finish_file(self.space, label, total.counts).with_path(self.path)
    }

    fn write_to_memory(
        &self,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<CatalogFile> {
        let mut bytes = Vec::new();
        write(&mut bytes)?;
        CatalogFile::from_bytes(self.path.into(), bytes.into())
    }

    fn get_checkpoint_path(&self, index: usize) -> PathBuf {
        self.path.with_extension(format!("part{index}.checkpoint"))
    }

    /// The checkpoint of part `index`, if it is intact and comes from the same division into tasks.
    fn load_checkpoint(&self, index: usize, label: &str) -> Option<CatalogFile> {
        let part = CatalogFile::open(&self.get_checkpoint_path(index)).ok()?;
        let matches = part.header.space == *self.space && part.header.part == label;
        (matches && part.check_rows().is_ok()).then_some(part)
    }

    fn save_checkpoint(
        &self,
        index: usize,
        label: &str,
        shares: &[CatalogFile],
    ) -> Result<CatalogFile> {
        let path = self.get_checkpoint_path(index);
        let temp_file = TempFile::create(&path, || false).with_path(&path)?;
        self.merge_parts(shares, label, &mut temp_file.file())?;
        temp_file.publish_read_only(&path).with_path(&path)?;
        CatalogFile::open(&path)
    }
}
