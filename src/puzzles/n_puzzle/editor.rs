//! The editor's tools for the n-puzzle. Every edit leaves a valid position.

use std::fmt;

use super::{NPuzzle, Size, TileRules, Tiles};
use crate::error::{Error, Result};
use crate::model::{Drawing, EditableBoard, Gesture, Point, Puzzle, Tool};

/// An n-puzzle board that is being edited.
pub struct TileEditor(NPuzzle);

impl EditableBoard for TileEditor {
    type Position = NPuzzle;
    const TOOLS: &'static [Tool<Self>] = &[
        Tool {
            name: "Swap",
            help: "Exchange two tiles, or a tile and the blank.",
            gesture: Gesture::Picks(&["Pick a tile.", "Pick the cell to exchange it with."]),
            apply: Self::swap_cells,
        },
        Tool {
            name: "Goal",
            help: "Make this arrangement the goal.",
            gesture: Gesture::Press,
            apply: |Self(position), _| {
                position.rules.goal = position.tiles;
                Ok(())
            },
        },
        Tool {
            name: "Reset",
            help: "Put the tiles in order, and make that the goal.",
            gesture: Gesture::Press,
            apply: |editor, _| editor.resize(0, 0),
        },
    ];

    fn from_position(position: &NPuzzle) -> Self {
        Self(position.clone())
    }

    fn parse_draft(draft: &str) -> Result<Self> {
        NPuzzle::parse(draft).map(Self)
    }

    fn to_position(&self) -> Result<NPuzzle> {
        Ok(self.0.clone())
    }

    fn draw_incomplete(&self) -> Drawing {
        self.0.draw(None)
    }

    fn editable_cells(&self) -> Vec<Point> {
        let size = self.0.rules.size;
        (0..size.cell_count()).map(|cell| size.coordinates(cell)).collect()
    }

    fn size(&self) -> (usize, usize) {
        (self.0.rules.size.width, self.0.rules.size.height)
    }

    /// Replaces the board with a solved one, because another size has other tiles.
    fn resize(&mut self, width_change: isize, height_change: isize) -> Result<()> {
        let (width, height) = self.size();
        let size = Size::new(
            width.saturating_add_signed(width_change),
            height.saturating_add_signed(height_change),
        );
        let rules = TileRules::with_default_goal(size.map_err(Error::Position)?);
        self.0 = NPuzzle { rules, tiles: rules.goal };
        Ok(())
    }
}

impl TileEditor {
    fn swap_cells(&mut self, points: &[Point]) -> Result<()> {
        let (size, mut numbers) = (self.0.rules.size, self.0.tiles.numbers);
        let [first, second] = [points[0], points[1]].map(|(x, y)| y * size.width + x);
        numbers.swap(first, second);
        self.0.tiles = Tiles::new(&numbers[..size.cell_count()]);
        Ok(())
    }
}

impl fmt::Display for TileEditor {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}
