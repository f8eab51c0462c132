//! The traits for parsing a puzzle's positions and playing its moves.

use super::{Direction, Metric, Move, Mover, State, Tabulate};
use crate::error::Result;
use crate::model::{Rules, text};

/// How a puzzle's positions and pieces are written.
pub trait Notation: Sized {
    /// The named positions. Each is a line `[name] description`, followed by the position.
    const BUILT_IN: &'static str = "";
    /// Whether a move names a piece.
    const HAS_LABELS: bool = false;
    /// A sentence that explains a move's token, for prompts and help.
    const MOVE_SYNTAX: &'static str = "Each letter is a move: U up, D down, L left, R right.";

    /// Parses the puzzle's own text forms, for [`parse`](crate::Puzzle::parse).
    fn read(text: &str) -> Result<Self>;

    /// If `line` is a position on its own but could be a fragment of one in a list, returns the
    /// rest of an error message that starts with the quoted line. It is called for every line.
    fn find_line_ambiguity(_line: &str) -> Option<&'static str> {
        None
    }

    /// The piece that `word` names in a typed move, or `None` if `word` is no name of a piece.
    /// A well-formed name of a piece that is not on the board is `Some`: its move is illegal.
    fn parse_mover(&self, word: &str) -> Option<Mover> {
        text::parse_label(word).map(Mover::Label)
    }

    /// The direction that `+` stands for in a move such as `B+2`, if `mover` has only one axis.
    fn get_positive_direction(&self, _mover: Mover) -> Option<Direction> {
        None
    }

    /// The players' name for a piece, such as a colour. [`parse_mover`](Self::parse_mover) reads
    /// it.
    fn piece_name(&self, _: Mover) -> Option<&'static str> {
        None
    }
}

/// Moves in terms of a position's labels.
pub trait Play: Tabulate {
    /// Converts `played`, a legal move of this position, to a move that names its piece by label.
    fn spell(&self, rules: &Self::Rules, played: <Self::Rules as Rules>::Move) -> Move;

    /// Plays one letter of a move. If that is illegal, returns the reason and changes nothing.
    fn step(&mut self, rules: &Self::Rules, mover: Mover, to: Direction) -> Result<(), String>;

    /// Whether a piece's step in `next` is part of the same move as its step in `last` before it.
    fn continues_move(metric: Metric, _last: Direction, _next: Direction) -> bool {
        metric == Metric::Moves
    }

    /// Describes the rules and the board to a reader who has never seen the puzzle.
    fn describe_rules(&self, _: Metric) -> String {
        String::new()
    }

    /// Returns sentences that explain why this position is unsolvable.
    fn find_obstacles(
        &self,
        _: &Self::Rules,
        _reachable: Reachable<'_, State<Self>>,
    ) -> Vec<String> {
        Vec::new()
    }
}

/// Calls a visitor for every state that a position can reach, for [`Play::find_obstacles`]. If
/// there are too many, it visits none and returns false.
pub type Reachable<'a, S> = &'a mut dyn FnMut(&mut dyn FnMut(S)) -> bool;
