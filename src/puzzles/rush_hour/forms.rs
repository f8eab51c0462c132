//! Rush Hour's text forms: grids, framed pictures and database lines.

use std::borrow::Cow;

use super::{RushHour, car_list, cars};
use crate::error::Result;
use crate::model::{Metric, Notation, Tabulate};
use crate::parse::grid::{Body, Form, Grid};
use crate::puzzles::sliding::Klotski;
use crate::puzzles::sliding::forms::{EMPTY, diagnose_layout};

const FORM: Form = Form {
    cell_markers: EMPTY,
    has_labels: true,
    sizes: &[(3, 3), (4, 4), (5, 5), (6, 6), (7, 7), (8, 8), (9, 9), (10, 10), (11, 11)],
    ..Form::new("..B.../..B.../AAB.../....../....../......")
};

/// The characters that can form the side of a frame.
const FRAME_SIDES: [char; 5] = ['|', '│', '┃', '║', '#'];

/// Parses a position in any of Rush Hour's forms.
pub fn read_position(text: &str) -> Result<RushHour> {
    if let Some(position) = car_list::parse_car_list(text) {
        return position;
    }
    if text.contains(':') && text.to_ascii_lowercase().contains("rails") {
        return Klotski::read(text)?.try_into();
    }
    let position = FORM.read_bodies(&close_frame(&remove_exit_marker(text)), |body| {
        let board = cars::extract_database_board(&body.text).unwrap_or(&body.text);
        FORM.read_grids(&Body { text: board.into(), is_exact: body.is_exact }, interpret_grid)
    });
    position.map_err(|error| diagnose_layout(text).unwrap_or(error))
}

fn interpret_grid(grid: &Grid) -> Vec<Result<RushHour>> {
    // If blanks are the empty cells, an editor may have trimmed them from the ends of the rows.
    let is_trimmed = !grid.is_exact
        && !grid.contains_any(EMPTY)
        && !grid.contains_any("o0")
        && grid.rows.len() > 1;
    let grid = grid.to_padded(if is_trimmed { grid.rows.len() } else { 0 });
    if let Err(error) = grid.size().and_then(|(width, height)| cars::check_size(width, height)) {
        return vec![Err(error)];
    }
    let setups = cars::interpret_grid(&grid).into_iter();
    setups.map(|setup| Ok(RushHour(setup?.build()?))).collect()
}

/// Removes an arrow or the word `exit` from the end of the exit row. A marker on another row is
/// kept, and so rejected as a cell.
fn remove_exit_marker(text: &str) -> Cow<'_, str> {
    fn strip_marker(line: &str) -> &str {
        let line = line.trim_end();
        let words = ["exit", "Exit", "EXIT"];
        let line = words.iter().find_map(|word| line.strip_suffix(word)).unwrap_or(line).trim_end();
        let arrows = [" ->", "=>", ">", "→", " <-"];
        arrows.iter().find_map(|arrow| line.strip_suffix(arrow)).unwrap_or(line).trim_end()
    }
    let mut lines = Vec::from_iter(text.trim_end().lines());
    let Some(index) = lines.iter().rposition(|line| strip_marker(line) != line.trim_end()) else {
        return text.into();
    };
    let row = strip_marker(lines[index]);
    let is_row = |line: &&&str| !is_frame_edge(line) && !line.trim().starts_with("```");
    let rows_below = lines[index + 1..].iter().filter(is_row).count();
    // The longest row gives the size, since blanks may have been trimmed from the others.
    let count_cells = |line: &&str| {
        strip_marker(line).chars().filter(|c| !c.is_whitespace() && !"|│┃║".contains(*c)).count()
    };
    let size = lines[index..].iter().filter(is_row).map(count_cells).max().unwrap_or(0);
    if !text.contains(FRAME_SIDES) && rows_below != size / 2 {
        return text.into();
    }
    lines[index] = row;
    lines.join("\n").into()
}

/// Whether `line` is the top or bottom edge of a frame.
fn is_frame_edge(line: &str) -> bool {
    let is_edge_character = |c: char| "+-=# ".contains(c) || ('─'..='╿').contains(&c);
    !line.trim().is_empty() && line.chars().all(is_edge_character)
}

/// Redraws a frame that is open at the exit as a closed frame of `|`, which the grid parser
/// removes. A text with no frame, or with a gap in another row, is returned unchanged.
fn close_frame(text: &str) -> Cow<'_, str> {
    let lines = Vec::from_iter(text.lines().map(str::trim));
    let is_full_edge = |line: &&str| is_frame_edge(line) && line.matches(FRAME_SIDES).count() != 2;
    let is_top = |pair: &[&str]| is_full_edge(&pair[0]) && pair[1].starts_with(FRAME_SIDES);
    let (Some(top), Some(bottom)) =
        (lines.windows(2).position(is_top), lines.iter().rposition(is_full_edge))
    else {
        return text.into();
    };
    let framed = lines.get(top + 1..bottom).unwrap_or_default();
    if !cars::SIZES.contains(&framed.len()) {
        return text.into();
    }
    let exit_row = cars::get_exit_row(framed.len());
    let width = framed[0].chars().count().saturating_sub(2);
    let close_row = |(index, line): (usize, &&str)| {
        let row = line.strip_prefix(FRAME_SIDES)?;
        let row = if index == exit_row { row } else { row.strip_suffix(FRAME_SIDES)? };
        (row.chars().count() <= width).then(|| format!("|{row:width$}|\n"))
    };
    let Some(rows) = framed.iter().enumerate().map(close_row).collect::<Option<String>>() else {
        return text.into();
    };
    let (title, footer) = (lines[..top].join("\n"), lines[bottom + 1..].join("\n"));
    format!("{title}\n{rows}{footer}").into()
}

/// Formats the board as in Michael Fogleman's database, where the red car must be `A`.
pub fn format_database_line(position: &RushHour) -> String {
    let relabelled =
        position.rules(Metric::Moves).map(|rules| RushHour::from_state(&rules, position.state()));
    let line = relabelled.as_ref().unwrap_or(position).to_string();
    if line.contains(':') {
        return line + "\n";
    }
    let to_database_cell = |cell| match cell {
        '.' => char::from(cars::DATABASE_EMPTY),
        '#' => char::from(cars::DATABASE_WALL),
        label => label,
    };
    line.chars().filter(|&cell| cell != '/').map(to_database_cell).chain(['\n']).collect()
}
