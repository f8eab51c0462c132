//! A level as the rules of a table.

use std::sync::{Arc, OnceLock};

use xxhash_rust::xxh3::xxh3_64;

use super::level::{Block, Roll, Terrain};
use super::strips::{self, StripSpace};
use super::symmetry::LevelSymmetry;
use crate::error::{Result, position_error};
use crate::index::Index;
use crate::model::{BoxedSpace, Budget, Keyed, Rules};
use crate::search::forward::Listed;

/// The rules of one level.
pub struct BloxorzRules {
    pub(super) terrain: Arc<Terrain>,
    symmetries: OnceLock<Vec<LevelSymmetry>>,
}

impl BloxorzRules {
    pub(super) fn new(terrain: Arc<Terrain>) -> Self {
        Self { symmetries: OnceLock::new(), terrain }
    }
}

impl Rules for BloxorzRules {
    type State = Block;
    type Move = Roll;

    fn name(&self) -> String {
        format!("bloxorz-{:016x}", xxh3_64(self.terrain.text.as_bytes()))
    }

    #[inline(always)]
    fn is_goal(&self, block: Block) -> bool {
        self.terrain.is_goal(block)
    }

    #[inline(always)]
    fn successors(&self, block: Block, mut visit: impl FnMut(Roll, Block)) {
        if self.is_goal(block) {
            return;
        }
        block.for_each_roll(
            #[inline(always)]
            |roll| {
                if let Ok((next, _)) = self.terrain.roll_block(block, roll) {
                    visit(roll, next);
                }
            },
        );
    }

    fn for_each_image(
        &self,
        Block { halves: [a, b], bridges }: Block,
        mut visit: impl FnMut(Block),
    ) {
        let symmetries = self.symmetries.get_or_init(|| LevelSymmetry::list_all(&self.terrain));
        symmetries.iter().for_each(|symmetry| {
            visit(Block::new(symmetry.map_cell(a), symmetry.map_cell(b), bridges))
        });
    }

    fn index(&self, _: usize) -> Option<Index> {
        None
    }

    fn list(&self, _: Option<Block>, budget: &Budget) -> Result<Option<Index>> {
        strips::enumerate_states(self, budget)
    }

    fn space(self: &Arc<Self>, _: usize, index: &Index) -> Result<BoxedSpace<Self>> {
        match &*index.name {
            "" => Ok(Box::new(Listed::new(self, index))),
            strips::INDEX_NAME => {
                Ok(Box::new(StripSpace::new(self.terrain.clone(), &index.words)?))
            }
            name => Err(position_error!("a level has no index named `{name}`")),
        }
    }
}

impl Keyed for BloxorzRules {
    #[inline(always)]
    fn key(&self, Block { halves: [a, b], bridges }: Block) -> u128 {
        u128::from(u32::from_le_bytes([a.0, a.1, b.0, b.1])) | u128::from(bridges) << 32
    }

    #[inline(always)]
    fn state(&self, key: u128) -> Block {
        let [y, x, row, column, ..] = key.to_le_bytes();
        Block::new((y, x), (row, column), (key >> 32) as u32)
    }
}
