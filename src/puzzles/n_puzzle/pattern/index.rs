//! Ranks the states of a pattern: where its tiles are, and which region the blank is in.
//!
//! A *layout* is the set of cells under the pattern's tiles, with one connected region of the other
//! cells. An *order* is the permutation of those tiles as they are met in row-major order. Then
//! `rank = layout * tile_count! + order`. A move changes the layout in the same way for every
//! order. A horizontal move keeps the order, and a vertical one moves one tile past a few others:
//!
//! ```text
//! . a b     . . b     the order a b c d becomes b c a d:
//! c . d     c a d     the tile at index 0 moves to index 2
//! ```

use super::super::permutations::{factorial, rank_permutation, unrank_permutation};
use super::super::size::Size;
use crate::util::bits::subsets::{enumerate_subsets, rank_term};
use crate::util::bits::{lowest_bit, set_bits};

/// The most tiles in a pattern. The rank of an order of 8 fits 16 bits.
pub const MAX_PATTERN_TILES: usize = 8;

#[derive(Clone, Copy)]
pub struct Layout {
    pub occupied: u64,
    pub blank_region: u64,
}

/// A move between layouts, in which the tile at `old_index` in the order goes to `new_index`.
pub struct PatternMove {
    pub next_layout: usize,
    pub old_index: usize,
    pub new_index: usize,
}

/// The index of every pattern with one board size and tile count.
pub struct PatternIndex {
    pub tile_count: usize,
    pub order_count: usize,
    pub layouts: Vec<Layout>,
    cell_count: usize,
    /// See [`Size::list_steps`].
    steps: [(u64, isize); 4],
    /// The subset rank of a mask is `low_ranks[its low bits] + high_ranks[its other bits]`.
    low_bit_count: usize,
    low_ranks: Vec<u32>,
    high_ranks: Vec<u32>,
    /// By subset rank, the index of its first layout.
    first_layouts: Vec<u32>,
    /// By subset rank and then cell, which of the subset's layouts has that cell in its region.
    region_indexes: Vec<u8>,
    /// By old index, new index and order, the order after a tile moves between those indexes.
    reorderings: Vec<u16>,
}

impl PatternIndex {
    pub fn new(size: Size, tile_count: usize) -> Self {
        let cell_count = size.cell_count();
        let (mut layouts, mut first_layouts, mut region_indexes) = (vec![], vec![], vec![]);
        for occupied in enumerate_subsets(cell_count, tile_count) {
            let (first_layout, first_cell) = (layouts.len(), region_indexes.len());
            first_layouts.push(first_layout as u32);
            region_indexes.resize(first_cell + cell_count, 0);
            let mut free_cells = size.cell_mask() & !occupied;
            while free_cells != 0 {
                let blank_region = size.flood_fill(lowest_bit(free_cells), free_cells);
                for cell in set_bits(blank_region) {
                    region_indexes[first_cell + cell] = (layouts.len() - first_layout) as u8;
                }
                layouts.push(Layout { occupied, blank_region });
                free_cells &= !blank_region;
            }
        }

        let low_bit_count = cell_count / 2;
        let sum_terms = |mask: u64, first_index: usize| {
            let terms = (first_index..).zip(set_bits(mask));
            terms.map(|(index, cell)| rank_term(index, cell)).sum::<u64>() as u32
        };
        let rank_high_bits = |bits: u64| {
            let low_tile_count = tile_count.checked_sub(bits.count_ones() as usize);
            low_tile_count.map_or(0, |count| sum_terms(bits << low_bit_count, count))
        };
        Self {
            steps: size.list_steps(),
            tile_count,
            order_count: factorial(tile_count) as usize,
            layouts,
            cell_count,
            low_bit_count,
            low_ranks: (0..1 << low_bit_count).map(|bits| sum_terms(bits, 0)).collect(),
            high_ranks: (0..1 << (cell_count - low_bit_count)).map(rank_high_bits).collect(),
            first_layouts,
            region_indexes,
            reorderings: tabulate_reorderings(tile_count),
        }
    }

    pub fn rank_count(&self) -> u64 {
        self.layouts.len() as u64 * self.order_count as u64
    }

    #[inline(always)]
    pub fn rank(&self, layout: usize, order: u16) -> u64 {
        layout as u64 * self.order_count as u64 + u64::from(order)
    }

    /// The index of the layout with tiles on `occupied` and the blank on the cell `blank`.
    #[inline(always)]
    pub fn find_layout(&self, occupied: u64, blank: usize) -> usize {
        let high_bits = occupied >> self.low_bit_count;
        let low_bits = occupied & ((1 << (self.low_bit_count % 64)) - 1);
        let subset =
            (self.low_ranks[low_bits as usize] + self.high_ranks[high_bits as usize]) as usize;
        let region_index = self.region_indexes[subset * self.cell_count + blank];
        self.first_layouts[subset] as usize + usize::from(region_index)
    }

    /// Visits each move of a tile into the blank's region, in the layout with index `layout`.
    #[inline(always)]
    pub fn for_each_move(&self, layout: usize, mut visit: impl FnMut(PatternMove)) {
        let Layout { occupied, blank_region } = self.layouts[layout];
        for (cells, offset) in self.steps {
            for from in set_bits(occupied & cells & blank_region.rotate_right(offset as u32)) {
                let to = from.wrapping_add_signed(offset);
                let moved = occupied ^ 1 << from ^ 1 << to;
                visit(PatternMove {
                    next_layout: self.find_layout(moved, from),
                    old_index: count_tiles_before(occupied, from),
                    new_index: count_tiles_before(moved, to),
                });
            }
        }
    }

    /// The new order for each order, when the tile at `old_index` moves to `new_index`.
    #[inline(always)]
    pub fn get_reordering(&self, old_index: usize, new_index: usize) -> &[u16] {
        let start = (old_index * self.tile_count + new_index) * self.order_count;
        &self.reorderings[start..start + self.order_count]
    }

    /// One entry of [`get_reordering`](Self::get_reordering).
    #[inline(always)]
    pub fn get_new_order(&self, old_index: usize, new_index: usize, order: u16) -> u16 {
        let start = (old_index * self.tile_count + new_index) * self.order_count;
        self.reorderings[start + usize::from(order)]
    }
}

/// The index in the order of a tile on `cell`: how many cells of `occupied` come before it.
#[inline(always)]
pub fn count_tiles_before(occupied: u64, cell: usize) -> usize {
    (occupied & ((1 << (cell % 64)) - 1)).count_ones() as usize
}

/// The occupied cells and the order, for tile `i` on `cells[i]`.
pub fn encode_cells(cells: &[u8]) -> (u64, u16) {
    let occupied = cells.iter().fold(0, |mask, cell| mask | 1 << cell);
    let mut tiles = [0; MAX_PATTERN_TILES];
    for (tile, &cell) in (0..).zip(cells) {
        tiles[count_tiles_before(occupied, cell.into())] = tile;
    }
    (occupied, rank_permutation(&tiles[..cells.len()]) as u16)
}

/// Builds [`PatternIndex::reorderings`]. Each is a product of swaps of adjacent tiles.
fn tabulate_reorderings(tile_count: usize) -> Vec<u16> {
    let order_count = factorial(tile_count);
    let mut swaps = vec![Vec::new(); tile_count - 1];
    let mut tiles = vec![0; tile_count];
    for order in 0..order_count {
        unrank_permutation(order, &mut tiles);
        for (index, swapped_orders) in swaps.iter_mut().enumerate() {
            tiles.swap(index, index + 1);
            swapped_orders.push(rank_permutation(&tiles) as u16);
            tiles.swap(index, index + 1);
        }
    }
    let mut reorderings = Vec::new();
    for old_index in 0..tile_count {
        for new_index in 0..tile_count {
            let start = reorderings.len();
            reorderings.extend((0..order_count).map(|order| order as u16));
            // One of these two ranges is empty.
            for index in (old_index..new_index).chain((new_index..old_index).rev()) {
                for order in &mut reorderings[start..] {
                    *order = swaps[index][usize::from(*order)];
                }
            }
        }
    }
    reorderings
}
