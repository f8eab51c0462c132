//! The memory and disk that building a table takes.

use std::fmt;
use std::path::Path;

use super::directory;
use crate::error::{Error, Result};
use crate::util::atomic_file::parent_directory;
use crate::util::humanize::{format_bytes, format_count};
use crate::util::system_resources::{available_disk, available_memory};

/// A slice with more ranks than this writes its finished levels to a checkpoint.
pub const CHECKPOINT_RANKS: u64 = 1 << 27;

/// Bits of memory for each rank: three bitmaps, and either the distances or the checkpoint's index.
const MEMORY_BITS_PER_RANK: u64 = 3 + 8;
const MEMORY_BITS_PER_RANK_WITH_CHECKPOINT: u64 = 3 + 1;

/// Bits of disk for each rank, in the table and again in a checkpoint, for distances below 255.
const DISK_BITS_PER_RANK: u64 = 8;

/// Peak memory for each state while an enumerated table is built.
const BYTES_PER_ENUMERATED_STATE: u64 = 100;

/// The memory of a large server: 275 GB.
const MAX_MACHINE_MEMORY: u64 = 1 << 38;

/// The available memory that a forward search can fill with states.
pub fn get_search_memory() -> u64 {
    /// The memory of one batch of successors. A small search has smaller batches.
    const BATCH_BYTES: u64 = 96 << 20;
    let memory = available_memory();
    memory.saturating_sub(BATCH_BYTES).max(memory / 8)
}

/// The most states that an enumerated table can have in the available memory.
pub fn get_max_enumerated_states() -> u64 {
    get_search_memory() / BYTES_PER_ENUMERATED_STATE
}

/// What generating a table takes. It displays as a phrase.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ResourceEstimate {
    /// Bytes of memory.
    pub memory: u64,
    /// Bytes of disk, at the peak of the build.
    pub disk: u64,
    /// How many positions the table has. It is 0 for a catalog, whose size is not known beforehand.
    pub positions: u128,
}

impl ResourceEstimate {
    /// The estimate for each of `process_count` processes that search slices with `rank_counts`.
    pub(super) fn for_search(
        rank_counts: impl Iterator<Item = u64>,
        positions: u128,
        index_bytes: u64,
        process_count: usize,
    ) -> Self {
        let (mut memory, mut disk) = (0, index_bytes);
        for rank_count in rank_counts {
            let (memory_bits, file_count) = match rank_count > CHECKPOINT_RANKS {
                true => (MEMORY_BITS_PER_RANK_WITH_CHECKPOINT, 2),
                false => (MEMORY_BITS_PER_RANK, 1),
            };
            memory += rank_count * memory_bits / 8 / process_count as u64;
            disk += rank_count * file_count * DISK_BITS_PER_RANK / 8;
        }
        Self { memory, disk, positions }
    }

    /// Whether one large machine has the memory.
    pub(super) fn fits_single_machine(&self) -> bool {
        self.memory < MAX_MACHINE_MEMORY
    }

    /// Fails if this machine lacks the resources for the table called `name`. `table_path` is given
    /// by the process that writes the file, and `local_process_count` processes share the memory.
    pub(super) fn check_available(
        &self,
        name: &str,
        table_path: Option<&Path>,
        local_process_count: usize,
    ) -> Result<()> {
        let fail = |resource: &str, available: u64, remedy: &str| {
            let available = format_bytes(available);
            Err(Error::TooLarge(format!(
                "{name} needs {self}, but only {available} of {resource} is free. {remedy}"
            )))
        };
        let memory = available_memory() / local_process_count as u64;
        if self.memory > memory {
            let remedy = "Choose a smaller space, or divide it among machines with MPI";
            return fail("memory", memory, remedy);
        }
        match table_path.map(get_disk_for_table) {
            Some(disk) if self.disk > disk => {
                fail("disk", disk, "Free some, or keep the tables in another directory")
            }
            _ => Ok(()),
        }
    }
}

/// The free disk for a table, counting what its checkpoints already occupy.
fn get_disk_for_table(table_path: &Path) -> u64 {
    let existing = parent_directory(table_path).ancestors().find(|directory| directory.exists());
    // Some file systems do not report their free space. If one fills up, the write fails.
    let free = available_disk(existing.unwrap_or(Path::new("."))).unwrap_or(u64::MAX);
    let checkpoints = directory::list_checkpoints(table_path).filter_map(|it| it.metadata().ok());
    checkpoints.fold(free, |total, checkpoint| total.saturating_add(checkpoint.len()))
}

impl fmt::Display for ResourceEstimate {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [memory, disk] = [self.memory, self.disk].map(format_bytes);
        write!(out, "about {memory} of memory and {disk} of disk")?;
        match self.positions {
            0 => Ok(()),
            positions => write!(out, ", for {} positions", format_count(positions)),
        }
    }
}
