//! The columns of a set.

use std::fmt;

/// A column of a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Field {
    /// Identifies the instance up to symmetry.
    Id,
    /// The one-line form.
    Position,
    /// How moves are counted.
    Metric,
    /// The length of an optimal solution.
    Distance,
    /// One optimal solution.
    Solution,
    /// Every move that lowers the distance.
    BestMoves,
    /// The number of optimal solutions.
    OptimalSolutions,
    /// Identifies the instance's family.
    Family,
    /// The rules, the board and the answer format.
    Prompt,
    /// The number of positions that are reachable from this one, itself included.
    ComponentSize,
    /// The position after each legal move.
    Successors,
}

impl Field {
    /// Every field. The first five are the default.
    pub const ALL: [Self; 11] = [
        Self::Id,
        Self::Position,
        Self::Metric,
        Self::Distance,
        Self::Solution,
        Self::BestMoves,
        Self::OptimalSolutions,
        Self::Family,
        Self::Prompt,
        Self::ComponentSize,
        Self::Successors,
    ];

    /// The column names, in the order of [`ALL`](Self::ALL).
    pub(super) const NAMES: [&str; Self::ALL.len()] = [
        "id",
        "position",
        "metric",
        "distance",
        "solution",
        "best_moves",
        "optimal_solutions",
        "family",
        "prompt",
        "component_size",
        "successors",
    ];

    /// The column's name.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl fmt::Display for Field {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.name())
    }
}
