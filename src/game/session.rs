//! A game in progress, with the distance after each move.

use std::fmt;
use std::sync::Arc;

use super::Verdict;
use super::replay::{Replay, create_illegal_move_error, set_move_number};
use crate::error::{Error, Result};
use crate::model::{Direction, DistanceSource, Move, Mover, Puzzle, Rules};
use crate::parse::read_moves;
use crate::solver::{ResolvedDistance, Solution, Tablebase};

/// A game in progress, which knows the distance after each move. Clone it to undo.
///
/// ```
/// use puzzlebase::{Bloxorz, Puzzle, Tablebase, Verdict};
///
/// let mut game = Tablebase::in_memory().game(Bloxorz::parse("level-1")?)?;
/// game.play_text("RRD")?;
/// assert_eq!((game.distance(), game.verdict()), (Some(4), Some(Verdict::Best)));
/// assert_eq!(game.moves()?.iter().filter_map(|legal| legal.distance).min(), Some(3));
/// # Ok::<(), puzzlebase::Error>(())
/// ```
pub struct Game<P: Puzzle> {
    source: Arc<dyn DistanceSource<P::Rules>>,
    replay: Replay<P>,
    start_distance: Option<u32>,
    distances: Vec<Option<u32>>,
}

/// A legal move, and its result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LegalMove<P> {
    /// The move.
    pub played: Move,
    /// The position after it.
    pub position: P,
    /// That position's distance, or `None` if it is unsolvable.
    pub distance: Option<u32>,
    /// How the move changes the distance.
    pub verdict: Verdict,
}

impl<P> LegalMove<P> {
    /// Converts its position to another type.
    pub(crate) fn map<Q>(self, convert: impl FnOnce(P) -> Q) -> LegalMove<Q> {
        let Self { played, position, distance, verdict } = self;
        LegalMove { played, position: convert(position), distance, verdict }
    }
}

impl<P: Puzzle> Tablebase<P> {
    /// Starts a game from a position.
    pub fn game(&self, position: P) -> Result<Game<P>> {
        let ResolvedDistance { distance, source } = self.resolve_distance(&position)?;
        let replay = Replay::new(position, self.metric());
        Ok(Game { source, replay, start_distance: distance, distances: Vec::new() })
    }

    /// Every legal move from a position, with its distance. A solved position has none.
    pub fn moves(&self, position: &P) -> Result<Vec<LegalMove<P>>> {
        self.guard_position(position, || self.game(position.clone())?.moves())
    }
}

impl<P: Puzzle> Clone for Game<P> {
    fn clone(&self) -> Self {
        let (source, replay) = (self.source.clone(), self.replay.clone());
        Self { source, replay, distances: self.distances.clone(), ..*self }
    }
}

impl<P: Puzzle> fmt::Debug for Game<P> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut out = out.debug_struct("Game");
        out.field("position", self.position()).field("distances", &self.distances);
        out.finish_non_exhaustive()
    }
}

impl<P: Puzzle> Game<P> {
    /// The current position.
    pub fn position(&self) -> &P {
        &self.replay.position
    }

    /// The distance at the start.
    pub fn optimal(&self) -> Option<u32> {
        self.start_distance
    }

    /// The current distance, or `None` if the puzzle can no longer be solved.
    pub fn distance(&self) -> Option<u32> {
        self.distances.last().copied().unwrap_or(self.start_distance)
    }

    /// The distance after each move so far, as the metric counts moves.
    pub fn distances(&self) -> &[Option<u32>] {
        &self.distances
    }

    /// How the last move changed the distance, if there has been a move.
    pub fn verdict(&self) -> Option<Verdict> {
        let (&after, earlier) = self.distances.split_last()?;
        Some(Verdict::from_distances(earlier.last().copied().unwrap_or(self.start_distance), after))
    }

    /// Whether the metric lets a piece take further steps as part of the same move.
    pub fn moves_can_continue(&self) -> bool {
        P::continues_move(self.replay.metric, Direction::Up, Direction::Up)
    }

    /// Fails with [`Error::Changed`] if its table's file has been modified. Where that may happen,
    /// call it before and after a move.
    pub fn check_table(&self) -> Result<()> {
        self.source.check_unchanged()
    }

    /// Every legal move, with its distance. Once the puzzle is solved there are none.
    pub fn moves(&self) -> Result<Vec<LegalMove<P>>> {
        let (rules, mut successors) = (self.source.rules(), Vec::new());
        if self.distance() != Some(0) {
            rules.successors(self.position().state(), |played, next| {
                successors.push((played, next))
            });
        }
        let describe_move = |(played, next)| {
            let played = self.position().spell(rules, played);
            let mut position = self.position().clone();
            for direction in played.route.steps() {
                let stepped = position.step(rules, played.mover, direction);
                stepped.map_err(|why| create_illegal_move_error(played, why))?;
            }
            let distance = self.distance().map_or(Ok(None), |_| self.source.distance(next))?;
            let verdict = Verdict::from_distances(self.distance(), distance);
            Ok(LegalMove { played, position, distance, verdict })
        };
        successors.into_iter().map(describe_move).collect()
    }

    /// Plays moves written in our notation or another program's. The error names the first that is
    /// unreadable or illegal.
    pub fn play_text(&mut self, moves: &str) -> Result<()> {
        let moves = read_moves(self.position(), moves).map_err(Error::Moves)?;
        for (number, played) in (1..).zip(moves) {
            self.play(played).map_err(|error| set_move_number(error, number))?;
        }
        Ok(())
    }

    /// Plays one token, which the metric may count as several moves or as part of the last. An
    /// illegal move is an [`Error::Illegal`], and leaves the game as it was before that move.
    pub fn play(&mut self, played: Move) -> Result<()> {
        self.play_token(played, self.replay.token_extends_move(played.mover))
    }

    /// Plays a single step, as for a key press. It extends the last move if the metric allows that.
    pub fn play_step(&mut self, mover: Mover, direction: Direction) -> Result<()> {
        let extends_previous =
            self.distance() != Some(0) && self.replay.step_extends_move(mover, direction);
        self.play_token(Move { mover, route: direction.into() }, extends_previous)
    }

    fn play_token(&mut self, played: Move, extends_previous: bool) -> Result<()> {
        let mut current_distance = self.distance();
        let Self { source, replay, distances, .. } = self;
        replay.play_token(
            source.rules(),
            played,
            extends_previous,
            &mut |position, is_extension| {
                // Whatever an unsolvable position reaches is unsolvable.
                if current_distance.is_some() {
                    current_distance = source.distance(position.state())?;
                }
                distances.truncate(distances.len() - usize::from(is_extension));
                distances.push(current_distance);
                Ok(())
            },
        )
    }

    /// An optimal solution from the current position.
    pub fn solution(&self) -> Result<Solution<P>> {
        self.source.find_solution(self.position(), self.distance(), self.replay.metric)
    }
}
