//! An in-memory [`DistanceSource`] for all the states that one start reaches.
//!
//! A pool may have a thousand different levels. A table for each would take far longer to build and
//! would leave files, and a search finds only the distances on its optimal paths.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::model::{DistanceSource, Method, MoveVisitor, Rules, filter_successors};

/// A start that reaches more states than this uses a table or a search instead.
const MAX_STATE_COUNT: usize = 1 << 17;

/// The distance of every state that is reachable from one start.
pub(super) struct ComponentDistances<R: Rules> {
    rules: R,
    indexes: FxHashMap<R::State, usize>,
    distances: Vec<Option<u32>>,
}

impl<R: Rules> ComponentDistances<R> {
    /// Explores all that `start` reaches. Returns `None` if that exceeds [`MAX_STATE_COUNT`].
    pub fn explore_component(rules: R, start: R::State) -> Option<Self> {
        let (mut states, mut indexes) = (vec![start], FxHashMap::from_iter([(start, 0)]));
        let (mut reverse_edges, mut source) = (Vec::new(), 0);
        while let Some(&state) = states.get(source) {
            rules.successors(state, |_, next| {
                let target = *indexes.entry(next).or_insert_with(|| {
                    states.push(next);
                    states.len() - 1
                });
                reverse_edges.push((target, source));
            });
            source += 1;
            if states.len() > MAX_STATE_COUNT {
                return None;
            }
        }
        let goals = (0..states.len()).filter(|&index| rules.is_goal(states[index])).collect();
        let distances = compute_distances(states.len(), reverse_edges, goals);
        Some(Self { rules, indexes, distances })
    }

    pub fn contains(&self, state: R::State) -> bool {
        self.indexes.contains_key(&state)
    }
}

/// Runs a breadth-first search from `goals` along `reverse_edges`, which are `(target, source)`.
fn compute_distances(
    state_count: usize,
    mut reverse_edges: Vec<(usize, usize)>,
    goals: Vec<usize>,
) -> Vec<Option<u32>> {
    reverse_edges.sort_unstable();
    let mut distances = vec![None; state_count];
    let mut queue = VecDeque::from_iter(goals.into_iter().map(|goal| (goal, 0)));
    while let Some((index, distance)) = queue.pop_front() {
        if distances[index].is_none() {
            distances[index] = Some(distance);
            let first = reverse_edges.partition_point(|&(target, _)| target < index);
            let incoming = reverse_edges[first..].iter().take_while(|edge| edge.0 == index);
            queue.extend(incoming.map(|&(_, source)| (source, distance + 1)));
        }
    }
    distances
}

impl<R: Rules> DistanceSource<R> for ComponentDistances<R> {
    fn rules(&self) -> &R {
        &self.rules
    }

    fn method(&self) -> Method {
        Method::Table
    }

    fn distance(&self, state: R::State) -> Result<Option<u32>> {
        Ok(self.distances[self.indexes[&state]])
    }

    fn for_each_best_move(
        &self,
        state: R::State,
        distance: u32,
        visit: MoveVisitor<'_, R>,
    ) -> Result<()> {
        let is_best = |next| Ok(self.distance(next)? == Some(distance - 1));
        filter_successors(&self.rules, state, is_best, visit)
    }
}
