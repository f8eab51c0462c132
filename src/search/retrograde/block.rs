//! The distances of one block during the search.

use std::ops::Range;

use crate::index::{CodeCount, PackedBlock, Part, Run, encode_distance, find_overlapping_runs};
use crate::util::bits::subsets::OF_SIZE;
use crate::util::bits::{Cpu, set_bits};

pub struct Block {
    words: Range<u64>,
    /// Plane `p` holds bit `p` of each rank's code. Planes are added as the codes grow.
    planes: Vec<Vec<u64>>,
    /// Whether each level is written to the planes when it is found, instead of from the checkpoint
    /// after the search.
    records_eagerly: bool,
    code_counts: Vec<CodeCount>,
    /// Whether the last level has any ranks in this block. If not, its frontier words are stale.
    pub has_frontier: bool,
}

impl Block {
    pub fn new(words: Range<u64>, records_eagerly: bool) -> Self {
        Self {
            words,
            planes: Vec::new(),
            records_eagerly,
            code_counts: Vec::new(),
            has_frontier: false,
        }
    }

    pub fn words(&self) -> Range<u64> {
        self.words.clone()
    }

    pub fn len(&self) -> usize {
        (self.words.end - self.words.start) as usize
    }

    /// Sets `frontier` to the ranks that are in `reached` but not in `seen`, adds them to `seen`,
    /// and assigns them `depth`. Returns the number of positions that they represent.
    pub fn advance_frontier(
        &mut self,
        depth: u32,
        runs: &[Run],
        reached: &[u64],
        seen: &mut [u64],
        frontier: &mut [u64],
    ) -> u64 {
        Cpu::get().dispatch_kernel(
            #[inline(always)]
            || {
                for ((new, seen), reached) in frontier.iter_mut().zip(seen).zip(reached) {
                    (*new, *seen) = (reached ^ *seen, *reached);
                }
                if self.records_eagerly {
                    self.record_level(depth, frontier);
                }
                self.count_code(runs, frontier, encode_distance(Some(depth)))
            },
        )
    }

    /// Writes the code of `depth` for each rank in the bitmap `level`.
    #[inline(always)]
    pub fn record_level(&mut self, depth: u32, level: &[u64]) {
        let code = encode_distance(Some(depth));
        self.planes.resize_with(code.ilog2() as usize + 1, || vec![0; level.len()]);
        for plane in set_bits(code.into()) {
            or_into(&mut self.planes[plane], level);
        }
    }

    /// Interleaves the planes into the file's layout, and counts the unsolvable ranks.
    pub fn pack_planes(mut self, runs: &[Run]) -> PackedBlock {
        Cpu::get().dispatch_kernel(
            #[inline(always)]
            || {
                let width = self.planes.len();
                let mut words = vec![0; self.len() * width];
                let mut solvable = vec![0; self.len()];
                for (plane_index, plane) in self.planes.iter().enumerate() {
                    or_into(&mut solvable, plane);
                    for (packed, &bits) in words.chunks_exact_mut(width).zip(plane) {
                        packed[plane_index] = bits;
                    }
                }
                let unsolvable: Vec<u64> = solvable.into_iter().map(|bits| !bits).collect();
                self.count_code(runs, &unsolvable, encode_distance(None));
                PackedBlock { words, code_counts: self.code_counts }
            },
        )
    }

    /// Adds a [`CodeCount`] with `code` for each part that has ranks in `bitmap`. Returns the total
    /// number of positions.
    #[inline(always)]
    fn count_code(&mut self, runs: &[Run], bitmap: &[u64], code: u32) -> u64 {
        // The low half of a counter holds ranks and the high half positions, so one addition
        // updates both.
        let (mut counts, mut part_count) = ([0u64; 256 + OF_SIZE.len()], 0);
        for (run, words) in find_overlapping_runs(runs, self.words()) {
            let run = &runs[run];
            let increment = 1 | u64::from(run.weight) << 32;
            let get_offset = |word: u64| (word - self.words.start) as usize;
            let bitmap = &bitmap[get_offset(words.start)..get_offset(words.end)];
            match run.part {
                Part::Fixed(part) => {
                    let padding =
                        bitmap.last().map_or(0, |last| last & !run.used_bits(words.end - 1));
                    let ranks: u32 = bitmap.iter().map(|bits| bits.count_ones()).sum();
                    counts[usize::from(part)] +=
                        increment * u64::from(ranks - padding.count_ones());
                    part_count = part_count.max(usize::from(part) + 1);
                }
                Part::PlusOnes(_) => {
                    for (word, &bits) in words.zip(bitmap).filter(|&(_, &bits)| bits != 0) {
                        let bits = bits & run.used_bits(word);
                        let base_part = usize::from(run.part_of(word * 64));
                        for (count, of_size) in counts[base_part..][..7].iter_mut().zip(OF_SIZE) {
                            *count += increment * u64::from((bits & of_size).count_ones());
                        }
                        part_count = part_count.max(base_part + 7);
                    }
                }
            }
        }
        let nonzero_counts =
            (0..=u8::MAX).zip(&counts[..part_count]).filter(|&(_, &count)| count != 0);
        self.code_counts.extend(nonzero_counts.map(|(part, &count)| CodeCount {
            code,
            part,
            ranks: count as u32,
            positions: (count >> 32) as u32,
        }));
        counts[..part_count].iter().map(|count| count >> 32).sum()
    }
}

#[inline(always)]
fn or_into(target: &mut [u64], source: &[u64]) {
    for (target, source) in target.iter_mut().zip(source) {
        *target |= source;
    }
}
