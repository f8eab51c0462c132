//! Entries that are numbered by a list, such as a catalog, and not by a table's census.

use std::ops::Range;

use super::Block;
use crate::error::Result;

/// The most rows in one block. It bounds the memory of a pass over all rows.
const MAX_BLOCK_ROWS: u64 = 1 << 10;

/// Instances with random access by row index.
///
/// Each row must be a minimal position from a component of its own. It is exported in the stored
/// orientation, and solved only if a requested field or filter needs that.
pub trait InstanceList<P>: Send + Sync {
    /// Describes the rows, such as "the 6x6 rush-hour catalog".
    fn origin(&self) -> String;

    /// Identifies the file for the data card, as "NAME, checksum HEX".
    fn provenance(&self) -> String;

    /// Lists disjoint ranges of row indices, each with the distance of its rows. They cover the
    /// request's space and `start`, and may come in any order.
    fn row_ranges(&self) -> Result<Vec<(u32, Range<u64>)>>;

    /// Returns the position of the row at `index`, and the size of its component.
    fn get(&self, index: u64) -> Result<(P, u64)>;
}

/// Some ranks of the source's only slice, each with its distance, in ascending order.
pub struct RankList(Vec<(Option<u32>, u64)>);

impl RankList {
    pub fn new(mut entries: Vec<(Option<u32>, u64)>) -> Self {
        entries.sort_unstable();
        entries.dedup();
        Self(entries)
    }

    pub fn list_blocks(&self) -> Vec<Block> {
        let mut end = 0;
        let get_range = |run: &[(Option<u32>, u64)]| {
            end += run.len() as u64;
            (run[0].0, end - run.len() as u64..end)
        };
        cut_into_blocks(self.0.chunk_by(|a, b| a.0 == b.0).map(get_range).collect())
    }

    /// Returns the ranks at `offsets` in `block`, or all of its ranks.
    pub fn list_ranks(&self, block: &Block, offsets: Option<&[u64]>) -> Vec<u64> {
        list_row_indices(block, offsets).into_iter().map(|index| self.0[index as usize].1).collect()
    }
}

/// Cuts ranges of row indices, each with its distance, into blocks.
pub fn cut_into_blocks(row_ranges: Vec<(Option<u32>, Range<u64>)>) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (distance, rows) in row_ranges {
        blocks.extend(rows.clone().step_by(MAX_BLOCK_ROWS as usize).map(|offset| Block {
            distance,
            slice: 0,
            offset,
            len: MAX_BLOCK_ROWS.min(rows.end - offset),
        }));
    }
    blocks
}

/// Returns the row indices at `offsets` in `block`, or all of its row indices.
pub fn list_row_indices(block: &Block, offsets: Option<&[u64]>) -> Vec<u64> {
    match offsets {
        Some(offsets) => offsets.iter().map(|offset| block.offset + offset).collect(),
        None => (block.offset..block.offset + block.len).collect(),
    }
}
