//! Serialises builds and long searches within a process, so that their memory does not add up.

use std::fmt::Display;
use std::sync::{Mutex, MutexGuard, TryLockError};
use std::thread;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::util::progress::Cancel;
use crate::util::system_resources::available_memory;

/// How often a waiting thread retries the lock and checks for cancellation.
const POLL_INTERVAL: Duration = Duration::from_micros(200);

/// The memory assumed for each new thread: its stack, and as much again.
const THREAD_BYTES: u64 = 4 << 20;

/// Held while a table is built or a long search runs.
#[derive(Default)]
pub struct BuildLock(Mutex<()>);

impl BuildLock {
    /// Waits until no other thread holds the lock, or until `cancel` is set.
    pub fn acquire_lock(&self, cancel: &Cancel) -> Result<MutexGuard<'_, ()>> {
        loop {
            match self.0.try_lock() {
                Ok(guard) => return Ok(guard),
                Err(TryLockError::Poisoned(error)) => return Ok(error.into_inner()),
                Err(TryLockError::WouldBlock) => cancel.check()?,
            }
            thread::sleep(POLL_INTERVAL);
        }
    }
}

/// Runs `work` on a new thread pool as large as the current one, while this thread blocks.
///
/// Work that holds the build lock or a file lock must not use the caller's pool. Its workers may
/// all be waiting for that lock, and a worker that holds the lock may steal a task that needs it.
pub fn run_on_dedicated_pool<T: Send>(work: &mut (dyn FnMut() -> Result<T> + Send)) -> Result<T> {
    if cfg!(target_family = "wasm") {
        return work();
    }
    let mut outcome = None;
    run_erased(&mut || outcome = Some(work()))?;
    outcome.expect("the work has run")
}

/// The part of [`run_on_dedicated_pool`] that does not depend on the result's type.
fn run_erased(work: &mut (dyn FnMut() + Send)) -> Result<()> {
    let to_error =
        |cause: &dyn Display| Error::TooLarge(format!("could not start threads: {cause}"));
    // A thread that starts with no memory left aborts the process.
    let max_threads = rayon::current_num_threads() as u64;
    let thread_count = (available_memory() / THREAD_BYTES).clamp(1, max_threads);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count as usize).build();
    let pool = pool.map_err(|cause| to_error(&cause))?;
    // A worker that calls `install` steals from its own pool meanwhile, so a plain thread calls it.
    let outcome = thread::scope(|scope| {
        let caller = thread::Builder::new().spawn_scoped(scope, || pool.install(work));
        caller.map(|caller| caller.join()).map_err(|cause| to_error(&cause))
    })?;
    outcome.map_err(|panic| std::panic::resume_unwind(panic))
}
