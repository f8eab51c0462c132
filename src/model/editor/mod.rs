//! The optional board editor. A puzzle supplies an [`EditableBoard`] with its tools, and a front
//! end displays whatever [`EditorView`] it gets, with no knowledge of the puzzle.
//!
//! A *draft* is the text of a board that need not be a valid position: it may have no goal yet, or
//! no start. Each edit takes a draft and returns the next, so the editor keeps no state.

mod canvas;
mod tool;

use std::fmt::Display;

pub(crate) use canvas::Canvas;
pub use tool::{Gesture, Tool, ToolView};

use super::{Drawing, Puzzle};
use crate::error::Result;

/// The column and row of a cell of a [`Drawing`], from 0.
pub type Point = (usize, usize);

/// A board that is being edited. It displays as its draft, which
/// [`parse_draft`](Self::parse_draft) reads back.
pub trait EditableBoard: Display + Sized + 'static {
    /// The puzzle that it is a board of.
    type Position: Puzzle;

    /// Its tools, in the order in which a front end lists them.
    const TOOLS: &'static [Tool<Self>];

    /// Creates the board that shows `position`.
    fn from_position(position: &Self::Position) -> Self;

    /// Parses a draft.
    fn parse_draft(draft: &str) -> Result<Self>;

    /// Returns the position that the board shows, or the reason that it is not a valid one.
    fn to_position(&self) -> Result<Self::Position>;

    /// Draws the board while it is not a valid position.
    fn draw_incomplete(&self) -> Drawing;

    /// Lists the cells of its drawing that a tool can be applied to.
    fn editable_cells(&self) -> Vec<Point>;

    /// The width and height that [`resize`](Self::resize) changes.
    fn size(&self) -> (usize, usize);

    /// Changes the width and height to the next larger (1) or smaller (-1) size, or keeps it (0).
    fn resize(&mut self, width_change: isize, height_change: isize) -> Result<()>;

    /// Removes what an edit has invalidated, such as the goal of an erased piece.
    fn normalize(&mut self) {}
}

/// A puzzle's editor, for [`Puzzle::EDITOR`]: an [`EditableBoard`] with its type erased.
#[derive(Clone, Copy, Debug)]
pub struct Editor(fn(BoardSource<'_>, Option<Edit<'_>>) -> Result<EditorView>);

/// The text that an edit starts from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum BoardSource<'a> {
    /// A built-in name, or a position in any text form.
    Position(&'a str),
    /// The draft of an earlier [`EditorView`].
    Draft(&'a str),
}

/// One use of a tool.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edit<'a> {
    pub tool_name: &'a str,
    pub cells: &'a [Point],
}

/// Everything that a front end displays of a board that is being edited.
#[derive(Debug)]
pub(crate) struct EditorView {
    pub draft: String,
    /// The position in one-line form, or the reason that the board is not a valid one.
    pub position: Result<String>,
    pub drawing: Drawing,
    pub editable_cells: Vec<Point>,
    pub size: (usize, usize),
    pub tools: Vec<ToolView>,
}

impl Editor {
    /// Creates the editor for boards of type `B`.
    pub const fn new<B: EditableBoard>() -> Self {
        Self(edit_board::<B>)
    }

    /// Loads the board in `source`, applies `edit` if there is one, and returns the result.
    pub(crate) fn edit_board(self, source: BoardSource, edit: Option<Edit>) -> Result<EditorView> {
        (self.0)(source, edit)
    }
}

fn edit_board<B: EditableBoard>(source: BoardSource, edit: Option<Edit>) -> Result<EditorView> {
    let mut board = match source {
        BoardSource::Position(text) => B::from_position(&B::Position::parse(text)?),
        BoardSource::Draft(draft) => B::parse_draft(draft)?,
    };
    if let Some(edit) = edit {
        tool::apply_edit(&mut board, edit)?;
        board.normalize();
    }
    let position = board.to_position();
    let drawing = match &position {
        Ok(position) => position.draw(None),
        Err(_) => board.draw_incomplete(),
    };
    Ok(EditorView {
        draft: board.to_string(),
        position: position.map(|position| position.to_string()),
        drawing,
        editable_cells: board.editable_cells(),
        size: board.size(),
        tools: B::TOOLS.iter().map(|tool| tool.to_view(&board)).collect(),
    })
}
