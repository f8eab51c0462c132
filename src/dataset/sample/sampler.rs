//! Uniform sampling without replacement, at a cost that follows the number of rows.
//!
//! A pool is read in a seeded random order, and the first acceptable candidates are selected.

use super::permutation::RandomPermutation;
use super::pool::Pool;
use crate::dataset::members::map_in_chunks;
use crate::dataset::source::{Candidate, Source};
use crate::dataset::split::{SolutionExclusion, SplitAssigner};
use crate::error::Result;

/// The most pool entries that are filtered at once.
const MAX_BATCH_LEN: u64 = 1 << 20;
/// Assigning a split costs a solution or more, so its tasks are this much shorter than a batch.
const ASSIGNMENT_TASKS_PER_BATCH: usize = 8;

/// The split that is being sampled, and what decides its members.
pub struct SamplingContext<'a> {
    pub source: &'a dyn Source,
    /// `None` if the set has no splits.
    pub assigner: Option<&'a SplitAssigner>,
    pub exclusion: &'a SolutionExclusion<'a>,
    pub split_index: usize,
}

/// A pool entry that passed the filters and has a split.
struct Accepted {
    candidate: Candidate,
    /// Its index in the random order.
    ordinal: u64,
    split_index: u8,
}

/// One split's progress through the random order. It does not depend on what other splits have
/// read, so a split has the same rows whether or not they are sampled too.
#[derive(Default)]
struct Cursor {
    /// The length of the prefix of the order that this split has requested.
    requested_len: u64,
    /// The number of accepted entries in that prefix, and the number of those already examined.
    accepted_len: usize,
    examined_len: usize,
    /// `requested_len` when a row was last selected.
    requested_len_at_last_row: u64,
    /// Indices into [`Sampler::accepted`].
    selected: Vec<usize>,
}

/// Samples one pool for each split in turn. An entry is filtered and assigned only once.
pub struct Sampler {
    pool: Pool,
    order: RandomPermutation,
    /// The length of the prefix of the order that has been filtered.
    filtered_len: u64,
    accepted: Vec<Accepted>,
    cursor: Cursor,
    /// The sampler counts as exhausted after this many consecutive entries give no row.
    pub max_consecutive_rejections: u64,
}

impl Sampler {
    pub fn new(pool: Pool, seed: u64) -> Self {
        let stream = pool.get_first_distance().map_or(0, u64::from);
        Self {
            order: RandomPermutation::new(pool.len(), seed, stream),
            pool,
            filtered_len: 0,
            accepted: Vec::new(),
            cursor: Cursor::default(),
            max_consecutive_rejections: u64::MAX,
        }
    }

    /// Restarts from the beginning of the order, for another split.
    pub fn rewind(&mut self) {
        self.cursor = Cursor::default();
    }

    /// Iterates over the selected rows, without the first `skipped_count`.
    pub fn iter_selected(&self, skipped_count: usize) -> impl Iterator<Item = Candidate> {
        self.cursor.selected[skipped_count..].iter().map(|&index| self.accepted[index].candidate)
    }

    /// The number of selected rows.
    pub fn len(&self) -> u64 {
        self.cursor.selected.len() as u64
    }

    /// An upper bound on the number of rows that can be selected.
    pub fn capacity(&self) -> u64 {
        let unexamined_count = self.cursor.accepted_len - self.cursor.examined_len;
        self.len() + unexamined_count as u64 + self.count_unrequested()
    }

    /// Counts the entries that may still be requested: none, once the rejection limit is reached.
    fn count_unrequested(&self) -> u64 {
        let Cursor { requested_len, requested_len_at_last_row, .. } = self.cursor;
        let is_abandoned =
            requested_len - requested_len_at_last_row >= self.max_consecutive_rejections;
        if is_abandoned { 0 } else { self.pool.len() - requested_len }
    }

    /// Selects rows until there are `target`, or the sampler is exhausted.
    pub fn fill_to(&mut self, context: &SamplingContext, target: u64) -> Result<()> {
        while self.len() < target.min(self.capacity()) {
            let cursor = &mut self.cursor;
            if cursor.examined_len == cursor.accepted_len {
                self.request_batch(context, target - self.len())?;
                continue;
            }
            let Accepted { candidate, split_index, .. } = &self.accepted[cursor.examined_len];
            if usize::from(*split_index) == context.split_index
                && context.exclusion.allows_candidate(candidate, context.split_index)?
            {
                cursor.selected.push(cursor.examined_len);
                cursor.requested_len_at_last_row = cursor.requested_len;
            }
            cursor.examined_len += 1;
        }
        Ok(())
    }

    /// Advances the cursor by as many entries as should give `missing_count` more rows.
    fn request_batch(&mut self, context: &SamplingContext, missing_count: u64) -> Result<()> {
        context.source.info().reporter.cancel.check()?;
        let entries_per_row = (self.cursor.requested_len + 1) as f64 / (self.len() + 1) as f64;
        let estimate = (missing_count as f64 * entries_per_row * 1.1) as u64;
        let limit =
            MAX_BATCH_LEN.min(self.max_consecutive_rejections).min(self.count_unrequested());
        let end = self.cursor.requested_len + estimate.min(limit);
        if end > self.filtered_len {
            self.filter_up_to(context, end)?;
        }
        self.cursor.requested_len = end;
        self.cursor.accepted_len = self.accepted.partition_point(|entry| entry.ordinal < end);
        Ok(())
    }

    /// Filters the entries before ordinal `end`, and assigns those that pass to splits.
    fn filter_up_to(&mut self, context: &SamplingContext, end: u64) -> Result<()> {
        let (source, ordinals) = (context.source, self.filtered_len..end);
        let candidates =
            self.pool.fetch_candidates(source, self.order.get_range(ordinals.clone()))?;
        let split_indices = match context.assigner {
            None => vec![Some(0); candidates.len()],
            Some(assigner) => {
                let chunk_len = source.info().batch_len().div_ceil(ASSIGNMENT_TASKS_PER_BATCH);
                map_in_chunks(&candidates, chunk_len, |candidate| match candidate {
                    Some(candidate) => assigner.assign_needed(&*source.load_instance(candidate)?),
                    None => Ok(None),
                })?
            }
        };
        for ((ordinal, candidate), split_index) in ordinals.zip(candidates).zip(split_indices) {
            if let Some((candidate, split_index)) = candidate.zip(split_index) {
                self.accepted.push(Accepted { candidate, ordinal, split_index });
            }
        }
        self.filtered_len = end;
        Ok(())
    }
}
