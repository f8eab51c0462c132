//! Enumerates the states of a level by a flood fill over strips, and chooses their index.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;

use super::super::rules::BloxorzRules;
use super::moves::StripMoves;
use super::{Axis, INDEX_NAME, StripKey};
use crate::error::Result;
use crate::index::{Index, KeySet};
use crate::model::{Budget, Keyed};
use crate::search::forward::Listed;
use crate::util::bits::Mask;

/// A table of up to this many states takes milliseconds with either index, and a set of keys has
/// the quicker look-ups.
const MAX_SMALL_TABLE_STATES: u64 = 1 << 15;

/// Returns an index of the states that the level's starts reach, or `None` if they exceed `budget`.
pub fn enumerate_states(rules: &BloxorzRules, budget: &Budget) -> Result<Option<Index>> {
    let (terrain, mut fill) = (&*rules.terrain, FloodFill::default());
    let axis = Axis::from_terrain(terrain);
    let starts =
        Vec::from_iter(terrain.cells().filter_map(|cell| terrain.create_start_block(cell)));
    for &start in &starts {
        let (key, column) = StripKey::from_block(start, axis);
        fill.insert_columns(key, 1 << column);
    }
    let moves = StripMoves::new(terrain, axis);
    // A search refers to a strip, or to a key's rank, by a 32-bit index.
    let max_states = budget.states.min(u32::MAX.into());
    while let Some((key, columns)) = fill.take_pending() {
        budget.cancel.check()?;
        if fill.state_count > max_states {
            budget.reached.store(fill.state_count, Relaxed);
            return Ok(None);
        } else if fill.is_too_sparse() {
            drop(fill);
            return Listed::index(rules, &starts, budget);
        }
        moves.for_each_move(key, columns, |found| fill.insert_columns(found.target, found.columns));
    }
    let state_count = fill.state_count;
    Ok(Some(create_index(rules, &moves, fill.into_strips(), state_count)))
}

/// Stores the `strips`, or else the keys of their states if that is the better index.
fn create_index(
    rules: &BloxorzRules,
    moves: &StripMoves,
    mut strips: Vec<Strip>,
    state_count: u64,
) -> Index {
    let count_moves = || {
        let mut move_count = 0;
        for strip in &strips {
            moves.for_each_move(strip.key, strip.columns, |_| move_count += 1);
        }
        move_count
    };
    // A search needs about as much memory for a move between strips as for a state with a key.
    if state_count <= MAX_SMALL_TABLE_STATES || state_count < count_moves() {
        let mut keys = Vec::with_capacity(state_count as usize);
        for Strip { key, columns, .. } in strips {
            keys.extend(columns.cells().map(|column| rules.key(key.to_block(column))));
        }
        return Index { words: KeySet::pack_keys(keys), ..Index::default() };
    }
    strips.sort_unstable_by_key(|strip| strip.key);
    let to_words =
        |strip: &Strip| [strip.key.0, strip.columns as u64, (strip.columns >> 64) as u64];
    let words = Vec::from_iter(strips.iter().flat_map(to_words));
    Index { name: INDEX_NAME.into(), words: words.into(), partial: false }
}

#[derive(Clone, Copy)]
struct Strip {
    key: StripKey,
    /// The states that have been found.
    columns: u128,
    /// Those of them whose moves have not been followed yet.
    pending_columns: u128,
}

#[derive(Default)]
struct FloodFill {
    strips: Vec<Strip>,
    strip_indexes: FxHashMap<StripKey, u32>,
    /// The indexes of the strips that have pending columns. While one waits, it collects more.
    queue: VecDeque<u32>,
    state_count: u64,
}

impl FloodFill {
    #[inline(always)]
    fn insert_columns(&mut self, key: StripKey, columns: u128) {
        let index = *self.strip_indexes.entry(key).or_insert_with(|| {
            self.strips.push(Strip { key, columns: 0, pending_columns: 0 });
            self.strips.len() as u32 - 1
        });
        let strip = &mut self.strips[index as usize];
        let new_columns = columns & !strip.columns;
        if new_columns == 0 {
            return;
        }
        if strip.pending_columns == 0 {
            self.queue.push_back(index);
        }
        strip.columns |= new_columns;
        strip.pending_columns |= new_columns;
        self.state_count += u64::from(new_columns.count_ones());
    }

    /// Returns whether the strips are many and nearly empty, as between close walls. They then take
    /// more time and memory than keys would.
    fn is_too_sparse(&self) -> bool {
        let strip_count = self.strips.len() as u64;
        strip_count > MAX_SMALL_TABLE_STATES && self.state_count < 2 * strip_count
    }

    fn into_strips(self) -> Vec<Strip> {
        self.strips
    }

    /// Removes the pending columns of the strip that has waited longest.
    fn take_pending(&mut self) -> Option<(StripKey, u128)> {
        let strip = &mut self.strips[self.queue.pop_front()? as usize];
        Some((strip.key, std::mem::take(&mut strip.pending_columns)))
    }
}
