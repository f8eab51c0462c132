//! The board, its positions, and the move generator.
//!
//! Cell (row, column) is bit `(width + 1) * row + column` of a mask. The padding bit after each row
//! is never a cell, so no shift carries a piece from one edge of the board to the other. A piece's
//! *anchor* is its first cell.

use crate::catalog::layout::Layout;
use crate::catalog::orientation::Orientation;
use crate::util::bits::set_bits;

/// Pieces on a board. They have no labels, so pieces of one shape are interchangeable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Position {
    pub occupied: u32,
    /// The cells that are in one piece with their right neighbour.
    right_joins: u32,
    /// The cells that are in one piece with the cell below.
    down_joins: u32,
    /// The goal piece's cells, or 0 before one is chosen.
    pub goal_piece: u32,
}

/// An [`Orientation`] as tables.
pub(super) struct Transform {
    orientation: Orientation,
    /// The image of each value of each byte of a mask.
    byte_images: [[u32; 256]; 4],
}

impl Transform {
    #[inline(always)]
    pub fn map_cells(&self, cells: u32) -> u32 {
        let bytes = cells.to_le_bytes().into_iter().zip(&self.byte_images);
        bytes.fold(0, |image, (byte, images)| image | images[usize::from(byte)])
    }

    /// The cell that maps to the one cell of `image`.
    pub fn find_preimage(&self, image: u32) -> u32 {
        (0..32).map(|cell| 1 << cell).find(|&cell| self.map_cells(cell) == image).unwrap_or(0)
    }
}

pub(super) struct Board {
    pub width: usize,
    /// The difference between the numbers of a cell and of the cell below it.
    pub stride: usize,
    pub cells: u32,
    /// The board's symmetries, the identity first: eight if it is square, and otherwise four.
    pub transforms: Vec<Transform>,
}

impl Board {
    /// The index in a square board's `transforms` of the reflection in the main diagonal.
    pub const TRANSPOSITION: usize = 4;

    pub fn new(width: usize, height: usize) -> Self {
        let stride = width + 1;
        let cells: u32 = (0..height).map(|row| ((1 << width) - 1) << (stride * row)).sum();
        let build_transform = |&orientation: &Orientation| {
            let map_cell = |cell: usize| {
                let (row, column) =
                    orientation.map_cell((width, height), (cell / stride, cell % stride));
                1 << (stride * row + column)
            };
            let map_cells = |mask: u64| set_bits(mask & u64::from(cells)).map(map_cell).sum();
            let byte_images = [0, 8, 16, 24]
                .map(|shift| std::array::from_fn(|byte| map_cells((byte as u64) << shift)));
            Transform { orientation, byte_images }
        };
        let orientations = &Orientation::ALL[..if width == height { 8 } else { 4 }];
        Self {
            width,
            stride,
            cells,
            transforms: orientations.iter().map(build_transform).collect(),
        }
    }

    /// The bottom-right cell, which the goal piece must cover.
    #[inline(always)]
    pub fn get_goal_cell(&self) -> u32 {
        1 << self.cells.ilog2()
    }

    /// `cells` with their neighbours, which may be off the board.
    #[inline(always)]
    pub fn dilate_mask(&self, cells: u32) -> u32 {
        cells | cells << 1 | cells >> 1 | cells << self.stride | cells >> self.stride
    }

    /// Adds `piece` to `position`, or removes it if it is there.
    #[inline(always)]
    pub fn toggle_piece(&self, mut position: Position, piece: u32) -> Position {
        position.occupied ^= piece;
        position.right_joins ^= piece & piece >> 1;
        position.down_joins ^= piece & piece >> self.stride;
        position
    }

    /// The cells of all the pieces that cover any of `cells`.
    #[inline(always)]
    pub fn find_piece(&self, position: &Position, cells: u32) -> u32 {
        let Position { right_joins, down_joins, .. } = *position;
        let mut piece = cells;
        loop {
            let horizontal = (piece & right_joins) << 1 | piece >> 1 & right_joins;
            let vertical = (piece & down_joins) << self.stride | piece >> self.stride & down_joins;
            if (horizontal | vertical) & !piece == 0 {
                return piece;
            }
            piece |= horizontal | vertical;
        }
    }

    /// The pieces that cover any of `cells`.
    #[inline(always)]
    pub fn list_pieces(&self, position: Position, cells: u32) -> impl Iterator<Item = u32> {
        let mut remaining = cells & position.occupied;
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let cell = (remaining != 0).then_some(remaining & remaining.wrapping_neg())?;
                let piece = self.find_piece(&position, cell);
                remaining &= !piece;
                Some(piece)
            },
        )
    }

    /// The move generator: the anchors to which `piece` can move, along any path through `empty`.
    #[inline(always)]
    pub fn find_destinations(&self, piece: u32, empty: u32) -> u32 {
        let anchor = piece.trailing_zeros();
        let open = empty | piece;
        let offsets = set_bits(u64::from(piece >> anchor));
        let fitting_anchors = offsets.fold(open, |anchors, offset| anchors & open >> offset);
        let mut reached = 1 << anchor;
        loop {
            let dilated = self.dilate_mask(reached) & fitting_anchors;
            if dilated == reached {
                return reached ^ 1 << anchor;
            }
            reached = dilated;
        }
    }

    /// The position after `piece` moves to `anchor`.
    #[inline(always)]
    pub fn move_piece(&self, position: Position, piece: u32, anchor: usize) -> Position {
        let moved = piece >> piece.trailing_zeros() << anchor;
        let mut position = self.toggle_piece(self.toggle_piece(position, piece), moved);
        position.goal_piece =
            if position.goal_piece == piece { moved } else { position.goal_piece };
        position
    }

    /// Calls `visit` with each position that is one move from `position`, and the cells of the
    /// piece that moved. The piece on `fixed_cells`, if any, stays where it is.
    #[inline(always)]
    pub fn for_each_successor(
        &self,
        position: Position,
        fixed_cells: u32,
        mut visit: impl FnMut(Position, u32),
    ) {
        let empty = self.cells & !position.occupied;
        for piece in self.list_pieces(position, self.dilate_mask(empty) & !fixed_cells) {
            for anchor in set_bits(self.find_destinations(piece, empty).into()) {
                let moved = piece >> piece.trailing_zeros() << anchor;
                visit(self.move_piece(position, piece, anchor), moved);
            }
        }
    }

    #[inline(always)]
    pub fn transform_position(&self, transform: &Transform, position: Position) -> Position {
        let Orientation { transposes, reverses_rows, reverses_columns } = transform.orientation;
        let Position { occupied, mut right_joins, mut down_joins, goal_piece } = position;
        if transposes {
            (right_joins, down_joins) = (down_joins, right_joins);
        }
        // A join is stored at the first of its two cells, which a reversal makes the second.
        Position {
            occupied: transform.map_cells(occupied),
            right_joins: transform.map_cells(right_joins) >> usize::from(reverses_columns),
            down_joins: transform.map_cells(down_joins)
                >> (usize::from(reverses_rows) * self.stride),
            goal_piece: transform.map_cells(goal_piece),
        }
    }

    pub fn encode_layout(&self, position: Position) -> Layout {
        let remove_padding = |piece: u32| {
            set_bits(piece.into()).map(|cell| 1 << (cell - cell / self.stride)).sum::<u64>()
        };
        let others = self.list_pieces(position, !position.goal_piece);
        let pieces = [position.goal_piece].into_iter().chain(others).map(remove_padding);
        Layout::from_pieces(self.width, &pieces.collect::<Vec<_>>())
    }
}

impl Position {
    /// A number that sorts as positions do.
    #[inline(always)]
    pub fn to_key(self) -> u128 {
        let fields = [self.occupied, self.right_joins, self.down_joins, self.goal_piece];
        fields.iter().fold(0, |key, &field| key << 32 | u128::from(field))
    }
}
