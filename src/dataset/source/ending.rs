//! Selects, among a position's optimal solutions, the one whose ending decides its split.
//!
//! The *ending* of a solution is its position at a fixed distance from the goal. The selected
//! solution has the least tie-break cost, and then the ending with the least id. That order ignores
//! orientation, and the rest of a selected solution is also selected, so every position that it
//! reaches by whole moves has the same ending.

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::model::{DistanceSource, Rules};

/// The initial capacity of the memo.
const TYPICAL_STATE_COUNT: usize = 28;

/// The selected path from one state to its ending.
pub struct PathToEnding<R: Rules> {
    tie_break_cost: u32,
    /// The hash in the ending's id.
    pub ending_hash: u64,
    /// `None` at the ending itself.
    pub first_move: Option<R::Move>,
}

/// Selects paths by a memoised search of the optimal solutions.
pub struct EndingSelector<'a, R: Rules> {
    distances: &'a dyn DistanceSource<R>,
    ending_distance: u32,
    hash_instance: fn(&R, R::State) -> u64,
    paths: FxHashMap<R::State, PathToEnding<R>>,
}

impl<'a, R: Rules> EndingSelector<'a, R> {
    pub fn new(
        distances: &'a dyn DistanceSource<R>,
        ending_distance: u32,
        hash_instance: fn(&R, R::State) -> u64,
    ) -> Self {
        let paths = FxHashMap::with_capacity_and_hasher(TYPICAL_STATE_COUNT, Default::default());
        Self { distances, ending_distance, hash_instance, paths }
    }

    /// Returns the path from `state`, whose `distance` is at least that of an ending.
    pub fn select_path(&mut self, state: R::State, distance: u32) -> Result<&PathToEnding<R>> {
        if !self.paths.contains_key(&state) {
            let path = if distance == self.ending_distance {
                let ending_hash = (self.hash_instance)(self.distances.rules(), state);
                PathToEnding { tie_break_cost: 0, ending_hash, first_move: None }
            } else {
                self.compare_best_moves(state, distance)?
            };
            self.paths.insert(state, path);
        }
        Ok(&self.paths[&state])
    }

    /// Returns the least of the paths that begin with each best move from `state`.
    fn compare_best_moves(&mut self, state: R::State, distance: u32) -> Result<PathToEnding<R>> {
        let distances = self.distances;
        let (mut least, mut outcome) = (None::<PathToEnding<R>>, Ok(()));
        distances.for_each_best_move(state, distance, &mut |played, next| {
            outcome = self.select_path(next, distance - 1).map(|rest| {
                let move_cost = distances.rules().tie_break_cost(state, played).unwrap_or(0);
                let (tie_break_cost, ending_hash) =
                    (move_cost + rest.tie_break_cost, rest.ending_hash);
                if least.as_ref().is_none_or(|least| {
                    (tie_break_cost, ending_hash) < (least.tie_break_cost, least.ending_hash)
                }) {
                    least = Some(PathToEnding {
                        tie_break_cost,
                        ending_hash,
                        first_move: Some(played),
                    });
                }
            });
            outcome.is_ok()
        })?;
        outcome?;
        least.ok_or_else(|| {
            distances.inconsistency_error("no move lowers a solvable position's distance")
        })
    }
}
