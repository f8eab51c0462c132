//! Assigns a slice's blocks to processes round-robin, in *stripes* of several blocks. Most moves
//! change a rank by little, so wide stripes keep most marks local. Each process has many stripes,
//! so the work of every level is balanced.
//!
//! A rank's *address* encodes its owner and its bit offset in the owner's bitmaps. This process's
//! stripes come first, in bitmap order. The next process's stripes start at the next *window* (an
//! aligned range of 2^32 addresses), and so on around the cluster.

use std::sync::atomic::AtomicU64;

use crate::index::{BLOCK_WORDS, VisitedBitmap};

/// The base-2 logarithm of the number of addresses in a window.
pub const WINDOW_BITS: u32 = 32;
const MAX_BLOCKS_PER_STRIPE: u64 = 256;

/// The assignment of blocks to processes, from the point of view of one process.
pub struct Stripes {
    pub process_count: usize,
    process_rank: usize,
    block_count: u64,
    /// The base-2 logarithm of the number of ranks in a stripe.
    rank_bits: u32,
    /// The number of windows that one process's stripes occupy.
    pub windows_per_process: usize,
    /// For each stripe, its addresses minus its ranks.
    offsets: Vec<u64>,
}

impl Stripes {
    pub fn new(block_count: u64, process_rank: usize, process_count: usize) -> Self {
        let blocks_per_stripe = (block_count / (16 * process_count as u64))
            .clamp(1, MAX_BLOCKS_PER_STRIPE)
            .next_power_of_two();
        let (rank_bits, stripe_count) = (
            (blocks_per_stripe * 64 * BLOCK_WORDS as u64).ilog2(),
            block_count.div_ceil(blocks_per_stripe),
        );
        let windows_per_process =
            (stripe_count.div_ceil(process_count as u64) << rank_bits).div_ceil(1 << WINDOW_BITS);
        let offset = |stripe: u64| {
            let (round, owner) = (stripe / process_count as u64, stripe as usize % process_count);
            let relative_owner = ((owner + process_count - process_rank) % process_count) as u64;
            let address =
                ((relative_owner * windows_per_process) << WINDOW_BITS) + (round << rank_bits);
            address.wrapping_sub(stripe << rank_bits)
        };
        let (offsets, windows_per_process) =
            ((0..stripe_count).map(offset).collect(), windows_per_process as usize);
        Self { process_count, process_rank, block_count, rank_bits, windows_per_process, offsets }
    }

    pub fn blocks_per_stripe(&self) -> usize {
        (1 << self.rank_bits) / (64 * BLOCK_WORDS)
    }

    /// Returns the maximum number of stripes that a process owns.
    pub fn round_count(&self) -> usize {
        self.offsets.len().div_ceil(self.process_count)
    }

    /// Iterates over the indexes of the blocks that this process owns.
    pub fn local_blocks(&self) -> impl Iterator<Item = u64> {
        (0..self.block_count).filter(|block| {
            self.get_address(block * 64 * BLOCK_WORDS as u64) < self.addresses_per_process()
        })
    }

    fn get_address(&self, rank: u64) -> u64 {
        rank.wrapping_add(self.offsets[(rank >> self.rank_bits) as usize])
    }

    /// Returns the size of each process's address range. This process's range starts at 0.
    pub fn addresses_per_process(&self) -> u64 {
        (self.windows_per_process as u64) << WINDOW_BITS
    }

    /// Returns the process that owns `window`.
    pub fn get_owner(&self, window: usize) -> usize {
        (self.process_rank + window / self.windows_per_process) % self.process_count
    }

    /// Wraps this process's bitmap `words` for look-ups by rank.
    pub fn get_visited_bitmap<'a>(&'a self, words: &'a [AtomicU64]) -> VisitedBitmap<'a> {
        let offsets = if self.process_count > 1 { &self.offsets[..] } else { &[] };
        VisitedBitmap { words, offsets, stripe_bits: self.rank_bits }
    }
}
