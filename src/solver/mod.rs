//! Answers queries from tables, and builds a table or searches where there is none.
//!
//! [`Tablebase`] is the facade. Under it:
//!
//! | type | job |
//! | --- | --- |
//! | `TableStore` | Reads: finds table files in a directory, or among those given as bytes |
//! | `TableCache` | Keeps open tables, for look-ups without locks |
//! | `TablePlan`, `TableBuilder` | Build: estimate a table's cost, run the search and write the file |
//! | `Planner` | Decides between opening a table, building one and searching forward |
//! | `InformedSource` | Searches by IDA*, with pattern tables as lower bounds |
//! | `DistanceSource` | Solves: solutions are read off either a table or a search |

mod batch;
mod builder;
mod cache;
mod components;
mod directory;
mod history;
mod informed;
mod plan;
mod planner;
mod resources;
mod search_source;
mod selection;
mod slice;
mod solution;
mod stats;
mod store;
mod table;
mod tablebase;
mod unsolvable;
mod verify;
mod whole_tables;

pub use directory::{TableInfo, default_directory};
pub(crate) use directory::{list_files, list_table_files};
pub use planner::{BuildPolicy, Generated};
pub(crate) use planner::{ResolvedDistance, run_on_dedicated_pool};
pub use resources::ResourceEstimate;
pub use selection::Selection;
pub(crate) use selection::SliceParts;
pub(crate) use slice::Slice;
pub use solution::Solution;
pub use stats::{CatalogStats, Stats};
pub(crate) use store::TableStore;
pub use tablebase::Tablebase;
pub use unsolvable::UnsolvableReason;
pub use verify::Verified;
