//! Reads our own drawings, by finding the position that is drawn the same.

use std::collections::BTreeMap;

use crate::error::{Result, position_error};
use crate::puzzles::cube::rules::CubeState;
use crate::puzzles::cube::surface::{Params, Surface};
use crate::puzzles::cube::{Cube, Solid, drawing};

/// The glyph at each row and column.
type Glyphs = BTreeMap<(usize, usize), char>;

/// The longest side of any grid.
const MAX_SIDE: usize = 32;

pub fn is_drawing(text: &str) -> bool {
    text.contains(['■', '□', '▲', '△', '▼', '▽'])
}

/// Returns each position that is drawn as `text`, and then an error in case there is none.
pub fn interpret_drawing(text: &str) -> Vec<Result<Cube>> {
    let typed = parse_glyphs(text);
    let sizes = (0..=MAX_SIDE).flat_map(|first| (0..=MAX_SIDE).map(move |second| (first, second)));
    let games = sizes.flat_map(|size| Solid::ALL.map(|solid| Params { solid, size }));
    let fitting = games.filter(|params| params.cell_count() + params.face_count() == typed.len());
    let valid = fitting.filter_map(|params| Params::new(params.solid, params.size).ok());
    let positions = valid.filter_map(|params| find_matching_position(params, &typed)).map(Ok);
    positions
        .chain([Err(position_error!("this is not the drawing of one grid with its solid's faces"))])
        .collect()
}

/// Locates the glyphs in `text`. A blank follows each, so a column is two characters wide.
fn parse_glyphs(text: &str) -> Glyphs {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let cells = lines
        .enumerate()
        .flat_map(|(y, line)| (0..).zip(line.chars()).map(move |(x, c)| ((y, x), c)));
    remove_indentation(cells.filter(|(_, c)| !c.is_whitespace()).collect())
}

fn draw_glyphs(surface: &Surface, paint: CubeState) -> Glyphs {
    let mut glyphs = Glyphs::new();
    for figure in drawing::draw_position(surface, paint, false).figures {
        glyphs.extend(figure.cells.iter().map(|&(x, y)| ((y, 2 * x), figure.glyph)));
    }
    remove_indentation(glyphs)
}

fn remove_indentation(glyphs: Glyphs) -> Glyphs {
    let left = glyphs.keys().map(|point| point.1).min().unwrap_or(0);
    glyphs.into_iter().map(|((y, x), glyph)| ((y, x - left), glyph)).collect()
}

/// Finds the position with these `params` that is drawn as `typed`. It reads the cells, and then
/// tries each set of painted faces.
fn find_matching_position(params: Params, typed: &Glyphs) -> Option<Cube> {
    let surface = Surface::new(params);
    let places = drawing::compute_cell_coordinates(&surface);
    let left = places.iter().map(|point| point.0).min()?;
    let glyphs = places.iter().map(|&(x, y)| typed.get(&(y, 2 * (x - left))).copied());
    let glyphs: Vec<char> = glyphs.collect::<Option<_>>()?;
    let cell = glyphs.iter().position(|glyph| "O@".contains(*glyph))? as u8;
    let squares =
        glyphs.iter().rev().fold(0, |squares, &c| squares << 1 | u64::from("■▲▼@".contains(c)));
    let mut paints = (0..1u32 << params.face_count()).map(|faces| CubeState {
        squares,
        cell,
        faces: faces as u8,
    });
    paints.find(|&paint| draw_glyphs(&surface, paint) == *typed).map(|paint| Cube { params, paint })
}
