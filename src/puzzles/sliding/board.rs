//! A sliding-block board: its walls, its piece kinds and its goal.

use std::sync::{Arc, LazyLock};

use super::layout::{Layout, MAX_WIDE_PIECES, PLANES, Piece, Width, by_width};
use crate::error::{Result, require};
use crate::model::Direction;
use crate::puzzles::grid::Grid;
use crate::util::bits::Mask;

pub const STANDARD_GRID: Grid = Grid::new_open(4, 5);
/// The goal anchor of the 2x2 piece.
pub const STANDARD_GOAL: usize = 13;
/// The shapes of the standard kinds, with the anchor at cell 0.
pub const STANDARD_SHAPES: [u64; 4] = [0x33, 0x03, 0x11, 0x01];
pub const BIG: usize = 0;
pub const HORIZONTAL: usize = 1;
pub const VERTICAL: usize = 2;
pub const SMALL: usize = 3;

pub const MAX_KINDS: usize = (1 << PLANES) - 1;

/// The 4x5 board, with any number of each standard piece.
pub static STANDARD: LazyLock<Arc<Board>> = LazyLock::new(|| {
    let mut board =
        Board { standard: true, ..Board::without_pieces(STANDARD_GRID.to_wide(), false, 0) };
    for (kind, shape) in STANDARD_SHAPES.into_iter().enumerate() {
        board.add_kind(shape.into(), u128::from(kind == BIG) << STANDARD_GOAL, 0);
    }
    Arc::new(board)
});

/// A board. Its masks have 128 bits, of which the code for smaller boards reads the low half.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub grid: Grid<u128>,
    /// Kinds with goals come first, ordered by their first goal. The rest are ordered by outline.
    pub kinds: Vec<Kind>,
    /// Whether a straight piece moves only along its length.
    pub rails: bool,
    /// The cells that only kinds with goals may cover.
    pub doors: u128,
    pub standard: bool,
    /// The anchors of the goal pieces in a solved layout, and no other pieces.
    pub goal: Layout<u128>,
}

/// A set of interchangeable pieces. A piece's position is its *anchor*: its first cell in row-major
/// order.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Kind {
    /// The cells, translated to the top-left corner. Equal shapes have equal outlines.
    pub outline: u128,
    /// The cells, with the anchor at 0.
    pub shape: u128,
    /// The anchors at which the piece fits on an empty board.
    pub anchors: u128,
    /// For each direction, the anchors from which a step stays within the board and obeys the
    /// rails.
    pub step_anchors: [u128; 4],
    /// The two directions in which it moves, if it is on rails.
    pub rail_directions: Option<[Direction; 2]>,
    /// For each direction, the first and the last cell that a step newly covers, as offsets from
    /// the new anchor.
    pub leading_cells: [[u8; 4]; 2],
    /// The anchors that pieces of this kind have to reach.
    pub goals: u128,
    /// The number of pieces, or 0 on the standard board, which allows any number.
    pub count: usize,
}

/// Returns `cells` translated to the top-left corner of `grid`.
pub fn compute_outline(grid: Grid<u128>, cells: u128) -> u128 {
    let left = grid.cell_coordinates(cells).map(|(x, _)| x).min().unwrap_or(0);
    cells >> (cells.first_cell() / grid.width * grid.width + left)
}

impl Board {
    /// Creates a board that has no piece kinds yet.
    pub fn without_pieces(grid: Grid<u128>, rails: bool, doors: u128) -> Self {
        Self { grid, kinds: Vec::new(), rails, doors, standard: false, goal: Layout::default() }
    }

    /// Adds `pieces`, each given as its cells and its kind's goal anchors. Returns the board and
    /// the state with those pieces.
    pub fn with_pieces(mut self, mut pieces: Vec<(u128, u128)>) -> Result<(Self, Layout)> {
        let grid = self.grid;
        let kind_of =
            |&(cells, goals): &(u128, u128)| (goals.first_cell(), compute_outline(grid, cells));
        let max_pieces = if self.is_wide() { MAX_WIDE_PIECES } else { 64 };
        require!(
            pieces.len() <= max_pieces,
            "the limit is {max_pieces} pieces on a board of this size"
        );
        pieces.sort_by_cached_key(kind_of);
        let mut layout = Layout::default();
        for same_kind in pieces.chunk_by(|a, b| kind_of(a) == kind_of(b)) {
            require!(
                self.kinds.len() < MAX_KINDS,
                "the limit is {MAX_KINDS} different kinds of piece"
            );
            same_kind.iter().for_each(|&(cells, _)| {
                layout.toggle_piece(self.kinds.len(), cells.first_cell(), cells)
            });
            self.add_kind(compute_outline(grid, same_kind[0].0), same_kind[0].1, same_kind.len());
        }
        let state = self.pack_wide_layout(layout);
        Ok((self, state))
    }

    /// Adds a kind of `count` pieces, and precomputes its masks.
    fn add_kind(&mut self, outline: u128, goals: u128, count: usize) {
        let grid = self.grid;
        let (right, bottom) =
            grid.cell_coordinates(outline).fold((0, 0), |a, b| (a.0.max(b.0), a.1.max(b.1)));
        // The cells on which the outline's top-left corner can lie, given a margin at each edge.
        let corners = |[top_margin, bottom_margin, left_margin, right_margin]: [usize; 4]| {
            let row = u128::cells_below(grid.width.saturating_sub(right + right_margin))
                & !u128::cells_below(left_margin);
            let rows = top_margin..grid.height.saturating_sub(bottom + bottom_margin);
            rows.fold(0, |corners, y| corners | row << (y * grid.width))
        };
        let anchor_offset = outline.first_cell();
        let allowed = if goals == 0 { grid.open & !self.doors } else { grid.open };
        let fitting = outline.cells().fold(corners([0; 4]), |fits, cell| fits & allowed >> cell);

        let rail_directions = match (self.rails, right, bottom) {
            (true, 0, 1..) => Some([Direction::Up, Direction::Down]),
            (true, 1.., 0) => Some([Direction::Left, Direction::Right]),
            _ => None,
        };
        let step_anchors = Direction::ALL.map(|to| {
            let margins = Direction::ALL.map(|edge| usize::from(edge == to));
            if rail_directions.is_some_and(|directions| !directions.contains(&to)) {
                0
            } else {
                corners(margins) << anchor_offset
            }
        });
        let unwalled = Grid { open: u128::MAX, ..grid };
        let leading = Direction::ALL.map(|to| {
            let is_leading = |&cell: &usize| {
                unwalled.find_neighbour(cell, to).is_none_or(|next| !outline.contains(next))
            };
            u128::from_cells(outline.cells().filter(is_leading)) >> anchor_offset
        });
        let leading_cells = [
            leading.map(|cells| cells.first_cell() as u8),
            leading.map(|cells| cells.ilog2() as u8),
        ];
        goals
            .cells()
            .for_each(|goal| self.goal.toggle_piece(self.kinds.len(), goal, u128::from_cell(goal)));
        let (shape, anchors) = (outline >> anchor_offset, fitting << anchor_offset);
        self.kinds.push(Kind {
            outline,
            shape,
            anchors,
            step_anchors,
            rail_directions,
            leading_cells,
            goals,
            count,
        });
    }

    /// Returns whether the board needs 128-bit masks.
    #[inline(always)]
    pub fn is_wide(&self) -> bool {
        self.grid.cell_count() > 64
    }

    /// Iterates over the kinds that have goals, which are a prefix of `kinds`.
    #[inline(always)]
    pub fn goal_kinds(&self) -> impl Iterator<Item = &Kind> {
        self.kinds.iter().take_while(|kind| kind.goals != 0)
    }

    /// Returns the number of open cells that no piece covers. Not valid for the standard board.
    pub fn empty_cells(&self) -> usize {
        let covered = self.kinds.iter().map(|kind| kind.count * kind.shape.count_cells());
        self.grid.open.count_cells() - covered.sum::<usize>()
    }

    /// Decodes `state` with 128-bit masks, for code that is not performance-critical.
    pub fn unpack_wide_layout(&self, state: Layout) -> Layout<u128> {
        by_width!(self, M => {
            let Layout { planes, occupied } = M::from_state(state, self);
            Layout { planes: planes.map(M::to_u128), occupied: occupied.to_u128() }
        })
    }

    /// Encodes a layout as a state: the inverse of
    /// [`unpack_wide_layout`](Self::unpack_wide_layout).
    pub fn pack_wide_layout(&self, Layout { planes, occupied }: Layout<u128>) -> Layout {
        by_width!(self, M => {
            let (planes, occupied) = (planes.map(M::truncate_from), M::truncate_from(occupied));
            M::to_state(Layout { planes, occupied })
        })
    }

    /// Returns the cells that a piece of `kind` covers at `anchor`.
    #[inline(always)]
    pub fn get_piece_cells<M: Mask>(&self, kind: usize, anchor: usize) -> M {
        M::truncate_from(self.kinds[kind].shape) << anchor
    }

    /// Returns the piece of `layout` that is anchored at `anchor`.
    #[inline(always)]
    pub fn get_piece<M: Mask>(&self, layout: &Layout<M>, anchor: usize) -> Piece<M> {
        let kind = layout.code_at(anchor) - 1;
        Piece { kind, anchor, cells: self.get_piece_cells(kind, anchor) }
    }

    /// Iterates over the pieces of `layout`, in the order of their anchors.
    #[inline(always)]
    pub fn list_pieces<M: Mask>(&self, layout: Layout<M>) -> impl Iterator<Item = Piece<M>> {
        layout.anchors().cells().map(
            #[inline(always)]
            move |anchor| self.get_piece(&layout, anchor),
        )
    }

    /// Returns the anchors at which `piece` would overlap no wall and no other piece.
    #[inline(always)]
    pub fn find_fitting_anchors<M: Mask>(&self, layout: &Layout<M>, piece: Piece<M>) -> M {
        let (kind, free) = (&self.kinds[piece.kind], !layout.occupied | piece.cells);
        let (mut anchors, mut tail) =
            (M::truncate_from(kind.anchors) & free, M::truncate_from(kind.shape ^ 1));
        // Few pieces have more than four cells. Always testing four avoids a mispredicted branch,
        // and a missing cell shifts by 0.
        for _ in 1..4 {
            (anchors, tail) =
                (anchors & free >> (tail.first_cell() % M::WIDTH), tail.without_first_cell());
        }
        tail.cells().fold(anchors, |anchors, offset| anchors & free >> offset)
    }

    /// Returns the anchors that one step in direction `to` reaches from `anchors`, ignoring walls
    /// and other pieces.
    #[inline(always)]
    pub fn step_anchors_toward<M: Mask>(&self, kind: usize, anchors: M, to: Direction) -> M {
        self.grid
            .shift_cells(anchors & M::truncate_from(self.kinds[kind].step_anchors[to as usize]), to)
    }
}
