//! The forms that draw the board, and what stands for an empty cell in them.

use super::labels::create_setup;
use super::{EMPTY, RUSH_HOUR_SIZE, STANDARD_DIMENSIONS, courses, rush_hour};
use crate::error::{Result, position_error, require};
use crate::parse::grid::{Blanks, Grid};
use crate::puzzles::sliding::Klotski;
use crate::puzzles::sliding::setup::Setup;

/// The cells that the 2x2 has to reach on the standard board.
const EXIT: [usize; 4] = [13, 14, 17, 18];

/// Returns each interpretation of `grid` as a position.
pub fn interpret_grid(grid: &Grid) -> Vec<Result<Klotski>> {
    if !grid.is_spaced
        && has_no_adjacent_cells(grid)
        && (grid.contains_any(EMPTY) || grid.contains_any("0"))
    {
        return Vec::new();
    }
    let padded = get_untrimmed_width(grid).map(|width| grid.to_padded(width));
    let grid = padded.as_ref().unwrap_or(grid);
    let size = match check_is_board(grid).and_then(|()| grid.size()) {
        Ok(size) => size,
        Err(error) => return vec![Err(error)],
    };
    let finish = |setup: Setup| check_drawn_goal(grid, &setup).and_then(|()| setup.build());
    let build = |grid: &Grid| finish(create_setup(grid)?);
    if grid.goal.is_none() && size == RUSH_HOUR_SIZE {
        let add_context = |error| {
            position_error!("a 6x6 board with no goal after a `:` is Rush Hour, where {error}")
        };
        let setups = rush_hour::interpret_grid(grid).into_iter();
        return setups.map(|setup| finish(setup.map_err(add_context)?)).collect();
    }
    let course = (grid.goal.is_none() && size == STANDARD_DIMENSIONS)
        .then(|| courses::relabel_course_form(grid));
    let course = course.flatten();
    let mut interpretations = Vec::from_iter(course.iter().map(|course| build(&course.grid)));
    if course.is_some_and(|course| course.is_certain) {
        return interpretations;
    }
    match &list_empty_candidates(grid)[..] {
        [] => interpretations.push(build(grid)),
        candidates => interpretations
            .extend(candidates.iter().map(|empty| build(&replace_with_empty(grid, empty)))),
    }
    interpretations
}

/// Rejects two kinds of text that are other programs' forms far more often than they are boards.
fn check_is_board(grid: &Grid) -> Result<()> {
    require!(
        grid.rows.len() != 1 || grid.goal.is_some(),
        "a board on one line has 20 or 36 cells, or `/` between its rows, and this has {}",
        grid.max_width()
    );
    let is_whole = grid.goal.is_some()
        || grid.cells().count() == STANDARD_DIMENSIONS.0 * STANDARD_DIMENSIONS.1;
    let is_full = is_whole && !grid.contains_any(EMPTY) && !grid.contains_any(" 0");
    // `o` after `n` is only the next letter.
    for (marker, previous_letter) in [("o", "n"), ("O", "N"), ("x", "w"), ("X", "W"), ("*", "")] {
        require!(
            !(is_full && grid.contains_any(marker) && !grid.contains_any(previous_letter)),
            "the board has no empty cell, unless `{marker}` stands for one: write `.` for that"
        );
    }
    Ok(())
}

/// Whether no two cells touch in any row: then the blanks are gaps, and not empty columns.
fn has_no_adjacent_cells(grid: &Grid) -> bool {
    let is_spaced = |row: &Vec<char>| row.windows(2).all(|pair| pair.contains(&' '));
    grid.rows.iter().all(is_spaced) && grid.contains_any(" ")
}

/// The width that the rows had, if blanks are empty cells and an editor may have trimmed them.
fn get_untrimmed_width(grid: &Grid) -> Option<usize> {
    if grid.is_exact {
        return None;
    }
    let starts_blank = grid.rows.iter().any(|row| row.first() == Some(&' '));
    // Four zeros are the 2x2 of a numbered picture.
    let is_piece =
        |candidate: &&str| *candidate == "0" && grid.cells().filter(|&c| c == '0').count() == 4;
    let blanks_are_empty = starts_blank
        || !grid.contains_any(EMPTY) && list_empty_candidates(grid).iter().all(is_piece);
    let is_standard = grid.goal.is_none() && grid.blanks == Blanks::Kept;
    blanks_are_empty
        .then(|| grid.max_width().max(if is_standard { STANDARD_DIMENSIONS.0 } else { 0 }))
}

/// Lists the characters that could stand for an empty cell, on a board that shows none.
fn list_empty_candidates(grid: &Grid) -> Vec<&'static str> {
    if grid.contains_any(EMPTY) || grid.contains_any(" ") {
        return Vec::new();
    }
    let has_e =
        grid.contains_any("Ee") && grid.cells().all(|c| c.is_ascii_digit() || "Ee#".contains(c));
    // In a spaced picture, `E` is the custom and `0` is a piece.
    let has_zero = grid.contains_any("0") && !(has_e && grid.is_spaced);
    [(has_zero, "0"), (has_e, "Ee")].iter().filter(|one| one.0).map(|one| one.1).collect()
}

/// Returns a copy of `grid` with `.` for each character in `empty`.
fn replace_with_empty<'a>(grid: &Grid<'a>, empty: &str) -> Grid<'a> {
    let mut grid = grid.clone();
    let cells = grid.rows.iter_mut().chain(grid.goal.iter_mut().flatten()).flatten();
    cells.filter(|cell| empty.contains(**cell)).for_each(|cell| *cell = '.');
    grid
}

/// Fails if `grid` is a drawing whose goal is not the default. A drawing shows the goal as `_`, but
/// only where no piece covers it.
fn check_drawn_goal(grid: &Grid, setup: &Setup) -> Result<()> {
    let is_standard = grid.size()? == STANDARD_DIMENSIONS;
    if !(grid.is_spaced && grid.goal.is_none() && grid.contains_any("_"))
        || is_standard && !grid.contains_any(".")
    {
        return Ok(());
    }
    let is_goal = |cell: usize| match &setup.goal {
        Some(goal) => goal[cell] != Setup::EMPTY,
        None => EXIT.contains(&cell),
    };
    let is_misplaced = |(cell, c)| c == if is_goal(cell) { '.' } else { '_' };
    let is_rush_hour = setup.goal.is_some();
    require!(
        (is_standard || is_rush_hour) && !grid.cells().enumerate().any(is_misplaced),
        "`_` marks a goal that is not the usual one, and a drawing does not show all of it: \
         give the goal after a `:` as a second grid"
    );
    Ok(())
}
