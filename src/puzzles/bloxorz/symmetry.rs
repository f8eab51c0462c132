//! The mirror images and rotations of a level.

use super::level::{Cell, Terrain, Tile};
use crate::puzzles::grid::SquareSymmetry;

/// A symmetry of the bounding rectangle of a level's tiles.
pub struct LevelSymmetry {
    square: SquareSymmetry,
    /// The rectangle's top left cell.
    origin: Cell,
    /// The rectangle's width and height.
    size: (usize, usize),
}

impl LevelSymmetry {
    /// Returns the reflections and rotations that map the level to itself. A level with switches or
    /// splitters has none, since the order in which they act is not symmetric.
    pub fn list_all(terrain: &Terrain) -> Vec<Self> {
        let list_tile_cells =
            || terrain.cells().filter(|&cell| *terrain.get_tile(cell) != Tile::Void);
        if list_tile_cells()
            .any(|cell| matches!(terrain.get_tile(cell), Tile::Switch { .. } | Tile::Splitter(_)))
        {
            return Vec::new();
        }
        let low = list_tile_cells().fold((u8::MAX, u8::MAX), |a, b| (a.0.min(b.0), a.1.min(b.1)));
        let high = list_tile_cells().fold((0, 0), |a, b| (a.0.max(b.0), a.1.max(b.1)));
        let size = (usize::from(high.1 - low.1) + 1, usize::from(high.0 - low.0) + 1);
        let symmetries = SquareSymmetry::list_all().skip(1);
        let symmetries = symmetries.map(|square| Self { square, origin: low, size });
        let keeps_tiles = |symmetry: &Self| {
            list_tile_cells()
                .all(|cell| terrain.get_tile(symmetry.map_cell(cell)) == terrain.get_tile(cell))
        };
        symmetries.filter(keeps_tiles).collect()
    }

    /// Returns the image of a cell. One outside the rectangle, which is void, maps to itself.
    pub fn map_cell(&self, (row, column): Cell) -> Cell {
        let (top, left) = self.origin;
        let (x, y) = (column.wrapping_sub(left).into(), row.wrapping_sub(top).into());
        if x >= self.size.0 || y >= self.size.1 {
            return (row, column);
        }
        let (x, y) = self.square.map_point((x, y), self.size);
        (top + y as u8, left + x as u8)
    }
}
