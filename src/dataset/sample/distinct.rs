//! Finds the hardest instance of each family.

use rustc_hash::FxHashSet;

use crate::dataset::Amount;
use crate::dataset::members::{concatenate_lists, map_in_chunks, report_blocks_done, start_scan};
use crate::dataset::source::{Block, Candidate, Source};
use crate::dataset::split::SplitAssigner;
use crate::error::Result;
use crate::util::parallel;

/// Bounds the memory, since many blocks may each have most of the families.
const BLOCKS_PER_ROUND: usize = 256;

/// A candidate with the hash of its family.
type FamilyMember = (u64, Candidate);

/// Scans `blocks`, which are sorted by distance, from the last. The result is easiest first.
///
/// Among equally hard instances the least canonical state wins, so the seed has no effect.
/// Instances that `assigner` leaves out of every split are skipped.
pub fn find_hardest_of_each_family(
    source: &dyn Source,
    blocks: &[Block],
    assigner: Option<&SplitAssigner>,
) -> Result<Vec<Candidate>> {
    let (info, _progress) = (source.info(), start_scan(source, blocks));
    let sufficient_count = match info.options.amount {
        Amount::Hardest(count) if assigner.is_none() && !info.options.pack => count,
        _ => u64::MAX,
    };
    let (mut seen_families, mut by_distance) = (FxHashSet::default(), Vec::new());
    for distance_blocks in blocks.chunk_by(|a, b| a.distance == b.distance).rev() {
        let label_if_new = |candidate: &Candidate| {
            let instance = source.load_instance(candidate)?;
            let family = instance.compute_family_hash()?;
            let is_skipped = seen_families.contains(&family)
                || assigner.map_or(Ok(false), |assigner| assigner.omits_instance(&*instance))?;
            Ok((!is_skipped).then_some((family, *candidate)))
        };
        let scan_block = |block: &Block| -> Result<Vec<FamilyMember>> {
            info.reporter.cancel.check()?;
            let members =
                map_in_chunks(&block.list_candidates(source)?, info.batch_len(), label_if_new)?;
            Ok(keep_least_of_each_family(source, members.into_iter().flatten().collect()))
        };
        let mut hardest = Vec::new();
        for round in distance_blocks.chunks(BLOCKS_PER_ROUND) {
            hardest.append(&mut concatenate_lists(parallel::try_map(round, scan_block)?));
            hardest = keep_least_of_each_family(source, hardest);
            report_blocks_done(source, round);
        }
        seen_families.extend(hardest.iter().map(|&(family, _)| family));
        by_distance.push(Vec::from_iter(hardest.into_iter().map(|(_, candidate)| candidate)));
        if seen_families.len() as u64 >= sufficient_count {
            break;
        }
    }
    by_distance.reverse();
    Ok(concatenate_lists(by_distance))
}

/// Sorts `members` by canonical state, and keeps the first of each family.
fn keep_least_of_each_family(source: &dyn Source, members: Vec<FamilyMember>) -> Vec<FamilyMember> {
    let order = source.order_by_state(&mut members.iter().map(|(_, candidate)| candidate));
    let mut families = FxHashSet::default();
    order
        .into_iter()
        .map(|index| members[index])
        .filter(|&(family, _)| families.insert(family))
        .collect()
}
