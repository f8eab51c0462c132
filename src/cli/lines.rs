//! Answers each record of a list, in parallel and in order, for `query` and `score`.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::cli::failure::{format_error, usage_error};
use crate::cli::input;
use crate::cli::options::{SpaceOptions, create_puzzle_parser};
use crate::cli::output::print_note;
use crate::error::Error;
use crate::model::Metric;
use crate::parse::lists::{Batch, ListReader, Row};
use crate::registry::{AnyPosition, AnyTablebase};
use crate::util::parallel;

/// The size of a task of table look-ups, which makes a task's fixed cost negligible.
const MAX_TASK_BYTES: usize = 1 << 14;
/// How many tasks each thread gets from a batch of slow records, whose costs differ widely.
const TASKS_PER_THREAD: usize = 64;
/// A batch that takes longer than this for each byte needed searches, and not only look-ups.
const SLOW_TIME_PER_BYTE: Duration = Duration::from_nanos(250);

// The arguments of a command that answers each record of a list.
#[derive(clap::Args)]
pub struct ListArgs {
    /// The puzzle
    #[arg(ignore_case = true, value_parser = create_puzzle_parser())]
    pub puzzle: String,
    /// The list, or - for standard input
    #[arg(default_value = "-")]
    file: String,
    #[command(flatten)]
    pub space: SpaceOptions,
}

impl ListArgs {
    pub fn create_row_resolver<'a>(&'a self, tables: &'a AnyTablebase) -> RowResolver<'a> {
        let with_metric = |metric| Some((metric, tables.clone().with_metric(metric).ok()?));
        let tables_by_metric = Metric::ALL.into_iter().filter_map(with_metric).collect();
        RowResolver { space: &self.space, tables, tables_by_metric }
    }

    /// Runs `answer` on parts of the list in parallel. Prints their output in order whenever the
    /// input pauses, and passes each result to `collect`. Returns the count of bad records.
    pub fn answer_list<T: Send>(
        &self,
        tables: &AnyTablebase,
        max_record_bytes: usize,
        answer: impl Fn(&Batch, &mut TaskOutput) -> crate::Result<T> + Sync,
        mut collect: impl FnMut(T),
    ) -> Result<usize> {
        self.space.warn_about_unused_options();
        let source = input::open_text(&self.file)?;
        let mut reader = ListReader::new(source, tables.list_syntax(), max_record_bytes);
        let run_task = |task: Batch| {
            let mut output = TaskOutput::default();
            answer(&task, &mut output).map(|result| (output, result))
        };
        let (mut out, mut error_count) = (io::stdout().lock(), 0);
        let (mut is_first_batch, mut is_slow) = (true, true);
        let to_read_error = |cause| input::to_read_error(&self.file, cause);
        while let Some(mut batch) = reader.read_batch().map_err(to_read_error)? {
            // The first record runs alone, so that a table that it needs is built on every thread.
            let first_task = is_first_batch.then(|| batch.split_off_front(1)).flatten();
            let first_result = first_task.map(run_task);

            let (start_time, byte_count) = (Instant::now(), batch.byte_count());
            let task_bytes = if is_slow { get_slow_task_bytes(byte_count) } else { MAX_TASK_BYTES };
            let tasks = std::iter::from_fn(|| batch.split_off_front(task_bytes));
            let results = parallel::map(tasks, run_task);
            is_slow = start_time.elapsed() >= SLOW_TIME_PER_BYTE * byte_count as u32;
            is_first_batch = false;

            for task_result in first_result.into_iter().chain(results) {
                let (output, result) = task_result?;
                out.write_all(&output.bytes)?;
                output.errors.iter().for_each(|error| print_note(format_args!("{error}")));
                error_count += output.errors.len();
                collect(result);
            }
            out.flush()?;
        }
        Ok(error_count)
    }
}

/// The task size that spreads a batch of `batch_bytes` of slow records over all threads.
fn get_slow_task_bytes(batch_bytes: usize) -> usize {
    (batch_bytes / (rayon::current_num_threads() * TASKS_PER_THREAD)).min(MAX_TASK_BYTES)
}

/// Fails with a usage error if `error_count` records of a list were bad.
pub fn check_no_errors(error_count: usize) -> Result<()> {
    match error_count {
        0 => Ok(()),
        _ => Err(usage_error(format!("{error_count} of the lines could not be answered"))),
    }
}

/// Finds each row's position and tables.
pub struct RowResolver<'a> {
    space: &'a SpaceOptions,
    tables: &'a AnyTablebase,
    tables_by_metric: Vec<(Metric, AnyTablebase)>,
}

impl RowResolver<'_> {
    /// Returns the position of `row`, and the tables of its metric or else of the command's.
    pub fn resolve_row(&self, row: &Row) -> crate::Result<(AnyPosition, &AnyTablebase)> {
        let position = self.space.apply_start(self.tables.parse(&row.position)?)?;
        let Some(name) = &row.metric else { return Ok((position, self.tables)) };
        let mut candidates = self.tables_by_metric.iter();
        match candidates.find(|(metric, _)| metric.name().eq_ignore_ascii_case(name.trim())) {
            Some((_, tables)) => Ok((position, tables)),
            None => {
                let names = self.tables_by_metric.iter().map(|(metric, _)| metric.name());
                let names = Vec::from_iter(names).join(", ");
                Err(Error::Position(format!("the row's `metric` is not one of {names}")))
            }
        }
    }
}

/// What one task writes to standard output and standard error.
#[derive(Default)]
pub struct TaskOutput {
    pub bytes: Vec<u8>,
    errors: Vec<String>,
}

impl TaskOutput {
    /// Records that the record at `line_number` has no answer, and returns the message. An error
    /// that is not specific to one position is returned as it is, and ends the run.
    pub fn report_error(&mut self, line_number: usize, error: Error) -> crate::Result<String> {
        if !error.is_per_position() {
            return Err(error);
        }
        let message = format_error(&error);
        self.errors.push(format!("line {line_number}: {message}"));
        Ok(message)
    }
}
