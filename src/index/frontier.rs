//! The input of one backward step.

use crate::util::bits::{Cpu, nonzero_words_mask, set_bits};

/// One block of the bitmap of the ranks that were found at the previous depth.
#[derive(Clone, Copy, Debug)]
pub struct Frontier<'a> {
    /// The index of the first word. Bit `b` of word `w` represents rank `64 * w + b`.
    pub first_word: u64,
    /// The bitmap.
    pub words: &'a [u64],
}

impl Frontier<'_> {
    /// The maximum length of a batch in [`for_each_batch`](Self::for_each_batch).
    pub(crate) const BATCH: usize = 256;

    /// Calls `visit` with the index and the bits of each nonzero word.
    #[inline(always)]
    pub fn for_each_word(self, mut visit: impl FnMut(u64, u64)) {
        for (first, words) in (self.first_word..).step_by(64).zip(self.words.chunks(64)) {
            for offset in set_bits(nonzero_words_mask(words)) {
                visit(first + offset as u64, words[offset]);
            }
        }
    }

    /// Calls `visit` with each rank, in ascending order.
    #[inline(always)]
    pub fn for_each_rank(self, mut visit: impl FnMut(u64)) {
        self.for_each_word(
            #[inline(always)]
            |word, bits| {
                for bit in set_bits(bits) {
                    visit(word * 64 + bit as u64);
                }
            },
        );
    }

    /// Calls `visit` with batches of at most [`Self::BATCH`] ranks, in ascending order.
    #[inline(always)]
    pub(crate) fn for_each_batch(self, mut visit: impl FnMut(&[u64])) {
        let (mut ranks, mut len) = ([0; Self::BATCH], 0);
        self.for_each_word(
            #[inline(always)]
            |word, mut bits| {
                if len + 64 > Self::BATCH {
                    visit(&ranks[..std::mem::take(&mut len)]);
                }
                // Always writing groups of eight lets most words finish in one iteration.
                let count = bits.count_ones() as usize;
                let groups = ranks[len..][..64].as_chunks_mut::<8>().0;
                for group in groups.iter_mut().take(count.div_ceil(8)) {
                    for rank in group {
                        *rank = 64 * word + u64::from(bits.trailing_zeros());
                        bits &= bits.wrapping_sub(1);
                    }
                }
                len += count;
            },
        );
        visit(&ranks[..len]);
    }

    /// Returns the lowest rank in the frontier that is at least `from`.
    #[inline(always)]
    pub(crate) fn next_rank(self, from: u64) -> Option<u64> {
        let mut offset = (from / 64 - self.first_word) as usize;
        let mut bits = self.words.get(offset)? & u64::MAX << (from % 64);
        while bits == 0 {
            offset += 1;
            bits = *self.words.get(offset)?;
        }
        Some(64 * (self.first_word + offset as u64) + u64::from(bits.trailing_zeros()))
    }

    /// Returns the bits of ranks `rank..rank + 64`. Ranks outside this block give zero bits.
    #[inline(always)]
    pub(crate) fn bits_from(self, rank: u64) -> u64 {
        let offset = (rank / 64).wrapping_sub(self.first_word) as usize;
        let word = |offset: usize| u128::from(self.words.get(offset).copied().unwrap_or(0));
        ((word(offset.wrapping_add(1)) << 64 | word(offset)) >> (rank % 64)) as u64
    }

    /// Returns the number of ranks in the frontier.
    pub(crate) fn count_ranks(self) -> u64 {
        Cpu::get().dispatch_kernel(
            #[inline(always)]
            || self.words.iter().map(|bits| u64::from(bits.count_ones())).sum(),
        )
    }

    /// Returns the indexes of the words in this block.
    pub(crate) fn word_range(self) -> std::ops::Range<u64> {
        self.first_word..self.first_word + self.words.len() as u64
    }

    /// Returns the part of the frontier whose word indexes are in `words`.
    pub(crate) fn restrict_to(self, words: std::ops::Range<u64>) -> Self {
        let clamp_offset =
            |word: u64| (word.saturating_sub(self.first_word) as usize).min(self.words.len());
        let (start, end) = (clamp_offset(words.start), clamp_offset(words.end));
        Self { first_word: self.first_word + start as u64, words: &self.words[start..end] }
    }
}
