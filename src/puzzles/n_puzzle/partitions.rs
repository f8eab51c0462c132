//! Which patterns bound the distances on a board.

use super::heuristic::{MAX_PATTERNS, MAX_VIEWS};
use super::pattern::TilePattern;
use super::pattern::index::MAX_PATTERN_TILES;
use super::size::{MAX_CELLS, Size};
use crate::model::Tier;
use crate::util::bits::mask_from_bits;

/// A partition of the tiles, on the image of the board under a symmetry.
pub struct Partition {
    pub cell_images: [u8; MAX_CELLS],
    pub patterns: Vec<TilePattern>,
}

/// The partitions for a board whose goal has the blank on `goal_blank`.
pub fn list_partitions(size: Size, goal_blank: usize, tier: Tier) -> Vec<Partition> {
    let groupings = match get_tuned_maps(size, tier).filter(|_| goal_blank == 0) {
        Some(maps) => maps.iter().map(|map| parse_map(map)).collect(),
        None => vec![group_cells_in_bands(size, goal_blank, tier)],
    };
    let mut partitions = Vec::new();
    let mut pattern_count = 0;
    // The first symmetry is the identity, and the second is the transposition.
    for (image_size, cell_images) in size.list_symmetries().take(2) {
        let image_blank = usize::from(cell_images[goal_blank]);
        // A symmetric goal needs no further tables for its transposed views.
        let groupings = match (image_size, image_blank) == (size, goal_blank) {
            true => groupings.clone(),
            false => vec![group_cells_in_bands(image_size, image_blank, tier)],
        };
        for groups in groupings {
            pattern_count += groups.len();
            if pattern_count <= MAX_PATTERNS && partitions.len() < MAX_VIEWS {
                let to_pattern = |goal_cells| TilePattern {
                    size: image_size,
                    goal_cells,
                    goal_blank: image_blank,
                };
                partitions.push(Partition {
                    cell_images,
                    patterns: groups.into_iter().map(to_pattern).collect(),
                });
            }
        }
    }
    partitions
}

/// Partitions for a blank in the first cell, with a letter for each pattern. Those for 4x4 gave
/// the fewest nodes for their size, of about 60 tried. The large 5x5 one is Korf and Felner's.
fn get_tuned_maps(size: Size, tier: Tier) -> Option<&'static [&'static str]> {
    match (size.width, size.height, tier) {
        (4, 4, Tier::Small) => Some(&[".aaa/aaab/cccb/cccb", ".aaa/aabb/acbb/ccbb"]),
        (4, 4, Tier::Large) => Some(&[".aaa/aaaa/bbbb/cbbb"]),
        (5, 5, Tier::Small) => Some(&[".aabb/aabbb/ccddd/ccedd/ceeee"]),
        (5, 5, Tier::Large) => Some(&[".abbb/aabbb/aaacc/dddcc/dddcc"]),
        _ => None,
    }
}

/// The cells of each letter of `map`.
fn parse_map(map: &str) -> Vec<u64> {
    let letters = map.replace('/', "");
    let find_cells = |letter| mask_from_bits(letters.match_indices(letter).map(|(cell, _)| cell));
    ('a'..='z').map(find_cells).take_while(|&cells| cells != 0).collect()
}

/// Cuts a path through the board into groups of equal size, but for the first. The path zigzags
/// along bands of two rows, which keeps each group compact.
fn group_cells_in_bands(size: Size, goal_blank: usize, tier: Tier) -> Vec<u64> {
    let mut cells = Vec::from_iter((0..size.cell_count()).filter(|&cell| cell != goal_blank));
    cells.sort_by_key(|&cell| {
        let (x, y) = size.coordinates(cell);
        let band = y / 2;
        (band, if band % 2 == 0 { x } else { size.width - x }, y)
    });
    cells
        .rchunks(choose_tile_count(size, tier))
        .map(|group| mask_from_bits(group.iter().copied()))
        .collect()
}

/// The most tiles that a pattern of `tier` has.
pub fn choose_tile_count(size: Size, tier: Tier) -> usize {
    let max_placement_count: u64 = match tier {
        Tier::Tiny => return 3,
        Tier::Small => 7_000_000,
        Tier::Large => 200_000_000,
    };
    let cell_count = size.cell_count() as u64;
    let count_placements = |tile_count: usize| {
        (0..tile_count as u64).map(|placed| cell_count - placed).product::<u64>()
    };
    (1..=MAX_PATTERN_TILES)
        .take_while(|&count| count_placements(count) <= max_placement_count)
        .count()
}
