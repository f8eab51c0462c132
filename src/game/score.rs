//! Scores an attempt at a puzzle.

use serde::Serialize;

use super::replay::{Replay, set_move_number};
use crate::error::{Error, Result};
use crate::model::{DistanceSource, Method, Move, Puzzle, Rules, State};
use crate::parse::read_reply;
use crate::solver::{ResolvedDistance, Tablebase};

/// Where there is no table, the limit on the searches for the distances along one attempt: about a
/// second's work.
const MAX_SEARCH_STATES_PER_ATTEMPT: u64 = 4_000_000;

/// The outcome of an attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Solved in the fewest moves.
    Optimal,
    /// Solved in more moves than necessary.
    Solved,
    /// All the moves are legal, but they do not solve it.
    Unfinished,
    /// A move breaks the rules.
    Illegal,
    /// The text cannot be parsed as moves.
    Unreadable,
}

/// The score of one attempt.
///
/// ```
/// use puzzlebase::{Bloxorz, Puzzle, Status, Tablebase};
///
/// let (tables, level) = (Tablebase::in_memory(), Bloxorz::parse("SoooooT")?);
/// let score = tables.score(&level, "It has to go right. <answer>R R</answer>")?;
/// assert_eq!((score.status, score.reward), (Status::Unfinished, 0.25));
/// assert_eq!(score.distances, [Some(3), Some(2)]);
/// # Ok::<(), puzzlebase::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// The outcome.
    pub status: Status,
    /// The distance at the start, or `None` if that is unsolvable.
    pub optimal: Option<u32>,
    /// How many legal moves were played.
    pub length: usize,
    /// The distance after each of them, or `None` where the puzzle can no longer be solved. Where
    /// there is no table, the list ends early if the searches reach their limit.
    pub distances: Vec<Option<u32>>,
    /// 1 if it is optimal, and above 0.5 if it is solved. Otherwise, half the fraction of the
    /// distance that it is known to have covered by its end.
    pub reward: f64,
    /// Why it is illegal or unreadable, or why `distances` ends early.
    pub reason: Option<String>,
}

impl Score {
    /// The score of an attempt whose moves cannot be parsed.
    pub fn unreadable(optimal: Option<u32>, reason: String) -> Self {
        let (status, reason) = (Status::Unreadable, Some(reason));
        Self { status, optimal, length: 0, distances: Vec::new(), reward: 0.0, reason }
    }

    /// The score of `length` legal moves. `illegal_reason` is set if an illegal one followed them.
    fn from_distances(
        optimal: Option<u32>,
        length: usize,
        AttemptDistances { prefix, last }: AttemptDistances,
        illegal_reason: Option<String>,
    ) -> Self {
        let status = match last {
            _ if illegal_reason.is_some() => Status::Illegal,
            Some(0) if optimal == Some(length as u32) => Status::Optimal,
            Some(0) => Status::Solved,
            _ => Status::Unfinished,
        };
        let reward = match (status, optimal.map(f64::from), last.map(f64::from)) {
            (Status::Optimal, ..) => 1.0,
            (Status::Solved, Some(optimal), _) => 0.5 + 0.5 * optimal / length as f64,
            (_, Some(optimal), Some(last)) if last < optimal => 0.5 * (optimal - last) / optimal,
            _ => 0.0,
        };
        let reason = illegal_reason.or_else(|| {
            let next_move = (prefix.len() < length).then_some(prefix.len() + 1)?;
            Some(format!("the search for the distance after move {next_move} reached its limit"))
        });
        Self { status, optimal, length, distances: prefix, reward, reason }
    }
}

impl<P: Puzzle> Tablebase<P> {
    /// Scores typed moves, or a model's whole reply. A bad attempt is a [`Status`], not an error,
    /// and the work for any reply is bounded.
    ///
    /// A reply's moves are those of its last `<answer>`, `\boxed{}`, "answer:" line or code fence,
    /// and otherwise of the whole text. Reasoning, markup and surrounding prose are ignored.
    pub fn score(&self, position: &P, reply: &str) -> Result<Score> {
        self.guard_position(position, || self.score_unguarded(position, reply))
    }

    /// Like [`score`](Self::score), for a caller that guards a whole batch.
    pub(crate) fn score_unguarded(&self, position: &P, reply: &str) -> Result<Score> {
        let ResolvedDistance { distance: optimal, source } = self.resolve_distance(position)?;
        let moves = match read_reply(position, reply) {
            Ok(moves) => moves,
            Err(reason) => return Ok(Score::unreadable(optimal, reason)),
        };
        let replay = Replay::new(position.clone(), self.metric());
        let (states, illegal_reason) = play_attempt(replay, source.rules(), &moves);
        let distances = AttemptDistances::from_states(&*source, optimal, &states)?;
        Ok(Score::from_distances(optimal, states.len(), distances, illegal_reason))
    }
}

/// The state after each legal move, and the reason that the next move is illegal, if one is.
fn play_attempt<P: Puzzle>(
    mut replay: Replay<P>,
    rules: &P::Rules,
    moves: &[Move],
) -> (Vec<State<P>>, Option<String>) {
    let mut states = Vec::with_capacity(moves.len());
    for (number, &played) in (1..).zip(moves) {
        let extends_previous = replay.token_extends_move(played.mover);
        // A move is legal or illegal as a whole, however many tokens spell it.
        states.truncate(states.len() - usize::from(extends_previous));
        let outcome = replay.play_token(rules, played, extends_previous, &mut |position, _| {
            states.push(position.state());
            Ok(())
        });
        if let Err(error) = outcome {
            return (states, Some(set_move_number(error, number).to_string()));
        }
    }
    (states, None)
}

/// The distances along an attempt.
struct AttemptDistances {
    /// The distance after each move, for as many moves as the search limit allowed.
    prefix: Vec<Option<u32>>,
    /// The distance at the end. `None` if that is unsolvable or past the search limit.
    last: Option<u32>,
}

impl AttemptDistances {
    fn from_states<R: Rules>(
        source: &dyn DistanceSource<R>,
        start_distance: Option<u32>,
        states: &[R::State],
    ) -> Result<Self> {
        let (mut prefix, mut last) = (Vec::with_capacity(states.len()), start_distance);
        let mut remaining_states = MAX_SEARCH_STATES_PER_ATTEMPT;
        for &state in states {
            // Whatever an unsolvable position reaches is unsolvable.
            last = match last
                .map_or(Ok(None), |_| source.distance_within(state, &mut remaining_states))
            {
                Err(Error::TooLarge(_)) => {
                    let last = find_final_distance(source, states[states.len() - 1])?;
                    return Ok(Self { prefix, last });
                }
                distance => distance?,
            };
            prefix.push(last);
        }
        Ok(Self { prefix, last })
    }
}

/// The distance of an attempt's last state, which decides the reward and so has its own limit. A
/// state that is nearer the goal than the start rarely takes a much longer search than the start.
fn find_final_distance<R: Rules>(
    source: &dyn DistanceSource<R>,
    state: R::State,
) -> Result<Option<u32>> {
    let start_cost = if let Method::Search { positions } = source.method() { positions } else { 0 };
    match source.distance_within(state, &mut MAX_SEARCH_STATES_PER_ATTEMPT.max(2 * start_cost)) {
        Err(Error::TooLarge(_)) => Ok(None),
        distance => distance,
    }
}
