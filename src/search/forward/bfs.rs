//! Forward breadth-first search over packed states, for spaces that have no table.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::error::Result;
use crate::model::{Budget, Successors};
use crate::util::groups::Groups;
use crate::util::parallel;

/// Generating this many moves takes as long as storing one state.
const MOVES_PER_STATE: u64 = 8;
/// This many steps of a [`DistanceBound`](crate::model::DistanceBound) take as long as one move.
const BOUND_STEPS_PER_MOVE: u64 = 4;
/// The number of states that are pruned between two checks of the budget.
const PRUNING_BATCH_STATES: usize = 1 << 16;
/// The visited set is sharded so that threads can insert without locks.
const SHARD_COUNT: usize = 64;
/// The number of states in one task. A smaller level is expanded on one thread.
const CHUNK_STATES: usize = 512;
/// The approximate number of successors that are buffered at once.
const BATCH_MOVES: u64 = 1 << 20;

pub trait Key: Copy + Eq + Hash + Send + Sync + 'static {}

impl<K: Copy + Eq + Hash + Send + Sync + 'static> Key for K {}

/// A function that appends the successors of some states.
pub type Expand<'a, K> = &'a (dyn Fn(&[K], &mut Successors<K>) + Sync);

/// [`DistanceBound::may_be_within`](crate::model::DistanceBound::may_be_within), for keys.
pub type MayBeWithin<'a, K> = &'a (dyn Fn(K, u32, &mut u64) -> bool + Sync);

pub struct ForwardBfs<'a, K> {
    expand: Expand<'a, K>,
    reversible: bool,
    /// Every state found, in order of depth.
    keys: Vec<K>,
    /// The index in `keys` at which each level starts.
    level_starts: Vec<usize>,
    visited: Vec<FxHashSet<K>>,
    /// The length of the prefix of `keys` that has been evicted from `visited`.
    evicted_count: usize,
    move_count: u64,
    /// The goal states of the last level, possibly with duplicates.
    pub solved: Vec<K>,
}

/// Returns the shard of `key`. The hash sets use the lowest and highest bits of the hash, which is
/// as wide as `usize`, so this takes bits from the middle.
#[inline(always)]
fn get_shard_index<K: Key>(key: K, shard_count: usize) -> usize {
    (FxBuildHasher.hash_one(key) >> (usize::BITS * 5 / 8)) as usize & (shard_count - 1)
}

fn group_by_shard<K: Key>(keys: &[K]) -> Groups<K> {
    Groups::new(SHARD_COUNT, keys.iter().map(|&key| (get_shard_index(key, SHARD_COUNT), key)))
}

impl<'a, K: Key> ForwardBfs<'a, K> {
    pub fn new(expand: Expand<'a, K>, reversible: bool, mut keys: Vec<K>) -> Self {
        let mut visited = FxHashSet::with_capacity_and_hasher(64, FxBuildHasher);
        keys.retain(|&key| visited.insert(key));
        let (level_starts, visited, solved) = (vec![0], vec![visited], Vec::new());
        Self {
            expand,
            reversible,
            keys,
            level_starts,
            visited,
            evicted_count: 0,
            move_count: 0,
            solved,
        }
    }

    pub fn depth(&self) -> usize {
        self.level_starts.len() - 1
    }

    pub fn get_level(&self, depth: usize) -> &[K] {
        let end = self.level_starts.get(depth + 1).copied().unwrap_or(self.keys.len());
        &self.keys[self.level_starts[depth]..end]
    }

    pub fn frontier(&self) -> &[K] {
        self.get_level(self.depth())
    }

    pub fn keys(&self) -> &[K] {
        &self.keys
    }

    pub fn into_keys(self) -> Vec<K> {
        self.keys
    }

    /// Returns whether `key` has been visited. Only the last two levels are guaranteed to be found.
    pub fn is_visited(&self, key: K) -> bool {
        self.visited[get_shard_index(key, self.visited.len())].contains(&key)
    }

    /// Returns the cost so far, in the unit of [`Budget::states`]. A key counts once per 16 bytes.
    pub fn cost(&self) -> u64 {
        let stored = self.keys.len() * size_of::<K>().div_ceil(16);
        (stored as u64).max(self.move_count / MOVES_PER_STATE)
    }

    /// Estimates the bytes in use, allowing for growth: a hash set that has just doubled is 7/16
    /// full.
    pub fn bytes(&self) -> u64 {
        let slots = (self.keys.len() - self.evicted_count) * 16 / 7;
        let capacity: usize = self.visited.iter().map(FxHashSet::capacity).sum();
        (self.keys.capacity() * size_of::<K>() + slots.max(capacity) * (size_of::<K>() + 1)) as u64
    }

    fn is_within(&self, budget: &Budget) -> bool {
        self.cost() <= budget.states && self.bytes() <= budget.bytes
    }

    /// Computes the next level. Returns false, with the level incomplete, if `budget` is exceeded.
    pub fn advance_frontier(&mut self, budget: &Budget) -> Result<bool> {
        self.compact_visited_set();
        let mut pending = self.level_starts[self.depth()]..self.keys.len();
        self.level_starts.push(self.keys.len());
        self.solved.clear();
        while !pending.is_empty() && self.is_within(budget) {
            budget.cancel.check()?;
            let branching = self.move_count / pending.start.max(1) as u64 + 1;
            let remaining_states = (budget.states - self.cost()).saturating_add(1);
            let move_limit = BATCH_MOVES.min(remaining_states.saturating_mul(MOVES_PER_STATE));
            let batch_len = if self.visited.len() == 1 {
                CHUNK_STATES
            } else {
                (move_limit / branching) as usize + 1
            };
            let batch = pending.start..pending.end.min(pending.start + batch_len);
            pending.start = batch.end;
            if batch.len() <= CHUNK_STATES {
                self.expand_serially(batch)
            } else {
                self.expand_in_parallel(batch)
            }
        }
        Ok(self.is_within(budget))
    }

    /// Visits every reachable state. Returns false if `budget` is exceeded first.
    pub fn run_to_completion(&mut self, budget: &Budget) -> Result<bool> {
        while !self.frontier().is_empty() {
            if !self.advance_frontier(budget)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Returns the nearest goals, or an empty list if none is within `max_moves`, or `None` if
    /// `budget` is exceeded. Each level keeps only the states that may be near enough to a goal.
    pub fn find_goals_within(
        &mut self,
        max_moves: u32,
        may_be_within: MayBeWithin<'_, K>,
        budget: &Budget,
    ) -> Result<Option<Vec<K>>> {
        for remaining_moves in (0..max_moves).rev() {
            if !self.advance_frontier(budget)? {
                return Ok(None);
            } else if !self.solved.is_empty() || self.frontier().is_empty() {
                break;
            }
            let prune_chunk = |keys: &[K]| {
                let mut step_count = 0;
                let is_kept = |&key: &K| may_be_within(key, remaining_moves, &mut step_count);
                (Vec::from_iter(keys.iter().copied().filter(is_kept)), step_count)
            };
            let unpruned = self.keys.split_off(self.level_starts[self.depth()]);
            for batch in unpruned.chunks(PRUNING_BATCH_STATES) {
                budget.cancel.check()?;
                for (kept, step_count) in parallel::map(batch.chunks(CHUNK_STATES), prune_chunk) {
                    self.keys.extend(kept);
                    self.move_count += step_count / BOUND_STEPS_PER_MOVE;
                }
                if !self.is_within(budget) {
                    return Ok(None);
                }
            }
        }
        Ok(Some(std::mem::take(&mut self.solved)))
    }

    fn expand_serially(&mut self, batch: Range<usize>) {
        let mut successors = Successors::default();
        (self.expand)(&self.keys[batch], &mut successors);
        self.move_count += successors.all.len() as u64;
        self.solved.extend(successors.solved);
        let shard_count = self.visited.len();
        let is_new = |&key: &K| self.visited[get_shard_index(key, shard_count)].insert(key);
        self.keys.extend(successors.all.into_iter().filter(is_new));
    }

    fn expand_in_parallel(&mut self, batch: Range<usize>) {
        let expand = |keys: &[K]| {
            let mut successors = Successors::default();
            (self.expand)(keys, &mut successors);
            (group_by_shard(&successors.all), successors.solved)
        };
        let (chunks, solved): (Vec<_>, Vec<_>) =
            parallel::map(self.keys[batch].chunks(CHUNK_STATES), expand).into_iter().unzip();
        self.move_count += chunks.iter().map(|chunk| chunk.len() as u64).sum::<u64>();
        self.solved.extend(solved.concat());
        for new_keys in self.insert_keys(&chunks) {
            // Doubling the capacity could exceed the budget under a limit on address space.
            if self.keys.capacity() - self.keys.len() < new_keys.len() {
                self.keys.reserve_exact(new_keys.len().max(self.keys.len() / 8));
            }
            self.keys.extend(new_keys);
        }
    }

    /// Inserts `chunks` into the visited set, and returns the new keys of each shard.
    fn insert_keys(&mut self, chunks: &[Groups<K>]) -> Vec<Vec<K>> {
        parallel::map(self.visited.iter_mut().enumerate(), |(shard, visited)| {
            let mut new_keys = Vec::new();
            for chunk in chunks {
                new_keys.extend(chunk.get_group(shard).iter().filter(|&&key| visited.insert(key)));
            }
            new_keys
        })
    }

    /// Shards the visited set once the frontier is large enough for several threads. Reversible
    /// moves lead at most one level back, so it also evicts older levels, which keeps the set in
    /// the cache.
    fn compact_visited_set(&mut self) {
        let first_needed =
            if self.reversible { self.level_starts[self.depth().saturating_sub(1)] } else { 0 };
        let (stale, live) = (first_needed - self.evicted_count, self.keys.len() - first_needed);
        if self.visited.len() == 1 && self.frontier().len() > 4 * CHUNK_STATES {
            self.visited = vec![FxHashSet::default(); SHARD_COUNT];
        } else if stale > (3 * live).max(1 << 14) {
            self.visited.iter_mut().for_each(FxHashSet::clear);
        } else {
            return;
        }
        self.evicted_count = first_needed;
        for batch in (first_needed..self.keys.len()).step_by(BATCH_MOVES as usize) {
            let keys = &self.keys[batch..self.keys.len().min(batch + BATCH_MOVES as usize)];
            match &mut self.visited[..] {
                [visited] => visited.extend(keys),
                _ => drop(
                    self.insert_keys(&parallel::map(keys.chunks(8 * CHUNK_STATES), group_by_shard)),
                ),
            }
        }
    }

    /// Returns the states at `depth` that have a move to one of `targets`, which are at `depth +
    /// 1`.
    pub fn find_predecessors(&self, depth: usize, targets: &[K]) -> Vec<K> {
        let mut target_set = FxHashSet::default();
        for targets in targets.chunks(CHUNK_STATES) {
            let mut successors = Successors::default();
            // With reversible moves, the predecessors of the targets are their successors.
            if self.reversible {
                (self.expand)(targets, &mut successors)
            } else {
                successors.all.extend(targets)
            }
            target_set.extend(successors.all);
        }
        let filter_chunk = |keys: &[K]| {
            let mut successors = Successors::default();
            let mut has_move_to_target = |key: K| {
                successors.all.clear();
                (self.expand)(&[key], &mut successors);
                successors.all.iter().any(|next| target_set.contains(next))
            };
            Vec::from_iter(keys.iter().copied().filter(|&key| {
                if self.reversible { target_set.contains(&key) } else { has_move_to_target(key) }
            }))
        };
        parallel::map(self.get_level(depth).chunks(16 * CHUNK_STATES), filter_chunk).concat()
    }
}
