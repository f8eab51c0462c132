//! Removes what programs and pictures put around a board: fences, quotes, arrays and frames.

use std::borrow::Cow;

/// Each opening quote with its closing one.
const QUOTES: [(char, char); 5] = [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’')];
const BARS: [char; 4] = ['|', '│', '┃', '║'];

/// A text without its wrappers.
#[derive(Clone, Debug)]
pub struct Body<'a> {
    /// The text inside the wrappers, with each row on a line.
    pub text: Cow<'a, str>,
    /// Whether the wrappers showed where each line begins and ends.
    pub is_exact: bool,
}

impl<'a> Body<'a> {
    /// Removes the wrappers of `text`. `is_exact` is whether an outer wrapper delimited its lines.
    pub(super) fn unwrap_text(text: &'a str, is_exact: bool) -> Self {
        let mut body = Self { text: text.into(), is_exact };
        let is_wrapper = |byte| matches!(byte, b'"' | b'\'' | b'`' | b'[' | b'|' | 0x80..);
        if !text.bytes().any(is_wrapper) {
            return body;
        }
        let text = strip_fence(text).unwrap_or(text);
        body.text = text.into();
        if let Some(inside) = strip_triple_quotes(text) {
            body.text = inside.into();
        } else if let Some(literal) = parse_literal(text) {
            body = literal;
        } else if let Some(cell) = strip_formula_guard(text) {
            body.text = cell.into();
        }
        strip_frame(&body.text).unwrap_or(body)
    }
}

/// Returns the contents of a Markdown code fence.
fn strip_fence(text: &str) -> Option<&str> {
    let inside = text.trim().strip_prefix("```")?.strip_suffix("```")?;
    let Some((language, lines)) = inside.split_once('\n') else { return Some(inside) };
    language.trim().chars().all(|c| c.is_ascii_lowercase()).then_some(lines)
}

/// Removes the `'` that keeps a spreadsheet from reading a cell as a formula.
fn strip_formula_guard(text: &str) -> Option<&str> {
    text.trim().strip_prefix('\'').filter(|cell| !cell.contains(['\'', '\n']))
}

/// Removes a leading `name =`, if there is one.
fn strip_assignment(text: &str) -> &str {
    let start = text.find(|c| c == '[' || get_closing_quote(c).is_some()).unwrap_or(0);
    let is_name = text[..start].trim_end().ends_with('=') && !text[..start].contains('#');
    if is_name { &text[start..] } else { text.trim_start() }
}

/// Returns the contents of a triple-quoted string of Scala, Julia or Python.
fn strip_triple_quotes(text: &str) -> Option<&str> {
    let text = strip_assignment(text);
    let quotes = ["\"\"\"", "'''"].into_iter().find(|&quotes| text.starts_with(quotes))?;
    let (inside, after) = text[quotes.len()..].split_once(quotes)?;
    let after = after.trim_start().trim_start_matches(".stripMargin");
    let is_at_end = after.chars().all(|c| c.is_whitespace() || ";})".contains(c));
    is_at_end.then(|| inside.strip_prefix('\n').unwrap_or(inside))
}

fn get_closing_quote(quote: char) -> Option<char> {
    QUOTES.iter().find(|pair| pair.0 == quote).map(|pair| pair.1)
}

/// Parses one string, several joined by `+` or commas, an array of rows, or an array of arrays.
fn parse_literal(text: &str) -> Option<Body<'static>> {
    let mut rest = strip_assignment(text).trim_end().trim_end_matches(';');
    let (mut lists, mut items, mut depth) = (Vec::new(), Vec::new(), 0usize);
    while let Some(c) = rest.chars().next() {
        let after = &rest[c.len_utf8()..];
        rest = match c {
            _ if c.is_whitespace() => after,
            ',' | '+' if !(items.is_empty() && lists.is_empty()) => after,
            '[' if items.is_empty() => {
                depth += 1;
                after
            }
            ']' => {
                depth = depth.checked_sub(1)?;
                lists.extend((!items.is_empty()).then(|| std::mem::take(&mut items)));
                after
            }
            _ => {
                let (item, after) = match get_closing_quote(c) {
                    Some(quote) => after.split_once(quote)?,
                    None if depth == 0 => return None,
                    None => rest.split_at(rest.find([',', ']', ' ', '\n'])?.max(c.len_utf8())),
                };
                items.push(item);
                after
            }
        };
    }
    match (&lists[..], &items[..]) {
        _ if depth > 0 => None,
        ([], strings @ [_, ..]) => Some(join_strings(strings)),
        ([rows], []) => Some(join_strings(rows)),
        ([_, _, ..], []) => Some(join_cells(lists)),
        _ => None,
    }
}

/// Joins strings that are rows, or else parts of one text with its own line breaks or slashes.
fn join_strings(strings: &[&str]) -> Body<'static> {
    let strings: Vec<String> = strings.iter().map(|string| string.replace("\\n", "\n")).collect();
    let are_pieces = strings[..strings.len() - 1].iter().all(|piece| piece.ends_with(['\n', '/']));
    let text = strings.join(if are_pieces { "" } else { "\n" });
    Body { is_exact: !are_pieces || !text.contains('\n'), text: text.into() }
}

/// Joins rows of separate cells, any of which may be blank, with a space between cells.
fn join_cells<'a>(rows: impl IntoIterator<Item = Vec<&'a str>>) -> Body<'static> {
    let format_row = |row: Vec<&str>| {
        Vec::from_iter(row.iter().map(|cell| format!("{:1}", cell.trim()))).join(" ") + "\n"
    };
    Body { text: rows.into_iter().map(format_row).collect::<String>().into(), is_exact: true }
}

/// Removes a drawn frame, or a margin of bars such as Scala's.
fn strip_frame(text: &str) -> Option<Body<'static>> {
    let barred_rows = || text.lines().filter_map(|line| line.trim().strip_prefix(BARS));
    let inner_bars = barred_rows().next()?.matches(BARS).count().checked_sub(1);
    let Some(inner_bars) = inner_bars.filter(|_| barred_rows().all(|row| row.ends_with(BARS)))
    else {
        let rows = text.lines().map(|line| line.trim_start().strip_prefix(BARS).unwrap_or(line));
        // One bar at the very start of a line is a typo.
        let is_margin =
            barred_rows().count() > 1 || !text.lines().any(|line| line.starts_with(BARS));
        return is_margin
            .then(|| Body { text: Vec::from_iter(rows).join("\n").into(), is_exact: false });
    };
    let mut lines: Vec<&str> = text.lines().map(str::trim).filter(|l| !l.is_empty()).collect();
    // Only the bottom edge may have an exit, in its middle. One elsewhere would be another goal.
    lines.pop_if(|line| is_border(line) && is_symmetric(line));
    lines.retain(|line| !is_border(line) || line.contains("  "));
    // A Markdown table has a rule under its first row.
    let is_rule = |line: &&str| line.contains("--") && line.chars().all(|c| "|-: ".contains(c));
    lines.retain(|line| inner_bars == 0 || !is_rule(line));
    let strip_bars =
        |line: &str| match line.strip_prefix(BARS).and_then(|row| row.strip_suffix(BARS)) {
            None => format!("{line}\n"),
            Some(row) if inner_bars == 0 || row.matches(BARS).count() != inner_bars => {
                format!("{row}\n")
            }
            Some(row) => join_cells([row.split(BARS).collect()]).text.into(),
        };
    Some(Body {
        text: lines.into_iter().map(strip_bars).collect::<String>().into(),
        is_exact: true,
    })
}

/// Whether `line` is a horizontal edge of a frame.
fn is_border(line: &str) -> bool {
    let is_line = |c: char| "+-=_ ".contains(c) || ('─'..='╿').contains(&c);
    !line.starts_with(BARS) && line.chars().all(is_line)
}

/// Whether the gaps in `line` are symmetric about its middle.
fn is_symmetric(line: &str) -> bool {
    let gaps = || line.chars().map(|c| c == ' ');
    gaps().eq(gaps().rev())
}
