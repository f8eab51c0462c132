//! The IDA* search tree of a board, pruned by additive pattern databases.
//!
//! A *view* is a partition of the tiles into patterns, on the board as it is or reflected. The sum
//! of its patterns' distances is a lower bound, and a node is pruned if any view's sum exceeds
//! the moves that remain. A move changes one pattern of each view, by exactly 1.

use std::sync::Arc;

use super::automaton::AutomatonState;
use super::pattern::database::{PatternDatabase, decode_distance_change};
use super::pattern::index::{MAX_PATTERN_TILES, count_tiles_before, encode_cells};
use super::size::{MAX_CELLS, Size};
use crate::error::Result;
use crate::model::{BoundedOutcome, Heuristic, NodeBudget};
use crate::search::ida::{BATCH_SIZE, BoundedTree, Expansion, search_bounded};
use crate::util::bits::{Cpu, low_bits_mask, prefetch, set_bits};

pub const MAX_VIEWS: usize = 4;
/// The most patterns in all the views together.
pub const MAX_PATTERNS: usize = 12;
const MAX_CHILDREN: usize = 4 * BATCH_SIZE;
/// [`MAX_CELLS`] rounded up to a power of two, so that masking an index replaces its bounds check.
const CELL_SLOTS: usize = 64;

/// One pattern's part of a node: its occupied cells, then 16 bits of order, then 8 of distance.
#[derive(Clone, Copy, Default)]
struct PackedPattern(u64);

impl PackedPattern {
    #[inline(always)]
    fn new(occupied: u64, order: u16, distance: u8) -> Self {
        Self(occupied | u64::from(order) << 40 | u64::from(distance) << 56)
    }

    #[inline(always)]
    fn unpack_fields(self) -> (u64, u16, u8) {
        (self.0 & low_bits_mask(40), (self.0 >> 40) as u16, (self.0 >> 56) as u8)
    }

    #[inline(always)]
    fn add_to_distance(&mut self, change: i16) {
        self.0 = self.0.wrapping_add((change as u64) << 56);
    }
}

#[derive(Clone, Copy)]
pub struct Node {
    patterns: [PackedPattern; MAX_PATTERNS],
    /// For each cell, the goal cell of the tile on it. The blank's entry is unused.
    tiles: [u8; MAX_CELLS],
    automaton_state: u32,
    /// The sum of each view's distances.
    lower_bounds: [i16; MAX_VIEWS],
    remaining_moves: i16,
    blank: u8,
}

impl Node {
    #[inline(always)]
    fn is_goal(&self) -> bool {
        self.lower_bounds[0] == 0
    }
}

/// A child whose lower bounds are being computed.
#[derive(Clone, Copy, Default)]
struct Candidate {
    /// Its index among the batch's children.
    child: u8,
    /// The tile that moved, and its cells before and after.
    tile: u8,
    from: u8,
    to: u8,
}

/// Where the new distance of a candidate's pattern is stored.
#[derive(Clone, Copy)]
struct Lookup<'a> {
    word: &'a u64,
    /// The index in `word`, modulo 64.
    bit: u8,
    pattern_index: u8,
    candidate: Candidate,
}

struct View {
    /// The image of each cell under the view's symmetry.
    cell_images: [u8; CELL_SLOTS],
    /// For each tile, the index of its pattern in [`Node::patterns`].
    pattern_indexes: [u8; CELL_SLOTS],
}

/// The views for one board size and one goal cell of the blank.
pub struct TileHeuristic {
    size: Size,
    goal_blank: usize,
    automaton: Vec<AutomatonState>,
    views: Vec<View>,
    databases: Vec<Arc<PatternDatabase>>,
}

impl TileHeuristic {
    pub fn new(size: Size, goal_blank: usize, automaton: Vec<AutomatonState>) -> Self {
        Self { size, goal_blank, automaton, views: Vec::new(), databases: Vec::new() }
    }

    /// Adds a view. The patterns of `databases` partition the tiles, on the image of the board.
    pub fn add_view(&mut self, cell_images: &[u8], databases: Vec<Arc<PatternDatabase>>) {
        let mut view = View { cell_images: [0; _], pattern_indexes: [0; _] };
        view.cell_images[..cell_images.len()].copy_from_slice(cell_images);
        for database in databases {
            for (tile, image) in cell_images.iter().enumerate() {
                if database.pattern.goal_cells >> image & 1 == 1 {
                    view.pattern_indexes[tile] = self.databases.len() as u8;
                }
            }
            self.databases.push(database);
        }
        self.views.push(view);
    }

    /// The node of a solvable board. `tiles` has the goal cell of the tile on each cell.
    fn create_root(&self, tiles: &[u8]) -> Result<Node> {
        let blank = tiles
            .iter()
            .position(|&tile| usize::from(tile) == self.goal_blank)
            .expect("there is a blank");
        let mut node = Node {
            patterns: Default::default(),
            tiles: std::array::from_fn(|cell| tiles.get(cell).copied().unwrap_or(0)),
            automaton_state: blank as u32,
            lower_bounds: [0; _],
            remaining_moves: 0,
            blank: blank as u8,
        };
        let tile_cells = self.size.cell_mask() & !(1 << blank);
        for (view, lower_bound) in self.views.iter().zip(&mut node.lower_bounds) {
            let mut pattern_cells = [[0; MAX_PATTERN_TILES]; MAX_PATTERNS];
            let mut view_patterns = 0;
            for cell in set_bits(tile_cells) {
                let tile = usize::from(tiles[cell]);
                let pattern_index = usize::from(view.pattern_indexes[tile]);
                let goal_cells = self.databases[pattern_index].pattern.goal_cells;
                let index_in_pattern =
                    count_tiles_before(goal_cells, view.cell_images[tile].into());
                pattern_cells[pattern_index][index_in_pattern] = view.cell_images[cell];
                view_patterns |= 1 << pattern_index;
            }
            for pattern_index in set_bits(view_patterns) {
                let database = &self.databases[pattern_index];
                let (occupied, order) =
                    encode_cells(&pattern_cells[pattern_index][..database.index.tile_count]);
                let distance =
                    database.find_distance(occupied, order, view.cell_images[blank].into())?;
                node.patterns[pattern_index] = PackedPattern::new(occupied, order, distance);
                *lower_bound += i16::from(distance);
            }
        }
        Ok(node)
    }

    /// Copies each parent once for each permitted move, and moves the tile in the copy.
    #[inline(always)]
    fn generate_children(
        &self,
        parents: &[Node],
        children: &mut Vec<Node>,
        candidates: &mut [Candidate; MAX_CHILDREN],
    ) {
        // Listing the moves first, four slots at a time, leaves no branch on their number.
        let (mut moves, mut move_count) = ([(0u8, 0u8, 0u32); MAX_CHILDREN], 0);
        for (parent_index, parent) in (0..).zip(parents) {
            let state = &self.automaton[parent.automaton_state as usize];
            for (slot, entry) in moves[move_count..][..4].iter_mut().enumerate() {
                *entry = (parent_index, state.next_cells[slot], state.next_states[slot]);
            }
            move_count += usize::from(state.transition_count);
        }
        children.clear();
        children.extend(moves[..move_count].iter().map(|entry| parents[usize::from(entry.0)]));
        for (index, (child, &(_, from, next_state))) in children.iter_mut().zip(&moves).enumerate()
        {
            let (tile, to) = (child.tiles[usize::from(from)], child.blank);
            child.tiles[usize::from(to)] = tile;
            (child.blank, child.automaton_state) = (from, next_state);
            child.remaining_moves -= 1;
            candidates[index] = Candidate { child: index as u8, tile, from, to };
        }
    }

    /// Updates one view in each candidate. Moves those within the bound to the front, and returns
    /// how many they are. All the look-ups are prefetched before any is read.
    #[inline(always)]
    fn apply_view<'a>(
        &'a self,
        view_index: usize,
        children: &mut [Node],
        candidates: &mut [Candidate],
        lookups: &mut [Lookup<'a>; MAX_CHILDREN],
    ) -> usize {
        let (view, databases) = (&self.views[view_index], &self.databases[..]);
        let find_image = |cell: u8| usize::from(view.cell_images[usize::from(cell) % CELL_SLOTS]);
        for (&candidate, lookup) in candidates.iter().zip(&mut *lookups) {
            let pattern_index = view.pattern_indexes[usize::from(candidate.tile) % CELL_SLOTS];
            let database = &*databases[usize::from(pattern_index)];
            let pattern =
                &mut children[usize::from(candidate.child)].patterns[usize::from(pattern_index)];
            let (from, to) = (find_image(candidate.from), find_image(candidate.to));
            let (occupied, order, distance) = pattern.unpack_fields();
            let moved = occupied ^ 1 << (from % 64) ^ 1 << (to % 64);
            let (old_index, new_index) =
                (count_tiles_before(occupied, from), count_tiles_before(moved, to));
            let order = database.index.get_new_order(old_index, new_index, order);
            let rank = database.index.rank(database.index.find_layout(moved, from), order);
            *pattern = PackedPattern::new(moved, order, distance);
            *lookup =
                Lookup { word: database.get_word(rank), bit: rank as u8, pattern_index, candidate };
            prefetch(lookup.word);
        }
        let mut kept_count = 0;
        for &Lookup { word, bit, pattern_index, candidate } in &lookups[..candidates.len()] {
            let child = &mut children[usize::from(candidate.child)];
            let pattern = &mut child.patterns[usize::from(pattern_index)];
            let (_, _, distance) = pattern.unpack_fields();
            let change = decode_distance_change(distance, word >> (bit % 64));
            pattern.add_to_distance(change);
            child.lower_bounds[view_index] += change;
            candidates[kept_count] = candidate;
            kept_count += usize::from(child.lower_bounds[view_index] <= child.remaining_moves);
        }
        kept_count
    }
}

impl Heuristic for TileHeuristic {
    fn find_lower_bound(&self, tiles: &[u8]) -> Result<u32> {
        Ok(self.create_root(tiles)?.lower_bounds.into_iter().fold(0, i16::max) as u32)
    }

    fn search_bounded(
        &self,
        tiles: &[u8],
        max_moves: u32,
        budget: &mut NodeBudget,
    ) -> Result<BoundedOutcome> {
        let root = Node { remaining_moves: max_moves as i16, ..self.create_root(tiles)? };
        if root.is_goal() { Ok(BoundedOutcome::Found) } else { search_bounded(self, root, budget) }
    }
}

impl BoundedTree for TileHeuristic {
    type Node = Node;
    type Scratch = Vec<Node>;

    fn expand(&self, stack: &mut Vec<Node>, first: usize, children: &mut Vec<Node>) -> Expansion {
        Cpu::get().dispatch_kernel(
            #[inline(always)]
            || {
                let mut candidates = [Candidate::default(); MAX_CHILDREN];
                let mut lookups =
                    [Lookup { word: &0, bit: 0, pattern_index: 0, candidate: candidates[0] };
                        MAX_CHILDREN];
                self.generate_children(&stack[first..], children, &mut candidates);
                let mut kept_count = children.len();
                for view_index in 0..self.views.len() {
                    kept_count = self.apply_view(
                        view_index,
                        children,
                        &mut candidates[..kept_count],
                        &mut lookups,
                    );
                }
                stack.truncate(first);
                stack.extend(
                    candidates[..kept_count]
                        .iter()
                        .map(|candidate| children[usize::from(candidate.child)]),
                );
                let found_goal = stack[first..].iter().any(Node::is_goal);
                Expansion { node_count: children.len() as u64, found_goal }
            },
        )
    }
}
