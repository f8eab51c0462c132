//! Cube's rules and board as text, for prompts.

use super::drawing::compute_cell_coordinates;
use super::rules::CubeState;
use super::surface::Surface;
use super::{Cube, Solid};
use crate::model::Metric;
use crate::model::text::{format_list, format_spaced_rows};
use crate::util::bits::set_bits;

const SQUARE_ROLL_RULE: &str = "A roll tips it over one of its bottom edges onto the next square: \
    up, down, left or right.";
const TRIANGLE_ROLL_RULE: &str = "A roll tips it over one of its bottom edges onto the next \
    triangle. It can roll left or right along its row. From a triangle that points down it can \
    also roll up, and from one that points up it can also roll down, to the triangle in the same \
    column.";

pub fn describe_rules(&Cube { params, paint }: &Cube, _: Metric) -> String {
    let surface = Surface::new(params);
    let (legend, roll_rule) = match surface.is_triangular() {
        false => ("squares. A # is a blue square, and a . is a white one", SQUARE_ROLL_RULE),
        true => (
            "triangles. Those that point up are A if blue and a if white. Those that point down \
             are V if blue and v if white. A - is off the grid",
            TRIANGLE_ROLL_RULE,
        ),
    };
    let (solid, (column, row)) =
        (params.solid.name(), get_trimmed_coordinates(&surface)[usize::from(paint.cell)]);
    format!(
        "This is a rolling puzzle, on a grid of {legend}.\n\n{}\n\n\
         The {solid} stands on row {row}, column {column}, counting from 0 at the top left. {} \
         {roll_rule} It may not leave the grid. After each roll, the face that is now underneath \
         and the cell that it rests on exchange their colours. Nothing is exchanged before the \
         first roll. The puzzle is solved when all {} faces are blue.",
        format_board(&surface, paint),
        describe_faces(params.solid, paint.faces),
        params.face_count()
    )
}

/// Each cell's column and row, with no empty column on the left.
fn get_trimmed_coordinates(surface: &Surface) -> Vec<(usize, usize)> {
    let coordinates = compute_cell_coordinates(surface);
    let left = coordinates.iter().map(|xy| xy.0).min().unwrap_or(0);
    coordinates.into_iter().map(|(x, y)| (x - left, y)).collect()
}

fn format_board(surface: &Surface, paint: CubeState) -> String {
    let coordinates = get_trimmed_coordinates(surface);
    let (width, height) =
        coordinates.iter().fold((0, 0), |(w, h), &(x, y)| (w.max(x + 1), h.max(y + 1)));
    let mut rows = vec![b'-'; width * height];
    for (cell, (x, y)) in coordinates.into_iter().enumerate() {
        let white_and_blue = match (surface.is_triangular(), surface.cells[cell].points_up) {
            (false, _) => b".#",
            (true, true) => b"aA",
            (true, false) => b"vV",
        };
        rows[y * width + x] = white_and_blue[(paint.squares >> cell & 1) as usize];
    }
    format_spaced_rows(rows.chunks(width))
}

/// Says which faces are in the mask `blue`.
fn describe_faces(solid: Solid, blue: u8) -> String {
    const BOTTOM: &str = "the bottom";
    const LEFT: &str = "the one that a roll left would land on";
    const RIGHT: &str = "the one that a roll right would land on";
    const UP: &str = "the one that a roll up would land on";
    const DOWN: &str = "the one that a roll down would land on";
    const VERTICAL: &str = "the one that a roll up or down would land on";
    let names: &[&str] = match solid {
        Solid::Cube => &[BOTTOM, "the top", UP, DOWN, LEFT, RIGHT],
        Solid::Tetrahedron => &[BOTTOM, LEFT, RIGHT, VERTICAL],
        _ => &[
            BOTTOM,
            LEFT,
            RIGHT,
            "the opposite of the one that a roll up or down would land on",
            VERTICAL,
            "the opposite of the one that a roll right would land on",
            "the opposite of the one that a roll left would land on",
            "the top",
        ],
    };
    match blue {
        0 => "All its faces are white.".into(),
        _ => format!(
            "Its faces are white, except that these are blue: {}.",
            format_list(set_bits(blue.into()).map(|face| names[face]))
        ),
    }
}
