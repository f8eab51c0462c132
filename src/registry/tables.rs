//! The tables of any built-in puzzle.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{AnyGame, AnyPosition, PuzzleInfo, Variant};
use crate::error::Result;
use crate::game::{LegalMove, Score};
use crate::model::{Metric, Move, Puzzle};
use crate::search::distributed::Cluster;
use crate::solver::{
    BuildPolicy, Generated, Selection, Solution, Stats, Tablebase, UnsolvableReason, Verified,
};
use crate::util::progress::{Cancel, Progress};

any_enum! {
    /// A [`Tablebase`] whose puzzle is chosen by name. Its methods are that type's.
    ///
    /// ```
    /// use puzzlebase::AnyTablebase;
    ///
    /// let tables = AnyTablebase::in_memory("bloxorz")?;
    /// let level = tables.parse("level-1")?;
    /// assert_eq!(tables.solve(&level)?.moves.len(), 7);
    ///
    /// let answers = tables.distances(&["SooT", "SoT", "nonsense"]);
    /// assert!(matches!(answers[..], [Ok(Some(2)), Ok(None), Err(_)]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[derive(Clone, Debug)]
    AnyTablebase of Tablebase
}

impl AnyTablebase {
    forward_methods! { Tablebase:
        fn directory() -> Option<&Path>;
        fn metric() -> Metric;
        fn metric_description() -> &'static str;
        fn add_table(bytes: impl AsRef<[u8]> + Send + 'static) -> Result<()>;
        fn verify_file(path: &Path) -> Result<Verified>;
    }

    /// Uses the tables in `directory` for the built-in puzzle with the name `puzzle`.
    pub fn open(puzzle: &str, directory: impl Into<PathBuf>) -> Result<Self> {
        Ok((PuzzleInfo::from_name(puzzle)?.open)(Some(directory.into())))
    }

    /// See [`Tablebase::in_memory`].
    pub fn in_memory(puzzle: &str) -> Result<Self> {
        Ok((PuzzleInfo::from_name(puzzle)?.open)(None))
    }

    /// Its puzzle.
    pub fn puzzle(&self) -> &'static PuzzleInfo {
        fn get_info<P: Variant>(_: &Tablebase<P>) -> &'static PuzzleInfo {
            P::puzzle_info()
        }
        dispatch!(Self, self, tables => get_info(tables))
    }

    /// Parses a position of its puzzle.
    pub fn parse(&self, text: &str) -> Result<AnyPosition> {
        self.puzzle().parse(text)
    }

    /// See [`Tablebase::with_metric`].
    pub fn with_metric(self, metric: Metric) -> Result<Self> {
        dispatch!(Self, self, tables => tables.with_metric(metric).map(Self::from))
    }

    /// See [`Tablebase::with_build_policy`].
    pub fn with_build_policy(self, policy: BuildPolicy) -> Self {
        dispatch!(Self, self, tables => tables.with_build_policy(policy).into())
    }

    /// See [`Tablebase::with_progress`].
    pub fn with_progress(self, observer: impl Fn(Progress<'_>) + Send + Sync + 'static) -> Self {
        dispatch!(Self, self, tables => tables.with_progress(observer).into())
    }

    /// See [`Tablebase::with_cancel`].
    pub fn with_cancel(self, cancel: Cancel) -> Self {
        dispatch!(Self, self, tables => tables.with_cancel(cancel).into())
    }

    /// See [`Tablebase::with_cluster`].
    pub fn with_cluster(self, cluster: Arc<dyn Cluster>) -> Self {
        dispatch!(Self, self, tables => tables.with_cluster(cluster).into())
    }

    /// See [`Tablebase::guarded`].
    pub fn guarded<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        // `work` is called outside the dispatch, so that it is compiled once.
        let change_count = dispatch!(Self, self, tables => tables.begin_guard(None));
        let outcome = work();
        dispatch!(Self, self, tables => tables.end_guard(None, change_count))?;
        outcome
    }

    /// Whether an open table holds `position`. If so, a query about it needs no search or thread.
    pub fn is_open(&self, position: &AnyPosition) -> bool {
        dispatch!(Self, self, tables => {
            Variant::downcast_position(position).is_ok_and(|it| tables.is_open(it))
        })
    }

    /// See [`Tablebase::distance`]. Unlike that method, this one is [guarded](Self::guarded).
    pub fn distance(&self, position: &AnyPosition) -> Result<Option<u32>> {
        dispatch!(Self, self, tables => {
            let position = Variant::downcast_position(position)?;
            tables.guard_position(position, || tables.distance(position))
        })
    }

    /// Parses each text and gives its distance or error. It is the quickest way to answer many.
    pub fn distances(&self, texts: &[&str]) -> Vec<Result<Option<u32>>> {
        fn look_up<P: Puzzle>(tables: &Tablebase<P>, texts: &[&str]) -> Vec<Result<Option<u32>>> {
            tables.distances_of(
                texts.iter(),
                #[inline(always)]
                |text| P::parse(text),
            )
        }
        dispatch!(Self, self, tables => look_up(tables, texts))
    }

    /// See [`Tablebase::solve`].
    pub fn solve(&self, position: &AnyPosition) -> Result<Solution<AnyPosition>> {
        dispatch!(Self, self, tables => {
            Ok(tables.solve(Variant::downcast_position(position)?)?.map(Into::into))
        })
    }

    /// See [`Tablebase::best_moves`].
    pub fn best_moves(&self, position: &AnyPosition) -> Result<Vec<Move>> {
        dispatch!(Self, self, tables => tables.best_moves(Variant::downcast_position(position)?))
    }

    /// See [`Tablebase::moves`].
    pub fn moves(&self, position: &AnyPosition) -> Result<Vec<LegalMove<AnyPosition>>> {
        dispatch!(Self, self, tables => {
            let moves = tables.moves(Variant::downcast_position(position)?)?;
            Ok(moves.into_iter().map(|legal| legal.map(Into::into)).collect())
        })
    }

    /// See [`Tablebase::explain`].
    pub fn explain(&self, position: &AnyPosition) -> Result<Option<UnsolvableReason>> {
        dispatch!(Self, self, tables => tables.explain(Variant::downcast_position(position)?))
    }

    /// See [`Tablebase::game`].
    pub fn game(&self, position: &AnyPosition) -> Result<AnyGame> {
        dispatch!(Self, self, tables => {
            tables.game(Variant::downcast_position(position).cloned()?).map(Into::into)
        })
    }

    /// See [`Tablebase::score`].
    pub fn score(&self, position: &AnyPosition, reply: &str) -> Result<Score> {
        dispatch!(Self, self, tables => tables.score(Variant::downcast_position(position)?, reply))
    }

    /// See [`Tablebase::prompt`].
    pub fn prompt(&self, position: &AnyPosition) -> Result<String> {
        dispatch!(Self, self, tables => Ok(tables.prompt(Variant::downcast_position(position)?)))
    }

    /// See [`Tablebase::stats`].
    pub fn stats(&self, selection: &Selection<AnyPosition>) -> Result<Stats<AnyPosition>> {
        dispatch!(Self, self, tables => {
            Ok(tables.stats(&downcast_selection(selection)?)?.map(Into::into))
        })
    }

    /// See [`Tablebase::generate`].
    pub fn generate(&self, selection: &Selection<AnyPosition>) -> Result<Vec<Generated>> {
        dispatch!(Self, self, tables => tables.generate(&downcast_selection(selection)?))
    }

    /// See [`Tablebase::verify`].
    pub fn verify(&self, selection: &Selection<AnyPosition>) -> Result<Vec<Verified>> {
        dispatch!(Self, self, tables => tables.verify(&downcast_selection(selection)?))
    }
}

/// For lists, which are [guarded](AnyTablebase::guarded) a batch at a time.
#[cfg(feature = "cli")]
impl AnyTablebase {
    pub(crate) fn unguarded_score(&self, position: &AnyPosition, reply: &str) -> Result<Score> {
        dispatch!(Self, self, tables => {
            tables.score_unguarded(Variant::downcast_position(position)?, reply)
        })
    }

    pub(crate) fn unguarded_distance(&self, position: &AnyPosition) -> Result<Option<u32>> {
        dispatch!(Self, self, tables => tables.distance(Variant::downcast_position(position)?))
    }

    pub(crate) fn unguarded_best_moves(
        &self,
        position: &AnyPosition,
    ) -> Result<(Option<u32>, Vec<Move>)> {
        dispatch!(Self, self, tables => {
            tables.distance_and_best_moves(Variant::downcast_position(position)?)
        })
    }
}

fn downcast_selection<P: Variant>(selection: &Selection<AnyPosition>) -> Result<Selection<P>> {
    selection.try_map(|position| P::downcast_position(position).cloned())
}
