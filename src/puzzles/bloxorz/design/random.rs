//! Random choices for the generator.

use crate::util::rng::SplitMix64;

/// Distributions on top of [`SplitMix64`].
pub trait RandomChoice {
    /// Returns a number in `min..=max`.
    fn next_between(&mut self, min: i32, max: i32) -> i32;

    /// Returns true with a probability of `percent` in 100.
    fn next_bool(&mut self, percent: usize) -> bool;

    /// Returns one of `choices`, which must not be empty. A repeated choice is likelier.
    fn choose_from_slice<T: Copy>(&mut self, choices: &[T]) -> T;

    /// Returns one of `items`, or `None` if there are none.
    fn choose_item<T>(&mut self, items: impl Iterator<Item = T> + Clone) -> Option<T>;
}

impl RandomChoice for SplitMix64 {
    fn next_between(&mut self, min: i32, max: i32) -> i32 {
        min + self.next_below((max - min + 1) as usize) as i32
    }

    fn next_bool(&mut self, percent: usize) -> bool {
        self.next_below(100) < percent
    }

    fn choose_from_slice<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.next_below(choices.len())]
    }

    fn choose_item<T>(&mut self, mut items: impl Iterator<Item = T> + Clone) -> Option<T> {
        items.nth(self.next_below(items.clone().count()))
    }
}
