//! Removes what changes only the look of a text: Markdown, LaTeX, tags and Unicode variants.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::route::is_route;

/// LaTeX commands and their replacements. Any other command is kept, and so is an error.
const LATEX_COMMANDS: [(&str, &str); 21] = [
    ("uparrow", "↑"),
    ("downarrow", "↓"),
    ("leftarrow", "←"),
    ("rightarrow", "→"),
    ("to", "→"),
    ("Rightarrow", "=>"),
    ("times", "×"),
    ("colon", ":"),
    ("text", " "),
    ("texttt", " "),
    ("textbf", " "),
    ("textrm", " "),
    ("textit", " "),
    ("textsf", " "),
    ("mathrm", " "),
    ("mathtt", " "),
    ("mathbf", " "),
    ("mathsf", " "),
    ("quad", " "),
    ("qquad", " "),
    ("displaystyle", " "),
];

/// HTML character references and their replacements.
const HTML_ENTITIES: [(&str, &str); 5] =
    [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#39;", "'"), ("&#x27;", "'")];

/// The longest tag or control token, in bytes. The bound keeps the scan linear.
const MAX_TAG_BYTES: usize = 48;

/// Returns `reply` with its HTML-escaped and full-width tags in ASCII.
pub fn decode_tags(reply: &str) -> Cow<'_, str> {
    let mut text = Cow::from(reply);
    // In UTF-8, every full-width form starts with 0xEF.
    if memchr::memchr2(b'&', 0xEF, reply.as_bytes()).is_none() {
        return text;
    }
    if reply.contains('＜') {
        let to_ascii = |c: char| match c {
            '＜' | '／' | '＞' | 'Ａ'..='ｚ' => char::from((c as u32 - 0xFEE0) as u8),
            _ => c,
        };
        text = reply.chars().map(to_ascii).collect();
    }
    for (entity, replacement) in HTML_ENTITIES.into_iter().filter(|pair| reply.contains(pair.0)) {
        text = text.replace(entity, replacement).into();
    }
    text
}

/// Returns `text` in plain ASCII punctuation and plain arrows, without markup.
pub fn normalize_text(text: &str) -> Cow<'_, str> {
    let text = text.trim().trim_matches('_');
    let is_special = |byte| matches!(byte, b'<' | b'[' | b'\\' | b'*' | b'$' | b'\r' | 0x80..);
    if !text.bytes().any(is_special) {
        return text.into();
    }
    let mut normalized = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(c) = rest.chars().next() {
        let after = &rest[c.len_utf8()..];
        rest = match c {
            '<' | '[' if let Some(after_tag) = strip_tag(rest) => {
                normalized.push('\n');
                after_tag
            }
            '\\' if let Some((replacement, after_command)) = replace_latex_command(after) => {
                normalized.push_str(replacement);
                after_command
            }
            '*' | '$' if !is_part_of_move(&text[..text.len() - rest.len()], after) => after,
            '\r' if after.starts_with('\n') => after,
            _ => {
                push_normalized(c, &mut normalized);
                after
            }
        };
    }
    normalized.into()
}

fn push_normalized(c: char, out: &mut String) {
    match c {
        '\r' => out.push('\n'),
        _ if c.is_ascii() => out.push(c),
        '⬆' | '⇧' => out.push('↑'),
        '⬇' | '⇩' => out.push('↓'),
        '⬅' | '⇦' => out.push('←'),
        '➡' | '⮕' | '⇨' | '➔' | '➜' | '⟶' => out.push('→'),
        '⇒' | '⟹' => out.push_str("=>"),
        '−' | '‐' | '‑' | '–' | '—' => out.push('-'),
        // CJK punctuation includes the space that follows it.
        '：' => out.push_str(": "),
        '。' => out.push_str(". "),
        '、' => out.push_str(", "),
        '【' | '】' | '「' | '」' | '“' | '”' => out.push('"'),
        '‘' | '’' => out.push('\''),
        // Zero-width characters, and the selectors of emoji and text style.
        '\u{200B}'..='\u{200D}' | '\u{2060}' | '\u{FE0E}' | '\u{FE0F}' | '\u{FEFF}' => {}
        '✅' | '✓' | '✔' | '🎉' => out.push(' '),
        // Full-width and other compatibility forms of ASCII.
        _ if [c].into_iter().nfkc().all(|c| c.is_ascii()) => out.extend([c].into_iter().nfkc()),
        _ => out.push(c),
    }
}

/// Returns what follows the tag or chat control token that `text` starts with: `<br>`, `</s>`,
/// `<end_of_turn>`, `<|im_end|>` or `[/INST]`. A direction in angle brackets is no tag.
fn strip_tag(text: &str) -> Option<&str> {
    let Some(text) = text.strip_prefix('<') else {
        return text.strip_prefix("[/INST]").or_else(|| text.strip_prefix("[INST]"));
    };
    let length = text.bytes().take(MAX_TAG_BYTES).position(|byte| byte == b'>')?;
    let name = text[..length].trim_matches(['/', ' ']);
    let is_control_token = name.starts_with(['|', '｜']) && name.ends_with(['|', '｜']);
    let is_tag = name.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_');
    (is_control_token || is_tag && !is_route(name)).then(|| &text[length + 1..])
}

/// Given the text after a backslash, returns the command's replacement and the text after it.
fn replace_latex_command(text: &str) -> Option<(&'static str, &str)> {
    if let Some(rest) = text.strip_prefix(['\\', ',', ';', ':', '!', ' ', '(', ')', '[', ']']) {
        return Some((" ", rest));
    }
    let (name, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
    let (_, replacement) = LATEX_COMMANDS.iter().find(|(command, _)| *command == name)?;
    Some((replacement, rest))
}

/// Whether a `*` or `$` between `before` and `after` is a label, as in `*:U` and `*+2`, or a
/// multiplication sign, as in `R*2`. Otherwise it is markup.
fn is_part_of_move(before: &str, after: &str) -> bool {
    let previous = before.chars().next_back().unwrap_or(' ');
    let is_label =
        after.starts_with([':', '+', '-']) && (previous.is_whitespace() || previous == ',');
    let is_times_sign =
        previous.is_ascii_alphabetic() && after.starts_with(|c: char| c.is_ascii_digit());
    is_label || is_times_sign
}
