//! Keeps the rows of a split by instance off the solutions of earlier splits, within one export.
//!
//! A split by family needs none of this, and there every function here does nothing.

use super::{Split, SplitBy};
use crate::dataset::key_set::KeySet;
use crate::dataset::members::Members;
use crate::dataset::source::{Candidate, Source};
use crate::error::Result;

/// The positions that the splits sampled so far exclude from the later ones.
pub struct SolutionExclusion<'a> {
    source: &'a dyn Source,
    /// Set if the split is by instance.
    split: Option<&'a Split>,
    /// The number of splits that will be sampled.
    split_count: usize,
    first_split_rows: KeySet,
    solution_positions: KeySet,
}

impl<'a> SolutionExclusion<'a> {
    pub fn new(source: &'a dyn Source, split_count: usize) -> Self {
        let options = &source.info().options;
        Self {
            source,
            split: options.split.as_ref().filter(|_| options.split_by == SplitBy::Instance),
            split_count,
            first_split_rows: KeySet::default(),
            solution_positions: KeySet::default(),
        }
    }

    /// Whether `candidate` may be a row of the split at `split_index`.
    pub fn allows_candidate(&self, candidate: &Candidate, split_index: usize) -> Result<bool> {
        let Some(split) = self.split else { return Ok(true) };
        if self.solution_positions.contains(candidate.key) {
            return Ok(false);
        }
        // `train` is first even if it is small, and must then stay off the larger splits'
        // solutions.
        if split.get_share(split_index) <= split.get_share(0) {
            return Ok(true);
        }
        let solution_keys = self.source.load_instance(candidate)?.list_solution_keys()?;
        Ok(!self.first_split_rows.contains_any(&solution_keys))
    }

    /// Returns the `members` that the split at `split_index` is [allowed](Self::allows_candidate)
    /// to have.
    pub fn remove_excluded(&self, members: Members, split_index: usize) -> Result<Members> {
        if self.split.is_none() || split_index == 0 {
            return Ok(members);
        }
        let mut allowed = KeySet::default();
        members.map_instances(
            self.source,
            &|candidate, _| {
                Ok(self.allows_candidate(candidate, split_index)?.then_some(candidate.key))
            },
            &mut |key| allowed.extend(key.as_slice()),
        )?;
        Ok(members.restrict_to(allowed))
    }

    /// Records the rows of the split at `split_index`, and the positions on their solutions.
    pub fn record_split(&mut self, members: &Members, split_index: usize) -> Result<()> {
        if self.split.is_none() || split_index + 1 == self.split_count {
            return Ok(());
        }
        members.map_instances(
            self.source,
            &|candidate, instance| Ok((candidate.key, instance.list_solution_keys()?)),
            &mut |(key, solution_keys)| {
                self.solution_positions.extend(&solution_keys);
                if split_index == 0 {
                    self.first_split_rows.insert(key);
                }
            },
        )
    }
}
