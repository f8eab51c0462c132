//! Splits rows into cells, in each way that their blanks allow.

use super::Blanks;
use crate::model::text::parse_label;

type Rows = Vec<Vec<char>>;

/// The cells of some rows. See [`Grid`](super::Grid) for the fields.
pub struct CellSplit {
    pub rows: Rows,
    pub is_spaced: bool,
    pub blanks: Blanks,
}

/// Maps a character that pictures use to its ASCII equivalent.
pub fn normalize_cell(c: char) -> char {
    match c {
        '·' => '.',
        '\u{3000}' => ' ',
        _ => c,
    }
}

/// Lists every way to split `lines` into cells, the most likely first. `has_markers` means that
/// every cell is written out, and `is_exact` that no blank at the end of a line was lost.
pub fn list_splits(lines: &[&str], has_markers: bool, is_exact: bool) -> Vec<CellSplit> {
    let raw_rows: Rows = lines.iter().map(|line| split_characters(line, is_exact)).collect();
    if !raw_rows.iter().flatten().any(|&c| c.is_whitespace() || c == ',') {
        return vec![CellSplit { rows: raw_rows, is_spaced: false, blanks: Blanks::Kept }];
    }
    let nonblank_rows =
        || raw_rows.iter().filter(|row| count_leading_blanks(row.iter()) < row.len());
    let left = nonblank_rows().map(|row| count_leading_blanks(row.iter())).min().unwrap_or(0);
    let right =
        nonblank_rows().map(|row| count_leading_blanks(row.iter().rev())).min().unwrap_or(0);
    // Inside quotes or a frame, only blanks on both sides can be padding.
    let margin = if is_exact { left.min(right) } else { left };
    let strip_margin = |row: &Vec<char>| {
        let end = if is_exact { row.len().saturating_sub(margin) } else { row.len() };
        row.get(margin..end).unwrap_or_default().to_vec()
    };
    let unindented: Rows = raw_rows.iter().map(strip_margin).collect();
    let margin_blanks = if margin > 0 { Blanks::Indented } else { Blanks::Kept };

    let mut splits = Vec::new();
    let is_in_columns = split_columns(&unindented).is_some();
    let is_aligned = nonblank_rows().all(|row| count_leading_blanks(row.iter()) == left);
    // In columns, a wider gap is a blank cell, unless all the gaps are as wide.
    let by_words = split_words(lines).filter(|_| !is_in_columns || has_even_gaps(lines));
    let is_unambiguous = by_words.is_some() && is_aligned && has_markers;
    let has_gaps = is_in_columns || by_words.is_some();
    if let Some(rows) = by_words {
        let blanks = if is_aligned { margin_blanks } else { Blanks::Ignored };
        splits.push(CellSplit { rows, is_spaced: true, blanks });
    }
    if is_unambiguous {
        return splits;
    }
    let remove_blanks =
        |row: &Vec<char>| row.iter().copied().filter(|c| !c.is_whitespace()).collect();
    let compact_rows: Rows = raw_rows.iter().map(remove_blanks).collect();
    let can_ignore_blanks = !has_gaps && compact_rows != unindented && is_rectangle(&compact_rows);

    let with_margin =
        (margin > 0 && (is_exact || !has_markers)).then_some((raw_rows, Blanks::Kept));
    for (rows, blanks) in [(unindented, margin_blanks)].into_iter().chain(with_margin) {
        splits.extend(split_columns(&rows).map(|rows| CellSplit { rows, is_spaced: true, blanks }));
        splits.push(CellSplit { rows, is_spaced: false, blanks });
    }
    if can_ignore_blanks {
        splits.push(CellSplit { rows: compact_rows, is_spaced: false, blanks: Blanks::Ignored });
    }
    splits
}

fn split_characters(line: &str, is_exact: bool) -> Vec<char> {
    let line = if is_exact { line } else { line.trim_end() };
    let mut cells = Vec::with_capacity(line.len());
    cells.extend(line.chars().map(normalize_cell));
    cells
}

fn count_leading_blanks<'a>(row: impl Iterator<Item = &'a char>) -> usize {
    row.take_while(|c| c.is_whitespace()).count()
}

fn is_rectangle(rows: &Rows) -> bool {
    rows.iter().all(|row| row.len() == rows[0].len())
}

/// Takes every second column, if the others are blank: `8     9` is 8, two blank cells and 9.
fn split_columns(rows: &Rows) -> Option<Rows> {
    let gaps_are_blank = rows.iter().all(|row| row.iter().skip(1).step_by(2).all(|&c| c == ' '));
    let get_cells = |row: &Vec<char>| row.iter().copied().step_by(2).collect();
    let has_several_cells = rows.iter().any(|row| row.len() > 2);
    (gaps_are_blank && has_several_cells).then(|| rows.iter().map(get_cells).collect())
}

/// Takes each word as a cell, if each is one character or a number and the rows have one length.
fn split_words(lines: &[&str]) -> Option<Rows> {
    let parse_cell = |word: &str| match word.chars().count() {
        1 => word.chars().next().map(normalize_cell),
        _ if word.starts_with('#') => None,
        _ => parse_label(word),
    };
    let parse_row = |line: &&str| -> Option<Vec<char>> {
        let line = line.trim().trim_end_matches(',');
        match line.contains(',') {
            true => line.split(',').map(|field| parse_cell(field.trim())).collect(),
            false => line.split_whitespace().map(parse_cell).collect(),
        }
    };
    let rows: Rows = lines.iter().map(parse_row).collect::<Option<_>>()?;
    (is_rectangle(&rows) && rows.first()?.len() > 1).then_some(rows)
}

/// Whether all the runs of whitespace between words are the same.
fn has_even_gaps(lines: &[&str]) -> bool {
    let gaps = lines.iter().flat_map(|line| line.trim().split(|c: char| !c.is_whitespace()));
    let mut gaps = gaps.filter(|gap| !gap.is_empty());
    let first = gaps.next();
    gaps.all(|gap| Some(gap) == first)
}
