//! Draws a board, its goal and its rules.

use super::{Klotski, Target, pieces_of};
use crate::model::{Colour, Drawing, Figure, Mover, Shape};
use crate::util::bits::Mask;

const PALETTE: [Colour; 6] =
    [Colour::YELLOW, Colour::BLUE, Colour::GREEN, Colour::PURPLE, Colour::ORANGE, Colour::TEAL];

pub fn draw_position(position: &Klotski, focus: Option<Mover>) -> Drawing {
    let (board, targets) = (position.board(), position.targets());
    let (grid, layout) = (board.grid, board.unpack_wide_layout(position.layout));
    let mut figures = vec![
        Figure::new(
            Shape::Tile,
            grid.cell_coordinates(grid.open & !board.doors),
            Colour::FLOOR,
            '.',
        ),
        Figure::new(Shape::Tile, grid.cell_coordinates(grid.closed_cells()), Colour::DARK, '#'),
    ];
    figures.extend(grid.cell_coordinates(board.doors).map(draw_door));
    for &Target { anchor, label } in &targets {
        let cells = grid.cell_coordinates(position.cells_at(label, anchor));
        let target = Figure::new(Shape::Target, cells, Colour::RED, '_').with_goal(true);
        figures.push(Figure {
            label: (targets.len() > 1).then(|| char::from(label).into()),
            ..target
        });
    }
    for (label, cells) in pieces_of(&position.labels) {
        let kind = &board.kinds[board.get_piece(&layout, cells.first_cell()).kind];
        let colour = colour_of(label, kind.goals != 0);
        let is_straight = |axis: fn((usize, usize)) -> usize| {
            grid.cell_coordinates(kind.outline).all(|cell| axis(cell) == 0)
        };
        let on_rails = board.rails && is_straight(|(x, _)| x) != is_straight(|(_, y)| y);
        let piece = Figure::new(Shape::Block, grid.cell_coordinates(cells), colour, label.into())
            .with_label()
            .with_goal(kind.goals != 0);
        figures.push(Figure {
            on_rails,
            ..piece.with_focus(focus == Some(Mover::Label(label.into())))
        });
    }
    Drawing { figures, note: position.rule_lines().join("; "), ..Drawing::default() }
}

/// Returns a piece's colour. It depends on the label, so it is stable across moves and
/// distinguishes pieces of one shape.
pub fn colour_of(label: u8, is_goal_piece: bool) -> Colour {
    let shade = 10 + 25 * (label / 6 % 2);
    if is_goal_piece { Colour::RED } else { PALETTE[usize::from(label % 6)].lighten(shade) }
}

/// Returns the figure of a door on `cell`.
pub fn draw_door(cell: (usize, usize)) -> Figure {
    Figure::new(Shape::Tile, [cell], Colour::RED.lighten(70), '=').with_label()
}
