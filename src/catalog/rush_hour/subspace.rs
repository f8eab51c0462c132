//! One lane set as a [`Subspace`].

use super::board::{Board, LaneSet, get_placement};
use super::graph_builder::GraphBuilder;
use super::lane::PLACEMENT_BITS;
use super::search::{ClearingCosts, Rules};
use crate::catalog::analysis::{Candidate, Subspace};
use crate::catalog::bounded_search::BoundedSearch;
use crate::catalog::graph::Graph;
use crate::catalog::layout::Layout;
use crate::util::bits::{Cpu, set_bits};

/// An orientation of a lane set that puts a lone car of two cells in the red car's row.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub orientation: usize,
    /// The lane set in that orientation.
    pub lanes: LaneSet,
    pub red_bits: RedBits,
}

/// Where the red car is, as bits of the packed placements before they are oriented.
#[derive(Clone, Copy)]
pub(super) struct RedBits {
    /// Set when it is at the exit.
    pub solved: usize,
    /// Set when it is where representatives must start, if that is restricted.
    pub start: Option<usize>,
}

pub(super) struct LaneSetSubspace<'a> {
    board: &'a Board,
    clearing_costs: &'a ClearingCosts,
    pub lanes: LaneSet,
    pub views: Vec<View>,
    /// The packed placements of every position, in increasing order.
    pub positions: Vec<u64>,
    builder: GraphBuilder,
    search: BoundedSearch<Rules<'a>>,
}

impl<'a> LaneSetSubspace<'a> {
    pub fn new(board: &'a Board, clearing_costs: &'a ClearingCosts) -> Self {
        Self {
            board,
            clearing_costs,
            lanes: LaneSet::default(),
            views: Vec::new(),
            positions: Vec::new(),
            builder: GraphBuilder::default(),
            search: BoundedSearch::default(),
        }
    }

    /// Builds the graph of the current `lanes` and `positions`.
    #[inline(always)]
    pub fn build_graph(&mut self, cpu: Cpu) {
        self.builder.build_graph(cpu, self.board, &self.lanes, &self.positions);
    }

    #[inline(always)]
    fn apply_orientation(&self, view: usize, placements: u64) -> u64 {
        self.board.orient_placements(self.views[view].orientation, &self.lanes, placements)
    }

    /// The lane set and placements that remain without the car that starts at `car_bit`.
    #[inline(always)]
    fn remove_car(&self, placements: u64, car_bit: usize) -> (LaneSet, u64) {
        let (lane, first_cell) = (car_bit / PLACEMENT_BITS, car_bit % PLACEMENT_BITS);
        let is_first_car = get_placement(placements, lane).trailing_zeros() as usize == first_cell;
        let lengths = self.board.get_kind(&self.lanes, lane).car_lengths.as_slice();
        let remaining = if is_first_car { &lengths[1..] } else { &lengths[..1] };
        let kind = self.board.kinds.iter().position(|kind| kind.car_lengths == remaining);
        let mut lanes = self.lanes;
        lanes[lane] = kind.expect("fewer cars fit in a lane") as u8;
        (lanes, placements ^ 1 << car_bit)
    }
}

impl Subspace for LaneSetSubspace<'_> {
    fn graph(&self) -> &Graph {
        &self.builder.graph
    }

    fn view_count(&self) -> usize {
        self.views.len()
    }

    fn count_images(&self, _view: usize) -> u64 {
        1
    }

    #[inline(always)]
    fn get_solved(&self, view: usize, word: usize) -> u64 {
        self.builder.placement_planes[word][self.views[view].red_bits.solved]
    }

    fn restricts_start(&self) -> bool {
        self.views[0].red_bits.start.is_some()
    }

    #[inline(always)]
    fn get_starts(&self, view: usize, word: usize) -> u64 {
        let start_bit = self.views[view].red_bits.start;
        start_bit.map_or(u64::MAX, |bit| self.builder.placement_planes[word][bit])
    }

    #[inline(always)]
    fn count_pieces(&self, position: usize) -> u32 {
        self.positions[position].count_ones()
    }

    /// The horizontal cars' cells, and then the vertical cars'.
    #[inline(always)]
    fn get_tie_break_key(&self, view: usize, position: usize) -> u128 {
        let placements = self.apply_orientation(view, self.positions[position]);
        let (horizontal, vertical) = self.board.get_cells(&self.views[view].lanes, placements);
        u128::from(horizontal) << 64 | u128::from(vertical)
    }

    #[inline(always)]
    fn get_piece_bits(&self, position: usize) -> u64 {
        self.positions[position]
    }

    #[inline(always)]
    fn is_minimal(&mut self, candidate: Candidate) -> bool {
        let placements = self.positions[candidate.position];
        let orientation = self.views[candidate.view].orientation;
        for car_bit in set_bits(placements & !candidate.moved_bits) {
            let (lanes, placements) = self.remove_car(placements, car_bit);
            let placements = self.board.orient_placements(orientation, &lanes, placements);
            let lanes = self.board.orient_lanes(orientation, &lanes);
            let rules = Rules::new(self.board, self.clearing_costs, &lanes);
            let start = rules.build_state(placements);
            if !self.search.has_shorter_solution(&rules, start, candidate.distance) {
                return false;
            }
        }
        true
    }

    fn for_each_image(&self, view: usize, position: usize, mut visit: impl FnMut(Layout)) {
        let placements = self.apply_orientation(view, self.positions[position]);
        visit(self.board.encode_layout(&self.views[view].lanes, placements));
    }
}
