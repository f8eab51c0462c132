//! Explains why a position cannot be solved.

use std::fmt;

use serde::Serialize;

use crate::error::Result;
use crate::model::{Budget, Puzzle};
use crate::search::forward::visit_reachable_states;
use crate::util::humanize;

/// The limit of the search for an explanation, which takes about a second.
pub const MAX_EXPLANATION_STATES: u64 = 4_000_000;

/// Why a position cannot be solved. It displays as sentences.
///
/// ```
/// use puzzlebase::{Klotski, Puzzle, Tablebase};
///
/// let blocked = Klotski::parse("A.#./..#.:...A/....")?;
/// let reason = Tablebase::in_memory().explain(&blocked)?.expect("it is unsolvable");
/// assert_eq!(reason.reachable, Some(4));
/// # Ok::<(), puzzlebase::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct UnsolvableReason {
    /// How many positions it can reach, itself included. `None` if there are too many to count.
    pub reachable: Option<u64>,
    /// A sentence for each obstacle to a solution.
    pub obstacles: Vec<String>,
}

impl UnsolvableReason {
    /// Examines the states that the unsolvable `position` reaches, within `budget`.
    pub(super) fn new<P: Puzzle>(position: &P, rules: &P::Rules, budget: &Budget) -> Result<Self> {
        let search = |visit: &mut dyn FnMut(_)| {
            visit_reachable_states(rules, position.state(), budget, visit)
        };
        // The puzzle may run the search to find obstacles. If it does not, the count still needs
        // it.
        let mut reachable_count = None;
        let obstacles = position.find_obstacles(rules, &mut |visit| {
            matches!(reachable_count.insert(search(visit)), Ok(Some(_)))
        });
        let reachable = reachable_count.unwrap_or_else(|| search(&mut |_| {}))?;
        Ok(Self { reachable, obstacles })
    }
}

impl fmt::Display for UnsolvableReason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.reachable {
            Some(1) => write!(out, "No move is possible."),
            Some(count) => {
                let count = humanize::format_count(count);
                write!(out, "It can reach {count} positions, and none is solved.")
            }
            None => write!(out, "It can reach too many positions to count, and none is solved."),
        }?;
        self.obstacles.iter().try_for_each(|obstacle| write!(out, " {obstacle}"))
    }
}
