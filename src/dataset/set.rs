//! A sampled set, independent of the puzzle's types.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::members::{Members, start_scan};
use super::request::Options;
use super::sample::{self, Quota};
use super::source::{Batch, Block, Candidate, Source, SourceInfo, SourceKind};
use super::split;
use crate::error::{Result, require_option};

/// The number of rows at each distance. `None` is unsolvable.
pub type RowCounts = BTreeMap<Option<u32>, u64>;

/// The requested splits of a set, with the source of their rows.
pub struct InstanceSet {
    pub source: Arc<dyn Source>,
    /// In the order of the splits. A set with no splits has one subset.
    pub subsets: Vec<Subset>,
}

/// The rows of one split.
pub struct Subset {
    /// The split's index, or 0 if the set has no splits.
    pub split_index: usize,
    pub members: Members,
    /// The requested row counts, or `None` if the subset has every eligible instance.
    pub quota: Option<Quota>,
}

/// What remains to be done to select a set from a newly opened source.
pub enum Contents {
    /// The set is sampled from the source's blocks.
    Unsampled,
    /// The set is these candidates, which are not yet divided into splits.
    Undivided(Vec<Candidate>),
    /// The set is complete.
    Divided(Vec<Subset>),
}

impl InstanceSet {
    /// Selects the members of each requested split, and fails if one has none.
    pub fn new(source: Arc<dyn Source>, contents: Contents) -> Result<Self> {
        let mut subsets = match contents {
            Contents::Unsampled => sample::sample_subsets(&*source)?,
            Contents::Undivided(all) => split::divide_members(&*source, Members::Selected(all))?,
            Contents::Divided(subsets) => subsets,
        };
        if let Some(requested) = source.info().options.find_requested_split()? {
            subsets.retain(|subset| subset.split_index == requested);
        }
        let set = Self { source, subsets };
        set.check_no_split_is_empty().map(|()| set)
    }

    pub fn info(&self) -> &SourceInfo {
        self.source.info()
    }

    pub fn options(&self) -> &Options {
        &self.info().options
    }

    /// Returns the one subset, and fails if several splits were requested.
    pub fn get_only_subset(&self) -> Result<&Subset> {
        require_option!(
            "split",
            !self.options().has_several_files(),
            "makes several files, so it needs an output directory, or `side` to select one split"
        );
        Ok(&self.subsets[0])
    }

    /// Counts the rows at each distance, and finds the first one at the greatest distance.
    pub fn count_rows(&self) -> Result<(RowCounts, Option<Candidate>)> {
        let (source, members) = (&*self.source, &self.get_only_subset()?.members);
        let Members::Streamed { blocks, keys } = members else {
            return count_by_pass(source, members);
        };
        let _progress = start_scan(source, blocks);
        let mut census = None;
        if keys.is_none() {
            source.run_guarded(&mut || {
                if let Some(row_counts) = source.count_without_filtering(blocks)? {
                    let hardest = find_first_hardest(source, blocks)?;
                    census = Some((row_counts, hardest));
                }
                Ok(())
            })?;
        }
        census.map_or_else(|| count_by_pass(source, members), Ok)
    }
}

/// Returns the first instance at the greatest distance of `blocks`, which are sorted by distance.
fn find_first_hardest(source: &dyn Source, blocks: &[Block]) -> Result<Option<Candidate>> {
    let max_distance = blocks.last().and_then(|block| block.distance);
    for block in blocks.iter().filter(|block| block.distance.is_some()) {
        if block.distance == max_distance {
            for index in source.list_indices(block, None)? {
                if let Some(candidate) = source.accept_candidate(block, index)? {
                    return Ok(Some(candidate));
                }
            }
        }
    }
    Ok(None)
}

/// Implements [`InstanceSet::count_rows`] by visiting every member.
fn count_by_pass(source: &dyn Source, members: &Members) -> Result<(RowCounts, Option<Candidate>)> {
    // Returns the first candidate and the length of each run of one distance.
    let list_runs = |batch: Batch| {
        let mut candidates = batch.to_candidates(source)?;
        if source.info().kind == SourceKind::Listed {
            for candidate in candidates.to_mut() {
                candidate.distance = source.load_instance(candidate)?.distance();
            }
        }
        let runs = candidates.chunk_by(|a, b| a.distance == b.distance);
        Ok(Vec::from_iter(runs.map(|run| (run[0], run.len() as u64))))
    };
    let (mut row_counts, mut hardest) = (RowCounts::new(), None::<Candidate>);
    members.map_batches(source, &list_runs, &mut |runs: Vec<(Candidate, u64)>| {
        for (first, run_len) in runs {
            *row_counts.entry(first.distance).or_default() += run_len;
            if first.distance > hardest.and_then(|hardest| hardest.distance) {
                hardest = Some(first);
            }
        }
        Ok(())
    })?;
    Ok((row_counts, hardest))
}
