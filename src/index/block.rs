//! Blocks of ranks, and the codes in which a block stores distances.

use std::ops::Range;

/// The number of 64-rank words in a block, which is the unit of packing, checksums and work.
pub const BLOCK_WORDS: usize = 1024;

/// Returns the word indexes of `block`, in a slice of `size` ranks.
pub fn block_word_range(block: u64, size: u64) -> Range<u64> {
    let first = block * BLOCK_WORDS as u64;
    first..size.div_ceil(64).min(first + BLOCK_WORDS as u64)
}

/// Returns the stored code for `distance`. Zero means unsolvable, so a new block needs no bits.
pub fn encode_distance(distance: Option<u32>) -> u32 {
    distance.map_or(0, |distance| distance + 1)
}

/// Inverts [`encode_distance`].
#[inline(always)]
pub fn decode_distance(code: u32) -> Option<u32> {
    code.checked_sub(1)
}

/// A finished block, as the search passes it to the table writer.
pub struct PackedBlock {
    /// The bit planes, interleaved: for each word of ranks, one word per code bit, lowest bit
    /// first.
    pub words: Vec<u64>,
    pub code_counts: Vec<CodeCount>,
}

/// The number of ranks in one block that have one code and belong to one part.
#[derive(Clone, Copy, Debug)]
pub struct CodeCount {
    pub code: u32,
    pub part: u8,
    pub ranks: u32,
    /// The sum of those ranks' weights.
    pub positions: u32,
}
