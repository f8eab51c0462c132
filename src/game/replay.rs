//! Applies moves to a position, and counts them as the metric does. It needs no distances.

use crate::error::{Error, Result};
use crate::model::{Direction, Metric, Move, Mover, Puzzle, Rules};

/// A position, and the move that led to it.
#[derive(Clone)]
pub struct Replay<P> {
    pub position: P,
    pub metric: Metric,
    /// The piece that moved last, and the direction of its last step.
    last_step: Option<(Mover, Direction)>,
}

/// Receives the position after each move as the metric counts them, and whether that move replaces
/// the previous one by extending it. If it fails, the move is not played.
pub type MoveObserver<'a, P> = &'a mut dyn FnMut(&P, bool) -> Result<()>;

impl<P: Puzzle> Replay<P> {
    pub fn new(position: P, metric: Metric) -> Self {
        Self { position, metric, last_step: None }
    }

    /// Whether the metric counts a token by `mover` as part of the previous move.
    pub fn token_extends_move(&self, mover: Mover) -> bool {
        self.metric == Metric::Moves && self.last_step.is_some_and(|(last, _)| last == mover)
    }

    /// Whether the metric counts a single step as part of the previous move.
    pub fn step_extends_move(&self, mover: Mover, direction: Direction) -> bool {
        self.last_step.is_some_and(|(last_mover, last_direction)| {
            last_mover == mover && P::continues_move(self.metric, last_direction, direction)
        })
    }

    /// Plays a token, which the metric may count as several moves. With `extends_previous`, the
    /// first of those continues the previous move. An illegal move is left unplayed.
    pub fn play_token(
        &mut self,
        rules: &P::Rules,
        played: Move,
        mut extends_previous: bool,
        observe: MoveObserver<P>,
    ) -> Result<()> {
        let Move { mover, route } = played;
        let to_error = |why| create_illegal_move_error(played, why);
        let mut steps = route.steps().peekable();
        while let Some(mut direction) = steps.next() {
            // A move may pass over the goal. Only where it ends counts.
            if !extends_previous && rules.is_goal(self.position.state()) {
                return Err(to_error("the puzzle is already solved".into()));
            }
            let mut position = self.position.clone();
            position.step(rules, mover, direction).map_err(to_error)?;
            while let Some(next) =
                steps.next_if(|&next| P::continues_move(self.metric, direction, next))
            {
                position.step(rules, mover, next).map_err(to_error)?;
                direction = next;
            }
            observe(&position, std::mem::take(&mut extends_previous))?;
            (self.position, self.last_step) = (position, Some((mover, direction)));
        }
        Ok(())
    }
}

pub fn create_illegal_move_error(played: Move, why: String) -> Error {
    Error::Illegal { number: 1, played: Box::new(played), why }
}

/// Sets the move number of an [`Error::Illegal`].
pub fn set_move_number(error: Error, number: usize) -> Error {
    match error {
        Error::Illegal { played, why, .. } => Error::Illegal { number, played, why },
        other => other,
    }
}
