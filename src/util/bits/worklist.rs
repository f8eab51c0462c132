//! Iterates over the set bits of many masks, without a mispredicted branch at the end of each mask.
//!
//! A loop over one mask has an unpredictable iteration count. So the masks are processed in rounds,
//! one bit from each per round, and exhausted masks drop out:
//!
//! ```text
//!      round 1    round 2    round 3
//! a    1011 -> 0  1010 -> 1  1000 -> 3
//! b    0100 -> 2
//! c    0110 -> 1  0100 -> 2
//! ```

use super::lowest_bit;

/// A list of values, each with a mask of pending work items.
pub struct Worklist {
    items: Vec<(u64, u64)>,
    len: usize,
}

impl Worklist {
    /// Creates a list that accepts at most `capacity` pushes between drains.
    pub fn new(capacity: usize) -> Self {
        Self { items: vec![(0, 0); capacity], len: 0 }
    }

    /// Returns the number of further pushes that the list accepts.
    pub fn spare_capacity(&self) -> usize {
        self.items.len() - self.len
    }

    /// Appends `value` unless `mask` is zero. To avoid a branch, it is written either way, and the
    /// next push overwrites it.
    #[inline(always)]
    pub fn push(&mut self, value: u64, mask: u64) {
        self.items[self.len] = (value, mask);
        self.len += usize::from(mask != 0);
    }

    /// Calls [`push`](Self::push) for each item, with the length kept in a register.
    #[inline(always)]
    pub fn extend(&mut self, items: impl Iterator<Item = (u64, u64)>) {
        let (list, mut len) = (&mut self.items[..], self.len);
        for (value, mask) in items {
            list[len] = (value, mask);
            len += usize::from(mask != 0);
        }
        self.len = len;
    }

    /// Empties the list, calling `visit` with each value and each bit index of its mask: first the
    /// lowest bit of every mask, then the second lowest, and so on.
    #[inline(always)]
    pub fn drain(&mut self, mut visit: impl FnMut(u64, usize)) {
        let mut items = &mut self.items[..std::mem::take(&mut self.len)];
        while !items.is_empty() {
            let mut remaining_count = 0;
            for index in 0..items.len() {
                let (value, mask) = items[index];
                // Subtracting one borrows from the lowest set bit: 0110 & 0101 is 0100.
                let without_lowest = mask & (mask - 1);
                items[remaining_count] = (value, without_lowest);
                remaining_count += usize::from(without_lowest != 0);
                visit(value, lowest_bit(mask));
            }
            items = &mut items[..remaining_count];
        }
    }
}

/// Branchless filter: copies the values whose flag is true into `buffer`, and returns them. At most
/// `N` values may be given.
#[inline(always)]
pub fn filter_values<const N: usize>(
    buffer: &mut [u64; N],
    values: impl Iterator<Item = (u64, bool)>,
) -> &[u64] {
    let mut len = 0;
    for (value, is_selected) in values {
        buffer[len % N] = value;
        len += usize::from(is_selected);
    }
    &buffer[..len]
}
