//! Renders a solution as a sequence of captioned boards.

use std::fmt::Write;
use std::path::Path;

use super::svg_board::{SvgBoard, TEXT_COLOUR};
use super::svg_document::{self, LINE_HEIGHT};
use super::{Drawable, escape_markup, format_title};
use crate::error::Result;
use crate::model::{Drawing, Move, Shape};
use crate::solver::Solution;

/// The approximate limit on the total cell count of a sheet's boards.
const MAX_CELL_COUNT: usize = 120_000;
/// The SVG of a piece is about as long as that of this many cells.
const CELLS_PER_PIECE: usize = 4;
const MAX_FRAME_COUNT: usize = 1000;
/// A caption with more moves than this is run-length encoded.
const MAX_UNABRIDGED_MOVES: usize = 8;
/// A caption is truncated after this length.
const MAX_CAPTION_BYTES: usize = 400;

/// The width at which a row of boards wraps. All lengths are in pixels.
const MAX_SHEET_WIDTH: f64 = 1240.0;
const GAP: f64 = 30.0;
/// The space between a board and its border.
const PADDING: f64 = 8.0;
const TITLE_HEIGHT: f64 = 56.0;

impl<P: Drawable> Solution<P> {
    /// Returns the start and the board after each move, captioned, with the moved piece
    /// highlighted.
    ///
    /// A long solution on a large board gives evenly spaced boards instead, down to the last, and
    /// each caption has the moves since the board before.
    pub fn frames(&self) -> Vec<(String, Drawing)> {
        let moves: Vec<Move> = self.moves.iter().map(|step| step.0).collect();
        select_frames(self.position.drawing(None), &moves, &|index| {
            let (played, after) = &self.moves[index];
            after.drawing(Some(played.mover.after_moving()))
        })
    }

    /// Renders the [frames](Self::frames) as one SVG document.
    pub fn to_svg(&self) -> String {
        let distance_text = self
            .distance
            .map_or("unsolvable".into(), |distance| self.metric.format_count(distance));
        render_sheet(
            &format!("{}: {distance_text}", format_title(self.position.puzzle_name())),
            &self.frames(),
        )
    }

    /// Writes [the SVG document](Self::to_svg) to `path` atomically. It overwrites an earlier image
    /// from this library, and fails if `path` is any other non-empty file.
    pub fn save_svg(&self, path: &Path) -> Result<()> {
        svg_document::save_document(path, &self.to_svg())
    }
}

/// Selects and captions the boards to show. `draw_after(index)` draws the board after that move.
fn select_frames(
    start: Drawing,
    moves: &[Move],
    draw_after: &dyn Fn(usize) -> Drawing,
) -> Vec<(String, Drawing)> {
    let (columns, rows) = start.size();
    let piece_count = start.figures.iter().filter(|figure| figure.shape != Shape::Tile).count();
    let cells_per_frame = columns * rows + CELLS_PER_PIECE * piece_count;
    let max_frame_count = (MAX_CELL_COUNT / cells_per_frame.max(1)).clamp(1, MAX_FRAME_COUNT);
    let moves_per_frame = moves.len().div_ceil(max_frame_count).max(1);
    let mut frames = vec![("Start".into(), start)];
    let mut played = 0;
    for chunk in moves.chunks(moves_per_frame) {
        frames.push((format_caption(played + 1, chunk), draw_after(played + chunk.len() - 1)));
        played += chunk.len();
    }
    frames
}

/// Formats `7. R` for one move, and `7-9. R R D` for several. Long captions write `R*5` for a run.
fn format_caption(first_number: usize, moves: &[Move]) -> String {
    let mut caption = match moves.len() {
        1 => format!("{first_number}."),
        count => format!("{first_number}-{}.", first_number + count - 1),
    };
    let is_abridged = moves.len() > MAX_UNABRIDGED_MOVES;
    for run in moves.chunk_by(|a, b| is_abridged && a == b) {
        if caption.len() > MAX_CAPTION_BYTES {
            return caption + " ...";
        }
        let _ = match run {
            [only] => write!(caption, " {only}"),
            _ => write!(caption, " {}*{}", run[0], run.len()),
        };
    }
    caption
}

/// Renders `frames` in rows under `title`, each with a border and its caption.
fn render_sheet(title: &str, frames: &[(String, Drawing)]) -> String {
    let drawings: Vec<&Drawing> = frames.iter().map(|frame| &frame.1).collect();
    let (boards, definitions) = SvgBoard::render_series(&drawings);
    let find_max =
        |dimension: fn(&SvgBoard) -> f64| boards.iter().map(dimension).fold(60.0, f64::max);
    let (board_width, board_height) =
        (find_max(|board| board.width), find_max(|board| board.height));
    let captions: Vec<_> =
        frames.iter().map(|frame| svg_document::wrap_to_pixels(&frame.0, board_width)).collect();
    let caption_height = LINE_HEIGHT * captions.iter().map(Vec::len).max().unwrap_or(1) as f64;

    let (column_pitch, row_pitch) = (board_width + GAP, caption_height + board_height + GAP);
    let max_column_count = ((MAX_SHEET_WIDTH / column_pitch) as usize).max(1);
    let rows = frames.len().div_ceil(max_column_count);
    let columns = frames.len().div_ceil(rows);
    let (width, height) =
        ((GAP + column_pitch * columns as f64).max(420.0), TITLE_HEIGHT + row_pitch * rows as f64);

    let title = escape_markup(title);
    let mut body = format!(
        r#"<title>{title}</title>{definitions}
<text x="{}" y="34" font-size="22" font-weight="bold" fill="{TEXT_COLOUR}">{title}</text>
"#,
        GAP + 3.0
    );
    let border = format!(
        r##"<rect x="-{PADDING}" y="-{}" width="{}" height="{}" rx="8" fill="none" stroke="#d5d8de"/>"##,
        caption_height + PADDING / 2.0,
        board_width + 2.0 * PADDING,
        caption_height + board_height + 1.5 * PADDING
    );
    for (index, (caption, board)) in captions.iter().zip(&boards).enumerate() {
        let x = GAP + column_pitch * (index % columns) as f64;
        let y = TITLE_HEIGHT + caption_height + row_pitch * (index / columns) as f64;
        let (caption, board) =
            (svg_document::render_text_lines(caption, -caption_height), &board.elements);
        let _ = writeln!(body, r#"<g transform="translate({x} {y})">{border}{caption}{board}</g>"#);
    }
    svg_document::format_document(width, height, &body)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Colour, Direction, Figure, Mover};

    fn create_moves(directions: impl Iterator<Item = Direction>) -> Vec<Move> {
        directions.map(|to| Move { mover: Mover::Same, route: to.into() }).collect()
    }

    /// Draws a square floor with one blue tile. The note is the number of moves played.
    fn draw_board(side: usize, played: usize) -> Drawing {
        let tile = |cell| {
            let colour = if cell == played % 2 { Colour::BLUE } else { Colour::FLOOR };
            Figure::new(Shape::Tile, [(cell % side, cell / side)], colour, '.')
        };
        let figures = (0..side * side).map(tile).collect();
        Drawing { figures, note: played.to_string(), ..Drawing::default() }
    }

    fn create_frames(side: usize, moves: &[Move]) -> Vec<(String, Drawing)> {
        select_frames(draw_board(side, 0), moves, &|index| draw_board(side, index + 1))
    }

    #[test]
    fn short_solution_shows_every_board_and_shares_the_background() {
        let frames = create_frames(3, &create_moves(Direction::ALL.into_iter()));
        let captions: Vec<_> = frames.iter().map(|frame| &frame.0).collect();
        assert_eq!(captions, ["Start", "1. U", "2. D", "3. L", "4. R"]);
        let svg = render_sheet("", &frames);
        assert_eq!(svg.matches("<use ").count(), 5);
        assert_eq!(svg.matches("h36v36").count(), 7 + 5 * 2);
    }

    #[test]
    fn long_solution_skips_boards_but_lists_every_move() {
        let moves = create_moves((0..1601).map(|number| Direction::ALL[number / 100 % 4]));
        let frames = create_frames(100, &moves);
        let actual: Vec<_> =
            frames.iter().map(|(caption, board)| (&**caption, &*board.note)).collect();
        assert_eq!(actual.len(), 13);
        assert_eq!(actual[1..3], [("1-134. U*100 D*34", "134"), ("135-268. D*66 L*68", "268")]);
        assert_eq!(actual[12], ("1475-1601. L*26 R*100 U", "1601"));
        assert!(render_sheet("", &frames).len() < 300_000);
    }
}
