//! The editor's tools for Lunar Lockout.

use std::fmt;

use super::rules::Robots;
use super::{HELPER_LABELS, Lunar, RED_LABELS};
use crate::error::{Result, require};
use crate::model::editor::{Canvas, EditableBoard, Gesture, Point, Tool};
use crate::model::{Drawing, Puzzle};
use crate::puzzles::grid::Grid;
use crate::util::bits::mask_from_bits;

const EMPTY: u8 = b'.';
const GAP: u8 = b'#';
const RED: u8 = b'1';

/// A Lunar Lockout board that is being edited.
pub struct LunarEditor(Canvas);

impl EditableBoard for LunarEditor {
    type Position = Lunar;
    const TOOLS: &'static [Tool<Self>] = &[
        Tool {
            name: "Move",
            help: "Drag a robot to any cell.",
            gesture: Gesture::Picks(&["Pick a robot.", "Pick its new cell."]),
            apply: |editor, cells| editor.move_robot(cells[0], cells[1]),
        },
        Tool {
            name: "Robot",
            help: "Add a helper robot.",
            gesture: Gesture::Stroke,
            apply: |editor, cells| cells.iter().try_for_each(|&cell| editor.add_helper(cell)),
        },
        Tool {
            name: "Red",
            help: "Add a robot that has to reach the centre.",
            gesture: Gesture::Picks(&["Pick a cell."]),
            apply: |editor, cells| editor.set_cells(cells, RED),
        },
        Tool {
            name: "Gap",
            help: "Take cells out of the board. A gap acts like the edge.",
            gesture: Gesture::Stroke,
            apply: |editor, cells| {
                editor.set_cells(cells, if editor.0[cells[0]] == GAP { EMPTY } else { GAP })
            },
        },
        Tool {
            name: "Erase",
            help: "Remove robots and gaps.",
            gesture: Gesture::Stroke,
            apply: |editor, cells| editor.set_cells(cells, EMPTY),
        },
        Tool {
            name: "Clear",
            help: "Empty the board.",
            gesture: Gesture::Press,
            apply: |editor, _| editor.set_cells(&editor.editable_cells(), EMPTY),
        },
    ];

    fn from_position(position: &Lunar) -> Self {
        Self::parse_draft(&position.to_string()).expect("a position's text is a valid draft")
    }

    fn parse_draft(text: &str) -> Result<Self> {
        Self::from_canvas(Canvas::parse(text)?)
    }

    fn to_position(&self) -> Result<Lunar> {
        require!(self.0.cells.iter().copied().any(is_red), "there is no red robot yet");
        Lunar::parse(&self.to_string())
    }

    fn draw_incomplete(&self) -> Drawing {
        let ((width, height), cells) = (self.size(), &self.0.cells);
        let select_cells = |predicate: fn(u8) -> bool| {
            mask_from_bits((0..cells.len()).filter(|&index| predicate(cells[index])))
        };
        let grid = Grid { width, height, open: select_cells(|cell| cell != GAP) };
        let labels = std::array::from_fn(|index| {
            cells.get(index).copied().filter(|&c| is_robot(c)).unwrap_or(0)
        });
        // `draw` does not rely on the position being valid.
        let robots = Robots {
            reds: select_cells(is_red),
            helpers: select_cells(|c| is_robot(c) && !is_red(c)),
        };
        Lunar { grid, labels, robots }.draw(None)
    }

    fn editable_cells(&self) -> Vec<Point> {
        self.0.points().collect()
    }

    fn size(&self) -> (usize, usize) {
        self.0.size()
    }

    /// Resizes on all four sides, so that the centre cell stays in the centre.
    fn resize(&mut self, width_change: isize, height_change: isize) -> Result<()> {
        *self = Self::from_canvas(self.0.to_padded(width_change, height_change, EMPTY)?)?;
        Ok(())
    }

    /// Labels every red robot `1`. The parser gives several red robots distinct labels.
    fn normalize(&mut self) {
        RED_LABELS.iter().for_each(|&label| self.0.replace_all(label, RED));
    }
}

impl LunarEditor {
    /// Fails if a board of the size of `canvas` is not supported.
    fn from_canvas(canvas: Canvas) -> Result<Self> {
        let (width, height) = canvas.size();
        <Grid>::new(width, height)?;
        Ok(Self(canvas))
    }

    fn set_cells(&mut self, cells: &[Point], character: u8) -> Result<()> {
        self.0.fill_cells(cells, character);
        Ok(())
    }

    fn add_helper(&mut self, cell: Point) -> Result<()> {
        if !is_robot(self.0[cell]) {
            self.0[cell] = self.0.find_unused_label(*HELPER_LABELS, "robot")?;
        }
        Ok(())
    }

    /// Moves the robot on `from` to `to`, swapping it with any robot there.
    fn move_robot(&mut self, from: Point, to: Point) -> Result<()> {
        require!(is_robot(self.0[from]), "there is no robot there to move");
        require!(self.0[to] != GAP, "a robot cannot stand on a gap");
        (self.0[from], self.0[to]) = (self.0[to], self.0[from]);
        Ok(())
    }
}

fn is_robot(cell: u8) -> bool {
    cell != EMPTY && cell != GAP
}

fn is_red(cell: u8) -> bool {
    cell == RED || RED_LABELS.contains(&cell)
}

impl fmt::Display for LunarEditor {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}
