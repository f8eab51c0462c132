//! Assigns an instance to a split, from the instance and the shares alone.
//!
//! No other row of the export takes part, so separate exports agree. The puzzle's [`SplitRule`]
//! ensures that no position on the solution of a row is assigned to another split.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Apportioner, Split};
use crate::dataset::source::{Instance, SourceInfo, SourceKind};
use crate::error::Result;
use crate::model::SplitRule;
use crate::util::rng::mix64;

/// Maps hashes to splits, in proportion to their shares.
struct HashPartition {
    /// Consecutive intervals that cover 0 to 1, each as a split's index and its width. They are
    /// sorted by the splits' names, so a small change of the shares reassigns few hashes.
    intervals: Vec<(u8, f64)>,
}

impl HashPartition {
    fn new(split: &Split, shares: &[f64]) -> Self {
        let mut intervals = Vec::from_iter((0..).zip(shares.iter().copied()));
        intervals.sort_by_key(|&(index, _): &(u8, f64)| split.name(index.into()));
        Self { intervals }
    }

    fn get_split(&self, hash: u64) -> u8 {
        let mut point = (mix64(hash) >> 11) as f64 / (1u64 << 53) as f64;
        for &(index, width) in &self.intervals {
            point -= width;
            if point < 0.0 {
                return index;
            }
        }
        // The shares may add up to slightly less than 1.
        self.intervals[self.intervals.len() - 1].0
    }
}

/// Assigns instances to splits.
pub struct SplitAssigner {
    /// `None` assigns each instance by its own id.
    rule: Option<SplitRule>,
    /// Follows the requested shares.
    partition: HashPartition,
    /// For the keys of the rule. It differs from `partition` only if the rule has two keys.
    key_partition: HashPartition,
    /// The splits of the families in the puzzle's strata, which override `key_partition`.
    stratified_families: FxHashMap<u64, u8>,
    /// The split of the positions that nearly every solution passes through. It is the first,
    /// unless a larger split exists, whose solutions would then contain its rows.
    common_split: Option<u8>,
    needed_splits: Range<usize>,
}

impl SplitAssigner {
    /// Returns `None` if the request has no splits.
    pub fn for_source(info: &SourceInfo) -> Result<Option<Self>> {
        let Some(split) = &info.options.split else { return Ok(None) };
        let (rule, is_generated) =
            (info.get_active_split_rule(), info.kind == SourceKind::Generated);
        let shares = split.list_shares();
        let key_shares = match rule {
            Some(SplitRule::FamilyAndGoal) => compute_square_root_shares(&shares),
            _ => shares.clone(),
        };
        let mut stratified_families = FxHashMap::default();
        for stratum in (info.list_family_strata)() {
            let split_indices = Apportioner::new(&key_shares).assign_items(stratum.len());
            stratified_families
                .extend(stratum.into_iter().zip(split_indices.into_iter().map(|i| i as u8)));
        }
        // Generated splits share their attempts, so all are needed to reproduce one.
        let needed_splits = match info.options.find_requested_split()? {
            Some(requested) if !is_generated && rule.is_some() => requested..requested + 1,
            // A split by instance excludes the solutions of the splits before it.
            Some(requested) if !is_generated => 0..requested + 1,
            _ => 0..split.len(),
        };
        Ok(Some(Self {
            rule,
            partition: HashPartition::new(split, &shares),
            key_partition: HashPartition::new(split, &key_shares),
            stratified_families,
            common_split: shares.iter().all(|&share| share <= shares[0]).then_some(0),
            needed_splits,
        }))
    }

    /// The indices of the splits that must be sampled to give the requested ones.
    pub fn needed_splits(&self) -> Range<usize> {
        self.needed_splits.clone()
    }

    /// Whether the rule leaves `instance` out of every split.
    pub fn omits_instance(&self, instance: &dyn Instance) -> Result<bool> {
        match self.rule {
            None | Some(SplitRule::Family) => Ok(false),
            _ => Ok(self.assign_split(instance, &|_| true)?.is_none()),
        }
    }

    /// Returns the split of `instance`, if it has one among the [needed](Self::needed_splits).
    pub fn assign_needed(&self, instance: &dyn Instance) -> Result<Option<u8>> {
        self.assign_split(instance, &|index| self.needed_splits.contains(&index.into()))
    }

    /// Returns the split of `instance`, if it has one. It stops early unless `is_needed` holds.
    fn assign_split(
        &self,
        instance: &dyn Instance,
        is_needed: &dyn Fn(u8) -> bool,
    ) -> Result<Option<u8>> {
        let assign_family = || instance.compute_split_key().map(|key| self.get_family_split(key));
        let assign_ending = |distance| -> Result<Option<u8>> {
            let hashes = instance.list_ending_hashes(distance)?;
            let mut splits = hashes.into_iter().map(|hash| self.key_partition.get_split(hash));
            Ok(splits.next().filter(|&first| splits.all(|other| other == first)))
        };
        let split_index = match (self.rule, instance.distance()) {
            (None, _) => Some(self.partition.get_split(instance.compute_id()?.hash)),
            (Some(SplitRule::Family), _) => Some(assign_family()?),
            (Some(SplitRule::FamilyUnlessCrossing), _) => {
                let own = assign_family()?;
                let is_own = |&key: &u64| self.get_family_split(key) == own;
                (is_needed(own) && instance.list_solution_split_keys()?.iter().all(is_own))
                    .then_some(own)
            }
            // An unsolvable position has no ending, and lies on no solution.
            (Some(_), None) => Some(self.partition.get_split(instance.compute_split_key()?)),
            (Some(SplitRule::FamilyAndGoal), Some(_)) => match assign_ending(0)? {
                Some(by_goal) if is_needed(by_goal) && assign_family()? == by_goal => Some(by_goal),
                _ => None,
            },
            (Some(SplitRule::Ending(ending_distance)), Some(distance)) => {
                if distance > ending_distance {
                    assign_ending(ending_distance)?
                } else {
                    self.common_split
                }
            }
        };
        Ok(split_index.filter(|&index| is_needed(index)))
    }

    fn get_family_split(&self, split_key: u64) -> u8 {
        let stratified = self.stratified_families.get(&split_key).copied();
        stratified.unwrap_or_else(|| self.key_partition.get_split(split_key))
    }
}

/// Returns the shares for two independent keys that must agree. For 0.8 and 0.2 they are 2/3 and
/// 1/3, so the splits get 4/9 and 1/9 of the instances, which is the requested ratio.
fn compute_square_root_shares(shares: &[f64]) -> Vec<f64> {
    let total: f64 = shares.iter().map(|share| share.sqrt()).sum();
    shares.iter().map(|share| share.sqrt() / total).collect()
}
