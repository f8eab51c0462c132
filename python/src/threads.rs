//! Runs work on other threads, in a way that is safe with `fork` and Ctrl-C.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{mem, process};

use puzzlebase::Cancel;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::Error;

/// How often a waiting thread checks for Ctrl-C.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long to wait for cancelled work to clean up, before leaving it to finish in the background.
const CANCEL_TIMEOUT: Duration = Duration::from_secs(1);

/// A value that each process creates for itself.
///
/// A forked child has its parent's memory but none of its other threads, so a pool has no workers
/// there, and a lock that one of them held is never released. This mutex is locked only with the
/// GIL, which the forking thread holds.
pub struct PerProcess<T>(Mutex<Option<(u32, Arc<T>)>>);

impl<T> PerProcess<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(None))
    }

    /// Returns this process's value, and calls `create` if it has none yet.
    pub fn get_or_create(
        &self,
        _gil: Python<'_>,
        create: impl FnOnce() -> PyResult<T>,
    ) -> PyResult<Arc<T>> {
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let process_id = process::id();
        if let Some((_, value)) = slot.as_ref().filter(|(owner_id, _)| *owner_id == process_id) {
            return Ok(value.clone());
        }
        let value = Arc::new(create()?);
        // Even dropping the parent's value could block on a lock.
        mem::forget(slot.replace((process_id, value.clone())));
        Ok(value)
    }
}

/// Creates a thread pool. Work that holds a file lock needs its own: in a shared pool, its thread
/// could steal another call that waits for the same lock.
pub fn create_pool() -> PyResult<ThreadPool> {
    let pool = ThreadPoolBuilder::new().thread_name(|_| "puzzlebase".into()).build();
    pool.map_err(|cause| Error::new_err(format!("could not start threads: {cause}")))
}

/// Returns this process's shared pool. Rayon's global pool cannot be replaced in a forked child, so
/// it is never used.
pub fn get_pool(py: Python<'_>) -> PyResult<Arc<ThreadPool>> {
    static POOL: PerProcess<ThreadPool> = PerProcess::new();
    POOL.get_or_create(py, create_pool)
}

/// Runs short work on the shared pool, without the GIL. Signals are handled only afterwards.
pub fn run_without_gil<T: Send>(py: Python<'_>, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    let pool = get_pool(py)?;
    let result = py.detach(|| pool.install(work));
    py.check_signals().map(|()| result)
}

/// Runs work of any length on `pool`, without the GIL. This thread calls `run_concurrently` once,
/// and then `on_poll` at each [`POLL_INTERVAL`]. If either of those or a signal handler raises an
/// exception, the work is cancelled through `cancel`.
pub fn run_interruptible<T: Send + 'static>(
    py: Python<'_>,
    pool: &ThreadPool,
    cancel: &Cancel,
    run_concurrently: impl FnOnce() -> PyResult<()>,
    mut on_poll: impl FnMut() -> PyResult<()>,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    let (sender, mut receiver) = mpsc::channel();
    pool.spawn(move || drop(sender.send(panic::catch_unwind(AssertUnwindSafe(work)))));
    let mut receive_result = |timeout| {
        let receiver = &mut receiver;
        py.detach(move || receiver.recv_timeout(timeout))
    };
    let result = run_concurrently().and_then(|()| {
        loop {
            match receive_result(POLL_INTERVAL) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Timeout) => py.check_signals().and_then(|()| on_poll())?,
                Err(RecvTimeoutError::Disconnected) => unreachable!("the task sends its result"),
            }
        }
    });
    match result {
        Ok(Ok(value)) => py.check_signals().map(|()| value),
        Ok(Err(panic)) => panic::resume_unwind(panic),
        Err(exception) => {
            cancel.cancel();
            drop(receive_result(CANCEL_TIMEOUT));
            Err(exception)
        }
    }
}
