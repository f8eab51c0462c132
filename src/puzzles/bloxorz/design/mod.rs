//! Generates new levels.
//!
//! Generation has two stages. [`layout`] places a chain of platforms and corridors from the start
//! to the hole. Then [`mutations`] adds bridges, switches and fragile tiles at random. A breadth-
//! first search accepts a mutation only if it lengthens the solution, until the distance is the
//! target.

mod attempt;
mod layout;
mod mutations;
mod plan;
mod random;
mod rectangle;
mod search;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use attempt::Attempt;
use rectangle::{Rectangle, Span};

use super::Bloxorz;
use super::level::{Cell, Terrain, Tile};
use crate::error::Result;
use crate::model::{DistanceFn, GeneratedLevel, LevelGenerator, Puzzle};
use crate::puzzles::grid::SquareSymmetry;
use crate::util::rng::mix64;

/// The maximum width and height of a level, whatever size is requested.
const MAX_SIDE: usize = 32;

/// Generates levels that fit in a rectangle.
pub struct Generator {
    bounds: Rectangle,
}

impl Generator {
    /// `width` and `height` are at least 1.
    pub fn new(width: usize, height: usize) -> Self {
        Self {
            bounds: Rectangle([height, width].map(|side| Span::new(0, side.min(MAX_SIDE) as i32))),
        }
    }
}

impl LevelGenerator<Bloxorz> for Generator {
    fn description(&self) -> String {
        let [height, width] = self.bounds.0.map(Span::len);
        format!("of at most {width}x{height}")
    }

    /// Beyond one roll for every three cells, most attempts fail.
    fn default_distances(&self) -> RangeInclusive<u32> {
        4..=(self.bounds.size() as u32 / 3).clamp(8, 80)
    }

    fn possible_distances(&self) -> RangeInclusive<u32> {
        2..=2 * self.default_distances().end()
    }

    fn generate_level(
        &self,
        distance: u32,
        seed: u64,
        _: DistanceFn<Bloxorz>,
    ) -> Result<Option<GeneratedLevel<Bloxorz>>> {
        let Some(text) = Attempt::generate_level(self.bounds, distance, seed) else {
            return Ok(None);
        };
        let position = Bloxorz::parse(&text)?;
        Ok(Some(GeneratedLevel { similarity_hash: compute_map_hash(&position.terrain), position }))
    }
}

/// Hashes the kind of tile on each cell. The start, the orientation and any void margin have no
/// effect.
pub fn compute_map_hash(terrain: &Terrain) -> u64 {
    let classify_tile = |(row, column)| {
        let kind = match terrain.get_tile((row, column)) {
            Tile::Void => return None,
            Tile::Floor => 1,
            Tile::Fragile => 2,
            Tile::Hole => 3,
            Tile::Bridge(_) => 4,
            Tile::Switch { .. } => 5,
            Tile::Splitter(_) => 6,
        };
        Some(((row, column), kind))
    };
    let tiles = Vec::from_iter(terrain.cells().filter_map(classify_tile));
    let cells = tiles.iter().map(|&(cell, _)| Rectangle::from_cell(cell));
    let Some(Rectangle([rows, columns])) = cells.reduce(Rectangle::bounding_box) else { return 0 };
    let size = (columns.len() as usize, rows.len() as usize);
    let hash_image = |symmetry: SquareSymmetry| {
        let hash_tile = |&((row, column), kind): &(Cell, u8)| {
            let offset = (
                usize::from(column) - columns.start as usize,
                usize::from(row) - rows.start as usize,
            );
            let (x, y) = symmetry.map_point(offset, size);
            mix64(u32::from_le_bytes([y as u8, x as u8, kind, 0]).into())
        };
        mix64(tiles.iter().map(hash_tile).fold(0, |hash, tile_hash| hash ^ tile_hash))
    };
    SquareSymmetry::list_all().map(hash_image).fold(0, u64::wrapping_add)
}
