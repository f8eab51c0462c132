//! Selects the answer in a model's whole reply, and parses it.
//!
//! The text alone decides which part is the answer, never whether its moves win. So a reply gains
//! nothing by offering several.

use super::normalize::{decode_tags, normalize_text};
use super::parser::{parse_canonical, parse_moves};
use super::prose::{contains_move, starts_with_move, trim_prose};
use super::reasoning::{remove_reasoning, starts_with_ignore_case};
use super::route::{is_route, split_at_switches};
use super::tokens::tokenize_text;
use super::{MoveSyntax, ParseResult};
use crate::model::Move;

/// The most text in which moves are looked for: the tagged answer, or else all but the reasoning.
const MAX_ANSWER_BYTES: usize = 1 << 20;
/// The first words of what follows an `<answer>` that a sentence only mentions.
const MENTION_WORDS: [&str; 9] =
    ["", "and", "as", "tag", "tags", "block", "format", "moves", "your"];
/// "Answer" in English and in Chinese.
const ANSWER_LABELS: [&str; 2] = ["answer", "答案"];
const FENCE: &str = "```";

pub fn parse_reply(reply: &str, syntax: &dyn MoveSyntax) -> ParseResult {
    let reply = decode_tags(reply);
    let outside_reasoning = remove_reasoning(&reply);
    let text = outside_reasoning.as_deref().unwrap_or(&reply);
    let text = find_tagged_answer(text, syntax).unwrap_or(text);
    if text.len() > MAX_ANSWER_BYTES {
        return Err(format!("the answer is too long: the limit is {MAX_ANSWER_BYTES} bytes"));
    }
    if let Some(moves) = parse_canonical(text, syntax).filter(|moves| !moves.is_empty()) {
        return Ok(moves);
    }
    let text = normalize_text(text);
    if outside_reasoning.is_some() && text.trim().is_empty() {
        return Err("the reply has no answer outside its reasoning".into());
    }
    let text = find_boxed_answer(&text).unwrap_or(&text);
    match find_labelled_answer(text, syntax) {
        Some(answer) => parse_labelled_answer(answer, syntax),
        None => parse_answer(find_last_fence(text).unwrap_or(text), syntax),
    }
}

/// Parses moves that prose may precede and follow, but not interrupt.
fn parse_answer(text: &str, syntax: &dyn MoveSyntax) -> ParseResult {
    parse_moves(text, syntax).or_else(|_| parse_moves(trim_prose(text, syntax), syntax))
}

/// Parses the text after "answer:", which has no marked end and may go on to explain itself.
fn parse_labelled_answer(text: &str, syntax: &dyn MoveSyntax) -> ParseResult {
    // A fence below the label is the answer if it has moves, and not if it has a board.
    if let Some(Ok(moves)) = find_last_fence(text).map(|fence| parse_moves(fence, syntax))
        && !moves.is_empty()
    {
        return Ok(moves);
    }
    let text = text.split(FENCE).next().unwrap_or_default();
    let (answer, explanation) = text.split_at(find_explanation_start(text, syntax));
    let moves = parse_answer(answer, syntax)?;
    match is_restatement(explanation, &moves, syntax) {
        true => Ok(moves),
        false => Err("the answer has more moves after a paragraph of prose".into()),
    }
}

/// The offset of the first paragraph that follows a move and does not start with one.
fn find_explanation_start(text: &str, syntax: &dyn MoveSyntax) -> usize {
    let (mut offset, mut is_after_move, mut is_after_blank_line) = (0, false, false);
    for line in text.split_inclusive('\n') {
        let is_blank = line.trim().is_empty();
        let starts_paragraph = is_after_blank_line && !is_blank;
        if is_after_move
            && starts_paragraph
            && !starts_with_move(&tokenize_text(line, syntax), syntax)
        {
            break;
        }
        is_after_move = is_after_move || contains_move(line, syntax);
        (offset, is_after_blank_line) = (offset + line.len(), is_blank);
    }
    offset
}

/// Whether the lines of `explanation` that are nothing but moves repeat `moves` from the start.
fn is_restatement(explanation: &str, moves: &[Move], syntax: &dyn MoveSyntax) -> bool {
    let mut restated = explanation.lines().flat_map(|line| parse_moves(line, syntax)).flatten();
    let mut expected = moves.iter();
    restated.all(|played| expected.next() == Some(&played))
}

/// The contents of the last `<answer>` that is not a mere mention of the tag. They end at the next
/// answer tag of either kind, since a closing tag is often mistyped, or cut off as a stop word.
fn find_tagged_answer<'a>(text: &'a str, syntax: &dyn MoveSyntax) -> Option<&'a str> {
    let (mut end, mut is_closed) = (text.len(), false);
    for index in memchr::memrchr_iter(b'<', text.as_bytes()) {
        if starts_with_ignore_case(&text[index..], "<answer>") {
            let contents = &text[index + "<answer>".len()..end];
            if !is_tag_mention(contents, is_closed, syntax) {
                return Some(contents);
            }
            (end, is_closed) = (index, false);
        } else if starts_with_ignore_case(
            text[index + 1..].trim_start_matches(['/', '\\', ' ']),
            "answer",
        ) {
            (end, is_closed) = (index, true);
        }
    }
    None
}

/// Whether an `<answer>` with these `contents` is part of a sentence about the tags.
fn is_tag_mention(contents: &str, is_closed: bool, syntax: &dyn MoveSyntax) -> bool {
    let words = contents.trim_start_matches(|c: char| c.is_whitespace() || "`'\".…/".contains(c));
    let first_word = words.split([' ', '\n', '`', '.', ',']).next().unwrap_or_default();
    let is_mention_word = MENTION_WORDS.contains(&first_word);
    if is_closed && !is_mention_word || contents.len() > MAX_ANSWER_BYTES {
        return false;
    }
    let contents = normalize_text(contents);
    match is_mention_word {
        true => !starts_with_move(&tokenize_text(&contents, syntax), syntax),
        false => !contains_move(&contents, syntax) && parse_moves(&contents, syntax).is_err(),
    }
}

/// The contents of the last `\boxed{}`, whose closing brace may be missing.
fn find_boxed_answer(text: &str) -> Option<&str> {
    let mut starts =
        text.rmatch_indices("\\boxed{").map(|(index, command)| &text[index + command.len()..]);
    // An empty box is only mentioned.
    let contents = starts.find(|contents| !contents.starts_with('}'))?;
    let mut depth = 1;
    let end = contents.find(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0
    });
    Some(&contents[..end.unwrap_or(contents.len())])
}

/// The contents of the last code fence, without the name of its language.
fn find_last_fence(text: &str) -> Option<&str> {
    let contents = text.split(FENCE).skip(1).step_by(2).last()?;
    let is_language = |line: &str| {
        line.bytes().all(|byte| byte.is_ascii_lowercase()) && !split_at_switches(line).all(is_route)
    };
    match contents.split_once('\n') {
        Some((first_line, rest)) if is_language(first_line.trim_end()) => Some(rest),
        _ => Some(contents),
    }
}

/// The text after the last "answer:". "Answer is" and "answer" at the end of a line count too, if
/// a move follows them, since "this answer is optimal" is no label.
fn find_labelled_answer<'a>(text: &'a str, syntax: &dyn MoveSyntax) -> Option<&'a str> {
    let mut next_label = text.len();
    for (index, _) in text.rmatch_indices(['a', 'A', '答']) {
        let is_here = |label: &&str| starts_with_ignore_case(&text[index..], label);
        let Some(label) = ANSWER_LABELS.into_iter().find(is_here) else { continue };
        let rest = text[index + label.len()..].trim_start_matches([' ', '"']);
        if let Some(answer) = [":", "is:"].iter().find_map(|end| rest.strip_prefix(end)) {
            return Some(answer);
        }
        // Only the text up to the next label is searched, so that the whole scan is linear.
        if let Some(answer) =
            ["is ", "is\n", "- ", "\n"].iter().find_map(|end| rest.strip_prefix(end))
            && contains_move(&text[text.len() - answer.len()..next_label], syntax)
        {
            return Some(answer);
        }
        next_label = index;
    }
    None
}
