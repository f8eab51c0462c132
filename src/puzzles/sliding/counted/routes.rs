//! Finds where one move takes each piece of a skeleton, in many layouts at once.

use super::super::propagate::{and, or, without};
use super::cursor::PlacementInfo;
use super::tilings::Placement;
use crate::model::{Direction, Metric};
use crate::util::bits::{Mask, set_bits};

/// A placement of a piece, and the layouts in which one move reaches it.
#[derive(Clone, Copy)]
pub struct Destination<M, const N: usize> {
    pub layouts: [u64; N],
    /// The cells that no other piece of the skeleton covers.
    allowed_cells: M,
    pub placement: Placement,
    pub piece: u8,
}

/// A flood fill for all the pieces together, with no branch on the result of a step.
pub struct RouteFinder<'a, M, const N: usize> {
    placement_infos: &'a [PlacementInfo<M>],
    cell_count: usize,
    continuations: [u64; 4],
    /// Indexed by `piece * cell_count + anchor`. An entry that has not been reached has no layouts.
    destinations: Vec<Destination<M, N>>,
    /// The first `reached_count` are the indexes of those reached. The first `origin_count` of them
    /// are where the movable pieces start.
    reached_indexes: Vec<u16>,
    reached_count: usize,
    origin_count: usize,
    steps: StepQueue,
}

impl<'a, M: Mask, const N: usize> RouteFinder<'a, M, N> {
    pub fn new(
        placement_infos: &'a [PlacementInfo<M>],
        piece_count: usize,
        cell_count: usize,
        metric: Metric,
    ) -> Self {
        let unreached =
            Destination { layouts: [0; N], allowed_cells: M::EMPTY, placement: 0, piece: 0 };
        Self {
            placement_infos,
            cell_count,
            continuations: get_continuations(metric),
            destinations: vec![unreached; piece_count * cell_count],
            // Each step writes the next index, whether or not it is kept.
            reached_indexes: vec![0; piece_count * cell_count + 1],
            reached_count: 0,
            origin_count: 0,
            steps: StepQueue::default(),
        }
    }

    /// Moves the pieces at `placements` over the `free` cells, in each of `layouts`.
    /// `select_layouts` returns the layouts in which no 1x1 is on some cells.
    #[inline(always)]
    pub fn explore_routes(
        &mut self,
        placements: &[Placement],
        free: M,
        layouts: [u64; N],
        select_layouts: impl Fn(M) -> [u64; N],
    ) {
        let Self { placement_infos, cell_count, .. } = *self;
        let (destinations, reached_indexes) =
            (&mut self.destinations[..], &mut self.reached_indexes[..]);
        // Most pieces of a dense skeleton cannot move, and finding them needs no branch.
        let mut movable_pieces = 0;
        for (piece, &placement) in placements.iter().enumerate() {
            let is_movable =
                placement_infos[usize::from(placement)].find_step_directions(free) != 0;
            movable_pieces |= u64::from(is_movable) << piece;
        }
        let (mut reached_count, mut step_count) = (0, 0);
        for piece in set_bits(movable_pieces) {
            let placement = placements[piece];
            let info = &placement_infos[usize::from(placement)];
            let (index, allowed_cells) =
                (piece * cell_count + usize::from(info.anchor), free | info.cells);
            destinations[index] =
                Destination { layouts, allowed_cells, placement, piece: piece as u8 };
            reached_indexes[reached_count] = index as u16;
            reached_count += 1;
            step_count = self.steps.push(step_count, index, info.find_step_directions(free));
        }
        self.origin_count = reached_count;
        let mut step_index = 0;
        while step_index < step_count {
            let (from_index, to) = self.steps.get(step_index);
            let from = destinations[from_index];
            let info = &placement_infos[usize::from(from.placement)];
            let (placement, next) = (info.steps[to], &placement_infos[usize::from(info.steps[to])]);
            let index = from_index + usize::from(next.anchor) - usize::from(info.anchor);

            let arriving = and(from.layouts, select_layouts(info.required_cells[to]));
            let before = destinations[index].layouts;
            let has_grown = has_any_layout(without(arriving, before));
            destinations[index] = Destination { layouts: or(before, arriving), placement, ..from };
            reached_indexes[reached_count] = index as u16;
            reached_count += usize::from(has_grown & !has_any_layout(before));

            let directions = next.find_step_directions(from.allowed_cells) & self.continuations[to];
            step_count = self.steps.push(step_count, index, directions * u64::from(has_grown));
            step_index += 1;
        }
        self.reached_count = reached_count;
    }

    /// Visits and removes each destination that the last exploration reached.
    #[inline(always)]
    pub fn drain_destinations(&mut self, mut visit: impl FnMut(&Destination<M, N>)) {
        let (origins, moved) =
            self.reached_indexes[..self.reached_count].split_at(self.origin_count);
        for &index in origins {
            self.destinations[usize::from(index)].layouts = [0; N];
        }
        for &index in moved {
            let destination = &mut self.destinations[usize::from(index)];
            visit(destination);
            destination.layouts = [0; N];
        }
    }
}

/// ORs the words, because a comparison of arrays may branch on each.
#[inline(always)]
fn has_any_layout<const N: usize>(layouts: [u64; N]) -> bool {
    layouts.iter().fold(0, |any, word| any | word) != 0
}

/// For a step in each direction, returns a mask of the directions in which the same move may
/// continue in `metric`.
fn get_continuations(metric: Metric) -> [u64; 4] {
    Direction::ALL.map(|to| match metric {
        Metric::Moves => 0b1111 ^ 1 << to.opposite() as u8,
        Metric::Slides => 1 << to as u8,
        _ => 0,
    })
}

/// A queue of steps, each encoded as `4 * destination + direction`. That fits in 16 bits, as a
/// board has at most 64 pieces and 128 cells.
#[derive(Default)]
struct StepQueue(Vec<[u8; 2]>);

impl StepQueue {
    /// Appends a step from `destination` in each of `directions` to the first `len` steps, and
    /// returns the new length. It always writes four steps, to avoid a branch.
    #[inline(always)]
    fn push(&mut self, len: usize, destination: usize, directions: u64) -> usize {
        /// Each direction mask as a list of 16-bit values: `0b1010` is `1, 3`.
        const LISTS: [u64; 16] = {
            let (mut lists, mut directions) = ([0; 16], 1u64);
            while directions < 16 {
                let rest = lists[(directions & (directions - 1)) as usize];
                lists[directions as usize] = rest << 16 | directions.trailing_zeros() as u64;
                directions += 1;
            }
            lists
        };
        let four_steps =
            LISTS[directions as usize % 16] + 4 * destination as u64 * 0x0001_0001_0001_0001;
        if self.0.len() < len + 4 {
            self.double_capacity();
        }
        self.0[len..][..4].as_flattened_mut().copy_from_slice(&four_steps.to_le_bytes());
        len + directions.count_ones() as usize
    }

    #[cold]
    fn double_capacity(&mut self) {
        self.0.resize((2 * self.0.len()).max(256), [0; 2]);
    }

    /// Returns the destination index and the direction of a step.
    #[inline(always)]
    fn get(&self, index: usize) -> (usize, usize) {
        let step = usize::from(u16::from_le_bytes(self.0[index]));
        (step / 4, step % 4)
    }
}
