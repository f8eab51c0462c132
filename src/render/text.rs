//! Renders drawings as text, with or without ANSI colours.

use std::fmt::Write;

use crate::model::{Colour, Drawing, Figure, Shape};

const BLACK: Colour = Colour(0, 0, 0);
const WHITE: Colour = Colour(255, 255, 255);

impl Drawing {
    /// Renders the board as plain text, with its note below it.
    ///
    /// ```
    /// use puzzlebase::{Lunar, Puzzle};
    ///
    /// assert_eq!(Lunar::parse("1.2/.../...")?.draw(None).to_text(), "1 . 2\n. + .\n. . .");
    /// # Ok::<(), puzzlebase::Error>(())
    /// ```
    pub fn to_text(&self) -> String {
        let rows = TextStyle::compact(false, self).render_lines(self);
        let lines: Vec<&str> =
            rows.iter().chain([&self.note]).map(|line| line.trim_end()).collect();
        lines.join("\n").trim_end().into()
    }

    /// The length of the longest label in characters, and at least 1.
    fn max_label_width(&self) -> usize {
        let labels = self.figures.iter().filter_map(|figure| figure.label.as_ref());
        labels.map(|label| label.chars().count()).fold(1, usize::max)
    }
}

/// Joins `words` with `separator` into lines of at most `width` bytes. No word is split.
pub(crate) fn wrap_words<'a>(
    words: impl Iterator<Item = &'a str>,
    separator: &str,
    width: usize,
) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut().filter(|line| line.len() + separator.len() + word.len() <= width) {
            Some(line) => line.extend([separator, word]),
            None => lines.push(word.into()),
        }
    }
    lines
}

/// The nearest entry in the 6x6x6 colour cube of the 256-colour ANSI palette.
fn to_ansi_code(Colour(red, green, blue): Colour) -> u8 {
    let level = |channel: u8| if channel < 48 { 0 } else { (channel.max(75) - 35) / 40 };
    16 + 36 * level(red) + 6 * level(green) + level(blue)
}

/// The settings for rendering a board as text.
#[derive(Clone, Copy, Debug)]
pub struct TextStyle {
    /// Whether to use ANSI colours.
    pub colour: bool,
    /// The width and height of a cell in characters. Multi-character labels widen it.
    pub cell: (usize, usize),
}

/// The visible figures on one cell: its background tile, and the topmost figure.
#[derive(Clone, Copy, Default)]
struct CellLayers<'a> {
    tile: Option<&'a Figure>,
    top: Option<&'a Figure>,
}

impl TextStyle {
    /// The default cell size. Without colour, a glyph and a space look roughly square.
    pub fn compact(colour: bool, drawing: &Drawing) -> Self {
        Self { colour, cell: (if colour && drawing.size().0 <= 9 { 3 } else { 2 }, 1) }
    }

    /// The width of the rendered board, in characters.
    pub fn width(self, drawing: &Drawing) -> usize {
        drawing.size().0 * (self.cell.0 + drawing.max_label_width() - 1)
    }

    /// Renders the board as lines that are each [`width`](Self::width) characters wide.
    pub fn render_lines(self, drawing: &Drawing) -> Vec<String> {
        let (columns, rows) = drawing.size();
        let mut cells = vec![CellLayers::default(); columns * rows];
        for figure in &drawing.figures {
            for &(x, y) in &figure.cells {
                cells[y * columns + x].top = Some(figure);
                if figure.shape == Shape::Tile {
                    cells[y * columns + x].tile = Some(figure);
                }
            }
        }
        let label_width = drawing.max_label_width();
        let render_line = |row: &[CellLayers], is_middle_line: bool| {
            let mut line = String::with_capacity(columns * self.cell.0);
            row.iter().for_each(|&layers| {
                self.write_cell(layers, is_middle_line, drawing.triangular, label_width, &mut line)
            });
            line
        };
        cells
            .chunks(columns.max(1))
            .flat_map(|row| {
                (0..self.cell.1)
                    .map(move |line_index| render_line(row, line_index == (self.cell.1 - 1) / 2))
            })
            .collect()
    }

    /// Whether `figure` colours its cell's background. Triangles and targets colour only a glyph.
    fn fills_cell(figure: &Figure, triangular: bool) -> bool {
        figure.shape != Shape::Target && !(triangular && figure.shape == Shape::Tile)
    }

    /// Appends the label or the glyph of `figure`, right-aligned in `width` characters.
    fn write_symbol(self, figure: &Figure, triangular: bool, width: usize, out: &mut String) {
        let shows_labels = self.colour && !triangular;
        let _ = match &figure.label {
            Some(label) if shows_labels || label.chars().count() > 1 => {
                write!(out, "{label:>width$}")
            }
            // A dot on each background tile makes cells easy to count.
            None if shows_labels && figure.shape == Shape::Tile => write!(out, "{:>width$}", '·'),
            _ => write!(out, "{:>width$}", figure.glyph),
        };
    }

    /// Appends one text line of a cell. Only the cell's middle line has its symbol.
    fn write_cell(
        self,
        CellLayers { tile, top }: CellLayers,
        is_middle_line: bool,
        triangular: bool,
        label_width: usize,
        out: &mut String,
    ) {
        let visible_figure = top.filter(|_| is_middle_line);
        let has_brackets = self.cell.0 > 2 && visible_figure.is_some_and(|figure| figure.focus);
        let brackets = if has_brackets { ('[', ']') } else { (' ', ' ') };
        if let Some(top) = top.filter(|_| self.colour) {
            let (foreground, background) = match Self::fills_cell(top, triangular) {
                true => (if top.colour.is_light() { BLACK } else { WHITE }, Some(top)),
                false => (top.colour, tile.filter(|_| !triangular)),
            };
            let _ = write!(out, "\x1b[{};38;5;{}m", u8::from(top.focus), to_ansi_code(foreground));
            if let Some(background) = background {
                let _ = write!(out, "\x1b[48;5;{}m", to_ansi_code(background.colour));
            }
        }
        let symbol_column = (self.cell.0 - 1) / 2;
        for column in 0..self.cell.0 {
            match (column as isize - symbol_column as isize, visible_figure) {
                (-1, _) => out.push(brackets.0),
                (0, Some(figure)) => self.write_symbol(figure, triangular, label_width, out),
                (0, None) => out.extend(std::iter::repeat_n(' ', label_width)),
                (1, _) => out.push(brackets.1),
                _ => out.push(' '),
            }
        }
        if self.colour && top.is_some() {
            out.push_str("\x1b[0m");
        }
    }
}

/// Renders boards side by side, each under its caption, in rows of at most `width` characters.
pub fn render_side_by_side(frames: &[(String, Drawing)], colour: bool, width: usize) -> String {
    const GAP: usize = 3;
    let Some((_, first)) = frames.first() else { return String::new() };
    let style = TextStyle::compact(colour, first);
    let board_width = frames.iter().map(|frame| style.width(&frame.1)).max().unwrap_or(0);
    let column_width = frames.iter().map(|frame| frame.0.len()).fold(board_width, usize::max) + GAP;
    let (mut text, padding) = (String::new(), " ".repeat(column_width));
    for row in frames.chunks(((width + GAP) / column_width).max(1)) {
        let boards: Vec<Vec<String>> =
            row.iter().map(|frame| style.render_lines(&frame.1)).collect();
        let captions: String =
            row.iter().map(|frame| format!("{:column_width$}", frame.0)).collect();
        text = text + "\n" + captions.trim_end() + "\n";
        for y in 0..boards.iter().map(Vec::len).max().unwrap_or(0) {
            for (lines, (_, drawing)) in boards.iter().zip(row) {
                let (line, line_width) =
                    lines.get(y).map_or(("", 0), |line| (line, style.width(drawing)));
                text.extend([line, &padding[line_width..]]);
            }
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
    }
    // A note that every board has, such as a rule, is written once.
    if !first.note.is_empty() && frames.iter().all(|(_, drawing)| drawing.note == first.note) {
        text.extend([&first.note, "\n"]);
    }
    text
}
