//! Finds one state's distance without a table.
//!
//! The search runs forwards from the start and, if the goals are few and moves are reversible, also
//! backwards from the goals, always advancing the side with the smaller frontier. Tracing both
//! sides back from where they meet gives the distance of every state on an optimal path. That is
//! all that a solution needs of a table, so both give the same solution.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bfs::{Expand, ForwardBfs, Key};
use super::deepening::Pruning;
use crate::error::Result;
use crate::model::{Budget, Rules, Successors};
use crate::util::bits::Cpu;

/// What a forward search computes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SearchOutput {
    /// The start's distance.
    Distance,
    /// The start's distance and the [`PathDistances`].
    Paths,
}

/// Returns the distance of each state on an optimal path, and `None` for any other state.
pub(crate) type PathDistances<S> = Box<dyn Fn(S) -> Option<u32> + Send + Sync>;

/// The result of a forward search.
pub(crate) struct SearchOutcome<S> {
    /// The distance, which is `None` if the start is unsolvable. If the budget ran out first, the
    /// error is a proven lower bound on the distance.
    pub distance: Result<Option<u32>, u32>,
    pub path_distances: Option<PathDistances<S>>,
    pub visited_count: u64,
    /// In the unit of [`Budget::states`].
    pub cost: u64,
}

/// How a search stores states: as they are, or as the rules' 128-bit keys.
struct Storage<R: Rules, K> {
    pack: fn(&R, R::State) -> K,
    unpack: fn(&R, K) -> R::State,
    expand: fn(&R, &[K], &mut Successors<K>),
}

impl<R: Rules> Storage<R, R::State> {
    const STATES: Self =
        Self { pack: |_, state| state, unpack: |_, state| state, expand: expand_states };
}

impl<R: Rules> Storage<R, u128> {
    fn from_key_codec(rules: &R) -> Option<Self> {
        let codec = rules.key_codec()?;
        Some(Self { pack: codec.pack, unpack: codec.unpack, expand: codec.expand })
    }
}

/// Appends the successors of `states`.
fn expand_states<R: Rules>(rules: &R, states: &[R::State], successors: &mut Successors<R::State>) {
    successors.all.reserve(8 * states.len());
    Cpu::get().dispatch_kernel(
        #[inline(always)]
        || {
            for &state in states {
                rules.successors(
                    state,
                    #[inline(always)]
                    |_, next| successors.push(next, rules.is_goal(next)),
                );
            }
        },
    );
}

/// Searches from `start` until it knows the distance or exhausts `budget`. With `pruning`, a
/// greater distance than its `max_moves` gives only a lower bound.
pub(super) fn search_breadth_first<R: Rules>(
    rules: &Arc<R>,
    start: R::State,
    budget: &Budget,
    output: SearchOutput,
    pruning: Option<Pruning<'_, R::State>>,
) -> Result<SearchOutcome<R::State>> {
    match Storage::from_key_codec(&**rules) {
        Some(keys) => keys.find_distance(rules, start, budget, output, pruning),
        None => Storage::STATES.find_distance(rules, start, budget, output, pruning),
    }
}

/// Calls `visit` with every state that `start` reaches, in breadth-first order, and returns their
/// count. If they exceed `budget`, it visits none and returns `None`.
pub(crate) fn visit_reachable_states<R: Rules>(
    rules: &R,
    start: R::State,
    budget: &Budget,
    visit: &mut dyn FnMut(R::State),
) -> Result<Option<u64>> {
    match Storage::from_key_codec(rules) {
        Some(keys) => keys.visit_reachable(rules, start, budget, visit),
        None => Storage::STATES.visit_reachable(rules, start, budget, visit),
    }
}

impl<R: Rules, K: Key> Storage<R, K> {
    fn visit_reachable(
        self,
        rules: &R,
        start: R::State,
        budget: &Budget,
        visit: &mut dyn FnMut(R::State),
    ) -> Result<Option<u64>> {
        let expand = |keys: &[K], successors: &mut _| (self.expand)(rules, keys, successors);
        let mut bfs = ForwardBfs::new(&expand, R::REVERSIBLE, vec![(self.pack)(rules, start)]);
        if !bfs.run_to_completion(budget)? {
            return Ok(None);
        }
        bfs.keys().iter().for_each(|&key| visit((self.unpack)(rules, key)));
        Ok(Some(bfs.keys().len() as u64))
    }

    fn find_distance(
        self,
        rules: &Arc<R>,
        start: R::State,
        budget: &Budget,
        output: SearchOutput,
        pruning: Option<Pruning<'_, R::State>>,
    ) -> Result<SearchOutcome<R::State>> {
        let pack = self.pack;
        let expand = |keys: &[K], successors: &mut _| (self.expand)(rules, keys, successors);
        let mut search = BidirectionalSearch::new(&expand, R::REVERSIBLE, pack(rules, start));
        let list_goals = |limit| {
            let goals = R::REVERSIBLE.then(|| rules.goals(limit))??;
            Some(goals.into_iter().map(|goal| pack(rules, goal)).collect())
        };
        let meeting_states = if rules.is_goal(start) {
            Some(vec![pack(rules, start)])
        } else if rules.is_provably_unsolvable(start) {
            Some(Vec::new())
        } else if let Some(Pruning { bound, max_moves }) = pruning {
            let may_be_within = |key, moves, step_count: &mut _| {
                bound.may_be_within((self.unpack)(rules, key), moves, step_count)
            };
            search.forward.find_goals_within(max_moves, &may_be_within, budget)?
        } else {
            search.find_meeting_states(&list_goals, budget)?
        };

        // When the budget runs out, every level but the last is complete and has no solution.
        let depth = search.depth();
        let distance = match (&meeting_states, pruning) {
            (None, _) => Err(depth),
            (Some(states), _) if !states.is_empty() => Ok(Some(depth)),
            (Some(_), Some(pruning)) => Err(pruning.max_moves + 1),
            (Some(_), None) => Ok(None),
        };
        let path_distances = meeting_states
            .filter(|_| output == SearchOutput::Paths && distance.is_ok())
            .map(|states| {
                let (rules, distances) = (rules.clone(), search.trace_optimal_paths(states));
                Box::new(move |state| distances.get(&pack(&rules, state)).copied()) as _
            });
        Ok(SearchOutcome {
            distance,
            path_distances,
            visited_count: search.sides().map(|side| side.keys().len() as u64).sum(),
            cost: search.sides().map(ForwardBfs::cost).sum(),
        })
    }
}

/// A search from the start, and perhaps one from the goals.
struct BidirectionalSearch<'a, K> {
    expand: Expand<'a, K>,
    forward: ForwardBfs<'a, K>,
    backward: Option<ForwardBfs<'a, K>>,
}

impl<'a, K: Key> BidirectionalSearch<'a, K> {
    fn new(expand: Expand<'a, K>, is_reversible: bool, start: K) -> Self {
        Self {
            expand,
            forward: ForwardBfs::new(expand, is_reversible, vec![start]),
            backward: None,
        }
    }

    fn sides(&self) -> impl Iterator<Item = &ForwardBfs<'a, K>> {
        [&self.forward].into_iter().chain(&self.backward)
    }

    /// Returns the sum of the two sides' depths.
    fn depth(&self) -> u32 {
        self.sides().map(|side| side.depth() as u32).sum()
    }

    /// Returns the states at which the forward side first reaches a goal or the backward side. The
    /// list is empty if it never does, and `None` if `budget` runs out. `list_goals` returns all
    /// the goals, if there are at most as many as its argument.
    fn find_meeting_states(
        &mut self,
        list_goals: &dyn Fn(usize) -> Option<Vec<K>>,
        budget: &Budget,
    ) -> Result<Option<Vec<K>>> {
        // Listing the goals pays only once the frontier is larger than their list would be.
        let mut next_attempt_size = 64;
        while self.backward.is_none() {
            let frontier_size = self.forward.frontier().len();
            if !self.forward.solved.is_empty() || frontier_size == 0 {
                return Ok(Some(std::mem::take(&mut self.forward.solved)));
            } else if frontier_size > next_attempt_size {
                let goals = list_goals(frontier_size / 2);
                self.backward = goals.map(|goals| ForwardBfs::new(self.expand, true, goals));
                next_attempt_size = 4 * frontier_size;
            } else if !self.forward.advance_frontier(budget)? {
                return Ok(None);
            }
        }

        let backward = self.backward.as_mut().expect("the loop ends once it is set");
        let (mut active, mut waiting) = (&mut self.forward, backward);
        loop {
            if waiting.frontier().len() < active.frontier().len() {
                (active, waiting) = (waiting, active);
            }
            let remaining = Budget {
                states: budget.states.saturating_sub(waiting.cost()),
                bytes: budget.bytes.saturating_sub(waiting.bytes()),
                ..budget.clone()
            };
            if !active.advance_frontier(&remaining)? {
                return Ok(None);
            }
            let frontier = active.frontier().iter().copied();
            let meeting_states = Vec::from_iter(frontier.filter(|&key| waiting.is_visited(key)));
            if !meeting_states.is_empty() || active.frontier().is_empty() {
                return Ok(Some(meeting_states));
            }
        }
    }

    /// Returns the distance of every state on a shortest path through `meeting_states`.
    fn trace_optimal_paths(&self, meeting_states: Vec<K>) -> FxHashMap<K, u32> {
        let mut distances = FxHashMap::default();
        let mut trace_side = |side: &ForwardBfs<K>, depth_to_distance: &dyn Fn(u32) -> u32| {
            let mut on_path = meeting_states.clone();
            for depth in (0..=side.depth()).rev() {
                let distance = depth_to_distance(depth as u32);
                distances.extend(on_path.iter().map(|&key| (key, distance)));
                if depth > 0 && !on_path.is_empty() {
                    on_path = side.find_predecessors(depth - 1, &on_path);
                }
            }
        };
        trace_side(&self.forward, &|depth| self.depth() - depth);
        if let Some(backward) = &self.backward {
            trace_side(backward, &|depth| depth);
        }
        distances
    }
}
