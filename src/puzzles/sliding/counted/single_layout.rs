//! The kernel for boards whose skeletons contain every piece, so that each has one layout.
//!
//! Ranking a neighbour follows a few edges of the counting graph, and each look-up depends on the
//! previous one. The graph can exceed the cache, so many neighbours are ranked together, one edge
//! each per round. Their cache misses then overlap, and no branch depends on a path's length.

use super::super::layout::{Layout, Piece, Width};
use super::cursor::Window;
use super::layout_sets::FreeCells;
use super::tilings::{Placement, Tilings};
use super::{CountedSpace, Kernel};
use crate::index::{Frontier, Sink};

/// A batch is ranked once it has this many neighbours or placements, which fit in the L1 cache.
const BATCH_LEN: usize = 512;

pub fn create_kernel<M: Width>(_: FreeCells) -> Kernel<M> {
    Box::new(expand)
}

/// Marks the predecessors of `frontier`, which must lie within `run`. Moves are reversible, so
/// these are the successors.
fn expand<M: Width>(
    space: &CountedSpace<M>,
    run: usize,
    frontier: Frontier<'_>,
    sink: &mut Sink<'_>,
) {
    let (tilings, first_rank) = (&*space.tilings, space.runs[run].ranks.start);
    let (mut cursor, mut batch) = (space.create_cursor(run), RankBatch::default());
    let open_cells = M::truncate_from(space.board().grid.open);
    let pivot_kind = tilings.pivot.as_ref().map(|pivot| pivot.kind);
    let kind_count = space.board().kinds.len();
    space.cpu.dispatch_kernel(
        #[inline(always)]
        || {
            let mut from = 64 * frontier.first_word;
            while let Some(rank) = frontier.next_rank(from) {
                from = rank + 1;
                cursor.seek_skeleton(rank - first_rank);
                let skeleton_start = batch.push_skeleton(cursor.placements());
                // Finding destinations needs only the occupied cells.
                let layout = Layout { occupied: cursor.covered(), ..Layout::default() };
                for (index, &placement) in cursor.placements().iter().enumerate() {
                    let origin = &space.placement_infos[usize::from(placement)];
                    if origin.find_step_directions(open_cells & !layout.occupied) == 0 {
                        continue;
                    }
                    let (kind, anchor) = (origin.kind.into(), origin.anchor.into());
                    let piece = Piece { kind, anchor, cells: origin.cells };
                    for anchor in space.rules.find_destinations(&layout, piece).cells() {
                        let placement = (anchor * kind_count + kind) as Placement;
                        let target = &space.placement_infos[usize::from(placement)];
                        if Some(kind) == pivot_kind
                            && let Some(symmetries) =
                                space.find_pivot_symmetries(run, origin, target)
                        {
                            space.mark_pivot_move(
                                &cursor,
                                [origin, target],
                                symmetries,
                                &[1],
                                sink,
                            );
                        } else {
                            let window = cursor.find_window(index, placement);
                            batch.push_neighbour(skeleton_start, index, placement, window);
                        }
                    }
                }
                if batch.paths.len().max(batch.placements.len()) >= BATCH_LEN {
                    batch.mark_neighbours(tilings, first_rank, sink);
                }
            }
        },
    );
    batch.mark_neighbours(tilings, first_rank, sink);
}

/// Neighbours that are waiting to be ranked.
#[derive(Default)]
struct RankBatch {
    /// The placements of each expanded skeleton, followed by `Placement::MAX`.
    placements: Vec<Placement>,
    /// The unfinished paths.
    paths: Vec<PartialPath>,
    /// For each neighbour, the sum of the edge offsets so far.
    offsets: Vec<u64>,
}

/// The unvisited part of one neighbour's [`Window`]. Its placements are the original skeleton's,
/// with one removed and one inserted in sorted order.
#[derive(Clone, Copy)]
struct PartialPath {
    /// The row of the current node.
    row: u32,
    /// The index in [`RankBatch::offsets`].
    neighbour: u16,
    /// The indexes `next..end` in [`RankBatch::placements`] remain. Those from `removed` up are
    /// read one further on, which skips the moved piece's old placement.
    next: u16,
    end: u16,
    removed: u16,
    /// The placement that is being inserted, as in one pass of an insertion sort.
    pending: Placement,
}

impl RankBatch {
    /// Stores the `placements` of a skeleton, and returns the index of the first.
    #[inline(always)]
    fn push_skeleton(&mut self, placements: &[Placement]) -> usize {
        let start = self.placements.len();
        self.placements.extend_from_slice(placements);
        self.placements.push(Placement::MAX);
        start
    }

    /// Adds the neighbour in which `piece` of the skeleton at `start` has moved to `placement`.
    #[inline(always)]
    fn push_neighbour(&mut self, start: usize, piece: usize, placement: Placement, window: Window) {
        self.paths.push(PartialPath {
            row: window.row,
            neighbour: self.offsets.len() as u16,
            next: (start + window.pieces.start) as u16,
            end: (start + window.pieces.end) as u16,
            removed: (start + piece) as u16,
            pending: placement,
        });
        self.offsets.push(window.outer_offset);
    }

    /// Ranks and marks every neighbour, and empties the batch.
    #[inline(never)]
    fn mark_neighbours(&mut self, tilings: &Tilings, first_rank: u64, sink: &mut Sink<'_>) {
        let (placements, offsets) = (&self.placements[..], &mut self.offsets[..]);
        let mut paths = &mut self.paths[..];
        while !paths.is_empty() {
            let mut unfinished_count = 0;
            for index in 0..paths.len() {
                let path = paths[index];
                let unmoved =
                    placements[usize::from(path.next) + usize::from(path.next >= path.removed)];
                let (offset, row) = tilings.follow_edge(path.row, unmoved.min(path.pending));
                offsets[usize::from(path.neighbour)] += offset;
                let (next, pending) = (path.next + 1, unmoved.max(path.pending));
                paths[unfinished_count] = PartialPath { row, next, pending, ..path };
                unfinished_count += usize::from(next < path.end);
            }
            paths = &mut paths[..unfinished_count];
        }
        self.offsets.drain(..).for_each(|offset| sink.mark(first_rank + offset));
        self.paths.clear();
        self.placements.clear();
    }
}
