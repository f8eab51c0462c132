//! Passes the library's progress events from its threads to the Python thread that waits for them.

use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use puzzlebase::Progress;
use pyo3::prelude::*;

/// The progress of one call that has not been displayed yet. Clones share it.
#[derive(Clone, Default)]
pub struct ProgressBuffer(Arc<Mutex<ProgressState>>);

#[derive(Default)]
struct ProgressState {
    /// Lines that have not been printed yet.
    messages: Vec<String>,
    /// The description of the current task, which is empty between tasks.
    task: String,
    completed_count: u64,
    /// The size of the current task in positions, or 0 if that is unknown.
    total_count: u64,
    /// The status line that is on the screen.
    displayed_status: String,
}

impl ProgressState {
    fn start_task(&mut self, task: String, total_count: u64) {
        (self.task, self.completed_count, self.total_count) = (task, 0, total_count);
    }
}

impl ProgressBuffer {
    fn lock(&self) -> MutexGuard<'_, ProgressState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn record_event(&self, event: Progress<'_>) {
        let mut state = self.lock();
        match event {
            Progress::Searching => state.start_task("searching".into(), 0),
            Progress::Listing(table) => state.start_task(format!("{table}: listing positions"), 0),
            Progress::Started { table, positions } => state.start_task(table.into(), positions),
            Progress::Finished => state.start_task(String::new(), 0),
            Progress::Advanced { positions, .. } => state.completed_count += positions,
            Progress::Missing(table) => {
                state.messages.push(format!("Building the table {table}, once"));
            }
            Progress::Waiting(table) => {
                state.messages.push(format!("Waiting for another process to build {table}"));
            }
            Progress::Resumed { table, depth } => {
                state.messages.push(format!("Resuming {table} at distance {depth}"));
            }
            _ => {}
        }
    }

    /// Prints the pending messages and updates the status line, or clears it if `is_finished`.
    pub fn flush(&self, py: Python<'_>, is_finished: bool) -> PyResult<()> {
        let mut state = self.lock();
        let status = match (100 * state.completed_count).checked_div(state.total_count) {
            _ if is_finished => String::new(),
            Some(percent) => format!("{}: {percent}%", state.task),
            None => state.task.clone(),
        };
        let messages = mem::take(&mut state.messages);
        let previous_status = mem::replace(&mut state.displayed_status, status.clone());
        drop(state);
        if !messages.is_empty() || status != previous_status {
            let arguments = (messages, previous_status, status);
            py.import("puzzlebase._progress")?.call_method1("print_progress", arguments)?;
        }
        Ok(())
    }
}
