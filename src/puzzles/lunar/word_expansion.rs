//! Generates the predecessors of 64 positions at once, for the standard table.
//!
//! There a rank ends in the helpers' mask, with a bit for each cell but red's. Its six low bits
//! select a bit within a word of the bitmap, and the rest are the word's index. So the positions of
//! one word differ only in six cells, and one slide can be undone in all of them together.
//!
//! Here it is with words of four bits, so that two cells, `a` and `b`, lie within the word. The
//! other cells, `c` and `d`, form the word's index. A helper slid from `c` to `b`, and `a` stopped
//! it:
//!
//! ```text
//!          d c b a    word (dc)   bit (ba)
//! after    ? . o o    00 or 10    11
//! before   ? o . o    01 or 11    01
//! ```
//!
//! - `c` must be empty now. That is a test of the word's index: [`SlideTable::allowed`].
//! - `a` and `b` must be occupied. That holds for some bits of any word, here bit 3:
//!   [`ReverseSlide::mask`].
//! - Filling `c` is an XOR of the word's index with 01: [`ReverseSlide::index_xor`].
//! - Emptying `b` subtracts 2 from each bit's index, which rotates the word:
//!   [`ReverseSlide::rotation`].

use super::index::RobotIndex;
use crate::index::{Frontier, Sink};
use crate::model::{Direction, Metric};
use crate::util::bits::subsets::{with_members, without_members};
use crate::util::bits::{Cpu, Permutation, Worklist, lowest_bit, mask_from_bits, set_bits};

const CELL_COUNT: usize = 25;
/// The number of cells that select a bit within a word.
const LOW_CELL_COUNT: usize = 6;
/// A word's index within a class has 18 bits, which are looked up in two halves.
const HALF_BITS: usize = 9;
/// Red has six stored cells, each reached by at most eight symmetries.
const MAX_CLASS_MAPPINGS: usize = 6 * 8;
/// A pending entry has a rank in this many low bits, and the index of its [`ClassMapping`] above.
const RANK_BITS: u32 = 32;

/// The backward moves from the positions with red on one cell.
pub struct WordExpander {
    first_word: u64,
    /// Whether consecutive slides by one robot are one move.
    is_chained: bool,
    red: usize,
    helper_slides: SlideTable,
    red_slides: SlideTable,
    class_mappings: Vec<ClassMapping>,
    /// For each cell that red may have come from, a bit set of indexes in `class_mappings`.
    mappings_by_origin: [u64; CELL_COUNT],
}

/// Maps a predecessor by red's move to the class in which it is stored.
struct ClassMapping {
    first_rank: u64,
    /// Maps the helpers' mask in this class to their mask in that one.
    permutation: Permutation,
}

/// One slide, backwards.
#[derive(Clone, Copy, Default)]
struct ReverseSlide {
    /// The bits of a word where it is possible.
    mask: u64,
    /// The bits of the word's index that it flips.
    index_xor: u32,
    /// What it adds to a bit's index in the word, modulo 64.
    rotation: u8,
    /// The cell that the robot came from.
    origin: u8,
}

/// All the slides of one kind of robot. A 5x5 board has 120, so a set of them is two words.
struct SlideTable {
    list: [ReverseSlide; 128],
    /// For each half of a word's index and each value of it, the slides that it allows.
    allowed: [[u128; 1 << HALF_BITS]; 2],
    /// The slides that end on each cell.
    ending_on: [u128; CELL_COUNT],
    /// The slides that change only the cells within a word.
    within_word: u128,
}

/// Returns the low (0) or high (1) half of the index `word`.
#[inline(always)]
fn get_index_half(word: u64, half: usize) -> usize {
    (word as usize >> (half * HALF_BITS)) % (1 << HALF_BITS)
}

impl SlideTable {
    /// Lists red's slides if `is_red`, and otherwise the helpers', for positions with red on `red`.
    fn new(index: &RobotIndex, red: usize, is_red: bool) -> Self {
        let rules = &*index.rules;
        let helpers_cells = rules.grid.open ^ (1 << red);
        // Converts cells of the board to bits of the helpers' mask.
        let to_helper_bits = |cells: u64| Cpu::get().gather(cells, helpers_cells);
        // For a helper's slide, red's cell is always occupied. For red's, it is always empty.
        let fixed = if is_red { 0 } else { 1 << red };
        let mut slides = Self {
            list: [ReverseSlide::default(); 128],
            allowed: [[0; 1 << HALF_BITS]; 2],
            ending_on: [0; CELL_COUNT],
            within_word: 0,
        };
        let mut count = 0;
        for (end, to) in
            set_bits(rules.grid.open ^ fixed).flat_map(|end| Direction::ALL.map(|to| (end, to)))
        {
            let blocker = rules.get_neighbour_mask(end, to);
            let blocks_itself = is_red && blocker == 1 << red;
            if blocker == 0 || blocks_itself {
                continue;
            }
            let excluded = if is_red { rules.centre } else { 0 };
            let find_empty_behind = |robots: u64| rules.cast_ray(end, to.opposite(), robots).0;
            for origin in set_bits(find_empty_behind(fixed) & !excluded) {
                let passed = find_empty_behind(1 << origin) | (1 << origin);
                // Red is not in the mask, so its slides leave the word and its bits as they are.
                let (at_end, at_origin) = if is_red {
                    (0, 0)
                } else {
                    (to_helper_bits(1 << end), to_helper_bits(1 << origin))
                };
                let (occupied, empty) = (to_helper_bits(blocker) | at_end, to_helper_bits(passed));
                slides.list[count] = ReverseSlide {
                    mask: with_members(occupied) & without_members(empty),
                    index_xor: ((at_end | at_origin) >> LOW_CELL_COUNT) as u32,
                    rotation: (at_origin.wrapping_sub(at_end) % 64) as u8,
                    origin: origin as u8,
                };
                for (half, allowed) in slides.allowed.iter_mut().enumerate() {
                    let [occupied, empty] =
                        [occupied, empty].map(|mask| get_index_half(mask >> LOW_CELL_COUNT, half));
                    for (helpers, allowed) in allowed.iter_mut().enumerate() {
                        let is_allowed = helpers & (occupied | empty) == occupied;
                        *allowed |= u128::from(is_allowed) << count;
                    }
                }
                slides.ending_on[end] |= 1 << count;
                slides.within_word |= u128::from(slides.list[count].index_xor == 0) << count;
                count += 1;
            }
        }
        slides
    }

    /// Returns the slides that the index `word` allows.
    #[inline(always)]
    fn get_allowed_slides(&self, word: u64) -> u128 {
        self.allowed[0][get_index_half(word, 0)] & self.allowed[1][get_index_half(word, 1)]
    }

    /// Undoes each allowed slide of `candidates` in the positions `bits` of `word`. Calls `visit`
    /// with its origin, and the word and bits of the predecessors.
    #[inline(always)]
    fn undo_slides(
        &self,
        word: u64,
        bits: u64,
        candidates: u128,
        mut visit: impl FnMut(usize, u64, u64),
    ) {
        let possible = self.get_allowed_slides(word) & candidates;
        let low_and_high = [possible as u64, (possible >> 64) as u64];
        for (list, possible) in self.list.chunks(64).zip(low_and_high) {
            for slide_index in set_bits(possible) {
                let ReverseSlide { mask, index_xor, rotation, origin } = list[slide_index % 64];
                visit(
                    origin.into(),
                    word ^ u64::from(index_xor),
                    (bits & mask).rotate_left(rotation.into()),
                );
            }
        }
    }

    /// Undoes every chain of slides by the robot on `cell`. Calls `visit` with each origin, and the
    /// word and bits of the predecessors that had not been reached yet.
    #[inline(always)]
    fn undo_chained_slides(
        &self,
        cell: usize,
        word: u64,
        bits: u64,
        mut visit: impl FnMut(usize, u64, u64),
    ) {
        // For each cell, the positions with the robot moved back there: all are in one word. With
        // 32 entries, `% 32` replaces a bounds check.
        let (mut words, mut reached) = ([0; 32], [0; 32]);
        (words[cell], reached[cell]) = (word, bits);
        let mut pending_cells = 1u64 << cell;
        while pending_cells != 0 {
            let end = lowest_bit(pending_cells) % 32;
            pending_cells &= pending_cells - 1;
            self.undo_slides(
                words[end],
                reached[end],
                self.ending_on[end],
                #[inline(always)]
                |origin, word, bits| {
                    let new_bits = bits & !reached[origin % 32];
                    words[origin % 32] = word;
                    reached[origin % 32] |= bits;
                    pending_cells |= u64::from(new_bits != 0) << origin;
                    visit(origin, word, new_bits);
                },
            );
        }
    }
}

impl WordExpander {
    pub fn new(index: &RobotIndex, class: usize) -> Self {
        let (rules, red) = (&*index.rules, lowest_bit(index.reds[class]));
        let mut class_mappings = Vec::new();
        let mappings_by_origin = std::array::from_fn(|origin| {
            let stored = index.reduction.reduce_placement(origin).0;
            let create_mapping = |symmetry: usize| {
                let images = set_bits(rules.grid.open ^ (1 << red))
                    .map(|cell| 1 << rules.symmetries[symmetry].cells[cell]);
                let members = images
                    .map(|image| Cpu::get().gather(image, rules.grid.open ^ index.reds[stored]));
                ClassMapping {
                    first_rank: index.runs[stored].ranks.start,
                    permutation: Permutation::new(members),
                }
            };
            let first = class_mappings.len();
            class_mappings.extend(
                set_bits(index.reduction.predecessor_symmetries(class, origin)).map(create_mapping),
            );
            mask_from_bits(first..class_mappings.len())
        });
        let mut helper_slides = SlideTable::new(index, red, false);
        if 1 << red == rules.centre {
            // A helper's move cannot have led to a solved position from an unsolved one.
            helper_slides.allowed[0].fill(0);
        }
        Self {
            first_word: index.runs[class].ranks.start / 64,
            is_chained: rules.metric == Metric::Moves,
            red,
            helper_slides,
            red_slides: SlideTable::new(index, red, true),
            class_mappings,
            mappings_by_origin,
        }
    }

    /// Marks the predecessors of `frontier`, which lies within this class.
    pub fn expand(&self, frontier: Frontier<'_>, cpu: Cpu, sink: &mut Sink<'_>) {
        let mut pending = Worklist::new(8 * MAX_CLASS_MAPPINGS);
        cpu.dispatch_kernel(
            #[inline(always)]
            || {
                frontier.for_each_word(
                    #[inline(always)]
                    |word, bits| {
                        match self.is_chained {
                            false => self.expand_slides(word, bits, &mut pending, sink),
                            true => self.expand_moves(word, bits, &mut pending, sink),
                        }
                        if pending.spare_capacity() < MAX_CLASS_MAPPINGS {
                            self.emit_red_predecessors(&mut pending, sink);
                        }
                    },
                );
                self.emit_red_predecessors(&mut pending, sink);
            },
        );
    }

    /// Expands one word in the `slides` metric.
    #[inline(always)]
    fn expand_slides(&self, word: u64, bits: u64, pending: &mut Worklist, sink: &mut Sink<'_>) {
        let slides = &self.helper_slides;
        // Slides that stay within this word are combined, and marked at once.
        let mut same_word_bits = 0;
        slides.undo_slides(
            word,
            bits,
            slides.within_word,
            #[inline(always)]
            |_, _, bits| same_word_bits |= bits,
        );
        sink.mark_word(word, same_word_bits);
        slides.undo_slides(
            word,
            bits,
            !slides.within_word,
            #[inline(always)]
            |_, word, bits| sink.mark_word(word, bits),
        );
        let ending_on_red = self.red_slides.ending_on[self.red];
        self.red_slides.undo_slides(
            word,
            bits,
            ending_on_red,
            #[inline(always)]
            |origin, word, bits| self.queue_red_predecessors(origin, word, bits, pending),
        );
    }

    /// Expands one word in the `moves` metric.
    #[inline(always)]
    fn expand_moves(&self, word: u64, bits: u64, pending: &mut Worklist, sink: &mut Sink<'_>) {
        let (slides, possible) = (&self.helper_slides, self.helper_slides.get_allowed_slides(word));
        let ends =
            mask_from_bits((0..CELL_COUNT).filter(|&cell| possible & slides.ending_on[cell] != 0));
        for cell in set_bits(ends) {
            slides.undo_chained_slides(
                cell,
                word,
                bits,
                #[inline(always)]
                |_, word, bits| sink.mark_word(word, bits),
            );
        }
        let mut reached = [0; CELL_COUNT];
        self.red_slides.undo_chained_slides(
            self.red,
            word,
            bits,
            #[inline(always)]
            |origin, _, bits| reached[origin] |= bits,
        );
        let find_origins = mask_from_bits((0..CELL_COUNT).filter(|&origin| reached[origin] != 0));
        for origin in set_bits(find_origins) {
            self.queue_red_predecessors(origin, word, reached[origin], pending);
        }
    }

    /// Queues the positions with red moved back to `origin`, with the part of the rank they share.
    #[inline(always)]
    fn queue_red_predecessors(&self, origin: usize, word: u64, bits: u64, pending: &mut Worklist) {
        for mapping_index in set_bits(self.mappings_by_origin[origin]) {
            let ClassMapping { first_rank, permutation } = &self.class_mappings[mapping_index];
            let shared_helpers = (word - self.first_word) << LOW_CELL_COUNT;
            let shared_rank = first_rank | permutation.permute_bits(shared_helpers);
            pending.push(((mapping_index as u64) << RANK_BITS) | shared_rank, bits);
        }
    }

    /// Marks the queued positions one at a time, since a symmetry permutes the helpers' cells.
    #[inline(always)]
    fn emit_red_predecessors(&self, pending: &mut Worklist, sink: &mut Sink<'_>) {
        pending.drain(
            #[inline(always)]
            |entry, bit| {
                let (mapping_index, shared_rank) = (entry >> RANK_BITS, entry % (1 << RANK_BITS));
                // A bit's index in its word is the mask of the helpers on the word's six cells.
                let other_helpers =
                    self.class_mappings[mapping_index as usize].permutation.apply_low(bit as u8);
                sink.mark(shared_rank | other_helpers);
            },
        );
    }
}
