//! Text helpers that the position parsers, error messages and prompts share.

use std::borrow::Cow;

use crate::error::{Error, Result, position_error, require};
use crate::model::Puzzle;

/// The maximum length of a position's text, in bytes.
pub const MAX_POSITION_BYTES: usize = 1 << 20;

/// A text this long or longer is not checked for being a built-in name with a typo.
const MAX_NAME_BYTES: usize = 20;
/// The least similarity, from 0 to 1, at which a word counts as a misspelled built-in name.
const MIN_NAME_SIMILARITY: f64 = 0.6;
/// The most characters of input that an error message quotes.
const MAX_EXCERPT_CHARS: usize = 40;

/// A position with a name.
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    /// The name that stands for the position in commands.
    pub name: &'static str,
    /// A one-line description.
    pub description: &'static str,
    /// The position.
    pub text: &'static str,
}

/// Iterates over the entries of [`Notation::BUILT_IN`](super::Notation::BUILT_IN).
pub fn parse_built_in(data: &'static str) -> impl Iterator<Item = BuiltIn> {
    data.split('[').filter_map(|entry| {
        let (name, rest) = entry.split_once(']')?;
        let (description, text) = rest.split_once('\n')?;
        Some(BuiltIn { name, description: description.trim(), text: text.trim() })
    })
}

/// Parses a built-in name, or a position in any of `P`'s text forms.
#[inline(always)]
pub fn parse_position<P: Puzzle>(text: &str) -> Result<P> {
    require!(
        text.len() <= MAX_POSITION_BYTES,
        "the text is too long for a position: the limit is {MAX_POSITION_BYTES} bytes"
    );
    let text = normalize_whitespace(text);
    let trimmed = text.trim_ascii();
    require!(!trimmed.is_empty(), "there is no position: the text is empty");
    let could_be_name = trimmed.len() < MAX_NAME_BYTES
        && trimmed.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_' ".contains(&byte))
        && !trimmed.bytes().all(|byte| byte.is_ascii_hexdigit());
    if could_be_name {
        parse_name_or_position(&text)
    } else {
        P::read(&text).or_else(|error| P::read(resolve_long_name(P::BUILT_IN, trimmed, error)?))
    }
}

/// For a text that failed to parse with `error`, returns the position that it names. If it is a
/// name followed by a goal or a rule, the error says so instead.
#[cold]
fn resolve_long_name(built_ins: &'static str, text: &str, error: Error) -> Result<&'static str> {
    let first_part = text.split([';', ':']).next().unwrap_or_default().trim();
    match parse_built_in(built_ins).find(|entry| entry.name.eq_ignore_ascii_case(first_part)) {
        Some(entry) if first_part == text => Ok(entry.text),
        Some(BuiltIn { name, .. }) => Err(position_error!(
            "nothing may follow the name `{name}`: write out its board instead"
        )),
        None => Err(error),
    }
}

/// Parses a short word, which is a built-in name, a misspelling of one, or a very short position.
#[cold]
fn parse_name_or_position<P: Puzzle>(text: &str) -> Result<P> {
    let word = text.trim_ascii().to_lowercase();
    if let Some(entry) = P::built_in().find(|entry| entry.name == word) {
        return P::read(entry.text);
    }
    match find_similar_name(P::BUILT_IN, &word) {
        Some(name) => {
            Err(position_error!("no position is called `{word}`. Did you mean `{name}`?"))
        }
        None => P::read(text).map_err(|error| {
            position_error!("`{word}` is not a built-in name or a position: {error}")
        }),
    }
}

/// The name in `built_ins` that is most like `word`, if `word` could be a misspelling of it.
pub fn find_similar_name(built_ins: &'static str, word: &str) -> Option<&'static str> {
    let word = Some(word.trim()).filter(|word| word.len() < 2 * MAX_NAME_BYTES)?.to_lowercase();
    let similarities = parse_built_in(built_ins)
        .map(|entry| (strsim::normalized_damerau_levenshtein(entry.name, &word), entry.name));
    let (similarity, name) = similarities.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (similarity >= MIN_NAME_SIMILARITY).then_some(name)
}

/// Converts line endings to `\n` and no-break spaces to spaces, and removes zero-width characters.
#[inline(always)]
fn normalize_whitespace(text: &str) -> Cow<'_, str> {
    if text.is_ascii() && memchr::memchr(b'\r', text.as_bytes()).is_none() {
        return text.into();
    }
    let normalize = |c| match c {
        '\u{FEFF}' | '\u{200B}' => None,
        '\u{A0}' => Some(' '),
        '\r' => Some('\n'),
        _ => Some(c),
    };
    text.replace("\r\n", "\n").chars().filter_map(normalize).collect()
}

/// Whether `byte` can be a piece's label in a position and in a move.
pub fn is_label(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'$' | b'%' | b'&' | b'*' | b'+' | b'~')
}

/// Parses a label, with an optional `#` before it. The numbers 10 to 35 stand for `A` to `Z`.
pub fn parse_label(word: &str) -> Option<char> {
    match *word.trim_start_matches('#').as_bytes() {
        [label] if is_label(label) => Some(label.into()),
        [tens @ b'1'..=b'9', units @ b'0'..=b'9'] => {
            let number = (tens - b'0') * 10 + (units - b'0');
            char::from_digit(number.into(), 36).map(|c| c.to_ascii_uppercase())
        }
        _ => None,
    }
}

/// Shortens user input for quoting in a message. See [`truncate_text`].
pub fn format_excerpt(text: &str) -> String {
    truncate_text(text, MAX_EXCERPT_CHARS)
}

/// Cuts `text` to `max_chars` characters, and replaces control characters with spaces.
pub fn truncate_text(text: &str, max_chars: usize) -> String {
    let mut truncated: String = text.trim().chars().take(max_chars).collect();
    if truncated.len() < text.trim().len() {
        truncated.push('…');
    }
    truncated.replace(char::is_control, " ")
}

/// Formats a cell's coordinates for a message.
pub fn format_cell(row: usize, column: usize) -> String {
    format!("row {row}, column {column} (from 0)")
}

/// Parses `row,column` pairs, each perhaps in parentheses.
pub fn parse_cells<N: std::str::FromStr>(text: &str) -> Option<Vec<(N, N)>> {
    let numbers = Vec::from_iter(split_words(text));
    let (pairs, []) = numbers.as_chunks() else { return None };
    pairs.iter().map(|[row, column]| Some((row.parse().ok()?, column.parse().ok()?))).collect()
}

/// Splits a definition or a rule at whitespace, commas and parentheses.
pub fn split_words(text: &str) -> impl Iterator<Item = &str> {
    let is_separator = |c: char| c.is_whitespace() || matches!(c, ',' | '(' | ')');
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// Formats an inclusive range as "2" or "2 to 6".
pub fn format_span<N: std::fmt::Display + PartialEq>(min: N, max: N) -> String {
    if min == max { min.to_string() } else { format!("{min} to {max}") }
}

/// Formats rows with a space between cells, so that a language model gets a token for each cell.
pub fn format_spaced_rows<'a>(rows: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut text = String::new();
    for row in rows {
        text.extend(row.iter().flat_map(|&cell| [char::from(cell), ' ']));
        text.pop();
        text.push('\n');
    }
    text.pop();
    text
}

/// Joins `items` as "a", "a and b" or "a, b and c".
pub fn format_list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let items = Vec::from_iter(items.into_iter().map(|item| item.to_string()));
    match &items[..] {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}
