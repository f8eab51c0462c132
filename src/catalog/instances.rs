//! An open catalog, whose rows are positions of a puzzle.

use std::ops::Range;

use super::reader::CatalogFile;
use super::results::{ComponentCounts, Row};
use super::space::CatalogSpace;
use crate::error::Result;
use crate::model::{Metric, Puzzle};
use crate::solver::{CatalogStats, Stats};

/// The rows of a catalog file that lie in one space.
pub(crate) struct Catalog<P> {
    pub(super) file: CatalogFile,
    /// The file's space, perhaps with fewer counts of pieces.
    pub(super) space: CatalogSpace,
    build_position: fn(usize, usize, &[u64]) -> Result<P>,
}

impl<P: Puzzle> Catalog<P> {
    /// Fails unless `file` is a catalog of this puzzle.
    pub(super) fn new(file: CatalogFile, space: CatalogSpace) -> Result<Self> {
        match P::CATALOG.filter(|support| support.family == file.header.space.family()) {
            Some(support) => Ok(Self { file, space, build_position: support.build_position }),
            None => Err(file.damage_error(format!("it is not a catalog of {}", P::NAME))),
        }
    }

    /// A phrase such as "the 6x6 rush-hour catalog with 1 to 8 pieces".
    pub fn describe(&self) -> String {
        self.space.to_string()
    }

    /// The file's name and checksum.
    pub fn identify_file(&self) -> (String, u64) {
        (self.file.header.space.name(), self.file.checksum)
    }

    /// Ranges of row indexes with their rows' distance, sorted by count of pieces and distance.
    pub fn list_row_ranges(&self) -> impl Iterator<Item = (u32, Range<u64>)> {
        let buckets = self.file.list_buckets();
        buckets
            .filter(|(bucket, _)| self.space.piece_counts.contains(&bucket.piece_count))
            .map(|(bucket, indexes)| (bucket.distance, indexes))
    }

    /// The position of row `index`, and the size of its component.
    pub fn get_instance(&self, index: u64) -> Result<(P, u64)> {
        let row = self.file.get_row(index)?;
        Ok((self.decode_position(&row)?, row.component_size.into()))
    }

    pub(super) fn decode_position(&self, row: &Row) -> Result<P> {
        let CatalogSpace { width, height, .. } = self.space;
        let pieces = row.layout.decode_pieces(width);
        let is_valid = pieces.len() == row.piece_count as usize
            && pieces.iter().all(|piece| piece >> (width * height) == 0);
        let position = is_valid.then(|| (self.build_position)(width, height, &pieces).ok());
        position.flatten().ok_or_else(|| {
            self.file.damage_error(format!("the layout {:#x} is not a position", row.layout.0))
        })
    }

    /// Its counts, from the header alone, and its hardest row.
    pub fn get_stats(&self) -> Result<Stats<P>> {
        let mut stats = Stats::new_empty::<P::Rules>(Metric::Moves, &[]);
        let mut hardest_index = None;
        for (distance, indexes) in self.list_row_ranges() {
            if stats.add_positions(Some(distance), indexes.end - indexes.start) {
                hardest_index = Some(indexes.start);
            }
        }
        let hardest = hardest_index.map(|index| self.get_instance(index)).transpose()?;
        stats.hardest = hardest.map(|(position, _)| position);

        let mut total = ComponentCounts::default();
        for piece_count in self.space.piece_counts.clone() {
            let counts = self.file.header.counts.get(piece_count as usize);
            counts.into_iter().for_each(|counts| total.add_counts(counts));
        }
        stats.catalog = Some(CatalogStats {
            solvable_positions: total.position_count,
            component_histogram: total.histogram,
        });
        Ok(stats)
    }
}
