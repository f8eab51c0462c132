//! Renders drawings: a board as text or SVG, a solution as an SVG sheet, and a set as HTML.

mod background;
mod html;
mod solution_sheet;
mod svg_board;
mod svg_document;
mod text;

pub(crate) use html::render_html_page;
pub(crate) use text::wrap_words;
pub use text::{TextStyle, render_side_by_side};

use crate::model::{Drawing, Mover, Puzzle};

/// A position that can be drawn: any [`Puzzle`], or an [`AnyPosition`](crate::AnyPosition).
pub trait Drawable {
    /// The name of the position's puzzle.
    fn puzzle_name(&self) -> &'static str;

    /// Draws the board, with the piece `focus` highlighted.
    fn drawing(&self, focus: Option<Mover>) -> Drawing;
}

impl<P: Puzzle> Drawable for P {
    fn puzzle_name(&self) -> &'static str {
        P::NAME
    }

    fn drawing(&self, focus: Option<Mover>) -> Drawing {
        self.draw(focus)
    }
}

/// Escapes `text` for use in an HTML or SVG element, or in a double-quoted attribute.
fn escape_markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Returns the heading for a puzzle's name: "Rush Hour" for `rush-hour`. A hyphen after a single
/// letter is part of the word, as in "N-puzzle".
pub(crate) fn format_title(puzzle_name: &str) -> String {
    let (mut title, mut word_length) = (String::new(), 0);
    for character in puzzle_name.chars() {
        let is_separator = character == '-' && word_length > 1;
        match word_length {
            _ if is_separator => title.push(' '),
            0 => title.extend(character.to_uppercase()),
            _ => title.push(character),
        }
        word_length = if is_separator { 0 } else { word_length + 1 };
    }
    title
}
