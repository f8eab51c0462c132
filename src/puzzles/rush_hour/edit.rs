//! The Rush Hour editor: the sliding-block editor on a square board, with a fixed goal.

use std::fmt;

use super::{RushHour, add_exit_figure, cars};
use crate::error::{Error, Result};
use crate::model::Drawing;
use crate::model::editor::{Canvas, EditableBoard, Gesture, Point, Tool};
use crate::puzzles::sliding::edit::KlotskiEditor;

/// A Rush Hour board that is being edited. Its draft is its rows, since they imply the goal.
pub struct RushHourEditor(KlotskiEditor);

impl RushHourEditor {
    /// Applies the sliding-block editor's tool called `name`.
    fn apply_block_tool(&mut self, name: &str, cells: &[Point]) -> Result<()> {
        let tool = KlotskiEditor::TOOLS.iter().find(|tool| tool.name == name);
        let tool = tool.ok_or_else(|| Error::option("tool", "is not a tool of klotski"))?;
        (tool.apply)(&mut self.0, cells)
    }
}

impl EditableBoard for RushHourEditor {
    type Position = RushHour;
    const TOOLS: &'static [Tool<Self>] = &[
        Tool {
            name: "Move",
            help: "Drag a car to any free cells.",
            gesture: Gesture::Picks(&["Pick a car.", "Pick its new cell."]),
            apply: |editor, cells| editor.apply_block_tool("Move", cells),
        },
        Tool {
            name: "Car",
            help: "Drag along the cells of a new car. The horizontal car in the exit's row is red.",
            gesture: Gesture::Stroke,
            apply: |editor, cells| editor.apply_block_tool("Piece", cells),
        },
        Tool {
            name: "Wall",
            help: "Build walls. Start on one to remove them.",
            gesture: Gesture::Stroke,
            apply: |editor, cells| editor.apply_block_tool("Wall", cells),
        },
        Tool {
            name: "Erase",
            help: "Remove cars and walls.",
            gesture: Gesture::Stroke,
            apply: |editor, cells| editor.apply_block_tool("Erase", cells),
        },
        Tool {
            name: "Clear",
            help: "Empty the board.",
            gesture: Gesture::Press,
            apply: |editor, cells| editor.apply_block_tool("Clear", cells),
        },
    ];

    fn from_position(position: &RushHour) -> Self {
        Self(KlotskiEditor::from_position(&position.0))
    }

    fn parse_draft(draft: &str) -> Result<Self> {
        let board = Canvas::parse(draft)?;
        let (width, height) = board.size();
        cars::check_size(width, height)?;
        let empty_goal = Canvas { width, cells: vec![b'.'; width * height] };
        KlotskiEditor::parse_draft(&format!("{board}:{empty_goal}")).map(Self)
    }

    fn to_position(&self) -> Result<RushHour> {
        let Canvas { width, cells } = Canvas::parse(&self.to_string())?;
        cars::build_from_cells(width, cells).map(RushHour)
    }

    fn draw_incomplete(&self) -> Drawing {
        add_exit_figure(self.0.draw_incomplete(), self.size().0)
    }

    fn editable_cells(&self) -> Vec<Point> {
        self.0.editable_cells()
    }

    fn size(&self) -> (usize, usize) {
        self.0.size()
    }

    /// Changes both sides, so that the board stays square.
    fn resize(&mut self, width_change: isize, height_change: isize) -> Result<()> {
        let change = (width_change + height_change).signum();
        let size = self.size().0.saturating_add_signed(change);
        cars::check_size(size, size)?;
        self.0.resize(change, change)
    }
}

impl fmt::Display for RushHourEditor {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.0.to_string().split(':').next().unwrap_or_default())
    }
}
