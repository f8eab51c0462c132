//! The rolls of many states of a strip at once.

use super::super::level::{Block, Cell, MAX_SIDE, Roll, Terrain, Tile};
use super::{Axis, StripKey, shift_columns};
use crate::util::bits::Mask;

/// A column so far from both ends of a byte that no half of a block there wraps around.
const REFERENCE_COLUMN: u8 = 128;

/// One roll from some states of a strip.
#[derive(Clone, Copy)]
pub struct StripMove {
    pub target: StripKey,
    /// The columns that the states have in `target`.
    pub columns: u128,
    /// A state's column in `target`, minus its column before the roll.
    pub shift: i8,
}

/// A level's terrain, with the masks that tell where a roll needs no look at the tiles.
pub struct StripMoves<'a> {
    terrain: &'a Terrain,
    axis: Axis,
    /// For each row, the columns that are plain floor.
    floor_masks: Vec<u128>,
    /// For each row, the columns that are not void.
    tile_masks: Vec<u128>,
}

impl<'a> StripMoves<'a> {
    pub fn new(terrain: &'a Terrain, axis: Axis) -> Self {
        let create_masks = |is_selected: fn(&Tile) -> bool| {
            let mut masks = vec![0; MAX_SIDE];
            for cell in terrain.cells().filter(|&cell| is_selected(terrain.get_tile(cell))) {
                let (row, column) = axis.orient_cell(cell);
                masks[usize::from(row)] |= 1 << column;
            }
            masks
        };
        let floor_masks = create_masks(|tile| *tile == Tile::Floor);
        Self { terrain, axis, floor_masks, tile_masks: create_masks(|tile| *tile != Tile::Void) }
    }

    /// Visits the moves from the states of strip `key` in `columns`.
    #[inline(always)]
    pub fn for_each_move(&self, key: StripKey, columns: u128, mut visit: impl FnMut(StripMove)) {
        let reference = key.to_block(REFERENCE_COLUMN.into());
        let off_floor = columns & !self.select_columns(&self.floor_masks, reference.halves[0]);
        let goals = off_floor.cells().filter(|&column| self.terrain.is_goal(key.to_block(column)));
        let columns = columns ^ u128::from_cells(goals);
        reference.for_each_roll(|roll| self.roll_columns(key, columns, roll, &mut visit));
    }

    /// Visits one move for the `columns` in which no tile acts, and one for each other legal roll.
    #[inline(always)]
    fn roll_columns(
        &self,
        key: StripKey,
        columns: u128,
        roll: Roll,
        visit: &mut impl FnMut(StripMove),
    ) {
        let reference = key.to_block(REFERENCE_COLUMN.into());
        let [active, other] = reference.get_cells_after(roll);
        // The resting half of a split block needs no support.
        let landed = [active, if reference.is_split() { active } else { other }];
        let select_landings = |masks| {
            columns & self.select_columns(masks, landed[0]) & self.select_columns(masks, landed[1])
        };
        let describe_move = |column: usize, next: Block| {
            let (target, next_column) = StripKey::from_block(next, self.axis);
            (target, next_column.wrapping_sub(column as u8) as i8)
        };
        let mut visit_columns = |(target, shift), columns| {
            visit(StripMove { target, columns: shift_columns(columns, shift), shift })
        };

        let plain_next = Block::new(active, other, reference.bridges);
        let plain_move = describe_move(REFERENCE_COLUMN.into(), plain_next);
        let mut plain_columns = select_landings(&self.floor_masks);
        for column in (select_landings(&self.tile_masks) ^ plain_columns).cells() {
            if let Ok((next, _)) = self.terrain.roll_block(key.to_block(column), roll) {
                match describe_move(column, next) {
                    same if same == plain_move => plain_columns |= 1 << column,
                    different => visit_columns(different, 1 << column),
                }
            }
        }
        if plain_columns != 0 {
            visit_columns(plain_move, plain_columns);
        }
    }

    /// Returns the columns from which a block touches a cell of `masks` where the block at
    /// [`REFERENCE_COLUMN`] touches `cell`.
    #[inline(always)]
    fn select_columns(&self, masks: &[u128], cell: Cell) -> u128 {
        let (row, column) = self.axis.orient_cell(cell);
        let mask = masks.get(usize::from(row)).copied().unwrap_or(0);
        shift_columns(mask, REFERENCE_COLUMN.wrapping_sub(column) as i8)
    }
}
