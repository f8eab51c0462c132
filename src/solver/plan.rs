//! A table that is indexed but not yet built, so that its size and cost are known.

use std::ops::Range;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::ResourceEstimate;
use crate::error::{Error, Result, position_error};
use crate::index::{Frontier, Index, Run, Sink, count_positions, count_ranks};
use crate::model::{BoxedSpace, Budget, Metric, Rules};
use crate::search::retrograde::BackwardMoves;
use crate::table::TableMetadata;
use crate::util::parallel;

/// A table with at most this build cost, in states, takes a few seconds.
const MAX_IMPLICIT_BUILD_COST: u64 = 25_000_000;

/// What a table's header records about it, beyond its rules.
pub struct TableLabels<'a, R: Rules> {
    pub puzzle: &'static str,
    pub metric: Metric,
    /// Writes a state as a position in one-line form.
    pub format_state: &'a dyn Fn(R::State) -> String,
}

/// A table's slices with their indexes. The rules' type is erased, so that the builder is compiled
/// once for all puzzles.
pub struct TablePlan {
    pub metadata: TableMetadata,
    pub slices: Vec<SlicePlan>,
    /// The index among the rules' slices of `slices[0]`.
    pub first_slice: usize,
    /// See [`Space::estimate_build_cost`](crate::extend::Space::estimate_build_cost).
    pub build_cost: u64,
    is_standard: bool,
}

/// One slice of a [`TablePlan`].
pub struct SlicePlan {
    pub index: Index,
    pub runs: Vec<Run>,
    pub space: Box<dyn SearchableSpace>,
}

/// A space as the builder needs it.
pub trait SearchableSpace: BackwardMoves + Send {
    /// See [`Space::prepare`](crate::extend::Space::prepare).
    fn prepare(&mut self);
}

struct SpaceWithRules<R: Rules> {
    rules: Arc<R>,
    space: BoxedSpace<R>,
}

impl<R: Rules> BackwardMoves for SpaceWithRules<R> {
    fn mark_goals(&self, ranks: Range<u64>, sink: &mut Sink<'_>) {
        self.space.mark_goals(ranks, &|state| self.rules.is_goal(state), sink);
    }

    fn expand(&self, frontier: Frontier<'_>, sink: &mut Sink<'_>) {
        self.space.expand(frontier, sink);
    }
}

impl<R: Rules> SearchableSpace for SpaceWithRules<R> {
    fn prepare(&mut self) {
        self.space.prepare();
    }
}

impl TablePlan {
    /// A plan for all the states of `slices`, or `None` if the rules cannot rank them without
    /// enumerating them.
    pub fn from_ranking<R: Rules>(
        rules: &Arc<R>,
        slices: Range<usize>,
        labels: &TableLabels<R>,
    ) -> Result<Option<Self>> {
        let indexes = parallel::map(slices.clone(), |slice| rules.index(slice));
        let indexes: Option<_> = indexes.into_iter().collect();
        indexes.map(|indexes| Self::new(rules, slices.start, indexes, labels)).transpose()
    }

    /// A plan for an enumeration of states that includes `start`, or `None` if that exceeds
    /// `budget`.
    pub fn from_enumeration<R: Rules>(
        rules: &Arc<R>,
        start: Option<R::State>,
        budget: &Budget,
        labels: &TableLabels<R>,
    ) -> Result<Option<Self>> {
        rules.list(start, budget)?.map(|index| Self::new(rules, 0, vec![index], labels)).transpose()
    }

    fn new<R: Rules>(
        rules: &Arc<R>,
        first_slice: usize,
        indexes: Vec<Index>,
        labels: &TableLabels<R>,
    ) -> Result<Self> {
        let open_space = |(offset, index): (usize, &Index)| {
            let space = rules.space(first_slice + offset, index)?;
            Ok::<_, Error>((space.runs(), space))
        };
        let spaces = parallel::try_map(indexes.iter().enumerate(), open_space)?;
        let first_state = spaces.iter().find_map(|(runs, space)| {
            runs.iter().find(|run| !run.ranks.is_empty()).map(|run| space.unrank(run.ranks.start))
        });
        let first_state =
            first_state.ok_or_else(|| position_error!("{} has no positions", rules.name()))?;
        let metadata = TableMetadata {
            puzzle: labels.puzzle.into(),
            metric: labels.metric.to_string(),
            name: rules.name(),
            sample: (labels.format_state)(first_state),
            index: indexes[0].name.clone(),
            is_partial: indexes[0].partial,
        };

        let (mut slices, mut build_cost) = (Vec::new(), 0);
        for (index, (runs, space)) in indexes.into_iter().zip(spaces) {
            build_cost += space.estimate_build_cost(count_ranks(&runs));
            let space = Box::new(SpaceWithRules { rules: rules.clone(), space });
            slices.push(SlicePlan { index, runs, space });
        }
        Ok(Self { metadata, slices, first_slice, build_cost, is_standard: rules.is_standard() })
    }

    /// The number of ranks in each slice.
    pub fn rank_counts(&self) -> impl Iterator<Item = u64> {
        self.slices.iter().map(|slice| count_ranks(&slice.runs))
    }

    /// How many positions the table has, with symmetric ones counted separately.
    pub fn count_positions(&self) -> u128 {
        self.slices.iter().map(|slice| count_positions(&slice.runs)).sum()
    }

    /// Whether the table may be built without an explicit `generate`.
    pub fn allows_implicit_build(&self) -> bool {
        self.is_standard || self.build_cost <= MAX_IMPLICIT_BUILD_COST
    }

    /// What each of `process_count` processes needs to build the table.
    pub fn estimate_resources(&self, process_count: usize) -> ResourceEstimate {
        let index_bytes = self.slices.iter().map(|slice| 8 * slice.index.words.len() as u64).sum();
        let (rank_counts, positions) = (self.rank_counts(), self.count_positions());
        ResourceEstimate::for_search(rank_counts, positions, index_bytes, process_count)
    }

    /// The hash of a partial table's index, which tells it from others of the same rules.
    pub fn hash_partial_index(&self) -> Option<u64> {
        self.metadata.is_partial.then(|| xxh3_64(self.slices[0].index.words.as_bytes()))
    }
}
