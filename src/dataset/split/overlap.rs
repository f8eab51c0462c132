//! Measures what the held-out splits share with the first split, for the data card.

use rustc_hash::FxHashSet;

use super::SplitBy;
use crate::dataset::key_set::KeySet;
use crate::dataset::set::InstanceSet;
use crate::dataset::source::{Candidate, Instance};
use crate::error::Result;

/// The kinds of overlap. `{}` stands for the first split's name.
pub const OVERLAP_KINDS: [&str; 5] = [
    "that lie on a `{}` solution",
    "in a family that `{}` has",
    "one move from a `{}` row, either way",
    "whose solution passes through a `{}` row",
    "whose solution joins a `{}` solution",
];

/// The number of a split's rows with each of [`OVERLAP_KINDS`].
pub type OverlapCounts = [u64; OVERLAP_KINDS.len()];

/// Counts the overlap of each split after the first. The set must come from tables.
pub fn measure_overlap(set: &InstanceSet) -> Result<Vec<OverlapCounts>> {
    let [first, held_out @ ..] = &set.subsets[..] else { return Ok(Vec::new()) };
    let divides_families = set.options().split_by == SplitBy::Instance;
    let find_divided_family =
        |instance: &dyn Instance| divides_families.then(|| instance.compute_family()).transpose();
    let [mut rows, mut solutions, mut successors]: [KeySet; 3] = Default::default();
    let mut families = FxHashSet::default();
    first.members.map_instances(
        &*set.source,
        &|candidate, instance| {
            let keys =
                (candidate.key, instance.list_solution_keys()?, instance.list_successor_keys());
            Ok((keys, find_divided_family(instance)?))
        },
        &mut |((key, solution_keys, successor_keys), family)| {
            rows.insert(key);
            solutions.extend(&solution_keys);
            successors.extend(&successor_keys);
            families.extend(family);
        },
    )?;
    let classify_row = |candidate: &Candidate, instance: &dyn Instance| {
        let solution_keys = instance.list_solution_keys()?;
        Ok([
            solutions.contains(candidate.key),
            find_divided_family(instance)?.is_some_and(|family| families.contains(&family)),
            successors.contains(candidate.key)
                || rows.contains_any(&instance.list_successor_keys()),
            rows.contains_any(&solution_keys),
            solutions.contains_any(&solution_keys),
        ])
    };
    let mut all_counts = vec![OverlapCounts::default(); held_out.len()];
    for (subset, counts) in held_out.iter().zip(&mut all_counts) {
        subset.members.map_instances(&*set.source, &classify_row, &mut |has_kinds| {
            counts
                .iter_mut()
                .zip(has_kinds)
                .for_each(|(count, has_kind)| *count += u64::from(has_kind));
        })?;
    }
    Ok(all_counts)
}
