//! Removes a model's reasoning from its reply.

use std::borrow::Cow;

/// The markers that open and close a block of reasoning, in any letter case.
const MARKERS: [(&str, &str); 6] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("[think]", "[/think]"),
    ("<|channel|>analysis", "<|channel|>final"),
];

/// Returns the text outside the reasoning blocks, or `None` if `reply` has no such block.
///
/// A block that is not closed runs to the end. A chat template may open the block in the prompt,
/// so a closing marker with no opening one ends a block that began at the start.
pub fn remove_reasoning(reply: &str) -> Option<Cow<'_, str>> {
    let mut visible_parts = Vec::new();
    // The start of the current visible part, and the marker that closes the current block.
    let (mut part_start, mut expected_close) = (0, None);
    let mut has_reasoning = false;
    for index in memchr::memchr2_iter(b'<', b'[', reply.as_bytes()) {
        let is_here = |marker: &str| starts_with_ignore_case(&reply[index..], marker);
        let Some(&(open, close)) =
            MARKERS.iter().find(|(open, close)| is_here(open) || is_here(close))
        else {
            continue;
        };
        has_reasoning = true;
        match (is_here(open), expected_close) {
            (true, None) => {
                visible_parts.push(&reply[part_start..index]);
                expected_close = Some(close);
            }
            (false, None) => {
                visible_parts.clear();
                part_start = index + close.len();
            }
            (false, Some(expected)) if expected == close => {
                (part_start, expected_close) = (index + close.len(), None);
            }
            (_, Some(_)) => {}
        }
    }
    if !has_reasoning {
        return None;
    }
    visible_parts.extend(expected_close.is_none().then(|| &reply[part_start..]));
    visible_parts.retain(|part| !part.trim().is_empty());
    Some(if let [part] = visible_parts[..] { part.into() } else { visible_parts.join("\n").into() })
}

pub fn starts_with_ignore_case(text: &str, prefix: &str) -> bool {
    text.as_bytes()
        .get(..prefix.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}
