//! Schedules the attempts of a [`LevelGenerator`](crate::model::LevelGenerator) until the quotas
//! are met.
//!
//! Each distance has a seeded sequence of attempts. They run in parallel and their results are
//! taken in order, so the set does not depend on the thread count.

use std::any::Any;
use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use super::{Quota, check_memory, join_distances};
use crate::dataset::members::Members;
use crate::dataset::request::Options;
use crate::dataset::set::Subset;
use crate::dataset::source::Candidate;
use crate::error::Result;
use crate::util::parallel;
use crate::util::rng::mix64;
use crate::util::system_resources::available_memory;

/// A distance is abandoned after this many consecutive attempts give no new level.
const MAX_CONSECUTIVE_FAILURES: u64 = 400;
/// The most attempts for one distance in one round.
const MAX_ATTEMPTS_PER_ROUND: u64 = 256;
/// The approximate memory of one level.
const BYTES_PER_LEVEL: usize = 2048;
/// A range of distances with no end covers at least this many past its start.
const MIN_OPEN_RANGE_SPAN: u32 = 10;

/// A generated position, type-erased so that this module is compiled only once.
pub type AnyLevel = Box<dyn Any + Send>;

/// The result of an attempt that passed the filters.
pub struct AcceptedLevel {
    pub level: AnyLevel,
    pub similarity_hash: u64,
    pub split_index: usize,
}

/// Makes one attempt, given a distance and a seed.
pub type AttemptFn<'a> = &'a (dyn Fn(u32, u64) -> Result<Option<AcceptedLevel>> + Sync);

/// The progress at one distance.
struct Bucket {
    distance: u32,
    attempt_count: u64,
    splits: Vec<SplitLevels>,
}

/// One split's levels at one distance.
#[derive(Default)]
struct SplitLevels {
    levels: Vec<AnyLevel>,
    /// The bucket's `attempt_count` when the last level was added.
    last_success: u64,
}

impl Bucket {
    /// Returns an upper bound on the levels of a split, which gets only its `share` of attempts.
    fn get_capacity(&self, split_index: usize, share: f64) -> u64 {
        let count_failures = |split: &SplitLevels| self.attempt_count - split.last_success;
        let split = &self.splits[split_index];
        let is_exhausted =
            self.splits.iter().all(|split| count_failures(split) >= MAX_CONSECUTIVE_FAILURES)
                || count_failures(split) as f64 * share >= MAX_CONSECUTIVE_FAILURES as f64;
        if is_exhausted { split.levels.len() as u64 } else { u64::MAX }
    }

    /// Underestimates the attempts for `missing_count` more levels, since any surplus is wasted.
    fn estimate_attempts(&self, missing_count: u64) -> u64 {
        let level_count: u64 = self.splits.iter().map(|split| split.levels.len() as u64).sum();
        let expected = missing_count.saturating_mul(self.attempt_count + 1) / (level_count + 1);
        (expected / 2).max(missing_count).min(MAX_ATTEMPTS_PER_ROUND)
    }
}

/// Lists the `possible` distances within the `requested` range, or within `default` if there is
/// none. A range with no end stops at the end of `default`, or shortly after its own start.
pub fn list_distances(
    requested: Option<RangeInclusive<u32>>,
    default: RangeInclusive<u32>,
    possible: RangeInclusive<u32>,
) -> Vec<u32> {
    let (min, mut max) = requested.unwrap_or(default.clone()).into_inner();
    if max == u32::MAX {
        max = min.saturating_add(MIN_OPEN_RANGE_SPAN).max(*default.end());
    }
    possible.filter(|distance| (min..=max).contains(distance)).collect()
}

/// Generates the levels of every split. The subsets' candidates index the returned levels.
pub fn generate_levels(
    options: &Options,
    distances: Vec<u32>,
    attempt: AttemptFn,
) -> Result<(Vec<AnyLevel>, Vec<Subset>)> {
    options.reject_options(&["all", "uniform", "unsolvable", "minimal"], "generated levels")?;
    let quotas = Quota::for_each_split(options, distances.len());
    let shares = options.split.as_ref().map_or(vec![1.0], |split| split.list_shares());
    let mut buckets = Vec::from_iter(distances.into_iter().map(|distance| Bucket {
        distance,
        attempt_count: 0,
        splits: quotas.iter().map(|_| SplitLevels::default()).collect(),
    }));
    let mut similarity_hashes = FxHashSet::default();
    loop {
        let distribute_quota = |split_index: usize| {
            let capacities =
                buckets.iter().map(|bucket| bucket.get_capacity(split_index, shares[split_index]));
            quotas[split_index].distribute_rows(&Vec::from_iter(capacities))
        };
        let targets = Vec::from_iter((0..quotas.len()).map(distribute_quota));
        let round = plan_round(&buckets, &targets, options.seed);
        if round.is_empty() {
            return Ok(collect_levels(options, buckets, quotas, targets));
        }
        let results = parallel::try_map(&round, |planned| attempt(planned.distance, planned.seed))?;
        for (planned, result) in round.iter().zip(results) {
            let bucket = &mut buckets[planned.bucket_index];
            bucket.attempt_count += 1;
            if let Some(AcceptedLevel { level, similarity_hash, split_index }) = result
                && similarity_hashes.insert(similarity_hash)
            {
                bucket.splits[split_index].levels.push(level);
                bucket.splits[split_index].last_success = bucket.attempt_count;
            }
        }
        check_memory(similarity_hashes.len() as u64, BYTES_PER_LEVEL, available_memory)?;
    }
}

struct PlannedAttempt {
    bucket_index: usize,
    distance: u32,
    seed: u64,
}

/// Lists the next attempts. `targets` has the level count for each split and then each bucket.
fn plan_round(buckets: &[Bucket], targets: &[Vec<u64>], seed: u64) -> Vec<PlannedAttempt> {
    let mut round = Vec::new();
    for (bucket_index, bucket) in buckets.iter().enumerate() {
        let count_missing = |(targets, split): (&Vec<u64>, &SplitLevels)| {
            targets[bucket_index].saturating_sub(split.levels.len() as u64)
        };
        let missing_count = targets.iter().zip(&bucket.splits).map(count_missing).sum();
        let first_seed =
            mix64(mix64(seed) ^ u64::from(bucket.distance)).wrapping_add(bucket.attempt_count);
        round.extend((0..bucket.estimate_attempts(missing_count)).map(|offset| PlannedAttempt {
            bucket_index,
            distance: bucket.distance,
            seed: first_seed.wrapping_add(offset),
        }));
    }
    round
}

/// Moves the `targets` levels of each split and bucket into one list.
fn collect_levels(
    options: &Options,
    mut buckets: Vec<Bucket>,
    quotas: Vec<Quota>,
    targets: Vec<Vec<u64>>,
) -> (Vec<AnyLevel>, Vec<Subset>) {
    let (mut levels, mut subsets) = (Vec::new(), Vec::new());
    for (split_index, (quota, targets)) in quotas.into_iter().zip(targets).enumerate() {
        let mut by_distance = Vec::new();
        for (bucket, target) in buckets.iter_mut().zip(targets) {
            let indices = levels.len() as u64..levels.len() as u64 + target;
            by_distance.push(
                indices.map(|index| Candidate::from_row(index, Some(bucket.distance))).collect(),
            );
            levels.extend(bucket.splits[split_index].levels.drain(..target as usize));
        }
        let members = Members::Selected(join_distances(by_distance, options.amount));
        subsets.push(Subset { split_index, members, quota: Some(quota) });
    }
    (levels, subsets)
}
