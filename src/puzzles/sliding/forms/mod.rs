//! Klotski's text forms.

mod courses;
mod diagnosis;
mod labels;
mod picture;
mod piece_lists;
mod rules;
pub mod rush_hour;

pub use diagnosis::{diagnose_layout, is_car_record};
pub use piece_lists::format_layout_file;

use super::Klotski;
use super::board::{MAX_KINDS, STANDARD_GRID};
use crate::error::{Result, position_error};
use crate::model::{Direction, Mover, Notation, text};
use crate::parse::grid::{Body, Form};
use crate::puzzles::grid::{find_label, read_plain_line};

/// The width and height of the standard board.
const STANDARD_DIMENSIONS: (usize, usize) = (4, 5);
const RUSH_HOUR_SIZE: (usize, usize) = (rush_hour::STANDARD_SIZE, rush_hour::STANDARD_SIZE);
/// The characters for an empty cell, besides a blank.
pub const EMPTY: &str = ".@_-";

const FORM: Form = Form {
    cell_markers: EMPTY,
    has_labels: true,
    sizes: &[STANDARD_DIMENSIONS, RUSH_HOUR_SIZE],
    has_goal: true,
    is_note: |line| {
        rules::is_rule(line) || rules::mentions_rule(line) || piece_lists::is_piece_line(line)
    },
    ..Form::new("BAAC/BAAC/DEEF/DGHF/I..J")
};

impl Notation for Klotski {
    const BUILT_IN: &'static str = include_str!("../../../../data/klotski.txt");
    const HAS_LABELS: bool = true;
    const MOVE_SYNTAX: &'static str = "A move is a piece, a colon, and a letter for each cell that \
        it goes: U up, D down, L left, R right.";

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn read(text: &str) -> Result<Self> {
        read_position(text)
    }

    /// `AABB` is a row of a board, and also a common code without its trailing zeros.
    fn find_line_ambiguity(line: &str) -> Option<&'static str> {
        let line = line.trim_ascii();
        (line.len() <= STANDARD_GRID.width && line.bytes().all(|byte| byte.is_ascii_hexdigit()))
            .then_some(
                "could be one row of a board, or a common code: join the rows with `/`, or write \
                 all nine digits",
            )
    }

    fn parse_mover(&self, word: &str) -> Option<Mover> {
        let typed = match word.as_bytes() {
            // On rails, a car may be named by all its cells: `AA`.
            [first, rest @ ..]
                if first.is_ascii_alphabetic()
                    && rest.iter().all(|byte| byte == first)
                    && (rest.is_empty() || self.board().rails) =>
            {
                *first
            }
            _ => text::parse_label(word)? as u8,
        };
        // Case distinguishes pieces only on a board that uses both cases of a letter.
        let cases = [typed, typed.to_ascii_uppercase(), typed.to_ascii_lowercase()];
        let label = cases.into_iter().find(|label| self.labels.contains(label)).unwrap_or(typed);
        Some(Mover::Label(label.into()))
    }

    fn get_positive_direction(&self, mover: Mover) -> Option<Direction> {
        let (board, Mover::Label(label)) = (self.board(), mover) else { return None };
        let cells: u128 = board.rails.then(|| find_label(&self.labels, label as u8))?;
        let coordinates = Vec::from_iter(board.grid.cell_coordinates(cells));
        match coordinates[..] {
            // The move of an absent piece is illegal in either direction.
            [] => Some(Direction::Right),
            [(_, row), _, ..] if coordinates.iter().all(|&(_, y)| y == row) => {
                Some(Direction::Right)
            }
            [(column, _), _, ..] if coordinates.iter().all(|&(x, _)| x == column) => {
                Some(Direction::Down)
            }
            _ => None,
        }
    }
}

/// Parses a position in any form, trying the one-line form of the standard board first.
#[inline(always)]
fn read_position(text: &str) -> Result<Klotski> {
    // With no dot, an `E` could mean an empty cell.
    if let Some((labels, pieces)) = &read_plain_line::<4, 5>(text)
        && let Some(layout) = Klotski::standard_layout(labels, *pieces)
        && layout.occupied != STANDARD_GRID.open
    {
        return Ok(Klotski::on_standard_board(labels, layout));
    }
    FORM.read_bodies(text, interpret_body).map_err(|error| diagnose_layout(text).unwrap_or(error))
}

fn interpret_body(body: &Body) -> Vec<Result<Klotski>> {
    if let Some(listed) = piece_lists::read_piece_list(&body.text) {
        return vec![listed];
    }
    let board = rush_hour::extract_database_board(&body.text).unwrap_or(&body.text);
    let body = Body { text: board.into(), is_exact: body.is_exact };
    let mut interpretations = FORM.read_grids(&body, picture::interpret_grid);
    if interpretations.iter().all(Result::is_err) && has_tile_past_z(board) {
        let error = position_error!(
            "tiles are numbered past 35: the limit is {MAX_KINDS} different pieces"
        );
        interpretations.insert(0, Err(error));
    }
    interpretations
}

/// Whether `text` has tiles numbered past 35, which is the label `Z`.
fn has_tile_past_z(text: &str) -> bool {
    let has_number = |number| text.split(|c: char| !c.is_alphanumeric()).any(|word| word == number);
    has_number("35") && has_number("36")
}
