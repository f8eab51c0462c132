//! Shared, immutable 64-bit words.

use bytes::Bytes;

/// Little-endian 64-bit words, in memory or in a mapped file. A clone shares them.
#[derive(Clone, Debug, Default)]
pub struct Words(Bytes);

impl Words {
    /// Returns the number of words.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.len() / 8
    }

    /// Returns whether there are no words.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns the word at `index`, or `None` if `index` is out of bounds.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<u64> {
        self.0.as_chunks().0.get(index).copied().map(u64::from_le_bytes)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = u64> {
        self.0.as_chunks().0.iter().copied().map(u64::from_le_bytes)
    }

    pub(crate) fn from_bytes(bytes: Bytes) -> Self {
        Self(bytes)
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl From<Vec<u64>> for Words {
    fn from(mut words: Vec<u64>) -> Self {
        struct Owner(Vec<u64>);
        impl AsRef<[u8]> for Owner {
            fn as_ref(&self) -> &[u8] {
                zerocopy::IntoBytes::as_bytes(self.0.as_slice())
            }
        }
        words.iter_mut().for_each(|word| *word = word.to_le());
        Self(Bytes::from_owner(Owner(words)))
    }
}
