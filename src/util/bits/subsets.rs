//! Ranks and unranks subsets of a fixed size in colexicographic order, which is the numeric order
//! of their masks.

use std::sync::LazyLock;

use super::{low_bits_mask, lowest_bit, set_bits};

/// `BINOMIALS[k][n]` is n choose k. The largest, 64 choose 32, fits.
static BINOMIALS: [[u64; 65]; 65] = {
    let mut table = [[0; 65]; 65];
    table[0] = [1; 65];
    let mut k = 1;
    while k <= 64 {
        let mut n = k;
        while n <= 64 {
            table[k][n] = table[k - 1][n - 1] + table[k][n - 1];
            n += 1;
        }
        k += 1;
    }
    table
};

/// In a bitmap indexed by subset masks, members 0 to 5 select the bit within a word. Entry `i` has
/// the bits whose subsets contain member `i`.
pub const WITH_MEMBER: [u64; 6] = [
    0xAAAA_AAAA_AAAA_AAAA,
    0xCCCC_CCCC_CCCC_CCCC,
    0xF0F0_F0F0_F0F0_F0F0,
    0xFF00_FF00_FF00_FF00,
    0xFFFF_0000_FFFF_0000,
    0xFFFF_FFFF_0000_0000,
];

/// In such a bitmap, entry `k` has the bits whose subsets contain exactly `k` of members 0 to 5.
pub const OF_SIZE: [u64; 7] = {
    let mut masks = [0; 7];
    let mut subset = 0u32;
    while subset < 64 {
        masks[subset.count_ones() as usize] |= 1 << subset;
        subset += 1;
    }
    masks
};

/// Returns the bits of a bitmap word whose subsets contain all of `members & 63`.
pub fn with_members(members: u64) -> u64 {
    set_bits(members & 63).fold(u64::MAX, |bits, member| bits & WITH_MEMBER[member])
}

/// Returns the bits of a bitmap word whose subsets contain none of `members & 63`.
pub fn without_members(members: u64) -> u64 {
    set_bits(members & 63).fold(u64::MAX, |bits, member| bits & !WITH_MEMBER[member])
}

/// Returns `n` choose `k`, for `n` up to 64.
pub fn binomial(n: usize, k: usize) -> u64 {
    BINOMIALS.get(k).map_or(0, |row| row[n])
}

/// Approximates `n` choose `k` for any `n`, for sizes that appear only in error messages.
pub fn estimate_binomial(n: f64, k: usize) -> f64 {
    (0..k).map(|i| (n - i as f64) / (i + 1) as f64).product()
}

/// `RANK_TERMS[k][member]` is `member` choose `k + 1`. Index 64 means "no member", and is zero.
static RANK_TERMS: [[u64; 65]; 64] = {
    let mut table = [[0; 65]; 64];
    let mut index = 0;
    while index < 64 * 64 {
        table[index / 64][index % 64] = BINOMIALS[index / 64 + 1][index % 64];
        index += 1;
    }
    table
};

/// Returns the contribution of `member` to the rank of a subset that has `nth` lower members.
#[inline(always)]
pub fn rank_term(nth: usize, member: usize) -> u64 {
    RANK_TERMS[nth % 64][member % 64]
}

/// Returns the rank of `subset`, which is the sum of [`rank_term`] over its members.
#[inline(always)]
pub fn rank(mut subset: u64) -> u64 {
    let mut rank = 0;
    let mut add = |row: &[u64; 65]| {
        rank += row[lowest_bit(subset)];
        subset &= subset.wrapping_sub(1);
        subset != 0
    };
    // Most subsets have at most six members. Always adding six terms avoids a mispredicted branch.
    let mut has_more = RANK_TERMS[..6].iter().fold(false, |_, row| add(row));
    for row in &RANK_TERMS[6..] {
        if !has_more {
            break;
        }
        has_more = add(row);
    }
    rank
}

/// Returns the subset of `size` members that has this `rank`.
pub fn unrank(rank: u64, size: usize) -> u64 {
    Cursor::new(size).unrank(rank)
}

/// Iterates over the subsets of `0..n` that have `size` members, in rank order.
pub fn enumerate_subsets(n: usize, size: usize) -> impl Iterator<Item = u64> {
    // Gosper's hack: carry out of the lowest run of ones, and move the rest of that run to bit 0.
    let next = |&subset: &u64| {
        let carried = subset.wrapping_add(subset & subset.wrapping_neg());
        Some(carried | ((subset ^ carried) >> 2).checked_shr(subset.trailing_zeros())?)
    };
    std::iter::successors(Some(low_bits_mask(size as u64)), next).take(binomial(n, size) as usize)
}

/// Unranks nearby ranks with one table look-up, since they differ only in their lowest members.
pub struct Cursor {
    size: usize,
    /// The lowest members of the subset with rank `first + i`, at index `i`.
    low: &'static [u64],
    /// The other members, which the ranks `first..first + span` share.
    high: u64,
    first: u64,
    span: u64,
}

impl Cursor {
    const LOW_MEMBERS: usize = 3;

    pub fn new(size: usize) -> Self {
        static LOW: LazyLock<[Vec<u64>; Cursor::LOW_MEMBERS + 1]> =
            LazyLock::new(|| std::array::from_fn(|size| enumerate_subsets(64, size).collect()));
        Self { size, low: &LOW[size.min(Self::LOW_MEMBERS)], high: 0, first: 0, span: 0 }
    }

    #[inline(always)]
    pub fn unrank(&mut self, rank: u64) -> u64 {
        if rank.wrapping_sub(self.first) >= self.span {
            self.seek_rank(rank);
        }
        self.high | self.low[(rank - self.first) as usize]
    }

    /// Computes `high`, `first` and `span` for `rank`, trying the previous members first.
    #[inline(always)]
    fn seek_rank(&mut self, rank: u64) {
        let low = self.size.min(Self::LOW_MEMBERS);
        let (mut previous_high, mut remainder) = (std::mem::take(&mut self.high), rank);
        for row in BINOMIALS[low + 1..=self.size].iter().rev() {
            let mut member = previous_high.checked_ilog2().unwrap_or(0) as usize;
            previous_high &= !(1 << member);
            if !(row[member]..row[member + 1]).contains(&remainder) {
                member = row[..64].partition_point(|&below| below <= remainder) - 1;
            }
            self.high |= 1 << member;
            remainder -= row[member];
        }
        (self.first, self.span) = (rank - remainder, binomial(lowest_bit(self.high), low));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_follow_the_order_of_masks() {
        for size in 0..=12 {
            let expected: Vec<u64> =
                (0..1 << 12).filter(|m: &u64| m.count_ones() == size).collect();
            let size = size as usize;
            assert_eq!(enumerate_subsets(12, size).collect::<Vec<_>>(), expected);
            let mut cursor = Cursor::new(size);
            for (expected_rank, subset) in (0..).zip(expected) {
                assert_eq!(rank(subset), expected_rank);
                assert_eq!(
                    (unrank(expected_rank, size), cursor.unrank(expected_rank)),
                    (subset, subset)
                );
            }
        }
    }

    #[test]
    fn ranks_can_exceed_32_bits() {
        let mut rng = fastrand::Rng::with_seed(2);
        for subset in (0..1000).map(|_| rng.u64(..)).chain([u64::MAX, 1 << 63]) {
            let size = subset.count_ones() as usize;
            assert_eq!(unrank(rank(subset), size), subset);
            assert_eq!(Cursor::new(size).unrank(rank(subset)), subset);
        }
        assert_eq!(binomial(64, 32), 1_832_624_140_942_590_534);
    }
}
