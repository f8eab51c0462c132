//! Applies the forward moves to the 64 positions of one word at once, for `verify`.
//!
//! The positions are transposed into a bit mask for each cell, whose bit `i` says whether position
//! `i` has a robot there. A few ANDs then trace a slide in all of them. Here are three positions of
//! one row, and the slides to the right from cell `a`:
//!
//! ```text
//!               a   b   c   d
//! position 2    o   .   o   .      moving past b:  a & !b       = 110
//! position 1    o   .   .   o      stopping on b:  110 & c      = 100
//! position 0    o   o   .   .      stopping on c:  110 & !c & d = 010
//! occupancy    111 001 100 010
//! ```

use super::index::RobotIndex;
use super::rules::{LunarRules, remove_exited_red};
use crate::index::{ForwardMoves, UNSOLVABLE_BYTE};
use crate::model::{Direction, Metric};
use crate::puzzles::grid::MAX_CELLS;
use crate::util::bits::subsets::{self, Cursor};
use crate::util::bits::{lowest_bit, set_bits};

/// For each cell, a mask of the positions of one word.
type CellMasks = [u64; MAX_CELLS];

/// The positions of one word, which all have the same reds.
struct WordPositions {
    reds: u64,
    /// For each position, its helpers as a subset of the cells that the reds leave.
    subsets: [u64; 64],
    /// For each cell, the positions that have a robot there.
    occupancy: CellMasks,
    /// The cells on which any position has a robot.
    occupied_cells: u64,
}

impl ForwardMoves for RobotIndex {
    fn derive_distances(&self, word: u64, distances: &[u8]) -> [u8; 64] {
        let class = self.runs.partition_point(|run| run.ranks.end <= word * 64);
        if self.reds[class] == self.rules.centre {
            return [0; 64];
        }
        self.cpu.dispatch_kernel(
            #[inline(always)]
            || {
                let min_distances = match self.rules.helpers {
                    Some(_) => self.minimize_successors(class, word, distances, subsets::rank),
                    None => self.minimize_successors(class, word, distances, |subset| subset),
                };
                min_distances.map(|distance| distance.saturating_add(1))
            },
        )
    }
}

impl RobotIndex {
    /// Returns, for each position of `word`, the smallest of its successors' `distances`.
    /// `rank_subset` ranks a subset of helpers within its class.
    #[inline(always)]
    fn minimize_successors(
        &self,
        class: usize,
        word: u64,
        distances: &[u8],
        rank_subset: impl Fn(u64) -> u64,
    ) -> [u8; 64] {
        let (rules, cpu) = (&*self.rules, self.cpu);
        let (cells, first_rank) = self.get_helper_space(class);
        let WordPositions { reds, subsets, mut occupancy, occupied_cells } =
            self.decode_word(class, word);
        let (mut min_distances, mut stops) = ([UNSOLVABLE_BYTE; 64], [0; MAX_CELLS]);
        let mut visit_successor = |bit: usize, rank: u64| {
            let min_distance = &mut min_distances[bit % 64];
            *min_distance = distances[rank as usize].min(*min_distance);
        };
        for from in set_bits(occupied_cells) {
            let is_red = reds >> from & 1 == 1;
            // The moving robot does not block itself.
            stops[from] = std::mem::take(&mut occupancy[from]);
            let destinations = trace_moves(rules, &occupancy, from, is_red, &mut stops);
            occupancy[from] = std::mem::take(&mut stops[from]);

            for to in set_bits(destinations) {
                let (positions, change) = (std::mem::take(&mut stops[to]), 1 << from | 1 << to);
                if !is_red {
                    let change = cpu.gather(change, cells);
                    for bit in set_bits(positions) {
                        visit_successor(bit, first_rank + rank_subset(subsets[bit % 64] ^ change));
                    }
                    continue;
                }
                let placement =
                    self.get_placement_index(remove_exited_red(reds ^ change, rules.centre));
                let (next_class, symmetry) = self.reduction.reduce_placement(placement);
                let (next_cells, next_first_rank) = self.get_helper_space(next_class);
                let permutation = &rules.symmetries[symmetry].masks;
                for bit in set_bits(positions) {
                    let image = permutation.permute_bits(cpu.scatter(subsets[bit % 64], cells));
                    visit_successor(
                        bit,
                        next_first_rank + rank_subset(cpu.gather(image, next_cells)),
                    );
                }
            }
        }
        min_distances
    }

    /// Unranks the positions of `word`, which lies in `class`, and transposes them.
    #[inline(always)]
    fn decode_word(&self, class: usize, word: u64) -> WordPositions {
        let (reds, run) = (self.reds[class], &self.runs[class]);
        let (cells, first_rank) = self.get_helper_space(class);
        let (used_bits, mut cursor) = (run.used_bits(word), self.rules.helpers.map(Cursor::new));
        let mut decoded =
            WordPositions { reds, subsets: [0; 64], occupancy: [0; MAX_CELLS], occupied_cells: 0 };
        let mut previous_robots = 0;
        for bit in 0..used_bits.count_ones() as usize {
            let offset = word * 64 + bit as u64 - first_rank;
            let subset = match &mut cursor {
                Some(cursor) => cursor.unrank(offset),
                None => offset,
            };
            let robots = reds | self.cpu.scatter(subset, cells);
            // Consecutive positions differ in few cells. Each change applies from this bit upwards.
            for cell in set_bits(robots ^ previous_robots) {
                decoded.occupancy[cell % MAX_CELLS] ^= used_bits & u64::MAX << bit;
            }
            decoded.subsets[bit % 64] = subset;
            decoded.occupied_cells |= robots;
            previous_robots = robots;
        }
        decoded
    }
}

/// Traces the moves of the robot on `from`, in the positions `stops[from]`. Sets `stops[cell]`,
/// which must be 0, to the positions in which a move ends on `cell`, and returns the mask of those
/// cells.
#[inline(always)]
fn trace_moves(
    rules: &LunarRules,
    occupancy: &CellMasks,
    from: usize,
    is_red: bool,
    stops: &mut CellMasks,
) -> u64 {
    // The cells from which a move can continue with another slide.
    let chain_cells = match rules.metric {
        Metric::Slides => 0,
        _ if is_red => !rules.centre,
        _ => u64::MAX,
    };
    let (mut pending, mut destinations) = (1 << from, 0);
    while pending != 0 {
        let start = lowest_bit(pending) % MAX_CELLS;
        pending &= pending - 1;
        for direction in Direction::ALL {
            let mut cell_mask = rules.get_neighbour_mask(start, direction);
            let mut moving = stops[start] & !occupancy[lowest_bit(cell_mask) % MAX_CELLS];
            while cell_mask != 0 && moving != 0 {
                let cell = lowest_bit(cell_mask) % MAX_CELLS;
                let next_mask = rules.get_neighbour_mask(cell, direction);
                if next_mask == 0 {
                    break;
                }
                let blocked = moving & occupancy[lowest_bit(next_mask) % MAX_CELLS];
                let new_destination = if blocked & !stops[cell] != 0 { cell_mask } else { 0 };
                stops[cell] |= blocked;
                destinations |= new_destination;
                pending |= new_destination & chain_cells;
                (moving, cell_mask) = (moving ^ blocked, next_mask);
            }
        }
    }
    destinations
}
