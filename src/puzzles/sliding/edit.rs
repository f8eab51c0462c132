//! The editor's tools for sliding-block puzzles.

use std::fmt;

use super::setup::Setup;
use super::{Klotski, LABELS, drawing};
use crate::error::{Result, position_error, require};
use crate::model::editor::{Canvas, EditableBoard, Gesture, Point, Tool};
use crate::model::{Colour, Drawing, Figure, Shape, text};
use crate::puzzles::grid::Grid;

const EMPTY: u8 = Setup::EMPTY;
const WALL: u8 = Setup::WALL;

/// A sliding-block board that is being edited.
pub struct KlotskiEditor {
    board: Canvas,
    /// The goal pieces at their destinations. It has the size of `board`, and no walls.
    goal: Canvas,
    rails: bool,
    doors: Vec<Point>,
    /// The labels of each group of interchangeable pieces.
    alike: Vec<Vec<u8>>,
}

impl EditableBoard for KlotskiEditor {
    type Position = Klotski;
    const TOOLS: &'static [Tool<Self>] = &[
        Tool {
            name: "Move",
            help: "Drag a piece to any free cells.",
            gesture: Gesture::Picks(&["Pick a piece.", "Pick its new cell."]),
            apply: |editor, cells| editor.move_piece(cells[0], cells[1]),
        },
        Tool {
            name: "Piece",
            help: "Drag over the cells of a new piece, or from a piece to make it larger.",
            gesture: Gesture::Stroke,
            apply: Self::draw_piece,
        },
        Tool {
            name: "Goal",
            help: "Drag a piece to where it has to go. Repeat to remove its goal.",
            gesture: Gesture::Picks(&["Pick a piece.", "Pick where it has to go."]),
            apply: |editor, cells| editor.toggle_goal(cells[0], cells[1]),
        },
        Tool {
            name: "Wall",
            help: "Build walls. Start on one to remove them.",
            gesture: Gesture::Stroke,
            apply: |editor, cells| {
                editor.overwrite_cells(
                    cells,
                    if editor.board[cells[0]] == WALL { EMPTY } else { WALL },
                )
            },
        },
        Tool {
            name: "Door",
            help: "Mark cells that only goal pieces may cover. Start on one to remove them.",
            gesture: Gesture::Stroke,
            apply: Self::toggle_doors,
        },
        Tool {
            name: "Alike",
            help: "Let a piece meet the goal of another of its shape. Repeat to undo that.",
            gesture: Gesture::Picks(&["Pick a goal piece.", "Pick a piece of the same shape."]),
            apply: |editor, cells| editor.toggle_alike(cells[0], cells[1]),
        },
        Tool {
            name: "Erase",
            help: "Remove pieces and walls.",
            gesture: Gesture::Stroke,
            apply: |editor, cells| editor.overwrite_cells(cells, EMPTY),
        },
        Tool {
            name: "Rails",
            help: "Straight pieces move only along their length, as in Rush Hour.",
            gesture: Gesture::Toggle(|editor| editor.rails),
            apply: |editor, _| {
                editor.rails = !editor.rails;
                Ok(())
            },
        },
        Tool {
            name: "Clear",
            help: "Empty the board.",
            gesture: Gesture::Press,
            apply: |editor, _| {
                editor.doors.clear();
                editor.overwrite_cells(&editor.editable_cells(), EMPTY)
            },
        },
    ];

    fn from_position(position: &Klotski) -> Self {
        let Setup { width, cells, rails, doors, alike, .. } = position.setup();
        let goal_cells = position.goal_labels().map(|label| if label == 0 { EMPTY } else { label });
        let goal = Canvas { width, cells: goal_cells[..cells.len()].to_vec() };
        let doors = doors.into_iter().map(|(row, column)| (column, row)).collect();
        Self { board: Canvas { width, cells }, goal, rails, doors, alike }
    }

    fn parse_draft(text: &str) -> Result<Self> {
        let mut parts = text.split(';');
        let grids = parts.next().and_then(|grids| grids.split_once(':'));
        let (board, goal) =
            grids.ok_or_else(|| position_error!("the draft has no `:` before its goal"))?;
        let (board, mut goal) = (check_size(Canvas::parse(board)?)?, Canvas::parse(goal)?);
        require!(board.size() == goal.size(), "the draft's goal is not the size of its board");
        let is_valid = |&cell: &u8| !is_piece(cell) || text::is_label(cell);
        require!(
            board.cells.iter().chain(&goal.cells).all(is_valid),
            "the draft has an invalid label"
        );
        goal.replace_all(WALL, EMPTY);
        let mut editor = Self { board, goal, rails: false, doors: Vec::new(), alike: Vec::new() };
        for rule in parts {
            let invalid_rule = || {
                position_error!("the draft has an invalid rule, `{}`", text::format_excerpt(rule))
            };
            match rule.split_once(' ').unwrap_or((rule, "")) {
                ("rails", "") => editor.rails = true,
                ("door", cells) => {
                    let doors: Vec<(usize, usize)> =
                        text::parse_cells(cells).ok_or_else(invalid_rule)?;
                    editor.doors.extend(doors.into_iter().map(|(row, column)| (column, row)));
                }
                ("alike", labels) => editor.alike.push(labels.into()),
                _ => return Err(invalid_rule()),
            }
        }
        Ok(editor)
    }

    fn to_position(&self) -> Result<Klotski> {
        require!(self.has_goal(), "no piece has a goal yet");
        self.to_setup().build()
    }

    fn draw_incomplete(&self) -> Drawing {
        let mut figures = vec![
            Figure::new(Shape::Tile, self.editable_cells(), Colour::FLOOR, '.'),
            Figure::new(Shape::Tile, self.board.find_cells(WALL), Colour::DARK, '#'),
        ];
        figures.extend(
            self.doors.iter().filter(|&&door| self.is_open(door)).copied().map(drawing::draw_door),
        );
        for label in list_labels(&self.goal) {
            let target = Figure::new(Shape::Target, self.goal.find_cells(label), Colour::RED, '_');
            figures.push(target.with_goal(true));
        }
        for label in list_labels(&self.board) {
            let colour = drawing::colour_of(label, self.goal.contains(label));
            figures.push(
                Figure::new(Shape::Block, self.board.find_cells(label), colour, label.into())
                    .with_label()
                    .with_goal(self.goal.contains(label)),
            );
        }
        Drawing { figures, ..Drawing::default() }
    }

    fn editable_cells(&self) -> Vec<Point> {
        self.board.points().collect()
    }

    fn size(&self) -> (usize, usize) {
        self.board.size()
    }

    /// Removes each piece or goal that the new edge would cut.
    fn resize(&mut self, width_change: isize, height_change: isize) -> Result<()> {
        for canvas in [&mut self.board, &mut self.goal] {
            let mut resized = check_size(canvas.to_resized(width_change, height_change, EMPTY)?)?;
            for label in list_labels(canvas) {
                if resized.find_cells(label) != canvas.find_cells(label) {
                    resized.replace_all(label, EMPTY);
                }
            }
            *canvas = resized;
        }
        Ok(())
    }

    /// Removes goals and `alike` labels whose piece has another shape now, and doors under walls.
    fn normalize(&mut self) {
        for label in list_labels(&self.goal) {
            if get_shape(&self.goal, label) != get_shape(&self.board, label) {
                self.goal.replace_all(label, EMPTY);
            }
        }
        for group in &mut self.alike {
            let goal_label = group.iter().copied().find(|&label| self.goal.contains(label));
            let expected_shape = goal_label.map(|goal_label| get_shape(&self.board, goal_label));
            group.retain(|&label| Some(get_shape(&self.board, label)) == expected_shape);
        }
        self.alike.retain(|group| group.len() > 1);
        self.doors = self
            .editable_cells()
            .into_iter()
            .filter(|&cell| self.doors.contains(&cell) && self.is_open(cell))
            .collect();
    }
}

impl KlotskiEditor {
    fn has_goal(&self) -> bool {
        self.goal.cells.iter().copied().any(is_piece)
    }

    fn to_setup(&self) -> Setup {
        Setup {
            width: self.board.width,
            cells: self.board.cells.clone(),
            goal: self.has_goal().then(|| self.goal.cells.clone()),
            rails: self.rails,
            doors: self.doors.iter().map(|&(x, y)| (y, x)).collect(),
            alike: self.alike.clone(),
        }
    }

    /// Whether `point` is on the board and not a wall.
    fn is_open(&self, point: Point) -> bool {
        self.board.get(point).is_some_and(|cell| cell != WALL)
    }

    fn get_piece_label(&self, point: Point) -> Result<u8> {
        require!(is_piece(self.board[point]), "there is no piece there");
        Ok(self.board[point])
    }

    /// Writes `character` to `cells`, and removes every other piece that covered one of them.
    fn overwrite_cells(&mut self, cells: &[Point], character: u8) -> Result<()> {
        for &cell in cells {
            if is_piece(self.board[cell]) && self.board[cell] != character {
                self.board.replace_all(self.board[cell], EMPTY);
            }
            self.board[cell] = character;
        }
        Ok(())
    }

    /// Adds the cells of `stroke` to the piece that it starts on, or else to a new piece.
    fn draw_piece(&mut self, stroke: &[Point]) -> Result<()> {
        let label = match self.board[stroke[0]] {
            label if is_piece(label) => label,
            _ => self.board.find_unused_label(*LABELS, "piece")?,
        };
        self.overwrite_cells(stroke, label)?;
        if !is_connected(self.board.find_cells(label)) {
            // A drag skips cells when it is fast or diagonal.
            for pair in stroke.windows(2) {
                self.overwrite_cells(&list_rectangle_cells(pair[0], pair[1]), label)?;
            }
        }
        self.add_default_goal(label);
        Ok(())
    }

    /// If there is no goal, and `label` is the only 2x2 piece of a 4x5 board, makes the usual exit
    /// its goal.
    fn add_default_goal(&mut self, label: u8) {
        self.normalize();
        if !self.has_goal()
            && let Ok(position) = self.to_setup().build()
        {
            let default_goal = Self::from_position(&position).goal;
            if default_goal.contains(label) {
                self.goal = default_goal;
            }
        }
    }

    /// Returns the label of the piece on `from`, and its cells after the translation to `to`.
    fn translate_piece(&self, from: Point, to: Point) -> Result<(u8, Vec<Point>)> {
        let label = self.get_piece_label(from)?;
        let translate = |(x, y): Point| {
            let point = ((x + to.0).checked_sub(from.0)?, (y + to.1).checked_sub(from.1)?);
            self.is_open(point).then_some(point)
        };
        let cells: Option<Vec<Point>> =
            self.board.find_cells(label).into_iter().map(translate).collect();
        Ok((label, cells.ok_or_else(|| position_error!("the piece does not fit there"))?))
    }

    fn move_piece(&mut self, from: Point, to: Point) -> Result<()> {
        let (label, cells) = self.translate_piece(from, to)?;
        let is_free = |&cell: &Point| [EMPTY, label].contains(&self.board[cell]);
        require!(cells.iter().all(is_free), "another piece is in the way");
        self.board.replace_all(label, EMPTY);
        self.board.fill_cells(&cells, label);
        Ok(())
    }

    /// Sets the goal of the piece on `from` to `to`, or removes it if it is there already.
    fn toggle_goal(&mut self, from: Point, to: Point) -> Result<()> {
        let (label, cells) = self.translate_piece(from, to)?;
        let is_current_goal = self.goal.find_cells(label) == cells;
        self.goal.replace_all(label, EMPTY);
        if !is_current_goal {
            // A goal that this one overlaps changes shape, so `normalize` removes it.
            self.goal.fill_cells(&cells, label);
        }
        Ok(())
    }

    /// Adds doors on `cells`, or removes them if the first cell has one.
    fn toggle_doors(&mut self, cells: &[Point]) -> Result<()> {
        if self.doors.contains(&cells[0]) {
            self.doors.retain(|door| !cells.contains(door));
        } else {
            self.doors.extend(cells);
        }
        Ok(())
    }

    /// Adds the piece on `second` to the `alike` group of the piece on `first`, or removes it.
    fn toggle_alike(&mut self, first: Point, second: Point) -> Result<()> {
        let (goal_label, other) = (self.get_piece_label(first)?, self.get_piece_label(second)?);
        require!(self.goal.contains(goal_label), "the first piece needs a goal");
        let has_same_shape = goal_label != other
            && get_shape(&self.board, goal_label) == get_shape(&self.board, other);
        require!(has_same_shape, "the second piece must be another of the same shape");
        let were_alike =
            self.alike.iter().any(|group| group.contains(&goal_label) && group.contains(&other));
        self.alike.iter_mut().for_each(|group| group.retain(|&label| label != other));
        match self.alike.iter_mut().find(|group| group.contains(&goal_label)) {
            _ if were_alike => {}
            Some(group) => group.push(other),
            None => self.alike.push(vec![goal_label, other]),
        }
        Ok(())
    }
}

/// Returns `canvas` if a board of its size is supported.
fn check_size(canvas: Canvas) -> Result<Canvas> {
    let (width, height) = canvas.size();
    Grid::<u128>::with_size(width, height).map(|_| canvas)
}

fn is_piece(cell: u8) -> bool {
    cell != EMPTY && cell != WALL
}

/// Lists the distinct piece labels on `canvas`.
fn list_labels(canvas: &Canvas) -> Vec<u8> {
    (0..=u8::MAX).filter(|&label| is_piece(label) && canvas.contains(label)).collect()
}

/// Returns the offset of each cell of a piece from its first. Negative offsets wrap around.
fn get_shape(canvas: &Canvas, label: u8) -> Vec<Point> {
    let cells = canvas.find_cells(label);
    cells.iter().map(|&(x, y)| (x.wrapping_sub(cells[0].0), y - cells[0].1)).collect()
}

/// Whether `cells`, which is not empty, is one region of cells that share edges.
fn is_connected(mut cells: Vec<Point>) -> bool {
    let mut frontier = Vec::from_iter(cells.pop());
    while let Some((x, y)) = frontier.pop() {
        frontier.extend(cells.extract_if(.., |cell| cell.0.abs_diff(x) + cell.1.abs_diff(y) == 1));
    }
    cells.is_empty()
}

/// Lists the cells of the rectangle that has the opposite corners `a` and `b`.
fn list_rectangle_cells(a: Point, b: Point) -> Vec<Point> {
    let (columns, rows) = (a.0.min(b.0)..=a.0.max(b.0), a.1.min(b.1)..=a.1.max(b.1));
    rows.flat_map(|y| columns.clone().map(move |x| (x, y))).collect()
}

impl fmt::Display for KlotskiEditor {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}{}", self.board, self.goal, if self.rails { ";rails" } else { "" })?;
        if !self.doors.is_empty() {
            out.write_str(";door")?;
            self.doors.iter().try_for_each(|(x, y)| write!(out, " {y},{x}"))?;
        }
        self.alike.iter().try_for_each(|group| write!(out, ";alike {}", group.escape_ascii()))
    }
}
