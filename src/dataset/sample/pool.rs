//! A numbering of the entries to sample from, with random access.

use rayon::slice::ParallelSliceMut;

use crate::dataset::members::map_in_chunks;
use crate::dataset::source::{Block, Candidate, Source};
use crate::error::Result;
use crate::util::parallel;

/// The entries at one distance, or at all distances for a uniform sample.
pub enum Pool {
    /// Blocks of unfiltered entries, each with the number of entries before it.
    Blocks(Vec<(u64, Block)>),
    /// Candidates that have passed the filters.
    Accepted(Vec<Candidate>),
}

impl Pool {
    pub fn from_blocks(blocks: &[Block]) -> Self {
        let mut entry_count = 0;
        let number_block = |&block: &Block| {
            entry_count += block.len;
            (entry_count - block.len, block)
        };
        Self::Blocks(blocks.iter().map(number_block).collect())
    }

    pub fn len(&self) -> u64 {
        match self {
            Self::Blocks(blocks) => blocks.last().map_or(0, |(start, block)| start + block.len),
            Self::Accepted(candidates) => candidates.len() as u64,
        }
    }

    pub fn get_first_distance(&self) -> Option<u32> {
        match self {
            Self::Blocks(blocks) => blocks.first()?.1.distance,
            Self::Accepted(candidates) => candidates.first()?.distance,
        }
    }

    /// Returns the candidate for each of `entry_numbers`, or `None` where it fails the filters.
    pub fn fetch_candidates(
        &self,
        source: &dyn Source,
        entry_numbers: Vec<u64>,
    ) -> Result<Vec<Option<Candidate>>> {
        let blocks = match self {
            Self::Blocks(blocks) => blocks,
            Self::Accepted(all) => {
                return Ok(entry_numbers
                    .iter()
                    .map(|&number| Some(all[number as usize]))
                    .collect());
            }
        };
        // In ascending order, the entries need one scan of each block that has any.
        let mut sorted: Vec<(u64, usize)> = entry_numbers.into_iter().zip(0..).collect();
        sorted.par_sort_unstable();
        let (mut groups, mut rest) = (Vec::new(), sorted.as_slice());
        while let Some(&(first_number, _)) = rest.first() {
            let (start, block) =
                blocks[blocks.partition_point(|&(start, _)| start <= first_number) - 1];
            let group;
            (group, rest) =
                rest.split_at(rest.partition_point(|&(number, _)| number < start + block.len));
            groups.push((start, block, group));
        }
        let fetched = parallel::try_map(groups, |(start, block, group)| {
            let offsets = Vec::from_iter(group.iter().map(|&(number, _)| number - start));
            let indices = source.list_indices(&block, Some(&offsets))?;
            map_in_chunks(&indices, source.info().batch_len(), |&index| {
                source.accept_candidate(&block, index)
            })
        })?;
        let mut candidates = vec![None; sorted.len()];
        for (&(_, output_index), candidate) in sorted.iter().zip(fetched.into_iter().flatten()) {
            candidates[output_index] = candidate;
        }
        Ok(candidates)
    }
}
