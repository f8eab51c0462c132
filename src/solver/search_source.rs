//! The [`DistanceSource`] for positions that no table holds.

use std::sync::Arc;

use super::Tablebase;
use super::planner::{DistanceQuery, ResolvedDistance};
use crate::error::Result;
use crate::model::{DistanceSource, Method, MoveVisitor, Puzzle, Rules, State, filter_successors};
use crate::search::forward::PathDistances;

/// A forward search that found its start's distance.
pub struct SearchRecord<R: Rules> {
    pub rules: Arc<R>,
    pub start: R::State,
    pub start_distance: Option<u32>,
    /// `None` if only the start's distance was requested.
    pub path_distances: Option<PathDistances<R::State>>,
    pub visited_count: u64,
}

impl<R: Rules> SearchRecord<R> {
    /// The distance of `state`, if it lies on an optimal path from the start.
    fn get_path_distance(&self, state: R::State) -> Option<u32> {
        self.path_distances.as_ref().and_then(|distances| distances(state))
    }

    /// The distance of `state` (itself `None` if unsolvable), if this search determined it.
    pub fn get_known_distance(&self, state: R::State) -> Option<Option<u32>> {
        match state == self.start {
            true => Some(self.start_distance),
            false => self.get_path_distance(state).map(Some),
        }
    }
}

/// Answers from one search's optimal paths, and runs a new query for any other state.
pub struct SearchSource<P: Puzzle> {
    pub tablebase: Tablebase<P>,
    pub record: Arc<SearchRecord<P::Rules>>,
}

impl<P: Puzzle> SearchSource<P> {
    fn resolve_state(
        &self,
        state: State<P>,
        remaining_states: Option<&mut u64>,
    ) -> Result<ResolvedDistance<P::Rules>> {
        let position = P::from_state(&self.record.rules, state);
        let needs_paths = remaining_states.is_none();
        let query = DistanceQuery { position: &position, needs_paths, remaining_states };
        self.tablebase.planner().resolve_distance(query)
    }

    fn find_distance(
        &self,
        state: State<P>,
        remaining_states: Option<&mut u64>,
    ) -> Result<Option<u32>> {
        match self.record.get_known_distance(state) {
            Some(distance) => Ok(distance),
            // A source is asked only about states that its start reaches.
            None if self.record.start_distance.is_none() => Ok(None),
            None => Ok(self.resolve_state(state, remaining_states)?.distance),
        }
    }
}

impl<P: Puzzle> DistanceSource<P::Rules> for SearchSource<P> {
    fn rules(&self) -> &P::Rules {
        &self.record.rules
    }

    fn method(&self) -> Method {
        Method::Search { positions: self.record.visited_count }
    }

    fn distance(&self, state: State<P>) -> Result<Option<u32>> {
        self.find_distance(state, None)
    }

    fn distance_within(&self, state: State<P>, remaining_states: &mut u64) -> Result<Option<u32>> {
        self.find_distance(state, Some(remaining_states))
    }

    fn for_each_best_move(
        &self,
        state: State<P>,
        distance: u32,
        visit: MoveVisitor<'_, P::Rules>,
    ) -> Result<()> {
        if self.record.get_path_distance(state).is_none() {
            let source = self.resolve_state(state, None)?.source;
            return source.for_each_best_move(state, distance, visit);
        }
        // Every best move from a state on an optimal path leads to another such state.
        let is_best = |next| Ok(self.record.get_path_distance(next) == Some(distance - 1));
        filter_successors(self.rules(), state, is_best, visit)
    }
}
