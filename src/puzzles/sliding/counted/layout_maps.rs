//! Moves within sets of layouts, one layout at a time, for processors with no fast `pext`.
//!
//! [`transfer_layouts`](super::layout_sets::LayoutSets::transfer_layouts) is slow in software, as
//! its masks have many runs. But a frontier has only a few layouts of each skeleton, so here each
//! is mapped separately.

use super::layout_sets::FreeCells;
use crate::util::bits::{low_bits_mask, set_bits, subsets};

/// Tables that map the index of a layout to its index after a move.
pub struct LayoutMaps {
    /// For each layout, its empty cells.
    empty_masks: Vec<u64>,
    /// For each layout and each of its 1x1s: the cell, and the layout with that 1x1 lifted.
    lifts: Vec<(u8, u16)>,
    unit_count: usize,
    /// For each cell and each layout with a 1x1 lifted: the layout with the 1x1 placed there.
    placed: Vec<Vec<u16>>,
}

impl LayoutMaps {
    pub fn new(FreeCells { cells, empty, .. }: FreeCells) -> Self {
        let empty_masks = Vec::from_iter(subsets::enumerate_subsets(cells, empty));
        let mut lifts = Vec::new();
        let mut placed = vec![vec![0; subsets::binomial(cells, empty + 1) as usize]; cells];
        for (layout, &empty_mask) in (0..).zip(&empty_masks) {
            for cell in set_bits(!empty_mask & low_bits_mask(cells as u64)) {
                let lifted = subsets::rank(empty_mask | 1 << cell) as u16;
                lifts.push((cell as u8, lifted));
                placed[cell][usize::from(lifted)] = layout;
            }
        }
        Self { empty_masks, lifts, unit_count: cells - empty, placed }
    }

    /// Sets each `lifted[cell]` to the results of lifting a 1x1 from `cell` in `layouts`.
    #[inline(always)]
    pub fn lift_units<const N: usize>(&self, layouts: &[u64; N], lifted: &mut [[u64; N]]) {
        lifted.fill([0; N]);
        for_each_layout(
            layouts,
            #[inline(always)]
            |layout| {
                for &(cell, result) in &self.lifts[layout * self.unit_count..][..self.unit_count] {
                    insert_layout(&mut lifted[usize::from(cell)], result.into());
                }
            },
        );
    }

    /// Adds to `results` each of `layouts` with its lifted 1x1 placed on `cell`.
    #[inline(always)]
    pub fn place_unit<const N: usize>(
        &self,
        layouts: &[u64; N],
        cell: usize,
        results: &mut [u64; N],
    ) {
        for_each_layout(
            layouts,
            #[inline(always)]
            |layout| insert_layout(results, self.placed[cell][layout].into()),
        );
    }

    /// Returns `layouts` after a larger piece has moved. `covered` are the cells that it covers, as
    /// a mask over the old free cells, and `vacated` those that it leaves, over the new ones.
    #[inline(always)]
    pub fn move_piece<const N: usize>(
        &self,
        layouts: &[u64; N],
        covered: u64,
        vacated: u64,
    ) -> [u64; N] {
        let mut results = [0; N];
        for_each_layout(
            layouts,
            #[inline(always)]
            |layout| {
                let mut empty = self.empty_masks[layout];
                // Each deletion shifts the later cells down by one: `abcd` without `c` is `0abd`.
                for (deleted_count, cell) in set_bits(covered).enumerate() {
                    let below = (1 << (cell - deleted_count)) - 1;
                    empty = empty & below | empty >> 1 & !below;
                }
                // Each insertion shifts them up: `abd` with an empty cell 1 is `ab1d`.
                for cell in set_bits(vacated) {
                    let below = (1 << cell) - 1;
                    empty = empty & below | 1 << cell | (empty & !below) << 1;
                }
                insert_layout(&mut results, subsets::rank(empty) as usize);
            },
        );
        results
    }
}

#[inline(always)]
fn for_each_layout<const N: usize>(layouts: &[u64; N], mut visit: impl FnMut(usize)) {
    for (word, &bits) in layouts.iter().enumerate() {
        for bit in set_bits(bits) {
            visit(64 * word + bit);
        }
    }
}

#[inline(always)]
fn insert_layout<const N: usize>(layouts: &mut [u64; N], layout: usize) {
    layouts[layout / 64 % N] |= 1 << (layout % 64);
}
