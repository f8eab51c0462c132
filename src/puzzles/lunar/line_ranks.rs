//! Computes the ranks for every cell of a line that one helper may be on, in one SIMD vector.
//!
//! A rank is a sum with a [term](subsets::rank_term) for each helper, which depends on its cell and
//! on how many helpers come before it. A slide along a row passes none, so only its own term
//! changes. A slide along a column can pass some, and each time the terms of both change, by
//! amounts that depend only on the two. So every other helper adds a row of numbers that can be
//! looked up, one for each cell of the column:
//!
//! ```text
//! . o .                       slider on:     1       4       7
//! . o X    the slider, were it the first:  C(1,1)  C(4,1)  C(7,1)
//! . o .    the helper X, on 5:             C(5,2)  C(5,2)  C(5,1) + C(7,2) - C(7,1)
//! ```

use crate::puzzles::grid::{Grid, MAX_CELLS};
use crate::util::bits::{Mask, lowest_bit, subsets};

/// The number of cells of a line that are ranked at once: the `u32` lanes of a 256-bit vector.
pub const LANES: usize = 8;
/// This many other helpers are always added, as zeros if they are absent, so no loop is needed.
const UNROLLED_HELPERS: usize = 6;

/// A value for each cell, and padding for a vector load. Partial sums may wrap; totals are exact.
type Row = [u32; MAX_CELLS + LANES];
/// A row for each cell that a helper may be on, and one of zeros for no helper.
type Rows = [Row; MAX_CELLS + 1];

/// The look-up tables for the positions that have the same reds.
pub struct LineRanker {
    /// The terms of the first helper, of the second and so on, in reading order.
    terms: Vec<Row>,
    /// Each cell's index in the rows below, which are in column-major order.
    column_major_indexes: [u8; MAX_CELLS],
    /// The term of the sliding helper, if it were the first.
    slider_terms: Row,
    /// The contribution of the first of the other helpers, of the second and so on.
    unrolled_rows: Box<[Rows; UNROLLED_HELPERS]>,
    /// The contributions of the helpers after the first [`UNROLLED_HELPERS`].
    extra_rows: Vec<Rows>,
}

impl LineRanker {
    /// Builds the tables for `helper_count` helpers on `cells`. Returns `None` if a slide can be
    /// longer than [`LANES`], or the ranks exceed 32 bits, or they are so few that the tables would
    /// dominate the memory.
    pub fn new(grid: Grid, cells: u64, helper_count: usize) -> Option<Self> {
        let longest_slide = grid.width.max(grid.height).saturating_sub(2);
        let rank_count = subsets::binomial(cells.count_cells(), helper_count);
        if longest_slide > LANES || !(1 << 20..1 << 32).contains(&rank_count) {
            return None;
        }
        let get_term = |ordinal, cell| {
            subsets::rank_term(ordinal, (cells & u64::cells_below(cell)).count_cells()) as u32
        };
        let terms: Vec<Row> = (0..=helper_count.max(UNROLLED_HELPERS))
            .map(|ordinal| std::array::from_fn(|cell| get_term(ordinal, cell)))
            .collect();
        let columns = (0..grid.width).flat_map(|top| (top..grid.cell_count()).step_by(grid.width));
        let (order, mut column_major_indexes) = (Vec::from_iter(columns), [0; MAX_CELLS]);
        (0..).zip(&order).for_each(|(index, &cell)| column_major_indexes[cell] = index);
        let create_row = |get_value: &dyn Fn(usize) -> u32| -> Row {
            std::array::from_fn(|index| order.get(index).map_or(0, |&cell| get_value(cell)))
        };
        let get_contribution = |ordinal: usize, helper: usize, slider: usize| {
            let (own_terms, next_terms) = (&terms[ordinal], &terms[ordinal + 1]);
            match helper {
                MAX_CELLS => 0,
                _ if slider < helper => next_terms[helper],
                _ => own_terms[helper]
                    .wrapping_add(next_terms[slider])
                    .wrapping_sub(own_terms[slider]),
            }
        };
        let create_rows = |ordinal| {
            std::array::from_fn(|helper| {
                create_row(&|slider| get_contribution(ordinal, helper, slider))
            })
        };
        let slider_terms = create_row(&|cell| terms[0][cell]);
        let (unrolled_rows, extra_rows) = (
            Box::new(std::array::from_fn(create_rows)),
            (UNROLLED_HELPERS..helper_count - 1).map(create_rows).collect(),
        );
        Some(Self { terms, column_major_indexes, slider_terms, unrolled_rows, extra_rows })
    }

    /// Given the `rank` of `helpers`, returns their ranks with `slider` moved to `cell`, and to
    /// each of the next cells to the right.
    #[inline(always)]
    pub fn rank_row_positions(
        &self,
        rank: u32,
        helpers: u64,
        slider: usize,
        cell: usize,
    ) -> [u32; LANES] {
        let terms = &self.terms[(helpers & u64::cells_below(slider % MAX_CELLS)).count_cells()];
        add_lanes([rank.wrapping_sub(terms[slider % MAX_CELLS]); LANES], terms, cell)
    }

    /// Returns the ranks of the helpers `others` with one more on `cell`, and on each of the next
    /// cells down.
    #[inline(always)]
    pub fn rank_column_positions(&self, mut others: u64, cell: usize) -> [u32; LANES] {
        let index = usize::from(self.column_major_indexes[cell % MAX_CELLS]);
        let mut ranks = add_lanes([0; LANES], &self.slider_terms, index);
        let mut add_next = |rows: &Rows| {
            ranks = add_lanes(ranks, &rows[lowest_bit(others)], index);
            others = others.without_first_cell();
            others != 0
        };
        let mut has_more = self.unrolled_rows.iter().fold(false, |_, rows| add_next(rows));
        for rows in &self.extra_rows {
            if !has_more {
                break;
            }
            has_more = add_next(rows);
        }
        ranks
    }
}

/// Adds the values of `row` from `offset` on to `sums`.
#[inline(always)]
fn add_lanes(sums: [u32; LANES], row: &Row, offset: usize) -> [u32; LANES] {
    std::array::from_fn(|lane| sums[lane].wrapping_add(row[offset % MAX_CELLS + lane]))
}
