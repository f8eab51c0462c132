//! Defines the instances, their families and their assignment to splits.

use super::design::{Generator, compute_map_hash};
use super::level::{Block, MAX_SIDE};
use super::rules::BloxorzRules;
use super::{Bloxorz, to_coordinates};
use crate::error::{Result, require_option};
use crate::model::{
    Deal, DistanceLookup, LevelGenerator, Puzzle, Scope, ScopeOption, SplitRule, parse_pair,
};

pub const OPTIONS: &[ScopeOption] = &[ScopeOption {
    name: "size",
    form: "WxH",
    help: "New levels of at most this size, generated from the seed [default: the built-in levels]",
}];

/// Fails if the scope requests new levels, which no table holds.
pub fn reject_generated_levels(scope: &Scope) -> Result<()> {
    let has_no_options = scope.options().next().is_none();
    require_option!(
        "size",
        has_no_options,
        "makes new levels to export or play, which have no table"
    );
    Ok(())
}

fn parse_size(text: &str) -> Result<(usize, usize), String> {
    let (width, height) = parse_pair(text, 'x')?;
    let is_valid = [width, height].iter().all(|side| (1..=MAX_SIDE).contains(side));
    is_valid.then_some((width, height)).ok_or(format!("a side is from 1 to {MAX_SIDE}"))
}

impl Deal for Bloxorz {
    const SPLIT_RULE: SplitRule = SplitRule::Family;

    fn starts_at(_: &BloxorzRules, block: Block, row: usize, column: usize) -> bool {
        to_coordinates(block.halves[0]) == (column, row)
    }

    fn is_valid_start(level: &BloxorzRules, block: Block) -> bool {
        level.terrain.create_start_block(block.halves[0]) == Some(block)
    }

    fn family_key(
        level: &BloxorzRules,
        _: Block,
        _: &impl DistanceLookup<Block>,
    ) -> Result<String> {
        Ok(level.terrain.text.clone())
    }

    fn compute_board_hash(level: &BloxorzRules) -> Option<u64> {
        Some(compute_map_hash(&level.terrain))
    }

    /// The built-in levels, which rise in difficulty, from the last.
    fn list_family_strata() -> Vec<Vec<u64>> {
        let levels = Self::built_in().filter_map(|named| Self::parse(named.text).ok());
        let mut hashes = Vec::from_iter(levels.map(|level| compute_map_hash(&level.terrain)));
        hashes.reverse();
        vec![hashes]
    }

    fn level_generator(scope: &Scope) -> Result<Option<Box<dyn LevelGenerator<Self>>>> {
        let size = scope.get("size", parse_size)?;
        Ok(size.map(|(width, height)| Box::new(Generator::new(width, height)) as _))
    }
}
