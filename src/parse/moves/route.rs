//! Parses the words that spell directions: `up`, `UR`, `R2Dx3` and `↓→`.

use crate::model::Direction;

/// The arrows, in the order of [`Direction::ALL`].
pub const ARROWS: [char; 4] = ['↑', '↓', '←', '→'];
/// The characters that may come between a direction and its count.
const TIMES_SIGNS: [char; 3] = ['x', 'X', '*'];
/// The words that change the active half of a split block.
const SWITCH_WORDS: [&str; 4] = ["s", "switch", "swap", "space"];

/// Iterates over the directions in `word`, each with its count. Anything else gives `None`.
pub fn parse_segments(mut word: &str) -> impl Iterator<Item = Option<(Direction, usize)>> {
    let mut name_length = is_direction_word(word).then(|| strip_count(word).len());
    std::iter::from_fn(move || {
        let first = word.chars().next()?;
        let direction = match ARROWS.iter().position(|&arrow| arrow == first) {
            Some(index) => Some(Direction::ALL[index]),
            None => u8::try_from(first).ok().and_then(Direction::from_letter),
        };
        let rest = &word[name_length.take().unwrap_or(first.len_utf8())..];
        let count_text = rest.strip_prefix(TIMES_SIGNS).unwrap_or(rest);
        let (digits, after_digits) = split_digits(count_text);
        let count = if digits.is_empty() { Some(1) } else { digits.parse().ok() };
        word = if digits.is_empty() { rest } else { after_digits };
        Some(direction.zip(count))
    })
}

/// Splits `text` after its leading digits.
pub fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// Whether `word` is nothing but directions and counts.
pub fn is_route(word: &str) -> bool {
    parse_segments(word).all(|segment| segment.is_some())
}

/// Whether `word` is a direction spelled in full, with or without a count.
pub fn is_direction_word(word: &str) -> bool {
    word.len() > 1 && Direction::from_word(strip_count(word)).is_some()
}

pub fn is_switch_word(word: &str) -> bool {
    SWITCH_WORDS.iter().any(|switch| switch.eq_ignore_ascii_case(word))
}

/// Splits the moves of a puzzle without labels at each `S`, which changes the active half.
pub fn split_at_switches(word: &str) -> impl Iterator<Item = &str> {
    if is_switch_word(word) { "S" } else { word }.split(['S', 's'])
}

/// The count in a word such as `x2`.
pub fn parse_multiplier(word: &str) -> Option<usize> {
    parse_number(word.strip_prefix(TIMES_SIGNS)?)
}

/// Parses a number with no sign.
#[inline(always)]
pub fn parse_number(word: &str) -> Option<usize> {
    word.as_bytes().first()?.is_ascii_digit().then(|| word.parse().ok())?
}

fn strip_count(word: &str) -> &str {
    word.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches(TIMES_SIGNS)
}
