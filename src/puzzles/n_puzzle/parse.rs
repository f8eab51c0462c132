//! The n-puzzle's text forms.

use super::{BLANK, NPuzzle, Size, TileRules, Tiles};
use crate::error::{Error, Result, position_error, require};
use crate::model::text::format_excerpt;
use crate::parse::grid::Form;

/// What people write for the blank, besides 0.
const BLANK_MARKS: &str = "_.-·";
const FORM: Form =
    Form { cell_markers: BLANK_MARKS, has_goal: true, ..Form::new("4,1,3/7,2,6/0,5,8") };

pub fn parse_position(text: &str) -> Result<NPuzzle> {
    FORM.read_bodies(text, |body| vec![parse_board_and_goal(&body.text)])
}

fn parse_board_and_goal(text: &str) -> Result<NPuzzle> {
    let (board, goal) =
        text.split_once(':').map_or((text, None), |(board, goal)| (board, Some(goal)));
    let (size, tiles) = parse_board(board)?;
    let Some(goal) = goal else {
        return Ok(NPuzzle { rules: TileRules::with_default_goal(size), tiles });
    };
    let (goal_size, goal) =
        parse_board(goal).map_err(|cause| position_error!("in the goal, {cause}"))?;
    require!(goal_size == size, "the board is {size} but the goal is {goal_size}");
    Ok(NPuzzle { rules: TileRules { size, goal }, tiles })
}

fn parse_board(text: &str) -> Result<(Size, Tiles)> {
    let mut rows = split_rows(text);
    let declared_size = rows.split_first().and_then(|(first, rest)| parse_size_line(first, rest));
    let rows = &mut rows[usize::from(declared_size.is_some())..];
    split_digit_runs(rows);

    let words = rows.concat();
    let numbers = words.iter().map(|word| parse_number(word)).collect::<Result<Vec<_>>>()?;
    let size = find_size(rows, declared_size)?;
    let cell_count = size.cell_count();
    if let Some((_, word)) =
        numbers.iter().zip(words).find(|&(&number, _)| usize::from(number) >= cell_count)
    {
        let (word, last_tile) = (format_excerpt(word), cell_count - 1);
        return Err(position_error!(
            "a {size} board has the tiles 1 to {last_tile} and 0 for the blank, but no {word}"
        ));
    }
    match (0..cell_count).find(|&index| numbers[..index].contains(&numbers[index])) {
        Some(index) if numbers[index] == BLANK => {
            Err(position_error!("there is more than one blank"))
        }
        Some(index) => Err(position_error!("tile {} appears more than once", numbers[index])),
        None => Ok((size, Tiles::new(&numbers))),
    }
}

/// Splits `text` into its non-empty rows, and each row into words.
fn split_rows(text: &str) -> Vec<Vec<&str>> {
    let is_separator = |c: char| c.is_whitespace() || ",[({".contains(c);
    let rows = text.split(['/', '\n', ';', ']', ')', '}']);
    let rows =
        rows.map(|row| Vec::from_iter(row.split(is_separator).filter(|word| !word.is_empty())));
    rows.filter(|row| !row.is_empty()).collect()
}

/// Splits rows such as `867/254/301`, which have no separators, into one word for each character.
fn split_digit_runs(rows: &mut [Vec<&str>]) {
    let is_run =
        |word: &str| word.len() > 1 && word.bytes().all(|byte| b"0123456789_.-".contains(&byte));
    if rows.iter().all(|row| matches!(row[..], [word] if is_run(word))) {
        for row in rows {
            *row = row[0].split_inclusive(|_| true).collect();
        }
    }
}

/// The dimensions in `first_row`, if it is a size line: `3`, `4x3`, or `4 3` in either order.
fn parse_size_line(first_row: &[&str], other_rows: &[Vec<&str>]) -> Option<(usize, usize)> {
    let word_count: usize = other_rows.iter().map(Vec::len).sum();
    let parse_side = |word: &str| word.parse::<u8>().ok().map(usize::from);
    match *first_row {
        [word] => match word.split_once(['x', 'X', '×']) {
            Some((width, height)) => parse_side(width).zip(parse_side(height)),
            // A flat list may have one number on each line.
            None if other_rows.iter().all(|row| row.len() == 1) => {
                parse_side(word).filter(|side| side * side == word_count).map(|side| (side, side))
            }
            None => parse_side(word).map(|side| (side, side)),
        },
        // Two tiles of a board never appear again in its other rows, whereas its dimensions do.
        [first, second]
            if first_row.iter().all(|word| other_rows.iter().any(|row| row.contains(word))) =>
        {
            let (first, second) = parse_side(first).zip(parse_side(second))?;
            let (width, height) = match other_rows.len() {
                row_count if row_count == first => (second, first),
                row_count if row_count == second || first == second => (first, second),
                _ => return None,
            };
            (width * height == word_count).then_some((width, height))
        }
        _ => None,
    }
}

fn parse_number(word: &str) -> Result<u8> {
    if word.chars().all(|c| BLANK_MARKS.contains(c)) && word.chars().count() <= 2 {
        return Ok(BLANK);
    }
    require!(
        word.bytes().all(|byte| byte.is_ascii_digit()),
        "`{}` is not a tile's number or a blank (0, _, . or -)",
        format_excerpt(word)
    );
    // A number that overflows is out of range on every board.
    Ok(word.parse().unwrap_or(u8::MAX))
}

/// The size of the board in `rows`. One row or one column is a flat list.
fn find_size(rows: &[Vec<&str>], declared_size: Option<(usize, usize)>) -> Result<Size> {
    let cell_count: usize = rows.iter().map(Vec::len).sum();
    require!(cell_count > 0, "there are no tiles");
    let is_flat = rows.len() == 1 || rows.len() == cell_count;
    let (width, height) = match declared_size {
        Some(declared_size) => declared_size,
        None if is_flat => (cell_count.isqrt(), cell_count.isqrt()),
        None => (rows[0].len(), rows.len()),
    };
    if !is_flat && let Some(index) = rows.iter().position(|row| row.len() != width) {
        let expected_from =
            if declared_size.is_some() { "the size line gives" } else { "row 0 has" };
        return Err(position_error!(
            "the length of row {index} (from 0) is {}, where {expected_from} {width}",
            rows[index].len()
        ));
    }
    match declared_size {
        _ if width * height == cell_count => Size::new(width, height).map_err(Error::Position),
        Some(_) => Err(position_error!(
            "the size line gives {width}x{height}, but the board has {cell_count} cells"
        )),
        None => Err(position_error!(
            "the length of a flat list must be a square, not {cell_count}: put `/` between the rows"
        )),
    }
}
