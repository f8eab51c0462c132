//! The table file, which is independent of any puzzle. `docs/format.md` specifies it.

mod census;
mod header;
mod reader;
mod writer;

pub use census::{CensusEntry, build_census};
pub use header::TableMetadata;
pub use reader::{Codes, TableFile};
pub use writer::Writer;

/// The file name extension of a table.
pub const EXTENSION: &str = "pzb";
