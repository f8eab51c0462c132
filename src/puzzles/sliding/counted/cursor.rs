//! Unranks skeletons and ranks their neighbours, recomputing only the part of a path that changes.

use super::super::board::Board;
use super::super::layout::Layout;
use super::tilings::{Edge, Node, Placement, Tilings};
use crate::model::Direction;
use crate::util::bits::Mask;

const MAX_PIECES: usize = 64;

/// Precomputed data for a [`Placement`]: a kind at an anchor.
#[derive(Clone, Copy)]
pub struct PlacementInfo<M> {
    pub kind: u8,
    pub anchor: u8,
    /// The highest cell that the piece covers.
    pub last: u8,
    pub cells: M,
    /// For each direction, the cells that a step newly covers, or all cells if it is never legal.
    pub required_cells: [M; 4],
    /// For each direction, the placement after a step.
    pub steps: [Placement; 4],
}

impl<M: Mask> PlacementInfo<M> {
    /// Returns the data for every placement of `board`, indexed by placement.
    pub fn list_all(board: &Board) -> Vec<Self> {
        let kinds = board.kinds.len();
        let info = |placement: usize| {
            let (anchor, kind) = (placement / kinds, placement % kinds);
            let cells: M = board.get_piece_cells(kind, anchor);
            let next = Direction::ALL.map(|to| {
                let step_anchors_toward =
                    board.step_anchors_toward(kind, u128::from_cell(anchor), to);
                (step_anchors_toward & board.kinds[kind].anchors).cells().next()
            });
            let required_cells = next.map(|next| {
                next.map_or(!M::EMPTY, |next| board.get_piece_cells::<M>(kind, next) & !cells)
            });
            let steps = next.map(|next| (next.unwrap_or(anchor) * kinds + kind) as Placement);
            let last = (anchor as u32 + board.kinds[kind].shape.ilog2()) as u8;
            Self { kind: kind as u8, anchor: anchor as u8, last, cells, required_cells, steps }
        };
        (0..board.grid.cell_count() * kinds).map(info).collect()
    }

    /// Returns a mask of the directions in which a step covers only `allowed_cells`.
    #[inline(always)]
    pub fn find_step_directions(&self, allowed_cells: M) -> u64 {
        (0..4).fold(0, |directions, to| {
            directions | u64::from((self.required_cells[to] & !allowed_cells).is_empty()) << to
        })
    }

    #[inline(always)]
    pub fn toggle_piece(&self, layout: &mut Layout<M>) {
        layout.toggle_piece(self.kind.into(), self.anchor.into(), self.cells);
    }
}

/// Returns the edge of `node` that leads to its skeleton with index `skeleton`.
#[inline(always)]
pub fn find_edge(tilings: &Tilings, node: u32, skeleton: u64) -> Edge {
    let (Node { skeletons, starts, .. }, edges) =
        (&tilings.nodes[node as usize], tilings.get_edges(node));
    let edge_count_up_to = match skeletons {
        ..=128 => (starts << (127 - skeleton as u32)).count_ones() as usize,
        _ => edges.partition_point(|edge| edge.offset <= skeleton),
    };
    edges[edge_count_up_to - 1]
}

/// The state after placing the first few pieces of a skeleton.
#[derive(Clone, Copy, Default)]
struct PathPrefix<M> {
    node: u32,
    row: u32,
    /// The skeletons `first..end` share this prefix.
    first: u64,
    end: u64,
    covered: M,
    anchors: M,
}

/// A current skeleton, with its path through the counting graph.
pub struct Cursor<'a, M> {
    tilings: &'a Tilings,
    placement_infos: &'a [PlacementInfo<M>],
    prefixes: [PathPrefix<M>; MAX_PIECES + 1],
    placements: [Placement; MAX_PIECES],
}

impl<'a, M: Mask> Cursor<'a, M> {
    pub fn new(tilings: &'a Tilings, placement_infos: &'a [PlacementInfo<M>], root: u32) -> Self {
        let (mut prefixes, node) =
            ([PathPrefix::default(); MAX_PIECES + 1], &tilings.nodes[root as usize]);
        prefixes[0] =
            PathPrefix { node: root, row: node.row, end: node.skeletons, ..PathPrefix::default() };
        Self { tilings, placement_infos, prefixes, placements: [0; MAX_PIECES] }
    }

    /// Advances to `skeleton`, which must not be lower than the current one. It reuses the common
    /// prefix of the two paths.
    #[inline(always)]
    pub fn seek_skeleton(&mut self, skeleton: u64) {
        let pieces = self.tilings.pieces;
        let shared_count =
            self.prefixes[1..pieces].iter().filter(|prefix| skeleton < prefix.end).count();
        for piece in shared_count..pieces {
            let before = self.prefixes[piece];
            let Edge { offset, node, placement } =
                find_edge(self.tilings, before.node, skeleton - before.first);
            let (info, next) =
                (&self.placement_infos[usize::from(placement)], &self.tilings.nodes[node as usize]);
            self.placements[piece] = placement;
            self.prefixes[piece + 1] = PathPrefix {
                node,
                row: next.row,
                first: before.first + offset,
                end: before.first + offset + next.skeletons,
                covered: before.covered | info.cells,
                anchors: before.anchors | M::from_cell(info.anchor.into()),
            };
        }
    }

    /// Returns the skeleton's placements, in the order of their anchors.
    #[inline(always)]
    pub fn placements(&self) -> &[Placement] {
        &self.placements[..self.tilings.pieces]
    }

    #[inline(always)]
    pub fn covered(&self) -> M {
        self.prefixes[self.tilings.pieces].covered
    }

    pub fn skeleton(&self) -> Layout<M> {
        let mut layout = Layout::default();
        self.placements()
            .iter()
            .for_each(|&index| self.placement_infos[usize::from(index)].toggle_piece(&mut layout));
        layout
    }

    /// Returns the part of the path that changes when `piece` moves to `placement`.
    ///
    /// The two paths diverge at the earlier of the piece's two anchors, and rejoin at the first
    /// piece after all its cells.
    #[inline(always)]
    pub fn find_window(&self, piece: usize, placement: Placement) -> Window {
        let (piece_count, last) = (self.tilings.pieces, &self.prefixes[self.tilings.pieces]);
        let get_info = |placement: Placement| &self.placement_infos[usize::from(placement)];
        let (old, new) = (get_info(self.placements[piece]), get_info(placement));
        let others = last.anchors ^ M::from_cell(old.anchor.into());
        let count_before = |cell: u8| (others & !(!M::EMPTY << usize::from(cell))).count_cells();
        let new_index = count_before(new.anchor);
        let pieces =
            new_index.min(piece)..piece_count.min(count_before(old.last.max(new.last)) + 2);
        let PathPrefix { first, row, .. } = self.prefixes[pieces.start];
        let outer_offset = first + (last.first - self.prefixes[pieces.end].first);
        Window { pieces, new_index, row, outer_offset }
    }

    /// Returns the index of the skeleton in which `piece` has moved to `placement`.
    #[inline(always)]
    pub fn rank_with_piece_moved(&self, piece: usize, placement: Placement) -> u64 {
        let Window { pieces, new_index, mut row, outer_offset: mut rank } =
            self.find_window(piece, placement);
        for index in pieces {
            let other_index = index - usize::from(index > new_index);
            let unmoved =
                self.placements[(other_index + usize::from(other_index >= piece)) % MAX_PIECES];
            let next = std::hint::select_unpredictable(index == new_index, placement, unmoved);
            let (offset, next_row) = self.tilings.follow_edge(row, next);
            (rank, row) = (rank + offset, next_row);
        }
        rank
    }
}

/// The part of a skeleton's path that changes when one piece moves.
pub struct Window {
    /// The indexes of its edges in the path.
    pub pieces: std::ops::Range<usize>,
    /// The index of the moved piece in the new path.
    pub new_index: usize,
    /// The row of its first node.
    pub row: u32,
    /// The sum of the offsets of the edges outside it.
    pub outer_offset: u64,
}
