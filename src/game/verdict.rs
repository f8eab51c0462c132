//! How a move changes the distance.

use serde::Serialize;

/// How a move changes the distance.
///
/// ```
/// use puzzlebase::Verdict;
///
/// assert_eq!(Verdict::from_distances(Some(7), Some(6)), Verdict::Best);
/// assert_eq!(Verdict::from_distances(Some(7), Some(8)), Verdict::Wasteful { wasted: 2 });
/// assert_eq!(Verdict::from_distances(Some(7), None), Verdict::Losing);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(tag = "verdict", rename_all = "lowercase")]
pub enum Verdict {
    /// It lowers the distance.
    Best,
    /// The puzzle can still be solved, but takes longer.
    Wasteful {
        /// How many moves longer, counting this one.
        wasted: u32,
    },
    /// It makes the puzzle unsolvable.
    Losing,
    /// The puzzle was unsolvable already.
    Hopeless,
}

impl Verdict {
    /// Classifies a move by the distances before and after it.
    pub fn from_distances(before: Option<u32>, after: Option<u32>) -> Self {
        match (before, after) {
            (None, _) => Self::Hopeless,
            (_, None) => Self::Losing,
            (Some(before), Some(after)) if after < before => Self::Best,
            (Some(before), Some(after)) => Self::Wasteful { wasted: after + 1 - before },
        }
    }
}
