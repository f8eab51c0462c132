//! Rush Hour boards as sliding-block positions: the cars, the red car and the exit.
//!
//! `klotski` reads a 6x6 grid with no goal this way, and `rush-hour` reads any square grid.

use std::ops::RangeInclusive;

use super::EMPTY;
use super::labels::create_setup;
use crate::error::{Result, position_error, require};
use crate::model::text::{format_list, is_label};
use crate::parse::grid::Grid;
use crate::puzzles::grid::GridText;
use crate::puzzles::sliding::layout::Layout;
use crate::puzzles::sliding::rules::Sliding;
use crate::puzzles::sliding::setup::Setup;
use crate::puzzles::sliding::{Klotski, LABELS, pieces_of};
use crate::util::bits::Mask;

/// The side of the retail game's board.
pub const STANDARD_SIZE: usize = 6;
/// The supported sides. An 11x11 board is the largest square of at most 128 cells.
pub const SIZES: RangeInclusive<usize> = 3..=11;
/// The labels that identify the red car if the exit row has several horizontal cars.
const RED_LABELS: &[u8] = b"AXR";
/// The characters of Michael Fogleman's database for an empty cell and for a wall.
pub const DATABASE_EMPTY: u8 = b'o';
pub const DATABASE_WALL: u8 = b'x';

/// The row, from 0, whose right end is the exit.
pub fn get_exit_row(size: usize) -> usize {
    (size - 1) / 2
}

/// Extracts the board from a database line: `DISTANCE BOARD [COMPONENT_SIZE]`.
pub fn extract_database_board(line: &str) -> Option<&str> {
    let mut words = line.split_whitespace().peekable();
    let is_number = |word: &&str| word.parse::<u32>().is_ok();
    words.next_if(is_number)?;
    let board =
        words.next().filter(|board| SIZES.clone().any(|size| board.len() == size * size))?;
    words.next_if(is_number);
    (words.next().is_none() && !is_number(&board)).then_some(board)
}

/// Returns each interpretation of a square grid with no goal.
///
/// `o` is empty and `x` is a wall. On a board typed in lower case, either may also be a car.
pub fn interpret_grid(grid: &Grid) -> Vec<Result<Setup>> {
    let is_lowercase_label = |c: char| c.is_ascii_lowercase() && !"ox".contains(c);
    let is_lowercase =
        grid.cells().any(is_lowercase_label) && !grid.cells().any(|c| c.is_ascii_uppercase());
    let has_empty_marker = grid.contains_any(EMPTY) || grid.contains_any(" ");
    let is_o_empty = !(is_lowercase && has_empty_marker);
    let is_zero_empty = !has_empty_marker && !grid.contains_any("o");
    let interpret = |is_x_wall: bool| {
        let mut setup = create_setup(grid)?;
        for cell in &mut setup.cells {
            *cell = match *cell {
                DATABASE_EMPTY if is_o_empty => Setup::EMPTY,
                b'0' if is_zero_empty => Setup::EMPTY,
                DATABASE_WALL if is_x_wall => Setup::WALL,
                label if is_lowercase => label.to_ascii_uppercase(),
                label => label,
            };
        }
        add_exit(setup)
    };
    let mut interpretations = vec![interpret(true)];
    if is_lowercase && grid.contains_any("x") {
        interpretations.push(interpret(false));
    }
    interpretations
}

/// Builds a position from the cells of a square board: labels, `.` and `#`, row by row.
pub fn build_from_cells(size: usize, cells: Vec<u8>) -> Result<Klotski> {
    add_exit(Setup { width: size, cells, ..Setup::default() })?.build()
}

/// Builds a position from each car's cell mask. The cars get labels in the order given.
pub fn build_from_masks(size: usize, cars: impl IntoIterator<Item = u128>) -> Result<Klotski> {
    check_size(size, size)?;
    let mut cells = vec![Setup::EMPTY; size * size];
    for (index, car) in cars.into_iter().enumerate() {
        for cell in car.cells() {
            let is_free = cells.get(cell) == Some(&Setup::EMPTY);
            require!(is_free, "car {index} (from 0) is off the board or overlaps another car");
            cells[cell] = LABELS[index % LABELS.len()];
        }
    }
    build_from_cells(size, cells)
}

/// Fails unless the board is a square of a supported size.
pub fn check_size(width: usize, height: usize) -> Result<()> {
    let (min, max) = SIZES.into_inner();
    require!(
        width == height && SIZES.contains(&width),
        "the board is {width}x{height}: a Rush Hour board is square, from {min}x{min} to \
         {max}x{max}"
    );
    Ok(())
}

/// Checks the cars, and adds the rails and the goal: the red car at the end of the exit row.
fn add_exit(setup: Setup) -> Result<Setup> {
    let size = setup.width;
    check_size(size, setup.cells.len() / size.max(1))?;
    check_cars(size, &setup.cells)?;
    let row_end = (get_exit_row(size) + 1) * size;
    let exit_row = &setup.cells[row_end - size..row_end];
    let red = find_red_car(exit_row)?;
    let red_length = exit_row.iter().filter(|&&cell| cell == red).count();
    let mut goal = vec![Setup::EMPTY; size * size];
    goal[row_end - red_length..row_end].fill(red);
    Ok(Setup { goal: Some(goal), rails: true, ..setup })
}

/// Fails unless each label covers two or more cells of one row or one column.
fn check_cars(size: usize, cells: &[u8]) -> Result<()> {
    let mut masks = [0u128; 128];
    for (cell, &label) in cells.iter().enumerate().filter(|&(_, &label)| is_label(label)) {
        masks[usize::from(label)] |= 1 << cell;
    }
    for (label, mask) in (0u8..).zip(masks).filter(|&(_, mask)| mask != 0) {
        let first = mask.first_cell();
        let is_horizontal = mask.cells().all(|cell| cell / size == first / size);
        let is_vertical = mask.cells().all(|cell| cell % size == first % size);
        require!(
            is_horizontal != is_vertical,
            "`{}` is not a car: a car is two or more cells in a line",
            char::from(label)
        );
    }
    Ok(())
}

/// The label of the red car: the only horizontal car in `exit_row`, or else the only one of them
/// that has one of the [`RED_LABELS`].
fn find_red_car(exit_row: &[u8]) -> Result<u8> {
    let horizontal_cars = || {
        let runs = exit_row.chunk_by(|a, b| a == b);
        runs.filter(|run| run.len() > 1 && is_label(run[0])).map(|run| run[0])
    };
    let car_count = horizontal_cars().count();
    let row = get_exit_row(exit_row.len());
    require!(
        car_count > 0,
        "there is no red car: the exit row, {row} (from 0), has no horizontal car"
    );
    let mut candidates = horizontal_cars()
        .filter(|label| car_count == 1 || RED_LABELS.contains(&label.to_ascii_uppercase()));
    match (candidates.next(), candidates.next()) {
        (Some(red), None) => Ok(red),
        _ => Err(position_error!(
            "the red car is ambiguous: the exit row has the horizontal cars {}. Label exactly one \
             of them `A`, `X` or `R`",
            format_list(horizontal_cars().map(|label| format!("`{}`", char::from(label))))
        )),
    }
}

/// Fails unless a general sliding-block position has Rush Hour's board, pieces, goal and rules.
/// The red car may be in another row, as it is in some of a table's unsolvable positions.
pub fn check_position(position: &Klotski) -> Result<()> {
    let Setup { width: size, cells, rails, doors, alike, .. } = position.setup();
    check_size(size, cells.len() / size)?;
    check_cars(size, &cells)?;
    require!(
        rails && doors.is_empty() && alike.is_empty(),
        "Rush Hour has the rule `rails` and no other: use the puzzle `klotski`"
    );
    let row_end = (get_exit_row(size) + 1) * size;
    let is_at_exit = |(_, cells): (u8, u128)| {
        cells == u128::from_cells(row_end.saturating_sub(cells.count_cells())..row_end)
    };
    require!(
        pieces_of(&position.goal_labels()).all(is_at_exit),
        "the goal is not one car at the exit: use the puzzle `klotski`"
    );
    Ok(())
}

/// The side of a square board.
pub fn get_size(position: &Klotski) -> usize {
    position.board().grid.width
}

/// The label of the goal piece.
pub fn get_red_label(position: &Klotski) -> u8 {
    let anchors = position.board().unpack_wide_layout(position.layout).anchors_of(0);
    position.labels[anchors.first_cell()]
}

/// Whether the goal piece of `layout` is in the exit row.
pub fn is_red_in_exit_row(rules: &Sliding, layout: Layout) -> bool {
    let size = rules.board.grid.width;
    rules.board.unpack_wide_layout(layout).anchors_of(0).first_cell() / size == get_exit_row(size)
}

/// The rows without the goal, joined by `/`.
pub fn format_rows(position: &Klotski) -> GridText {
    position.board().grid.format_rows(&position.labels, Setup::EMPTY, b'/')
}

/// Whether [`format_rows`] reads back as this position, with the same red car and labels.
pub fn is_goal_implied(position: &Klotski) -> bool {
    let size = get_size(position);
    let exit_row = &position.labels[get_exit_row(size) * size..][..size];
    let has_reserved_label =
        [DATABASE_EMPTY, DATABASE_WALL].iter().any(|label| position.labels.contains(label));
    let is_lowercase = position.labels.iter().any(u8::is_ascii_lowercase)
        && !position.labels.iter().any(u8::is_ascii_uppercase);
    !has_reserved_label
        && !is_lowercase
        && find_red_car(exit_row).is_ok_and(|red| red == get_red_label(position))
}
