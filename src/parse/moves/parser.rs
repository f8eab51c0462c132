//! Turns tokens into moves. Every token must be part of a move, or the whole text is rejected.

use super::route::{
    ARROWS, is_direction_word, is_route, is_switch_word, parse_number, parse_segments,
    split_at_switches,
};
use super::tokens::{Token, UNIT_WORDS, tokenize_text};
use super::{MoveSyntax, ParseResult};
use crate::model::text::format_excerpt;
use crate::model::{Direction, Move, Mover, Route};

/// The most steps that all the counts in a text may add to it.
const MAX_REPEATED_STEPS: usize = 1 << 16;

/// Parses normalized text that is nothing but moves.
pub fn parse_moves(text: &str, syntax: &dyn MoveSyntax) -> ParseResult {
    if let Some(moves) = parse_canonical(text, syntax) {
        return Ok(moves);
    }
    let tokens = tokenize_text(text, syntax);
    let mut parser = Parser::new(syntax, tokens.len());
    parser.parse_tokens(&tokens)?;
    let moves = parser.into_moves()?;
    if moves.is_empty() && text.contains(|c: char| !c.is_whitespace() && !"[]\"',".contains(c)) {
        return Err(format_not_a_move(text));
    }
    Ok(moves)
}

/// The fast path, for moves as [`Move`] displays them: `H:UR 13:D`, or `R R SD`.
pub fn parse_canonical(text: &str, syntax: &dyn MoveSyntax) -> Option<Vec<Move>> {
    // Most replies are rejected at their first word, so the length is no guide to the capacity.
    let mut parser = Parser::new(syntax, (text.len() / 2 + 1).min(256));
    for word in text.split_ascii_whitespace() {
        let letters = match (parser.has_labels, word.as_bytes()) {
            (true, [_, b':', letters @ ..] | [_, _, b':', letters @ ..]) if !letters.is_empty() => {
                parser.start_move(syntax.parse_piece(&word[..word.len() - letters.len() - 1])?);
                letters
            }
            (true, _) => return None,
            (false, [b'S', letters @ ..]) if !letters.is_empty() => {
                parser.next_mover = Mover::Other;
                letters
            }
            (false, letters) => letters,
        };
        for &letter in letters {
            parser.push_step(Direction::from_letter(letter)?);
        }
    }
    Some(parser.moves)
}

fn format_not_a_move(text: &str) -> String {
    format!("`{}` is not a move", format_excerpt(text))
}

/// Splits `tokens` after the route that they start with. A `→` is the route, unless one follows.
fn split_route<'a, 't>(tokens: &'t [Token<'a>]) -> Option<(&'a str, &'t [Token<'a>])> {
    match tokens {
        [Token::Word(word), rest @ ..]
        | [Token::RightArrow | Token::Chevron, Token::Word(word), rest @ ..]
            if is_route(word) =>
        {
            Some((word, rest))
        }
        [Token::RightArrow, rest @ ..] => Some(("→", rest)),
        _ => None,
    }
}

/// Splits `tokens` after a count and a direction word, as in `3 down` or `3 cells down`, if `piece`
/// is on rails. Without rails, the number in `orange 2 left` could be the robot's label, and in
/// `1 3 down` the first number could be an item's.
pub fn split_counted_direction<'a, 't>(
    piece: &str,
    tokens: &'t [Token<'a>],
    syntax: &dyn MoveSyntax,
) -> Option<(usize, &'a str, &'t [Token<'a>])> {
    let (count, word, rest) = match tokens {
        [Token::Word(count), Token::Word(unit), Token::Word(word), rest @ ..]
            if UNIT_WORDS.contains(unit) =>
        {
            (count, word, rest)
        }
        [Token::Word(count), Token::Word(word), rest @ ..] => (count, word, rest),
        _ => return None,
    };
    let count = parse_number(count).filter(|_| parse_number(piece).is_none())?;
    (is_direction_word(word) && syntax.is_piece_on_rails(piece)).then_some((count, word, rest))
}

struct Parser<'s> {
    syntax: &'s dyn MoveSyntax,
    has_labels: bool,
    moves: Vec<Move>,
    /// Without labels, the mover of the next step.
    next_mover: Mover,
    /// Whether a direction word continues the last piece's move.
    is_move_open: bool,
    /// The last direction, if it stood alone so that a count can follow it.
    countable_direction: Option<Direction>,
    repeated_step_count: usize,
    /// The number of the last list item, and the length of `moves` at its start.
    last_item: Option<(usize, usize)>,
}

impl<'s> Parser<'s> {
    fn new(syntax: &'s dyn MoveSyntax, capacity: usize) -> Self {
        Self {
            syntax,
            has_labels: syntax.has_labels(),
            moves: Vec::with_capacity(capacity),
            next_mover: Mover::Same,
            is_move_open: false,
            countable_direction: None,
            repeated_step_count: 0,
            last_item: None,
        }
    }

    fn parse_tokens(&mut self, mut tokens: &[Token]) -> Result<(), String> {
        // Among letters, as in `R → D`, an arrow is a separator.
        let is_spelled_in_arrows = tokens.iter().all(|token| match token {
            Token::Word(word) => word.starts_with(ARROWS) || is_switch_word(word),
            _ => true,
        });
        while let [token, rest @ ..] = tokens {
            tokens = rest;
            match *token {
                Token::Invalid(c) => return Err(format!("`{}` is not a move", c.escape_debug())),
                Token::Count(count) => self.apply_count(count)?,
                Token::ItemNumber(count)
                    if self.last_item.is_none() && self.accepts_bare_count() =>
                {
                    self.apply_count(count)?;
                }
                Token::ItemNumber(number) => self.start_item(number)?,
                Token::SignedMove(mover, direction, count) => {
                    self.start_move(mover);
                    self.push_step(direction);
                    self.repeat_step(direction, count)?;
                    (self.is_move_open, self.countable_direction) = (false, None);
                }
                Token::RightArrow if is_spelled_in_arrows && !self.has_labels => {
                    self.push_route("→")?;
                }
                Token::RightArrow | Token::Chevron => {
                    if matches!(rest, [] | [Token::RightArrow | Token::Chevron, ..]) {
                        return Err("an arrow that separates moves has no move after it".into());
                    }
                }
                Token::Heading(word) if let Some(number) = self.parse_item_heading(word, rest) => {
                    self.start_item(number)?;
                }
                Token::Word(word) | Token::Heading(word) if self.has_labels => {
                    tokens = self.parse_labelled_word(word, rest)?;
                }
                Token::Word(word) | Token::Heading(word) => self.parse_unlabelled_word(word)?,
            }
        }
        Ok(())
    }

    /// The item number in a heading such as `3:`, unless it is piece 3 that moves.
    fn parse_item_heading(&self, word: &str, rest: &[Token]) -> Option<usize> {
        // In `3: D down`, `D` is the piece.
        let names_piece = matches!(rest, [Token::Word(piece), Token::Word(direction), ..]
            if piece.len() == 1 && is_direction_word(direction));
        (!self.has_labels || names_piece || split_route(rest).is_none())
            .then(|| parse_number(word))?
    }

    /// Parses `word` as more of the last move, or as a piece whose route starts `rest`. Returns the
    /// tokens that remain.
    fn parse_labelled_word<'a, 't>(
        &mut self,
        word: &str,
        rest: &'t [Token<'a>],
    ) -> Result<&'t [Token<'a>], String> {
        if self.is_move_open && (is_direction_word(word) || word.starts_with(ARROWS)) {
            return self.push_route(word).map(|()| rest);
        }
        // In `B down 2 D left`, `2` is a count and `D` is a piece.
        if let Some(count) = parse_number(word)
            && self.accepts_bare_count()
            && !self.is_numbered_move(rest)
        {
            return self.apply_count(count).map(|()| rest);
        }
        let format_error = || format!("`{}` is not a piece and a direction", format_excerpt(word));
        self.start_move(self.syntax.parse_piece(word).ok_or_else(format_error)?);
        if let Some((count, direction, rest)) = split_counted_direction(word, rest, self.syntax) {
            self.push_route(direction)?;
            return self.apply_count(count).map(|()| rest);
        }
        let (route, rest) = split_route(rest).ok_or_else(format_error)?;
        self.push_route(route).map(|()| rest)
    }

    /// Whether `rest`, the tokens after a number, start with that number's route as a piece.
    fn is_numbered_move(&self, rest: &[Token]) -> bool {
        split_route(rest).is_some_and(|(route, after_route)| {
            let has_direction = split_counted_direction(route, after_route, self.syntax).is_some()
                || matches!(after_route, [Token::Word(next), ..] if is_direction_word(next));
            !(self.syntax.is_piece(route) && has_direction)
        })
    }

    /// Whether a number on its own is a count, as in `B down 2`. That holds only for a piece on
    /// rails, whose moves are usually given by their length.
    fn accepts_bare_count(&self) -> bool {
        self.countable_direction.is_some()
            && self.moves.last().is_some_and(|last| self.syntax.is_on_rails(last.mover))
    }

    /// Parses directions, with an `S` or a switch word wherever the other half becomes active.
    fn parse_unlabelled_word(&mut self, word: &str) -> Result<(), String> {
        for (index, route) in split_at_switches(word).enumerate() {
            if index > 0 {
                let is_same = self.next_mover == Mover::Same;
                self.next_mover = if is_same { Mover::Other } else { Mover::Same };
                self.countable_direction = None;
            }
            if !is_route(route) {
                return Err(format_not_a_move(word));
            }
            self.push_route(route)?;
        }
        Ok(())
    }

    /// Starts a list item. A number that is out of sequence could be a count, so it is an error.
    fn start_item(&mut self, number: usize) -> Result<(), String> {
        let is_in_sequence = match self.last_item {
            None => self.moves.is_empty(),
            // Markdown lets every item have the number 1.
            Some((last, _)) => number.checked_sub(1) == Some(last) || (number, last) == (1, 1),
        };
        if !is_in_sequence {
            return Err(format!(
                "`{number}` is not the next number of a list, or a count like `x2`"
            ));
        }
        self.last_item = Some((number, self.moves.len()));
        (self.is_move_open, self.countable_direction) = (false, None);
        Ok(())
    }

    fn apply_count(&mut self, count: usize) -> Result<(), String> {
        let direction = self.countable_direction.take();
        let missing = || format!("the count {count} follows no single direction");
        self.repeat_step(direction.ok_or_else(missing)?, count)
    }

    /// Repeats the last step, which went in `direction`, until it has been made `count` times.
    fn repeat_step(&mut self, direction: Direction, count: usize) -> Result<(), String> {
        self.repeated_step_count = self.repeated_step_count.saturating_add(count.saturating_sub(1));
        if count == 0 || self.repeated_step_count > MAX_REPEATED_STEPS {
            return Err(format!(
                "the count {count} is out of range: counts start at 1, and add at most \
                 {MAX_REPEATED_STEPS} steps"
            ));
        }
        (1..count).for_each(|_| self.push_step(direction));
        Ok(())
    }

    fn start_move(&mut self, mover: Mover) {
        self.moves.push(Move { mover, route: Route::default() });
    }

    /// Extends the last piece's move or, without labels, adds a move.
    #[inline(always)]
    fn push_step(&mut self, direction: Direction) {
        match self.moves.last_mut().filter(|_| self.has_labels) {
            Some(last) if last.route.steps().len() < Route::MAX_STEPS => {
                last.route = last.route.with_last_step(direction);
            }
            Some(&mut Move { mover, .. }) => {
                self.moves.push(Move { mover, route: direction.into() })
            }
            None => {
                let mover = std::mem::replace(&mut self.next_mover, Mover::Same);
                self.moves.push(Move { mover, route: direction.into() });
            }
        }
    }

    fn push_route(&mut self, word: &str) -> Result<(), String> {
        for (index, segment) in parse_segments(word).enumerate() {
            let (direction, count) = segment.ok_or_else(|| format_not_a_move(word))?;
            self.push_step(direction);
            self.repeat_step(direction, count)?;
            self.countable_direction = (index == 0 && count == 1).then_some(direction);
        }
        self.is_move_open = true;
        Ok(())
    }

    fn into_moves(self) -> ParseResult {
        match self.last_item {
            _ if self.next_mover == Mover::Other => Err("the last `S` has no direction".into()),
            Some((number, move_count)) if move_count == self.moves.len() => {
                Err(format!("no move follows `{number}`"))
            }
            _ => Ok(self.moves),
        }
    }
}
