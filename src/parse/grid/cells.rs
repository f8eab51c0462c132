//! A candidate grid: one way to split a text into cells.

use crate::error::{Error, Result, position_error, require};
use crate::model::text::{format_cell, format_excerpt};
use crate::util::humanize::format_quantity;

/// A text split into rows of cells, which the puzzle has yet to check. A blank cell is `' '`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grid<'a> {
    /// The rows, which may differ in length.
    pub rows: Vec<Vec<char>>,
    /// The rows after the `:`, in a form that [has a goal](super::Form::has_goal).
    pub goal: Option<Vec<Vec<char>>>,
    /// Each [note](super::Form::is_note), and whatever follows each `;`.
    pub notes: Vec<&'a str>,
    /// Whether quotes, slashes or a frame show where each row ends, so that no blank was lost.
    pub is_exact: bool,
    /// Whether there were gaps between the cells.
    pub is_spaced: bool,
    /// How the other blanks were treated.
    pub blanks: Blanks,
    /// Whether blank lines above the first row were skipped.
    pub skips_leading_blank_lines: bool,
    /// Whether blank lines between the rows were skipped.
    pub skips_inner_blank_lines: bool,
}

/// How a [`Grid`] treats the blanks in its text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Blanks {
    /// They are cells.
    #[default]
    Kept,
    /// Those that all the rows begin with are indentation, and the others are cells.
    Indented,
    /// They are dropped, although the rows are not aligned with them.
    Ignored,
}

impl Grid<'_> {
    /// The board's cells, row by row.
    pub fn cells(&self) -> impl Iterator<Item = char> {
        self.rows.iter().flatten().copied()
    }

    /// Whether any cell of the board is one of `characters`.
    pub fn contains_any(&self, characters: &str) -> bool {
        characters.chars().any(|c| self.rows.iter().any(|row| row.contains(&c)))
    }

    /// The length of the longest row, the goal's included.
    pub fn max_width(&self) -> usize {
        self.rows.iter().chain(self.goal.iter().flatten()).map(Vec::len).max().unwrap_or(0)
    }

    /// The width and height, or an error unless the board is a rectangle and its goal the same.
    pub fn size(&self) -> Result<(usize, usize)> {
        let (width, height) = get_rectangle_size(&self.rows)?;
        if let Some(goal) = &self.goal {
            let (goal_width, goal_height) = get_rectangle_size(goal)
                .map_err(|error| position_error!("in the goal, {error}"))?;
            require!(
                (goal_width, goal_height) == (width, height),
                "the board is {width}x{height} but the goal is {goal_width}x{goal_height}"
            );
        }
        Ok((width, height))
    }

    /// Returns a copy with blanks appended to each row that is shorter than `width`.
    pub fn to_padded(&self, width: usize) -> Self {
        let mut padded = self.clone();
        for row in padded.rows.iter_mut().chain(padded.goal.iter_mut().flatten()) {
            row.resize(width.max(row.len()), ' ');
        }
        padded
    }

    /// Fails at the first cell that `is_allowed` rejects, with its coordinates and then `message`.
    pub fn check_cells(&self, is_allowed: impl Fn(char) -> bool, message: &str) -> Result<()> {
        let goal = self.goal.iter().map(|rows| (rows, "in the goal, "));
        for (rows, prefix) in [(&self.rows, "")].into_iter().chain(goal) {
            for (y, row) in rows.iter().enumerate() {
                if let Some(x) = row.iter().position(|&c| !is_allowed(c)) {
                    return Err(position_error!(
                        "{prefix}{:?} at {} {message}",
                        row[x],
                        format_cell(y, x)
                    ));
                }
            }
        }
        Ok(())
    }
}

fn get_rectangle_size(rows: &[Vec<char>]) -> Result<(usize, usize)> {
    let width = rows.first().map_or(0, Vec::len);
    if rows.iter().any(|row| row.len() != width) {
        return Err(create_ragged_row_error(rows));
    }
    require!(width > 0, "there are no cells");
    Ok((width, rows.len()))
}

/// The error that names the first row whose length is not the most common one.
fn create_ragged_row_error(rows: &[Vec<char>]) -> Error {
    let count_rows_of_width = |width: usize| rows.iter().filter(|row| row.len() == width).count();
    let common_width = rows
        .iter()
        .rev()
        .map(Vec::len)
        .max_by_key(|&width| count_rows_of_width(width))
        .unwrap_or(0);
    let y = rows.iter().position(|row| row.len() != common_width).unwrap_or(0);
    let (row, cells) = (
        format_excerpt(&String::from_iter(&rows[y])),
        format_quantity(rows[y].len() as u64, "cells"),
    );
    position_error!("row {y} (from 0), `{row}`, has {cells}, where other rows have {common_width}")
}
