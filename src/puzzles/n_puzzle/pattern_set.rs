//! Gives the solver the patterns of a board of numbered tiles, whatever its goal.
//!
//! A tile is identified by its goal cell, so patterns depend only on the board's size and on the
//! goal cell of the blank. Those are made canonical by a rotation or reflection. So the goals with
//! the blank in any corner share their tables.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::automaton::build_automaton;
use super::heuristic::TileHeuristic;
use super::partitions::{Partition, choose_tile_count, list_partitions};
use super::pattern::TilePattern;
use super::pattern::database::PatternDatabase;
use super::pattern::index::PatternIndex;
use super::size::{MAX_CELLS, Size};
use super::space::MAX_TABLE_CELLS;
use crate::error::Result;
use crate::model::{Heuristic, Pattern, PatternSet, Tier};

/// The complete table of a smaller board takes under a second.
pub const MIN_PATTERN_BOARD_CELLS: usize = 12;

/// For each cell of a state, the goal cell of the tile or blank on it.
pub type GoalCellsFn<S> = Box<dyn Fn(S) -> Vec<u8> + Send + Sync>;

/// The pattern set of a board whose goal has the blank on `goal_blank`, unless it is too small.
pub fn create_pattern_set<S: 'static>(
    size: Size,
    goal_blank: usize,
    find_goal_cells: GoalCellsFn<S>,
) -> Option<Box<dyn PatternSet<S>>> {
    let (size, cell_images) =
        size.list_symmetries().min_by_key(|(size, images)| (size.height, images[goal_blank]))?;
    let goal_blank = cell_images[goal_blank].into();
    let pattern_set = TilePatternSet { size, goal_blank, cell_images, find_goal_cells };
    (size.cell_count() >= MIN_PATTERN_BOARD_CELLS).then(|| Box::new(pattern_set) as _)
}

struct TilePatternSet<S> {
    /// The canonical board's size, and its blank's goal cell.
    size: Size,
    goal_blank: usize,
    /// For each cell of the caller's board, its cell on the canonical board.
    cell_images: [u8; MAX_CELLS],
    find_goal_cells: GoalCellsFn<S>,
}

impl<S> PatternSet<S> for TilePatternSet<S> {
    fn cache_key(&self) -> u64 {
        FxBuildHasher.hash_one((self.size, self.goal_blank))
    }

    fn list_patterns(&self, tier: Tier) -> Vec<Arc<dyn Pattern>> {
        if tier == Tier::Large && self.size.cell_count() <= MAX_TABLE_CELLS {
            return Vec::new();
        }
        let patterns = list_distinct_patterns(&list_partitions(self.size, self.goal_blank, tier));
        patterns.into_iter().map(|pattern| Arc::new(pattern) as _).collect()
    }

    fn find_pattern(&self, name: &str) -> Option<Arc<dyn Pattern>> {
        let pattern = TilePattern::parse_name(name)?;
        let has_valid_size = pattern.tile_count() <= choose_tile_count(pattern.size, Tier::Large);
        has_valid_size.then(|| Arc::new(pattern) as _)
    }

    fn create_heuristic(&self, tier: Tier, bitmaps: Vec<Vec<u64>>) -> Result<Arc<dyn Heuristic>> {
        Ok(Arc::new(load_heuristic(self.size, self.goal_blank, tier, bitmaps)?))
    }

    fn encode_state(&self, state: S) -> Vec<u8> {
        let mut tiles = vec![0; self.size.cell_count()];
        for (image, goal_cell) in self.cell_images.into_iter().zip((self.find_goal_cells)(state)) {
            tiles[usize::from(image)] = self.cell_images[usize::from(goal_cell)];
        }
        tiles
    }
}

fn list_distinct_patterns(partitions: &[Partition]) -> Vec<TilePattern> {
    let mut patterns = Vec::new();
    for pattern in partitions.iter().flat_map(|partition| &partition.patterns) {
        if !patterns.contains(pattern) {
            patterns.push(*pattern);
        }
    }
    patterns
}

fn load_heuristic(
    size: Size,
    goal_blank: usize,
    tier: Tier,
    bitmaps: Vec<Vec<u64>>,
) -> Result<TileHeuristic> {
    let partitions = list_partitions(size, goal_blank, tier);
    let (mut indexes, mut databases) = (FxHashMap::default(), FxHashMap::default());
    for (pattern, bitmap) in list_distinct_patterns(&partitions).into_iter().zip(bitmaps) {
        let (size, tile_count) = (pattern.size, pattern.tile_count());
        let index = indexes
            .entry((size, tile_count))
            .or_insert_with(|| Arc::new(PatternIndex::new(size, tile_count)));
        databases.insert(pattern, Arc::new(PatternDatabase::new(pattern, index.clone(), bitmap)?));
    }
    // A longer automaton prunes more, and is worth its cost only for longer searches.
    let path_count = if tier == Tier::Tiny { 2_000 } else { 100_000 };
    let mut heuristic = TileHeuristic::new(size, goal_blank, build_automaton(size, path_count));
    for Partition { cell_images, patterns } in partitions {
        let databases = patterns.iter().map(|pattern| databases[pattern].clone()).collect();
        heuristic.add_view(&cell_images[..size.cell_count()], databases);
    }
    Ok(heuristic)
}
