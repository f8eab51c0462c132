//! Counts the placements of a board's pieces by dynamic programming, and ranks them with the
//! counts.
//!
//! Pieces are placed in the order of their anchors. A *subproblem* is the undecided cells and the
//! remaining pieces. Its completions do not depend on how it was reached, so each is counted once,
//! and those with the same completions share a *node*. An *edge* places the next piece, and its
//! offset is the number of completions of its earlier siblings. A skeleton's index is the sum of
//! the offsets on its path. For two dominoes on a row of five:
//!
//! ```text
//! ?????  ─┬─ 0 ─ AA???  ─┬─ 0 ─ AABB.     index 0
//!         │              └─ 1 ─ AA.BB     index 1
//!         └─ 2 ─ .AA??  ─── 0 ─ .AABB     index 2
//! ```

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::super::board::Board;
use super::super::symmetry::BoardSymmetry;
use super::layout_sets::FreeCells;
use crate::model::SymmetryReduction;
use crate::util::bits::Mask;

/// This many nodes are counted in a few milliseconds. All the limits apply before nodes are merged.
pub const QUICK_COUNT_NODES: usize = 1 << 16;
/// A board that exceeds either limit is indexed by enumeration instead.
pub const MAX_COUNT_NODES: usize = 1 << 20;
const MAX_EDGES: usize = 1 << 22;
/// An upper bound on the memory per node during counting.
pub const NODE_BYTES: u64 = 512;
/// A slot has this many bits for its row, and the rest for its offset.
const ROW_BITS: u32 = 24;
const UNUSED_SLOT: u64 = u64::MAX;
pub const MAX_SKELETONS: u128 = 1 << (64 - ROW_BITS);

/// A kind at an anchor, encoded as `anchor * kind_count + kind`, so placements sort by anchor.
pub type Placement = u16;

pub struct Tilings {
    pub free_cells: FreeCells,
    pub pivot: Option<Pivot>,
    /// One group for each run of ranks.
    pub groups: Vec<Group>,
    /// The number of pieces in a skeleton.
    pub pieces: usize,
    /// Node 0 is the terminal node, with no remaining pieces.
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// The edges indexed by node and placement: see [`Self::follow_edge`].
    slots: Vec<u64>,
}

/// A piece that is the only one of its kind. The table stores only its canonical anchors under
/// symmetry.
pub struct Pivot {
    pub kind: usize,
    /// The indexes of the board's symmetries that preserve its kind.
    pub symmetries: Vec<usize>,
    pub reduction: SymmetryReduction,
}

/// The skeletons whose pivot anchors have one weight. The goal anchor has a group of its own.
pub struct Group {
    pub anchors: u128,
    pub weight: u8,
    pub skeletons: u128,
    pub root: u32,
}

#[derive(Clone, Default)]
pub struct Node {
    pub edges: std::ops::Range<u32>,
    pub skeletons: u64,
    /// A bit at each edge's offset, so that a node with at most 128 skeletons finds an edge by
    /// popcount.
    pub starts: u128,
    /// The node's base index in `slots`. Adding a placement gives the slot of its edge.
    pub row: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Edge {
    pub offset: u64,
    pub node: u32,
    pub placement: Placement,
}

/// The nodes that have been added to a graph.
#[derive(Default)]
struct NodeIndexes {
    by_subproblem: FxHashMap<Subproblem, u32>,
    by_edges_hash: FxHashMap<u64, u32>,
    /// The edges of all the subproblems, which measure the time that adding them took.
    edge_count: usize,
}

impl Pivot {
    /// Chooses the first kind of the skeleton that has only one piece, if there is one.
    fn choose_pivot(
        board: &Board,
        symmetries: &[BoardSymmetry],
        unit_kind: Option<usize>,
    ) -> Option<Self> {
        let is_unique = |&kind: &usize| board.kinds[kind].count == 1 && Some(kind) != unit_kind;
        let kind = (0..board.kinds.len()).find(is_unique)?;
        let indexes = Vec::from_iter(
            (0..symmetries.len()).filter(|&index| symmetries[index].kinds[kind] == kind),
        );
        let preserving: Vec<&BoardSymmetry> =
            indexes.iter().map(|&index| &symmetries[index]).collect();
        let reduction =
            SymmetryReduction::new(&preserving, board.grid.cell_count(), |symmetry, anchor| {
                board.kinds[kind]
                    .anchors
                    .contains(anchor)
                    .then(|| symmetry.apply_to_anchor(kind, anchor))
            });
        Some(Self { kind, symmetries: indexes, reduction })
    }

    /// Partitions the pivot's canonical anchors into groups, whose skeletons are not yet counted.
    fn create_groups(&self, board: &Board) -> Vec<Group> {
        let (goal, mut groups) = (board.kinds[self.kind].goals, Vec::<Group>::new());
        for class in &self.reduction.classes {
            let (anchors, weight) = (u128::from_cell(class.stored), class.weight);
            let is_same_group =
                |group: &&mut Group| group.weight == weight && group.anchors != goal;
            match groups.iter_mut().find(is_same_group).filter(|_| anchors != goal) {
                Some(group) => group.anchors |= anchors,
                None => groups.push(Group { anchors, weight, skeletons: 0, root: 0 }),
            }
        }
        groups
    }
}

impl Tilings {
    /// Builds the counting graph of `board`. Returns `None` if it needs more than `max_nodes`
    /// nodes, or exceeds the other size limits.
    pub fn build_graph(
        board: &Board,
        symmetries: &[BoardSymmetry],
        free_cells: FreeCells,
        max_nodes: usize,
    ) -> Option<Self> {
        let pivot = Pivot::choose_pivot(board, symmetries, free_cells.unit_kind);
        let single_group = || vec![Group { anchors: 0, weight: 1, skeletons: 0, root: 0 }];
        let mut groups =
            pivot.as_ref().map_or_else(single_group, |pivot| pivot.create_groups(board));
        let pivot_kind = pivot.as_ref().map(|pivot| pivot.kind);
        let mut counter = Counter::new(board, &free_cells, pivot_kind, max_nodes);
        for group in &mut groups {
            group.skeletons = counter.count_completions(counter.get_root(group.anchors))?;
        }
        groups.retain(|group| group.skeletons > 0);
        let pieces = counter.kinds.iter().map(|kind| kind.count).sum();
        let slots = vec![UNUSED_SLOT; board.grid.cell_count() * board.kinds.len()];
        let (nodes, edges) = (vec![Node { skeletons: 1, ..Node::default() }], Vec::new());
        let mut tilings =
            Self { free_cells, pivot, groups: Vec::new(), pieces, nodes, edges, slots };
        // A larger space is counted only so that the error message can give its size.
        if groups.iter().all(|group| group.skeletons < MAX_SKELETONS) {
            let mut indexes = NodeIndexes::default();
            for group in &mut groups {
                group.root =
                    tilings.add_node(&counter, counter.get_root(group.anchors), &mut indexes)?;
            }
        }
        Some(Self { groups, ..tilings })
    }

    /// Adds the node of `subproblem` and its descendants, unless it exists, and returns its index.
    /// Returns `None` if the graph exceeds its size limits.
    fn add_node(
        &mut self,
        counter: &Counter,
        subproblem: Subproblem,
        indexes: &mut NodeIndexes,
    ) -> Option<u32> {
        let terminal = (subproblem.remaining == 0).then_some(&0);
        if let Some(&index) = terminal.or_else(|| indexes.by_subproblem.get(&subproblem)) {
            return Some(index);
        }
        let (mut edges, mut offset) = (Vec::new(), 0);
        for skipped in std::iter::successors(Some(subproblem), |subproblem| subproblem.skip_cell())
        {
            for (placement, next) in
                counter.list_placements(skipped).filter(|(_, next)| counter.is_possible(next))
            {
                let node = self.add_node(counter, next, indexes)?;
                edges.push(Edge { offset, node, placement });
                offset += self.nodes[node as usize].skeletons;
            }
        }
        // Subproblems often differ only in cells that no remaining piece can cover. They then have
        // the same edges, and sharing one node keeps more of the graph in the cache.
        let hash = FxBuildHasher.hash_one(&edges);
        let index = match indexes.by_edges_hash.get(&hash) {
            Some(&index) if self.get_edges(index) == edges => index,
            _ => self.push_node(&edges, offset)?,
        };
        indexes.by_edges_hash.insert(hash, index);
        indexes.by_subproblem.insert(subproblem, index);
        indexes.edge_count += edges.len();
        (indexes.edge_count <= MAX_EDGES && self.slots.len() >> ROW_BITS == 0).then_some(index)
    }

    /// Appends a node with these `edges`, which lead to this many `skeletons`, and returns its
    /// index.
    fn push_node(&mut self, edges: &[Edge], skeletons: u64) -> Option<u32> {
        let row = self.add_row(edges)?;
        let (index, first) = (self.nodes.len() as u32, self.edges.len() as u32);
        let starts = u128::from_cells(
            edges.iter().map(|edge| edge.offset as usize).take_while(|&offset| offset < 128),
        );
        self.edges.extend(edges);
        self.nodes.push(Node {
            edges: first..self.edges.len() as u32,
            skeletons,
            starts,
            row: row as u32,
        });
        Some(index)
    }

    #[inline(always)]
    pub fn get_edges(&self, node: u32) -> &[Edge] {
        let edges = &self.nodes[node as usize].edges;
        &self.edges[edges.start as usize..edges.end as usize]
    }

    /// Assigns slots to a node's `edges`, and returns its row. Rows are sparse, so each is
    /// overlapped with the unused slots of earlier rows (row displacement), which saves cache
    /// space.
    fn add_row(&mut self, edges: &[Edge]) -> Option<usize> {
        const SEARCH_WINDOW: usize = 128;
        let slot = |row: usize, edge: &Edge| row + usize::from(edge.placement);
        let last = self.slots.len() - usize::from(edges.first()?.placement);
        let is_free = |index: usize| self.slots.get(index).is_none_or(|&slot| slot == UNUSED_SLOT);
        let fits = |&row: &usize| edges.iter().all(|edge| is_free(slot(row, edge)));
        let row = (last.saturating_sub(SEARCH_WINDOW)..last).find(fits).unwrap_or(last);
        self.slots.resize(self.slots.len().max(slot(row, edges.last()?) + 1), UNUSED_SLOT);
        for edge in edges {
            let next_row = self.nodes[edge.node as usize].row;
            self.slots[slot(row, edge)] = edge.offset << ROW_BITS | u64::from(next_row);
        }
        Some(row)
    }

    /// Follows the edge for `placement` from the node with this `row`. Returns the edge's offset
    /// and the next node's row.
    #[inline(always)]
    pub fn follow_edge(&self, row: u32, placement: Placement) -> (u64, u32) {
        let slot = self.slots[row as usize + usize::from(placement)];
        (slot >> ROW_BITS, slot as u32 & ((1 << ROW_BITS) - 1))
    }
}

/// The state of a partial tiling, which determines its completions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Subproblem {
    undecided: u128,
    /// The number of remaining pieces of each kind, in the bit fields of [`KindField`].
    remaining: u128,
    /// The number of undecided cells that no piece will cover.
    free: u8,
    /// The allowed anchors of the pivot, or 0 once it is placed.
    pivot_anchors: u128,
}

impl Subproblem {
    /// Leaves the first undecided cell free. Returns `None` if no more cells may be free.
    fn skip_cell(&self) -> Option<Self> {
        Some(Self {
            undecided: self.undecided.without_first_cell(),
            free: self.free.checked_sub(1)?,
            ..*self
        })
    }
}

/// Counts the completions of subproblems, with memoization.
struct Counter<'a> {
    board: &'a Board,
    kinds: Vec<KindField>,
    pivot: Option<usize>,
    free: u8,
    completions: FxHashMap<Subproblem, u128>,
    max_nodes: usize,
}

/// A kind that is part of skeletons, and its bit field in [`Subproblem::remaining`].
#[derive(Clone, Copy)]
struct KindField {
    kind: usize,
    count: usize,
    one: u128,
    bits: u128,
}

impl<'a> Counter<'a> {
    fn new(
        board: &'a Board,
        free_cells: &FreeCells,
        pivot: Option<usize>,
        max_nodes: usize,
    ) -> Self {
        let (mut kinds, mut one) = (Vec::new(), 1);
        for kind in (0..board.kinds.len()).filter(|&kind| Some(kind) != free_cells.unit_kind) {
            let count = board.kinds[kind].count;
            let next = one * (count as u128 + 1).next_power_of_two();
            kinds.push(KindField { kind, count, one, bits: next - one });
            one = next;
        }
        let unit_count = free_cells.unit_kind.map_or(0, |kind| board.kinds[kind].count);
        Self {
            board,
            kinds,
            pivot,
            free: (board.empty_cells() + unit_count) as u8,
            completions: FxHashMap::default(),
            max_nodes,
        }
    }

    fn get_root(&self, pivot_anchors: u128) -> Subproblem {
        let remaining = self.kinds.iter().map(|kind| kind.one * kind.count as u128).sum();
        Subproblem { undecided: self.board.grid.open, remaining, free: self.free, pivot_anchors }
    }

    /// Iterates over the placements on the first undecided cell, each with the resulting
    /// subproblem.
    fn list_placements(
        &self,
        subproblem: Subproblem,
    ) -> impl Iterator<Item = (Placement, Subproblem)> + use<'_, 'a> {
        self.kinds.iter().filter_map(move |&kind| self.try_place(subproblem, kind))
    }

    /// Anchors a piece of one kind on the first undecided cell, if one remains and fits.
    #[inline(always)]
    fn try_place(
        &self,
        subproblem: Subproblem,
        KindField { kind, one, bits, .. }: KindField,
    ) -> Option<(Placement, Subproblem)> {
        let (anchor, is_pivot) = (subproblem.undecided.first_cell(), Some(kind) == self.pivot);
        let anchors =
            if is_pivot { subproblem.pivot_anchors } else { self.board.kinds[kind].anchors };
        let cells: u128 = self.board.get_piece_cells(kind, anchor);
        let next = Subproblem {
            undecided: subproblem.undecided ^ cells,
            remaining: subproblem.remaining.wrapping_sub(one),
            free: subproblem.free,
            pivot_anchors: if is_pivot { 0 } else { subproblem.pivot_anchors },
        };
        let fits = subproblem.remaining & bits != 0
            && anchors.contains(anchor)
            && cells & !subproblem.undecided == 0;
        fits.then_some(((anchor * self.board.kinds.len() + kind) as Placement, next))
    }

    /// Returns the number of completions of `subproblem`, or `None` if `max_nodes` is exceeded.
    fn count_completions(&mut self, subproblem: Subproblem) -> Option<u128> {
        if let Some(&completions) =
            self.completions.get(&subproblem).or((subproblem.remaining == 0).then_some(&1))
        {
            return Some(completions);
        }
        let mut completions =
            subproblem.skip_cell().map_or(Some(0), |next| self.count_completions(next))?;
        for index in 0..self.kinds.len() {
            if let Some((_, next)) = self.try_place(subproblem, self.kinds[index]) {
                completions = completions.saturating_add(self.count_completions(next)?);
            }
        }
        self.completions.insert(subproblem, completions);
        (self.completions.len() <= self.max_nodes).then_some(completions)
    }

    /// Returns whether `subproblem`, which has been counted, has any completion.
    fn is_possible(&self, subproblem: &Subproblem) -> bool {
        subproblem.remaining == 0 || self.completions[subproblem] > 0
    }
}
