//! The index of the standard board.
//!
//! A *skeleton* is the placement of the 2x2 and the dominoes. Each remaining *free* cell holds a
//! 1x1 or is empty, so a layout is a skeleton plus the subset of its free cells that is empty. A
//! slice has the skeletons with given numbers of horizontal and vertical dominoes, one from each
//! mirror pair. A rank's high bits are the skeleton's index, and its low bits are the subset's
//! mask.

use std::sync::Arc;

use rayon::prelude::*;

use super::board::{BIG, HORIZONTAL, SMALL, STANDARD, STANDARD_GRID, STANDARD_SHAPES, VERTICAL};
use super::layout::Layout;
use super::rules::Sliding;
use super::standard_graph::MoveGraph;
use crate::index::{Frontier, Index, KeySet, Part, Run, Sink, Space, Words};
use crate::model::Rules;
use crate::util::bits::{Cpu, low_bits_mask, lowest_bit, set_bits};

const CELLS: u64 = STANDARD_GRID.open;
const MAX_DOMINOES: usize = 8;
pub const SLICE_COUNT: usize = (MAX_DOMINOES + 1) * (MAX_DOMINOES + 2) / 2;

/// Returns the slice of `layout`: a triangular number for its dominoes, plus its vertical ones.
#[inline(always)]
pub fn get_slice_index(layout: &Layout) -> usize {
    let [first, second, ..] = layout.planes;
    let (dominoes, vertical) =
        (second.count_ones() as usize, (first & second).count_ones() as usize);
    dominoes * (dominoes + 1) / 2 + vertical
}

/// Returns the number of dominoes in `slice`, and how many of them are vertical.
fn get_domino_counts(slice: usize) -> (usize, usize) {
    let dominoes = ((8 * slice + 1).isqrt() - 1) / 2;
    (dominoes, slice - dominoes * (dominoes + 1) / 2)
}

/// Reflects `cells` left to right, by reversing each group of four bits.
#[inline(always)]
pub fn mirror_cells(cells: u64) -> u64 {
    const EVEN: u64 = 0x5555_5555_5555_5555;
    const LEFT: u64 = 0x3333_3333_3333_3333;
    let cells = (cells & EVEN) << 1 | cells >> 1 & EVEN;
    (cells & LEFT) << 2 | cells >> 2 & LEFT
}

/// Reflects `layout` left to right.
#[inline(always)]
pub fn mirror_layout(layout: Layout) -> Layout {
    let [first, second, small, ..] = layout.planes.map(mirror_cells);
    // The 2x2 and the horizontal dominoes are each in only one plane. Reflection puts their anchors
    // on their right cells, so those move back by one.
    let vertical = first & second;
    let anchored = |plane: u64| vertical | (plane ^ vertical) >> 1;
    Layout {
        planes: [anchored(first), anchored(second), small, 0, 0],
        occupied: mirror_cells(layout.occupied),
    }
}

#[inline(always)]
fn get_skeleton_key(layout: &Layout) -> u64 {
    layout.planes[0] | layout.planes[1] << 20
}

/// Returns whether the table stores `layout` itself, rather than its mirror image.
#[inline(always)]
pub fn is_canonical(layout: Layout) -> bool {
    get_skeleton_key(&layout) <= get_skeleton_key(&mirror_layout(layout))
}

/// Enumerates the canonical skeletons of `slice`.
pub fn build_index(slice: usize) -> Index {
    fn place_pieces(kinds: &[usize], layout: Layout, anchors: u64, keys: &mut Vec<u128>) {
        let Some((&kind, rest)) = kinds.split_first() else {
            return keys
                .extend(is_canonical(layout).then(|| u128::from(get_skeleton_key(&layout))));
        };
        for anchor in set_bits(anchors & STANDARD.kinds[kind].anchors as u64 & !layout.occupied) {
            let (cells, mut next) = (STANDARD_SHAPES[kind] << anchor, layout);
            if cells & layout.occupied == 0 {
                next.toggle_piece(kind, anchor, cells);
                // Pieces of one kind are placed in ascending order, so no skeleton is generated
                // twice.
                let next_anchors =
                    if rest.first() == Some(&kind) { !low_bits_mask(anchor as u64) } else { CELLS };
                place_pieces(rest, next, next_anchors, keys);
            }
        }
    }
    let (dominoes, vertical) = get_domino_counts(slice);
    let kinds =
        [vec![BIG], vec![HORIZONTAL; dominoes - vertical], vec![VERTICAL; vertical]].concat();
    let mut keys = Vec::new();
    place_pieces(&kinds, Layout::default(), CELLS, &mut keys);
    Index { words: KeySet::pack_keys(keys), ..Index::default() }
}

pub struct StandardSpace {
    pub rules: Arc<Sliding>,
    keys: KeySet,
    free_cells: u32,
    /// The number of low rank bits for the subset. It is at least 6, so each skeleton starts a
    /// word.
    subset_bits: u32,
    cpu: Cpu,
    graphs: Vec<MoveGraph>,
}

impl StandardSpace {
    pub fn new(rules: &Arc<Sliding>, slice: usize, index: Words) -> Self {
        let free_cells = 16 - 2 * get_domino_counts(slice).0 as u32;
        Self {
            rules: rules.clone(),
            keys: KeySet::open(index),
            free_cells,
            subset_bits: free_cells.max(6),
            cpu: Cpu::get(),
            graphs: Vec::new(),
        }
    }

    /// Returns the layout with the pieces of a skeleton, and no 1x1s.
    #[inline(always)]
    fn get_skeleton(&self, skeleton_index: usize) -> Layout {
        let key = self.keys.get_key(skeleton_index) as u64;
        let mut layout = Layout { planes: [key & CELLS, key >> 20 & CELLS, 0, 0, 0], occupied: 0 };
        for kind in [BIG, HORIZONTAL, VERTICAL] {
            // Pieces do not overlap, so the product has no carries.
            layout.occupied |= layout.anchors_of(kind) * STANDARD_SHAPES[kind];
        }
        layout
    }

    /// Returns the first rank of the skeleton of `layout`, or `None` if that is not canonical.
    #[inline(always)]
    pub fn find_base_rank(&self, layout: &Layout) -> Option<u64> {
        Some((self.keys.find_index(get_skeleton_key(layout).into())? as u64) << self.subset_bits)
    }
}

impl Space for StandardSpace {
    type State = Layout;

    fn runs(&self) -> Vec<Run> {
        let run = |skeleton_index| {
            let (skeleton, base) =
                (self.get_skeleton(skeleton_index), (skeleton_index as u64) << self.subset_bits);
            Run {
                ranks: base..base + (1 << self.free_cells),
                weight: if mirror_layout(skeleton) == skeleton { 1 } else { 2 },
                part: Part::PlusOnes(0),
                solved: Some(self.rules.is_goal(skeleton)),
            }
        };
        (0..self.keys.len()).map(run).collect()
    }

    fn rank(&self, layout: Layout) -> Option<u64> {
        self.cpu.dispatch_kernel(
            #[inline(always)]
            || {
                let layout = if is_canonical(layout) { layout } else { mirror_layout(layout) };
                let empty = CELLS & !layout.occupied;
                Some(
                    self.find_base_rank(&layout)?
                        + self.cpu.gather_short(empty, empty | layout.anchors_of(SMALL)),
                )
            },
        )
    }

    fn unrank(&self, rank: u64) -> Layout {
        let mut layout = self.get_skeleton((rank >> self.subset_bits) as usize);
        let small = self.cpu.scatter_short(!rank, CELLS & !layout.occupied);
        layout.planes[lowest_bit(SMALL as u64 + 1)] = small;
        layout.occupied |= small;
        layout
    }

    fn estimate_build_cost(&self, ranks: u64) -> u64 {
        ranks / 8
    }

    fn prepare(&mut self) {
        let graph = |skeleton_index| MoveGraph::new(self, self.get_skeleton(skeleton_index));
        self.graphs = (0..self.keys.len()).into_par_iter().map(graph).collect();
    }

    fn expand(&self, frontier: Frontier<'_>, sink: &mut Sink<'_>) {
        let words_per_skeleton = 1 << (self.subset_bits - 6);
        // A block holds whole skeletons: the largest takes exactly one.
        let first = frontier.first_word as usize / words_per_skeleton;
        for (skeleton_index, words) in (first..).zip(frontier.words.chunks(words_per_skeleton)) {
            if words.iter().any(|&bits| bits != 0) {
                let layouts =
                    Frontier { first_word: (skeleton_index * words_per_skeleton) as u64, words };
                self.graphs[skeleton_index].expand(layouts, self.cpu, sink);
            }
        }
    }
}
