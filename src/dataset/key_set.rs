//! Sets of instances, as sparse bitmaps.

use rustc_hash::FxHashMap;

/// Identifies a position up to symmetry, within one export.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Key {
    /// The index of its slice in the source, or 0 if the source has no tables.
    pub slice: u32,
    /// The rank of its canonical image, or its row index if the source has no tables.
    pub rank: u64,
}

/// The nonzero words of a bitmap over keys. It is compact for a few keys, and for a whole table.
#[derive(Clone, Default)]
pub struct KeySet(FxHashMap<(u32, u64), u64>);

impl KeySet {
    pub fn insert(&mut self, Key { slice, rank }: Key) {
        *self.0.entry((slice, rank / 64)).or_default() |= 1 << (rank % 64);
    }

    pub fn contains(&self, Key { slice, rank }: Key) -> bool {
        self.0.get(&(slice, rank / 64)).is_some_and(|word| word >> (rank % 64) & 1 == 1)
    }

    pub fn contains_any(&self, keys: &[Key]) -> bool {
        keys.iter().any(|&key| self.contains(key))
    }

    pub fn extend(&mut self, keys: &[Key]) {
        keys.iter().for_each(|&key| self.insert(key));
    }

    pub fn len(&self) -> u64 {
        self.0.values().map(|word| u64::from(word.count_ones())).sum()
    }
}
