//! Ranks of the permutations of `0..length` in lexicographic order, for lengths up to 20.

use crate::util::bits::{low_bits_mask, set_bits};

pub fn factorial(length: usize) -> u64 {
    (1..=length as u64).product()
}

/// Reads the Lehmer code as a mixed-radix number: each digit counts the smaller items after it.
#[inline]
pub fn rank_permutation(items: &[u8]) -> u64 {
    let (mut rank, mut unused) = (0, low_bits_mask(items.len() as u64));
    for (index, &item) in items.iter().enumerate() {
        let digit = (unused & low_bits_mask(item.into())).count_ones();
        rank = rank * (items.len() - index) as u64 + u64::from(digit);
        unused &= !(1 << item);
    }
    rank
}

/// Fills `items` with the permutation that has `rank`.
#[inline]
pub fn unrank_permutation(mut rank: u64, items: &mut [u8]) {
    for (radix, digit) in (1..).zip(items.iter_mut().rev()) {
        (rank, *digit) = (rank / radix, (rank % radix) as u8);
    }
    let mut unused = low_bits_mask(items.len() as u64);
    for item in items {
        *item = set_bits(unused).nth((*item).into()).expect("a digit is below its radix") as u8;
        unused &= !(1 << *item);
    }
}
