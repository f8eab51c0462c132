//! Makes another layout of the same pieces a position's goal.

use std::collections::BTreeMap;

use super::board::compute_outline;
use super::setup::Setup;
use super::{Klotski, pieces_of};
use crate::error::{Error, Result, require_option};
use crate::model::Puzzle;
use crate::util::bits::Mask;

/// `position` with the layout in `text` as its goal. Pieces of one shape are interchangeable, so
/// the layout's labels, and any goal that it has, do not matter.
pub fn replace_goal(position: &Klotski, text: &str) -> Result<Klotski> {
    let target = parse_layout(text)?;
    require_option!(
        "to",
        position.board().doors == 0,
        "does not apply to a board with doors: every piece would become a goal piece, and pass them"
    );
    let is_same_board = target.board().grid == position.board().grid;
    require_option!("to", is_same_board, "has another board: its size or its walls differ");

    let (pieces, target_pieces) = (group_by_shape(position), group_by_shape(&target));
    let count_pieces = |groups: &PiecesByShape| {
        Vec::from_iter(groups.iter().map(|(&shape, group)| (shape, group.len())))
    };
    let is_same_set = count_pieces(&pieces) == count_pieces(&target_pieces);
    require_option!("to", is_same_set, "has other pieces: their shapes or their numbers differ");

    let setup = position.setup();
    let clear_cell = |&cell: &u8| if cell == Setup::WALL { cell } else { Setup::EMPTY };
    let mut goal = Vec::from_iter(setup.cells.iter().map(clear_cell));
    let pairs = pieces.values().flatten().zip(target_pieces.values().flatten());
    for (&(label, _), &(_, target_cells)) in pairs {
        target_cells.cells().for_each(|cell| goal[cell] = label);
    }
    let list_labels = |group: &Vec<(u8, u128)>| group.iter().map(|&(label, _)| label).collect();
    let alike = pieces.values().filter(|group| group.len() > 1).map(list_labels).collect();
    Setup { goal: Some(goal), alike, ..setup }.build()
}

/// Parses a layout, which unlike a position needs no goal.
fn parse_layout(text: &str) -> Result<Klotski> {
    let with_itself_as_goal = || Klotski::parse(&format!("{0}\n:\n{0}", text.trim_end()));
    let layout = Klotski::parse(text).or_else(|error| with_itself_as_goal().map_err(|_| error));
    layout.map_err(|error| Error::option("to", format!("is not a layout: {error}")))
}

/// For each shape's outline, the label and the cells of each piece with that shape.
type PiecesByShape = BTreeMap<u128, Vec<(u8, u128)>>;

fn group_by_shape(position: &Klotski) -> PiecesByShape {
    let mut groups = PiecesByShape::new();
    for (label, cells) in pieces_of(&position.labels) {
        groups
            .entry(compute_outline(position.board().grid, cells))
            .or_default()
            .push((label, cells));
    }
    groups
}
