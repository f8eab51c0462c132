//! Lunar Lockout's text forms.

mod robots;

use super::rules::{Robots, STANDARD_GRID, check_board};
use super::{Lunar, RED_LABELS};
use crate::error::{Result, position_error, require};
use crate::model::text::format_cell;
use crate::parse::grid::{Blanks, Form, Grid};
use crate::puzzles::grid::{self as board, MAX_CELLS, find_label_u64, read_plain_line};

const SIDE: usize = 5;
const MISSING: char = '#';
/// How our drawings show an empty centre.
const CENTRE: char = '+';

const FORM: Form = Form {
    cell_markers: ".-#",
    has_labels: true,
    sizes: &[(SIDE, SIDE), (7, 7)],
    ..Form::new("2.3.4/...../5..../...../6...1")
};

/// Parses a position in any form.
#[inline(always)]
pub fn read_position(text: &str) -> Result<Lunar> {
    read_standard_line(text).map_or_else(|| read_grid_forms(text), Ok)
}

/// The fast path: parses the one-line form of a 5x5 board whose labels need no reassignment.
#[inline(always)]
fn read_standard_line(line: &str) -> Option<Lunar> {
    let (labels, label_count) = read_plain_line::<SIDE, SIDE>(line)?;
    let (all, reds) = (!find_label_u64(&labels, 0), find_label_u64(&labels, b'1'));
    let has_lettered_reds =
        line.bytes().fold(false, |any, label| any | RED_LABELS.contains(&label));
    let robots = Robots { reds, helpers: all ^ reds };
    (reds != 0 && !has_lettered_reds && label_count == all.count_ones()).then_some(Lunar {
        grid: STANDARD_GRID,
        labels,
        robots,
    })
}

fn read_grid_forms(text: &str) -> Result<Lunar> {
    let is_one_line = !text.trim_end().contains(['\n', '/']);
    FORM.read(text, |grid| match grid.notes.first() {
        Some(_) => vec![Err(position_error!("nothing follows a board after a `;`"))],
        // Otherwise a word, or one row of a board, would be taken for a whole board.
        None if is_one_line && grid.rows.len() == 1 => {
            vec![Err(position_error!("a board has rows, joined by `/` or on lines of their own"))]
        }
        None if grid.contains_any(FORM.cell_markers) => vec![read_with_markers(grid)],
        None => interpret_without_markers(grid),
    })
}

/// Parses a board with `.` or `-` for its empty cells. Our drawings leave the missing cells blank.
fn read_with_markers(grid: &Grid) -> Result<Lunar> {
    let drawn = grid.to_padded(grid.max_width());
    let blanks = Vec::from_iter(drawn.cells().map(|c| c == ' '));
    // Beside a drawn centre, or placed symmetrically, the blanks cannot be typos.
    let are_intended = grid.contains_any("+") || blanks.iter().eq(blanks.iter().rev());
    if grid.is_spaced && grid.contains_any(".") && are_intended {
        return read_rectangle(&drawn, MISSING);
    }
    grid.check_cells(|c| c != ' ', "could be a gap, an empty cell (`.`) or a missing one (`#`)")?;
    read_rectangle(grid, MISSING)
}

/// Interprets a board with `0` or blanks for its empty cells. It is 5x5, unless it is a full
/// rectangle of another size.
fn interpret_without_markers(grid: &Grid) -> Vec<Result<Lunar>> {
    let is_verbatim =
        !grid.is_spaced && grid.blanks == Blanks::Kept && !grid.skips_inner_blank_lines;
    let is_standard = is_verbatim && (!grid.skips_leading_blank_lines || grid.rows.len() == SIDE);
    let padded = is_standard.then(|| read_padded(grid));
    let size = grid.size().ok().filter(|_| !grid.contains_any(" "));
    let Some((width, height)) = size else { return Vec::from_iter(padded) };
    let rectangle = read_rectangle(grid, '.');
    match (grid.contains_any("0"), (width, height) == (SIDE, SIDE)) {
        (_, true) => vec![rectangle],
        (true, _) if grid.skips_inner_blank_lines => Vec::new(),
        (true, _) if width < SIDE && rectangle.is_err() => vec![rectangle],
        (true, _) => [rectangle].into_iter().chain(padded).collect(),
        // A board full of robots, as we write it.
        (false, _) if is_verbatim && grid.is_exact && rectangle.is_ok() => vec![rectangle],
        (false, _) => Vec::from_iter(padded),
    }
}

/// Parses a 5x5 board whose omitted cells and rows are empty.
fn read_padded(grid: &Grid) -> Result<Lunar> {
    grid.check_cells(|c| c != '\t', "could be any number of cells: write `.` for each empty cell")?;
    let mut rows = vec![vec![' '; SIDE]; SIDE];
    for (y, row) in grid.rows.iter().enumerate() {
        let has_gap = row.iter().rev().skip_while(|&&c| c == ' ').any(|&c| c == ' ');
        require!(
            !(has_gap && row.contains(&'0')),
            "row {y} (from 0) has blanks that could be gaps or empty cells: write out all 5 cells"
        );
        for (x, &c) in row.iter().enumerate().filter(|cell| *cell.1 != ' ') {
            let axis = if y >= SIDE { "row" } else { "column" };
            require!(
                x < SIDE && y < SIDE,
                "`{}` is at {}, beyond the fifth {axis}: with blanks for empty cells, \
                 the board is 5x5 and is not indented",
                c.escape_debug(),
                format_cell(y, x)
            );
            rows[y][x] = c;
        }
    }
    read_rectangle(&Grid { rows, ..Grid::default() }, '.')
}

/// Parses a rectangular grid, reading each blank cell as the character `blank`.
fn read_rectangle(grid: &Grid, blank: char) -> Result<Lunar> {
    let is_cell = |c: char| c.is_ascii_alphanumeric() || ".-#+ ".contains(c);
    grid.check_cells(is_cell, "is not a robot or an empty cell")?;
    let (width, height) = grid.size()?;
    let (mut board, mut labels) = (board::Grid::new(width, height)?, [0; MAX_CELLS]);
    for (cell, c) in grid.cells().enumerate() {
        match if c == ' ' { blank } else { c } {
            '.' | '-' | '0' => {}
            MISSING => board.open ^= 1 << cell,
            CENTRE => {
                let coordinates = board.format_cell(cell);
                require!(
                    cell == board.cell_count() / 2,
                    "`+` marks the centre, and {coordinates} is not it"
                );
            }
            _ => labels[cell] = c.to_ascii_uppercase() as u8,
        }
    }
    check_board(board)?;
    require!(
        !grid.contains_any("0") || find_label_u64(&labels, b'1').count_ones() <= 1,
        "among zeros, several `1`s could be several reds or the other robots: \
         mark one red `1`, or several `X`, `Y` and `Z`"
    );
    robots::build_position(board, labels)
}

/// Formats the position as a file of remi-garcia/LunarLockout, which has no robot past 6 but lets
/// one repeat.
pub fn format_native(position: &Lunar) -> String {
    let (mut labels, is_standard) = (position.labels, position.grid == STANDARD_GRID);
    if is_standard && labels.contains(&b'1') {
        labels.iter_mut().for_each(|label| *label = b'6'.min(*label));
    }
    format!(
        "{}\n",
        position.grid.format_rows(&labels, if is_standard { b'0' } else { b'.' }, b'\n')
    )
}
