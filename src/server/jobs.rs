//! Runs each long request on its own thread, records its progress, and cancels it when its client
//! disconnects.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use hyper::StatusCode;

use super::response::make_error;
use crate::registry::PuzzleInfo;
use crate::registry::api::{Job, Response};
use crate::registry::schema::ProgressJson;
use crate::util::progress::{Cancel, Progress};

const MAX_JOBS: usize = 32;
const JOB_TIMEOUT: Duration = Duration::from_secs(60);

/// Starts jobs, and tracks those that are running.
#[derive(Default)]
pub struct JobRunner {
    running: Mutex<Vec<Weak<Mutex<JobState>>>>,
}

struct JobState {
    puzzle: &'static PuzzleInfo,
    progress: ProgressJson,
    cancel: Cancel,
    /// Nearly every later request needs a standard table, so its build is never cancelled.
    is_building_standard_table: bool,
    /// Whether the client has disconnected, or the job has timed out.
    is_abandoned: bool,
}

fn lock_mutex<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl JobRunner {
    /// Runs `job` on another thread. Dropping the future cancels the job.
    pub async fn run_job(&self, mut job: Job) -> Response {
        let (puzzle, cancel) = (job.tablebase.puzzle(), Cancel::default());
        let state = Arc::new(Mutex::new(JobState {
            puzzle,
            progress: ProgressJson::new(puzzle.name),
            cancel: cancel.clone(),
            is_building_standard_table: false,
            is_abandoned: false,
        }));
        if !self.try_register(&state) {
            let message = format!("{MAX_JOBS} requests are running: try again later");
            return make_error(StatusCode::SERVICE_UNAVAILABLE, message);
        }
        let _guard = AbandonOnDrop(state.clone());
        let observer = move |event: Progress<'_>| lock_mutex(&state).record_event(event);
        job.tablebase = job.tablebase.with_cancel(cancel).with_progress(observer);
        match tokio::time::timeout(JOB_TIMEOUT, tokio::task::spawn_blocking(|| job.run())).await {
            Ok(Ok(response)) => response,
            Ok(Err(panic)) => make_error(StatusCode::INTERNAL_SERVER_ERROR, panic.to_string()),
            Err(_) => {
                let message = format!("the request timed out after {} s", JOB_TIMEOUT.as_secs());
                make_error(StatusCode::SERVICE_UNAVAILABLE, message)
            }
        }
    }

    /// Adds a job to the list of running ones. Returns `false` if the list is full.
    fn try_register(&self, state: &Arc<Mutex<JobState>>) -> bool {
        let mut running = lock_mutex(&self.running);
        running.retain(|state| state.strong_count() > 0);
        let has_capacity = running.len() < MAX_JOBS;
        running.extend(has_capacity.then(|| Arc::downgrade(state)));
        has_capacity
    }

    /// Lists the progress of each job that is in a long task.
    pub fn list_progress(&self) -> Vec<ProgressJson> {
        let running = lock_mutex(&self.running);
        let states = running.iter().filter_map(Weak::upgrade);
        states
            .map(|state| lock_mutex(&state).progress.clone())
            .filter(ProgressJson::is_active)
            .collect()
    }
}

impl JobState {
    fn record_event(&mut self, event: Progress<'_>) {
        self.progress.record_event(event);
        match event {
            Progress::Started { table, .. } => {
                self.is_building_standard_table = (self.puzzle.is_standard_table)(table);
            }
            Progress::Finished => {
                self.is_building_standard_table = false;
                self.cancel_if_abandoned();
            }
            _ => {}
        }
    }

    fn cancel_if_abandoned(&self) {
        if self.is_abandoned && !self.is_building_standard_table {
            self.cancel.cancel();
        }
    }
}

/// Marks a job as abandoned when the future that waits for it ends or is dropped.
struct AbandonOnDrop(Arc<Mutex<JobState>>);

impl Drop for AbandonOnDrop {
    fn drop(&mut self) {
        let mut state = lock_mutex(&self.0);
        state.is_abandoned = true;
        state.cancel_if_abandoned();
    }
}
