//! The A* search behind the test of minimality.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// The moves and the heuristic of a [`BoundedSearch`].
pub(super) trait SearchRules {
    type State: Copy;
    type Key: Eq + Hash;

    /// Identifies `state` among those of one search.
    fn get_key(&self, state: &Self::State) -> Self::Key;

    /// A lower bound on the distance of `state`. Bounds of 0 and 1 must be exact.
    fn estimate_distance(&self, state: &Self::State) -> u32;

    fn for_each_successor(&self, state: &Self::State, visit: impl FnMut(Self::State));
}

/// Decides whether positions have short solutions, reusing its buffers.
pub(super) struct BoundedSearch<R: SearchRules> {
    /// The fewest moves in which each state has been reached.
    depths: FxHashMap<R::Key, u32>,
    /// The states to expand, with their depths, indexed by depth plus estimate.
    open: Vec<Vec<(R::State, u32)>>,
}

impl<R: SearchRules> Default for BoundedSearch<R> {
    fn default() -> Self {
        Self { depths: FxHashMap::default(), open: Vec::new() }
    }
}

impl<R: SearchRules> BoundedSearch<R> {
    /// Whether `start` can be solved in fewer than `limit` moves.
    #[inline(always)]
    pub fn has_shorter_solution(&mut self, rules: &R, start: R::State, limit: u32) -> bool {
        let estimate = rules.estimate_distance(&start);
        if estimate >= limit || estimate <= 1 {
            return estimate < limit;
        }
        let Self { depths, open } = self;
        clear_map(depths);
        open.resize_with(open.len().max(limit as usize), Vec::new);
        open[..limit as usize].iter_mut().for_each(Vec::clear);
        depths.insert(rules.get_key(&start), 0);
        open[estimate as usize].push((start, 0));

        let mut is_found = false;
        for bound in estimate..limit {
            while let Some((state, depth)) = open[bound as usize].pop() {
                if depths[&rules.get_key(&state)] < depth {
                    continue;
                }
                let depth = depth + 1;
                rules.for_each_successor(
                    &state,
                    #[inline(always)]
                    |successor| {
                        match depths.entry(rules.get_key(&successor)) {
                            Entry::Occupied(known) if *known.get() <= depth => return,
                            entry => entry.insert_entry(depth),
                        };
                        let estimate = rules.estimate_distance(&successor);
                        if depth + estimate < limit {
                            is_found |= estimate <= 1;
                            open[(depth + estimate).max(bound) as usize].push((successor, depth));
                        }
                    },
                );
                if is_found {
                    return true;
                }
            }
        }
        false
    }
}

/// Empties `map` in time proportional to its length. `clear` takes time proportional to the
/// capacity, which one large search would then impose on millions of small ones.
pub(super) fn clear_map<K: Eq + Hash, V>(map: &mut FxHashMap<K, V>) {
    let length = map.len();
    map.clear();
    if map.capacity() > 4096 + 64 * length {
        map.shrink_to(length);
    }
}
