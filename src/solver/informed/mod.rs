//! Solves positions by IDA* with pattern databases, for rules that have a
//! [`PatternSet`](crate::model::PatternSet).

mod search;
mod source;
mod tables;

pub use search::HeuristicCache;
pub use source::InformedSource;
pub use tables::PatternTables;
