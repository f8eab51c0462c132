//! Tells prose from moves, so that the words around an answer are dropped and no part of it is.

use super::MoveSyntax;
use super::parser::{parse_moves, split_counted_direction};
use super::route::{
    ARROWS, is_direction_word, is_route, is_switch_word, parse_segments, split_at_switches,
};
use super::tokens::{Token, tokenize_text};
use crate::model::Direction;

/// Whether `tokens` start with a move that cannot be an English phrase: `H:UR`, `B+2` or `RRD`.
fn starts_with_symbolic_move(tokens: &[Token], syntax: &dyn MoveSyntax) -> bool {
    match (syntax.has_labels(), tokens) {
        (true, [Token::SignedMove(..), ..]) => true,
        (true, [Token::Heading(piece), Token::Word(route), ..]) => {
            is_route(route) && syntax.is_piece(piece)
        }
        (true, [Token::Heading(piece), Token::RightArrow, ..]) => syntax.is_piece(piece),
        (false, [Token::Word(word), ..]) => {
            !word.contains(|c: char| c.is_ascii_lowercase())
                && !is_direction_word(word)
                && split_at_switches(word).all(is_route)
        }
        _ => false,
    }
}

fn has_symbolic_move(tokens: &[Token], syntax: &dyn MoveSyntax) -> bool {
    (0..tokens.len()).any(|index| starts_with_symbolic_move(&tokens[index..], syntax))
}

fn has_direction_word(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| matches!(token, Token::Word(word) if is_direction_word(word)))
}

/// Whether `tokens` start with a move in any spelling, perhaps after an item number.
pub fn starts_with_move(tokens: &[Token], syntax: &dyn MoveSyntax) -> bool {
    let tokens = if let [Token::ItemNumber(_), rest @ ..] = tokens { rest } else { tokens };
    // Lower-case letters are left out, or `a dull` and `I'd` would be moves.
    let is_clear_route = |word: &str| {
        is_direction_word(word)
            || is_route(word) && !word.contains(|c: char| c.is_ascii_lowercase())
    };
    starts_with_symbolic_move(tokens, syntax)
        || match *tokens {
            [Token::Word(word), ..] if is_direction_word(word) || word.starts_with(ARROWS) => true,
            [Token::Word(word), ..] if !syntax.has_labels() => is_switch_word(word),
            [Token::RightArrow, ..] => !syntax.has_labels(),
            [Token::Word(piece), Token::Word(route), ..] => {
                syntax.is_piece(piece) && is_clear_route(route)
                    || split_counted_direction(piece, &tokens[1..], syntax).is_some()
            }
            [Token::Word(piece), Token::RightArrow, ..] => syntax.is_piece(piece),
            _ => false,
        }
}

/// Whether `text` has anything that could be a move.
pub fn contains_move(text: &str, syntax: &dyn MoveSyntax) -> bool {
    let tokens = tokenize_text(text, syntax);
    starts_with_move(&tokens, syntax)
        || has_symbolic_move(&tokens, syntax)
        || has_direction_word(&tokens)
}

/// Whether `text`, which has these `tokens`, only comments on the moves. `previous_route` is the
/// route of the move just before it.
pub fn is_remark(
    text: &str,
    tokens: &[Token],
    previous_route: Option<&str>,
    syntax: &dyn MoveSyntax,
) -> bool {
    let routes = tokens.iter().map(|token| match *token {
        Token::Word(word) if is_route(word) => Some(word),
        _ => None,
    });
    if let (Some(previous), Some(routes @ [first, ..])) =
        (previous_route, routes.collect::<Option<Vec<_>>>().as_deref())
    {
        // `right (R)` and `H:UR (up, right)` spell one move twice.
        return is_direction_word(previous) != is_direction_word(first)
            && list_turns(&[previous]) == list_turns(routes);
    }
    let is_move_part = |token: &Token| match token {
        Token::Word(word) => is_route(word) || is_switch_word(word),
        token => matches!(token, Token::Count(_)),
    };
    if has_symbolic_move(tokens, syntax) || !tokens.is_empty() && tokens.iter().all(is_move_part) {
        return false;
    }
    if has_direction_word(tokens) {
        // `1:U (red goes up)` describes its move, but `R (then down)` adds one.
        let first_word = text.split_whitespace().next().unwrap_or_default().to_ascii_lowercase();
        return previous_route.is_some_and(|route| !is_direction_word(route))
            && !["then", "and", "or"].contains(&&*first_word);
    }
    text.contains(|c: char| c.is_alphabetic() || c == ',') && !starts_with_move(tokens, syntax)
}

/// The directions of `routes`, without counts or repeats.
fn list_turns(routes: &[&str]) -> Vec<Direction> {
    let segments = routes.iter().flat_map(|route| parse_segments(route)).flatten();
    let mut directions = Vec::from_iter(segments.map(|(direction, _)| direction));
    directions.dedup();
    directions
}

/// Returns `text` from the first clause that has a move to the end of the last such clause.
/// A subject such as "The solution is" is dropped too.
///
/// A neighbouring clause that is not clearly prose could be a mistyped move. It is kept, so that
/// the text is rejected and not played in part.
pub fn trim_prose<'a>(text: &'a str, syntax: &dyn MoveSyntax) -> &'a str {
    // Beside symbolic moves, a sentence with direction words only describes them.
    let is_symbolic = has_symbolic_move(&tokenize_text(text, syntax), syntax);
    let has_move = |clause: &&str| {
        contains_move(clause, syntax)
            && (!is_symbolic
                || has_symbolic_move(&tokenize_text(clause, syntax), syntax)
                || parse_moves(clause, syntax).is_ok())
    };
    let clauses = split_clauses(text, syntax);
    let (Some(first), Some(last)) =
        (clauses.iter().position(has_move), clauses.iter().rposition(has_move))
    else {
        return text;
    };
    let has_text = |clause: &&&str| clause.contains(char::is_alphanumeric);
    let (lead_in, closing) = (&clauses[..first], &clauses[last + 1..]);
    let sum_lengths = |clauses: &[&str]| clauses.iter().map(|clause| clause.len()).sum::<usize>();
    let start = match clauses[first].split_once(" is ") {
        Some((subject, _)) if !has_move(&subject) => {
            sum_lengths(lead_in) + subject.len() + " is".len()
        }
        _ if lead_in.iter().rfind(has_text).is_none_or(|clause| is_prose(clause)) => {
            sum_lengths(lead_in)
        }
        _ => 0,
    };
    let is_closing_prose = closing.iter().find(has_text).is_none_or(|clause| is_prose(clause));
    &text[start..text.len() - if is_closing_prose { sum_lengths(closing) } else { 0 }]
}

/// Splits `text` after each line, each sentence, and each introduction that ends in `:`.
fn split_clauses<'a>(text: &'a str, syntax: &dyn MoveSyntax) -> Vec<&'a str> {
    let (mut clauses, mut start, mut end) = (Vec::new(), 0, 0);
    for spaced_word in text.split_inclusive(char::is_whitespace) {
        end += spaced_word.len();
        let word = spaced_word.trim_matches(|c: char| !c.is_alphanumeric());
        let ends_clause = match spaced_word.trim_end().chars().next_back() {
            // `3.` numbers an item, and `Red:` names a piece.
            Some('.' | '!' | '?') => {
                !word.ends_with(|c: char| c.is_ascii_digit()) || word.contains(['+', '-'])
            }
            Some(':') => word.len() > 1 && is_prose(word) && syntax.parse_piece(word).is_none(),
            _ => false,
        };
        if ends_clause || spaced_word.ends_with('\n') || end == text.len() {
            clauses.push(&text[start..end]);
            start = end;
        }
    }
    clauses
}

/// Whether `clause` has a word of two or more letters that cannot be a mistyped symbolic move.
fn is_prose(clause: &str) -> bool {
    let is_word = |word: &str| {
        let has_vowel = word.contains(['a', 'e', 'i', 'o', 'y', 'A', 'E', 'I', 'O', 'Y']);
        !word.is_ascii() || word.len() > 1 && has_vowel
    };
    clause.split(|c: char| !c.is_alphabetic()).any(is_word)
}
