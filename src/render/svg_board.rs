//! Renders one drawing as SVG elements.

use std::fmt::Write;

use xxhash_rust::xxh3::xxh3_64;

use super::background::Background;
use super::escape_markup;
use crate::model::{Colour, Drawing, Figure, Shape};

/// The side of a square cell. All lengths are in pixels.
const CELL_SIZE: f64 = 36.0;
const TRIANGLE_HALF_WIDTH: f64 = 26.0;
const TRIANGLE_HEIGHT: f64 = 45.0;
/// The margin that keeps strokes at the board's edge from being clipped.
const MARGIN: f64 = 3.0;
pub const TEXT_COLOUR: &str = "#1d2129";
pub const FONT_FAMILY: &str = "Helvetica, Arial, sans-serif";

/// A rendered drawing: SVG elements and their bounding size.
pub struct SvgBoard {
    pub width: f64,
    pub height: f64,
    pub elements: String,
}

/// A darker shade of a colour, in CSS notation.
fn format_darker_shade(Colour(red, green, blue): Colour) -> String {
    Colour(red - red / 3, green - green / 3, blue - blue / 3).to_hex()
}

/// The text colour that contrasts with `background`.
fn choose_text_colour(background: Colour) -> &'static str {
    if background.is_light() { TEXT_COLOUR } else { "#fff" }
}

impl SvgBoard {
    pub fn new(drawing: &Drawing) -> Self {
        Self::with_shared_background(&Background::default(), "", drawing)
    }

    /// Renders several drawings for one document. The background tiles that all of them share are
    /// rendered once, in the `<defs>` element that is returned with the boards.
    pub fn render_series(drawings: &[&Drawing]) -> (Vec<Self>, String) {
        let backgrounds = drawings.iter().map(|drawing| Background::split_drawing(drawing).0);
        let shared = backgrounds.reduce(Background::intersection).unwrap_or_default();
        let triangular = drawings.iter().any(|drawing| drawing.triangular);
        let tiles = render_figures(&shared.to_figures(), triangular);
        // SVG images embedded in one HTML page share an id namespace, so the id is a content hash.
        let id = format!("ground-{:x}", xxh3_64(tiles.as_bytes()));
        let reference = format!(r##"<use xlink:href="#{id}"/>"##);
        let boards = drawings
            .iter()
            .map(|drawing| Self::with_shared_background(&shared, &reference, drawing));
        (boards.collect(), format!(r#"<defs><g id="{id}">{tiles}</g></defs>"#))
    }

    /// Renders `drawing`, with the element `reference` in place of the tiles in `shared`.
    fn with_shared_background(shared: &Background, reference: &str, drawing: &Drawing) -> Self {
        let (columns, rows) = drawing.size();
        let (width, height) = match drawing.triangular {
            true => ((columns + 1) as f64 * TRIANGLE_HALF_WIDTH, rows as f64 * TRIANGLE_HEIGHT),
            false => (columns as f64 * CELL_SIZE, rows as f64 * CELL_SIZE),
        };
        let (background, foreground) = Background::split_drawing(drawing);
        let tiles = render_figures(&background.difference(shared).to_figures(), drawing.triangular);
        let foreground = render_figures(foreground, drawing.triangular);
        let elements = format!(
            r#"<g transform="translate({MARGIN} {MARGIN})" stroke-linejoin="round" font-family="{FONT_FAMILY}" font-size="16" font-weight="bold" text-anchor="middle">{reference}{tiles}{foreground}</g>"#
        );
        Self { width: width + 2.0 * MARGIN, height: height + 2.0 * MARGIN, elements }
    }
}

fn render_figures(figures: &[Figure], triangular: bool) -> String {
    let mut elements = String::new();
    for figure in figures.iter().filter(|figure| !figure.cells.is_empty()) {
        FigureWriter { out: &mut elements, figure, triangular }.write_figure();
    }
    elements
}

/// Appends the SVG elements of one figure to `out`.
struct FigureWriter<'a> {
    out: &'a mut String,
    figure: &'a Figure,
    triangular: bool,
}

impl FigureWriter<'_> {
    fn write_figure(&mut self) {
        let Figure { shape, colour, focus, ref label, .. } = *self.figure;
        let fill = colour.to_hex();
        let border = if focus { TEXT_COLOUR.into() } else { format_darker_shade(colour) };
        let _ = match shape {
            Shape::Tile => write!(
                self.out,
                r##"<path d="{}" fill="{fill}" stroke="#fff" stroke-width="1.5"/>"##,
                self.format_cells_path()
            ),
            Shape::Target => write!(
                self.out,
                r#"<path d="{}" fill="none" stroke="{fill}" stroke-width="2.5" stroke-dasharray="5 4" stroke-dashoffset="2.5"/>"#,
                self.format_outline_path()
            ),
            Shape::Disc => {
                let (x, y) = self.find_centre();
                let radius = if self.triangular { 11 } else { 13 };
                let stroke_width = if focus { 4.0 } else { 1.5 };
                write!(
                    self.out,
                    r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="{border}" stroke-width="{stroke_width}"/>"#
                )
            }
            // Stroking an inset path with round joins gives rounded corners. It is stroked twice,
            // and the rim of the wider stroke is the border.
            Shape::Block => {
                let path = self.format_inset_path();
                let (outer_width, inner_width) = if focus { (14, 6) } else { (10, 8) };
                write!(
                    self.out,
                    r#"<path d="{path}" stroke="{border}" stroke-width="{outer_width}"/><path d="{path}" fill="{fill}" stroke="{fill}" stroke-width="{inner_width}"/>"#
                )
            }
        };
        if self.figure.on_rails {
            self.write_arrowheads();
        }
        if let Some(label) = label {
            let (x, y) = self.find_centre();
            let text_colour = match shape {
                Shape::Target => &format_darker_shade(colour),
                _ => choose_text_colour(colour),
            };
            let _ = write!(
                self.out,
                r#"<text x="{x}" y="{}" fill="{text_colour}">{}</text>"#,
                y + 5.5,
                escape_markup(label)
            );
        }
    }

    /// Writes an arrowhead at each end of a straight block.
    fn write_arrowheads(&mut self) {
        let ends = [self.figure.cells[0], self.figure.cells[self.figure.cells.len() - 1]];
        let angle = if ends[0].1 == ends[1].1 { 0 } else { 90 };
        let fill = choose_text_colour(self.figure.colour);
        for ((x, y), angle) in ends.into_iter().zip([angle + 180, angle]) {
            let (x, y) = ((x as f64 + 0.5) * CELL_SIZE, (y as f64 + 0.5) * CELL_SIZE);
            let _ = write!(
                self.out,
                r#"<path d="M3 -5l6 5l-6 5z" fill="{fill}" transform="translate({x} {y}) rotate({angle})"/>"#
            );
        }
    }

    fn covers_cell(&self, x: usize, y: usize) -> bool {
        self.figure.cells.contains(&(x, y))
    }

    /// The figure's centroid in pixels or, if that lies outside it, the centre of its nearest cell.
    fn find_centre(&self) -> (f64, f64) {
        let cells = &self.figure.cells;
        let compute_mean = |coordinate: fn(&(usize, usize)) -> usize| {
            cells.iter().map(coordinate).sum::<usize>() as f64 / cells.len() as f64
        };
        let (mut x, mut y) = (compute_mean(|cell| cell.0), compute_mean(|cell| cell.1));
        if self.triangular {
            // A triangle's centroid is a third of its height from its horizontal side.
            let points_up = (cells[0].0 + cells[0].1).is_multiple_of(2);
            let thirds_from_top = if points_up { 2.0 } else { 1.0 };
            return (
                (x + 1.0) * TRIANGLE_HALF_WIDTH,
                (3.0 * y + thirds_from_top) * TRIANGLE_HEIGHT / 3.0,
            );
        }
        let (columns, rows) = ([x.floor(), x.ceil()], [y.floor(), y.ceil()]);
        let covers_column =
            |&x: &f64| rows.iter().all(|&y| self.covers_cell(x as usize, y as usize));
        let covers_centroid = columns.iter().all(covers_column);
        if !covers_centroid {
            let distance = |cell: &&(usize, usize)| (cell.0 as f64 - x).hypot(cell.1 as f64 - y);
            let nearest = cells
                .iter()
                .min_by(|a, b| distance(a).total_cmp(&distance(b)))
                .unwrap_or(&cells[0]);
            (x, y) = (nearest.0 as f64, nearest.1 as f64);
        }
        ((x + 0.5) * CELL_SIZE, (y + 0.5) * CELL_SIZE)
    }

    /// Path data with a square or triangle for each cell.
    fn format_cells_path(&self) -> String {
        let (half_width, height) = (TRIANGLE_HALF_WIDTH, TRIANGLE_HEIGHT);
        let width = 2.0 * half_width;
        let format_cell = |&(x, y): &(usize, usize)| {
            let (points_up, x, y) = ((x + y) % 2 == 0, x as f64, y as f64);
            match (self.triangular, points_up) {
                (false, _) => format_rectangle(x * CELL_SIZE, y * CELL_SIZE, CELL_SIZE, CELL_SIZE),
                (true, true) => format!(
                    "M{} {}h{width}l-{half_width} -{height}z",
                    x * half_width,
                    (y + 1.0) * height
                ),
                (true, false) => {
                    format!("M{} {}h{width}l-{half_width} {height}z", x * half_width, y * height)
                }
            }
        };
        self.figure.cells.iter().map(format_cell).collect()
    }

    /// Path data for the cell sides that are not shared with another cell of the figure.
    fn format_outline_path(&self) -> String {
        let outer_sides = self.figure.cells.iter().flat_map(|&(x, y)| {
            let sides = [
                (self.covers_cell(x, y.wrapping_sub(1)), x, y, 'h'),
                (self.covers_cell(x, y + 1), x, y + 1, 'h'),
                (self.covers_cell(x.wrapping_sub(1), y), x, y, 'v'),
                (self.covers_cell(x + 1, y), x + 1, y, 'v'),
            ];
            sides.into_iter().filter(|&(is_shared, ..)| !is_shared)
        });
        outer_sides
            .map(|(_, x, y, command)| {
                format!("M{} {}{command}{CELL_SIZE}", x as f64 * CELL_SIZE, y as f64 * CELL_SIZE)
            })
            .collect()
    }

    /// Path data for the figure shrunk by a fixed inset: a small square in each cell, extended
    /// into the figure's cells to the right and below.
    fn format_inset_path(&self) -> String {
        const INSET: f64 = 7.0;
        let format_cell = |&(x, y): &(usize, usize)| {
            let (joins_right, joins_below) =
                (self.covers_cell(x + 1, y), self.covers_cell(x, y + 1));
            let (left, top) = (x as f64 * CELL_SIZE + INSET, y as f64 * CELL_SIZE + INSET);
            let length = |is_extended: bool| {
                CELL_SIZE - 2.0 * INSET + if is_extended { CELL_SIZE } else { 0.0 }
            };
            let format_part =
                |is_wide, is_tall| format_rectangle(left, top, length(is_wide), length(is_tall));
            // At an inner corner, one rectangle would cover the cell diagonally opposite.
            match joins_right && joins_below && !self.covers_cell(x + 1, y + 1) {
                true => format_part(true, false) + &format_part(false, true),
                false => format_part(joins_right, joins_below),
            }
        };
        self.figure.cells.iter().map(format_cell).collect()
    }
}

fn format_rectangle(x: f64, y: f64, width: f64, height: f64) -> String {
    format!("M{x} {y}h{width}v{height}h-{width}z")
}
