//! Names the cause when a rejected text has a known layout that is not a supported form.
//!
//! Read as a grid, such a text fails for an irrelevant reason, such as a disconnected piece.

use crate::error::{Error, position_error};
use crate::model::text::format_excerpt;

/// Returns the error for a list of cars, a size line or a goal with no `:`, if `text` has one.
pub fn diagnose_layout(text: &str) -> Option<Error> {
    let lines = Vec::from_iter(text.trim().lines().map(str::trim));
    let is_header =
        |line: &&str| split_fields(line).any(|field| field.eq_ignore_ascii_case("orientation"));
    if lines.first().is_some_and(is_header)
        || lines.iter().filter(|line| is_car_record(line)).count() >= 2
    {
        return Some(position_error!(
            "the text is a list of cars, not a grid. The puzzle `rush-hour` reads a 6x6 board's \
             cars as CSV under the header `car,orientation,col,row,length`"
        ));
    }
    let blocks =
        Vec::from_iter(lines.split(|line| line.is_empty()).filter(|block| block.len() > 1));
    if let [board, goal] = blocks[..]
        && board.len() >= goal.len()
        && !text.contains([':', '/'])
        && board.last().map(|row| row.len()) == goal.last().map(|row| row.len())
        && !is_size_line(board[0], &board[1..])
        && count_labels(goal) < count_labels(board)
    {
        return Some(position_error!(
            "a blank line separates two grids: if the second is the goal, put `:` on that line"
        ));
    }
    let (first, rest) = lines.split_first()?;
    let rows = rest.split(|line| line.is_empty() || *line == ":").find(|rows| !rows.is_empty())?;
    is_size_line(first, rows).then(|| {
        position_error!(
            "the first line, `{}`, is a board size, not a row: remove it. For numbered tiles, use \
             the puzzle `n-puzzle`",
            format_excerpt(first)
        )
    })
}

fn split_fields(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphanumeric()).filter(|field| !field.is_empty())
}

/// Whether `line` has an orientation, three numbers and perhaps a label, as `X,H,2,3,2` has.
pub fn is_car_record(line: &str) -> bool {
    let is_orientation = |field: &str| {
        ["h", "v", "horizontal", "vertical"].iter().any(|name| name.eq_ignore_ascii_case(field))
    };
    let number_count = split_fields(line).filter(|field| field.parse::<u8>().is_ok()).count();
    split_fields(line).any(is_orientation) && number_count >= 3 && split_fields(line).count() <= 5
}

/// Whether `line` is one or two numbers, such as `4`, `5 4` or `4x5`, and one counts `rows`.
fn is_size_line(line: &str, rows: &[&str]) -> bool {
    let fields = line.split([' ', '\t', ',', 'x', 'X', '×']).filter(|field| !field.is_empty());
    let numbers: Result<Vec<usize>, _> = fields.map(str::parse).collect();
    numbers.is_ok_and(|numbers| numbers.len() <= 2 && numbers.contains(&rows.len()))
}

/// How many different ASCII letters and digits `rows` have.
fn count_labels(rows: &[&str]) -> u32 {
    let labels = rows.iter().flat_map(|row| row.bytes()).filter(u8::is_ascii_alphanumeric);
    labels.fold(0u128, |seen, label| seen | 1 << label).count_ones()
}
