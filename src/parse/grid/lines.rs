//! Finds which lines of a body are rows.

use super::split::{CellSplit, list_splits};
use super::{Blanks, Body, Form, Grid};
use crate::error::{Result, require};

/// More rows or columns than any puzzle has. It bounds the work on a huge text.
const MAX_SIDE: usize = 1000;

/// The lines of the board, and of the goal if there is one.
type Parts<'a> = Vec<Vec<&'a str>>;

/// One choice of the lines that are rows.
#[derive(Default, PartialEq)]
struct RowSelection<'a> {
    parts: Parts<'a>,
    is_exact: bool,
    is_indented: bool,
    skips_leading_blank_lines: bool,
    skips_inner_blank_lines: bool,
}

/// Lists every candidate grid of `body`, the most likely first.
pub fn list_grids<'a>(form: &Form, body: &'a Body) -> Result<Vec<Grid<'a>>> {
    let (lines, notes) = split_notes(form, &body.text);
    let has_markers = lines.iter().any(|line| form.has_cell_marker(line));
    let is_joined = lines.iter().any(|line| line.contains('/'));
    let parts = split_goal(form, lines);
    for part in &parts {
        let joined_line_count = part.iter().filter(|line| line.contains('/')).count();
        require!(
            joined_line_count <= 1,
            "several lines have `/` in them, as a list of positions would"
        );
    }
    let mut selections = match is_joined {
        true => select_joined_rows(&parts, has_markers),
        false => select_line_rows(&parts, has_markers, body.is_exact),
    };
    selections.dedup();

    let mut grids = Vec::new();
    for selection in selections {
        let lines = selection.parts.concat();
        let longest = lines.iter().map(|line| line.len()).max().unwrap_or(0);
        require!(
            lines.len() <= MAX_SIDE && longest <= MAX_SIDE,
            "the text is far larger than any board"
        );
        for CellSplit { mut rows, is_spaced, blanks } in
            list_splits(&lines, has_markers, selection.is_exact)
        {
            let mut goal =
                (selection.parts.len() > 1).then(|| rows.split_off(selection.parts[0].len()));
            if !is_joined {
                [&mut rows]
                    .into_iter()
                    .chain(&mut goal)
                    .for_each(|rows| fold_single_row(rows, form.sizes));
            }
            let is_indented = selection.is_indented && blanks == Blanks::Kept;
            grids.push(Grid {
                rows,
                goal,
                notes: notes.clone(),
                is_exact: selection.is_exact,
                is_spaced,
                blanks: if is_indented { Blanks::Indented } else { blanks },
                skips_leading_blank_lines: selection.skips_leading_blank_lines,
                skips_inner_blank_lines: selection.skips_inner_blank_lines,
            });
        }
    }
    Ok(grids)
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

/// Separates `text` into the lines that may be rows, and the notes.
fn split_notes<'a>(form: &Form, text: &'a str) -> (Vec<&'a str>, Vec<&'a str>) {
    let (mut lines, mut notes) = (Vec::new(), Vec::new());
    for line in text.lines() {
        let mut pieces = line.split(';');
        match pieces.next().unwrap_or_default() {
            first if (form.is_note)(first.trim()) => notes.push(first.trim()),
            first if is_blank(first) && first != line => {}
            first => lines.push(first),
        }
        notes.extend(pieces.map(str::trim).filter(|note| !note.is_empty()));
    }
    (lines, notes)
}

/// Splits `lines` at the first `:`, if the form has a goal.
fn split_goal<'a>(form: &Form, lines: Vec<&'a str>) -> Parts<'a> {
    let find_colon = |(index, line): (usize, &&'a str)| Some((index, line.split_once(':')?));
    match lines.iter().enumerate().find_map(find_colon).filter(|_| form.has_goal) {
        None => vec![lines],
        Some((index, (before, after))) => {
            let if_nonblank = |piece: &'a str| (!is_blank(piece)).then_some(piece);
            let board = lines[..index].iter().copied().chain(if_nonblank(before));
            let goal = if_nonblank(after).into_iter().chain(lines[index + 1..].iter().copied());
            vec![board.collect(), goal.collect()]
        }
    }
}

/// Splits rows that are joined by `/`. Blanks at the ends of the line may be cells, unless
/// `has_markers`.
fn select_joined_rows<'a>(parts: &Parts<'a>, has_markers: bool) -> Vec<RowSelection<'a>> {
    let split_rows = |line: &'a str| {
        let has_spaced_slashes =
            has_markers && line.contains(" / ") && !line.replace(" / ", "").contains('/');
        // A board of one row ends in `/`.
        line.split_terminator('/').map(move |row| if has_spaced_slashes { row.trim() } else { row })
    };
    let select = |trim: fn(&str) -> &str| {
        let rows = |part: &Vec<&'a str>| {
            let nonblank = part.iter().filter(|line| !is_blank(line));
            nonblank.flat_map(|line| split_rows(trim(line))).collect()
        };
        let is_indented =
            parts[0].iter().any(|line| !is_blank(line) && !line.starts_with(trim(line)));
        RowSelection {
            parts: parts.iter().map(rows).collect(),
            is_exact: true,
            is_indented,
            ..RowSelection::default()
        }
    };
    match has_markers {
        true => vec![select(str::trim)],
        false => vec![select(str::trim), select(|line| line)],
    }
}

/// Takes a row from each line. Blank lines and blanks at the ends may be cells, unless
/// `has_markers`.
fn select_line_rows<'a>(
    parts: &Parts<'a>,
    has_markers: bool,
    is_exact: bool,
) -> Vec<RowSelection<'a>> {
    let select = |keep: fn(&[&'a str]) -> Vec<&'a str>, is_exact| {
        let kept: Parts = parts.iter().map(|part| keep(part)).collect();
        let begins_blank = |part: &[&str]| part.first().is_some_and(|line| is_blank(line));
        RowSelection {
            skips_leading_blank_lines: begins_blank(&parts[0]) && !begins_blank(&kept[0]),
            skips_inner_blank_lines: kept[0].len() < trim_blank_lines(&parts[0]).len(),
            parts: kept,
            is_exact,
            is_indented: false,
        }
    };
    if is_exact {
        return vec![select(<[_]>::to_vec, true)];
    }
    if has_markers {
        return vec![select(remove_blank_lines, false)];
    }
    let mut selections = vec![
        select(trim_blank_lines, false),
        select(<[_]>::to_vec, false),
        select(remove_blank_lines, false),
    ];
    let lines = || parts.iter().flatten().filter(|line| !line.is_empty());
    let width = lines().next().map(|line| line.chars().count());
    if lines().all(|line| Some(line.chars().count()) == width) {
        selections.push(select(<[_]>::to_vec, true));
    }
    selections
}

fn remove_blank_lines<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    lines.iter().copied().filter(|line| !is_blank(line)).collect()
}

/// Removes the leading and trailing blank lines.
fn trim_blank_lines<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let end = lines.iter().rposition(|line| !is_blank(line)).map_or(0, |last| last + 1);
    lines[..end].iter().copied().skip_while(|line| is_blank(line)).collect()
}

/// Splits a single row into several, if it has as many cells as a board of one of `sizes`.
fn fold_single_row(rows: &mut Vec<Vec<char>>, sizes: &[(usize, usize)]) {
    if let [row] = &rows[..]
        && let Some(&(width, _)) = sizes.iter().find(|(width, height)| width * height == row.len())
    {
        *rows = row.chunks(width).map(<[char]>::to_vec).collect();
    }
}
