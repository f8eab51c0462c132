//! A sliding-block puzzle as plain data, and its validation.

use std::sync::Arc;

use super::board::{BIG, Board, STANDARD_GOAL, STANDARD_GRID, STANDARD_SHAPES, compute_outline};
use super::{Klotski, Labels, MAX_CELLS, Target, pieces_of};
use crate::error::{Result, position_error, require};
use crate::model::Direction;
use crate::model::text::format_cell;
use crate::puzzles::grid::{Grid, find_label, flood_fill};
use crate::util::bits::Mask;

/// A parsed puzzle that has not been validated.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Setup {
    pub width: usize,
    /// Each cell in row-major order: a label, [`Self::EMPTY`] or [`Self::WALL`].
    pub cells: Vec<u8>,
    /// The goal grid, in the format of `cells`. `None` means the standard goal of the 4x5 board.
    pub goal: Option<Vec<u8>>,
    /// Whether a straight piece of two or more cells moves only along its length.
    pub rails: bool,
    /// The row and column of each cell that only goal pieces, and pieces alike to one, may cover.
    pub doors: Vec<(usize, usize)>,
    /// The labels of each group of interchangeable pieces: any of them satisfies the goal of
    /// another.
    pub alike: Vec<Vec<u8>>,
}

impl Setup {
    pub const EMPTY: u8 = b'.';
    pub const WALL: u8 = b'#';

    /// Validates the setup, and converts it to a position.
    pub fn build(&self) -> Result<Klotski> {
        let mut grid = Grid::<u128>::with_size(self.width, self.cells.len() / self.width.max(1))?;
        grid.open =
            u128::from_cells((0..grid.cell_count()).filter(|&cell| self.cells[cell] != Self::WALL));
        let labels = extract_labels(&self.cells);
        pieces_of(&labels).try_for_each(|(label, cells)| check_connected(grid, label, cells))?;
        let targets = match &self.goal {
            Some(goal) => parse_targets(grid, &labels, &extract_labels(goal))?,
            None => vec![get_default_target(grid, &labels)?],
        };
        let groups = self.resolve_alike_groups(grid, &labels)?;
        let doors = self.door_cells(grid)?;

        let mut pieces = Vec::new();
        for (label, cells) in pieces_of(&labels) {
            let group = groups.iter().find(|group| group.contains(&label));
            let is_target_of_piece = |target: &&Target| {
                target.label == label || group.is_some_and(|group| group.contains(&target.label))
            };
            let goals = u128::from_cells(
                targets.iter().filter(is_target_of_piece).map(|target| target.anchor),
            );
            require!(
                goals != 0 || cells & doors == 0,
                "piece `{}` is on the door at {}, which only goal pieces may cover",
                char::from(label),
                grid.format_cell((cells & doors).first_cell())
            );
            pieces.push((cells, goals));
        }
        if !self.rails
            && doors == 0
            && let Some(standard) = as_standard(grid, &labels, &targets, pieces.len())
        {
            return Ok(standard);
        }
        let (board, layout) = Board::without_pieces(grid, self.rails, doors).with_pieces(pieces)?;
        let mut position =
            Klotski { board: Some(Arc::new(board)), labels, layout, typed_targets: None };
        if position.targets() != targets {
            position.typed_targets = Some(Arc::new(targets));
        }
        Ok(position)
    }

    /// Returns the doors as a mask. Fails if one is not on an open cell.
    fn door_cells(&self, grid: Grid<u128>) -> Result<u128> {
        let cell = |&(row, column): &(usize, usize)| {
            let is_open = row < grid.height
                && column < grid.width
                && grid.open.contains(row * grid.width + column);
            require!(
                is_open,
                "the door at {} is on a wall or off the board",
                format_cell(row, column)
            );
            Ok(row * grid.width + column)
        };
        self.doors.iter().map(cell).collect::<Result<Vec<_>>>().map(u128::from_cells)
    }

    /// Validates the `alike` groups, and returns them with the labels that the board uses.
    fn resolve_alike_groups(&self, grid: Grid<u128>, labels: &Labels) -> Result<Vec<Vec<u8>>> {
        let shape = |label| compute_outline(grid, find_label(labels, label));
        let mut groups: Vec<Vec<u8>> = Vec::new();
        for typed in &self.alike {
            let group = typed.iter().map(|&label| resolve_label(labels, label, "`alike`"));
            let group = group.collect::<Result<Vec<u8>>>()?;
            for &label in &group {
                let (name, first) = (char::from(label), char::from(group[0]));
                require!(
                    shape(label) == shape(group[0]),
                    "`{first}` and `{name}` differ in shape, so they cannot be alike"
                );
                require!(
                    !groups.concat().contains(&label),
                    "`{name}` is in two `alike` rules: make them one"
                );
            }
            groups.push(group);
        }
        Ok(groups)
    }
}

impl Klotski {
    /// Converts the position to a [`Setup`]. Its `goal` is `None` on the standard board.
    pub(super) fn setup(&self) -> Setup {
        let board = self.board();
        let cells = |labels: &Labels| {
            let get_symbol = |cell: usize| match labels[cell] {
                0 if board.grid.open.contains(cell) => Setup::EMPTY,
                0 => Setup::WALL,
                label => label,
            };
            (0..board.grid.cell_count()).map(get_symbol).collect()
        };
        let groups = 0..board.goal_kinds().count();
        Setup {
            width: board.grid.width,
            cells: cells(&self.labels),
            goal: self.board.is_some().then(|| cells(&self.goal_labels())),
            rails: board.rails,
            doors: board.grid.cell_coordinates(board.doors).map(|(x, y)| (y, x)).collect(),
            alike: groups
                .map(|kind| self.labels_of(kind))
                .filter(|group| group.len() > 1)
                .collect(),
        }
    }
}

/// Returns the label on each cell, with 0 for empty cells and walls.
fn extract_labels(cells: &[u8]) -> Labels {
    let mut labels = [0; MAX_CELLS];
    for (label, &cell) in labels.iter_mut().zip(cells) {
        *label = if cell == Setup::EMPTY || cell == Setup::WALL { 0 } else { cell };
    }
    labels
}

/// Fails unless `cells`, which have `label`, are orthogonally connected.
fn check_connected(grid: Grid<u128>, label: u8, cells: u128) -> Result<()> {
    let neighbours =
        |cell| Direction::ALL.into_iter().filter_map(move |to| grid.find_neighbour(cell, to));
    let connected = flood_fill(u128::from_cell(cells.first_cell()), |from| {
        u128::from_cells(from.cells().flat_map(neighbours)) & cells
    });
    require!(
        connected == cells,
        "`{}` is on cells that do not touch, {} and {}: give each piece its own label",
        char::from(label),
        grid.format_cell(cells.first_cell()),
        grid.format_cell((cells ^ connected).first_cell())
    );
    Ok(())
}

/// Returns the board's label that matches `typed`, ignoring case unless the board uses both cases.
/// `source` names the input in the error message.
fn resolve_label(labels: &Labels, typed: u8, source: &str) -> Result<u8> {
    let cases = [typed, typed.to_ascii_uppercase(), typed.to_ascii_lowercase()];
    let label = cases.into_iter().find(|&label| label != 0 && labels.contains(&label));
    label.ok_or_else(|| {
        position_error!("{source} has a piece `{}`, and the board has none", char::from(typed))
    })
}

/// Returns the targets in the `goal` grid. Fails unless each matches a piece of the board.
fn parse_targets(grid: Grid<u128>, labels: &Labels, goal: &Labels) -> Result<Vec<Target>> {
    let mut targets: Vec<Target> = Vec::new();
    for (typed, cells) in pieces_of(goal) {
        let (label, name) = (resolve_label(labels, typed, "the goal")?, char::from(typed));
        let has_same_shape =
            compute_outline(grid, find_label(labels, label)) == compute_outline(grid, cells);
        require!(
            has_same_shape,
            "piece `{name}` has one shape on the board and another in the goal"
        );
        require!(cells & !grid.open == 0, "the goal puts piece `{name}` on a wall");
        require!(
            targets.iter().all(|target| target.label != label),
            "the goal shows piece `{name}` twice"
        );
        targets.push(Target { anchor: cells.first_cell(), label });
    }
    require!(!targets.is_empty(), "the goal after `:` shows no piece");
    Ok(targets)
}

/// Returns the standard goal, for a 4x5 board with one 2x2 piece and no goal grid.
fn get_default_target(grid: Grid<u128>, labels: &Labels) -> Result<Target> {
    const HINT: &str = "give the goal after a `:` as a second grid";
    let (Grid { width, height, .. }, big) = (grid, u128::from(STANDARD_SHAPES[BIG]));
    require!(
        (width, height) == (STANDARD_GRID.width, STANDARD_GRID.height),
        "the board is {width}x{height}, not 4x5; for another size, {HINT}"
    );
    let big_pieces: Vec<_> =
        pieces_of(labels).filter(|&(_, cells)| compute_outline(grid, cells) == big).collect();
    require!(
        big_pieces.len() == 1,
        "there are {} 2x2 pieces, not one; for other puzzles, {HINT}",
        big_pieces.len()
    );
    require!(big << STANDARD_GOAL & !grid.open == 0, "a wall covers the usual exit; {HINT}");
    Ok(Target { anchor: STANDARD_GOAL, label: big_pieces[0].0 })
}

/// Returns the position on the standard board, if its grid, pieces and goal are all standard.
fn as_standard(
    grid: Grid<u128>,
    labels: &Labels,
    targets: &[Target],
    pieces: usize,
) -> Option<Klotski> {
    let &[Target { anchor: STANDARD_GOAL, label }] = targets else { return None };
    let standard = (grid == STANDARD_GRID.to_wide())
        .then(|| Klotski::new_standard(labels.first_chunk()?, pieces as u32))??;
    (labels[standard.layout.anchors_of(BIG).first_cell()] == label).then_some(standard)
}
