//! Breadth-first search over a [`Graph`], from all its solved positions at once.

use super::graph::{Graph, WordBits};
use crate::util::bits::{Cpu, set_bits};

/// Each position's distance to the goal. Unsolvable positions read as 0.
#[derive(Default)]
pub(super) struct Distances {
    /// Bit planes of `word_count` words each. Plane `n` holds bit `n` of every distance.
    planes: Vec<u64>,
    word_count: usize,
    /// The positions at the current distance or less, and their neighbours.
    reached: Vec<u64>,
    /// The positions at the current distance or less.
    visited: Vec<u64>,
    frontier: Vec<WordBits>,
}

impl Distances {
    /// Computes the distances to the positions of the bitmap `goal`.
    #[inline(always)]
    pub fn compute_distances(&mut self, cpu: Cpu, graph: &Graph, goal: &[u64]) {
        let word_count = goal.len();
        self.word_count = word_count;
        self.planes.clear();
        self.reached.clear();
        self.reached.extend_from_slice(goal);
        self.visited.clear();
        self.visited.resize(word_count, 0);
        self.frontier.resize(self.frontier.len().max(word_count), WordBits::default());

        for distance in 0u64.. {
            let frontier_length = self.collect_frontier();
            if frontier_length == 0 {
                break;
            }
            let frontier = &self.frontier[..frontier_length];
            if distance.is_power_of_two() {
                self.planes.resize(self.planes.len() + word_count, 0);
            }
            for plane_index in set_bits(distance) {
                let plane = &mut self.planes[plane_index * word_count..];
                frontier.iter().for_each(|entry| plane[entry.word] |= entry.bits);
            }
            let reached = self.reached.as_mut_slice();
            for &WordBits { word, bits } in frontier {
                for edge in graph.get_edges(word) {
                    let target = edge.move_positions(cpu, bits);
                    reached[target.word] |= target.bits;
                }
            }
        }
    }

    /// Lists the reached but unvisited positions in `frontier`, marks them visited, and returns
    /// the length of the list.
    #[inline(always)]
    fn collect_frontier(&mut self) -> usize {
        let mut length = 0;
        for (word, (&reached, visited)) in self.reached.iter().zip(&mut self.visited).enumerate() {
            let bits = reached ^ *visited;
            *visited = reached;
            self.frontier[length] = WordBits { word, bits };
            length += usize::from(bits != 0);
        }
        length
    }

    /// The greatest distance among `positions`, and those of them that have it.
    #[inline(always)]
    pub fn find_maximum(&self, positions: WordBits) -> (u32, u64) {
        let (mut distance, mut bits) = (0, positions.bits);
        let mut plane_start = self.planes.len();
        while plane_start > 0 {
            plane_start -= self.word_count;
            let higher = bits & self.planes[plane_start + positions.word];
            distance = distance << 1 | u32::from(higher != 0);
            bits = if higher != 0 { higher } else { bits };
        }
        (distance, bits)
    }

    /// Calls `visit` with each position that one optimal move reaches from `position`.
    #[inline(always)]
    pub fn for_each_optimal_successor(
        &self,
        cpu: Cpu,
        graph: &Graph,
        position: usize,
        mut visit: impl FnMut(usize),
    ) {
        let source = WordBits::from_position(position);
        let (distance, _) = self.find_maximum(source);
        for edge in graph.get_edges(source.word) {
            let target = edge.move_positions(cpu, source.bits);
            if target.bits != 0 && self.find_maximum(target).0 < distance {
                visit(target.get_first_position());
            }
        }
    }
}
