//! Packs a layout into a 128-bit key, for enumerated tables and forward searches.
//!
//! Scanning the board in row-major order gives a *symbol* at each empty cell (0) and at each anchor
//! (its kind plus one). The shapes determine every other cell.
//!
//! ```text
//! A A B      1 - 2      symbols        1 2 2 0 2      the most frequent is 2
//! C . D      2 0 2      is rare         1 0 0 1 0
//!                       their bit 0    1     0
//!                       their bit 1    0     0
//! ```
//!
//! The key is the concatenation of the last three rows, starting at its lowest bit.

use super::board::Board;
use super::layout::{Layout, PLANES, Width, by_width};
use super::rules::Sliding;
use crate::model::Keyed;
use crate::util::bits::{Cpu, Mask, low_bits_mask, set_bits};

pub struct KeyPacker {
    symbols: usize,
    rows: [Row; PLANES],
    /// The symbol of the last kind of 1x1, or else 0.
    unit_symbol: usize,
    /// For each symbol, its *tail* (the cells that it covers besides its anchor) and its valid
    /// anchors.
    tails: [[u128; 2]; 32],
    cpu: Cpu,
}

/// The part of the key that holds one bit of each rare symbol.
struct Row {
    /// The row's first bit in the key, or 0 if the row is unused. Multiplying by it is faster than
    /// a 128-bit shift.
    unit: u128,
    /// All ones if the most frequent symbol has this bit.
    most_frequent: u128,
}

impl KeyPacker {
    /// Returns `None` if a layout does not fit in a key, or on the standard board, whose piece
    /// counts vary.
    pub fn new(board: &Board) -> Option<Self> {
        let pieces = board.kinds.iter().map(|kind| kind.count);
        let counts: Vec<usize> = [board.empty_cells()].into_iter().chain(pieces).collect();
        let most_frequent = (0..counts.len()).max_by_key(|&symbol| counts[symbol])?;
        let bits = counts.len().next_power_of_two().ilog2() as usize;
        let symbols: usize = counts.iter().sum();
        let rare_count = symbols - counts[most_frequent];
        let unit_symbol =
            board.kinds.iter().rposition(|kind| kind.shape == 1).map_or(0, |kind| kind + 1);
        let tails = std::array::from_fn(|symbol| {
            let kind = board.kinds.get(symbol.wrapping_sub(1));
            kind.map_or([0, 0], |kind| [kind.shape ^ 1, kind.anchors])
        });
        let rows = std::array::from_fn(|bit| Row {
            unit: u128::from(bit < bits).unbounded_shl((symbols + bit * rare_count) as u32),
            most_frequent: if most_frequent >> bit & 1 == 1 { u128::MAX } else { 0 },
        });
        let packing = Self { symbols, rows, unit_symbol, tails, cpu: Cpu::get() };
        (!board.standard && symbols <= 64 && symbols + rare_count * bits <= 128).then_some(packing)
    }

    #[inline(always)]
    fn pack_layout<M: Mask>(&self, board: &Board, layout: Layout<M>) -> u128 {
        let starts = layout.anchors() | M::truncate_from(board.grid.open) & !layout.occupied;
        let planes = layout.planes.iter().zip(&self.rows);
        let differs = |(&plane, row): (&M, &Row)| plane ^ M::truncate_from(row.most_frequent);
        let rare = starts & planes.clone().map(differs).fold(M::EMPTY, |any, cells| any | cells);
        planes.fold(rare.gather(starts, self.cpu).into(), |key, (plane, row)| {
            key | u128::from(plane.gather(rare, self.cpu)).wrapping_mul(row.unit)
        })
    }

    #[inline(always)]
    fn unpack_layout<M: Mask>(&self, board: &Board, key: u128) -> Layout<M> {
        let Self { symbols, cpu, .. } = *self;
        let all_symbols = low_bits_mask(symbols as u64);
        let rare = key as u64 & all_symbols;
        // One bit per symbol in each plane, before the symbols are scattered to their cells.
        let mut packed = Layout::<u64>::default();
        for (plane, row) in packed.planes.iter_mut().zip(&self.rows) {
            let bits = key.unbounded_shr(row.unit.trailing_zeros()) as u64;
            *plane = cpu.scatter(bits, rare) | row.most_frequent as u64 & all_symbols & !rare;
        }
        // A symbol starts on each cell that is not a piece's tail, and 1x1s have no tails.
        let larger = packed.anchors() & !packed.cells_with_code(self.unit_symbol);
        let (open, mut tails, mut invalid_anchors) =
            (M::truncate_from(board.grid.open), M::EMPTY, M::EMPTY);
        for index in set_bits(larger) {
            let [tail, allowed] = self.tails[packed.code_at(index)];
            let anchor = M::scatter(1 << index, open & !tails, cpu);
            tails |= M::truncate_from(tail) << (anchor.first_cell() % M::WIDTH);
            // A corrupt key may put a piece at an invalid anchor. Such a piece is dropped.
            invalid_anchors |= anchor & !M::truncate_from(allowed);
        }
        let mut layout = Layout::default();
        for (plane, &row) in layout.planes.iter_mut().zip(&packed.planes) {
            *plane = M::scatter(row, open & !tails, cpu) & !invalid_anchors;
        }
        layout.occupied = layout.anchors() | tails & open;
        layout
    }
}

impl Sliding {
    #[inline(always)]
    fn packing(&self) -> &KeyPacker {
        self.packing.as_ref().expect("only layouts that fit are packed")
    }
}

impl Keyed for Sliding {
    fn key(&self, state: Layout) -> u128 {
        let board = &*self.board;
        by_width!(board, M => self.packing().pack_layout(board, M::from_state(state, board)))
    }

    fn state(&self, key: u128) -> Layout {
        by_width!(self.board, M => M::to_state(self.packing().unpack_layout(&self.board, key)))
    }

    /// Bypasses the state type, which a wide board would have to encode and decode again.
    #[inline(always)]
    fn successor_keys(&self, key: u128, mut visit: impl FnMut(u128, bool)) {
        let (board, packing) = (&*self.board, self.packing());
        by_width!(board, M => self.for_each_slide::<M>(
            packing.unpack_layout(board, key),
            #[inline(always)]
            |_, next| visit(packing.pack_layout(board, next), self.satisfies_goals(next)),
        ))
    }
}
