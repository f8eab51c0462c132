//! Builds the graph of a lane set from the list of its positions.

use super::board::{Board, FIRST_ROW, LANE_COUNT, LaneSet};
use super::lane::{CellPlanes, MAX_SIZE, MAX_SLIDE, PLACEMENT_BITS, SlidePlanes, find_slides};
use crate::catalog::graph::{Graph, TargetCursor};
use crate::util::bits::Cpu;

/// The most cars that fit on a board.
const MAX_CAR_COUNT: usize = MAX_SIZE * MAX_SIZE / 2;

#[derive(Default)]
pub(super) struct GraphBuilder {
    pub graph: Graph,
    /// For each word of positions, those that have each bit of the packed placements set.
    pub placement_planes: Vec<[u64; 64]>,
    /// The slides of each car in each word, word by word.
    slides: Vec<SlidePlanes>,
    /// The kinds of move as (car, distance less 1), those of one cell first.
    slide_kinds: Vec<(usize, usize)>,
}

impl GraphBuilder {
    /// Builds the graph of `positions`: every packed placement of `lanes`, in increasing order.
    #[inline(always)]
    pub fn build_graph(&mut self, cpu: Cpu, board: &Board, lanes: &LaneSet, positions: &[u64]) {
        self.placement_planes.clear();
        self.slides.clear();
        for chunk in positions.chunks(64) {
            let planes = self.placement_planes.push_mut([0; 64]);
            planes[..chunk.len()].copy_from_slice(chunk);
            transpose_bits(planes);
            add_slides(board, lanes, planes, &mut self.slides);
        }

        let car_count = positions[0].count_ones() as usize;
        self.slide_kinds.clear();
        self.slide_kinds.extend((0..car_count).map(|car| (car, 0)));
        let kinds = (0..LANE_COUNT).map(|lane| board.get_kind(lanes, lane));
        let slacks = kinds.flat_map(|kind| kind.car_lengths.iter().map(|_| kind.slack));
        for (car, slack) in slacks.enumerate() {
            self.slide_kinds.extend((1..slack).map(|distance| (car, distance)));
        }

        let Self { graph, slides, slide_kinds, .. } = self;
        let mut cursors = [[[TargetCursor::default(); 2]; MAX_SLIDE]; MAX_CAR_COUNT];
        graph.clear();
        for word_slides in slides.chunks_exact(car_count) {
            for (index, &(car, distance)) in slide_kinds.iter().enumerate() {
                for direction in 0..2 {
                    let sources = word_slides[car][distance][direction];
                    let cursor = &mut cursors[car][distance][direction];
                    let get_targets = |word| {
                        let targets: &SlidePlanes = &slides[word * car_count + car];
                        targets[distance][1 - direction]
                    };
                    graph.add_edges(cpu, sources, cursor, get_targets);
                }
                if index < car_count {
                    graph.end_steps();
                }
            }
            graph.end_word();
        }
    }
}

/// Appends the slides of each car, for the 64 positions of `placement_planes`.
#[inline(always)]
fn add_slides(
    board: &Board,
    lanes: &LaneSet,
    placement_planes: &[u64; 64],
    slides: &mut Vec<SlidePlanes>,
) {
    let mut first_cells = [[CellPlanes::default(); 2]; LANE_COUNT];
    let mut covers = [CellPlanes::default(); LANE_COUNT];
    for lane in 0..LANE_COUNT {
        let mut starts = CellPlanes::default();
        starts[..PLACEMENT_BITS]
            .copy_from_slice(&placement_planes[PLACEMENT_BITS * lane..][..PLACEMENT_BITS]);
        let lengths = &board.get_kind(lanes, lane).car_lengths;
        // A lane has at most two cars: the second is the one that starts after another.
        let mut has_earlier_car = 0;
        for cell in 0..PLACEMENT_BITS {
            first_cells[lane][0][cell] = starts[cell] & !has_earlier_car;
            first_cells[lane][1][cell] = starts[cell] & has_earlier_car;
            has_earlier_car |= starts[cell];
            covers[lane][cell] |= starts[cell];
            covers[lane][cell + 1] |= starts[cell];
        }
        if let Some(long_car) = lengths.iter().position(|&length| length == 3) {
            for cell in 2..MAX_SIZE {
                covers[lane][cell] |= first_cells[lane][long_car][cell - 2];
            }
        }
        covers[lane][board.size..].fill(u64::MAX);
    }
    for lane in 0..LANE_COUNT {
        let (perpendicular, offset) =
            if lane < FIRST_ROW { (FIRST_ROW, lane) } else { (0, lane - FIRST_ROW) };
        let mut empty = CellPlanes::default();
        for cell in 0..MAX_SIZE {
            empty[cell] = !(covers[lane][cell] | covers[perpendicular + cell][offset]);
        }
        for (car, &length) in first_cells[lane].iter().zip(&board.get_kind(lanes, lane).car_lengths)
        {
            // With a constant length, the generator's loops unroll.
            slides.push(match length {
                2 => find_slides(car, 2, &empty),
                _ => find_slides(car, 3, &empty),
            });
        }
    }
}

/// Transposes a 64x64 bit matrix, by exchanging the off-diagonal blocks of ever smaller squares.
#[inline(always)]
fn transpose_bits(matrix: &mut [u64; 64]) {
    exchange_blocks::<32>(matrix);
    exchange_blocks::<16>(matrix);
    exchange_blocks::<8>(matrix);
    exchange_blocks::<4>(matrix);
    exchange_blocks::<2>(matrix);
    exchange_blocks::<1>(matrix);
}

#[inline(always)]
fn exchange_blocks<const SIDE: usize>(matrix: &mut [u64; 64]) {
    // Runs of SIDE ones and SIDE zeros: 0x0F0F...0F for 4.
    let low_columns = u64::MAX / ((1 << SIDE) + 1);
    for square in matrix.chunks_exact_mut(2 * SIDE) {
        let (upper, lower) = square.split_at_mut(SIDE);
        for (upper, lower) in upper.iter_mut().zip(lower) {
            let difference = (*upper >> SIDE ^ *lower) & low_columns;
            *upper ^= difference << SIDE;
            *lower ^= difference;
        }
    }
}
