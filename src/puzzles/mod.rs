//! The built-in puzzles. Each directory has a puzzle's rules, index, notation and drawing.

pub(crate) mod bloxorz;
pub(crate) mod cube;
mod grid;
pub(crate) mod lunar;
pub(crate) mod n_puzzle;
pub(crate) mod rush_hour;
pub(crate) mod sliding;
#[cfg(test)]
mod tests;
