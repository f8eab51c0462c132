//! Parses moves as people, programs and language models write them.
//!
//! `normalize` removes markup, `tokens` splits the text, and `parser` turns the tokens into moves.
//! For a whole reply, `reply` first selects the answer, and `prose` drops the sentences around it.

mod normalize;
mod parser;
mod prose;
mod reasoning;
mod reply;
mod route;
mod tokens;

use crate::model::{Direction, Move, Mover, Notation};

/// The moves of a text, or why it is not a list of moves.
type ParseResult = Result<Vec<Move>, String>;

/// The parts of [`Notation`] that the parser needs. As a trait object, it keeps the parser from
/// being compiled once for each puzzle.
trait MoveSyntax {
    fn has_labels(&self) -> bool;
    fn parse_piece(&self, word: &str) -> Option<Mover>;
    fn get_signed_direction(&self, mover: Mover) -> Option<Direction>;

    fn is_piece(&self, word: &str) -> bool {
        self.has_labels() && self.parse_piece(word).is_some()
    }

    fn is_on_rails(&self, mover: Mover) -> bool {
        self.get_signed_direction(mover).is_some()
    }

    fn is_piece_on_rails(&self, word: &str) -> bool {
        self.parse_piece(word).is_some_and(|mover| self.is_on_rails(mover))
    }
}

impl<P: Notation> MoveSyntax for P {
    fn has_labels(&self) -> bool {
        P::HAS_LABELS
    }

    fn parse_piece(&self, word: &str) -> Option<Mover> {
        // A number that is no label still names a piece, so its move is illegal and not unreadable.
        self.parse_mover(word).or_else(|| word.parse().ok().map(Mover::Number))
    }

    fn get_signed_direction(&self, mover: Mover) -> Option<Direction> {
        self.get_positive_direction(mover)
    }
}

/// Parses `text`, which must be nothing but moves of `position`'s pieces.
pub(crate) fn read_moves(position: &impl Notation, text: &str) -> ParseResult {
    parser::parse_moves(&normalize::normalize_text(text), position)
}

/// Parses the moves that `reply` gives as its answer.
pub(crate) fn read_reply(position: &impl Notation, reply: &str) -> ParseResult {
    reply::parse_reply(reply, position)
}
