//! Rush Hour one position at a time, for the test of minimality.

use super::board::{Board, FIRST_ROW, LANE_COUNT, LaneSet, get_placement, spread_cover};
use super::lane::{LaneKind, MAX_SIZE, PLACEMENT_BITS};
use crate::catalog::bounded_search::SearchRules;
use crate::util::bits::set_bits;

/// An estimate that exceeds every distance.
const UNSOLVABLE: u8 = u8::MAX;

/// For a column's kind, placement and crossings: the fewest crossing cars that must move before
/// its own cars can leave the red car's row.
pub(super) struct ClearingCosts(Vec<[[u8; 64]; 32]>);

impl ClearingCosts {
    pub fn new(board: &Board) -> Self {
        let red_cell = 1 << (board.red_lane - FIRST_ROW);
        let get_cost = |kind: &LaneKind, placement: usize, crossings: usize| {
            let clear_placements = set_bits(kind.fitting_placements[red_cell].into());
            let costs = clear_placements.map(|target| {
                let car_pairs = kind.list_cars(placement).zip(kind.list_cars(target));
                let swept = car_pairs.fold(0, |swept, (from, to)| swept | fill_span(from | to));
                (swept & crossings).count_ones() as u8
            });
            costs.min().unwrap_or(UNSOLVABLE)
        };
        let build_table = |kind: &LaneKind| {
            let mut table = [[0; 64]; 32];
            for placement in set_bits(kind.placements.into()) {
                table[placement] =
                    std::array::from_fn(|crossings| get_cost(kind, placement, crossings));
            }
            table
        };
        Self(board.kinds.iter().map(build_table).collect())
    }
}

/// Sets the bits between the lowest and the highest set bit: 010010 gives 011110.
fn fill_span(mask: usize) -> usize {
    (2 << mask.ilog2()) - (1 << mask.trailing_zeros())
}

#[derive(Clone, Copy, Default)]
pub(super) struct State {
    placements: u64,
    /// The crossings of the columns and of the rows, a byte for each lane.
    crossings: [u64; 2],
    /// The bit of the lane whose only car moved last, and gains nothing by moving again at once.
    last_moved_lane: u64,
}

impl State {
    #[inline(always)]
    fn get_crossings(&self, lane: usize) -> usize {
        (self.crossings[lane / MAX_SIZE] >> (8 * (lane % MAX_SIZE))) as usize & 63
    }

    /// Adds the cars of `lane`, or removes them if they are there.
    #[inline(always)]
    fn toggle_lane(mut self, lane: usize, kind: &LaneKind, placement: usize) -> Self {
        self.placements ^= (placement as u64) << (PLACEMENT_BITS * lane);
        let cells = spread_cover(kind.covers[placement & 31]) << (lane % MAX_SIZE);
        let is_column = lane < FIRST_ROW;
        self.crossings[0] ^= if is_column { 0 } else { cells };
        self.crossings[1] ^= if is_column { cells } else { 0 };
        self
    }
}

/// The rules for one lane set, with the red car in the board's red lane.
pub(super) struct Rules<'a> {
    board: &'a Board,
    kinds: [&'a LaneKind; LANE_COUNT],
    clearing_costs: [&'a [[u8; 64]; 32]; MAX_SIZE],
}

impl<'a> Rules<'a> {
    #[inline(always)]
    pub fn new(board: &'a Board, costs: &'a ClearingCosts, lanes: &LaneSet) -> Self {
        Self {
            board,
            kinds: std::array::from_fn(|lane| board.get_kind(lanes, lane)),
            clearing_costs: std::array::from_fn(|column| &costs.0[usize::from(lanes[column])]),
        }
    }

    #[inline(always)]
    pub fn build_state(&self, placements: u64) -> State {
        (0..LANE_COUNT).fold(State::default(), |state, lane| {
            state.toggle_lane(lane, self.kinds[lane], get_placement(placements, lane))
        })
    }
}

impl SearchRules for Rules<'_> {
    type State = State;
    type Key = u64;

    #[inline(always)]
    fn get_key(&self, state: &State) -> u64 {
        state.placements
    }

    /// One move for the red car, one for each car in its way, and the most horizontal cars that
    /// any one of those needs out of its own way.
    #[inline(always)]
    fn estimate_distance(&self, state: &State) -> u32 {
        let red_placement = get_placement(state.placements, self.board.red_lane);
        if red_placement == 1 << (self.board.size - 2) {
            return 0;
        }
        let blockers = state.get_crossings(self.board.red_lane) & red_placement.wrapping_neg();
        let mut clearing_cost = 0;
        for column in set_bits(blockers as u64) {
            let placement = get_placement(state.placements, column);
            let cost = self.clearing_costs[column][placement][state.get_crossings(column)];
            clearing_cost = clearing_cost.max(cost);
        }
        1 + blockers.count_ones() + u32::from(clearing_cost)
    }

    #[inline(always)]
    fn for_each_successor(&self, state: &State, mut visit: impl FnMut(State)) {
        let mut successors = [0; LANE_COUNT];
        let mut movable_lanes = 0;
        for (lane, kind) in self.kinds.iter().enumerate() {
            let placement = get_placement(state.placements, lane);
            successors[lane] = kind.successors[placement][state.get_crossings(lane)];
            movable_lanes |= u64::from(successors[lane] != 0) << lane;
        }
        for lane in set_bits(movable_lanes & !state.last_moved_lane) {
            let kind = self.kinds[lane];
            let mut lifted = state.toggle_lane(lane, kind, get_placement(state.placements, lane));
            lifted.last_moved_lane = u64::from(kind.car_lengths.len() == 1) << lane;
            for placement in set_bits(successors[lane].into()) {
                visit(lifted.toggle_lane(lane, kind, placement));
            }
        }
    }
}
