//! The state of a long-running request.

use serde::Serialize;

use crate::util::progress::Progress;

/// An entry of `/api/progress`: the sum of one request's [`Progress`] events.
#[derive(Clone, Debug, Serialize)]
pub struct ProgressJson {
    puzzle: &'static str,
    /// `None` between tasks.
    stage: Option<&'static str>,
    table: Option<String>,
    done: u64,
    total: Option<u64>,
    depth: Option<u32>,
}

impl ProgressJson {
    /// Creates the state of a request that has not started a task yet.
    pub fn new(puzzle: &'static str) -> Self {
        Self { puzzle, stage: None, table: None, done: 0, total: None, depth: None }
    }

    /// Whether a task has started and not finished. Only then is there anything to report.
    pub fn is_active(&self) -> bool {
        self.stage.is_some()
    }

    /// Adds `event` to the state.
    pub fn record_event(&mut self, event: Progress<'_>) {
        match event {
            Progress::Waiting(table) => self.start_stage("waiting", Some(table), None),
            Progress::Listing(table) => self.start_stage("listing", Some(table), None),
            Progress::Searching => self.start_stage("searching", None, None),
            Progress::Started { table, positions } => {
                self.start_stage("building", Some(table), Some(positions));
            }
            Progress::Advanced { positions, depth } => {
                self.done += positions;
                self.depth = self.depth.max(depth);
            }
            Progress::Finished => self.stage = None,
            _ => {}
        }
    }

    fn start_stage(&mut self, stage: &'static str, table: Option<&str>, total: Option<u64>) {
        let table = table.map(String::from);
        *self = Self { stage: Some(stage), table, total, ..Self::new(self.puzzle) };
    }
}
