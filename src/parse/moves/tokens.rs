//! Splits normalized text into tokens. A character that could change a move is never dropped.

use super::MoveSyntax;
use super::prose::is_remark;
use super::route::{
    ARROWS, is_direction_word, is_route, parse_multiplier, parse_number, split_digits,
};
use crate::model::text::is_label;
use crate::model::{Direction, Mover};

/// Words that make a sentence of a move, and add nothing to it.
const FILLER_WORDS: [&str; 27] = [
    "and",
    "then",
    "next",
    "first",
    "finally",
    "the",
    "to",
    "by",
    "go",
    "goes",
    "move",
    "moves",
    "slide",
    "slides",
    "roll",
    "rolls",
    "piece",
    "robot",
    "block",
    "car",
    "truck",
    "vehicle",
    "tile",
    "cube",
    "direction",
    "once",
    "now",
];
/// Words that make a count of the number before them, if that follows a direction word.
pub const UNIT_WORDS: [&str; 8] =
    ["cell", "cells", "space", "spaces", "square", "squares", "step", "steps"];
/// What follows the number in a solution's length, such as `[4 slides]`.
const LENGTH_UNITS: [&str; 4] = [" move", " slide", " roll", " step"];
/// Punctuation that only separates moves.
const SEPARATORS: &str = ",;:!-()[]{}\"'`/|•";
/// The longest remark, in bytes. The bound keeps the scan linear.
const MAX_REMARK_BYTES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A run of label characters, or of arrows.
    Word(&'a str),
    /// A word that a colon follows.
    Heading(&'a str),
    /// The number of an item of a list: `3.`, `3)` or `Step 3`.
    ItemNumber(usize),
    /// How many steps to make in the last direction: `(2)`, `x2`, `2 cells` or `twice`.
    Count(usize),
    /// A whole move with a signed count, such as `B+2`.
    SignedMove(Mover, Direction, usize),
    /// A `→` on its own, which is either a direction or a separator.
    RightArrow,
    /// A `>`, which separates two moves.
    Chevron,
    /// A character that is no part of any move.
    Invalid(char),
}

/// Tokenizes `text`, skipping filler words and remarks.
pub fn tokenize_text<'a>(text: &'a str, syntax: &dyn MoveSyntax) -> Vec<Token<'a>> {
    Tokenizer::new(text, syntax, true).read_tokens()
}

struct Tokenizer<'a, 's> {
    text: &'a str,
    syntax: &'s dyn MoveSyntax,
    /// False for the inside of a possible remark, so that nesting costs no further passes.
    skips_remarks: bool,
    /// Whether the text starts with `(1)`, so that `(2)` numbers an item and is no count.
    has_parenthesized_items: bool,
    /// Whether the last word directly follows a colon, as the route of `H:UR` does.
    is_last_word_after_colon: bool,
    tokens: Vec<Token<'a>>,
}

impl<'a, 's> Tokenizer<'a, 's> {
    fn new(text: &'a str, syntax: &'s dyn MoveSyntax, skips_remarks: bool) -> Self {
        let has_parenthesized_items = text.trim_start().starts_with("(1)");
        let tokens = Vec::with_capacity(text.len() / 2 + 1);
        Self {
            text,
            syntax,
            skips_remarks,
            has_parenthesized_items,
            is_last_word_after_colon: false,
            tokens,
        }
    }

    fn read_tokens(mut self) -> Vec<Token<'a>> {
        let (mut rest, mut apostrophe_count) = (self.text, 0);
        while let Some(c) = rest.chars().next() {
            let before = &self.text[..self.text.len() - rest.len()];
            let after = &rest[c.len_utf8()..];
            rest = match c {
                _ if c.is_whitespace() => after,
                '-' | '#' if let Some(next_line) = self.strip_line_comment(before, after) => {
                    next_line
                }
                _ if c.is_ascii() && is_label(c as u8) || c == '#' => self.read_word(before, rest),
                _ if ARROWS.contains(&c) => self.read_arrows(rest),
                '(' if let Some(after_remark) = self.strip_remark(before, after) => after_remark,
                '[' if let Some(after_length) = self.strip_solution_length(after) => after_length,
                _ => {
                    apostrophe_count += usize::from(c == '\'');
                    self.tokens.extend(classify_punctuation(c, after));
                    after
                }
            };
        }
        // To a cuber, `R'` is the opposite of `R`.
        self.tokens.extend((apostrophe_count % 2 == 1).then_some(Token::Invalid('\'')));
        self.tokens
    }

    /// Reads the run of arrows that `text` starts with, and returns the text after it.
    fn read_arrows(&mut self, text: &'a str) -> &'a str {
        let rest = text.trim_start_matches(ARROWS);
        let arrows = &text[..text.len() - rest.len()];
        self.tokens.push(if arrows == "→" { Token::RightArrow } else { Token::Word(arrows) });
        rest
    }

    /// Reads the word that `text` starts with, and returns the text after it.
    fn read_word(&mut self, before: &str, text: &'a str) -> &'a str {
        if let Some((token, rest)) = self.parse_signed_move(before, text) {
            self.tokens.push(token);
            return rest;
        }
        if let Some((count, rest)) = self.parse_count_phrase(text) {
            self.tokens.push(Token::Count(count));
            return rest;
        }
        let (word, rest) =
            text.split_at(1 + text.bytes().skip(1).take_while(|&c| is_label(c)).count());
        let is_word = |name: &str| name.eq_ignore_ascii_case(word);
        let token = match (parse_number(word), rest.as_bytes().first()) {
            (Some(number), _) if self.pop_word("step") => Token::ItemNumber(number),
            (Some(count), next) if next != Some(&b':') && self.pop_word("x") => Token::Count(count),
            (Some(count), Some(b')')) if before.ends_with('(') && !self.has_parenthesized_items => {
                Token::Count(count)
            }
            (Some(number), Some(b'.' | b')')) => Token::ItemNumber(number),
            _ if word.len() > 1 && FILLER_WORDS.into_iter().any(is_word) => return rest,
            _ if is_word("twice") => Token::Count(2),
            (_, Some(b':')) => Token::Heading(word),
            _ => parse_multiplier(word).map_or(Token::Word(word), Token::Count),
        };
        self.is_last_word_after_colon = before.ends_with(':');
        self.tokens.push(token);
        rest
    }

    /// Removes the last token if it is the word `expected`, and returns whether it was.
    fn pop_word(&mut self, expected: &str) -> bool {
        self.tokens
            .pop_if(|last| matches!(last, Token::Word(word) if word.eq_ignore_ascii_case(expected)))
            .is_some()
    }

    /// Parses a move such as `B+2`, `BB-1`, `B: +2` or `B(+2)` at the start of `text`.
    fn parse_signed_move(&self, before: &str, text: &'a str) -> Option<(Token<'a>, &'a str)> {
        let name_length = text.bytes().take_while(|&byte| is_label(byte) && byte != b'+').count();
        let (name, rest) = text.split_at(name_length);
        let signed_count = rest.strip_prefix(':').unwrap_or(rest);
        let signed_count = signed_count.strip_prefix(' ').unwrap_or(signed_count);
        let parenthesized = signed_count.strip_prefix('(');
        let signed_count = parenthesized.unwrap_or(signed_count);
        let (digits, rest) = split_digits(signed_count.strip_prefix(['+', '-'])?);
        let rest = if parenthesized.is_some() { rest.strip_prefix(')')? } else { rest };
        // In `A:R-1:D`, the dash separates two moves.
        let is_between_moves = before.ends_with(':') && is_route(name) || rest.starts_with(':');
        let count = digits.parse().ok().filter(|_| !is_between_moves)?;
        let mover = self.syntax.parse_piece(name)?;
        let positive = self.syntax.get_signed_direction(mover)?;
        let direction = if signed_count.starts_with('+') { positive } else { positive.opposite() };
        Some((Token::SignedMove(mover, direction, count), rest))
    }

    /// Parses `2 times` at the start of `text`, or `2 cells` after a direction word or after one
    /// step of a piece on rails.
    fn parse_count_phrase(&self, text: &'a str) -> Option<(usize, &'a str)> {
        let (digits, rest) = split_digits(text);
        let (count, rest) = (digits.parse().ok()?, rest.strip_prefix(' ')?);
        let (unit, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_alphabetic).count());
        let follows_direction = match self.tokens[..] {
            [.., Token::Word(word)] if is_direction_word(word) => true,
            [.., Token::Heading(piece), Token::Word(route)] => {
                route.len() == 1 && is_route(route) && self.syntax.is_piece_on_rails(piece)
            }
            _ => false,
        };
        let is_unit =
            ["time", "times"].contains(&unit) || follows_direction && UNIT_WORDS.contains(&unit);
        is_unit.then_some((count, rest))
    }

    /// Given the text after a `(`, returns the text after its `)` if they enclose a remark.
    fn strip_remark(&self, before: &str, text: &'a str) -> Option<&'a str> {
        let mut depth = 1;
        let length = text.bytes().take(MAX_REMARK_BYTES).position(|byte| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            depth == 0
        })?;
        // After `)` or `,` the parentheses are one of a series, as in `(A, up), (B, left)`.
        let is_in_series = before.trim_end().ends_with([')', ',']);
        let previous_route = self.get_last_route().filter(|_| !is_in_series);
        self.is_remark(&text[..length], previous_route).then(|| &text[length + 1..])
    }

    /// Given the text after a `[`, returns the text after its `]` if they enclose a solution's
    /// length. Other brackets are separators, because they enclose lists of moves.
    fn strip_solution_length(&self, text: &'a str) -> Option<&'a str> {
        let (digits, unit) = split_digits(text);
        if digits.is_empty() || !LENGTH_UNITS.iter().any(|name| unit.starts_with(name)) {
            return None;
        }
        let length = text.bytes().take(MAX_REMARK_BYTES).position(|byte| byte == b']')?;
        self.is_remark(&text[..length], None).then(|| &text[length + 1..])
    }

    /// Given the text after the dash or `#` in `1:U - red goes up`, returns the text after its line
    /// if the line ends in a remark on a symbolic move.
    fn strip_line_comment(&self, before: &str, text: &'a str) -> Option<&'a str> {
        if !text.starts_with(' ') || before.trim_end_matches(' ').ends_with('\n') {
            return None;
        }
        let previous_route = self.get_last_route().filter(|route| !is_direction_word(route))?;
        let length = text.bytes().chain([b'\n']).take(MAX_REMARK_BYTES).position(|c| c == b'\n')?;
        self.is_remark(&text[..length], Some(previous_route)).then(|| &text[length..])
    }

    fn is_remark(&self, text: &'a str, previous_route: Option<&str>) -> bool {
        let is_count = self.parse_count_phrase(text).is_some_and(|(_, rest)| rest.is_empty());
        if !self.skips_remarks || is_count {
            return false;
        }
        let tokens = Tokenizer::new(text, self.syntax, false).read_tokens();
        is_remark(text, &tokens, previous_route, self.syntax)
    }

    /// The directions of the last move, if the last token completes one.
    fn get_last_route(&self) -> Option<&'a str> {
        match self.tokens[..] {
            [.., Token::SignedMove(_, direction, _)] => {
                Some(["U", "D", "L", "R"][direction as usize])
            }
            [.., Token::Word(word)] if self.is_last_word_after_colon => {
                is_route(word).then_some(word)
            }
            // With labels, a letter such as `D` on its own may be a piece.
            [.., Token::Word(word)] if !self.syntax.has_labels() => is_route(word).then_some(word),
            [.., Token::Word(word)] => {
                (is_direction_word(word) || word.starts_with(ARROWS)).then_some(word)
            }
            _ => None,
        }
    }
}

/// The token for the punctuation `c`, which `after` follows, or `None` if it is a separator.
fn classify_punctuation(c: char, after: &str) -> Option<Token<'static>> {
    match c {
        '>' => Some(Token::Chevron),
        '×' => Some(Token::Word("x")),
        '=' if after.starts_with('>') => None,
        // An ellipsis stands for omitted moves.
        '.' if !after.starts_with(|next: char| next == '.' || next.is_ascii_digit()) => None,
        _ if SEPARATORS.contains(c) => None,
        _ => Some(Token::Invalid(c)),
    }
}
