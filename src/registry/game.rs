//! A game of any built-in puzzle.

use super::AnyPosition;
use crate::error::Result;
use crate::game::{Game, LegalMove, Verdict};
use crate::model::{Direction, Move, Mover};
use crate::solver::Solution;

any_enum! {
    /// A [`Game`] from an [`AnyTablebase`](crate::AnyTablebase). Its methods are that type's, and
    /// each [checks the table](Game::check_table) itself.
    ///
    /// ```
    /// let tables = puzzlebase::AnyTablebase::in_memory("bloxorz")?;
    /// let mut game = tables.game(&tables.parse("SooT")?)?;
    /// game.play_text("right, right")?;
    /// assert_eq!(game.distances(), [Some(1), Some(0)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[derive(Clone, Debug)]
    #[allow(clippy::large_enum_variant, reason = "a game holds its position")]
    AnyGame of Game
}

/// Like `dispatch!`, but checks before and after that the game's table is unmodified.
macro_rules! dispatch_checked {
    ($any:expr, $game:ident => $body:expr) => {
        dispatch!(AnyGame, $any, $game => {
            $game.check_table()?;
            let outcome = $body;
            $game.check_table().and(outcome)
        })
    };
}

impl AnyGame {
    forward_methods! { Game:
        fn optimal() -> Option<u32>;
        fn distance() -> Option<u32>;
        fn distances() -> &[Option<u32>];
        fn verdict() -> Option<Verdict>;
        fn moves_can_continue() -> bool;
    }

    /// See [`Game::position`].
    pub fn position(&self) -> AnyPosition {
        dispatch!(Self, self, game => game.position().clone().into())
    }

    /// See [`Game::moves`].
    pub fn moves(&self) -> Result<Vec<LegalMove<AnyPosition>>> {
        dispatch_checked!(self, game => {
            Ok(game.moves()?.into_iter().map(|legal| legal.map(Into::into)).collect())
        })
    }

    /// See [`Game::play_text`].
    pub fn play_text(&mut self, moves: &str) -> Result<()> {
        dispatch_checked!(self, game => game.play_text(moves))
    }

    /// See [`Game::play`].
    pub fn play(&mut self, played: Move) -> Result<()> {
        dispatch_checked!(self, game => game.play(played))
    }

    /// See [`Game::play_step`].
    pub fn play_step(&mut self, mover: Mover, direction: Direction) -> Result<()> {
        dispatch_checked!(self, game => game.play_step(mover, direction))
    }

    /// See [`Game::solution`].
    pub fn solution(&self) -> Result<Solution<AnyPosition>> {
        dispatch_checked!(self, game => Ok(game.solution()?.map(Into::into)))
    }
}
