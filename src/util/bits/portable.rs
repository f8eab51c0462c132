//! Software versions of `pext` and `pdep`. Each suits a different kind of operand.

use super::{low_bits_mask, set_bits};

/// Iterates over the runs of set bits in `mask`, as each one's start and length.
fn find_runs(mask: u64) -> impl Iterator<Item = (usize, u64)> {
    // A run starts at a set bit with a clear bit below it: 01100110 gives 00100010.
    let starts = mask & !(mask << 1);
    set_bits(starts).map(move |start| (start, (mask >> start).trailing_ones().into()))
}

/// `pext` in one iteration per run of `mask`.
// On x86-64, inlining this would take registers from loops that never call it.
#[cfg_attr(target_arch = "x86_64", cold, inline(never))]
pub fn gather_by_runs(value: u64, mask: u64) -> u64 {
    let (mut gathered, mut bit_count) = (0, 0);
    for (start, length) in find_runs(mask) {
        let run = (value >> start) & low_bits_mask(length);
        gathered |= run << bit_count;
        bit_count += length;
    }
    gathered
}

/// `pdep` in one iteration per run of `mask`.
#[cfg_attr(target_arch = "x86_64", cold, inline(never))]
pub fn scatter_by_runs(value: u64, mask: u64) -> u64 {
    let (mut scattered, mut bit_count) = (0, 0);
    for (start, length) in find_runs(mask) {
        let run = (value >> bit_count) & low_bits_mask(length);
        scattered |= run << start;
        bit_count += length;
    }
    scattered
}

/// The table versions split their operands into three chunks of this many bits.
const CHUNK_BITS: usize = 7;
const CHUNK_VALUES: usize = 1 << CHUNK_BITS;
/// The width of the masks that the table versions accept.
pub const SHORT_MASK_BITS: usize = 3 * CHUNK_BITS;

/// The results for one chunk, indexed by mask and then by value.
struct ChunkTables {
    gathered: [[u8; CHUNK_VALUES]; CHUNK_VALUES],
    scattered: [[u8; CHUNK_VALUES]; CHUNK_VALUES],
    bit_counts: [u8; CHUNK_VALUES],
}

static TABLES: ChunkTables = {
    let zeros = [[0; CHUNK_VALUES]; CHUNK_VALUES];
    let mut tables = ChunkTables { gathered: zeros, scattered: zeros, bit_counts: [0; _] };
    let mut index = CHUNK_VALUES;
    while index < CHUNK_VALUES * CHUNK_VALUES {
        let (mask, value) = (index / CHUNK_VALUES, index % CHUNK_VALUES);
        // Handle the lowest bit of the mask, and look up the result for its other bits.
        let (lowest, others) = (mask.trailing_zeros(), mask & (mask - 1));
        tables.gathered[mask][value] =
            tables.gathered[others][value] << 1 | (value >> lowest & 1) as u8;
        tables.scattered[mask][value] =
            tables.scattered[others][value >> 1] | ((value & 1) << lowest) as u8;
        tables.bit_counts[mask] = tables.bit_counts[others] + 1;
        index += 1;
    }
    tables
};

#[inline(always)]
fn get_chunk(word: u64, shift: usize) -> usize {
    (word >> shift) as usize % CHUNK_VALUES
}

/// Branchless `pext` for a `mask` of at most [`SHORT_MASK_BITS`] bits.
#[inline(always)]
pub fn gather_by_table(value: u64, mask: u64) -> u64 {
    let (mut gathered, mut bit_count) = (0, 0);
    for shift in [0, CHUNK_BITS, 2 * CHUNK_BITS] {
        let mask = get_chunk(mask, shift);
        gathered |= u64::from(TABLES.gathered[mask][get_chunk(value, shift)]) << bit_count;
        bit_count += TABLES.bit_counts[mask];
    }
    gathered
}

/// Branchless `pdep` for a `mask` of at most [`SHORT_MASK_BITS`] bits.
#[inline(always)]
pub fn scatter_by_table(value: u64, mask: u64) -> u64 {
    let (mut scattered, mut bit_count) = (0, 0);
    for shift in [0, CHUNK_BITS, 2 * CHUNK_BITS] {
        let mask = get_chunk(mask, shift);
        scattered |= u64::from(TABLES.scattered[mask][get_chunk(value, bit_count)]) << shift;
        bit_count += usize::from(TABLES.bit_counts[mask]);
    }
    scattered
}

#[cfg(test)]
mod tests {
    use super::super::Cpu;
    use super::*;

    #[test]
    fn every_implementation_matches_the_definition() {
        let mut rng = fastrand::Rng::with_seed(1);
        let short_bits = low_bits_mask(SHORT_MASK_BITS as u64);
        let masks: Vec<u64> = (0..2000).map(|_| rng.u64(..)).chain([0, u64::MAX]).collect();
        for mask in masks.into_iter().flat_map(|mask| [mask, mask & short_bits]) {
            let value = rng.u64(..);
            let packed =
                set_bits(mask).enumerate().map(|(to, from)| (value >> from & 1) << to).sum();
            assert_eq!(gather_by_runs(value, mask), packed);
            assert_eq!(Cpu::get().gather(value, mask), packed);
            assert_eq!(scatter_by_runs(packed, mask), value & mask);
            assert_eq!(Cpu::get().scatter(packed, mask), value & mask);
            if mask <= short_bits {
                assert_eq!(gather_by_table(value, mask), packed);
                assert_eq!(scatter_by_table(packed, mask), value & mask);
            }
        }
    }
}
