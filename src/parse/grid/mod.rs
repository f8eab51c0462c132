//! Parses a board from text, however it was typed or pasted.
//!
//! Every character is accounted for, and nothing is guessed. The parser removes the wrappers and
//! the title, and lists each way to split the rest into cells. The puzzle interprets each of them.
//! Exactly one position must result: if two do, the error names both.

mod cells;
mod lines;
mod split;
mod title;
mod wrappers;

use std::fmt::Display;

pub use cells::{Blanks, Grid};
pub use wrappers::Body;

use crate::error::{Result, position_error};
use crate::model::text::truncate_text;

/// How a puzzle writes its boards.
///
/// ```
/// use puzzlebase::extend::{Form, Grid};
///
/// let form = Form { cell_markers: ".", ..Form::new("123/456/78.") };
/// let parse_tiles = |grid: &Grid| {
///     let is_tile = |c| matches!(c, '1'..='8' | '.');
///     grid.size()?;
///     grid.check_cells(is_tile, "is not a tile")?;
///     Ok(String::from_iter(grid.cells()))
/// };
/// for text in ["123/4.6/758", "An easy one\n1 2 3\n4 . 6\n7 5 8", r#"["123", "4.6", "758"]"#] {
///     assert_eq!(form.read(text, |grid| [parse_tiles(grid)])?, "1234.6758");
/// }
/// assert!(form.read("123/4?6/758", |grid| [parse_tiles(grid)]).is_err());
/// # Ok::<(), puzzlebase::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Form<'a> {
    /// A position on one line, which errors show.
    pub example: &'a str,
    /// Characters whose presence shows that every cell is written out, such as `.` for an empty
    /// one. In a text with any of them, indentation and blank lines are not cells.
    pub cell_markers: &'a str,
    /// Whether any letter can be a cell, so that a row can look like a word.
    pub has_labels: bool,
    /// The widths and heights of boards whose rows may run together on one line.
    pub sizes: &'a [(usize, usize)],
    /// Whether a second grid may follow a `:`.
    pub has_goal: bool,
    /// Whether a line is a rule or a definition, and so is neither a row nor a title.
    pub is_note: fn(&str) -> bool,
}

impl<'a> Form<'a> {
    /// Creates a form that has only rows: no goal, notes or cell markers.
    pub const fn new(example: &'a str) -> Self {
        Self {
            example,
            cell_markers: "",
            has_labels: false,
            sizes: &[],
            has_goal: false,
            is_note: |_| false,
        }
    }

    /// Parses a position. `interpret` returns the interpretations of one candidate grid: usually
    /// one position or one error, and none if the puzzle is never written that way.
    pub fn read<P: Display, I: IntoIterator<Item = Result<P>>>(
        &self,
        text: &str,
        interpret: impl Fn(&Grid) -> I,
    ) -> Result<P> {
        self.read_bodies(text, |body| self.read_grids(body, &interpret))
    }

    /// Parses a position of a puzzle that also has forms that are not grids. `interpret` gets the
    /// text without its wrappers, and may pass it to [`read_grids`](Self::read_grids).
    pub fn read_bodies<P: Display>(
        &self,
        text: &str,
        interpret: impl Fn(&Body) -> Vec<Result<P>>,
    ) -> Result<P> {
        let whole = Body::unwrap_text(text, false);
        let mut interpretations = Vec::new();
        for rest in title::list_untitled_texts(self, &whole.text) {
            interpretations.extend(interpret(&Body::unwrap_text(rest, whole.is_exact)));
        }
        interpretations.extend(interpret(&whole));
        self.select_interpretation(interpretations)
    }

    /// Returns every interpretation of `body` as a grid, the most likely first.
    pub fn read_grids<P, I: IntoIterator<Item = Result<P>>>(
        &self,
        body: &Body,
        interpret: impl Fn(&Grid) -> I,
    ) -> Vec<Result<P>> {
        match lines::list_grids(self, body) {
            Ok(grids) => grids.iter().flat_map(interpret).collect(),
            Err(error) => vec![Err(error)],
        }
    }

    /// Returns the only position among `interpretations`. If there is none, returns the first
    /// error.
    fn select_interpretation<P: Display>(&self, interpretations: Vec<Result<P>>) -> Result<P> {
        let (mut selected, mut first_error) = (None::<P>, None);
        for interpretation in interpretations {
            match (interpretation, &selected) {
                (Err(error), _) => first_error = first_error.or(Some(error)),
                (Ok(position), None) => selected = Some(position),
                (Ok(other), Some(first)) => {
                    check_same_position(&first.to_string(), &other.to_string())?
                }
            }
        }
        selected.ok_or_else(|| {
            let first_error =
                first_error.unwrap_or_else(|| position_error!("the rows do not line up"));
            position_error!("{first_error}. A position looks like `{}`", self.example)
        })
    }

    fn has_cell_marker(&self, text: &str) -> bool {
        text.contains(|c| self.cell_markers.contains(split::normalize_cell(c)))
    }
}

fn check_same_position(first: &str, other: &str) -> Result<()> {
    if first == other {
        return Ok(());
    }
    let [first, other] = [first, other].map(|line| truncate_text(line, 300));
    Err(position_error!(
        "the text could be `{first}` or `{other}`: write the intended one in that form"
    ))
}
