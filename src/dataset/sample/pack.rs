//! Selects varied levels for a game.
//!
//! There is one bucket for each distance, and the buckets add levels in rounds. A bucket selects
//! from a shortlist the instance that is not on another level's solution, whose family has the
//! fewest levels, and whose solution shares the fewest positions with theirs.

use rustc_hash::FxHashMap;

use super::quota::{Quota, distribute_evenly};
use super::sampler::{Sampler, SamplingContext};
use crate::dataset::key_set::{Key, KeySet};
use crate::dataset::members::map_in_chunks;
use crate::dataset::source::Candidate;
use crate::error::Result;

/// The number of instances that a bucket selects from.
const SHORTLIST_LEN: usize = 192;
/// The number of shortlisted instances whose solutions are compared with the pack's.
const COMPARED_SOLUTION_COUNT: usize = 6;
/// A family has at most this many levels, unless the pack cannot be filled otherwise.
const MAX_LEVELS_PER_FAMILY: usize = 10;

/// An instance on a shortlist.
#[derive(Clone, Copy)]
struct Entry {
    candidate: Candidate,
    family: u64,
}

/// The selection state of one distance.
struct Bucket<'a> {
    sampler: &'a mut Sampler,
    /// The number of the sampler's rows that have been considered for the shortlist.
    considered_count: usize,
    shortlist: Vec<Entry>,
    levels: Vec<Candidate>,
    is_exhausted: bool,
}

/// The selection state that all distances share.
struct Pack<'a> {
    context: &'a SamplingContext<'a>,
    level_keys: KeySet,
    solution_positions: KeySet,
    /// The distances of each family's levels.
    family_distances: FxHashMap<u64, Vec<u32>>,
    /// The minimum difference in distance between two levels of one family.
    min_family_gap: u32,
}

/// Returns the levels at each distance.
pub fn select_levels(
    context: &SamplingContext,
    samplers: &mut [Sampler],
    quota: &Quota,
) -> Result<Vec<Vec<Candidate>>> {
    let mut pack = Pack {
        context,
        level_keys: KeySet::default(),
        solution_positions: KeySet::default(),
        family_distances: FxHashMap::default(),
        min_family_gap: samplers.len().div_ceil(MAX_LEVELS_PER_FAMILY) as u32,
    };
    let mut buckets = Vec::from_iter(samplers.iter_mut().map(|sampler| Bucket {
        sampler,
        considered_count: 0,
        shortlist: Vec::new(),
        levels: Vec::new(),
        is_exhausted: false,
    }));
    loop {
        let schedule = schedule_buckets(quota, &buckets);
        // Hard levels are scarce, so they are selected first.
        for &scheduled in schedule.iter().rev() {
            let mut next = Some(scheduled);
            while let Some(index) = next
                && !pack.try_add_level(&mut buckets[index])?
            {
                buckets[index].is_exhausted = true;
                next = find_fallback_bucket(quota, &buckets, &schedule, scheduled);
            }
        }
        if !schedule.is_empty() {
            continue;
        }
        if count_missing_levels(quota, &buckets) == 0 || pack.min_family_gap == 0 {
            return Ok(buckets.into_iter().map(|bucket| bucket.levels).collect());
        }
        // There are too few families, so each must repeat more often.
        pack.min_family_gap /= 2;
        for bucket in &mut buckets {
            (bucket.considered_count, bucket.is_exhausted) = (0, false);
            bucket.shortlist.clear();
        }
    }
}

fn count_missing_levels(quota: &Quota, buckets: &[Bucket]) -> u64 {
    quota.total() - buckets.iter().map(|bucket| bucket.levels.len() as u64).sum::<u64>()
}

/// Returns the ascending indices of the buckets that should each add a level in this round.
fn schedule_buckets(quota: &Quota, buckets: &[Bucket]) -> Vec<usize> {
    let missing_count = count_missing_levels(quota, buckets);
    let count_levels = |index: usize| buckets[index].levels.len() as u64;
    let open =
        (0..buckets.len()).filter(|&index| missing_count > 0 && !buckets[index].is_exhausted);
    match quota {
        Quota::PerDistance(targets) => {
            open.filter(|&index| count_levels(index) < targets[index]).collect()
        }
        Quota::Hardest(_) => open.rev().take(1).collect(),
        Quota::Spread(_) => {
            let min_level_count = open.clone().map(count_levels).min();
            let smallest =
                Vec::from_iter(open.filter(|&index| Some(count_levels(index)) == min_level_count));
            let increments = distribute_evenly(missing_count, &vec![1; smallest.len()]);
            let scheduled =
                smallest.into_iter().zip(increments).filter(|&(_, increment)| increment > 0);
            scheduled.map(|(index, _)| index).collect()
        }
    }
}

/// Finds a bucket to add a level in place of the one at `exhausted`, so that the difficulty curve
/// has no gap: the nearest one that has as few levels and is not in `schedule`.
fn find_fallback_bucket(
    quota: &Quota,
    buckets: &[Bucket],
    schedule: &[usize],
    exhausted: usize,
) -> Option<usize> {
    let is_eligible = |&index: &usize| {
        matches!(quota, Quota::Spread(_))
            && !buckets[index].is_exhausted
            && buckets[index].levels.len() == buckets[exhausted].levels.len()
            && schedule.binary_search(&index).is_err()
    };
    (0..buckets.len()).filter(is_eligible).min_by_key(|index| index.abs_diff(exhausted))
}

impl Pack<'_> {
    /// Adds a level to `bucket`. Returns false if it has no acceptable instance left.
    fn try_add_level(&mut self, bucket: &mut Bucket) -> Result<bool> {
        loop {
            let has_new_entries = self.refill_shortlist(bucket)?;
            if let Some((entry, solution_keys)) = self.find_best_entry(&mut bucket.shortlist)? {
                self.level_keys.insert(entry.candidate.key);
                self.solution_positions.extend(&solution_keys);
                self.family_distances
                    .entry(entry.family)
                    .or_default()
                    .extend(entry.candidate.distance);
                bucket.levels.push(entry.candidate);
                return Ok(true);
            }
            // While families are spaced out, the search is limited to about one shortlist a level.
            let is_over_budget =
                bucket.considered_count >= SHORTLIST_LEN * (bucket.levels.len() + 2);
            if !has_new_entries || self.min_family_gap > 0 && is_over_budget {
                return Ok(false);
            }
        }
    }

    /// Replaces the ineligible entries of the shortlist. Returns whether the sampler had more rows.
    fn refill_shortlist(&self, bucket: &mut Bucket) -> Result<bool> {
        bucket.shortlist.retain(|entry| self.is_eligible(entry));
        let free_count = SHORTLIST_LEN - bucket.shortlist.len();
        bucket.sampler.fill_to(self.context, (bucket.considered_count + free_count) as u64)?;
        let candidates =
            Vec::from_iter(bucket.sampler.iter_selected(bucket.considered_count).take(free_count));
        bucket.considered_count += candidates.len();
        let source = self.context.source;
        let entries = map_in_chunks(&candidates, 32, |&candidate| {
            Ok(Entry {
                candidate,
                family: source.load_instance(&candidate)?.compute_family_hash()?,
            })
        })?;
        bucket.shortlist.extend(entries.into_iter().filter(|entry| self.is_eligible(entry)));
        Ok(!candidates.is_empty())
    }

    fn get_family_distances(&self, family: u64) -> &[u32] {
        self.family_distances.get(&family).map_or(&[], Vec::as_slice)
    }

    /// Whether an entry is new, is on no level's solution, and is far enough from its family's
    /// levels.
    fn is_eligible(&self, Entry { candidate, family }: &Entry) -> bool {
        let distance = candidate.distance.unwrap_or(0);
        let is_far = |other: &u32| other.abs_diff(distance) >= self.min_family_gap;
        !self.level_keys.contains(candidate.key)
            && !self.solution_positions.contains(candidate.key)
            && (self.min_family_gap == 0 || self.get_family_distances(*family).iter().all(is_far))
    }

    /// Returns the best entry with the keys on its solution. Entries whose solutions are found to
    /// pass through a level are removed from `shortlist`.
    fn find_best_entry(&self, shortlist: &mut Vec<Entry>) -> Result<Option<(Entry, Vec<Key>)>> {
        let count_family_levels = |entry: &Entry| self.get_family_distances(entry.family).len();
        let mut order = Vec::from_iter(shortlist.iter().map(count_family_levels).zip(0usize..));
        order.sort_unstable();
        let (mut compared, mut rejected) = (Vec::new(), KeySet::default());
        for (_, index) in order {
            let entry = shortlist[index];
            let solution_keys =
                self.context.source.load_instance(&entry.candidate)?.list_solution_keys()?;
            if self.level_keys.contains_any(&solution_keys) {
                rejected.insert(entry.candidate.key);
                continue;
            }
            compared.push((entry, solution_keys));
            if compared.len() == COMPARED_SOLUTION_COUNT {
                break;
            }
        }
        shortlist.retain(|entry| !rejected.contains(entry.candidate.key));
        let count_shared = |keys: &[Key]| {
            keys.iter().filter(|&&key| self.solution_positions.contains(key)).count()
        };
        Ok(compared
            .into_iter()
            .min_by_key(|(entry, keys)| (count_family_levels(entry), count_shared(keys))))
    }
}
