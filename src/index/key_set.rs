//! A hash set of keys with dense indexes, which is queried in place in the table file.
//!
//! The words are: the key count, the words per key (1 or 2), the start index of each bucket, the
//! end index of the last bucket, and the keys in the order of their hashes.

use std::ops::Range;

use crate::util::bits::Words;
use crate::util::rng::mix64;

const KEYS_PER_BUCKET: usize = 2;
const HEADER_WORDS: usize = 2;

pub(crate) struct KeySet {
    words: Words,
    len: usize,
    words_per_key: usize,
    bucket_count: usize,
}

#[inline(always)]
fn hash_key(key: u128) -> u64 {
    mix64(key as u64 ^ mix64((key >> 64) as u64))
}

#[inline(always)]
fn get_bucket(key: u128, bucket_count: usize) -> usize {
    ((u128::from(hash_key(key)) * bucket_count as u128) >> 64) as usize
}

/// Writes `keys` to `sorted` in the order of their hashes, as `N` words each with the low word
/// first, and the start of each bucket to the zeroed `bounds`. It is a counting sort by bucket,
/// straight into the words of the index, so that the keys are not copied twice.
fn sort_into_buckets<const N: usize>(keys: &[u128], bounds: &mut [u64], sorted: &mut [[u64; N]]) {
    let bucket_count = bounds.len() - 1;
    keys.iter().for_each(|&key| bounds[get_bucket(key, bucket_count)] += 1);
    (0..bucket_count).for_each(|bucket| bounds[bucket + 1] += bounds[bucket]);
    // Each bound is now its bucket's end, and moves to the start as the bucket is filled.
    for &key in keys {
        let bound = &mut bounds[get_bucket(key, bucket_count)];
        *bound -= 1;
        sorted[*bound as usize] = std::array::from_fn(|word| (key >> (64 * word)) as u64);
    }
    for bucket in bounds.windows(2) {
        sorted[bucket[0] as usize..bucket[1] as usize].sort_unstable_by_key(|words| {
            let key = words.iter().rev().fold(0, |key, &word| key << 64 | u128::from(word));
            (hash_key(key), key)
        });
    }
}

impl KeySet {
    /// Serializes distinct `keys`. The result does not depend on their order.
    pub fn pack_keys(keys: Vec<u128>) -> Words {
        let words_per_key = if keys.iter().any(|key| key >> 64 != 0) { 2 } else { 1 };
        let bucket_count = keys.len() / KEYS_PER_BUCKET + 1;
        let mut words = vec![0; HEADER_WORDS + bucket_count + 1 + keys.len() * words_per_key];
        words[..HEADER_WORDS].copy_from_slice(&[keys.len() as u64, words_per_key as u64]);
        let (bounds, key_words) = words[HEADER_WORDS..].split_at_mut(bucket_count + 1);
        match words_per_key {
            1 => sort_into_buckets::<1>(&keys, bounds, key_words.as_chunks_mut().0),
            _ => sort_into_buckets::<2>(&keys, bounds, key_words.as_chunks_mut().0),
        }
        words.into()
    }

    /// Opens the output of [`pack_keys`](Self::pack_keys). Invalid words open as the empty set,
    /// which then fails the check against the table's size.
    pub fn open(words: Words) -> Self {
        let field = |index, max: usize| words.get(index).unwrap_or(0).min(max as u64) as usize;
        let (len, words_per_key) = (field(0, words.len()), field(1, 2).max(1));
        let bucket_count = len / KEYS_PER_BUCKET + 1;
        let is_valid = words.len() == HEADER_WORDS + bucket_count + 1 + len * words_per_key;
        Self { len: if is_valid { len } else { 0 }, words_per_key, bucket_count, words }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn get_key(&self, index: usize) -> u128 {
        let offset = HEADER_WORDS + self.bucket_count + 1 + index * self.words_per_key;
        let word = |offset| u128::from(self.words.get(offset).unwrap_or(0));
        word(offset) | if self.words_per_key == 2 { word(offset + 1) << 64 } else { 0 }
    }

    /// Returns the indexes of the keys in the bucket of `key`.
    #[inline(always)]
    fn get_bucket_range(&self, key: u128) -> Range<usize> {
        let offset = HEADER_WORDS + get_bucket(key, self.bucket_count);
        let bound = |offset| (self.words.get(offset).unwrap_or(0) as usize).min(self.len);
        bound(offset)..bound(offset + 1)
    }

    /// Returns the index of `key`, if it is among the keys at the indexes `bucket`.
    #[inline(always)]
    fn search_bucket(&self, mut bucket: Range<usize>, key: u128) -> Option<usize> {
        if self.words_per_key == 2 {
            return bucket.find(|&index| self.get_key(index) == key);
        }
        let (keys_offset, key) = (HEADER_WORDS + self.bucket_count + 1, u64::try_from(key).ok()?);
        bucket.find(|&index| self.words.get(keys_offset + index) == Some(key))
    }

    #[inline(always)]
    pub fn find_index(&self, key: u128) -> Option<usize> {
        self.search_bucket(self.get_bucket_range(key), key)
    }

    /// Returns the index of each key. It works in passes, so that the cache misses overlap.
    #[inline(always)]
    pub fn find_indexes(&self, keys: &[u128]) -> impl Iterator<Item = Option<usize>> {
        let buckets: Vec<_> = keys.iter().map(|&key| self.get_bucket_range(key)).collect();
        std::hint::black_box(
            buckets.iter().fold(0, |touched, bucket| touched ^ self.get_key(bucket.start)),
        );
        buckets.into_iter().zip(keys).map(|(bucket, &key)| self.search_bucket(bucket, key))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_exactly_the_packed_keys() {
        for (len, shift) in [(0, 0), (1, 0), (1000, 0), (1000, 60)] {
            let set = KeySet::open(KeySet::pack_keys((0..len).map(|key| key << shift).collect()));
            assert_eq!(set.len() as u128, len);
            for key in (0..2000).map(|key| key << shift) {
                let found = set.find_index(key).map(|index| set.get_key(index));
                assert_eq!(found, (key >> shift < len).then_some(key));
            }
        }
    }
}
