//! Sets of board cells, as bit masks of one or two words.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Shl, Shr};

use super::Cpu;

/// A set of cells: `u64`, or `u128` for boards of more than 64 cells. Generic code is compiled for
/// each, so small boards do not pay for large ones.
pub trait Mask:
    Copy
    + Debug
    + Default
    + Ord
    + Hash
    + Send
    + Sync
    + 'static
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + BitXorAssign
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
{
    /// The maximum number of cells.
    const WIDTH: usize;
    const EMPTY: Self;
    const ONE: Self;

    /// Converts from `u128`, dropping the cells from [`Self::WIDTH`] up.
    fn truncate_from(cells: u128) -> Self;
    fn to_u128(self) -> u128;
    fn count_cells(self) -> usize;
    /// Returns the lowest cell, or [`Self::WIDTH`] if the set is empty.
    fn first_cell(self) -> usize;
    fn without_first_cell(self) -> Self;
    /// [`Cpu::gather`] for a `mask` with at most 64 set bits.
    fn gather(self, mask: Self, cpu: Cpu) -> u64;
    /// [`Cpu::scatter`] for a `mask` with at most 64 set bits.
    fn scatter(packed: u64, mask: Self, cpu: Cpu) -> Self;

    #[inline(always)]
    fn from_cell(cell: usize) -> Self {
        Self::ONE << cell
    }

    /// Returns the set `0..cell`. `cell` may be [`Self::WIDTH`].
    #[inline(always)]
    fn cells_below(cell: usize) -> Self {
        if cell < Self::WIDTH { !(!Self::EMPTY << cell) } else { !Self::EMPTY }
    }

    fn from_cells(cells: impl IntoIterator<Item = usize>) -> Self {
        cells.into_iter().fold(Self::EMPTY, |mask, cell| mask | Self::from_cell(cell))
    }

    #[inline(always)]
    fn contains(self, cell: usize) -> bool {
        self >> cell & Self::ONE != Self::EMPTY
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    /// Iterates over the cells in ascending order.
    #[inline(always)]
    fn cells(mut self) -> impl Iterator<Item = usize> + Clone {
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let cell = (!self.is_empty()).then(|| self.first_cell())?;
                self = self.without_first_cell();
                Some(cell)
            },
        )
    }
}

macro_rules! impl_mask_primitives {
    () => {
        const WIDTH: usize = Self::BITS as usize;
        const EMPTY: Self = 0;
        const ONE: Self = 1;

        #[inline(always)]
        fn truncate_from(cells: u128) -> Self {
            cells as Self
        }

        #[inline(always)]
        fn to_u128(self) -> u128 {
            self as u128
        }

        #[inline(always)]
        fn count_cells(self) -> usize {
            self.count_ones() as usize
        }

        #[inline(always)]
        fn first_cell(self) -> usize {
            self.trailing_zeros() as usize
        }

        #[inline(always)]
        fn without_first_cell(self) -> Self {
            self & self.wrapping_sub(1)
        }
    };
}

impl Mask for u64 {
    impl_mask_primitives!();

    #[inline(always)]
    fn gather(self, mask: Self, cpu: Cpu) -> u64 {
        cpu.gather(self, mask)
    }

    #[inline(always)]
    fn scatter(packed: u64, mask: Self, cpu: Cpu) -> Self {
        cpu.scatter(packed, mask)
    }
}

impl Mask for u128 {
    impl_mask_primitives!();

    #[inline(always)]
    fn gather(self, mask: Self, cpu: Cpu) -> u64 {
        let high = cpu.gather((self >> 64) as u64, (mask >> 64) as u64);
        cpu.gather(self as u64, mask as u64) | high.wrapping_shl((mask as u64).count_ones())
    }

    #[inline(always)]
    fn scatter(packed: u64, mask: Self, cpu: Cpu) -> Self {
        let high =
            cpu.scatter(packed.wrapping_shr((mask as u64).count_ones()), (mask >> 64) as u64);
        u128::from(high) << 64 | u128::from(cpu.scatter(packed, mask as u64))
    }
}
