//! Selects the members of each split.

mod distinct;
pub mod generated;
mod pack;
mod permutation;
mod pool;
mod quota;
mod sampler;

use std::collections::BTreeMap;

use pool::Pool;
pub use quota::Quota;
use sampler::{Sampler, SamplingContext};

use super::Amount;
use super::members::{Members, concatenate_lists};
use super::set::Subset;
use super::source::{Block, Candidate, Source};
use super::split::{SolutionExclusion, SplitAssigner, divide_members};
use crate::error::{Error, Result};
use crate::util::system_resources::available_memory;
use crate::util::{humanize, parallel};

/// A split may have no instances at a distance, and a pack few, which only a full pass would prove.
/// So a distance is abandoned after this many consecutive rejections, and the others compensate.
const MAX_CONSECUTIVE_REJECTIONS: u64 = 1 << 14;
/// The limit on consecutive rejections where the other distances cannot compensate.
const EXTENDED_MAX_CONSECUTIVE_REJECTIONS: u64 = 1 << 20;
/// The peak memory of sampling, for each row.
const BYTES_PER_ROW: usize = 4 * size_of::<Candidate>();

/// Samples the requested splits from the source's blocks.
pub fn sample_subsets(source: &dyn Source) -> Result<Vec<Subset>> {
    let options = &source.info().options;
    let mut blocks = source.list_blocks()?;
    blocks.retain(|block| options.accepts_distance(block.distance));
    let blocks = sort_and_merge_blocks(blocks);
    let takes_all = options.amount == Amount::All && !options.pack;
    let is_uniform = matches!(options.amount, Amount::Uniform(_));
    let assigner = SplitAssigner::for_source(source.info())?;
    let pools: Vec<Pool> = if options.distinct {
        let hardest = distinct::find_hardest_of_each_family(source, &blocks, assigner.as_ref())?;
        if takes_all {
            return divide_members(source, Members::Selected(hardest));
        }
        let groups = hardest.chunk_by(|a, b| is_uniform || a.distance == b.distance);
        groups.map(|group| Pool::Accepted(group.to_vec())).collect()
    } else if takes_all {
        return divide_members(source, Members::Streamed { blocks: blocks.into(), keys: None });
    } else {
        blocks
            .chunk_by(|a, b| is_uniform || a.distance == b.distance)
            .map(Pool::from_blocks)
            .collect()
    };
    let samplers = pools.into_iter().map(|pool| Sampler::new(pool, options.seed)).collect();
    sample_each_split(source, samplers, assigner.as_ref())
}

/// Sorts blocks by distance and location, and merges those that differ only in their table part.
fn sort_and_merge_blocks(mut blocks: Vec<Block>) -> Vec<Block> {
    let get_location = |block: &Block| (block.distance, block.slice, block.offset);
    blocks.sort_unstable_by_key(get_location);
    let merge =
        |parts: &[Block]| Block { len: parts.iter().map(|part| part.len).sum(), ..parts[0] };
    blocks.chunk_by(|a, b| get_location(a) == get_location(b)).map(merge).collect()
}

/// Fills each split's quota in turn. `samplers` has one sampler for each distance, easiest first.
fn sample_each_split(
    source: &dyn Source,
    mut samplers: Vec<Sampler>,
    assigner: Option<&SplitAssigner>,
) -> Result<Vec<Subset>> {
    let options = &source.info().options;
    let quotas = Quota::for_each_split(options, samplers.len());
    let requested_rows = quotas.iter().map(Quota::total).fold(0, u64::saturating_add);
    let row_count = requested_rows.min(samplers.iter().map(Sampler::capacity).sum());
    check_memory(row_count, BYTES_PER_ROW, available_memory)?;
    let split_indices = assigner.map_or(0..1, SplitAssigner::needed_splits);
    let (mut exclusion, mut subsets) =
        (SolutionExclusion::new(source, split_indices.end), Vec::new());
    for split_index in split_indices {
        samplers.iter_mut().for_each(Sampler::rewind);
        let context = SamplingContext { source, assigner, exclusion: &exclusion, split_index };
        let by_distance = sample_split(&context, &mut samplers, &quotas[split_index])?;
        let mut candidates = join_distances(by_distance, options.amount);
        if matches!(options.amount, Amount::Uniform(_)) {
            candidates = sort_easiest_first(candidates);
        }
        let members = Members::Selected(candidates);
        exclusion.record_split(&members, split_index)?;
        subsets.push(Subset { split_index, members, quota: Some(quotas[split_index].clone()) });
    }
    Ok(subsets)
}

/// Returns one split's rows at each distance. If they are too few, it raises the rejection limit.
fn sample_split(
    context: &SamplingContext,
    samplers: &mut [Sampler],
    quota: &Quota,
) -> Result<Vec<Vec<Candidate>>> {
    let options = &context.source.info().options;
    let rejection_limits: &[u64] = match quota {
        _ if options.split.is_none() && !options.pack => &[u64::MAX],
        Quota::Spread(_) => &[MAX_CONSECUTIVE_REJECTIONS, EXTENDED_MAX_CONSECUTIVE_REJECTIONS],
        _ => &[EXTENDED_MAX_CONSECUTIVE_REJECTIONS],
    };
    let mut by_distance = Vec::new();
    for &limit in rejection_limits {
        samplers.iter_mut().for_each(|sampler| sampler.max_consecutive_rejections = limit);
        by_distance = match options.pack {
            true => pack::select_levels(context, samplers, quota)?,
            false => fill_quota(context, samplers, quota)?,
        };
        if by_distance.iter().map(|rows| rows.len() as u64).sum::<u64>() >= quota.total() {
            break;
        }
    }
    Ok(by_distance)
}

/// Returns the rows from each sampler. A sampler's true capacity is known only once it is
/// exhausted, so the quota is distributed again until every sampler meets its target.
fn fill_quota(
    context: &SamplingContext,
    samplers: &mut [Sampler],
    quota: &Quota,
) -> Result<Vec<Vec<Candidate>>> {
    loop {
        let targets =
            quota.distribute_rows(&Vec::from_iter(samplers.iter().map(Sampler::capacity)));
        let tasks = samplers.iter_mut().zip(&targets);
        parallel::try_map(tasks, |(sampler, &target)| sampler.fill_to(context, target))?;
        let pairs = || samplers.iter().zip(&targets);
        if pairs().all(|(sampler, &target)| sampler.len() >= target) {
            let take = |(sampler, &target): (&Sampler, &u64)| {
                sampler.iter_selected(0).take(target as usize).collect()
            };
            return Ok(pairs().map(take).collect());
        }
    }
}

/// Joins the rows of all distances: easiest first, unless `amount` is the hardest ones.
fn join_distances<T>(mut by_distance: Vec<Vec<T>>, amount: Amount) -> Vec<T> {
    if matches!(amount, Amount::Hardest(_)) {
        by_distance.reverse();
    }
    concatenate_lists(by_distance)
}

/// Sorts stably by distance, with solved and then unsolvable positions last. Those have no moves,
/// and readers such as polars infer a column's type from the first rows.
pub fn sort_easiest_first(candidates: Vec<Candidate>) -> Vec<Candidate> {
    let mut buckets = BTreeMap::<u32, Vec<Candidate>>::new();
    for candidate in candidates {
        let sort_key = match candidate.distance {
            None => u32::MAX,
            Some(0) => u32::MAX - 1,
            Some(distance) => distance,
        };
        buckets.entry(sort_key).or_default().push(candidate);
    }
    concatenate_lists(buckets.into_values().collect())
}

/// Fails if `row_count` rows do not fit in memory. Small sets skip the call to `get_free_bytes`.
pub fn check_memory(
    row_count: u64,
    bytes_per_row: usize,
    get_free_bytes: impl FnOnce() -> u64,
) -> Result<()> {
    const ALWAYS_AVAILABLE_BYTES: u64 = 1 << 26;
    let bytes = row_count.saturating_mul(bytes_per_row as u64);
    if bytes > ALWAYS_AVAILABLE_BYTES && bytes > get_free_bytes() {
        return Err(create_memory_error(row_count, bytes));
    }
    Ok(())
}

fn create_memory_error(row_count: u64, bytes: u64) -> Error {
    let (row_count, bytes) = (humanize::format_count(row_count), humanize::format_bytes(bytes));
    Error::TooLarge(format!(
        "selecting {row_count} rows needs about {bytes} of memory. Request fewer, or all the \
         instances, which are streamed"
    ))
}
