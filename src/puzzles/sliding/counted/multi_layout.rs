//! The kernel for boards with 1x1s outside the skeleton: it expands one skeleton in all its
//! frontier layouts at once. Moves are reversible, so the successors are also the predecessors.

use super::super::layout::Width;
use super::super::propagate::{Lanes, MAX_NODES, or, propagate_moves, without};
use super::cursor::{Cursor, PlacementInfo};
use super::layout_maps::LayoutMaps;
use super::layout_sets::{FreeCells, LayoutSets};
use super::routes::{Destination, RouteFinder};
use super::tilings::{Placement, Tilings};
use super::{CountedSpace, Kernel};
use crate::index::{Frontier, Sink};
use crate::model::Direction;
use crate::util::bits::{Cpu, Mask, low_bits_mask, lowest_bit, mask_from_bits};

/// Creates the kernel for skeletons whose sets of layouts fit in `N` words.
pub fn create_kernel<M: Width, const N: usize>(free_cells: FreeCells) -> Kernel<M> {
    let (sets, maps) = (LayoutSets::<N>::new(free_cells), LayoutMaps::new(free_cells));
    Box::new(move |space, run, frontier, sink| expand(space, &sets, &maps, run, frontier, sink))
}

/// Marks the predecessors of `frontier`, which must lie within `run`.
fn expand<M: Width, const N: usize>(
    space: &CountedSpace<M>,
    sets: &LayoutSets<N>,
    maps: &LayoutMaps,
    run: usize,
    frontier: Frontier<'_>,
    sink: &mut Sink<'_>,
) {
    let (board, tilings) = (space.board(), &*space.tilings);
    let right_edge =
        u128::from_cells((1..=board.grid.height).map(|row| row * board.grid.width - 1));
    let (placement_infos, cell_count) = (&space.placement_infos, board.grid.cell_count());
    let mut routes =
        RouteFinder::new(placement_infos, tilings.pieces, cell_count, space.rules.metric);
    let mut expander = Expander {
        space,
        tilings,
        sets,
        maps,
        cursor: space.create_cursor(run),
        run,
        is_goal_run: space.runs[run].solved == Some(true),
        first_rank: space.runs[run].ranks.start,
        right_edge: M::truncate_from(right_edge),
        free_cell_bits: [0; _],
        free: M::EMPTY,
        lifted: [[0; N]; MAX_NODES],
        reached: [[0; N]; MAX_NODES],
        edges: [[[0; 2]; MAX_NODES]; 2],
    };
    space.cpu.dispatch_on_pext(
        #[inline(always)]
        |cpu| {
            let mut from = 64 * frontier.first_word;
            while let Some(rank) = frontier.next_rank(from) {
                let skeleton = (rank - expander.first_rank) / space.layouts;
                let start = expander.first_rank + skeleton * space.layouts;
                let mut layouts = [0; N];
                for (before, bits) in (0..).step_by(64).zip(&mut layouts) {
                    *bits = frontier.bits_from(start + before)
                        & low_bits_mask(space.layouts.saturating_sub(before));
                }
                expander.expand_skeleton(skeleton, layouts, &mut routes, cpu, sink);
                from = start + space.layouts;
            }
        },
    );
}

struct Expander<'a, M, const N: usize> {
    space: &'a CountedSpace<M>,
    tilings: &'a Tilings,
    sets: &'a LayoutSets<N>,
    maps: &'a LayoutMaps,
    cursor: Cursor<'a, M>,
    run: usize,
    is_goal_run: bool,
    first_rank: u64,
    right_edge: M,
    /// The cells that the current skeleton does not cover.
    free: M,
    /// For each cell of `free`, its bit in a mask over the free cells. Unused with a fast `pext`.
    /// The entry `M::WIDTH`, which is the first cell of an empty set, stays 0.
    free_cell_bits: [u64; 129],
    /// For each free cell, the layouts in which a lifted 1x1 starts there, or can reach it.
    lifted: Lanes<N>,
    reached: Lanes<N>,
    /// A buffer for the horizontal and vertical edges between free cells.
    edges: [[[u8; 2]; MAX_NODES]; 2],
}

impl<M: Width, const N: usize> Expander<'_, M, N> {
    /// Marks the neighbours of some `layouts` of `skeleton`.
    #[inline(always)]
    fn expand_skeleton(
        &mut self,
        skeleton: u64,
        layouts: [u64; N],
        routes: &mut RouteFinder<M, N>,
        cpu: Cpu,
        sink: &mut Sink<'_>,
    ) {
        self.cursor.seek_skeleton(skeleton);
        self.free = M::truncate_from(self.space.board().grid.open) & !self.cursor.covered();
        if !cpu.has_fast_pext() {
            for (index, cell) in self.free.cells().enumerate() {
                self.free_cell_bits[cell] = 1 << index;
            }
        }
        // In a run of goals, only a move of the pivot can reach a rank that is not a goal.
        let pivot = self.tilings.pivot.as_ref();
        let only_kind = pivot.filter(|_| self.is_goal_run).map(|pivot| pivot.kind as u8);
        if only_kind.is_none() {
            let moved = self.move_unit_pieces(&layouts, cpu);
            self.emit_layouts(skeleton, without(moved, layouts), sink);
        }
        routes.explore_routes(
            self.cursor.placements(),
            self.free,
            layouts,
            #[inline(always)]
            |cells| self.sets.all_empty(self.gather_free_cells(cells, cpu)),
        );
        routes.drain_destinations(
            #[inline(always)]
            |destination| {
                if only_kind.is_none_or(|kind| kind == self.get_info(destination.placement).kind) {
                    self.emit_destination(destination, cpu, sink);
                }
            },
        );
    }

    #[inline(always)]
    fn get_info(&self, placement: Placement) -> &PlacementInfo<M> {
        &self.space.placement_infos[usize::from(placement)]
    }

    /// Converts a few `cells` to a mask over the current skeleton's free cells.
    #[inline(always)]
    fn gather_free_cells(&self, cells: M, cpu: Cpu) -> u64 {
        if cpu.has_fast_pext() {
            return cells.gather(self.free, cpu);
        }
        // Most masks have at most two cells. Always looking up two avoids a mispredicted branch.
        let (mut cells, mut mask) = (cells & self.free, 0);
        for _ in 0..2 {
            mask |= self.free_cell_bits[cells.first_cell()];
            cells = cells.without_first_cell();
        }
        cells.cells().fold(mask, |mask, cell| mask | self.free_cell_bits[cell])
    }

    /// Returns the layouts that one move of a 1x1 reaches from `layouts`: each 1x1 is lifted,
    /// propagated through the empty cells, and placed again.
    #[inline(always)]
    fn move_unit_pieces(&mut self, layouts: &[u64; N], cpu: Cpu) -> [u64; N] {
        let (sets, free, grid) = (self.sets, self.free, self.space.board().grid);
        let get_node = |cell: usize| match cpu.has_fast_pext() {
            true => (free & !(!M::EMPTY << cell)).count_cells() as u8,
            false => lowest_bit(self.free_cell_bits[cell]) as u8,
        };
        let left_cells = free & free >> 1 & !self.right_edge;
        let upper_cells =
            if grid.height > 1 { free & grid.shift_cells(free, Direction::Up) } else { M::EMPTY };
        let [horizontal, vertical] = &mut self.edges;
        let (mut horizontal_count, mut vertical_count) = (0, 0);
        for left in left_cells.cells() {
            horizontal[horizontal_count % MAX_NODES] = [get_node(left), get_node(left) + 1];
            horizontal_count += 1;
        }
        for upper in upper_cells.cells() {
            vertical[vertical_count % MAX_NODES] = [get_node(upper), get_node(upper + grid.width)];
            vertical_count += 1;
        }
        let edges = [&horizontal[..horizontal_count], &vertical[..vertical_count]];

        let (cells, mut moved) = (self.tilings.free_cells.cells, [0; N]);
        if cpu.has_fast_pext() {
            for cell in 0..cells {
                let lifted = sets.transfer_layouts(
                    layouts,
                    &sets.full[cell],
                    &sets.empty_when_lifted[cell],
                    cpu,
                );
                (self.lifted[cell], self.reached[cell]) = (lifted, lifted);
            }
        } else {
            self.maps.lift_units(layouts, &mut self.lifted[..cells]);
            self.reached[..cells].copy_from_slice(&self.lifted[..cells]);
        }
        let metric = self.space.rules.metric;
        propagate_moves(
            metric,
            edges,
            &self.lifted[..cells],
            &sets.empty_when_lifted,
            &mut self.reached,
        );
        for (cell, reached) in self.reached[..cells].iter().enumerate() {
            if cpu.has_fast_pext() {
                let (from, to) = (&sets.empty_when_lifted[cell], &sets.full[cell]);
                moved = or(moved, sets.transfer_layouts(reached, from, to, cpu));
            } else {
                self.maps.place_unit(&without(*reached, self.lifted[cell]), cell, &mut moved);
            }
        }
        moved
    }

    /// Marks the layouts that result from moving a piece to `destination`.
    #[inline(always)]
    fn emit_destination(&self, destination: &Destination<M, N>, cpu: Cpu, sink: &mut Sink<'_>) {
        let (piece, placement) = (usize::from(destination.piece), destination.placement);
        let (origin, target) =
            (self.get_info(self.cursor.placements()[piece]), self.get_info(placement));
        let free_after = self.free ^ origin.cells ^ target.cells;
        let covered = self.gather_free_cells(target.cells, cpu);
        let layouts = if cpu.has_fast_pext() {
            let vacated = origin.cells.gather(free_after, cpu);
            let (before, after) = (self.sets.all_empty(covered), self.sets.all_empty(vacated));
            self.sets.transfer_layouts(&destination.layouts, &before, &after, cpu)
        } else {
            let get_index = |cell| (free_after & M::cells_below(cell)).count_cells();
            let vacated = mask_from_bits((origin.cells & free_after).cells().map(get_index));
            self.maps.move_piece(&destination.layouts, covered, vacated)
        };
        match self.space.find_pivot_symmetries(self.run, origin, target) {
            Some(symmetries) => self.space.mark_pivot_move(
                &self.cursor,
                [origin, target],
                symmetries,
                &{ layouts },
                sink,
            ),
            None => self.emit_layouts(
                self.cursor.rank_with_piece_moved(piece, placement),
                layouts,
                sink,
            ),
        }
    }

    /// Marks some `layouts` of `skeleton`.
    #[inline(always)]
    fn emit_layouts(&self, skeleton: u64, layouts: [u64; N], sink: &mut Sink<'_>) {
        let words = if N <= 2 { N } else { self.space.layouts.div_ceil(64) as usize };
        sink.mark_from(self.first_rank + skeleton * self.space.layouts, &layouts[..words]);
    }
}
