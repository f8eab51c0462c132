//! Seeded pseudo-random numbers. The generator is implemented here so that no dependency update
//! can change the output for a seed.

/// SplitMix64's finalizer: a bijection on `u64` in which every input bit affects every output bit.
#[inline(always)]
pub fn mix64(mut word: u64) -> u64 {
    word = (word ^ word >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    word = (word ^ word >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    word ^ word >> 31
}

/// The SplitMix64 generator: a counter with an odd increment, passed through [`mix64`].
#[derive(Clone, Debug)]
pub struct SplitMix64 {
    state: u64,
}

impl SplitMix64 {
    /// 2^64 divided by the golden ratio. It is odd, so the state visits every value.
    const INCREMENT: u64 = 0x9E37_79B9_7F4A_7C15;

    /// Creates a generator from the hash of `seed`, so that related seeds give unrelated streams.
    pub fn from_seed(seed: u64) -> Self {
        Self::from_state(mix64(seed))
    }

    /// Creates a generator whose counter starts at `state`, which should already be a hash.
    pub fn from_state(state: u64) -> Self {
        Self { state }
    }

    /// The counter, from which [`from_state`](Self::from_state) continues the stream.
    pub fn state(&self) -> u64 {
        self.state
    }

    /// Returns the next 64 random bits.
    pub fn next_u64(&mut self) -> u64 {
        self.state = self.state.wrapping_add(Self::INCREMENT);
        mix64(self.state)
    }

    /// Returns a number in `0..bound`, or 0 if `bound` is 0. `bound` must be at most 2^32.
    pub fn next_below(&mut self, bound: usize) -> usize {
        // The top 32 bits are a fixed-point fraction in [0, 1), which scales `bound`.
        (((self.next_u64() >> 32) * bound as u64) >> 32) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stream_matches_the_reference_implementation() {
        let mut rng = SplitMix64::from_state(0);
        let expected = [0xE220_A839_7B1D_CDAF, 0x6E78_9E6A_A1B9_65F4, 0x06C4_5D18_8009_454F];
        assert_eq!(expected.map(|_| rng.next_u64()), expected);
    }
}
