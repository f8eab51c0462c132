//! The objects that only the command prints.

use serde::Serialize;

use crate::model::{Metric, Move};
use crate::solver::TableInfo;

/// A line of `query --json`.
#[derive(Serialize)]
pub struct QueryJson {
    pub position: String,
    pub metric: Metric,
    pub distance: Option<u32>,
    pub best_moves: Vec<Move>,
}

/// The output of `list --json`.
#[derive(Serialize)]
pub struct ListJson {
    /// The tables directory.
    pub folder: String,
    pub names: Vec<NamedPositionJson>,
    pub tables: Vec<TableJson>,
}

#[derive(Serialize)]
pub struct NamedPositionJson {
    pub puzzle: &'static str,
    pub name: &'static str,
    pub description: &'static str,
    pub position: String,
}

/// A table file, with its `metric` and `sample` position, or the `error` from reading it.
#[derive(Serialize)]
pub struct TableJson {
    path: String,
    bytes: u64,
    puzzle: String,
    #[serde(flatten)]
    contents: TableContentsJson,
}

#[derive(Serialize)]
#[serde(untagged)]
enum TableContentsJson {
    Readable { metric: String, sample: String },
    Unreadable { error: String },
}

impl From<&TableInfo> for TableJson {
    fn from(table: &TableInfo) -> Self {
        let contents = match &table.contents {
            Ok((metric, sample)) => {
                TableContentsJson::Readable { metric: metric.to_string(), sample: sample.clone() }
            }
            Err(error) => TableContentsJson::Unreadable { error: error.to_string() },
        };
        let path = table.path.to_string_lossy().into();
        Self { path, bytes: table.bytes, puzzle: table.puzzle.clone(), contents }
    }
}
