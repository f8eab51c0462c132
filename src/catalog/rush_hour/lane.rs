//! Lanes (rows and columns) and the move generator.
//!
//! A lane's *kind* is the lengths of the cars along it, in order, which no move changes. Its
//! *placement* is a mask of those cars' first cells, its *cover* a mask of all their cells, and its
//! *crossings* a mask of the cells that perpendicular cars cover.

use crate::util::bits::set_bits;

/// The longest lane.
pub(in crate::catalog) const MAX_SIZE: usize = 6;

/// Bits in a placement: no car starts in a lane's last cell.
pub(super) const PLACEMENT_BITS: usize = MAX_SIZE - 1;

/// The most cells that a car can slide.
pub(super) const MAX_SLIDE: usize = MAX_SIZE - 2;

/// The index in [`list_lane_kinds`] of a lane with one car of two cells, such as the red car's.
pub(super) const RED_KIND: usize = 1;

/// A word for each cell of a lane. Each bit of the words belongs to a different position.
pub(super) type CellPlanes = [u64; MAX_SIZE];

/// The positions in which a car can slide, indexed by the distance less 1 and then by the
/// direction: 0 towards the lane's end and 1 towards its start.
pub(super) type SlidePlanes = [[u64; 2]; MAX_SLIDE];

/// The move generator, for 64 positions at once: the slides of a car of `length` cells that starts
/// at `first_cells`, where `empty_cells` are empty.
#[inline(always)]
pub(super) fn find_slides(
    first_cells: &CellPlanes,
    length: usize,
    empty_cells: &CellPlanes,
) -> SlidePlanes {
    let mut slides = SlidePlanes::default();
    for first in 0..=MAX_SIZE - length {
        let mut forward = first_cells[first];
        for cell in first + length..MAX_SIZE {
            forward &= empty_cells[cell];
            slides[cell - first - length][0] |= forward;
        }
        let mut backward = first_cells[first];
        for cell in (0..first).rev() {
            backward &= empty_cells[cell];
            slides[first - cell - 1][1] |= backward;
        }
    }
    slides
}

/// Look-up tables for one kind of lane. Sets of placements are masks of 32 bits.
pub(super) struct LaneKind {
    pub car_lengths: Vec<usize>,
    /// How many cells the cars leave empty.
    pub slack: usize,
    /// The index of the kind with the same cars in reverse order.
    pub reversed_kind: usize,
    /// Every placement. In increasing order they are sorted by the last car's cell and then by the
    /// first's, so sliding one car by a given distance preserves their order.
    pub placements: u32,
    /// Indexed by placement.
    pub covers: [u8; 32],
    /// The placements that fit, indexed by crossings.
    pub fitting_placements: [u32; 64],
    /// The placements one move away, indexed by placement and crossings.
    pub successors: [[u32; 64]; 32],
}

/// Every kind of lane of `size` cells that its cars do not fill, the empty lane first.
pub(super) fn list_lane_kinds(size: usize) -> Vec<LaneKind> {
    let mut kinds: Vec<&[usize]> = vec![&[], &[2], &[3], &[2, 2], &[2, 3], &[3, 2]];
    kinds.retain(|lengths| lengths.iter().sum::<usize>() < size);
    let build_kind = |&lengths: &&[usize]| {
        let is_reversed = |other: &&[usize]| other.iter().eq(lengths.iter().rev());
        let reversed_kind = kinds.iter().position(is_reversed).expect("reversal keeps the sum");
        LaneKind::new(size, lengths, reversed_kind)
    };
    kinds.iter().map(build_kind).collect()
}

impl LaneKind {
    fn new(size: usize, car_lengths: &[usize], reversed_kind: usize) -> Self {
        let covered_count = car_lengths.iter().sum::<usize>();
        let mut kind = Self {
            car_lengths: car_lengths.to_vec(),
            slack: size - covered_count,
            reversed_kind,
            placements: 0,
            covers: [0; 32],
            fitting_placements: [0; 64],
            successors: [[0; 64]; 32],
        };
        for placement in (0..32usize).filter(|bits| bits.count_ones() as usize == car_lengths.len())
        {
            let cover = kind.list_cars(placement).fold(0, |cover, car| cover | car);
            if cover >> size != 0 || cover.count_ones() as usize != covered_count {
                continue;
            }
            kind.placements |= 1 << placement;
            kind.covers[placement] = cover as u8;
            for crossings in (0..64).filter(|crossings| crossings & cover == 0) {
                kind.fitting_placements[crossings] |= 1 << placement;
                let empty = !(cover | crossings) & ((1 << size) - 1);
                kind.successors[placement][crossings] = kind.list_successors(placement, empty);
            }
        }
        kind
    }

    /// Each car's cells, in order.
    pub fn list_cars(&self, placement: usize) -> impl Iterator<Item = usize> {
        let cars = set_bits(placement as u64).zip(&self.car_lengths);
        cars.map(|(first, length)| ((1 << length) - 1) << first)
    }

    /// The placements one move from `placement`, where the cells of the mask `empty` are empty.
    fn list_successors(&self, placement: usize, empty: usize) -> u32 {
        let to_planes = |mask: usize| std::array::from_fn(|cell| (mask >> cell & 1) as u64);
        let mut successors = 0;
        for (first, &length) in set_bits(placement as u64).zip(&self.car_lengths) {
            let slides = find_slides(&to_planes(1 << first), length, &to_planes(empty));
            let other_cars = placement ^ 1 << first;
            for (distance, [forward, backward]) in (1..).zip(slides) {
                if forward != 0 {
                    successors |= 1 << (other_cars | 1 << (first + distance));
                }
                if backward != 0 {
                    successors |= 1 << (other_cars | 1 << (first - distance));
                }
            }
        }
        successors
    }
}
