//! How many positions lie at each distance.

use super::{Slice, SliceParts};
use crate::error::{Error, Result};
use crate::index::decode_distance;
use crate::model::{Budget, Metric, Puzzle, Rules};
use crate::search::forward::visit_reachable_states;
use crate::util::bits::lowest_bit;

/// Counts for a selection. Mirror images and rotations count separately, unless these are
/// instances. It serialises as `stats`' JSON.
///
/// ```
/// use puzzlebase::{Klotski, Puzzle, Selection, Tablebase};
///
/// let pieces = Selection::Like(Klotski::parse("quzzle")?);
/// let stats = Tablebase::in_memory().stats(&pieces)?;
/// assert_eq!(stats.histogram.len() - 1, 90);
/// println!("The hardest start of Quzzle's pieces is {}", stats.hardest.unwrap());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stats<P> {
    /// How the distances are counted.
    pub metric: Metric,
    /// Whether they cover only the positions that the given one can reach.
    pub partial: bool,
    /// How many cannot be solved.
    pub unsolvable: u64,
    /// How many are at each distance, from 0.
    pub histogram: Vec<u64>,
    /// A position at the greatest distance.
    pub hardest: Option<P>,
    /// Further counts that the puzzle gives, by name: Cube's `boards`.
    pub extra_statistics: Vec<(&'static str, u64)>,
    /// For a catalog, the counts of all its components. The other counts are of its instances.
    pub catalog: Option<CatalogStats>,
}

/// The solvable components of a catalog's space, minimal or not. Mirror images count separately.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CatalogStats {
    /// How many positions they have together.
    pub solvable_positions: u64,
    /// How many have each greatest distance, from 0.
    pub component_histogram: Vec<u64>,
}

impl<P> Stats<P> {
    /// How many there are in all.
    pub fn positions(&self) -> u64 {
        self.unsolvable + self.histogram.iter().sum::<u64>()
    }

    /// Zero counts, for `slices`.
    pub(crate) fn new_empty<R: Rules>(metric: Metric, slices: &[SliceParts<R>]) -> Self {
        let partial = slices.iter().any(|selected| selected.slice.file.is_partial());
        let (histogram, extra_statistics) = (Vec::new(), Vec::new());
        Self {
            metric,
            partial,
            unsolvable: 0,
            histogram,
            hardest: None,
            extra_statistics,
            catalog: None,
        }
    }

    /// Converts its position to another type.
    pub(crate) fn map<Q>(self, convert: impl FnOnce(P) -> Q) -> Stats<Q> {
        let Self { metric, partial, unsolvable, histogram, hardest, extra_statistics, catalog } =
            self;
        Stats {
            metric,
            partial,
            unsolvable,
            histogram,
            hardest: hardest.map(convert),
            extra_statistics,
            catalog,
        }
    }

    /// Adds positions at one distance. Returns whether that is the greatest distance so far.
    pub(crate) fn add_positions(&mut self, distance: Option<u32>, positions: u64) -> bool {
        let Some(distance) = distance.map(|distance| distance as usize) else {
            self.unsolvable += positions;
            return false;
        };
        let is_new_maximum = distance >= self.histogram.len();
        if is_new_maximum {
            self.histogram.resize(distance + 1, 0);
        }
        self.histogram[distance] += positions;
        is_new_maximum
    }
}

impl<P: Puzzle> Stats<P> {
    /// Counts the selected parts of `slices`. It reads their censuses, not their distances.
    pub(super) fn from_census(metric: Metric, slices: &[SliceParts<P::Rules>]) -> Result<Self> {
        let (mut stats, mut hardest_entry) = (Self::new_empty(metric, slices), None);
        for selected in slices {
            for entry in selected.slice.census()? {
                let is_selected = selected.parts.contains(&entry.part);
                if is_selected && stats.add_positions(decode_distance(entry.code), entry.positions)
                {
                    hardest_entry = Some((selected, entry));
                }
            }
        }
        if let Some((SliceParts { slice, parts, .. }, entry)) = hardest_entry {
            let block = entry.blocks.first().map_or(0, |count| count.block);
            let mut first_rank = None;
            slice.for_each_match(block, entry.code, parts, |word, bits| {
                first_rank.get_or_insert(word * 64 + lowest_bit(bits) as u64);
            })?;
            let state = first_rank.map(|rank| slice.space.unrank(rank));
            stats.hardest = state.map(|state| P::from_state(&slice.rules, state));
        }
        if let Some(first) = slices.first() {
            stats.extra_statistics = P::extra_statistics(&first.slice.rules);
        }
        Ok(stats)
    }

    /// Counts the positions that `start` reaches. `slice` holds at least those, and the result does
    /// not depend on what else it holds.
    pub(super) fn from_reachable_states(
        metric: Metric,
        slice: &Slice<P::Rules>,
        start: &P,
        budget: &Budget,
    ) -> Result<Self> {
        let mut stats = Self { partial: true, ..Self::new_empty::<P::Rules>(metric, &[]) };
        // The greatest distance, and the greatest state that has it.
        let (mut hardest, mut outcome) = (None, Ok(()));
        let count_state = &mut |state| match slice.distance(state) {
            Ok(distance) => {
                stats.add_positions(distance, 1);
                hardest = hardest.max(distance.map(|distance| (distance, state)));
            }
            Err(error) => outcome = Err(error),
        };
        if visit_reachable_states(&*slice.rules, start.state(), budget, count_state)?.is_none() {
            let problem = "the position reaches too many others to count them in memory";
            return Err(Error::TooLarge(problem.into()));
        }
        stats.hardest = hardest.map(|(_, state)| P::from_state(&slice.rules, state));
        outcome.map(|()| stats)
    }
}
