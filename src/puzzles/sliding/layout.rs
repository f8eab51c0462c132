//! The positions of the pieces, without labels.

use super::board::Board;
use crate::util::bits::{Cpu, Mask, low_bits_mask};

pub const PLANES: usize = 5;
/// The maximum number of pieces on a board of more than 64 cells.
pub const MAX_WIDE_PIECES: usize = 51;

/// The anchors of the pieces, by kind. `Layout<u64>` is also the state type of every board: see
/// [`Width`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Layout<M = u64> {
    /// Plane `p` has the anchors whose kind, plus one, has bit `p`.
    pub(super) planes: [M; PLANES],
    pub(super) occupied: M,
}

#[derive(Clone, Copy)]
pub struct Piece<M = u64> {
    pub kind: usize,
    pub anchor: usize,
    pub cells: M,
}

impl<M: Mask> Layout<M> {
    #[inline(always)]
    pub(super) fn anchors(&self) -> M {
        self.planes.iter().fold(M::EMPTY, |all, &plane| all | plane)
    }

    #[inline(always)]
    pub(super) fn anchors_of(&self, kind: usize) -> M {
        self.cells_with_code(kind + 1)
    }

    /// Returns the cells for which [`code_at`](Self::code_at) returns `code`.
    #[inline(always)]
    pub(super) fn cells_with_code(&self, code: usize) -> M {
        let matching_plane = |p: usize| {
            let flip_if_clear = M::truncate_from((code as u128 >> p & 1).wrapping_sub(1));
            self.planes[p] ^ flip_if_clear
        };
        (0..PLANES).fold(!M::EMPTY, |anchors, p| anchors & matching_plane(p))
    }

    /// Returns one plus the kind that is anchored at `cell`, or 0 if there is none.
    #[inline(always)]
    pub(super) fn code_at(&self, cell: usize) -> usize {
        self.planes
            .iter()
            .rev()
            .fold(0, |code, plane| code << 1 | usize::from(plane.contains(cell)))
    }

    /// Adds a piece that covers `cells`, or removes it if it is already there.
    #[inline(always)]
    pub(super) fn toggle_piece(&mut self, kind: usize, anchor: usize, cells: M) {
        for (p, plane) in self.planes.iter_mut().enumerate() {
            *plane ^= M::truncate_from((kind as u128 + 1) >> p & 1) << anchor;
        }
        self.occupied ^= cells;
    }

    /// Returns the layout with `piece` moved to the anchor `to`.
    #[inline(always)]
    pub(super) fn with_piece_moved(mut self, piece: Piece<M>, to: usize) -> Self {
        let ends = M::from_cell(piece.anchor) ^ M::from_cell(to);
        for plane in &mut self.planes {
            *plane ^= std::hint::select_unpredictable(plane.contains(piece.anchor), ends, M::EMPTY);
        }
        self.occupied ^= piece.cells ^ piece.cells >> piece.anchor << to;
        self
    }
}

/// Converts between layouts with this mask type and states, which have six words on every board.
pub trait Width: Mask {
    fn to_state(layout: Layout<Self>) -> Layout;

    fn from_state(state: Layout, board: &Board) -> Layout<Self>;
}

impl Width for u64 {
    #[inline(always)]
    fn to_state(layout: Layout) -> Layout {
        layout
    }

    #[inline(always)]
    fn from_state(state: Layout, _: &Board) -> Layout {
        state
    }
}

/// A plane takes 51 bits of its word. The 13 spare bits of four words hold the fifth plane.
const SPARE_BITS: usize = 64 - MAX_WIDE_PIECES;

/// Two words hold the anchors. The other four hold the planes, compressed to one bit per anchor.
impl Width for u128 {
    #[inline(always)]
    fn to_state(layout: Layout<u128>) -> Layout {
        let (anchors, cpu) = (layout.anchors(), Cpu::get());
        let compressed = layout.planes.map(|plane| plane.gather(anchors, cpu));
        let word = |index: usize| {
            compressed[index] | compressed[4] >> (index * SPARE_BITS) << MAX_WIDE_PIECES
        };
        let planes = [word(0), word(1), word(2), word(3), anchors as u64];
        Layout { planes, occupied: (anchors >> 64) as u64 }
    }

    #[inline(always)]
    fn from_state(Layout { planes: words, occupied: high }: Layout, board: &Board) -> Layout<u128> {
        let (anchors, cpu) = (u128::from(high) << 64 | u128::from(words[4]), Cpu::get());
        let mut compressed = words.map(|word| word & low_bits_mask(MAX_WIDE_PIECES as u64));
        compressed[4] = (0..4).fold(0, |plane, index| {
            plane | words[index] >> MAX_WIDE_PIECES << (index * SPARE_BITS)
        });
        let mut layout = Layout {
            planes: compressed.map(|plane| u128::scatter(plane, anchors, cpu)),
            occupied: 0,
        };
        layout.occupied = board.list_pieces(layout).fold(0, |cells, piece| cells | piece.cells);
        layout
    }
}

/// Evaluates an expression with `$mask` as the mask type that the board needs.
macro_rules! by_width {
    ($board:expr, $mask:ident => $work:expr) => {
        if $board.is_wide() {
            type $mask = u128;
            $work
        } else {
            type $mask = u64;
            $work
        }
    };
}

pub(super) use by_width;
