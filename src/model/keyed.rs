//! States packed into 128-bit keys.

use super::Rules;
use crate::util::bits::Cpu;

/// Rules whose states pack into 128 bits.
pub trait Keyed: Rules {
    /// Packs a state. Different states have different keys.
    fn key(&self, state: Self::State) -> u128;

    /// Unpacks one.
    fn state(&self, key: u128) -> Self::State;

    /// Visits the key of each of a key's successors, and whether that one is solved. Rules need
    /// their own only if they have a quicker way.
    #[inline(always)]
    fn successor_keys(&self, key: u128, mut visit: impl FnMut(u128, bool)) {
        self.successors(
            self.state(key),
            #[inline(always)]
            |_, next| visit(self.key(next), self.is_goal(next)),
        );
    }
}

/// Adds the successors of some keys.
pub(crate) fn expand_keys<R: Keyed>(rules: &R, keys: &[u128], found: &mut Successors<u128>) {
    found.all.reserve(8 * keys.len());
    Cpu::get().dispatch_kernel(
        #[inline(always)]
        || {
            for &key in keys {
                rules.successor_keys(
                    key,
                    #[inline(always)]
                    |next, is_solved| found.push(next, is_solved),
                );
            }
        },
    );
}

/// The functions of [`Keyed`] rules, for [`Rules::key_codec`].
pub struct KeyCodec<R: Rules> {
    pub(crate) pack: fn(&R, R::State) -> u128,
    pub(crate) unpack: fn(&R, u128) -> R::State,
    pub(crate) expand: fn(&R, &[u128], &mut Successors<u128>),
}

impl<R: Keyed> Default for KeyCodec<R> {
    fn default() -> Self {
        Self { pack: R::key, unpack: R::state, expand: expand_keys }
    }
}

/// What one move leads to from some states.
pub(crate) struct Successors<K> {
    pub all: Vec<K>,
    /// Those of them that are solved.
    pub solved: Vec<K>,
}

impl<K> Default for Successors<K> {
    fn default() -> Self {
        Self { all: Vec::new(), solved: Vec::new() }
    }
}

impl<K: Copy> Successors<K> {
    #[inline(always)]
    pub fn push(&mut self, key: K, is_solved: bool) {
        self.all.push(key);
        if is_solved {
            self.solved.push(key);
        }
    }
}
