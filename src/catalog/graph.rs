//! A move graph in which one edge record moves up to 64 positions at once.
//!
//! Positions are numbered densely, and a set of positions is a bitmap. Both families number their
//! positions so that each *kind* of move (such as "this car, two cells left") preserves order: it
//! takes the n-th position that allows it to the n-th position that allows its reverse. Applying
//! it to a bitmap is then a `pext` and a `pdep`:
//!
//! ```text
//! positions     a b c d e f g h
//! source_mask   1 . 1 1 . . . .    a, c and d allow the move
//! target_mask   . 1 . . . 1 1 .    b, f and g allow its reverse
//! moved         . a . . . c d .
//! ```

use crate::util::bits::Cpu;

/// The positions of a set that lie in one word of the bitmap.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct WordBits {
    pub word: usize,
    pub bits: u64,
}

impl WordBits {
    /// The set that holds only `position`.
    pub fn from_position(position: usize) -> Self {
        Self { word: position / 64, bits: 1 << (position % 64) }
    }

    /// The least position of a set that is not empty.
    #[inline(always)]
    pub fn get_first_position(self) -> usize {
        64 * self.word + self.bits.trailing_zeros() as usize
    }
}

/// One kind of move, from the positions of one word to those of `target_word`.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(super) struct Edge {
    source_mask: u64,
    target_mask: u64,
    target_word: u32,
}

impl Edge {
    /// The positions that this move reaches from `bits`.
    #[inline(always)]
    pub fn move_positions(&self, cpu: Cpu, bits: u64) -> WordBits {
        let word = self.target_word as usize;
        // The test costs more than the two instructions, but much less than their emulation.
        if !cpu.has_fast_pext() && bits & self.source_mask == 0 {
            return WordBits { word, bits: 0 };
        }
        WordBits { word, bits: cpu.scatter(cpu.gather(bits, self.source_mask), self.target_mask) }
    }
}

/// The positions that allow the reverse of one kind of move and are not yet paired with a source.
#[derive(Clone, Copy, Default)]
pub(super) struct TargetCursor {
    next_word: u32,
    /// The unpaired positions of the word before `next_word`.
    unpaired: u64,
}

impl TargetCursor {
    /// A cursor whose first target is in `word` or a later one.
    pub fn new(word: usize) -> Self {
        Self { next_word: word as u32, unpaired: 0 }
    }
}

/// One word's range in `Graph::edges`. Its one-cell moves come first.
#[derive(Clone, Copy)]
struct EdgeRange {
    start: u32,
    step_end: u32,
    end: u32,
}

/// An undirected graph, as the edges that leave each word of positions.
///
/// Build it word by word: [`add_edges`](Self::add_edges) for the one-cell moves,
/// [`end_steps`](Self::end_steps), `add_edges` for the longer moves, [`end_word`](Self::end_word).
#[derive(Default)]
pub(super) struct Graph {
    edges: Vec<Edge>,
    ranges: Vec<EdgeRange>,
    step_end: u32,
}

impl Graph {
    pub fn clear(&mut self) {
        self.edges.clear();
        self.ranges.clear();
    }

    pub fn word_count(&self) -> usize {
        self.ranges.len()
    }

    /// Adds one kind of move to the current word, by pairing `sources` in order with the next
    /// targets of `cursor`. `get_targets(word)` gives the positions that allow the reverse move.
    #[inline(always)]
    pub fn add_edges(
        &mut self,
        cpu: Cpu,
        mut sources: u64,
        cursor: &mut TargetCursor,
        get_targets: impl Fn(usize) -> u64,
    ) {
        while sources != 0 {
            while cursor.unpaired == 0 {
                cursor.unpaired = get_targets(cursor.next_word as usize);
                cursor.next_word += 1;
            }
            let (target_mask, target_word) = (cursor.unpaired, cursor.next_word - 1);
            self.edges.push(Edge { source_mask: sources, target_mask, target_word });
            // Depositing 11..1100 in a mask clears the lowest two of its set bits.
            let pair_count = sources.count_ones().min(target_mask.count_ones());
            let all_but_paired = (u64::MAX << 1) << (pair_count - 1);
            sources = cpu.scatter(all_but_paired, sources);
            cursor.unpaired = cpu.scatter(all_but_paired, target_mask);
        }
    }

    /// Records that the current word has no more one-cell moves.
    #[inline(always)]
    pub fn end_steps(&mut self) {
        self.step_end = self.edges.len() as u32;
    }

    /// Completes the current word and starts the next.
    #[inline(always)]
    pub fn end_word(&mut self) {
        let start = self.ranges.last().map_or(0, |previous| previous.end);
        let end = self.edges.len() as u32;
        self.ranges.push(EdgeRange { start, step_end: self.step_end, end });
    }

    /// All the moves from `word`.
    #[inline(always)]
    pub fn get_edges(&self, word: usize) -> &[Edge] {
        let range = self.ranges[word];
        &self.edges[range.start as usize..range.end as usize]
    }

    /// The one-cell moves from `word`, which connect the same positions as all the moves do.
    #[inline(always)]
    pub fn get_step_edges(&self, word: usize) -> &[Edge] {
        let range = self.ranges[word];
        &self.edges[range.start as usize..range.step_end as usize]
    }
}
