//! A finite automaton that rejects duplicate move sequences (Taylor and Korf, 1993).
//!
//! A path of the blank is a *duplicate* if a shorter path from the same cell, or an equally long
//! one that is earlier in lexicographic order, permutes the tiles in the same way. For example,
//! six steps clockwise around a 2x2 block equal six steps anticlockwise. The lexicographically
//! first optimal solution contains no duplicate, so a search can skip every path that does.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::size::{MAX_CELLS, Size};
use crate::model::Direction;

const NONE: u32 = u32::MAX;

/// A state of the automaton. States `0..cell_count` are the start states of those blank cells.
#[derive(Clone, Copy, Default)]
pub struct AutomatonState {
    pub transition_count: u8,
    /// For each permitted move, the blank's next cell.
    pub next_cells: [u8; 4],
    pub next_states: [u32; 4],
}

/// A path with no duplicate in it, as a node of the trie of such paths.
#[derive(Clone, Copy)]
struct Path {
    end_cell: u8,
    parent: u32,
    /// The path without its first step.
    suffix: u32,
    /// The paths that are one step longer, by direction.
    children: [u32; 4],
    /// Whether it starts a minimal duplicate, so that the automaton has to remember it.
    is_state: bool,
}

/// Builds the Aho-Corasick automaton of the short duplicates on a board. Paths are enumerated up
/// to the first length at which there are `min_path_count` in all.
pub fn build_automaton(size: Size, min_path_count: usize) -> Vec<AutomatonState> {
    let paths = enumerate_paths(size, min_path_count);
    // For each path, the state of its longest suffix that is a state.
    let (mut state_indexes, mut state_paths) = (Vec::<u32>::new(), Vec::new());
    for path in &paths {
        if path.is_state {
            state_indexes.push(state_paths.len() as u32);
            state_paths.push(path);
        } else {
            state_indexes.push(state_indexes[path.suffix as usize]);
        }
    }
    let build_state = |path: &Path| {
        let mut state = AutomatonState::default();
        for child in path.children.into_iter().filter(|&child| child != NONE) {
            let index = usize::from(state.transition_count);
            state.next_cells[index] = paths[child as usize].end_cell;
            state.next_states[index] = state_indexes[child as usize];
            state.transition_count += 1;
        }
        state
    };
    state_paths.into_iter().map(build_state).collect()
}

/// The board after the path at `index`. It holds the original cell of each tile, and so tells paths
/// from different cells apart.
fn play_path(paths: &[Path], index: usize) -> [u8; MAX_CELLS] {
    let Path { end_cell, parent, .. } = paths[index];
    let Some(parent_path) = paths.get(parent as usize) else {
        return std::array::from_fn(|cell| {
            if cell == usize::from(end_cell) { u8::MAX } else { cell as u8 }
        });
    };
    let mut board = play_path(paths, parent as usize);
    board.swap(parent_path.end_cell.into(), end_cell.into());
    board
}

/// Lists the paths from every cell in breadth-first order, and marks those that are states.
fn enumerate_paths(size: Size, min_path_count: usize) -> Vec<Path> {
    let new_path = |end_cell: usize, parent, suffix| Path {
        end_cell: end_cell as u8,
        parent,
        suffix,
        children: [NONE; 4],
        is_state: parent == NONE,
    };
    let mut paths = Vec::from_iter((0..size.cell_count()).map(|cell| new_path(cell, NONE, NONE)));
    // By a board's hash, the first path to it. Storing the boards would take five times the memory.
    let hash_board = |board: [u8; MAX_CELLS]| xxh3_64(&board) as u32;
    let hashes = (0..paths.len()).map(|index| hash_board(play_path(&paths, index)));
    let mut first_paths = FxHashMap::from_iter(hashes.zip(0u32..));

    let mut level = 0..paths.len();
    while !level.is_empty() && paths.len() < min_path_count {
        for index in level.clone() {
            let (end_cell, suffix) = (usize::from(paths[index].end_cell), paths[index].suffix);
            let parent_board = play_path(&paths, index);
            for direction in Direction::ALL {
                let Some(next_cell) = size.find_neighbour(end_cell, direction) else { continue };
                let next_suffix = match suffix {
                    NONE => next_cell as u32,
                    _ => paths[suffix as usize].children[direction as usize],
                };
                if next_suffix == NONE {
                    continue;
                }
                let mut board = parent_board;
                board.swap(end_cell, next_cell);
                let new_index = paths.len() as u32;
                let first_path = *first_paths.entry(hash_board(board)).or_insert(new_index);
                if first_path == new_index || play_path(&paths, first_path as usize) != board {
                    paths[index].children[direction as usize] = new_index;
                    paths.push(new_path(next_cell, index as u32, next_suffix));
                } else {
                    let mut prefix = index;
                    while !std::mem::replace(&mut paths[prefix].is_state, true) {
                        prefix = paths[prefix].parent as usize;
                    }
                }
            }
        }
        level = level.end..paths.len();
    }
    paths
}
