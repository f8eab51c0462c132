//! A pattern's table in the form that the search reads: one bit for each state.

use std::sync::Arc;

use super::TilePattern;
use super::index::{PatternIndex, PatternMove};
use crate::error::{Error, Result};
use crate::index::encode_distance;
use crate::model::Pattern;
use crate::util::bits::set_bits;

pub struct PatternDatabase {
    pub pattern: TilePattern,
    pub index: Arc<PatternIndex>,
    /// Bit 1 of the table's code at each rank.
    bitmap: Vec<u64>,
}

impl PatternDatabase {
    pub fn new(pattern: TilePattern, index: Arc<PatternIndex>, bitmap: Vec<u64>) -> Result<Self> {
        let database = Self { pattern, index, bitmap };
        match database.bitmap.len() as u64 == database.index.rank_count().div_ceil(64) {
            true => Ok(database),
            false => Err(database.create_damage_error("it is not the size of its pattern")),
        }
    }

    /// The word of the bitmap that has the bit for `rank`.
    #[inline(always)]
    pub fn get_word(&self, rank: u64) -> &u64 {
        &self.bitmap[(rank / 64) as usize]
    }

    /// Finds a state's distance by counting the moves of a descent to the goal.
    pub fn find_distance(&self, occupied: u64, mut order: u16, blank: usize) -> Result<u8> {
        let (index, TilePattern { size, goal_cells, goal_blank }) = (&*self.index, self.pattern);
        let goal = (index.find_layout(goal_cells, goal_blank), 0);
        let mut layout = index.find_layout(occupied, blank);

        // Each move changes one coordinate by 1, which gives the distance's parity. With the stored
        // bit, that gives the distance modulo 4, which is all that a descent needs.
        let coordinates = set_bits(occupied ^ goal_cells).map(|cell| size.coordinates(cell));
        let parity = coordinates.map(|(x, y)| x + y).sum::<usize>() as u8 % 2;
        let rank = index.rank(layout, order);
        let stored_bit = (self.get_word(rank) >> (rank % 64)) as u8 & 1;
        let mut residue = (2 * stored_bit + 1 - parity).wrapping_sub(1);

        for move_count in 0..u8::MAX {
            if (layout, order) == goal {
                return Ok(move_count);
            }
            let mut nearer_state = None;
            index.for_each_move(layout, |PatternMove { next_layout, old_index, new_index }| {
                let next_order = index.get_new_order(old_index, new_index, order);
                let rank = index.rank(next_layout, next_order);
                if decode_distance_change(residue, self.get_word(rank) >> (rank % 64)) < 0 {
                    nearer_state = Some((next_layout, next_order));
                }
            });
            let Some(state) = nearer_state else { break };
            ((layout, order), residue) = (state, residue.wrapping_sub(1));
        }
        Err(self.create_damage_error("its distances do not lead to the goal"))
    }

    fn create_damage_error(&self, reason: &str) -> Error {
        Error::Damaged { path: self.pattern.name().into(), reason: reason.into() }
    }
}

/// The change in distance, 1 or -1, on a move from a state at `distance` to one whose stored bit is
/// the lowest of `stored_bits`. Only `distance` modulo 4 matters.
#[inline(always)]
pub fn decode_distance_change(distance: u8, stored_bits: u64) -> i16 {
    let bit_if_farther = encode_distance(Some(u32::from(distance) + 1)) >> 1;
    1 - 2 * ((stored_bits as u32 ^ bit_if_farther) & 1) as i16
}
