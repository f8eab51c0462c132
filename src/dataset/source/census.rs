//! Counts instances from a table's census, by Burnside's lemma.
//!
//! The census counts positions, with every orientation apart. The number of instances is the number
//! of (symmetry, position that it fixes) pairs, divided by the number of symmetries. The identity's
//! pairs are the census, and the others are few.

use super::{Block, Source};
use crate::dataset::members::report_blocks_done;
use crate::dataset::set::RowCounts;
use crate::error::Result;
use crate::index::{Parts, Run, decode_distance};
use crate::model::{Puzzle, Rules};
use crate::solver::{Slice, SliceParts};
use crate::util::parallel;

/// Counts the entries of `blocks` at each distance.
pub fn count_entries(blocks: &[Block]) -> RowCounts {
    let mut counts = RowCounts::new();
    blocks.iter().for_each(|block| *counts.entry(block.distance).or_default() += block.len);
    counts
}

/// Counts the instances in `blocks`, which are all of those at the requested distances. Returns
/// `None` unless every position is an instance and every image of it is in the table.
pub fn count_instances<P: Puzzle>(
    source: &dyn Source,
    slices: &[SliceParts<P::Rules>],
    blocks: &[Block],
) -> Result<Option<RowCounts>> {
    if !P::EVERY_STATE_IS_A_START || slices.iter().any(|selected| selected.slice.file.is_partial())
    {
        return Ok(None);
    }
    let mut counts = RowCounts::new();
    for (slice_index, SliceParts { slice, parts, .. }) in (0..).zip(slices) {
        let mut pair_counts = RowCounts::new();
        for entry in slice.census()?.iter().filter(|entry| parts.contains(&entry.part)) {
            *pair_counts.entry(decode_distance(entry.code)).or_default() += entry.positions;
        }
        let Some(first_run) = slice.runs().iter().find(|run| !run.ranks.is_empty()) else {
            continue;
        };
        let mut symmetry_count = 1;
        slice
            .rules
            .for_each_image(slice.space.unrank(first_run.ranks.start), |_| symmetry_count += 1);

        let mut outcome = Ok(());
        let is_enumerated = symmetry_count == 1
            || P::for_each_fixed_state(&slice.rules, &mut |state| match find_selected_distance(
                slice, parts, state,
            ) {
                Ok(Some(distance)) => *pair_counts.entry(distance).or_default() += 1,
                Ok(None) => {}
                Err(error) => outcome = Err(error),
            });
        outcome?;
        if !is_enumerated {
            let slice_blocks =
                Vec::from_iter(blocks.iter().filter(|block| block.slice == slice_index));
            let count_block =
                |block: &Block| count_fixed_pairs(source, slice, block, symmetry_count);
            add_block_counts(&mut pair_counts, &slice_blocks, &count_block)?;
        }
        for (distance, pair_count) in pair_counts {
            if source.info().options.accepts_distance(distance) {
                *counts.entry(distance).or_default() += pair_count / symmetry_count;
            }
        }
    }
    Ok(Some(counts))
}

/// Adds `count_block` of each of `blocks`, computed in parallel, at the block's distance.
fn add_block_counts(
    counts: &mut RowCounts,
    blocks: &[&Block],
    count_block: &(dyn Fn(&Block) -> Result<u64> + Sync),
) -> Result<()> {
    for (block, count) in blocks.iter().zip(parallel::try_map(blocks.iter().copied(), count_block)?)
    {
        *counts.entry(block.distance).or_default() += count;
    }
    Ok(())
}

fn find_run(runs: &[Run], rank: u64) -> &Run {
    &runs[runs.partition_point(|run| run.ranks.end <= rank)]
}

/// Returns the distance of `state`, or `None` if it is outside `parts`.
fn find_selected_distance<R: Rules>(
    slice: &Slice<R>,
    parts: &Parts,
    state: R::State,
) -> Result<Option<Option<u32>>> {
    let rank = slice.rank(state)?;
    let is_selected = parts.contains(&find_run(slice.runs(), rank).part_of(rank));
    is_selected.then(|| slice.distance_at(rank)).transpose()
}

/// Counts the pairs of a position in `block` and a symmetry, other than the identity, that fixes
/// it.
fn count_fixed_pairs<R: Rules>(
    source: &dyn Source,
    slice: &Slice<R>,
    block: &Block,
    symmetry_count: u64,
) -> Result<u64> {
    source.info().reporter.cancel.check()?;
    let mut pair_count = 0;
    for rank in source.list_indices(block, None)? {
        // A rank that stands for as many positions as there are symmetries is fixed by none.
        let weight = u64::from(find_run(slice.runs(), rank).weight);
        if weight < symmetry_count {
            let state = slice.space.unrank(rank);
            slice.rules.for_each_image(state, |image| {
                pair_count += if image == state { weight } else { 0 }
            });
        }
    }
    report_blocks_done(source, std::slice::from_ref(block));
    Ok(pair_count)
}
