//! Explains why a layout is unsolvable.

use super::layout::Layout;
use super::{Klotski, numbered};
use crate::model::Reachable;
use crate::model::text::format_list;
use crate::util::bits::Mask;

/// Returns one sentence for each reason why `position` is unsolvable, given the layouts that it can
/// reach.
pub fn find_obstacles(position: &Klotski, reachable: Reachable<'_, Layout>) -> Vec<String> {
    let (board, start) = (position.board(), position.board().unpack_wide_layout(position.layout));
    let goal_kinds = board.goal_kinds().count();
    let (mut fixed, mut visited) = (start.anchors(), vec![0u128; goal_kinds]);
    let is_complete = reachable(&mut |state| {
        let layout = board.unpack_wide_layout(state);
        fixed &= !layout
            .planes
            .iter()
            .zip(start.planes)
            .fold(0, |changed, (current, initial)| changed | current ^ initial);
        visited
            .iter_mut()
            .enumerate()
            .for_each(|(kind, anchors)| *anchors |= layout.anchors_of(kind));
    });
    let mut obstacles = Vec::new();
    if numbered::has_odd_parity(board, position.layout) {
        let parity_message =
            "With the gap in its place, the tiles are always an odd number of swaps from the goal.";
        obstacles.push(parity_message.into());
    }
    if !is_complete || fixed == start.anchors() {
        return obstacles;
    }
    if fixed != 0 {
        obstacles.push(format!("{} can never move.", format_pieces(position, fixed)));
    }
    let mut every_goal_is_met = true;
    for target in position.targets() {
        let piece = position.labels.iter().position(|&label| label == target.label).unwrap_or(0);
        let kind = board.get_piece(&start, piece).kind;
        every_goal_is_met &= visited[kind].contains(target.anchor);
        if !visited[kind].contains(target.anchor) && start.anchors_of(kind) & !fixed != 0 {
            let covered = visited[kind]
                .cells()
                .fold(0, |all, anchor| all | board.get_piece_cells::<u128>(kind, anchor));
            let limit =
                format_boundary(position, covered, board.get_piece_cells(kind, target.anchor));
            let obstacle = format!(
                "{} can never get {limit}.",
                format_pieces(position, start.anchors_of(kind))
            );
            obstacles.extend((!obstacles.contains(&obstacle)).then_some(obstacle));
        }
    }
    if every_goal_is_met {
        obstacles.push("Each goal can be met, but never all at once.".into());
    }
    obstacles
}

/// Formats the pieces at `anchors` as "Piece A" or "Pieces A and B".
fn format_pieces(position: &Klotski, anchors: u128) -> String {
    let labels = format_list(anchors.cells().map(|anchor| char::from(position.labels[anchor])));
    format!("{} {labels}", if anchors.count_cells() == 1 { "Piece" } else { "Pieces" })
}

/// Describes the row or column that separates `covered`, all the cells that a piece can reach, from
/// its `goal` cells.
fn format_boundary(position: &Klotski, covered: u128, goal: u128) -> String {
    let bounds = |cells: u128| {
        let corners = |[left, right, top, bottom]: [usize; 4], (x, y): (usize, usize)| {
            [left.min(x), right.max(x), top.min(y), bottom.max(y)]
        };
        position.board().grid.cell_coordinates(cells).fold([usize::MAX, 0, usize::MAX, 0], corners)
    };
    let ([left, right, top, bottom], goal) = (bounds(covered), bounds(goal));
    match () {
        _ if goal[3] > bottom => format!("below row {bottom} (from 0)"),
        _ if goal[2] < top => format!("above row {top} (from 0)"),
        _ if goal[1] > right => format!("right of column {right} (from 0)"),
        _ if goal[0] < left => format!("left of column {left} (from 0)"),
        _ => "onto its goal".into(),
    }
}
