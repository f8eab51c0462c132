//! A position of any built-in puzzle.

use std::fmt;

use super::{PUZZLES, PuzzleInfo};
use crate::error::{Result, position_error};
use crate::model::{Drawing, Move, Mover, Notation, Puzzle};
use crate::puzzles::rush_hour::RushHour;
use crate::puzzles::sliding::Klotski;
use crate::render::Drawable;

/// Lets `any_enum!` wrap the position type itself.
type Position<P> = P;

any_enum! {
    /// A position of any built-in puzzle. It displays as its one-line form.
    ///
    /// ```
    /// use puzzlebase::{AnyPosition, Cube, Puzzle};
    ///
    /// let position = AnyPosition::from(Cube::parse("c4x4:C710,10")?);
    /// assert_eq!(position.puzzle().name, "cube");
    /// # Ok::<(), puzzlebase::Error>(())
    /// ```
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    #[allow(clippy::large_enum_variant, reason = "a box would make every Klotski look-up allocate")]
    AnyPosition of Position
}

/// A built-in puzzle: a variant of each `Any*` enum.
pub(crate) trait Variant: Puzzle + Into<AnyPosition> {
    /// Its entry in [`PUZZLES`].
    fn puzzle_info() -> &'static PuzzleInfo;

    /// The typed position, or an error if `position` belongs to another puzzle.
    fn downcast_position(position: &AnyPosition) -> Result<&Self>;
}

macro_rules! implement_variants {
    ([$($module:ident::$puzzle:ident,)*]) => {
        /// Each puzzle's index in [`PUZZLES`].
        enum PuzzleIndex {
            $($puzzle,)*
        }

        $(impl Variant for crate::puzzles::$module::$puzzle {
            fn puzzle_info() -> &'static PuzzleInfo {
                &PUZZLES[PuzzleIndex::$puzzle as usize]
            }

            fn downcast_position(position: &AnyPosition) -> Result<&Self> {
                match position {
                    AnyPosition::$puzzle(position) => Ok(position),
                    other => Err(position_error!("`{other}` is not a position of {}", Self::NAME)),
                }
            }
        })*
    };
}

with_puzzles!(implement_variants! {});

impl AnyPosition {
    forward_methods! { Puzzle:
        fn movers() -> Vec<Mover>;
        fn draw(focus: Option<Mover>) -> Drawing;
        fn to_native() -> String;
    }

    /// The puzzle that the position belongs to.
    pub fn puzzle(&self) -> &'static PuzzleInfo {
        fn get_info<P: Variant>(_: &P) -> &'static PuzzleInfo {
            P::puzzle_info()
        }
        dispatch!(Self, self, position => get_info(position))
    }

    /// See [`Puzzle::with_goal`]. Rush Hour's goal is always its exit, so with another goal it
    /// becomes a general sliding-block puzzle.
    pub fn with_goal(&self, layout: &str) -> Result<Self> {
        if let Self::RushHour(position) = self {
            let cars = RushHour::parse(layout).map(|cars| Klotski::from(cars).to_string());
            let layout = cars.as_deref().unwrap_or(layout);
            return Klotski::from(position.clone()).with_goal(layout).map(Self::from);
        }
        dispatch!(Self, self, position => position.with_goal(layout).map(Self::from))
    }

    /// See [`Puzzle::with_start`].
    pub fn with_start(&self, row: usize, column: usize) -> Result<Self> {
        dispatch!(Self, self, position => position.with_start(row, column).map(Self::from))
    }

    /// The piece that `word` names, such as `3` for "green".
    pub fn parse_mover(&self, word: &str) -> Option<Mover> {
        dispatch!(Self, self, position => position.parse_mover(word))
    }

    /// What players call a piece, if not by its label.
    pub fn piece_name(&self, mover: Mover) -> Option<&'static str> {
        dispatch!(Self, self, position => position.piece_name(mover))
    }

    /// See [`Move::describe`].
    pub fn describe_move(&self, played: Move) -> String {
        dispatch!(Self, self, position => played.describe(position))
    }
}

impl fmt::Display for AnyPosition {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        dispatch!(Self, self, position => position.fmt(out))
    }
}

impl Drawable for AnyPosition {
    fn puzzle_name(&self) -> &'static str {
        self.puzzle().name
    }

    fn drawing(&self, focus: Option<Mover>) -> Drawing {
        self.draw(focus)
    }
}
