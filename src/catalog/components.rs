//! The connected components of a [`Graph`].

use std::ops::Range;

use super::graph::{Graph, WordBits};
use crate::util::bits::Cpu;

/// Components as sparse bitmaps, with the buffers of the flood fill that finds them.
#[derive(Default)]
pub(super) struct Components {
    /// Every component's words, one component after another.
    words: Vec<WordBits>,
    ranges: Vec<Range<usize>>,
    /// The positions of the components that are complete.
    assigned: Vec<u64>,
    /// The current component's positions so far.
    reached: Vec<u64>,
    /// Those of them whose moves have been followed.
    expanded: Vec<u64>,
    /// A ring buffer of the words in which `reached` and `expanded` differ.
    queue: Vec<u32>,
}

impl Components {
    /// Finds the components that contain a position of `seeds`, which is any number of bitmaps
    /// one after another.
    #[inline(always)]
    pub fn find_components(&mut self, cpu: Cpu, graph: &Graph, seeds: &[u64]) {
        let word_count = graph.word_count();
        self.words.clear();
        self.ranges.clear();
        for bitmap in [&mut self.assigned, &mut self.reached, &mut self.expanded] {
            bitmap.clear();
            bitmap.resize(word_count, 0);
        }
        self.queue.resize((word_count + 1).next_power_of_two(), 0);
        for bitmap in seeds.chunks_exact(word_count) {
            for (word, &bits) in bitmap.iter().enumerate() {
                while bits & !self.assigned[word] != 0 {
                    let bit = (bits & !self.assigned[word]).trailing_zeros();
                    self.add_component(cpu, graph, WordBits { word, bits: 1 << bit });
                }
            }
        }
    }

    /// Flood-fills the component of the one position `seed`.
    #[inline(always)]
    fn add_component(&mut self, cpu: Cpu, graph: &Graph, seed: WordBits) {
        let start = self.words.len();
        let reached = self.reached.as_mut_slice();
        let expanded = &mut self.expanded[..reached.len()];
        let (queue, mut head, mut tail) = (self.queue.as_mut_slice(), 0, 1);
        let index_mask = queue.len() - 1;
        reached[seed.word] = seed.bits;
        queue[0] = seed.word as u32;
        while head != tail {
            let word = queue[head & index_mask] as usize;
            head += 1;
            if expanded[word] == 0 {
                self.words.push(WordBits { word, bits: 0 });
            }
            expanded[word] = reached[word];
            for edge in graph.get_step_edges(word) {
                // Reading `reached` again chains moves within the word in a single pass.
                let target = edge.move_positions(cpu, reached[word]);
                let before = reached[target.word];
                let after = before | target.bits;
                reached[target.word] = after;
                let was_queued = before != expanded[target.word];
                queue[tail & index_mask] = target.word as u32;
                tail += usize::from(!was_queued & (after != before));
            }
        }
        for entry in &mut self.words[start..] {
            entry.bits = std::mem::take(&mut reached[entry.word]);
            expanded[entry.word] = 0;
            self.assigned[entry.word] |= entry.bits;
        }
        self.ranges.push(start..self.words.len());
    }

    /// Each component's nonzero words, in no particular order.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = &[WordBits]> {
        self.ranges.iter().map(|range| &self.words[range.clone()])
    }
}
