//! Positions as the placements of their lanes.

use super::lane::{LaneKind, MAX_SIZE, PLACEMENT_BITS, list_lane_kinds};
use crate::catalog::layout::Layout;
use crate::catalog::orientation::Orientation;
use crate::util::bits::set_bits;

/// Lanes `0..MAX_SIZE` are the columns and the rest are the rows. Those off the board are empty.
pub(super) const LANE_COUNT: usize = 2 * MAX_SIZE;
pub(super) const FIRST_ROW: usize = MAX_SIZE;

/// Each lane's kind. No move changes it.
pub(super) type LaneSet = [u8; LANE_COUNT];

/// The placement of `lane` in `placements`, which packs those of all the lanes.
#[inline(always)]
pub(super) fn get_placement(placements: u64, lane: usize) -> usize {
    (placements >> (PLACEMENT_BITS * lane)) as usize & 31
}

/// Moves bit `n` of `cover` to byte `n`, where crossings keep the perpendicular lane `n`.
#[inline(always)]
pub(super) fn spread_cover(cover: u8) -> u64 {
    // The product has a copy of `cover` every 7 bits, so bit n of copy n is at 8n.
    (u64::from(cover) * 0x0008_1020_4081) & 0x0101_0101_0101
}

/// A square board.
pub(super) struct Board {
    pub size: usize,
    pub kinds: Vec<LaneKind>,
    /// The lane of the red car.
    pub red_lane: usize,
    /// For each of [`Orientation::ALL`] and each lane: the lane that it becomes, and whether its
    /// direction is reversed.
    lane_images: [[(usize, bool); LANE_COUNT]; 8],
    /// The placement that mirrors each placement of each kind.
    reversed_placements: Vec<[u8; 32]>,
}

impl Board {
    pub fn new(size: usize) -> Self {
        let kinds = list_lane_kinds(size);
        let reverse_placements = |kind: &LaneKind| {
            let mut reversed = [0; 32];
            for placement in set_bits(kind.placements.into()) {
                let last_cells = kind.list_cars(placement).map(|car| car.ilog2() as usize);
                reversed[placement] = last_cells.map(|last| 1 << (size - 1 - last)).sum();
            }
            reversed
        };
        Self {
            size,
            red_lane: FIRST_ROW + (size - 1) / 2,
            lane_images: Orientation::ALL
                .map(|orientation| std::array::from_fn(|lane| map_lane(size, orientation, lane))),
            reversed_placements: kinds.iter().map(reverse_placements).collect(),
            kinds,
        }
    }

    #[inline(always)]
    pub fn get_kind(&self, lanes: &LaneSet, lane: usize) -> &LaneKind {
        &self.kinds[usize::from(lanes[lane])]
    }

    /// The lane that `orientation` turns into the red car's, and whether it reverses that lane.
    pub fn find_red_lane(&self, orientation: usize) -> (usize, bool) {
        let images = &self.lane_images[orientation];
        let lane = images.iter().position(|image| image.0 == self.red_lane);
        lane.map(|lane| (lane, images[lane].1)).expect("an orientation permutes the lanes")
    }

    #[inline(always)]
    pub fn orient_lanes(&self, orientation: usize, lanes: &LaneSet) -> LaneSet {
        let mut oriented = LaneSet::default();
        for (lane, &(image, is_reversed)) in self.lane_images[orientation].iter().enumerate() {
            let reversed_kind = self.get_kind(lanes, lane).reversed_kind as u8;
            oriented[image] = if is_reversed { reversed_kind } else { lanes[lane] };
        }
        oriented
    }

    #[inline(always)]
    pub fn orient_placements(&self, orientation: usize, lanes: &LaneSet, placements: u64) -> u64 {
        let mut oriented = 0;
        for (lane, &(image, is_reversed)) in self.lane_images[orientation].iter().enumerate() {
            let placement = get_placement(placements, lane);
            let reversed = self.reversed_placements[usize::from(lanes[lane])][placement];
            let placement = if is_reversed { reversed.into() } else { placement as u64 };
            oriented |= placement << (PLACEMENT_BITS * image);
        }
        oriented
    }

    /// The cells of the horizontal cars and of the vertical cars, with a byte for each row.
    #[inline(always)]
    pub fn get_cells(&self, lanes: &LaneSet, placements: u64) -> (u64, u64) {
        let get_cover = |lane| self.get_kind(lanes, lane).covers[get_placement(placements, lane)];
        let (mut horizontal, mut vertical) = (0, 0);
        for index in 0..MAX_SIZE {
            horizontal |= u64::from(get_cover(FIRST_ROW + index)) << (8 * index);
            vertical |= spread_cover(get_cover(index)) << index;
        }
        (horizontal, vertical)
    }

    pub fn encode_layout(&self, lanes: &LaneSet, placements: u64) -> Layout {
        let other_lanes = (0..LANE_COUNT).filter(|&lane| lane != self.red_lane);
        let mut pieces = Vec::new();
        for lane in [self.red_lane].into_iter().chain(other_lanes) {
            for car in self.get_kind(lanes, lane).list_cars(get_placement(placements, lane)) {
                let cells = set_bits(car as u64).map(|offset| get_cell(lane, offset));
                pieces.push(cells.map(|(row, column)| 1 << (self.size * row + column)).sum());
            }
        }
        Layout::from_pieces(self.size, &pieces)
    }
}

/// The (row, column) at `offset` along `lane`.
fn get_cell(lane: usize, offset: usize) -> (usize, usize) {
    if lane < FIRST_ROW { (offset, lane) } else { (lane - FIRST_ROW, offset) }
}

/// The lane that `lane` becomes, and whether its direction is reversed.
fn map_lane(size: usize, orientation: Orientation, lane: usize) -> (usize, bool) {
    if lane % MAX_SIZE >= size {
        return (lane, false);
    }
    let [first, second] =
        [0, 1].map(|offset| orientation.map_cell((size, size), get_cell(lane, offset)));
    let image = if first.0 == second.0 { FIRST_ROW + first.0 } else { first.1 };
    (image, first > second)
}
