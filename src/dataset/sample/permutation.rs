//! A random permutation of any length, in constant memory.

use std::ops::Range;

use crate::util::bits::low_bits_mask;
use crate::util::parallel;
use crate::util::rng::{SplitMix64, mix64};

const ROUND_COUNT: usize = 8;
/// A network on fewer bits makes some permutations likelier than others.
const MIN_HALF_BITS: u32 = 4;

/// A seeded permutation of `0..len`: a Feistel network over the next power of four, with cycle
/// walking. It is implemented here so that no dependency update can change a seed's output.
pub struct RandomPermutation {
    len: u64,
    half_bits: u32,
    round_keys: [u64; ROUND_COUNT],
}

impl RandomPermutation {
    /// Each `stream` of one `seed` gives an independent permutation.
    pub fn new(len: u64, seed: u64, stream: u64) -> Self {
        let mut key = mix64(mix64(seed) ^ stream);
        let round_keys = std::array::from_fn(|_| {
            key = SplitMix64::from_state(key).next_u64();
            key
        });
        let half_bits = len.next_power_of_two().ilog2().div_ceil(2).max(MIN_HALF_BITS);
        Self { len, half_bits, round_keys }
    }

    /// Returns the elements at `indices`, computed in parallel.
    pub fn get_range(&self, indices: Range<u64>) -> Vec<u64> {
        const TASK_LEN: u64 = 4096;
        let get_chunk = |start: u64| {
            Vec::from_iter((start..indices.end.min(start + TASK_LEN)).map(|index| self.get(index)))
        };
        parallel::map(indices.clone().step_by(TASK_LEN as usize), get_chunk).concat()
    }

    /// Returns the element at `index`, which must be less than the length.
    fn get(&self, index: u64) -> u64 {
        let (mask, mut value) = (low_bits_mask(self.half_bits.into()), index);
        loop {
            let (mut left, mut right) = (value >> self.half_bits, value & mask);
            for key in self.round_keys {
                (left, right) = (right, left ^ mix64(right ^ key) & mask);
            }
            value = left << self.half_bits | right;
            if value < self.len {
                return value;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn is_a_permutation() {
        for len in [1, 2, 3, 255, 256, 257, 5000] {
            let mut elements = RandomPermutation::new(len, 7, len).get_range(0..len);
            elements.sort_unstable();
            assert!(elements.into_iter().eq(0..len));
        }
    }

    #[test]
    fn first_pair_is_uniform() {
        let mut counts = [[0; 5]; 5];
        for seed in 0..20_000 {
            let permutation = RandomPermutation::new(5, seed, 0);
            counts[permutation.get(0) as usize][permutation.get(1) as usize] += 1;
        }
        // Each of the 20 pairs has a mean of 1000 and a standard deviation of 31.
        let near_mean = counts.as_flattened().iter().filter(|count| (870..1130).contains(*count));
        assert_eq!(near_mean.count(), 20);
    }
}
