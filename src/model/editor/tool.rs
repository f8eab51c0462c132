//! An editor's tools, and the checks on the cells that they are given.

use rustc_hash::FxHashSet;

use super::{Edit, EditableBoard, Point};
use crate::error::{Error, Result, require_option};
use crate::model::Puzzle;

/// The tools that every editor has, each with its change in width and in height.
const RESIZE_TOOLS: [(&str, isize, isize); 4] =
    [("wider", 1, 0), ("narrower", -1, 0), ("taller", 0, 1), ("shorter", 0, -1)];

/// One way to change a board of type `B`.
#[derive(Debug)]
pub struct Tool<B> {
    /// Its button's label. A request may give it in either case.
    pub name: &'static str,
    /// What it does, for the user.
    pub help: &'static str,
    /// How the user selects its cells.
    pub gesture: Gesture<B>,
    /// Changes the board. It gets as many cells as the gesture selects, all of them editable.
    pub apply: fn(&mut B, &[Point]) -> Result<()>,
}

/// How the user selects the cells for a [`Tool`].
#[derive(Debug)]
pub enum Gesture<B> {
    /// One or more cells, in the order of one drag.
    Stroke,
    /// One cell for each of these prompts.
    Picks(&'static [&'static str]),
    /// No cells: the tool is a button.
    Press,
    /// No cells: the tool is a toggle button, and the function returns whether it is on.
    Toggle(fn(&B) -> bool),
}

/// A [`Tool`] as a front end displays it.
#[derive(Debug, serde::Serialize)]
pub struct ToolView {
    name: &'static str,
    help: &'static str,
    gesture: &'static str,
    prompts: &'static [&'static str],
    /// The state of a toggle button.
    on: Option<bool>,
}

impl<B> Tool<B> {
    pub(super) fn to_view(&self, board: &B) -> ToolView {
        let (gesture, prompts, on) = match self.gesture {
            Gesture::Stroke => ("stroke", &[][..], None),
            Gesture::Picks(prompts) => ("picks", prompts, None),
            Gesture::Press => ("press", &[][..], None),
            Gesture::Toggle(is_on) => ("press", &[][..], Some(is_on(board))),
        };
        ToolView { name: self.name, help: self.help, gesture, prompts, on }
    }
}

/// Finds the tool that `edit` names, checks the edit's cells, and applies the tool to `board`.
pub(super) fn apply_edit<B: EditableBoard>(board: &mut B, edit: Edit) -> Result<()> {
    let Edit { tool_name, cells } = edit;
    let is_requested = |name: &str| name.eq_ignore_ascii_case(tool_name);
    if let Some(&(_, width_change, height_change)) =
        RESIZE_TOOLS.iter().find(|(name, ..)| is_requested(name))
    {
        return board.resize(width_change, height_change);
    }
    let Some(tool) = B::TOOLS.iter().find(|tool| is_requested(tool.name)) else {
        return Err(Error::option("tool", format!("is not a tool of {}", B::Position::NAME)));
    };
    let expected_count = match tool.gesture {
        Gesture::Stroke => cells.len().max(1),
        Gesture::Picks(prompts) => prompts.len(),
        Gesture::Press | Gesture::Toggle(_) => 0,
    };
    check_cells(cells, expected_count, board.editable_cells())?;
    (tool.apply)(board, cells)
}

fn check_cells(cells: &[Point], expected_count: usize, editable_cells: Vec<Point>) -> Result<()> {
    require_option!(
        "cells",
        cells.len() == expected_count,
        "must hold {expected_count} for this tool, not {}",
        cells.len()
    );
    let editable_cells = FxHashSet::from_iter(editable_cells);
    let are_editable = cells.iter().all(|cell| editable_cells.contains(cell));
    require_option!("cells", are_editable, "must be on the board");
    Ok(())
}
