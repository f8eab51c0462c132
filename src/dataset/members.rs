//! The members of one split, and a parallel pass over them in bounded memory.

use std::any::Any;
use std::sync::Arc;

use super::key_set::KeySet;
use super::source::{Batch, Block, Candidate, Instance, Source};
use crate::error::Result;
use crate::util::parallel;
use crate::util::progress::Progress;

/// Batches for each thread in one round of a pass. It bounds the memory in use.
const BATCHES_PER_THREAD: usize = 32;
/// A pass over blocks reports its progress if they have at least this many entries.
const MIN_REPORTED_ENTRIES: u64 = 1 << 20;

/// The instances of one split, or of a whole set.
pub enum Members {
    /// Candidates that are held in memory.
    Selected(Vec<Candidate>),
    /// The entries of `blocks` that pass the filters and, if `keys` is set, are in it.
    Streamed { blocks: Arc<[Block]>, keys: Option<KeySet> },
}

/// The result of one batch, type-erased so that the pass is compiled only once.
type BatchResult = Box<dyn Any + Send>;

impl Members {
    /// Returns the number of members, if it is known without a pass.
    pub fn get_count(&self) -> Option<u64> {
        match self {
            Self::Selected(candidates) => Some(candidates.len() as u64),
            Self::Streamed { blocks, keys: None } => blocks.is_empty().then_some(0),
            Self::Streamed { keys: Some(keys), .. } => Some(keys.len()),
        }
    }

    /// Returns the members whose keys are in `keys`, which must be keys of members.
    pub fn restrict_to(&self, keys: KeySet) -> Self {
        match self {
            Self::Selected(candidates) => {
                let is_kept = |candidate: &&Candidate| keys.contains(candidate.key);
                Self::Selected(candidates.iter().filter(is_kept).copied().collect())
            }
            Self::Streamed { blocks, .. } => {
                Self::Streamed { blocks: blocks.clone(), keys: Some(keys) }
            }
        }
    }

    /// Calls `produce` on each member in parallel, and `consume` on the results in order.
    pub fn map_instances<T: Send + 'static>(
        &self,
        source: &dyn Source,
        produce: &(dyn Fn(&Candidate, &dyn Instance) -> Result<T> + Sync),
        consume: &mut dyn FnMut(T),
    ) -> Result<()> {
        let produce_batch = |batch: Batch| {
            let candidates = batch.to_candidates(source)?;
            candidates
                .iter()
                .map(|candidate| produce(candidate, &*source.load_instance(candidate)?))
                .collect()
        };
        self.map_batches(source, &produce_batch, &mut |results: Vec<T>| {
            results.into_iter().for_each(&mut *consume);
            Ok(())
        })
    }

    /// Calls `produce` on each batch of members in parallel, and `consume` on the results in order.
    pub fn map_batches<T: Send + 'static>(
        &self,
        source: &dyn Source,
        produce: &(dyn Fn(Batch) -> Result<T> + Sync),
        consume: &mut dyn FnMut(T) -> Result<()>,
    ) -> Result<()> {
        self.run_pass(source, &|batch| Ok(Box::new(produce(batch)?)), &mut |result| {
            consume(*result.downcast().expect("`produce` returned this type"))
        })
    }

    /// Runs in rounds: the thread pool produces one round while this thread consumes the previous.
    fn run_pass(
        &self,
        source: &dyn Source,
        produce: &(dyn Fn(Batch) -> Result<BatchResult> + Sync),
        consume: &mut dyn FnMut(BatchResult) -> Result<()>,
    ) -> Result<()> {
        let (reporter, batch_len) = (&source.info().reporter, source.info().batch_len());
        let round_len = batch_len * BATCHES_PER_THREAD * rayon::current_num_threads();
        let produce_all = |batches: Vec<Batch>| parallel::try_map(batches, produce);
        let produce_selected = |candidates: &[Candidate]| {
            produce_all(candidates.chunks(batch_len).map(Batch::Accepted).collect())
        };
        let mut pending = Vec::new();
        let mut run_round = |produce_round: &(dyn Fn() -> Result<Vec<BatchResult>> + Sync)| {
            reporter.cancel.check()?;
            let (mut results, mut produced, mut consumed) = (Vec::new(), Ok(()), Ok(()));
            parallel::run_concurrently(
                &mut || {
                    produced = source.run_guarded(&mut || produce_round().map(|new| results = new))
                },
                &mut || consumed = pending.drain(..).try_for_each(&mut *consume),
            );
            pending = results;
            consumed.and(produced)
        };
        match self {
            Self::Selected(candidates) => {
                for round in candidates.chunks(round_len) {
                    run_round(&|| produce_selected(round))?;
                }
            }
            Self::Streamed { blocks, keys } => {
                let produce_block = |block: &Block| match keys {
                    None => {
                        let indices = source.list_indices(block, None)?;
                        let batches = indices.chunks(batch_len);
                        produce_all(
                            batches.map(|indices| Batch::Unfiltered(block, indices)).collect(),
                        )
                    }
                    Some(keys) => {
                        let mut candidates = block.list_candidates(source)?;
                        candidates.retain(|candidate| keys.contains(candidate.key));
                        produce_selected(&candidates)
                    }
                };
                for round in group_blocks(blocks, round_len as u64) {
                    run_round(&|| parallel::try_map(round, produce_block).map(concatenate_lists))?;
                    report_blocks_done(source, round);
                }
            }
        }
        pending.into_iter().try_for_each(consume)
    }
}

/// Reports the start of a long scan of `blocks`, and its end when the result is dropped.
pub fn start_scan<'a>(source: &'a dyn Source, blocks: &[Block]) -> Option<impl Drop + use<'a>> {
    let positions = blocks.iter().map(|block| block.len).sum();
    let start = Progress::Started { table: "instances", positions };
    (positions >= MIN_REPORTED_ENTRIES).then(|| source.info().reporter.start_task(start))
}

/// Advances the progress that [`start_scan`] began.
pub fn report_blocks_done(source: &dyn Source, blocks: &[Block]) {
    let positions = blocks.iter().map(|block| block.len).sum();
    source.info().reporter.report(Progress::Advanced { positions, depth: None });
}

/// Divides `blocks` into consecutive groups that each end once they have `min_entries` entries.
fn group_blocks(mut blocks: &[Block], min_entries: u64) -> impl Iterator<Item = &[Block]> {
    std::iter::from_fn(move || {
        let mut entry_count = 0;
        let completes_group = |block: &Block| {
            entry_count += block.len;
            entry_count >= min_entries
        };
        let last = blocks.iter().position(completes_group).or(blocks.len().checked_sub(1))?;
        blocks.split_off(..=last)
    })
}

/// Maps `items` in parallel, with `chunk_len` of them in each task.
pub fn map_in_chunks<I: Sync, T: Send>(
    items: &[I],
    chunk_len: usize,
    map: impl Fn(&I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let map_chunk = |chunk: &[I]| {
        let mut results = Vec::with_capacity(chunk.len());
        for item in chunk {
            results.push(map(item)?);
        }
        Ok(results)
    };
    parallel::try_map(items.chunks(chunk_len), map_chunk).map(concatenate_lists)
}

/// Joins vectors without cloning their items.
pub fn concatenate_lists<T>(lists: Vec<Vec<T>>) -> Vec<T> {
    let mut all = Vec::with_capacity(lists.iter().map(Vec::len).sum());
    lists.into_iter().for_each(|mut list| all.append(&mut list));
    all
}
