//! A position's drawing, pieces and legal moves. None of it needs a table, so a board can be played
//! while its table is being built, or when the table would be too large.

use serde::Serialize;

use super::drawing::DrawingJson;
use crate::error::{Error, Result};
use crate::model::{Direction, Drawing, Metric, Move, Mover, Point, Puzzle, Rules, Shape};
use crate::registry::AnyPosition;

/// Everything that a front end needs to draw a position and move its pieces.
#[derive(Debug, Serialize)]
pub struct BoardJson {
    position: String,
    native: String,
    solved: bool,
    drawing: DrawingJson,
    pieces: Vec<PieceJson>,
    moves: Vec<MovePathJson>,
}

#[derive(Debug, Serialize)]
struct PieceJson {
    /// Its label, or else `same` or `other`.
    id: String,
    name: Option<&'static str>,
    cells: Vec<Point>,
}

/// A legal move, with the path of its piece.
#[derive(Debug, Serialize)]
struct MovePathJson {
    r#move: Move,
    words: String,
    piece: String,
    directions: Vec<String>,
    /// The piece's cells after each direction.
    path: Vec<Vec<Point>>,
    /// The cells that the player selects to make the move.
    target: Vec<Point>,
    /// The directions in which a further step would count as part of this move.
    continues: Vec<String>,
    position: String,
}

impl BoardJson {
    /// Describes `position`, with its legal moves in `metric`. A solved position has no moves.
    pub fn new(position: &AnyPosition, metric: Metric) -> Result<Self> {
        let (solved, moves) =
            dispatch!(AnyPosition, position, typed => trace_legal_moves(typed, metric))?;
        let describe_piece = |mover| PieceJson {
            id: format_piece_id(mover),
            name: position.piece_name(mover),
            cells: find_focused_cells(position.draw(Some(mover))),
        };
        Ok(Self {
            position: position.to_string(),
            native: position.to_native(),
            solved,
            drawing: position.draw(None).into(),
            pieces: position.movers().into_iter().map(describe_piece).collect(),
            moves,
        })
    }
}

/// Returns whether `position` is solved, and the path of each of its legal moves.
fn trace_legal_moves<P: Puzzle>(position: &P, metric: Metric) -> Result<(bool, Vec<MovePathJson>)> {
    let rules = position.rules(metric)?;
    if rules.is_goal(position.state()) {
        return Ok((true, Vec::new()));
    }
    let (mut legal_moves, mut paths) = (Vec::new(), Vec::new());
    rules.successors(position.state(), |played, _| legal_moves.push(played));
    for played in legal_moves {
        paths.push(trace_move(position, &rules, metric, position.spell(&rules, played))?);
    }
    Ok((false, paths))
}

/// Plays a legal move from `start` one step at a time, and records the cells of its piece.
fn trace_move<P: Puzzle>(
    start: &P,
    rules: &P::Rules,
    metric: Metric,
    played: Move,
) -> Result<MovePathJson> {
    let mut position = start.clone();
    let (mut path, mut target, mut continues) = (Vec::new(), Vec::new(), Vec::new());
    for direction in played.route.steps() {
        let teleporter = position.find_teleporter(direction);
        position.step(rules, played.mover, direction).map_err(Error::Moves)?;
        let cells = find_focused_cells(position.draw(Some(played.mover.after_moving())));
        target = teleporter.map_or_else(|| cells.clone(), |cell| vec![cell]);
        path.push(cells);
    }
    if let Some(last) = played.route.steps().next_back() {
        continues = list_continuations(P::continues_move, metric, last);
    }
    Ok(MovePathJson {
        r#move: played,
        words: played.describe(start),
        piece: format_piece_id(played.mover),
        directions: played.route.steps().map(|direction| direction.to_string()).collect(),
        path,
        target,
        continues,
        position: position.to_string(),
    })
}

/// Names the directions in which a step after `last` is part of the same move.
pub(super) fn list_continuations(
    continues_move: fn(Metric, Direction, Direction) -> bool,
    metric: Metric,
    last: Direction,
) -> Vec<String> {
    let directions = Direction::ALL.into_iter().filter(|&next| continues_move(metric, last, next));
    directions.map(|direction| direction.to_string()).collect()
}

fn format_piece_id(mover: Mover) -> String {
    mover.label().unwrap_or_else(|| if mover == Mover::Other { "other" } else { "same" }.into())
}

/// Returns the cells of the focused figure. If there is none, the piece has left the board through
/// the target, so it returns the target's cells.
fn find_focused_cells(Drawing { mut figures, .. }: Drawing) -> Vec<Point> {
    let focused = figures.iter().position(|figure| figure.focus);
    let target = || figures.iter().position(|figure| figure.shape == Shape::Target);
    focused.or_else(target).map_or(Vec::new(), |index| figures.swap_remove(index).cells)
}
