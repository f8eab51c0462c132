//! Counts scores by the distance of their positions.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::{Score, Status};

/// How many attempts had each [`Status`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StatusCounts {
    /// All the attempts.
    pub attempts: u64,
    /// Those solved in the fewest moves.
    pub optimal: u64,
    /// Those solved in more.
    pub solved: u64,
    /// Those that are legal but unfinished.
    pub unfinished: u64,
    /// Those that break a rule.
    pub illegal: u64,
    /// Those that cannot be parsed.
    pub unreadable: u64,
    #[serde(skip)]
    reward_sum: f64,
}

impl StatusCounts {
    /// The mean reward, or 0 if there are no attempts.
    pub fn reward(&self) -> f64 {
        self.reward_sum / self.attempts.max(1) as f64
    }

    fn add_attempt(&mut self, status: Status, reward: f64) {
        *match status {
            Status::Optimal => &mut self.optimal,
            Status::Solved => &mut self.solved,
            Status::Unfinished => &mut self.unfinished,
            Status::Illegal => &mut self.illegal,
            Status::Unreadable => &mut self.unreadable,
        } += 1;
        self.attempts += 1;
        self.reward_sum += reward;
    }
}

/// A benchmark's results, by distance.
///
/// ```
/// use puzzlebase::{Bloxorz, Puzzle, Summary, Tablebase};
///
/// let (tables, level) = (Tablebase::in_memory(), Bloxorz::parse("SooT")?);
/// let mut summary = Summary::default();
/// for reply in ["R R", "L"] {
///     summary.add(&tables.score(&level, reply)?);
/// }
/// assert_eq!((summary.total().illegal, summary.total().reward()), (1, 0.5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    by_distance: BTreeMap<Option<u32>, StatusCounts>,
    total: StatusCounts,
}

impl Summary {
    /// Counts one more attempt.
    pub fn add(&mut self, score: &Score) {
        self.by_distance.entry(score.optimal).or_default().add_attempt(score.status, score.reward);
        self.total.add_attempt(score.status, score.reward);
    }

    /// The attempts at each distance, easiest first. Unsolvable positions come last, as `None`.
    pub fn by_distance(&self) -> impl Iterator<Item = (Option<u32>, StatusCounts)> {
        let rows = self.by_distance.range(Some(0)..).chain(self.by_distance.range(..Some(0)));
        rows.map(|(&distance, &counts)| (distance, counts))
    }

    /// All the attempts.
    pub fn total(&self) -> StatusCounts {
        self.total
    }
}

impl Serialize for Summary {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Row {
            distance: Option<u32>,
            #[serde(flatten)]
            counts: StatusCounts,
        }
        #[derive(Serialize)]
        struct Json {
            by_distance: Vec<Row>,
            total: StatusCounts,
            reward: f64,
        }
        let by_distance = self.by_distance().map(|(distance, counts)| Row { distance, counts });
        let (total, reward) = (self.total, self.total.reward());
        Json { by_distance: by_distance.collect(), total, reward }.serialize(out)
    }
}
