//! Forward searches over hash sets of states, for spaces that have no table.

mod bfs;
mod bidirectional;
mod deepening;
mod enumerated;

pub(crate) use bidirectional::{PathDistances, SearchOutput, visit_reachable_states};
pub(crate) use deepening::search_forward;
pub use enumerated::Listed;
