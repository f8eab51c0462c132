//! Progress reporting and cancellation.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::error::{Error, Result};

/// A progress event of a long operation. It may be reported from any thread.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// This process is waiting for another one, which is building the named table.
    Waiting(&'a str),
    /// The named table is being built because a look-up needs it.
    Missing(&'a str),
    /// An interrupted build is resuming from its checkpoint.
    Resumed {
        /// The table's name.
        table: &'a str,
        /// The number of distances that the checkpoint covers.
        depth: u32,
    },
    /// The positions of the named table are being enumerated, so their count is not yet known.
    Listing(&'a str),
    /// A forward search has started, because no table contains the queried position.
    Searching,
    /// A forward search, however short, has answered a query.
    Searched {
        /// The number of positions that it visited.
        positions: u64,
    },
    /// Building or verifying a table has started.
    Started {
        /// The table's name.
        table: &'a str,
        /// The number of positions in the table.
        positions: u64,
    },
    /// The build that has just started is of a catalog. Its size is not known beforehand, so
    /// `positions` in its other events counts the tasks that its work is divided into.
    Cataloging {
        /// The share of the work that checkpoints of an interrupted build already cover.
        resumed_percent: u32,
    },
    /// More positions have been processed.
    Advanced {
        /// The number of positions since the previous event.
        positions: u64,
        /// Their distance, if a table is being built.
        depth: Option<u32>,
    },
    /// The operation has ended, successfully or not.
    Finished,
}

/// A token that cancels long operations from another thread. Clones share one flag.
///
/// ```
/// use puzzlebase::{Cancel, Cube, Error, Selection, Tablebase};
///
/// # let directory = tempfile::tempdir()?;
/// # let directory = directory.path();
/// let cancel = Cancel::default();
/// let tables = Tablebase::<Cube>::open(directory).with_cancel(cancel.clone());
/// cancel.cancel();
/// assert!(matches!(tables.generate(&Selection::default()), Err(Error::Cancelled)));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Makes the operations that use this token fail soon with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Fails once [`cancel`](Self::cancel) has been called.
    pub fn check(&self) -> Result<()> {
        if self.0.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }
}

/// The progress callback and the cancellation token of an operation.
#[derive(Clone, Default)]
pub(crate) struct ProgressReporter {
    pub observer: Option<Arc<Observer>>,
    pub cancel: Cancel,
}

type Observer = dyn Fn(Progress<'_>) + Send + Sync;

impl ProgressReporter {
    pub fn report(&self, progress: Progress<'_>) {
        if let Some(observer) = &self.observer {
            observer(progress);
        }
    }

    /// Reports `start` now, and [`Progress::Finished`] when the returned guard is dropped.
    pub fn start_task<'a>(&'a self, start: Progress<'_>) -> impl Drop + use<'a> {
        struct TaskGuard<'a>(&'a ProgressReporter);
        impl Drop for TaskGuard<'_> {
            fn drop(&mut self) {
                self.0.report(Progress::Finished);
            }
        }
        self.report(start);
        TaskGuard(self)
    }
}
