//! A tablebase that Python's threads and child processes can share.

use std::num::NonZeroU16;
use std::path::PathBuf;
use std::sync::Arc;

use numpy::{PyArray1, PyArray2, PyArray4};
use puzzlebase::rl::TensorShape;
use puzzlebase::{
    Amount, AnyPosition, AnyTablebase, Cancel, Destination, Error, Format, Metric, PuzzleInfo,
    Result, Row,
};
use pyo3::prelude::*;
use pyo3::types::PyString;
use rayon::ThreadPool;

use crate::batch;
use crate::errors::OrRaise;
use crate::progress::ProgressBuffer;
use crate::requests::{self, Keywords};
use crate::threads::{self, PerProcess};

/// The limit on the JSON of one export. As Python objects, it takes several times the memory.
const MAX_JSON_BYTES: usize = 1 << 30;

/// The fields of the types in `_results.py`, in order.
type Solution = (String, Option<u32>, Vec<String>, Vec<String>, Option<String>);
type Move = (String, String, Option<u32>);
type Score = (String, Option<u32>, usize, Vec<Option<u32>>, f64, Option<String>);
/// An id, a position, its distance and its solution.
type Item = (String, String, Option<u32>, String);

fn convert_shape(dimensions: [NonZeroU16; 3]) -> TensorShape {
    let [planes, rows, columns] = dimensions.map(|length| length.get().into());
    TensorShape { planes, rows, columns }
}

#[pyclass(frozen, module = "puzzlebase._native")]
pub struct Tables {
    puzzle: &'static PuzzleInfo,
    metric: Metric,
    directory: PathBuf,
    shows_progress: bool,
    tablebase: PerProcess<AnyTablebase>,
}

impl Tables {
    /// Returns this process's tablebase, which is opened on first use.
    pub fn get_tablebase(&self, py: Python<'_>) -> PyResult<Arc<AnyTablebase>> {
        self.tablebase.get_or_create(py, || {
            AnyTablebase::open(self.puzzle.name, &self.directory)
                .and_then(|tables| tables.with_metric(self.metric))
                .or_raise()
        })
    }

    pub fn parse(&self, text: &str) -> PyResult<AnyPosition> {
        self.puzzle.parse(text).or_raise()
    }

    /// Runs `query` on one position: on this thread if its table is open, and otherwise with
    /// [`run_interruptible`](Self::run_interruptible).
    pub fn query_position<T: Send + 'static>(
        &self,
        py: Python<'_>,
        text: &str,
        query: impl FnOnce(&AnyTablebase, &AnyPosition) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (tables, position) = (self.get_tablebase(py)?, self.parse(text)?);
        if tables.is_open(&position) {
            query(&tables, &position).or_raise()
        } else {
            self.run_interruptible(py, move |tables| query(tables, &position))
        }
    }

    fn score_reply(
        &self,
        position: &str,
        reply: &Bound<'_, PyString>,
    ) -> PyResult<puzzlebase::Score> {
        // A reply may contain a lone surrogate, which must not raise an exception in a training
        // run.
        let (py, reply) = (reply.py(), reply.to_string_lossy().into_owned());
        self.query_position(py, position, move |tables, position| tables.score(position, &reply))
    }

    /// Runs work that may be long on the shared pool: without the GIL, with progress, and
    /// cancelled by Ctrl-C.
    pub fn run_interruptible<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&AnyTablebase) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        self.run_on_pool(py, &*threads::get_pool(py)?, |tables, _| work(tables), || Ok(()))
    }

    /// Runs `work` on `pool` without the GIL, shows its progress, and sets its [`Cancel`] on
    /// Ctrl-C. This thread calls `run_concurrently`, with the GIL, before it waits.
    pub fn run_on_pool<T: Send + 'static>(
        &self,
        py: Python<'_>,
        pool: &ThreadPool,
        work: impl FnOnce(&AnyTablebase, &Cancel) -> Result<T> + Send + 'static,
        run_concurrently: impl FnOnce() -> PyResult<()>,
    ) -> PyResult<T> {
        let (cancel, progress_buffer) = (Cancel::default(), ProgressBuffer::default());
        let mut tables = AnyTablebase::clone(&*self.get_tablebase(py)?).with_cancel(cancel.clone());
        if self.shows_progress {
            let progress_buffer = progress_buffer.clone();
            tables = tables.with_progress(move |progress| progress_buffer.record_event(progress));
        }
        let work_cancel = cancel.clone();
        let work = move || work(&tables, &work_cancel);
        let on_poll = || progress_buffer.flush(py, false);
        let result = threads::run_interruptible(py, pool, &cancel, run_concurrently, on_poll, work);
        progress_buffer.flush(py, true)?;
        result?.or_raise()
    }
}

/// A method with no comment implements the one of the same name in `_tablebase.py`.
#[pymethods]
impl Tables {
    #[new]
    fn new(
        puzzle: &str,
        metric: Option<&str>,
        directory: PathBuf,
        progress: bool,
    ) -> PyResult<Self> {
        let mut tables = AnyTablebase::open(puzzle, &directory).or_raise()?;
        if let Some(metric) = metric {
            tables = metric.parse().and_then(|metric| tables.with_metric(metric)).or_raise()?;
        }
        let (puzzle, metric) = (tables.puzzle(), tables.metric());
        Ok(Self {
            puzzle,
            metric,
            directory,
            shows_progress: progress,
            tablebase: PerProcess::new(),
        })
    }

    #[getter]
    fn puzzle(&self) -> &'static str {
        self.puzzle.name
    }

    #[getter]
    fn metric(&self) -> &'static str {
        self.metric.name()
    }

    fn distance(&self, py: Python<'_>, position: &str) -> PyResult<Option<u32>> {
        self.query_position(py, position, AnyTablebase::distance)
    }

    fn distances<'py>(&self, positions: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyArray1<i32>>> {
        batch::find_distances(self, positions.try_iter()?)
    }

    fn observe<'py>(
        &self,
        positions: &Bound<'py, PyAny>,
        shape: Option<[NonZeroU16; 3]>,
    ) -> PyResult<Bound<'py, PyArray4<u8>>> {
        batch::encode_observations(self.puzzle, positions.try_iter()?, shape.map(convert_shape))
    }

    fn best_actions<'py>(
        &self,
        positions: &Bound<'py, PyAny>,
        shape: Option<[NonZeroU16; 3]>,
    ) -> PyResult<Bound<'py, PyArray2<u8>>> {
        batch::find_best_actions(self, positions.try_iter()?, shape.map(convert_shape))
    }

    fn solve(&self, py: Python<'_>, position: &str) -> PyResult<Solution> {
        let solution = self.query_position(py, position, AnyTablebase::solve)?;
        let reason = match solution.distance {
            Some(_) => None,
            None => {
                let position = solution.position.clone();
                self.run_interruptible(py, move |tables| tables.explain(&position))?
            }
        };
        let moves = solution.moves.iter().map(|(played, _)| played.to_string());
        Ok((
            solution.position.to_string(),
            solution.distance,
            moves.collect(),
            solution.best_moves.iter().map(ToString::to_string).collect(),
            reason.map(|reason| reason.to_string()),
        ))
    }

    fn render_solution_svg(&self, py: Python<'_>, position: &str) -> PyResult<String> {
        Ok(self.query_position(py, position, AnyTablebase::solve)?.to_svg())
    }

    fn moves(&self, py: Python<'_>, position: &str) -> PyResult<Vec<Move>> {
        let moves = self.query_position(py, position, AnyTablebase::moves)?.into_iter();
        Ok(moves
            .map(|legal| (legal.played.to_string(), legal.position.to_string(), legal.distance))
            .collect())
    }

    fn after(&self, py: Python<'_>, position: &str, moves: String) -> PyResult<String> {
        self.query_position(py, position, move |tables, position| {
            let mut game = tables.game(position)?;
            game.play_text(&moves).map(|()| game.position().to_string())
        })
    }

    fn score(&self, position: &str, reply: &Bound<'_, PyString>) -> PyResult<Score> {
        let score = self.score_reply(position, reply)?;
        let status = serde_json::json!(score.status).as_str().unwrap_or_default().into();
        Ok((status, score.optimal, score.length, score.distances, score.reward, score.reason))
    }

    fn compute_reward(&self, position: &str, reply: &Bound<'_, PyString>) -> PyResult<f64> {
        Ok(self.score_reply(position, reply)?.reward)
    }

    fn prompt(&self, py: Python<'_>, position: &str) -> PyResult<String> {
        self.get_tablebase(py)?.prompt(&self.parse(position)?).or_raise()
    }

    fn text(&self, position: &str) -> PyResult<String> {
        Ok(self.parse(position)?.draw(None).to_text())
    }

    fn svg(&self, position: &str) -> PyResult<String> {
        Ok(self.parse(position)?.draw(None).to_svg())
    }

    /// Returns the rows as JSON Lines, and a warning if there are fewer than requested.
    fn export_json(
        &self,
        py: Python<'_>,
        keywords: Keywords,
        positions: Option<Vec<String>>,
    ) -> PyResult<(Vec<u8>, Option<String>)> {
        self.run_interruptible(py, move |tables| {
            let set = tables
                .export(&requests::build_export_with_positions(tables, keywords, positions)?)?;
            let (json, _) = set.write_to_memory(Format::Jsonl, MAX_JSON_BYTES).map_err(
                |error| match error {
                    Error::TooLarge(problem) => {
                        Error::TooLarge(problem + ", or write a file with `out`")
                    }
                    other => other,
                },
            )?;
            Ok((json, set.shortfall().map(|shortfall| shortfall.to_string())))
        })
    }

    /// Returns the rows as tuples, which is faster than JSON. An empty result is an error.
    fn export_items(&self, py: Python<'_>, keywords: Keywords) -> PyResult<Vec<Item>> {
        self.run_interruptible(py, move |tables| {
            let set = tables.export(&requests::build_export(tables, keywords)?)?;
            let to_item = |row: Row<AnyPosition>| {
                let moves = Vec::from_iter(row.solution.iter().flatten().map(ToString::to_string));
                (row.id.to_string(), row.position.to_string(), row.distance, moves.join(" "))
            };
            match (set.to_vec()?, set.shortfall()) {
                (rows, Some(reason)) if rows.is_empty() => Err(Error::Position(reason.to_string())),
                (rows, _) => Ok(rows.into_iter().map(to_item).collect()),
            }
        })
    }

    /// Writes the rows to `out`. Returns their count, and a warning if it is less than requested.
    fn export_files(
        &self,
        py: Python<'_>,
        keywords: Keywords,
        positions: Option<Vec<String>>,
        out: PathBuf,
        format: Option<&str>,
        force: bool,
    ) -> PyResult<(u64, Option<String>)> {
        let format = format.map(str::parse).transpose().or_raise()?;
        let destination = Destination { path: out, format, overwrite: force };
        let save = move |tables: &AnyTablebase, _: &Cancel| {
            let request = requests::build_export_with_positions(tables, keywords, positions)?;
            destination.check(&request)?;
            let set = tables.export(&request)?;
            Ok((
                set.save(&destination)?.rows,
                set.shortfall().map(|shortfall| shortfall.to_string()),
            ))
        };
        self.run_on_pool(py, &threads::create_pool()?, save, || Ok(()))
    }

    /// Returns the statistics as JSON.
    fn stats(&self, py: Python<'_>, keywords: Keywords, instances: bool) -> PyResult<String> {
        self.run_interruptible(py, move |tables| {
            let stats = if instances {
                let mut request = requests::build_export(tables, keywords)?;
                if request.amount != Amount::Reachable {
                    // Fails if a keyword such as `count` has set a row count.
                    request.set("all", "true")?;
                }
                tables.count_instances(request)?
            } else {
                tables.stats(&requests::build_selection(tables, keywords)?)?
            };
            Ok(serde_json::json!(stats).to_string())
        })
    }

    fn generate(&self, py: Python<'_>, keywords: Keywords) -> PyResult<Vec<PathBuf>> {
        let generate = move |tables: &AnyTablebase, _: &Cancel| {
            let generated = tables.generate(&requests::build_selection(tables, keywords)?)?;
            Ok(generated.into_iter().map(|table| table.path).collect())
        };
        self.run_on_pool(py, &threads::create_pool()?, generate, || Ok(()))
    }

    /// Returns the path and the position count of each verified table.
    fn verify(&self, py: Python<'_>, keywords: Keywords) -> PyResult<Vec<(PathBuf, u64)>> {
        self.run_interruptible(py, move |tables| {
            let mut on_disk = tables.directory().map_or(Ok(Vec::new()), puzzlebase::list_tables)?;
            on_disk.retain(|file| file.puzzle == tables.puzzle().name);
            let verified = if on_disk.is_empty() || keywords != Keywords::default() {
                tables.verify(&requests::build_selection(tables, keywords)?)?
            } else {
                on_disk.iter().map(|file| tables.verify_file(&file.path)).collect::<Result<_>>()?
            };
            Ok(verified.into_iter().map(|table| (table.path, table.positions)).collect())
        })
    }
}
