//! Draws the grid, the solid on it, and the solid's faces unfolded beside it.

use super::Solid;
use super::rules::CubeState;
use super::surface::{Cell, Surface};
use crate::model::{Colour, Drawing, Figure, Shape};

/// Returns the column and row of each cell. Their sum is even for a triangle that points up.
pub fn compute_cell_coordinates(surface: &Surface) -> Vec<(usize, usize)> {
    let left = surface.cells.iter().map(|cell| cell.x).min().unwrap_or(0);
    let first = surface.cells[0];
    let drawn_pointing_up = (first.x - left + first.row) % 2 == 0;
    // One more column on the left flips every triangle.
    let needs_margin = surface.is_triangular() && drawn_pointing_up != first.points_up;
    let left = left - isize::from(needs_margin);
    surface.cells.iter().map(|cell| ((cell.x - left) as usize, cell.row as usize)).collect()
}

/// Returns each face with its coordinates in the net, from the column `left` on, and its label.
///
/// ```text
///  cube      tetrahedron, on a cell that points up     or down
///   U                        1 B 2                        3
/// L T R B                      3                        1 B 2
///   D
/// ```
fn lay_out_net(
    surface: &Surface,
    solid_cell: Cell,
    left: usize,
) -> Vec<(usize, (usize, usize), Option<char>)> {
    if surface.params.solid == Solid::Cube {
        let coordinates =
            [(3, 1, 'B'), (1, 1, 'T'), (1, 0, 'U'), (1, 2, 'D'), (0, 1, 'L'), (2, 1, 'R')];
        return (0..)
            .zip(coordinates)
            .map(|(face, (x, y, label))| (face, (left + x, y), Some(label)))
            .collect();
    }
    // A face with its three neighbours around it makes a large triangle, two rows tall.
    let lay_out_triangle = |centre: Cell, left: usize, label, faces: [usize; 4]| {
        let row = usize::from(!centre.points_up);
        // In an even column, row 0 points up and row 1 down.
        let x = (left + 1).next_multiple_of(2);
        let across_horizontal_edge = (x, 1 - row);
        let coordinates = [(x, row), (x - 1, row), (x + 1, row), across_horizontal_edge];
        (0..4).map(move |index| (faces[index], coordinates[index], (index == 0).then_some(label)))
    };
    if surface.params.solid == Solid::Tetrahedron {
        return lay_out_triangle(solid_cell, left, 'B', [0, 1, 2, 3]).collect();
    }
    // The top points the other way, and the face opposite the left one is on its right.
    let top = Cell { points_up: !solid_cell.points_up, ..solid_cell };
    let lower_half = lay_out_triangle(solid_cell, left, 'B', [0b000, 0b001, 0b010, 0b100]);
    let upper_half = lay_out_triangle(top, left + 4, 'T', [0b111, 0b101, 0b110, 0b011]);
    lower_half.chain(upper_half).collect()
}

pub fn draw_position(surface: &Surface, paint: CubeState, focus: bool) -> Drawing {
    let (coordinates, triangular) = (compute_cell_coordinates(surface), surface.is_triangular());
    let create_tile = |(x, y): (usize, usize), blue: bool, blank_glyph: char| {
        let points_up = (x + y) % 2 == 0;
        let glyphs = match (triangular, points_up) {
            (false, _) => [blank_glyph, '■'],
            (true, true) => ['△', '▲'],
            (true, false) => ['▽', '▼'],
        };
        Figure::new(
            Shape::Tile,
            [(x, y)],
            if blue { Colour::BLUE } else { Colour::FLOOR },
            glyphs[usize::from(blue)],
        )
    };
    let is_blue = |cell: usize| (paint.squares >> cell) & 1 == 1;
    let mut figures: Vec<_> =
        (0..).zip(&coordinates).map(|(cell, &xy)| create_tile(xy, is_blue(cell), '.')).collect();
    let cell = usize::from(paint.cell);
    // A disc leaves the colour of its cell visible.
    figures.push(
        Figure::new(
            Shape::Disc,
            [coordinates[cell]],
            Colour::ORANGE,
            if is_blue(cell) { '@' } else { 'O' },
        )
        .with_focus(focus),
    );
    let gap = 1 + usize::from(triangular);
    let left = coordinates.iter().map(|&(x, _)| x + 1 + gap).max().unwrap_or(0);
    for (face, xy, label) in lay_out_net(surface, surface.cells[cell], left) {
        let blue = (paint.faces >> face) & 1 == 1;
        figures.push(Figure { label: label.map(String::from), ..create_tile(xy, blue, '□') });
    }
    let note = if is_blue(cell) { "The cell under the solid is blue." } else { "" };
    Drawing { triangular, figures, note: note.into() }
}
