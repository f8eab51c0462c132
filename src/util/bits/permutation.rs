//! Permutes the bits of a word with one table look-up per byte.
//!
//! Each bit moves independently, so a word's image is the OR of its bytes' images. This example
//! mirrors a row of four cells, with chunks of two bits instead of eight:
//!
//! ```text
//! ab.d  =  ab.. | ...d
//!           |      |      one look-up each
//! d.ba  =  ..ba | d...
//! ```

/// A map from bit indexes to bit indexes.
pub struct Permutation {
    /// `tables[half][byte][value]` is the image of `value` in that byte of that 32-bit half.
    tables: Vec<[[u64; 256]; 4]>,
}

impl Permutation {
    /// Creates the permutation that maps bit `i` to `images[i]`, a mask with at most one bit.
    pub fn new(images: impl IntoIterator<Item = u64>) -> Self {
        let images: Vec<u64> = images.into_iter().collect();
        let build_table = |images: &[u64]| {
            let mut table = [0; 256];
            // Each bit doubles the filled prefix: entry `1xx` is entry `0xx` plus the image of
            // `100`.
            for (bit, image) in images.iter().enumerate() {
                for lower_bits in 0..1 << bit {
                    table[lower_bits | 1 << bit] = table[lower_bits] | image;
                }
            }
            table
        };
        let build_half_tables = |images: &[u64]| {
            std::array::from_fn(|byte| build_table(images.chunks(8).nth(byte).unwrap_or(&[])))
        };
        Self { tables: images.chunks(32).map(build_half_tables).collect() }
    }

    /// Returns the image of `word`.
    #[inline(always)]
    pub fn permute_bits(&self, word: u64) -> u64 {
        let image_of = |tables: &[[u64; 256]; 4], half: u64| {
            let bytes = tables.iter().zip(half.to_le_bytes());
            bytes.fold(0, |image, (table, byte)| image | table[usize::from(byte)])
        };
        let low = image_of(&self.tables[0], word);
        self.tables.get(1).map_or(low, |tables| low | image_of(tables, word >> 32))
    }

    /// Returns the image of a word that has no bits above the lowest eight.
    #[inline(always)]
    pub fn apply_low(&self, byte: u8) -> u64 {
        self.tables[0][0][usize::from(byte)]
    }
}
