//! Writes a set to a stream, a file or a directory.

mod card;
mod destination;
mod format;
#[cfg(feature = "parquet")]
mod parquet;
mod save;
mod text;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

pub use destination::Destination;
pub use format::Format;

/// A summary of the rows that were written.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Written {
    /// The number of rows.
    pub rows: u64,
    /// The number of rows at each distance. `None` is unsolvable.
    pub by_distance: BTreeMap<Option<u32>, u64>,
    /// Each split's name and summary, if the splits were saved to a directory.
    pub by_split: Vec<(String, Written)>,
}

impl Written {
    /// The least and the greatest distance, if any row is solvable.
    pub fn distances(&self) -> Option<RangeInclusive<u32>> {
        let distances = self.by_distance.keys().flatten().copied();
        Some(distances.clone().min()?..=distances.max()?)
    }

    fn add_rows(&mut self, distance: Option<u32>, row_count: u64) {
        self.rows += row_count;
        *self.by_distance.entry(distance).or_default() += row_count;
    }
}

/// Formats a distance as a directory name, or as a label in a data card.
fn format_distance(distance: Option<u32>) -> String {
    distance.map_or("unsolvable".into(), |distance| distance.to_string())
}
