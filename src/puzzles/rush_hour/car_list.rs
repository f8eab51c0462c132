//! Parses a CSV list of a 6x6 board's cars, under a header that names its columns.

use super::RushHour;
use super::cars::{STANDARD_SIZE, build_from_cells, get_exit_row};
use crate::error::{Result, position_error, require};
use crate::model::text::{format_excerpt, is_label};
use crate::puzzles::sliding::forms::is_car_record;

/// The accepted header names of the label, orientation, column, row and length fields.
const FIELD_NAMES: [&[&str]; 5] = [
    &["car", "id", "name", "label", "vehicle", "letter"],
    &["orientation", "direction", "dir"],
    &["col", "column", "x"],
    &["row", "y"],
    &["length", "len", "size"],
];

/// A car as listed. Its top-left cell may be numbered from 0 or from 1.
struct Car {
    label: u8,
    is_horizontal: bool,
    column: usize,
    row: usize,
    length: usize,
}

impl Car {
    /// The indices of its cells if coordinates start at `origin`, or `None` if it is off the board.
    fn get_cells(&self, origin: usize) -> Option<impl Iterator<Item = usize>> {
        let (row, column) = (self.row.checked_sub(origin)?, self.column.checked_sub(origin)?);
        let (width, height, stride) =
            if self.is_horizontal { (self.length, 1, 1) } else { (1, self.length, STANDARD_SIZE) };
        let fits = column + width <= STANDARD_SIZE && row + height <= STANDARD_SIZE;
        fits.then(|| (row * STANDARD_SIZE + column..).step_by(stride).take(self.length))
    }
}

/// Parses `text` as a list of cars, or returns `None` if it has no such header.
pub fn parse_car_list(text: &str) -> Option<Result<RushHour>> {
    let mut lines = (1..).zip(text.lines().map(str::trim));
    // A title may precede the header, but a car may not.
    let mut leading_lines = lines.by_ref().take_while(|(_, line)| !is_car_record(line));
    let field_indices = leading_lines.find_map(|(_, line)| parse_header(line))?;
    let records = lines.filter(|(_, line)| split_fields(line).any(|field| !field.is_empty()));
    let parse_record = |(line_number, line): (usize, &str)| {
        parse_car(line, field_indices).ok_or_else(|| {
            position_error!(
                "line {line_number}: `{}` is not a car: expected a one-character label, H or V, a \
                 column, a row, and a length of at least 2",
                format_excerpt(line)
            )
        })
    };
    let cars: Result<Vec<Car>> = records.map(parse_record).collect();
    Some(cars.and_then(|cars| place_cars(&cars)))
}

/// No field of this form can contain a delimiter, so quotes are only trimmed.
fn split_fields(line: &str) -> impl Iterator<Item = &str> {
    let fields = line.split([',', ';', '\t']);
    fields.map(|field| field.trim().trim_matches(['"', '\'', '`']).trim())
}

/// The index of each field of [`FIELD_NAMES`], if `line` names them all.
fn parse_header(line: &str) -> Option<[usize; 5]> {
    let mut indices = [0; 5];
    for (index, names) in indices.iter_mut().zip(FIELD_NAMES) {
        let is_named = |field: &str| names.iter().any(|name| name.eq_ignore_ascii_case(field));
        *index = split_fields(line).position(is_named)?;
    }
    Some(indices)
}

fn parse_car(line: &str, field_indices: [usize; 5]) -> Option<Car> {
    let [label, orientation, column, row, length] =
        field_indices.map(|index| split_fields(line).nth(index).unwrap_or_default());
    // A data frame may save whole numbers as `2.0`.
    let parse_number =
        |field: &str| field.strip_suffix(".0").unwrap_or(field).parse::<u8>().ok().map(usize::from);
    Some(Car {
        label: match *label.as_bytes() {
            [label] if is_label(label) => label.to_ascii_uppercase(),
            _ => return None,
        },
        is_horizontal: match &*orientation.to_ascii_lowercase() {
            "h" | "horizontal" => true,
            "v" | "vertical" => false,
            _ => return None,
        },
        column: parse_number(column)?,
        row: parse_number(row)?,
        length: parse_number(length).filter(|&length| length >= 2)?,
    })
}

/// Builds the board, with the only origin that fits every car and gives a red car.
fn place_cars(cars: &[Car]) -> Result<RushHour> {
    let is_valid_origin = |origin: usize| {
        let exit_row = get_exit_row(STANDARD_SIZE) + origin;
        cars.iter().all(|car| car.get_cells(origin).is_some())
            && cars.iter().any(|car| car.is_horizontal && car.row == exit_row)
    };
    let origin = match [0, 1].map(is_valid_origin) {
        [true, false] => 0,
        [false, true] => 1,
        [true, true] => {
            return Err(position_error!(
                "the list of cars fits both 0-based and 1-based coordinates: give a grid instead"
            ));
        }
        [false, false] => {
            return Err(position_error!(
                "neither 0-based nor 1-based coordinates put every listed car on the 6x6 board \
                 and a horizontal car in the exit row"
            ));
        }
    };
    let mut cells = vec![b'.'; STANDARD_SIZE * STANDARD_SIZE];
    for car in cars {
        let label = char::from(car.label);
        require!(!cells.contains(&car.label), "the list has two cars with the label `{label}`");
        for cell in car.get_cells(origin).into_iter().flatten() {
            require!(
                cells[cell] == b'.',
                "cars `{}` and `{label}` overlap",
                char::from(cells[cell])
            );
            cells[cell] = car.label;
        }
    }
    build_from_cells(STANDARD_SIZE, cells).map(RushHour)
}
