//! Distinguishes a title from a row. A row with a typo must never be taken for a title.

use super::Form;

const MAX_TITLE_LINES: usize = 4;

/// Returns the text below the title, if there is one: without a blank line under it, and with it.
pub fn list_untitled_texts<'a>(form: &Form, text: &'a str) -> Vec<&'a str> {
    let mut rest = None;
    for _ in 0..MAX_TITLE_LINES {
        match split_first_line(rest.unwrap_or(text)) {
            Some((line, below)) if is_title(form, line, below) => rest = Some(below),
            Some((line, below)) if rest.is_some() && is_underline(line) => rest = Some(below),
            _ => break,
        }
    }
    rest.and_then(strip_blank_line).into_iter().chain(rest).collect()
}

/// Splits off the first line that is not blank. Returns `None` at a code fence or the last line.
fn split_first_line(text: &str) -> Option<(&str, &str)> {
    let (line, below) = text.trim_start().split_once('\n')?;
    (!below.trim().is_empty() && !line.starts_with("```")).then_some((line.trim_end(), below))
}

/// Returns the text below the first line, if that is blank.
fn strip_blank_line(text: &str) -> Option<&str> {
    text.split_once('\n').filter(|(line, _)| line.trim().is_empty()).map(|(_, below)| below)
}

fn is_underline(line: &str) -> bool {
    line.len() > 2 && line.bytes().all(|byte| byte == b'=')
}

/// Whether `line` cannot be a row of the board in `below`.
fn is_title(form: &Form, line: &str, below: &str) -> bool {
    if is_caption(line) {
        return true;
    }
    let words: Vec<&str> = line.split_whitespace().filter_map(extract_word).collect();
    let marker_count = line.chars().filter(|&c| form.cell_markers.contains(c)).count();
    if words.is_empty() || 2 * marker_count >= count_cells(line) || (form.is_note)(line) {
        return false;
    }
    // Where its letters could be cells, it must also be unlike the rows under it.
    let longest = below.split(['\n', '/']).map(count_cells).max().unwrap_or(0);
    let is_too_long = words.len() > 1 || count_cells(line) > longest + 1;
    let is_not_capital = |c: char| c.is_alphabetic() && !c.is_ascii_uppercase();
    let differs_from_rows = |word: &&str| {
        word.contains(is_not_capital)
            && (word.starts_with(char::is_uppercase) || !below.contains(is_not_capital))
    };
    let is_prose = !form.has_labels && !line.bytes().all(|byte| byte.is_ascii_uppercase());
    is_prose
        || is_too_long
        || strip_blank_line(below).is_some()
        || words.iter().any(differs_from_rows)
}

fn count_cells(line: &str) -> usize {
    line.chars().filter(|c| !c.is_whitespace()).count()
}

/// The first word in `token`, if it has three or more different letters and is cased like a word.
fn extract_word(token: &str) -> Option<&str> {
    let word = token.split(|c: char| !c.is_alphabetic()).find(|run| !run.is_empty())?;
    let mut letters: Vec<char> = word.to_lowercase().chars().collect();
    letters.sort_unstable();
    letters.dedup();
    let tail = || word.chars().skip(1);
    let has_uniform_case = !tail().any(char::is_uppercase) || !word.contains(char::is_lowercase);
    (letters.len() >= 3 && has_uniform_case && !token.contains('/')).then_some(word)
}

/// Whether `line` is the caption of a board in a drawn solution: `12. A:DR` or `3. SL`.
fn is_caption(line: &str) -> bool {
    let Some((number, token)) = line.split_once(". ") else { return false };
    let route = token.split_once(':').map_or(token, |(_, route)| route);
    number.parse::<u32>().is_ok() && !route.is_empty() && route.chars().all(|c| "SUDLR".contains(c))
}
