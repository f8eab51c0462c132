//! What a family of catalogs provides to the builder.

use super::results::Results;

/// A catalog's positions, divided into tasks that are independent of each other.
pub(super) trait Enumerator: Sync {
    fn task_count(&self) -> usize;

    fn create_worker(&self) -> Box<dyn Worker + '_>;
}

/// One thread's buffers.
pub(super) trait Worker {
    /// Adds the counts and rows of `task` to `results`.
    fn run_task(&mut self, task: usize, results: &mut Results);
}
