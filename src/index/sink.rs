//! The output of one backward step: it batches predecessors and filters out the visited ones.

use std::hint::select_unpredictable;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::util::bits::{Cpu, prefetch};

/// A word index, and the bits to set in that word.
pub(crate) type WordUpdate = [u64; 2];

/// Predecessors that were not set in the visited bitmap, addressed within [`VisitedBitmap::words`].
pub(crate) enum UnvisitedBatch<'a> {
    Ranks(&'a mut [u64]),
    Words(&'a mut [WordUpdate]),
}

#[cfg(test)]
impl UnvisitedBatch<'_> {
    pub fn ranks(self) -> Vec<u64> {
        let ranks = |&[word, bits]: &WordUpdate| {
            crate::util::bits::set_bits(bits).map(move |bit| 64 * word + bit as u64)
        };
        match self {
            Self::Ranks(ranks) => ranks.to_vec(),
            Self::Words(marks) => marks.iter().flat_map(ranks).collect(),
        }
    }
}

/// This process's part of the bitmap of visited ranks. A rank's *address* is its bit offset in
/// `words`, which equals the rank unless the search is distributed.
#[derive(Clone, Copy, Default)]
pub(crate) struct VisitedBitmap<'a> {
    pub words: &'a [AtomicU64],
    /// In a distributed search: for each stripe, its addresses minus its ranks. The addresses of
    /// other processes' stripes are out of bounds. Otherwise empty.
    pub offsets: &'a [u64],
    /// The base-2 logarithm of the number of ranks in a stripe.
    pub stripe_bits: u32,
}

impl VisitedBitmap<'_> {
    #[inline(always)]
    fn get_address<const STRIPED: bool>(self, rank: u64) -> u64 {
        let offset = if STRIPED { self.offsets[(rank >> self.stripe_bits) as usize] } else { 0 };
        rank.wrapping_add(offset)
    }

    /// Returns the word that contains `address`, or a zero word if that is out of bounds.
    #[inline(always)]
    fn get_word(&self, address: u64) -> &AtomicU64 {
        static ZERO: AtomicU64 = AtomicU64::new(0);
        let word = self.words.get((address / 64) as usize);
        select_unpredictable(word.is_some(), word.unwrap_or(&ZERO), &ZERO)
    }

    #[inline(always)]
    fn prefetch(self, rank: u64) {
        match self.offsets {
            [] => prefetch(self.words.as_ptr().wrapping_add(rank as usize / 64)),
            _ => prefetch(self.get_word(self.get_address::<true>(rank))),
        }
    }

    /// Moves the unvisited `ranks` to the front, as addresses, and returns their count.
    #[inline(always)]
    fn retain_unvisited_ranks<const STRIPED: bool>(self, ranks: &mut [u64]) -> usize {
        let mut len = 0;
        for index in 0..ranks.len() {
            let address = self.get_address::<STRIPED>(ranks[index]);
            ranks[len] = address;
            len += (!self.get_word(address).load(Relaxed) >> (address % 64) & 1) as usize;
        }
        len
    }

    /// Clears the visited bits of `marks`, moves the nonempty marks to the front with their words
    /// as addresses, and returns their count.
    #[inline(always)]
    fn retain_unvisited_marks<const STRIPED: bool>(self, marks: &mut [WordUpdate]) -> usize {
        // In this separate loop no iteration depends on a load, so the cache misses overlap.
        for [word, bits] in marks.iter_mut() {
            let address = self.get_address::<STRIPED>(64 * *word);
            (*word, *bits) = (address / 64, *bits & !self.get_word(address).load(Relaxed));
        }
        let mut len = 0;
        for index in 0..marks.len() {
            let mark = marks[index];
            marks[len] = mark;
            len += usize::from(mark[1] != 0);
        }
        len
    }
}

/// Collects the predecessors of a frontier.
pub struct Sink<'a> {
    ranks: [u64; Sink::RANK_CAPACITY + Sink::MAX_GROUP],
    ranks_len: usize,
    /// The length of the prefix of `ranks` that has already been filtered.
    unvisited_len: usize,
    marks: [WordUpdate; Sink::MARK_CAPACITY],
    marks_len: usize,
    visited: VisitedBitmap<'a>,
    deliver: &'a mut dyn FnMut(UnvisitedBatch<'_>),
}

impl<'a> Sink<'a> {
    /// Marks and ranks are batched so that their cache misses overlap. Both buffers fit in the L1
    /// cache.
    const MARK_CAPACITY: usize = 512;
    const RANK_CAPACITY: usize = 1024;
    /// The maximum length of the array that [`mark_first`](Self::mark_first) takes.
    const MAX_GROUP: usize = 8;

    /// Calls `fill` with a new sink, and passes whatever it marks outside `visited` to `deliver`.
    pub(crate) fn with(
        visited: VisitedBitmap<'a>,
        deliver: &'a mut dyn FnMut(UnvisitedBatch<'_>),
        fill: impl FnOnce(&mut Self),
    ) {
        let mut sink = Self {
            ranks: [0; _],
            ranks_len: 0,
            unvisited_len: 0,
            marks: [[0; 2]; _],
            marks_len: 0,
            visited,
            deliver,
        };
        fill(&mut sink);
        sink.flush_ranks(0);
        sink.flush_marks();
    }

    /// Marks one rank.
    #[inline(always)]
    pub fn mark(&mut self, rank: u64) {
        self.visited.prefetch(rank);
        self.mark_first(1, [rank]);
    }

    /// Marks `ranks[..count]`. To avoid a branch, the whole array is written, and the next call
    /// overwrites the excess.
    #[inline(always)]
    pub(crate) fn mark_first<const N: usize>(&mut self, count: usize, ranks: [u64; N]) {
        const { assert!(N <= Sink::MAX_GROUP) };
        self.ranks[self.ranks_len % Self::RANK_CAPACITY..][..N].copy_from_slice(&ranks);
        self.ranks_len += count;
        if self.ranks_len >= Self::RANK_CAPACITY {
            self.flush_ranks(Self::RANK_CAPACITY / 3);
        }
    }

    /// Marks rank `64 * word + b` for each set bit `b` of `bits`.
    #[inline(always)]
    pub fn mark_word(&mut self, word: u64, bits: u64) {
        self.marks[self.marks_len % Self::MARK_CAPACITY] = [word, bits];
        self.marks_len += usize::from(bits != 0);
        if self.marks_len == Self::MARK_CAPACITY {
            self.flush_marks();
        }
    }

    /// Marks `rank + b` for each set bit `b` of a short `bitmap`. `rank` need not be aligned to a
    /// word.
    #[inline(always)]
    pub(crate) fn mark_from(&mut self, rank: u64, bitmap: &[u64]) {
        if self.marks_len + bitmap.len() + 1 >= Self::MARK_CAPACITY {
            self.flush_marks();
        }
        let (mut len, mut word, mut carry) = (self.marks_len, rank / 64, 0);
        self.visited.prefetch(rank);
        // Each word is shifted into alignment, and its overflow is carried into the next word.
        let mut push = |bits: u64| {
            let shifted = bits << (rank % 64) | carry;
            self.marks[len % Self::MARK_CAPACITY] = [word, shifted];
            len += usize::from(shifted != 0);
            (word, carry) = (word + 1, bits >> 1 >> (63 - rank % 64));
        };
        for &bits in bitmap {
            push(bits);
        }
        push(0);
        self.marks_len = len;
    }

    /// Drops the visited ranks, and delivers the rest if there are more than `threshold`.
    #[cold]
    #[inline(never)]
    fn flush_ranks(&mut self, threshold: usize) {
        let (visited, ranks) = (self.visited, &mut self.ranks[self.unvisited_len..self.ranks_len]);
        self.unvisited_len += Cpu::get().dispatch_kernel(
            #[inline(always)]
            move || match visited.offsets {
                [] => visited.retain_unvisited_ranks::<false>(ranks),
                _ => visited.retain_unvisited_ranks::<true>(ranks),
            },
        );
        if self.unvisited_len > threshold {
            (self.deliver)(UnvisitedBatch::Ranks(
                &mut self.ranks[..std::mem::take(&mut self.unvisited_len)],
            ));
        }
        self.ranks_len = self.unvisited_len;
    }

    /// Drops the visited bits of the buffered marks, and delivers the rest.
    #[cold]
    #[inline(never)]
    fn flush_marks(&mut self) {
        let marks = &mut self.marks[..std::mem::take(&mut self.marks_len)];
        let unvisited_count = match self.visited.offsets {
            [] => self.visited.retain_unvisited_marks::<false>(marks),
            _ => self.visited.retain_unvisited_marks::<true>(marks),
        };
        if unvisited_count > 0 {
            (self.deliver)(UnvisitedBatch::Words(&mut marks[..unvisited_count]));
        }
    }
}
