//! How many ranks each block has at each distance. It gives the histogram, and lets an export
//! find the k-th position at a distance without a scan.

use std::collections::BTreeMap;

use crate::index::CodeCount;
use crate::util::bits::Words;

/// The low bits of a block's word, which hold its count of ranks.
const RANK_BITS: u32 = 24;

/// The ranks of a slice that have one code and lie in one part.
#[derive(Debug, PartialEq, Eq)]
pub struct CensusEntry {
    pub code: u32,
    pub part: u8,
    pub positions: u64,
    /// The blocks that have any, ascending.
    pub blocks: Vec<BlockCount>,
}

/// How many of an entry's ranks one block has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockCount {
    pub block: u64,
    pub ranks: u32,
}

/// Groups each block's counts into entries, sorted by code and then by part.
pub fn build_census(blocks: impl IntoIterator<Item = Vec<CodeCount>>) -> Vec<CensusEntry> {
    let mut entries = BTreeMap::new();
    for (block, code_counts) in (0..).zip(blocks) {
        for CodeCount { code, part, ranks, positions } in code_counts {
            let empty = CensusEntry { code, part, positions: 0, blocks: Vec::new() };
            let entry = entries.entry((code, part)).or_insert(empty);
            entry.positions += u64::from(positions);
            entry.blocks.push(BlockCount { block, ranks });
        }
    }
    entries.into_values().collect()
}

/// The census as the file stores it.
pub fn encode_census(entries: &[CensusEntry]) -> Vec<u64> {
    let mut words = Vec::new();
    for CensusEntry { code, part, positions, blocks } in entries {
        words.extend([u64::from(*code) << 8 | u64::from(*part), *positions, blocks.len() as u64]);
        words.extend(blocks.iter().map(|it| it.block << RANK_BITS | u64::from(it.ranks)));
    }
    words
}

/// Reads the census of a slice that spans `size` ranks in `blocks` blocks.
pub fn decode_census(words: &Words, size: u64, blocks: u64) -> Option<Vec<CensusEntry>> {
    let mut words = words.iter();
    let mut entries = Vec::new();
    while let Some(key) = words.next() {
        let (positions, count) = (words.next()?, words.next()?);
        let read_block_count = |_| {
            let word = words.next()?;
            let ranks = word as u32 & ((1 << RANK_BITS) - 1);
            (word >> RANK_BITS < blocks).then_some(BlockCount { block: word >> RANK_BITS, ranks })
        };
        let counts = (0..count).map(read_block_count).collect::<Option<_>>()?;
        // No distance reaches the number of ranks, and every weight fits in a byte.
        let code = u32::try_from(key >> 8).ok().filter(|&code| u64::from(code) <= size)?;
        let positions = (positions >> 8 <= size).then_some(positions)?;
        entries.push(CensusEntry { code, part: key as u8, positions, blocks: counts });
    }
    Some(entries)
}
