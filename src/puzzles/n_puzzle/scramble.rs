//! Instances with a given distance, on boards that are too large to sample from a table.

use std::ops::RangeInclusive;

use xxhash_rust::xxh3::xxh3_64;

use super::{NPuzzle, TileRules, Tiles, get_size};
use crate::error::Result;
use crate::model::{
    Deal, DistanceFn, GeneratedLevel, LevelGenerator, Rules, Scope, canonical_image,
};
use crate::util::rng::SplitMix64;

/// How many random walks one attempt may take.
const MAX_WALK_COUNT: usize = 100;

impl Deal for NPuzzle {
    const EVERY_STATE_IS_A_START: bool = true;

    /// Whether the blank is at this row and column.
    fn starts_at(rules: &TileRules, tiles: Tiles, row: usize, column: usize) -> bool {
        rules.size.coordinates(tiles.blank.into()) == (column, row)
    }

    fn level_generator(scope: &Scope) -> Result<Option<Box<dyn LevelGenerator<Self>>>> {
        let rules = TileRules::with_default_goal(get_size(scope)?);
        Ok(rules.pattern_set().map(|_| Box::new(Scrambler { rules }) as _))
    }
}

struct Scrambler {
    rules: TileRules,
}

impl Scrambler {
    /// Makes `move_count` random moves, none of which undoes the one before.
    fn walk_randomly(&self, mut tiles: Tiles, move_count: u32, rng: &mut SplitMix64) -> Tiles {
        let (mut previous, mut choices) = (tiles, Vec::new());
        for _ in 0..move_count {
            choices.clear();
            self.rules
                .successors(tiles, |_, next| choices.extend((next != previous).then_some(next)));
            (previous, tiles) = (tiles, choices[rng.next_below(choices.len())]);
        }
        tiles
    }
}

impl LevelGenerator<NPuzzle> for Scrambler {
    fn description(&self) -> String {
        format!("scrambled on a {} board", self.rules.size)
    }

    fn default_distances(&self) -> RangeInclusive<u32> {
        1..=*self.possible_distances().end() - 15
    }

    /// Farther positions are too rare for a random walk to find, or too slow to solve.
    fn possible_distances(&self) -> RangeInclusive<u32> {
        match self.rules.size.cell_count() {
            ..=12 => 1..=45,
            13..=25 => 1..=65,
            _ => 1..=50,
        }
    }

    /// Starts at the goal, and repeats a random walk of as many moves as the distance still lacks,
    /// so that it never overshoots. A walk that ends nearer the goal is discarded.
    fn generate_level(
        &self,
        distance: u32,
        seed: u64,
        find_distance: DistanceFn<NPuzzle>,
    ) -> Result<Option<GeneratedLevel<NPuzzle>>> {
        let (rules, mut rng) = (self.rules, SplitMix64::from_seed(seed));
        let (mut tiles, mut current_distance) = (rules.goal, 0);
        for _ in 0..MAX_WALK_COUNT {
            let next = self.walk_randomly(tiles, distance - current_distance, &mut rng);
            let position = NPuzzle { rules, tiles: next };
            let next_distance = find_distance(&position)?.expect("a scramble is solvable");
            if next_distance == distance {
                let similarity_hash = xxh3_64(&canonical_image(&rules, next).numbers);
                return Ok(Some(GeneratedLevel { position, similarity_hash }));
            }
            if next_distance >= current_distance {
                (tiles, current_distance) = (next, next_distance);
            }
        }
        Ok(None)
    }
}
