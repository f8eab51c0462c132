//! Bit manipulation.

mod cpu;
mod mask;
mod permutation;
mod portable;
pub mod subsets;
mod words;
mod worklist;

pub use cpu::{Cpu, prefetch};
pub use mask::Mask;
pub use permutation::Permutation;
pub use words::Words;
pub use worklist::{Worklist, filter_values};

/// Iterates over the indexes of the set bits of `mask`, in ascending order.
#[inline(always)]
pub fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let index = (mask != 0).then(|| lowest_bit(mask))?;
            mask &= mask - 1;
            Some(index)
        },
    )
}

/// Returns the index of the lowest set bit of `mask`, or 64 if it is zero.
#[inline(always)]
pub fn lowest_bit(mask: u64) -> usize {
    mask.trailing_zeros() as usize
}

/// Returns a mask of the lowest `count` bits, or of all 64 if `count` is larger.
#[inline(always)]
pub const fn low_bits_mask(count: u64) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

/// Returns the mask in which the bits at `indexes` are set.
pub fn mask_from_bits(indexes: impl IntoIterator<Item = usize>) -> u64 {
    indexes.into_iter().fold(0, |mask, index| mask | 1 << index)
}

/// Returns a mask in which bit `i` is set if `a[i] == b[i]`.
#[inline(always)]
pub fn compare_bytes(a: [u8; 32], b: [u8; 32]) -> u64 {
    let mut flags = [0; 32];
    for index in 0..32 {
        flags[index] = u8::from(a[index] == b[index]);
    }
    // Without this barrier, the compiler compares one byte at a time instead of using SIMD.
    let flags = std::hint::black_box(flags);
    // Eight flags are bits 0, 8, 16... of a word. The multiplication is a sum of shifts that moves
    // them into the top byte.
    let pack_flags = |flag_bytes: &[u8; 8]| {
        u64::from_le_bytes(*flag_bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56
    };
    flags.as_chunks().0.iter().rev().fold(0, |bits, flag_bytes| bits << 8 | pack_flags(flag_bytes))
}

/// Returns a mask in which bit `i` is set if `words[i]` is not zero, for the first 64 words.
#[inline(always)]
pub fn nonzero_words_mask(words: &[u64]) -> u64 {
    let mut mask = 0;
    for (index, &word) in words.iter().take(64).enumerate() {
        mask |= u64::from(word != 0) << index;
    }
    mask
}
