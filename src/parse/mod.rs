//! Puzzle-independent parsers for grids, moves, model replies and lists of positions.

pub(crate) mod grid;
pub(crate) mod lists;
mod moves;

pub(crate) use moves::{read_moves, read_reply};
