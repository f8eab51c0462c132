//! Expands one skeleton of the standard board in all its layouts at once, with one bit per layout.
//!
//! A [`MoveGraph`] has a node for each possible position of a moving piece: each free cell for a
//! 1x1, and each reachable anchor for a larger piece. The frontier's bits
//! [propagate](super::propagate) from the pieces' positions, and each node that they reach gives a
//! neighbouring layout. Moves are reversible, so the neighbours are the predecessors.
//!
//! A layout's bit index is the mask of its empty cells, so lifting the 1x1 from a cell shifts every
//! layout's bit by the same amount. With free cells `abc`, lifting from `b` adds 2:
//!
//! ```text
//! bit      0    1    2    3    4    5    6    7
//! empty    -    a    b    ab   c    ac   bc   abc
//! before   *    *              *    *
//! after              *    *              *    *
//! ```

use super::board::{SMALL, STANDARD_GRID, STANDARD_SHAPES};
use super::layout::{Layout, Piece};
use super::propagate::{Lanes, MAX_NODES, or, propagate_moves};
use super::standard_index::{StandardSpace, is_canonical, mirror_cells, mirror_layout};
use crate::index::{Frontier, Sink};
use crate::model::{Direction, Metric};
use crate::util::bits::subsets::{WITH_MEMBER, with_members};
use crate::util::bits::{Cpu, set_bits};

pub struct MoveGraph {
    metric: Metric,
    free: u64,
    /// The free cells come first, in the order of their bits in a rank.
    nodes: Vec<Node>,
    /// The horizontal and the vertical edges.
    edges: [Vec<[u8; 2]>; 2],
    transitions: Vec<Transition>,
}

struct Node {
    /// The layouts of a word in which this node's cells among the first six free cells are empty.
    open_bits: u64,
    /// The bits that a word's index must have for the node's other cells to be empty.
    open_words: u16,
    /// Whether this is the position of a larger piece in the skeleton.
    is_start: bool,
}

/// The move of a larger piece to a node, which leads to another skeleton.
struct Transition {
    node: u8,
    is_mirrored: bool,
    /// The cells that the piece vacates or newly covers.
    changed: u32,
    /// The free cells and the first rank of the canonical target skeleton.
    free: u32,
    base: u32,
}

impl MoveGraph {
    pub fn new(space: &StandardSpace, skeleton: Layout) -> Self {
        let (rules, cpu) = (&*space.rules, Cpu::get());
        let free = STANDARD_GRID.open & !skeleton.occupied;
        let mut graph = Self {
            metric: rules.metric,
            free,
            nodes: Vec::with_capacity(32),
            edges: [Vec::with_capacity(16), Vec::with_capacity(16)],
            transitions: Vec::with_capacity(16),
        };
        let add_nodes = |graph: &mut Self, kind: usize, anchors: u64| {
            let first = graph.nodes.len();
            let node = |anchor: usize| {
                (first + (anchors & ((1 << anchor) - 1)).count_ones() as usize) as u8
            };
            for anchor in set_bits(anchors) {
                let required = cpu.gather_short(STANDARD_SHAPES[kind] << anchor, free);
                let (open_bits, open_words) = (with_members(required), (required >> 6) as u16);
                graph.nodes.push(Node { open_bits, open_words, is_start: required == 0 });
                for (edges, to) in graph.edges.iter_mut().zip([Direction::Right, Direction::Down]) {
                    let next = set_bits(
                        rules.board.step_anchors_toward(kind, 1u64 << anchor, to) & anchors,
                    );
                    edges.extend(next.map(|next| [node(anchor), node(next)]));
                }
            }
            first
        };
        add_nodes(&mut graph, SMALL, free);
        for piece in rules.board.list_pieces(skeleton) {
            let destinations = rules.find_destinations(&skeleton, piece);
            if destinations != 0 {
                let anchors = destinations | 1 << piece.anchor;
                for (node, to) in
                    (add_nodes(&mut graph, piece.kind, anchors)..).zip(set_bits(anchors))
                {
                    graph.add_transitions(space, skeleton, piece, to, node as u8);
                }
            }
        }
        assert!(graph.nodes.len() <= MAX_NODES);
        graph
    }

    /// Adds the transitions for moving `piece` to the anchor `to`, which is `node`.
    fn add_transitions(
        &mut self,
        space: &StandardSpace,
        from: Layout,
        piece: Piece,
        to: usize,
        node: u8,
    ) {
        let next = from.with_piece_moved(piece, to);
        // A symmetric skeleton stores both mirror images of a layout, and each finds its own
        // predecessors.
        let images = [Some(next), (mirror_layout(from) != from).then(|| mirror_layout(next))];
        for (image, is_mirrored) in images.into_iter().zip([false, true]) {
            if let Some(image) = image.filter(|&image| to != piece.anchor && is_canonical(image)) {
                self.transitions.push(Transition {
                    node,
                    is_mirrored,
                    changed: (from.occupied ^ next.occupied) as u32,
                    free: (STANDARD_GRID.open & !image.occupied) as u32,
                    base: space.find_base_rank(&image).expect("the index has every stored skeleton")
                        as u32,
                });
            }
        }
    }

    /// Marks the predecessors of `frontier`, which must span exactly this skeleton's words.
    pub fn expand(&self, frontier: Frontier<'_>, cpu: Cpu, sink: &mut Sink<'_>) {
        cpu.dispatch_on_pext(
            #[inline(always)]
            |cpu| match frontier.words.len() {
                1 => self.expand_lanes::<1>(frontier, cpu, sink),
                _ => self.expand_lanes::<4>(frontier, cpu, sink),
            },
        );
    }

    /// Expands `N` words at a time, which the compiler vectorizes.
    #[inline(always)]
    fn expand_lanes<const N: usize>(&self, frontier: Frontier<'_>, cpu: Cpu, sink: &mut Sink<'_>) {
        let cells = self.free.count_ones() as usize;
        let (mut open, mut start) = ([[0; N]; MAX_NODES], [[0; N]; MAX_NODES]);
        let mut reached = [[0; N]; MAX_NODES];
        for first in (0..frontier.words.len()).step_by(N) {
            let layouts: [u64; N] = std::array::from_fn(|lane| frontier.words[first + lane]);
            let mut any = layouts;
            // Lifting a 1x1 sets its cell's bit in the rank.
            for (cell, start) in start[..cells].iter_mut().enumerate() {
                *start = match cell.checked_sub(6) {
                    None => layouts.map(|bits| (bits & !WITH_MEMBER[cell]) << (1 << cell)),
                    Some(bit) => std::array::from_fn(|lane| {
                        let word = first + lane;
                        frontier.words[word & !(1 << bit)] * (word >> bit & 1) as u64
                    }),
                };
                any = or(any, *start);
            }
            if any == [0; N] {
                continue;
            }
            let active_node_count = if layouts == [0; N] { cells } else { self.nodes.len() };
            for (node_index, node) in self.nodes.iter().enumerate() {
                let required = usize::from(node.open_words);
                let in_word =
                    |lane| if (first + lane) & required == required { node.open_bits } else { 0 };
                open[node_index] = std::array::from_fn(in_word);
                if node_index >= cells {
                    start[node_index] = if node.is_start { layouts } else { [0; N] };
                }
            }
            let edges = [&self.edges[0][..], &self.edges[1][..]];
            let start = &start[..self.nodes.len()];
            reached[..start.len()].copy_from_slice(start);
            propagate_moves(self.metric, edges, start, &open, &mut reached);

            let word = frontier.first_word + first as u64;
            let mut same_word = [0; N];
            for (cell, &bits) in reached[..cells].iter().enumerate() {
                match cell.checked_sub(6) {
                    None => same_word = or(same_word, bits.map(|bits| bits >> (1 << cell))),
                    Some(bit) => {
                        for (lane, word) in (word..word + N as u64).enumerate() {
                            sink.mark_word(word & !(1 << bit), bits[lane] & !start[cell][lane]);
                        }
                    }
                }
            }
            (word..).zip(same_word).for_each(|(word, bits)| sink.mark_word(word, bits));
            if active_node_count > cells {
                self.mark_transitions(&reached, first, cpu, sink);
            }
        }
    }

    /// Marks the layouts that the moves of larger pieces reach. The target skeleton has different
    /// free cells, so each layout is ranked separately.
    #[inline(always)]
    fn mark_transitions<const N: usize>(
        &self,
        reached: &Lanes<N>,
        first: usize,
        cpu: Cpu,
        sink: &mut Sink<'_>,
    ) {
        for transition in &self.transitions {
            for (word, &bits) in (first..).zip(&reached[usize::from(transition.node) % MAX_NODES]) {
                for bit in set_bits(bits) {
                    let empty = cpu.scatter_short((word * 64 + bit) as u64, self.free);
                    let empty = empty ^ u64::from(transition.changed);
                    let empty = if transition.is_mirrored { mirror_cells(empty) } else { empty };
                    sink.mark(
                        u64::from(transition.base)
                            + cpu.gather_short(empty, transition.free.into()),
                    );
                }
            }
        }
    }
}
