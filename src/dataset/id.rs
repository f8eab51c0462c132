//! Stable identifiers of instances and families.

use std::fmt;

use xxhash_rust::xxh3::xxh3_64;

/// Identifies an instance or a family: the puzzle's initial and 16 hex digits. The letter keeps
/// spreadsheets from reading it as a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id {
    initial: u8,
    pub(super) hash: u64,
}

impl Id {
    /// The placeholder for an id that was not requested, and is never written.
    pub(super) const UNSET: Self = Self { initial: 0, hash: 0 };

    /// Hashes `text`: the one-line form of a canonical position, or a family key.
    pub(super) fn new(puzzle_name: &str, text: &str) -> Self {
        Self { initial: puzzle_name.as_bytes()[0], hash: xxh3_64(text.as_bytes()) }
    }

    /// Returns the displayed form without allocating.
    pub(super) fn to_ascii(self) -> [u8; 17] {
        let mut ascii = [self.initial; 17];
        for (index, digit) in ascii[1..].iter_mut().enumerate() {
            *digit = b"0123456789abcdef"[(self.hash >> (60 - 4 * index)) as usize & 15];
        }
        ascii
    }
}

impl fmt::Display for Id {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&String::from_utf8_lossy(&self.to_ascii()))
    }
}
