//! Breadth-first iterative deepening (Zhou and Hansen, 2006), for rules with a [`DistanceBound`].
//!
//! Each iteration is a breadth-first search that drops the states which cannot be solved within
//! its bound. The first that succeeds has kept every optimal path, so it gives the same solution as
//! a search that drops nothing.

use std::sync::Arc;

use super::bidirectional::{SearchOutcome, SearchOutput, search_breadth_first};
use crate::error::Result;
use crate::model::{Budget, DistanceBound, Rules};

/// Up to this cost in states, a search is faster without a bound.
const UNPRUNED_SEARCH_STATES: u64 = 2_000_000;
/// Deepening repeats the early levels. That pays only while an iteration is cheap, or costs
/// `MIN_GROWTH` times as much as the one before.
const CHEAP_ITERATION_STATES: u64 = UNPRUNED_SEARCH_STATES / 2;
const MIN_GROWTH: f64 = 1.3;

/// Restricts a search to solutions of at most `max_moves`.
#[derive(Clone, Copy)]
pub(super) struct Pruning<'a, S> {
    pub bound: &'a dyn DistanceBound<S>,
    pub max_moves: u32,
}

/// Searches from `start` until it knows the distance or exhausts `budget`.
pub(crate) fn search_forward<R: Rules>(
    rules: &Arc<R>,
    start: R::State,
    budget: &Budget,
    output: SearchOutput,
) -> Result<SearchOutcome<R::State>> {
    let search = |states, pruning| {
        search_breadth_first(rules, start, &Budget { states, ..budget.clone() }, output, pruning)
    };
    let is_long = budget.states > 2 * UNPRUNED_SEARCH_STATES;
    let Some(bound) = is_long.then(|| rules.create_distance_bound()).flatten() else {
        return search(budget.states, None);
    };

    let mut outcome = search(UNPRUNED_SEARCH_STATES, None)?;
    if outcome.distance.is_err() && !bound.may_be_within(start, u32::MAX, &mut 0) {
        outcome.distance = Ok(None);
    }
    let mut previous_cost = u64::MAX;
    while let Err(max_moves) = outcome.distance {
        let pruning = Some(Pruning { bound: &*bound, max_moves });
        let iteration = search(budget.states.saturating_sub(outcome.cost), pruning)?;
        let iteration_cost = iteration.cost;
        outcome = outcome.append_outcome(iteration);
        let is_out_of_budget = outcome.distance == Err(max_moves);
        if outcome.distance.is_ok() || is_out_of_budget {
            break;
        }
        let is_growing = iteration_cost as f64 >= MIN_GROWTH * previous_cost as f64;
        if iteration_cost > CHEAP_ITERATION_STATES && !is_growing {
            return Ok(outcome.append_outcome(search(budget.states, None)?));
        }
        previous_cost = iteration_cost;
    }
    Ok(outcome)
}

impl<S> SearchOutcome<S> {
    /// The outcome of this incomplete search and the `next` one together.
    fn append_outcome(self, next: Self) -> Self {
        let lower_bound = self.distance.err().unwrap_or(0);
        Self {
            distance: next.distance.map_err(|next_bound| next_bound.max(lower_bound)),
            path_distances: next.path_distances,
            visited_count: self.visited_count + next.visited_count,
            cost: self.cost + next.cost,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::visit_reachable_states;
    use super::*;
    use crate::model::{Metric, Puzzle, Tabulate};
    use crate::{Klotski, Tablebase};

    /// Between them they have two cars in a lane, a wall, a door, pieces that are not on rails,
    /// several goals, alike goal pieces, and no solution.
    const BOARDS: [&str; 5] = [
        "IBB#../I..LDD/JAAL../J.KEEM/FFK..M/GGHHHM:....../....../....AA/....../....../......;rails",
        "B.#../BDDC./AAEC./..EFF/.GG..:...../...../...AA/...../.....;rails;door 2,4",
        "ABBC./A.DC./E.DD./FFF.G:...../...../A..../A...E;rails",
        "AAC../..CD./BB.D./.EE..:...AA/...../...../.....;rails;alike AB",
        "AAB./..B./..B./CC..:..AA/..../..../....;rails;door 3,2",
    ];

    #[test]
    fn pruning_keeps_every_optimal_path_and_no_shorter_one() {
        let budget = Budget {
            states: u64::MAX,
            bytes: u64::MAX,
            cancel: Default::default(),
            reached: Arc::default(),
        };
        let (tables, mut pruned_count) = (Tablebase::<Klotski>::in_memory(), 0);
        for text in BOARDS {
            let position = Klotski::parse(text).unwrap();
            let rules = Arc::new(position.rules(Metric::Moves).unwrap());
            let bound = rules.create_distance_bound().unwrap();
            let mut states = Vec::new();
            visit_reachable_states(&*rules, position.state(), &budget, &mut |it| states.push(it))
                .unwrap();
            for &state in &states {
                let distance = tables.distance(&Klotski::from_state(&rules, state)).unwrap();
                let Some(distance @ 1..) = distance else { continue };
                assert!(bound.may_be_within(state, distance, &mut 0), "{text}: {state:?}");
                pruned_count += usize::from(distance > 2 && !bound.may_be_within(state, 2, &mut 0));
            }

            let search = |max_moves: Option<u32>| {
                let pruning = max_moves.map(|max_moves| Pruning { bound: &*bound, max_moves });
                search_breadth_first(
                    &rules,
                    position.state(),
                    &budget,
                    SearchOutput::Paths,
                    pruning,
                )
                .unwrap()
            };
            let unpruned = search(None);
            let Ok(Some(distance)) = unpruned.distance else {
                assert!(!bound.may_be_within(position.state(), u32::MAX, &mut 0), "{text}");
                continue;
            };
            assert_eq!(search(Some(distance - 1)).distance, Err(distance), "{text}");
            let list_distances = |outcome: SearchOutcome<_>| {
                Vec::from_iter(states.iter().copied().map(outcome.path_distances.unwrap()))
            };
            assert_eq!(list_distances(search(Some(distance))), list_distances(unpruned), "{text}");
        }
        assert!(pruned_count > 100, "only {pruned_count} states were pruned");
    }
}
