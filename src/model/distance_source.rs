//! The interface to anything that knows exact distances: a table, or a search.

use super::Rules;
use crate::error::{Error, Result};
use crate::util::bits::Cpu;

/// How a distance was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// By a look-up in a table.
    Table,
    /// By a search from the position itself.
    Search {
        /// How many positions the search visited.
        positions: u64,
    },
}

/// Receives a move and the state after it, and returns whether to continue with further moves.
pub type MoveVisitor<'a, R> = &'a mut dyn FnMut(<R as Rules>::Move, <R as Rules>::State) -> bool;

/// Exact distances for every state that is reachable from some start.
///
/// Solutions, games and environments are all written against this trait, so they give the same
/// results whichever source they have.
pub trait DistanceSource<R: Rules>: Send + Sync {
    /// The rules that the distances are for.
    fn rules(&self) -> &R;

    /// How the distances are found.
    fn method(&self) -> Method;

    /// The distance of `state`, or `None` if it is unsolvable.
    fn distance(&self, state: R::State) -> Result<Option<u32>>;

    /// Like [`distance`](Self::distance), but subtracts the states that it searches from
    /// `remaining_states`, and fails with [`Error::TooLarge`] if those run out.
    fn distance_within(&self, state: R::State, _remaining_states: &mut u64) -> Result<Option<u32>> {
        self.distance(state)
    }

    /// Visits the moves that lead from `state`, whose distance is `distance`, to a state at
    /// `distance - 1`, in the order of [`Rules::successors`]. `distance` is at least 1.
    fn for_each_best_move(
        &self,
        state: R::State,
        distance: u32,
        visit: MoveVisitor<'_, R>,
    ) -> Result<()>;

    /// The error for distances that contradict the rules.
    fn inconsistency_error(&self, problem: &str) -> Error {
        panic!("the rules of {} are inconsistent: {problem}", self.rules().name())
    }

    /// Fails with [`Error::Changed`] if a file that the source reads has been modified.
    fn check_unchanged(&self) -> Result<()> {
        Ok(())
    }
}

/// Visits the successors of `state` that pass `is_best`, until `visit` returns false.
#[inline(always)]
pub(crate) fn filter_successors<R: Rules>(
    rules: &R,
    state: R::State,
    is_best: impl Fn(R::State) -> Result<bool>,
    visit: MoveVisitor<'_, R>,
) -> Result<()> {
    let (mut is_running, mut outcome) = (true, Ok(()));
    Cpu::get().dispatch_kernel(
        #[inline(always)]
        || {
            rules.successors(
                state,
                #[inline(always)]
                |played, next| {
                    if is_running {
                        match is_best(next) {
                            Ok(true) => is_running = visit(played, next),
                            Ok(false) => {}
                            Err(error) => (outcome, is_running) = (Err(error), false),
                        }
                    }
                },
            );
        },
    );
    outcome
}
