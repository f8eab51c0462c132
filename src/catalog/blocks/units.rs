//! The ways to put units (1x1 pieces) on the free cells of a skeleton.

use std::ops::RangeInclusive;

use crate::util::bits::set_bits;

pub(super) const CHUNK_WORDS: usize = 4;

/// A bit for each of as many subsets as one vector instruction handles.
pub(super) type Chunk = [u64; CHUNK_WORDS];

/// Subsets of a skeleton's free cells, where bit `n` stands for the n-th free cell.
///
/// They are in increasing order. A move adds a constant to a subset or renumbers its cells in
/// order, so it preserves the order of subsets.
pub(super) struct UnitSubsets {
    pub subsets: Vec<u32>,
    /// For each chunk, a bit for each subset that exists.
    valid: Vec<Chunk>,
    /// For each chunk and each free cell, a bit for each subset that leaves the cell empty.
    empty_planes: Vec<Vec<Chunk>>,
}

impl UnitSubsets {
    /// Groups the subsets of `free_count` cells that have any of `unit_counts` members.
    ///
    /// No move changes the count of units, so each group gets a graph of its own, which bounds the
    /// memory in use. Consecutive counts share a group as long as they fit in one word.
    pub fn list_groups(free_count: usize, unit_counts: RangeInclusive<u32>) -> Vec<Self> {
        let mut by_count = vec![Vec::new(); free_count + 1];
        for subset in
            (0..1u32 << free_count).filter(|bits| unit_counts.contains(&bits.count_ones()))
        {
            by_count[subset.count_ones() as usize].push(subset);
        }
        let mut groups: Vec<Vec<u32>> = Vec::new();
        for subsets in by_count.into_iter().filter(|subsets| !subsets.is_empty()) {
            match groups.last_mut() {
                Some(group) if group.len() + subsets.len() <= 64 => group.extend(subsets),
                _ => groups.push(subsets),
            }
        }
        groups.into_iter().map(|subsets| Self::new(free_count, subsets)).collect()
    }

    fn new(free_count: usize, mut subsets: Vec<u32>) -> Self {
        subsets.sort_unstable();
        let chunk_count = subsets.len().div_ceil(64 * CHUNK_WORDS);
        let mut valid = vec![Chunk::default(); chunk_count];
        let mut empty_planes = vec![vec![Chunk::default(); free_count]; chunk_count];
        for (index, &subset) in subsets.iter().enumerate() {
            let (chunk, word) = (index / (64 * CHUNK_WORDS), index / 64 % CHUNK_WORDS);
            let bit = 1 << (index % 64);
            valid[chunk][word] |= bit;
            for cell in set_bits(u64::from(!subset & ((1 << free_count) - 1))) {
                empty_planes[chunk][cell][word] |= bit;
            }
        }
        Self { subsets, valid, empty_planes }
    }

    #[inline(always)]
    pub fn word_count(&self) -> usize {
        self.subsets.len().div_ceil(64)
    }

    /// A bit for each subset that exists in `word`.
    #[inline(always)]
    pub fn get_valid(&self, word: usize) -> u64 {
        self.valid.as_flattened()[word]
    }

    /// Each chunk's subsets, and for each free cell those of them that leave it empty.
    #[inline(always)]
    pub fn list_chunks(&self) -> impl Iterator<Item = (Chunk, &[Chunk])> {
        self.valid.iter().copied().zip(self.empty_planes.iter().map(Vec::as_slice))
    }
}
